//! An action as the solver has it: its conditions and its effects, compiled together, so that the
//! values that one finds reach the other without leaving the registers.

use std::sync::Arc;

use super::code::{Code, ProcedureId};
use super::condition::Condition;
use super::effect::{Effect, Message};
use super::pattern::Call;
use super::procedure::{Procedure, Purpose};
use super::slate::{Slate, Verdict};
use crate::solver::{
    Access, Bindings, Cell, Changes, Context, Fault, Looks, Machine, Vars, change_term,
    without_value,
};
use crate::term::{Node, Term};

/// The ways to prove one action possible.
#[derive(Clone)]
pub(crate) struct Deed {
    call: ProcedureId,
    start: ProcedureId,
    check: ProcedureId,
    variables: Box<[u32]>,
    effects: Arc<[Effect]>,
}

/// One performance or rehearsal of an action, from its proof to its changes. It must be given back
/// to [`Machine::end_proof`].
#[must_use]
pub(crate) struct Proof {
    slate: Box<Slate>,
    /// The code, if it has proved the action, so that the registers have its values.
    code: Option<Arc<Code>>,
    /// Whether the action's bindings lack some of those values.
    is_ahead: bool,
}

impl Deed {
    /// `tests` are its `needs`, and what must hold on each later turn. A call must give values to
    /// the variables `required`.
    pub fn new(
        m: &mut Machine,
        (head, variables, required): (&Term, u32, &[u32]),
        [needs, keeps]: [&Condition; 2],
        effects: &Arc<[Effect]>,
    ) -> Deed {
        let variables: Box<[u32]> = (0..variables).collect();
        let own: Box<[Term]> = variables.iter().map(|variable| Term::Var(*variable)).collect();
        let mut add = |inputs: &[Term], test: &Condition, purpose| {
            let (goal, outputs) = (test.node.clone(), variables.clone());
            m.add_procedure(Procedure { inputs: inputs.into(), goal, outputs, purpose })
        };
        Deed {
            call: add(head.args(), needs, Purpose::Call(effects.clone(), required.into())),
            start: add(&own, needs, Purpose::Start(effects.clone())),
            check: add(&own, keeps, Purpose::Check(effects.clone())),
            variables,
            effects: effects.clone(),
        }
    }
}

impl Proof {
    /// What [`Machine::gather_effects`] has gathered.
    #[inline(always)]
    pub fn gathered(&mut self) -> (&mut Changes, &mut Vec<Message>) {
        (&mut self.slate.changes, &mut self.slate.messages)
    }

    /// Drops the values in the registers, as the action has been proved again with others.
    #[inline]
    pub fn forget(&mut self) {
        (self.code, self.is_ahead) = (None, false);
    }
}

impl Machine {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn begin_proof(&mut self) -> Proof {
        Proof { slate: self.begin_run(Access::Read), code: None, is_ahead: false }
    }

    #[inline(always)]
    pub fn end_proof(&mut self, proof: Proof) {
        self.end_run(proof.slate);
    }

    /// Whether the action's `needs` hold for a call, unless operations cannot tell.
    #[inline(always)]
    pub fn prove_call(
        &mut self,
        cx: &mut dyn Context,
        deed: &Deed,
        (call, caller): (&Call, &mut Bindings),
        proof: &mut Proof,
    ) -> Result<Option<bool>, Fault> {
        let bound = call.load(self, caller, &mut proof.slate.keys);
        let code = bound.and_then(|bound| self.code_for(deed.call, bound));
        self.run_proof(cx, code, proof)
    }

    /// As [`Machine::prove_call`], under the action's own bindings. It proves the `needs` if the
    /// action is to start, and otherwise what must hold on a later turn.
    #[inline(always)]
    pub fn prove_own(
        &mut self,
        cx: &mut dyn Context,
        (deed, has_started): (&Deed, bool),
        bindings: &mut Bindings,
        proof: &mut Proof,
    ) -> Result<Option<bool>, Fault> {
        let id = if has_started { deed.check } else { deed.start };
        let code = self.load(id, &deed.variables, bindings, &mut proof.slate);
        self.run_proof(cx, code, proof)
    }

