//! Which facts a goal can read, through rules and through goals that take goals.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::form::Native;
use crate::planner::prover::Prover;
use crate::program::{Argument, meta_arguments};
use crate::solver::{
    DISPLACES, Fault, IMAGINING, Kind, Machine, PredId, TAKES, has_cut, with_value,
};
use crate::term::Term;

/// Stands for an argument that could be anything. Two of them need not be equal.
pub(super) const ANY: Term = Term::Var(u32::MAX - 1);

/// Which changes to a fact can help a condition to hold. To add to a quantity is to raise it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::planner) struct Sense(u8);

impl Sense {
    /// Neither: the fact matters, but changing it never helps.
    pub const WATCHED: Sense = Sense(0);
    pub const ADDING: Sense = Sense(1);
    pub const REMOVING: Sense = Sense(2);
    pub const BOTH: Sense = Sense(3);

    pub fn negated(self) -> Sense {
        Sense((self.0 & 1) << 1 | self.0 >> 1)
    }

    pub fn with(self, other: Sense) -> Sense {
        Sense(self.0 | other.0)
    }

    /// Its meaning inside a condition whose own sense is `outer`.
    pub fn within(self, outer: Sense) -> Sense {
        match outer {
            Sense::ADDING => self,
            Sense::REMOVING => self.negated(),
            _ => outer,
        }
    }

    pub fn includes(self, other: Sense) -> bool {
        self.0 & other.0 == other.0
    }
}

/// A goal that is no control construct.
#[derive(Clone)]
pub(in crate::planner) struct Literal {
    pub term: Term,
    pub predicate: PredId,
    pub sense: Sense,
}

/// All that a goal can read.
#[derive(Clone, Default)]
pub(in crate::planner) struct Reading {
    /// Calls of the script's predicates. Those made inside rules have [`ANY`] for each argument.
    pub literals: Vec<Literal>,
    /// It calls a goal that is known only when it runs, so it can read anything.
    pub unknown: bool,
    /// Its answers can change although no fact does, or differ from one NPC to the next.
    pub volatile: bool,
}

impl Reading {
    /// The predicates that it reads, sorted.
    pub fn predicates(&self) -> Vec<PredId> {
        let mut predicates: Vec<_> = self.literals.iter().map(|own| own.predicate).collect();
        predicates.sort_unstable();
        predicates.dedup();
        predicates
    }

    /// Whether an action can change its answers.
    pub fn is_changeable(&self, prover: &Prover) -> bool {
        let affected = |literal: &Literal| is_affected(prover, literal.predicate);
        self.unknown || self.literals.iter().any(affected)
    }
}

pub(in crate::planner) fn is_affected(prover: &Prover, predicate: PredId) -> bool {
    !prover.program.actions_affecting(predicate).is_empty()
}

/// The heads and bodies of a predicate's clauses.
pub(in crate::planner) type Clauses = Arc<[(Term, Term)]>;

/// The script's rules as terms, fetched when first needed.
#[derive(Default)]
pub(in crate::planner) struct Rules(FxHashMap<PredId, Clauses>);

impl Rules {
    /// The clauses of a predicate that has rules. Its facts may be out of date if it is dynamic.
    pub fn clauses(&mut self, machine: &mut Machine, predicate: PredId) -> Result<Clauses, Fault> {
        if let Some(clauses) = self.0.get(&predicate) {
            return Ok(clauses.clone());
        }
        let clauses: Clauses = machine.clauses(predicate)?.into();
        self.0.insert(predicate, clauses.clone());
        Ok(clauses)
    }

    pub fn reading(&mut self, machine: &mut Machine, goal: &Term) -> Result<Reading, Fault> {
        let mut reading = Reading::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(goal.clone(), Sense::ADDING, true)];
        while let Some((goal, sense, is_direct)) = pending.pop() {
            let (found, unknown) = literals(machine, &goal, sense);
            machine.charge(found.len() as u64)?;
            reading.unknown |= unknown;
            for mut literal in found {
                let kind = machine.kind(literal.predicate);
                if let Kind::Library { .. } = kind {
                    reading.volatile |= literal.term.name().is_some_and(is_volatile);
                    continue;
                }
                reading.volatile |=
                    machine.is_volatile(literal.predicate) || machine.is_hidden(literal.predicate);
                if !is_direct {
                    if !seen.insert((literal.predicate, literal.sense)) {
                        continue;
                    }
                    literal.term = with_any_arguments(&literal.term);
                }
                if let Kind::Rules = kind {
                    let clauses = self.clauses(machine, literal.predicate)?;
                    let cuts = clauses.iter().any(|(_, body)| has_cut(body));
                    let sense = if cuts { Sense::BOTH } else { literal.sense };
                    let bodies = clauses.iter().filter(|(_, body)| !body.is("true", 0));
                    pending.extend(bodies.map(|(_, body)| (body.clone(), sense, false)));
                }
                reading.literals.push(literal);
            }
        }
        Ok(reading)
    }
}

pub(super) fn with_any_arguments(term: &Term) -> Term {
    match term.functor() {
        Some((name, arity)) => Term::compound(name, std::iter::repeat_n(ANY, arity)),
        None => term.clone(),
    }
}

