//! Conditions and goal steps, compiled to operations that work straight on the tables.
//!
//! A [`Condition`] is compiled the first time that it runs with some set of its variables bound.
//! Look-ups, comparisons, arithmetic, control constructs and fixed rules become operations, and any
//! other goal is one call of the solver among them. If a run meets a term with variables in it, or
//! an arithmetic error, it declines, and the solver runs the whole condition instead. The solver is
//! the reference: both give the same solutions in the same order.

mod clock;
mod code;
mod compile;
mod keys;
mod meaning;
mod pattern;
mod run;
mod symbols;

use std::sync::Arc;

pub(crate) use meaning::meaning;
pub(crate) use pattern::{Call, Expression, Pattern};
use rustc_hash::FxHashMap;

use super::bindings::Bindings;
use super::{Access, Cell, Context, Fault, Looks, Machine, PredId, Query, Vars};
use crate::diagnostic::Span;
use crate::term::{Node, Term};
use code::{Change, Code, Output, PARTIAL, UNBOUND};
use run::{Frame, Verdict};

/// A condition is compiled for at most this many sets of bound variables.
const MOST_VARIANTS: usize = 16;

/// A goal, or goals that must hold together, over the variables of a declaration.
#[derive(Clone)]
pub(crate) struct Condition {
    pub written: Node,
    /// The goal that it stands for.
    pub node: Node,
    pub variables: Box<[u32]>,
    form: Form,
}

#[derive(Clone)]
enum Form {
    True,
    Compiled(ProcedureId, Query),
    /// Compiled code is never freed, so a goal that was made at run time is called as a term.
    Called,
}

#[derive(Clone, Copy)]
pub(super) struct ProcedureId(usize);

/// What is compiled.
#[derive(Clone)]
struct Procedure {
    goal: Node,
    /// The key registers start with the values of these, in order.
    variables: Box<[u32]>,
    purpose: Purpose,
}

#[derive(Clone)]
enum Purpose {
    Condition,
    /// A goal step, which may change the world.
    Step,
    /// A test with no outputs, whose inputs are matched with these patterns first.
    Test(Box<[Term]>),
}

/// For each set of bound variables that a procedure has run with, its code if operations can do it.
type Variants = Vec<(u64, Option<Arc<Code>>)>;

/// A machine's procedures, and their code.
#[derive(Clone, Default)]
pub(super) struct Operations {
    procedures: Vec<Arc<Procedure>>,
    variants: Vec<Variants>,
    /// The count of changes to definitions for which the code was compiled.
    definitions: u64,
    /// The solver's code for single goals, which outlasts the operations that call it.
    queries: FxHashMap<(Term, Span), Query>,
    frames: SpareFrames,
    /// How many runs have begun and not ended.
    running: u32,
    /// With this set, the solver runs every condition.
    pub are_off: bool,
}

#[derive(Default)]
#[allow(clippy::vec_box, reason = "a frame is large, and is taken out for each run")]
struct SpareFrames(Vec<Box<Frame>>);

impl Clone for SpareFrames {
    fn clone(&self) -> SpareFrames {
        SpareFrames::default()
    }
}

impl Condition {
    /// A condition of a declaration.
    pub fn compile(m: &mut Machine, written: &Node) -> Result<Condition, Fault> {
        Condition::called(written).compiled(m, Purpose::Condition)
    }

    /// A condition that was made at run time.
    pub fn called(written: &Node) -> Condition {
        Condition::of(written, meaning(written))
    }

    /// A goal step. One that does not compile raises its error when it is reached.
    pub fn step(m: &mut Machine, goal: &Node, is_declared: bool) -> Condition {
        let called = Condition::of(goal, goal.clone());
        let compiled = is_declared.then(|| called.clone().compiled(m, Purpose::Step).ok());
        compiled.flatten().unwrap_or(called)
    }

