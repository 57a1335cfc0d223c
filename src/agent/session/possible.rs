//! Whether an action can be done: finding its declaration, and judging its conditions.

use super::handle::Session;
use crate::agent::state::Running;
use crate::diagnostic::nearest;
use crate::planner::{self, Explanation};
use crate::program::Action;
use crate::solver::{Access, Bindings, Call, Condition, Fault, Looks, Machine, Proof, Viewpoint};
use crate::term::Term;

/// How a condition of an action stands.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agent) enum Standing {
    Holds,
    /// The NPC sees it hold, but it does not.
    Seems,
    False,
}

impl Session<'_> {
    /// Proves a condition of an action as the NPC sees things, and keeps its values. If a hidden
    /// fact had a part in that, it must hold with the same values in the real world too.
    #[inline(never)]
    pub(in crate::agent) fn judge(
        &mut self,
        m: &mut Machine,
        test: &Condition,
        bindings: &mut Bindings,
    ) -> Result<Standing, Fault> {
        let before = self.doubts(m);
        match m.prove(self, test, bindings, Access::Read)? {
            true if self.doubts(m).0 == before.0 => Ok(Standing::Holds),
            false if self.doubts(m).1 == before.1 => Ok(Standing::False),
            holds => self.judge_again(m, test, bindings, holds),
        }
    }

    #[inline(never)]
    fn judge_again(
        &mut self,
        m: &mut Machine,
        test: &Condition,
        bindings: &mut Bindings,
        has_held: bool,
    ) -> Result<Standing, Fault> {
        if has_held {
            let moment = bindings.moment();
            let holds = m.really(|m| m.prove(self, test, bindings, Access::Read))?;
            bindings.undo(moment);
            return Ok(if holds { Standing::Holds } else { Standing::Seems });
        }
        // An action does not fail on a claim of its own, or of the NPC's last action.
        if self.s.hooks.overlooks_own_claims {
            return Ok(Standing::False);
        }
        self.overlooking_own_claims(|session| session.judge(m, test, bindings))
    }

    /// Runs `work` with `claimed/2` blind to what the NPC's own actions hold.
    pub(in crate::agent) fn overlooking_own_claims<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.s.hooks.overlooks_own_claims, true);
        let result = work(self);
        self.s.hooks.overlooks_own_claims = outer;
        result
    }

    /// Counts of what calls for a second look: facts that were hidden, and the NPC's own claims.
    #[inline(always)]
    fn doubts(&self, m: &Machine) -> (u64, u64) {
        (m.hide_tally().withheld, self.s.hooks.own_claims_met)
    }

    /// How an action stands that operations have just tested, unless they could not tell or it
    /// needs the second look of [`Session::judge`].
    #[inline(always)]
    fn standing(
        &self,
        m: &Machine,
        holds: Option<bool>,
        before: (u64, u64),
        proof: &mut Proof,
    ) -> Option<Standing> {
        match holds {
            Some(true) if self.doubts(m).0 == before.0 => Some(Standing::Holds),
            Some(false) if self.doubts(m).1 == before.1 => Some(Standing::False),
            _ => {
                proof.forget();
                None
            }
        }
    }

    /// Judges an action under its own bindings: by its `needs`, and once it has started by what must
    /// hold on a later turn, which binds nothing.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(in crate::agent) fn judge_own(
        &mut self,
        m: &mut Machine,
        (action, has_started): (&Action, bool),
        bindings: &mut Bindings,
        proof: &mut Proof,
    ) -> Result<Standing, Fault> {
        let test = action.keeps.as_ref().filter(|_| has_started).unwrap_or(&action.needs);
        let before = self.doubts(m);
        let judged = m
            .prove_own(self, (&action.deed, has_started), bindings, proof)
            .map(|holds| self.standing(m, holds, before, proof));
        if let Some(standing) = judged.map_err(|fault| fault.at(test.written.span()))? {
            return Ok(standing);
        }
        let moment = bindings.moment();
        let standing = self.judge(m, test, bindings);
        if has_started {
            bindings.undo(moment);
        }
        standing
    }

    /// Makes `found`, which has no values, the first of `declarations` whose `needs` the NPC sees
    /// hold for the call. Its values are in its bindings or in `proof`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(in crate::agent) fn first_possible(
        &mut self,
        m: &mut Machine,
        (call, caller): (&Call, &mut Bindings),
        declarations: &[u32],
        (found, proof): (&mut Running, &mut Proof),
    ) -> Result<Standing, Fault> {
        for &number in declarations {
            let action = &self.program.actions[number as usize];
            let before = self.doubts(m);
            let judged = m
                .prove_call(self, &action.deed, (call, caller), proof)
                .map(|holds| self.standing(m, holds, before, proof));
            let standing = match judged.map_err(|fault| fault.at(action.needs.written.span()))? {
                Some(standing) => standing,
                None => self.judge_call(m, (call, caller), action, &mut found.bindings)?,
            };
            if standing != Standing::False {
                found.declaration = number;
                return Ok(standing);
            }
        }
        Ok(Standing::False)
    }

    /// Leaves `bindings` empty if the action is not possible.
    #[inline(never)]
    fn judge_call(
        &mut self,
        m: &mut Machine,
        (call, caller): (&Call, &mut Bindings),
        action: &Action,
        bindings: &mut Bindings,
    ) -> Result<Standing, Fault> {
        let mut standing = Standing::False;
        bindings.reset(action.variables.len() as u32);
        if call.pass(m, caller, &action.head.term, bindings, &mut self.s.spares.shared)? {
            if !action.is_host {
                require_arguments(m, action, bindings)?;
            }
            standing = self.judge(m, &action.needs, bindings)?;
            if action.is_host && standing != Standing::False && !self.is_hosted(action) {
                standing = self.stand_in_for_result(m, action, bindings, standing)?;
            }
        }
        if standing == Standing::False {
            bindings.reset(0);
        }
        Ok(standing)
    }

    /// With no game to give a host action its results, the script's clauses of the same name do.
    #[cold]
    fn stand_in_for_result(
        &mut self,
        m: &mut Machine,
        action: &Action,
        bindings: &mut Bindings,
        standing: Standing,
    ) -> Result<Standing, Fault> {
        if require_arguments(m, action, bindings).is_err()
            && m.is_defined(&action.head.term)
            && !m.prove(self, &Condition::called(&action.head), bindings, Access::Read)?
        {
            return Ok(Standing::False);
        }
        require_arguments(m, action, bindings).map(|()| standing)
    }

    /// Whether `do(action)` could start for `actor` now, claims aside, and why not.
    pub fn is_possible(
        &mut self,
        m: &mut Machine,
        actor: &Term,
        action: &Term,
    ) -> Result<Result<(), Explanation>, Fault> {
        let (declarations, program) = (self.declarations_of(action)?, self.program);
        let call = action.renumbered();
        let (mut caller, call) = (Bindings::new(call.variable_bound()), Call::new(m, &call, false));
        let standing = m.looking(Viewpoint::of(actor.clone(), Access::Read), |m| {
            let (mut found, mut proof) = (Running::default(), m.begin_proof());
            let standing = self.first_possible(
                m,
                (&call, &mut caller),
                declarations,
                (&mut found, &mut proof),
            );
            m.end_proof(proof);
            standing
        });
        Ok(match standing? {
            Standing::Holds => Ok(()),
            _ => Err(planner::why_not_possible(m, self, program, actor, action)),
        })
    }
}

