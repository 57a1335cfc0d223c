//! One NPC's queues, and what it knows of its goals.

use std::sync::Arc;

use smallvec::SmallVec;

use super::queue::Queue;
use super::role::Role;
use super::strand::{Branch, Doing, Strand};
use crate::planner::Explanation;
use crate::program::{FOR_EVER, Track};
use crate::solver::Watch;
use crate::term::{PatternIndex, Term};

#[derive(Default)]
pub(in crate::agent) struct Mind {
    /// By priority and then by age, so the last on each track has its turn.
    pub queues: SmallVec<[Queue; 1]>,
    /// The goals that may be for this NPC, in order. They are found on its first turn.
    pub prospects: Option<Box<[Prospect]>>,
    /// The reactions that may be for it, by their events. They are found when an event first comes.
    pub reactions: Option<Arc<PatternIndex>>,
    /// Goals that have failed, and goals and reactions that cool down, each with the tick on which it may
    /// start again.
    pub resting: Vec<(Term, i64)>,
    /// The latest failures, oldest first: the queue's name, the tick and the reason.
    pub setbacks: Vec<(Term, i64, Explanation)>,
    /// Its last turn only tested conditions, so it is worth recording what the next one reads.
    pub may_be_polling: bool,
    /// In its last turn one strand stopped for a search, and others went on.
    pub has_shared_turn: bool,
    /// Whether the start of its own steps has been reported.
    pub has_begun: bool,
    /// It has one if it has moved here from another world: the steps that it was last declared with.
    pub role: Option<Box<Role>>,
}

/// A goal, and what the NPC found when it last looked at it.
pub(in crate::agent) struct Prospect {
    pub routine: u32,
    pub track: Track,
    /// The goal's priority if that is a plain number, and otherwise infinity.
    pub most: f64,
    /// What that look read. While it is unchanged, another would find the same.
    pub watch: Option<Watch>,
    /// The highest priority among the solutions that may start once they outrank every queue.
    pub best: f64,
    /// A solution was passed over because it is running or resting.
    pub is_held_back: bool,
}

impl Mind {
    /// The queue that a goal on this track must outrank to start.
    #[inline(always)]
    pub fn rival(&self, track: Track) -> Option<&Queue> {
        self.queues.iter().rev().find(|queue| track.yields_to(queue.track()))
    }

    #[inline(always)]
    pub fn bar(&self, track: Track) -> f64 {
        self.rival(track).map_or(f64::NEG_INFINITY, |queue| queue.priority)
    }

    /// The index of the queue that has this track's turn.
    #[inline(always)]
    pub fn top(&self, track: Track) -> Option<usize> {
        match self.queues.split_last()? {
            (last, below) if track == Track::MAIN && last.strand.lane.is_default() => {
                Some(below.len())
            }
            _ => self.top_among_tracks(track),
        }
    }

    #[inline(never)]
    fn top_among_tracks(&self, track: Track) -> Option<usize> {
        let index = self.queues.iter().rposition(|queue| queue.track().home() == track)?;
        (track == Track::MAIN || self.bar(track) <= self.queues[index].priority).then_some(index)
    }

    #[inline(always)]
    pub fn has_turn(&self, index: usize) -> bool {
        self.top(self.queues[index].track().home()) == Some(index)
    }

    /// The queue of the main track, or if that has none the highest of the others.
    #[inline]
    pub fn foremost(&self) -> Option<&Queue> {
        self.top(Track::MAIN).map(|index| &self.queues[index]).or(self.queues.last())
    }

    /// The plan that a leader has given it under this number, with its queue and its party.
    pub fn given(&self, number: u64) -> Option<(&Queue, u64, &Branch)> {
        self.queues.iter().find_map(|queue| {
            let fork = queue.strand.fork().filter(|fork| fork.party != 0)?;
            Some((queue, fork.party, fork.branches.iter().find(|own| own.number == number)?))
        })
    }

    /// Every strand of every queue.
    pub fn strands(&self) -> impl Iterator<Item = &Strand> {
        self.queues.iter().flat_map(|queue| queue.strand.tree())
    }

    /// Shows `visit` each strand, and whether its queue has a turn.
    #[inline(always)]
    fn survey<'a>(&'a self, mut visit: impl FnMut(&'a Strand, bool)) {
        for (index, Queue { strand, .. }) in self.queues.iter().enumerate() {
            let has_turn = self.has_turn(index);
            match strand.fork() {
                None => visit(strand, has_turn),
                Some(_) => strand.tree().for_each(|own| visit(own, has_turn)),
            }
        }
    }

    /// Whether a strand that has a turn has stopped to wait for a search.
    pub fn awaits_search(&self) -> bool {
        (0..self.queues.len())
            .any(|own| self.has_turn(own) && self.queues[own].strand.awaits_search())
    }

    /// Keeps a goal or a reaction of this name from starting before `until`, or before [`FOR_EVER`] at the latest.
    pub fn rest(&mut self, name: &Term, until: i64) {
        let until = until.min(FOR_EVER);
        match self.resting.iter_mut().find(|(own, _)| own == name) {
            Some((_, end)) => *end = until.max(*end),
            None => self.resting.push((name.clone(), until)),
        }
    }

    /// A queue has ended or a rest is over, so the goals that were held back need another look.
    pub fn release_goals(&mut self) {
        for prospect in self.prospects.iter_mut().flatten().filter(|own| own.is_held_back) {
            prospect.watch = None;
        }
    }

    /// Adds what each of its standing conditions last read to `watches`, and gives the first tick on
    /// which a rest, a sleep or a `within` ends. It gives `None` if some condition needs a new test.
    #[inline(always)]
    pub fn watches<'a>(&'a self, watches: &mut SmallVec<[&'a Watch; 16]>) -> Option<Option<i64>> {
        let rests = self.resting.iter().map(|(_, tick)| *tick).filter(|tick| *tick < FOR_EVER);
        let (mut alarm, mut is_known) = (rests.min(), true);
        let mut add = |watch: Option<&'a Watch>| match watch {
            Some(watch) => watches.push(watch),
            None => is_known = false,
        };
        for goal in self.prospects.iter().flatten() {
            let bar = self.bar(goal.track);
            if goal.most > bar {
                add(goal.watch.as_ref().filter(|_| goal.best <= bar));
            }
        }
        self.survey(|strand, has_turn| {
            let mut ring = |tick: i64| alarm = Some(alarm.map_or(tick, |own| own.min(tick)));
            match &strand.doing {
                Doing::Waiting(watch) if has_turn => add(watch.as_deref()),
                Doing::SleepingUntil(tick) if has_turn => ring(*tick),
                _ => {}
            }
            for guard in strand.guards.iter().filter(|guard| !guard.has_fired) {
                guard.deadline.map_or_else(|| add(strand.guard_watch(guard)), &mut ring);
            }
        });
        self.queues.iter().filter_map(Queue::score).for_each(|score| add(score.watch.as_ref()));
        is_known.then_some(alarm)
    }
}
