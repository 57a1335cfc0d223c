//! Counting the calls of each predicate.

use super::{Machine, PredId};

impl Machine {
    /// Starts to count the calls of each predicate.
    pub fn start_profile(&mut self) {
        self.profile.get_or_insert_default();
        self.predicates.definitions += 1;
        self.check_soon();
    }

    #[inline(always)]
    pub(super) fn is_profiling(&self) -> bool {
        self.profile.is_some()
    }

    pub(super) fn count_call(&mut self, callee: PredId) {
        if let Some(calls) = &mut self.profile {
            calls.resize(calls.len().max(callee.index() + 1), 0);
            calls[callee.index()] += 1;
        }
    }

    /// The calls of each predicate that a script can name.
    pub fn profile_counts(&self) -> Vec<(PredId, u64)> {
        let mut counts = std::collections::BTreeMap::new();
        for (id, calls) in self.predicates.ids().zip(self.profile.iter().flatten()) {
            if *calls > 0 && !self.is_helper(id) {
                *counts.entry(self.predicates.in_script(id)).or_default() += calls;
            }
        }
        counts.into_iter().collect()
    }
}
