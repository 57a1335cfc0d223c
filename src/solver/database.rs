//! Adding and removing clauses, while loading and at run time.

use super::flatten::Flat;
use super::{Access, AtomId, Cell, Fault, Kind, Machine, PredId};
use crate::facts::{Clause, Horizon, Tag, stable_hash};
use crate::limits::Limit;
use crate::term::{Node, Term};

impl Machine {
    /// Makes a predicate exist, even with no clauses, in place of any in the library.
    pub fn declare(&mut self, id: PredId, dynamic: bool) -> Result<(), Fault> {
        if !self.predicates[id].defined {
            self.check_replaceable(id)?;
        }
        let predicate = &mut self.predicates[id];
        if !predicate.defined || (dynamic && !predicate.dynamic) {
            (predicate.defined, predicate.dynamic) = (true, dynamic);
            self.predicates.rules_generation += 1;
            self.predicates.unlink(id);
        }
        Ok(())
    }

    /// Takes back a [`Machine::declare`], if the predicate has had no clause.
    pub fn undeclare(&mut self, id: PredId) {
        if self.stamp(id) == 0 && !self.predicates[id].dynamic {
            self.predicates[id].defined = false;
            self.predicates.rules_generation += 1;
            self.predicates.unlink(id);
        }
    }

    pub(super) fn check_replaceable(&self, id: PredId) -> Result<(), Fault> {
        if self.predicates[id].arity > super::code::MOST_ARGUMENTS {
            return Err(Fault::representation_error("max_procedure_arity"));
        }
        match self.predicates[id].shadows.is_some() && self.is_protected(id) {
            true => Err(self.fixed(id)),
            false => Ok(()),
        }
    }

    #[cold]
    fn fixed(&self, id: PredId) -> Fault {
        Fault::permission_error("modify", "static_procedure", self.indicator_term(id))
    }

    /// Checks that a running goal may change the predicate's clauses.
    #[inline]
    pub(super) fn check_changeable(&self, id: PredId) -> Result<(), Fault> {
        if !self.predicates[id].defined {
            return self.check_replaceable(id);
        }
        if self.is_changeable(id) { Ok(()) } else { Err(self.fixed(id)) }
    }

    /// Readies a predicate for its rows to change at run time.
    #[inline]
    pub(super) fn begin_change(&mut self, id: PredId) {
        let predicate = &mut self.predicates[id];
        if !predicate.changed {
            let was_defined = std::mem::replace(&mut predicate.defined, true);
            predicate.changed = true;
            self.predicates.rules_generation += u64::from(!was_defined);
            if !was_defined {
                self.predicates.unlink(id);
            }
            self.keep_in_rows(id);
        }
    }

    /// Has calls of the predicate read its rows from now on, so that they see those that change or
    /// are imagined. Compiled clauses would not.
    #[inline]
    pub fn keep_in_rows(&mut self, id: PredId) {
        let predicate = &mut self.predicates[id];
        if !std::mem::replace(&mut predicate.is_kept_in_rows, true) && !predicate.reads_rows {
            self.predicates.unlink(id);
        }
    }

    /// Adds a clause of a source to the end of its predicate.
    pub fn add_clause(&mut self, clause: &Node) -> Result<PredId, Fault> {
        let mark = self.mark();
        let added = self.put_fresh(&clause.term).and_then(|whole| {
            let (head, body) = self.head_and_body(whole);
            let id = self.predicate_of(head)?.0;
            self.declare(id, false)?;
            let had_rules = self.table(id).rules > 0;
            self.store(id, head, body, Some(clause), false)?;
            if !self.predicates[id].reads_rows || self.table(id).open > 0 {
                self.predicates.unlink(id);
            }
            // Calls of fixed rules are not recorded as reads.
            if had_rules || self.table(id).rules > 0 {
                self.facts.changes.change_everything();
            }
            Ok(id)
        });
        self.release(mark);
        added.map_err(|fault| fault.at(clause.span()))
    }

