//! A world: its ticks, its events, and saving and reloading it.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, TryLockError};

use npc::{Event, Ticket, World};

use crate::event::NpcEvent;
use crate::game::{Callbacks, NpcGame};
use crate::outcome::{
    Failure, NpcStatus, Outcome, guard, record_remarks, required, status, verdict,
};
use crate::raw::{NpcString, NpcText};

const IN_USE: &str = "the world is in use: call this after the callback or the tick has returned";
const POISONED: &str = "a bug in the npc library has left this world unusable";

/// Scripts, the facts that they share, and the NPCs that live by them.
pub struct NpcWorld(Mutex<State>);

pub(crate) struct State {
    pub world: World,
    unread: VecDeque<Event>,
}

impl NpcWorld {
    pub(crate) fn new(world: World) -> NpcWorld {
        NpcWorld(Mutex::new(State { world, unread: VecDeque::new() }))
    }
}

/// A world that `npc_builder_build` returned.
#[repr(transparent)]
pub struct NpcWorldRef(*mut NpcWorld);

impl NpcWorldRef {
    fn lock(&self) -> Outcome<&Mutex<State>> {
        // SAFETY: only a foreign caller makes this type, from null or a world not yet freed.
        Ok(&required(unsafe { self.0.as_ref() }, "world")?.0)
    }

    /// The lock is never waited for. It turns a call from a callback or from a second thread into
    /// an error, and its poisoning keeps a world from being used after a panic.
    pub(crate) fn enter(&self) -> Outcome<MutexGuard<'_, State>> {
        self.lock()?.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Failure::misuse(IN_USE),
            TryLockError::Poisoned(_) => Failure::misuse(POISONED),
        })
    }

    /// Takes back a world that the caller gives up, unless it is in use.
    fn reclaim(self) -> Outcome<Box<NpcWorld>> {
        if matches!(self.lock()?.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Failure::misuse(IN_USE));
        }
        // SAFETY: it came from a `Box`, the caller gives it up, and no call is using it.
        Ok(unsafe { Box::from_raw(self.0) })
    }
}

/// Frees a world, unless it is in use.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_free(world: NpcWorldRef) -> NpcStatus {
    status(|| if world.0.is_null() { Ok(()) } else { world.reclaim().map(drop) })
}

/// Gives each NPC a turn, within `budget` inferences; 0 is no budget. `game` may be NULL. An error
/// in a script is an event, and not a failure of this call.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_tick(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    budget: u64,
) -> NpcStatus {
    status(|| {
        let mut state = world.enter()?;
        let events = state.world.tick(&mut Callbacks::new(game)?, (budget > 0).then_some(budget));
        state.unread.extend(events);
        Ok(())
    })
}

/// The oldest event not yet taken, or NULL if there is none. Events are kept until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_next_event(world: NpcWorldRef) -> Option<Box<NpcEvent>> {
    guard(|| {
        let State { world, unread } = &mut *world.enter()?;
        if unread.is_empty() {
            unread.extend(world.take_events());
        }
        Ok(unread.pop_front().map(|event| Box::new(NpcEvent(event))))
    })?
}

/// Reports the end of a host action. No for a late or repeated report, which does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_finish(world: NpcWorldRef, ticket: u64, success: bool) -> NpcStatus {
    verdict(|| Ok(world.enter()?.world.finish(Ticket(ticket), success)))
}

/// The number of the last tick, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_now(world: NpcWorldRef) -> i64 {
    guard(|| Ok(world.enter()?.world.now())).unwrap_or(-1)
}

/// The inferences that the world has made so far, or -1 on failure. Budgets are in the same unit.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_work(world: NpcWorldRef) -> i64 {
    guard(|| Ok(i64::try_from(world.enter()?.world.work()).unwrap_or(i64::MAX))).unwrap_or(-1)
}

/// Whether further ticks would do nothing, unless the host changes something.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_is_idle(world: NpcWorldRef) -> NpcStatus {
    verdict(|| Ok(world.enter()?.world.is_idle()))
}

/// All that has happened in the world, as JSON. The scripts are not in it.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_save(world: NpcWorldRef) -> NpcString {
    NpcString::new(guard(|| Ok(world.enter()?.world.save()?)))
}

/// Goes on from a save, and drops the events not yet taken. On failure the world is untouched; on
/// success the last message is what could not be kept.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_restore(world: NpcWorldRef, save: NpcText) -> NpcStatus {
    status(|| {
        let mut state = world.enter()?;
        record_remarks(state.world.restore(save.read("save")?)?);
        state.unread.clear();
        Ok(())
    })
}

/// Takes over the scripts of `edited`, a newly built world, which is consumed even on failure. On
/// success the last message is what could not be kept.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_reload(world: NpcWorldRef, edited: NpcWorldRef) -> NpcStatus {
    status(|| {
        if world.0 == edited.0 || edited.0.is_null() {
            return Err(Failure::misuse("`edited` must be another world"));
        }
        let edited = edited.reclaim()?.0.into_inner();
        let edited = edited.map_err(|_| Failure::misuse(POISONED))?;
        record_remarks(world.enter()?.world.reload(edited.world)?);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_and_the_world_can_only_be_freed() {
        let world = Box::into_raw(Box::new(NpcWorld::new(World::builder().build().unwrap())));
        let broken = status(|| {
            let world = NpcWorldRef(world);
            let _state = world.enter()?;
            panic!("on purpose")
        });
        assert!(matches!(broken, NpcStatus::Error));
        assert!(matches!(npc_world_tick(NpcWorldRef(world), None, 0), NpcStatus::Error));
        assert!(matches!(npc_world_free(NpcWorldRef(world)), NpcStatus::Ok));
    }
}
