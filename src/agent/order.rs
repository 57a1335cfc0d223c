//! `do`: finding the declaration and the values with which an order can be carried out.

use super::Session;
use super::act::{Outcome, Standing};
use super::failure::Reason;
use super::queue::Doing;
use super::run::{Flow, Runner};
use super::steps::{Phrase, Step};
use crate::diagnostic::nearest;
use crate::program::Action;
use crate::solver::{Cell, Fault, Machine, Vars, View};
use crate::term::Term;

impl Runner<'_, '_> {
    /// The step `do`.
    #[inline]
    pub fn order(
        &mut self,
        step: &Step,
        action: &Phrase,
        declarations: Option<&[u32]>,
    ) -> Result<Flow, Fault> {
        if let (None, Some([first, ..])) = (&self.queue.running, declarations)
            && self.order_directly(&action.node.term, *first)?
        {
            return Ok(self.finish(step));
        }
        self.order_in_full(step, action, declarations)
    }

    #[inline(never)]
    fn order_in_full(
        &mut self,
        step: &Step,
        action: &Phrase,
        declarations: Option<&[u32]>,
    ) -> Result<Flow, Fault> {
        let outcome = if let Some(running) = &self.queue.running {
            let done = running.choice.action.clone();
            let outcome = self.go_on()?;
            if matches!(outcome, Outcome::Done) {
                self.queue.scope.bindings.accept(self.m, &action.node.term, &done)?;
            }
            Some(outcome)
        } else {
            let mark = self.m.mark();
            let outcome = self.start_order(action, declarations);
            self.m.release(mark);
            outcome?
        };
        Ok(match outcome {
            None => Flow::Fail(Reason::Impossible),
            Some(Outcome::Failed(why, _)) => Flow::Fail(Reason::Action(why)),
            Some(Outcome::Done) => self.finish(step),
            Some(unfinished) => {
                self.queue.doing = Doing::Acting;
                unfinished.pause()
            }
        })
    }

    #[inline]
    fn start_order(
        &mut self,
        action: &Phrase,
        declarations: Option<&[u32]>,
    ) -> Result<Option<Outcome>, Fault> {
        let named;
        let declarations = match declarations.filter(|known| !known.is_empty()) {
            Some(known) => known,
            None => {
                let action = self.resolve(&action.node.term)?;
                named = self.cx.declarations_of(&action)?;
                &named
            }
        };
        let (m, scratch) = (&mut *self.m, &mut *self.scratch);
        let free = self.queue.scope.bindings.load(m, &action.variables, &mut scratch.step_vars)?;
        let cell = action.build(m, &mut scratch.step_vars)?;
        let possible = self.cx.first_possible(m, cell, declarations, &mut scratch.action_vars)?;
        let Some((number, is_real)) = possible else { return Ok(None) };
        let outcome = self.start(number, is_real, None)?;
        if matches!(outcome, Outcome::Done) {
            self.queue.scope.bindings.store(self.m, &free, &mut self.scratch.step_vars)?;
        }
        Ok(Some(outcome))
    }
}

impl Session<'_> {
    /// The first of `declarations` whose `needs` the NPC sees hold for `action`, with the values
    /// left in `vars`, and whether they really do. The caller has a mark to release.
    #[inline]
    pub(super) fn first_possible(
        &mut self,
        m: &mut Machine,
        action: Cell,
        declarations: &[u32],
        vars: &mut Vars,
    ) -> Result<Option<(u32, bool)>, Fault> {
        for (index, &number) in declarations.iter().enumerate() {
            let declaration = &self.program.actions[number as usize];
            let mark = (index + 1 < declarations.len()).then(|| m.mark());
            vars.clear();
            let head = m.build(&declaration.head_template, vars);
            if m.unify(head, action)? {
                require_arguments(m, declaration, vars)?;
                match self.judge(m, &declaration.needs, vars)? {
                    Standing::False => {}
                    standing => return Ok(Some((number, standing == Standing::Holds))),
                }
            }
            mark.into_iter().for_each(|mark| m.release(mark));
        }
        Ok(None)
    }

    /// The declarations of `action`, or the error that there are none.
    pub(super) fn declarations_of(&self, action: &Term) -> Result<Box<[u32]>, Fault> {
        let Some((name, arity)) = action.functor() else {
            let message = format!("{} is not an action", action.brief());
            let help = "name an action with its actor, as in do(wave(jim))";
            return Err(Fault::script("unknown-action", message, help.into()));
        };
        let declarations = self.program.actions_named(name, arity);
        if !declarations.is_empty() {
            return Ok(declarations.into());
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
fn require_arguments(m: &mut Machine, declaration: &Action, vars: &mut Vars) -> Result<(), Fault> {
    for &variable in &declaration.free {
        let cell = m.var(vars, variable);
        if matches!(m.view(cell), View::Var) {
            let name = &declaration.variables[variable as usize].name;
            let action = declaration.head.term.name().unwrap_or_default();
            let message = format!("the argument {name} of the action {action} has no value");
            let help = "nothing in its needs binds that argument: give it a value, or write \
                        try in place of do to let the planner choose one";
            return Err(Fault::script("unbound-argument", message, help.into()));
        }
    }
    Ok(())
}
