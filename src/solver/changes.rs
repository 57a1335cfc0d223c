//! Removing and adding facts together, as an action's effects do.
//!
//! All that can go wrong does so while [`Changes`] are gathered, which alters nothing. They are then
//! made in the real world, or in an imagined one.

use rustc_hash::FxHashSet;

use super::beliefs::Doubt;
use super::bindings::SUBTERM_BYTES;
use super::quantities::Shift;
use super::rows::Source;
use super::{Cell, Context, Fault, Kind, Machine, PredId};
use crate::facts::{Columns, Row, Sight, copy_few, first_columns, work_to_skip};
use crate::limits::Limit;
use crate::term::Term;

/// Changes are paired off only if there are no more than this.
const MOST_PAIRS: usize = 12;

/// Changes that have yet to be made. They hold stored values, so they must be committed, imagined or
/// discarded.
#[derive(Default)]
pub(crate) struct Changes {
    pub(super) removals: Vec<(PredId, u32)>,
    /// Each fact's predicate, and where its arguments start in `keys`.
    pub(super) additions: Vec<(PredId, u32)>,
    pub(super) keys: Vec<Cell>,
    /// Changes to quantities, which [`Machine::settle_shifts`] turns into the others.
    pub(super) shifts: Vec<Shift>,
    /// The beliefs that match the removals. Committing leaves them for the actor's next look.
    pub(super) doubts: Vec<Doubt>,
}

