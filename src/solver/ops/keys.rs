//! Between keys, which are ground terms as rows hold them, and the other forms of term.
//!
//! The key of a compound term or a float is the number of a stored value. One that no row holds is
//! stored on loan, and stays until [`Machine::recall_loans`]. None of this counts as work, since
//! how much of it a run needs depends on what happens to be cached.

use smallvec::SmallVec;

use super::code::{PARTIAL, UNBOUND};
use crate::facts::{AtomId, Cell, Tag, stable_hash};
use crate::solver::bindings::Slot;
use crate::solver::convert::read_out;
use crate::solver::flatten::{Flat, unflatten};
use crate::solver::heap::{arguments, boxed, start_compound, view};
use crate::solver::{Fault, Machine, Number, View};
use crate::term::Term;

/// A term with more subterms than this is not made a key: the solver takes the goal instead.
pub(super) const LARGEST_TERM: u32 = 64;

/// A result of the solver is not made a key if it has more cells than this.
const LARGEST_RESULT: usize = 1 << 14;

impl Machine {
    /// The key of the slot's value, unless that holds a variable or is large.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(in crate::solver) fn slot_key(&mut self, slot: &mut Slot) -> Option<Cell> {
        if slot.key.is_int() || self.is_key_of(slot.key, &slot.term) {
            Some(slot.key)
        } else {
            self.renew_key(slot)
        }
    }

    /// Whether it is plain that `key`, which need not be in use, stands for `term`.
    #[inline(always)]
    pub(super) fn is_key_of(&self, key: Cell, term: &Term) -> bool {
        match term {
            Term::Int(value) if key.is_int() => key.int() == *value,
            Term::Atom(text) => key.tag() == Tag::Atom && self.facts.atoms.is(key.name(), text),
            Term::Str(text) => key.tag() == Tag::Str && self.facts.atoms.is(key.name(), text),
            _ => self.facts.values.is(key, term),
        }
    }

    pub(super) fn viewer_key(&mut self) -> Option<Cell> {
        let mut viewer = self.viewpoint.viewer.take()?;
        let key = self.slot_key(&mut viewer);
        self.viewpoint.viewer = Some(viewer);
        key
    }

    /// Brings the slot's key up to date, so that its clones need not each look for it.
    #[inline(always)]
    pub fn refresh(&mut self, slot: &mut Slot) {
        self.slot_key(slot);
    }

    /// Says that this term, such as the name of the NPC whose turn it is, is about to be built often.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn expect(&mut self, slot: &mut Slot) {
        self.ops.recent = self.slot_key(slot);
    }

    /// Finds the key again, and has the slot share the store's copy of the term, by whose address
    /// the key is next known to be current.
    #[inline(never)]
    fn renew_key(&mut self, slot: &mut Slot) -> Option<Cell> {
        let key = self.term_key(&slot.term)?;
        match &mut slot.term {
            Term::Atom(text) | Term::Str(text) => *text = self.text(key.name()).clone(),
            term => self.facts.values.share(key, term),
        }
        slot.key = key;
        Some(key)
    }

    fn term_key(&mut self, term: &Term) -> Option<Cell> {
        match term {
            Term::Int(value) => Some(self.number_key(Number::Int(*value))),
            Term::Float(value) => Some(self.number_key(Number::Float(*value))),
            Term::Atom(name) => self.intern_atom(name).ok().map(Cell::atom),
            Term::Str(text) => self.intern_atom(text).ok().map(Cell::string),
            _ if !term.is_ground() || term.size() > LARGEST_TERM => None,
            _ if term.size() as usize == 1 + term.args().len() => {
                let name = self.intern_atom(term.functor()?.0).ok()?;
                let args = term.args().iter().map(|arg| self.term_key(arg));
                let args: SmallVec<[Cell; 8]> = args.collect::<Option<_>>()?;
                self.compound_key(name, &args)
            }
            _ => self.key_made_on_heap(|m| m.put_fresh(term).ok()),
        }
    }

    /// A key that compiled code may hold for good.
    pub(super) fn lasting_key(&mut self, term: &Term) -> Option<Cell> {
        self.constant_for(term).or_else(|| {
            let key = self.term_key(term)?;
            self.facts.values.hold_all(&[key]);
            Some(key)
        })
    }

    #[inline(always)]
    pub(super) fn number_key(&mut self, number: Number) -> Cell {
        if let Number::Int(value) = number
            && let Some(key) = Cell::small(value)
        {
            return key;
        }
        self.wide_key(number)
    }

    #[inline(never)]
    fn wide_key(&mut self, number: Number) -> Cell {
        let [high, low] = boxed(number);
        self.scratch.flat.clear();
        self.scratch.flat.extend([Cell::pointer(Tag::Boxed, 1), high, low]);
        self.lend_flat()
    }

    /// The key of `name(args...)`, unless that is very large.
    #[inline(always)]
    pub(super) fn compound_key(&mut self, name: AtomId, args: &[Cell]) -> Option<Cell> {
        let functor = Cell::functor(name, args.len());
        let is_it = |key: &Cell| self.facts.values.is_compound(*key, functor, args);
        self.ops.recent.filter(is_it).or_else(|| self.new_compound_key(name, args))
    }

    #[inline(never)]
    pub(super) fn new_compound_key(&mut self, name: AtomId, args: &[Cell]) -> Option<Cell> {
        if args.iter().any(|arg| arg.tag() == Tag::Functor) {
            return self.key_made_on_heap(|m| {
                let args: SmallVec<[Cell; 8]> = args.iter().map(|arg| m.key_cell(*arg)).collect();
                Some(m.new_compound(name, &args))
            });
        }
        let flat = &mut self.scratch.flat;
        flat.clear();
        flat.push(Cell::NIL);
        flat[0] = start_compound(flat, name, args.len());
        args.iter().for_each(|arg| flat.push(*arg));
        Some(self.lend_flat())
    }

    /// The key of the ground term that `make` puts on the heap, which is then as it was.
    #[inline(never)]
    fn key_made_on_heap(&mut self, make: impl FnOnce(&mut Self) -> Option<Cell>) -> Option<Cell> {
        let (top, fuel) = (self.heap.len(), self.work());
        let key = make(self).map(|cell| self.cell_key(cell));
        self.heap.truncate(top);
        self.refund(fuel);
        key.filter(|key| *key != PARTIAL)
    }

    /// The key of a term on the heap, or else [`UNBOUND`] or [`PARTIAL`].
    pub(in crate::solver) fn cell_key(&mut self, cell: Cell) -> Cell {
        match self.deref(cell) {
            cell if cell.is_ref() => UNBOUND,
            cell if !cell.is_pointer() => cell,
            cell if self.flatten_ground(cell, LARGEST_RESULT) == Flat::Ground => self.lend_flat(),
            _ => PARTIAL,
        }
    }

    #[inline]
    fn lend_flat(&mut self) -> Cell {
        let hash = stable_hash(&self.scratch.flat, &self.facts.atoms);
        self.facts.values.lend(&self.scratch.flat, hash)
    }

    /// The term of a key, on the heap.
    pub(in crate::solver) fn key_cell(&mut self, key: Cell) -> Cell {
        let Some(value) = self.facts.values.get(key) else { return key };
        self.work.fuel -= value.len() as i64 / 8;
        unflatten(&mut self.heap, value)
    }

    /// The term of a key. Unlike [`Machine::key_slot`], it caches nothing and counts no work.
    pub(in crate::solver) fn term_of(&self, key: Cell) -> Term {
        match (key.tag(), self.facts.values.term(key)) {
            (Tag::Int, _) => Term::Int(key.int()),
            (Tag::Atom, _) => Term::Atom(self.text(key.name()).clone()),
            (_, Some(term)) => term.clone(),
            _ => {
                let alone = [key];
                let cells = self.facts.values.get(key).unwrap_or(&alone);
                read_out(cells, cells[0], &self.facts.atoms, usize::MAX, |_| 0)
                    .expect("a value is read with no limit")
            }
        }
    }

    /// The term of a key, which the slot remembers.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(in crate::solver) fn key_slot(&mut self, key: Cell) -> Result<Slot, Fault> {
        let term = match key.tag() {
            Tag::Int => Term::Int(key.int()),
            Tag::Atom => Term::Atom(self.text(key.name()).clone()),
            Tag::Str => Term::Str(self.text(key.name()).clone()),
            _ => match self.facts.values.term(key) {
                Some(term) => term.clone(),
                None => self.read_value(key)?,
            },
        };
        Ok(Slot { term, key })
    }

    #[inline(never)]
    fn read_value(&mut self, key: Cell) -> Result<Term, Fault> {
        let cells = self.facts.values.get(key).unwrap_or(&[Cell::NIL]);
        let mut term = read_out(cells, cells[0], &self.facts.atoms, usize::MAX, |_| 0)?;
        if term.size() <= LARGEST_TERM {
            self.facts.values.share(key, &mut term);
        } else {
            self.charge(u64::from(term.size()) / 2)?;
        }
        Ok(term)
    }

    #[inline(always)]
    pub(in crate::solver) fn key_number(&self, key: Cell) -> Option<Number> {
        if key.is_int() {
            return Some(Number::Int(key.int()));
        }
        match self.facts.values.get(key).map(|cells| view(cells, cells[0]))? {
            View::Int(value) => Some(Number::Int(value)),
            View::Float(value) => Some(Number::Float(value)),
            _ => None,
        }
    }

    /// Fills `parts` with the keys of the arguments, if the key is a term with this functor.
    /// Gives `None` if one of them is too large.
    pub(super) fn split_key(
        &mut self,
        key: Cell,
        functor: Cell,
        parts: &mut [Cell],
    ) -> Option<bool> {
        let Some(cells) = self.facts.values.get(key) else { return Some(false) };
        let (name, arity) = (functor.name(), functor.arity());
        if view(cells, cells[0]) != (View::Compound { name, arity }) {
            return Some(false);
        }
        parts[..arity].copy_from_slice(&cells[arguments(cells, cells[0]).0..][..arity]);
        for (index, part) in parts[..arity].iter_mut().enumerate() {
            if part.is_pointer() {
                *part = self.key_made_on_heap(|m| {
                    let whole = m.key_cell(key);
                    Some(m.child(whole, index))
                })?;
            }
        }
        Some(true)
    }

    #[inline(always)]
    pub(super) fn has_many_loans(&self) -> bool {
        const MOST_BYTES: u64 = 4 << 20;
        self.facts.values.lent_bytes() > MOST_BYTES.min(self.limits.world_bytes / 64)
    }

    /// Frees the values that are only on loan, if there are many and no operations are running.
    #[inline(always)]
    pub(in crate::solver) fn recall_loans(&mut self) {
        if self.has_many_loans() && self.ops.running == 0 {
            self.facts.values.recall();
        }
    }
}
