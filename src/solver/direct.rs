//! Conditions and effects that are only plain facts, run straight on the tables.
//!
//! Most of what NPCs test and do is of this kind, and needs neither the heap nor a choice point.
//! Whatever it cannot decide as it stands is declined, before anything has changed, and the caller
//! then asks the machine proper.

use super::convert::read_out;
use super::flatten::Flat;
use super::{Cell, Fault, Kind, Machine, PredId};
use crate::facts::{Columns, Cursor, Row, Sight, stable_hash};
use crate::term::Term;

/// The most variables, and the most arguments in one fact.
const WIDTH: usize = 12;
/// For how many probes the row is remembered.
const REMEMBERED: usize = 4;
/// The most cells in a compound value.
const LARGEST: usize = 64;

/// The value of each variable as a row would hold it, or [`Cell::ANY`] if it has none. They are
/// good until a goal is solved or a fact changes.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    values: [Cell; WIDTH],
    /// The row that each of the first few probes of a look-up found, if no other row can match.
    rows: [Option<u32>; REMEMBERED],
}

/// Facts to look up or to change, in order.
pub(crate) struct Probes(Box<[Probe]>);

struct Probe {
    id: PredId,
    /// Whether the fact must be there or is added, and not the opposite.
    is_positive: bool,
    args: Box<[Argument]>,
    /// For a removal, the probe of the condition that looks for the same fact.
    twin: Option<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Argument {
    Constant(Cell),
    Variable(u8),
}

impl Keys {
    pub const NONE: Keys = Keys { values: [Cell::ANY; WIDTH], rows: [None; REMEMBERED] };

    #[inline]
    pub fn get(&self, variable: usize) -> Option<Cell> {
        self.values.get(variable).copied().filter(|key| *key != Cell::ANY)
    }

    #[inline(always)]
    fn of(&self, argument: Argument) -> Cell {
        match argument {
            Argument::Constant(cell) => cell,
            Argument::Variable(place) => self.values[usize::from(place)],
        }
    }

    /// Gives a variable the value of a ground term. Returns `false` if that cannot be done.
    #[inline]
    pub fn set(&mut self, m: &mut Machine, variable: usize, value: &Term) -> bool {
        let key = match value {
            Term::Int(value) => Cell::small(*value),
            _ => m.stored_key(value),
        };
        self.values.get_mut(variable).zip(key).map(|(slot, key)| *slot = key).is_some()
    }
}

impl Probes {
    /// Lets these effects remove the rows that the look-up of `condition` just before them found.
    pub fn following(mut self, condition: &Probes) -> Probes {
        for removal in self.0.iter_mut().filter(|probe| !probe.is_positive) {
            let is_twin = |probe: &Probe| {
                probe.is_positive && probe.id == removal.id && probe.args == removal.args
            };
            removal.twin = condition.0.iter().take(REMEMBERED).position(is_twin).map(|at| at as u8);
        }
        self
    }
}

impl Machine {
    /// Prepares facts, each with whether it is positive, if their arguments are all atoms, small
    /// integers or variables. `place` gives a variable's place among the [`Keys`].
    pub fn probes<'a>(
        &mut self,
        facts: impl IntoIterator<Item = (bool, &'a Term)>,
        place: impl Fn(u32) -> Option<usize>,
    ) -> Option<Probes> {
        let probe = |(is_positive, fact): (bool, &Term)| {
            let (name, arity) = fact.functor().filter(|(_, arity)| *arity <= WIDTH)?;
            let id = self.predicate(name, arity);
            if self.kind(id) != Kind::Facts || fact.variables().len() < fact.occurrences().count() {
                return None;
            }
            let argument = |arg: &Term| match arg {
                Term::Var(number) => place(*number)
                    .filter(|place| *place < WIDTH)
                    .map(|place| Argument::Variable(place as u8)),
                Term::Int(value) => Cell::small(*value).map(Argument::Constant),
                Term::Atom(name) => {
                    Some(Argument::Constant(Cell::atom(self.facts.atoms.pinned(name))))
                }
                _ => None,
            };
            Some(Probe {
                id,
                is_positive,
                twin: None,
                args: fact.args().iter().map(argument).collect::<Option<_>>()?,
            })
        };
        facts.into_iter().map(probe).collect::<Option<_>>().map(Probes)
    }

    /// The key of an atom, or of a compound value that some row holds.
    fn stored_key(&mut self, value: &Term) -> Option<Cell> {
        if let Term::Atom(name) = value {
            return self.intern_atom(name).ok().map(Cell::atom);
        }
        if !value.is_ground() || value.size() as usize > LARGEST / 4 {
            return None;
        }
        let mark = self.mark();
        let key = self.put_fresh(value).ok().and_then(|cell| {
            if !cell.is_pointer() {
                return Some(cell);
            }
            (self.flatten_ground(cell, LARGEST) == Flat::Ground).then_some(())?;
            let hash = stable_hash(&self.scratch.flat, &self.facts.atoms);
            self.facts.values.find(&self.scratch.flat, hash)
        });
        self.release(mark);
        key
    }

    /// The value that a key stands for.
    pub fn value_of(&mut self, key: Cell) -> Result<Term, Fault> {
        let own = [key];
        let cells = self.facts.values.get(key).unwrap_or(&own);
        let value = read_out(cells, cells[0], &self.facts.atoms, usize::MAX, |_| 0)?;
        self.charge(u64::from(value.size()) / 2)?;
        Ok(value)
    }