    #[inline(always)]
    fn run_proof(
        &mut self,
        cx: &mut dyn Context,
        code: Option<Arc<Code>>,
        proof: &mut Proof,
    ) -> Result<Option<bool>, Fault> {
        let Some(code) = code else { return Ok(None) };
        let verdict = self.run_code(cx, &code, &mut proof.slate, Some(0));
        self.cut_choices(&mut proof.slate, 0);
        if matches!(verdict, Ok(Verdict::Holds)) {
            (proof.code, proof.is_ahead) = (Some(code), true);
        }
        verdict.map(Verdict::decided)
    }

    /// Gives the action's bindings a slot for each variable, and the values that are so far only in
    /// the registers.
    #[inline]
    pub fn keep_values(
        &mut self,
        deed: &Deed,
        proof: &mut Proof,
        bindings: &mut Bindings,
    ) -> Result<(), Fault> {
        bindings.widen(deed.variables.len() as u32);
        match &proof.code {
            Some(code) if std::mem::take(&mut proof.is_ahead) => {
                self.keep_outputs(code, &mut proof.slate, bindings)
            }
            _ => Ok(()),
        }
    }

    /// Makes `action` the action that a call has proved, if the registers have all its arguments,
    /// and says whether they have. It may be that action already, as NPCs repeat themselves.
    #[inline(always)]
    pub fn name_call(
        &mut self,
        proof: &Proof,
        head: &Term,
        action: &mut Term,
    ) -> Result<bool, Fault> {
        let arguments = proof.code.as_ref().and_then(|code| code.arguments.as_deref());
        let (Some(arguments), Some((name, _))) = (arguments, head.functor()) else {
            return Ok(false);
        };
        let keys = arguments.iter().map(|argument| argument.key(&proof.slate.keys));
        let old = action.args();
        let mut is_same = old.len() == arguments.len()
            && action.functor().is_some_and(|(own, _)| own.is_same(name));
        for index in 0..arguments.len().min(old.len()) {
            is_same = is_same && self.is_key_of(proof.slate.key_of(arguments[index]), &old[index]);
        }
        if !is_same {
            let mut fault = None;
            let term = |key| self.key_slot(key).map_err(|own| fault = Some(own)).ok();
            *action = Term::compound(name, keys.map_while(term).map(|slot| slot.into_term()));
            fault.map_or(Ok(()), Err)?;
        }
        Ok(true)
    }

    /// Gathers what the action changes, in the world as the machine shows it. If it `is_real`, and
    /// not imagined, it may draw random numbers and sends events. A fault leaves nothing gathered.
    #[inline(always)]
    pub fn gather_effects(
        &mut self,
        cx: &mut dyn Context,
        (deed, is_real): (&Deed, bool),
        bindings: &mut Bindings,
        proof: &mut Proof,
    ) -> Result<(), Fault> {
        let slate = &mut *proof.slate;
        slate.access = if is_real { Access::Draw } else { Access::Read };
        slate.messages.clear();
        let verdict = match &proof.code {
            Some(_) if deed.effects.is_empty() => Ok(Verdict::Holds),
            Some(code) if code.effects.is_some() => self.run_code(cx, code, slate, code.effects),
            _ => Ok(Verdict::Declines),
        };
        if matches!(verdict, Ok(Verdict::Holds)) {
            return Ok(());
        }
        self.gather_again(cx, deed, verdict.map(drop), bindings, proof)
    }

    /// As [`Machine::gather_effects`], for real effects that are no action's.
    pub fn gather_loose_effects(
        &mut self,
        cx: &mut dyn Context,
        effects: &[Effect],
        bindings: &mut Bindings,
        proof: &mut Proof,
    ) -> Result<(), Fault> {
        proof.slate.access = Access::Draw;
        proof.slate.messages.clear();
        let gathered = self.gather_by_solver(cx, effects, bindings, &mut proof.slate);
        gathered.inspect_err(|_| self.discard(&mut proof.slate.changes))
    }

