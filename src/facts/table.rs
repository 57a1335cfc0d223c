//! The clauses of one predicate, as rows in order, with indexes made as look-ups need them.

use super::index::{Chain, Columns, END, Index, Link, each_column};
use super::{Cell, Values};
use crate::term::Node;

/// A chain no longer than this is scanned rather than indexed further.
const SHORT: u32 = 8;
/// Enough for every set of columns of a predicate with five arguments.
const MOST_INDEXES: usize = 31;
/// The generation in which nothing is ever born and nothing dies.
pub(super) const NEVER: u64 = u64::MAX;

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub arity: usize,
    /// `arity` cells for each row: atomic terms, stored values and [`Cell::ANY`].
    cells: Vec<Cell>,
    pub(super) rows: Vec<Row>,
    free: Vec<u32>,
    order: Order,
    indexes: Vec<Index>,
    /// How many rows are really there now.
    pub live: u32,
    /// How many of those are rules, or facts with variables.
    pub open: u32,
    /// How many of those are rules.
    pub rules: u32,
    /// No stored value in any real row has ever had more cells than this.
    pub widest: usize,
    /// Rows that are gone but that a running goal may reach, each with the horizon that held it.
    pub(super) lingering: Vec<(u32, u64)>,
}

#[derive(Clone)]
struct Order {
    chain: Chain,
    links: Vec<Link>,
    added: i64,
    /// Whether a row has been put first since the table was last measured, so that new rows need not be last.
    has_row_in_front: bool,
}

impl Default for Order {
    fn default() -> Order {
        Order { chain: Chain::EMPTY, links: Vec::new(), added: 0, has_row_in_front: false }
    }
}

#[derive(Clone)]
pub(crate) struct Row {
    /// The row is there from generation `born` up to, but not in, generation `died`.
    pub(super) born: u64,
    pub(super) died: u64,
    rank: i64,
    /// Whether the imagined world has this row, where it says.
    pub imagined: Option<bool>,
    pub clause: Option<Box<Clause>>,
}

/// The whole of a rule, or of a fact with variables.
#[derive(Clone)]
pub(crate) struct Clause {
    /// `Head :- Body`, with addresses that count from the first cell.
    pub cells: Box<[Cell]>,
    pub is_rule: bool,
    /// The clause as it was written, if it was loaded rather than asserted.
    pub source: Option<Node>,
    /// The address of its code, once that is compiled.
    pub code: Option<u32>,
}

/// Which world a look-up reads.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub generation: u64,
    pub imagining: bool,
}

/// A place in a look-up. It walks two chains, keyed rows and open ones, merged in table order.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// The index that it walks, or [`END`] for the whole table.
    pub index: u32,
    pub keyed: u32,
    pub open: u32,
}

impl Cursor {
    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.keyed == END && self.open == END
    }
}

impl Row {
    #[inline(always)]
    pub fn is_seen(&self, sight: Sight) -> bool {
        match self.imagined {
            Some(there) if sight.imagining => there,
            _ => self.born <= sight.generation && sight.generation < self.died,
        }
    }

    /// The generation in which it was added, which no other row shares.
    pub fn born(&self) -> u64 {
        self.born
    }

    pub fn is_live(&self) -> bool {
        self.born != NEVER && self.died == NEVER
    }

    /// Whether only an imagined world has ever had it.
    pub fn is_ghost(&self) -> bool {
        self.born == NEVER
    }

    pub fn is_rule(&self) -> bool {
        self.clause.as_ref().is_some_and(|clause| clause.is_rule)
    }
}

impl Table {
    pub(super) fn new(arity: usize) -> Table {
        Table { arity, ..Table::default() }
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &Row {
        &self.rows[row as usize]
    }

    pub fn row_mut(&mut self, row: u32) -> &mut Row {
        &mut self.rows[row as usize]
    }

    #[inline(always)]
    pub fn cells(&self, row: u32) -> &[Cell] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }

