//! The NPCs that the scripts declare, by `npc` or in the classic notation.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Session;
use super::bindings::Bindings;
use super::mind::Mind;
use super::queue::{Origin, Queue, Scope};
use super::repertoire::{Repertoire, Routine};
use super::steps::{Body, END};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::solver::{Access, Fault, Kind, Machine, Vars};
use crate::syntax::Keyword;
use crate::term::{Node, Term};

/// The declared NPCs as they start out, kept so that an edit can be told from what play did.
#[derive(Default)]
pub(super) struct Cast {
    pub members: Vec<Member>,
    /// The names and signatures that a save brought, which stand in place of the members': a
    /// `when` that draws random numbers need not give the same NPCs twice.
    pub inherited: Option<Vec<(Term, i64)>>,
    /// How many of the program's declarations have been read, if any load has ended.
    read: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Member {
    pub name: Term,
    label: Term,
    pub body: Arc<Body>,
    values: Box<[Option<Term>]>,
}

/// A member, with its place among the declarations and in the source.
type Entrant = (Member, usize, Span);

impl Cast {
    /// The name of each declared NPC, with its [`Member::signature`].
    pub fn signatures(&self) -> Vec<(Term, i64)> {
        let own = || self.members.iter().map(|member| (member.name.clone(), member.signature()));
        self.inherited.clone().unwrap_or_else(|| own().collect())
    }
}

impl Member {
    /// The NPC at the start of its own steps, which `body` holds.
    pub fn mind(&self, body: Arc<Body>) -> Box<Mind> {
        let mut mind = Box::<Mind>::default();
        if body.first != END {
            let bindings = Bindings { slots: self.values.to_vec(), ..Bindings::default() };
            let scope = Scope::new(body, bindings);
            mind.queues.push(Queue::new(self.label.clone(), 0.0, Origin::Steps, scope));
        }
        mind
    }

    /// A number that changes when the NPC's own steps do, and not when variables are renamed.
    pub fn signature(&self) -> i64 {
        let value = |n: u32| self.values.get(n as usize).cloned().flatten().unwrap_or(Term::Var(n));
        self.body.source.substitute(value).renumbered().fingerprint() as i64
    }
}

/// The name of the queue that holds an NPC's own steps.
pub(super) fn own_steps() -> Term {
    Term::atom("steps")
}

impl Session<'_> {
    /// Compiles the steps of a program that has loaded, and makes its NPCs.
    pub fn start(&mut self, m: &mut Machine) -> Vec<Diagnostic> {
        self.s.repertoire = Arc::new(Repertoire::compile(m, self.program));
        let (entrants, mut errors) = self.read_cast(m);
        for (member, _, span) in entrants {
            let mind = member.mind(member.body.clone());
            match self.admit(m, member.name.clone(), mind, span) {
                Ok(()) => self.s.cast.members.push(member),
                Err(fault) => {
                    errors.push(self.diagnose(m, &fault.at(span)));
                    break;
                }
            }
        }
        errors.extend(self.catch_up(m).err().map(|fault| self.diagnose(m, &fault)));
        self.s.generation = m.generation();
        errors
    }

    /// Takes in what a further load has added to the program. Queues go on.
    pub fn extend(&mut self, m: &mut Machine) -> Vec<Diagnostic> {
        let state = self.export(m);
        self.s.repertoire = Arc::new(Repertoire::compile(m, self.program));
        self.renew_planner();
        let (entrants, mut diagnostics) = self.read_cast(m);
        for (member, ..) in entrants {
            match self.s.cast.members.iter_mut().find(|known| known.name == member.name) {
                Some(known) => *known = member,
                None => self.s.cast.members.push(member),
            }
        }
        match self.import(m, &state, true) {
            Ok(notes) => diagnostics.extend(notes),
            Err(reason) => diagnostics.push(Diagnostic::error("not-kept", reason)),
        }
        diagnostics.extend(self.catch_up(m).err().map(|fault| self.diagnose(m, &fault)));
        diagnostics
    }

    /// Adds the NPC that runs the test at `index` among the declarations.
    pub fn start_test(&mut self, m: &mut Machine, index: usize) -> Result<(), Fault> {
        let missing = || Fault::existence_error("test", Term::Int(index as i64));
        let test = self.s.repertoire.routines.get(&index).ok_or_else(missing)?;
        let (name, span) = (Term::compound("test", [test.head.term.clone()]), test.span);
        let scope = Scope::new(test.body.clone(), Bindings::new(test.variables));
        let mut mind = Box::<Mind>::default();
        mind.queues.push(Queue::new(own_steps(), 0.0, Origin::Steps, scope));
        self.admit(m, name.clone(), mind, span)?;
        self.s.test = Some((name, None));
        Ok(())
    }

