//! A queue: one plan in progress, as plain data.

use std::sync::Arc;

use super::act::Running;
use super::bindings::{Bindings, Moment};
use super::pursue::Pursuit;
use super::seek::Quest;
use super::steps::{Body, KEEPS, Step};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::solver::Watch;
use crate::term::Term;

/// Values within values are filled in to this depth and this size, for messages.
const SHOWN_DEPTH: usize = 8;
const SHOWN_SIZE: u32 = 10_000;

pub(super) struct Queue {
    /// The goal's or reaction's name, or the label of the NPC's own steps.
    pub name: Term,
    pub priority: f64,
    pub origin: Origin,
    pub is_suspended: bool,
    /// The script that is running, and the step that it has reached.
    pub scope: Scope,
    pub at: u32,
    pub doing: Doing,
    pub running: Option<Box<Running>>,
    /// The constructs that the step is inside, outermost first.
    pub frames: Vec<Frame>,
    /// A scope for each [`Inside::Call`] among the frames.
    pub callers: Vec<Scope>,
    /// A guard for each [`Inside::Guard`], apart so that checking them does not walk the frames.
    pub guards: Vec<Guard>,
    /// Moves whenever the queue uses a turn, which is how a pass knows that it has.
    pub turns: u32,
}

/// What started a queue.
pub(super) enum Origin {
    /// The NPC's own steps.
    Steps,
    /// An order from the host, or the player's command.
    Order,
    Goal(Box<Cause>),
    Reaction(Box<Cause>),
}

pub(super) struct Cause {
    /// The goal's `when`, with its values, or the reaction's event.
    pub trigger: Term,
    pub tick: i64,
    /// For how many ticks a goal rests if it fails.
    pub retry: i64,
    pub span: Span,
}

/// One run of a script, or of a plan that was a variable's value.
#[derive(Clone)]
pub(super) struct Scope {
    pub body: Arc<Body>,
    pub bindings: Bindings,
    /// Variables of the caller, each with what it becomes if this run succeeds.
    pub results: Vec<(u32, Term)>,
    /// The call that it answers and where that is written, for explanations.
    pub call: Option<(Term, Span)>,
}

/// How far the present step has got.
pub(super) enum Doing {
    /// It has not begun.
    Nothing,
    /// A `do` has been reached. Its action may be running.
    Acting,
    SleepingUntil(i64),
    /// With what the condition read, if it has been tested since the queue was made or loaded.
    Waiting(Option<Box<Watch>>),
    Pursuing(Box<Pursuit>),
    Seeking(Box<Quest>),
}

pub(super) struct Frame {
    /// The construct's step, in the scope that holds it.
    pub step: u32,
    /// The bindings as they were on entry.
    pub moment: Moment,
    pub inside: Inside,
}

pub(super) enum Inside {
    /// A pass of a `while`, with [`Queue::turns`] as it was at the start.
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
}

/// An `until` or a `within`.
pub(super) struct Guard {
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
pub(super) enum Exit {
    Success,
    /// With the reason, if anyone will see it.
    Failure(Option<Box<Explanation>>),
    /// The guard at this frame has fired. An `until` brings the values that its condition found.
    Abandon(u32, Box<[(u32, Term)]>),
    /// An error, which has been reported.
    Error(Option<Box<Explanation>>),
}

impl Scope {
    pub fn new(body: Arc<Body>, bindings: Bindings) -> Scope {
        Scope { body, bindings, results: Vec::new(), call: None }
    }

    pub fn step(&self, at: u32) -> Option<&Step> {
        self.body.steps.get(at as usize)
    }

    /// `term` with its values, as far as they are worth showing. It costs the script no work.
    pub fn filled(&self, term: &Term) -> Term {
        let mut term = term.clone();
        for _ in 0..SHOWN_DEPTH {
            if term.size() > SHOWN_SIZE
                || !term.occurrences().any(|n| self.bindings.value(n).is_some())
            {
                break;
            }
            term = term.substitute(|n| self.bindings.value(n).cloned().unwrap_or(Term::Var(n)));
        }
        term
    }

    /// A step as its author would write it, with its values.
    pub fn shown(&self, step: &Step) -> Term {
        match step.node.term.parts() {
            Some((KEEPS, args)) => self.filled(&Term::compound("until", args.iter().cloned())),
            _ => self.filled(&step.node.term),
        }
    }

    fn weight(&self) -> u64 {
        let plan = if self.body.is_declared { 0 } else { 4 * u64::from(self.body.source.size()) };
        let results = self.results.iter().map(|(_, value)| u64::from(value.size()));
        let call = self.call.as_ref().map_or(0, |(call, _)| u64::from(call.size()));
        1 + plan + call + self.bindings.weight() + results.sum::<u64>()
    }
}

impl Queue {
    pub fn new(name: Term, priority: f64, origin: Origin, scope: Scope) -> Queue {
        Queue {
            name,
            priority,
            origin,
            is_suspended: false,
            at: scope.body.first,
            scope,
            doing: Doing::Nothing,
            running: None,
            frames: Vec::new(),
            callers: Vec::new(),
            guards: Vec::new(),
            turns: 0,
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

    pub fn is_goal(&self) -> bool {
        matches!(self.origin, Origin::Goal(_))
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

    /// About how many subterms' worth of memory it holds.
    pub fn weight(&self) -> u64 {
        let frame = |frame: &Frame| match &frame.inside {
            Inside::Each(each) => each.1.iter().map(|term| u64::from(term.size())).sum(),
            Inside::Inquiries(scopes) => scopes.iter().map(Scope::weight).sum(),
            Inside::Claim(resource) => u64::from(resource.size()),
            _ => 1,
        };
        let scopes = self.callers.iter().chain([&self.scope]).map(Scope::weight);
        u64::from(self.name.size()) + scopes.chain(self.frames.iter().map(frame)).sum::<u64>()
    }
}
