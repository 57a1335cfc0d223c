//! Turning a request into a task and the nodes that end a plan, and keeping both for the next time.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::analysis::{Analysis, Code, Domain, Relevance, Sense, mentions, places};
use super::bindings::{self, Bindings};
use super::ground::{NodeId, Task};
use super::prover::Prover;
use super::request::{Request, Target, as_goal, protected_conditions};
use super::table::Table;
use crate::program::Action;
use crate::solver::Fault;
use crate::term::{Term, mix};

/// About how many bytes a question takes, apart from its task.
const BYTES_FOR_A_QUESTION: usize = 512;
/// Requests larger than this are not searched for mentions of the actor.
const LARGEST_SHARED: u32 = 256;

/// All of a request that can be worked out without looking at the facts.
pub(super) struct Question {
    task: Arc<Mutex<Task>>,
    pub ends: Ends,
    /// The domains that free arguments take their values from.
    pub domains: Vec<Domain>,
}

/// What a plan must come to, and keep to on the way.
#[derive(Clone)]
pub(super) struct Ends {
    pub goal: Option<NodeId>,
    /// Where each declaration of the action that must come last starts, last first.
    pub last_actions: Vec<NodeId>,
    pub protected: Vec<NodeId>,
    /// Some protected condition is more than one fact, so an action can help to keep it.
    pub is_protection_compound: bool,
    /// No plan from a state where the goal is unmet costs less.
    pub least_cost: f64,
}

impl Question {
    pub fn task(&self) -> MutexGuard<'_, Task> {
        lock(&self.task)
    }
}

/// A task is shared only within one world, so nothing ever waits for it.
fn lock(task: &Mutex<Task>) -> MutexGuard<'_, Task> {
    task.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An actor, a target and a protected list.
type Key = (Term, Target, Term);

/// The questions that have been asked, and their tasks.
#[derive(Default)]
pub(super) struct Questions {
    asked: Table<(Key, Arc<Question>)>,
    /// Questions that are the same whoever asks, with a stand-in for the actor.
    common: FxHashMap<(Target, Term, Arc<Relevance>), Arc<Question>>,
    tasks: FxHashMap<Arc<Relevance>, Arc<Mutex<Task>>>,
    /// About how much memory all this takes.
    pub bytes: usize,
    pub searches: usize,
}

impl Questions {
    pub fn get(
        &mut self,
        analysis: &mut Analysis,
        prover: &mut Prover,
        request: &Request,
    ) -> Result<Arc<Question>, Fault> {
        let Request { actor, target, protected, .. } = request;
        let hash = [actor, target.term(), protected].map(Term::fingerprint).into_iter().fold(0, mix)
            as u32;
        let is_same =
            |(key, _): &(Key, _)| key.0 == *actor && key.1 == *target && key.2 == *protected;
        if let Some(known) = self.asked.find(hash, is_same) {
            return Ok(self.asked[known].1.clone());
        }
        check(prover, request)?;
        let question = match self.shared(analysis, prover, request)? {
            Some(question) => question,
            None => {
                let parts = Parts::new(analysis, prover, actor, None, target, protected)?;
                self.ground(analysis, prover, parts, None)?
            }
        };
        self.bytes += BYTES_FOR_A_QUESTION;
        self.asked
            .push(hash, ((actor.clone(), target.clone(), protected.clone()), question.clone()));
        Ok(question)
    }

