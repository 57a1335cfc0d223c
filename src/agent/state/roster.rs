//! The NPCs in turn order, and which of them need a turn.
//!
//! An NPC that can do nothing until a fact changes, an event comes or a tick arrives is dormant:
//! a tick does not visit it.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::mind::Mind;
use crate::solver::{Machine, Slot};
use crate::term::{Term, prefetch};

#[derive(Default)]
pub(in crate::agent) struct Roster {
    /// In turn order. A despawned NPC leaves a gap until [`Roster::close_gaps`].
    seats: Vec<Option<Seat>>,
    by_name: FxHashMap<Term, u32>,
    /// A bit for each seat whose NPC needs a turn.
    awake: Vec<u64>,
    alarms: BTreeSet<(i64, u32)>,
    /// Those whose turn a budget has put off, longest first. They are not also `awake`.
    pub missed: VecDeque<u32>,
    /// Those who wait for a search to start or to go on, the longest wait first.
    pub searchers: VecDeque<Searcher>,
    /// The last tick left so little for the searchers that they go first in the next.
    pub are_searchers_due: bool,
    /// Dormant NPCs that poll. For the sake of a trace they take their turns all the same, in ticks
    /// that have no budget.
    pub traced: Vec<u32>,
    /// Where reactions have `causes`, how many of each seat's events have come in this tick.
    pub fresh: FxHashMap<u32, usize>,
    woken: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(in crate::agent) struct Searcher {
    pub seat: u32,
    /// The work of its turns since it began to wait.
    pub work: u64,
}

pub(in crate::agent) struct Seat {
    pub name: Slot,
    /// The sensory buffer, oldest first.
    pub events: Vec<Term>,
    /// It is lent out for the length of the NPC's own turn.
    pub mind: Option<Box<Mind>>,
    /// The last tick on which it had a turn, or on which it was spawned.
    pub last_tick: i64,
    alarm: Option<i64>,
    /// It has a turn once in this many ticks, or with 0, none.
    pub pace: u32,
    pub has_missed: bool,
    /// It is among the [`Roster::searchers`].
    pub is_searching: bool,
    pub is_dormant: bool,
}

impl Seat {
    #[inline]
    pub fn name(&self) -> &Term {
        self.name.term()
    }

    /// The first tick from `now` on that its pace gives it a turn. The name picks which of every
    /// few ticks that is, so a crowd is spread over them.
    pub fn next_turn(&self, now: i64) -> Option<i64> {
        let phase = self.name().fingerprint().checked_rem(self.pace.into())? as i64;
        Some(now.saturating_add((phase - now).rem_euclid(self.pace.into())))
    }
}

impl Roster {
    pub fn take_fresh(&mut self, npc: &Term) -> usize {
        self.find(npc).and_then(|id| self.fresh.remove(&id)).unwrap_or(0)
    }

    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    pub fn find(&self, name: &Term) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    #[inline]
    pub fn seat(&self, id: u32) -> Option<&Seat> {
        self.seats.get(id as usize)?.as_ref()
    }

    #[inline]
    pub fn seat_mut(&mut self, id: u32) -> Option<&mut Seat> {
        self.seats.get_mut(id as usize)?.as_mut()
    }

    pub fn mind(&self, name: &Term) -> Option<&Mind> {
        self.seat(self.find(name)?)?.mind.as_deref()
    }

    pub fn seats(&self) -> impl Iterator<Item = (u32, &Seat)> {
        (0..).zip(&self.seats).filter_map(|(id, seat)| Some((id, seat.as_ref()?)))
    }

    /// Seats an NPC after all others. Its first turn is on the tick after `now`.
    pub fn add(&mut self, name: Term, mind: Box<Mind>, now: i64) -> u32 {
        let id = self.seats.len() as u32;
        self.by_name.insert(name.clone(), id);
        self.seats.push(Some(Seat {
            name: name.into(),
            events: Vec::new(),
            mind: Some(mind),
            last_tick: now,
            alarm: None,
            pace: 1,
            has_missed: false,
            is_searching: false,
            is_dormant: false,
        }));
        self.awake.resize(self.seats.len().div_ceil(64), 0);
        self.wake(id);
        id
    }

