//! A strand: one thread of steps, with its place in them and the values of its variables.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lane::{ForkId, Lane};
use super::parties::Party;
use super::symptoms::StrandSymptoms;
use crate::agent::Ticket;
use crate::diagnostic::Span;
use crate::planner::{self, Explanation, Request, Search, Target};
use crate::program::{Body, KEEPS, Program, Step, StepKind, WITH};
use crate::solver::{Bindings, Fault, Machine, Moment, Watch};
use crate::term::{Term, prefetch};

pub(in crate::agent) struct Strand {
    /// The script that is running, and the step that it has reached.
    pub scope: Scope,
    pub at: u32,
    pub doing: Doing,
    pub running: Option<Box<Running>>,
    /// The last action that a `do` started, or that the game finished, with its results. Its term
    /// serves again if the next is the same.
    pub last_action: Term,
    /// Its place in line, while an action waits for a claim.
    pub place: Option<u64>,
    /// The constructs that the step is inside, outermost first.
    pub frames: Vec<Frame>,
    /// A scope for each [`Inside::Call`] among the frames.
    pub callers: Callers,
    /// A guard for each [`Inside::Guard`], apart so that checking them does not walk the frames.
    pub guards: Vec<Guard>,
    /// Moves whenever the strand uses a turn, which is how a pass knows that it has.
    pub turns: u32,
    pub lane: Lane,
    /// It is a branch, and a construct around it will take its failure.
    pub is_caught: bool,
    /// Without this, it is inside no `with`.
    pub may_lead: bool,
    pub symptoms: StrandSymptoms,
}

/// One run of a script, or of a plan that was a variable's value.
#[derive(Clone)]
pub(in crate::agent) struct Scope {
    pub body: Arc<Body>,
    pub bindings: Bindings,
    /// Variables of the caller, each with what it becomes if this run succeeds.
    pub results: Vec<(u32, Term)>,
    /// The call that it answers and where that is written, for explanations.
    pub call: Option<(Term, Span)>,
}

/// The scopes that wait for a call to end, outermost first.
#[derive(Default)]
pub(in crate::agent) struct Callers {
    /// After those that wait come a few that have ended, whose memory the next calls use.
    scopes: Vec<Scope>,
    waiting: usize,
}

/// How far the present step has got.
pub(in crate::agent) enum Doing {
    /// It has not begun.
    Nothing,
    /// A `do` has been reached. Its action may be running.
    Acting,
    SleepingUntil(i64),
    /// With what the condition read, if it has been tested since the strand was made or loaded.
    Waiting(Option<Box<Watch>>),
    Pursuing(Box<Pursuit>),
    Seeking(Box<Seeking>),
    Forking(Box<Fork>),
    /// An enlisted NPC has been given a plan, as its branch with this number.
    Asking(Box<(Term, u64)>),
}

/// An action that has started and not yet ended.
pub(in crate::agent) struct Running {
    /// An index into the program's actions.
    pub declaration: u32,
    /// An action of one turn may have [`Running::NO_ACTION`] here, if nothing asks for its term.
    pub action: Term,
    /// The values of the last proof of `needs`.
    pub bindings: Bindings,
    /// An edit to the declaration leaves it with no values, and `needs` must find new ones.
    pub has_values: bool,
    /// How many more turns it takes, unless the game runs it.
    pub turns_left: i64,
    pub ticket: Option<Ticket>,
    pub resources: Vec<Term>,
}

/// The game's answers during one search, in which they count as unchanging.
pub(in crate::agent) type HostAnswers = FxHashMap<Term, Vec<Term>>;

/// An `achieve` or a `try` in progress.
pub(in crate::agent) struct Pursuit {
    pub request: Request,
    /// The plan, whose action `next` is running or comes next. None is left if there is no plan.
    pub plan: Arc<[planner::Step]>,
    pub next: usize,
    /// A quick search made the plan, and a cheaper one may exist.
    pub is_unproven: bool,
    /// What the rest of the plan rests on, if it is known to work.
    pub watch: Option<Watch>,
    /// Whether each action's real effects bear on the plan just as they were imagined to. They may
    /// not where a `hide` or a `veto` had a say, as those are judged in the present.
    pub is_foreseen: bool,
    /// A search that a budget has paused, with what the game has told it.
    pub search: Option<(Search, HostAnswers)>,
    /// Its last run stopped for want of a budget.
    pub awaits_search: bool,
    /// An action whose `keeps` has just failed, which the next plan does without if it can.
    pub avoided: Option<Term>,
    /// The cost of the cheapest plan so far, and how many plans have followed it.
    pub lowest: Option<f64>,
    pub replans: u32,
}

