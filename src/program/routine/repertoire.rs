//! Every routine of a program, and which of them are for whom.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compile::{Compiler, Scripts};
use super::heading::Heading;
use super::steps::Body;
use super::track::Track;
use crate::diagnostic::Span;
use crate::program::vocabulary::{KEEPS, WITH};
use crate::program::{Declared, Program, classic_steps};
use crate::solver::{Bindings, Condition, Effect, Expression, Fault, Machine, Slot};
use crate::syntax::{Keyword, Section};
use crate::term::{Atom, Node, PatternIndex, Term};

#[derive(Default)]
pub(crate) struct Repertoire {
    /// One for each of the program's declarations, in order. A routine is known by its index here.
    pub routines: Vec<Routine>,
    scripts: Scripts,
    /// The goals, the reactions and the inquiries, each by their `for`.
    pub goals: PatternIndex,
    pub reactions: PatternIndex,
    pub inquiries: PatternIndex,
    /// Whether some goal has a `score`, and whether some reaction has `causes`.
    pub has_scores: bool,
    pub has_effects: bool,
    /// The names of the tracks, in the order of their first declarations.
    pub(super) tracks: Vec<Term>,
    /// The plans of declarations and of `queue/2` facts.
    bodies: Vec<Arc<Body>>,
    by_source: FxHashMap<Term, u32>,
}

/// A declaration, with its sections compiled if it is one that has steps.
pub(crate) struct Routine {
    /// Its index among the routines.
    pub number: u32,
    pub kind: Keyword,
    pub head: Node,
    pub variables: u32,
    pub who: Option<Node>,
    pub on: Option<Term>,
    /// It is `true` if there is no `when`.
    pub when: Condition,
    pub has_when: bool,
    pub wants: Option<Condition>,
    pub priority: Option<Expression>,
    /// Its priority is a `score`, which is worked out again on each turn.
    pub is_scored: bool,
    pub retry: Option<Expression>,
    pub cooldown: Option<Expression>,
    pub track: Track,
    /// The NPCs that must be free for it to start.
    pub with: Option<Node>,
    /// The `causes` of a reaction that has them in place of steps.
    pub effects: Option<Arc<[Effect]>>,
    pub body: Arc<Body>,
    pub span: Span,
}

impl Repertoire {
    pub(in crate::program) fn compile(m: &mut Machine, program: &Program) -> Repertoire {
        let (mut own, mut scripts) = (Repertoire::default(), Scripts::default());
        for (index, declared) in (0..).zip(&program.declarations) {
            let who = declared.section(Section::For).map_or(&Term::Var(0), |who| &who.term);
            match (declared.kind, declared.head.term.functor()) {
                (Keyword::Script, Some((name, arity))) => {
                    scripts.entry((name.clone(), arity)).or_default().push(index);
                }
                (Keyword::Goal, _) => own.goals.add(who, index),
                (Keyword::Reaction, _) => own.reactions.add(who, index),
                (Keyword::Inquiry, _) => own.inquiries.add(who, index),
                _ => {}
            }
        }
        let mut compiler = Compiler { m, program, scripts: &scripts, is_declared: true };
        for (declared, heading) in program.declarations.iter().zip(Heading::all(program)) {
            let routine = own.routine(&mut compiler, declared, heading);
            own.has_scores |= routine.is_scored;
            own.has_effects |= routine.effects.is_some();
            own.routines.push(routine);
        }
        for steps in program.classic.iter().filter_map(|(_, fact)| classic_steps(fact)) {
            if own.declared_body(&steps.term).is_none() {
                own.add_body(&mut compiler, &steps, None);
            }
        }
        Repertoire { scripts, ..own }
    }

    fn add_body(
        &mut self,
        compiler: &mut Compiler,
        plan: &Node,
        heading: Option<Box<Heading>>,
    ) -> Arc<Body> {
        let number = self.bodies.len() as u32;
        if heading.is_none() {
            self.by_source.entry(plan.term.clone()).or_insert(number);
        }
        self.bodies.push(Arc::new(Body { heading, ..compiler.body(plan, Some(number)) }));
        self.bodies[number as usize].clone()
    }