    fn of(written: &Node, node: Node) -> Condition {
        let form = if node.term.is("true", 0) { Form::True } else { Form::Called };
        Condition { written: written.clone(), variables: node.term.variables().into(), node, form }
    }

    fn compiled(self, m: &mut Machine, purpose: Purpose) -> Result<Condition, Fault> {
        if self.is_true() {
            return Ok(self);
        }
        let query = m.prepare(&self.node).map_err(|fault| fault.at(self.written.span()))?;
        let (goal, variables) = (self.node.clone(), self.variables.clone());
        let id = m.ops.add(Procedure { goal, variables, purpose });
        Ok(Condition { form: Form::Compiled(id, query), ..self })
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self.form, Form::True)
    }
}

impl Operations {
    fn add(&mut self, procedure: Procedure) -> ProcedureId {
        self.procedures.push(Arc::new(procedure));
        self.variants.push(Variants::new());
        ProcedureId(self.procedures.len() - 1)
    }
}

impl Machine {
    /// With false, the solver runs every condition. Runs are the same, and slower.
    pub fn use_operations(&mut self, are_on: bool) {
        self.ops.are_off = !are_on;
    }

    /// Finds the first solution of a condition, and keeps its values in `bindings`.
    #[inline]
    pub fn prove(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        access: Access,
    ) -> Result<bool, Fault> {
        if condition.is_true() {
            return Ok(true);
        }
        self.search(cx, condition, bindings, access, |_, _, _| Ok(false))
    }

    /// Shows `visit` the bindings of each solution, for as long as it says to go on, and leaves
    /// them as they were. It may run other conditions, but may not change the world.
    pub fn each_solution(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        access: Access,
        visit: &mut Visit<'_>,
    ) -> Result<(), Fault> {
        // A fault of the visitor's is not the condition's, and must not be placed there.
        let (moment, mut visited) = (bindings.moment(), Ok(true));
        let result = self.search(cx, condition, bindings, access, |m, cx, bindings| {
            visited = visit(m, cx, bindings);
            Ok(matches!(visited, Ok(true)))
        });
        bindings.undo(moment);
        result.and(visited).map(drop)
    }

    /// Visits solutions until `visit` says to stop, and says whether it did. The bindings are then
    /// those of that solution.
    #[inline(never)]
    fn search(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        access: Access,
        mut visit: impl FnMut(&mut Machine, &mut dyn Context, &mut Bindings) -> Result<bool, Fault>,
    ) -> Result<bool, Fault> {
        let result = self.allowing(access, |m| {
            let mut visited = 0;
            if let Form::Compiled(id, _) = &condition.form {
                let mut frame = m.begin_run();
                let verdict = match m.load(*id, &condition.variables, bindings, &mut frame) {
                    Some(code) => {
                        m.visit_all(cx, &code, &mut frame, bindings, |m, cx, bindings| {
                            visited += 1;
                            visit(m, cx, bindings)
                        })
                    }
                    None => Ok(Verdict::Declines),
                };
                match m.end_run(frame, verdict)? {
                    Verdict::Declines => {}
                    verdict => return Ok(verdict == Verdict::Holds),
                }
            }
            m.search_by_solver(cx, condition, bindings, visited, &mut visit)
        });
        result.map_err(|fault| fault.at(condition.written.span()))
    }

    #[inline(always)]
    fn begin_run(&mut self) -> Box<Frame> {
        self.recall_loans();
        // A row that is freed later in the run could take with it a value that a register holds.
        if self.facts.is_untidy() {
            self.purge_tables();
        }
        self.ops.running += 1;
        self.ops.frames.0.pop().unwrap_or_default()
    }

    #[inline(always)]
    fn end_run(
        &mut self,
        mut frame: Box<Frame>,
        verdict: Result<Verdict, Fault>,
    ) -> Result<Verdict, Fault> {
        if !frame.tape.is_empty() {
            self.facts.changes.note_expiry(frame.tape.expiry(self.now));
            frame.tape.clear();
        }
        self.ops.running -= 1;
        self.ops.frames.0.push(frame);
        verdict
    }

