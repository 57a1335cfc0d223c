//! The bound on what all NPCs hold together, in subterms.
//!
//! Each term is bounded when it is made. To count them all as they come and go would slow every
//! step, so they are added up from time to time, when enough work has been done to make many.

use super::mind::Mind;
use super::queue::Queue;
use crate::limits::Limit;
use crate::solver::{Fault, Machine, SUBTERM_BYTES};
use crate::term::Term;

/// A turn of no more work than this, searches aside, brings the next audit only a little nearer.
const LIGHT_TURN: u64 = 64;
const LIGHT_SHARE: u64 = 32;

#[derive(Default)]
pub(in crate::agent) struct Memory {
    /// The weight at the last audit, with that of the NPCs that have come and gone since.
    weight: u64,
    /// How much more work may be done before the next audit.
    credit: u64,
}

/// What one NPC holds.
pub(in crate::agent) fn weight(name: &Term, events: &[Term], mind: Option<&Mind>) -> u64 {
    let queues = mind.into_iter().flat_map(|mind| &mind.queues).map(Queue::weight);
    let rests = mind.into_iter().flat_map(|mind| &mind.resting).map(|(goal, _)| goal);
    let terms = events.iter().chain(rests).chain([name]).map(|term| u64::from(term.size()));
    3 + queues.chain(terms).sum::<u64>()
}

fn most(m: &Machine) -> u64 {
    m.limits.world_bytes / SUBTERM_BYTES
}

impl Memory {
    /// New NPCs are refused while there is still room, so that it is the one who spawns without
    /// end that is stopped, and not whoever happens to hold most.
    pub fn require_room(&self, m: &Machine, weight: u64) -> Result<(), Fault> {
        let fits = self.weight + weight <= most(m) / 8 * 5;
        if fits { Ok(()) } else { Err(Fault::limit(Limit::WorldBytes)) }
    }

    /// The result of an audit that found this `weight`, and had `visited` this many things.
    pub fn audited(m: &Machine, weight: u64, visited: u64) -> Memory {
        // A unit of work makes at most two subterms.
        Memory { weight, credit: (most(m).saturating_sub(weight) / 4).max(4 * visited) }
    }

    pub fn is_over_limit(&self, m: &Machine) -> bool {
        self.weight > most(m)
    }

    pub fn gain(&mut self, weight: u64) {
        self.weight += weight;
    }

    pub fn lose(&mut self, weight: u64) {
        self.weight = self.weight.saturating_sub(weight);
    }

    /// Counts the work of a turn, and returns whether an audit is due.
    #[inline]
    pub fn is_due_after(&mut self, work: u64) -> bool {
        let spent = if work > LIGHT_TURN { work } else { work.div_ceil(LIGHT_SHARE) };
        self.credit = self.credit.saturating_sub(spent);
        self.credit == 0
    }
}
