//! What a planner keeps from one search to the next, in bounded memory. No plan depends on it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::analysis::{Analysis, Domain, Trust};
use super::failures::Failures;
use super::ground::Task;
use super::marks::Cast;
use super::prover::{Prover, is_surprise};
use super::question::{self, Question, Questions};
use super::request::{NoPlan, Plan, Request};
use super::search::Course;
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// Buffers larger than this are not kept for the next search.
const LARGEST_SPARE: usize = 64 << 20;
/// The bytes that tasks may take, until they prove to need more.
const FIRST_ROOM: usize = 32 << 20;
/// Tasks that are discarded before this many searches have had too little room.
const FAIR_USE: usize = 4_096;

#[derive(Default)]
pub(super) struct Kept {
    /// One for each degree of [`Trust`].
    shelves: [Shelf; 3],
    discarded: Vec<Arc<Mutex<Grounding>>>,
    pub failures: Failures,
    /// A good plan will do, whatever the program says.
    pub is_quick: bool,
    /// The trust with which a search starts.
    trust: Trust,
    /// About how much memory the tasks take, and how much they have been found to need.
    bytes: usize,
    room: usize,
    /// The searches since the tasks were last discarded.
    uses: usize,
    /// The machine's count of changes to rules, when the analysis began.
    rules_generation: Option<u64>,
    searches: u64,
    pub spare: Option<Box<Course>>,
}

#[derive(Default)]
struct Shelf {
    analysis: Analysis,
    shared: Option<Arc<Mutex<Grounding>>>,
    /// For actors that the stand-in cannot replace.
    private: FxHashMap<Term, Arc<Mutex<Grounding>>>,
}

#[derive(Default)]
struct Grounding {
    task: Task,
    questions: Questions,
}

/// What one search works with.
pub(super) struct Setting {
    grounding: Arc<Mutex<Grounding>>,
    pub question: Arc<Question>,
    pub cast: Cast,
    trust: Trust,
    /// Tells this search from every other of its planner.
    pub serial: u64,
    /// The values for free arguments, as they were when it began.
    pub domains: Vec<(Domain, Arc<[Term]>)>,
}

/// A task is shared only within one world, so nothing ever waits for it.
fn lock(grounding: &Mutex<Grounding>) -> MutexGuard<'_, Grounding> {
    grounding.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Grounding {
    fn bytes(&self) -> usize {
        self.task.bytes() + self.questions.bytes
    }
}

impl Kept {
    /// Discards what is out of date or takes too much room.
    pub fn review(&mut self, machine: &Machine, optimise: bool) {
        let trust = if optimise { Trust::Full } else { Trust::None };
        let generation = Some(machine.rules_generation());
        let is_stale = (generation, trust) != (self.rules_generation, self.trust);
        let room = self.room.max(FIRST_ROOM).min((machine.limits.memory_bytes / 2) as usize);
        let is_full = self.bytes > room;
        if is_full && self.uses < FAIR_USE {
            self.room = 2 * self.bytes;
        }
        if is_stale || is_full || !optimise {
            // One discarded cache is freed slowly. More would hold too much memory.
            self.discarded.clear();
            for shelf in &mut self.shelves {
                self.discarded.extend(shelf.shared.take());
                self.discarded.extend(std::mem::take(&mut shelf.private).into_values());
            }
            (self.bytes, self.uses) = (0, 0);
        }
        if is_stale {
            for trust in [Trust::Full, Trust::Some, Trust::None] {
                self.shelves[trust as usize].analysis = Analysis::new(trust);
            }
            (self.rules_generation, self.trust) = (generation, trust);
            self.failures = Failures::default();
        }
    }

    /// The analysis with which a search starts.
    pub fn analysis(&mut self) -> &mut Analysis {
        &mut self.shelves[self.trust as usize].analysis
    }

    pub fn begin(
        &mut self,
        prover: &mut Prover,
        request: &Request,
        course: &mut Course,
    ) -> Result<Setting, Fault> {
        question::check(prover, request)?;
        self.begin_with(self.trust, prover, request, course)
    }

    fn begin_with(
        &mut self,
        trust: Trust,
        prover: &mut Prover,
        request: &Request,
        course: &mut Course,
    ) -> Result<Setting, Fault> {
        let is_shared = trust == Trust::Full && question::may_share(prover, request);
        let mut setting = self.setting(trust, is_shared, prover, request)?;
        if is_shared && setting.question.relevance.names(&request.actor) {
            setting = self.setting(trust, false, prover, request)?;
        }
        let trust = setting.trust;
        let domains = &mut self.shelves[trust as usize].analysis.domains;
        for &domain in &setting.question.domains {
            setting.domains.push((domain, domains.values(prover, domain, &request.target)?));
        }
        let is_quick = self.is_quick || prover.program.plans_quickly;
        course.begin(&setting.question, request.most_cost, trust != Trust::None, is_quick);
        Ok(setting)
    }

    fn setting(
        &mut self,
        trust: Trust,
        is_shared: bool,
        prover: &mut Prover,
        request: &Request,
    ) -> Result<Setting, Fault> {
        let Shelf { analysis, shared, private } = &mut self.shelves[trust as usize];
        let grounding = match is_shared {
            true => shared.get_or_insert_default().clone(),
            false => private.entry(request.actor.clone()).or_default().clone(),
        };
        (self.searches, self.uses) = (self.searches + 1, self.uses + 1);
        let (cast, serial) = (Cast { actor: request.actor.clone(), is_shared }, self.searches);
        let mut own = lock(&grounding);
        let (size, Grounding { task, questions }) = (own.bytes(), &mut *own);
        task.calls.serial = serial;
        let question = questions.get(analysis, prover, (task, &cast), request);
        self.bytes += own.bytes() - size;
        drop(own);
        match question {
            Err(fault) if is_surprise(&fault) && trust != Trust::None => {
                self.setting(warier(trust), false, prover, request)
            }
            _ => Ok(Setting {
                grounding,
                question: question?,
                cast,
                trust,
                serial,
                domains: Vec::new(),
            }),
        }
    }

    /// Searches until there is an answer, or until `budget` is spent.
    pub fn advance(
        &mut self,
        prover: &mut Prover,
        setting: &mut Setting,
        request: &Request,
        course: &mut Course,
        budget: Option<u64>,
    ) -> Result<Option<Result<Plan, NoPlan>>, Fault> {
        let mut own = lock(&setting.grounding);
        let size = own.bytes();
        let answer = course.advance(prover, &mut own.task, request, setting, budget);
        let growth = own.bytes().saturating_sub(size);
        drop(own);
        self.bytes += growth;
        self.shed(64 + growth / 64);
        match answer {
            Err(fault) if is_surprise(&fault) && setting.trust != Trust::None => {
                *setting = self.begin_with(warier(setting.trust), prover, request, course)?;
                self.advance(prover, setting, request, course, budget)
            }
            other => other,
        }
    }

    /// Frees a little of what was discarded, as dropping it all at once could make a tick late. The
    /// old cache shrinks faster than the new one grows.
    fn shed(&mut self, count: usize) {
        self.discarded.pop_if(|own| {
            Arc::strong_count(own) > 1 || {
                let Grounding { task, questions } = &mut *lock(own);
                !(questions.shed(count) || task.shed(count))
            }
        });
    }

    pub fn recycle(&mut self, mut course: Box<Course>) {
        course.end();
        if course.bytes() <= LARGEST_SPARE {
            self.spare = Some(course);
        }
    }
}

fn warier(trust: Trust) -> Trust {
    if trust == Trust::Full { Trust::Some } else { Trust::None }
}
