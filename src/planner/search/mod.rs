//! One search, from its start to its end, across pauses.
//!
//! A search starts blind, which is quickest for the plans that games mostly make. If it grows, a
//! second search with an estimate is started, and the two take turns until either has the answer.
//! Both find a cheapest plan, and neither is better on every kind of problem.

mod frontier;
mod graph;
mod landmarks;
mod relax;
mod share;
mod space;

use std::sync::Arc;

use super::ground::{EFFORT_FOR_WORK, Outset, Scratch, Task, Walker};
use super::prover::Prover;
use super::question::{Ends, Question};
use super::request::{NoPlan, Plan, Request};
use crate::limits::Limit;
use crate::solver::{Fault, Snapshot};
use graph::Graph;
use landmarks::Landmarks;
use relax::{Relaxation, Relaxed};
use share::Shares;
use space::{Outcome, Space};

/// The effort of one turn of either search.
const SLICE: u64 = 1 << 13;
/// A search may do this much work for each state that it is allowed, and a turn's worth besides.
const WORK_FOR_A_STATE: u64 = 500;

/// A search that has paused. It must be resumed or abandoned, as it holds on to past facts.
pub(crate) struct Search(pub(super) Box<Paused>);

pub(super) struct Paused {
    pub request: Request,
    pub question: Arc<Question>,
    pub snapshot: Snapshot,
    pub now: i64,
    pub course: Box<Course>,
}

impl Search {
    /// How many states it has reached.
    pub fn states(&self) -> u64 {
        self.0.course.states()
    }
}

/// How far a search has come. Its buffers serve one search after another.
#[derive(Default)]
pub(super) struct Course {
    pub outset: Outset,
    scratch: Scratch,
    blind: Space,
    informed: Space,
    guide: Guide,
    shares: Shares,
    /// The blind search has used up its states or its memory.
    is_blind_full: bool,
    has_begun: bool,
    work: u64,
    /// How many bytes the task has grown by in this search.
    growth: usize,
}

#[derive(Default)]
enum Guide {
    #[default]
    NotYet,
    Exploring(Box<Relaxation>),
    Ready(Box<Landmarks>),
    /// There will be no informed search, or it is over.
    Gone,
}

impl Course {
    pub fn begin(&mut self, ends: &Ends, optimise: bool) {
        self.scratch.clear();
        self.blind.begin(ends, false);
        self.guide = if optimise { Guide::NotYet } else { Guide::Gone };
        (self.shares, self.work, self.growth) = (Shares::default(), 0, 0);
        (self.is_blind_full, self.has_begun) = (false, false);
    }

    fn informed(&self) -> Option<&Space> {
        matches!(self.guide, Guide::Ready(_)).then_some(&self.informed)
    }

    fn states(&self) -> u64 {
        self.blind.len().max(self.informed().map_or(0, Space::len)) as u64
    }

    pub fn bytes(&self) -> usize {
        self.blind.bytes() + self.informed.bytes()
    }

    /// Searches until there is an answer, or until `budget` is spent.
    pub fn advance(
        &mut self,
        prover: &mut Prover,
        task: &mut Task,
        request: &Request,
        ends: &Ends,
        budget: Option<u64>,
    ) -> Result<Option<Result<Plan, NoPlan>>, Fault> {
        if !self.has_begun {
            self.outset.stamps.extend(task.stamps(prover.machine));
        }
        task.align(prover.machine, &request.actor, &self.outset);
        let limits = &prover.machine.limits;
        let most_work =
            limits.search_states.saturating_mul(WORK_FOR_A_STATE).saturating_add(limits.turn_work);
        let (start, size, memory) = (prover.machine.work(), task.bytes(), self.memory(prover));
        let work_left = most_work.saturating_sub(self.work);

        let mut scratch = std::mem::take(&mut self.scratch);
        let mut walker = Walker::new(prover, task, request, &mut scratch);
        walker.deadline = start.saturating_add(budget.map_or(work_left, |own| own.min(work_left)));
        walker.ceiling = size.saturating_add(memory.saturating_sub(self.growth));
        let answer = self.take_turns(&mut walker, ends);
        let finished = walker.finish();
        self.scratch = scratch;

        self.work += prover.machine.work() - start;
        self.growth += task.bytes().saturating_sub(size);
        Ok(finished.and(answer)?.or((self.work >= most_work).then_some(Err(NoPlan::Limit))))
    }

