//! Saved worlds in files.

use std::path::Path;

use npc::World;

use crate::console::Console;
use crate::failure::Failure;
use crate::files;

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
        Ok(losses) => console.draw(&losses),
        Err(error) => {
            let message = format!("cannot load {}: {}", path.display(), error.message());
            return Err(Failure::new(error.code(), message, error.help_text().unwrap_or_default()));
        }
    }
    Ok(())
}
