//! The files in the editor.

use std::io;

use npc::{Builder, Limits, World};
use serde::Deserialize;

/// A tab has less memory than a game, and the history needs some too.
const MOST_WORLD_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// The first file is the script, and the others are there for it to include.
#[derive(Deserialize)]
pub struct Project {
    pub title: String,
    pub files: Vec<File>,
}

impl Project {
    /// A builder that can read the files, and has no script yet.
    pub fn builder(&self) -> Builder<'_> {
        let mut limits = Limits::default();
        limits.world_bytes = MOST_WORLD_BYTES;
        World::builder().limits(limits).loader(|path| {
            let file = self.files.iter().find(|file| file.name == path);
            let missing = || io::Error::new(io::ErrorKind::NotFound, "no tab has that name");
            file.map(|file| file.text.clone().into_bytes()).ok_or_else(missing)
        })
    }

    pub fn builder_with_script(&self) -> Builder<'_> {
        self.files.first().map_or(self.builder(), |file| self.builder().file(&file.name))
    }
}
