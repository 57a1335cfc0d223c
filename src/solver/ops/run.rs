//! The loop that runs operations.

use super::clock::Timed;
use super::code::{Code, Formula, Op, Operand, Output, PARTIAL, Register, Type, UNBOUND};
use super::effect::Message;
use super::slate::{Choice, More, Slate, Verdict};
use crate::facts::{AtomId, Cell, Tag};
use crate::solver::arithmetic::Binary;
use crate::solver::code::Outcomes;
use crate::solver::run::allows;
use crate::solver::{Context, Fault, Looks, Machine, Number, PredId, SUBTERM_BYTES};
use crate::term::Term;

impl Machine {
    /// Runs from `start` to a solution or, with none, from the last solution to the next.
    #[inline(never)]
    pub(super) fn run_code(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        slate: &mut Slate,
        start: Option<usize>,
    ) -> Result<Verdict, Fault> {
        let (mut ops, mut verdict) = (code.ops[start.unwrap_or(0)..].iter(), Verdict::Fails);
        let mut is_going = start.is_some();
        loop {
            while is_going {
                let Some(op) = ops.next() else { return Ok(Verdict::Declines) };

                verdict = match op {
                    Op::Probe(probe) => self.probe::<false>(cx, probe, slate)?,
                    Op::Absent(probe) => match self.probe::<true>(cx, probe, slate)? {
                        Verdict::Holds => Verdict::Fails,
                        Verdict::Fails => continue,
                        Verdict::Declines => Verdict::Declines,
                    },
                    Op::Compare(outcomes, a, b) => self.compare_formulas(*outcomes, a, b, slate),
                    Op::Evaluate(formula, to) => self.keep_number(formula, *to, slate),
                    Op::Same(wanted, a, b) => {
                        ((slate.key_of(*a) == slate.key_of(*b)) == *wanted).into()
                    }
                    Op::Build(name, args, to) => self.build_key(*name, args, *to, slate),
                    Op::Keep(from, to) => {
                        let number = slate.tape.used(slate.numbers[usize::from(*from)]);
                        slate.keys[usize::from(*to)] = self.number_key(number);
                        continue;
                    }
                    Op::Move(from, to) => {
                        slate.keys[usize::from(*to)] = slate.key_of(*from);
                        continue;
                    }
                    Op::Try(address) => {
                        slate.choices.push(Choice { at: (*address).into(), more: More::Branch });
                        continue;
                    }
                    Op::Level(to) => {
                        slate.keys[usize::from(*to)] = Cell::count(slate.choices.len());
                        continue;
                    }
                    Op::Cut(level) => {
                        self.cut_choices(slate, slate.keys[usize::from(*level)].address());
                        continue;
                    }
                    Op::Jump(address) => {
                        ops = code.ops[usize::from(*address)..].iter();
                        continue;
                    }
                    Op::Remove(probe, found) => self.gather_rows(probe, *found, slate),
                    Op::Add(id, args) => self.gather_keys(*id, args, slate),
                    Op::Fail => Verdict::Fails,
                    Op::Succeed if code.may_be_partial && has_partial_output(code, slate) => {
                        Verdict::Declines
                    }
                    Op::Succeed => return self.spend(1).map(|()| Verdict::Holds),
                    _ => self.run_rarer(cx, code, ops.len(), slate)?,
                };
                is_going = verdict == Verdict::Holds;
            }
            if verdict == Verdict::Declines {
                slate.random.iter().for_each(|random| self.random = random.clone());
                return Ok(verdict);
            }
            let Some(choice) = slate.choices.pop() else {
                return self.spend(1).map(|()| Verdict::Fails);
            };
            let at;
            (at, verdict) = self.retry(cx, code, slate, choice)?;
            (ops, is_going) = (code.ops[at..].iter(), verdict == Verdict::Holds);
        }
    }

