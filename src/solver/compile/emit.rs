//! The instructions for a clause's head and goals.

use super::TooLarge;
use super::allocate::Homes;
use super::lower::{Body, Branch, BranchKind, Goal, Test};
use super::operands::{Emitted, Emitter};
use crate::solver::Machine;
use crate::solver::arithmetic::{Binary, Unary};
use crate::solver::code::{self, Address, Instruction as I, Register};
use crate::term::Term;

pub(super) fn emit(m: &mut Machine, head: &[Term], body: &Body, homes: Homes) -> Emitted {
    let has_frame = homes.slots > 0 || needs_return(&body.goals, true);
    let (slots, level_slot) = (homes.slots, homes.variables[body.level as usize].slot);
    let mut clause = Clause { out: Emitter::new(m, homes), has_frame, level: body.level };
    if has_frame {
        clause.out.emit(I::Allocate(slots));
    }
    if let Some(slot) = level_slot {
        clause.out.emit(I::SaveCallLevel(slot));
        clause.out.settle(body.level);
    }
    clause.out.head(head)?;
    clause.goals(&body.goals, true)
}

/// Whether some call among the goals comes back to this clause.
fn needs_return(goals: &[Goal], is_last: bool) -> bool {
    goals.iter().enumerate().any(|(index, goal)| {
        let is_last = is_last && index + 1 == goals.len();
        match goal {
            Goal::Call(.., may_leave) => !(is_last && *may_leave),
            Goal::Branch(branch) => {
                needs_return(&branch.guard, false)
                    || needs_return(&branch.then, is_last)
                    || needs_return(&branch.otherwise, is_last)
            }
            _ => false,
        }
    })
}

fn small(term: &Term) -> Option<i32> {
    term.as_int()?.try_into().ok()
}

struct Clause<'a> {
    out: Emitter<'a>,
    has_frame: bool,
    level: u32,
}

