//! The rows of a timeline. `page/protocol.d.ts` describes them as the page gets them.

use serde::{Serialize, Serializer};

use super::tables::{Link, NONE, link};
use crate::term::Term;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Goal,
    Action,
    Plan,
    Interruption,
    Failure,
    Error,
    Note,
    /// A failure after which a construct such as `either` went on.
    Handled,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    None,
    Done,
    Failed,
    Cancelled,
    Interrupted,
    Handled,
}

/// One NPC, or one track or branch of it.
#[derive(Default)]
pub struct Lane {
    pub name: Link,
    /// The first lane of its NPC, and the lane that has the goals of its track.
    pub family: usize,
    pub trunk: usize,
    /// The queues that have not ended, oldest first.
    pub queues: Vec<usize>,
    /// The open bar of the queue that has the turn, and those of the actions.
    pub top: Option<usize>,
    pub actions: Vec<usize>,
    /// Where a branch stands, as it has no queue of its own.
    pub progress: Progress,
    /// The last tick whose turn went to an action.
    pub acted: Option<i64>,
    /// The item that output and changes of fact belong to, until the next step or tick.
    pub latest: Option<usize>,
    /// The last action that failed, until the next step or action.
    pub failed: Option<usize>,
}

/// The present step, and the mark of its plan.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub step: Option<Link>,
    pub plan: Option<usize>,
}

/// One run of a goal or a reaction. It has a bar for each stretch in which it had the turn.
pub struct Queue {
    pub lane: usize,
    pub goal: Term,
    pub label: Link,
    pub priority: f64,
    pub why: Link,
    pub started_on: i64,
    pub ended_on: Option<i64>,
    pub ending: Ending,
    pub progress: Progress,
}

/// A bar or a mark.
pub struct Item {
    pub lane: usize,
    pub kind: Kind,
    /// It covers the ticks from `start` up to, but not including, `end`.
    pub start: i64,
    pub end: Option<i64>,
    /// The ticks of the events that made it and ended it, which it need not cover.
    pub made_on: i64,
    pub ended_on: Option<i64>,
    pub ending: Ending,
    pub label: Link,
    pub queue: Option<usize>,
    pub progress: Progress,
    /// Headings with their reasons.
    pub details: Vec<[Link; 2]>,
}

/// A row with its index. It is written as numbers alone, as names for the fields would make a report
/// several times larger.
pub struct Indexed<'a, T>(pub usize, pub &'a T);

impl Serialize for Indexed<'_, Item> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Indexed(index, own) = *self;
        let place = [index as i64, own.lane as i64, own.kind as i64, own.start];
        let end = [own.end.unwrap_or(NONE), own.ended_on.unwrap_or(NONE), own.ending as i64];
        let Progress { step, plan } = own.progress;
        let links = [own.label, link(own.queue), link(plan), step.unwrap_or(NONE)];
        let details = own.details.as_flattened();
        serializer.collect_seq(place.iter().chain(&end).chain(&links).chain(details))
    }
}

impl Serialize for Indexed<'_, Queue> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Indexed(index, own) = *self;
        let (end, ending) = (own.ended_on.unwrap_or(NONE), own.ending as u8);
        (index, own.lane, own.label, own.priority, own.started_on, end, ending, own.why)
            .serialize(serializer)
    }
}
