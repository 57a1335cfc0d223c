//! Finding all the rows that match a pattern at once, with no choice point and no rule run.

use super::rows::Source;
use super::{Cell, Context, Fault, Machine, PredId};
use crate::facts::{Columns, Row, Sight, copy_few, first_columns, work_to_skip};
use crate::term::Term;

impl Machine {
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
}