/// A `seek` in progress.
#[derive(Default)]
pub(in crate::agent) struct Seeking {
    /// How many actions it has started.
    pub actions: u32,
    /// Actions that failed although the NPC saw nothing wrong with them.
    pub excluded: Vec<Term>,
    /// A hash of the facts that its actions have changed, which is the same when they are again.
    pub state: u64,
    /// The latest such states before the present one.
    pub earlier: VecDeque<u64>,
    /// How many actions it has started since one led to a new state.
    pub repeats: u32,
}

pub(in crate::agent) struct Frame {
    /// The construct's step, in the scope that holds it.
    pub step: u32,
    /// The bindings as they were on entry.
    pub moment: Moment,
    pub inside: Inside,
}

pub(in crate::agent) enum Inside {
    /// A pass of a `while`, with [`Strand::turns`] as it was at the start.
    Pass(u32),
    /// A term of the condition's free variables, and its instances still to come, last first.
    Each(Box<(Term, Vec<Term>)>),
    Either,
    Guard,
    Finally,
    /// The clean-up of a `finally`, and how to go on after it.
    Cleanup(Exit),
    Claim(Term),
    Call,
    /// The inquiries still to try, last first.
    Inquiries(Vec<Scope>),
    With(Arc<Party>),
    /// Steps that need only an end: a branch, or the plan of a `claim` on what the leader holds.
    Group,
}

/// An `until` or a `within`.
pub(in crate::agent) struct Guard {
    pub frame: u32,
    /// How many callers its scope has.
    pub depth: u32,
    /// The tick on which a `within` gives up.
    pub deadline: Option<i64>,
    /// What an `until` last read, and the version of the bindings with which it did.
    pub watch: Option<(Watch, u32)>,
    /// It has fired, and waits for a clean-up.
    pub has_fired: bool,
}

/// How a plan ends.
pub(in crate::agent) enum Exit {
    Success,
    /// With the reason, if anyone will see it.
    Failure(Option<Box<Explanation>>),
    /// The guard at this frame has fired, its party is broken, or its branch is dropped. An `until`
    /// brings the values that its condition found.
    Abandon(u32, Box<[(u32, Term)]>),
    /// The step of this frame is to be taken afresh, in the new text if it has been edited.
    Retake(u32),
    /// An error, which has been reported.
    Error(Option<Box<Explanation>>),
}

impl Scope {
    pub fn new(body: Arc<Body>, bindings: Bindings) -> Scope {
        Scope { body, bindings, results: Vec::new(), call: None }
    }

    /// Drops its values, and keeps the memory that they were in.
    #[inline(always)]
    pub fn empty(&mut self) {
        if !self.bindings.empty() {
            self.bindings = Bindings::default();
        }
        self.results.clear();
    }

    #[inline]
    pub fn step(&self, at: u32) -> Option<&Step> {
        self.body.steps.get(at as usize)
    }

    /// Whether these steps are a library's.
    pub fn is_librarys(&self, program: &Program) -> bool {
        self.step(self.body.first).is_some_and(|step| program.is_in_library(step.span))
    }

    /// `term` with its values, as far as they are worth showing.
    pub fn filled(&self, term: &Term) -> Term {
        self.bindings.filled(term)
    }

    pub fn resolved_results(&self, m: &mut Machine) -> Result<Vec<(u32, Term)>, Fault> {
        let resolved =
            |(variable, value): &(u32, Term)| Ok((*variable, self.bindings.resolve(m, value)?));
        self.results.iter().map(resolved).collect()
    }

