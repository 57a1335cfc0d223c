//! From a plan as it is written to its steps.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::steps::{ActionCall, Body, END, Join, Place, Step, StepKind};
use crate::diagnostic::Span;
use crate::program::Program;
use crate::program::vocabulary::{self, BRANCH, Word};
use crate::solver::{Call, Condition, Expression, Kind, Machine};
use crate::term::{Atom, Node, Term};

/// By name and arity, the routines that are `script` declarations.
pub(super) type Scripts = FxHashMap<(Atom, usize), Vec<u32>>;

pub(super) struct Compiler<'a> {
    pub m: &'a mut Machine,
    pub program: &'a Program,
    pub scripts: &'a Scripts,
    /// Whether the plans are those of declarations, whose conditions are worth compiling.
    pub is_declared: bool,
}

enum Meaning<'a> {
    Step(Word),
    Script(&'a [u32]),
    Goal,
}

/// The steps that have a number, each with what follows it.
type Agenda = Vec<(Node, u32, Place)>;

impl<'a> Compiler<'a> {
    pub fn body(&mut self, plan: &Node, number: Option<u32>) -> Body {
        let (mut agenda, mut steps) = (Agenda::new(), Vec::new());
        let first = schedule(&mut agenda, plan, None, END);
        while let Some((node, next, place)) = agenda.get(steps.len()).cloned() {
            let kind = self.step(&mut agenda, steps.len() as u32, &node, next);
            steps.push(Step { kind, next, span: node.span(), node, place });
        }
        steps.shrink_to_fit();
        Body { source: plan.term.clone(), steps, first, number, heading: None, edit: None }
    }

    fn step(&mut self, agenda: &mut Agenda, at: u32, node: &Node, next: u32) -> StepKind {
        let word = match self.meaning(&node.term, node.span()) {
            _ if matches!(node.term, Term::Var(_)) => return StepKind::Variable,
            Meaning::Goal => {
                return StepKind::Goal(Condition::step(self.m, node, self.is_declared));
            }
            Meaning::Script(routines) => {
                return StepKind::Script(self.call(&node.term), routines.into());
            }
            Meaning::Step(Word::Serve) => return StepKind::Serve,
            Meaning::Step(word) => word,
        };
        let first = node.arg(0);
        let protected = || node.term.args().get(1).cloned().unwrap_or_else(|| Term::list([]));
        let mut plan = |index: usize, next| match index < node.term.args().len() {
            true => schedule(agenda, &node.arg(index), Some((at, index as u32)), next),
            false => next,
        };
        match word {
            Word::Do => {
                let named = |(name, arity)| self.program.actions_named(name, arity).into();
                StepKind::Do(ActionCall {
                    declarations: first.term.functor().map(named).unwrap_or_default(),
                    call: self.call(&first.term),
                    variables: first.term.variables().into(),
                    action: first.term,
                })
            }
            Word::Try => StepKind::Try { action: first.term, protected: protected() },
            Word::Achieve => {
                StepKind::Achieve { goals: self.condition(&first), protected: protected() }
            }
            Word::If => StepKind::If(self.condition(&first), plan(1, next), plan(2, next)),
            Word::While => StepKind::While(self.condition(&first), plan(1, END)),
            Word::Wait => StepKind::Wait(self.condition(&first)),
            Word::Sleep => StepKind::Sleep(Expression::new(&first)),
            Word::Each => StepKind::Each(self.condition(&first), plan(1, END)),
            Word::Either => StepKind::Either(plan(0, END), plan(1, next)),
            Word::Until => StepKind::Until(self.condition(&first), plan(1, END)),
            Word::Within => StepKind::Within(Expression::new(&first), plan(1, END)),
            Word::Finally => StepKind::Finally(plan(0, END), plan(1, END)),
            Word::Claim => StepKind::Claim(first.term, plan(1, END)),
            Word::Seek => StepKind::Seek(self.condition(&first)),
            Word::FindOut => StepKind::FindOut(self.condition(&first)),
            Word::Together | Word::Race => {
                let join = if word == Word::Race { Join::First } else { Join::All };
                StepKind::Fork(
                    join,
                    first.list_items().map(|plans| branches(agenda, plans, (at, 0))),
                )
            }
            Word::Branch => StepKind::Branch(plan(0, END)),
            Word::With => StepKind::With(first.term, plan(1, END)),
            Word::Ask => {
                let branch = branches(agenda, vec![node.arg(1)], (at, 1)).start;
                StepKind::Ask(first.term, branch, Box::new(Condition::step(self.m, node, false)))
            }
            Word::Serve => StepKind::Serve,
        }
    }

    /// What a step written at `span` stands for. The author's scripts and predicates come before
    /// the standard library's scripts and the language's steps, but not inside that library.
    fn meaning(&mut self, step: &Term, span: Span) -> Meaning<'a> {
        let Some((name, arity)) = step.functor() else { return Meaning::Goal };
        if let Some(word) = vocabulary::inner_step(name, arity) {
            return Meaning::Step(word);
        }
        let (program, entry) = (self.program, vocabulary::step(name, arity));
        let is_in_library = self.is_declared && program.is_in_library(span);
        if let Some(entry) = entry.filter(|entry| is_in_library || entry.is_reserved) {
            return Meaning::Step(entry.word);
        }
        if let Some(scripts) = self.scripts.get(&(name.clone(), arity)) {
            let is_stock =
                |own: &u32| program.is_in_library(program.declarations[*own as usize].span);
            let yields =
                !is_in_library && program.is_authors(name, arity) && scripts.iter().all(is_stock);
            return if yields { Meaning::Goal } else { Meaning::Script(scripts) };
        }
        let Some(entry) = entry else { return Meaning::Goal };
        let predicate = self.m.predicate(name, arity);
        match self.m.kind(predicate) {
            Kind::Facts | Kind::Rules | Kind::Host => Meaning::Goal,
            _ => Meaning::Step(entry.word),
        }
    }

    fn call(&mut self, call: &Term) -> Call {
        Call::new(self.m, call, self.is_declared)
    }

    /// A condition that does not compile is called, which raises its error when it is reached.
    pub fn condition(&mut self, node: &Node) -> Condition {
        let compiled = self.is_declared.then(|| Condition::compile(self.m, node).ok());
        compiled.flatten().unwrap_or_else(|| Condition::called(node))
    }
}

/// Numbers the steps of `plan`, which `next` follows, and returns the first.
fn schedule(agenda: &mut Agenda, plan: &Node, within: Option<(u32, u32)>, next: u32) -> u32 {
    let members = plan.sequence();
    if members.is_empty() {
        return next;
    }
    let (first, end) = (agenda.len() as u32, (agenda.len() + members.len()) as u32);
    let followed = members.into_iter().zip((first + 1..end).chain([next]));
    agenda.extend(
        (0..).zip(followed).map(|(member, (node, next))| (node, next, Place { within, member })),
    );
    first
}

/// Numbers a branch for each plan.
fn branches(agenda: &mut Agenda, plans: Vec<Node>, within: (u32, u32)) -> Range<u32> {
    let first = agenda.len() as u32;
    for (member, plan) in (0..).zip(plans) {
        let place = Place { within: Some(within), member };
        agenda.push((Node::compound(BRANCH, plan.span(), &[plan]), END, place));
    }
    first..agenda.len() as u32
}