impl Clause<'_> {
    /// With `is_last`, the goals end the clause.
    fn goals(&mut self, goals: &[Goal], is_last: bool) -> Emitted {
        let mut has_left = false;
        for (index, goal) in goals.iter().enumerate() {
            let is_last = is_last && index + 1 == goals.len();
            has_left = match goal {
                Goal::Branch(branch) => self.branch(branch, is_last).map(|()| is_last)?,
                _ => self.goal(goal, is_last)?,
            };
        }
        if is_last && !has_left {
            if self.has_frame {
                self.out.emit(I::Deallocate);
            }
            self.out.emit(I::Proceed);
        }
        Ok(())
    }

    /// Gives whether control never reaches the next instruction.
    fn goal(&mut self, goal: &Goal, is_last: bool) -> Result<bool, TooLarge> {
        match goal {
            Goal::Call(id, goal, may_leave) => {
                self.out.m.code.place(goal.span());
                self.out.arguments(goal.term.args())?;
                let leaves = is_last && *may_leave;
                self.out.emit(match (leaves, self.has_frame) {
                    (true, true) => I::Depart(*id),
                    (true, false) => I::Execute(*id),
                    (false, _) => I::Call(*id),
                });
                return Ok(leaves);
            }
            Goal::Builtin(id, goal) => {
                self.out.m.code.place(goal.span());
                for (register, arg) in (code::WINDOW..=Register::MAX).zip(goal.term.args()) {
                    self.out.put(arg, register, 0)?;
                }
                self.out.emit(I::Builtin(*id));
            }
            Goal::Unify(goal) => {
                self.out.m.code.place(goal.span());
                self.unify(&goal.term.args()[0], &goal.term.args()[1])?;
            }
            Goal::Is(goal) => {
                self.out.m.code.place(goal.span());
                let (result, expression) = (&goal.term.args()[0], &goal.term.args()[1]);
                let value = self.value(expression, self.out.wanted_for(result))?;
                self.out.get(result, value, 0)?;
            }
            Goal::Test(test, goal) => {
                self.out.m.code.place(goal.span());
                self.test(*test, goal.term.args())?;
            }
            Goal::SaveLevel(level) => {
                let register = self.out.scratch(None)?;
                self.out.emit(I::SaveLevel(register));
                self.out.get(&Term::Var(*level), register, 0)?;
            }
            Goal::Cut(level) if *level == self.level && !self.out.is_settled(*level) => {
                self.out.emit(I::CutCall);
            }
            Goal::Cut(level) | Goal::SoftCut(level) => {
                let register = self.out.operand(&Term::Var(*level), 0)?;
                let is_soft = matches!(goal, Goal::SoftCut(_));
                self.out.emit(if is_soft { I::SoftCut(register) } else { I::Cut(register) });
                self.out.unlock(register);
            }
            Goal::Fail | Goal::Branch(_) => {
                self.out.emit(I::Fail);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn branch(&mut self, branch: &Branch, is_last: bool) -> Emitted {
        self.out.make_escaping()?;
        let before = self.out.save();
        let mut to_otherwise = Vec::new();
        if branch.kind == BranchKind::Tested {
            for test in &branch.guard {
                self.goal(test, false)?;
                to_otherwise.push(self.out.m.code.end() - 1);
            }
        } else {
            to_otherwise.push(self.out.emit(I::Either(code::FAIL)));
            self.goals(&branch.guard, false)?;
        }
        self.goals(&branch.then, is_last)?;
        let rejoins = !is_last && !matches!(branch.then.last(), Some(Goal::Fail));
        let to_end = rejoins.then(|| self.out.emit(I::Jump(code::FAIL)));

        to_otherwise.into_iter().for_each(|jump| self.aim_here(jump));
        self.out.restore(&before);
        if branch.kind != BranchKind::Tested {
            self.out.emit(I::Else);
        }
        self.goals(&branch.otherwise, is_last)?;
        to_end.into_iter().for_each(|jump| self.aim_here(jump));
        self.out.restore(&before);
        Ok(())
    }

    /// Makes the instruction at `jump` lead to the next one to be emitted.
    fn aim_here(&mut self, jump: Address) {
        let here = self.out.m.code.end();
        if let I::Jump(target)
        | I::Either(target)
        | I::Compare(.., target)
        | I::CompareSmall(.., target)
        | I::Order(.., target)
        | I::Identical(.., target)
        | I::Type(.., target) = &mut self.out.m.code.instructions[jump as usize]
        {
            *target = here;
        }
    }

    fn unify(&mut self, a: &Term, b: &Term) -> Emitted {
        // A term that exists is loaded, and the other is matched against it or named by it.
        let rank = |term: &Term| match term {
            Term::Var(variable) if self.out.is_settled(*variable) => 0,
            Term::Var(_) => 2,
            _ => 1,
        };
        let (loaded, matched) = if rank(a) <= rank(b) { (a, b) } else { (b, a) };
        let register = self.out.operand(loaded, 0)?;
        self.out.get(matched, register, 0)
    }

    /// Ends with one instruction that jumps if the test fails.
    fn test(&mut self, test: Test, args: &[Term]) -> Emitted {
        let mut load = |term| match test {
            Test::Compare(_) => self.expression(term, None, 0),
            _ => self.out.operand(term, 0),
        };
        let a = load(&args[0])?;
        let instruction = match (test, args.get(1).and_then(small)) {
            (Test::Type(types), _) => I::Type(types, a, code::FAIL),
            (Test::Compare(outcomes), Some(b)) => I::CompareSmall(outcomes, a, b, code::FAIL),
            _ => {
                let b = load(&args[1])?;
                self.out.unlock(b);
                match test {
                    Test::Compare(outcomes) => I::Compare(outcomes, a, b, code::FAIL),
                    Test::Order(outcomes) => I::Order(outcomes, a, b, code::FAIL),
                    _ => I::Identical(matches!(test, Test::Identical(true)), a, b, code::FAIL),
                }
            }
        };
        self.out.unlock(a);
        self.out.emit(instruction);
        Ok(())
    }

    /// A locked register with the number that an expression stands for.
    fn value(&mut self, term: &Term, wanted: Option<Register>) -> Result<Register, TooLarge> {
        let register = self.expression(term, wanted, 0)?;
        if function(term).is_some() || term.as_float().is_some() {
            return Ok(register);
        }
        self.out.unlock(register);
        let result = self.out.scratch(wanted)?;
        self.out.emit(I::Evaluate(result, register));
        Ok(result)
    }

    /// A locked register with the value of a function, or with any other term as it is.
    fn expression(
        &mut self,
        term: &Term,
        wanted: Option<Register>,
        depth: usize,
    ) -> Result<Register, TooLarge> {
        let Some(function) = function(term).filter(|_| depth < super::MOST_DEPTH) else {
            return self.out.operand(term, depth);
        };
        let args = term.args();
        let a = self.expression(&args[0], None, depth + 1)?;
        let step = match function {
            Function::Binary(Binary::Add) => small(&args[1]),
            Function::Binary(Binary::Subtract) => small(&args[1]).and_then(i32::checked_neg),
            _ => None,
        };
        let mut b = a;
        if let (Function::Binary(_), None) = (function, step) {
            b = self.expression(&args[1], None, depth + 1)?;
            self.out.unlock(b);
        }
        self.out.unlock(a);
        let to = self.out.scratch(wanted)?;
        self.out.emit(match (function, step) {
            (_, Some(step)) => I::AddSmall(to, a, step),
            (Function::Unary(op), _) => I::Unary(to, op, a),
            (Function::Binary(Binary::Add), _) => I::Add(to, a, b),
            (Function::Binary(Binary::Subtract), _) => I::Subtract(to, a, b),
            (Function::Binary(op), _) => I::Binary(to, op, a, b),
        });
        Ok(to)
    }
}

#[derive(Clone, Copy)]
enum Function {
    Unary(Unary),
    Binary(Binary),
}

fn function(term: &Term) -> Option<Function> {
    match term.parts()? {
        (name, [_]) => Unary::named(name).map(Function::Unary),
        (name, [_, _]) => Binary::named(name).map(Function::Binary),
        _ => None,
    }
}
