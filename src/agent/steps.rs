//! Plans compiled to a flat list of steps, which every queue that runs them shares.
//!
//! Each step names the one that follows it, so lists and `if` need no state at run time.

use std::sync::Arc;

use super::repertoire::Scripts;
use super::shortcut;
use crate::diagnostic::Span;
use crate::program::{self, Program};
use crate::solver::{Cell, Context, Fault, Kind, Machine, Probes, Query, Template, Vars};
use crate::term::{Atom, Node, Term};

/// In place of a step: the plan that the innermost construct is running is complete.
pub(super) const END: u32 = u32::MAX;
/// The `until` that `keeps` stands for, which an author's own `until/2` does not replace.
pub(super) const KEEPS: &str = "$until";

/// The steps that no script or predicate replaces.
const RESERVED: [&str; 8] = ["do", "try", "achieve", "if", "while", "wait", "sleep", KEEPS];

/// A compiled plan.
pub(super) struct Body {
    /// What it was compiled from, which is how a save names it.
    pub source: Term,
    pub steps: Vec<Step>,
    pub first: u32,
    /// Whether it is a declaration's, and so no part of what one NPC holds.
    pub is_declared: bool,
}

pub(super) struct Step {
    pub kind: StepKind,
    pub next: u32,
    pub span: Span,
    pub node: Node,
}

/// Each `u32` is the first step of an inner plan.
pub(super) enum StepKind {
    /// With the declarations that have the action's name, unless the action is a variable.
    Do(Phrase, Option<Box<[u32]>>),
    Try {
        action: Term,
        protected: Term,
    },
    Achieve {
        goals: Goal,
        protected: Term,
    },
    If(Goal, u32, u32),
    While(Goal, u32),
    Wait(Goal),
    Sleep(Phrase),
    Each(Goal, u32),
    Either(u32, u32),
    Until(Goal, u32),
    Within(Phrase, u32),
    Finally(u32, u32),
    Claim(Term, u32),
    Seek(Goal),
    FindOut(Goal),
    Script,
    /// A variable, whose value is a plan.
    Variable,
    Goal(Goal),
}

/// A term that the solver will need.
pub(super) struct Phrase {
    pub node: Node,
    pub variables: Box<[u32]>,
    template: Option<Template>,
}

/// A goal or a condition.
pub(super) struct Goal {
    /// As it was written.
    pub node: Node,
    pub variables: Box<[u32]>,
    /// The goal as plain facts, if that is all that it is.
    pub probes: Option<Probes>,
    proof: Proof,
}

enum Proof {
    /// The goal is `true`.
    Needless,
    Compiled(Query),
    /// The solver never frees compiled code, so goals made at run time are called as terms.
    Called(Term),
}

impl Phrase {
    #[inline]
    pub fn build(&self, m: &mut Machine, vars: &mut Vars) -> Result<Cell, Fault> {
        match &self.template {
            Some(template) => Ok(m.build(template, vars)),
            None => m.put(&self.node.term, vars),
        }
    }
}

impl Goal {
    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self.proof, Proof::Needless)
    }

    /// Finds the first solution, with the goal's variables in `vars`.
    #[inline]
    pub fn solve(
        &self,
        m: &mut Machine,
        cx: &mut dyn Context,
        vars: &mut Vars,
    ) -> Result<bool, Fault> {
        let span = self.node.span();
        let result = match &self.proof {
            Proof::Needless => Ok(true),
            Proof::Compiled(query) => m.solve(cx, query, vars),
            Proof::Called(goal) => m.put(goal, vars).and_then(|goal| m.call(cx, goal, span)),
        };
        result.map_err(|fault| fault.at(span))
    }
}

/// Whether `name/arity` is one of the language's own steps.
pub(super) fn is_step(name: &str, arity: usize) -> bool {
    match name {
        "do" | "wait" | "sleep" | "seek" | "find_out" => arity == 1,
        "try" | "achieve" => matches!(arity, 1 | 2),
        "if" => matches!(arity, 2 | 3),
        "while" | "each" | "either" | "until" | "within" | "finally" | "claim" | KEEPS => {
            arity == 2
        }
        _ => false,
    }
}

pub(super) struct Compiler<'a> {
    pub m: &'a mut Machine,
    pub program: &'a Program,
    pub scripts: &'a Scripts,
    /// Whether the plans are those of declarations, which are worth compiling to solver code.
    pub is_declared: bool,
}

enum Meaning {
    Step,
    Script,
    Goal,
}

/// The steps that have a number and are not yet compiled, with what follows each.
type Agenda = Vec<(Node, u32)>;