    /// Puts the values of `variables` in the first registers, and gives the code for those that
    /// have one.
    #[inline(always)]
    fn load(
        &mut self,
        id: ProcedureId,
        variables: &[u32],
        bindings: &mut Bindings,
        frame: &mut Frame,
    ) -> Option<Arc<Code>> {
        if variables.len() > u64::BITS as usize {
            return None;
        }
        let mut bound = 0;
        for (index, variable) in variables.iter().enumerate() {
            if let Some(slot) = bindings.slot_mut(*variable) {
                frame.keys[index] = self.slot_key(slot)?;
                bound |= 1 << index;
            }
        }
        self.code_for(id, bound)
    }

    #[inline(always)]
    fn code_for(&mut self, id: ProcedureId, bound: u64) -> Option<Arc<Code>> {
        match self.ops.variants[id.0].iter().find(|(own, _)| *own == bound) {
            Some((_, code)) if self.ops.definitions == self.predicates.definitions => code.clone(),
            _ => self.compile_variant(id, bound),
        }
    }

    #[cold]
    fn compile_variant(&mut self, id: ProcedureId, bound: u64) -> Option<Arc<Code>> {
        if self.ops.definitions != self.predicates.definitions {
            self.ops.definitions = self.predicates.definitions;
            self.ops.variants.iter_mut().for_each(Variants::clear);
        }
        if self.ops.are_off || self.ops.variants[id.0].len() >= MOST_VARIANTS {
            return None;
        }
        let (procedure, work) = (self.ops.procedures[id.0].clone(), self.work());
        let code = compile::compile(self, &procedure, bound).ok().map(Arc::new);
        self.refund(work);
        self.ops.variants[id.0].push((bound, code.clone()));
        code
    }

    fn shared_query(&mut self, goal: &Node) -> Result<Query, Fault> {
        let key = (goal.term.clone(), goal.span());
        if let Some(query) = self.ops.queries.get(&key) {
            return Ok(query.clone());
        }
        let query = self.prepare(goal)?;
        self.ops.queries.insert(key, query.clone());
        Ok(query)
    }

    /// Runs `code` until `visit` says to stop, which counts as holding.
    #[inline(always)]
    fn visit_all(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        frame: &mut Frame,
        bindings: &mut Bindings,
        mut visit: impl FnMut(&mut Machine, &mut dyn Context, &mut Bindings) -> Result<bool, Fault>,
    ) -> Result<Verdict, Fault> {
        // If the run declines, the solver must draw the same numbers.
        let random = code.calls_solver.then(|| self.random.clone());
        let (moment, mut again) = (bindings.moment(), false);
        let mut run = || loop {
            self.spend(1)?;
            let mut verdict = self.run_code(cx, code, frame, again)?;
            if verdict == Verdict::Holds {
                verdict = self.conclude(code, frame, bindings)?;
            }
            if verdict != Verdict::Holds || !visit(self, cx, bindings)? {
                return Ok(verdict);
            }
            bindings.undo(moment);
            again = true;
        };
        let verdict = run();
        self.cut_choices(code, frame, 0);
        if matches!(verdict, Ok(Verdict::Declines)) {
            bindings.undo(moment);
            random.into_iter().for_each(|random| self.random = random);
        }
        verdict
    }

    /// Keeps the values of a solution, and makes the change that a step stands for.
    #[inline(always)]
    fn conclude(
        &mut self,
        code: &Code,
        frame: &mut Frame,
        bindings: &mut Bindings,
    ) -> Result<Verdict, Fault> {
        for &(variable, output) in &code.outputs {
            let slot = match output {
                Output::Number(register) => {
                    Term::from(frame.tape.used(frame.numbers[usize::from(register)])).into()
                }
                Output::Key(operand) => match operand.key(&frame.keys) {
                    UNBOUND => continue,
                    PARTIAL => return Ok(Verdict::Declines),
                    key => self.key_slot(key)?,
                },
            };
            bindings.bind(variable, slot);
        }
        Ok(code.change.as_ref().map_or(Verdict::Holds, |change| self.make_change(change, frame)))
    }

