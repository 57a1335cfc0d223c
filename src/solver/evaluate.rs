//! Arithmetic on heap terms.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{Binary, Constant, Unary};
use super::code::Outcomes;
use super::heap::cyclic;
use super::run::allows;
use super::{AtomId, Cell, Context, Fault, Machine, Number, View};
use crate::term::Term;

/// The outcomes of `=\=`, the one comparison that holds of a NaN.
const UNEQUAL: Outcomes = 0b101;

impl Number {
    /// Whether the order of the two is among `outcomes`.
    #[inline(always)]
    pub(super) fn is_ordered(self, outcomes: Outcomes, other: Number) -> bool {
        self.partial_compare(other).map_or(outcomes == UNEQUAL, |order| allows(outcomes, order))
    }
}

enum Task {
    Evaluate(Cell),
    Unary(Unary),
    Binary(Binary),
    Random,
}

impl Machine {
    /// The value of an arithmetic expression.
    #[inline]
    pub fn evaluate(&mut self, cx: &mut dyn Context, expression: Cell) -> Result<Number, Fault> {
        match self.view(expression) {
            View::Int(value) => Ok(Number::Int(value)),
            View::Float(value) => Ok(Number::Float(value)),
            _ => self.evaluate_parts(cx, expression),
        }
    }

    fn evaluate_parts(&mut self, cx: &mut dyn Context, expression: Cell) -> Result<Number, Fault> {
        let mut tasks: SmallVec<[Task; 16]> = smallvec![Task::Evaluate(expression)];
        let mut values: SmallVec<[Number; 8]> = SmallVec::new();
        let mut value = Number::Int(0);
        // A shared expression can take time far beyond its size, even with no limit on work.
        let mut steps_left = self.memory_limit();
        while let Some(task) = tasks.pop() {
            let mut operand = || values.pop().unwrap_or(value);
            value = match task {
                Task::Unary(op) => op.apply(operand())?,
                Task::Binary(op) => {
                    let right = operand();
                    op.apply(operand(), right)?
                }
                Task::Random => self.random_below(operand())?,
                Task::Evaluate(term) => match self.view(term) {
                    View::Var => return Err(Fault::instantiation()),
                    View::Int(value) => Number::Int(value),
                    View::Float(value) => Number::Float(value),
                    View::Atom(name) if let Some(id) = self.quantity_for(name, 0) => {
                        self.evaluate_quantity(cx, id, term)?
                    }
                    View::Compound { name, arity }
                        if let Some(id) = self.quantity_for(name, arity) =>
                    {
                        self.evaluate_quantity(cx, id, term)?
                    }
                    View::Atom(name) => self.constant(name)?,
                    View::Str(text) => self.lone_character(text, term)?,
                    View::Compound { name, arity } => {
                        self.charge(1)?;
                        if tasks.len() > 2 * self.heap.len() {
                            return Err(cyclic());
                        }
                        steps_left = steps_left
                            .checked_sub(16)
                            .ok_or_else(|| Fault::limit(crate::limits::Limit::MemoryBytes))?;
                        let (task, operands) = self.function(term, name, arity)?;
                        tasks.push(task);
                        tasks.extend(
                            (0..operands).rev().map(|i| Task::Evaluate(self.child(term, i))),
                        );
                        continue;
                    }
                },
            };
            values.push(value);
        }
        Ok(value)
    }

    #[inline]
    fn quantity_for(&self, name: AtomId, arity: usize) -> Option<super::PredId> {
        self.has_quantities().then(|| self.quantity_with(self.text(name), arity))?
    }

    /// The value of an expression, for a caller that is no running goal.
    pub fn value_of(&mut self, cx: &mut dyn Context, expression: &Term) -> Result<Number, Fault> {
        if let Some(number) = Number::of(expression) {
            return Ok(number);
        }
        let mark = self.mark();
        let value = self.put_fresh(expression).and_then(|cell| self.evaluate_alone(cx, cell));
        self.release(mark);
        value
    }

    /// As [`Machine::value_of`], for an expression on the heap.
    pub(super) fn evaluate_alone(
        &mut self,
        cx: &mut dyn Context,
        expression: Cell,
    ) -> Result<Number, Fault> {
        let outer = std::mem::replace(&mut self.at.lens, self.viewpoint.lens());
        let value = self.evaluate(cx, expression);
        self.at.lens = outer;
        value
    }

    /// What to do with the values of a compound term's arguments, and how many it needs.
    fn function(&mut self, term: Cell, name: AtomId, arity: usize) -> Result<(Task, usize), Fault> {
        let text = self.text(name).as_str();
        let task = match (name, arity) {
            (AtomId::PLUS, 2) => Some(Task::Binary(Binary::Add)),
            (AtomId::MINUS, 2) => Some(Task::Binary(Binary::Subtract)),
            (AtomId::TIMES, 2) => Some(Task::Binary(Binary::Multiply)),
            (AtomId::CONS, 2) if self.child(term, 1) == Cell::NIL => {
                return Ok((Task::Unary(Unary::Same), 1));
            }
            (_, 1) if text == "random" => Some(Task::Random),
            (_, 1) => Unary::named(text).map(Task::Unary),
            (_, 2) => Binary::named(text).map(Task::Binary),
            _ => None,
        };
        task.map(|task| (task, arity)).ok_or_else(|| self.not_evaluable(name, arity))
    }