impl Machine {
    fn afford(&mut self, changes: &Changes) -> Result<(), Fault> {
        if changes.bytes() > self.limits.memory_bytes {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        self.charge(1)
    }

    pub(super) fn gather_matches(
        &mut self,
        pattern: Cell,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        let sight = self.sight();
        let is_fact = |row: &Row| row.is_seen(sight) && !row.is_rule();
        let id = self.find_matches(pattern, true, is_fact, &mut changes.removals)?;
        self.check_changeable(id)?;
        if self.is_remembered(id) || Some(id) == self.believes() {
            let pattern = self.get_fresh(pattern)?;
            self.gather_doubts(id, &pattern, changes)?;
        }
        self.afford(changes)
    }

    pub(super) fn gather_fact(&mut self, fact: Cell, changes: &mut Changes) -> Result<(), Fault> {
        let id = self.predicate_of(fact)?.0;
        self.check_changeable(id)?;
        changes.additions.push((id, changes.keys.len() as u32));
        if !self.hold_arguments(fact, &mut changes.keys)? {
            return Err(self.not_ground(fact));
        }
        self.afford(changes)
    }

    /// The changes that these terms on the heap stand for.
    pub(super) fn gather_terms(
        &mut self,
        removals: &[Cell],
        additions: &[Cell],
    ) -> Result<Changes, Fault> {
        let mut changes = Changes::default();
        let gathered = additions
            .iter()
            .try_for_each(|fact| self.gather_fact(*fact, &mut changes))
            .and_then(|()| {
                removals.iter().try_for_each(|pattern| self.gather_matches(*pattern, &mut changes))
            });
        if gathered.is_err() {
            self.discard(&mut changes);
        }
        gathered.map(|()| changes)
    }

    /// Empties `changes` without making them.
    pub fn discard(&mut self, changes: &mut Changes) {
        self.facts.values.release(&changes.keys);
        changes.clear();
    }

    /// Removes every fact that matches one of `removals`, and then adds each of `additions` that
    /// is not there. On a fault, nothing has changed.
    pub fn change(&mut self, removals: &[Cell], additions: &[Cell]) -> Result<(), Fault> {
        let (mut plain, mut values) = (Vec::new(), Vec::new());
        for &fact in additions {
            match self.predicate_of(fact)?.0 {
                id if self.is_quantity(id) => values.push((id, self.get_fresh(fact)?)),
                _ => plain.push(fact),
            }
        }
        let mut changes = self.gather_terms(removals, &plain)?;
        self.gather_values(&values, &mut changes).inspect_err(|_| self.discard(&mut changes))?;
        self.commit(&mut changes)
    }

    /// Makes the removals and then the additions, and empties `changes`. On a fault it makes none.
    #[inline(always)]
    pub fn commit(&mut self, changes: &mut Changes) -> Result<(), Fault> {
        // Most actions give some facts new values: the first row that goes is of the predicate of
        // the first that comes, and so on. Each new row can then take the place of an old one.
        let Changes { removals, additions, keys, .. } = &*changes;
        let count = removals.len();
        if count != additions.len() || count > MOST_PAIRS || self.is_keeping_record() {
            return self.commit_apart(changes);
        }
        for index in 0..count {
            let id = removals[index].0;
            if id != additions[index].0 || removals[..index].iter().any(|earlier| earlier.0 == id) {
                return self.commit_apart(changes);
            }
        }
        for index in 0..count {
            let ((id, row), (_, start)) = (removals[index], additions[index]);
            self.replace_fact(id, row, &keys[start as usize..]);
        }
        changes.clear();
        Ok(())
    }

    #[inline(never)]
    fn commit_apart(&mut self, changes: &mut Changes) -> Result<(), Fault> {
        let gained = changes.additions.len().saturating_sub(changes.removals.len());
        if gained > 0 {
            self.check_room(gained).inspect_err(|_| self.discard(changes))?;
        }
        // A row may match twice, and its number is not used again before the additions.
        for &(id, row) in &changes.removals {
            let horizon = self.horizon(id);
            self.remove_row(id, row, horizon);
        }
        for &(id, start) in &changes.additions {
            self.add_fact(id, &changes.keys[start as usize..][..self.predicates[id].arity]);
        }
        changes.clear();
        Ok(())
    }

    /// The sum of the fingerprints of the facts that `changes` would add, less that of those which it
    /// would remove. It counts as no work.
    pub fn net_change(&mut self, changes: &Changes) -> u64 {
        self.inspecting(|m| {
            m.allow(m.limits.turn_work, Limit::TurnWork);
            let (mut sum, mut seen) = (0u64, FxHashSet::default());
            for &(id, row) in &changes.removals {
                let fact = m.row_fact(id, row).map_or(0, |fact| fact.fingerprint());
                sum = sum.wrapping_sub(if seen.insert((fact, false)) { fact } else { 0 });
            }
            for &(id, start) in &changes.additions {
                let keys = &changes.keys[start as usize..][..m.predicates[id].arity];
                let fact = m.fact_of(id, keys).map_or(0, |fact| fact.fingerprint());
                let is_new =
                    seen.contains(&(fact, false)) || m.find_fact(id, keys, Row::is_live).is_none();
                sum = sum.wrapping_add(if is_new && seen.insert((fact, true)) { fact } else { 0 });
            }
            sum
        })
    }

    /// Appends the ground facts that match the pattern and that the viewer has, imagined ones aside.
    /// Only beliefs, and what a `hide` looks at, are recorded as read.
    pub fn stored(
        &mut self,
        cx: &mut dyn Context,
        pattern: &Term,
        out: &mut Vec<Term>,
    ) -> Result<(), Fault> {
        let sight = Sight { generation: self.generation_read(), imagining: false };
        if self.has_beliefs() && self.stored_beliefs(cx, pattern, sight, out)? {
            return Ok(());
        }
        let (mark, mut rows) = (self.mark(), Vec::new());
        let is_ground = |row: &Row| row.is_seen(sight) && row.clause.is_none();
        let id = self
            .put_fresh(pattern)
            .and_then(|pattern| self.find_matches(pattern, false, is_ground, &mut rows));
        self.release(mark);
        let is_filtered = self.is_filtered(id?, self.viewpoint.lens());
        for (id, row) in rows {
            if !(is_filtered && self.is_hidden_row(cx, id, row)?) {
                out.push(self.row_fact(id, row)?);
            }
        }
        Ok(())
    }

    /// Whether the ground `fact` is there, and is all that matches `pattern`. It allocates nothing.
    pub fn is_only_match(&mut self, pattern: Cell, fact: Cell) -> Result<bool, Fault> {
        let mut rows = std::mem::take(&mut self.scratch.rows);
        let mut only_match = |m: &mut Machine, term| {
            rows.clear();
            m.find_matches(term, false, Row::is_live, &mut rows)?;
            Ok::<_, Fault>(if let [only] = rows[..] { Some(only) } else { None })
        };
        let found = only_match(self, pattern).and_then(|row| match row {
            Some((id, row)) if self.table(id).row(row).clause.is_none() => {
                Ok(only_match(self, fact)? == Some((id, row)))
            }
            _ => Ok(false),
        });
        self.scratch.rows = rows;
        found
    }

    /// The fact that a ground row is.
    pub(super) fn row_fact(&mut self, id: PredId, row: u32) -> Result<Term, Fault> {
        let keys = smallvec::SmallVec::<[Cell; 8]>::from_slice(self.table(id).cells(row));
        self.fact_of(id, &keys)
    }

    pub(super) fn fact_of(&mut self, id: PredId, keys: &[Cell]) -> Result<Term, Fault> {
        let args = keys.iter().map(|key| Ok(self.key_slot(*key)?.into_term()));
        let args = args.collect::<Result<smallvec::SmallVec<[Term; 4]>, Fault>>()?;
        self.charge(1 + keys.len() as u64 / 2)?;
        Ok(Term::compound(self.text(self.predicates[id].name), args))
    }

    /// `retractall/1`.
    pub(super) fn remove_matches(&mut self, head: Cell) -> Result<(), Fault> {
        let id = self.predicate_of(head)?.0;
        self.check_changeable(id)?;
        if self.kind(id) == Kind::Undefined {
            self.declare(id, true)?;
        }
        let mut rows = Vec::new();
        self.find_matches(head, false, Row::is_live, &mut rows)?;
        let horizon = self.horizon(id);
        rows.into_iter().rev().for_each(|(id, row)| self.remove_row(id, row, horizon));
        Ok(())
    }

    /// Appends to `rows` the accepted rows whose heads unify with the pattern.
    #[inline]
    pub(super) fn find_matches(
        &mut self,
        pattern: Cell,
        noting: bool,
        accept: impl Fn(&Row) -> bool,
        rows: &mut Vec<(PredId, u32)>,
    ) -> Result<PredId, Fault> {
        let (id, first) = self.predicate_of(pattern)?;
        let arity = self.predicates[id].arity;
        copy_few(&mut self.key[..arity], &self.heap[first..]);
        let known = self.make_key(id, noting.then_some(Source::Heap(first)));
        let key_decides =
            known.count_ones() as usize == arity || self.rest_is_free(first, arity, known);
        let (mut cursor, mut skipped, mut found) = (self.open_cursor(id, known), 0, 0);
        while let Some(row) =
            self.table(id).seek(&mut cursor, (&self.key, known), &accept, &mut skipped)
        {
            self.table(id).pass(&mut cursor, row);
            found += 1;
            if (key_decides && self.table(id).row(row).clause.is_none())
                || self.head_unifies(id, row, pattern)?
            {
                rows.push((id, row));
            }
        }
        self.charge(found + work_to_skip(skipped))?;
        Ok(id)
    }

    /// Adds a ground fact unless it is there. It takes over the hold on the fact's stored values.
    fn add_fact(&mut self, id: PredId, fact: &[Cell]) {
        if self.find_fact(id, fact, Row::is_live).is_some() {
            self.facts.values.release(fact);
        } else {
            self.begin_change(id);
            self.add_row(id, fact, None, false);
        }
    }

    /// Removes a live row, and then does as [`Machine::add_fact`] for the fact that `keys` start
    /// with, in place where it can.
    #[inline(always)]
    fn replace_fact(&mut self, id: PredId, row: u32, keys: &[Cell]) {
        let predicate = &self.predicates[id];
        let fact = &keys[..predicate.arity];
        let is_free = predicate.changed && predicate.pins.is_empty();
        if !(is_free && self.facts.rewrite(predicate.table, row, fact, false)) {
            self.replace_with_care(id, row, fact);
        }
    }

    #[inline(never)]
    fn replace_with_care(&mut self, id: PredId, row: u32, fact: &[Cell]) {
        let (horizon, table) = (self.horizon(id), self.predicates[id].table);
        self.begin_change(id);
        let is_new = horizon.is_none() && self.find_fact(id, fact, Row::is_live).is_none();
        if !(is_new && self.facts.rewrite(table, row, fact, true)) {
            self.remove_row(id, row, horizon);
            self.add_fact(id, fact);
        }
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
    pub(super) fn find_fact(
        &mut self,
        id: PredId,
        fact: &[Cell],
        accept: impl Fn(&Row) -> bool,
    ) -> Option<u32> {
        let known = first_columns(fact.len());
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

impl Changes {
    /// About how much memory they take.
    pub(super) fn bytes(&self) -> u64 {
        let cells = self.removals.len() + self.keys.len() + self.additions.len();
        (cells + 16 * self.shifts.len()) as u64 * (SUBTERM_BYTES / 8)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.removals.clear();
        self.additions.clear();
        self.keys.clear();
        self.shifts.clear();
        self.doubts.clear();
    }
}
