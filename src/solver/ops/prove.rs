//! Proving conditions, by operations where they can and otherwise by the solver.

use super::code::{Change, Code, Output, PARTIAL, ProcedureId, UNBOUND};
use super::condition::{Condition, Form};
use super::procedure::{Procedure, Purpose};
use super::slate::{Slate, Verdict};
use crate::facts::TableId;
use crate::solver::{Access, Bindings, Cell, Context, Fault, Looks, Machine, Vars};
use crate::term::{Node, Term};

/// Looks at one solution, and says whether to go on to the next.
pub(crate) type Visit<'a> =
    dyn FnMut(&mut Machine, &mut dyn Context, &mut Bindings) -> Result<bool, Fault> + 'a;

impl Condition {
    /// A condition of a declaration.
    pub fn compile(m: &mut Machine, written: &Node) -> Result<Condition, Fault> {
        Condition::called(written).compiled(m, Purpose::Condition)
    }

    /// A condition of a declaration, followed by the goal `last`, which its author did not write.
    pub fn compile_with(m: &mut Machine, written: &Node, last: Node) -> Result<Condition, Fault> {
        let both = Node::compound(",", written.span(), &[super::meaning(written), last]);
        Condition::of(written, both).compiled(m, Purpose::Condition)
    }

    /// A goal step. One that does not compile raises its error when it is reached.
    pub fn step(m: &mut Machine, goal: &Node, is_declared: bool) -> Condition {
        let called = Condition::of(goal, goal.clone());
        let compiled = is_declared.then(|| called.clone().compiled(m, Purpose::Step).ok());
        compiled.flatten().unwrap_or(called)
    }

    fn compiled(self, m: &mut Machine, purpose: Purpose) -> Result<Condition, Fault> {
        if self.is_true() {
            return Ok(self);
        }
        let query = m.prepare(&self.node).map_err(|fault| fault.at(self.written.span()))?;
        let inputs = self.variables.iter().map(|variable| Term::Var(*variable)).collect();
        let (goal, outputs) = (self.node.clone(), self.variables.clone());
        let id = m.add_procedure(Procedure { inputs, goal, outputs, purpose });
        Ok(Condition { form: Form::Compiled(id, query), ..self })
    }
}

impl Machine {
    /// Finds the first solution of a condition, and keeps its values in `bindings`.
    #[inline(always)]
    pub fn prove(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        access: Access,
    ) -> Result<bool, Fault> {
        if condition.is_true() {
            Ok(true)
        } else {
            self.prove_goal(cx, condition, bindings, access)
        }
    }

    #[inline(never)]
    fn prove_goal(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        access: Access,
    ) -> Result<bool, Fault> {
        if let Form::Compiled(id, _) = condition.form {
            let mut slate = self.begin_run(access);
            let verdict = match self.load(id, &condition.variables, bindings, &mut slate) {
                Some(code) => self.next_solution(cx, &code, Some(0), &mut slate, bindings),
                None => Ok(Verdict::Declines),
            };
            self.end_run(slate);
            match verdict {
                Ok(Verdict::Declines) => {}
                Ok(verdict) => return Ok(verdict == Verdict::Holds),
                Err(fault) => return Err(fault.at(condition.written.span())),
            }
        }
        self.search_by_solver(cx, condition, bindings, (access, 0), &mut |_, _, _| Ok(false))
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
        let (moment, mut outcome) = (bindings.moment(), Ok(true));
        let mut visit = |m: &mut Machine, cx: &mut dyn Context, bindings: &mut Bindings| {
            outcome = visit(m, cx, bindings);
            bindings.undo(moment);
            matches!(outcome, Ok(true))
        };
        let (mut verdict, mut visited) = (Ok(Verdict::Declines), 0);
        if let Form::Compiled(id, _) = condition.form {
            let mut slate = self.begin_run(access);
            if let Some(code) = self.load(id, &condition.variables, bindings, &mut slate) {
                loop {
                    let start = (visited == 0).then_some(0);
                    verdict = self.next_solution(cx, &code, start, &mut slate, bindings);
                    if !matches!(verdict, Ok(Verdict::Holds)) || !visit(self, cx, bindings) {
                        break;
                    }
                    visited += 1;
                }
            }
            self.end_run(slate);
        }
        if verdict.map_err(|fault| fault.at(condition.written.span()))? == Verdict::Declines {
            let visit = &mut |m: &mut _, cx: &mut dyn Context, own: &mut _| Ok(visit(m, cx, own));
            self.search_by_solver(cx, condition, bindings, (access, visited), visit)?;
        }
        outcome.map(drop)
    }

