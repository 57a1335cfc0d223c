//! The loop that runs operations.

use smallvec::SmallVec;

use super::clock::{Tape, Timed};
use super::code::{Code, Formula, Op, PARTIAL, Probe, Rows, Shape, Solve, Type, UNBOUND};
use crate::facts::{Cell, Columns, Cursor, Sight, Tag};
use crate::solver::arithmetic::Binary;
use crate::solver::{Context, Fault, Looks, Machine, Mark, Number, Vars};

/// The registers and the choice points of one run.
pub(super) struct Frame {
    pub keys: [Cell; 256],
    pub numbers: [Timed; 256],
    pub tape: Tape,
    /// The arguments of the probe that is running.
    key: [Cell; Columns::BITS as usize],
    choices: Vec<Choice>,
}

/// An operation that has more to offer.
struct Choice {
    at: usize,
    more: More,
}

enum More {
    /// The choice is only to go on from its address.
    Branch,
    /// Rows, and whether each must be judged for hiding.
    Rows(Cursor, bool),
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

impl Default for Frame {
    fn default() -> Frame {
        Frame {
            keys: [Cell::NIL; 256],
            numbers: [Number::Int(0).into(); 256],
            tape: Tape::default(),
            key: [Cell::NIL; Columns::BITS as usize],
            choices: Vec::new(),
        }
    }
}

impl Machine {
    /// Runs to the first solution or, with `again`, to the next.
    pub(super) fn run_code(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        frame: &mut Frame,
        again: bool,
    ) -> Result<Verdict, Fault> {
        let (mut at, mut verdict) = (0, Verdict::from(!again));
        loop {
            while verdict == Verdict::Fails {
                let Some(choice) = frame.choices.pop() else { return Ok(Verdict::Fails) };
                (at, verdict) = self.retry(cx, code, frame, choice)?;
            }
            if verdict == Verdict::Declines {
                return Ok(verdict);
            }
            let op = &code.ops[at];
            at += 1;
            verdict = match op {
                Op::Probe(probe) => {
                    let (cursor, is_filtered) = self.open_probe(probe, frame);
                    self.next_match(cx, probe, frame, (cursor, is_filtered), Some(at - 1))?
                }
                Op::Absent(probe) => {
                    let rows = self.open_probe(probe, frame);
                    match self.next_match(cx, probe, frame, rows, None)? {
                        Verdict::Holds => Verdict::Fails,
                        Verdict::Fails => Verdict::Holds,
                        Verdict::Declines => Verdict::Declines,
                    }
                }
                Op::Compare(outcomes, a, b) => match (self.sum(a, frame), self.sum(b, frame)) {
                    (Some(a), Some(b)) => {
                        let holds = a.value.is_ordered(*outcomes, b.value);
                        frame.tape.compared(*outcomes, a, b, holds);
                        holds.into()
                    }
                    _ => Verdict::Declines,
                },
                Op::Evaluate(formula, to) => {
                    let Some(number) = self.sum(formula, frame) else {
                        return Ok(Verdict::Declines);
                    };
                    frame.numbers[usize::from(*to)] = number;
                    continue;
                }
                Op::Same(wanted, a, b) => {
                    ((a.key(&frame.keys) == b.key(&frame.keys)) == *wanted).into()
                }
                Op::Move(from, to) => {
                    frame.keys[usize::from(*to)] = from.key(&frame.keys);
                    continue;
                }
                Op::Try(address) => {
                    frame.choices.push(Choice { at: (*address).into(), more: More::Branch });
                    continue;
                }
                Op::Level(to) => {
                    frame.keys[usize::from(*to)] = Cell::count(frame.choices.len());
                    continue;
                }
                Op::Cut(level) => {
                    self.cut_choices(code, frame, frame.keys[usize::from(*level)].address());
                    continue;
                }
                Op::Jump(address) => {
                    at = (*address).into();
                    continue;
                }
                Op::Fail => Verdict::Fails,
                Op::Succeed => return Ok(Verdict::Holds),
                _ => self.run_rarer(cx, op, at - 1, frame)?,
            };
        }
    }

