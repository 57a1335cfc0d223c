//! `achieve` and `try`: making a plan, following it, and making another when it stops working.

use std::sync::Arc;

use super::flow::{Attempt, Flow, Mode, Reason, Wake};
use super::runner::Runner;
use super::turn::Searching;
use crate::agent::session::Session;
use crate::agent::state::{Doing, Pursuit};
use crate::agent::{Detail, EventKind};
use crate::limits::Limit;
use crate::planner::{self, NoPlan, Plan, Progress, Request, Target};
use crate::program::{Step, StepKind};
use crate::solver::{Access, Fault, Machine, Watch};

/// After this many new plans in a row that cost no less than the cheapest so far, it is stuck.
pub(super) const REPLANS: u32 = 20;

/// What a look ahead read, and whether it is sure to have imagined the real effects.
struct Grounds {
    watch: Watch,
    is_foreseen: bool,
}

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn pursue(&mut self, step: &Step) -> Result<Flow, Fault> {
        let is_new = !matches!(self.strand.doing, Doing::Pursuing(_));
        let mut pursuit = match std::mem::replace(&mut self.strand.doing, Doing::Nothing) {
            Doing::Pursuing(pursuit) => pursuit,
            _ if self.is_achieved(step)? => return Ok(Flow::Go(step.next)),
            _ => Box::new(Pursuit::new(self.request(step)?)),
        };
        let flow = self.follow(step, &mut pursuit, is_new);
        pursuit.awaits_search = matches!(flow, Ok(Flow::Stop(Wake::Search)));
        self.turn.has_searcher |= pursuit.awaits_search;
        match flow {
            Ok(Flow::Go(_)) => self.cx.stop_search(self.m, &mut pursuit),
            _ => self.strand.doing = Doing::Pursuing(pursuit),
        }
        flow
    }

    fn is_achieved(&mut self, step: &Step) -> Result<bool, Fault> {
        let StepKind::Achieve { goals, .. } = &step.kind else { return Ok(false) };
        self.holds(goals, Access::Read)
    }

    fn request(&mut self, step: &Step) -> Result<Request, Fault> {
        let request = self.strand.scope.request(self.m, self.turn.npc(), step)?;
        if let Target::Action(action) = &request.target {
            self.cx.declarations_of(action)?;
        }
        Ok(request)
    }

    /// `is_tested` says that the goals have only just been found not to hold.
    fn follow(
        &mut self,
        step: &Step,
        pursuit: &mut Pursuit,
        mut is_tested: bool,
    ) -> Result<Flow, Fault> {
        let mut has_finished = false;
        loop {
            let attempt = if self.strand.running.is_some() {
                self.check_watch(pursuit);
                Some(self.go_on()?)
            } else {
                if !std::mem::take(&mut is_tested) && self.is_achieved(step)? {
                    return Ok(Flow::Go(step.next));
                }
                if std::mem::take(&mut has_finished) {
                    self.look_for_unseen_goals(step);
                }
                if self.mode != Mode::Turn {
                    return Ok(Flow::Stop(Wake::NextTurn));
                }
                if let Some(flow) = self.ensure_plan(step, pursuit)? {
                    return Ok(flow);
                }
                let Some(chosen) = pursuit.rest().first() else { continue };
                self.start_chosen(chosen)?
            };
            match attempt {
                Some(Attempt::Done) => {
                    if let (StepKind::Try { action, .. }, [last]) = (&step.kind, pursuit.rest()) {
                        self.strand.scope.bindings.accept(self.m, action, &last.action)?;
                        return Ok(Flow::Go(step.next));
                    }
                    pursuit.next += 1;
                    has_finished = pursuit.rest().is_empty();
                    // The search imagined these very effects, so they are no reason to look again.
                    match &mut pursuit.watch {
                        Some(watch) if pursuit.is_foreseen => self.m.renew(watch),
                        watch => *watch = None,
                    }
                }
                Some(Attempt::Failed(_, Some(excluded))) => {
                    pursuit.request.excluded.push(excluded);
                    pursuit.drop_plan();
                }
                // The search does not look at `keeps`, so it would choose the same action again.
                Some(Attempt::Failed(_, None)) => {
                    if self.still_works(pursuit)? {
                        pursuit.avoided = pursuit.rest().first().map(|step| step.action.clone());
                    }
                    pursuit.drop_plan();
                }
                Some(unfinished) => return Ok(unfinished.pause()),
                None => pursuit.drop_plan(),
            }
        }
    }

    fn look_for_unseen_goals(&mut self, step: &Step) {
        if let StepKind::Achieve { goals, .. } = &step.kind {
            let goals = self.strand.scope.filled(&goals.written.term);
            self.cx.look_for_unseen_goals(self.m, self.turn.npc(), goals, step.span);
        }
    }

    /// Forgets that the plan works, if anything that showed so has changed.
    fn check_watch(&mut self, pursuit: &mut Pursuit) {
        pursuit.watch.take_if(|watch| self.cx.s.is_thorough || self.m.changed(watch));
    }

    /// Sees that the rest of the plan works, or makes another. Returns what to do if neither is so.
    fn ensure_plan(&mut self, step: &Step, pursuit: &mut Pursuit) -> Result<Option<Flow>, Fault> {
        self.check_watch(pursuit);
        loop {
            if !pursuit.rest().is_empty() {
                if let Some(watch) = &pursuit.watch {
                    self.m.note_watch(watch);
                }
                if pursuit.watch.is_some() || self.still_works(pursuit)? {
                    if self.avoid_waiting(pursuit, 1)? {
                        self.trace_plan(step, pursuit);
                    }
                    return Ok(None);
                }
                pursuit.drop_plan();
            }
            let was_paused = pursuit.search.is_some();
            let (progress, grounds) = self.search(pursuit)?;
            let Plan { steps, cost, is_cheapest } = match progress {
                None => return Ok(Some(Flow::Stop(Wake::Search))),
                Some(Ok(plan)) => plan,
                Some(Err(_)) if pursuit.avoided.take().is_some() => continue,
                Some(Err(cause)) => {
                    let request = Box::new(pursuit.request.clone());
                    return Ok(Some(Flow::Fail(Reason::NoPlan(request, cause))));
                }
            };
            (pursuit.plan, pursuit.next, pursuit.is_unproven) = (steps.into(), 0, !is_cheapest);
            if !was_paused {
                (pursuit.watch, pursuit.is_foreseen) = (Some(grounds.watch), grounds.is_foreseen);
                self.avoid_waiting(pursuit, usize::MAX)?;
            }
            pursuit.avoided = None;
            self.trace_plan(step, pursuit);
            if self.strand.symptoms.is_sampled && pursuit.lowest.is_some() {
                self.cx.end_stint(self.m, (self.turn.npc(), self.name), true);
            }
            if pursuit.lowest.is_none_or(|lowest| cost < lowest) {
                (pursuit.lowest, pursuit.replans) = (Some(cost), 0);
            } else {
                pursuit.replans += 1;
            }
            if pursuit.replans >= REPLANS {
                self.look_for_unseen_goals(step);
                return Ok(Some(Flow::Fail(Reason::Stuck)));
            } else if !was_paused {
                return Ok(None);
            }
        }
    }

    fn trace_plan(&mut self, step: &Step, pursuit: &Pursuit) {
        let (scope, plan) = (&self.strand.scope, pursuit.rest());
        self.cx.emit(self.m, Detail::Trace, || {
            let actions = plan.iter().map(|step| step.action.clone()).collect();
            EventKind::Planned {
                step: scope.shown(step),
                actions,
                cost: cost_of(plan),
                is_cheapest: !pursuit.is_unproven,
            }
        });
    }

    /// If one of the next `count` actions claims what is taken, changes to a plan that claims
    /// nothing taken and is no dearer, if there is one. An NPC that is in line already stays there.
    #[inline]
    fn avoid_waiting(&mut self, pursuit: &mut Pursuit, count: usize) -> Result<bool, Fault> {
        let (claims, npc, program) =
            (&self.cx.s.claims, (self.turn.npc(), &self.strand.lane), self.cx.program);
        if claims.is_empty() || self.strand.place.is_some() {
            return Ok(false);
        }
        let mut wanted = pursuit.rest().iter().take(count).flat_map(|step| step.resources(program));
        if !wanted.any(|resource| claims.rival(npc, &resource, None).is_some()) {
            return Ok(false);
        }
        // The same costs may add up to a slightly different float in another order.
        let most_cost = cost_of(pursuit.rest()) * (1.0 + 1e-9);
        let taken = Some(Arc::new(claims.taken(npc)));
        let mut request = Request { taken, most_cost, ..pursuit.request.clone() };
        request.excluded.extend(pursuit.avoided.clone());
        let mut other = Pursuit::new(request);
        let (progress, grounds) = self.search(&mut other)?;
        self.cx.stop_search(self.m, &mut other);
        let Some(Ok(plan)) = progress else { return Ok(false) };
        (pursuit.plan, pursuit.next) = (plan.steps.into(), 0);
        (pursuit.watch, pursuit.is_foreseen) = (Some(grounds.watch), grounds.is_foreseen);
        Ok(true)
    }

    /// Runs a search or a rehearsal. By the time that a plan is followed, the NPC's last action has
    /// let go of its claims.
    fn look_ahead<T>(
        &mut self,
        look: impl FnOnce(&mut Session, &mut Machine) -> T,
    ) -> (T, Grounds) {
        let (reads, tally) = (self.m.begin_reads(), self.m.hide_tally());
        let result = self.cx.overlooking_own_claims(|cx| look(cx, self.m));
        let has_veto = self.cx.program.vetoes.iter().any(|veto| veto.when.is_some());
        let is_foreseen = !has_veto && self.m.hide_tally() == tally;
        (result, Grounds { watch: self.m.end_reads(reads), is_foreseen })
    }

    /// Tries the rest of the plan out, and if it works, notes what that rests on.
    fn still_works(&mut self, pursuit: &mut Pursuit) -> Result<bool, Fault> {
        let (program, request, rest) = (self.cx.program, &pursuit.request, pursuit.rest());
        let (works, grounds) = self.look_ahead(|cx, m| {
            cx.think(|_, cx| planner::still_works(m, cx, program, request, rest))
        });
        (pursuit.watch, pursuit.is_foreseen) =
            (works?.then_some(grounds.watch), grounds.is_foreseen);
        Ok(pursuit.watch.is_some())
    }

    /// Starts or resumes the search, and gives its result unless it has paused.
    fn search(
        &mut self,
        pursuit: &mut Pursuit,
    ) -> Result<(Option<Result<Plan, NoPlan>>, Grounds), Fault> {
        self.turn.progress();
        // Together, the searches of a turn get what one may have, so that they cannot go on for ever.
        if self.turn.search_work > planner::most_work(&self.m.limits) {
            return Err(Fault::limit(Limit::TurnWork));
        }
        let wary = pursuit.avoided.as_ref().map(|avoided| {
            let mut request = pursuit.request.clone();
            request.excluded.push(avoided.clone());
            request
        });
        let (program, request) = (self.cx.program, wary.as_ref().unwrap_or(&pursuit.request));
        let since = self.m.work();
        let budget = match self.turn.searching {
            Searching::ToTheEnd => None,
            Searching::Until(deadline) => Some(deadline.saturating_sub(since).max(1)),
            Searching::Briefly(deadline) if since < deadline && pursuit.search.is_none() => {
                Some(deadline - since)
            }
            Searching::Briefly(_) | Searching::Later => {
                let (cause, grounds) = self.look_ahead(|cx, m| {
                    cx.s.planner.as_mut()?.recall(m, request).filter(|_| pursuit.search.is_none())
                });
                return Ok((cause.map(Err), grounds));
            }
        };
        let (progress, grounds) = self.look_ahead(|cx, m| match pursuit.search.take() {
            Some((search, answers)) => {
                cx.s.hooks.host_answers = answers;
                cx.think_on(|planner, cx| planner.resume(m, cx, program, search, budget))
            }
            None => cx.think_on(|planner, cx| planner.pursue(m, cx, program, request, budget)),
        });
        let answers = std::mem::take(&mut self.cx.s.hooks.host_answers);
        self.turn.search_work += self.m.work() - since;
        let result = match progress? {
            Progress::Found(plan) => Some(Ok(plan)),
            Progress::Failed(cause) => Some(Err(cause)),
            Progress::Paused(search) => {
                pursuit.search = Some((search, answers));
                if matches!(self.turn.searching, Searching::Briefly(_)) {
                    // When its place in line comes, it starts from the facts of that tick.
                    self.cx.stop_search(self.m, pursuit);
                }
                None
            }
        };
        Ok((result, grounds))
    }
}

fn cost_of(plan: &[planner::Step]) -> f64 {
    plan.iter().fold(0.0, |sum, step| sum + step.cost)
}
