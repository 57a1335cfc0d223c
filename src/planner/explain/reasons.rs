//! The lines of an explanation while it is being made, and choosing those worth showing.

use super::{line, shown};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::planner::prover::Prover;
use crate::term::{Node, Term};

/// How much a reason tells an author, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// It has been given already, and told little then; or it uses up the very thing that is wanted.
    Moot,
    /// It has been given already.
    Repeated,
    /// A condition that no action affects is false, so this was never a way.
    Fixed,
    /// It leads only to reasons that have been given already.
    Circular,
    Telling,
}

pub(super) struct Reason {
    pub line: Explanation,
    pub weight: Weight,
    /// It is about an action that the actor would do to itself, which an author seldom means.
    pub is_reflexive: bool,
    pub causes: Vec<Reason>,
}

impl Reason {
    /// Whether all that it needs would use up what is wanted, or has been ruled out already.
    pub fn leads_nowhere(&self) -> bool {
        self.weight == Weight::Fixed
            && !self.causes.is_empty()
            && self.causes.iter().all(|own| own.weight == Weight::Moot)
    }
}

/// Conditions that are out of reach.
pub(super) struct Obstacle {
    pub goals: Vec<Term>,
    pub span: Span,
    /// How to end the line that names them.
    pub remark: String,
    /// Lines that go under that one, and have no part in weighing it.
    pub details: Vec<Explanation>,
    pub weight: Weight,
    pub causes: Vec<Reason>,
}

impl Obstacle {
    /// One condition, with nothing under it.
    pub fn new(member: &Node, remark: &str, weight: Weight) -> Obstacle {
        let (goals, span, remark) = (vec![member.term.clone()], member.span(), remark.to_owned());
        Obstacle { goals, span, remark, details: Vec::new(), weight, causes: Vec::new() }
    }

    /// Whether it is only a fixed condition that is false.
    pub fn is_idle(&self) -> bool {
        self.weight == Weight::Fixed && self.causes.is_empty()
    }

    pub fn of(self, prover: &Prover, subject: &str) -> Reason {
        let text = format!("{subject} needs {}{}", shown(&self.goals), self.remark);
        let line = line(prover, text, self.span).because(self.details);
        Reason { line, weight: self.weight, is_reflexive: false, causes: self.causes }
    }
}

pub(super) fn telling(line: Explanation) -> Reason {
    Reason { line, weight: Weight::Telling, is_reflexive: false, causes: Vec::new() }
}

/// Keeps only the most telling of several ways to the same thing.
pub(super) fn most_telling(mut reasons: Vec<Reason>) -> Vec<Reason> {
    reasons.dedup_by(|a, b| a.line.text == b.line.text);
    let heaviest = reasons.iter().map(|reason| reason.weight).max();
    reasons.retain(|reason| Some(reason.weight) == heaviest);
    reasons
}

/// Drops the causes that add nothing to the others, and gives the weight of what they account for.
pub(super) fn winnow(causes: &mut Vec<Reason>) -> Weight {
    causes.dedup_by(|a, b| a.line.text == b.line.text);
    let has = |weight| causes.iter().any(|cause| cause.weight == weight);
    let heaviest = causes.iter().map(|cause| cause.weight).max().unwrap_or(Weight::Telling);
    let weight = if has(Weight::Repeated) { heaviest.max(Weight::Circular) } else { heaviest };
    causes.retain(|cause| match cause.weight {
        Weight::Moot => weight == Weight::Moot,
        Weight::Repeated => heaviest < Weight::Circular,
        // That an action lacks a fixed fact is worth one line, but no more.
        Weight::Fixed => weight == Weight::Fixed || cause.causes.is_empty(),
        Weight::Circular | Weight::Telling => true,
    });
    if !causes.iter().all(Reason::leads_nowhere) {
        causes.retain(|cause| !cause.leads_nowhere());
    }
    causes.sort_by_key(|cause| cause.weight == Weight::Fixed);
    weight.max(Weight::Fixed)
}

/// As many of `reasons` as there is room for. Their depth is bounded.
pub(super) fn lines(reasons: Vec<Reason>, room: &mut usize) -> Vec<Explanation> {
    let mut kept = Vec::new();
    for Reason { line, causes, .. } in reasons {
        let Some(left) = room.checked_sub(1) else { break };
        *room = left;
        kept.push(line.because(lines(causes, room)));
    }
    kept
}
