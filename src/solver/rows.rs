//! Looking up rows: calls of facts, `clause/2` and `retract/1`.

use super::choices::IMAGINING;
use super::code;
use super::convert::read_out;
use super::flatten::{Flat, unflatten};
use super::heap::start_compound;
use super::metacall::{FAILED, Next};
use super::{AtomId, Cell, Fault, Machine, PredId};
use crate::facts::{
    Columns, Cursor, Horizon, Row, Sight, Tag, copy_few, stable_hash, work_to_skip,
};
use crate::term::Term;

/// The registers in which a choice point keeps its place among the rows.
const PLACE: usize = 3;

/// A choice point that may still read a table's rows as they were.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    level: u32,
    serial: u32,
    /// The newest generation that this or any older pin reads.
    horizon: u64,
}

/// Where the arguments of a look-up are.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Registers,
    Heap(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Call,
    Clause,
    Retract,
}

/// A look-up in progress. Its arguments are in the registers, followed by a body unless it is a call.
struct Lookup {
    id: PredId,
    purpose: Purpose,
    generation: u64,
    cursor: Cursor,
}

/// Two 30-bit numbers, of which the end of a chain is the highest, as one integer cell.
fn pack(high: u32, low: u32) -> Cell {
    const BITS: u32 = (1 << 30) - 1;
    let packed = i64::from(high & BITS) << 30 | i64::from(low & BITS);
    Cell::small(packed).unwrap_or(Cell::NIL)
}

fn unpack(cell: Cell) -> (u32, u32) {
    let widen = |bits: i64| ((bits as u32).wrapping_add(1) & ((1 << 30) - 1)).wrapping_sub(1);
    (widen(cell.int() >> 30), widen(cell.int()))
}

impl Machine {
    /// The generation that goals read.
    #[inline(always)]
    pub(super) fn generation_read(&self) -> u64 {
        self.as_of.unwrap_or(self.facts.changes.generation())
    }

    /// The newest generation of the predicate's rows that a choice point may still read.
    #[inline]
    pub(super) fn horizon(&mut self, id: PredId) -> Horizon {
        let pins = &mut self.predicates[id].pins;
        while let Some(pin) = pins.last() {
            if self.choices.get(pin.level as usize).is_some_and(|c| c.serial == pin.serial) {
                return Some(pin.horizon);
            }
            pins.pop();
        }
        None
    }

    /// Frees the rows that lingered for goals that have since ended.
    #[cold]
    pub(super) fn purge_tables(&mut self) {
        for table in self.facts.take_untidy() {
            let horizon = self.horizon(self.predicates.of_table(table));
            self.facts.purge(table, horizon);
        }
    }

    /// Turns the arguments in `self.key` into what matching rows would hold, and gives the
    /// columns for which that is known. With `noting`, it records the read.
    #[inline(always)]
    pub(super) fn make_key(&mut self, id: PredId, noting: Option<Source>) -> Columns {
        let mut known = 0;
        for column in 0..self.predicates[id].arity.min(Columns::BITS as usize) {
            let mut cell = self.deref(self.key[column]);
            if cell.is_pointer() {
                cell = if cell.is_ref() { Cell::ANY } else { self.value_key(id, cell) };
            }
            self.key[column] = cell;
            known |= Columns::from(cell != Cell::ANY) << column;
        }
        if let Some(source) = noting.filter(|_| self.facts.changes.is_recording()) {
            self.note_key(id, known, source);
        }
        known
    }

    pub(super) fn value_key(&mut self, id: PredId, term: Cell) -> Cell {
        match self.flatten_ground(term, self.table(id).widest.max(self.imagination.widest)) {
            Flat::Open => Cell::ANY,
            Flat::TooLarge => Cell::NOTHING,
            Flat::Ground => {
                let hash = stable_hash(&self.scratch.flat, &self.facts.atoms);
                self.facts.values.find(&self.scratch.flat, hash).unwrap_or(Cell::NOTHING)
            }
        }
    }

    /// Records a read of the rows with this key. A compound argument that no row holds has no
    /// stored hash, so it is hashed again.
    #[inline(never)]
    fn note_key(&mut self, id: PredId, mut known: Columns, source: Source) {
        const MOST_CELLS: usize = 256;
        let mut hashes = [0; Columns::BITS as usize];
        for column in crate::facts::each_column(known) {
            let argument = match source {
                Source::Registers => self.x[column],
                Source::Heap(first) => self.heap[first + column],
            };
            if self.key[column] != Cell::NOTHING {
                hashes[column] = self.facts.values.hash(self.key[column], &self.facts.atoms);
            } else if self.flatten_ground(argument, MOST_CELLS) == Flat::Ground {
                hashes[column] = stable_hash(&self.scratch.flat, &self.facts.atoms);
            } else {
                known &= !(1 << column);
            }
        }
        self.facts.changes.note(self.predicates[id].table, known, |column| hashes[column]);
    }

