//! Turning a request into the nodes that start and end a plan, and keeping them for the next time.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::analysis::{
    Analysis, Code, Domain, Entry, Finder, Findings, Native, Purpose, Relevance,
};
use super::bindings;
use super::ground::{NodeId, Task};
use super::marks::{self, Cast};
use super::prover::{Prover, is_scripts};
use super::request::{Request, Target, as_goal, protected_conditions};
use crate::program::{Action, Argument, meta_arguments};
use crate::solver::{Fault, Kind, is_function};
use crate::term::{CONS, Term};

/// How many other actors' forms of a question are tried before a new one is made.
const MOST_FORMS: usize = 16;
/// Only this many of a request's goals are looked at for thresholds.
const MOST_THRESHOLDS: usize = 16;
/// A larger request is not shared.
const LARGEST_SHARED: u32 = 4_096;

/// All of a request that can be worked out without looking at the facts that actions change.
pub(super) struct Question {
    /// Tells its relevance from that of the other questions of its task.
    pub number: u32,
    pub relevance: Arc<Relevance>,
    target: Target,
    /// Where each relevant action starts, last first.
    pub roots: Vec<NodeId>,
    pub goal: Option<NodeId>,
    /// Where each declaration of the action that must come last starts, last first.
    pub last_actions: Vec<NodeId>,
    pub protected: Vec<NodeId>,
    /// Some protected condition is more than one fact, so an action can help to keep it.
    pub is_protection_compound: bool,
    /// No plan from a state where the goal is unmet costs less.
    pub least_cost: f64,
    /// The domains that free arguments take their values from.
    pub domains: Vec<Domain>,
    /// The task's groups of facts that it can come to.
    pub groups: Vec<u32>,
}

/// All of a request that bears on what is relevant to it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// As [`without_thresholds`] leaves it.
    target: Target,
    protected: Term,
    /// A bit for each of the first protected conditions that holds to begin with.
    held: u64,
    heeds_vetoes: bool,
}

/// The questions of one task.
#[derive(Default)]
pub(super) struct Questions {
    forms: FxHashMap<Key, Forms>,
    /// By its number, each question as it has been asked with other thresholds.
    variants: FxHashMap<(u32, Target), Arc<Question>>,
    count: u32,
    pub bytes: usize,
}

/// A question takes another form if fixed goals give an actor other answers.
#[derive(Default)]
struct Forms {
    latest: Vec<Arc<Question>>,
    /// Once there are several, the one that each actor had last.
    by_actor: FxHashMap<Term, Arc<Question>>,
}

/// A look for a request's question, which can pause.
pub(super) struct Lookup {
    key: Key,
    target: Target,
    /// The known forms that have yet to be ruled out, the next last.
    forms: SmallVec<[Arc<Question>; 2]>,
    /// How many of that one's fixed goals have been checked.
    checked: usize,
    /// The new question, once no known form will do.
    draft: Option<Box<NewQuestion>>,
}

/// The conditions and last actions of a question, and what has been found relevant to them so far.
struct NewQuestion {
    target: Target,
    goal: Option<Entry>,
    last_actions: Vec<Entry>,
    protected: Vec<Entry>,
    findings: Findings,
}

impl Questions {
    pub fn look_up(
        &self,
        prover: &mut Prover,
        cast: &Cast,
        request: &Request,
    ) -> Result<Lookup, Fault> {
        let target = request.target.map(|term| cast.conceal_arguments(term.clone()));
        let key = Key {
            target: target.map(|term| without_thresholds(prover, term, 0)),
            protected: cast.conceal(&request.protected),
            held: held(prover, &request.protected)?,
            heeds_vetoes: prover.heeds_vetoes,
        };
        let forms = self.forms.get(&key).into_iter();
        let forms = forms.flat_map(|own| own.latest.iter().chain(own.by_actor.get(&cast.actor)));
        Ok(Lookup { forms: forms.cloned().collect(), key, target, checked: 0, draft: None })
    }

