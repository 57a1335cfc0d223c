//! Performing an action: its claims, its turns and its ending.

use super::constructs::require_resource;
use super::flow::Attempt;
use super::runner::Runner;
use crate::agent::session::Standing;
use crate::agent::state::{By, Running};
use crate::agent::{Detail, EventKind};
use crate::planner::{self, Explanation};
use crate::program::Action;
use crate::solver::{Access, Breach, Condition, Fault, Lessons, Looks, Proof};
use crate::term::{Node, Term};

impl<'s> Runner<'_, 's, '_> {
    pub(super) fn declaration(&self, running: &Running) -> &'s Action {
        &self.cx.program.actions[running.declaration as usize]
    }

    /// Runs one turn's worth of an action.
    #[inline(always)]
    pub(super) fn with_proof<T>(&mut self, work: impl FnOnce(&mut Self, &mut Proof) -> T) -> T {
        let mut proof = self.m.begin_proof();
        let result = work(self, &mut proof);
        self.m.end_proof(proof);
        result
    }

    /// The term of an action that is about to start, which is made only if something needs it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn name_action<'a>(
        &mut self,
        running: &'a mut Running,
        proof: &mut Proof,
    ) -> Result<&'a Term, Fault> {
        if !matches!(running.action, Term::Compound(_)) {
            let (head, last) = (&self.declaration(running).head.term, &mut self.strand.last_action);
            // It counts as no work, as it may be only for an event.
            let work = self.m.work();
            running.action = match self.m.name_call(proof, head, last)? {
                true => last.clone(),
                false => self.name_from_values(running, proof)?,
            };
            self.m.refund(work);
        }
        Ok(&running.action)
    }

    #[inline(never)]
    fn name_from_values(
        &mut self,
        running: &mut Running,
        proof: &mut Proof,
    ) -> Result<Term, Fault> {
        let action = self.declaration(running);
        self.keep_values(action, running, proof)?;
        running.bindings.resolve(self.m, &action.head.term)
    }

    #[inline(never)]
    pub(super) fn keep_values(
        &mut self,
        action: &Action,
        running: &mut Running,
        proof: &mut Proof,
    ) -> Result<(), Fault> {
        self.m.keep_values(&action.deed, proof, &mut running.bindings)
    }

    /// Starts an action that a search or a recipe chose, unless the NPC sees that it cannot.
    pub(super) fn start_chosen(
        &mut self,
        chosen: &planner::Step,
    ) -> Result<Option<Attempt>, Fault> {
        let mut running = self.cx.s.spares.action();
        running.declaration = chosen.declaration;
        let action = self.declaration(&running);
        running.bindings.reset_to(&chosen.bindings, action.variables.len());
        self.with_proof(|runner, proof| {
            let standing =
                runner.cx.judge_own(runner.m, (action, false), &mut running.bindings, proof)?;
            if standing == Standing::False {
                runner.cx.s.spares.keep_action(running);
                return Ok(None);
            }
            running.action = chosen.action.clone();
            runner.start(running, standing, proof).map(Some)
        })
    }

    /// Starts an action whose `needs` hold, or seem to, and spends the turn on it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn start(
        &mut self,
        mut running: Box<Running>,
        standing: Standing,
        proof: &mut Proof,
    ) -> Result<Attempt, Fault> {
        let (action, is_real) = (self.declaration(&running), standing == Standing::Holds);
        let is_bare = is_real && action.is_bare();
        (running.turns_left, running.has_values) = (1, true);
        if self.cx.s.log.tap.is_some() && self.is_held_before(&mut running, proof)?
            || !is_bare && !self.prepare(action, &mut running, is_real, proof)?
        {
            self.cx.s.spares.keep_action(running);
            return Ok(Attempt::InLine);
        }
        self.turn.progress();
        if !is_bare || self.cx.wants(Detail::Actions) {
            let term = self.name_action(&mut running, proof)?;
            self.cx.emit(self.m, Detail::Actions, || EventKind::ActionStarted {
                action: term.clone(),
            });
        }
        self.strand.running = Some(running);
        if !is_real {
            return Ok(self.fail_action(&action.needs, "needs", true));
        } else if self.cx.is_hosted(action) {
            return self.hand_to_game(action, proof);
        }
        self.spend_turn(action, proof)
    }

    /// Whether an inspector stops the NPC before this action, which then waits as for a claim.
    #[cold]
    fn is_held_before(&mut self, running: &mut Running, proof: &mut Proof) -> Result<bool, Fault> {
        let npc = self.turn.npc();
        let tap = self.cx.s.log.tap.as_ref();
        if !tap.is_some_and(|tap| tap.holds.iter().any(|(own, _)| own == npc)) {
            return Ok(false);
        }
        let action = self.name_action(running, proof)?.clone();
        let log = &mut self.cx.s.log;
        let Some(tap) = &mut log.tap else { return Ok(false) };
        let released = tap.released.extract_if(.., |(own, _)| own == npc).last();
        log.is_held =
            released.is_none_or(|(_, own)| own != action) && tap.hold_before(npc, &action);
        if log.is_held {
            self.turn.progress();
            running.action = Running::NO_ACTION;
        }
        Ok(log.is_held)
    }

    /// Works out the action's length and takes its claims. Says whether it can start.
    #[inline(never)]
    fn prepare(
        &mut self,
        action: &Action,
        running: &mut Running,
        is_real: bool,
        proof: &mut Proof,
    ) -> Result<bool, Fault> {
        self.keep_values(action, running, proof)?;
        running.turns_left = action.duration(self.m, self.cx, &running.bindings)?;
        Ok(!is_real || action.claims.is_empty() || self.take_claims(action, running)?)
    }

    /// Takes all that the action claims, or else waits in line for it.
    #[inline(never)]
    fn take_claims(&mut self, action: &Action, running: &mut Running) -> Result<bool, Fault> {
        let (m, place) = (&mut *self.m, &mut self.strand.place);
        let who = (self.turn.npc(), &self.strand.lane);
        let resources = action.resources(|claim| running.bindings.resolve(m, claim))?;
        let ground = |resource: Node| match require_resource(&resource.term) {
            Ok(()) => Ok(resource.term),
            Err(fault) => Err(fault.at(resource.span())),
        };
        let mut resources: Vec<Term> =
            resources.into_iter().map(ground).collect::<Result<_, _>>()?;
        let claims = &mut self.cx.s.claims;
        resources.retain(|resource| !claims.is_lent(who.1, resource));
        // A place is good only for what it was taken for.
        let own_place = place.filter(|_| claims.awaited(*place) == resources);
        if resources.iter().any(|resource| claims.rival(who, resource, own_place).is_some()) {
            claims.wait(m, who, resources, place);
            (self.is_in_line, running.action) = (true, Running::NO_ACTION);
            return Ok(false);
        }
        resources.iter().for_each(|resource| _ = claims.take(m, resource, who, By::Action));
        claims.leave(m, place);
        running.resources = resources;
        Ok(true)
    }

    /// A later turn of the running action.
    #[inline(never)]
    pub(super) fn go_on(&mut self) -> Result<Attempt, Fault> {
        self.turn.progress();
        self.with_proof(Self::check_and_spend_turn)
    }

    #[inline(always)]
    fn check_and_spend_turn(&mut self, proof: &mut Proof) -> Result<Attempt, Fault> {
        let (program, m) = (self.cx.program, &mut *self.m);
        let Some(running) = &mut self.strand.running else { return Ok(Attempt::Done) };
        let action = &program.actions[running.declaration as usize];
        let report = self.cx.s.tickets.report(running).cloned();
        if let Some(Err(reason)) = report {
            return Ok(self.fail_in_game(reason));
        }
        let keeps = action.keeps.as_ref().filter(|_| running.has_values);
        let mut standing = Standing::False;
        if running.has_values {
            standing = self.cx.judge_own(m, (action, true), &mut running.bindings, proof)?;
        }
        if standing != Standing::Holds && keeps.is_none() {
            let mut fresh = self.cx.s.spares.bindings();
            fresh.reset(action.variables.len() as u32);
            if fresh.accept(m, &action.head.term, &running.action)? {
                match self.cx.judge(m, &action.needs, &mut fresh)? {
                    Standing::False => {}
                    afresh => standing = afresh,
                }
            }
            if standing == Standing::Holds {
                std::mem::swap(&mut running.bindings, &mut fresh);
                running.has_values = true;
            }
            self.cx.s.spares.keep_bindings(fresh);
        }
        if let Some(Ok(result)) = report {
            return self.complete_in_game(action, result, proof);
        }
        if standing != Standing::Holds {
            let (test, word) = keeps.map_or((&action.needs, "needs"), |keeps| (keeps, "keeps"));
            return Ok(self.fail_action(test, word, standing == Standing::Seems));
        }
        if running.ticket.is_some() && !self.cx.is_hosted(action) {
            // The world was saved with a game and goes on without one, so `takes` stands in.
            let ticket = self.strand.running.as_mut().and_then(|running| running.ticket.take());
            self.cx.s.tickets.open.retain(|open, _| Some(*open) != ticket);
        }
        self.spend_turn(action, proof)
    }

    #[inline(always)]
    pub(super) fn spend_turn(
        &mut self,
        action: &Action,
        proof: &mut Proof,
    ) -> Result<Attempt, Fault> {
        let is_last = self.strand.running.as_mut().is_some_and(|running| {
            running.turns_left = (running.turns_left - 1).max(0);
            running.turns_left == 0 && running.ticket.is_none()
        });
        if is_last
            && let Some(breach) =
                self.complete(action, proof).inspect_err(|_| self.name_running(proof))?
        {
            return Ok(self.fail_at_bound(&breach, proof));
        }
        self.use_turn();
        Ok(if is_last { Attempt::Done } else { Attempt::Going })
    }

    /// After an error the action is still running, and so must have its values and its name.
    #[cold]
    fn name_running(&mut self, proof: &mut Proof) {
        if let Some(mut running) = self.strand.running.take() {
            let action = self.declaration(&running);
            if self.keep_values(action, &mut running, proof).is_err() {
                running.has_values = false;
            }
            if running.action.functor().is_none() {
                running.action = running.bindings.filled(&action.head.term);
            }
            self.strand.running = Some(running);
        }
    }

    /// Ends the running action because a bound forbids its effects.
    #[cold]
    pub(super) fn fail_at_bound(&mut self, breach: &Breach, proof: &mut Proof) -> Attempt {
        self.name_running(proof);
        let name = self.strand.running.as_ref().map(|running| running.action.brief());
        let text = format!("{} failed, as {breach}", name.unwrap_or_default());
        self.end_in_failure(self.cx.line(self.cx.s.hooks.span, text), None)
    }

    /// Ends the running action because `test`, its section `word`, is false.
    #[cold]
    fn fail_action(&mut self, test: &Condition, word: &str, is_unseen: bool) -> Attempt {
        let Some(running) = self.strand.running.take() else {
            return Attempt::Failed(Box::new(Explanation::new("the action failed")), None);
        };
        let part = is_unseen.then(|| self.at_fault(test, &running));
        let excluded = part.as_ref().map(|part| running.step().way(part.term.variables()));
        let glimpses = part.filter(|_| self.m.has_beliefs()).map(|part| {
            let (part, mut bindings) = (Condition::called(&part), running.bindings.clone());
            self.m.consulting(|m| drop(m.prove(self.cx, &part, &mut bindings, Access::Read)))
        });
        let (m, program, npc) = (&mut *self.m, self.cx.program, self.turn.npc());
        let name = running.action.brief();
        let how = if is_unseen { "only seemed to hold" } else { "stopped holding" };
        let text = format!("{name} failed, as its {word} {how}");
        let cause = self.cx.find_cause(m, |cx, m| {
            if is_unseen {
                return (word == "needs")
                    .then(|| planner::why_not_possible(m, cx, program, npc, &running.action));
            }
            let test = running.bindings.filled(&test.node.term);
            cx.overlooking_own_claims(|cx| planner::why_false(m, cx, program, npc, &test))
        });
        self.cx.count_wording(m);
        self.strand.running = Some(running);
        let mut failed =
            self.end_in_failure(self.cx.line(self.cx.s.hooks.span, text).because(cause), excluded);
        // One who has learned what was wrong need not shun the action, and may yet put that right.
        if let (Some(glimpses), Attempt::Failed(_, excluded)) = (glimpses, &mut failed)
            && self.look(Lessons::glimpsing(glimpses))
        {
            *excluded = None;
        }
        failed
    }

    /// The first part of `test` that is really false. Only with the values of its variables is
    /// the action known to fail: a hidden wall bars one way north, and not every way.
    fn at_fault(&mut self, test: &Condition, running: &Running) -> Node {
        let mut bindings = running.bindings.clone();
        let is_false = |part: &Node| {
            let part = Condition::called(part);
            let holds = self.m.really(|m| m.prove(self.cx, &part, &mut bindings, Access::Read));
            !matches!(holds, Ok(true))
        };
        let part = test.node.sequence().into_iter().find(is_false);
        part.unwrap_or_else(|| test.node.clone())
    }

    pub(super) fn end_in_failure(
        &mut self,
        reason: Explanation,
        excluded: Option<Term>,
    ) -> Attempt {
        self.strand.symptoms.restarts = 0;
        if let Some(running) = self.strand.running.take() {
            let action = self.cx.end_action((self.turn.npc(), &self.strand.lane), running);
            let failed = || EventKind::ActionFailed { action, reason: reason.clone() };
            self.cx.emit(self.m, Detail::Actions, failed);
        }
        Attempt::Failed(Box::new(reason), excluded)
    }
}
