//! A snapshot of each recent tick, so that the world can go to any of them.

use std::collections::BTreeMap;

use npc::{Snapshot, World};

/// The oldest snapshots are dropped to stay within this.
const MOST_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub struct History {
    /// By tick, each with its size.
    snapshots: BTreeMap<i64, (Snapshot, u64)>,
    bytes: u64,
}

impl History {
    /// Keeps the present tick. That is done as the world leaves it, as the player acts after the NPCs.
    pub fn keep(&mut self, world: &World) {
        let snapshot = world.snapshot();
        let bytes = snapshot.bytes();
        self.bytes += bytes;
        if let Some((_, replaced)) = self.snapshots.insert(world.now(), (snapshot, bytes)) {
            self.bytes -= replaced;
        }
        while self.bytes > MOST_BYTES
            && self.snapshots.len() > 1
            && let Some((_, (_, oldest))) = self.snapshots.pop_first()
        {
            self.bytes -= oldest;
        }
    }

    /// Drops the ticks after `tick`, which are about to happen afresh.
    pub fn cut(&mut self, tick: i64) {
        let later = self.snapshots.split_off(&(tick + 1));
        self.bytes -= later.values().map(|(_, bytes)| bytes).sum::<u64>();
    }

    /// The snapshot of `tick`, or else the nearest one.
    pub fn nearest(&self, tick: i64) -> Option<&Snapshot> {
        let found = self.snapshots.range(tick..).next().or(self.snapshots.last_key_value());
        found.map(|(_, (snapshot, _))| snapshot)
    }
}