    /// The bytes that the states may take, and that the task may grow by.
    fn memory(&self, prover: &Prover) -> usize {
        // States are addressed by 32 bits.
        prover.machine.limits.memory_bytes.min(u32::MAX.into()) as usize
    }

    fn take_turns(
        &mut self,
        walker: &mut Walker,
        ends: &Ends,
    ) -> Result<Option<Result<Plan, NoPlan>>, Fault> {
        if !std::mem::replace(&mut self.has_begun, true)
            && ends.goal.map_or(Ok(false), |goal| walker.is_met(goal))?
        {
            return Ok(Some(Ok(Plan { steps: Vec::new(), cost: 0.0 })));
        }
        loop {
            let work_left = walker.deadline.saturating_sub(walker.prover.machine.work());
            (walker.effort, walker.stop) =
                (0, SLICE.min(work_left.saturating_mul(EFFORT_FOR_WORK)));
            let has_guide = !matches!(self.guide, Guide::Gone);
            let is_informed = has_guide && (self.shares.is_informed_due() || self.is_blind_full);
            let outcome = match &mut self.guide {
                _ if is_informed => self.advance_informed(walker, ends)?,
                Guide::Ready(landmarks) => self.blind.advance(walker, ends, Some(landmarks))?,
                _ => self.blind.advance(walker, ends, None)?,
            };
            if is_informed {
                self.shares.note_informed(walker.effort);
            } else {
                let rival = self.informed().map(|informed| informed.bound);
                self.shares.note_blind(walker.effort, self.blind.bound, rival);
            }
            walker.prover.charge(walker.effort / EFFORT_FOR_WORK + 1)?;
            match outcome {
                Outcome::Solved => {
                    let space = if is_informed { &self.informed } else { &self.blind };
                    return Ok(Some(Ok(plan(walker, space))));
                }
                Outcome::Exhausted => return Ok(Some(Err(NoPlan::Impossible))),
                Outcome::Full if is_informed => self.guide = Guide::Gone,
                Outcome::Full => self.is_blind_full = true,
                Outcome::Unfinished => {}
            }
            if self.has_run_out(walker)? {
                return Ok(Some(Err(NoPlan::Limit)));
            } else if walker.prover.machine.work() >= walker.deadline {
                return Ok(None);
            }
        }
    }

    /// Whether neither search may go on.
    fn has_run_out(&mut self, walker: &Walker) -> Result<bool, Fault> {
        let memory = self.memory(walker.prover);
        match &self.guide {
            Guide::Ready(own) if self.informed.bytes() + own.bytes() > memory / 2 => {
                self.guide = Guide::Gone
            }
            Guide::Ready(_) if self.blind.bytes() > memory / 2 => self.is_blind_full = true,
            _ => {}
        }
        let is_alone = matches!(self.guide, Guide::Gone);
        let has_states = self.blind.len() as u64 <= walker.prover.machine.limits.search_states;
        if self.blind.bytes() > memory || (is_alone && self.is_blind_full && has_states) {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        Ok(is_alone && self.is_blind_full)
    }

    fn advance_informed(&mut self, walker: &mut Walker, ends: &Ends) -> Result<Outcome, Fault> {
        match &mut self.guide {
            Guide::Ready(landmarks) => return self.informed.advance(walker, ends, Some(landmarks)),
            Guide::Exploring(relaxation) => match relaxation.advance(walker, ends)? {
                Relaxed::Unfinished => {}
                Relaxed::Useless => self.guide = Guide::Gone,
                Relaxed::Done(problem) => {
                    let graph = Graph::new(problem, walker)?;
                    // The blind search's states are mostly ones that it need never have reached.
                    if graph.is_narrow {
                        self.blind.begin(ends, false);
                        self.shares.restart();
                        self.is_blind_full = false;
                    }
                    self.guide = Guide::Ready(Box::new(Landmarks::new(graph)));
                    self.informed.begin(ends, true);
                }
            },
            _ => self.guide = Guide::Exploring(Box::new(Relaxation::new(walker.task, ends))),
        }
        Ok(Outcome::Unfinished)
    }
}

fn plan(walker: &mut Walker, space: &Space) -> Plan {
    let (program, actor) = (walker.prover.program, &walker.request.actor);
    let mut steps = Vec::with_capacity(space.path().count());
    steps.extend(space.path().map(|operator| walker.task.step(program, operator, actor)));
    steps.reverse();
    Plan { cost: steps.iter().fold(0.0, |sum, step| sum + step.cost), steps }
}
