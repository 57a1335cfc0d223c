//! Reading scripts through Godot, so that they come from the pack in an exported game.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

use godot::classes::FileAccess;
use godot::prelude::*;

/// Each file that a load asked for, with what it held. One that was missing may yet be made.
#[derive(Default)]
pub struct Files(BTreeMap<String, Option<Vec<u8>>>);

impl Files {
    pub fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let bytes = contents(path);
        self.0.insert(path.to_owned(), bytes.clone());
        bytes.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    /// Reads for the scripts `roots`. These may be mods, so the player's other files are closed to them.
    pub fn include(&mut self, roots: &[String], path: &str) -> io::Result<Vec<u8>> {
        let folders = roots.iter().filter_map(|root| root.rfind('/').map(|end| &root[..=end]));
        let mut rests = folders.chain(["res://"]).filter_map(|folder| path.strip_prefix(folder));
        if !rests.any(|rest| rest.split(['/', '\\']).all(|part| part != "..")) {
            return Err(io::Error::other(
                "it is outside res:// and the folders of the world's files",
            ));
        }
        self.read(path)
    }

    pub fn found(self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.0.into_iter().filter_map(|(path, bytes)| Some((path, bytes?)))
    }

    /// A hash of the files that have changed since they were read, or 0 if none has. Their times
    /// would not do, as Godot gives those in whole seconds.
    pub fn edits(&self) -> i64 {
        let now = self.0.iter().map(|(path, old)| (path, old, contents(path)));
        let edits: Vec<_> = now.filter(|(_, old, new)| *old != new).collect();
        let mut hasher = DefaultHasher::new();
        edits.hash(&mut hasher);
        if edits.is_empty() { 0 } else { hasher.finish() as i64 }
    }
}

fn contents(path: &str) -> Option<Vec<u8>> {
    let path: GString = crate::variants::text(path);
    FileAccess::file_exists(&path).then(|| FileAccess::get_file_as_bytes(&path).to_vec())
}
