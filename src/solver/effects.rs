//! Removing and adding facts together: really, as an action's effects, or in an imagined world.

use smallvec::SmallVec;

use super::rows::Source;
use super::{Cell, Context, Fault, Machine, PredId};
use crate::diagnostic::Span;
use crate::facts::{Columns, Row, Sight, copy_few};
use crate::term::Term;

/// How the imagined world differs from the real one.
#[derive(Clone, Default)]
pub(super) struct Imagination {
    /// The rows that it has, or lacks, whatever the real world says.
    flagged: Vec<(PredId, u32)>,
    /// The rows that were made for it. One stays while a choice point may reach it, so that a
    /// search can imagine another world between two solutions and then come back.
    ghosts: Vec<(PredId, u32)>,
}

impl Machine {
    /// Removes every fact that matches one of `removals`, and then adds each of `additions` that
    /// is not there. On a fault, nothing has changed.
    pub fn change(&mut self, removals: &[Cell], additions: &[Cell]) -> Result<(), Fault> {
        let sight = Sight { generation: self.generation(), imagining: false };
        self.prepare_change(removals, additions, sight)?;
        let (rows, cells) = self.take_change();
        let gained = additions.len().saturating_sub(rows.len() - additions.len());
        let room = if gained > 0 { self.check_room(gained) } else { Ok(()) };
        let (added, removed) = rows.split_at(additions.len());
        if room.is_ok() {
            // The last removal and the first addition are often one fact that changes its value.
            let is_paired = |last: &(PredId, u32)| added.first().is_some_and(|new| new.0 == last.0);
            let mut old = removed.last().copied().filter(is_paired);
            // A row may match twice, and its number is not used again before the additions.
            for (id, row) in removed.iter().filter(|found| Some(**found) != old) {
                let horizon = self.horizon(*id);
                self.remove_row(*id, *row, horizon);
            }
            for (id, start) in added {
                let fact = &cells[*start as usize..][..self.predicates[*id].arity];
                match old.take() {
                    Some((_, row)) => self.replace_fact(*id, row, fact),
                    None => self.add_fact(*id, fact),
                }
            }
        } else {
            self.facts.values.release(&cells);
        }
        (self.scratch.rows, self.scratch.added) = (rows, cells);
        room
    }

    /// Adds a ground fact unless it is there. It takes over the hold on the fact's stored values.
    pub(super) fn add_fact(&mut self, id: PredId, fact: &[Cell]) {
        if self.find_fact(id, fact, Row::is_live).is_some() {
            self.facts.values.release(fact);
        } else {
            self.begin_change(id);
            self.add_row(id, fact, None, false);
        }
    }

    /// Removes a live row, and then does as [`Machine::add_fact`], in place where it can.
    #[inline(always)]
    pub(super) fn replace_fact(&mut self, id: PredId, row: u32, fact: &[Cell]) {
        let horizon = self.horizon(id);
        self.begin_change(id);
        let is_simple = horizon.is_none()
            && self.journal.is_none()
            && self.table(id).row(row).clause.is_none()
            && (self.table(id).is_only_candidate(row, fact)
                || self.find_fact(id, fact, Row::is_live).is_none());
        if !(is_simple && self.facts.rewrite(self.predicates[id].table, row, fact)) {
            self.remove_row(id, row, horizon);
            self.add_fact(id, fact);
        }
    }

    /// Makes goals see the world as if these facts had been removed and added, in place of any
    /// world imagined before. With none, they see the real world again.
    pub fn imagine(&mut self, removals: &[Cell], additions: &[Cell]) -> Result<(), Fault> {
        self.forget_imagined();
        if removals.is_empty() && additions.is_empty() {
            return Ok(());
        }
        let sight = Sight { generation: self.generation_read(), imagining: false };
        self.prepare_change(removals, additions, sight)?;
        let (rows, cells) = self.take_change();
        let (added, removed) = rows.split_at(additions.len());
        for (id, row) in removed {
            self.flag(*id, *row, false);
        }
        for (id, start) in added {
            let fact = &cells[*start as usize..][..self.predicates[*id].arity];
            let row = match self.find_fact(*id, fact, |row| row.is_seen(sight) || row.is_ghost()) {
                Some(row) => {
                    self.facts.values.release(fact);
                    row
                }
                None => {
                    let ghost = self.facts.add_ghost(self.predicates[*id].table, fact);
                    self.imagination.ghosts.push((*id, ghost));
                    ghost
                }
            };
            self.flag(*id, row, true);
        }
        (self.scratch.rows, self.scratch.added) = (rows, cells);
        Ok(())
    }

