//! One goal for the solver, among operations.

use smallvec::SmallVec;

use super::code::{PARTIAL, Shape, Solve, UNBOUND};
use super::slate::{Choice, More, Slate, Verdict};
use crate::solver::{Cell, Context, Fault, Looks, Machine, Mark, Vars};

impl Machine {
    #[inline(never)]
    pub(super) fn first_solution(
        &mut self,
        cx: &mut dyn Context,
        solve: &Solve,
        at: usize,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        let earlier =
            |(register, _): &(Option<u8>, u8)| register.map(|at| slate.keys[usize::from(at)]);
        if solve.open.iter().any(|open| earlier(open) == Some(PARTIAL)) {
            return Ok(Verdict::Declines);
        }
        slate.random.get_or_insert_with(|| self.random.clone());
        let (mark, first, mut vars) = (self.mark(), self.heap.len(), Vars::new());
        solve.open.iter().for_each(|_| _ = self.new_var());
        for (index, open) in solve.open.iter().enumerate() {
            if let Some(key) = earlier(open).filter(|key| *key != UNBOUND) {
                self.heap[first + index] = self.key_cell(key);
            }
        }
        for (variable, shape) in &solve.arguments {
            vars.set(*variable, self.put_shape(shape, first, slate));
        }
        let mut call =
            |m: &mut Machine| m.allowing(slate.access, |m| m.solve(cx, &solve.query, &mut vars));
        let found = if solve.is_real { self.really(call) } else { call(self) };
        self.take_solution(found, solve, (at, mark, first), slate)
    }

    fn put_shape(&mut self, shape: &Shape, first: usize, slate: &Slate) -> Cell {
        match shape {
            Shape::Key(operand) => self.key_cell(operand.key(&slate.keys)),
            Shape::Open(index) => self.heap[first + index],
            Shape::Compound(name, parts) => {
                let parts = parts.iter().map(|part| self.put_shape(part, first, slate));
                let parts: SmallVec<[Cell; 8]> = parts.collect();
                self.new_compound(*name, &parts)
            }
        }
    }

    /// Reads what the solver has found, and keeps the mark for as long as it may find more.
    pub(super) fn take_solution(
        &mut self,
        found: Result<bool, Fault>,
        solve: &Solve,
        (at, mark, first): (usize, Mark, usize),
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        if matches!(found, Ok(true)) {
            for (index, (_, register)) in solve.open.iter().enumerate() {
                let value = self.deref(self.heap[first + index]);
                let is_shared =
                    |other| other != index && self.deref(self.heap[first + other]) == value;
                let is_aliased = value.is_ref() && (0..solve.open.len()).any(is_shared);
                slate.keys[usize::from(*register)] =
                    if is_aliased { PARTIAL } else { self.cell_key(value) };
            }
            if self.has_choices(&mark) {
                slate.choices.push(Choice { at, more: More::Solutions(mark, first) });
                return Ok(Verdict::Holds);
            }
        }
        self.release(mark);
        found.map(Verdict::from)
    }

    /// Leaves `level` choice points.
    #[inline(always)]
    pub(super) fn cut_choices(&mut self, slate: &mut Slate, level: usize) {
        if slate.random.is_some() {
            self.release_solutions(slate, level);
        }
        slate.choices.truncate(level);
    }

    #[inline(never)]
    fn release_solutions(&mut self, slate: &mut Slate, level: usize) {
        let mut dropped = slate.choices.drain(level.min(slate.choices.len())..);
        let oldest = dropped.find_map(|choice| match choice.more {
            More::Solutions(mark, _) => Some(mark),
            _ => None,
        });
        oldest.into_iter().for_each(|mark| self.release(mark));
    }
}
