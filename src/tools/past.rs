//! Snapshots of a world, for `undo` and `:back`.

use std::collections::VecDeque;

use crate::world::Snapshot;

/// The oldest snapshots are dropped to stay within these.
const MOST_SNAPSHOTS: usize = 1_000;
const MOST_BYTES: u64 = 256 << 20;

/// Recent snapshots, oldest first.
#[derive(Default)]
pub struct Past {
    snapshots: VecDeque<Snapshot>,
    bytes: u64,
}

impl Past {
    pub fn push(&mut self, snapshot: Snapshot) {
        while (self.snapshots.len() >= MOST_SNAPSHOTS || self.bytes > MOST_BYTES)
            && let Some(oldest) = self.snapshots.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
        self.bytes += snapshot.bytes();
        self.snapshots.push_back(snapshot);
    }

    pub fn pop(&mut self) -> Option<Snapshot> {
        self.snapshots.pop_back().inspect(|newest| self.bytes -= newest.bytes())
    }

    pub fn earliest_tick(&self) -> Option<i64> {
        self.snapshots.front().map(Snapshot::now)
    }
}
