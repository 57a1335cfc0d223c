//! A condition as a tree, whose leaves are look-ups of facts that actions change, and goals that are
//! left to the solver.

use super::purity::{Purity, Variables};
use super::reads::Reading;
use crate::solver::PredId;
use crate::term::{Node, Term};

pub(super) enum Form {
    All(Vec<Form>),
    Any(Vec<Form>),
    Not(Box<Form>),
    /// A test, what follows its first solution, and what follows if it has none.
    First(Box<[Form; 3]>),
    Fact(Term, PredId),
    /// A look-up of the value of a quantity or a counter.
    Amount(Goal, PredId),
    /// Arithmetic on quantities that actions change.
    Sum(Goal),
    /// A goal whose answers are the same in every imagined world.
    Fixed(Goal),
    /// A goal to prove again in each imagined world.
    Open(Goal),
}

pub(super) struct Goal {
    pub node: Node,
    pub reading: Reading,
    pub purity: Purity,
}

/// A built-in that the grounder does itself.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::planner) enum Native {
    Unify,
    Differ,
    /// `==`, or with false, its opposite.
    Same(bool),
    Is,
    /// Whether it holds when the left side is less than the right, equal to it, and greater.
    Compare([bool; 3]),
}

impl Native {
    pub fn of(goal: &Term) -> Option<Native> {
        let (name, [_, _]) = goal.parts()? else { return None };
        Some(match name {
            "=" => Native::Unify,
            r"\=" => Native::Differ,
            "==" => Native::Same(true),
            r"\==" => Native::Same(false),
            "is" => Native::Is,
            "<" => Native::Compare([true, false, false]),
            "=<" => Native::Compare([true, true, false]),
            "=:=" => Native::Compare([false, true, false]),
            r"=\=" => Native::Compare([true, false, true]),
            ">=" => Native::Compare([false, true, true]),
            ">" => Native::Compare([false, false, true]),
            _ => return None,
        })
    }
}

impl Form {
    /// Calls `visit` with each goal, from the left.
    pub fn each_goal<'a>(&'a self, visit: &mut impl FnMut(&'a Form, &'a Term)) {
        match self {
            Form::All(parts) | Form::Any(parts) => {
                parts.iter().for_each(|part| part.each_goal(visit))
            }
            Form::Not(inner) => inner.each_goal(visit),
            Form::First(parts) => parts.iter().for_each(|part| part.each_goal(visit)),
            Form::Fact(pattern, _) => visit(self, pattern),
            Form::Amount(goal, _) | Form::Sum(goal) | Form::Fixed(goal) | Form::Open(goal) => {
                visit(self, &goal.node.term)
            }
        }
    }

    pub fn variables(&self) -> Vec<u32> {
        let mut variables = Vec::new();
        self.each_goal(&mut |_, goal| variables.extend(goal.occurrences()));
        variables
    }

    /// Adds to `bound` the variables that it is sure to make ground, and to `tested` those that it
    /// looks at while they may be unbound, which it is therefore not safe to bind early.
    pub fn bind(&self, bound: &mut Variables, tested: &mut Variables) {
        let mut test = |form: &Form, bound: &Variables| {
            tested.extend(form.variables().into_iter().filter(|own| !bound.contains(own)));
        };
        match self {
            Form::All(members) => members.iter().for_each(|own| own.bind(bound, tested)),
            Form::Any(branches) => bind_any(branches, bound, tested),
            Form::First(parts) => {
                test(&parts[0], bound);
                bind_any(&parts[1..], bound, tested);
            }
            Form::Fact(pattern, _) => bound.extend(pattern.occurrences()),
            Form::Fixed(goal) if goal.purity > Purity::Impure => {
                bound.extend(goal.node.term.occurrences())
            }
            Form::Amount(goal, _) => {
                test(self, bound);
                bound.extend(goal.node.term.occurrences());
            }
            Form::Fixed(goal) | Form::Sum(goal) => {
                let is_bound = |term: &Term| term.occurrences().all(|own| bound.contains(&own));
                let is_library = goal.reading.literals.is_empty() || matches!(self, Form::Sum(_));
                let (output, is_checked) = match goal.node.term.parts() {
                    Some(("is", [output, _])) => (Some(output), true),
                    Some(("=" | "member", [output, input])) if is_library && is_bound(input) => {
                        (Some(output), true)
                    }
                    Some(("=", [input, output])) if is_bound(input) => (Some(output), true),
                    Some(("between", [_, _, output])) if is_library => (Some(output), false),
                    _ => (None, true),
                };
                if !is_checked {
                    test(self, bound);
                }
                bound.extend(output.into_iter().flat_map(Term::occurrences));
                test(self, bound);
            }
            Form::Not(_) | Form::Open(_) => test(self, bound),
        }
    }
}

fn bind_any(branches: &[Form], bound: &mut Variables, tested: &mut Variables) {
    let mut common: Option<Variables> = None;
    for branch in branches {
        let mut own = bound.clone();
        branch.bind(&mut own, tested);
        common = Some(common.map_or(own.clone(), |common| &common & &own));
    }
    bound.extend(common.into_iter().flatten());
}

/// The members of a conjunction, from the left.
pub(in crate::planner) fn conjuncts(goal: &Node) -> Vec<Node> {
    let (mut members, mut pending) = (Vec::new(), vec![goal.clone()]);
    while let Some(node) = pending.pop() {
        if node.term.is(",", 2) {
            pending.extend([node.arg(1), node.arg(0)]);
        } else if !node.term.is("true", 0) {
            members.push(node);
        }
    }
    members
}
