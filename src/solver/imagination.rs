//! An imagined world: the real one, with a few rows flagged as gone or as there.

use super::beliefs::Doubt;
use super::{Cell, Changes, Context, Fault, Machine, PredId};
use crate::facts::{Row, Sight, first_columns};
use crate::term::Term;

/// How the imagined world differs from the real one.
#[derive(Clone, Default)]
pub(super) struct Imagination {
    /// The rows that it has, or lacks, whatever the real world says.
    flagged: Vec<(PredId, u32)>,
    /// The beliefs that it lacks.
    doubted: Vec<Doubt>,
    /// The rows that were made for it. One stays while a choice point may reach it, so that a
    /// search can imagine another world between two solutions and then come back.
    ghosts: Vec<(PredId, u32)>,
    /// No stored value in one of those has more cells than this.
    pub widest: usize,
}

impl Machine {
    /// Makes goals see the world as if these facts had been removed and added, in place of any
    /// world imagined before. With none, they see the real world again.
    pub fn imagine(&mut self, removals: &[Cell], additions: &[Cell]) -> Result<(), Fault> {
        self.forget_imagined();
        let mut changes = self.gather_terms(removals, additions)?;
        self.imagine_further(&mut changes);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn is_imagining(&self) -> bool {
        !(self.imagination.flagged.is_empty() & self.imagination.doubted.is_empty())
    }

    /// Makes the changes in the imagined world, and empties `changes`.
    pub fn imagine_further(&mut self, changes: &mut Changes) {
        for doubt in &changes.doubts {
            self.facts.table_mut(doubt.table).row_mut(doubt.row).imagined = Some(false);
        }
        self.imagination.doubted.extend(&changes.doubts);
        for (id, row) in &changes.removals {
            self.flag(*id, *row, false);
        }
        let sight = Sight { generation: self.generation_read(), imagining: false };
        for &(id, start) in &changes.additions {
            let fact = &changes.keys[start as usize..][..self.predicates[id].arity];
            let row = match self.find_fact(id, fact, |row| row.is_seen(sight) || row.is_ghost()) {
                Some(row) => {
                    self.facts.values.release(fact);
                    row
                }
                None => {
                    let ghost = self.facts.add_ghost(self.predicates[id].table, fact);
                    self.imagination.ghosts.push((id, ghost));
                    for value in fact.iter().filter_map(|cell| self.facts.values.get(*cell)) {
                        self.imagination.widest = self.imagination.widest.max(value.len());
                    }
                    ghost
                }
            };
            self.flag(id, row, true);
        }
        changes.clear();
    }

    /// Leaves in `changes` only those that the viewer would see make a difference: the removal of a
    /// ground fact that it has, and the addition of one that it lacks.
    pub fn keep_differences(
        &mut self,
        cx: &mut dyn Context,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        let mut index = 0;
        while let Some(&(id, row)) = changes.removals.get(index) {
            let is_added = |&(own, start): &(PredId, u32)| {
                own == id && changes.keys[start as usize..].starts_with(self.table(id).cells(row))
            };
            let is_idle =
                self.table(id).row(row).clause.is_some() || changes.additions.iter().any(is_added);
            self.charge(changes.additions.len() as u64 / 8)?;
            if is_idle || !self.has_row(cx, id, row)? {
                changes.removals.swap_remove(index);
            } else {
                index += 1;
            }
        }
        let sight = self.sight();
        for index in (0..changes.additions.len()).rev() {
            let (id, start) = changes.additions[index];
            let fact = &mut changes.keys[start as usize..][..self.predicates[id].arity];
            self.note_fact(id, fact);
            let is_had = match self.find_fact(id, fact, |row| row.is_seen(sight)) {
                Some(row) => self.has_row(cx, id, row)?,
                None => false,
            };
            if is_had || self.is_believed(cx, id, fact, &mut changes.doubts)? {
                self.facts.values.release(fact);
                fact.fill(Cell::NIL);
                changes.additions.remove(index);
            }
        }
        Ok(())
    }

    /// Whether the viewer believes a fact that is to be added. If so, it is no longer among `doubts`.
    fn is_believed(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        fact: &[Cell],
        doubts: &mut Vec<Doubt>,
    ) -> Result<bool, Fault> {
        if !self.is_remembered(id) {
            return Ok(false);
        }
        let (pattern, mut found) = (self.fact_of(id, fact)?, Vec::new());
        self.recall(cx, (id, &pattern), self.sight(), &mut found)?;
        doubts.retain(|own| {
            own.predicate != id || self.facts.table(own.table).cells(own.row) != fact
        });
        Ok(!found.is_empty())
    }

    /// Records a read of one ground fact.
    fn note_fact(&mut self, id: PredId, fact: &[Cell]) {
        self.facts.note(self.predicates[id].table, fact, first_columns(fact.len()));
    }

    /// Whether the viewer has a ground row that exists.
    fn has_row(&mut self, cx: &mut dyn Context, id: PredId, row: u32) -> Result<bool, Fault> {
        Ok(!(self.is_filtered(id, self.viewpoint.lens()) && self.withholds(cx, id, row)?))
    }

    /// The facts that `changes` would remove, which must be ground, and those that it would add.
    pub fn changed_facts(&mut self, changes: &Changes) -> Result<[Vec<Term>; 2], Fault> {
        let removed = changes.removals.iter().map(|(id, row)| self.row_fact(*id, *row));
        let mut removed: Vec<Term> = removed.collect::<Result<_, _>>()?;
        let own = changes.doubts.iter().filter(|doubt| self.is_remembered(doubt.predicate));
        removed.extend(own.map(|doubt| self.fact_in(doubt.predicate, doubt.table, doubt.row)));
        let added = changes.additions.iter().map(|&(id, start)| {
            self.fact_of(id, &changes.keys[start as usize..][..self.predicates[id].arity])
        });
        Ok([removed, added.collect::<Result<_, _>>()?])
    }

    fn flag(&mut self, id: PredId, row: u32, is_there: bool) {
        self.keep_in_rows(id);
        self.facts.table_mut(self.predicates[id].table).row_mut(row).imagined = Some(is_there);
        self.imagination.flagged.push((id, row));
    }

    /// Makes goals see the real world again.
    pub fn forget_imagined(&mut self) {
        while let Some((id, row)) = self.imagination.flagged.pop() {
            self.facts.table_mut(self.predicates[id].table).row_mut(row).imagined = None;
        }
        while let Some(doubt) = self.imagination.doubted.pop() {
            self.facts.table_mut(doubt.table).row_mut(doubt.row).imagined = None;
        }
        let mut ghosts = std::mem::take(&mut self.imagination.ghosts);
        ghosts.retain(|(id, row)| {
            let is_reachable = self.horizon(*id).is_some();
            if !is_reachable {
                self.facts.retire(self.predicates[*id].table, *row, None);
            }
            is_reachable
        });
        if ghosts.is_empty() {
            self.imagination.widest = 0;
        }
        self.imagination.ghosts = ghosts;
    }

    /// Whether the imagined world adds this fact.
    pub(super) fn is_imagined(&mut self, fact: Cell) -> Result<bool, Fault> {
        let mut rows = Vec::new();
        if !self.imagination.flagged.is_empty() {
            self.find_matches(fact, false, |row: &Row| row.imagined == Some(true), &mut rows)?;
        }
        Ok(!rows.is_empty())
    }
}
