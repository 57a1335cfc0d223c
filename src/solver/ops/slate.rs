//! The state of one run of operations.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::clock::{Tape, Timed};
use super::code::Operand;
use super::effect::Message;
use crate::facts::{Cell, Cursor, TableId};
use crate::solver::quantities::Shift;
use crate::solver::{Access, Changes, Mark, Number};

pub(super) struct Slate {
    pub keys: [Cell; 256],
    pub numbers: [Timed; 256],
    /// The arguments of the look-up, the fact or the term that is being made.
    pub key: [Cell; 256],
    pub choices: Vec<Choice>,
    pub tape: Tape,
    /// What the solver may do for this run.
    pub access: Access,
    /// Whether look-ups are being recorded or counted.
    pub is_noting: bool,
    /// Whether it reads the world as it really is now.
    pub is_present: bool,
    /// Once the solver has been called, the generator as it was before. If the run declines, the
    /// solver must draw the same numbers again.
    pub random: Option<Xoshiro256PlusPlus>,
    pub changes: Changes,
    /// Changes to quantities that are being tested against their bounds.
    pub trial: Vec<Shift>,
    pub messages: Vec<Message>,
}

/// An operation that has more to offer.
pub(super) struct Choice {
    pub at: usize,
    pub more: More,
}

pub(super) enum More {
    /// The choice is only to go on from its address.
    Branch,
    /// Rows, and whether each must be judged for hiding.
    Rows(Cursor, bool),
    /// Beliefs, and whether real rows follow them.
    Beliefs(TableId, Cursor, bool),
    Integers(i64),
    /// Solutions, whose variables are on the heap from this address on.
    Solutions(Mark, usize),
}

/// How an operation, or a whole run, came out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Holds,
    Fails,
    /// It met a term with variables or an error, so the solver must take the whole condition.
    Declines,
}

impl From<bool> for Verdict {
    #[inline(always)]
    fn from(holds: bool) -> Verdict {
        if holds { Verdict::Holds } else { Verdict::Fails }
    }
}

impl Verdict {
    #[inline(always)]
    pub fn decided(self) -> Option<bool> {
        (self != Verdict::Declines).then_some(self == Verdict::Holds)
    }
}

impl Default for Slate {
    fn default() -> Slate {
        Slate {
            keys: [Cell::NIL; 256],
            numbers: [Number::Int(0).into(); 256],
            key: [Cell::NIL; 256],
            choices: Vec::new(),
            tape: Tape::default(),
            access: Access::Read,
            is_noting: false,
            is_present: false,
            random: None,
            changes: Changes::default(),
            trial: Vec::new(),
            messages: Vec::new(),
        }
    }
}

impl Slate {
    /// Whether the effects that are being gathered will really happen.
    pub fn is_real(&self) -> bool {
        self.access != Access::Read
    }

    #[inline(always)]
    pub fn key_of(&self, operand: Operand) -> Cell {
        operand.key(&self.keys)
    }

    /// The keys of these operands.
    #[inline(always)]
    pub fn arguments(&mut self, operands: &[Operand]) -> &[Cell] {
        let key = &mut self.key[..operands.len()];
        key.iter_mut().zip(operands).for_each(|(key, operand)| *key = operand.key(&self.keys));
        key
    }
}