    pub fn remove(&mut self, m: &mut Machine, id: u32) -> Option<Seat> {
        self.set_alarm(id, None);
        self.note_search(id, None);
        let seat = self.seats.get_mut(id as usize)?.take()?;
        self.by_name.remove(seat.name());
        self.put_to_sleep(id);
        m.unsubscribe(id);
        Some(seat)
    }

    #[inline]
    pub fn wake(&mut self, id: u32) {
        if self.seat(id).is_some_and(|seat| !seat.has_missed) {
            self.awake[id as usize / 64] |= 1 << (id % 64);
        }
    }

    #[inline]
    pub fn put_to_sleep(&mut self, id: u32) {
        self.awake[id as usize / 64] &= !(1 << (id % 64));
    }

    pub fn wake_all(&mut self) {
        (0..self.seats.len() as u32).for_each(|id| self.wake(id));
    }

    /// Wakes those who sleep on facts that have changed.
    #[inline]
    pub fn wake_readers(&mut self, m: &mut Machine) {
        m.take_woken(&mut self.woken);
        while let Some(id) = self.woken.pop() {
            self.wake(id);
        }
    }

    /// Wakes all who have a reason to take a turn on the tick that begins.
    pub fn wake_for_tick(&mut self, m: &mut Machine, is_budgeted: bool) {
        while let Some(&(tick, id)) = self.alarms.first()
            && tick <= m.now
        {
            self.set_alarm(id, None);
            self.wake(id);
        }
        if !is_budgeted {
            self.woken.append(&mut self.traced);
            self.woken.extend(self.searchers.iter().map(|searcher| searcher.seat));
        }
        self.wake_readers(m);
    }

    /// Starts or ends the turns that [`Roster::traced`] is for.
    pub fn trace_pollers(&mut self, is_traced: bool) {
        let polls = |seat: &Seat| seat.mind.as_ref().is_some_and(|mind| mind.may_be_polling);
        let pollers = self.seats().filter(|(_, seat)| is_traced && seat.is_dormant && polls(seat));
        self.traced = pollers.map(|(id, _)| id).collect();
    }

    /// Keeps an NPC among the searchers, after a turn of this much work. With `None` it leaves them.
    pub fn note_search(&mut self, id: u32, work: Option<u64>) {
        let Some(seat) = self.seat_mut(id) else { return };
        let was_searching = std::mem::replace(&mut seat.is_searching, work.is_some());
        let place = was_searching.then(|| self.searchers.iter().position(|own| own.seat == id));
        match (place.flatten(), work) {
            (Some(place), Some(work)) => self.searchers[place].work += work,
            (Some(place), None) => _ = self.searchers.remove(place),
            (None, Some(work)) => self.searchers.push_back(Searcher { seat: id, work }),
            (None, None) => {}
        }
    }

    /// Whether an NPC that is awake may have a turn on this tick. If not, it sleeps until it may.
    #[inline(never)]
    pub fn keeps_pace(&mut self, id: u32, now: i64) -> bool {
        let next = self.seat(id).and_then(|seat| seat.next_turn(now));
        if next != Some(now) {
            self.put_to_sleep(id);
            self.set_alarm(id, next);
        }
        next == Some(now)
    }

    /// The first NPC at or after `from` that is awake.
    #[inline]
    pub fn next_awake(&self, from: u32) -> Option<u32> {
        let mut index = from as usize / 64;
        let mut word = self.awake.get(index)? & (u64::MAX << (from % 64));
        while word == 0 {
            index += 1;
            word = *self.awake.get(index)?;
        }
        Some(index as u32 * 64 + word.trailing_zeros())
    }