    #[inline(never)]
    fn make_change(&mut self, change: &Change, frame: &Frame) -> Verdict {
        let (Change::Retract(id, _) | Change::Assert(id, _)) = change;
        if self.check_changeable(*id).is_err() {
            return Verdict::Declines;
        }
        match change {
            Change::Retract(_, row) => {
                let horizon = self.horizon(*id);
                self.remove_row(*id, frame.keys[usize::from(*row)].address() as u32, horizon);
            }
            Change::Assert(..) if self.check_room(1).is_err() => return Verdict::Declines,
            Change::Assert(_, args) => {
                let fact = args.iter().map(|arg| arg.key(&frame.keys));
                let fact: smallvec::SmallVec<[Cell; 8]> = fact.collect();
                self.facts.values.hold_all(&fact);
                self.add_row(*id, &fact, None, false);
                self.begin_change(*id);
            }
        }
        Verdict::Holds
    }

    /// As [`Machine::search`], but the first `visited` solutions have been seen.
    #[inline(never)]
    fn search_by_solver(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        mut visited: usize,
        visit: &mut Visit<'_>,
    ) -> Result<bool, Fault> {
        let (outer, moment, mut vars) = (self.mark(), bindings.moment(), Vars::new());
        let mut search = || {
            let free = bindings.load(self, &condition.variables, &mut vars)?;
            let mark = self.mark();
            let mut found = match &condition.form {
                Form::True => true,
                Form::Compiled(_, query) => self.solve(cx, query, &mut vars)?,
                Form::Called => {
                    let goal = self.put(&condition.node.term, &mut vars)?;
                    self.call(cx, goal, condition.written.span())?
                }
            };
            while found {
                if let Some(fewer) = visited.checked_sub(1) {
                    visited = fewer;
                } else {
                    bindings.store(self, &free, &mut vars.clone())?;
                    if !visit(self, cx, bindings)? {
                        return Ok(true);
                    }
                    bindings.undo(moment);
                }
                found = self.next(cx, &mark)?;
            }
            Ok(false)
        };
        let result = search();
        self.release(outer);
        result
    }

    /// Adds a test that matches its inputs with `patterns`, and then proves `goal`.
    pub(super) fn add_test(&mut self, patterns: Box<[Term]>, goal: &Node) -> ProcedureId {
        let (goal, purpose) = (goal.clone(), Purpose::Test(patterns));
        self.ops.add(Procedure { goal, variables: Box::default(), purpose })
    }

    /// Runs a test on the arguments of a ground row and the viewer, unless it declines.
    pub(super) fn run_test(
        &mut self,
        cx: &mut dyn Context,
        test: ProcedureId,
        id: PredId,
        row: u32,
    ) -> Result<Option<bool>, Fault> {
        let mut frame = self.begin_run();
        let verdict = match (self.code_for(test, 0), self.viewer_key()) {
            (Some(code), Some(viewer)) => {
                let cells = self.table(id).cells(row);
                frame.keys[..cells.len()].copy_from_slice(cells);
                frame.keys[cells.len()] = viewer;
                let verdict = self.run_code(cx, &code, &mut frame, false);
                self.cut_choices(&code, &mut frame, 0);
                verdict
            }
            _ => Ok(Verdict::Declines),
        };
        let verdict = self.end_run(frame, verdict)?;
        Ok((verdict != Verdict::Declines).then_some(verdict == Verdict::Holds))
    }
}

/// Looks at one solution, and says whether to go on to the next.
pub(crate) type Visit<'a> =
    dyn FnMut(&mut Machine, &mut dyn Context, &mut Bindings) -> Result<bool, Fault> + 'a;
