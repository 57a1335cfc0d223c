//! Chains of rows: a table's rows in order, and those that agree in some columns.

use hashbrown::HashTable;

use super::Cell;
use crate::term::mix;

/// The end of a chain.
pub(crate) const END: u32 = u32::MAX;

/// A set of columns, as bits. Only the first 32 columns are ever keys.
pub(crate) type Columns = u32;

/// The members of a set of columns, from the left.
#[inline(always)]
pub(crate) fn each_column(mut columns: Columns) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (columns != 0).then(|| columns.trailing_zeros() as usize);
        columns &= columns.wrapping_sub(1);
        column
    })
}

/// The set of the first `count` columns, or of all that can be keys.
#[inline(always)]
pub(crate) fn first_columns(count: usize) -> Columns {
    ((1u64 << count.min(Columns::BITS as usize)) - 1) as Columns
}

/// A row's neighbours in one chain.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub previous: u32,
    pub next: u32,
}

/// A doubly linked list of rows, whose links are kept by row number.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub first: u32,
    pub last: u32,
    pub len: u32,
}

impl Chain {
    pub const EMPTY: Chain = Chain { first: END, last: END, len: 0 };

    #[inline(always)]
    pub fn add(&mut self, links: &mut Vec<Link>, row: u32, at_front: bool) {
        let (previous, next) = if at_front { (END, self.first) } else { (self.last, END) };
        if links.len() <= row as usize {
            links.resize(row as usize + 1, Link { previous: END, next: END });
        }
        links[row as usize] = Link { previous, next };
        self.join(links, (previous, row), (next, row));
        self.len += 1;
    }

    #[inline(always)]
    pub fn remove(&mut self, links: &mut [Link], row: u32) {
        let Link { previous, next } = links[row as usize];
        self.join(links, (previous, next), (next, previous));
        self.len -= 1;
    }

    /// As [`Chain::remove`] and then [`Chain::add`] at the end.
    #[inline(always)]
    pub fn move_to_end(&mut self, links: &mut [Link], row: u32) {
        let Link { previous, next } = links[row as usize];
        // The last row has no next, and the first no previous.
        let Some(after) = links.get_mut(next as usize) else { return };
        after.previous = previous;
        *links.get_mut(previous as usize).map_or(&mut self.first, |link| &mut link.next) = next;
        links[self.last as usize].next = row;
        links[row as usize] = Link { previous: self.last, next: END };
        self.last = row;
    }

    /// Gives one row a new successor and another a new predecessor.
    #[inline(always)]
    fn join(&mut self, links: &mut [Link], forward: (u32, u32), backward: (u32, u32)) {
        *links.get_mut(forward.0 as usize).map_or(&mut self.first, |link| &mut link.next) =
            forward.1;
        *links.get_mut(backward.0 as usize).map_or(&mut self.last, |link| &mut link.previous) =
            backward.1;
    }
}

/// A table's rows, chained by the hash of some of their columns.
#[derive(Clone)]
pub(super) struct Index {
    pub columns: Columns,
    buckets: HashTable<(u32, Chain)>,
    /// The rows with a variable in one of the columns, which any key may match.
    pub open: Chain,
    pub links: Vec<Link>,
}

/// Spreads a bucket's 32 bits over the 64 that the hash table wants.
#[inline(always)]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Things are mostly looked up in the order in which they were numbered or named, so each four
/// neighbours in that order get buckets side by side, in one line of the cache. The hash leaves out
/// the bits of the first key that tell those four apart, and [`end_hash`] puts them back.
#[inline(always)]
fn begin_hash(first: Cell) -> u64 {
    (first.bits() & !(3 << 3 | 3 << 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn end_hash(first: Cell, hash: u64) -> u32 {
    let neighbour = (first.bits() >> 3 ^ first.bits() >> 32) as u32 & 3;
    (hash >> 32) as u32 ^ (hash >> 49) as u32 ^ neighbour ^ neighbour << 30
}

impl Index {
    pub fn new(columns: Columns) -> Index {
        Index { columns, buckets: HashTable::new(), open: Chain::EMPTY, links: Vec::new() }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn hash(&self, cells: &[Cell]) -> Option<u32> {
        let part = |column: usize| Some(cells[column]).filter(|cell| *cell != Cell::ANY);
        let first = part(self.columns.trailing_zeros() as usize)?;
        let mut hash = begin_hash(first);
        for column in each_column(self.columns & (self.columns - 1)) {
            hash = mix(hash, part(column)?.bits());
        }
        Some(end_hash(first, hash))
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> Chain {
        self.buckets.find(widen(hash), |own| own.0 == hash).map_or(Chain::EMPTY, |bucket| bucket.1)
    }

    /// As [`Index::chain`], for an index of one column.
    #[inline(always)]
    pub fn chain_of(&self, key: Cell) -> Chain {
        self.bucket(end_hash(key, begin_hash(key)))
    }

    /// The rows that may equal `key` in this index's columns, apart from the open ones.
    #[inline(always)]
    pub fn chain(&self, key: &[Cell]) -> Chain {
        self.hash(key).map_or(Chain::EMPTY, |hash| self.bucket(hash))
    }

    /// Whether no other row can agree with this one in the index's columns.
    #[inline(always)]
    pub fn is_alone(&self, row: u32) -> bool {
        let Link { previous, next } = self.links[row as usize];
        previous == END && next == END
    }

    /// Makes a row whose cells change the last of its new chain.
    #[inline(never)]
    pub fn refile(&mut self, row: u32, old: &[Cell], new: &[Cell]) {
        self.remove(row, old);
        self.add(row, new, false);
    }

    #[inline]
    pub fn add(&mut self, row: u32, cells: &[Cell], at_front: bool) {
        let chain = match self.hash(cells) {
            None => &mut self.open,
            Some(hash) => {
                let entry = self.buckets.entry(widen(hash), |b| b.0 == hash, |b| widen(b.0));
                &mut entry.or_insert((hash, Chain::EMPTY)).into_mut().1
            }
        };
        chain.add(&mut self.links, row, at_front);
    }

    #[inline]
    pub fn remove(&mut self, row: u32, cells: &[Cell]) {
        let Some(hash) = self.hash(cells) else {
            return self.open.remove(&mut self.links, row);
        };
        if let Ok(mut bucket) = self.buckets.find_entry(widen(hash), |bucket| bucket.0 == hash) {
            bucket.get_mut().1.remove(&mut self.links, row);
            if bucket.get().1.len == 0 {
                bucket.remove();
            }
        }
    }
}
