//! Why an NPC is not pursuing a goal, reacting, running a script, acting or planning.

use super::why::{Explainer, place};
use crate::agent::session::number;
use crate::agent::state::Intention;
use crate::agent::turn::{Candidate, broken, each_candidate, is_satisfied, unfree};
use crate::diagnostic::{Span, nearest};
use crate::planner::{self, Explanation, Request, Target};
use crate::program::{Routine, Track};
use crate::solver::{Access, Bindings, Fault, Kind, Looks, Machine, Viewpoint};
use crate::syntax::Keyword;
use crate::term::Term;

/// At most this many solutions of a goal's `when` are explained.
const CANDIDATES: usize = 8;

impl Explainer<'_, '_> {
    /// `thing` is the name of a goal, a reaction or a script, an action, a step `do`, `try` or
    /// `achieve`, or a condition to bring about.
    pub fn why_not(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        thing: &Term,
    ) -> Result<Explanation, Fault> {
        m.looking(Viewpoint::of(npc.clone(), Access::Read), |m| {
            self.why_not_thing(m, npc, &thing.renumbered())
        })
    }

    fn why_not_thing(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        thing: &Term,
    ) -> Result<Explanation, Fault> {
        let nothing = Term::list([]);
        match thing.parts() {
            Some(("do", [action])) => return self.why_not_action(m, npc, action),
            Some((word @ ("achieve" | "try"), [target, protected @ ..]))
                if protected.len() <= 1 =>
            {
                let target =
                    if word == "try" { Target::Action } else { Target::Goals }(target.clone());
                return self.why_no_plan(m, npc, target, protected.first().unwrap_or(&nothing));
            }
            _ => {}
        }
        let repertoire = self.cx.repertoire();
        let key = thing.signature();
        let scripts =
            thing.functor().map_or(&[][..], |(name, arity)| repertoire.scripts_named(name, arity));
        let is_named = |routine: &&Routine| {
            routine.head.term.functor() == thing.functor()
                || (thing.args().is_empty() && routine.head.term.name() == thing.name())
        };
        let mut reasons = Vec::new();
        for goal in repertoire.of_kind(Keyword::Goal).filter(is_named) {
            reasons.extend(self.why_not_goal(m, npc, goal, thing)?);
        }
        for reaction in repertoire.of_kind(Keyword::Reaction).filter(is_named) {
            reasons.push(self.why_not_started(m, npc, reaction, thing, "reaction")?);
        }
        for script in repertoire.each(scripts.iter().copied()) {
            reasons.push(self.why_not_started(m, npc, script, thing, "script")?);
        }
        if key.is_some_and(|(name, arity)| !self.cx.program.actions_named(&name, arity).is_empty())
        {
            reasons.push(self.why_not_action(m, npc, thing)?);
        }
        match reasons.len() {
            0 => {
                if let Some(call) = self.call_named(m, npc, thing) {
                    return self.why_not_thing(m, npc, &call);
                }
                self.require_known(m, thing)?;
                self.why_no_plan(m, npc, Target::Goals(thing.clone()), &nothing)
            }
            1 => Ok(reasons.remove(0)),
            _ => Ok(Explanation::new(format!("{} and {}:", npc.brief(), thing.brief()))
                .because(reasons)),
        }
    }

    /// For the bare name of an action or a script that has arguments, a call with those left open.
    fn call_named(&self, m: &mut Machine, npc: &Term, thing: &Term) -> Option<Term> {
        let Term::Atom(name) = thing else { return None };
        let predicate = m.predicate(name, 0);
        if !matches!(m.kind(predicate), Kind::Undefined) {
            return None;
        }
        let is_named = |head: &Term| head.name() == thing.name() && !head.args().is_empty();
        let call = |head: &Term, actor: Option<&Term>| {
            let arguments = actor.cloned().into_iter().chain((0..).map(Term::Var));
            Term::compound(name.clone(), arguments.take(head.args().len()))
        };
        if let Some(action) = self.cx.program.actions.iter().find(|own| is_named(&own.head.term)) {
            let (head, call) = (&action.head.term, call(&action.head.term, Some(npc)));
            // Only the planner can choose an argument that `needs` does not bind.
            let mut variables = head.args()[1..].iter().flat_map(Term::occurrences);
            let is_open = variables.any(|own| action.free.contains(&own));
            return Some(if is_open { Term::compound("try", [call]) } else { call });
        }
        let mut scripts = self.cx.repertoire().of_kind(Keyword::Script).map(|own| &own.head.term);
        scripts.find(|head| is_named(head)).map(|head| call(head, None))
    }

