//! Inspections: goals that are run only to inform someone, and leave the run as it would have been.
//!
//! Under a budget, anything that changes the work of a later turn changes who moves. So an
//! inspection's work is counted apart, it compiles no operations, and what it reads is not watched
//! from then on. It may still make indexes and link clauses, as no count of work depends on those.

use super::code::Address;
use super::work::Work;
use super::{Machine, PredId};
use crate::facts::Suspended;

/// What an inspection has put aside. It must go back to [`Machine::end_inspection`].
#[must_use]
pub(crate) struct Inspection {
    work: Work,
    began_at: u64,
    definitions: u64,
    recording: Suspended,
    /// The predicates that it sends elsewhere, each with its usual hook and its `reads_rows`.
    rerouted: Vec<(PredId, Option<u32>, bool)>,
}

impl Machine {
    pub fn begin_inspection(&mut self) -> Inspection {
        Inspection {
            work: self.work,
            began_at: self.work(),
            // No code is current for this count, so the solver does everything.
            definitions: std::mem::replace(&mut self.ops.definitions, u64::MAX),
            recording: self.facts.changes.suspend(),
            rerouted: Vec::new(),
        }
    }

    pub fn end_inspection(&mut self, inspection: Inspection) {
        for (id, hook, reads_rows) in inspection.rerouted {
            self.swap_entry(id, hook);
            self.predicates[id].reads_rows =
                reads_rows && self.predicates.entry(id) != super::code::LINK;
        }
        self.inspected += self.work().saturating_sub(inspection.began_at);
        (self.work, self.ops.definitions) = (inspection.work, inspection.definitions);
        self.facts.changes.resume(inspection.recording);
    }

    pub fn inspecting<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let inspection = self.begin_inspection();
        let result = work(self);
        self.end_inspection(inspection);
        result
    }

    #[inline]
    pub fn is_inspecting(&self) -> bool {
        self.facts.changes.is_suspended()
    }

    /// As [`Machine::set_host_hook`] with another hook than the present one, until the inspection ends.
    pub fn reroute(&mut self, inspection: &mut Inspection, id: PredId, hook: Option<u32>) {
        let reads_rows = std::mem::take(&mut self.predicates[id].reads_rows);
        inspection.rerouted.push((id, self.predicates[id].host, reads_rows));
        self.swap_entry(id, hook);
    }

    fn swap_entry(&mut self, id: PredId, hook: Option<u32>) {
        let present: Address = self.predicates.entry(id);
        let other = std::mem::replace(&mut self.predicates[id].other_entry, present);
        self.predicates.set_entry(id, other);
        self.predicates[id].host = hook;
    }

    /// All the work done so far, that of inspections included.
    pub fn total_work(&self) -> u64 {
        self.work() + self.inspected
    }
}