    /// Starts over with the solver, unless `so_far` is a fault.
    #[inline(never)]
    fn gather_again(
        &mut self,
        cx: &mut dyn Context,
        deed: &Deed,
        so_far: Result<(), Fault>,
        bindings: &mut Bindings,
        proof: &mut Proof,
    ) -> Result<(), Fault> {
        self.cut_choices(&mut proof.slate, 0);
        self.discard(&mut proof.slate.changes);
        proof.slate.messages.clear();
        so_far.and_then(|()| self.keep_values(deed, proof, bindings))?;
        let gathered = self.gather_by_solver(cx, &deed.effects, bindings, &mut proof.slate);
        gathered.inspect_err(|_| self.discard(&mut proof.slate.changes))
    }

    fn gather_by_solver(
        &mut self,
        cx: &mut dyn Context,
        effects: &[Effect],
        bindings: &mut Bindings,
        slate: &mut Slate,
    ) -> Result<(), Fault> {
        for effect in effects {
            match effect {
                Effect::Add(fact) => self.on_heap(&fact.node, bindings, |m, fact| {
                    m.gather_fact(fact, &mut slate.changes)
                })?,
                Effect::Remove(fact) => self.on_heap(&fact.node, bindings, |m, fact| {
                    m.gather_matches(fact, &mut slate.changes)
                })?,
                Effect::Update(how, fact) => {
                    let mut gather = || {
                        let filled = bindings.resolve(self, &fact.node.term)?;
                        let Some((name, amount)) = without_value(&filled) else { return Ok(()) };
                        let change = change_term(*how, name, amount.clone());
                        let shift = self.allowing(slate.access, |m| m.shift_for(cx, &change))?;
                        slate.changes.shifts.push(shift);
                        self.require_memory(2 * slate.changes.shifts.len() as u64)
                    };
                    gather().map_err(|fault| fault.at(fact.node.span()))?;
                }
                Effect::Notify(npc, event) if slate.is_real() => {
                    let npc = bindings.resolve(self, &npc.term)?;
                    slate
                        .messages
                        .push(Message::Event { npc, event: bindings.resolve(self, &event.term)? });
                    self.require_memory(slate.messages.len() as u64)?;
                }
                Effect::Inform(goal) if slate.is_real() => {
                    let filled = bindings.resolve(self, &goal.term)?;
                    if let [speaker, hearer, said] = filled.args() {
                        self.check_news(speaker, hearer, said)
                            .map_err(|fault| fault.at(goal.span()))?;
                    }
                    slate.messages.push(Message::Inform(filled));
                    self.require_memory(slate.messages.len() as u64)?;
                }
                Effect::If(test, inner) | Effect::Each(test, inner)
                    if slate.is_real() || Effect::change_facts(inner) =>
                {
                    let (mut solutions, mut weight) = (Vec::new(), 0);
                    self.each_solution(cx, test, bindings, slate.access, &mut |m, _, solution| {
                        weight += solutions.push_mut(solution.clone()).weight();
                        m.require_memory(weight / 2).map(|()| matches!(effect, Effect::Each(..)))
                    })?;
                    for solution in &mut solutions {
                        self.gather_by_solver(cx, inner, solution, slate)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn on_heap(
        &mut self,
        Node { term, .. }: &Node,
        bindings: &Bindings,
        work: impl FnOnce(&mut Machine, Cell) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (mark, mut vars) = (self.mark(), Vars::new());
        let loaded = bindings.load(self, &term.variables(), &mut vars);
        let result =
            loaded.and_then(|_| self.put(term, &mut vars)).and_then(|fact| work(self, fact));
        self.release(mark);
        result
    }
}
