//! What an inspector needs of a world, and the public API does not give.

use super::World;
use crate::agent::{Entry, Tap};

impl World {
    /// Takes out the inspector's tap, with all that it has gathered.
    pub(crate) fn take_tap(&mut self) -> Option<Box<Tap>> {
        self.scheduler.swap_tap(&mut self.machine, None)
    }

    pub(crate) fn put_tap(&mut self, tap: Option<Box<Tap>>) {
        self.scheduler.swap_tap(&mut self.machine, tap);
    }

    /// Runs `change`, which replaces the state, and tells the inspector if it did.
    pub(super) fn jumping<T, E>(
        &mut self,
        change: impl FnOnce(&mut World) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut tap = self.take_tap();
        // A player may be held too, and is no NPC before or after.
        let stopped = tap.iter().flat_map(|tap| tap.held.iter().chain(&tap.released));
        let mut npcs: Vec<_> = stopped.map(|(name, _)| name.clone()).collect();
        npcs.retain(|name| self.scheduler.has_npc(name));
        let result = change(self);
        if let Some(tap) = tap.as_mut().filter(|_| result.is_ok()) {
            tap.entries.push(Entry::Jump(self.now()));
            npcs.iter().filter(|npc| !self.scheduler.has_npc(npc)).for_each(|npc| tap.forget(npc));
        }
        self.put_tap(tap);
        result
    }
}