    fn flag(&mut self, id: PredId, row: u32, is_there: bool) {
        self.begin_change(id);
        self.facts.table_mut(self.predicates[id].table).row_mut(row).imagined = Some(is_there);
        self.imagination.flagged.push((id, row));
    }

    pub(super) fn forget_imagined(&mut self) {
        while let Some((id, row)) = self.imagination.flagged.pop() {
            self.facts.table_mut(self.predicates[id].table).row_mut(row).imagined = None;
        }
        let mut ghosts = std::mem::take(&mut self.imagination.ghosts);
        ghosts.retain(|(id, row)| {
            let is_reachable = self.horizon(*id).is_some();
            if !is_reachable {
                self.facts.retire(self.predicates[*id].table, *row, None);
            }
            is_reachable
        });
        self.imagination.ghosts = ghosts;
    }

    /// Whether the imagined world adds this fact.
    pub(super) fn is_imagined(&mut self, fact: Cell) -> Result<bool, Fault> {
        if self.imagination.flagged.is_empty() {
            return Ok(false);
        }
        self.scratch.rows.clear();
        self.find_matches(fact, false, |row| row.imagined == Some(true))?;
        Ok(!self.scratch.rows.is_empty())
    }

    /// Appends the ground facts that match the pattern and that the NPC sees, imagined ones aside.
    pub fn stored(
        &mut self,
        cx: &mut dyn Context,
        pattern: &Term,
        out: &mut Vec<Term>,
    ) -> Result<(), Fault> {
        let mark = self.mark();
        let outcome =
            self.put_fresh(pattern).and_then(|pattern| self.list_stored(cx, pattern, out));
        self.release(mark);
        outcome
    }

    fn list_stored(
        &mut self,
        cx: &mut dyn Context,
        pattern: Cell,
        out: &mut Vec<Term>,
    ) -> Result<(), Fault> {
        let sight = Sight { generation: self.generation_read(), imagining: false };
        self.scratch.rows.clear();
        let id =
            self.find_matches(pattern, true, |row| row.is_seen(sight) && row.clause.is_none())?;
        let rows: SmallVec<[u32; 8]> = self.scratch.rows.iter().map(|found| found.1).collect();
        for row in rows {
            let fact = self.row_terms(id, row)?.0;
            self.charge(u64::from(fact.size()) / 2)?;
            if self.hiding && self.is_hidden(id) {
                let mark = self.mark();
                let test = self.put_fresh(&Term::compound("$really_hidden", [fact.clone()]));
                let is_hidden = test.and_then(|test| self.call(cx, test, Span::NOWHERE));
                self.release(mark);
                if is_hidden? {
                    continue;
                }
            }
            out.push(fact);
        }
        Ok(())
    }

    /// `retractall/1`.
    pub(super) fn remove_matches(&mut self, head: Cell) -> Result<(), Fault> {
        let id = self.predicate_of(head)?.0;
        self.check_changeable(id)?;
        if self.kind(id) == super::Kind::Undefined {
            self.declare(id, true)?;
        }
        self.scratch.rows.clear();
        self.find_matches(head, false, Row::is_live)?;
        let horizon = self.horizon(id);
        while let Some((id, row)) = self.scratch.rows.pop() {
            self.remove_row(id, row, horizon);
        }
        Ok(())
    }

    fn take_change(&mut self) -> (Vec<(PredId, u32)>, Vec<Cell>) {
        (std::mem::take(&mut self.scratch.rows), std::mem::take(&mut self.scratch.added))
    }

