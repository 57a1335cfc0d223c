//! What is asked of the planner, and what it answers.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::bindings::{self, Bindings, Values};
use crate::diagnostic::Span;
use crate::program::Program;
use crate::solver::meaning;
use crate::term::{NIL, Node, Term};

const WAY: &str = "$way";

/// What one search is to find.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub actor: Term,
    pub target: Target,
    /// A list of conditions that no action may turn from true to false.
    pub protected: Term,
    /// Actions to leave out, each as a [`Step::action`] or a [`Step::way`].
    pub excluded: Vec<Term>,
    /// Resources that no action of the plan may claim.
    pub taken: Option<Arc<FxHashSet<Term>>>,
    /// A dearer plan is not wanted.
    pub most_cost: f64,
    /// Where errors that have no better place point.
    pub span: Span,
}

/// How a plan must end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// With this condition true.
    Goals(Term),
    /// With this action.
    Action(Term),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub steps: Vec<Step>,
    pub cost: f64,
    /// No other plan costs less.
    pub is_cheapest: bool,
}

/// An action, with the declaration and the bindings that a search chose for it.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// An index into the program's actions.
    pub declaration: u32,
    pub action: Term,
    /// The value of each variable of the declaration. One that is unbound is a variable.
    pub bindings: Bindings,
    pub cost: f64,
}

/// Why a search ended without a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoPlan {
    /// It ran dry.
    Impossible,
    /// It passed the limit on states. These declarations made most of them.
    Limit([Option<u32>; 3]),
}

impl Request {
    pub fn new(actor: Term, target: Target, protected: Term, span: Span) -> Request {
        Request {
            actor,
            target,
            protected,
            excluded: Vec::new(),
            taken: None,
            most_cost: f64::INFINITY,
            span,
        }
    }
}

impl Target {
    pub fn term(&self) -> &Term {
        match self {
            Target::Goals(term) | Target::Action(term) => term,
        }
    }

    pub(super) fn map(&self, change: impl FnOnce(&Term) -> Term) -> Target {
        match self {
            Target::Goals(goals) => Target::Goals(change(goals)),
            Target::Action(action) => Target::Action(change(action)),
        }
    }
}

impl Step {
    /// A term for this action when it is done by this declaration with these values of `variables`.
    pub fn way(&self, variables: impl IntoIterator<Item = u32>) -> Term {
        let value = |number: u32| {
            let value = self.bindings.get(number as usize).filter(|value| value.is_ground())?;
            Some((number, value.clone()))
        };
        Step::way_from(&self.action, self.declaration, variables.into_iter().filter_map(value))
    }

    /// The [`Step::way`] that has these parts.
    pub fn way_from(
        action: &Term,
        declaration: u32,
        values: impl Iterator<Item = (u32, Term)>,
    ) -> Term {
        let values = values.map(|(number, value)| Term::compound("=", [number.into(), value]));
        Term::compound(WAY, [action.clone(), declaration.into(), Term::list(values)])
    }

    /// The action, the declaration and the values of a [`Step::way`].
    pub fn way_parts(way: &Term) -> Option<(&Term, u32, Values)> {
        let (WAY, [action, declaration, values]) = way.parts()? else { return None };
        let number = |term: &Term| u32::try_from(term.as_int()?).ok();
        let pair = |pair: &Term| Some((number(pair.args().first()?)?, pair.args().get(1)?.clone()));
        let values = values.as_list()?.into_iter().map(pair).collect::<Option<_>>()?;
        Some((action, number(declaration)?, values))
    }

    /// The resources that it claims.
    pub fn resources(&self, program: &Program) -> impl Iterator<Item = Term> + use<> {
        let fill = |claim: &Term| Ok(bindings::fill(claim, &self.bindings));
        let resources = program.actions[self.declaration as usize].resources(fill);
        resources.into_iter().flatten().map(|resource| resource.term)
    }

    /// Whether `excluded` has this action, or this way of doing it.
    pub(super) fn is_among(&self, excluded: &[Term]) -> bool {
        excluded.iter().any(|entry| match entry.parts() {
            Some((WAY, [action, _, _])) if *action == self.action => {
                // A search leaves the value of a counter unbound, and then any value is meant.
                let agrees = |(number, value): &(u32, Term)| {
                    self.bindings
                        .get(*number as usize)
                        .is_none_or(|own| !own.is_ground() || own == value)
                };
                Step::way_parts(entry).is_some_and(|(_, declaration, values)| {
                    declaration == self.declaration && values.iter().all(agrees)
                })
            }
            _ => *entry == self.action,
        })
    }
}

/// The goal that a condition made at run time stands for, with its variables numbered from 0.
pub(super) fn as_goal(written: &Term) -> Node {
    meaning(&Node::at(written.renumbered(), Span::NOWHERE))
}

/// The members of a protected list. Any other term is one condition.
pub(super) fn protected_conditions(protected: &Term) -> Vec<&Term> {
    let (mut members, tail) = protected.list_parts();
    if !tail.is(NIL, 0) {
        members.push(tail);
    }
    members
}
