//! The NPCs that the scripts declare, by `npc` or in the classic notation.

use rustc_hash::FxHashMap;

use crate::agent::session::{Session, require_name};
use crate::agent::state::{Member, Mind, Origin, Queue, Scope, own_steps};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::program::{Repertoire, Routine};
use crate::solver::{Access, Bindings, Fault, Looks, Machine, Vars};
use crate::syntax::Keyword;
use crate::term::{Node, Term};

/// A member, with its place among the declarations and in the source.
type Entrant = (Member, usize, Span);

impl Session<'_> {
    /// Makes the NPCs of a program that has loaded.
    pub fn start(&mut self, m: &mut Machine) -> Vec<Diagnostic> {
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

    /// Adds the NPC that runs the test at `index` among the declarations.
    pub fn start_test(&mut self, m: &mut Machine, index: usize) -> Result<(), Fault> {
        let missing = || Fault::existence_error("test", Term::Int(index as i64));
        let test = self.repertoire().routines.get(index).ok_or_else(missing)?;
        // The name of an NPC holds no variable.
        let title = test.head.term.substitute(|_| Term::atom("_"));
        let (name, span) = (Term::compound("test", [title]), test.span);
        let scope = Scope::new(test.body.clone(), Bindings::new(test.variables));
        let mut mind = Box::<Mind>::default();
        mind.queues.push(Queue::new(own_steps(), 0.0, Origin::Steps, scope));
        self.admit(m, name.clone(), mind, span)?;
        m.set_tester(Some(name.clone()));
        self.s.test = Some((name, None));
        Ok(())
    }

    /// The NPCs that have been declared since the last call, in order.
    pub(in crate::agent) fn read_cast(
        &mut self,
        m: &mut Machine,
    ) -> (Vec<Entrant>, Vec<Diagnostic>) {
        let (repertoire, program) = (self.repertoire(), self.program);
        let first = self.s.cast.read.replace(program.declarations.len()).unwrap_or(0);
        let (mut entrants, mut errors) = (Vec::new(), Vec::new());

        let declared = (first..program.declarations.len())
            .filter(|index| program.declarations[*index].kind == Keyword::Npc);
        for index in [None].into_iter().chain(declared.map(Some)) {
            m.allow(m.limits.directive_work, Limit::DirectiveWork);
            let mark = m.mark();
            let result = match index {
                Some(index) => self.declared(m, &repertoire.routines[index], index, &mut entrants),
                None => m.allowing(Access::Draw, |m| self.classic(m, repertoire, &mut entrants)),
            };
            m.release(mark);
            errors.extend(result.err().map(|fault| self.diagnose(m, &fault)));
        }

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
        let mut bindings = Bindings::new(npc.variables);
        m.each_solution(self, &npc.when, &mut bindings, Access::Draw, &mut |m, _, bindings| {
            if entrants.len() as u64 >= most {
                return Err(Fault::limit(Limit::Npcs));
            }
            let name = bindings.resolve(m, &npc.head.term)?;
            require_name(&name)?;
            m.charge(8 + bindings.values().len() as u64)?;
            let values = bindings.values().map(Option::<&Term>::cloned).collect();
            let member = Member { name, label: label.clone(), body: npc.body.clone(), values };
            entrants.push((member, index, npc.span));
            Ok(true)
        })
        .map_err(|f| f.at(npc.span))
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
            require_name(&name).map_err(|fault| fault.at(span))?;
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
            let known = repertoire.declared_body(&steps.term).cloned();
            let member = Member {
                name,
                label: queue.arg(1).arg(1).arg(0).term.renumbered(),
                body: known.unwrap_or_else(|| repertoire.new_body(m, self.program, &steps)),
                values: vec![None; queue.term.variable_bound() as usize].into(),
            };
            entrants.push((member, order, span));
        }
        Ok(())
    }

    /// Every solution of a predicate that the script may leave undefined.
    fn instances(&mut self, m: &mut Machine, goal: &Term) -> Result<Vec<Term>, Fault> {
        let mut found = Vec::new();
        if m.is_defined(goal) {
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

fn twice(name: &Term, span: Span, earlier: Span) -> Diagnostic {
    Diagnostic::error("duplicate-npc", format!("the NPC {} is declared twice", name.brief()))
        .label(span, "declared again here")
        .label(earlier, "first declared here")
        .help("give each NPC a name of its own, or join the two lists of steps")
}