    /// Starts to load the state of the NPCs that sit after this one, if there are too many for the
    /// processor to keep. Each link of it is asked for a turn after the one that points to it.
    #[inline(always)]
    #[expect(clippy::disallowed_methods, reason = "no run can tell what is loaded ahead")]
    pub fn prefetch_after(&self, id: u32) {
        const FEW: usize = 256;
        let Some([_, first, second, third]) = self.seats[id as usize..].first_chunk() else {
            return;
        };
        if self.seats.len() <= FEW || self.awake[id as usize / 64] >> (id % 64) <= 1 {
            return;
        }
        if let Some(Seat { mind: Some(mind), name, .. }) = third {
            prefetch::<{ size_of::<Mind>().div_ceil(64) + 1 }>(&**mind);
            name.term().prefetch();
        }
        if let Some(Seat { mind: Some(mind), .. }) = second {
            mind.prospects
                .iter()
                .filter(|all| !all.is_empty())
                .for_each(|all| prefetch::<2>(all.as_ptr()));
            match mind.queues.spilled() {
                true => prefetch::<5>(
                    mind.queues.as_ptr().wrapping_add(mind.queues.len()).wrapping_sub(1),
                ),
                false => mind.queues.iter().for_each(|queue| queue.strand.prefetch()),
            }
        }
        if let Some(Seat { mind: Some(mind), .. }) = first
            && let Some(queue) = mind.queues.last()
        {
            if mind.queues.spilled() {
                queue.strand.prefetch();
            }
            queue.strand.prefetch_further();
        }
    }

    /// Puts an NPC among those who go first on the next tick.
    pub fn put_off(&mut self, id: u32) {
        if let Some(seat) = self.seat_mut(id).filter(|seat| !seat.has_missed) {
            seat.has_missed = true;
            self.put_to_sleep(id);
            self.missed.push_back(id);
        }
    }

    #[inline]
    pub fn set_alarm(&mut self, id: u32, alarm: Option<i64>) {
        if self.seat(id).is_some_and(|seat| seat.alarm != alarm) {
            self.move_alarm(id, alarm);
        }
    }

    #[inline(never)]
    fn move_alarm(&mut self, id: u32, alarm: Option<i64>) {
        let Some(seat) = self.seat_mut(id) else { return };
        if let Some(tick) = std::mem::replace(&mut seat.alarm, alarm) {
            self.alarms.remove(&(tick, id));
        }
        self.alarms.extend(alarm.map(|tick| (tick, id)));
    }

    /// Whether no NPC will ever wake of its own accord.
    pub fn is_still(&self) -> bool {
        self.alarms.is_empty()
            && self.missed.is_empty()
            && self.searchers.is_empty()
            && self.next_awake(0).is_none()
    }

    /// Takes the roster apart, and ends its subscriptions.
    pub fn into_minds(self, m: &mut Machine) -> impl Iterator<Item = Box<Mind>> + use<> {
        (0..self.seats.len() as u32).for_each(|id| m.unsubscribe(id));
        self.seats.into_iter().flatten().filter_map(|seat| seat.mind)
    }

    /// Renumbers the seats once most are gaps, so that memory follows the NPCs that are left.
    /// All of them wake, to sleep again under their new numbers.
    pub fn close_gaps(&mut self, m: &mut Machine) {
        if self.seats.len() <= 2 * self.count() + 64 {
            return;
        }
        let Roster { seats, missed, searchers, are_searchers_due, .. } = std::mem::take(self);
        let mut numbers = Vec::with_capacity(seats.len());
        for (old, seat) in (0..).zip(seats) {
            m.unsubscribe(old);
            numbers.push(seat.map(|Seat { name, events, mind, last_tick, pace, .. }| {
                let id = self.add(name.into_term(), mind.unwrap_or_default(), last_tick);
                if let Some(seat) = self.seat_mut(id) {
                    (seat.events, seat.pace) = (events, pace);
                }
                id
            }));
        }
        missed.into_iter().filter_map(|id| numbers[id as usize]).for_each(|id| self.put_off(id));
        for Searcher { seat, work } in searchers {
            numbers[seat as usize].into_iter().for_each(|id| self.note_search(id, Some(work)));
        }
        self.are_searchers_due = are_searchers_due;
    }
}
