//! Unifying, comparing and searching terms, in loops that end on cyclic and shared terms too.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::heap::arguments;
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
    #[inline(always)]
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
        let (mut entered, mut finished) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![(self.deref(term), false)];
        while let Some((term, leaving)) = pending.pop() {
            let (first, count) = arguments(&self.heap, term);
            if leaving {
                finished.insert(term);
            } else if count > 0 && !finished.contains(&term) {
                if !entered.insert(term) {
                    return Ok(true);
                }
                self.charge(count as u64)?;
                pending.push((term, true));
                let args = self.heap[first..first + count].iter();
                pending.extend(args.map(|arg| (self.deref(*arg), false)));
            }
        }
        Ok(false)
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
