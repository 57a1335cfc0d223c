//! Values for the variables of a declaration, held as plain terms.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::footprint::footprints;
use crate::term::Term;

/// The value of each variable, by number. An unbound variable stands for itself.
pub(crate) type Bindings = Arc<[Term]>;

/// Values for some variables that were unbound.
pub(super) type Values = SmallVec<[(u32, Term); 4]>;

footprints!(Values = 104);

/// The work of giving values to this many variables. [`Values`] are searched from end to end, which
/// is quickest for the few that goals have, and must be paid for when a script has thousands.
pub(super) fn work_to_bind(count: usize) -> u64 {
    (count as u64).saturating_pow(2) / 64
}

pub(super) fn unbound(count: usize) -> Bindings {
    (0..count as u32).map(Term::Var).collect()
}

/// `term` with its variables replaced by their values.
pub(super) fn fill(term: &Term, bindings: &[Term]) -> Term {
    replace(term, |number| bindings.get(number as usize))
}

/// `term` with the variables that `values` names replaced.
pub(super) fn apply(term: &Term, values: &Values) -> Term {
    replace(term, |number| value_of(values, number))
}

fn replace<'a>(term: &Term, value: impl Fn(u32) -> Option<&'a Term>) -> Term {
    let variable = |number| value(number).cloned().unwrap_or(Term::Var(number));
    let part = |part: &Term| match part {
        Term::Var(number) => variable(*number),
        _ if part.is_ground() => part.clone(),
        _ => part.substitute(variable),
    };
    match term {
        // Most terms are flat, and this spares them the general walk.
        Term::Compound(compound) if !term.is_ground() => {
            Term::compound(compound.name(), compound.args().iter().map(part))
        }
        _ => part(term),
    }
}

pub(super) fn extend(bindings: &Bindings, values: &Values) -> Bindings {
    if values.is_empty() {
        return bindings.clone();
    }
    bindings.iter().map(|term| apply(term, values)).collect()
}

/// A number above that of every variable that `bindings` know of.
pub(super) fn width(bindings: &[Term]) -> u32 {
    bindings.iter().map(Term::variable_bound).fold(bindings.len() as u32, u32::max)
}

pub(super) fn value_of(values: &Values, number: u32) -> Option<&Term> {
    values.iter().find(|(variable, _)| *variable == number).map(|(_, value)| value)
}

/// The values that make `pattern` equal to `term`, whose own variables stay as they are.
pub(super) fn matching(pattern: &Term, term: &Term) -> Option<Values> {
    let mut values = Values::new();
    match_into(pattern, term, &mut values).then_some(values)
}

/// As [`matching`], adding to `values` and agreeing with those that are there.
pub(super) fn match_into(pattern: &Term, term: &Term, values: &mut Values) -> bool {
    let mut pending: SmallVec<[(&Term, &Term); 8]> = smallvec![(pattern, term)];
    while let Some((pattern, term)) = pending.pop() {
        let agrees = match pattern {
            Term::Var(number) => match value_of(values, *number) {
                Some(value) => value == term,
                None => {
                    values.push((*number, term.clone()));
                    true
                }
            },
            _ if pattern.is_ground() => pattern == term,
            _ => {
                pending.extend(pattern.args().iter().zip(term.args()));
                pattern.functor() == term.functor()
            }
        };
        if !agrees {
            return false;
        }
    }
    true
}

/// `term` with `offset` added to the number of each variable.
pub(super) fn shifted(term: &Term, offset: u32) -> Term {
    term.substitute(|number| Term::Var(number.saturating_add(offset)))
}