    /// Runs to a solution, keeps its values, and makes the change that a step stands for.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn next_solution(
        &mut self,
        cx: &mut dyn Context,
        code: &Code,
        start: Option<usize>,
        slate: &mut Slate,
        bindings: &mut Bindings,
    ) -> Result<Verdict, Fault> {
        let verdict = self.run_code(cx, code, slate, start)?;
        if verdict != Verdict::Holds {
            return Ok(verdict);
        }
        if let Some(change) = &code.change {
            return self.make_change(change, code, slate, bindings);
        }
        self.keep_outputs(code, slate, bindings).map(|()| Verdict::Holds)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn keep_outputs(
        &mut self,
        code: &Code,
        slate: &mut Slate,
        bindings: &mut Bindings,
    ) -> Result<(), Fault> {
        for &(variable, output) in &code.outputs {
            let slot = match output {
                Output::Number(register) => {
                    Term::from(slate.tape.used(slate.numbers[usize::from(register)])).into()
                }
                Output::Key(operand) => match operand.key(&slate.keys) {
                    UNBOUND | PARTIAL => continue,
                    key => self.key_slot(key)?,
                },
            };
            bindings.bind(variable, slot);
        }
        Ok(())
    }

    #[inline(never)]
    fn make_change(
        &mut self,
        change: &Change,
        code: &Code,
        slate: &mut Slate,
        bindings: &mut Bindings,
    ) -> Result<Verdict, Fault> {
        match *change {
            Change::Retract(id, row) => {
                self.keep_outputs(code, slate, bindings)?;
                let horizon = self.horizon(id);
                self.remove_row(id, slate.keys[usize::from(row)].address() as u32, horizon);
            }
            Change::Assert(..) if self.check_room(1).is_err() => return Ok(Verdict::Declines),
            Change::Assert(id, ref args) => {
                let fact = slate.arguments(args);
                self.facts.values.hold_all(fact);
                self.add_row(id, fact, None, false);
                self.begin_change(id);
            }
        }
        Ok(Verdict::Holds)
    }

    /// Has the solver visit the solutions after the first `visited`, until `visit` says to stop, and
    /// says whether it did. The bindings are then as the visitor left them.
    #[inline(never)]
    fn search_by_solver(
        &mut self,
        cx: &mut dyn Context,
        condition: &Condition,
        bindings: &mut Bindings,
        (access, mut visited): (Access, usize),
        visit: &mut Visit<'_>,
    ) -> Result<bool, Fault> {
        let (outer, mut vars) = (self.mark(), Vars::new());
        let result = self.allowing(access, |m| {
            let free = bindings.load(m, &condition.variables, &mut vars)?;
            let mark = m.mark();
            let mut found = match &condition.form {
                Form::True => true,
                Form::Compiled(_, query) => m.solve(cx, query, &mut vars)?,
                Form::Called => {
                    let goal = m.put(&condition.node.term, &mut vars)?;
                    m.call(cx, goal, condition.written.span())?
                }
            };
            while found {
                if let Some(fewer) = visited.checked_sub(1) {
                    visited = fewer;
                } else {
                    bindings.store(m, &free, &mut vars.clone())?;
                    if !visit(m, cx, bindings)? {
                        return Ok(true);
                    }
                }
                found = m.next(cx, &mark)?;
            }
            Ok::<_, Fault>(false)
        });
        self.release(outer);
        result.map_err(|fault| fault.at(condition.written.span()))
    }

    /// Adds a test that matches its inputs with `patterns`, and then proves `goal`.
    pub(in crate::solver) fn add_test(
        &mut self,
        patterns: Box<[Term]>,
        goal: &Node,
    ) -> ProcedureId {
        let (goal, outputs, purpose) = (goal.clone(), Box::default(), Purpose::Condition);
        self.add_procedure(Procedure { inputs: patterns, goal, outputs, purpose })
    }

    /// Runs a test on the arguments of a ground row and the viewer, unless it declines.
    pub(in crate::solver) fn run_test(
        &mut self,
        cx: &mut dyn Context,
        test: ProcedureId,
        table: TableId,
        row: u32,
    ) -> Result<Option<bool>, Fault> {
        let mut slate = self.begin_run(Access::Read);
        let verdict = match (self.code_for(test, u64::MAX), self.viewer_key()) {
            (Some(code), Some(viewer)) => {
                let cells: &[Cell] = self.facts.table(table).cells(row);
                slate.keys[..cells.len()].copy_from_slice(cells);
                slate.keys[cells.len()] = viewer;
                self.run_code(cx, &code, &mut slate, Some(0))
            }
            _ => Ok(Verdict::Declines),
        };
        self.end_run(slate);
        verdict.map(Verdict::decided)
    }
}
