//! The operations that a condition compiles to.
//!
//! They work on keys: ground terms in the form in which rows hold them. Which variables have values
//! is settled when the code is compiled, so each register is written at one place, and backtracking
//! has nothing to undo.

use crate::facts::{AtomId, Cell, Columns, TableId, Tag};
use crate::solver::arithmetic::{Binary, Unary};
use crate::solver::code::Outcomes;
use crate::solver::{How, Number, PredId, Query};

/// The number of a register, among those for keys or among those for numbers.
pub(super) type Register = u8;

/// The index of an operation.
pub(super) type Address = u16;

/// Names one of a machine's procedures.
#[derive(Clone, Copy)]
pub(in crate::solver) struct ProcedureId(pub(super) usize);

/// A constant key, or the register that holds one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operand(Cell);

/// In the register of a variable that may have been left without a value: it has none.
pub(super) const UNBOUND: Cell = Cell::ANY;

/// In such a register: the variable has a value that no key can stand for.
pub(super) const PARTIAL: Cell = Cell::NOTHING;

impl Operand {
    pub fn constant(key: Cell) -> Operand {
        Operand(key)
    }

    pub fn register(register: Register) -> Operand {
        Operand(Cell::pointer(Tag::Ref, register.into()))
    }

    #[inline(always)]
    pub fn key(self, registers: &[Cell; 256]) -> Cell {
        if self.0.is_ref() { registers[self.0.address() % 256] } else { self.0 }
    }
}

/// A condition, compiled for one set of variables that have values.
pub(super) struct Code {
    pub ops: Box<[Op]>,
    /// What each variable that had no value has at a solution.
    pub outputs: Box<[(u32, Output)]>,
    /// What a goal step changes when it succeeds.
    pub change: Option<Change>,
    /// For an action, where the operations for its effects start, unless they are left to the solver.
    pub effects: Option<usize>,
    /// For an action that is called, its arguments at a solution, if they are all ground.
    pub arguments: Option<Box<[Operand]>>,
    /// Whether an output may be [`PARTIAL`].
    pub may_be_partial: bool,
}

#[repr(u8)]
pub(super) enum Op {
    /// Goes on with each row that matches.
    Probe(Probe),
    /// Fails if a row matches.
    Absent(Probe),
    Compare(Outcomes, Formula, Formula),
    Evaluate(Formula, Register),
    /// Fails unless whether the two are equal is as the flag says.
    Same(bool, Operand, Operand),
    /// Takes a compound term with this functor apart, into registers from the given one on.
    Split(Operand, Cell, Register),
    Build(AtomId, Box<[Operand]>, Register),
    /// Makes a key of the number in the first register.
    Keep(Register, Register),
    Move(Operand, Register),
    /// Hands the condition to the solver if the register holds [`UNBOUND`] or [`PARTIAL`].
    Require(Register),
    Is(Type, Operand),
    Between(Operand, Operand, Register),
    Now(Register),
    Myself(Register),
    /// Goes on with each solution that the solver finds for one goal.
    Solve(Box<Solve>),
    /// Leaves a choice point, which goes on at the address.
    Try(Address),
    /// Saves the number of choice points, for a [`Op::Cut`].
    Level(Register),
    Cut(Register),
    Jump(Address),
    /// Counts a call of a rule that was compiled in place, for a profile.
    Count(PredId),
    /// Gathers the removal of each row that matches. The register has one that is known to.
    Remove(Probe, Option<Register>),
    /// Gathers the addition of a fact.
    Add(PredId, Box<[Operand]>),
    Update(Box<Update>),
    /// Forgets the trial changes to quantities.
    BeginTrial,
    /// Fails if a bound forbids the trial changes.
    Fits,
    /// Gathers an event, for one NPC or for all.
    Send(Option<Operand>, Operand),
    /// Fails if the action is only imagined.
    Real,
    Fail,
    Succeed,
}

/// Gathers a change to a quantity.
pub(super) struct Update {
    pub predicate: PredId,
    /// The arguments of its name.
    pub name: Box<[Operand]>,
    pub how: How,
    pub amount: Formula,
    /// It will not be made, but only tested.
    pub is_trial: bool,
}

pub(super) struct Probe {
    /// Its own place in the code.
    pub address: Address,
    pub id: PredId,
    pub table: TableId,
    pub known: Columns,
    pub inputs: Box<[(u8, Operand)]>,
    pub outputs: Box<[(u8, Register)]>,
    /// It gets the number of the row.
    pub row: Register,
    pub rows: Rows,
}

/// Which rows a probe takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rows {
    All,
    /// Those that no `hide` keeps from the viewer, or its beliefs in their place. A removal takes every
    /// row, and the beliefs too.
    Visible,
    /// Those that are really there now, and are ground.
    Removable,
}

#[derive(Clone, Copy)]
pub(super) enum Type {
    Atom,
    Integer,
    Number,
}

#[repr(u8)]
pub(super) enum Formula {
    Constant(Number),
    /// The number that a key register holds, or in an [`super::Expression`], a variable.
    Key(u32),
    Number(Register),
    Unary(Unary, Box<Formula>),
    Binary(Binary, Box<[Formula; 2]>),
}

pub(super) struct Solve {
    pub query: Query,
    /// The value of each variable of the goal.
    pub arguments: Box<[(u32, Shape)]>,
    /// For each variable within those values that may be unbound: the register that it may have a
    /// value in already, and the one that gets its value.
    pub open: Box<[(Option<Register>, Register)]>,
    /// Whether it stands inside `really`.
    pub is_real: bool,
}

/// A term to put on the solver's heap.
pub(super) enum Shape {
    Key(Operand),
    /// By its index in [`Solve::open`].
    Open(usize),
    Compound(AtomId, Box<[Shape]>),
}

#[derive(Clone, Copy)]
pub(super) enum Output {
    /// It may be [`UNBOUND`] or [`PARTIAL`].
    Key(Operand),
    Number(Register),
}

pub(super) enum Change {
    /// Removes the row whose number is in the register.
    Retract(PredId, Register),
    Assert(PredId, Box<[Operand]>),
}