    /// `asserta/1` or `assertz/1`.
    pub fn assert(&mut self, clause: Cell, at_front: bool) -> Result<(), Fault> {
        let (head, body) = self.head_and_body(clause);
        let id = self.predicate_of(head)?.0;
        self.check_changeable(id)?;
        self.store(id, head, body, None, at_front)?;
        self.begin_change(id);
        self.predicates[id].dynamic |= self.table(id).rules > 0;
        Ok(())
    }

    pub(super) fn head_and_body(&self, clause: Cell) -> (Cell, Cell) {
        match self.callable(clause) {
            Some((functor, _)) if functor == Cell::functor(AtomId::NECK, 2) => {
                (self.child(clause, 0), self.child(clause, 1))
            }
            _ => (clause, Cell::atom(AtomId::TRUE)),
        }
    }

    /// The predicate of a head, and where the head's arguments start.
    #[inline]
    pub(super) fn predicate_of(&mut self, head: Cell) -> Result<(PredId, usize), Fault> {
        let (functor, first) = self.must_be_callable(head)?;
        Ok((self.resolve(functor)?, first))
    }

    fn store(
        &mut self,
        id: PredId,
        head: Cell,
        body: Cell,
        source: Option<&Node>,
        at_front: bool,
    ) -> Result<(), Fault> {
        let is_rule = body != Cell::atom(AtomId::TRUE);
        if self.is_quantity(id) {
            let whole = if is_rule { self.new_compound(AtomId::NECK, &[head, body]) } else { head };
            let fact = self.get_fresh(whole)?;
            return self.store_value(id, fact);
        }
        self.check_room(1)?;
        let body = if is_rule { self.body(body)? } else { body };
        let mut cells = std::mem::take(&mut self.scratch.added);
        cells.clear();
        let clause = self.hold_arguments(head, &mut cells).and_then(|is_ground| {
            if is_ground && !is_rule {
                return Ok(None);
            }
            let whole = self.new_compound(AtomId::NECK, &[head, body]);
            self.flatten_to_store(whole)?;
            self.check_world_bytes(8 * self.scratch.flat.len())?;
            let (cells, source) = (self.scratch.flat.as_slice().into(), source.cloned());
            Ok(Some(Box::new(Clause { cells, is_rule, source, code: None })))
        });
        let stored = clause.map(|clause| self.add_row(id, &cells, clause, at_front));
        if stored.is_err() {
            self.facts.values.release(&cells);
        }
        self.scratch.added = cells;
        stored
    }

    /// Checks that the world has room for this many more clauses.
    #[inline]
    pub(super) fn check_room(&self, clauses: usize) -> Result<(), Fault> {
        /// Row numbers have 30 bits.
        const MOST: u64 = 1 << 29;
        if self.facts.count() + clauses as u64 > self.limits.facts.min(MOST) {
            return Err(Fault::limit(Limit::Facts));
        }
        self.check_world_bytes(0)
    }

    /// Appends the cells that a row holds for the head's arguments, and gives whether all are
    /// ground. The caller holds the stored values among them, even after a fault.
    #[inline]
    pub(super) fn hold_arguments(
        &mut self,
        head: Cell,
        out: &mut Vec<Cell>,
    ) -> Result<bool, Fault> {
        let (first, arity) = super::heap::arguments(&self.heap, self.deref(head));
        let mut is_ground = true;
        for address in first..first + arity {
            let mut cell = self.deref(self.heap[address]);
            if cell.is_pointer() {
                cell = self.hold_value(cell)?;
                is_ground &= cell != Cell::ANY;
            }
            out.push(cell);
        }
        Ok(is_ground)
    }

    fn hold_value(&mut self, term: Cell) -> Result<Cell, Fault> {
        if term.tag() == Tag::Ref || self.flatten_to_store(term)? == Flat::Open {
            return Ok(Cell::ANY);
        }
        self.check_world_bytes(8 * self.scratch.flat.len())?;
        let hash = stable_hash(&self.scratch.flat, &self.facts.atoms);
        Ok(self.facts.values.hold(&self.scratch.flat, hash))
    }

