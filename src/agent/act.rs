//! Performing an action: its claims, its turns and its ending.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claims::By;
use super::queue::Queue;
use super::run::{Flow, Pause, Runner, require_resource};
use super::{Detail, EventKind, Session, Ticket};
use crate::planner::{self, Explanation};
use crate::program::{Action, Condition};
use crate::solver::{Access, Cell, Fault, Machine, Vars};
use crate::term::{Node, Term};

/// An action that has started and not yet ended.
pub(super) struct Running {
    /// Its declaration, and the values of the last proof of `needs`.
    pub choice: planner::Step,
    /// How many more turns it takes, unless the game runs it.
    pub turns_left: i64,
    pub ticket: Option<Ticket>,
    pub resources: Vec<Term>,
}

/// The actions that the game runs.
#[derive(Default)]
pub(super) struct Tickets {
    pub last: u64,
    /// Each open ticket's NPC, and the game's report if it has come.
    pub open: FxHashMap<Ticket, (Term, Option<bool>)>,
    /// Those that the game has yet to hear are cancelled.
    pub cancelled: Vec<Ticket>,
}

/// What a turn's worth of an action came to.
pub(super) enum Outcome {
    /// It has not started, as it waits for a claim.
    Waiting,
    Going,
    Done,
    /// With what later plans must leave out, if the NPC saw nothing wrong with it.
    Failed(Box<Explanation>, Option<Term>),
}

/// How a condition of an action stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Holds,
    /// The NPC sees it hold, but it does not.
    Seems,
    False,
}

impl Tickets {
    #[inline]
    pub fn is_reported(&self, queue: &Queue) -> bool {
        queue.running.as_ref().is_some_and(|running| self.report(running).is_some())
    }

    fn report(&self, running: &Running) -> Option<bool> {
        self.open.get(&running.ticket?)?.1
    }
}

impl Session<'_> {
    /// Takes the game's report on a host action. Returns `false` if it is late or repeated.
    pub fn report(&mut self, ticket: Ticket, is_success: bool) -> bool {
        let Some((_, report @ None)) = self.s.tickets.open.get_mut(&ticket) else { return false };
        *report = Some(is_success);
        true
    }

    pub(super) fn cancel(&mut self, m: &mut Machine, npc: &Term, running: Running) {
        let action = self.end_action(npc, running);
        self.emit(m, Detail::Actions, || EventKind::ActionCancelled { action });
    }

    /// Lets go of what an action holds, and returns its term.
    pub(super) fn end_action(&mut self, npc: &Term, running: Running) -> Term {
        if let Some(ticket) = running.ticket
            && let Some((_, None)) = self.s.tickets.open.remove(&ticket)
        {
            self.s.tickets.cancelled.push(ticket);
        }
        self.s.claims.end_action(npc, running.resources);
        running.choice.action
    }

    /// The variables of the first part of `test` that is really false. Only with their values is
    /// the action known to fail: a hidden wall bars one way north, and not every way.
    fn at_fault(&mut self, m: &mut Machine, test: &Condition, choice: &planner::Step) -> Vec<u32> {
        let (hiding, mark, mut vars) =
            (std::mem::replace(&mut m.hiding, false), m.mark(), Vars::new());
        let is_bound = choice.bind(m, &mut vars).is_ok();
        let is_false = |part: &Node| {
            let holds =
                m.put(&part.term, &mut vars).and_then(|goal| m.call(self, goal, part.span()));
            !matches!(holds, Ok(true))
        };
        let part = test.node.sequence().into_iter().filter(|_| is_bound).find(is_false);
        m.release(mark);
        m.hiding = hiding;
        part.as_ref().unwrap_or(&test.node).term.variables()
    }

    pub(super) fn tell_cancellations(&mut self) {
        self.s.tickets.cancelled.drain(..).for_each(|ticket| self.game.cancel(ticket));
    }

    /// Proves a condition of an action as the NPC sees things, and then with the same values in
    /// the real world.
    #[inline]
    pub(super) fn judge(
        &mut self,
        m: &mut Machine,
        test: &Condition,
        vars: &mut Vars,
    ) -> Result<Standing, Fault> {
        m.access = Access::Read;
        if !m.solve(self, &test.query, vars).map_err(|fault| fault.at(test.node.span()))? {
            return Ok(Standing::False);
        }
        if !m.hiding {
            return Ok(Standing::Holds);
        }
        let mark = m.mark();
        m.hiding = false;
        let holds = m.solve(self, &test.query, &mut vars.clone());
        m.hiding = true;
        m.release(mark);
        Ok(if holds.map_err(|fault| fault.at(test.node.span()))? {
            Standing::Holds
        } else {
            Standing::Seems
        })
    }
}