    /// Goes on until it has the question, or until the work counter reads `deadline`.
    pub fn advance(
        &mut self,
        lookup: &mut Lookup,
        (analysis, prover): (&mut Analysis, &mut Prover),
        (task, cast): (&mut Task, &Cast),
        deadline: u64,
    ) -> Result<Option<Arc<Question>>, Fault> {
        let Lookup { key, target, forms, checked, draft } = lookup;
        while let Some(question) = forms.pop() {
            match question.relevance.is_current(
                prover,
                (&mut task.calls, cast),
                checked,
                deadline,
            )? {
                Some(true) => {
                    self.note_use(key, cast, &question);
                    if question.target == *target {
                        return Ok(Some(question));
                    }
                    let name = (question.number, target.clone());
                    if let Some(variant) = self.variants.get(&name) {
                        return Ok(Some(variant.clone()));
                    }
                    let draft = NewQuestion::new(analysis, prover, cast, key, target)?;
                    let relevance = question.relevance.clone();
                    let variant = Arc::new(Question::new(prover, task, &draft, relevance, name.0));
                    self.bytes += 512 + 4 * variant.roots.len();
                    self.variants.insert(name, variant.clone());
                    return Ok(Some(variant));
                }
                Some(false) => *checked = 0,
                None => {
                    forms.push(question);
                    return Ok(None);
                }
            }
        }
        let draft = match draft {
            Some(draft) => draft,
            None => draft.insert(Box::new(NewQuestion::new(analysis, prover, cast, key, target)?)),
        };
        let finder =
            Finder { analysis, prover, calls: &mut task.calls, cast, found: &mut draft.findings };
        let Some(relevance) = finder.find(deadline)? else { return Ok(None) };
        self.count += 1;
        self.bytes += relevance.bytes();
        let question = Arc::new(Question::new(prover, task, draft, relevance.into(), self.count));
        let latest = &mut self.forms.entry(key.clone()).or_default().latest;
        latest.drain(..latest.len().saturating_sub(MOST_FORMS - 1));
        latest.push(question.clone());
        self.note_use(key, cast, &question);
        Ok(Some(question))
    }

    fn note_use(&mut self, key: &Key, cast: &Cast, question: &Arc<Question>) {
        if let Some(forms) = self.forms.get_mut(key).filter(|forms| forms.latest.len() > 1)
            && forms.by_actor.insert(cast.actor.clone(), question.clone()).is_none()
        {
            self.bytes += 64;
        }
    }

    /// Frees a few that are no longer used, and says whether there were any.
    pub fn shed(&mut self, count: usize) -> bool {
        self.variants.extract_if(|_, _| true).take(count).count() > 0
            || self.forms.extract_if(|_, _| true).take(count.div_ceil(16)).count() > 0
    }
}

impl NewQuestion {
    fn new(
        analysis: &mut Analysis,
        prover: &mut Prover,
        cast: &Cast,
        Key { protected, held, .. }: &Key,
        target: &Target,
    ) -> Result<NewQuestion, Fault> {
        let mut condition = |written: &Term, purpose| {
            let actor = cast.is_shared.then(|| cast.name().clone());
            let code = Code::condition(analysis, prover, &as_goal(written), actor, purpose)?;
            let unbound = bindings::unbound(code.variables);
            Ok::<Entry, Fault>((Arc::new(code), unbound))
        };
        let purpose = |index: u32| {
            if held.unbounded_shr(index) & 1 == 1 { Purpose::Keep } else { Purpose::KeepOnceTrue }
        };
        let protected = (0..)
            .zip(protected_conditions(protected))
            .map(|(index, own)| condition(own, purpose(index)));
        let protected = protected.collect::<Result<Vec<_>, _>>()?;
        let (mut goal, mut last_actions, mut heads) = (None, Vec::new(), Vec::new());
        match target {
            Target::Goals(goals) => goal = Some(condition(goals, Purpose::Reach)?),
            Target::Action(action) => {
                let (action, program) = (with_actor(action, cast.name()), prover.program);
                for &declaration in declarations(prover, &action) {
                    let head = &program.actions[declaration as usize].head.term;
                    let code = analysis.action(prover, declaration)?;
                    last_actions.extend(
                        prover.unify(head, code.variables, &action)?.map(|known| (code, known)),
                    );
                    heads.push(head);
                }
                heads.push(target.term());
            }
        }
        let ends = goal.iter().chain(&last_actions).chain(&protected);
        let findings = Findings::new(analysis.trust, ends, &heads);
        Ok(NewQuestion { target: target.clone(), goal, last_actions, protected, findings })
    }
}

