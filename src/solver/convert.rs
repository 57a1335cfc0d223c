//! Between owned terms and the heap.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::heap::{arguments, boxed, deref, start_compound, view};
use super::{AtomId, Cell, Fault, Machine, Number, View};
use crate::facts::{Atoms, Tag};
use crate::limits::Limit;
use crate::term::{Atom, Term};

/// What one part of an owned term costs in memory, about.
const PART_BYTES: usize = 48;

/// The cell that stands for each variable number of some owned terms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vars(SmallVec<[Cell; 12]>);

impl Vars {
    #[inline]
    pub fn new() -> Vars {
        Vars::default()
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<Cell> {
        self.0.get(number as usize).copied().filter(|cell| *cell != Cell::ANY)
    }

    #[inline]
    pub fn set(&mut self, number: u32, cell: Cell) {
        self.grow(number as usize + 1);
        self.0[number as usize] = cell;
    }

    /// Makes [`Machine::get`] number new variables from `len` at the least.
    #[inline]
    pub fn grow(&mut self, len: usize) {
        while self.0.len() < len {
            self.0.push(Cell::ANY);
        }
    }

    /// One more than the highest number that has a cell.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The cell of a variable. If it has none, the heap cell at `address` becomes that variable.
    #[inline]
    fn claim(&mut self, number: u32, address: usize) -> Cell {
        self.get(number).unwrap_or_else(|| {
            self.set(number, Cell::pointer(Tag::Ref, address));
            Cell::pointer(Tag::Ref, address)
        })
    }
}

/// A term made ready to be put on the heap many times.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    cells: Arc<[Cell]>,
    /// Where each occurrence of a variable goes, and its number.
    holes: Arc<[(u32, u32)]>,
}

/// Appends the cells of a term to `out`, the first of them being the term.
#[inline]
fn lay_out(
    term: &Term,
    out: &mut Vec<Cell>,
    mut intern: impl FnMut(&Atom) -> Result<AtomId, Fault>,
    mut variable: impl FnMut(u32, usize) -> Cell,
) -> Result<(), Fault> {
    let mut pending: SmallVec<[(&Term, usize); 8]> = smallvec![(term, out.len())];
    out.push(Cell::NIL);
    while let Some((term, slot)) = pending.pop() {
        let mut wide = |number| {
            out.extend(boxed(number));
            Cell::pointer(Tag::Boxed, out.len() - 2)
        };
        out[slot] = match term {
            Term::Var(number) => variable(*number, slot),
            Term::Int(value) => Cell::small(*value).unwrap_or_else(|| wide(Number::Int(*value))),
            Term::Float(value) => wide(Number::Float(*value)),
            Term::Atom(name) => Cell::atom(intern(name)?),
            Term::Str(text) => Cell::string(intern(text)?),
            Term::Compound(compound) => {
                let args = compound.args();
                let cell = start_compound(out, intern(compound.name())?, args.len());
                let first = out.len();
                out.resize(first + args.len(), Cell::NIL);
                for (index, arg) in args.iter().enumerate().rev() {
                    pending.push((arg, first + index));
                }
                cell
            }
        };
    }
    Ok(())
}

/// Builds the owned form of a term in `cells`, which are the heap or a stored term.
pub(super) fn read_out(
    cells: &[Cell],
    root: Cell,
    atoms: &Atoms,
    most_parts: usize,
    mut variable: impl FnMut(Cell) -> u32,
) -> Result<Term, Fault> {
    let mut built: SmallVec<[Term; 8]> = SmallVec::new();
    // The terms being built: name, address of the arguments, arity, and their start in `built`.
    let mut open: SmallVec<[(AtomId, usize, usize, usize); 4]> = SmallVec::new();
    let mut cell = root;
    for _ in 0..most_parts {
        cell = deref(cells, cell);
        let mut term = match view(cells, cell) {
            View::Var => Term::Var(variable(cell)),
            View::Int(value) => Term::Int(value),
            View::Float(value) => Term::Float(value),
            View::Atom(id) => Term::Atom(atoms.text(id).clone()),
            View::Str(id) => Term::Str(atoms.text(id).clone()),
            View::Compound { name, arity } => {
                let first = arguments(cells, cell).0;
                open.push((name, first, arity, built.len()));
                cell = cells[first];
                continue;
            }
        };
        loop {
            let Some(&(name, first, arity, start)) = open.last() else { return Ok(term) };
            built.push(term);
            if built.len() - start < arity {
                cell = cells[first + built.len() - start];
                break;
            }
            term = Term::compound(atoms.text(name), built.drain(start..));
            open.pop();
        }
    }
    Err(Fault::limit(Limit::MemoryBytes))
}

