//! What a planner keeps from one search to the next, in bounded memory. No plan depends on it.

use std::sync::Arc;

use super::Progress;
use super::analysis::Analysis;
use super::prover::Prover;
use super::question::{Question, Questions};
use super::request::{NoPlan, Plan, Request};
use super::search::Course;
use crate::solver::{Fault, Machine};

/// Buffers larger than this are not kept for the next search.
const LARGEST_SPARE: usize = 64 << 20;
/// The bytes that questions and tasks may take, until they prove to need more.
const FIRST_ROOM: usize = 16 << 20;
const REMEMBERED_TASKS: usize = 4_096;
/// A task has been worth its grounding after this many searches.
const FAIR_USE: usize = 64;

#[derive(Default)]
pub(super) struct Kept {
    pub analysis: Analysis,
    questions: Questions,
    discarded: Option<Questions>,
    /// The bytes that `questions` has been found to need.
    room: usize,
    /// The hashes of some tasks that have been discarded.
    discarded_tasks: Vec<u64>,
    /// The machine's count of changes to rules, when the analysis began.
    rules_generation: u64,
    searches: u64,
    pub spare: Option<Box<Course>>,
}

impl Kept {
    /// Discards what is out of date or takes too much room.
    pub fn review(&mut self, machine: &Machine, optimise: bool) {
        let generation = machine.rules_generation();
        let is_stale = generation != self.rules_generation || optimise != self.analysis.optimise;
        if is_stale {
            (self.analysis, self.rules_generation) = (Analysis::new(optimise), generation);
        }
        let room = self.room.max(FIRST_ROOM).min((machine.limits.memory_bytes / 2) as usize);
        let is_full = self.questions.bytes > room;
        if is_full && self.is_cramped() {
            self.room = 2 * self.questions.bytes;
        }
        if (is_stale || is_full || !optimise) && self.questions.bytes > 0 {
            // One discarded cache is freed slowly. More would hold too much memory.
            self.discarded = Some(std::mem::take(&mut self.questions));
        }
    }

    /// Whether the full cache is one task, or mostly tasks that were discarded before, and has had
    /// little use. If not, it has filled with what will never be wanted again, and room is no help.
    fn is_cramped(&mut self) -> bool {
        self.discarded_tasks.resize(REMEMBERED_TASKS, 0);
        let hashes = self.questions.task_hashes();
        let (count, mut returned) = (hashes.len(), 0);
        for hash in hashes {
            let slot = &mut self.discarded_tasks[hash as usize % REMEMBERED_TASKS];
            returned += usize::from(std::mem::replace(slot, hash) == hash);
        }
        (count == 1 || 4 * returned > count) && self.questions.searches < FAIR_USE * count
    }

    pub fn begin(
        &mut self,
        prover: &mut Prover,
        request: &Request,
        course: &mut Course,
    ) -> Result<Arc<Question>, Fault> {
        let question = self.questions.get(&mut self.analysis, prover, request)?;
        course.begin(&question.ends, self.analysis.optimise);
        self.searches += 1;
        self.questions.searches += 1;
        course.outset.serial = self.searches;
        course.outset.stamps.clear();
        course.outset.domains.clear();
        for &domain in &question.domains {
            let values = self.analysis.domains.values(prover, domain, &request.target)?;
            course.outset.domains.push((domain, values));
        }
        Ok(question)
    }

    pub fn advance(
        &mut self,
        prover: &mut Prover,
        question: &Question,
        request: &Request,
        course: &mut Course,
        budget: Option<u64>,
    ) -> Result<Option<Result<Plan, NoPlan>>, Fault> {
        let mut task = question.task();
        let size = task.bytes();
        let answer = course.advance(prover, &mut task, request, &question.ends, budget);
        let growth = task.bytes().saturating_sub(size);
        drop(task);
        self.questions.bytes += growth;
        // The old cache shrinks faster than the new one grows.
        self.discarded.take_if(|discarded| !discarded.shed(64 + growth / 64));
        answer
    }

    pub fn conclude(&mut self, answer: Result<Plan, NoPlan>, course: Box<Course>) -> Progress {
        self.recycle(course);
        answer.map_or_else(Progress::Failed, Progress::Found)
    }

    pub fn recycle(&mut self, course: Box<Course>) {
        if course.bytes() <= LARGEST_SPARE {
            self.spare = Some(course);
        }
    }
}
