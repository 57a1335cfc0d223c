//! Putting look-ups in a better order.
//!
//! `portable(Thing), at(Who, Room), at(Thing, Room)` would try every portable thing in every room.
//! So a look-up that has no argument to go by waits for later ones that have. The order depends on
//! the text alone, and the solutions are the same.

use std::collections::VecDeque;

use super::form::Form;
use super::purity::{Purity, Variables};
use crate::term::Term;

/// How many later goals a look-up may wait for.
const MOST_AHEAD: usize = 400;

/// `form`, reordered for when the variables in `bound` have values.
pub(super) fn ordered(form: Form, bound: &Variables) -> Form {
    match form {
        Form::All(members) => Form::All(ordered_members(flattened(members), bound.clone())),
        Form::Any(branches) => {
            Form::Any(branches.into_iter().map(|own| ordered(own, bound)).collect())
        }
        Form::Not(inner) => Form::Not(Box::new(ordered(*inner, bound))),
        other => other,
    }
}

fn flattened(members: Vec<Form>) -> Vec<Form> {
    let inside = |member| match member {
        Form::All(inner) => flattened(inner),
        other => vec![other],
    };
    members.into_iter().flat_map(inside).collect()
}

fn ordered_members(all: Vec<Form>, mut bound: Variables) -> Vec<Form> {
    let (mut written, mut tested) = (bound.clone(), Variables::default());
    all.iter().for_each(|member| member.bind(&mut written, &mut tested));
    let (mut rest, mut members) = (VecDeque::from(all), Vec::new());
    while let Some(first) = rest.pop_front() {
        let may_lead = |member: &Form| {
            purity(member) == Purity::Safe
                && is_keyed(member, &bound)
                && member.variables().iter().all(|own| !tested.contains(own))
                && member.variables().iter().any(|own| !bound.contains(own))
        };
        let waits = purity(&first) > Purity::Impure && !is_keyed(&first, &bound);
        let leader = if waits { rest.iter().take(MOST_AHEAD).position(may_lead) } else { None };
        let member = match leader.and_then(|index| rest.remove(index)) {
            Some(leader) => {
                rest.push_front(first);
                ordered(leader, &bound)
            }
            None => ordered(first, &bound),
        };
        member.bind(&mut bound, &mut Variables::default());
        members.push(member);
    }
    members
}

fn purity(form: &Form) -> Purity {
    match form {
        Form::All(parts) | Form::Any(parts) => {
            parts.iter().map(purity).min().unwrap_or(Purity::Safe)
        }
        Form::Fact(..) => Purity::Safe,
        Form::Fixed(goal) => goal.purity,
        _ => Purity::Impure,
    }
}

/// Whether each way through it can start with a look-up that has an argument to go by.
fn is_keyed(form: &Form, bound: &Variables) -> bool {
    let is_known = |arg: &Term| {
        arg != crate::planner::marks::any_value()
            && arg.occurrences().all(|own| bound.contains(&own))
    };
    let has_key = |goal: &Term| goal.is_ground() || goal.args().iter().any(is_known);
    match form {
        Form::All(members) => members.is_empty() || members.iter().any(|own| is_keyed(own, bound)),
        Form::Any(branches) => branches.iter().all(|own| is_keyed(own, bound)),
        Form::Fact(pattern, _) => has_key(pattern),
        Form::Fixed(goal) => has_key(&goal.node.term),
        _ => true,
    }
}
