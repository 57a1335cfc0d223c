//! One NPC's queues, and what it knows of its goals.

use std::sync::Arc;

use smallvec::SmallVec;

use super::queue::Queue;
use super::role::Role;
use super::strand::Doing;
use crate::planner::Explanation;
use crate::program::FOR_EVER;
use crate::solver::Watch;
use crate::term::{PatternIndex, Term};

#[derive(Default)]
pub(in crate::agent) struct Mind {
    /// By priority and then by age, so the last has the turn.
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
    /// Whether the start of its own steps has been reported.
    pub has_begun: bool,
    /// It has one if it has moved here from another world: the steps that it was last declared with.
    pub role: Option<Box<Role>>,
}

/// A goal, and what the NPC found when it last looked at it.
pub(in crate::agent) struct Prospect {
    pub routine: u32,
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
    /// The priority that a goal must beat to start.
    #[inline]
    pub fn bar(&self) -> f64 {
        self.queues.last().map_or(f64::NEG_INFINITY, |queue| queue.priority)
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

    /// The first tick on which a rest, a sleep or a `within` ends.
    pub fn alarm(&self) -> Option<i64> {
        let sleep = self.queues.last().and_then(|queue| match queue.strand.doing {
            Doing::SleepingUntil(tick) => Some(tick),
            _ => None,
        });
        let guards = self.queues.iter().flat_map(|queue| &queue.strand.guards);
        let deadlines = guards.filter(|guard| !guard.has_fired).filter_map(|guard| guard.deadline);
        self.resting
            .iter()
            .map(|(_, tick)| *tick)
            .filter(|tick| *tick < FOR_EVER)
            .chain(deadlines)
            .chain(sleep)
            .min()
    }

    /// What each of its standing conditions last read, or `None` for one that needs a new test.
    pub fn watches(&self) -> impl Iterator<Item = Option<&Watch>> {
        let bar = self.bar();
        let goals = self.prospects.iter().flatten().filter(move |goal| goal.most > bar);
        let goals = goals.map(move |goal| goal.watch.as_ref().filter(|_| goal.best <= bar));
        let wait = self.queues.last().and_then(|queue| match &queue.strand.doing {
            Doing::Waiting(watch) => Some(watch.as_deref()),
            _ => None,
        });
        let guards = self.queues.iter().flat_map(|Queue { strand, .. }| {
            let open = strand.guards.iter().filter(|guard| !guard.has_fired);
            open.filter(|guard| guard.deadline.is_none()).map(|guard| strand.guard_watch(guard))
        });
        let scores = self.queues.iter().filter_map(Queue::score).map(|score| score.watch.as_ref());
        goals.chain(wait).chain(guards).chain(scores)
    }
}
