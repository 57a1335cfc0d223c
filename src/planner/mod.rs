//! Finding the cheapest plan, checking that a plan still works, and saying why there is none.
//!
//! [`analysis`] turns declarations into code and finds what can matter to a goal, [`ground`] runs
//! that code ahead of time, and [`search`] looks for a plan over the result. The first two are kept
//! from one search to the next. Answers never are.

mod analysis;
mod bindings;
mod explain;
mod explanation;
mod ground;
mod prover;
mod question;
mod recipes;
mod rehearsal;
mod request;
mod search;
mod table;
mod vetoes;

use std::sync::Arc;

pub(crate) use explain::{explain, why_false, why_not_possible, why_vetoed};
pub use explanation::Explanation;
pub(crate) use recipes::goalseek;
pub(crate) use rehearsal::still_works;
pub(crate) use request::{NoPlan, Plan, Request, Step, Target};
pub(crate) use search::Search;

use crate::program::Program;
use crate::solver::{Context, Fault, Machine};
use analysis::Analysis;
use prover::{Prover, blame};
use question::{Question, Questions};
use search::{Course, Paused};

/// Buffers larger than this are not kept for the next search.
const LARGEST_SPARE: usize = 64 << 20;
/// How many entries of a discarded cache each call frees.
const SHED_AT_ONCE: usize = 256;
/// A goal that asks for a plan is charged one part in this many of the search's work, so that it
/// cannot ask without end.
const CALLERS_SHARE: u64 = 32;

/// Makes plans for the NPCs of one program.
pub(crate) struct Planner {
    /// With this off, the solver proves each condition whole in each imagined world, every action
    /// is tried, there is no estimate, and nothing is kept between searches.
    pub optimise: bool,
    /// Boxed so that a planner is cheap to make and to move.
    kept: Option<Box<Kept>>,
}

#[derive(Default)]
struct Kept {
    analysis: Analysis,
    questions: Questions,
    discarded: Option<Questions>,
    /// The machine's count of changes to rules, when the analysis began.
    rules_generation: u64,
    searches: u64,
    spare: Option<Box<Course>>,
}

/// What has come of a search.
pub(crate) enum Progress {
    /// It has spent its budget.
    Paused(Search),
    Found(Plan),
    Failed(NoPlan),
}

type Answer = Option<Result<Plan, NoPlan>>;

impl Default for Planner {
    fn default() -> Planner {
        Planner { optimise: true, kept: None }
    }
}

impl Planner {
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
        let kept = self.kept.get_or_insert_default();
        kept.review(machine, self.optimise);
        let mut course = kept.spare.take().unwrap_or_default();
        let mut prover = Prover::new(machine, context, program);
        let outcome = prover.searching(&request.actor, |prover| {
            let question = kept.begin(prover, request, &mut course)?;
            let answer = kept.advance(prover, &question, request, &mut course, budget)?;
            Ok((question, answer))
        });
        match outcome.map_err(|fault| blame(fault, request.span))? {
            (_, Some(answer)) => Ok(kept.conclude(answer, course)),
            (question, None) => {
                let (request, snapshot, now) = (request.clone(), machine.snapshot(), machine.now);
                Ok(Progress::Paused(Search(Box::new(Paused {
                    request,
                    question,
                    snapshot,
                    now,
                    course,
                }))))
            }
        }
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
        let kept = self.kept.get_or_insert_default();
        let Paused { request, question, snapshot, now, course } = &mut *search;
        let present = std::mem::replace(&mut machine.now, *now);
        machine.read_as_of(Some(snapshot));
        let answer = Prover::new(machine, context, program).searching(&request.actor, |prover| {
            kept.advance(prover, question, request, course, budget)
        });
        machine.read_as_of(None);
        machine.now = present;
        let Some(answer) = answer.transpose() else { return Ok(Progress::Paused(Search(search))) };
        machine.drop_snapshot(search.snapshot);
        let answer = answer.map_err(|fault| blame(fault, search.request.span))?;
        Ok(kept.conclude(answer, search.course))
    }

    /// Gives up a paused search.
    pub fn abandon(&mut self, machine: &mut Machine, Search(search): Search) {
        machine.drop_snapshot(search.snapshot);
        self.kept.get_or_insert_default().recycle(search.course);
    }

    /// The plan for a goal that asks for one, and so cannot wait.
    pub fn plan(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        program: &Program,
        request: &Request,
    ) -> Result<Option<Plan>, Fault> {
        let before = machine.work();
        let progress = self.start(machine, context, program, request, None)?;
        machine.charge((machine.work() - before) / CALLERS_SHARE)?;
        Ok(if let Progress::Found(plan) = progress { Some(plan) } else { None })
    }
}

impl Kept {
    /// Discards what is out of date or takes too much room.
    fn review(&mut self, machine: &Machine, optimise: bool) {
        let generation = machine.rules_generation();
        let is_stale = generation != self.rules_generation || optimise != self.analysis.optimise;
        if is_stale {
            (self.analysis, self.rules_generation) = (Analysis::new(optimise), generation);
        }
        let is_full = self.questions.bytes as u64 > machine.limits.memory_bytes / 2;
        if (is_stale || is_full || !optimise) && self.questions.bytes > 0 {
            // One discarded cache is freed slowly. More would hold too much memory.
            self.discarded = Some(std::mem::take(&mut self.questions));
        }
    }

    fn begin(
        &mut self,
        prover: &mut Prover,
        request: &Request,
        course: &mut Course,
    ) -> Result<Arc<Question>, Fault> {
        let question = self.questions.get(&mut self.analysis, prover, request)?;
        course.begin(&question.ends, self.analysis.optimise);
        self.searches += 1;
        course.outset.serial = self.searches;
        course.outset.stamps.clear();
        course.outset.domains.clear();
        for &domain in &question.domains {
            let values = self.analysis.domains.values(prover, domain, &request.target)?;
            course.outset.domains.push((domain, values));
        }
        Ok(question)
    }

    fn advance(
        &mut self,
        prover: &mut Prover,
        question: &Question,
        request: &Request,
        course: &mut Course,
        budget: Option<u64>,
    ) -> Result<Answer, Fault> {
        self.discarded.take_if(|discarded| !discarded.shed(SHED_AT_ONCE));
        let mut task = question.task();
        let size = task.bytes();
        let answer = course.advance(prover, &mut task, request, &question.ends, budget);
        self.questions.bytes += task.bytes().saturating_sub(size);
        answer
    }

    fn conclude(&mut self, answer: Result<Plan, NoPlan>, course: Box<Course>) -> Progress {
        self.recycle(course);
        answer.map_or_else(Progress::Failed, Progress::Found)
    }

    fn recycle(&mut self, course: Box<Course>) {
        if course.bytes() <= LARGEST_SPARE {
            self.spare = Some(course);
        }
    }
}