    fn routine(
        &mut self,
        compiler: &mut Compiler,
        declared: &Declared,
        heading: Option<Box<Heading>>,
    ) -> Routine {
        let has_steps = !matches!(
            declared.kind,
            Keyword::Recipe | Keyword::Veto | Keyword::Hide | Keyword::Quantity | Keyword::Remember
        );
        let section = |section| declared.section(section).filter(|_| has_steps);
        let span = declared.head.span();
        let always = Node::at(Term::atom("true"), span);
        Routine {
            number: self.routines.len() as u32,
            kind: declared.kind,
            head: declared.head.clone(),
            variables: declared.variables.len() as u32,
            who: section(Section::For).cloned(),
            on: section(Section::On).map(|on| on.term.clone()),
            when: compiler.condition(section(Section::When).unwrap_or(&always)),
            has_when: section(Section::When).is_some(),
            wants: section(Section::Wants).map(|wants| compiler.condition(wants)),
            priority: section(Section::Priority).or(section(Section::Score)).map(Expression::new),
            is_scored: section(Section::Score).is_some(),
            cooldown: section(Section::Cooldown).map(Expression::new),
            track: section(Section::Track).map_or(Track::MAIN, |name| self.add_track(&name.term)),
            with: section(Section::With).cloned(),
            effects: compiler.program.reaction_effects.get(&self.routines.len()).cloned(),
            retry: section(Section::Retry).map(Expression::new),
            body: self.add_body(compiler, &plan(section, span), heading),
            span,
        }
    }

    /// The routines with these indices.
    pub fn each(&self, indices: impl IntoIterator<Item = u32>) -> impl Iterator<Item = &Routine> {
        indices.into_iter().map(|index| &self.routines[index as usize])
    }

    /// The routines of one kind, in order.
    pub fn of_kind(&self, kind: Keyword) -> impl Iterator<Item = &Routine> {
        self.routines.iter().filter(move |routine| routine.kind == kind)
    }

    pub fn scripts_named(&self, name: &Atom, arity: usize) -> &[u32] {
        self.scripts.get(&(name.clone(), arity)).map_or(&[], Vec::as_slice)
    }

    /// The plan of a declaration that is written as `source`, if there is one with no heading.
    pub fn declared_body(&self, source: &Term) -> Option<&Arc<Body>> {
        self.by_source.get(source).map(|number| &self.bodies[*number as usize])
    }

    /// `body` for as long as the repertoire lasts, if it is one of its own.
    #[inline(always)]
    pub fn own_body(&self, body: &Arc<Body>) -> Option<&Body> {
        self.bodies
            .get(body.number? as usize)
            .filter(|own| Arc::ptr_eq(own, body))
            .map(|own| &**own)
    }

    /// Compiles a plan that was made at run time.
    pub fn new_body(&self, m: &mut Machine, program: &Program, plan: &Node) -> Arc<Body> {
        Arc::new(
            Compiler { m, program, scripts: &self.scripts, is_declared: false }.body(plan, None),
        )
    }
}

impl Routine {
    /// Starts `bindings` afresh with `for` bound to `npc`, and says whether it is for that NPC.
    #[inline]
    pub fn bind_for(
        &self,
        m: &mut Machine,
        npc: &Slot,
        bindings: &mut Bindings,
    ) -> Result<bool, Fault> {
        bindings.reset(self.variables);
        match self.who.as_ref().map(|who| &who.term) {
            None => Ok(true),
            Some(Term::Var(variable)) => {
                bindings.set(*variable, npc.clone());
                Ok(true)
            }
            Some(who) => bindings.accept(m, who, npc.term()),
        }
    }
}

/// The steps that `steps`, or `wants` and `protects`, `keeps` and `with` stand for.
fn plan<'a>(section: impl Fn(Section) -> Option<&'a Node>, span: Span) -> Node {
    let or_nothing = |own: Option<&Node>| own.cloned().unwrap_or(Node::at(Term::list([]), span));
    let steps = match section(Section::Wants) {
        Some(wants) => {
            let protected = or_nothing(section(Section::Protects));
            Node::compound("achieve", wants.span(), &[wants.clone(), protected])
        }
        None => or_nothing(section(Section::Steps)),
    };
    let steps = section(Section::Keeps).into_iter().fold(steps, |steps, keeps| {
        let broken = Node::compound(r"\+", keeps.span(), std::slice::from_ref(keeps));
        Node::compound(KEEPS, keeps.span(), &[broken, steps])
    });
    let with = |steps, others: &Node| Node::compound(WITH, others.span(), &[others.clone(), steps]);
    section(Section::With).into_iter().fold(steps, with)
}
