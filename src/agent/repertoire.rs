//! The declarations that have steps, compiled.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bindings::Bindings;
use super::shortcut::Shortcut;
use super::steps::{Body, Compiler, Goal, KEEPS, Phrase};
use crate::diagnostic::Span;
use crate::program::{Declared, Program, classic_steps};
use crate::solver::{Fault, Machine};
use crate::syntax::{Keyword, Section};
use crate::term::{Atom, Node, Term};

/// By name and arity, the indices of the `script` declarations.
pub(super) type Scripts = FxHashMap<(Atom, usize), Vec<usize>>;

#[derive(Default)]
pub(super) struct Repertoire {
    /// By index among the program's declarations.
    pub routines: FxHashMap<usize, Routine>,
    pub scripts: Scripts,
    pub goals: Vec<usize>,
    pub reactions: Vec<usize>,
    pub inquiries: Vec<usize>,
    /// The plans of declarations and of `queue/2` facts, by what they were compiled from.
    pub bodies: FxHashMap<Term, Arc<Body>>,
    /// By index among the program's actions.
    pub shortcuts: Vec<Option<Shortcut>>,
    pub has_hides: bool,
    /// Whether an action's real effects may bear on a plan in ways that the search did not
    /// imagine, as `hide` and `veto` are judged in the present.
    pub has_surprises: bool,
}

/// An `npc`, `script`, `goal`, `reaction`, `inquiry` or `test`.
pub(super) struct Routine {
    pub head: Node,
    pub variables: u32,
    pub who: Option<Node>,
    pub on: Option<Term>,
    pub when: Option<Goal>,
    pub wants: Option<Goal>,
    pub priority: Option<Phrase>,
    pub retry: Option<Phrase>,
    pub body: Arc<Body>,
    pub span: Span,
}

impl Repertoire {
    pub fn compile(m: &mut Machine, program: &Program) -> Repertoire {
        let mut own = Repertoire::default();
        for (index, declared) in program.declarations.iter().enumerate() {
            match (declared.kind, declared.head.term.functor()) {
                (Keyword::Script, Some((name, arity))) => {
                    own.scripts.entry((name.clone(), arity)).or_default().push(index);
                }
                (Keyword::Goal, _) => own.goals.push(index),
                (Keyword::Reaction, _) => own.reactions.push(index),
                (Keyword::Inquiry, _) => own.inquiries.push(index),
                (Keyword::Hide, _) => own.has_hides = true,
                _ => {}
            }
        }
        own.has_surprises = own.has_hides || program.vetoes.iter().any(|veto| veto.when.is_some());
        own.shortcuts = program.actions.iter().map(|action| Shortcut::of(m, action)).collect();
        let mut compiler = Compiler { m, program, scripts: &own.scripts, is_declared: true };
        for (index, declared) in program.declarations.iter().enumerate() {
            if !matches!(declared.kind, Keyword::Recipe | Keyword::Veto | Keyword::Hide) {
                let routine = Routine::compile(&mut compiler, declared);
                let body = routine.body.clone();
                own.bodies.entry(body.source.clone()).or_insert(body);
                own.routines.insert(index, routine);
            }
        }
        for (_, fact) in &program.classic {
            if let Some(steps) = classic_steps(fact) {
                own.bodies.entry(steps.term.clone()).or_insert_with(|| compiler.body(&steps));
            }
        }
        own
    }

    /// The routines at `indices`.
    pub fn each<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = &'a Routine> {
        indices.iter().filter_map(|index| self.routines.get(index))
    }

    /// Compiles a plan that was made at run time.
    pub fn body(&self, m: &mut Machine, program: &Program, plan: &Node) -> Arc<Body> {
        Compiler { m, program, scripts: &self.scripts, is_declared: false }.body(plan)
    }
}

impl Routine {
    fn compile(compiler: &mut Compiler, declared: &Declared) -> Routine {
        let section = |section| declared.section(section);
        Routine {
            head: declared.head.clone(),
            variables: declared.variables.len() as u32,
            who: section(Section::For).cloned(),
            on: section(Section::On).map(|on| on.term.clone()),
            when: section(Section::When).map(|when| compiler.condition(when)),
            wants: section(Section::Wants).map(|wants| compiler.condition(wants)),
            priority: section(Section::Priority).map(|priority| compiler.phrase(priority)),
            retry: section(Section::Retry).map(|retry| compiler.phrase(retry)),
            body: compiler.body(&plan(declared)),
            span: declared.head.span(),
        }
    }

    /// Fresh variables with `for` bound to `npc`, unless the routine is not for that NPC.
    pub fn bindings_for(&self, m: &mut Machine, npc: &Term) -> Result<Option<Bindings>, Fault> {
        m.charge(1)?;
        if self.who.as_ref().is_some_and(|who| who.term.is_ground() && who.term != *npc) {
            return Ok(None);
        }
        let mut bindings = Bindings::new(self.variables);
        let applies =
            self.who.as_ref().map_or(Ok(true), |who| bindings.unify(m, &who.term, npc))?;
        Ok(applies.then_some(bindings))
    }
}

/// The steps that `steps`, or `wants` and `protects`, and `keeps` stand for.
fn plan(declared: &Declared) -> Node {
    let nothing = Node::at(Term::list([]), declared.head.span());
    let steps = match declared.section(Section::Wants) {
        Some(wants) => {
            let protected = declared.section(Section::Protects).unwrap_or(&nothing);
            Node::compound("achieve", wants.span(), &[wants.clone(), protected.clone()])
        }
        None => declared.section(Section::Steps).unwrap_or(&nothing).clone(),
    };
    let Some(keeps) = declared.section(Section::Keeps) else { return steps };
    let broken = Node::compound(r"\+", keeps.span(), std::slice::from_ref(keeps));
    Node::compound(KEEPS, keeps.span(), &[broken, steps])
}