/// The values in `vars`, in the form that a planned action has them.
fn choice(
    m: &mut Machine,
    number: u32,
    action: &Action,
    vars: &mut Vars,
) -> Result<planner::Step, Fault> {
    let count = action.variables.len() as u32;
    let cells: Vec<Cell> = (0..count).map(|variable| m.var(vars, variable)).collect();
    let mut names = vars.clone();
    let values = cells.into_iter().map(|cell| m.get(cell, &mut names));
    let bindings = values.collect::<Result<Arc<[Term]>, Fault>>()?;
    let action = action.head.term.substitute(|variable| bindings[variable as usize].clone());
    Ok(planner::Step { declaration: number, action, bindings, cost: 0.0 })
}

impl Runner<'_, '_> {
    /// Starts an action that a search or a recipe chose, unless the NPC sees that it cannot.
    pub fn start_chosen(&mut self, chosen: &planner::Step) -> Result<Option<Outcome>, Fault> {
        if self.follow_directly(chosen)? {
            return Ok(Some(Outcome::Done));
        }
        let mark = self.m.mark();
        let mut start = || {
            let needs = &self.cx.program.actions[chosen.declaration as usize].needs;
            let vars = &mut self.scratch.action_vars;
            vars.clear();
            chosen.bind(self.m, vars)?;
            match self.cx.judge(self.m, needs, vars)? {
                Standing::False => Ok(None),
                standing => self
                    .start(chosen.declaration, standing == Standing::Holds, Some(chosen))
                    .map(Some),
            }
        };
        let outcome = start();
        self.m.release(mark);
        outcome
    }

    /// Starts the action whose values are in `action_vars`, and whose `needs` seem to hold.
    #[inline]
    pub fn start(
        &mut self,
        number: u32,
        is_real: bool,
        chosen: Option<&planner::Step>,
    ) -> Result<Outcome, Fault> {
        let action = &self.cx.program.actions[number as usize];
        let (m, vars) = (&mut *self.m, &mut self.scratch.action_vars);
        let turns = action.duration(m, vars)?;
        let is_plain = is_real && turns == 1 && action.claims.is_empty() && !action.is_host;
        if is_plain && !self.cx.wants(Detail::Actions) {
            self.land(action, None)?;
            self.use_turn();
            return Ok(Outcome::Done);
        }
        let choice = chosen.cloned().map_or_else(|| choice(m, number, action, vars), Ok)?;
        let mut resources = Vec::new();
        for claim in action.claims.iter().filter(|_| is_real) {
            let cell = m.put(&claim.term, vars)?;
            for resource in Node::at(m.get_fresh(cell)?, claim.span()).sequence() {
                require_resource(&resource.term).map_err(|fault| fault.at(claim.span()))?;
                resources.push(resource.term);
            }
        }
        let claims = &mut self.cx.s.claims;
        if claims.obstacle(m, self.npc, &resources, *self.place).is_some() {
            claims.wait(m, self.npc, resources, self.place);
            self.scratch.is_in_line = true;
            return Ok(Outcome::Waiting);
        }
        claims.leave(m, self.place);
        for resource in &resources {
            claims.take(m, resource, self.npc, By::Action);
        }
        self.scratch.is_eventful = true;
        let term = choice.action.clone();
        self.queue.running =
            Some(Box::new(Running { choice, turns_left: turns, ticket: None, resources }));
        self.cx.emit(m, Detail::Actions, || EventKind::ActionStarted { action: term.clone() });
        if !is_real {
            return Ok(self.fail_action(&action.needs, "needs", true));
        }
        if action.is_host && self.is_provided(action) {
            let tickets = &mut self.cx.s.tickets;
            tickets.last = tickets.last.wrapping_add(1);
            let ticket = Ticket(tickets.last);
            tickets.open.insert(ticket, (self.npc.clone(), None));
            self.queue.running.iter_mut().for_each(|running| running.ticket = Some(ticket));
            self.cx.tell_cancellations();
            self.cx.game.start(ticket, &term);
        }
        self.spend_turn(action)
    }

    fn is_provided(&self, action: &Action) -> bool {
        action.head.term.functor().is_some_and(|(name, arity)| self.cx.game.provides(name, arity))
    }

    /// A later turn of the running action.
    pub fn go_on(&mut self) -> Result<Outcome, Fault> {
        self.scratch.is_eventful = true;
        let mark = self.m.mark();
        let outcome = self.prove_again();
        self.m.release(mark);
        outcome
    }

