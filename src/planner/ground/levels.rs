//! The amounts in which a state differs from the real world, each set of them stored once.

use std::ops::Range;

use super::fluents::FactId;
use crate::footprint::{footprint, footprints};
use crate::planner::scrap::Scrap;
use crate::planner::table::Table;
use crate::solver::Number;
use crate::term::mix;

/// Equal sets have equal numbers, within one search. The empty set is 0.
pub(in crate::planner) type LevelsId = u32;

#[derive(Default)]
pub(super) struct Levels {
    /// A **level** is a quantity or a counter with one value.
    levels: Table<(FactId, Number)>,
    sets: Table<Range<u32>>,
    /// The levels of every set, one after another, each set in the order of its facts.
    members: Vec<u32>,
}

footprints!((FactId, Number) = 24);

impl Levels {
    pub fn clear(&mut self) {
        if !self.members.is_empty() {
            self.levels.clear(32);
            self.sets.clear(32);
            self.members.clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.levels.scrap(scrap);
        self.sets.scrap(scrap);
        scrap.add(self.members);
    }

    pub fn bytes(&self) -> usize {
        self.levels.bytes() + self.sets.bytes() + footprint(&self.members)
    }

    #[inline]
    fn range(&self, id: LevelsId) -> Range<usize> {
        id.checked_sub(1)
            .map_or(0..0, |own| self.sets[own].start as usize..self.sets[own].end as usize)
    }

    /// The number of each level in a set, with its fact and its value.
    #[inline]
    pub fn of(&self, id: LevelsId) -> impl Iterator<Item = (u32, FactId, Number)> {
        self.members[self.range(id)]
            .iter()
            .map(|own| (*own, self.levels[*own].0, self.levels[*own].1))
    }

    /// The set `id` after `changes`, which are in the order of their facts. No value means the real one.
    pub fn changed(&mut self, id: LevelsId, changes: &[(FactId, Option<Number>)]) -> LevelsId {
        let (start, mut old) = (self.members.len(), self.range(id));
        for &(fact, value) in changes {
            while let Some(&level) =
                self.members[old.clone()].first().filter(|own| self.levels[**own].0 <= fact)
            {
                old.start += 1;
                if self.levels[level].0 < fact {
                    self.members.push(level);
                }
            }
            if let Some(value) = value {
                let level = self.level(fact, value);
                self.members.push(level);
            }
        }
        self.members.extend_from_within(old);
        let new = &self.members[start..];
        if new.is_empty() {
            return 0;
        }
        let hash = mix(
            0,
            new.iter().fold(0u64, |hash, own| {
                (hash ^ u64::from(*own)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
            }),
        ) as u32;
        match self.sets.find(hash, |own| self.members[own.start as usize..own.end as usize] == *new)
        {
            Some(known) => {
                self.members.truncate(start);
                known + 1
            }
            None => self.sets.push(hash, start as u32..self.members.len() as u32) + 1,
        }
    }

    #[inline]
    fn level(&mut self, fact: FactId, value: Number) -> u32 {
        let hash = mix(fact.into(), value.to_float().to_bits().rotate_left(24)) as u32;
        let known = self.levels.find(hash, |own| *own == (fact, value));
        known.unwrap_or_else(|| self.levels.push(hash, (fact, value)))
    }
}