    /// Runs the operation that `later` others follow. It is apart so that the loop is little code.
    #[inline(never)]
    fn run_rarer(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        later: usize,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        let at = code.ops.len() - later - 1;
        let op = &code.ops[at];
        Ok(match op {
            Op::Split(whole, functor, first) => {
                let whole = slate.key_of(*whole);
                let parts = &mut slate.keys[usize::from(*first)..];
                self.split_key(whole, *functor, parts).map_or(Verdict::Declines, Verdict::from)
            }
            Op::Require(register) => match slate.keys[usize::from(*register)] {
                UNBOUND | PARTIAL => Verdict::Declines,
                _ => Verdict::Holds,
            },
            Op::Is(wanted, term) => Verdict::from(match (wanted, slate.key_of(*term)) {
                (Type::Atom, key) => key.tag() == Tag::Atom,
                (Type::Integer, key) => matches!(self.key_number(key), Some(Number::Int(_))),
                (Type::Number, key) => self.key_number(key).is_some(),
            }),
            Op::Between(low, ..) => match slate.key_of(*low) {
                low if low.is_int() => count_from(low.int(), op, at, slate),
                _ => Verdict::Declines,
            },
            Op::Now(to) => {
                slate.numbers[usize::from(*to)] = match self.facts.changes.is_recording() {
                    true => slate.tape.now(self.now),
                    false => Number::Int(self.now).into(),
                };
                Verdict::Holds
            }
            Op::Myself(_) if self.viewer().is_none() => Verdict::Fails,
            Op::Myself(to) => produce(self.viewer_key(), *to, slate),
            Op::Solve(solve) => self.first_solution(cx, solve, at, slate)?,
            Op::Send(npc, event) if slate.is_real() => {
                let mut term =
                    |operand| Ok::<_, Fault>(self.key_slot(slate.key_of(operand))?.into_term());
                let (npc, event) = (npc.map_or(Ok(Term::Var(0)), &mut term)?, term(*event)?);
                slate.messages.push(Message::Event { npc, event });
                Verdict::Holds
            }
            Op::Send(..) => Verdict::Holds,
            Op::Update(update) => self.gather_update(update, slate)?,
            Op::BeginTrial => {
                slate.trial.clear();
                Verdict::Holds
            }
            Op::Fits => self.judge_trial(cx, slate)?,
            Op::Real => slate.is_real().into(),
            Op::Count(id) => {
                self.count_call(*id);
                Verdict::Holds
            }
            _ => unreachable!("`run_code` takes the others"),
        })
    }

    /// Takes up a choice point, and gives the address to go on from if it has a solution.
    #[inline(never)]
    fn retry(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        slate: &mut Slate,
        Choice { at, more }: Choice,
    ) -> Result<(usize, Verdict), Fault> {
        let verdict = match (more, &code.ops[at]) {
            (More::Solutions(mark, first), Op::Solve(solve)) => {
                let found = self.allowing(slate.access, |m| m.next(cx, &mark));
                self.take_solution(found, solve, (at, mark, first), slate)?
            }
            (More::Rows(cursor, is_filtered), Op::Probe(probe)) => {
                match self.next_match(cx, probe, slate, (Some(cursor), is_filtered), false)? {
                    // This is free, as a better index would have left no choice point.
                    Verdict::Fails => return Ok((at + 1, Verdict::Fails)),
                    verdict => verdict,
                }
            }
            (More::Beliefs(table, cursor, has_rest), Op::Probe(probe)) => {
                slate.aim(probe);
                self.next_belief(cx, probe, slate, (table, cursor, has_rest), false)?
            }
            (More::Integers(next), op) => count_from(next, op, at, slate),
            _ => return self.spend(1).map(|()| (at, Verdict::Holds)),
        };
        self.spend(1)?;
        // Only by backtracking can one run take memory without end. The solver knows the limits.
        let others = slate.messages.len() + 2 * slate.trial.len();
        let gathered = slate.changes.bytes() + others as u64 * SUBTERM_BYTES;
        let is_large = 4 * self.facts.values.lent_bytes() + gathered > self.limits.memory_bytes;
        Ok((at + 1, if is_large { Verdict::Declines } else { verdict }))
    }

    #[inline(never)]
    fn build_key(
        &mut self,
        name: AtomId,
        args: &[Operand],
        to: Register,
        slate: &mut Slate,
    ) -> Verdict {
        let key = match *args {
            [only] => self.compound_key(name, &[slate.key_of(only)]),
            _ => self.new_compound_key(name, slate.arguments(args)),
        };
        produce(key, to, slate)
    }

