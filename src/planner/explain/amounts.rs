//! The numbers behind a comparison that is false, or a change that a bound forbids.

use crate::planner::analysis::conjuncts;
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::program::{Action, Effect};
use crate::solver::{Breach, How, with_value};
use crate::term::{Node, Term};

/// How many quantities of one comparison are named.
const MOST_NAMED: usize = 4;

/// A quantity that a comparison reads.
pub(super) struct Want {
    name: Term,
    /// Whether it should be higher or lower, if that is plain.
    is_up: Option<bool>,
}

impl Want {
    /// Its fact, with any value.
    pub fn fact(&self) -> Term {
        with_value(&self.name, Term::Var(self.name.variable_bound()))
    }

    /// An amount that is not written as a number is taken to be positive.
    pub fn is_served_by(&self, effect: &Effect) -> bool {
        let Effect::Update(how @ (How::Raise | How::Lower), change) = effect else { return true };
        let is_negative =
            change.node.term.args().last().and_then(Term::as_float).is_some_and(|own| own < 0.0);
        self.is_up.is_none_or(|is_up| is_up == ((*how == How::Raise) != is_negative))
    }
}

/// The quantities that `goal` reads, if it is a comparison.
pub(super) fn wants(prover: &Prover, goal: &Term) -> Vec<Want> {
    let (left_up, sides) = match goal.parts() {
        Some((">" | ">=", sides @ [_, _])) => (Some(true), sides),
        Some(("<" | "=<", sides @ [_, _])) => (Some(false), sides),
        Some(("=:=" | r"=\=", sides @ [_, _])) => (None, sides),
        _ => return Vec::new(),
    };
    let is_name = |part: &Term| prover.machine.quantity_named(part).is_some();
    let mut wants: Vec<Want> = Vec::new();
    for (side, is_up) in sides.iter().zip([left_up, left_up.map(|own| !own)]) {
        let is_sum = side
            .subterms(|part| !is_name(part))
            .all(|part| is_name(part) || part.is("+", 2) || part.args().is_empty());
        for name in
            side.subterms(|part| !is_name(part)).filter(|part| is_name(part) && part.is_ground())
        {
            if wants.len() < MOST_NAMED && wants.iter().all(|own| own.name != *name) {
                wants.push(Want { name: name.clone(), is_up: is_up.filter(|_| is_sum) });
            }
        }
    }
    wants
}

/// Such as "coins(abe) is 3 and price(axe) is 5".
pub(super) fn values(prover: &mut Prover, wants: &[Want]) -> String {
    let value = |Want { name, .. }: &Want| {
        let value = prover.machine.value_of(prover.context, name).ok()?;
        Some(format!("{} is {}", name.brief(), Term::from(value)))
    };
    wants.iter().filter_map(value).collect::<Vec<_>>().join(" and ")
}

/// The bound that lies in the way of the only want, as in " with a max of 10".
fn bound(prover: &mut Prover, wants: &[Want]) -> Option<String> {
    let [Want { name, is_up: Some(is_up) }] = wants else { return None };
    let bounds = prover.machine.bounds_of(prover.machine.quantity_named(name)?, name);
    let words = if *is_up {
        [("max", &bounds.max), ("ceiling", &bounds.ceiling)]
    } else {
        [("min", &bounds.min), ("floor", &bounds.floor)]
    };
    let (word, bound) =
        words.into_iter().find_map(|(word, bound)| Some((word, bound.as_ref()?)))?;
    let value = prover.machine.value_of(prover.context, &bound.term).ok()?;
    Some(format!(" with a {word} of {}", Term::from(value)))
}

/// The values, and that `mover` moves them.
pub(super) fn standing(prover: &mut Prover, wants: &[Want], mover: &str) -> String {
    let verb = match wants {
        [Want { is_up: Some(true), .. }] => "raises it",
        [Want { is_up: Some(false), .. }] => "lowers it",
        [_] => "moves it",
        _ => "moves them",
    };
    format!(
        "{}{}, and {mover} {verb}",
        values(prover, wants),
        bound(prover, wants).unwrap_or_default()
    )
}

/// The bounds that forbid `goal`, if it is a change or the test of an action's changes.
pub(super) fn breaches(prover: &mut Prover, goal: &Term) -> Vec<Breach> {
    prover.machine.breaches_in(prover.context, goal).unwrap_or_default()
}

/// The comparisons that must come to hold before the bounds allow `action`.
pub(super) fn room_needed(prover: &mut Prover, action: &Action, known: &Bindings) -> Vec<Node> {
    let Some(fits) = conjuncts(&action.needs.node).pop() else { return Vec::new() };
    let breaches = breaches(prover, &bindings::fill(&fits.term, known));
    breaches.iter().map(|breach| Node::at(breach.requirement(), fits.span())).collect()
}
