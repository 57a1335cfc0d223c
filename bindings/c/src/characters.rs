//! NPCs and the player.

use npc::{Queue, Term};

use crate::game::{Callbacks, NpcGame};
use crate::outcome::{Failure, NpcStatus, guard, record_remarks, refuse, status, verdict};
use crate::raw::NpcString;
use crate::term::{NpcTerm, boxed, given};
use crate::world::NpcWorldRef;

/// The list of the NPCs, in the order of their turns.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_npcs(world: NpcWorldRef) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::list(world.enter()?.world.npcs())))
}

/// Adds an NPC that runs `steps`, a step or a list of them, from the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_spawn(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
    steps: Option<&NpcTerm>,
) -> NpcStatus {
    status(|| Ok(world.enter()?.world.spawn(given(npc, "npc")?, given(steps, "steps")?)?))
}

/// Removes an NPC. No if there was none.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_despawn(world: NpcWorldRef, npc: Option<&NpcTerm>) -> NpcStatus {
    verdict(|| Ok(world.enter()?.world.despawn(given(npc, "npc")?)))
}

/// Moves an NPC to the world `to`, where it goes on from the next tick. On failure neither world
/// changes; on success the last message is what could not be kept.
///
/// The NPC takes its queues, plans, buffer and timers, and the facts that have its name as an
/// argument. A fact that names several NPCs belongs to the first. A host action that it was doing is
/// cancelled in `world` and starts again in `to`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_move_npc(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
    to: NpcWorldRef,
) -> NpcStatus {
    status(|| {
        let mut from = world.enter()?;
        if !to.is_other_than(&world) {
            return Err(Failure::misuse("`to` must be another world"));
        }
        record_remarks(from.world.move_npc(given(npc, "npc")?, &mut to.enter()?.world)?);
        Ok(())
    })
}

/// Puts an event in an NPC's sensory buffer, or in every NPC's if `npc` is a variable.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_notify(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
    event: Option<&NpcTerm>,
) -> NpcStatus {
    status(|| Ok(world.enter()?.world.notify(given(npc, "npc")?, given(event, "event")?)?))
}

/// Has an NPC run `steps` before anything else. One that does not exist is spawned.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_order(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
    steps: Option<&NpcTerm>,
) -> NpcStatus {
    status(|| Ok(world.enter()?.world.order(given(npc, "npc")?, given(steps, "steps")?)?))
}

/// An NPC's queues, the highest first, as a list of `queue(Goal, Priority, Running, Plan, Steps)`.
/// `Running` is a list of the action under way, if any; `Plan` and `Steps` are what is to come.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_queues(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
) -> Option<Box<NpcTerm>> {
    let describe = |queue: Queue| {
        let lists = [Term::list(queue.action), Term::list(queue.plan), Term::list(queue.steps)];
        Term::compound("queue", [queue.goal, queue.priority.into()].into_iter().chain(lists))
    };
    boxed(|| {
        let queues = world.enter()?.world.queues(given(npc, "npc")?);
        Ok(Term::list(queues.into_iter().map(describe)))
    })
}

/// Does an action for the player, as the last move of the tick that has just run. If it is not
/// possible the answer is no, and the last message is why. `game` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_perform(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    action: Option<&NpcTerm>,
) -> NpcStatus {
    verdict(|| {
        let (action, mut game) = (given(action, "action")?, Callbacks::new(&world, game)?);
        let result = world.enter()?.world.perform(&mut game, action);
        Ok(result.is_ok() || refuse(result.err()))
    })
}

/// Whether the player's action is still under way.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_is_performing(world: NpcWorldRef) -> NpcStatus {
    verdict(|| Ok(world.enter()?.world.is_performing()))
}

/// Why an NPC is doing what it does, as indented lines.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_why(world: NpcWorldRef, npc: Option<&NpcTerm>) -> NpcString {
    NpcString::new(guard(|| Ok(world.enter()?.world.why(given(npc, "npc")?)?.to_string())))
}

/// Why an NPC is not following a goal, doing an action or making a condition true. `game` may be
/// NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_why_not(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    npc: Option<&NpcTerm>,
    thing: Option<&NpcTerm>,
) -> NpcString {
    NpcString::new(guard(|| {
        let (npc, thing) = (given(npc, "npc")?, given(thing, "thing")?);
        let reason =
            world.enter()?.world.why_not(&mut Callbacks::new(&world, game)?, npc, thing)?;
        Ok(reason.to_string())
    }))
}
