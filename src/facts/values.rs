//! The ground compound terms and wide numbers that rows hold, each stored once.
//!
//! A value is a run of cells whose first is the term and whose addresses count from that cell.
//! Equal terms are laid out alike, so a row compares them by number.

use hashbrown::HashTable;

use super::{Atoms, Cell};
use crate::term::mix;

#[derive(Clone, Default)]
pub(crate) struct Values {
    entries: Vec<Entry>,
    by_cells: HashTable<u32>,
    free: Vec<u32>,
    bytes: u64,
}

#[derive(Clone, Default)]
struct Entry {
    cells: Box<[Cell]>,
    hash: u64,
    holders: u64,
}

/// A hash of a term's cells that does not depend on how atoms are numbered.
#[inline]
pub(crate) fn stable_hash(cells: &[Cell], atoms: &Atoms) -> u64 {
    cells.iter().fold(0, |hash, cell| match cell.atom_used() {
        Some(id) => mix(hash, atoms.hash(id) ^ u64::from(cell.bits() as u32)),
        None => mix(hash, cell.bits()),
    })
}

fn weight(cells: &[Cell]) -> u64 {
    8 * cells.len() as u64 + 56
}

impl Values {
    #[inline]
    pub fn find(&self, cells: &[Cell], hash: u64) -> Option<Cell> {
        let same = |id: &u32| *self.entries[*id as usize].cells == *cells;
        self.by_cells.find(hash, same).map(|id| Cell::value(*id))
    }

    /// Stores the value if it is new, and counts one more holder of it.
    pub fn hold(&mut self, cells: &[Cell], hash: u64) -> Cell {
        if let Some(found) = self.find(cells, hash) {
            self.entries[found.name().0 as usize].holders += 1;
            return found;
        }
        self.bytes += weight(cells);
        let entry = Entry { cells: cells.into(), hash, holders: 1 };
        let id = super::place(&mut self.entries, &mut self.free, entry);
        self.by_cells.insert_unique(hash, id, |id| self.entries[*id as usize].hash);
        Cell::value(id)
    }

    /// Counts one holder fewer of each value among these cells of a row.
    #[inline]
    pub fn release(&mut self, row: &[Cell]) {
        for id in row.iter().filter_map(|cell| cell.value_id()) {
            self.entries[id].holders -= 1;
            if self.entries[id].holders == 0 {
                self.forget(id);
            }
        }
    }

    fn forget(&mut self, id: usize) {
        let entry = std::mem::take(&mut self.entries[id]);
        if let Ok(found) = self.by_cells.find_entry(entry.hash, |other| *other as usize == id) {
            found.remove();
        }
        self.bytes -= weight(&entry.cells);
        self.free.push(id as u32);
    }

    /// The cells of the value that a cell of a row refers to, if it refers to one.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<&[Cell]> {
        cell.value_id().map(|id| &*self.entries[id].cells)
    }

    /// The [`stable_hash`] of the argument that a cell of a row stands for.
    #[inline]
    pub fn hash(&self, cell: Cell, atoms: &Atoms) -> u64 {
        cell.value_id().map_or_else(|| stable_hash(&[cell], atoms), |id| self.entries[id].hash)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.entries.iter().flat_map(|entry| &entry.cells)
    }
}