impl Compiler<'_> {
    pub fn body(&mut self, plan: &Node) -> Arc<Body> {
        let (mut agenda, mut steps) = (Agenda::new(), Vec::new());
        let first = schedule(&mut agenda, plan, END);
        while let Some((node, next)) = agenda.get(steps.len()).cloned() {
            steps.push(Step {
                kind: self.step(&mut agenda, &node, next),
                next,
                span: node.span(),
                node,
            });
        }
        steps.shrink_to_fit();
        Arc::new(Body { source: plan.term.clone(), steps, first, is_declared: self.is_declared })
    }

    fn step(&mut self, agenda: &mut Agenda, node: &Node, next: u32) -> StepKind {
        let Some((name, arity)) = node.term.functor() else {
            return match node.term {
                Term::Var(_) => StepKind::Variable,
                _ => StepKind::Goal(self.goal(node, node)),
            };
        };
        match self.meaning(node.span(), name, arity) {
            Meaning::Script => return StepKind::Script,
            Meaning::Goal => return StepKind::Goal(self.goal(node, node)),
            Meaning::Step => {}
        }
        let first = node.arg(0);
        let protected = || node.term.args().get(1).cloned().unwrap_or_else(|| Term::list([]));
        let mut plan = |index, next| match index < arity {
            true => schedule(agenda, &node.arg(index), next),
            false => next,
        };
        match name.as_str() {
            "do" => {
                let named = |(name, arity)| self.program.actions_named(name, arity).into();
                let declarations = first.term.functor().map(named);
                StepKind::Do(self.phrase(&first), declarations)
            }
            "try" => StepKind::Try { action: first.term, protected: protected() },
            "achieve" => {
                StepKind::Achieve { goals: self.condition(&first), protected: protected() }
            }
            "if" => StepKind::If(self.condition(&first), plan(1, next), plan(2, next)),
            "while" => StepKind::While(self.condition(&first), plan(1, END)),
            "wait" => StepKind::Wait(self.condition(&first)),
            "sleep" => StepKind::Sleep(self.phrase(&first)),
            "each" => StepKind::Each(self.condition(&first), plan(1, END)),
            "either" => StepKind::Either(plan(0, END), plan(1, next)),
            "within" => StepKind::Within(self.phrase(&first), plan(1, END)),
            "finally" => StepKind::Finally(plan(0, END), plan(1, END)),
            "claim" => StepKind::Claim(first.term, plan(1, END)),
            "seek" => StepKind::Seek(self.condition(&first)),
            "find_out" => StepKind::FindOut(self.condition(&first)),
            _ => StepKind::Until(self.condition(&first), plan(1, END)),
        }
    }

    /// What a name written at `span` stands for. The author's scripts and predicates come before
    /// the standard library's scripts and the language's steps, but not inside that library.
    fn meaning(&mut self, span: Span, name: &Atom, arity: usize) -> Meaning {
        let (program, is_step) = (self.program, is_step(name, arity));
        let is_in_library = self.is_declared && program.is_in_library(span);
        if is_step && (is_in_library || RESERVED.contains(&name.as_str())) {
            return Meaning::Step;
        }
        if let Some(scripts) = self.scripts.get(&(name.clone(), arity)) {
            let is_stock = |index: &usize| program.is_in_library(program.declarations[*index].span);
            let yields =
                !is_in_library && program.is_authors(name, arity) && scripts.iter().all(is_stock);
            return if yields { Meaning::Goal } else { Meaning::Script };
        }
        let is_replaced = |m: &mut Machine| {
            let predicate = m.predicate(name, arity);
            matches!(m.kind(predicate), Kind::Facts | Kind::Rules | Kind::Host)
        };
        if is_step && !is_replaced(self.m) { Meaning::Step } else { Meaning::Goal }
    }

    pub fn phrase(&mut self, node: &Node) -> Phrase {
        let template = self.is_declared.then(|| self.m.template(&node.term).ok()).flatten();
        Phrase { node: node.clone(), variables: node.term.variables().into(), template }
    }

    pub fn condition(&mut self, node: &Node) -> Goal {
        self.goal(node, &program::condition(node))
    }

    /// A goal that does not compile is called, which raises its error when it is reached.
    fn goal(&mut self, written: &Node, goal: &Node) -> Goal {
        let proof = if goal.term.is("true", 0) {
            Proof::Needless
        } else {
            let query = self.is_declared.then(|| self.m.prepare(goal).ok()).flatten();
            query.map_or_else(|| Proof::Called(goal.term.clone()), Proof::Compiled)
        };
        let variables: Box<[u32]> = written.term.variables().into();
        let place = |variable| variables.iter().position(|own| *own == variable);
        let probes = self.is_declared.then(|| shortcut::probes(self.m, goal, place)).flatten();
        Goal { node: written.clone(), variables, probes, proof }
    }
}

/// Numbers the steps of `plan`, which `next` follows, and returns the first.
fn schedule(agenda: &mut Agenda, plan: &Node, next: u32) -> u32 {
    let members = plan.sequence();
    if members.is_empty() {
        return next;
    }
    let (first, end) = (agenda.len() as u32, (agenda.len() + members.len()) as u32);
    agenda.extend(members.into_iter().zip((first + 1..end).chain([next])));
    first
}
