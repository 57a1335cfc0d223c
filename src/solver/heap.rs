//! Reading and building terms on the heap.

use super::{AtomId, Cell, Fault, Machine, Number, code};
use crate::facts::Tag;
use crate::limits::Limit;
use crate::term::Atom;

/// The top of a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum View {
    Var,
    Int(i64),
    Float(f64),
    Atom(AtomId),
    Str(AtomId),
    Compound { name: AtomId, arity: usize },
}

/// Marks the first cell of a boxed number as that of a float.
const FLOAT: usize = 1;

/// The two cells that spell a number that does not fit in one.
pub(super) fn boxed(number: Number) -> [Cell; 2] {
    let (kind, bits) = match number {
        Number::Int(value) => (0, value as u64),
        Number::Float(value) => (FLOAT, value.to_bits()),
    };
    let part = |value: u64| Cell::small(value as i64).unwrap_or(Cell::count(0));
    [part(bits >> 32 << 1 | kind as u64), part(bits & 0xFFFF_FFFF)]
}

/// Follows references until it finds a value or an unbound variable.
#[inline(always)]
pub(super) fn deref(heap: &[Cell], mut cell: Cell) -> Cell {
    while cell.is_ref() {
        let target = heap[cell.address()];
        if target == cell {
            break;
        }
        cell = target;
    }
    cell
}

/// Where the arguments of a dereferenced term start, and how many it has.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn arguments(heap: &[Cell], cell: Cell) -> (usize, usize) {
    match cell.tag() {
        Tag::Struct => (cell.address() + 1, heap[cell.address()].arity()),
        Tag::List => (cell.address(), 2),
        _ => (0, 0),
    }
}

/// The top of a dereferenced term in `cells`, which are the heap or a stored term.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn view(cells: &[Cell], cell: Cell) -> View {
    match cell.tag() {
        Tag::Ref | Tag::Functor => View::Var,
        Tag::Int => View::Int(cell.int()),
        Tag::Atom => View::Atom(cell.name()),
        Tag::Str => View::Str(cell.name()),
        Tag::List => View::Compound { name: AtomId::CONS, arity: 2 },
        Tag::Struct => {
            let functor = cells[cell.address()];
            View::Compound { name: functor.name(), arity: functor.arity() }
        }
        Tag::Boxed => {
            let (high, low) = (cells[cell.address()].int(), cells[cell.address() + 1].int());
            let bits = (high as u64) >> 1 << 32 | low as u64;
            if high as usize & FLOAT == 0 {
                View::Int(bits as i64)
            } else {
                View::Float(f64::from_bits(bits))
            }
        }
    }
}

impl Machine {
    /// The running built-in's argument at `index`, counted from 0, dereferenced.
    #[inline(always)]
    pub(super) fn arg(&self, index: usize) -> Cell {
        self.deref(self.x[(code::WINDOW as usize + index) % 256])
    }

    #[inline(always)]
    pub fn deref(&self, cell: Cell) -> Cell {
        deref(&self.heap, cell)
    }

    #[inline(always)]
    pub fn view(&self, cell: Cell) -> View {
        view(&self.heap, self.deref(cell))
    }

    /// The argument at `index`, counted from 0, of a compound term, dereferenced.
    #[inline]
    pub fn child(&self, compound: Cell, index: usize) -> Cell {
        self.deref(self.heap[arguments(&self.heap, self.deref(compound)).0 + index])
    }

    /// The head and tail of a list that is not empty, dereferenced.
    #[inline]
    pub fn as_cons(&self, cell: Cell) -> Option<(Cell, Cell)> {
        let cell = self.deref(cell);
        let part = |offset| self.deref(self.heap[cell.address() + offset]);
        (cell.tag() == Tag::List).then(|| (part(0), part(1)))
    }