    /// Apart from the commonest operations, so that their loop is little code.
    #[inline(never)]
    fn run_rarer(
        &mut self,
        cx: &mut dyn Context,
        op: &Op,
        at: usize,
        frame: &mut Frame,
    ) -> Result<Verdict, Fault> {
        let produced = |to: &u8, key: Option<Cell>, keys: &mut [Cell; 256]| {
            key.map(|key| keys[usize::from(*to)] = key).map_or(Verdict::Declines, |()| true.into())
        };
        Ok(match op {
            Op::Split(whole, functor, first) => {
                let whole = whole.key(&frame.keys);
                let parts = &mut frame.keys[usize::from(*first)..];
                self.split_key(whole, *functor, parts).map_or(Verdict::Declines, Verdict::from)
            }
            Op::Build(name, args, to) => {
                let args: SmallVec<[Cell; 8]> =
                    args.iter().map(|arg| arg.key(&frame.keys)).collect();
                produced(to, self.compound_key(*name, &args), &mut frame.keys)
            }
            Op::Keep(from, to) => {
                let number = frame.tape.used(frame.numbers[usize::from(*from)]);
                produced(to, Some(self.number_key(number)), &mut frame.keys)
            }
            Op::Require(register) => match frame.keys[usize::from(*register)] {
                UNBOUND | PARTIAL => Verdict::Declines,
                _ => Verdict::Holds,
            },
            Op::Is(wanted, term) => Verdict::from(match (wanted, term.key(&frame.keys)) {
                (Type::Atom, key) => key.tag() == Tag::Atom,
                (Type::Integer, key) => matches!(self.key_number(key), Some(Number::Int(_))),
                (Type::Number, key) => self.key_number(key).is_some(),
            }),
            Op::Between(low, ..) => match low.key(&frame.keys) {
                low if low.is_int() => count_from(low.int(), op, at, frame),
                _ => Verdict::Declines,
            },
            Op::Now(to) => {
                frame.numbers[usize::from(*to)] = match self.facts.changes.is_recording() {
                    true => frame.tape.now(self.now),
                    false => Number::Int(self.now).into(),
                };
                Verdict::Holds
            }
            Op::Myself(_) if self.viewer().is_none() => Verdict::Fails,
            Op::Myself(to) => produced(to, self.viewer_key(), &mut frame.keys),
            Op::Solve(solve) => self.first_solution(cx, solve, at, frame)?,
            Op::Count(id) => {
                self.count_call(*id);
                Verdict::Holds
            }
            _ => unreachable!("`run_code` takes the others"),
        })
    }

    pub(super) fn viewer_key(&mut self) -> Option<Cell> {
        let mut viewer = self.viewpoint.viewer.take()?;
        let key = self.slot_key(&mut viewer);
        self.viewpoint.viewer = Some(viewer);
        key
    }

    /// Takes up a choice point, and gives the address to go on from if it has a solution.
    #[inline(never)]
    fn retry(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        frame: &mut Frame,
        Choice { at, more }: Choice,
    ) -> Result<(usize, Verdict), Fault> {
        let verdict = match (more, &code.ops[at]) {
            (More::Solutions(mark, first), Op::Solve(solve)) => {
                let found = self.next(cx, &mark);
                self.take_solution(found, solve, (at, mark, first), frame)?
            }
            (More::Rows(cursor, is_filtered), Op::Probe(probe)) => {
                aim(probe, frame);
                self.next_match(cx, probe, frame, (cursor, is_filtered), Some(at))?
            }
            (More::Integers(next), op) => count_from(next, op, at, frame),
            _ => return self.spend(1).map(|()| (at, Verdict::Holds)),
        };
        self.spend(1)?;
        // Backtracking is the only way for one run to take out loans without end.
        let is_in_debt = self.facts.values.lent_bytes() > self.limits.memory_bytes / 4;
        Ok((at + 1, if is_in_debt { Verdict::Declines } else { verdict }))
    }

    /// Leaves `level` choice points.
    #[inline(always)]
    pub(super) fn cut_choices(&mut self, code: &Code, frame: &mut Frame, level: usize) {
        if code.calls_solver && level < frame.choices.len() {
            let oldest = frame.choices.drain(level..).find_map(|choice| match choice.more {
                More::Solutions(mark, _) => Some(mark),
                _ => None,
            });
            oldest.into_iter().for_each(|mark| self.release(mark));
        }
        frame.choices.truncate(level);
    }

