//! A tick: who has a turn, in which order, and for how much work.

use super::player::{in_turns, player_turns};
use super::waking::seated_turn;
use crate::agent::session::Session;
use crate::agent::state::Mind;
use crate::solver::Machine;

struct Tick<'t, 's> {
    cx: &'t mut Session<'s>,
    m: &'t mut Machine,
    /// The reading of the work counter at which the budget runs out.
    end: Option<u64>,
}

impl Session<'_> {
    /// Gives each NPC a turn.
    ///
    /// With a budget, those who missed their last turn go first, then the others in order, and
    /// last those whose search is paused, who share what is left. So a long search holds others up
    /// only on the tick on which it starts, and as the first in line always moves, nobody starves.
    pub fn tick(&mut self, m: &mut Machine, budget: Option<u64>) {
        self.s.log.flush(m);
        m.now = m.now.saturating_add(1);
        m.output_total = 0;
        self.s.claims.lapsed.clear();
        self.s.roster.wake_for_tick(m);
        if self.s.is_thorough {
            self.s.roster.wake_all();
        }
        let end = budget.map(|work| m.work().saturating_add(work.max(1)));
        in_turns(self, m, |cx, m| {
            let mut tick = Tick { cx, m, end };
            tick.first_turns();
            let searchers = tick.turns_in_order();
            tick.last_turns(&searchers);
        });
        self.s.claims.lapsed = self.s.claims.end_tick(m);
        self.s.roster.wake_readers(m);
        self.s.roster.close_gaps(m);
        self.s.generation = m.generation();
        m.tidy();
    }
}

impl Tick<'_, '_> {
    /// Whether no further NPC may move in this tick.
    #[inline]
    fn is_over(&self) -> bool {
        self.cx.s.log.is_stopping || self.end.is_some_and(|end| self.m.work() >= end)
    }

    /// The reading at which one of `sharers` equal parts of what is left runs out.
    fn share(&self, sharers: u64) -> Option<u64> {
        self.end.map(|end| self.m.work() + end.saturating_sub(self.m.work()) / sharers)
    }

    fn first_turns(&mut self) {
        while !self.is_over()
            && let Some(id) = self.cx.s.roster.missed.pop_front()
        {
            if let Some(seat) = self.cx.s.roster.seat_mut(id) {
                seat.has_missed = false;
                self.cx.s.roster.wake(id);
                seated_turn(self.cx, self.m, id, self.share(2));
            }
        }
    }

    /// Returns those whose search is paused, and who have not yet had their turn.
    fn turns_in_order(&mut self) -> Vec<u32> {
        let (tester, mut searchers, mut next) = (self.tester(), Vec::new(), 0);
        while let Some(id) = self.cx.s.roster.next_awake(next) {
            next = id + 1;
            self.cx.s.roster.prefetch_after(id);
            let Some(seat) = self.cx.s.roster.seat(id) else { continue };
            if seat.last_tick >= self.m.now || Some(id) == tester {
                continue;
            }
            if self.is_over() {
                self.cx.s.roster.put_off(id);
            } else if self.end.is_some() && seat.mind.as_deref().is_some_and(Mind::is_thinking) {
                searchers.push(id);
            } else {
                seated_turn(self.cx, self.m, id, self.end);
            }
        }
        searchers
    }

    fn last_turns(&mut self, searchers: &[u32]) {
        for (done, &id) in searchers.iter().enumerate() {
            if self.is_over() {
                self.cx.s.roster.put_off(id);
            } else {
                seated_turn(self.cx, self.m, id, self.share((searchers.len() - done) as u64));
            }
        }
        if let Some(id) = self.tester().filter(|_| !self.cx.s.log.is_stopping) {
            self.cx.s.roster.wake(id);
            seated_turn(self.cx, self.m, id, self.end);
        }
        if !self.cx.s.log.is_stopping {
            player_turns(self.cx, self.m);
        }
    }

    fn tester(&self) -> Option<u32> {
        self.cx.s.roster.find(&self.cx.s.test.as_ref()?.0)
    }
}
