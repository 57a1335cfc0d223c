//! The public face of the library: a [`World`], and what a host can do with one.

mod answer;
mod beliefs;
mod builder;
mod characters;
mod facts;
mod inspect;
mod json;
mod moving;
mod notes;
mod pacing;
mod query;
mod reload;
mod save;
mod search;
mod strict;
#[cfg(feature = "tools")]
mod survey;
mod tapping;
mod words;

pub use answer::Answer;
pub use builder::Builder;
pub use inspect::Stats;
pub use query::Query;
pub use save::Snapshot;
pub use search::{Plan, Search};

use std::sync::Arc;

use crate::agent::{Detail, Event, Game, Scheduler, Session};
use crate::diagnostic::{Diagnostic, Diagnostics, Sources};
use crate::limits::{Limit, Limits};
use crate::program::Program;
use crate::solver::{Fault, FaultKind, Machine};

/// Scripts, the facts that they share, and the NPCs that live by them.
///
/// A world does nothing until it is called. It is `Send` and `Sync` and shares nothing with other
/// worlds, so a game can run one for each zone, each on a thread of its own.
///
/// ```
/// let script = "action bark(Dog) says \"{Dog} barks.\".  npc rex steps do(bark(rex)).";
/// let mut world = npc::World::from_source("dog.npc", script)?;
/// let events = world.tick(&mut (), None);
/// assert_eq!(events.iter().filter_map(npc::Event::output).collect::<String>(), "Rex barks.\n");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct World {
    machine: Box<Machine>,
    /// The machine as loading left it: what a save or a reload counts changes from.
    loaded: Option<Arc<Machine>>,
    /// What each `extend` did to the facts, in this world or in one whose state it has taken over.
    extensions: Vec<save::Extension>,
    program: Program,
    scheduler: Scheduler,
    /// Events that have been taken from the scheduler, and that the host has yet to see.
    held_events: Vec<Event>,
    warnings: Vec<Diagnostic>,
    halted: Option<i32>,
}

impl World {
    /// Starts to describe a world: its sources, its seed and its limits.
    pub fn builder<'a>() -> Builder<'a> {
        Builder::default()
    }

    /// Loads one script with the default settings. `name` is what diagnostics call it.
    pub fn from_source(name: &str, text: impl Into<Vec<u8>>) -> Result<World, Diagnostics> {
        World::builder().source(name, text).build()
    }

    /// The warnings that loading gave.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Gives each NPC a turn, and returns all that has happened since events were last taken.
    ///
    /// `game` answers host predicates and carries out host actions. With `&mut ()` the script's
    /// own clauses and durations stand in. `budget` is the work, in inferences, after which the
    /// tick stops: searches pause, and the NPCs that missed their turn go first in the next.
    ///
    /// An error in a script is an event. It ends one queue of one NPC, and the world goes on.
    pub fn tick(&mut self, game: &mut dyn Game, budget: Option<u64>) -> Vec<Event> {
        self.scheduler.with(&mut self.machine, &self.program, game).tick(&mut self.machine, budget);
        self.take_events()
    }

    /// As [`World::tick`], but the events go onto the end of `events`. A game that clears one list
    /// and passes it on every frame allocates no other. It returns the work of the tick.
    ///
    /// ```
    /// let mut world = npc::World::from_source("owl.npc", "npc owl steps print(hoot).")?;
    /// let mut events = Vec::new();
    /// let work = world.tick_into(&mut (), Some(5_000), &mut events);
    /// assert!(work < 5_000 && events.iter().any(|event| event.output() == Some("hoot")));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn tick_into(
        &mut self,
        game: &mut dyn Game,
        budget: Option<u64>,
        events: &mut Vec<Event>,
    ) -> u64 {
        let (before, machine) = (self.machine.work(), &mut *self.machine);
        self.scheduler.with(machine, &self.program, game).tick(machine, budget);
        events.append(&mut self.held_events);
        self.scheduler.move_events(machine, events);
        machine.work() - before
    }

    /// The events made outside a tick: by loading, by a query that prints, or by the player's
    /// action. Those that nobody takes come with the next tick's.
    pub fn take_events(&mut self) -> Vec<Event> {
        let events = self.scheduler.take_events(&mut self.machine);
        if self.held_events.is_empty() {
            return events;
        }
        self.held_events.drain(..).chain(events).collect()
    }

    /// The number of the last tick; 0 before the first.
    pub fn now(&self) -> i64 {
        self.machine.now
    }

    /// Whether further ticks would do nothing, unless the host changes something.
    pub fn is_idle(&self) -> bool {
        self.scheduler.is_idle(&self.machine)
    }

    /// The status that a script gave to `halt`, if one has called it. It is only a request: the
    /// world still ticks when asked to.
    pub fn halted(&self) -> Option<i32> {
        self.scheduler.halted().or(self.halted)
    }

    /// Sets which events are reported from now on.
    pub fn set_detail(&mut self, detail: Detail) {
        self.scheduler.set_detail(detail);
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.machine.limits
    }

    /// The limits, to change. Lowering one removes nothing that the world already holds.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.machine.limits
    }

    /// Serves a request of the host's that may change the world. A call that is given no game leaves
    /// the host predicates with whoever had them, since handing them over wakes every NPC.
    fn serve<T>(
        &mut self,
        game: Option<&mut dyn Game>,
        request: impl FnOnce(&mut Machine, &mut Session<'_>) -> Result<T, Fault>,
    ) -> Result<T, Diagnostic> {
        let machine = &mut *self.machine;
        let mut session = match game {
            Some(game) => self.scheduler.with(machine, &self.program, game),
            None => self.scheduler.without_game(&self.program),
        };
        let result = briefly(machine, |machine| request(machine, &mut session));
        result.map_err(|fault| self.diagnose(&fault, None))
    }

    /// Answers a question of the host's, and leaves the run as it would have been.
    fn inspect<T>(
        &mut self,
        game: Option<&mut dyn Game>,
        request: impl FnOnce(&mut Machine, &mut Session<'_>) -> Result<T, Fault>,
    ) -> Result<T, Diagnostic> {
        let World { machine, program, scheduler, .. } = self;
        let inspection = scheduler.begin_inspection(machine, program, game.as_deref());
        let mut session = scheduler.inspecting(program, game);
        let result = briefly(machine, |machine| request(machine, &mut session));
        scheduler.end_inspection(machine, inspection);
        result.map_err(|fault| self.diagnose(&fault, None))
    }

    /// Words a fault for the host. `sources` are the program's, unless a query has added its text.
    fn diagnose(&mut self, fault: &Fault, sources: Option<&Sources>) -> Diagnostic {
        if let FaultKind::Halt(status) = fault.kind {
            self.halted = Some(status);
        }
        self.machine.explain(fault).located(sources.unwrap_or(&self.program.sources))
    }
}

/// Runs `request` with a turn's worth of work. Nothing that it puts on the machine's heap outlives it.
fn briefly<T>(machine: &mut Machine, request: impl FnOnce(&mut Machine) -> T) -> T {
    machine.allow(machine.limits.turn_work, Limit::TurnWork);
    let mark = machine.mark();
    let result = request(machine);
    machine.release(mark);
    machine.tidy();
    result
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("now", &self.now()).finish_non_exhaustive()
    }
}