    /// Every row in order, those that are gone or imagined included.
    fn chained(&self) -> impl Iterator<Item = u32> {
        let known = |row: u32| (row != END).then_some(row);
        let next = move |row: &u32| known(self.order.links[*row as usize].next);
        std::iter::successors(known(self.order.chain.first), next)
    }

    /// The rows that are really there now, in order.
    pub fn live_rows(&self) -> impl Iterator<Item = u32> {
        self.chained().filter(|row| self.row(*row).is_live())
    }

    /// Starts a look-up of the rows that equal `key` in the `known` columns.
    #[inline(always)]
    pub fn open(&mut self, key: &[Cell], known: Columns) -> Cursor {
        let whole = Cursor { index: END, keyed: self.order.chain.first, open: END };
        if known == 0 || self.order.chain.len <= SHORT {
            return whole;
        }
        // The first index that a table needs is the one that most look-ups want.
        if let Some(first) = self.indexes.first()
            && first.columns & !known == 0
            && first.open.len == 0
            && let chain = first.chain(key)
            && (chain.len <= SHORT || first.columns == known)
        {
            return Cursor { index: 0, keyed: chain.first, open: END };
        }
        self.open_best(key, known, whole)
    }

    /// Whether every row is a ground fact that is really there now.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.order.chain.len == self.live && self.open == 0
    }

    /// As [`Table::open`], [`Table::seek`] and [`Table::pass`], for a plain table and a key that is
    /// a few columns with their values. It gives `None` if it would need another index.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn first<const N: usize>(&self, key: [(usize, Cell); N]) -> Option<(Option<u32>, Cursor)> {
        let (mut row, mut links, mut number) = (self.order.chain.first, &self.order.links, END);
        if self.order.chain.len > SHORT {
            let mut indexes = (0..).zip(&self.indexes);
            let (own, index) = indexes.find(|(_, index)| index.columns == 1 << (key[0].0 % 32))?;
            let chain = index.chain_of(key[0].1);
            if N > 1 && chain.len > SHORT {
                return None;
            }
            (row, links, number) = (chain.first, &index.links, own);
        }
        while let Some(link) = links.get(row as usize) {
            let start = row as usize * self.arity;
            if key.iter().all(|(column, value)| self.cells[start + column] == *value) {
                return Some((Some(row), Cursor { index: number, keyed: link.next, open: END }));
            }
            row = link.next;
        }
        Some((None, Cursor { index: number, keyed: END, open: END }))
    }

    /// The rows that equal `key` in the `known` columns and were added after `since`, newest first, and
    /// the length of their chain, which may hold older rows with another key. `None` if it cannot tell
    /// without reading them all.
    pub fn added_since(
        &mut self,
        key: &[Cell],
        known: Columns,
        since: u64,
    ) -> Option<(Vec<u32>, usize)> {
        if !self.is_plain() || self.order.has_row_in_front {
            return None;
        }
        let is_exact = |index: &Index| index.columns == known;
        while known != 0 && !self.indexes.iter().any(is_exact) && self.add_index(known) {}
        let (chain, links) = match self.indexes.iter().find(|index| is_exact(index)) {
            Some(index) => (index.chain(key), &index.links),
            None => (Some(self.order.chain).filter(|_| known == 0)?, &self.order.links),
        };
        let before = |row: &u32| Some(links[*row as usize].previous).filter(|row| *row != END);
        let newest = std::iter::successors(Some(chain.last).filter(|row| *row != END), before);
        let agrees =
            |row: &u32| each_column(known).all(|column| self.cells(*row)[column] == key[column]);
        let added: Vec<u32> = newest.take_while(|row| self.row(*row).born > since).collect();
        added.iter().all(agrees).then_some((added, chain.len as usize))
    }

    /// Whether an index shows at a glance that no other row equals this one.
    #[inline(always)]
    pub fn is_unique(&self, row: u32) -> bool {
        self.indexes.first().is_some_and(|index| index.is_alone(row))
    }

    /// Finds, or makes, an index with a short chain for the key, if one beats `best`.
    fn open_best(&mut self, key: &[Cell], known: Columns, mut best: Cursor) -> Cursor {
        let (mut shortest, mut number) = (self.order.chain.len, 0);
        while number < self.indexes.len() || self.add_index(known) {
            let index = &self.indexes[number];
            if index.columns & !known == 0 {
                let chain = index.chain(key);
                // A long chain of an index that another look-up made would change this one's work.
                let length = chain.len + index.open.len;
                let is_own = index.columns == known || index.columns.is_power_of_two();
                if length < shortest && (is_own || length <= SHORT) {
                    shortest = length;
                    best =
                        Cursor { index: number as u32, keyed: chain.first, open: index.open.first };
                }
                if shortest <= SHORT || (index.columns == known && index.open.len == 0) {
                    break;
                }
            }
            number += 1;
        }
        best
    }

    /// Adds the next index worth trying for the `known` columns: the first, then all together,
    /// then, where open rows spoil those, each of the others.
    #[cold]
    fn add_index(&mut self, known: Columns) -> bool {
        let mut singles = each_column(known).map(|column| 1 << column);
        let wanted = singles.next().into_iter().chain([known]).chain(singles);
        let mut missing = wanted.filter(|set| self.indexes.iter().all(|i| i.columns != *set));
        let Some(columns) = missing.next().filter(|_| self.indexes.len() < MOST_INDEXES) else {
            return false;
        };
        let mut index = Index::new(columns);
        for row in self.chained() {
            index.add(row, self.cells(row), false);
        }
        self.indexes.push(index);
        true
    }

    /// Moves the cursor to the first row from here on that `accept` takes and that may match
    /// `key`. Each row passed over adds one to `skipped`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seek(
        &self,
        cursor: &mut Cursor,
        key: (&[Cell], Columns),
        accept: impl Fn(&Row) -> bool,
        skipped: &mut u64,
    ) -> Option<u32> {
        let links = self.links(cursor);
        cursor.keyed = self.settle(cursor.keyed, links, key, &accept, skipped);
        if cursor.open == END {
            return (cursor.keyed != END).then_some(cursor.keyed);
        }
        cursor.open = self.settle(cursor.open, links, key, &accept, skipped);
        let waiting = [cursor.keyed, cursor.open].into_iter().filter(|row| *row != END);
        waiting.min_by_key(|row| self.row(*row).rank)
    }

    /// [`Table::seek`] along one chain.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn settle(
        &self,
        mut row: u32,
        links: &[Link],
        (key, known): (&[Cell], Columns),
        accept: &impl Fn(&Row) -> bool,
        skipped: &mut u64,
    ) -> u32 {
        while row != END {
            let cells = self.cells(row);
            let agrees = |column| cells[column] == key[column] || cells[column] == Cell::ANY;
            if each_column(known).all(agrees) && accept(self.row(row)) {
                break;
            }
            row = links[row as usize].next;
            *skipped += 1;
        }
        row
    }

    /// Moves the cursor past the row that [`Table::seek`] gave.
    #[inline(always)]
    pub fn pass(&self, cursor: &mut Cursor, row: u32) {
        let next = self.links(cursor)[row as usize].next;
        *(if cursor.keyed == row { &mut cursor.keyed } else { &mut cursor.open }) = next;
    }

    #[inline(always)]
    fn links(&self, cursor: &Cursor) -> &[Link] {
        self.indexes.get(cursor.index as usize).map_or(&self.order.links, |index| &index.links)
    }

    /// Works [`Table::widest`] out from the rows that are there now.
    pub(super) fn measure(&mut self, values: &Values) {
        let cells = self.live_rows().flat_map(|row| self.cells(row));
        self.widest =
            cells.filter_map(|cell| values.get(*cell)).map(<[Cell]>::len).max().unwrap_or(0);
        self.order.has_row_in_front = false;
    }

    /// Keeps [`Table::widest`] true of a row that is about to have these cells.
    #[inline(always)]
    pub(super) fn note_widths(&mut self, cells: &[Cell], values: &Values) {
        for value in cells.iter().filter_map(|cell| values.get(*cell)) {
            self.widest = self.widest.max(value.len());
        }
    }

    pub(super) fn link(
        &mut self,
        cells: &[Cell],
        clause: Option<Box<Clause>>,
        born: u64,
        at_front: bool,
    ) -> u32 {
        self.order.added += 1;
        self.order.has_row_in_front |= at_front;
        let rank = if at_front { -self.order.added } else { self.order.added };
        let entry = Row { born, died: NEVER, rank, imagined: None, clause };
        let row = super::place(&mut self.rows, &mut self.free, entry);
        match self.cells.get_mut(row as usize * self.arity..(row as usize + 1) * self.arity) {
            Some(slots) => super::copy_few(slots, cells),
            None => self.cells.extend_from_slice(cells),
        }
        self.order.chain.add(&mut self.order.links, row, at_front);
        for index in &mut self.indexes {
            index.add(row, cells, at_front);
        }
        row
    }

    /// The columns in which a ground row differs from `cells`, as far as columns can be keys.
    #[inline(always)]
    pub fn differences(&self, row: u32, cells: &[Cell]) -> Columns {
        match (self.cells(row), cells) {
            ([a, b], [x, y]) => Columns::from(a != x) | Columns::from(b != y) << 1,
            (old, new) => {
                old.iter().zip(new).rev().fold(0, |set, (a, x)| set << 1 | Columns::from(a != x))
            }
        }
    }

    /// Whether an index shows at a glance that no other row agrees with this one outside `columns`.
    #[inline(always)]
    pub fn is_unique_without(&self, row: u32, columns: Columns) -> bool {
        self.indexes
            .first()
            .is_some_and(|index| index.columns & columns == 0 && index.is_alone(row))
    }

    /// Gives a ground row new cells, which differ from the old in the columns `changed`, and makes
    /// it the last, as if it were removed and added.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn rewrite(&mut self, row: u32, cells: &[Cell], changed: Columns, born: u64) {
        let old = &mut self.cells[row as usize * self.arity..][..self.arity];
        for index in &mut self.indexes {
            if index.columns & changed != 0 || !index.is_alone(row) {
                index.refile(row, old, cells);
            }
        }
        super::copy_few(old, cells);
        self.order.chain.move_to_end(&mut self.order.links, row);
        self.order.added += 1;
        let entry = &mut self.rows[row as usize];
        (entry.born, entry.rank) = (born, self.order.added);
    }

    /// Takes a row out of every chain, for its number to be used again.
    pub(super) fn unlink(&mut self, row: u32) -> Option<Box<Clause>> {
        let cells = &self.cells[row as usize * self.arity..][..self.arity];
        self.order.chain.remove(&mut self.order.links, row);
        for index in &mut self.indexes {
            index.remove(row, cells);
        }
        self.free.push(row);
        self.rows[row as usize].clause.take()
    }

    /// Every cell that the rows hold.
    pub(super) fn held_cells(&self) -> impl Iterator<Item = &Cell> {
        self.chained().flat_map(|row| {
            let clause = self.row(row).clause.iter().flat_map(|clause| &clause.cells);
            self.cells(row).iter().chain(clause)
        })
    }
}

/// The work of passing over `skipped` rows in a look-up. A few are free, because how many there are
/// depends on which indexes happen to exist, and a host's query can make one.
#[inline(always)]
pub(crate) fn work_to_skip(skipped: u64) -> u64 {
    if skipped <= 4 * u64::from(SHORT) { 0 } else { skipped / 4 }
}
