//! Shows events as they come: output, actions, errors, notes on failures, and the trace.

use std::collections::BTreeSet;

use super::explain::explain;
use super::host::Host;
use super::options::Options;
use super::overflow::{Overflow, Passage};
use super::screen::Screen;
use super::text::{count, grouped, indent};
use super::trace::{brief, trace_line};
use crate::agent::{Event, EventKind};
use crate::diagnostic::Diagnostic;
use crate::planner::Explanation;
use crate::term::Term;
use crate::world::World;

/// After this many notes on failed queues, the rest are only counted.
const MOST_NOTES: usize = 20;

/// Turns events into text, as `npc run` shows them.
///
/// ```
/// use npc::tools::{Options, Transcript};
///
/// let mut world = npc::World::from_source("owl.npc", "npc owl steps print(hoot), fail.")?;
/// let (mut transcript, mut text) = (Transcript::new(&Options::default()), String::new());
/// let events = world.tick(&mut (), None);
/// transcript.show(&mut world, &events, &mut text);
/// transcript.sum_up(&world, &mut text);
/// assert!(text.starts_with("hoot\nnote: on tick 1, owl gave up its steps\n"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct Transcript {
    pub(super) options: Options,
    /// The one NPC to trace, if not all.
    pub(super) only: Option<Term>,
    /// Is told of failures in the game's own words, and needs no note.
    pub(super) player: Option<Term>,
    /// No failure gets a note, as the game is to show no source code.
    pub(super) is_discreet: bool,
    /// Where the story goes, while a long one is to be cut short.
    pub(super) overflow: Option<Overflow>,
    /// The failures of others than the one NPC that is traced.
    untraced: u64,
    /// The NPCs and goals whose failure has had its note.
    noted: BTreeSet<(Option<Term>, Term)>,
    /// The failures that had no note, repeats included.
    unnoted: u64,
    /// Some goal had no note at all, as there were too many.
    is_full: bool,
    /// The errors whose counts have been given.
    repeats: Vec<(Diagnostic, u64)>,
}

impl Transcript {
    /// A transcript that has shown nothing yet.
    pub fn new(options: &Options) -> Self {
        let (only, player, is_discreet, noted, unnoted, is_full, repeats) = Default::default();
        Transcript {
            options: options.clone(),
            only,
            player,
            is_discreet,
            overflow: None,
            untraced: 0,
            noted,
            unnoted,
            is_full,
            repeats,
        }
    }

    /// Shows what has happened outside a tick.
    pub(super) fn drain(&mut self, world: &mut World, host: &mut dyn Host) {
        let events = world.take_events();
        self.show(world, &events, host);
    }

    /// Shows the events that `world` has just given. Only the first failure of each NPC's goal
    /// gets a note, and only the first twenty of those.
    pub fn show(&mut self, world: &mut World, events: &[Event], host: &mut dyn Host) {
        let screen = &mut Screen::new(host, &self.options);
        self.unnoted += world.take_unreported_failures();
        for (index, event) in events.iter().enumerate() {
            let is_traced = self.options.trace && (self.only.is_none() || self.only == event.npc);
            if is_traced && let Some(line) = trace_line(world, events, index, screen.paint.0) {
                screen.host.say(&line);
            }
            match &event.kind {
                EventKind::Output { text, .. } => match &mut self.overflow {
                    Some(overflow) if !is_traced => {
                        let (npc, text) = (event.npc.clone(), text.clone());
                        overflow.show_or_hold(Passage { npc, text, is_line: false }, screen);
                    }
                    _ => screen.host.print(text),
                },
                EventKind::ActionDone { action, .. } if self.options.actions => {
                    let text = format!("{}: {}", event.tick, world.write(action));
                    match &mut self.overflow {
                        Some(overflow) if !is_traced => {
                            let npc = event.npc.clone();
                            overflow.show_or_hold(Passage { npc, text, is_line: true }, screen);
                        }
                        _ => screen.line(&text),
                    }
                }
                EventKind::Error { error } | EventKind::Note { note: error } => {
                    screen.host.diagnostics(std::slice::from_ref(error))
                }
                EventKind::GoalFailed { .. } if !is_traced && self.only.is_some() => {
                    self.untraced += 1;
                }
                EventKind::GoalFailed { goal, reason, .. } if !is_traced => {
                    self.note_failure(world, event, goal, reason, screen);
                }
                _ => {}
            }
        }
        host.observe(world, events);
    }

    fn note_failure(
        &mut self,
        world: &World,
        event: &Event,
        goal: &Term,
        reason: &Explanation,
        screen: &mut Screen,
    ) {
        if self.is_discreet || self.player.is_some() && self.player == event.npc {
            return;
        }
        let key = (event.npc.clone(), goal.clone());
        let is_repeat = self.noted.contains(&key);
        self.is_full |= !is_repeat && self.noted.len() >= MOST_NOTES;
        if is_repeat || self.is_full {
            self.unnoted += 1;
            return;
        }
        self.noted.insert(key);
        let npc = event.npc.as_ref().map(|npc| brief(world, npc)).unwrap_or_default();
        let what = match goal.parts() {
            Some(("steps", [])) => "its steps".to_owned(),
            _ => brief(world, goal),
        };
        screen.note(&format!("on tick {}, {npc} gave up {what}", event.tick));
        screen.host.say(&indent(&explain(reason, screen.paint.0), 2));
    }

    /// Gives the counts of what was not shown since the last time, and lets each failure have a
    /// note again.
    pub fn sum_up(&mut self, world: &World, host: &mut dyn Host) {
        let screen = &mut Screen::new(host, &self.options);
        self.noted.clear();
        let unnoted = std::mem::take(&mut self.unnoted);
        if std::mem::take(&mut self.is_full) {
            let more = count(unnoted, "more queue");
            screen.note(&format!("{more} ended in failure; the trace shows each"));
        }
        if let untraced @ 1.. = std::mem::take(&mut self.untraced) {
            let queues = count(untraced, "queue");
            screen.note(&format!("{queues} of other NPCs ended in failure; :trace on shows each"));
        }
        let earlier = std::mem::replace(&mut self.repeats, world.repeated_errors());
        for (error, times) in self.repeats.iter().filter(|repeat| !earlier.contains(repeat)) {
            let place = error.labels().first().map(|at| format!(" at {at}")).unwrap_or_default();
            let (code, times) = (error.code(), grouped(*times));
            screen.note(&format!("the {code} error{place} happened {times} times"));
        }
    }
}