    #[inline(never)]
    fn gather_keys(&mut self, id: PredId, args: &[Operand], slate: &mut Slate) -> Verdict {
        let Slate { changes, keys, .. } = slate;
        let start = changes.keys.len();
        changes.additions.push((id, start as u32));
        changes.keys.extend(args.iter().map(|arg| arg.key(keys)));
        if !self.facts.values.is_empty() {
            self.facts.values.hold_all(&changes.keys[start..]);
        }
        self.work.fuel -= 1;
        Verdict::Holds
    }

    #[inline(never)]
    fn compare_formulas(
        &self,
        outcomes: Outcomes,
        a: &Formula,
        b: &Formula,
        slate: &mut Slate,
    ) -> Verdict {
        if let (Some(a), Some(b)) = (whole(a, slate), whole(b, slate)) {
            return allows(outcomes, a.cmp(&b)).into();
        }
        let (Some(a), Some(b)) = (self.compute(a, slate), self.compute(b, slate)) else {
            return Verdict::Declines;
        };
        let holds = a.value.is_ordered(outcomes, b.value);
        slate.tape.compared(outcomes, a, b, holds);
        holds.into()
    }

    #[inline(never)]
    fn keep_number(&self, formula: &Formula, to: Register, slate: &mut Slate) -> Verdict {
        let quick = match formula {
            Formula::Binary(op @ (Binary::Add | Binary::Subtract), parts) => {
                let parts = whole(&parts[0], slate).zip(whole(&parts[1], slate));
                parts.and_then(
                    |(a, b)| if *op == Binary::Add { a.checked_add(b) } else { a.checked_sub(b) },
                )
            }
            _ => None,
        };
        let number =
            quick.map(|value| Number::Int(value).into()).or_else(|| self.compute(formula, slate));
        let Some(number) = number else { return Verdict::Declines };
        slate.numbers[usize::from(to)] = number;
        Verdict::Holds
    }

    /// The value of a formula, unless working it out is an error or needs the solver.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn compute(&self, formula: &Formula, slate: &mut Slate) -> Option<Timed> {
        match formula {
            Formula::Constant(number) => Some((*number).into()),
            Formula::Key(key) => self.key_number(slate.keys[*key as usize % 256]).map(Timed::from),
            Formula::Number(register) => Some(slate.numbers[usize::from(*register)]),
            _ => self.apply(formula, slate),
        }
    }

    fn apply(&self, formula: &Formula, slate: &mut Slate) -> Option<Timed> {
        match formula {
            Formula::Unary(op, a) => {
                let a = self.compute(a, slate)?;
                Some(slate.tape.unary(*op, a, op.apply(a.value).ok()?))
            }
            Formula::Binary(op, parts) => {
                let (a, b) = (self.compute(&parts[0], slate)?, self.compute(&parts[1], slate)?);
                let value = op.apply(a.value, b.value).ok()?;
                Some(slate.tape.binary(*op, a, b, value))
            }
            _ => None,
        }
    }
}

/// The value of a formula that is one whole number, which does not depend on the clock.
#[inline(always)]
fn whole(formula: &Formula, slate: &Slate) -> Option<i64> {
    match formula {
        Formula::Constant(Number::Int(value)) => Some(*value),
        Formula::Key(key) => {
            Some(slate.keys[*key as usize % 256]).filter(|key| key.is_int()).map(Cell::int)
        }
        _ => None,
    }
}

#[inline(always)]
fn produce(key: Option<Cell>, to: Register, slate: &mut Slate) -> Verdict {
    let Some(key) = key else { return Verdict::Declines };
    slate.keys[usize::from(to)] = key;
    Verdict::Holds
}

#[cold]
fn has_partial_output(code: &Code, slate: &Slate) -> bool {
    let is_partial =
        |output: &Output| matches!(output, Output::Key(key) if slate.key_of(*key) == PARTIAL);
    code.outputs.iter().any(|(_, output)| is_partial(output))
}

/// Gives the [`Op::Between`] at `at` the solution `next`, if that is in its range.
fn count_from(next: i64, op: &Op, at: usize, slate: &mut Slate) -> Verdict {
    let Op::Between(_, high, to) = op else { return Verdict::Declines };
    let high = high.key(&slate.keys);
    if !high.is_int() {
        return Verdict::Declines;
    }
    if next < high.int() {
        slate.choices.push(Choice { at, more: More::Integers(next + 1) });
    }
    slate.keys[usize::from(*to)] = Cell::small(next).unwrap_or(high);
    (next <= high.int()).into()
}