    /// Checks that a thing which is nothing else is a condition.
    fn require_known(&self, m: &mut Machine, thing: &Term) -> Result<(), Fault> {
        let Some((name, arity)) = thing.functor().filter(|_| thing.as_list().is_none()) else {
            return Ok(());
        };
        let predicate = m.predicate(name, arity);
        if !matches!(m.kind(predicate), Kind::Undefined) {
            return Ok(());
        }
        let heads = self.cx.program.declarations.iter().map(|declared| &declared.head);
        let heads = heads.chain(self.cx.program.actions.iter().map(|action| &action.head));
        let heads: Vec<_> = heads.filter_map(|head| head.term.functor()).collect();
        let near = nearest(name, heads.iter().map(|(name, _)| name.as_str()));
        let help =
            match heads.iter().find(|(known, _)| *known == name || Some(known.as_str()) == near) {
                Some((name, arity)) => format!("did you mean {name}/{arity}?"),
                None => {
                    "name a goal, a reaction, a script, an action with its actor, or a condition"
                        .into()
                }
            };
        let message = format!("{name}/{arity} is no goal, reaction, script, action or predicate");
        Err(Fault::script("unknown-name", message, help))
    }

    /// The routine's variables for this NPC and this thing, or why it does not apply.
    fn applied(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        routine: &Routine,
        thing: &Term,
        kind: &str,
    ) -> Result<Result<Bindings, Explanation>, Fault> {
        let (head, name) = (&routine.head.term, routine.head.term.brief());
        let mut bindings = Bindings::default();
        if !routine.bind_for(m, &npc.clone().into(), &mut bindings)? {
            let (who, span) =
                routine.who.as_ref().map_or((head, routine.span), |who| (&who.term, who.span()));
            let text = format!("the {kind} {name} is for {}, not for {}", who.brief(), npc.brief());
            return Ok(Err(self.cx.authors_line(span, text)));
        }
        if head.args().len() == thing.args().len() && !bindings.accept(m, head, thing)? {
            return Ok(Err(self.cx.authors_line(
                routine.span,
                format!("the {kind} {name} does not match {}", thing.brief()),
            )));
        }
        Ok(Ok(bindings))
    }

    /// Why the routine's `when` is false, if it is.
    fn why_not_when(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        routine: &Routine,
        bindings: &Bindings,
        kind: &str,
    ) -> Result<Option<Explanation>, Fault> {
        let when = &routine.when;
        let program = self.cx.program;
        let name = bindings.resolve(m, &routine.head.term)?.brief();
        let cause = planner::why_false_as_written(m, self.cx, program, npc, (when, bindings));
        let text = format!("the {kind} {name} does not apply, as its when is false");
        Ok(cause.map(|cause| self.cx.authors_line(when.written.span(), text).because([cause])))
    }

    fn why_not_goal(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        goal: &Routine,
        thing: &Term,
    ) -> Result<Vec<Explanation>, Fault> {
        let mut bindings = match self.applied(m, npc, goal, thing, "goal")? {
            Ok(bindings) => bindings,
            Err(why) => return Ok(vec![why]),
        };
        let name = bindings.resolve(m, &goal.head.term)?;
        if let Some(why) = self.why_waiting(m, npc, &name)? {
            return Ok(vec![why]);
        }
        let resting = self.cx.s.roster.mind(npc).into_iter().flat_map(|mind| &mind.resting);
        if let Some((_, end)) = { resting }.find(|(resting, _)| *resting == broken(goal)) {
            let text =
                format!("the goal {} raised an error, and rests until tick {end}", name.brief());
            return Ok(vec![self.cx.authors_line(goal.span, text)]);
        }
        let mut candidates = Vec::new();
        each_candidate(m, self.cx, goal, &mut bindings, |_, _, name, priority, bindings| {
            candidates.push(Candidate { goal, name, priority, bindings: bindings.clone() });
            Ok(candidates.len() < CANDIDATES)
        })?;
        let reasons = candidates.iter().map(|candidate| self.why_not_chosen(m, npc, candidate));
        let mut reasons = reasons.collect::<Result<Vec<_>, _>>()?;
        if reasons.is_empty() {
            reasons.extend(self.why_not_when(m, npc, goal, &bindings, "goal")?);
        }
        Ok(reasons)
    }

