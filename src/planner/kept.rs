//! What a planner keeps from one search to the next, in bounded memory. No plan depends on it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::analysis::{Analysis, Domain, Trust};
use super::failures::Failures;
use super::ground::Task;
use super::marks::Cast;
use super::prover::{Prover, is_surprise};
use super::question::{self, Lookup, Question, Questions};
use super::request::{NoPlan, Plan, Request};
use super::scrap::Scrap;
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
    caches: [Cache; 3],
    discarded: Vec<Arc<Mutex<Grounding>>>,
    pub scrap: Scrap,
    pub failures: Failures,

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
struct Cache {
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

/// How far one search has come.
pub(super) enum Stage {
    Preparing(Preparation),
    Searching(Setting),
}

/// A search that has yet to find what is relevant to it.
pub(super) struct Preparation {
    grounding: Arc<Mutex<Grounding>>,
    lookup: Lookup,
    cast: Cast,
    trust: Trust,
    serial: u64,
    /// The [`Kept::rules_generation`] of the analysis that it works with.
    rules_generation: Option<u64>,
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
        let most = usize::try_from(machine.limits.memory_bytes / 2).unwrap_or(usize::MAX);
        let room = self.room.max(FIRST_ROOM).min(most);
        let is_full = self.bytes > room;
        if is_full && self.uses < FAIR_USE {
            self.room = 2 * self.bytes;
        }
        if is_stale || is_full || !optimise {
            // One discarded cache is freed slowly. More would hold too much memory.
            self.discarded.clear();
            for cache in &mut self.caches {
                self.discarded.extend(cache.shared.take());
                self.discarded.extend(std::mem::take(&mut cache.private).into_values());
            }
            (self.bytes, self.uses) = (0, 0);
        }
        if is_stale {
            for trust in [Trust::Full, Trust::Some, Trust::None] {
                self.caches[trust as usize].analysis = Analysis::new(trust);
            }
            (self.rules_generation, self.trust) = (generation, trust);
            self.failures = Failures::default();
        }
    }

    /// Whether the rules are as they were when it was last reviewed.
    pub fn is_current(&self, machine: &Machine) -> bool {
        self.rules_generation == Some(machine.rules_generation())
    }

    /// The analysis with which a search starts.
    pub fn analysis(&mut self) -> &mut Analysis {
        &mut self.caches[self.trust as usize].analysis
    }

    pub fn begin(&mut self, prover: &mut Prover, request: &Request) -> Result<Stage, Fault> {
        question::check(prover, request)?;
        let is_shared = self.trust == Trust::Full && question::may_share(prover, request);
        self.begin_with(self.trust, is_shared, prover, request)
    }

    fn begin_with(
        &mut self,
        trust: Trust,
        is_shared: bool,
        prover: &mut Prover,
        request: &Request,
    ) -> Result<Stage, Fault> {
        let Cache { shared, private, .. } = &mut self.caches[trust as usize];
        let grounding = match is_shared {
            true => shared.get_or_insert_default().clone(),
            false => private.entry(request.actor.clone()).or_default().clone(),
        };
        (self.searches, self.uses) = (self.searches + 1, self.uses + 1);
        let (cast, serial) = (Cast { actor: request.actor.clone(), is_shared }, self.searches);
        let lookup = lock(&grounding).questions.look_up(prover, &cast, request)?;
        let rules_generation = self.rules_generation;
        Ok(Stage::Preparing(Preparation {
            grounding,
            lookup,
            cast,
            trust,
            serial,
            rules_generation,
        }))
    }

    /// Searches until there is an answer, or until the work counter reads `deadline`.
    pub fn advance(
        &mut self,
        prover: &mut Prover,
        (stage, course): (&mut Stage, &mut Course),
        request: &Request,
        deadline: u64,
    ) -> Result<Option<Result<Plan, NoPlan>>, Fault> {
        loop {
            let Some(setting) = self.prepare(prover, (stage, course), request, deadline)? else {
                return Ok(None);
            };
            let mut own = lock(&setting.grounding);
            let size = own.bytes();
            let answer = course.advance(prover, &mut own.task, request, setting, deadline);
            let growth = own.bytes().saturating_sub(size);
            drop(own);
            self.bytes += growth;
            self.shed(64 + growth / 64);
            match answer {
                Err(fault) if is_surprise(&fault) && setting.trust != Trust::None => {
                    *stage = self.begin_with(warier(setting.trust), false, prover, request)?;
                }
                other => return other,
            }
        }
    }

    /// Goes on until the search itself can begin, or until the work counter reads `deadline`.
    pub fn prepare<'s>(
        &mut self,
        prover: &mut Prover,
        (stage, course): (&'s mut Stage, &mut Course),
        request: &Request,
        mut deadline: u64,
    ) -> Result<Option<&'s Setting>, Fault> {
        while let Stage::Preparing(preparation) = stage {
            let Preparation { grounding, lookup, cast, trust, serial, .. } = preparation;
            if preparation.rules_generation != self.rules_generation {
                // It may not pause again, or rules that keep changing would keep it from ending.
                (*stage, deadline) = (self.begin(prover, request)?, u64::MAX);
                continue;
            }
            let (analysis, mut own) = (&mut self.caches[*trust as usize].analysis, lock(grounding));
            let (size, Grounding { task, questions }) = (own.bytes(), &mut *own);
            task.calls.serial = *serial;
            let question = questions.advance(lookup, (analysis, prover), (task, cast), deadline);
            self.bytes += own.bytes() - size;
            drop(own);
            *stage = match question {
                Ok(None) => return Ok(None),
                Ok(Some(question)) if cast.is_shared && question.relevance.names(&cast.actor) => {
                    self.begin_with(*trust, false, prover, request)?
                }
                Ok(Some(question)) => {
                    let values =
                        |&own| Ok((own, analysis.domains.values(prover, own, &request.target)?));
                    let domains =
                        question.domains.iter().map(values).collect::<Result<_, Fault>>()?;
                    course.begin(&question, request.most_cost, *trust != Trust::None);
                    let (grounding, cast) = (grounding.clone(), cast.clone());
                    let (trust, serial) = (*trust, *serial);
                    Stage::Searching(Setting { grounding, question, cast, trust, serial, domains })
                }
                Err(fault) if is_surprise(&fault) && *trust != Trust::None => {
                    self.begin_with(warier(*trust), false, prover, request)?
                }
                Err(fault) => return Err(fault),
            };
        }
        Ok(if let Stage::Searching(setting) = stage { Some(setting) } else { None })
    }

    /// Frees a little of what was discarded, as dropping it all at once could make a tick late. The
    /// old cache shrinks faster than the new one grows.
    fn shed(&mut self, count: usize) {
        let emptied = self.discarded.pop_if(|own| {
            Arc::strong_count(own) > 1 || {
                let Grounding { task, questions } = &mut *lock(own);
                !(questions.shed(count) || task.shed(count))
            }
        });
        if let Some(Ok(own)) = emptied.and_then(Arc::into_inner).map(Mutex::into_inner) {
            own.task.scrap(&mut self.scrap);
        }
    }

    pub fn recycle(&mut self, mut course: Box<Course>) {
        course.end(&mut self.scrap);
        let unwanted =
            if course.bytes() <= LARGEST_SPARE { self.spare.replace(course) } else { Some(course) };
        if let Some(course) = unwanted {
            course.scrap(&mut self.scrap);
        }
    }
}

fn warier(trust: Trust) -> Trust {
    if trust == Trust::Full { Trust::Some } else { Trust::None }
}
