//! What belongs to one turn of one NPC.

use crate::agent::session::Session;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::solver::{Fault, FaultKind, Machine, Slot};
use crate::term::Term;

/// Under a budget, a goal that has used up a turn's work rests for at least this many ticks. Otherwise
/// a few of them would take every tick from the other NPCs.
const REST_AFTER_EXHAUSTION: i64 = 100;

/// How far the searches of a turn may go.
#[derive(Clone, Copy)]
pub(in crate::agent) enum Searching {
    ToTheEnd,
    /// They pause when the work counter has this reading.
    Until(u64),
    /// Older ones are waiting. A search that has not ended by this reading is dropped, and waits too.
    Briefly(u64),
    /// They wait for older ones to end.
    Later,
}

/// It is made when the turn begins, and every strand that runs in the turn shares it.
pub(in crate::agent) struct Turn<'t> {
    pub name: &'t Slot,
    pub searching: Searching,
    /// The work of the turn's searches, which its own limit leaves out.
    pub search_work: u64,
    /// The priority of the queue that is running.
    pub priority: f64,
    /// Some strand has stopped for a search.
    pub has_searcher: bool,
    /// The NPC has had a turn in this tick, and only the strands that stopped for a search go on.
    pub is_resumed: bool,
    /// How much the tick had printed when the turn began.
    output_before: u64,
    has_progressed: bool,
    /// The turn has passed its limit of work.
    is_exhausted: bool,
}

impl<'t> Turn<'t> {
    #[inline]
    pub fn begin(m: &mut Machine, name: &'t Slot, searching: Searching) -> Turn<'t> {
        m.allow(m.limits.turn_work, Limit::TurnWork);
        let output_before = m.output_total;
        Turn {
            name,
            searching,
            search_work: 0,
            priority: 0.0,
            has_searcher: false,
            is_resumed: false,
            output_before,
            has_progressed: false,
            is_exhausted: false,
        }
    }

    /// The NPC whose turn it is.
    #[inline(always)]
    pub fn npc(&self) -> &'t Term {
        self.name.term()
    }

    /// Notes that the turn has done more than test conditions, so the next may not be the same.
    #[inline(always)]
    pub fn progress(&mut self) {
        self.has_progressed = true;
    }

    #[inline(always)]
    pub fn has_progressed(&self) -> bool {
        self.has_progressed
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The tick until which a goal rests that has failed in this turn.
    pub fn end_of_rest(&self, cx: &Session, m: &Machine, retry: i64) -> i64 {
        let least = if self.is_exhausted && cx.s.is_budgeted { REST_AFTER_EXHAUSTION } else { 0 };
        m.now.saturating_add(retry.max(least))
    }

    /// Whether nothing more may happen in this turn.
    #[inline(always)]
    pub fn is_cut_short(&self, cx: &Session) -> bool {
        self.is_exhausted | cx.s.log.is_stopping | cx.s.log.is_held | cx.s.hooks.has_left
    }

    /// Reports a fault, and returns its wording.
    pub fn raise(&mut self, cx: &mut Session, m: &mut Machine, fault: &Fault) -> Explanation {
        self.progress();
        self.is_exhausted |= matches!(fault.kind, FaultKind::Limit(Limit::TurnWork));
        if matches!(fault.kind, FaultKind::Limit(Limit::OutputBytes)) {
            // Half of what the offender printed is forgiven, so that the others can still speak.
            // However many offend, the halves add up to no more than the limit again.
            m.output_total = m.output_total.min(m.limits.output_bytes).midpoint(self.output_before);
        }
        cx.raise(m, fault)
    }
}
