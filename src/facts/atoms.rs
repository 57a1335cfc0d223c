//! The table that gives each atom and string of a world a number.

use hashbrown::HashTable;

use crate::term::{Atom, CONS, NIL, hash_text};

/// The number of an atom or a string in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AtomId(pub(super) u32);

macro_rules! known_atoms {
    ($($id:ident = $text:expr,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($id),* }
        impl AtomId { $(pub const $id: AtomId = AtomId(Known::$id as u32);)* }
        const KNOWN: &[&str] = &[$($text),*];
    };
}

known_atoms! {
    NIL = NIL,
    CONS = CONS,
    TRUE = "true",
    NECK = ":-",
    COMMA = ",",
    SEMICOLON = ";",
    ARROW = "->",
    SOFT_ARROW = "*->",
    CALL = "call",
    PLUS = "+",
    MINUS = "-",
    TIMES = "*",
    LESS = "<",
    EQUAL = "=",
    GREATER = ">",
}

/// What an atom costs beyond its text.
const OVERHEAD: u64 = 96;

#[derive(Clone)]
struct Entry {
    atom: Atom,
    hash: u64,
    /// How many atoms had been made before this one, or 0 for one that is kept for good.
    born: u64,
}

#[derive(Clone)]
pub(crate) struct Atoms {
    entries: Vec<Entry>,
    by_text: HashTable<u32>,
    free: Vec<u32>,
    made: u64,
    bytes: u64,
}

impl Default for Atoms {
    fn default() -> Atoms {
        let mut atoms =
            Atoms { entries: vec![], by_text: HashTable::new(), free: vec![], made: 1, bytes: 0 };
        for text in KNOWN {
            let id = atoms.add(Atom::from(*text));
            atoms.pin(id);
        }
        atoms
    }
}

impl Atoms {
    #[inline]
    pub fn find(&self, atom: &Atom) -> Option<AtomId> {
        let same = |id: &u32| self.entries[*id as usize].atom == *atom;
        self.by_text.find(atom.fingerprint(), same).map(|id| AtomId(*id))
    }

    /// Whether `atom` is a clone of the one with this number, which need not be in use.
    #[inline(always)]
    pub fn is(&self, id: AtomId, atom: &Atom) -> bool {
        self.entries.get(id.0 as usize).is_some_and(|entry| entry.atom.is_same(atom))
    }

    pub fn find_text(&self, text: &str) -> Option<AtomId> {
        let same = |id: &u32| self.entries[*id as usize].atom.as_str() == text;
        self.by_text.find(hash_text(text), same).map(|id| AtomId(*id))
    }

    /// Adds an atom that is not in the table.
    pub fn add(&mut self, atom: Atom) -> AtomId {
        let hash = atom.fingerprint();
        self.bytes += atom.len() as u64 + OVERHEAD;
        let entry = Entry { atom, hash, born: self.made };
        self.made += 1;
        let id = super::place(&mut self.entries, &mut self.free, entry);
        self.by_text.insert_unique(hash, id, |id| self.entries[*id as usize].hash);
        AtomId(id)
    }

    /// The number of `atom`, which is kept for good: compiled code may hold it.
    pub fn pinned(&mut self, atom: &Atom) -> AtomId {
        let id = self.find(atom).unwrap_or_else(|| self.add(atom.clone()));
        self.pin(id);
        id
    }

    pub fn pin(&mut self, id: AtomId) {
        self.entries[id.0 as usize].born = 0;
    }

    #[inline]
    pub fn text(&self, id: AtomId) -> &Atom {
        &self.entries[id.0 as usize].atom
    }

    /// A hash of the text, which stays the same if the atom is freed and made again.
    #[inline]
    pub(super) fn hash(&self, id: AtomId) -> u64 {
        self.entries[id.0 as usize].hash
    }

    pub fn count(&self) -> u64 {
        self.by_text.len() as u64
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// A clock that advances with each new atom.
    pub fn made(&self) -> u64 {
        self.made
    }

    /// Frees the atoms made at or after `since` that are neither pinned nor in `used`.
    pub fn sweep(&mut self, since: u64, used: impl Iterator<Item = AtomId>) {
        let mut keep = vec![false; self.entries.len()];
        for id in used {
            if let Some(kept) = keep.get_mut(id.0 as usize) {
                *kept = true;
            }
        }
        let blank = Atom::from("");
        for (id, entry) in (0u32..).zip(&mut self.entries) {
            if keep[id as usize] || entry.born < since.max(1) {
                continue;
            }
            if let Ok(found) = self.by_text.find_entry(entry.hash, |other| *other == id) {
                found.remove();
            }
            self.bytes -= entry.atom.len() as u64 + OVERHEAD;
            (entry.atom, entry.born) = (blank.clone(), 0);
            self.free.push(id);
        }
    }
}