impl Machine {
    /// The cell of a variable, which is made if it has none.
    #[inline]
    pub fn var(&mut self, vars: &mut Vars, number: u32) -> Cell {
        vars.get(number).unwrap_or_else(|| {
            let variable = self.new_var();
            vars.set(number, variable);
            variable
        })
    }

    /// Puts a term on the heap.
    #[inline]
    pub fn put(&mut self, term: &Term, vars: &mut Vars) -> Result<Cell, Fault> {
        match term {
            Term::Int(value) => Ok(self.new_int(*value)),
            Term::Atom(name) => self.intern_atom(name).map(Cell::atom),
            _ => self.put_parts(term, vars),
        }
    }

    fn put_parts(&mut self, term: &Term, vars: &mut Vars) -> Result<Cell, Fault> {
        let new_slots = (term.variable_bound() as usize).saturating_sub(vars.len());
        self.reserve((term.size() as usize).saturating_add(new_slots))?;
        let mut heap = std::mem::take(&mut self.heap);
        let start = heap.len();
        let claim = |number, address| vars.claim(number, address);
        let outcome = lay_out(term, &mut heap, |atom| self.intern_atom(atom), claim);
        self.heap = heap;
        outcome.map(|()| self.heap[start])
    }

    pub fn put_fresh(&mut self, term: &Term) -> Result<Cell, Fault> {
        self.put(term, &mut Vars::new())
    }

    /// Reads a term off the heap. An unbound variable gets the lowest number in `vars` that
    /// stands for it, or else a new one.
    #[inline]
    pub fn get(&mut self, cell: Cell, vars: &mut Vars) -> Result<Term, Fault> {
        match self.view(cell) {
            View::Int(value) => Ok(Term::Int(value)),
            View::Atom(id) => Ok(Term::Atom(self.text(id).clone())),
            _ => self.get_parts(cell, vars),
        }
    }

    fn get_parts(&mut self, cell: Cell, vars: &mut Vars) -> Result<Term, Fault> {
        let most = (self.heap.len() + 1).min(self.memory_limit() / PART_BYTES);
        self.get_at_most(most, cell, vars).or_else(|_| {
            self.afford_tree(cell, PART_BYTES)?;
            self.get_at_most(usize::MAX, cell, vars)
        })
    }

    fn get_at_most(&mut self, most: usize, cell: Cell, vars: &mut Vars) -> Result<Term, Fault> {
        const SCANNED: usize = 32;
        let heap = &self.heap;
        let (mut numbers, mut indexed) = (FxHashMap::default(), SCANNED);
        let number = |variable: Cell| {
            let is_it = |cell: &Cell| deref(heap, *cell) == variable;
            let near = vars.0.iter().take(SCANNED).position(is_it);
            let found = near.or_else(|| {
                for (number, cell) in vars.0.iter().enumerate().skip(indexed) {
                    numbers.entry(deref(heap, *cell)).or_insert(number);
                }
                indexed = indexed.max(vars.len());
                numbers.get(&variable).copied()
            });
            found.unwrap_or_else(|| {
                vars.0.push(variable);
                vars.len() - 1
            }) as u32
        };
        let outcome = read_out(heap, cell, &self.facts.atoms, most, number);
        let parts = outcome.as_ref().map_or(most, |term| term.size() as usize);
        self.charge((parts / 2 + (indexed - SCANNED) / 8) as u64)?;
        outcome
    }

    pub fn get_fresh(&mut self, cell: Cell) -> Result<Term, Fault> {
        self.get(cell, &mut Vars::new())
    }

    /// Prepares a term for [`Machine::build`]. Its atoms are kept for good.
    pub fn template(&mut self, term: &Term) -> Result<Template, Fault> {
        if term.size() as usize > self.memory_limit() / 16 {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        let (mut cells, mut holes) = (Vec::new(), Vec::new());
        let hole = |number, slot: usize| {
            holes.push((slot as u32, number));
            Cell::NIL
        };
        lay_out(term, &mut cells, |atom| Ok(self.facts.atoms.pinned(atom)), hole)?;
        Ok(Template { cells: cells.into(), holes: holes.into() })
    }

    /// Puts a prepared term on the heap.
    #[inline]
    pub fn build(&mut self, template: &Template, vars: &mut Vars) -> Cell {
        let origin = self.heap.len();
        super::flatten::unflatten(&mut self.heap, &template.cells);
        for (slot, number) in template.holes.iter() {
            let address = origin + *slot as usize;
            self.heap[address] = vars.claim(*number, address);
        }
        self.work.fuel -= template.cells.len() as i64 / 8;
        self.heap[origin]
    }
}
