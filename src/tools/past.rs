//! Saved worlds in memory, for `undo` and `:back`.

use std::collections::VecDeque;

use crate::diagnostic::Diagnostic;
use crate::world::World;

/// The oldest snapshots are dropped to stay within these.
const MOST_SNAPSHOTS: usize = 1_000;
const MOST_BYTES: usize = 256 << 20;

/// A world as it was at some tick.
pub struct Snapshot {
    pub tick: i64,
    pub save: String,
}

impl Snapshot {
    pub fn of(world: &mut World) -> Result<Snapshot, Diagnostic> {
        Ok(Snapshot { tick: world.now(), save: world.save()? })
    }
}

/// Recent snapshots, oldest first.
#[derive(Default)]
pub struct Past {
    snapshots: VecDeque<Snapshot>,
    bytes: usize,
}

impl Past {
    pub fn push(&mut self, snapshot: Snapshot) {
        while (self.snapshots.len() >= MOST_SNAPSHOTS || self.bytes > MOST_BYTES)
            && let Some(oldest) = self.snapshots.pop_front()
        {
            self.bytes -= oldest.save.len();
        }
        self.bytes += snapshot.save.len();
        self.snapshots.push_back(snapshot);
    }

    pub fn pop(&mut self) -> Option<Snapshot> {
        self.snapshots.pop_back().inspect(|newest| self.bytes -= newest.save.len())
    }

    pub fn earliest_tick(&self) -> Option<i64> {
        self.snapshots.front().map(|oldest| oldest.tick)
    }
}
