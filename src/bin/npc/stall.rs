//! Noticing that a budget is too small for anyone to move.

use npc::{Event, EventKind, World};

use crate::text::{count, grouped};

/// After this many ticks in which NPCs waited for work and none acted, there is a note.
const PATIENCE: u64 = 30;

#[derive(Default)]
pub struct Stall {
    ticks: u64,
    has_noted: bool,
}

impl Stall {
    /// Takes in a tick that had this budget, and gives the run's one note if it is due.
    pub fn after_tick(&mut self, world: &World, events: &[Event], budget: u64) -> Option<String> {
        let is_action = |event: &Event| {
            matches!(event.kind, EventKind::ActionStarted { .. } | EventKind::ActionDone { .. })
        };
        let is_waiting = world.searching().chain(world.missed()).next().is_some();
        self.ticks = if is_waiting && !events.iter().any(is_action) { self.ticks + 1 } else { 0 };
        if self.ticks < PATIENCE || std::mem::replace(&mut self.has_noted, true) {
            return None;
        }
        let (cause, cure) = match world.searching().next() {
            Some(first) => (
                format!(
                    "the search of {} (searching: {})",
                    world.write(first),
                    count(world.searching().count() as u64, "NPC")
                ),
                "raise --budget, or let plans be found sooner with :- planning(quick).",
            ),
            None => (
                format!("a few turns (put off: {})", count(world.missed().count() as u64, "NPC")),
                "raise --budget; --stats shows where the work goes",
            ),
        };
        Some(format!(
            "at tick {}, no action has started or ended for {PATIENCE} ticks, as the budget of {} goes to {cause}; {cure}",
            world.now(),
            grouped(budget)
        ))
    }
}
