//! A set of patterns for facts, each with the changes to them that can help.

use rustc_hash::FxHashMap;

use super::reads::{ANY, Sense};
use crate::solver::PredId;
use crate::term::{Term, mix};

/// The arguments of a pattern that are ground, one bit for each of the first 64.
type Mask = u64;

#[derive(Default)]
pub(super) struct Patterns {
    by_predicate: FxHashMap<PredId, Group>,
    /// Each pattern, in the order of its arrival.
    all: Vec<(PredId, Term)>,
}

#[derive(Default)]
struct Group {
    masks: Vec<Mask>,
    /// By a hash of the mask and of the ground arguments.
    senses: FxHashMap<u64, Sense>,
}

fn mask_of(pattern: &Term) -> Mask {
    let args = (0..Mask::BITS).zip(pattern.args());
    args.fold(0, |mask, (index, arg)| mask | Mask::from(arg.is_ground()) << index)
}

fn key(mask: Mask, term: &Term) -> u64 {
    let args = (0..Mask::BITS).zip(term.args()).filter(|(index, _)| mask >> index & 1 == 1);
    args.fold(mix(0, mask), |hash, (_, arg)| mix(hash, arg.fingerprint()))
}

impl Patterns {
    pub fn count(&self, predicate: PredId) -> usize {
        self.by_predicate.get(&predicate).map_or(0, |group| group.senses.len())
    }

    pub fn add(&mut self, predicate: PredId, pattern: &Term, sense: Sense) {
        let (group, mask) = (self.by_predicate.entry(predicate).or_default(), mask_of(pattern));
        if !group.masks.contains(&mask) {
            group.masks.push(mask);
        }
        let own = group.senses.entry(key(mask, pattern)).or_insert_with(|| {
            self.all.push((predicate, pattern.clone()));
            sense
        });
        *own = own.with(sense);
    }

    /// The sense of the patterns that cover all that `term` stands for, if any does.
    #[inline]
    pub fn covering(&self, predicate: PredId, term: &Term) -> Option<Sense> {
        self.covering_among(predicate, term, |_| true)
    }

    /// The same, leaving `pattern` itself out.
    pub fn wider(&self, predicate: PredId, pattern: &Term) -> Option<Sense> {
        let own = mask_of(pattern);
        self.covering_among(predicate, pattern, |mask| mask != own)
    }

    fn covering_among(
        &self,
        predicate: PredId,
        term: &Term,
        is_wanted: impl Fn(Mask) -> bool,
    ) -> Option<Sense> {
        let (group, own) = (self.by_predicate.get(&predicate)?, mask_of(term));
        let masks = group.masks.iter().filter(|mask| **mask & !own == 0 && is_wanted(**mask));
        masks.filter_map(|mask| group.senses.get(&key(*mask, term)).copied()).reduce(Sense::with)
    }

    /// The patterns that no other covers, with a variable of its own for each [`ANY`].
    pub fn widest(&self) -> impl Iterator<Item = (PredId, Term)> {
        let all = self.all.iter().filter(|(predicate, own)| self.wider(*predicate, own).is_none());
        all.map(|(predicate, pattern)| {
            let Some((name, _)) = pattern.functor() else { return (*predicate, pattern.clone()) };
            let each =
                |(own, arg): (u32, &Term)| if *arg == ANY { Term::Var(own) } else { arg.clone() };
            (*predicate, Term::compound(name, (0..).zip(pattern.args()).map(each)))
        })
    }
}
