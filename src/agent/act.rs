//! Performing an action: its claims, its turns, its effects and its narration.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claims::By;
use super::failure::Reason;
use super::queue::{Doing, Queue};
use super::run::{Flow, Pause, Runner, require_resource};
use super::steps::{Phrase, Step};
use super::{Detail, EventKind, Session, Ticket};
use crate::diagnostic::nearest;
use crate::planner::{self, Explanation};
use crate::program::{Action, Condition};
use crate::solver::{Access, Cell, Fault, Machine, Vars};
use crate::term::Term;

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
    /// With whether the NPC saw nothing wrong with it.
    Failed(Box<Explanation>, bool),
}

/// How a condition of an action stands.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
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
    fn end_action(&mut self, npc: &Term, running: Running) -> Term {
        if let Some(ticket) = running.ticket
            && let Some((_, None)) = self.s.tickets.open.remove(&ticket)
        {
            self.s.tickets.cancelled.push(ticket);
        }
        self.s.claims.end_action(npc, running.resources);
        running.choice.action
    }

    pub(super) fn tell_cancellations(&mut self) {
        self.s.tickets.cancelled.drain(..).for_each(|ticket| self.game.cancel(ticket));
    }

    /// Proves a condition of an action as the NPC sees things, and then with the same values in
    /// the real world.
    #[inline]
    fn judge(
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

    /// The first of `declarations` whose `needs` the NPC sees hold for `action`, with the values
    /// left in `vars`, and whether they really do. The caller has a mark to release.
    #[inline]
    pub(super) fn first_possible(
        &mut self,
        m: &mut Machine,
        action: Cell,
        declarations: &[u32],
        vars: &mut Vars,
    ) -> Result<Option<(u32, bool)>, Fault> {
        for (index, &number) in declarations.iter().enumerate() {
            let declaration = &self.program.actions[number as usize];
            let mark = (index + 1 < declarations.len()).then(|| m.mark());
            vars.clear();
            let head = m.build(&declaration.head_template, vars);
            if m.unify(head, action)? {
                require_arguments(m, declaration, vars)?;
                match self.judge(m, &declaration.needs, vars)? {
                    Standing::False => {}
                    standing => return Ok(Some((number, standing == Standing::Holds))),
                }
            }
            mark.into_iter().for_each(|mark| m.release(mark));
        }
        Ok(None)
    }

    /// The declarations of `action`, or the error that there are none.
    pub(super) fn declarations_of(&self, action: &Term) -> Result<Box<[u32]>, Fault> {
        let Some((name, arity)) = action.functor() else {
            let message = format!("{} is not an action", action.brief());
            let help = "name an action with its actor, as in do(wave(jim))";
            return Err(Fault::script("unknown-action", message, help.into()));
        };
        let declarations = self.program.actions_named(name, arity);
        if !declarations.is_empty() {
            return Ok(declarations.into());
        }
        let heads = || self.program.actions.iter().filter_map(|action| action.head.term.functor());
        let near = nearest(name, heads().map(|(name, _)| name.as_str()));
        let known = heads().find(|(known, _)| *known == name);
        let help = match known.or_else(|| heads().find(|(known, _)| Some(known.as_str()) == near)) {
            Some((name, arity)) => {
                format!("did you mean {name}/{arity}? The first argument is the actor")
            }
            None => format!("declare it: action {name}(Who) needs ... causes ..."),
        };
        Err(Fault::script("unknown-action", format!("there is no action {name}/{arity}"), help))
    }
}