    /// The NPCs that have been declared since the last call, in order.
    fn read_cast(&mut self, m: &mut Machine) -> (Vec<Entrant>, Vec<Diagnostic>) {
        let (repertoire, program) = (self.s.repertoire.clone(), self.program);
        let first = self.s.cast.read.replace(program.declarations.len()).unwrap_or(0);
        let (mut entrants, mut errors) = (Vec::new(), Vec::new());
        let outer = (m.access, m.hiding, m.myself.take());
        (m.access, m.hiding) = (Access::Draw, false);
        let declared = (first..program.declarations.len())
            .filter(|index| program.declarations[*index].kind == Keyword::Npc);
        for index in [None].into_iter().chain(declared.map(Some)) {
            m.allow(m.limits.directive_work, Limit::DirectiveWork);
            let mark = m.mark();
            let result = match index {
                Some(index) => self.declared(m, &repertoire.routines[&index], index, &mut entrants),
                None => self.classic(m, &repertoire, &mut entrants),
            };
            m.release(mark);
            errors.extend(result.err().map(|fault| self.diagnose(m, &fault)));
        }
        (m.access, m.hiding, m.myself) = outer;
        entrants.sort_by_key(|(_, order, _)| *order);
        let mut places = FxHashMap::default();
        entrants.retain(|(member, _, span)| {
            let Some(earlier) = places.get(&member.name).copied() else {
                return places.insert(member.name.clone(), *span).is_none();
            };
            if earlier != *span && errors.len() < 20 {
                errors.push(twice(&member.name, *span, earlier).located(&program.sources));
            }
            false
        });
        (entrants, errors)
    }

    fn declared(
        &mut self,
        m: &mut Machine,
        npc: &Routine,
        index: usize,
        entrants: &mut Vec<Entrant>,
    ) -> Result<(), Fault> {
        let (label, most) = (own_steps(), m.limits.npcs);
        let enter = |_: &mut Self, m: &mut Machine, bindings: Bindings| {
            if entrants.len() as u64 >= most {
                return Err(Fault::limit(Limit::Npcs));
            }
            let name = bindings.resolve(m, &npc.head.term)?;
            super::population::require_name(&name)?;
            let values = bindings.slots.into();
            let member = Member { name, label: label.clone(), body: npc.body.clone(), values };
            entrants.push((member, index, npc.span));
            Ok(true)
        };
        let bindings = Bindings::new(npc.variables);
        self.each_solution(m, npc.when.as_ref(), &bindings, enter).map_err(|f| f.at(npc.span))
    }

    /// Reads `plans([me], [Name, Id])` and `queue(Id, [Id, Label | Steps])`.
    fn classic(
        &mut self,
        m: &mut Machine,
        repertoire: &Repertoire,
        entrants: &mut Vec<Entrant>,
    ) -> Result<(), Fault> {
        let marker = Term::list([Term::atom("me")]);
        let plans = Term::compound("plans", [marker, Term::list([Term::Var(0), Term::Var(1)])]);
        let written: FxHashMap<&Term, (usize, Span)> = self
            .program
            .classic
            .iter()
            .map(|(at, fact)| (&fact.term, (*at, fact.span())))
            .collect();
        let as_written: FxHashMap<Term, &Node> =
            self.program.classic.iter().map(|(_, fact)| (fact.term.renumbered(), fact)).collect();
        for fact in self.instances(m, &plans)? {
            let last = (self.program.declarations.len(), Span::NOWHERE);
            let (order, span) = written.get(&fact).copied().unwrap_or(last);
            let (parts, _) = fact.args()[1].list_parts();
            let (name, id) = (parts[0].clone(), parts[1].clone());
            super::population::require_name(&name).map_err(|fault| fault.at(span))?;
            let list = Term::list_with_tail(vec![Term::Var(0), Term::Var(1)], Term::Var(2));
            let pattern = Term::compound("queue", [id.renumbered(), list]);
            let Some(queue) = self.instances(m, &pattern)?.into_iter().next() else {
                let (name, id) = (name.brief(), id.brief());
                let help = format!("give the steps in a fact: queue({id}, [{id}, Goal | Steps])");
                let message = format!("{name} runs queue {id}, but there is no such queue");
                return Err(Fault::script("unknown-queue", message, help).at(span));
            };
            let queue =
                as_written.get(&queue).map_or(Node::at(queue, span), |node| (*node).clone());
            let Some(steps) = crate::program::classic_steps(&queue) else { continue };
            let known = repertoire.bodies.get(&steps.term).cloned();
            let member = Member {
                name,
                label: queue.arg(1).arg(1).arg(0).term.renumbered(),
                body: known.unwrap_or_else(|| repertoire.body(m, self.program, &steps)),
                values: vec![None; queue.term.variable_bound() as usize].into(),
            };
            entrants.push((member, order, span));
        }
        Ok(())
    }

    /// Every solution of a predicate that the script may leave undefined.
    fn instances(&mut self, m: &mut Machine, goal: &Term) -> Result<Vec<Term>, Fault> {
        let mut found = Vec::new();
        if is_defined(m, goal) {
            let cell = m.put(goal, &mut Vars::new())?;
            let mark = m.mark();
            let mut more = m.call(self, cell, Span::NOWHERE)?;
            while more {
                found.push(m.get_fresh(cell)?);
                more = m.next(self, &mark)?;
            }
            m.release(mark);
        }
        Ok(found)
    }
}

/// Whether the script defines the predicate of `goal`.
pub(super) fn is_defined(m: &mut Machine, goal: &Term) -> bool {
    goal.functor().is_some_and(|(name, arity)| {
        let predicate = m.predicate(name, arity);
        matches!(m.kind(predicate), Kind::Facts | Kind::Rules | Kind::Host)
    })
}

fn twice(name: &Term, span: Span, earlier: Span) -> Diagnostic {
    Diagnostic::error("duplicate-npc", format!("the NPC {} is declared twice", name.brief()))
        .label(span, "declared again here")
        .label(earlier, "first declared here")
        .help("give each NPC a name of its own, or join the two lists of steps")
}
