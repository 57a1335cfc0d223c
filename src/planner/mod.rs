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
mod kept;
mod prover;
mod question;
mod recipes;
mod rehearsal;
mod request;
mod search;
mod table;
mod vetoes;

pub(crate) use explain::{explain, why_false, why_not_possible, why_vetoed};
pub use explanation::Explanation;
pub(crate) use recipes::goalseek;
pub(crate) use rehearsal::still_works;
pub(crate) use request::{NoPlan, Plan, Request, Step, Target};
pub(crate) use search::Search;

use crate::program::Program;
use crate::solver::{Context, Fault, Machine};
use kept::Kept;
use prover::{Prover, blame};
use search::Paused;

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

/// What has come of a search.
pub(crate) enum Progress {
    /// It has spent its budget.
    Paused(Search),
    Found(Plan),
    Failed(NoPlan),
}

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
