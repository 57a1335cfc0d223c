//! Saved worlds: in files, and in memory for going back.

use std::collections::VecDeque;
use std::path::Path;

use npc::World;

use crate::console::Console;
use crate::failure::Failure;
use crate::files;

/// The oldest snapshots are dropped to stay within these.
const MOST_SNAPSHOTS: usize = 1_000;
const MOST_BYTES: usize = 256 << 20;

pub fn write(world: &mut World, path: &Path) -> Result<(), Failure> {
    files::write_atomically(path, &world.save()?)
}

/// For a name typed at a prompt, where a slip is easy: it replaces no file but an earlier save.
pub fn write_carefully(world: &mut World, path: &Path) -> Result<(), Failure> {
    if path.is_file() {
        let start = files::read(path, 200)?;
        if !start.is_empty() && !String::from_utf8_lossy(&start).contains("npc-save") {
            let message = format!("{} exists, and is not a saved world", path.display());
            return Err(Failure::new("cannot-write", message, "choose another name"));
        }
    }
    write(world, path)
}

/// Replaces the state of `world` by that in a file, or leaves it untouched.
pub fn read(world: &mut World, path: &Path, console: &mut Console) -> Result<(), Failure> {
    let bytes = files::read(path, world.limits().world_bytes.max(1 << 30))?;
    let text = npc::decode(&path.to_string_lossy(), &bytes)?;
    match world.restore(&text) {
        Ok(losses) => console.diagnostics(&losses),
        Err(error) => {
            let message = format!("cannot load {}: {}", path.display(), error.message());
            return Err(Failure::new(error.code(), message, error.help_text().unwrap_or_default()));
        }
    }
    Ok(())
}

/// A world as it was at some tick.
pub struct Snapshot {
    pub tick: i64,
    pub save: String,
}

impl Snapshot {
    pub fn of(world: &mut World) -> Result<Snapshot, Failure> {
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
