//! Finding the facts that have a given argument, and putting others in their place.

use super::{Fault, Kind, Machine, PredId, name_and_value};
use crate::limits::Limits;
use crate::term::Term;

/// A fact and its row, which is good until the facts next change.
pub(crate) struct StoredFact {
    pub fact: Term,
    pub predicate: PredId,
    row: u32,
}

impl Machine {
    /// The facts that can change and have `argument`, which is ground, as an argument. It reads
    /// every row, since an index for each column would slow down all later changes.
    pub fn facts_with(&mut self, argument: &Term) -> Result<Vec<StoredFact>, Fault> {
        let (mark, mut found) = (self.mark(), Vec::new());
        let result = self.put_fresh(argument).and_then(|cell| {
            for predicate in self.predicates() {
                if self.check_changeable(predicate).is_err() {
                    continue;
                }
                let key = if cell.is_pointer() { self.value_key(predicate, cell) } else { cell };
                let table = self.table(predicate);
                for row in table.live_rows().filter(|row| table.cells(*row).contains(&key)) {
                    if let (fact, None) = self.row_terms(predicate, row)? {
                        found.push(StoredFact { fact, predicate, row });
                    }
                }
            }
            Ok(found)
        });
        self.release(mark);
        result
    }

    /// Whether the predicate can take this fact without hiding one of the library's.
    pub fn can_hold(&self, predicate: PredId, fact: &Term) -> bool {
        self.check_changeable(predicate).is_ok()
            && !matches!(self.kind(predicate), Kind::Library { .. })
            && (!self.is_quantity(predicate) || name_and_value(fact).is_ok())
    }

    pub fn remove_facts(&mut self, facts: &[StoredFact]) {
        for stored in facts {
            let horizon = self.horizon(stored.predicate);
            self.remove_row(stored.predicate, stored.row, horizon);
        }
    }

    /// Removes `old`, and adds `new`, which [`Machine::can_hold`] allows. If that would pass a
    /// limit, it does neither.
    pub fn exchange(&mut self, old: &[StoredFact], new: &[Term]) -> Result<(), Fault> {
        let mut bytes = 0;
        for fact in new {
            let mark = self.mark();
            let flat = self.put_fresh(fact).and_then(|fact| self.flatten_to_store(fact));
            self.release(mark);
            bytes += flat.map(|_| 8 * self.scratch.flat.len())?;
            self.check_world_bytes(bytes)?;
        }
        if new.len() > old.len() {
            self.check_room(new.len() - old.len())?;
        }
        // From here on nothing may stop it.
        let lifted = Limits { facts: u64::MAX, world_bytes: u64::MAX, ..self.limits.clone() };
        let settings = (std::mem::replace(&mut self.limits, lifted), self.interrupt.take());
        self.remove_facts(old);
        let added = new.iter().try_for_each(|fact| {
            let mark = self.mark();
            let added = self.put_fresh(fact).and_then(|fact| self.assert(fact, false));
            self.release(mark);
            added
        });
        (self.limits, self.interrupt) = settings;
        added
    }
}
