//! Calling goals that are terms, built-ins and hooks.

use super::code::{self, Address, MOST_ARGUMENTS};
use super::heap::{cyclic, start_compound};
use super::predicates::Definition;
use super::{AtomId, Cell, Context, Fault, Machine, PredId};
use crate::facts::{Tag, copy_few};

/// Where the machine goes on.
pub(super) enum Next {
    Go(Address),
    /// To a predicate, whose arguments are in the registers.
    Enter(PredId),
}

pub(super) const FAILED: Next = Next::Go(code::FAIL);

/// Whether a cut inside this functor's arguments reaches through it.
fn is_control(functor: Cell) -> bool {
    use AtomId as A;
    functor.arity() == 2
        && matches!(functor.name(), A::COMMA | A::SEMICOLON | A::ARROW | A::SOFT_ARROW)
}

impl Machine {
    pub(super) fn succeeded(&self) -> Next {
        Next::Go(self.at.continuation)
    }

    #[inline]
    pub(super) fn run_builtin(&mut self, id: PredId) -> Result<bool, Fault> {
        let Definition::Builtin(builtin) = self.predicates[id].definition else { return Ok(false) };
        self.work.fuel -= 1;
        builtin(self).map_err(|fault| self.blaming(fault, id))
    }

    /// Calls the goal in the first register, with the `extra` arguments after it added.
    #[inline(never)]
    pub(super) fn call_goal(&mut self, extra: usize) -> Result<Next, Fault> {
        let (functor, first) = self.must_be_callable(self.x[0])?;
        let own = functor.arity();
        if own + extra > MOST_ARGUMENTS {
            return Err(Fault::representation_error("max_procedure_arity"));
        }
        if extra > 0 && own != 1 {
            self.x.copy_within(1..1 + extra, own);
        }
        copy_few(&mut self.x[..own], &self.heap[first..]);
        let functor = Cell::functor(functor.name(), own + extra);
        if is_control(functor) {
            let goal = self.goal_in_registers(functor);
            let body = self.body(goal)?;
            return Ok(self.run_body(body, self.choices.len()));
        }
        self.resolve(functor).map(Next::Enter)
    }

    /// Runs a body whose cuts leave `level` choice points.
    fn run_body(&mut self, body: Cell, level: usize) -> Next {
        (self.x[0], self.x[1]) = (body, Cell::count(level));
        Next::Enter(self.predicates.known.body)
    }

    /// Runs `Head :- Body` on the arguments in the registers.
    pub(super) fn interpret(&mut self, clause: Cell) -> Result<Next, Fault> {
        if !self.unify_arguments(self.child(clause, 0))? {
            return Ok(FAILED);
        }
        let body = self.child(clause, 1);
        if body == Cell::atom(AtomId::TRUE) {
            return Ok(self.succeeded());
        }
        let body = self.body(body)?;
        Ok(self.run_body(body, self.at.level as usize))
    }

    /// Unifies the arguments of `head` with those in the registers.
    pub(super) fn unify_arguments(&mut self, head: Cell) -> Result<bool, Fault> {
        let (functor, first) = self.must_be_callable(head)?;
        for index in 0..functor.arity() {
            if !self.unify(self.x[index], self.heap[first + index])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Checks that a term can be a body, and gives it with `call/1` round each variable goal.
    pub(super) fn body(&mut self, goal: Cell) -> Result<Cell, Fault> {
        // The control constructs are copied breadth first, so the copy is its own work list.
        let start = self.heap.len();
        self.heap.push(goal);
        let mut next = start;
        while let Some(slot) = self.heap.get(next).copied() {
            if slot.tag() != Tag::Functor {
                match self.callable(slot) {
                    Some((functor, first)) if is_control(functor) => {
                        if self.heap.len() - start > 2 * start + 8
                            && self.is_runaway(goal, start)?
                        {
                            return Err(cyclic());
                        }
                        self.heap[next] = Cell::pointer(Tag::Struct, self.heap.len());
                        self.heap.extend([functor, self.heap[first], self.heap[first + 1]]);
                    }
                    Some(_) => {}
                    None if self.deref(slot).is_ref() => {}
                    None => return Err(self.wrong_type("callable", goal)),
                }
            }
            next += 1;
        }
        self.charge((next - start) as u64 / 8)?;
        for slot in start..next {
            if self.deref(self.heap[slot]).is_ref() {
                self.heap[slot] = self.new_compound(AtomId::CALL, &[self.heap[slot]]);
            }
        }
        Ok(self.heap[start])
    }

    /// Whether a body whose copy has outgrown the rest of the heap is cyclic. That is tested once, as
    /// the copy passes that size. A body that only shares its parts goes on until memory runs out.
    fn is_runaway(&mut self, goal: Cell, start: usize) -> Result<bool, Fault> {
        let copied = self.heap.len() - start;
        self.reserve(if copied % 1024 < 3 { 1024 } else { 0 })?;
        Ok(copied <= 2 * start + 11 && self.is_cyclic(goal)?)
    }

    /// The term for a call of `functor` with the arguments in the registers.
    fn goal_in_registers(&mut self, functor: Cell) -> Cell {
        let goal = start_compound(&mut self.heap, functor.name(), functor.arity());
        self.heap.extend_from_slice(&self.x[..functor.arity()]);
        goal
    }

    #[inline(never)]
    pub(super) fn call_hook(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        hook: u32,
    ) -> Result<Next, Fault> {
        let goal = self.goal_in_registers(self.predicates[id].functor());
        if self.is_volatile(id) {
            self.note_volatile();
        }
        // The hook's own goals see what this one does, even inside really/1.
        let answers = self.through(self.at.lens, |m| {
            let asked = m.get_fresh(goal)?;
            match hook {
                super::quantities::FIRST_HOOK.. => m.quantity_answers(cx, id, &asked),
                super::beliefs::HOOK => m.belief_answers(cx, id, &asked),
                super::words::HOOK => m.text_answer(cx, &asked).map(|answer| vec![answer]),
                _ => cx.hook(m, hook, &asked),
            }
        });
        let answers = answers.map_err(|fault| self.blaming(fault, id))?;
        let answers = answers.iter().map(|answer| self.put_fresh(answer));
        let answers = answers.collect::<Result<Vec<Cell>, Fault>>()?;
        let Some((first, rest)) = answers.split_first() else { return Ok(FAILED) };
        (self.x[0], self.x[1], self.x[2]) = (self.new_list(rest, Cell::NIL), *first, goal);
        Ok(Next::Enter(self.predicates.known.answers))
    }

    /// If the running goal is hiding, readies a filtered call of a hidden predicate.
    #[inline(never)]
    pub(super) fn filter_for(&mut self, id: PredId) -> Option<PredId> {
        if !self.is_filtered(id, self.at.lens) {
            return None;
        }
        self.x[0] = self.goal_in_registers(self.predicates[id].functor());
        let known = self.predicates.known;
        Some(if self.is_remembered(id) { known.remembered } else { known.visible })
    }

    #[inline(never)]
    pub(super) fn call_unfiltered(&mut self) -> Result<Next, Fault> {
        let next = self.call_goal(0)?;
        let Next::Enter(id) = next else { return Ok(next) };
        let entry = self.link(id)?;
        let is_filter =
            matches!(self.code.instructions[entry as usize], code::Instruction::Hidden(_));
        Ok(if is_filter { Next::Go(entry + 1) } else { next })
    }
}