    /// The functor of an atom or a compound term, and where its arguments start.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn callable(&self, cell: Cell) -> Option<(Cell, usize)> {
        let cell = self.deref(cell);
        match cell.tag() {
            Tag::Struct => Some((self.heap[cell.address()], cell.address() + 1)),
            Tag::Atom => Some((Cell::functor(cell.name(), 0), 0)),
            Tag::List => Some((Cell::functor(AtomId::CONS, 2), cell.address())),
            _ => None,
        }
    }

    /// As [`Machine::callable`], with the standard errors for any other term.
    #[inline]
    pub(super) fn must_be_callable(&mut self, cell: Cell) -> Result<(Cell, usize), Fault> {
        self.callable(cell).ok_or_else(|| self.wrong_type("callable", cell))
    }

    /// The error for a term that is unbound, or else not of the `wanted` type.
    #[cold]
    pub(super) fn wrong_type(&mut self, wanted: &str, cell: Cell) -> Fault {
        if self.deref(cell).is_ref() {
            return Fault::instantiation();
        }
        self.get_fresh(cell).map_or_else(|fault| fault, |term| Fault::type_error(wanted, term))
    }

    #[inline]
    pub fn text(&self, id: AtomId) -> &Atom {
        self.facts.atoms.text(id)
    }

    pub fn intern(&mut self, text: &str) -> Result<AtomId, Fault> {
        self.charge(text.len() as u64 / 32)?;
        self.facts.atoms.find_text(text).map_or_else(|| self.add_atom(text.into()), Ok)
    }

    #[inline]
    pub(super) fn intern_atom(&mut self, atom: &Atom) -> Result<AtomId, Fault> {
        self.facts.atoms.find(atom).map_or_else(|| self.add_atom(atom.clone()), Ok)
    }

    fn add_atom(&mut self, atom: Atom) -> Result<AtomId, Fault> {
        self.check_text(atom.len())?;
        if self.facts.atoms.count() >= self.limits.atoms.saturating_add(self.collector.own_atoms) {
            return Err(Fault::limit(Limit::Atoms));
        }
        self.check_world_bytes(atom.len())?;
        let id = self.facts.atoms.add(atom);
        if self.atoms_are_due() {
            self.check_soon();
        }
        Ok(id)
    }

    /// Checks that the world may grow by this many bytes.
    #[inline]
    pub(super) fn check_world_bytes(&self, more: usize) -> Result<(), Fault> {
        let used = self.facts.bytes() + self.code.bytes() + more as u64;
        if used > self.limits.world_bytes.saturating_add(self.collector.own_bytes) {
            return Err(Fault::limit(Limit::WorldBytes));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn new_var(&mut self) -> Cell {
        let variable = Cell::pointer(Tag::Ref, self.heap.len());
        self.heap.push(variable);
        variable
    }

    #[inline]
    pub fn new_int(&mut self, value: i64) -> Cell {
        Cell::small(value).unwrap_or_else(|| self.new_boxed(Number::Int(value)))
    }

    pub fn new_float(&mut self, value: f64) -> Cell {
        self.new_boxed(Number::Float(value))
    }

    #[inline]
    pub fn new_number(&mut self, number: Number) -> Cell {
        match number {
            Number::Int(value) => self.new_int(value),
            Number::Float(value) => self.new_float(value),
        }
    }

    fn new_boxed(&mut self, number: Number) -> Cell {
        self.heap.extend(boxed(number));
        Cell::pointer(Tag::Boxed, self.heap.len() - 2)
    }

    pub fn new_atom(&mut self, text: &str) -> Result<Cell, Fault> {
        self.intern(text).map(Cell::atom)
    }

    pub fn new_string(&mut self, text: &str) -> Result<Cell, Fault> {
        self.intern(text).map(Cell::string)
    }

    /// `name(args...)`, or the atom `name` when there are no arguments.
    #[inline]
    pub fn new_compound(&mut self, name: AtomId, args: &[Cell]) -> Cell {
        let term = start_compound(&mut self.heap, name, args.len());
        self.heap.extend_from_slice(args);
        term
    }

    pub fn new_list(&mut self, items: &[Cell], tail: Cell) -> Cell {
        let start = self.heap.len();
        let link = |index: usize| match index < items.len() {
            true => Cell::pointer(Tag::List, start + 2 * index),
            false => tail,
        };
        self.heap.reserve(2 * items.len());
        for (index, item) in items.iter().enumerate() {
            self.heap.extend([*item, link(index + 1)]);
        }
        link(0)
    }

    /// The items of a list and what it ends in, all dereferenced.
    pub fn walk_list(&mut self, list: Cell) -> Result<(Vec<Cell>, Cell), Fault> {
        let (mut items, mut rest) = (Vec::new(), self.deref(list));
        while let Some((item, tail)) = self.as_cons(rest) {
            if items.len() > self.heap.len() {
                self.charge(items.len() as u64 / 4)?;
                return Err(cyclic());
            }
            items.push(item);
            rest = tail;
        }
        self.charge(items.len() as u64 / 4)?;
        Ok((items, rest))
    }

    /// Replaces an argument with a small integer. Backtracking does not undo it.
    pub(super) fn overwrite(&mut self, compound: Cell, index: usize, value: Cell) {
        let (first, arity) = arguments(&self.heap, self.deref(compound));
        if index < arity && value.is_int() && self.heap[first + index].is_int() {
            self.heap[first + index] = value;
        }
    }
}

/// Begins a term whose arguments the caller pushes next.
#[inline(always)]
pub(super) fn start_compound(cells: &mut Vec<Cell>, name: AtomId, arity: usize) -> Cell {
    let address = cells.len();
    match arity {
        0 => Cell::atom(name),
        2 if name == AtomId::CONS => Cell::pointer(Tag::List, address),
        _ => {
            cells.push(Cell::functor(name, arity));
            Cell::pointer(Tag::Struct, address)
        }
    }
}

/// The error for a term that contains itself, where only a finite one will do.
#[cold]
pub(super) fn cyclic() -> Fault {
    Fault::script(
        "cyclic-term",
        "this term contains itself, so it has no end".into(),
        "a goal such as X = f(X) makes such a term; use another variable on one side".into(),
    )
}
