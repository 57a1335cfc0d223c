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
        let result = change(self);
        if let Some(tap) = tap.as_mut().filter(|_| result.is_ok()) {
            tap.entries.push(Entry::Jump(self.now()));
        }
        self.put_tap(tap);
        result
    }
}
