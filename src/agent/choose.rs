//! Senses and goals: what starts a new queue.

use super::bindings::Bindings;
use super::mind::Mind;
use super::queue::{Cause, Origin, Queue, Scope};
use super::repertoire::Routine;
use super::run::{Scratch, turns};
use super::steps::{Goal, Phrase};
use super::{Detail, EventKind, Session};
use crate::solver::{Access, Fault, Machine, Number, Vars};
use crate::term::Term;

const GOAL_PRIORITY: f64 = 1.0;
const REACTION_PRIORITY: f64 = 10.0;
const RETRY: i64 = 5;

/// A solution of a goal's `when`.
pub(super) struct Candidate<'a> {
    pub goal: &'a Routine,
    pub name: Term,
    pub priority: f64,
    pub bindings: Bindings,
}

/// What rests in place of a goal whose `when`, `priority` or `wants` raised an error.
pub(super) fn broken(goal: &Routine) -> Term {
    Term::compound("$broken", [goal.head.term.renumbered()])
}

/// The priority of a goal, if it is known without solving its `when`.
fn fixed_priority(goal: &Routine) -> Option<f64> {
    goal.priority.as_ref().map_or(Some(GOAL_PRIORITY), |priority| priority.node.term.as_float())
}

impl Session<'_> {
    /// Starts a queue for each event that has a reaction.
    #[inline(never)]
    pub(super) fn sense(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        scratch: &mut Scratch,
    ) {
        let since = m.work();
        for event in std::mem::take(&mut scratch.events) {
            scratch.is_eventful = true;
            if self.is_cut_short(scratch) {
                let own: Vec<u32> = self.s.roster.find(npc).into_iter().collect();
                self.deliver(&own, &event);
                continue;
            }
            let mark = m.mark();
            let result = self.react(m, npc, mind, &event);
            m.release(mark);
            match result {
                Ok(true) => {}
                Ok(false) => self.emit(m, Detail::Trace, || EventKind::Ignored { event }),
                Err(fault) => drop(self.raise_in_turn(m, &fault, scratch)),
            }
        }
        self.s.report.count(m, npc, || Term::atom("reactions"), since);
    }

    fn react(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        event: &Term,
    ) -> Result<bool, Fault> {
        let repertoire = self.s.repertoire.clone();
        for reaction in repertoire.each(&repertoire.reactions) {
            let Some(mut bindings) = reaction.bindings_for(m, npc)? else { continue };
            let Some(on) = &reaction.on else { continue };
            if !bindings.accept(m, on, event)? {
                continue;
            }
            m.access = Access::Draw;
            if !self.prove(m, reaction.when.as_ref(), &mut bindings, &mut Vars::new())? {
                continue;
            }
            let name = bindings.resolve(m, &reaction.head.term)?.renumbered();
            m.charge(mind.queues.len() as u64)?;
            if mind
                .queues
                .iter()
                .any(|queue| queue.name == name && !matches!(queue.origin, Origin::Steps))
            {
                return Ok(false);
            }
            let priority = priority(m, reaction, &bindings, REACTION_PRIORITY)?;
            let cause =
                Cause { trigger: event.clone(), tick: m.now, retry: 0, span: reaction.span };
            let scope = Scope::new(reaction.body.clone(), bindings.settled());
            let queue = Queue::new(name, priority, Origin::Reaction(Box::new(cause)), scope);
            return self
                .start_queue(m, mind, queue)
                .map(|()| true)
                .map_err(|f| f.at(reaction.span));
        }
        Ok(false)
    }

    /// Starts the best goal, if it outranks every queue.
    #[inline(never)]
    pub(super) fn choose_goal(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &mut Mind,
        scratch: &mut Scratch,
    ) {
        if self.is_cut_short(scratch) {
            return;
        }
        if mind.resting.iter().any(|(_, tick)| *tick <= m.now) {
            mind.resting.retain(|(_, tick)| *tick > m.now);
            mind.goal_watch = None;
        }
        if !self.s.is_thorough && mind.goal_watch.as_ref().is_some_and(|watch| !m.changed(watch)) {
            return;
        }
        let (repertoire, since, reads) = (self.s.repertoire.clone(), m.work(), m.begin_reads());
        let (mut best, mut is_settled) = (None, true);
        for goal in repertoire.each(&repertoire.goals) {
            let mark = m.mark();
            let result =
                self.consider(m, npc, mind, goal, &scratch.started, &mut best, &mut is_settled);
            m.release(mark);
            if let Err(fault) = result {
                self.rest_broken(m, mind, goal, fault, scratch);
            }
            if self.is_cut_short(scratch) {
                (best, is_settled) = (None, false);
                break;
            }
        }
        let watch = m.end_reads(reads);
        match (&mut mind.goal_watch, is_settled) {
            (Some(known), true) => **known = watch,
            (slot, _) => *slot = is_settled.then(|| Box::new(watch)),
        }
        if let Some(best) = best {
            scratch.is_eventful = true;
            scratch.started.push(best.name.clone());
            let (goal, mark) = (best.goal, m.mark());
            let result = self.start_goal(m, mind, best);
            m.release(mark);
            if let Err(fault) = result {
                self.rest_broken(m, mind, goal, fault, scratch);
                mind.goal_watch = None;
            }
        }
        self.s.report.count(m, npc, || Term::atom("goals"), since);
    }

    fn rest_broken(
        &mut self,
        m: &mut Machine,
        mind: &mut Mind,
        goal: &Routine,
        fault: Fault,
        scratch: &mut Scratch,
    ) {
        self.raise_in_turn(m, &fault.at(goal.span), scratch);
        if !self.s.report.is_stopping {
            let retry = goal.retry.as_ref().and_then(|retry| retry.node.term.as_int());
            mind.resting.push((broken(goal), m.now.saturating_add(retry.unwrap_or(RETRY).max(1))));
        }
    }

    /// Makes `best` the best candidate so far. `is_settled` is cleared if one was passed over only
    /// because it has already started in this turn.
    #[allow(clippy::too_many_arguments)]
    fn consider<'r>(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        mind: &Mind,
        goal: &'r Routine,
        started: &[Term],
        best: &mut Option<Candidate<'r>>,
        is_settled: &mut bool,
    ) -> Result<(), Fault> {
        let top = mind.queues.last().map(|queue| queue.priority);
        let outranks = |priority: f64, best: &Option<Candidate>| {
            best.as_ref().map(|best| best.priority).or(top).is_none_or(|bar| priority > bar)
        };
        let is_resting = |name: &Term| mind.resting.iter().any(|(resting, _)| resting == name);
        if fixed_priority(goal).is_some_and(|priority| !outranks(priority, best))
            || (!mind.resting.is_empty() && is_resting(&broken(goal)))
        {
            return Ok(());
        }
        let Some(bindings) = goal.bindings_for(m, npc)? else { return Ok(()) };
        self.each_candidate(m, goal, &bindings, |session, m, candidate| {
            let name = &candidate.name;
            m.charge((mind.queues.len() + mind.resting.len() + started.len()) as u64 / 4)?;
            if outranks(candidate.priority, best)
                && !is_resting(name)
                && !mind.queues.iter().any(|queue| queue.is_goal() && queue.name == *name)
                && !session.is_satisfied(m, &candidate)?
            {
                match started.contains(name) {
                    true => *is_settled = false,
                    false => *best = Some(candidate),
                }
            }
            Ok(fixed_priority(goal).is_none_or(|priority| outranks(priority, best)))
        })
    }

    /// Visits each solution of a goal's `when` for as long as `visit` says to go on.
    pub(super) fn each_candidate<'r>(
        &mut self,
        m: &mut Machine,
        goal: &'r Routine,
        bindings: &Bindings,
        mut visit: impl FnMut(&mut Self, &mut Machine, Candidate<'r>) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        m.access = Access::Read;
        self.each_solution(m, goal.when.as_ref(), bindings, |session, m, bindings| {
            let name = bindings.resolve(m, &goal.head.term)?.renumbered();
            let priority = priority(m, goal, &bindings, GOAL_PRIORITY)?;
            visit(session, m, Candidate { goal, name, priority, bindings })
        })
    }

    /// Whether the candidate's `wants` holds already.
    pub(super) fn is_satisfied(
        &mut self,
        m: &mut Machine,
        candidate: &Candidate,
    ) -> Result<bool, Fault> {
        let Some(wants) = &candidate.goal.wants else { return Ok(false) };
        let (mark, mut vars) = (m.mark(), Vars::new());
        let loaded = candidate.bindings.load(m, &wants.variables, &mut vars);
        let holds = loaded.and_then(|_| wants.solve(m, self, &mut vars));
        m.release(mark);
        holds
    }

    fn start_goal(
        &mut self,
        m: &mut Machine,
        mind: &mut Mind,
        chosen: Candidate,
    ) -> Result<(), Fault> {
        let Candidate { goal, name, priority, bindings } = chosen;
        let retry =
            goal.retry.as_ref().map_or(Ok(RETRY), |retry| turns(m, retry, &bindings, "retry"))?;
        let when =
            goal.when.as_ref().map(|when| bindings.resolve(m, &when.node.term)).transpose()?;
        let trigger = when.unwrap_or_else(|| Term::atom("true"));
        let cause = Box::new(Cause { trigger, tick: m.now, retry, span: goal.span });
        let scope = Scope::new(goal.body.clone(), bindings);
        self.start_queue(m, mind, Queue::new(name, priority, Origin::Goal(cause), scope))
    }

    /// Finds the first solution of `goal`, if there is one to prove, and keeps its values.
    #[inline]
    pub(super) fn prove(
        &mut self,
        m: &mut Machine,
        goal: Option<&Goal>,
        bindings: &mut Bindings,
        vars: &mut Vars,
    ) -> Result<bool, Fault> {
        let Some(goal) = goal.filter(|goal| !goal.is_true()) else { return Ok(true) };
        if let Some(probes) = goal.probes.as_ref().filter(|_| !self.s.is_thorough)
            && let Some(holds) = super::shortcut::test(m, probes, &goal.variables, bindings)?
        {
            return Ok(holds);
        }
        self.solve(m, goal, bindings, vars)
    }

    #[inline(never)]
    fn solve(
        &mut self,
        m: &mut Machine,
        goal: &Goal,
        bindings: &mut Bindings,
        vars: &mut Vars,
    ) -> Result<bool, Fault> {
        let mark = m.mark();
        let result = bindings.load(m, &goal.variables, vars).and_then(|free| {
            let holds = goal.solve(m, self, vars)?;
            if holds {
                bindings.store(m, &free, vars)?;
            }
            Ok(holds)
        });
        m.release(mark);
        result
    }

    /// Visits `bindings` as each solution of `goal` extends them, for as long as `visit` says to go
    /// on. The caller has a mark to release if there is an error.
    pub(super) fn each_solution(
        &mut self,
        m: &mut Machine,
        goal: Option<&Goal>,
        bindings: &Bindings,
        mut visit: impl FnMut(&mut Self, &mut Machine, Bindings) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let Some(goal) = goal else { return visit(self, m, bindings.clone().settled()).map(drop) };
        let mut vars = Vars::new();
        let free = bindings.load(m, &goal.variables, &mut vars)?;
        let mark = m.mark();
        let mut more = goal.solve(m, self, &mut vars)?;
        while more {
            let mut solution = bindings.clone();
            m.charge(8 + solution.slots.len() as u64)?;
            solution.store(m, &free, &mut vars.clone())?;
            more = visit(self, m, solution.settled())?
                && m.next(self, &mark).map_err(|fault| fault.at(goal.node.span()))?;
        }
        m.release(mark);
        Ok(())
    }
}