    /// That the NPC has a queue called `name`, if it has, and what keeps that from running.
    fn why_waiting(
        &self,
        m: &mut Machine,
        npc: &Term,
        name: &Term,
    ) -> Result<Option<Explanation>, Fault> {
        let (Some(mind), name) = (self.cx.s.roster.mind(npc), name.renumbered()) else {
            return Ok(None);
        };
        for (index, queue) in mind.queues.iter().enumerate().rev() {
            if !Bindings::new(name.variable_bound()).accept(m, &name, &queue.name)? {
                continue;
            }
            let (own, priority) = (queue.name.brief(), number(queue.priority));
            let why = match mind.has_turn(index) {
                true => self
                    .cx
                    .authors_line(place(queue), format!("{} is pursuing {own} now", npc.brief())),
                false => {
                    let text = format!("{own}, priority {priority}, has started and is suspended");
                    self.cx
                        .authors_line(place(queue), text)
                        .because(self.occupation(npc, queue.track()))
                }
            };
            return Ok(Some(why));
        }
        Ok(None)
    }

    /// Which queue keeps the turn from others on this track.
    fn occupation(&self, npc: &Term, track: Track) -> Option<Explanation> {
        let top = self.cx.s.roster.mind(npc)?.rival(track)?;
        let (name, priority) = (top.name.brief(), number(top.priority));
        Some(self.cx.authors_line(
            place(top),
            format!("{} is busy with {name}, priority {priority}", npc.brief()),
        ))
    }

    fn why_not_chosen(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        candidate: &Candidate,
    ) -> Result<Explanation, Fault> {
        let (name, goal) = (candidate.name.brief(), candidate.goal);
        if let Some(wants) = &goal.wants
            && is_satisfied(m, self.cx, goal, &mut candidate.bindings.clone())?
        {
            let met = candidate.bindings.resolve(m, &wants.written.term)?;
            let (text, program) = (
                format!("the goal {name} wants {}, which holds already", met.brief()),
                self.cx.program,
            );
            return Ok(self
                .cx
                .authors_line(wants.written.span(), text)
                .because(planner::why_mistaken(m, self.cx, program, npc, &met)));
        }
        let setback = self.setback(m, npc, &candidate.name, true);
        let unfree = unfree(m, self.cx, npc, (goal, &candidate.bindings), candidate.priority)?;
        let Some(mind) = self.cx.s.roster.mind(npc) else {
            return Ok(Explanation::new(format!(
                "{} is not an NPC, and so has no goals",
                npc.brief()
            )));
        };

        let rest = mind.resting.iter().find(|(resting, _)| *resting == candidate.name);
        let priority = number(candidate.priority);
        Ok(if let Some((_, end)) = rest.filter(|(_, end)| *end > m.now.saturating_add(1)) {
            setback.unwrap_or_else(|| {
                Explanation::new(format!("{name} {}", super::why::resting(*end)))
            })
        } else if mind.bar(goal.track) >= candidate.priority {
            let span = goal.priority.as_ref().map_or(goal.span, |priority| priority.node.span());
            let text = format!("the goal {name} has priority {priority}, which is not high enough");
            self.cx.authors_line(span, text).because(self.occupation(npc, goal.track))
        } else if let Some(((other, why), with)) = unfree.zip(goal.with.as_ref()) {
            let text =
                format!("the goal {name}, priority {priority}, needs {} to be free", other.brief());
            self.cx.authors_line(with.span(), text).because([Explanation::new(why.words(&other))])
        } else {
            let text =
                format!("the goal {name}, priority {priority}, is a candidate for the next turn");
            self.cx.authors_line(goal.span, text).because(setback)
        })
    }

