//! Finding a plan, checking that a plan still works, and saying why there is none.
//!
//! [`analysis`] turns declarations into code and finds what can matter to a goal, [`ground`] runs
//! that code ahead of time, and [`search`] looks for a plan over the result. The first two are kept
//! from one search to the next, and so are [`failures`]. Plans never are.

mod analysis;
mod bindings;
mod calls;
mod explain;
mod explanation;
mod failures;
mod ground;
mod kept;
mod marks;
mod prover;
mod question;
mod recipes;
mod rehearsal;
mod request;
mod scrap;
mod search;
mod table;
mod vetoes;

pub(crate) use explain::{
    beliefs_behind, rows_behind, why_false, why_false_as_written, why_mistaken, why_not_possible,
    why_vetoed,
};
use explain::{explain, headline};
pub use explanation::Explanation;
pub(crate) use recipes::goalseek;
pub(crate) use rehearsal::still_works;
pub(crate) use request::{NoPlan, Plan, Request, Step, Target};

use crate::program::Program;
use crate::solver::{Bookmark, Context, Fault, Machine, Watch};
use kept::{Kept, Stage};
use prover::{Prover, blame};
use search::Course;
pub(crate) use search::most_work;

/// The work of setting a search up, or of taking it up again.
const WORK_TO_BEGIN: u64 = 40;
/// What is freed for each inference of a budget. A search takes memory more slowly than this.
const BYTES_FREED_FOR_WORK: u64 = 48;

/// Makes plans for the NPCs of one program.
pub(crate) struct Planner {
    /// With this off, the solver proves each condition whole in each imagined world, every action
    /// is tried, there is no estimate, and nothing is kept between searches.
    pub optimise: bool,
    /// A good plan will do where proving one the cheapest is dear, whatever the program says.
    pub is_quick: bool,
    /// It answers the host's questions, and no NPC plans with it.
    pub is_asked: bool,
    /// Boxed so that a planner is cheap to make and to move.
    kept: Option<Box<Kept>>,
}

/// What has come of a search.
pub(crate) enum Progress {
    /// It has spent its budget.
    Paused(Search),
    Found(Plan),
    Failed(NoPlan),
}

/// A search that has paused. It must be resumed or abandoned, as it holds on to past facts.
pub(crate) struct Search(Box<Paused>);

struct Paused {
    request: Request,
    stage: Stage,
    bookmark: Bookmark,
    now: i64,
    course: Box<Course>,
    /// What it has read, if a failure is to be remembered.
    watch: Option<Watch>,
}

impl Search {
    /// How many states it has reached.
    pub fn states(&self) -> u64 {
        if let Stage::Searching(_) = self.0.stage { self.0.course.states() } else { 0 }
    }
}

impl Default for Planner {
    fn default() -> Planner {
        Planner { optimise: true, is_quick: false, is_asked: false, kept: None }
    }
}

impl Planner {
    /// Drops all that it has learned, for a program that has changed.
    pub fn forget(&mut self) {
        self.kept = None;
    }

    fn plans_quickly(&self, program: &Program) -> bool {
        self.is_quick || program.plans_quickly
    }

    /// Searches until there is an answer or `budget` is spent. The work does not count against the
    /// turn, and all that the search depends on counts as read.
    pub fn start(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        program: &Program,
        request: &Request,
        budget: Option<u64>,
    ) -> Result<Progress, Fault> {
        let is_quick = self.plans_quickly(program);
        let (kept, deadline) = (self.kept.get_or_insert_default(), deadline(machine, budget));
        kept.review(machine, self.optimise);
        let first_work = machine.work();
        let mut course = kept.spare.take().unwrap_or_default();
        course.is_quick = is_quick;
        machine.count_work(WORK_TO_BEGIN);
        let mut prover = Prover::new(machine, context, program);
        let outcome = prover.searching(&request.actor, |prover| {
            let mut stage = kept.begin(prover, request)?;
            let answer = kept.advance(prover, (&mut stage, &mut course), request, deadline)?;
            Ok((stage, answer))
        });
        match outcome.map_err(|fault| blame(fault, request.span))? {
            (_, Some(answer)) => {
                kept.recycle(course);
                self.tidy(Some(machine.work().saturating_sub(first_work)));
                Ok(answer.map_or_else(Progress::Failed, Progress::Found))
            }
            (stage, None) => {
                let (request, bookmark, now) = (request.clone(), machine.bookmark(), machine.now);
                let paused = Paused { request, stage, bookmark, now, course, watch: None };
                Ok(Progress::Paused(Search(Box::new(paused))))
            }
        }
    }

    /// As [`Planner::start`], for an NPC's own step. If the same request has failed, and nothing
    /// that it depended on has changed, it fails again at once.
    pub fn pursue(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        program: &Program,
        request: &Request,
        budget: Option<u64>,
    ) -> Result<Progress, Fault> {
        if let Some(cause) = self.recall(machine, request) {
            return Ok(Progress::Failed(cause));
        }
        let reads = machine.begin_reads();
        let mut progress = self.start(machine, context, program, request, budget);
        let watch = machine.end_reads(reads);
        match &mut progress {
            Ok(Progress::Paused(Search(paused))) => paused.watch = Some(watch),
            Ok(Progress::Failed(cause)) => self.remember(machine, request, *cause, watch),
            _ => {}
        }
        progress
    }

