//! Dividing the effort between the blind search and the informed one.
//!
//! Each has a bound that no plan is cheaper than, and must raise it to the cost of the plan. How
//! far the blind search's bound rose when its effort last doubled shows how many more doublings it
//! needs to draw level. The one that is behind gets less, but never nothing.

/// The effort that the blind search has to itself, and what it has where it seldom wins, as with amounts.
const HEAD_START: u64 = 1 << 17;
const SHORT_HEAD_START: u64 = 1 << 14;

/// The effort that the informed search has to itself when it begins.
const FIRST_TURN: i64 = 1 << 16;

#[derive(Default)]
pub(super) struct Shares {
    blind_effort: u64,
    /// The effort that the informed search is owed.
    owed: i64,
    /// The blind search's effort and bound when its effort last doubled, and the rise until then.
    doubled_at: u64,
    bound_then: f64,
    rise: f64,
}

impl Shares {
    pub fn is_informed_due(&self) -> bool {
        self.owed > 0
    }

    /// For when the informed search begins, which has the first turn. The blind one may start again.
    pub fn restart(&mut self, is_blind_new: bool) {
        if is_blind_new {
            *self = Shares::default();
        }
        self.owed = FIRST_TURN;
    }

    pub fn note_informed(&mut self, effort: u64) {
        self.owed -= effort as i64;
    }

    /// `rival` is the bound of the informed search, once that has begun.
    pub fn note_blind(
        &mut self,
        effort: u64,
        bound: f64,
        rival: Option<f64>,
        is_unpromising: bool,
    ) {
        self.blind_effort += effort;
        if self.blind_effort >= 2 * self.doubled_at {
            self.rise = (self.rise + bound - self.bound_then) / 2.0;
            (self.doubled_at, self.bound_then) = (self.blind_effort, bound);
        }
        let head_start = if is_unpromising { SHORT_HEAD_START } else { HEAD_START };
        if self.blind_effort < head_start && rival.is_none() {
            return;
        }
        let doublings = rival.map(|rival| (rival - bound) / self.rise);
        self.owed += match doublings {
            Some(..=0.0) => effort / 4,
            Some(16.0..) => effort * 16,
            None if self.blind_effort > 2 * HEAD_START => effort * 16,
            Some(4.0..) | None => effort * 4,
            _ => effort,
        } as i64;
    }
}
