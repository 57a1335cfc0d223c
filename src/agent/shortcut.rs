//! Conditions and actions that are only plain facts, which the solver can run on its tables.
//!
//! Each method may decline, having changed nothing, and the general way then gives the same result.

use super::bindings::Bindings;
use super::run::Runner;
use super::{Detail, EventKind};
use crate::planner;
use crate::program::{Action, Effect};
use crate::solver::{Fault, Keys, Kind, Machine, Probes};
use crate::term::{Node, Term};

/// An action of one turn, with no claims and no narration, that needs and causes plain facts.
pub(super) struct Shortcut {
    needs: Probes,
    effects: Probes,
}

impl Shortcut {
    pub fn of(m: &mut Machine, action: &Action) -> Option<Shortcut> {
        let is_brief = action.takes.as_ref().is_none_or(|takes| takes.term.as_int() == Some(1));
        let head = &action.head.term;
        let has_open_head = head.args().iter().all(|arg| matches!(arg, Term::Var(_)))
            && head.variables().len() == head.args().len();
        if !(is_brief && has_open_head && action.claims.is_empty() && action.says.is_none())
            || action.is_host
        {
            return None;
        }
        let effects = action.effects.iter().map(|effect| match effect {
            Effect::Add(fact) => Some((true, &fact.node.term)),
            Effect::Remove(fact) => Some((false, &fact.node.term)),
            _ => None,
        });
        let mut effects: Vec<_> = effects.collect::<Option<_>>()?;
        effects.sort_by_key(|(is_added, _)| *is_added);
        let place = |variable| Some(variable as usize);
        let needs = probes(m, &action.needs.node, place)?;
        Some(Shortcut { effects: m.probes(effects, place)?.following(&needs), needs })
    }
}

/// A condition as probes, if it is a conjunction of facts and their negations.
pub(super) fn probes(
    m: &mut Machine,
    condition: &Node,
    place: impl Fn(u32) -> Option<usize>,
) -> Option<Probes> {
    let not = m.predicate(&"not".into(), 1);
    let is_not_standard = matches!(m.kind(not), Kind::Library { .. });
    let goals = condition.sequence();
    let facts =
        goals.iter().filter(|goal| !goal.term.is("true", 0)).map(|goal| match goal.term.parts() {
            Some((r"\+", [fact])) => (false, fact),
            Some(("not", [fact])) if is_not_standard => (false, fact),
            _ => (true, &goal.term),
        });
    m.probes(facts, place)
}

/// Tests a condition whose `variables` have their places in that order, and keeps their values.
#[inline]
pub(super) fn test(
    m: &mut Machine,
    probes: &Probes,
    variables: &[u32],
    bindings: &mut Bindings,
) -> Result<Option<bool>, Fault> {
    let (mut keys, mut has_free) = (Keys::NONE, false);
    for (place, variable) in variables.iter().enumerate() {
        match bindings.value(*variable) {
            Some(value) if !keys.set(m, place, value) => return Ok(None),
            Some(_) => {}
            None => has_free = true,
        }
    }
    let holds = m.look_up(probes, &mut keys)?;
    if has_free && holds == Some(true) {
        for (place, &variable) in variables.iter().enumerate() {
            if let Some(key) = keys.get(place).filter(|_| bindings.value(variable).is_none()) {
                bindings.bind(variable, m.value_of(key)?);
            }
        }
    }
    Ok(holds)
}

impl Runner<'_, '_> {
    /// Does an order whose arguments all have values, by its first declaration. Returns whether it
    /// has.
    #[inline]
    pub fn order_directly(&mut self, order: &Term, number: u32) -> Result<bool, Fault> {
        if !self.cx.has_shortcut(number) {
            return Ok(false);
        }
        let (head, mut keys) = (&self.cx.program.actions[number as usize].head.term, Keys::NONE);
        for (parameter, argument) in head.args().iter().zip(order.args()) {
            let bindings = &self.queue.scope.bindings;
            let resolved;
            let value = match argument {
                Term::Var(variable) => bindings.value(*variable).unwrap_or(argument),
                Term::Compound(_) => {
                    resolved = bindings.resolve(self.m, argument)?;
                    &resolved
                }
                _ => argument,
            };
            if !matches!(parameter, Term::Var(place) if keys.set(self.m, *place as usize, value)) {
                return Ok(false);
            }
        }
        self.do_directly(number, keys, |runner| runner.resolve(order))
    }

    /// The same for an action that a search or a recipe chose.
    pub fn follow_directly(&mut self, chosen: &planner::Step) -> Result<bool, Fault> {
        if !self.cx.has_shortcut(chosen.declaration) {
            return Ok(false);
        }
        let count = self.cx.program.actions[chosen.declaration as usize].variables.len();
        let mut keys = Keys::NONE;
        for (place, value) in chosen.bindings.iter().enumerate().take(count) {
            // A variable that is free, and that no other shares, is what `Keys` starts with.
            let is_free = matches!(value, Term::Var(_))
                && chosen.bindings.iter().filter(|other| *other == value).count() == 1;
            if !is_free && !keys.set(self.m, place, value) {
                return Ok(false);
            }
        }
        self.do_directly(chosen.declaration, keys, |_| Ok(chosen.action.clone()))
    }

    #[inline]
    fn do_directly(
        &mut self,
        number: u32,
        mut keys: Keys,
        term: impl FnOnce(&mut Self) -> Result<Term, Fault>,
    ) -> Result<bool, Fault> {
        let action = if self.cx.wants(Detail::Actions) { Some(term(self)?) } else { None };
        let Some(Some(shortcut)) = self.cx.s.repertoire.shortcuts.get(number as usize) else {
            return Ok(false);
        };
        if self.m.look_up(&shortcut.needs, &mut keys)? != Some(true)
            || !self.m.can_edit(&shortcut.effects, &keys)
        {
            return Ok(false);
        }
        self.m.edit(&shortcut.effects, &keys);
        if let Some(action) = action {
            self.cx.emit(self.m, Detail::Actions, || EventKind::ActionStarted {
                action: action.clone(),
            });
            self.cx.emit(self.m, Detail::Actions, || EventKind::ActionDone { action });
            self.cx.emit_changes(self.m);
        }
        self.scratch.is_eventful = true;
        self.use_turn();
        Ok(true)
    }
}

impl super::Session<'_> {
    #[inline]
    fn has_shortcut(&self, number: u32) -> bool {
        !self.s.is_thorough
            && matches!(self.s.repertoire.shortcuts.get(number as usize), Some(Some(_)))
    }
}
