//! A tick: who has a turn, in which order, and for how much work.

use super::player::{in_turns, player_turns};
use super::waking::seated_turn;
use crate::agent::run::Searching;
use crate::agent::session::Session;
use crate::agent::state::Searcher;
use crate::solver::Machine;

/// A search that has had this many whole budgets is long, and holds shorter ones up only by half.
const LONG_SEARCH: u64 = 8;
/// A search that takes no more work than this, and a quarter of the budget, need not wait in line.
const BRIEF_SEARCH: u64 = 600;

struct Tick<'t, 's> {
    cx: &'t mut Session<'s>,
    m: &'t mut Machine,
    /// The reading of the work counter at which the budget runs out.
    end: Option<u64>,
    /// The work after which a search is long.
    long: u64,
    /// The work within which a search is brief.
    brief: u64,
}

impl Session<'_> {
    /// Gives each NPC a turn.
    ///
    /// With a budget, those who missed their last turn go first, then the others in order, and last
    /// those who wait for a search, oldest first. If that leaves the searches less than an eighth
    /// of the budget, they begin the next tick with a quarter. So nobody starves.
    pub fn tick(&mut self, m: &mut Machine, budget: Option<u64>) {
        self.s.log.flush(m);
        self.s.log.tap_changes(m);
        m.now = m.now.saturating_add(1);
        (m.output_total, self.s.is_budgeted) = (0, budget.is_some());
        self.s.claims.lapsed.clear();
        self.s.roster.fresh.clear();
        self.s.roster.wake_for_tick(m, budget.is_some());
        if self.s.is_thorough {
            self.s.roster.wake_all();
        }
        if self.s.symptoms.routes != self.s.hooks.routes {
            self.note_missing_stand_ins(m);
        }
        let (start, budget) = (m.work(), budget.map(|work| work.max(1)));
        let end = budget.map(|work| start.saturating_add(work));
        let long = budget.unwrap_or(0).saturating_mul(LONG_SEARCH);
        let brief = (budget.unwrap_or(0) / 4).min(BRIEF_SEARCH);
        in_turns(self, m, |cx, m| {
            let mut tick = Tick { cx, m, end, long, brief };
            let were_due = std::mem::take(&mut tick.cx.s.roster.are_searchers_due);
            if let Some(budget) = budget.filter(|_| were_due) {
                tick.searches(start.saturating_add(budget.div_ceil(4)));
            }
            tick.first_turns();
            tick.turns_in_order();
            if let Some((end, budget)) = end.zip(budget) {
                let is_starved = end.saturating_sub(tick.m.work()) <= budget / 8;
                tick.searches(end);
                let roster = &mut tick.cx.s.roster;
                roster.are_searchers_due = is_starved && !were_due && !roster.searchers.is_empty();
            }
            tick.last_turns();
        });
        self.s.claims.lapsed = self.s.claims.end_tick(m);
        self.s.roster.wake_readers(m);
        self.s.roster.close_gaps(m);
        self.s.generation = m.generation();
        self.note_at_end_of_tick(m);
        m.tidy();
        self.s.planner.iter_mut().for_each(|planner| planner.tidy(budget));
    }
}

impl Tick<'_, '_> {
    /// Whether no further NPC may move in this tick.
    #[inline]
    fn is_over(&self) -> bool {
        self.cx.s.log.is_stopping || self.end.is_some_and(|end| self.m.work() >= end)
    }

    /// The reading half-way from now to `end`.
    fn half_way_to(&self, end: u64) -> u64 {
        self.m.work().midpoint(end)
    }

    fn oldest_short_search(&self) -> Option<Searcher> {
        self.cx.s.roster.searchers.iter().copied().find(|searcher| searcher.work <= self.long)
    }

    /// A turn in which a new search may take half of what is left, unless it would jump the line.
    #[inline(always)]
    fn turn(&mut self, id: u32) {
        let searching = self.end.map_or(Searching::ToTheEnd, |end| self.leave_to_search(id, end));
        seated_turn(self.cx, self.m, id, searching);
    }

    #[inline(never)]
    fn leave_to_search(&self, id: u32, end: u64) -> Searching {
        if self.cx.s.roster.seat(id).is_some_and(|seat| seat.is_searching) {
            Searching::Later
        } else if self.oldest_short_search().is_some() {
            Searching::Briefly(self.m.work().saturating_add(self.brief))
        } else {
            Searching::Until(self.half_way_to(end).max(self.m.work().saturating_add(self.brief)))
        }
    }

    fn first_turns(&mut self) {
        while !self.is_over()
            && let Some(id) = self.cx.s.roster.missed.pop_front()
        {
            let Some(seat) = self.cx.s.roster.seat_mut(id) else { continue };
            seat.has_missed = false;
            let is_due = seat.last_tick < self.m.now && seat.pace > 0;
            self.cx.s.roster.wake(id);
            if is_due {
                self.turn(id);
            }
        }
    }

    fn turns_in_order(&mut self) {
        let (tester, mut next) = (self.tester(), 0);
        while let Some(id) = self.cx.s.roster.next_awake(next) {
            next = id + 1;
            self.cx.s.roster.prefetch_after(id);
            let Some(seat) = self.cx.s.roster.seat(id) else { continue };
            if seat.last_tick >= self.m.now
                || Some(id) == tester
                || (seat.pace != 1 && !self.cx.s.roster.keeps_pace(id, self.m.now))
            {
                continue;
            }
            if self.is_over() { self.cx.s.roster.put_off(id) } else { self.turn(id) }
        }
    }

    /// Goes on with the searches until the work counter reads `end`. An NPC that has had its turn
    /// did not act in it, as it stopped at its search, so it may go on from there.
    fn searches(&mut self, end: u64) {
        let mut has_shared = false;
        while self.m.work() < end
            && !self.cx.s.log.is_stopping
            && let Some(oldest) = self.cx.s.roster.searchers.front().copied()
        {
            let short = self.oldest_short_search().filter(|short| short.seat != oldest.seat);
            let (id, deadline) = match short {
                Some(short) if std::mem::replace(&mut has_shared, true) => (short.seat, end),
                Some(_) => (oldest.seat, self.half_way_to(end)),
                None => (oldest.seat, end),
            };
            self.cx.s.roster.wake(id);
            seated_turn(self.cx, self.m, id, Searching::Until(deadline));
            self.m.count_work(1);
        }
    }

    fn last_turns(&mut self) {
        let is_due =
            |id: &u32| self.cx.s.roster.seat(*id).is_some_and(|seat| seat.last_tick < self.m.now);
        if let Some(id) = self.tester().filter(is_due).filter(|_| !self.cx.s.log.is_stopping) {
            self.cx.s.roster.wake(id);
            self.turn(id);
        }
        if !self.cx.s.log.is_stopping {
            player_turns(self.cx, self.m);
        }
    }

    fn tester(&self) -> Option<u32> {
        self.cx.s.roster.find(&self.cx.s.test.as_ref()?.0)
    }
}