    fn prove_again(&mut self) -> Result<Outcome, Fault> {
        let Some(running) = &mut self.queue.running else { return Ok(Outcome::Done) };
        let (m, vars) = (&mut *self.m, &mut self.scratch.action_vars);
        let action = &self.cx.program.actions[running.choice.declaration as usize];
        let report = self.cx.s.tickets.report(running);
        if report == Some(false) {
            let text = format!("the game reported that {} failed", running.choice.action.brief());
            let refused = running.choice.action.clone();
            return Ok(self.end_in_failure(Explanation::new(text), Some(refused)));
        }
        // An edit to the declaration leaves no values, and `needs` must find new ones.
        let has_values = !running.choice.bindings.is_empty() || action.variables.is_empty();
        let keeps = action.keeps.as_ref().filter(|_| has_values);
        let (mark, mut standing) = (m.mark(), Standing::False);
        if has_values {
            vars.clear();
            running.choice.bind(m, vars)?;
            standing = self.cx.judge(m, keeps.unwrap_or(&action.needs), vars)?;
        }
        m.release(mark);
        vars.clear();
        if standing != Standing::Holds && keeps.is_none() {
            let (head, given) =
                (m.build(&action.head_template, vars), m.put_fresh(&running.choice.action)?);
            if m.unify(head, given)? {
                match self.cx.judge(m, &action.needs, vars)? {
                    Standing::False => {}
                    afresh => standing = afresh,
                }
            }
            if standing == Standing::Holds {
                let fresh = choice(m, running.choice.declaration, action, vars)?;
                running.choice.bindings = fresh.bindings;
            }
            vars.clear();
        }
        running.choice.bind(m, vars)?;
        if report == Some(true) {
            self.complete(action)?;
            return Ok(Outcome::Done);
        }
        if standing != Standing::Holds {
            let (test, word) = keeps.map_or((&action.needs, "needs"), |keeps| (keeps, "keeps"));
            return Ok(self.fail_action(test, word, standing == Standing::Seems));
        }
        if running.ticket.is_some() && !self.is_provided(action) {
            // The world was saved with a game and goes on without one, so `takes` stands in.
            let ticket = self.queue.running.as_mut().and_then(|running| running.ticket.take());
            self.cx.s.tickets.open.retain(|open, _| Some(*open) != ticket);
        }
        self.spend_turn(action)
    }

    fn spend_turn(&mut self, action: &Action) -> Result<Outcome, Fault> {
        let is_last = self.queue.running.as_mut().is_some_and(|running| {
            running.turns_left = (running.turns_left - 1).max(0);
            running.turns_left == 0 && running.ticket.is_none()
        });
        if is_last {
            self.complete(action)?;
        }
        self.use_turn();
        Ok(if is_last { Outcome::Done } else { Outcome::Going })
    }

    /// Ends the running action as done. After an error it is still running, and so is cancelled.
    fn complete(&mut self, action: &Action) -> Result<(), Fault> {
        let term = self.queue.running.as_ref().map(|running| running.choice.action.clone());
        self.land(action, term)
    }

    /// Ends the running action because `test`, its section `word`, is false.
    fn fail_action(&mut self, test: &Condition, word: &str, is_unseen: bool) -> Outcome {
        let (m, program) = (&mut *self.m, self.cx.program);
        let Some(choice) = self.queue.running.as_ref().map(|running| &running.choice) else {
            return Outcome::Failed(Box::new(Explanation::new("the action failed")), None);
        };
        let value = |n: u32| choice.bindings.get(n as usize).cloned().unwrap_or(Term::Var(n));
        let name = choice.action.brief();
        let excluded = is_unseen.then(|| choice.way(self.cx.at_fault(m, test, choice)));
        let (text, cause) = if is_unseen {
            let cause = (word == "needs")
                .then(|| planner::why_not_possible(m, self.cx, program, self.npc, &choice.action));
            (format!("{name} failed, as its {word} only seemed to hold"), cause)
        } else {
            let test = test.node.term.substitute(value);
            let cause = planner::why_false(m, self.cx, program, self.npc, &test);
            (format!("{name} failed, as its {word} stopped holding"), cause)
        };
        self.end_in_failure(self.cx.line(self.cx.s.hooks.span, text).because(cause), excluded)
    }

    fn end_in_failure(&mut self, reason: Explanation, excluded: Option<Term>) -> Outcome {
        if let Some(running) = self.queue.running.take() {
            let action = self.cx.end_action(self.npc, *running);
            let failed = || EventKind::ActionFailed { action, reason: reason.clone() };
            self.cx.emit(self.m, Detail::Actions, failed);
        }
        Outcome::Failed(Box::new(reason), excluded)
    }
}

impl Outcome {
    /// How the turn ends when the action has not.
    pub fn pause(&self) -> Flow {
        Flow::Stop(if matches!(self, Outcome::Waiting) { Pause::Polling } else { Pause::Busy })
    }
}
