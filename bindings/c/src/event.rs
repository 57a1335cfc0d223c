//! Reading what a tick reports.

use npc::{Event, EventKind, Term};

use crate::outcome::{describe, guard, required};
use crate::raw::NpcString;
use crate::term::NpcTerm;

/// Something that happened in a world.
pub struct NpcEvent(pub(crate) Event);

/// What happened. Later versions may add kinds.
#[repr(C)]
pub enum NpcEventKind {
    /// Any other event, which `npc_event_json` describes, or NULL.
    Other = 0,
    /// A script printed or narrated the text.
    Output = 1,
    /// A script raised the error that the text describes.
    Error = 2,
    /// A script called `halt`.
    Halted = 3,
    ActionStarted = 4,
    ActionDone = 5,
    /// The text is the reason.
    ActionFailed = 6,
    ActionCancelled = 7,
    GoalStarted = 8,
    GoalDone = 9,
    /// The text is the reason.
    GoalFailed = 10,
    GoalCancelled = 11,
    GoalSuspended = 12,
    GoalResumed = 13,
    Spawned = 14,
    Despawned = 15,
    /// The text is a line of narration that has just been output, and the subject is its action.
    /// `npc_event_line_id` and its neighbours give the rest. It needs detail 2 or 3.
    Narrated = 16,
    /// The text is advice for a script's author. It ends nothing.
    Note = 17,
}

fn classify(kind: &EventKind) -> (NpcEventKind, Option<&Term>) {
    use NpcEventKind as To;
    match kind {
        EventKind::Output { .. } => (To::Output, None),
        EventKind::Error { .. } => (To::Error, None),
        EventKind::Note { .. } => (To::Note, None),
        EventKind::Halted { .. } => (To::Halted, None),
        EventKind::ActionStarted { action, .. } => (To::ActionStarted, Some(action)),
        EventKind::ActionDone { action, .. } => (To::ActionDone, Some(action)),
        EventKind::ActionFailed { action, .. } => (To::ActionFailed, Some(action)),
        EventKind::ActionCancelled { action, .. } => (To::ActionCancelled, Some(action)),
        EventKind::GoalStarted { goal, .. } => (To::GoalStarted, Some(goal)),
        EventKind::GoalDone { goal, .. } => (To::GoalDone, Some(goal)),
        EventKind::GoalFailed { goal, .. } => (To::GoalFailed, Some(goal)),
        EventKind::GoalCancelled { goal, .. } => (To::GoalCancelled, Some(goal)),
        EventKind::Suspended { goal, .. } => (To::GoalSuspended, Some(goal)),
        EventKind::Resumed { goal, .. } => (To::GoalResumed, Some(goal)),
        EventKind::Spawned => (To::Spawned, None),
        EventKind::Despawned => (To::Despawned, None),
        EventKind::Narrated { action, .. } => (To::Narrated, Some(action)),
        _ => (To::Other, None),
    }
}

pub(crate) fn read<'a, T>(
    event: Option<&'a NpcEvent>,
    part: impl FnOnce(&'a Event) -> Option<T>,
) -> Option<T> {
    guard(|| Ok(part(&required(event, "event")?.0)))?
}

/// What happened.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_kind(event: Option<&NpcEvent>) -> NpcEventKind {
    read(event, |event| Some(classify(&event.kind).0)).unwrap_or(NpcEventKind::Other)
}

/// The error or the note, as a new term like those of `npc_last_diagnostics`, or NULL for any other
/// event.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_diagnostic(event: Option<&NpcEvent>) -> Option<Box<NpcTerm>> {
    read(event, |event| match &event.kind {
        EventKind::Error { error, .. } | EventKind::Note { note: error, .. } => {
            Some(Box::new(NpcTerm(describe(error))))
        }
        _ => None,
    })
}

/// The tick on which it happened, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_tick(event: Option<&NpcEvent>) -> i64 {
    read(event, |event| Some(event.tick)).unwrap_or(-1)
}

/// Whose turn it was, or NULL if it was nobody's.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_npc(event: Option<&NpcEvent>) -> Option<&NpcTerm> {
    read(event, |event| event.npc.as_ref().map(NpcTerm::lend))
}

/// Which of the things that its NPC does at once it belongs to: a list of the name of the track, if
/// that has one, and the place of each branch, such as `[voice, 2]`. NULL if there is neither.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_strand(event: Option<&NpcEvent>) -> Option<&NpcTerm> {
    read(event, |event| event.strand.as_ref().map(NpcTerm::lend))
}

/// The action or the goal that it is about, or NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_subject(event: Option<&NpcEvent>) -> Option<&NpcTerm> {
    read(event, |event| classify(&event.kind).1.map(NpcTerm::lend))
}

/// The output, the error, the note or the reason, or NULL if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_text(event: Option<&NpcEvent>) -> NpcString {
    NpcString::new(read(event, |event| match &event.kind {
        EventKind::Output { text, .. } | EventKind::Narrated { text, .. } => Some(text.clone()),
        EventKind::Error { error, .. } | EventKind::Note { note: error, .. } => {
            Some(format!("{error:#}"))
        }
        EventKind::ActionFailed { reason, .. } | EventKind::GoalFailed { reason, .. } => {
            Some(reason.to_string())
        }
        _ => None,
    }))
}

/// The whole event as one line of JSON.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_json(event: Option<&NpcEvent>) -> NpcString {
    NpcString::new(read(event, |event| Some(event.to_json())))
}

/// Frees an event.
#[unsafe(no_mangle)]
pub extern "C" fn npc_event_free(event: Option<Box<NpcEvent>>) {
    drop(event);
}
