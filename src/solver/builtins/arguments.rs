//! Reading the arguments of built-ins, with the ISO errors, and building their answers.

use super::Outcome;
use crate::solver::{AtomId, Cell, Fault, Machine, View};
use crate::term::{Atom, Term};

impl Machine {
    /// The first `N` arguments.
    #[inline]
    pub(super) fn args<const N: usize>(&self) -> [Cell; N] {
        std::array::from_fn(|index| self.arg(index))
    }

    #[inline]
    pub(super) fn is_unbound(&self, cell: Cell) -> bool {
        matches!(self.view(cell), View::Var)
    }

    #[inline]
    pub(super) fn is_nil(&self, cell: Cell) -> bool {
        self.deref(cell) == Cell::NIL
    }

    /// The error for a `culprit` of the right type that lies outside `domain`.
    #[cold]
    pub(super) fn outside(&mut self, domain: &str, culprit: Cell) -> Fault {
        self.blame(culprit, |term| Fault::domain_error(domain, term))
    }

    /// The error that `make` builds around `culprit`, or the one that keeps it from being read.
    pub(super) fn blame(&mut self, culprit: Cell, make: impl FnOnce(Term) -> Fault) -> Fault {
        self.get_fresh(culprit).map_or_else(|fault| fault, make)
    }

    #[inline]
    pub(super) fn integer(&mut self, cell: Cell) -> Result<i64, Fault> {
        match self.view(cell) {
            View::Int(value) => Ok(value),
            _ => Err(self.wrong_type("integer", cell)),
        }
    }

    /// An integer that is zero or more. One too large for this platform saturates.
    #[inline]
    pub(super) fn natural(&mut self, cell: Cell) -> Result<usize, Fault> {
        match self.integer(cell)? {
            ..0 => Err(self.outside("not_less_than_zero", cell)),
            value => Ok(usize::try_from(value).unwrap_or(usize::MAX)),
        }
    }

    /// What `read` makes of `cell`, or `None` if it is unbound.
    #[inline]
    pub(super) fn if_bound<T>(
        &mut self,
        cell: Cell,
        read: impl FnOnce(&mut Machine, Cell) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        if self.is_unbound(cell) { Ok(None) } else { read(self, cell).map(Some) }
    }

    pub(super) fn atom_id(&mut self, cell: Cell) -> Result<AtomId, Fault> {
        match self.view(cell) {
            View::Atom(name) => Ok(name),
            _ => Err(self.wrong_type("atom", cell)),
        }
    }

    pub(super) fn atom_text(&mut self, cell: Cell) -> Result<Atom, Fault> {
        self.atom_id(cell).map(|name| self.text(name).clone())
    }

    /// The name and arity of an atom or a compound term, to match on.
    #[inline]
    pub(super) fn shape(&self, cell: Cell) -> Option<(&str, usize)> {
        match self.view(cell) {
            View::Atom(name) => Some((self.text(name), 0)),
            View::Compound { name, arity } => Some((self.text(name), arity)),
            _ => None,
        }
    }

    /// The arguments of a compound term. Other terms have none.
    pub(super) fn children(&self, cell: Cell) -> impl DoubleEndedIterator<Item = Cell> + '_ {
        let arity = self.shape(cell).map_or(0, |(_, arity)| arity);
        let cell = self.deref(cell);
        (0..arity).map(move |index| self.deref(self.child(cell, index)))
    }

    /// The two sides of `Left name Right`.
    #[inline]
    pub(super) fn operands(&self, cell: Cell, name: &str) -> Option<(Cell, Cell)> {
        let cell = self.deref(cell);
        (self.shape(cell) == Some((name, 2))).then(|| (self.child(cell, 0), self.child(cell, 1)))
    }

    /// The two sides of `Key-Value`.
    pub(super) fn pair(&mut self, cell: Cell) -> Result<(Cell, Cell), Fault> {
        self.operands(cell, "-").ok_or_else(|| self.wrong_type("pair", cell))
    }

    /// The items of a list that ends in `[]`.
    pub(super) fn items(&mut self, list: Cell) -> Result<Vec<Cell>, Fault> {
        let (items, tail) = self.walk_list(list)?;
        self.check_end(list, tail).map(|()| items)
    }

    /// Checks that `tail`, where `list` ends, is `[]`.
    pub(super) fn check_end(&mut self, list: Cell, tail: Cell) -> Result<(), Fault> {
        match self.view(tail) {
            View::Var => Err(Fault::instantiation()),
            _ if self.is_nil(tail) => Ok(()),
            _ => Err(self.wrong_type("list", list)),
        }
    }

    /// Follows up to `most` links of a list, and gives their number and what comes after them.
    /// It stops at some link of a cycle, once it has seen that it is one.
    pub(super) fn skip_links(&mut self, list: Cell, most: usize) -> Result<(usize, Cell), Fault> {
        let (mut count, mut rest) = (0usize, self.deref(list));
        let mut landmark = rest;
        while count < most
            && let Some((_, tail)) = self.as_cons(rest)
        {
            (count, rest) = (count + 1, self.deref(tail));
            if rest == landmark {
                break;
            }
            if count.is_power_of_two() {
                landmark = rest;
            }
        }
        self.charge(count as u64 / 4)?;
        Ok((count, rest))
    }

    /// The list of `items`, after a check that there is room for it.
    pub(super) fn list_of(&mut self, items: &[Cell]) -> Result<Cell, Fault> {
        self.reserve(2 * items.len())?;
        Ok(self.new_list(items, Cell::NIL))
    }

    /// Adds to a vector whose final length is not known, and checks memory each time it doubles.
    #[inline]
    pub(super) fn gather<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Fault> {
        items.push(item);
        if items.len().is_power_of_two() { self.reserve(2 * items.len()) } else { Ok(()) }
    }

    /// `name(args...)`, for a few arguments.
    pub(super) fn structure(&mut self, name: &str, args: &[Cell]) -> Result<Cell, Fault> {
        let name = self.intern(name)?;
        Ok(self.new_compound(name, args))
    }

    /// `count` new variables, after a check that there is room for them.
    pub(super) fn new_vars(&mut self, count: usize) -> Result<Vec<Cell>, Fault> {
        self.reserve(count.saturating_mul(3))?;
        Ok((0..count).map(|_| self.new_var()).collect())
    }

    pub(super) fn unify_list(&mut self, cell: Cell, items: &[Cell]) -> Outcome {
        let list = self.list_of(items)?;
        self.unify(cell, list)
    }

    #[inline]
    pub(super) fn unify_int(&mut self, cell: Cell, value: i64) -> Outcome {
        let value = self.new_int(value);
        self.unify(cell, value)
    }

    pub(super) fn unify_term(&mut self, cell: Cell, term: &Term) -> Outcome {
        let value = self.put_fresh(term)?;
        self.unify(cell, value)
    }
}
