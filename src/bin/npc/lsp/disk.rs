//! The files that checks read from the disk, and whether they have changed since.
//!
//! The server looks for itself, because many editors cannot report changes, or do not by default.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use npc::Limits;

use crate::files::{self, Stamp};

#[derive(Default)]
pub struct Disk {
    files: RefCell<BTreeMap<String, Stamp>>,
    /// The scripts that each folder had.
    folders: RefCell<BTreeMap<PathBuf, Vec<PathBuf>>>,
}

impl Disk {
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        // The stamp comes first, so that a change made during the reading is still noticed.
        self.files.borrow_mut().entry(name.to_owned()).or_insert_with(|| Stamp::of(name.as_ref()));
        let metadata = fs::metadata(name)?;
        // A pipe or a device could block the server for ever.
        if !metadata.is_file() || metadata.len() > Limits::default().source_bytes {
            return Err(io::Error::other("it is no ordinary file, or too large a one"));
        }
        fs::read(name)
    }

    pub fn scripts_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut folders = self.folders.borrow_mut();
        folders.entry(folder.to_owned()).or_insert_with(|| listing(folder)).clone()
    }

    /// Whether anything that was read or listed, or found missing, is now different.
    pub fn has_changed(&self) -> bool {
        self.files.borrow().values().any(|stamp| *stamp != Stamp::of(&stamp.path))
            || self.folders.borrow().iter().any(|(folder, scripts)| *scripts != listing(folder))
    }
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    files::scripts_in(folder).unwrap_or_default()
}
