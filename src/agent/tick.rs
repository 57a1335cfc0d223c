//! A tick: who has a turn, in which order, and for how much work.

use super::mind::{Mind, Rest};
use super::run::Scratch;
use super::{Detail, Session};
use crate::solver::{Access, Machine};

/// The work that is left to a tick.
#[derive(Clone, Copy)]
struct Budget {
    /// The reading of the work counter at which it runs out.
    end: Option<u64>,
}

impl Budget {
    #[inline]
    fn is_spent(self, m: &Machine) -> bool {
        self.end.is_some_and(|end| m.work() >= end)
    }

    /// The reading at which one of `sharers` equal parts of what is left runs out.
    #[inline]
    fn share(self, m: &Machine, sharers: u64) -> Option<u64> {
        self.end.map(|end| m.work() + end.saturating_sub(m.work()) / sharers)
    }
}

impl Session<'_> {
    /// Gives each NPC a turn.
    ///
    /// With a budget, those who missed their last turn go first, then the others in order, and
    /// last those whose search is paused, who share what is left. So a long search holds others up
    /// only on the tick on which it starts, and as the first in line always moves, nobody starves.
    pub fn tick(&mut self, m: &mut Machine, budget: Option<u64>) {
        self.s.report.flush(m);
        m.now = m.now.saturating_add(1);
        m.output_total = 0;
        self.s.claims.lapsed.clear();
        self.s.roster.wake_for_tick(m);
        if self.s.is_thorough {
            self.s.roster.wake_all();
        }
        let budget = Budget { end: budget.map(|work| m.work().saturating_add(work.max(1))) };
        self.in_turns(m, |session, m, scratch| {
            session.first_turns(m, budget, scratch);
            let thinkers = session.turns_in_order(m, budget, scratch);
            session.last_turns(m, budget, &thinkers, scratch);
        });
        let lapsed = self.s.claims.end_tick(m);
        self.s.claims.lapsed = lapsed;
        self.s.roster.wake_readers(m);
        self.s.roster.close_gaps(m);
        self.s.generation = m.generation();
        m.tidy();
    }

    /// Sets the machine up for turns, and puts it back afterwards.
    pub(super) fn in_turns<T>(
        &mut self,
        m: &mut Machine,
        turns: impl FnOnce(&mut Self, &mut Machine, &mut Scratch) -> T,
    ) -> T {
        self.s.report.is_stopping = false;
        self.tell_cancellations();
        m.journal = self.wants(Detail::Trace).then(Vec::new);
        let result = turns(self, m, &mut Scratch::default());
        self.tell_cancellations();
        (m.myself, m.hiding, m.access, m.journal) = (None, false, Access::Full, None);
        self.s.hooks.span = crate::diagnostic::Span::NOWHERE;
        result
    }

    fn first_turns(&mut self, m: &mut Machine, budget: Budget, scratch: &mut Scratch) {
        while !budget.is_spent(m)
            && !self.s.report.is_stopping
            && let Some(id) = self.s.roster.missed.pop_front()
        {
            if let Some(seat) = self.s.roster.seat_mut(id) {
                seat.has_missed = false;
                self.s.roster.wake(id);
                self.seated_turn(m, id, budget.share(m, 2), scratch);
            }
        }
    }

    /// Returns those whose search is paused, and who have not yet had their turn.
    fn turns_in_order(
        &mut self,
        m: &mut Machine,
        budget: Budget,
        scratch: &mut Scratch,
    ) -> Vec<u32> {
        let tester = self.tester();
        let (mut thinkers, mut next) = (Vec::new(), 0);
        while let Some(id) = self.s.roster.next_awake(next) {
            next = id + 1;
            let Some(seat) = self.s.roster.seat(id) else { continue };
            if seat.last_tick >= m.now || Some(id) == tester {
                continue;
            }
            if self.s.report.is_stopping || budget.is_spent(m) {
                self.s.roster.put_off(id);
            } else if budget.end.is_some() && seat.mind.as_deref().is_some_and(Mind::is_thinking) {
                thinkers.push(id);
            } else {
                self.seated_turn(m, id, budget.end, scratch);
            }
        }
        thinkers
    }

    fn last_turns(
        &mut self,
        m: &mut Machine,
        budget: Budget,
        thinkers: &[u32],
        scratch: &mut Scratch,
    ) {
        for (done, &id) in thinkers.iter().enumerate() {
            if self.s.report.is_stopping || budget.is_spent(m) {
                self.s.roster.put_off(id);
            } else {
                self.seated_turn(m, id, budget.share(m, (thinkers.len() - done) as u64), scratch);
            }
        }
        if let Some(id) = self.tester().filter(|_| !self.s.report.is_stopping) {
            self.s.roster.wake(id);
            self.seated_turn(m, id, budget.end, scratch);
        }
        if !self.s.report.is_stopping {
            self.player_turns(m, scratch);
        }
    }

    fn tester(&self) -> Option<u32> {
        self.s.roster.find(&self.s.test.as_ref()?.0)
    }

    /// One NPC's turn, in which a search pauses when the work counter reads `deadline`.
    #[inline]
    fn seated_turn(
        &mut self,
        m: &mut Machine,
        id: u32,
        deadline: Option<u64>,
        scratch: &mut Scratch,
    ) {
        let Some(seat) = self.s.roster.seat_mut(id) else { return };
        let Some(mut mind) = seat.mind.take() else { return };
        let name = seat.name.clone();
        if !seat.events.is_empty() {
            scratch.events = std::mem::take(&mut seat.events);
            self.s.totals.events -= scratch.events.len() as u64;
        }
        seat.last_tick = m.now;
        if std::mem::take(&mut seat.is_dormant) {
            m.unsubscribe(id);
        }
        let reads = mind.may_be_polling.then(|| m.begin_reads());
        let since = m.work();
        scratch.deadline = deadline;
        let rest = self.turn(m, &name, &mut mind, scratch);
        let watch = reads.map(|reads| m.end_reads(reads));
        mind.may_be_polling = matches!(rest, Rest::Polling);
        if std::mem::take(&mut self.s.hooks.has_left) {
            self.dismiss(m, &name, &mut mind);
        } else {
            match rest {
                Rest::Busy => self.s.roster.set_alarm(id, None),
                _ => self.lull(m, id, &mind, rest, watch.as_ref()),
            }
            if let Some(seat) = self.s.roster.seat_mut(id) {
                seat.mind = Some(mind);
            }
        }
        self.s.roster.wake_readers(m);
        if self.s.totals.memory.is_due_after((m.work() - since).saturating_sub(scratch.search_work))
        {
            self.audit(m);
        }
    }

    /// Makes the NPC dormant, if all that could change what it does can be watched for.
    #[inline(never)]
    fn lull(
        &mut self,
        m: &mut Machine,
        id: u32,
        mind: &Mind,
        rest: Rest,
        turn: Option<&crate::solver::Watch>,
    ) {
        let is_polling = matches!(rest, Rest::Polling);
        let alarm = mind.alarm();
        let watches = || mind.watches(&self.s.repertoire).chain(is_polling.then_some(turn));
        let has_events = self.s.roster.seat(id).is_some_and(|seat| !seat.events.is_empty());
        if has_events
            || alarm.is_some_and(|tick| tick <= m.now.saturating_add(1))
            || watches().any(|watch| watch.is_none_or(|watch| m.changed(watch)))
        {
            return self.s.roster.set_alarm(id, None);
        }
        watches().flatten().for_each(|watch| m.subscribe(watch, id));
        self.s.roster.set_alarm(id, alarm);
        self.s.roster.lull(id);
        if let Some(seat) = self.s.roster.seat_mut(id) {
            seat.is_dormant = true;
        }
        if is_polling && self.wants(Detail::Trace) {
            self.s.roster.traced.push(id);
        }
    }
}
