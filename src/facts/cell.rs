//! The tagged 64-bit word that terms are made of, on the solver's heap and in storage.

use super::AtomId;
use crate::footprint::footprints;

/// One word of a term. The low three bits are its [`Tag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell(u64);

footprints!(Cell = 8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// The address of a cell. A cell that refers to itself is an unbound variable.
    Ref = 0,
    /// The address of a functor, which its arguments follow.
    Struct = 1,
    /// The address of a head, which its tail follows.
    List = 2,
    /// The address of two integer cells that spell a float or a wide integer.
    Boxed = 3,
    Atom = 4,
    /// An integer of 61 bits.
    Int = 5,
    Str = 6,
    /// A name and an arity. With arity 0 it is a row's reference to a stored value.
    Functor = 7,
}

impl Cell {
    pub const NIL: Cell = Cell::atom(AtomId::NIL);
    /// In a row, an argument that holds a variable. In a key, one that is not known.
    pub const ANY: Cell = Cell::value(u32::MAX);
    /// In a key, an argument that equals no stored value.
    pub const NOTHING: Cell = Cell::value(u32::MAX - 1);
    /// The most arguments that a functor can count.
    pub const MAX_ARITY: usize = (1 << 29) - 1;

    #[inline(always)]
    pub fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Ref,
            1 => Tag::Struct,
            2 => Tag::List,
            3 => Tag::Boxed,
            4 => Tag::Atom,
            5 => Tag::Int,
            6 => Tag::Str,
            _ => Tag::Functor,
        }
    }

    #[inline(always)]
    pub const fn pointer(tag: Tag, address: usize) -> Cell {
        Cell((address as u64) << 3 | tag as u64)
    }

    #[inline(always)]
    pub fn is_pointer(self) -> bool {
        self.0 & 4 == 0
    }

    #[inline(always)]
    pub fn is_ref(self) -> bool {
        self.0 & 7 == 0
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.0 & 7 == Tag::Int as u64
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// The same cell in a copy of its term that starts `offset` cells later.
    #[inline(always)]
    pub fn shifted(self, offset: usize) -> Cell {
        Cell(self.0 + if self.is_pointer() { (offset as u64) << 3 } else { 0 })
    }

    pub const fn atom(id: AtomId) -> Cell {
        Cell((id.0 as u64) << 32 | Tag::Atom as u64)
    }

    pub const fn string(id: AtomId) -> Cell {
        Cell((id.0 as u64) << 32 | Tag::Str as u64)
    }

    pub const fn functor(name: AtomId, arity: usize) -> Cell {
        Cell((name.0 as u64) << 32 | (arity as u64) << 3 | Tag::Functor as u64)
    }

    /// The text of an atom or a string, or the name of a functor.
    #[inline(always)]
    pub fn name(self) -> AtomId {
        AtomId((self.0 >> 32) as u32)
    }

    /// The arity of a functor, or 0 for an atom.
    #[inline(always)]
    pub fn arity(self) -> usize {
        (self.0 as u32 >> 3) as usize
    }

    /// The atom that this cell keeps in use, if any.
    #[inline]
    pub fn atom_used(self) -> Option<AtomId> {
        match self.tag() {
            Tag::Atom | Tag::Str => Some(self.name()),
            Tag::Functor if self.arity() > 0 => Some(self.name()),
            _ => None,
        }
    }

    /// `value` as one cell, if it fits in one.
    #[inline(always)]
    pub fn small(value: i64) -> Option<Cell> {
        (value << 3 >> 3 == value).then_some(Cell((value << 3) as u64 | Tag::Int as u64))
    }

    /// An integer cell for an address or a count.
    #[inline(always)]
    pub const fn count(value: usize) -> Cell {
        Cell::pointer(Tag::Int, value)
    }

    #[inline(always)]
    pub fn int(self) -> i64 {
        self.0 as i64 >> 3
    }

    /// A reference to the stored value with this number.
    pub(super) const fn value(id: u32) -> Cell {
        Cell::functor(AtomId(id), 0)
    }

    /// For a cell of a row, the number of the stored value that it refers to.
    #[inline]
    pub(super) fn value_id(self) -> Option<usize> {
        let id = self.name().0;
        (self.0 & 7 == Tag::Functor as u64 && id < u32::MAX - 1).then_some(id as usize)
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        self.0
    }
}

impl From<i32> for Cell {
    #[inline(always)]
    fn from(value: i32) -> Cell {
        Cell((i64::from(value) << 3) as u64 | Tag::Int as u64)
    }
}

/// Fills `to` from the start of `from`. Most runs are so short that a call to copy costs more.
#[inline(always)]
pub(crate) fn copy_few(to: &mut [Cell], from: &[Cell]) {
    match to.len() {
        0 => {}
        1 => to[0] = from[0],
        2 => to[..2].copy_from_slice(&from[..2]),
        3 => (to[0], to[1], to[2]) = (from[0], from[1], from[2]),
        4 => (to[0], to[1], to[2], to[3]) = (from[0], from[1], from[2], from[3]),
        count => to.copy_from_slice(&from[..count]),
    }
}
