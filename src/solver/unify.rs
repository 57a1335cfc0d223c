//! Unifying, comparing and searching terms, in loops that end on cyclic and shared terms too.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::heap::{arguments, cyclic};
use super::{Cell, Fault, Machine, View};
use crate::facts::Tag;
use crate::limits::Limit;
use crate::term::compare_int_float;

/// The parts that a walk has met. A tree has no more parts than the heap has cells, so a walk
/// only starts to remember them once it has gone further than that.
#[derive(Default)]
struct Met {
    steps: usize,
    pairs: FxHashSet<(Cell, Cell)>,
}

impl Machine {
    /// Binds an unbound variable.
    #[inline(always)]
    pub(super) fn bind(&mut self, variable: Cell, value: Cell) {
        let address = variable.address();
        self.heap[address] = value;
        if address < self.heap_floor {
            self.trail.push(address as u32);
        }
    }

    /// Unifies two terms. When they do not unify, some bindings may stay until backtracking.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn unify(&mut self, a: Cell, b: Cell) -> Result<bool, Fault> {
        let (a, b) = (self.deref(a), self.deref(b));
        match self.unify_tops(a, b) {
            Some(unified) => Ok(unified),
            None => self.unify_compounds(a, b),
        }
    }

    /// Unifies dereferenced terms, unless that takes a look inside both.
    #[inline(always)]
    fn unify_tops(&mut self, a: Cell, b: Cell) -> Option<bool> {
        if a == b {
            return Some(true);
        }
        // The younger of two variables points at the older, which outlives it.
        if a.is_ref() && !(b.is_ref() && b > a) {
            self.bind(a, b);
        } else if b.is_ref() {
            self.bind(b, a);
        } else {
            return (!a.is_pointer() || a.tag() != b.tag()).then_some(false);
        }
        Some(true)
    }

    #[inline(never)]
    fn unify_compounds(&mut self, mut a: Cell, mut b: Cell) -> Result<bool, Fault> {
        let mut met = Met::default();
        self.scratch.pairs.clear();
        let unified = 'walk: loop {
            let (mut left, mut right, mut count) = (a.address(), b.address(), 2);
            if a.tag() == Tag::Struct {
                if self.heap[left] != self.heap[right] {
                    break false;
                }
                (left, right, count) = (left + 1, right + 1, self.heap[left].arity());
            }
            if self.is_new(&mut met, (a, b), count)? {
                for offset in (0..count).rev() {
                    let a = self.deref(self.heap[left + offset]);
                    let b = self.deref(self.heap[right + offset]);
                    match self.unify_tops(a, b) {
                        Some(true) => {}
                        Some(false) => break 'walk false,
                        None => self.scratch.pairs.push((a, b)),
                    }
                }
            }
            match self.scratch.pairs.pop() {
                Some(pair) => (a, b) = pair,
                None => break true,
            }
        };
        self.charge(met.steps as u64 / 8)?;
        Ok(unified)
    }

    /// Whether a walk should go into this pair, which has `count` arguments.
    #[inline(always)]
    fn is_new(&mut self, met: &mut Met, pair: (Cell, Cell), count: usize) -> Result<bool, Fault> {
        met.steps += count;
        if met.steps <= self.heap.len() { Ok(true) } else { self.remember(met, pair, count) }
    }

    #[cold]
    fn remember(&mut self, met: &mut Met, pair: (Cell, Cell), count: usize) -> Result<bool, Fault> {
        self.charge(count as u64)?;
        if 32 * (met.pairs.len() + self.scratch.pairs.len()) > self.memory_limit() {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        Ok(met.pairs.insert(pair))
    }

    /// Unifies two terms, unless the result would contain itself.
    pub fn unify_checked(&mut self, a: Cell, b: Cell) -> Result<bool, Fault> {
        let was_cyclic = self.is_cyclic(a)? || self.is_cyclic(b)?;
        Ok(self.unify(a, b)? && (was_cyclic || !self.is_cyclic(a)?))
    }

    /// Whether the term contains itself.
    pub fn is_cyclic(&mut self, term: Cell) -> Result<bool, Fault> {
        self.tree_size(term).map(|size| size.is_none())
    }

    /// How many subterms the term has with its shared parts written out, unless it is cyclic.
    fn tree_size(&mut self, term: Cell) -> Result<Option<usize>, Fault> {
        // A term that has been entered and not yet left has no size.
        let mut sizes: FxHashMap<Cell, Option<usize>> = FxHashMap::default();
        let (mut pending, mut total) = (vec![(self.deref(term), None)], 0usize);
        while let Some((term, total_before)) = pending.pop() {
            let (first, count) = arguments(&self.heap, term);
            if let Some(before) = total_before {
                sizes.insert(term, Some(if total == usize::MAX { total } else { total - before }));
            } else if let Some(known) = sizes.get(&term) {
                let Some(size) = known else { return Ok(None) };
                total = total.saturating_add(*size);
            } else {
                if count > 0 {
                    self.charge(count as u64)?;
                    sizes.insert(term, None);
                    pending.push((term, Some(total)));
                    let args = self.heap[first..first + count].iter();
                    pending.extend(args.map(|arg| (self.deref(*arg), None)));
                }
                total = total.saturating_add(1);
            }
        }
        Ok(Some(total))
    }

    /// For a term that has proved larger than the heap: checks that it can be written out at
    /// `part_bytes` for each subterm, and charges for that before any of it is done.
    #[cold]
    pub(super) fn afford_tree(&mut self, term: Cell, part_bytes: usize) -> Result<(), Fault> {
        match self.tree_size(term)? {
            None => Err(cyclic()),
            Some(size) if size > self.memory_limit() / part_bytes => {
                Err(Fault::limit(Limit::MemoryBytes))
            }
            Some(size) => self.charge(size as u64 / 2),
        }
    }

    /// Compares in the standard order of terms.
    #[inline]
    pub fn compare(&mut self, a: Cell, b: Cell) -> Result<Ordering, Fault> {
        let (a, b) = (self.deref(a), self.deref(b));
        if a == b {
            Ok(Ordering::Equal)
        } else if a.is_int() && b.is_int() {
            Ok(a.int().cmp(&b.int()))
        } else {
            self.compare_deeply(a, b)
        }
    }

    /// Whether two terms are the same, as `==` asks.
    #[inline(always)]
    pub(super) fn identical(&mut self, a: Cell, b: Cell) -> Result<bool, Fault> {
        let (a, b) = (self.deref(a), self.deref(b));
        if a == b || a.tag() != b.tag() || !a.is_pointer() || a.is_ref() {
            return Ok(a == b);
        }
        self.compare_deeply(a, b).map(Ordering::is_eq)
    }

    fn compare_deeply(&mut self, mut a: Cell, mut b: Cell) -> Result<Ordering, Fault> {
        let mut met = Met::default();
        self.scratch.pairs.clear();
        let order = loop {
            if a != b {
                let order = self.compare_tops(a, b)?;
                if order.is_ne() {
                    break order;
                }
                let ((left, count), (right, _)) =
                    (arguments(&self.heap, a), arguments(&self.heap, b));
                if self.is_new(&mut met, (a, b), count)? {
                    let pair = |offset| (self.heap[left + offset], self.heap[right + offset]);
                    self.scratch.pairs.extend((0..count).rev().map(pair));
                }
            }
            match self.scratch.pairs.pop() {
                Some(pair) => (a, b) = (self.deref(pair.0), self.deref(pair.1)),
                None => break Ordering::Equal,
            }
        };
        self.charge(met.steps as u64 / 8)?;
        Ok(order)
    }

    fn compare_tops(&mut self, a: Cell, b: Cell) -> Result<Ordering, Fault> {
        let rank = |view| match view {
            View::Var => 0,
            View::Int(_) | View::Float(_) => 1,
            View::Str(_) => 2,
            View::Atom(_) => 3,
            View::Compound { .. } => 4,
        };
        let (left, right) = match (self.view(a), self.view(b)) {
            (View::Atom(a), View::Atom(b)) | (View::Str(a), View::Str(b)) => (a, b),
            (View::Compound { name, arity }, View::Compound { name: other, arity: count }) => {
                if arity != count || name == other {
                    return Ok(arity.cmp(&count));
                }
                (name, other)
            }
            views => {
                return Ok(match views {
                    (View::Var, View::Var) => a.cmp(&b),
                    (View::Int(a), View::Int(b)) => a.cmp(&b),
                    (View::Float(a), View::Float(b)) => a.total_cmp(&b),
                    (View::Int(a), View::Float(b)) => {
                        compare_int_float(a, b).then(Ordering::Greater)
                    }
                    (View::Float(a), View::Int(b)) => {
                        compare_int_float(b, a).reverse().then(Ordering::Less)
                    }
                    (a, b) => rank(a).cmp(&rank(b)),
                });
            }
        };
        self.charge(self.text(left).len().min(self.text(right).len()) as u64 / 128)?;
        Ok(self.text(left).cmp(self.text(right)))
    }

    /// The unbound variables of a term, each once, from the left.
    pub fn variables(&mut self, term: Cell) -> Result<Vec<Cell>, Fault> {
        let (mut found, mut known) = (Vec::new(), FxHashSet::default());
        let (mut met, mut pending) = (Met::default(), vec![term]);
        while let Some(term) = pending.pop() {
            let term = self.deref(term);
            let (first, count) = arguments(&self.heap, term);
            if term.is_ref() && known.insert(term) {
                found.push(term);
            } else if count > 0 && self.is_new(&mut met, (term, term), count)? {
                pending.extend(self.heap[first..first + count].iter().rev());
            }
        }
        self.charge(met.steps as u64 / 4)?;
        Ok(found)
    }
}