    /// What an `achieve` or a `try` asks of the planner.
    pub fn request(&self, m: &mut Machine, npc: &Term, step: &Step) -> Result<Request, Fault> {
        let (target, protected) = match &step.kind {
            StepKind::Try { action, protected } => {
                (Target::Action(self.bindings.resolve(m, action)?), protected)
            }
            StepKind::Achieve { goals, protected } => {
                (Target::Goals(self.bindings.resolve(m, &goals.written.term)?), protected)
            }
            _ => return Err(Fault::type_error("plan", step.node.term.clone())),
        };
        Ok(Request::new(npc.clone(), target, self.bindings.resolve(m, protected)?, step.span))
    }

    /// A step as its author would write it, with its values.
    pub fn shown(&self, step: &Step) -> Term {
        match step.node.term.parts() {
            Some((KEEPS, args)) => self.filled(&Term::compound("until", args.iter().cloned())),
            Some((WITH, args)) => self.filled(&Term::compound("with", args.iter().cloned())),
            _ => self.filled(&step.node.term),
        }
    }

    fn weight(&self) -> u64 {
        let plan =
            if self.body.number.is_some() { 0 } else { 4 * u64::from(self.body.source.size()) };
        let results = self.results.iter().map(|(_, value)| u64::from(value.size()));
        let call = self.call.as_ref().map_or(0, |(call, _)| u64::from(call.size()));
        1 + plan + call + self.bindings.weight() + results.sum::<u64>()
    }
}

impl Callers {
    const MOST_SPARES: usize = 3;

    /// The scope for the next call, which runs `body`. It has no variables yet.
    #[inline(always)]
    pub fn callee(&mut self, body: &Arc<Body>) -> &mut Scope {
        if self.waiting == self.scopes.len() {
            self.add_spare(body);
        }
        let scope = &mut self.scopes[self.waiting];
        if !Arc::ptr_eq(&scope.body, body) {
            scope.body = body.clone();
        }
        scope
    }

    #[inline(never)]
    fn add_spare(&mut self, body: &Arc<Body>) {
        if self.scopes.len() < 4 {
            self.scopes.reserve_exact(1);
        }
        self.scopes.push(Scope::new(body.clone(), Bindings::default()));
    }

    /// The scope that [`Callers::callee`] gave.
    #[inline(always)]
    pub fn prepared(&mut self) -> &mut Scope {
        &mut self.scopes[self.waiting]
    }

    /// Makes the prepared scope the `running` one. That waits for it, unless the call is its last.
    #[inline(always)]
    pub fn call(&mut self, running: &mut Scope, is_last: bool) {
        std::mem::swap(running, self.prepared());
        if is_last { self.prepared().empty() } else { self.waiting += 1 }
    }

    /// Makes the innermost caller the `running` scope again.
    #[inline(always)]
    pub fn resume(&mut self, running: &mut Scope) {
        let Some(waiting) = self.waiting.checked_sub(1) else { return };
        self.waiting = waiting;
        self.call(running, true);
        if self.scopes.len() > waiting + Callers::MOST_SPARES {
            self.scopes.pop();
        }
    }
}

impl From<Vec<Scope>> for Callers {
    fn from(scopes: Vec<Scope>) -> Callers {
        Callers { waiting: scopes.len(), scopes }
    }
}

impl std::ops::Deref for Callers {
    type Target = [Scope];

    #[inline]
    fn deref(&self) -> &[Scope] {
        &self.scopes[..self.waiting]
    }
}

impl std::ops::DerefMut for Callers {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Scope] {
        &mut self.scopes[..self.waiting]
    }
}