    /// Does all that can fail. It leaves the additions' cells in `scratch.added`, and in
    /// `scratch.rows` first where each addition starts and then the rows to remove.
    #[inline]
    fn prepare_change(
        &mut self,
        removals: &[Cell],
        additions: &[Cell],
        sight: Sight,
    ) -> Result<(), Fault> {
        let mut cells = std::mem::take(&mut self.scratch.added);
        cells.clear();
        self.scratch.rows.clear();
        let mut prepare = || {
            self.charge((removals.len() + additions.len()) as u64)?;
            for fact in additions {
                let id = self.predicate_of(*fact)?.0;
                self.check_changeable(id)?;
                self.scratch.rows.push((id, cells.len() as u32));
                if !self.hold_arguments(*fact, &mut cells)? {
                    return Err(self.not_ground(*fact));
                }
            }
            for pattern in removals {
                let id =
                    self.find_matches(*pattern, false, |row| row.is_seen(sight) && !row.is_rule())?;
                self.check_changeable(id)?;
            }
            Ok(())
        };
        let prepared = prepare();
        if prepared.is_err() {
            self.facts.values.release(&cells);
        }
        self.scratch.added = cells;
        prepared
    }

    #[cold]
    fn not_ground(&mut self, fact: Cell) -> Fault {
        let fact = self.get_fresh(fact).map(|fact| fact.brief()).unwrap_or_default();
        Fault::script(
            "unbound-effect",
            format!("cannot add {fact}, which has an argument with no value"),
            "bind each variable of an added fact, in the action's head or in its needs".into(),
        )
    }

    /// The first accepted row that is exactly this ground fact.
    #[inline]
    fn find_fact(
        &mut self,
        id: PredId,
        fact: &[Cell],
        accept: impl Fn(&Row) -> bool,
    ) -> Option<u32> {
        let known = Columns::MAX.checked_shr(32 - fact.len().min(32) as u32).unwrap_or(0);
        let table = self.facts.table_mut(self.predicates[id].table);
        let mut cursor = table.open(fact, known);
        let accept = |row: &Row| row.clause.is_none() && accept(row);
        loop {
            let row = table.seek(&mut cursor, (fact, known), accept, &mut 0)?;
            if fact.len() <= 32 || table.cells(row) == fact {
                return Some(row);
            }
            table.pass(&mut cursor, row);
        }
    }

    /// Appends to `scratch.rows` the accepted rows whose heads unify with the pattern.
    #[inline]
    fn find_matches(
        &mut self,
        pattern: Cell,
        noting: bool,
        accept: impl Fn(&Row) -> bool,
    ) -> Result<PredId, Fault> {
        let (id, first) = self.predicate_of(pattern)?;
        let arity = self.predicates[id].arity;
        copy_few(&mut self.key[..arity], &self.heap[first..]);
        let known = self.make_key(id, noting.then_some(Source::Heap(first)));
        let key_decides =
            known.count_ones() as usize == arity || self.rest_is_free(first, arity, known);
        let (mut cursor, mut passed) = (self.open_cursor(id, known), 0);
        while let Some(row) =
            self.table(id).seek(&mut cursor, (&self.key, known), &accept, &mut passed)
        {
            self.table(id).pass(&mut cursor, row);
            passed += 4;
            if (key_decides && self.table(id).row(row).clause.is_none())
                || self.head_unifies(id, row, pattern)?
            {
                self.scratch.rows.push((id, row));
            }
        }
        self.charge(passed / 4)?;
        Ok(id)
    }

    /// Whether the arguments outside the `known` columns are variables, all different.
    fn rest_is_free(&self, first: usize, arity: usize, known: Columns) -> bool {
        let argument = |column: usize| self.deref(self.heap[first + column]);
        let is_lone = |column| {
            argument(column).is_ref()
                && (0..column).all(|other| argument(other) != argument(column))
        };
        arity <= 32 && (0..arity).all(|column| known >> column & 1 != 0 || is_lone(column))
    }

    fn head_unifies(&mut self, id: PredId, row: u32, pattern: Cell) -> Result<bool, Fault> {
        let mark = self.mark();
        let clause = self.row_clause(id, row);
        let unifies = self.unify(self.child(clause, 0), pattern);
        self.release(mark);
        unifies
    }
}