    fn not_evaluable(&self, name: AtomId, arity: usize) -> Fault {
        Fault::type_error("evaluable", Term::indicator(self.text(name), arity))
    }

    fn constant(&mut self, name: AtomId) -> Result<Number, Fault> {
        if self.text(name).as_str() == "random_float" {
            return self.draw_float().map(Number::Float);
        }
        let known = Constant::named(self.text(name)).map(Constant::value);
        known.ok_or_else(|| self.not_evaluable(name, 0))
    }

    /// A string of one character stands for its code.
    fn lone_character(&mut self, text: AtomId, term: Cell) -> Result<Number, Fault> {
        let mut characters = self.text(text).chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) => Ok(Number::Int(u32::from(only).into())),
            _ => Err(self.wrong_type("character", term)),
        }
    }

    fn random_below(&mut self, bound: Number) -> Result<Number, Fault> {
        match bound.to_int()? {
            bound @ 1.. => Ok(Number::Int(self.draw_below(bound as u64)? as i64)),
            _ => Err(Fault::evaluation_error("undefined")),
        }
    }

    #[inline(never)]
    pub(super) fn evaluate_to_cell(
        &mut self,
        cx: &mut dyn Context,
        expression: Cell,
    ) -> Result<Cell, Fault> {
        self.evaluate(cx, expression).map(|number| self.new_number(number))
    }

    /// The values of two terms, if both are small integers.
    #[inline(always)]
    fn small_pair(&self, a: Cell, b: Cell) -> Option<(i64, i64)> {
        let (a, b) = (self.deref(a), self.deref(b));
        (a.is_int() && b.is_int()).then(|| (a.int(), b.int()))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn add(&mut self, cx: &mut dyn Context, a: Cell, b: Cell) -> Result<Cell, Fault> {
        let sum = self.small_pair(a, b).and_then(|(a, b)| Cell::small(a + b));
        sum.map_or_else(|| self.apply_generally(cx, Binary::Add, a, b), Ok)
    }

    #[inline(always)]
    pub(super) fn subtract(
        &mut self,
        cx: &mut dyn Context,
        a: Cell,
        b: Cell,
    ) -> Result<Cell, Fault> {
        let difference = self.small_pair(a, b).and_then(|(a, b)| Cell::small(a - b));
        difference.map_or_else(|| self.apply_generally(cx, Binary::Subtract, a, b), Ok)
    }

    #[inline(always)]
    pub(super) fn apply_binary(
        &mut self,
        cx: &mut dyn Context,
        op: Binary,
        a: Cell,
        b: Cell,
    ) -> Result<Cell, Fault> {
        let quick = self.small_pair(a, b).and_then(|(a, b)| match op {
            Binary::Multiply => a.checked_mul(b),
            Binary::IntDivide if b > 0 => Some(a / b),
            Binary::Mod if b > 0 => Some(a.rem_euclid(b)),
            _ => None,
        });
        quick.and_then(Cell::small).map_or_else(|| self.apply_generally(cx, op, a, b), Ok)
    }

    #[inline(never)]
    fn apply_generally(
        &mut self,
        cx: &mut dyn Context,
        op: Binary,
        a: Cell,
        b: Cell,
    ) -> Result<Cell, Fault> {
        let result = op.apply(self.evaluate(cx, a)?, self.evaluate(cx, b)?)?;
        Ok(self.new_number(result))
    }

    #[inline(never)]
    pub(super) fn apply_unary(
        &mut self,
        cx: &mut dyn Context,
        op: Unary,
        a: Cell,
    ) -> Result<Cell, Fault> {
        let result = op.apply(self.evaluate(cx, a)?)?;
        Ok(self.new_number(result))
    }

    #[inline(always)]
    pub(super) fn compare_numbers(
        &mut self,
        cx: &mut dyn Context,
        outcomes: Outcomes,
        a: Cell,
        b: Cell,
    ) -> Result<bool, Fault> {
        match self.small_pair(a, b) {
            Some((a, b)) => Ok(allows(outcomes, a.cmp(&b))),
            None => self.compare_generally(cx, outcomes, a, b),
        }
    }

    #[inline(never)]
    fn compare_generally(
        &mut self,
        cx: &mut dyn Context,
        outcomes: Outcomes,
        a: Cell,
        b: Cell,
    ) -> Result<bool, Fault> {
        Ok(self.evaluate(cx, a)?.is_ordered(outcomes, self.evaluate(cx, b)?))
    }
}