    /// Why a reaction or a script has not started.
    fn why_not_started(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        routine: &Routine,
        thing: &Term,
        kind: &str,
    ) -> Result<Explanation, Fault> {
        let bindings = match self.applied(m, npc, routine, thing, kind)? {
            Ok(bindings) => bindings,
            Err(why) => return Ok(why),
        };
        let name = bindings.resolve(m, &routine.head.term)?;
        if let Some(why) = self.why_waiting(m, npc, &name)? {
            return Ok(why);
        }
        let mut rests = self.cx.s.roster.mind(npc).into_iter().flat_map(|mind| &mind.resting);
        let is_cooling =
            |(own, end): &&(Term, i64)| *end > m.now.saturating_add(1) && name.matches(own);
        if let Some((rest, length)) = rests.find(is_cooling).zip(routine.cooldown.as_ref()) {
            let text = format!(
                "the {kind} {} has a cooldown, and {}",
                rest.0.brief(),
                super::why::resting(rest.1)
            );
            return Ok(self.cx.authors_line(length.node.span(), text));
        }
        let when = self.why_not_when(m, npc, routine, &bindings, kind)?;
        let Some(on) = &routine.on else {
            let text =
                format!("the script {} applies, and runs when a step calls it", name.brief());
            return Ok(when.unwrap_or_else(|| {
                self.cx.authors_line(routine.span, text).because(self.occupation(npc, Track::MAIN))
            }));
        };
        let (event, mut is_pending) = (bindings.resolve(m, on)?, false);
        let seat = self.cx.s.roster.find(npc).and_then(|id| self.cx.s.roster.seat(id));
        for pending in seat.into_iter().flat_map(|seat| &seat.events) {
            is_pending |= bindings.clone().accept(m, on, pending)?;
        }
        let state =
            if is_pending { "is in the buffer for the next turn" } else { "is not in the buffer" };
        let text = format!(
            "the reaction {} needs the event {}, which {state}",
            name.brief(),
            event.brief()
        );
        let setback = self.setback(m, npc, &name.renumbered(), true);
        Ok(self.cx.authors_line(routine.span, text).because(when).because(setback))
    }

    fn why_not_action(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        action: &Term,
    ) -> Result<Explanation, Fault> {
        let program = self.cx.program;
        let veto = planner::why_vetoed(m, self.cx, program, npc, action);
        if let Err(why) = self.cx.is_possible(m, npc, action)? {
            return Ok(why.because(veto));
        }
        let (shown, mind) = (action.brief(), self.cx.s.roster.mind(npc));
        let strands = || {
            mind.into_iter().flat_map(|mind| {
                let tops =
                    mind.queues.iter().enumerate().filter(|(index, _)| mind.has_turn(*index));
                tops.flat_map(|(_, queue)| queue.strand.tree())
            })
        };
        let is_intended = strands().any(|own| Intention::of_strand(own).actions().contains(action));
        let is_in_line = strands().any(|own| own.place.is_some());
        let text = match (is_intended, &veto) {
            (true, _) => format!("{} intends to do {shown}", npc.brief()),
            (_, Some(_)) => {
                format!("{shown} is possible, but only as an order: a veto keeps it out of plans")
            }
            _ if is_in_line => {
                format!("{shown} is possible, but {} waits for a claim", npc.brief())
            }
            _ => format!(
                "{shown} is possible, but no step or plan of {} calls for it now",
                npc.brief()
            ),
        };
        let declared = self
            .cx
            .declarations_of(action)?
            .first()
            .map(|number| &program.actions[*number as usize]);
        let why =
            self.cx.authors_line(declared.map_or(Span::NOWHERE, |action| action.head.span()), text);
        Ok(why.because(veto).because(self.why(m, npc)))
    }

    fn why_no_plan(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        target: Target,
        protected: &Term,
    ) -> Result<Explanation, Fault> {
        let (Target::Goals(wanted) | Target::Action(wanted)) = &target;
        let (condition, wanted, program) = (wanted.clone(), wanted.brief(), self.cx.program);
        let request = Request::new(npc.clone(), target, protected.clone(), Span::NOWHERE);
        Ok(match self.search(m, &request)? {
            Err(why) => why,
            Ok(plan) if plan.steps.is_empty() => {
                Explanation::new(format!("{wanted} holds already"))
                    .because(planner::why_mistaken(m, self.cx, program, npc, &condition))
            }
            Ok(plan) => {
                let (actions, cost) =
                    (plan.steps.into_iter().map(|step| step.action), number(plan.cost));
                let actions = Term::list(actions).brief();
                let text = format!("there is a plan for {wanted}, at a cost of {cost}: {actions}");
                Explanation::new(text).because(self.why(m, npc))
            }
        })
    }
}