impl<'a> Session<'a> {
    /// The declarations of `action`, or the error that there are none.
    pub(in crate::agent) fn declarations_of(&self, action: &Term) -> Result<&'a [u32], Fault> {
        let Some((name, arity)) = action.functor() else {
            let message = format!("{} is not an action", action.brief());
            let help = "name an action with its actor, as in do(wave(jim))";
            return Err(Fault::script("unknown-action", message, help.into()));
        };
        let declarations = self.program.actions_named(name, arity);
        if !declarations.is_empty() {
            return Ok(declarations);
        }
        let heads = || self.program.actions.iter().filter_map(|action| action.head.term.functor());
        let near = nearest(name, heads().map(|(name, _)| name.as_str()));
        let known = heads().find(|(known, _)| *known == name);
        let help = match known.or_else(|| heads().find(|(known, _)| Some(known.as_str()) == near)) {
            Some((name, arity)) => {
                format!("did you mean {name}/{arity}? The first argument is the actor")
            }
            None => {
                let others = ", ...".repeat(usize::from(arity > 1));
                format!(
                    "declare it, as in action {name}(Who{others}) needs ... causes ..., or load the library that has it"
                )
            }
        };
        Err(Fault::script("unknown-action", format!("there is no action {name}/{arity}"), help))
    }
}

/// Checks that a `do` gives a value to each argument that `needs` does not.
#[inline]
fn require_arguments(m: &mut Machine, action: &Action, bindings: &Bindings) -> Result<(), Fault> {
    for &variable in &action.free {
        if matches!(bindings.value(variable), None | Some(Term::Var(_)))
            && matches!(bindings.resolve(m, &Term::Var(variable))?, Term::Var(_))
        {
            let name = &action.variables[variable as usize].name;
            let (is_host, action) = (action.is_host, action.head.term.name().unwrap_or_default());
            let message = format!("the argument {name} of the action {action} has no value");
            let help = match is_host {
                true => format!(
                    "a game would give it as a result; with no game, a fact of {action} with the \
                     same arguments stands in"
                ),
                false => "nothing in its needs binds that argument: give it a value, or write \
                          try in place of do to let the planner choose one"
                    .to_owned(),
            };
            return Err(Fault::script("unbound-argument", message, help));
        }
    }
    Ok(())
}