    /// Begins a look-up, and says whether its rows must be judged for hiding.
    #[inline(always)]
    fn open_probe(&mut self, probe: &Probe, frame: &mut Frame) -> (Cursor, bool) {
        aim(probe, frame);
        self.work.fuel -= 1;
        if self.facts.changes.is_recording() || self.is_profiling() {
            self.note_probe(probe, frame);
        }
        let is_filtered =
            probe.rows == Rows::Visible && self.is_filtered(probe.id, self.viewpoint.lens());
        (self.facts.table_mut(probe.table).open(&frame.key, probe.known), is_filtered)
    }

    #[inline(never)]
    fn note_probe(&mut self, probe: &Probe, frame: &Frame) {
        self.count_call(probe.id);
        self.facts.note(probe.table, &frame.key, probe.known);
    }

    /// Finds the next row of a look-up. With an address, it gives the outputs their values and
    /// leaves a choice point there.
    #[inline(always)]
    fn next_match(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        frame: &mut Frame,
        (mut cursor, is_filtered): (Cursor, bool),
        at: Option<usize>,
    ) -> Result<Verdict, Fault> {
        let sight = match probe.rows {
            Rows::Removable(_) => Sight { generation: self.generation(), imagining: false },
            _ => self.sight(),
        };
        loop {
            let (table, mut skipped) = (self.facts.table(probe.table), 0);
            let key = (&frame.key[..], probe.known);
            let found = table.seek(&mut cursor, key, |row| row.is_seen(sight), &mut skipped);
            let Some(row) = found else {
                self.work.fuel -= skipped as i64 / 4;
                return Ok(Verdict::Fails);
            };
            table.pass(&mut cursor, row);
            let cells = table.cells(row);
            for &(column, register) in &probe.outputs {
                frame.keys[usize::from(register)] = cells[usize::from(column)];
            }
            let is_open = table.row(row).clause.is_some();
            self.work.fuel -= skipped as i64 / 4;
            if is_open || is_filtered {
                match self.judge_row(cx, probe, row, is_filtered, frame)? {
                    Verdict::Holds => {}
                    Verdict::Fails => continue,
                    Verdict::Declines => return Ok(Verdict::Declines),
                }
            }
            if let Rows::Removable(register) = probe.rows {
                frame.keys[usize::from(register)] = Cell::count(row as usize);
            }
            if let Some(at) = at.filter(|_| !cursor.is_at_end()) {
                frame.choices.push(Choice { at, more: More::Rows(cursor, is_filtered) });
            }
            return Ok(Verdict::Holds);
        }
    }

    /// Whether a row that may be hidden, or that holds variables, is a match.
    #[inline(never)]
    fn judge_row(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        row: u32,
        is_filtered: bool,
        frame: &mut Frame,
    ) -> Result<Verdict, Fault> {
        self.spend(1)?;
        let Some(clause) = &self.table(probe.id).row(row).clause else {
            return Ok((!self.withholds(cx, probe.id, row)?).into());
        };
        if clause.is_rule || is_filtered || matches!(probe.rows, Rows::Removable(_)) {
            return Ok(Verdict::Declines);
        }
        let mark = self.mark();
        let verdict = self.match_open_row(probe, row, frame);
        self.release(mark);
        verdict
    }

    fn match_open_row(
        &mut self,
        probe: &Probe,
        row: u32,
        frame: &mut Frame,
    ) -> Result<Verdict, Fault> {
        let clause = self.row_clause(probe.id, row);
        let head = self.child(clause, 0);
        for &(column, _) in &probe.inputs {
            let value = self.key_cell(frame.key[usize::from(column)]);
            if !self.unify(self.child(head, column.into()), value)? {
                return Ok(Verdict::Fails);
            }
        }
        for &(column, register) in &probe.outputs {
            match self.cell_key(self.child(head, column.into())) {
                UNBOUND | PARTIAL => return Ok(Verdict::Declines),
                key => frame.keys[usize::from(register)] = key,
            }
        }
        Ok(Verdict::Holds)
    }

    /// The value of a formula, unless working it out is an error or needs the solver.
    #[inline(always)]
    fn sum(&self, formula: &Formula, frame: &mut Frame) -> Option<Timed> {
        match formula {
            Formula::Constant(number) => Some((*number).into()),
            Formula::Key(key) => self.key_number(frame.keys[*key as usize % 256]).map(Timed::from),
            Formula::Number(register) => Some(frame.numbers[usize::from(*register)]),
            _ => self.apply(formula, frame),
        }
    }