    /// Whether the facts hold together, with the first solution left in `keys`. It declines if one
    /// is missing and an earlier one might have had another row.
    #[inline]
    pub fn look_up(&mut self, probes: &Probes, keys: &mut Keys) -> Result<Option<bool>, Fault> {
        // With no fuel the next call has checks to make, such as counting itself for a profile.
        if self.work.fuel <= 0 {
            return Ok(None);
        }
        let sight = Sight { generation: self.generation_read(), imagining: true };
        let (mut may_have_more, mut passed) = (false, 0);
        for (number, probe) in probes.0.iter().enumerate() {
            let predicate = &self.predicates[probe.id];
            let (table, is_filtered) = (predicate.table, predicate.hidden && self.hiding);
            if is_filtered || !self.is_plain(probe.id) {
                return Ok(None);
            }
            let (mut cursor, known) = self.aim(probe, keys);
            if self.facts.changes.is_recording() {
                let facts = &mut self.facts;
                let hash = |column: usize| facts.values.hash(self.key[column], &facts.atoms);
                facts.changes.note(table, known, hash);
            }
            let table = self.facts.table(table);
            let row =
                table.seek(&mut cursor, (&self.key, known), |row| row.is_seen(sight), &mut passed);
            match row {
                Some(row) if probe.is_positive => {
                    if table.row(row).clause.is_some() {
                        return Ok(None);
                    }
                    for (argument, cell) in probe.args.iter().zip(table.cells(row)) {
                        if let Argument::Variable(place) = argument {
                            keys.values[usize::from(*place)] = *cell;
                        }
                    }
                    table.pass(&mut cursor, row);
                    if !cursor.is_at_end() {
                        may_have_more |= known.count_ones() as usize != probe.args.len();
                    } else if let Some(remembered) = keys.rows.get_mut(number) {
                        *remembered = Some(row);
                    }
                }
                None if !probe.is_positive => {}
                _ => {
                    return self.charge(1 + passed / 4).map(|()| (!may_have_more).then_some(false));
                }
            }
            passed += 4;
        }
        self.charge(passed / 4).map(|()| Some(true))
    }

    /// Whether [`Machine::edit`] can make these changes, all of them.
    #[inline]
    pub fn can_edit(&self, probes: &Probes, keys: &Keys) -> bool {
        let is_known = |argument: &Argument| keys.of(*argument) != Cell::ANY;
        let fits = |probe: &Probe| {
            self.is_plain(probe.id) && (!probe.is_positive || probe.args.iter().all(is_known))
        };
        probes.0.iter().all(fits) && self.check_room(probes.0.len()).is_ok()
    }

    /// As [`Machine::change`], for probes whose removals come first. Its work is charged later.
    #[inline]
    pub fn edit(&mut self, probes: &Probes, keys: &Keys) {
        // A removal could free a value that an addition needs.
        if !self.facts.values.is_empty() {
            self.hold_additions(probes, keys);
        }
        // The last row to go waits for the first addition, which may be able to take its place.
        let (mut last, mut passed) = (None, 0);
        for probe in &probes.0 {
            let id = probe.id;
            if probe.is_positive {
                let mut fact = [Cell::NIL; WIDTH];
                fact.iter_mut().zip(&probe.args).for_each(|(cell, arg)| *cell = keys.of(*arg));
                let fact = &fact[..probe.args.len()];
                match last.take() {
                    Some((old, row)) if old == id => self.replace_fact(id, row, fact),
                    other => {
                        self.remove_last(other);
                        self.add_fact(id, fact);
                    }
                }
                continue;
            }
            self.remove_last(last.take());
            if let Some(row) = probe.twin.and_then(|twin| keys.rows[usize::from(twin)]) {
                last = self.table(id).row(row).is_live().then_some((id, row));
                continue;
            }
            let (mut cursor, known) = self.aim(probe, keys);
            while let Some(row) =
                self.table(id).seek(&mut cursor, (&self.key, known), Row::is_live, &mut passed)
            {
                self.table(id).pass(&mut cursor, row);
                self.remove_last(last.replace((id, row)));
                passed += 4;
            }
        }
        self.remove_last(last);
        self.work.fuel -= probes.0.len() as i64 + passed as i64 / 4;
    }

    #[inline(always)]
    fn remove_last(&mut self, last: Option<(PredId, u32)>) {
        if let Some((id, row)) = last {
            let horizon = self.horizon(id);
            self.remove_row(id, row, horizon);
        }
    }

    fn hold_additions(&mut self, probes: &Probes, keys: &Keys) {
        for argument in
            probes.0.iter().filter(|probe| probe.is_positive).flat_map(|probe| &probe.args)
        {
            let key = keys.of(*argument);
            if let Some(value) = self.facts.values.get(key) {
                self.scratch.flat.clear();
                self.scratch.flat.extend_from_slice(value);
                let hash = self.facts.values.hash(key, &self.facts.atoms);
                self.facts.values.hold(&self.scratch.flat, hash);
            }
        }
    }

    /// Whether the predicate is ground rows and nothing else, at present.
    #[inline(always)]
    fn is_plain(&self, id: PredId) -> bool {
        let predicate = &self.predicates[id];
        predicate.defined && predicate.host.is_none() && self.table(id).open == 0
    }

    /// Puts the probe's arguments in `self.key`, and starts a look-up of them.
    #[inline(always)]
    fn aim(&mut self, probe: &Probe, keys: &Keys) -> (Cursor, Columns) {
        let mut known = 0;
        for (column, (argument, key)) in probe.args.iter().zip(&mut self.key[..]).enumerate() {
            *key = keys.of(*argument);
            known |= Columns::from(*key != Cell::ANY) << column;
        }
        (self.open_cursor(probe.id, known), known)
    }
}
