//! Who has how much of a tick: what a budget has put off, and what the host holds back.

use npc::Term;

use crate::outcome::{NpcStatus, status};
use crate::term::{NpcTerm, boxed, given};
use crate::world::NpcWorldRef;

/// The list of the NPCs whose turn a budget has put off, in the order in which they will have it.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_missed(world: NpcWorldRef) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::list(world.enter()?.world.missed().cloned())))
}

/// The list of the NPCs whose search for a plan a budget has paused or has not yet let start. The
/// one that has waited longest comes first.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_searching(world: NpcWorldRef) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::list(world.enter()?.world.searching().cloned())))
}

/// Gives an NPC a turn only once in every `ticks` ticks. 1 is the usual pace, and 0 pauses it.
///
/// Events wait in the NPC's buffer, and it keeps its claims and its running action. An action's
/// `takes` counts turns, so it lasts longer, while `sleep` still counts ticks. The pace is saved.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_set_pace(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
    ticks: u32,
) -> NpcStatus {
    status(|| Ok(world.enter()?.world.set_pace(given(npc, "npc")?, ticks)?))
}