impl Question {
    fn new(
        prover: &Prover,
        task: &mut Task,
        NewQuestion { target, goal, last_actions, protected, .. }: &NewQuestion,
        relevance: Arc<Relevance>,
        number: u32,
    ) -> Question {
        let roots =
            if goal.is_none() && last_actions.is_empty() { &[][..] } else { &relevance.roots };

        let mut domains: Vec<Domain> =
            roots.iter().chain(last_actions).flat_map(domains_of).collect();
        domains.sort_unstable();
        domains.dedup();
        let closing = if goal.is_some() { roots } else { last_actions };
        let declarations = closing.iter().filter_map(|(code, _)| code.declaration);
        let costs = declarations.map(|own| least_cost(&prover.program.actions[own as usize]));
        let mut groups = Vec::new();
        let mut enter =
            |(code, known): &Entry| task.enter(prover, code, known.clone(), &mut groups);
        let (roots, goal) =
            (roots.iter().rev().map(&mut enter).collect(), goal.as_ref().map(&mut enter));
        let mut question = Question {
            number,
            target: target.clone(),
            roots,
            goal,
            last_actions: last_actions.iter().rev().map(&mut enter).collect(),
            protected: protected.iter().map(&mut enter).collect(),
            is_protection_compound: protected.iter().any(|(code, _)| !code.only_watches()),
            least_cost: costs.reduce(f64::min).unwrap_or(0.0),
            domains,
            groups,
            relevance,
        };
        question.groups.sort_unstable();
        question.groups.dedup();
        question
    }
}

/// `goals`, with 0 for each number that a quantity is compared with. The same actions are relevant to
/// `coins(abe) > 12` as to `coins(abe) > 13`, and a goal may have a new number each time.
fn without_thresholds(prover: &Prover, goals: &Term, depth: usize) -> Term {
    let is_quantity = |side: &Term| prover.machine.quantity_named(side).is_some();
    match goals.parts() {
        Some((name @ ("," | CONS), both @ [_, _])) if depth < MOST_THRESHOLDS => {
            Term::compound(name, both.iter().map(|own| without_thresholds(prover, own, depth + 1)))
        }
        Some((name, both))
            if matches!(Native::of(goals), Some(Native::Compare(_)))
                && both.iter().any(is_quantity) =>
        {
            let blank =
                |side: &Term| side.as_float().map_or_else(|| side.clone(), |_| Term::Int(0));
            Term::compound(name, both.iter().map(blank))
        }
        _ => goals.clone(),
    }
}

/// A bit for each of the first protected conditions that holds in the real world.
fn held(prover: &mut Prover, protected: &Term) -> Result<u64, Fault> {
    let mut bits = 0;
    for (index, condition) in (0..u64::BITS).zip(protected_conditions(protected)) {
        // A plain fact, which is the usual case, is spared its proof. Its bit stays 0, and that is
        // safe for any condition, as `KeepOnceTrue` makes at least as much relevant as `Keep`.
        let fact = if let Some(("not", [fact])) = condition.parts() { fact } else { condition };
        let predicate = fact
            .functor()
            .filter(|_| fact.is_ground())
            .map(|(name, arity)| prover.machine.predicate(name, arity));
        if predicate.is_some_and(|own| {
            prover.machine.kind(own) == Kind::Facts && !prover.machine.is_quantity(own)
        }) {
            continue;
        }
        match prover.holds(&as_goal(condition)) {
            Err(fault) if !is_scripts(&fault) => return Err(fault),
            answer => bits |= u64::from(answer.unwrap_or(false)) << index,
        }
    }
    Ok(bits)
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

pub(super) fn check(prover: &Prover, request: &Request) -> Result<(), Fault> {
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

/// Whether the stand-in can take the actor's place in `request`: the actor's name must be a value
/// there, and never a goal, a quantity or a sum.
pub(super) fn may_share(
    prover: &Prover,
    Request { actor, target, protected, .. }: &Request,
) -> bool {
    if actor.size() > super::calls::LARGEST_NAME
        || target.term().size().max(protected.size()) > LARGEST_SHARED
        || actor.functor().is_some_and(|(name, arity)| is_function(name, arity))
        || actor.is(crate::term::NIL, 0)
        || prover.machine.quantity_named(actor).is_some()
    {
        return false;
    }
    let mut goals: SmallVec<[&Term; 8]> = smallvec::smallvec![target.term(), protected];
    while let Some(goal) = goals.pop() {
        match goal.parts() {
            _ if goal == actor => return false,
            _ if !marks::mentions(goal, actor) => {}
            Some((CONS | ">>" | ":", args)) => goals.extend(args),
            Some((name, args)) => {
                let roles = meta_arguments(name, args.len()).into_iter().zip(args);
                goals.extend(roles.filter(|(role, _)| *role != Argument::Data).map(|(_, arg)| arg));
            }
            None => {}
        }
    }
    true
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
