//! The instructions of the machine, after Warren's, and the store that holds them.
//!
//! Registers hold a call's arguments and the variables that need not survive a call. Those that
//! must survive have slots in a frame. Every unbound variable lives on the heap.

use rustc_hash::FxHashMap;

use super::arithmetic::{Binary, Unary};
use super::{Cell, PredId, Template};
use crate::diagnostic::Span;
use crate::footprint::{Footprint, footprints};

pub(super) type Register = u8;
pub(super) type Slot = u16;
/// The index of an instruction.
pub(super) type Address = u32;

/// The first of the registers that hold a built-in's arguments, so that it disturbs no others.
pub(super) const WINDOW: Register = 240;
/// The most arguments of a predicate. A look-up keeps its place in the registers after them.
pub(super) const MOST_ARGUMENTS: usize = 224;

pub(super) const FAIL: Address = 0;
/// The continuation of a goal that a higher layer solves.
pub(super) const SOLVED: Address = 1;
/// The alternative of a barrier under such a goal, and of a mark.
pub(super) const EXHAUSTED: Address = 2;
/// The entry of every predicate whose code is still to be made.
pub(super) const LINK: Address = 3;
/// The alternative of a look-up that has more rows.
pub(super) const MORE_ROWS: Address = 4;
/// The alternative of a `catch/3`.
pub(super) const CATCHING: Address = 5;
/// The alternative of a choice point that a soft cut has emptied.
pub(super) const DISCARD: Address = 7;
/// Calls the goal in the first register.
pub(super) const CALL: Address = 9;

const FIXED: [Instruction; 10] = [
    Instruction::Fail,
    Instruction::Solved,
    Instruction::Exhausted,
    Instruction::Link,
    Instruction::MoreRows,
    Instruction::Else,
    Instruction::Fail,
    Instruction::Else,
    Instruction::Fail,
    Instruction::Meta(0),
];

/// The outcomes for which a comparison holds: bits 0, 1 and 2 for less, equal and greater.
pub(super) type Outcomes = u8;
/// The kinds of term for which a type test holds: a bit for each tag, then one for floats.
pub(super) type Types = u16;
pub(super) const FLOAT_TYPE: Types = 1 << 8;

/// In a test, the last operand is where to go if it does not hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    /// To, from.
    Move(Register, Register),
    Load(Register, Slot),
    Store(Slot, Register),
    NewVar(Register),
    NewVarInSlot(Register, Slot),
    PutConstant(Register, Cell),
    /// Copies one of the stored ground terms.
    PutTerm(Register, u32),
    PutList(Register),
    PutStruct(Register, Cell),

    GetValue(Register, Register),
    GetSlot(Register, Slot),
    GetConstant(Register, Cell),
    GetList(Register),
    GetStruct(Register, Cell),
    /// `GetList`, `ArgNew`, `ArgNew` in one.
    GetListNewNew(Register, Register, Register),
    /// `GetList`, `ArgValue`, `ArgNew` in one.
    GetListValueNew(Register, Register, Register),

    // Each of these reads or writes the next argument of the last list or structure.
    ArgNew(Register),
    ArgNewInSlot(Slot),
    ArgValue(Register),
    ArgSlot(Slot),
    ArgConstant(Cell),
    ArgVoid,

    Allocate(Slot),
    Deallocate,
    Call(PredId),
    Execute(PredId),
    /// `Deallocate`, `Execute` in one.
    Depart(PredId),
    Proceed,
    Jump(Address),
    Fail,
    Solved,
    Exhausted,
    /// Runs a built-in whose arguments are in the window, and goes on.
    Builtin(PredId),

    /// Runs a clause, saving this many arguments for the next instruction to try another.
    Try(u8, Address),
    Retry(Address),
    Trust(Address),
    /// Goes on, with a choice point for the `Else` at this address.
    Either(Address),
    Else,
    /// Jumps by an argument: if it is unbound, if it is a list, or else through a table.
    Switch {
        argument: Register,
        unbound: Address,
        list: Address,
        table: u32,
    },
    /// Jumps through a table by the first item of a list, or to `unbound` if there is none.
    SwitchInside {
        argument: Register,
        unbound: Address,
        table: u32,
    },
    /// Cuts back to the current call.
    CutCall,
    SaveCallLevel(Slot),
    SaveLevel(Register),
    Cut(Register),
    SoftCut(Register),

    // The first operand is the result.
    Evaluate(Register, Register),
    Add(Register, Register, Register),
    AddSmall(Register, Register, i32),
    Subtract(Register, Register, Register),
    Binary(Register, Binary, Register, Register),
    Unary(Register, Unary, Register),
    Compare(Outcomes, Register, Register, Address),
    CompareSmall(Outcomes, Register, i32, Address),
    Order(Outcomes, Register, Register, Address),
    Identical(bool, Register, Register, Address),
    Type(Types, Register, Address),

    // The entries of predicates that are not made of compiled clauses.
    Link,
    Rows(PredId),
    MoreRows,
    /// `clause/2`, or with `true`, `retract/1`, with a head and a body in the first registers.
    Inspect(bool),
    CallBuiltin(PredId),
    Hook(PredId, u32),
    /// `call/N`, with this many arguments after the goal.
    Meta(u8),
    /// Calls a goal of a hidden predicate without its filter.
    Unfiltered,
    Catch,
    /// Filters the predicate's answers if the goal is hiding, or else goes on.
    Hidden(PredId),
    /// Records a read of the whole predicate.
    Note(PredId),
    /// Runs the stored `Head :- Body` of a clause that is too large to compile.
    Interpret(u32),
}

