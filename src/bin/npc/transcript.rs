//! Shows events as they come: output, actions, errors, notes on failures, and the trace.

use std::collections::BTreeSet;

use npc::{Diagnostic, Event, EventKind, Explanation, Term, World};

use crate::console::Console;
use crate::wording::{count, grouped, indent};
use crate::{render, trace};

/// After this many notes on failed queues, the rest are only counted.
const MOST_NOTES: usize = 20;

#[derive(Default)]
pub struct Transcript {
    pub actions: bool,
    pub trace: bool,
    /// The one NPC to trace, if not all.
    pub only: Option<Term>,
    /// Is told of failures in the game's own words, and needs no note.
    pub player: Option<Term>,
    /// Some script has raised an error.
    pub has_errors: bool,
    /// The NPCs and goals whose failure has had its note.
    noted: BTreeSet<(Option<Term>, Term)>,
    unnoted: u64,
    /// The errors whose counts have been given.
    repeats: Vec<(Diagnostic, u64)>,
}

impl Transcript {
    pub fn new(trace: bool) -> Self {
        Transcript { trace, ..Transcript::default() }
    }

    /// Shows what has happened outside a tick.
    pub fn drain(&mut self, world: &mut World, console: &mut Console) {
        let events = world.take_events();
        self.show(world, &events, console);
    }

    pub fn show(&mut self, world: &World, events: &[Event], console: &mut Console) {
        for (index, event) in events.iter().enumerate() {
            let is_traced = self.trace && (self.only.is_none() || self.only == event.npc);
            if is_traced && let Some(line) = trace::line(world, events, index, console.paint) {
                console.say(&line);
            }
            match &event.kind {
                EventKind::Output { text, .. } => console.print(text),
                EventKind::ActionDone { action, .. } if self.actions => {
                    console.line(&format!("{}: {}", event.tick, world.write(action)));
                }
                EventKind::Error { error, .. } => {
                    self.has_errors = true;
                    console.diagnostic(error);
                }
                EventKind::GoalFailed { goal, reason, .. } if !is_traced => {
                    self.note_failure(world, event, goal, reason, console);
                }
                _ => {}
            }
        }
    }

    fn note_failure(
        &mut self,
        world: &World,
        event: &Event,
        goal: &Term,
        reason: &Explanation,
        console: &mut Console,
    ) {
        let key = (event.npc.clone(), goal.clone());
        if self.noted.contains(&key) || self.player.is_some() && self.player == event.npc {
            return;
        }
        if self.noted.len() >= MOST_NOTES {
            self.unnoted += 1;
            return;
        }
        self.noted.insert(key);
        let npc = event.npc.as_ref().map(|npc| trace::brief(world, npc)).unwrap_or_default();
        let what = match goal.parts() {
            Some(("steps", [])) => "its steps".to_owned(),
            _ => trace::brief(world, goal),
        };
        console.note(&format!("on tick {}, {npc} gave up {what}", event.tick));
        console.say(&indent(&render::explanation(reason, console.paint), 2));
    }

    /// Gives the counts of what was not shown since the last time, and lets each failure have a
    /// note again.
    pub fn sum_up(&mut self, world: &World, console: &mut Console) {
        self.noted.clear();
        if self.unnoted > 0 {
            let more = count(std::mem::take(&mut self.unnoted), "more queue");
            console.note(&format!("{more} ended in failure; the trace shows each"));
        }
        let earlier = std::mem::replace(&mut self.repeats, world.repeated_errors());
        for (error, times) in self.repeats.iter().filter(|repeat| !earlier.contains(repeat)) {
            let place = error.labels().first().map(|at| format!(" at {at}")).unwrap_or_default();
            let (code, times) = (error.code(), grouped(*times));
            console.note(&format!("the {code} error{place} happened {times} times"));
        }
    }
}