    fn apply(&self, formula: &Formula, frame: &mut Frame) -> Option<Timed> {
        match formula {
            Formula::Unary(op, a) => {
                let a = self.sum(a, frame)?;
                Some(frame.tape.unary(*op, a, op.apply(a.value).ok()?))
            }
            Formula::Binary(op, parts) => {
                let (a, b) = (self.sum(&parts[0], frame)?, self.sum(&parts[1], frame)?);
                let value = match (op, a.value, b.value) {
                    (Binary::Add, Number::Int(a), Number::Int(b)) => Number::Int(a.checked_add(b)?),
                    (Binary::Subtract, Number::Int(a), Number::Int(b)) => {
                        Number::Int(a.checked_sub(b)?)
                    }
                    (_, a, b) => op.apply(a, b).ok()?,
                };
                Some(frame.tape.binary(*op, a, b, value))
            }
            _ => None,
        }
    }

    fn first_solution(
        &mut self,
        cx: &mut dyn Context,
        solve: &Solve,
        at: usize,
        frame: &mut Frame,
    ) -> Result<Verdict, Fault> {
        let earlier =
            |(register, _): &(Option<u8>, u8)| register.map(|at| frame.keys[usize::from(at)]);
        if solve.open.iter().any(|open| earlier(open) == Some(PARTIAL)) {
            return Ok(Verdict::Declines);
        }
        let (mark, first, mut vars) = (self.mark(), self.heap.len(), Vars::new());
        solve.open.iter().for_each(|_| _ = self.new_var());
        for (index, open) in solve.open.iter().enumerate() {
            if let Some(key) = earlier(open).filter(|key| *key != UNBOUND) {
                self.heap[first + index] = self.key_cell(key);
            }
        }
        for (variable, shape) in &solve.arguments {
            vars.set(*variable, self.put_shape(shape, first, frame));
        }
        let mut call = |m: &mut Machine| m.solve(cx, &solve.query, &mut vars);
        let found = if solve.is_real { self.really(call) } else { call(self) };
        self.take_solution(found, solve, (at, mark, first), frame)
    }

    fn put_shape(&mut self, shape: &Shape, first: usize, frame: &Frame) -> Cell {
        match shape {
            Shape::Key(operand) => self.key_cell(operand.key(&frame.keys)),
            Shape::Open(index) => self.heap[first + index],
            Shape::Compound(name, parts) => {
                let parts = parts.iter().map(|part| self.put_shape(part, first, frame));
                let parts: SmallVec<[Cell; 8]> = parts.collect();
                self.new_compound(*name, &parts)
            }
        }
    }

    /// Reads what the solver has found, and keeps the mark for as long as it may find more.
    fn take_solution(
        &mut self,
        found: Result<bool, Fault>,
        solve: &Solve,
        (at, mark, first): (usize, Mark, usize),
        frame: &mut Frame,
    ) -> Result<Verdict, Fault> {
        if matches!(found, Ok(true)) {
            for (index, (_, register)) in solve.open.iter().enumerate() {
                let value = self.deref(self.heap[first + index]);
                let is_shared =
                    |other| other != index && self.deref(self.heap[first + other]) == value;
                let is_aliased = value.is_ref() && (0..solve.open.len()).any(is_shared);
                frame.keys[usize::from(*register)] =
                    if is_aliased { PARTIAL } else { self.cell_key(value) };
            }
            if self.has_choices(&mark) {
                frame.choices.push(Choice { at, more: More::Solutions(mark, first) });
                return Ok(Verdict::Holds);
            }
        }
        self.release(mark);
        found.map(Verdict::from)
    }
}

#[inline(always)]
fn aim(probe: &Probe, frame: &mut Frame) {
    for &(column, operand) in &probe.inputs {
        frame.key[usize::from(column) % frame.key.len()] = operand.key(&frame.keys);
    }
}

/// Gives the [`Op::Between`] at `at` the solution `next`, if that is in its range.
fn count_from(next: i64, op: &Op, at: usize, frame: &mut Frame) -> Verdict {
    let Op::Between(_, high, to) = op else { return Verdict::Declines };
    let high = high.key(&frame.keys);
    if !high.is_int() {
        return Verdict::Declines;
    }
    if next < high.int() {
        frame.choices.push(Choice { at, more: More::Integers(next + 1) });
    }
    frame.keys[usize::from(*to)] = Cell::small(next).unwrap_or(high);
    (next <= high.int()).into()
}
