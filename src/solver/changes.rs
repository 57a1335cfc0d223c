//! Removing and adding facts together, as an action's effects do.
//!
//! All that can go wrong does so while [`Changes`] are gathered, which alters nothing. They are then
//! made in the real world, or in an imagined one.

use rustc_hash::FxHashSet;

use super::beliefs::Doubt;
use super::bindings::SUBTERM_BYTES;
use super::quantities::Shift;
use super::{Cell, Fault, Kind, Machine, PredId};
use crate::facts::Row;
use crate::limits::Limit;
use crate::term::mix;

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
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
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

    /// The sum of a hash of each fact that `changes` would add, less the same for each that it would
    /// remove. It counts as no work.
    pub fn net_change(&mut self, changes: &Changes) -> u64 {
        let hash = |m: &Machine, id: PredId, keys: &[Cell]| {
            let name = m.text(m.predicates[id].name).fingerprint();
            keys.iter().map(|key| m.term_of(*key).fingerprint()).fold(name, mix)
        };
        let removals = changes.removals.iter();
        let removed: FxHashSet<u64> =
            removals.map(|&(id, row)| hash(self, id, self.table(id).cells(row))).collect();
        let mut added = FxHashSet::default();
        for &(id, start) in &changes.additions {
            let keys = &changes.keys[start as usize..][..self.predicates[id].arity];
            let fact = hash(self, id, keys);
            if removed.contains(&fact) || self.find_fact(id, keys, Row::is_live).is_none() {
                added.insert(fact);
            }
        }
        let sum = |facts: FxHashSet<u64>| facts.into_iter().fold(0, u64::wrapping_add);
        sum(added).wrapping_sub(sum(removed))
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