impl Strand {
    /// Starts to load what the strand points to.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.scope.bindings.prefetch();
        self.last_action.prefetch();
        prefetch::<2>(self.frames.as_ptr());
        if !self.callers.scopes.is_empty() {
            prefetch::<6>(self.callers.scopes.as_ptr());
        }
        self.running.iter().for_each(|running| prefetch::<3>(&**running));
    }

    /// Starts to load what those things point to.
    #[inline(always)]
    pub fn prefetch_further(&self) {
        self.callers.scopes.iter().take(4).for_each(|scope| scope.bindings.prefetch());
        self.running.iter().for_each(|running| running.bindings.prefetch());
    }

    pub fn new(scope: Scope) -> Strand {
        Strand {
            at: scope.body.first,
            scope,
            doing: Doing::Nothing,
            running: None,
            last_action: Running::NO_ACTION,
            place: None,
            frames: Vec::new(),
            callers: Callers::default(),
            guards: Vec::new(),
            turns: 0,
            lane: Lane::default(),
            is_caught: false,
            may_lead: false,
            symptoms: StrandSymptoms::default(),
        }
    }

    /// The scope that has `depth` callers.
    pub fn scope_at(&self, depth: u32) -> &Scope {
        self.callers.get(depth as usize).unwrap_or(&self.scope)
    }

    /// What an `until` last read, unless its variables have changed since.
    pub fn guard_watch<'a>(&self, guard: &'a Guard) -> Option<&'a Watch> {
        let (watch, version) = guard.watch.as_ref()?;
        (*version == self.scope_at(guard.depth).bindings.version).then_some(watch)
    }

    /// The resources of the `claim` steps that it is inside.
    pub fn claims(&self) -> impl Iterator<Item = &Term> {
        self.frames.iter().filter_map(|frame| match &frame.inside {
            Inside::Claim(resource) => Some(resource),
            _ => None,
        })
    }

    /// Each frame with the scope that holds its step, outermost first.
    pub fn scoped_frames(&self) -> impl Iterator<Item = (&Frame, &Scope)> {
        let mut depth = 0;
        self.frames.iter().map(move |frame| {
            let scope = self.scope_at(depth);
            depth += u32::from(matches!(frame.inside, Inside::Call));
            (frame, scope)
        })
    }

    /// About how many subterms' worth of memory it holds, apart from its branches.
    pub fn weight(&self) -> u64 {
        let frame = |frame: &Frame| match &frame.inside {
            Inside::Each(each) => each.1.iter().map(|term| u64::from(term.size())).sum(),
            Inside::Inquiries(scopes) => scopes.iter().map(Scope::weight).sum(),
            Inside::Claim(resource) => u64::from(resource.size()),
            Inside::With(party) => 1 + party.members.len() as u64,
            _ => 1,
        };
        let scopes = self.callers.iter().chain([&self.scope]).map(Scope::weight);
        scopes.chain(self.frames.iter().map(frame)).sum::<u64>()
    }
}

impl Running {
    pub const NO_ACTION: Term = Term::Int(0);

    /// The same action as a step of a plan.
    pub fn step(&self) -> planner::Step {
        let values = (0..self.bindings.values().len() as u32).filter(|_| self.has_values);
        let bindings = values.map(|number| self.bindings.filled(&Term::Var(number))).collect();
        planner::Step {
            declaration: self.declaration,
            action: self.action.clone(),
            bindings,
            cost: 0.0,
        }
    }
}

impl Default for Running {
    fn default() -> Running {
        Running {
            declaration: 0,
            action: Running::NO_ACTION,
            bindings: Bindings::default(),
            has_values: true,
            turns_left: 0,
            ticket: None,
            resources: Vec::new(),
        }
    }
}

impl Pursuit {
    pub fn new(request: Request) -> Pursuit {
        Pursuit {
            is_unproven: false,
            request,
            plan: Arc::default(),
            next: 0,
            watch: None,
            is_foreseen: false,
            search: None,
            awaits_search: false,
            avoided: None,
            lowest: None,
            replans: 0,
        }
    }

    pub fn rest(&self) -> &[planner::Step] {
        self.plan.get(self.next..).unwrap_or_default()
    }

    pub fn drop_plan(&mut self) {
        (self.next, self.watch) = (self.plan.len(), None);
    }
}

/// A `together` or a `race` in progress, or the plans that an enlisted NPC has been given.
#[derive(Default)]
pub(in crate::agent) struct Fork {
    pub id: ForkId,
    /// The party that it serves, or 0.
    pub party: u64,
    pub branches: Vec<Branch>,
    /// Its branches have been dropped, and it ends in this way once they have cleaned up.
    pub ending: Option<Exit>,
}

pub(in crate::agent) struct Branch {
    /// Its place in its list, or the number by which a leader knows the plan that it has given.
    pub number: u64,
    /// Its outermost frame is an [`Inside::Group`], so no call replaces its first scope.
    pub strand: Strand,
    pub exit: Option<Exit>,
    /// The leader no longer waits for it.
    pub is_dropped: bool,
}
