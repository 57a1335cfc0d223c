//! Recognising facts that are used as quantities are, so that a search can reason about amounts.
//!
//! `gold/2` is a **counter** if every action that changes it replaces one number by another, as in
//! `needs gold(Who, N), M is N + 1 causes not(gold(Who, N)), gold(Who, M)`.

use rustc_hash::FxHashSet;

use super::form::conjuncts;
use crate::planner::prover::Prover;
use crate::planner::vetoes::may_forbid_change;
use crate::program::{Action, Effect, compares_numbers};
use crate::solver::{Kind, PredId, without_value};
use crate::term::Term;

pub(super) fn is_counter(prover: &Prover, predicate: PredId) -> bool {
    let (machine, program) = (&*prover.machine, prover.program);
    if machine.kind(predicate) != Kind::Facts
        || machine.has_open_facts(predicate)
        || machine.is_hidden(predicate)
        || machine.is_quantity(predicate)
        || may_forbid_change(prover, predicate)
    {
        return false;
    }
    let actions = program.actions_affecting(predicate).iter();
    let mut uses = actions.map(|own| counts(&program.actions[*own as usize], predicate));
    uses.try_fold(false, |any, counts| Some(any | counts?)) == Some(true)
}

/// Whether `action` works a new value out from an old one. Nothing if it does more than replace.
fn counts(action: &Action, predicate: PredId) -> Option<bool> {
    let (mut removed, mut added, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
    for effect in action.effects.iter() {
        match effect {
            Effect::Remove(fact) if fact.predicate == predicate => {
                removed.push(without_value(&fact.node.term)?)
            }
            Effect::Add(fact) if fact.predicate == predicate => {
                added.push(without_value(&fact.node.term)?)
            }
            other => {
                let mut is_nested = false;
                Effect::each_pattern(std::slice::from_ref(other), &mut |fact, _| {
                    is_nested |= fact.predicate == predicate;
                    // The last argument may well be another counter's.
                    elsewhere.extend(fact.node.term.args().iter().rev().skip(1));
                });
                (!is_nested).then_some(())?;
            }
        }
    }
    let is_paired = |(name, _): &(Term, &Term)| {
        [&removed, &added].iter().all(|all| all.iter().filter(|own| own.0 == *name).count() == 1)
    };
    removed.iter().chain(&added).all(is_paired).then_some(())?;

    let (needs, mut numbers) = (conjuncts(&action.tests), FxHashSet::default());
    let is_read = |goal: &Term| without_value(goal).is_some_and(|own| removed.contains(&own));
    for (_, old) in &removed {
        let Term::Var(old) = *old else { return None };
        let mut uses = needs.iter().filter(|need| need.term.occurrences().any(|own| own == *old));
        if uses.next().is_some_and(|first| !is_read(&first.term)) || !numbers.insert(*old) {
            return None;
        }
    }
    let mut computed = FxHashSet::default();
    for need in needs.iter().map(|need| &need.term).filter(|need| !is_read(need)) {
        match need.parts() {
            _ if !need.occurrences().any(|own| numbers.contains(&own)) => {}
            Some(("is", [Term::Var(new), _])) => _ = (numbers.insert(*new), computed.insert(*new)),
            Some((word, [_, _])) if compares_numbers(word) => {}
            _ => return None,
        }
    }
    let names = removed.iter().map(|(name, _)| name).chain([&action.head.term]).chain(elsewhere);
    let mut named = names.chain(action.claims.iter().map(|claim| &claim.term));
    if named.any(|term| term.occurrences().any(|own| numbers.contains(&own))) {
        return None;
    }
    added.iter().try_fold(false, |any, (_, new)| match new {
        Term::Var(new) => Some(any | computed.contains(new)),
        _ => new.as_float().map(|_| any),
    })
}