    /// Starts a look-up with the key that [`Machine::make_key`] made.
    #[inline(always)]
    pub(super) fn open_cursor(&mut self, id: PredId, known: Columns) -> Cursor {
        let table = self.predicates[id].table;
        if self.facts.has_lingering(table) {
            let horizon = self.horizon(id);
            self.facts.purge(table, horizon);
        }
        self.facts.table_mut(table).open(&self.key, known)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn key_from_registers(&mut self, id: PredId, noting: bool) -> Columns {
        copy_few(&mut self.key[..self.predicates[id].arity], &self.x);
        self.make_key(id, noting.then_some(Source::Registers))
    }

    #[inline(never)]
    pub(super) fn call_rows(&mut self, id: PredId) -> Result<Next, Fault> {
        let known = self.key_from_registers(id, true);
        let cursor = self.open_cursor(id, known);
        let generation = self.generation_read();
        self.next_row(Lookup { id, purpose: Purpose::Call, generation, cursor }, known)
    }

    /// `clause/2` or `retract/1`, of the head and the body in the first registers.
    #[inline(never)]
    pub(super) fn inspect_rows(&mut self, remove: bool) -> Result<Next, Fault> {
        let (head, body) = (self.x[0], self.x[1]);
        let Some((id, first)) = self.inspected(head, body, remove)? else { return Ok(FAILED) };
        let arity = self.predicates[id].arity;
        copy_few(&mut self.x[..arity], &self.heap[first..]);
        self.x[arity] = body;
        let known = self.key_from_registers(id, true);
        let cursor = self.open_cursor(id, known);
        let (purpose, generation) = match remove {
            true => (Purpose::Retract, self.generation()),
            false => (Purpose::Clause, self.generation_read()),
        };
        self.next_row(Lookup { id, purpose, generation, cursor }, known)
    }

    /// Goes on with the look-up of the newest choice point.
    #[inline(never)]
    pub(super) fn more_rows(&mut self) -> Result<Next, Fault> {
        let saved = self.choices.last().map_or(PLACE, |choice| choice.saved as usize);
        self.pop_choice();
        let place = &self.x[saved - PLACE..saved];
        let ((keyed, open), (id, rest)) = (unpack(place[0]), unpack(place[1]));
        let purpose = [Purpose::Call, Purpose::Clause, Purpose::Retract][rest as usize % 4];
        let cursor = Cursor { index: (rest / 4).wrapping_sub(1), keyed, open };
        let (id, generation) = (PredId::from_index(id), place[2].int() as u64);
        let known = self.key_from_registers(id, false);
        self.charge(1)?;
        self.next_row(Lookup { id, purpose, generation, cursor }, known)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn next_row(&mut self, mut lookup: Lookup, known: Columns) -> Result<Next, Fault> {
        let Lookup { id, purpose, generation, .. } = lookup;
        let removing = purpose == Purpose::Retract;
        let sight = Sight { generation, imagining: !removing && self.at.lens & IMAGINING != 0 };
        let accept = |row: &Row| row.is_seen(sight);
        let (table, key, mut skipped) = (self.table(id), (&self.key[..], known), 0);
        let found = table.seek(&mut lookup.cursor, key, accept, &mut skipped);
        let Some(row) = found else {
            self.work.fuel -= work_to_skip(skipped) as i64;
            return Ok(FAILED);
        };
        table.pass(&mut lookup.cursor, row);
        let has_more = table.seek(&mut lookup.cursor, key, accept, &mut skipped).is_some();
        self.work.fuel -= work_to_skip(skipped) as i64;
        // This look-up has passed the row, so its own pin need not keep it.
        let horizon = if removing || has_more { self.horizon(id) } else { None };
        self.at.level = self.choices.len() as u32;
        if has_more {
            self.keep_place(&lookup, horizon);
        }
        if self.table(id).row(row).clause.is_some() {
            return self.use_clause(id, row, purpose, horizon);
        }
        let arity = self.predicates[id].arity;
        let matches = self.unify_row(id, row, known)?
            && (purpose == Purpose::Call
                || self.unify_constant(self.x[arity], Cell::atom(AtomId::TRUE)));
        if matches && removing {
            self.remove_row(id, row, horizon);
        }
        Ok(if matches { self.succeeded() } else { FAILED })
    }

    fn keep_place(&mut self, lookup: &Lookup, horizon: Horizon) {
        let Lookup { id, purpose, generation, cursor } = *lookup;
        let first = self.predicates[id].arity + usize::from(purpose != Purpose::Call);
        self.x[first] = pack(cursor.keyed, cursor.open);
        self.x[first + 1] =
            pack(id.index() as u32, cursor.index.wrapping_add(1) * 4 + purpose as u32);
        self.x[first + 2] = Cell::small(generation as i64).unwrap_or(Cell::NIL);
        let (level, serial) = (self.choices.len(), self.predicates.serial.wrapping_add(1).max(1));
        self.push_choice(code::MORE_ROWS, first + PLACE);
        (self.choices[level].serial, self.predicates.serial) = (serial, serial);
        let horizon = horizon.unwrap_or(0).max(generation);
        self.predicates[id].pins.push(Pin { level: level as u32, serial, horizon });
    }

    /// Unifies the registers with the columns of a ground row that the key did not cover.
    #[inline(always)]
    fn unify_row(&mut self, id: PredId, row: u32, known: Columns) -> Result<bool, Fault> {
        let table = self.predicates[id].table;
        for column in 0..self.predicates[id].arity {
            if known.checked_shr(column as u32).unwrap_or(0) & 1 == 0 {
                let cell = self.facts.table(table).cells(row)[column];
                let unified = if cell.tag() == Tag::Functor {
                    let value = self.key_cell(cell);
                    self.unify(self.x[column], value)?
                } else {
                    self.unify_constant(self.x[column], cell)
                };
                if !unified {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Runs, shows or removes a rule or a fact with variables.
    #[inline(never)]
    fn use_clause(
        &mut self,
        id: PredId,
        row: u32,
        purpose: Purpose,
        horizon: Horizon,
    ) -> Result<Next, Fault> {
        if purpose == Purpose::Call {
            let compiled = self.table(id).row(row).clause.as_ref().and_then(|clause| clause.code);
            if let Some(code) = compiled {
                return Ok(Next::Go(code));
            }
            if let Some((code, _)) = self.compiled_row(id, row)? {
                return Ok(Next::Go(code));
            }
        }
        let clause = self.row_clause(id, row);
        if purpose == Purpose::Call {
            return self.interpret(clause);
        }
        let body = self.x[self.predicates[id].arity];
        if !(self.unify_arguments(self.child(clause, 0))?
            && self.unify(body, self.child(clause, 1))?)
        {
            return Ok(FAILED);
        }
        if purpose == Purpose::Retract {
            self.remove_row(id, row, horizon);
        }
        Ok(self.succeeded())
    }

    /// A row as `Head :- Body` on the heap.
    pub(super) fn row_clause(&mut self, id: PredId, row: u32) -> Cell {
        let (table, name) = (self.predicates[id].table, self.predicates[id].name);
        if let Some(clause) = &self.facts.table(table).row(row).clause {
            self.work.fuel -= clause.cells.len() as i64 / 8;
            return unflatten(&mut self.heap, &clause.cells);
        }
        let arity = self.predicates[id].arity;
        let head = start_compound(&mut self.heap, name, arity);
        let first = self.heap.len();
        self.heap.resize(first + arity, Cell::NIL);
        for column in 0..arity {
            self.heap[first + column] = self.key_cell(self.facts.table(table).cells(row)[column]);
        }
        self.new_compound(AtomId::NECK, &[head, Cell::atom(AtomId::TRUE)])
    }

    /// The head of a row, and its body if it is a rule.
    pub(super) fn row_terms(&self, id: PredId, row: u32) -> Result<(Term, Option<Term>), Fault> {
        let table = self.table(id);
        if let Some(clause) = &table.row(row).clause {
            let (cells, number) = (&clause.cells, |variable: Cell| variable.address() as u32);
            let whole =
                read_out(cells, cells[0], &self.facts.atoms, usize::MAX, number)?.renumbered();
            return Ok((whole.args()[0].clone(), clause.is_rule.then(|| whole.args()[1].clone())));
        }
        let args = table.cells(row).iter().map(|key| self.term_of(*key));
        Ok((Term::compound(self.text(self.predicates[id].name), args), None))
    }
}
