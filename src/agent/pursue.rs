//! `achieve` and `try`: making a plan, following it, and making another when it stops working.

use std::sync::Arc;

use super::act::Outcome;
use super::failure::Reason;
use super::hooks::HostAnswers;
use super::queue::Doing;
use super::run::{Flow, Mode, Pause, Runner};
use super::steps::{Step, StepKind};
use super::{Detail, EventKind, Session};
use crate::planner::{self, Progress, Request, Search, Target};
use crate::solver::{Access, Fault, Machine, Watch};
use crate::term::Term;

/// After this many new plans in a row that cost no less than the cheapest so far, it is stuck.
pub(super) const REPLANS: u32 = 20;
/// One search has its own limit, but this share of its work counts against the turn if another
/// follows, so that a turn cannot search without end.
const SEARCH_SHARE: u64 = 16;

pub(super) struct Pursuit {
    pub request: Request,
    /// The plan, whose action `next` is running or comes next. None is left if there is no plan.
    pub plan: Arc<[planner::Step]>,
    pub next: usize,
    /// What the rest of the plan rests on, if it is known to work.
    pub watch: Option<Watch>,
    /// A search that a budget has paused, with what the game has told it.
    pub search: Option<(Search, HostAnswers)>,
    /// An action whose `keeps` has just failed, which the next plan does without if it can.
    avoided: Option<Term>,
    /// The cost of the cheapest plan so far, and how many plans have followed it.
    pub lowest: Option<f64>,
    pub replans: u32,
}

impl Pursuit {
    pub fn new(request: Request) -> Pursuit {
        let plan = Arc::default();
        Pursuit {
            request,
            plan,
            next: 0,
            watch: None,
            search: None,
            avoided: None,
            lowest: None,
            replans: 0,
        }
    }

    pub fn rest(&self) -> &[planner::Step] {
        self.plan.get(self.next..).unwrap_or_default()
    }

    fn drop_plan(&mut self) {
        (self.next, self.watch) = (self.plan.len(), None);
    }
}

impl Session<'_> {
    pub(super) fn stop_search(&mut self, m: &mut Machine, pursuit: &mut Pursuit) {
        if let (Some((search, _)), Some(planner)) = (pursuit.search.take(), &mut self.s.planner) {
            planner.abandon(m, search);
        }
    }
}

impl Runner<'_, '_> {
    pub fn pursue(&mut self, step: &Step) -> Result<Flow, Fault> {
        let is_new = !matches!(self.queue.doing, Doing::Pursuing(_));
        let mut pursuit = match std::mem::replace(&mut self.queue.doing, Doing::Nothing) {
            Doing::Pursuing(pursuit) => pursuit,
            _ if self.is_achieved(step)? => return Ok(Flow::Go(step.next)),
            _ => Box::new(Pursuit::new(self.request(step)?)),
        };
        let flow = self.follow(step, &mut pursuit, is_new);
        match flow {
            Ok(Flow::Go(_)) => self.cx.stop_search(self.m, &mut pursuit),
            _ => self.queue.doing = Doing::Pursuing(pursuit),
        }
        flow
    }

    fn is_achieved(&mut self, step: &Step) -> Result<bool, Fault> {
        let StepKind::Achieve { goals, .. } = &step.kind else { return Ok(false) };
        self.holds(goals, Access::Read)
    }

