//! Solving goals for the higher layers.

use std::sync::Arc;

use super::code::{self, Address};
use super::{Cell, Fault, Machine, Template, Vars};
use crate::diagnostic::Span;
use crate::term::{Node, Term};

/// Hooks solve goals of their own by recursion, so their nesting is capped.
const MOST_NESTED: u8 = 6;

/// Answers the predicates that the solver cannot answer alone.
pub(crate) trait Context {
    /// One instance of `goal` for each answer.
    fn hook(&mut self, m: &mut Machine, hook: u32, goal: &Term) -> Result<Vec<Term>, Fault>;
}

/// A context whose hooks have no answers.
pub(crate) struct NoHooks;

impl Context for NoHooks {
    fn hook(&mut self, _: &mut Machine, _: u32, _: &Term) -> Result<Vec<Term>, Fault> {
        Ok(Vec::new())
    }
}

/// A state of the heap to return to with [`Machine::release`].
#[must_use]
#[derive(Debug)]
pub(crate) struct Mark(usize);

/// A goal that has been compiled.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    form: Form,
    span: Span,
}

#[derive(Clone, Debug)]
enum Form {
    True,
    /// Code that takes these variables as its arguments.
    Code(Address, Arc<[u32]>),
    /// A goal too large to compile.
    Term(Template),
}

/// The innermost goal that is being solved for a higher layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// The index of its barrier, the choice point under all of its own.
    pub barrier: usize,
    /// The atom clock when it began. Its callers may hold older atoms where no collector sees.
    pub atoms_since: u64,
    depth: u8,
}

impl Machine {
    #[inline]
    pub fn mark(&mut self) -> Mark {
        self.push_choice(code::EXHAUSTED, 0);
        Mark(self.choices.len() - 1)
    }

    /// Undoes every binding, and drops every cell and choice point, made since the mark.
    #[inline]
    pub fn release(&mut self, mark: Mark) {
        self.abandon(mark.0);
    }

    /// Returns to the state of the choice point at `level`, and drops it.
    #[inline]
    pub(super) fn abandon(&mut self, level: usize) {
        if level < self.choices.len() {
            self.choices.truncate(level + 1);
            self.backtrack();
            self.pop_choice();
        }
    }

    /// Compiles a goal. Code is never freed, so this is for goals written in a source.
    pub fn prepare(&mut self, goal: &Node) -> Result<Query, Fault> {
        let variables = goal.term.variables();
        let form = if goal.term.is("true", 0) {
            Form::True
        } else if let Some(entry) = self.compile_query(goal, &variables) {
            Form::Code(entry, variables.into())
        } else {
            Form::Term(self.template(&goal.term)?)
        };
        Ok(Query { form, span: goal.span() })
    }

    /// Finds the first solution, whose bindings show through `vars`. Without one, nothing is bound.
    #[inline]
    pub fn solve(
        &mut self,
        cx: &mut dyn Context,
        query: &Query,
        vars: &mut Vars,
    ) -> Result<bool, Fault> {
        match &query.form {
            Form::True => Ok(true),
            Form::Code(entry, variables) => {
                for (register, number) in variables.iter().enumerate() {
                    self.x[register % 256] = self.var(vars, *number);
                }
                self.start(cx, *entry, query.span)
            }
            Form::Term(template) => {
                let goal = self.build(template, vars);
                self.call(cx, goal, query.span)
            }
        }
    }

    /// As [`Machine::solve`], for a goal on the heap. Its faults are placed at `span`.
    pub fn call(&mut self, cx: &mut dyn Context, goal: Cell, span: Span) -> Result<bool, Fault> {
        self.x[0] = goal;
        self.start(cx, code::CALL, span)
    }

    /// Finds the next solution of the one goal solved since `mark`.
    pub fn next(&mut self, cx: &mut dyn Context, mark: &Mark) -> Result<bool, Fault> {
        if self.choices.len() <= mark.0 + 1 {
            return Ok(false);
        }
        self.drive(cx, mark.0 + 1, code::FAIL)
    }

    /// Whether the goal solved since `mark` has a choice point left.
    pub fn has_choices(&self, mark: &Mark) -> bool {
        self.choices.len() > mark.0 + 2
    }

    #[inline]
    fn start(&mut self, cx: &mut dyn Context, entry: Address, span: Span) -> Result<bool, Fault> {
        self.charge(1).map_err(|fault| fault.at(span))?;
        let barrier = self.choices.len();
        self.push_choice(code::EXHAUSTED, 0);
        self.at.continuation = code::SOLVED;
        self.at.level = barrier as u32 + 1;
        self.at.lens = self.viewpoint.lens();
        self.drive(cx, barrier, entry).map_err(|fault| fault.at(span))
    }

    /// Runs the goal above `barrier`, catching what it can, and puts the caller's registers back.
    fn drive(
        &mut self,
        cx: &mut dyn Context,
        barrier: usize,
        from: Address,
    ) -> Result<bool, Fault> {
        let (outer, position, gathered) =
            (self.run, self.choices[barrier].at, self.gathered.depth());
        let atoms_since = self.facts.atoms.made();
        self.run = Run { barrier, atoms_since, depth: outer.depth + 1 };
        let mut p = Ok(from);
        if outer.depth >= MOST_NESTED {
            p = Err(too_deep());
        }
        let outcome = loop {
            match p.map(|p| self.execute(cx, p as usize)) {
                Ok(Ok(solved)) => break Ok(solved),
                Ok(Err((fault, after))) => p = self.unwind(fault, after as Address),
                Err(fault) => break Err(fault),
            }
        };
        if !matches!(outcome, Ok(true)) {
            self.abandon(barrier);
        }
        self.gathered.return_to(gathered);
        (self.run, self.at) = (outer, position);
        outcome
    }
}

#[cold]
fn too_deep() -> Fault {
    Fault::script(
        "nested-too-deep",
        "searches for plans or recipes, or templates, call one another too deeply".into(),
        "do not use plan/5 or goalseek/3 in a condition that they test themselves, or give text/3 the thing whose name it is to make".into(),
    )
}
