//! Hot reload: the state of a running world moves into one built from the edited scripts, by the
//! same road as a save.

mod merge;
mod quantities;

pub(super) use merge::merge;
pub(super) use quantities::merge_values;

use super::World;
use crate::diagnostic::Diagnostic;

impl World {
    /// Takes the rules, actions and scripts of `edited`, a world newly built from the changed
    /// files, and goes on from the present tick. It returns a note for each thing that could not
    /// be kept. A broken edit never gets this far, as it does not build.
    ///
    /// Facts that play has added or removed stay that way, and the others take their new values.
    /// Queues go on and plans are checked again, but an NPC whose own `steps` changed starts over.
    /// The limits and the detail of events stay as they are, and so does the language unless `edited`
    /// has one. On an error nothing changes.
    ///
    /// ```
    /// use npc::{Term, World};
    ///
    /// let mut world = World::from_source("inn.npc", "price(ale, 2).  open(inn).")?;
    /// world.remove(&Term::compound("open", ["inn".into()]))?;
    /// world.reload(World::from_source("inn.npc", "price(ale, 3).  open(inn).")?)?;
    /// assert!(world.holds(&world.parse("price(ale, 3), not(open(inn))")?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reload(&mut self, edited: World) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.jumping(|world| world.become_edited(edited))
    }

    fn become_edited(&mut self, mut edited: World) -> Result<Vec<Diagnostic>, Diagnostic> {
        let state = self.snapshot().into_state();
        edited.machine.limits = self.machine.limits.clone();
        edited.machine.interrupt = self.machine.interrupt.clone();
        edited.machine.language = edited.machine.language.or(self.machine.language.clone());
        edited.set_detail(self.scheduler.asked_detail());
        edited.set_strict(self.scheduler.is_strict);
        // What the edited scripts printed as they loaded has been seen once already.
        edited.take_events();
        let notes = edited.adopt(state)?;
        let mut events = self.take_events();
        events.append(&mut edited.take_events());
        *self = World { held_events: events, ..edited };
        Ok(notes)
    }
}