    #[inline]
    pub(super) fn add_row(
        &mut self,
        id: PredId,
        cells: &[Cell],
        clause: Option<Box<Clause>>,
        at_front: bool,
    ) {
        self.predicates.rules_generation += u64::from(clause.is_some());
        let row = self.facts.add(self.predicates[id].table, cells, clause, at_front);
        if self.is_keeping_record() {
            self.record(true, id, row);
        }
    }

    /// Removes a row, unless it has gone since the caller found it.
    #[inline]
    pub(super) fn remove_row(&mut self, id: PredId, row: u32, horizon: Horizon) {
        if !self.table(id).row(row).is_live() {
            return;
        }
        if self.is_keeping_record() {
            self.record(false, id, row);
        }
        self.begin_change(id);
        self.predicates.rules_generation += u64::from(self.table(id).row(row).clause.is_some());
        self.facts.remove(self.predicates[id].table, row, horizon);
    }

    #[inline(always)]
    pub(super) fn is_keeping_record(&self) -> bool {
        self.journal.is_some() || self.digest.is_some()
    }

    #[cold]
    fn record(&mut self, added: bool, id: PredId, row: u32) {
        let Ok((head, body)) = self.row_terms(id, row) else { return };
        let clause = body.map_or(head.clone(), |body| Term::compound(":-", [head, body]));
        self.digest = self.digest.map(|digest| digest ^ clause.fingerprint());
        if let Some(journal) = &mut self.journal {
            journal.push((added, clause));
        }
    }

    /// The predicate whose clauses `clause/2` or `retract/1` reads, unless it has none.
    pub(super) fn inspected(
        &mut self,
        head: Cell,
        body: Cell,
        remove: bool,
    ) -> Result<Option<(PredId, usize)>, Fault> {
        let (id, first) = self.predicate_of(head)?;
        if remove {
            self.require(Access::Full)?;
            self.check_changeable(id)?;
        } else if !self.predicates[id].defined && self.kind(id) != Kind::Undefined {
            let culprit = self.indicator_term(id);
            return Err(Fault::permission_error("access", "private_procedure", culprit));
        } else if !self.deref(body).is_ref() {
            self.must_be_callable(body)?;
        }
        self.note_if_undefined(id);
        Ok(self.predicates[id].defined.then_some((id, first)))
    }

    fn note_if_undefined(&mut self, id: PredId) {
        if !self.predicates[id].defined {
            self.note_predicate(id);
        }
    }

    /// The head and the body of each clause, in order. A fact's body is `true`.
    pub fn clauses(&self, id: PredId) -> Result<Vec<(Term, Term)>, Fault> {
        let truth = Term::Atom(self.text(AtomId::TRUE).clone());
        let complete = |(head, body): (Term, Option<Term>)| (head, body.unwrap_or(truth.clone()));
        self.table(id).live_rows().map(|row| self.row_terms(id, row).map(complete)).collect()
    }

    /// Those of [`Machine::clauses`] that have no body.
    pub fn facts_of(&self, id: PredId) -> Result<Vec<Term>, Fault> {
        let table = self.table(id);
        let is_fact = |row: &u32| !table.row(*row).is_rule();
        table.live_rows().filter(is_fact).map(|row| Ok(self.row_terms(id, row)?.0)).collect()
    }

    /// For each of [`Machine::clauses`], its source if it is a loaded rule or has variables.
    pub fn clause_sources(&self, id: PredId) -> Vec<Option<Node>> {
        let table = self.table(id);
        table.live_rows().map(|row| table.row(row).clause.as_ref()?.source.clone()).collect()
    }

    /// Removes all of a predicate's clauses.
    pub fn remove_clauses(&mut self, id: PredId) {
        let (had_rules, horizon) = (self.table(id).rules > 0, self.horizon(id));
        for row in self.table(id).live_rows().collect::<Vec<u32>>() {
            self.remove_row(id, row, horizon);
        }
        if had_rules {
            self.facts.changes.change_everything();
        }
    }
}
