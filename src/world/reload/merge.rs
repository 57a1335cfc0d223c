//! The three-way merge of one predicate: as the old scripts had it, as play left it, and as the
//! edited scripts have it. Where play and the edit touched the same fact, play wins.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::term::{Term, mix};
use crate::world::save::{Bag, Predicate};

/// How many arguments, from the left, are each tried as the one that an edit changed.
const MOST_COLUMNS: usize = 8;

pub(in crate::world) struct Merged {
    pub clauses: Vec<Term>,
    /// Each edit that was not applied, as the fact before it and after it.
    pub overruled: Vec<(Term, Term)>,
}

pub(in crate::world) fn merge(played: &Predicate, edited: Vec<Term>) -> Merged {
    let untouched = || played.clauses.iter().filter(|(_, added)| !added).map(|(clause, _)| clause);
    let added = || played.clauses.iter().filter(|(_, added)| *added).map(|(clause, _)| clause);
    if played.removed.is_empty() && added().next().is_none() {
        return Merged { clauses: edited, overruled: Vec::new() };
    }
    // The edited scripts' clauses, but for those that play removed, and whether each is new.
    let (mut kept, mut removed) = (Bag::of(untouched()), Bag::of(&played.removed));
    let mut middle: Vec<(&Term, bool)> = Vec::new();
    for clause in &edited {
        if kept.take(clause) {
            middle.push((clause, false));
        } else if !removed.take(clause) {
            middle.push((clause, true));
        }
    }
    // The old scripts' clauses that the edit took away, and whether play had too.
    let mut gone: Vec<(&Term, bool)> =
        untouched().filter(|clause| kept.take(clause)).map(|clause| (clause, false)).collect();
    gone.extend(
        played.removed.iter().filter(|clause| removed.take(clause)).map(|clause| (clause, true)),
    );
    if gone.is_empty() && middle.iter().all(|(_, is_new)| !is_new) {
        let clauses = played.clauses.iter().map(|(clause, _)| clause.clone()).collect();
        return Merged { clauses, overruled: Vec::new() };
    }

    let mut made_in_play = Bag::of(added());
    middle.retain(|(clause, is_new)| !(*is_new && made_in_play.take(clause)));
    let is_one_value = edited.len() == 1
        && played.removed.len() == 1
        && played.clauses.len() == 1
        && untouched().next().is_none();
    let origins = origins(&middle, &gone, played.arity, is_one_value);
    let (mut from_scripts, mut overruled) = (Vec::new(), Vec::new());
    for ((clause, _), origin) in middle.into_iter().zip(origins) {
        match origin.map(|index| gone[index]) {
            Some((old, true)) => overruled.push((old.clone(), clause.clone())),
            _ => from_scripts.push(clause),
        }
    }
    // What play put before the scripts' clauses, as `asserta` does, stays before them.
    let leading = played.clauses.iter().position(|(_, added)| !added).unwrap_or(0);
    let clauses = added().take(leading).chain(from_scripts).chain(added().skip(leading));
    Merged { clauses: clauses.cloned().collect(), overruled }
}

/// For each new clause, the position in `gone` of the fact that it is a new value of, if any.
///
/// Nothing says which arguments of a fact are its key, so this takes the closest likeness first:
/// one argument differs that is not the first, or is a number; then, the first is the same; then,
/// the predicate holds just one value, as `weather/1` might.
fn origins(
    middle: &[(&Term, bool)],
    gone: &[(&Term, bool)],
    arity: usize,
    is_one_value: bool,
) -> Vec<Option<usize>> {
    let (mut origins, mut is_taken) = (vec![None; middle.len()], vec![false; gone.len()]);
    let mut pair_by = |likeness: &dyn Fn(&[Term]) -> Option<u64>| {
        let likeness =
            |clause: &Term| (!clause.is(":-", 2)).then(|| likeness(clause.args())).flatten();
        let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
        for (index, (clause, _)) in gone.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            likeness(clause)
                .into_iter()
                .for_each(|key| waiting.entry(key).or_default().push_back(index));
        }
        for ((clause, is_new), origin) in middle.iter().zip(&mut origins) {
            if *is_new && origin.is_none() {
                *origin = likeness(clause).and_then(|key| waiting.get_mut(&key)?.pop_front());
                origin.iter().for_each(|index| is_taken[*index] = true);
            }
        }
    };
    for column in (0..arity.min(MOST_COLUMNS)).rev() {
        pair_by(&|args| {
            let others = args.iter().enumerate().filter(|(index, _)| *index != column);
            let may_differ = column > 0 || args[0].as_float().is_some();
            may_differ.then(|| others.fold(0, |hash, (_, arg)| mix(hash, arg.fingerprint())))
        });
    }
    pair_by(&|args| args.first().map(Term::fingerprint));
    pair_by(&|_| is_one_value.then_some(0));
    origins
}
