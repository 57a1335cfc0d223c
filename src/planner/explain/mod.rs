//! Saying why a condition is false, an action is not possible, or there is no plan.
//!
//! Explaining never fails and never takes long: at an error or a limit it gives what it has.

mod amounts;
mod beliefs;
mod library;
mod moves;
mod obstacles;
mod others;
mod present;
mod reasons;
mod rows;
mod trials;
mod values;
mod ways;

pub(crate) use beliefs::{beliefs_behind, why_mistaken};
pub(super) use obstacles::{explain, headline};
pub(crate) use present::{why_false, why_false_as_written, why_not_possible, why_vetoed};
pub(crate) use rows::rows_behind;

use super::Explanation;
use super::bindings::{self, Bindings, Values};
use super::prover::Prover;
use crate::diagnostic::Span;
use crate::program::{Veto, cooldown_fact};
use crate::solver::{Kind, Looks};
use crate::term::{Atom, Node, Term};

/// How many clauses, declarations or solutions are looked at in one place.
const MOST_ALTERNATIVES: usize = 4;

/// A line about a place in the source. A library's text is not the author's, and is not quoted.
fn line(prover: &Prover, text: String, span: Span) -> Explanation {
    let place = prover.program.sources.label(span, "");
    Explanation::new(text).at(place.filter(|_| !prover.program.is_in_library(span)))
}

fn vetoed(prover: &Prover, action: &Term, veto: &Veto) -> Explanation {
    let text = format!("{} is forbidden by the veto {}", action.brief(), veto.pattern.term.brief());
    line(prover, text, veto.span)
}

/// The goals with commas between, and a letter for each variable that they use more than once.
fn shown(goals: &[Term]) -> String {
    let together = Term::list(goals.iter().cloned()).renumbered();
    let mut counts = vec![0; together.variable_bound() as usize];
    together.occurrences().for_each(|number| counts[number as usize] += 1);
    let mut letters = 'A'..='Z';
    let name = |count: &u32| if *count > 1 { letters.next() } else { None }.unwrap_or('_');
    let names: Vec<Atom> = counts.iter().map(name).map(|name| name.to_string().into()).collect();
    let members = together.list_parts().0.into_iter();
    members
        .map(|goal| {
            cooldown_fact(goal)
                .map_or_else(|| goal.brief_with(&names), |_| "its cooldown to be over".into())
        })
        .collect::<Vec<_>>()
        .join(", ")
}

fn kind(prover: &mut Prover, goal: &Term) -> Option<Kind> {
    let (name, arity) = goal.functor()?;
    let predicate = prover.machine.predicate(name, arity);
    Some(prover.machine.kind(predicate))
}

fn negated(goal: &Term) -> Option<&Term> {
    match goal.parts() {
        Some(("not" | r"\+", [inner])) => Some(inner),
        _ => None,
    }
}

/// The ways in which `goal` could hold, if it is a disjunction or has rules.
fn branches(prover: &mut Prover, goal: &Term) -> Vec<Term> {
    let unbound = bindings::unbound(goal.variable_bound() as usize);
    let written = written_branches(prover, &Node::at(goal.clone(), Span::NOWHERE), &unbound);
    written.iter().map(|(body, known)| bindings::fill(&body.term, known)).collect()
}

/// As [`branches`], each as it is written and with the values of its variables.
fn written_branches(prover: &mut Prover, goal: &Node, known: &Bindings) -> Vec<(Node, Bindings)> {
    if let Some((";", [left, _])) = goal.term.parts()
        && !matches!(left.parts(), Some(("->" | "*->", [_, _])))
    {
        return goal.args().map(|side| (side, known.clone())).collect();
    }
    let call = bindings::fill(&goal.term, known);
    let (Some(Kind::Rules), Some((name, arity))) = (kind(prover, &call), call.functor()) else {
        return Vec::new();
    };
    let predicate = prover.machine.predicate(name, arity);
    let clauses = prover.machine.clauses(predicate).unwrap_or_default();
    let clauses = clauses.into_iter().zip(prover.machine.clause_sources(predicate));
    let bodies = clauses.filter_map(|((head, body), source)| {
        let (head, body) = match source.filter(|source| source.term.is(":-", 2)) {
            Some(rule) => (rule.arg(0).term, rule.arg(1)),
            None => (head, Node::at(body, goal.span())),
        };
        let count = head.variable_bound().max(body.term.variable_bound()) as usize;
        Some((body, prover.unify(&head, count, &call).ok()??))
    });
    bodies.take(MOST_ALTERNATIVES).collect()
}

/// Nothing if `goal` fails or raises an error.
fn first_solution(prover: &mut Prover, goal: &Term) -> Option<Values> {
    prover.solutions(goal, Span::NOWHERE, goal.variable_bound(), 1).ok()?.pop()
}

fn filled(goals: &[Node], known: &Bindings) -> Vec<Node> {
    goals.iter().map(|goal| Node::at(bindings::fill(&goal.term, known), goal.span())).collect()
}

/// Whether `goal`, which the actor does not see to hold, does hold with nothing hidden.
fn is_hidden(prover: &mut Prover, goal: &Term) -> bool {
    let goal = Node::at(goal.clone(), Span::NOWHERE);
    prover.machine.is_hiding() && prover.really(|prover| prover.holds(&goal)).unwrap_or(false)
}
