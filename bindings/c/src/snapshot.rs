//! Copies of a world's state.

use npc::Snapshot;

use crate::outcome::{NpcStatus, guard, record_remarks, required, status};
use crate::raw::NpcString;
use crate::world::NpcWorldRef;

/// A world as it was between two ticks. It never changes, it may outlive its world, and any thread
/// may read it.
pub struct NpcSnapshot(Snapshot);

/// Copies the state of the world, in a small part of the time that `npc_world_save` takes.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_snapshot(world: NpcWorldRef) -> Option<Box<NpcSnapshot>> {
    guard(|| Ok(Box::new(NpcSnapshot(world.enter()?.world.snapshot()))))
}

/// The text that `npc_world_save` would have given when the snapshot was made. Call it on another
/// thread, and the world can go on ticking meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn npc_snapshot_save(snapshot: Option<&NpcSnapshot>) -> NpcString {
    NpcString::new(guard(|| Ok(required(snapshot, "snapshot")?.0.save())))
}

/// As `npc_world_restore`, straight from a snapshot of this world or another. It also winds back
/// the numbers of tickets, so the game must forget the host actions that began after the snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_rewind(
    world: NpcWorldRef,
    snapshot: Option<&NpcSnapshot>,
) -> NpcStatus {
    status(|| {
        let mut state = world.enter()?;
        record_remarks(state.world.rewind(&required(snapshot, "snapshot")?.0)?);
        state.unread.clear();
        Ok(())
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn npc_snapshot_free(snapshot: Option<Box<NpcSnapshot>>) {
    drop(snapshot);
}