    fn request(&mut self, step: &Step) -> Result<Request, Fault> {
        let request = self.queue.scope.request(self.m, self.npc, step)?;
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
        loop {
            let outcome = if self.queue.running.is_some() {
                self.distrust(pursuit);
                Some(self.go_on()?)
            } else {
                if !std::mem::take(&mut is_tested) && self.is_achieved(step)? {
                    return Ok(Flow::Go(step.next));
                }
                if self.mode != Mode::Turn {
                    return Ok(Flow::Stop(Pause::Busy));
                }
                if let Some(flow) = self.ensure_plan(step, pursuit)? {
                    return Ok(flow);
                }
                let Some(chosen) = pursuit.rest().first() else { continue };
                self.start_chosen(chosen)?
            };
            match outcome {
                Some(Outcome::Done) => {
                    if let (StepKind::Try { action, .. }, [last]) = (&step.kind, pursuit.rest()) {
                        self.queue.scope.bindings.accept(self.m, action, &last.action)?;
                        return Ok(Flow::Go(step.next));
                    }
                    pursuit.next += 1;
                    // The search imagined these very effects, so they are no reason to look again.
                    match &mut pursuit.watch {
                        Some(watch) if !self.cx.s.repertoire.has_surprises => self.m.renew(watch),
                        watch => *watch = None,
                    }
                }
                Some(Outcome::Failed(_, Some(excluded))) => {
                    pursuit.request.excluded.push(excluded);
                    pursuit.drop_plan();
                }
                // The search does not look at `keeps`, so it would choose the same action again.
                Some(Outcome::Failed(_, None)) => {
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

    /// Forgets that the plan works, if anything that showed so has changed.
    fn distrust(&mut self, pursuit: &mut Pursuit) {
        pursuit.watch.take_if(|watch| self.cx.s.is_thorough || self.m.changed(watch));
    }

    /// Sees that the rest of the plan works, or makes another. Returns what to do if neither is so.
    fn ensure_plan(&mut self, step: &Step, pursuit: &mut Pursuit) -> Result<Option<Flow>, Fault> {
        self.distrust(pursuit);
        loop {
            if !pursuit.rest().is_empty() {
                if let Some(watch) = &pursuit.watch {
                    self.m.note_watch(watch);
                    return Ok(None);
                }
                if self.still_works(pursuit)? {
                    return Ok(None);
                }
                pursuit.drop_plan();
            }
            let was_paused = pursuit.search.is_some();
            let (progress, watch) = self.search(pursuit)?;
            let plan = match progress {
                None => return Ok(Some(Flow::Stop(Pause::Busy))),
                Some(Ok(plan)) => plan,
                Some(Err(_)) if pursuit.avoided.take().is_some() => continue,
                Some(Err(cause)) => {
                    let request = Box::new(pursuit.request.clone());
                    return Ok(Some(Flow::Fail(Reason::NoPlan(request, cause))));
                }
            };
            pursuit.avoided = None;
            let (cost, scope) = (plan.cost, &self.queue.scope);
            self.cx.emit(self.m, Detail::Trace, || {
                let actions = plan.steps.iter().map(|step| step.action.clone()).collect();
                EventKind::Planned { step: scope.shown(step), actions, cost }
            });
            if pursuit.lowest.is_none_or(|lowest| cost < lowest) {
                (pursuit.lowest, pursuit.replans) = (Some(cost), 0);
            } else {
                pursuit.replans += 1;
            }
            if pursuit.replans >= REPLANS {
                return Ok(Some(Flow::Fail(Reason::Stuck)));
            }
            (pursuit.plan, pursuit.next) = (plan.steps.into(), 0);
            if !was_paused {
                pursuit.watch = Some(watch);
                return Ok(None);
            }
        }
    }

    /// Tries the rest of the plan out, and if it works, notes what that rests on.
    fn still_works(&mut self, pursuit: &mut Pursuit) -> Result<bool, Fault> {
        let (reads, m, program) = (self.m.begin_reads(), &mut *self.m, self.cx.program);
        let (request, rest) = (&pursuit.request, pursuit.rest());
        let works = self.cx.think(|_, cx| planner::still_works(m, cx, program, request, rest));
        let watch = m.end_reads(reads);
        pursuit.watch = works?.then_some(watch);
        Ok(pursuit.watch.is_some())
    }

    /// Starts or resumes the search, and gives its result unless it has paused, and what it read.
    #[allow(clippy::type_complexity)]
    fn search(
        &mut self,
        pursuit: &mut Pursuit,
    ) -> Result<(Option<Result<planner::Plan, planner::NoPlan>>, Watch), Fault> {
        self.scratch.is_eventful = true;
        self.m.charge(self.scratch.search_work / SEARCH_SHARE)?;
        let wary = pursuit.avoided.as_ref().map(|avoided| {
            let mut request = pursuit.request.clone();
            request.excluded.push(avoided.clone());
            request
        });
        let (m, program) = (&mut *self.m, self.cx.program);
        let request = wary.as_ref().unwrap_or(&pursuit.request);
        let (since, reads) = (m.work(), m.begin_reads());
        let budget = self.scratch.deadline.map(|deadline| deadline.saturating_sub(since).max(1));
        let progress = match pursuit.search.take() {
            Some((search, answers)) => {
                self.cx.s.hooks.host_answers = answers;
                self.cx.think_on(|planner, cx| planner.resume(m, cx, program, search, budget))
            }
            None => self.cx.think_on(|planner, cx| planner.start(m, cx, program, request, budget)),
        };
        let (watch, answers) =
            (m.end_reads(reads), std::mem::take(&mut self.cx.s.hooks.host_answers));
        self.scratch.search_work = m.work() - since;
        let result = match progress? {
            Progress::Found(plan) => Some(Ok(plan)),
            Progress::Failed(cause) => Some(Err(cause)),
            Progress::Paused(search) => {
                pursuit.search = Some((search, answers));
                None
            }
        };
        Ok((result, watch))
    }
}

impl super::queue::Scope {
    /// What an `achieve` or a `try` asks of the planner.
    pub fn request(&self, m: &mut Machine, npc: &Term, step: &Step) -> Result<Request, Fault> {
        let (target, protected) = match &step.kind {
            StepKind::Try { action, protected } => {
                (Target::Action(self.bindings.resolve(m, action)?), protected)
            }
            StepKind::Achieve { goals, protected } => {
                (Target::Goals(self.bindings.resolve(m, &goals.node.term)?), protected)
            }
            _ => return Err(Fault::type_error("plan", step.node.term.clone())),
        };
        Ok(Request::new(npc.clone(), target, self.bindings.resolve(m, protected)?, step.span))
    }
}
