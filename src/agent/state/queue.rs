//! A queue: a plan in progress, with the priority at which it competes for its NPC's turns.

use super::lane::Lane;
use super::strand::{Scope, Strand};
use crate::diagnostic::Span;
use crate::program::Track;
use crate::solver::Watch;
use crate::term::Term;

pub(in crate::agent) struct Queue {
    /// The goal's or reaction's name, or the label of the NPC's own steps.
    pub name: Term,
    pub priority: f64,
    pub origin: Origin,
    pub is_suspended: bool,
    pub strand: Strand,
}

/// What started a queue.
pub(in crate::agent) enum Origin {
    /// The NPC's own steps.
    Steps,
    /// An order from the host, or the player's command.
    Order,
    Goal(Box<Cause>),
    Reaction(Box<Cause>),
    /// The NPC is enlisted in the party with this number.
    Party(u64),
}

pub(in crate::agent) struct Cause {
    /// The goal's `when`, with its values, or the reaction's event.
    pub trigger: Term,
    pub tick: i64,
    /// For how many ticks a goal rests if it fails.
    pub retry: i64,
    /// For how many ticks it rests however it ends.
    pub cooldown: i64,
    /// It has one if it is a goal with a `score`.
    pub score: Option<Score>,
    pub span: Span,
}

/// What it takes to work a goal's priority out again.
pub(in crate::agent) struct Score {
    pub routine: u32,
    /// While it is unchanged, the priority stays as it is.
    pub watch: Option<Watch>,
}

/// The name of the queue that holds an NPC's own steps.
pub(in crate::agent) fn own_steps() -> Term {
    Term::atom("steps")
}

impl Queue {
    pub fn new(name: Term, priority: f64, origin: Origin, scope: Scope) -> Queue {
        Queue { name, priority, origin, is_suspended: false, strand: Strand::new(scope) }
    }

    pub fn on(mut self, lane: Lane) -> Queue {
        self.strand.lane = lane;
        self
    }

    #[inline(always)]
    pub fn track(&self) -> Track {
        self.strand.lane.track()
    }

    pub fn score(&self) -> Option<&Score> {
        if let Origin::Goal(cause) = &self.origin { cause.score.as_ref() } else { None }
    }

    pub fn score_mut(&mut self) -> Option<&mut Score> {
        if let Origin::Goal(cause) = &mut self.origin { cause.score.as_mut() } else { None }
    }

    pub fn is_goal(&self) -> bool {
        matches!(self.origin, Origin::Goal(_))
    }

    /// About how many subterms' worth of memory it holds.
    pub fn weight(&self) -> u64 {
        u64::from(self.name.size())
            + self.strand.tree().map(|own| own.weight() + 2 * own.lane.depth() as u64).sum::<u64>()
    }
}
