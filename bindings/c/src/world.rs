//! A world: its ticks, its events, and saving and reloading it.

use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::sync::{Mutex, MutexGuard, TryLockError};

use npc::{Event, World};

use crate::event::NpcEvent;
use crate::game::{Callbacks, NpcGame};
use crate::outcome::{
    Failure, NpcStatus, Outcome, guard, record_remarks, required, status, verdict,
};
use crate::raw::{NpcString, NpcText};
use crate::tickets::Starting;

const IN_USE: &str = "the world is in use: call this after the callback or the tick has returned";
const POISONED: &str = "a bug in the npc library has left this world unusable";

/// Scripts, the facts that they share, and the NPCs that live by them.
pub struct NpcWorld {
    state: Mutex<State>,
    starting: Starting,
}

pub(crate) struct State {
    pub world: World,
    pub unread: VecDeque<Event>,
    /// Empty between ticks. It is kept so that a tick need not allocate a list.
    buffer: Vec<Event>,
    tick_work: u64,
}

impl NpcWorld {
    pub(crate) fn new(world: World) -> NpcWorld {
        let state = State { world, unread: VecDeque::new(), buffer: Vec::new(), tick_work: 0 };
        NpcWorld { state: Mutex::new(state), starting: Starting::default() }
    }
}

/// A world that `npc_builder_build` returned.
#[repr(transparent)]
pub struct NpcWorldRef(*mut NpcWorld);

impl NpcWorldRef {
    fn get(&self) -> Outcome<&NpcWorld> {
        // SAFETY: only a foreign caller makes this type, from null or a world not yet freed.
        required(unsafe { self.0.as_ref() }, "world")
    }

    /// Whether this is a world, and not the same one as `other`.
    pub(crate) fn is_other_than(&self, other: &NpcWorldRef) -> bool {
        !self.0.is_null() && self.0 != other.0
    }

    /// The one part of a world that can be reached while it is in use.
    pub(crate) fn starting(&self) -> Outcome<&Starting> {
        Ok(&self.get()?.starting)
    }

    /// The lock is never waited for. It turns a call from a callback or from a second thread into
    /// an error, and its poisoning keeps a world from being used after a panic.
    pub(crate) fn enter(&self) -> Outcome<MutexGuard<'_, State>> {
        self.get()?.state.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Failure::misuse(IN_USE),
            TryLockError::Poisoned(_) => Failure::misuse(POISONED),
        })
    }

    /// Takes back a world that the caller gives up, unless it is in use.
    fn reclaim(self) -> Outcome<Box<NpcWorld>> {
        if matches!(self.get()?.state.try_lock(), Err(TryLockError::WouldBlock)) {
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
        let (mut state, mut game) = (world.enter()?, Callbacks::new(&world, game)?);
        let State { world, unread, buffer, tick_work } = &mut *state;
        *tick_work = world.tick_into(&mut game, (budget > 0).then_some(budget), buffer);
        unread.extend(buffer.drain(..));
        Ok(())
    })
}

/// The oldest event not yet taken, or NULL if there is none. Events are kept until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_next_event(world: NpcWorldRef) -> Option<Box<NpcEvent>> {
    guard(|| {
        let State { world, unread, .. } = &mut *world.enter()?;
        if unread.is_empty() {
            unread.extend(world.take_events());
        }
        Ok(unread.pop_front().map(|event| Box::new(NpcEvent(event))))
    })?
}

/// The number of the last tick, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_now(world: NpcWorldRef) -> i64 {
    guard(|| Ok(world.enter()?.world.now())).unwrap_or(-1)
}

/// The inferences that the world has made so far, loading and queries included, or -1 on failure.
/// Budgets are in the same unit.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_work(world: NpcWorldRef) -> i64 {
    guard(|| Ok(i64::try_from(world.enter()?.world.work()).unwrap_or(i64::MAX))).unwrap_or(-1)
}

/// The inferences that the last `npc_world_tick` made: 0 before the first, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_tick_work(world: NpcWorldRef) -> i64 {
    guard(|| Ok(i64::try_from(world.enter()?.tick_work).unwrap_or(i64::MAX))).unwrap_or(-1)
}

/// Stores a hash of all that decides how the world goes on. Peers in lockstep compare it to see that
/// they are in step. It is the same on every platform, but may differ between versions of this library.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_checksum(
    world: NpcWorldRef,
    checksum: Option<&mut MaybeUninit<u64>>,
) -> NpcStatus {
    status(|| {
        required(checksum, "checksum")?.write(world.enter()?.world.checksum());
        Ok(())
    })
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
        if !edited.is_other_than(&world) {
            return Err(Failure::misuse("`edited` must be another world"));
        }
        let edited = edited.reclaim()?.state.into_inner();
        let edited = edited.map_err(|_| Failure::misuse(POISONED))?;
        record_remarks(world.enter()?.world.reload(edited.world)?);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::{c_char, c_void};

    use super::*;
    use crate::game::NpcAnswers;
    use crate::knowledge::npc_world_replace;
    use crate::term::NpcTerm;

    #[test]
    fn a_steady_frame_of_a_strict_world_allocates_nothing() {
        extern "C" fn answer(_: *mut c_void, _: &NpcTerm, _: &mut NpcAnswers) {}
        extern "C" fn start(_: *mut c_void, _: u64, _: &NpcTerm) {}
        extern "C" fn cancel(_: *mut c_void, _: u64) {}
        extern "C" fn provides(_: *mut c_void, _: *const c_char, _: usize) -> bool {
            true
        }
        let game = NpcGame {
            data: std::ptr::null_mut(),
            answer: Some(answer),
            start: Some(start),
            cancel: Some(cancel),
            provides: Some(provides),
        };
        let script = ":- host_predicate(sees/1).  at(ann, inn).  action hum(_).
            npc ann steps while(true, do(hum(ann))).";
        let world = World::builder().source("a.npc", script).strict(true).build().unwrap();
        let [pattern, fact] =
            ["at(ann, _)", "at(ann, inn)"].map(|text| NpcTerm(world.parse(text).unwrap()));
        let world = Box::into_raw(Box::new(NpcWorld::new(world)));
        let frame = || {
            let replaced = npc_world_replace(NpcWorldRef(world), Some(&pattern), Some(&fact));
            let ticked = npc_world_tick(NpcWorldRef(world), Some(&game), 0);
            assert!(matches!((replaced, ticked), (NpcStatus::Ok, NpcStatus::Ok)));
            assert!(NpcWorldRef(world).enter().is_ok_and(|mut own| own.unread.drain(..).len() > 0));
        };
        (0..5).for_each(|_| frame());
        assert_eq!(allocation_counter::measure(frame).count_total, 0);
        npc_world_free(NpcWorldRef(world));
    }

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
