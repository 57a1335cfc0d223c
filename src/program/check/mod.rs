//! The checks that run at every load. Each has a file, and each warning says what to do.
//!
//! A check speaks only when it is sure: what is built at run time gets the benefit of the doubt.

mod aims;
mod audience;
mod beliefs;
mod clauses;
mod conditions;
mod counters;
mod dropped;
mod effects;
mod events;
mod goals;
mod names;
mod numbers;
mod priorities;
mod quantities;
mod shadowed;
mod singletons;
mod stale;
mod steps;
mod templates;
mod unbound;
mod unknown;
mod unreachable;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use clauses::{misread_clause, missing_neck, unknown_directive};
pub(super) use names::Mentions;
pub(super) use singletons::singletons;

use super::binding::Modes;
use super::report::Report;
use super::uses::{Role, Use, Uses};
use super::{Action, Declared, Key, Program, key};
use crate::solver::{Kind, Machine, PredId};
use crate::syntax::Keyword;
use crate::term::Node;

/// What the checks share.
struct Survey<'a> {
    program: &'a Program,
    machine: &'a mut Machine,
    modes: &'a Modes,
    report: &'a mut Report,
    uses: Vec<Use>,
    plans: Vec<Node>,
    wanted: Vec<Node>,
    sums: Vec<Node>,
    hearers: Vec<Node>,
    /// The predicates that the rules of each predicate call.
    calls: FxHashMap<Key, Vec<Key>>,
}

pub(super) fn all(
    program: &Program,
    machine: &mut Machine,
    (modes, mentions): (&Modes, &Mentions),
    report: &mut Report,
) {
    let (uses, plans, wanted, sums, hearers, calls) = Default::default();
    let mut survey =
        Survey { program, machine, modes, report, uses, plans, wanted, sums, hearers, calls };
    let text = &program.text;
    for clause in &text.clauses {
        let uses = Uses::in_clause(text, clause);
        if let Some(head) = clause.rule().and(clause.head()).as_ref().and_then(key) {
            let goals = uses.found.iter().filter(|found| found.role == Role::Goal);
            survey.calls.entry(head).or_default().extend(goals.map(|goal| goal.key.clone()));
        }
        survey.take(uses);
    }
    for declared in text.actions.iter().chain(&program.declarations) {
        survey.take(Uses::in_declaration(text, declared));
    }
    survey.uses.sort_by_key(|found| found.node.span());
    let checks = [
        unknown::check,
        steps::check,
        numbers::check,
        quantities::check,
        conditions::check,
        effects::check,
        templates::check,
        unbound::check,
        stale::check,
        goals::check,
        beliefs::check,
        audience::check,
        events::check,
        unreachable::check,
        shadowed::check,
        dropped::check,
        priorities::check,
        counters::check,
    ];
    checks.into_iter().for_each(|check| check(&mut survey));
    names::check(&mut survey, mentions);
}

impl<'a> Survey<'a> {
    fn take(&mut self, uses: Uses) {
        self.uses.extend(uses.found.into_iter().filter(|found| found.role != Role::Head));
        self.plans.extend(uses.plans);
        self.wanted.extend(uses.wanted);
        self.sums.extend(uses.sums);
        self.hearers.extend(uses.hearers);
    }

    /// Each action that compiled, with its declaration.
    fn actions(&self) -> impl Iterator<Item = (&'a Action, &'a Declared)> + use<'a> {
        let mut compiled = self.program.actions.iter().peekable();
        self.program.text.actions.iter().filter_map(move |declared| {
            Some((compiled.next_if(|action| action.span == declared.span)?, declared))
        })
    }

    /// The author's declarations of one kind, other than actions.
    fn authors(&self, kind: Keyword) -> impl Iterator<Item = &'a Declared> + use<'a> {
        let program = self.program;
        program
            .declarations
            .iter()
            .filter(move |own| own.kind == kind && !program.is_in_library(own.span))
    }

    /// The predicates that one of `seeds` affects: themselves, and those whose rules call them.
    fn dependents(&self, seeds: impl IntoIterator<Item = Key>) -> FxHashSet<Key> {
        let mut callers: FxHashMap<&Key, Vec<&Key>> = FxHashMap::default();
        for (caller, called) in &self.calls {
            called.iter().for_each(|called| callers.entry(called).or_default().push(caller));
        }
        let mut pending: Vec<Key> = seeds.into_iter().collect();
        let mut reached = FxHashSet::default();
        while let Some(next) = pending.pop() {
            if reached.insert(next.clone()) {
                pending.extend(callers.get(&next).into_iter().flatten().map(|key| (*key).clone()));
            }
        }
        reached
    }

    /// The predicates that some action adds to or removes from.
    fn caused(&self) -> impl Iterator<Item = Key> {
        self.uses.iter().filter(|found| found.role == Role::Effect).map(|found| found.key.clone())
    }
}

fn predicate(machine: &mut Machine, (name, arity): &Key) -> PredId {
    machine.predicate(name, *arity)
}

fn kind(machine: &mut Machine, key: &Key) -> Kind {
    let predicate = predicate(machine, key);
    machine.kind(predicate)
}

/// The name of the variable with this number.
fn variable_name(declared: &Declared, number: u32) -> &str {
    declared.variables.get(number as usize).map_or("_", |variable| &variable.name)
}

/// A name that starts with `_` says that the author knows what becomes of the variable's value.
fn is_excused(declared: &Declared, number: u32) -> bool {
    variable_name(declared, number).starts_with('_')
}

/// Each occurrence of a variable in `node`, with its place.
fn occurrences(node: &Node) -> impl Iterator<Item = (u32, crate::diagnostic::Span)> {
    node.term.subterms(|_| true).zip(0..).filter_map(|(term, part)| match term {
        crate::term::Term::Var(number) => Some((*number, node.span_of(part))),
        _ => None,
    })
}