fn priority(
    m: &mut Machine,
    routine: &Routine,
    bindings: &Bindings,
    default: f64,
) -> Result<f64, Fault> {
    let Some(priority) = &routine.priority else { return Ok(default) };
    Ok(match evaluate(m, priority, bindings)? {
        Number::Int(value) => value as f64,
        Number::Float(value) if value.is_nan() => f64::MIN,
        Number::Float(value) => value.clamp(f64::MIN, f64::MAX),
    })
}

/// The value of an arithmetic expression.
pub(super) fn evaluate(
    m: &mut Machine,
    phrase: &Phrase,
    bindings: &Bindings,
) -> Result<Number, Fault> {
    let term = &phrase.node.term;
    match if let Term::Var(n) = term { bindings.value(*n).unwrap_or(term) } else { term } {
        Term::Int(value) => return Ok(Number::Int(*value)),
        Term::Float(value) => return Ok(Number::Float(*value)),
        _ => {}
    }
    let (mark, mut vars) = (m.mark(), Vars::new());
    let cell =
        bindings.load(m, &phrase.variables, &mut vars).and_then(|_| phrase.build(m, &mut vars));
    let value = cell.and_then(|cell| m.evaluate(cell));
    m.release(mark);
    value.map_err(|fault| fault.at(phrase.node.span()))
}
