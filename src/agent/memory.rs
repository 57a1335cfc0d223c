//! The bound on what all NPCs hold together, in subterms.
//!
//! Each term is bounded when it is made. To count them all as they come and go would slow every
//! step, so they are added up from time to time, when enough work has been done to make many.

use super::Session;
use super::bindings::SUBTERM_BYTES;
use super::mind::Mind;
use super::queue::Queue;
use crate::limits::Limit;
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// A turn of no more work than this, searches aside, brings the next audit only a little nearer.
const LIGHT_TURN: u64 = 64;
const LIGHT_SHARE: u64 = 32;

#[derive(Default)]
pub(super) struct Memory {
    /// The weight at the last audit, with that of the NPCs that have come and gone since.
    weight: u64,
    /// How much more work may be done before the next audit.
    credit: u64,
}

/// What one NPC holds.
pub(super) fn weight(name: &Term, events: &[Term], mind: Option<&Mind>) -> u64 {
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

impl Session<'_> {
    /// Adds up what the NPCs hold, and removes those that hold most while it is over the limit.
    #[cold]
    pub(super) fn audit(&mut self, m: &mut Machine) {
        let (mut weights, mut visited) = (Vec::new(), 0);
        for (id, seat) in self.s.roster.seats() {
            let queues = seat.mind.iter().flat_map(|mind| &mind.queues);
            visited +=
                1 + seat.events.len() + queues.map(|queue| queue.frames.len()).sum::<usize>();
            weights.push((weight(&seat.name, &seat.events, seat.mind.as_deref()), id));
        }
        let total: u64 = weights.iter().map(|(weight, _)| weight).sum();
        // A unit of work makes at most two subterms.
        let credit = (most(m).saturating_sub(total) / 4).max(4 * visited as u64);
        self.s.totals.memory = Memory { weight: total, credit };
        if total > most(m) {
            weights.sort_unstable();
        }
        while self.s.totals.memory.weight > most(m)
            && let Some((_, id)) = weights.pop()
            && let Some(name) = self.s.roster.seat(id).map(|seat| seat.name.clone())
        {
            let outer = m.myself.replace(name.clone());
            self.raise(m, &Fault::limit(Limit::WorldBytes));
            m.myself = outer;
            self.despawn(m, &name);
        }
    }
}