    /// How the same request of [`Planner::pursue`] failed, if it would again.
    pub fn recall(&mut self, machine: &mut Machine, request: &Request) -> Option<NoPlan> {
        self.kept
            .as_mut()
            .filter(|kept| kept.is_current(machine))?
            .failures
            .recall(machine, request)
    }

    fn remember(&mut self, machine: &Machine, request: &Request, cause: NoPlan, watch: Watch) {
        if self.optimise {
            self.kept.get_or_insert_default().failures.remember(machine, request, cause, watch);
        }
    }

    /// The first lines of [`Planner::explain`], which take no search.
    pub fn headline(
        &self,
        machine: &mut Machine,
        program: &Program,
        request: Request,
        cause: NoPlan,
    ) -> Explanation {
        headline(machine, program, request, cause, self.plans_quickly(program))
    }

    /// Why `request` has no plan. That is remembered with a failure of [`Planner::pursue`].
    pub fn explain(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        program: &Program,
        request: &Request,
        cause: NoPlan,
    ) -> Explanation {
        let manner = (self.plans_quickly(program), self.is_asked);
        let failures = &mut self.kept.get_or_insert_default().failures;
        failures.recall_explanation(machine, request).unwrap_or_else(|| {
            let reads = machine.begin_reads();
            let explanation = explain(machine, context, program, request, cause, manner);
            let watch = machine.end_reads(reads);
            failures.remember_explanation(machine, request, &explanation, watch);
            explanation
        })
    }

    /// Goes on with a search, from the facts that it began with.
    pub fn resume(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        program: &Program,
        Search(mut search): Search,
        budget: Option<u64>,
    ) -> Result<Progress, Fault> {
        let (kept, deadline) = (self.kept.get_or_insert_default(), deadline(machine, budget));
        machine.count_work(WORK_TO_BEGIN);
        let Paused { request, stage, bookmark, now, course, watch } = &mut *search;
        let (present, reads) = (std::mem::replace(&mut machine.now, *now), machine.begin_reads());
        machine.read_as_of(Some(bookmark));
        let answer = Prover::new(machine, context, program).searching(&request.actor, |prover| {
            kept.advance(prover, (stage, course), request, deadline)
        });
        machine.read_as_of(None);
        machine.now = present;
        watch.iter().for_each(|earlier| machine.note_watch(earlier));
        let mut all = machine.end_reads(reads);
        if let Some(earlier) = watch {
            all.backdate(earlier);
            *earlier = all;
        }
        let Some(answer) = answer.transpose() else { return Ok(Progress::Paused(Search(search))) };
        let Paused { request, bookmark, course, watch, .. } = *search;
        machine.drop_bookmark(bookmark);
        kept.recycle(course);
        let answer = answer.map_err(|fault| blame(fault, request.span))?;
        if let (Err(cause), Some(watch)) = (&answer, watch) {
            self.remember(machine, &request, *cause, watch);
        }
        Ok(answer.map_or_else(Progress::Failed, Progress::Found))
    }

    /// Frees what earlier searches left behind, in proportion to some work, or with `None` all of it.
    pub fn tidy(&mut self, work: Option<u64>) {
        if let Some(kept) = &mut self.kept {
            let bytes = work.unwrap_or(u64::MAX).saturating_mul(BYTES_FREED_FOR_WORK);
            kept.scrap.free(usize::try_from(bytes).unwrap_or(usize::MAX));
        }
    }

    /// Gives up a paused search.
    pub fn abandon(&mut self, machine: &mut Machine, Search(search): Search) {
        machine.drop_bookmark(search.bookmark);
        self.kept.get_or_insert_default().recycle(search.course);
    }

    /// The plan for a goal that asks for one. It cannot wait, so the search is part of its work.
    pub fn plan(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        program: &Program,
        request: &Request,
    ) -> Result<Option<Plan>, Fault> {
        let (allowance, before) = (machine.allowance(), machine.work());
        let progress =
            self.start(machine, context, program, request, Some(allowance.left.max(1)))?;
        let left = allowance.left.checked_sub(machine.work() - before);
        machine.allow(left.unwrap_or(0), allowance.limit);
        match progress {
            Progress::Paused(search) => self.abandon(machine, search),
            _ if left.is_none() => {}
            Progress::Found(plan) => return Ok(Some(plan)),
            Progress::Failed(_) => return Ok(None),
        }
        Err(blame(Fault::limit(allowance.limit), request.span))
    }
}

/// The reading of the work counter at which `budget` is spent.
fn deadline(machine: &Machine, budget: Option<u64>) -> u64 {
    budget.map_or(u64::MAX, |budget| machine.work().saturating_add(budget))
}