/// The goals that `goal` calls itself, from the left, and whether it calls unknown ones too.
pub(super) fn literals(machine: &mut Machine, goal: &Term, sense: Sense) -> (Vec<Literal>, bool) {
    let (mut found, mut unknown) = (Vec::new(), false);
    let mut pending = vec![(goal.clone(), if has_cut(goal) { Sense::BOTH } else { sense })];
    while let Some((term, sense)) = pending.pop() {
        let Some((name, arity)) = term.functor() else {
            unknown |= matches!(term, Term::Var(_));
            continue;
        };
        match (name.as_str(), term.args()) {
            ("," | ";", [left, right]) => {
                pending.extend([(right.clone(), sense), (left.clone(), sense)]);
                continue;
            }
            ("->" | "*->", [test, then]) => {
                pending.extend([(then.clone(), sense), (test.clone(), Sense::BOTH)]);
                continue;
            }
            _ => {}
        }
        let predicate = machine.predicate(name, arity);
        if let Kind::Library { .. } = machine.kind(predicate) {
            let called = goal_arguments(name, term.args());
            unknown |= called.is_none();
            let negates = matches!(name.as_str(), "not" | r"\+");
            for (inner, extra) in called.into_iter().flatten().rev() {
                let sense = if negates && !has_cut(inner) { sense.negated() } else { Sense::BOTH };
                pending.push((with_more_arguments(inner, extra), sense));
            }
        }
        if machine.has_quantities()
            && let Some(native) = Native::of(&term)
        {
            let senses = match native {
                Native::Is => vec![Sense::WATCHED, Sense::BOTH],
                Native::Compare([true, _, false]) => vec![sense.negated(), sense],
                Native::Compare([false, _, true]) => vec![sense, sense.negated()],
                Native::Compare(_) => vec![Sense::BOTH; 2],
                _ => Vec::new(),
            };
            for (side, sense) in term.args().iter().zip(senses) {
                found.extend(quantities_in(machine, side, sense));
            }
        }
        let sense = if machine.is_quantity(predicate) { Sense::BOTH } else { sense };
        found.push(Literal { term, predicate, sense });
    }
    (found, unknown)
}

/// The quantities in an expression, given which changes to its value can help.
pub(super) fn quantities_in(machine: &Machine, expression: &Term, sense: Sense) -> Vec<Literal> {
    let (mut found, mut pending) = (Vec::new(), vec![(expression, sense)]);
    while let Some((term, sense)) = pending.pop().filter(|_| machine.has_quantities()) {
        let is_positive = |factor: &Term| factor.as_float().is_some_and(|own| own > 0.0);
        match (machine.quantity_named(term), term.parts()) {
            (Some(predicate), _) => {
                found.push(Literal { term: with_value(term, ANY), predicate, sense })
            }
            (_, Some(("+" | "min" | "max", args))) => {
                pending.extend(args.iter().map(|arg| (arg, sense)))
            }
            (_, Some(("-", [a, b]))) => pending.extend([(a, sense), (b, sense.negated())]),
            (_, Some(("*", [a, factor] | [factor, a]))) if is_positive(factor) => {
                pending.push((a, sense))
            }
            _ => pending.extend(term.args().iter().map(|arg| (arg, Sense::BOTH))),
        }
    }
    found
}

fn with_more_arguments(goal: &Term, extra: usize) -> Term {
    match goal.functor() {
        Some((name, _)) if extra > 0 => {
            let args = goal.args().iter().cloned().chain(std::iter::repeat_n(ANY, extra));
            Term::compound(name, args)
        }
        _ => goal.clone(),
    }
}

/// Whether the answers of this library predicate depend on more than its arguments and the facts.
fn is_volatile(name: &str) -> bool {
    matches!(
        name,
        "now"
            | "myself"
            | "claimed"
            | "intends"
            | "nb_getval"
            | "b_getval"
            | "nb_current"
            | "statistics"
            | "current_op"
            | "believes"
            | "library:believes"
            | TAKES
            | DISPLACES
            | IMAGINING
    )
}

/// The arguments that the library predicate `name` calls, each with how many it adds. `None` if
/// they do not show all that it reads.
fn goal_arguments<'a>(name: &str, args: &'a [Term]) -> Option<Vec<(&'a Term, usize)>> {
    match (name, args) {
        ("current_predicate" | "predicate_property" | "apply" | "listing" | "expand_term", _) => {
            None
        }
        (TAKES | DISPLACES | IMAGINING, _) => Some(Vec::new()),
        _ if name.starts_with('$') => None,
        (":", [_, goal]) => Some(vec![(goal, 0)]),
        (">>", [parameters, body, rest @ ..]) => {
            let list = if parameters.is("/", 2) { &parameters.args()[1] } else { parameters };
            Some(vec![(body, rest.len().saturating_sub(list.list_parts().0.len()))])
        }
        _ => {
            let roles = meta_arguments(name, args.len()).into_iter().zip(args);
            let called = roles.filter(|(role, _)| *role != Argument::Data);
            called
                .map(
                    |(role, arg)| {
                        if let Argument::Goal(extra) = role { Some((arg, extra)) } else { None }
                    },
                )
                .collect()
        }
    }
}
