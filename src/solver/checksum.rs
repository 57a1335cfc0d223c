//! A hash of what a machine holds, quick enough to take between two frames.

use rand_xoshiro::rand_core::Rng;

use super::{Cell, Machine, PredId};
use crate::facts::stable_hash;
use crate::term::{hash_text, mix};

impl Machine {
    /// A hash of the clock, the generator, every belief and every clause that can change. It does not depend on
    /// how atoms or predicates are numbered, and only the tables that have changed are read again.
    pub fn checksum(&mut self) -> u64 {
        let mut sum = self.beliefs_checksum();
        for id in self.predicates.ids() {
            if self.table(id).live > 0 && self.is_changeable(id) {
                sum = sum.wrapping_add(self.table_checksum(id));
            }
        }
        let mut generator = self.random.clone();
        [self.now as u64, generator.next_u64(), generator.next_u64()].into_iter().fold(sum, mix)
    }

    fn table_checksum(&mut self, id: PredId) -> u64 {
        let (stamp, predicate) = (self.stamp(id), &self.predicates[id]);
        if predicate.checksum.0 != stamp {
            let (table, facts) = (self.table(id), &self.facts);
            let add_cell = |hash, cell: &Cell| mix(hash, facts.values.hash(*cell, &facts.atoms));
            let add_row = |hash, row| match &table.row(row).clause {
                Some(clause) => mix(hash, stable_hash(&clause.cells, &facts.atoms)),
                None => table.cells(row).iter().fold(mix(hash, 1), add_cell),
            };
            let hash = table.live_rows().fold(hash_text(self.text(predicate.name)), add_row);
            self.predicates[id].checksum = (stamp, hash);
        }
        self.predicates[id].checksum.1
    }
}