footprints!(Instruction = 16);

/// Where a switch goes for each atomic term and functor.
#[derive(Clone)]
pub(super) struct Cases {
    few: Box<[(Cell, Address)]>,
    many: FxHashMap<Cell, Address>,
    otherwise: Address,
}

impl Cases {
    pub fn new(cases: Vec<(Cell, Address)>, otherwise: Address) -> Cases {
        match cases.len() {
            0..=6 => Cases { few: cases.into(), many: FxHashMap::default(), otherwise },
            _ => Cases { few: Box::new([]), many: cases.into_iter().collect(), otherwise },
        }
    }

    #[inline(always)]
    pub fn target(&self, key: Cell) -> Address {
        let found = match self.many.is_empty() {
            true => self.few.iter().find(|case| case.0 == key).map(|case| case.1),
            false => self.many.get(&key).copied(),
        };
        found.unwrap_or(self.otherwise)
    }
}

/// All the code of a world. It only grows, so an address stays good.
#[derive(Clone)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub cases: Vec<Cases>,
    pub terms: Vec<Template>,
    /// The goal that the code from each address on was compiled from.
    places: Vec<(Address, Span)>,
}

impl Default for Code {
    fn default() -> Code {
        Code { instructions: FIXED.to_vec(), cases: vec![], terms: vec![], places: vec![] }
    }
}

impl Code {
    /// The address of the next instruction.
    pub fn end(&self) -> Address {
        self.instructions.len() as Address
    }

    pub fn emit(&mut self, instruction: Instruction) -> Address {
        self.instructions.push(instruction);
        self.end() - 1
    }

    /// Says which goal the next instructions are for.
    pub fn place(&mut self, span: Span) {
        if self.places.last().map_or(Span::NOWHERE, |place| place.1) != span {
            self.places.push((self.end(), span));
        }
    }

    pub fn place_of(&self, address: Address) -> Option<Span> {
        let after = self.places.partition_point(|place| place.0 <= address);
        self.places.get(after.checked_sub(1)?)?.1.known()
    }

    /// Takes back the code from `address` on, which nothing refers to yet.
    pub fn retract(&mut self, address: Address) {
        self.instructions.truncate(address as usize);
        self.places.truncate(self.places.partition_point(|place| place.0 < address));
    }

    pub fn bytes(&self) -> u64 {
        (2 * Instruction::BYTES * self.instructions.len()) as u64
    }
}