    /// The question with a stand-in for the actor, if the actor only picks out its own facts.
    fn shared(
        &mut self,
        analysis: &mut Analysis,
        prover: &mut Prover,
        request: &Request,
    ) -> Result<Option<Arc<Question>>, Fault> {
        let Request { actor, target, protected, .. } = request;
        let is_own = match target {
            Target::Goals(_) => true,
            Target::Action(action) => places(action, actor) == Some(1),
        };
        if !analysis.optimise
            || !is_own
            || target.term().size().max(protected.size()) > LARGEST_SHARED
        {
            return Ok(None);
        }
        let stand_in = Term::string("\0actor");
        let conceal = |term: &Term| replaced(term, actor, &stand_in);
        let (target, protected) = (target.map(conceal), conceal(protected));
        let parts = Parts::new(analysis, prover, actor, Some(&stand_in), &target, &protected)?;
        if parts.relevance.places.is_none() || !parts.is_anonymous {
            return Ok(None);
        }
        let key = (target, protected, parts.relevance.clone());
        if let Some(question) = self.common.get(&key) {
            return Ok(Some(question.clone()));
        }
        let question = self.ground(analysis, prover, parts, Some(stand_in))?;
        self.common.insert(key, question.clone());
        Ok(Some(question))
    }

    fn ground(
        &mut self,
        analysis: &mut Analysis,
        prover: &mut Prover,
        parts: Parts,
        stand_in: Option<Term>,
    ) -> Result<Arc<Question>, Fault> {
        let Parts { goal, last_actions, protected, relevance, .. } = parts;
        let shared = match self.tasks.get(&relevance) {
            Some(task) => task.clone(),
            None => {
                let task = Task::new(analysis, prover, relevance.clone(), stand_in)?;
                self.bytes += task.bytes();
                self.tasks.entry(relevance.clone()).or_insert(Arc::new(Mutex::new(task))).clone()
            }
        };
        let mut roots = Vec::new();
        for root in &relevance.roots {
            roots.push((analysis.action(prover, root.declaration)?, root.bindings.clone()));
        }
        let mut domains: Vec<Domain> =
            roots.iter().chain(&last_actions).flat_map(domains_of).collect();
        domains.sort_unstable();
        domains.dedup();
        let closing = if goal.is_some() { &roots } else { &last_actions };
        let costs = closing.iter().filter_map(|(code, _)| code.declaration);
        let costs =
            costs.map(|declaration| least_cost(&prover.program.actions[declaration as usize]));

        let mut task = lock(&shared);
        let size = task.bytes();
        let mut enter = |(code, known): &Entry| task.enter(prover.machine, code, known.clone());
        let ends = Ends {
            goal: goal.as_ref().map(&mut enter),
            last_actions: last_actions.iter().rev().map(&mut enter).collect(),
            protected: protected.iter().map(&mut enter).collect(),
            is_protection_compound: protected.iter().any(|(code, _)| {
                code.uses.unknown
                    || code.uses.literals.iter().any(|read| read.sense != Sense::WATCHED)
            }),
            least_cost: costs.reduce(f64::min).unwrap_or(0.0),
        };
        self.bytes += task.bytes() - size;
        drop(task);
        Ok(Arc::new(Question { task: shared, ends, domains }))
    }

    /// A hash for each task, which is the same whenever that task is made.
    pub fn task_hashes(&self) -> impl ExactSizeIterator<Item = u64> {
        self.tasks.keys().map(|relevance| FxBuildHasher.hash_one(relevance))
    }

    /// Frees a little of what is no longer used, and says whether any is left. Dropping it all at
    /// once could make a tick late.
    pub fn shed(&mut self, count: usize) -> bool {
        if self.asked.shed(count) {
            return true;
        }
        if self.common.extract_if(|_, _| true).take(count).count() > 0 {
            return true;
        }
        let Some((relevance, task)) = self.tasks.iter().next() else { return false };
        if Arc::strong_count(task) > 1 || !lock(task).shed(count) {
            self.tasks.remove(&relevance.clone());
        }
        true
    }
}

/// Code, and the values that it starts with.
type Entry = (Arc<Code>, Bindings);

/// The code of a request, and what is relevant to it.
struct Parts {
    goal: Option<Entry>,
    last_actions: Vec<Entry>,
    protected: Vec<Entry>,
    relevance: Arc<Relevance>,
    /// Every declaration of the last action accepts any actor.
    is_anonymous: bool,
}

