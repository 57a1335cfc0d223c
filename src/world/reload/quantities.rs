//! The merge of a quantity's facts. Its name says which fact is which, so nothing is guessed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::Merged;
use crate::solver::without_value;
use crate::term::Term;
use crate::world::save::Predicate;

/// Each name that play has changed keeps its value, and the others take those of `edited`.
pub(in crate::world) fn merge_values(played: &Predicate, edited: Vec<Term>) -> Merged {
    let name = |fact: &Term| without_value(fact).map_or_else(|| fact.clone(), |(name, _)| name);
    let added = played.clauses.iter().filter(|(_, is_added)| *is_added).map(|(fact, _)| fact);
    let first: FxHashMap<Term, &Term> = played.removed.iter().map(|own| (name(own), own)).collect();
    let changed: FxHashSet<Term> = added.clone().map(name).chain(first.keys().cloned()).collect();
    let kept: FxHashSet<&Term> = added.clone().collect();
    let (mut clauses, mut overruled) = (Vec::new(), Vec::new());
    for fact in edited {
        let (own, old) = (name(&fact), first.get(&name(&fact)).copied());
        if !changed.contains(&own) {
            clauses.push(fact);
        } else if old != Some(&fact) && !kept.contains(&fact) {
            overruled.push((old.cloned().unwrap_or(own), fact));
        }
    }
    clauses.extend(added.cloned());
    Merged { clauses, overruled }
}
