//! The ground compound terms and wide numbers that rows hold, each stored once.
//!
//! A value is a run of cells whose first is the term and whose addresses count from that cell.
//! Equal terms are laid out alike, so a row compares them by number.

use hashbrown::HashTable;

use super::{Atoms, Cell};
use crate::term::{Term, mix};

#[derive(Clone, Default)]
pub(crate) struct Values {
    entries: Vec<Entry>,
    by_cells: HashTable<u32>,
    free: Vec<u32>,
    bytes: u64,
    /// The values that were stored with no row to hold them, and their bytes.
    lent: Vec<Cell>,
    lent_bytes: u64,
}

#[derive(Clone, Default)]
struct Entry {
    cells: Box<[Cell]>,
    hash: u64,
    holders: u64,
    /// The value as an owned term, once one has been wanted.
    term: Option<Term>,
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
        let entry = Entry { cells: cells.into(), hash, holders: 1, term: None };
        let id = super::place(&mut self.entries, &mut self.free, entry);
        self.by_cells.insert_unique(hash, id, |id| self.entries[*id as usize].hash);
        Cell::value(id)
    }

    /// Whether this key, which need not be in use, stands for the functor with these atomic arguments.
    #[inline(always)]
    pub fn is_compound(&self, key: Cell, functor: Cell, args: &[Cell]) -> bool {
        match key.value_id().and_then(|id| self.entries.get(id)).map(|entry| &*entry.cells) {
            Some([_, own, rest @ ..]) => {
                *own == functor
                    && rest.len() == args.len()
                    && rest.iter().zip(args).all(|(a, b)| a == b)
            }
            _ => false,
        }
    }

    /// The value's key. If it is new, it is stored until [`Values::recall`].
    #[inline]
    pub fn lend(&mut self, cells: &[Cell], hash: u64) -> Cell {
        self.find(cells, hash).unwrap_or_else(|| {
            let key = self.hold(cells, hash);
            self.lent.push(key);
            self.lent_bytes += weight(cells);
            key
        })
    }

    #[cold]
    pub fn recall(&mut self) {
        let lent = std::mem::take(&mut self.lent);
        self.release(&lent);
        self.lent_bytes = 0;
    }

    #[inline(always)]
    pub fn lent_bytes(&self) -> u64 {
        self.lent_bytes
    }

    /// Counts one more holder of each value among these cells of a row.
    #[inline(always)]
    pub fn hold_all(&mut self, row: &[Cell]) {
        for id in row.iter().filter_map(|cell| cell.value_id()) {
            self.entries[id].holders += 1;
        }
    }

    /// The value as a term, if [`Values::share`] has given it one.
    #[inline(always)]
    pub fn term(&self, key: Cell) -> Option<&Term> {
        self.entries.get(key.value_id()?)?.term.as_ref()
    }

    /// Makes `term`, which equals the value, and the value's own term clones of one another.
    pub fn share(&mut self, key: Cell, term: &mut Term) {
        match key.value_id().map(|id| &mut self.entries[id].term) {
            Some(Some(own)) => *term = own.clone(),
            Some(own) => *own = Some(term.clone()),
            None => {}
        }
    }

    /// Whether `term` is a clone of the term of this key, which need not be in use.
    #[inline(always)]
    pub fn is(&self, key: Cell, term: &Term) -> bool {
        match (self.term(key), term) {
            (Some(Term::Compound(own)), Term::Compound(other)) => own.is_same(other),
            (Some(own @ (Term::Int(_) | Term::Float(_))), _) => own == term,
            _ => false,
        }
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

    /// About how many bytes the values take, but for those on loan.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes - self.lent_bytes
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.entries.iter().flat_map(|entry| &entry.cells)
    }
}
