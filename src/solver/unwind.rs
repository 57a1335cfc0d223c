//! `catch/3`, and finding the place and the culprit of a fault.

use super::code::{self, Address, Instruction};
use super::{Cell, Fault, Machine, PredId};
use crate::term::Term;

/// The registers that a `catch/3` saves: goal, catcher, recovery, and a variable that is bound
/// while the goal has exited.
const SAVED: usize = 4;
/// How many frames of library code to look through for the script's goal.
const MOST_FRAMES: usize = 4096;

impl Machine {
    /// Pushes the choice point of a `catch/3`, and gives the predicate that runs its goal.
    pub(super) fn begin_catch(&mut self) -> PredId {
        self.x[3] = self.new_var();
        self.push_choice(code::CATCHING, SAVED);
        self.x[1] = self.x[3];
        self.predicates.known.catching
    }

    /// Ends a `catch/3` whose goal has succeeded. Backtracking into the goal starts it again.
    pub(super) fn end_catch(&mut self, exited: Cell) {
        let own = self.choices.last().filter(|choice| choice.alternative == code::CATCHING);
        if own.is_some_and(|choice| self.stack[choice.stack as usize - 1] == exited) {
            self.pop_choice();
        } else if exited.is_ref() {
            self.bind(exited, Cell::NIL);
        }
    }

    /// Finds the `catch/3` that takes the fault, and gives the address to go on from.
    #[cold]
    pub(super) fn unwind(&mut self, mut fault: Fault, after: Address) -> Result<Address, Fault> {
        self.locate(&mut fault, after);
        let Some(ball) = fault.ball() else { return Err(fault) };
        for level in (self.run.barrier + 1..self.choices.len()).rev() {
            let choice = self.choices[level];
            if choice.alternative != code::CATCHING
                || !self.deref(self.stack[choice.stack as usize - 1]).is_ref()
            {
                continue;
            }
            self.cut_to(level + 1);
            self.backtrack();
            self.gathered.drop_above(level);
            let thrown = self.put_fresh(&ball)?;
            if self.unify(self.x[1], thrown)? {
                self.pop_choice();
                self.x[0] = self.x[2];
                return Ok(code::CALL);
            }
            self.abandon(level);
        }
        Err(fault)
    }

    /// Places the fault at the innermost goal of the script, and blames what that goal called.
    fn locate(&self, fault: &mut Fault, after: Address) {
        let floor = self.choices[self.run.barrier].stack as usize;
        let caller = |frame: &usize| Some(self.stack[*frame].address());
        let frames = std::iter::successors(Some(self.at.frame as usize), caller);
        let returns = frames.take_while(|frame| *frame >= floor).take(MOST_FRAMES);
        let returns = returns.map(|frame| self.stack[frame + 1].address() as Address);
        let mut sites = [after, self.at.continuation].into_iter().chain(returns);
        let site = sites.find_map(|after| {
            let address = after.checked_sub(1)?;
            Some((address, self.code.place_of(address)?))
        });
        fault.span = fault.span.or(site.map(|site| site.1));
        let called = site.and_then(|(address, _)| match self.code.instructions[address as usize] {
            Instruction::Call(id) | Instruction::Execute(id) | Instruction::Depart(id) => Some(id),
            _ => None,
        });

        let called =
            called.filter(|id| !self.predicates.is_transparent(*id) && !self.is_helper(*id));
        fault.blame(called.map(|id| self.indicator_term(id)));
    }

    /// The fault, with `predicate` as its culprit unless that is a helper of the library's.
    #[cold]
    pub(super) fn blaming(&self, mut fault: Fault, predicate: PredId) -> Fault {
        if fault.culprit.is_none() && !self.is_helper(predicate) {
            fault.culprit = Some(self.indicator_term(predicate));
        }
        fault
    }

    pub(super) fn indicator_term(&self, predicate: PredId) -> Term {
        let (name, arity) = self.indicator(predicate);
        Term::indicator(&name, arity)
    }
}