impl Parts {
    fn new(
        analysis: &mut Analysis,
        prover: &mut Prover,
        actor: &Term,
        stand_in: Option<&Term>,
        target: &Target,
        protected: &Term,
    ) -> Result<Parts, Fault> {
        let mut condition = |written: &Term, is_protected| {
            let code = Code::condition(
                analysis,
                prover,
                &as_goal(written),
                stand_in.cloned(),
                is_protected,
            )?;
            let unbound = bindings::unbound(code.variables);
            Ok::<Entry, Fault>((Arc::new(code), unbound))
        };
        let protected = protected_conditions(protected).into_iter().map(|own| condition(own, true));
        let protected = protected.collect::<Result<Vec<_>, _>>()?;
        let (mut goal, mut last_actions, mut is_anonymous) = (None, Vec::new(), true);
        match target {
            Target::Goals(goals) => goal = Some(condition(goals, false)?),
            Target::Action(action) => {
                let (action, program) = (with_actor(action, actor), prover.program);
                for &declaration in declarations(prover, &action) {
                    let head = &program.actions[declaration as usize].head.term;
                    let (who, others) = (&head.args()[0], &head.args()[1..]);
                    is_anonymous &=
                        matches!(who, Term::Var(_)) && !others.iter().any(|arg| mentions(arg, who));
                    let code = analysis.action(prover, declaration)?;
                    last_actions.extend(
                        prover.unify(head, code.variables, &action)?.map(|known| (code, known)),
                    );
                }
            }
        }
        let ends: Vec<Entry> =
            goal.iter().chain(&last_actions).chain(&protected).cloned().collect();
        let mut relevance = Relevance::of(analysis, prover, actor, stand_in, &ends)?;
        if goal.is_none() && last_actions.is_empty() {
            relevance.roots.clear();
        }
        Ok(Parts { goal, last_actions, protected, relevance: Arc::new(relevance), is_anonymous })
    }
}

/// The declarations with the name and arity of `action`.
pub(super) fn declarations<'a>(prover: &Prover<'a>, action: &Term) -> &'a [u32] {
    action.functor().map_or(&[], |(name, arity)| prover.program.actions_named(name, arity))
}

/// `action`, done by `actor` unless it names someone.
pub(super) fn with_actor(action: &Term, actor: &Term) -> Term {
    match action.args().first() {
        Some(Term::Var(who)) => {
            bindings::apply(action, &smallvec::smallvec![(*who, actor.clone())])
        }
        _ => action.clone(),
    }
}

fn check(prover: &Prover, request: &Request) -> Result<(), Fault> {
    if !request.actor.is_ground() || matches!(request.target.term(), Term::Var(_)) {
        return Err(Fault::instantiation());
    }
    match &request.target {
        Target::Action(action) if declarations(prover, action).is_empty() => {
            let message = format!("no action is declared that matches {}", action.brief());
            let help = "try takes an action; for a condition, write achieve".to_owned();
            Err(Fault::script("unknown-action", message, help))
        }
        _ => Ok(()),
    }
}

fn domains_of((code, known): &Entry) -> impl Iterator<Item = Domain> {
    let unbound = code.free.iter().filter(|(variable, _)| !known[*variable as usize].is_ground());
    unbound.map(|(_, domain)| *domain)
}

fn least_cost(action: &Action) -> f64 {
    let price = action.prices().next();
    let cost = price.map_or(Some(1.0), |price| price.term.as_float());
    cost.filter(|cost| *cost > 0.0).unwrap_or(0.0)
}

/// `term`, which is small, with `new` for each argument at any depth that is `old`.
fn replaced(term: &Term, old: &Term, new: &Term) -> Term {
    let Some((name, _)) = term.functor() else { return term.clone() };
    // The members of a list or a conjunction are goals, which are never the actor.
    let holds_goals = matches!(name.as_str(), "[|]" | "," | ";" | "->" | "not" | r"\+");
    let each =
        |arg: &Term| if arg == old && !holds_goals { new.clone() } else { replaced(arg, old, new) };
    Term::compound(name, term.args().iter().map(each))
}