/// Checks that a `do` gives a value to each argument that `needs` does not.
#[inline]
fn require_arguments(m: &mut Machine, declaration: &Action, vars: &mut Vars) -> Result<(), Fault> {
    for &variable in &declaration.free {
        let cell = m.var(vars, variable);
        if matches!(m.view(cell), crate::solver::View::Var) {
            let name = &declaration.variables[variable as usize].name;
            let action = declaration.head.term.name().unwrap_or_default();
            let message = format!("the argument {name} of the action {action} has no value");
            let help = "nothing in its needs binds that argument: give it a value, or write \
                        try in place of do to let the planner choose one";
            return Err(Fault::script("unbound-argument", message, help.into()));
        }
    }
    Ok(())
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
    /// The step `do`.
    #[inline]
    pub fn order(
        &mut self,
        step: &Step,
        action: &Phrase,
        declarations: Option<&[u32]>,
    ) -> Result<Flow, Fault> {
        let outcome = if let Some(running) = &self.queue.running {
            let done = running.choice.action.clone();
            let outcome = self.go_on()?;
            if matches!(outcome, Outcome::Done) {
                self.queue.scope.bindings.accept(self.m, &action.node.term, &done)?;
            }
            Some(outcome)
        } else {
            let mark = self.m.mark();
            let outcome = self.start_order(action, declarations);
            self.m.release(mark);
            outcome?
        };
        Ok(match outcome {
            None => Flow::Fail(Reason::Impossible),
            Some(Outcome::Failed(why, _)) => Flow::Fail(Reason::Action(why)),
            Some(Outcome::Done) => self.finish(step),
            Some(unfinished) => {
                self.queue.doing = Doing::Acting;
                unfinished.pause()
            }
        })
    }

    #[inline]
    fn start_order(
        &mut self,
        action: &Phrase,
        declarations: Option<&[u32]>,
    ) -> Result<Option<Outcome>, Fault> {
        let named;
        let declarations = match declarations.filter(|known| !known.is_empty()) {
            Some(known) => known,
            None => {
                let action = self.resolve(&action.node.term)?;
                named = self.cx.declarations_of(&action)?;
                &named
            }
        };
        let (m, scratch) = (&mut *self.m, &mut *self.scratch);
        let free = self.queue.scope.bindings.load(m, &action.variables, &mut scratch.step_vars)?;
        let cell = action.build(m, &mut scratch.step_vars)?;
        let possible = self.cx.first_possible(m, cell, declarations, &mut scratch.action_vars)?;
        let Some((number, is_real)) = possible else { return Ok(None) };
        let outcome = self.start(number, is_real, None)?;
        if matches!(outcome, Outcome::Done) {
            self.queue.scope.bindings.store(self.m, &free, &mut self.scratch.step_vars)?;
        }
        Ok(Some(outcome))
    }

    /// Starts an action that a search or a recipe chose, unless the NPC sees that it cannot.
    pub fn start_chosen(&mut self, chosen: &planner::Step) -> Result<Option<Outcome>, Fault> {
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
    fn start(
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
            for resource in crate::term::Node::at(m.get_fresh(cell)?, claim.span()).sequence() {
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
        resources.iter().for_each(|resource| drop(claims.take(m, resource, self.npc, By::Action)));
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
            return Ok(self.end_in_failure(Explanation::new(text), true));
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

    /// Applies the effects, whole or not at all, and reports them.
    #[inline]
    fn land(&mut self, action: &Action, term: Option<Term>) -> Result<(), Fault> {
        let (m, cx, scratch) = (&mut *self.m, &mut *self.cx, &mut *self.scratch);
        let (vars, changes) = (&mut scratch.action_vars, &mut scratch.changes);
        scratch.is_eventful = true;
        let hiding = std::mem::replace(&mut m.hiding, false);
        m.access = Access::Read;
        action.changes(m, cx, vars, changes)?;
        let mut messages = Vec::new();
        for (npc, event) in &changes.events {
            let npc = m.get_fresh(*npc)?;
            messages.push((cx.hearers(m, Some(&npc))?, m.get_fresh(*event)?));
            cx.require_room(m, messages.iter().map(|(hearers, _)| hearers.len()).sum())?;
        }
        let line = if action.says.is_some() { action.narrate(m, cx, vars)? } else { None };
        let is_witnessed = line.is_some() && cx.is_witnessed(m, action, vars)?;
        m.access = Access::Full;
        m.change(&changes.removals, &changes.additions)
            .map_err(|fault| fault.at(action.head.span()))?;
        messages.iter().for_each(|(hearers, event)| cx.deliver(hearers, event));
        if let Some(running) = self.queue.running.take() {
            cx.end_action(self.npc, *running);
        }
        if let Some(action) = term {
            cx.emit(m, Detail::Actions, || EventKind::ActionDone { action });
            cx.emit_changes(m);
        }
        if let Some(line) = line
            && (is_witnessed || cx.is_witnessed(m, action, vars)?)
        {
            m.access = Access::Full;
            m.print(&(line + "\n"))?;
        }
        m.hiding = hiding;
        Ok(())
    }

    /// Ends the running action because `test`, its section `word`, is false.
    fn fail_action(&mut self, test: &Condition, word: &str, is_unseen: bool) -> Outcome {
        let (m, program) = (&mut *self.m, self.cx.program);
        let Some(choice) = self.queue.running.as_ref().map(|running| &running.choice) else {
            return Outcome::Failed(Box::new(Explanation::new("the action failed")), is_unseen);
        };
        let value = |n: u32| choice.bindings.get(n as usize).cloned().unwrap_or(Term::Var(n));
        let mut test = test.node.term.substitute(value);
        let name = choice.action.brief();
        let text = match is_unseen {
            true => format!("{name} failed: what it {word} only seemed to hold"),
            false => format!("{name} failed: what it {word} no longer holds"),
        };
        // Explained as it really is, since that is what stopped the action.
        if is_unseen {
            let parts = crate::term::Node::at(test, self.cx.s.hooks.span).sequence();
            let really = parts.into_iter().map(|part| Term::compound("really", [part.term]));
            test = Term::list(really);
        }
        let cause = planner::why_false(m, self.cx, program, self.npc, &test);
        self.end_in_failure(self.cx.line(self.cx.s.hooks.span, text).because(cause), is_unseen)
    }

    fn end_in_failure(&mut self, reason: Explanation, is_unseen: bool) -> Outcome {
        if let Some(running) = self.queue.running.take() {
            let action = self.cx.end_action(self.npc, *running);
            let failed = || EventKind::ActionFailed { action, reason: reason.clone() };
            self.cx.emit(self.m, Detail::Actions, failed);
        }
        Outcome::Failed(Box::new(reason), is_unseen)
    }
}

impl Session<'_> {
    /// Whether the action's narration is to be printed, as things stand.
    fn is_witnessed(
        &mut self,
        m: &mut Machine,
        action: &Action,
        vars: &mut Vars,
    ) -> Result<bool, Fault> {
        let goal = Term::compound("witnessed", [action.head.term.clone()]);
        if !super::cast::is_defined(m, &goal) {
            return Ok(true);
        }
        m.access = Access::Read;
        let mark = m.mark();
        let goal = m.put(&goal, &mut vars.clone());
        let holds = goal.and_then(|goal| m.call(self, goal, action.head.span()));
        m.release(mark);
        holds
    }
}

impl Outcome {
    /// How the turn ends when the action has not.
    pub fn pause(&self) -> Flow {
        Flow::Stop(if matches!(self, Outcome::Waiting) { Pause::Polling } else { Pause::Busy })
    }
}
