//! Saving a world at any tick, and going on from there.

mod adopt;
mod extensions;
mod fields;
mod format;
mod format1;
mod json;
mod predicates;
mod refusal;
mod schema;
mod snapshot;
mod state;
mod terms;

pub(super) use extensions::Extension;
pub use snapshot::Snapshot;
pub(super) use state::{Bag, Predicate};

use super::World;
use crate::diagnostic::Diagnostic;

impl World {
    /// The state of the world, as JSON: its facts, queues, running actions and their tickets,
    /// buffers, claims, timers, random generator and tick. The scripts are not in it.
    ///
    /// ```
    /// use npc::World;
    ///
    /// let script = "npc hen steps sleep(2), assert(egg).";
    /// let mut world = World::from_source("hen.npc", script)?;
    /// world.tick(&mut (), None);
    /// let save = world.save()?;
    ///
    /// let mut later = World::from_source("hen.npc", script)?;
    /// later.restore(&save)?;
    /// later.tick(&mut (), None);
    /// later.tick(&mut (), None);
    /// assert!(later.holds(&"egg".into())?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&mut self) -> Result<String, Diagnostic> {
        Ok(format::write(&self.snapshot().into_state()))
    }

    /// Goes on from a save, in place of all that has happened in this world. Events that the host
    /// has not taken, such as the output of loading, are dropped.
    ///
    /// With the same scripts and no budget, the run continues exactly as if it had not stopped.
    /// With edited scripts it continues as after [`World::reload`], and the result has a note for
    /// each thing that could not be kept. A save that is cut off, damaged, newer than this library
    /// or past the world's limits is an error, and changes nothing.
    pub fn restore(&mut self, save: &str) -> Result<Vec<Diagnostic>, Diagnostic> {
        let limits = &self.machine.limits;
        let state = format::read(save, limits, &self.program, &self.scheduler)
            .map_err(|refusal| refusal.diagnostic(limits))?;
        self.go_back_to(state)
    }

    /// As [`World::restore`], straight from a snapshot of this world or another.
    ///
    /// Unlike a restore it also winds back the numbers of tickets, so that the same calls give the same
    /// run again. Host actions that began after the snapshot are not cancelled: the game must go back
    /// too, and forget them.
    pub fn rewind(&mut self, snapshot: &Snapshot) -> Result<Vec<Diagnostic>, Diagnostic> {
        let state = snapshot.clone().into_state();
        let last_ticket = state.characters.last_ticket;
        self.go_back_to(state).inspect(|_| self.scheduler.reuse_tickets_after(last_ticket))
    }

    /// A rewind that treats tickets as a restore does, for the tools: a game cannot tell that they
    /// have gone back.
    #[cfg(feature = "tools")]
    pub(crate) fn restore_snapshot(
        &mut self,
        snapshot: &Snapshot,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.go_back_to(snapshot.clone().into_state())
    }

    fn go_back_to(&mut self, state: state::State) -> Result<Vec<Diagnostic>, Diagnostic> {
        let earlier = self.take_events();
        let notes =
            self.jumping(|world| world.adopt(state)).inspect_err(|_| self.held_events = earlier)?;
        self.halted = None;
        self.scheduler.forget_halt();
        Ok(notes)
    }
}
