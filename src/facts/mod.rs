//! The fact store: a table for each predicate, and stamps that say what changed.
//!
//! Every change starts a new generation, and a row knows the generations that it spans. So a goal
//! that is part-way through a table, or a search that has paused, goes on seeing the rows that it
//! began with. An imagined world is a few flagged rows in the same tables.

mod atoms;
mod cell;
mod index;
mod table;
mod values;
mod watch;

use std::collections::BTreeMap;

pub(crate) use atoms::{AtomId, Atoms};
pub(crate) use cell::{Cell, Tag, copy_few};
pub(crate) use index::{Columns, each_column, first_columns};
use table::NEVER;
pub(crate) use table::{Clause, Cursor, Row, Sight, Table, work_to_skip};
pub(crate) use values::{Values, stable_hash};
pub(crate) use watch::{Reads, Stamps, Suspended, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId(u32);

impl TableId {
    /// A table that never has rows, for the predicates that need none.
    pub const NONE: TableId = watch::SIGNALS;

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The newest generation that a running goal is reading in a table, if one is.
pub(crate) type Horizon = Option<u64>;

/// A generation whose rows are kept until [`Facts::drop_bookmark`].
#[derive(Debug)]
pub(crate) struct Bookmark(u64);

impl Bookmark {
    pub fn generation(&self) -> u64 {
        self.0
    }
}

#[derive(Clone)]
pub(crate) struct Facts {
    pub atoms: Atoms,
    pub values: Values,
    pub changes: Stamps,
    tables: Vec<Table>,
    count: u64,
    bytes: u64,
    /// How many bookmarks each generation has.
    bookmarks: BTreeMap<u64, u32>,
    /// Removed rows, by the generation of a bookmark that still sees them.
    bookmarked: BTreeMap<u64, Vec<(TableId, u32)>>,
    /// Tables that may have lingering rows: removed ones that a running goal can still see.
    untidy: Vec<TableId>,
}

impl Default for Facts {
    fn default() -> Facts {
        let mut facts = Facts {
            atoms: Atoms::default(),
            values: Values::default(),
            changes: Stamps::default(),
            tables: Vec::new(),
            count: 0,
            bytes: 0,
            bookmarks: BTreeMap::new(),
            bookmarked: BTreeMap::new(),
            untidy: Vec::new(),
        };
        let signals = facts.add_table(1);
        debug_assert_eq!(signals, watch::SIGNALS);
        facts
    }
}

/// Puts `entry` in a free slot, or a new one, and gives the slot's number.
#[inline]
fn place<T>(slots: &mut Vec<T>, free: &mut Vec<u32>, entry: T) -> u32 {
    match free.pop() {
        Some(slot) => {
            slots[slot as usize] = entry;
            slot
        }
        None => {
            slots.push(entry);
            slots.len() as u32 - 1
        }
    }
}

/// About how many bytes a row takes, with one index.
fn weight(arity: usize, clause: Option<&Clause>) -> u64 {
    (80 + 8 * arity + clause.map_or(0, |clause| 80 + 8 * clause.cells.len())) as u64
}

impl Facts {
    pub fn add_table(&mut self, arity: usize) -> TableId {
        self.tables.push(Table::new(arity));
        self.changes.add_table();
        self.bytes += 1024;
        TableId(self.tables.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn table(&self, table: TableId) -> &Table {
        &self.tables[table.index()]
    }

    #[inline(always)]
    pub fn table_mut(&mut self, table: TableId) -> &mut Table {
        &mut self.tables[table.index()]
    }

    /// How many facts and rules there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// About how many bytes the facts, rules and atoms take.
    pub fn bytes(&self) -> u64 {
        self.bytes + self.values.bytes() + self.atoms.bytes()
    }

    /// Adds a row, which takes over the caller's hold on the stored values among `cells`.
    pub fn add(
        &mut self,
        id: TableId,
        cells: &[Cell],
        clause: Option<Box<Clause>>,
        first: bool,
    ) -> u32 {
        let table = &mut self.tables[id.index()];
        table.live += 1;
        table.note_widths(cells, &self.values);
        if let Some(clause) = &clause {
            table.open += 1;
            table.rules += u32::from(clause.is_rule);
            self.changes.coarsen(id);
        }
        self.count += 1;
        let born = self.changes.touch(id, |column| self.values.hash(cells[column], &self.atoms));
        self.link(id, cells, clause, born, first)
    }

    /// Adds a row that only an imagined world can see. It lasts until [`Facts::retire`].
    pub fn add_ghost(&mut self, id: TableId, cells: &[Cell]) -> u32 {
        self.link(id, cells, None, NEVER, false)
    }

    #[inline]
    fn link(
        &mut self,
        id: TableId,
        cells: &[Cell],
        clause: Option<Box<Clause>>,
        born: u64,
        first: bool,
    ) -> u32 {
        self.bytes += weight(cells.len(), clause.as_deref());
        self.tables[id.index()].link(cells, clause, born, first)
    }

    /// Removes a row that is really there.
    pub fn remove(&mut self, id: TableId, row: u32, horizon: Horizon) {
        let table = &mut self.tables[id.index()];
        let cells = table.cells(row);
        let died = self.changes.touch(id, |column| self.values.hash(cells[column], &self.atoms));
        table.row_mut(row).died = died;
        table.live -= 1;
        table.open -= u32::from(table.row(row).clause.is_some());
        table.rules -= u32::from(table.row(row).is_rule());
        self.count -= 1;
        self.retire(id, row, horizon);
    }

    /// Turns a ground row that no running goal can see into another, as [`Facts::remove`] and then
    /// [`Facts::add`] would. It declines if a bookmark may need the row, or if the new one may be
    /// there already and `is_new` does not say otherwise.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn rewrite(&mut self, id: TableId, row: u32, cells: &[Cell], is_new: bool) -> bool {
        let table = &mut self.tables[id.index()];
        let changed = table.differences(row, cells);
        if !(is_new || table.is_unique_without(row, changed))
            || table.open > 0
            || (!self.bookmarks.is_empty()
                && self.bookmarks.range(table.row(row).born..).next().is_some())
        {
            return false;
        }
        let old = table.cells(row);
        let born = self.changes.touch_both(id, changed, |is_new, column| {
            self.values.hash(if is_new { cells } else { old }[column], &self.atoms)
        });
        if !self.values.is_empty() {
            self.values.release(old);
            table.note_widths(cells, &self.values);
        }
        table.rewrite(row, cells, changed, born);
        true
    }

    /// Frees a row that is gone, as soon as no running goal and no bookmark can see it.
    #[inline]
    pub fn retire(&mut self, id: TableId, row: u32, horizon: Horizon) {
        let table = &mut self.tables[id.index()];
        let Row { born, died, .. } = *table.row(row);
        if let Some(horizon) = horizon.filter(|horizon| born <= *horizon) {
            if table.lingering.is_empty() && self.untidy.last() != Some(&id) {
                self.untidy.push(id);
            }
            table.lingering.push((row, horizon));
        } else if !self.bookmarks.is_empty()
            && let Some((generation, _)) = self.bookmarks.range(born..died).next()
        {
            self.bookmarked.entry(*generation).or_default().push((id, row));
        } else {
            let clause = table.unlink(row);
            self.bytes -= weight(table.arity, clause.as_deref());
            self.values.release(table.cells(row));
        }
    }

    /// Records a read of the rows that equal `key` in the `known` columns.
    #[inline]
    pub fn note(&mut self, id: TableId, key: &[Cell], known: Columns) {
        self.changes.note(id, known, |column| self.values.hash(key[column], &self.atoms));
    }

    /// Whether some table may have lingering rows.
    #[inline(always)]
    pub fn is_untidy(&self) -> bool {
        !self.untidy.is_empty()
    }

    /// Gives the tables that may have lingering rows. The caller must purge each.
    pub fn take_untidy(&mut self) -> Vec<TableId> {
        std::mem::take(&mut self.untidy)
    }

    #[inline]
    pub fn has_lingering(&self, id: TableId) -> bool {
        !self.table(id).lingering.is_empty()
    }

    /// Retires again the rows that lingered for goals that have since ended.
    pub fn purge(&mut self, id: TableId, horizon: Horizon) {
        let lingering = &mut self.tables[id.index()].lingering;
        let held = lingering.iter().rposition(|(_, held_by)| Some(*held_by) <= horizon);
        for (row, _) in lingering.split_off(held.map_or(0, |last| last + 1)) {
            self.retire(id, row, horizon);
        }
        if self.has_lingering(id) && self.untidy.last() != Some(&id) {
            self.untidy.push(id);
        }
        if self.untidy.len() > 2 * self.tables.len() {
            self.untidy.sort_unstable();
            self.untidy.dedup();
        }
    }

    pub fn bookmark(&mut self) -> Bookmark {
        *self.bookmarks.entry(self.changes.generation()).or_default() += 1;
        Bookmark(self.changes.generation())
    }

    pub fn drop_bookmark(&mut self, bookmark: Bookmark) {
        if let Some(holders) = self.bookmarks.get_mut(&bookmark.0) {
            *holders -= 1;
            if *holders == 0 {
                self.bookmarks.remove(&bookmark.0);
            }
        }
    }

    /// Counts everything as changed, and forgets what rows that are gone have left behind.
    pub fn forget_history(&mut self) {
        self.changes.start_afresh(self.tables.iter().map(|table| table.open > 0));
        self.tables.iter_mut().for_each(|table| table.measure(&self.values));
    }

    /// Frees the rows and topics that nothing needs. No goal may be running.
    pub fn tidy(&mut self) {
        while let Some(id) = self.untidy.pop() {
            self.purge(id, None);
        }
        let ended = self.bookmarked.extract_if(.., |at, _| !self.bookmarks.contains_key(at));
        for (id, row) in ended.flat_map(|(_, rows)| rows).collect::<Vec<_>>() {
            self.retire(id, row, None);
        }
        self.changes.tidy();
    }

    /// Frees the atoms made at or after `since` that no row and none of `held` uses.
    pub fn sweep_atoms<'a>(&'a mut self, since: u64, held: impl Iterator<Item = &'a Cell>) {
        let stored = self.tables.iter().flat_map(Table::held_cells).chain(self.values.cells());
        self.atoms.sweep(since, stored.chain(held).filter_map(|cell| cell.atom_used()));
    }
}
