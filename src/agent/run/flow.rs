//! How a step, an action and a whole run of a strand can come out.

use crate::agent::session::Unfree;
use crate::agent::state::Exit;
use crate::planner::{Explanation, NoPlan, Request};
use crate::term::Term;

/// How much a run may do.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agent) enum Mode {
    /// Any steps, and a turn's worth of action.
    Turn,
    /// An action has ended: constructs close, loops are tested, and no other step starts.
    Closing,
    /// Guards are checked, and what they abandon closes. Nothing else is tested.
    Guarding,
    /// The strand is a branch that is dropped. It goes as far as its first clean-up.
    Dropping,
}

/// How a run of a strand came out.
pub(in crate::agent) enum Ran {
    /// It has used the turn on an action, and has more to do.
    Acted,
    Waits(Wake),
    Ended {
        exit: Exit,
        has_acted: bool,
    },
}

/// What a strand, or a whole NPC, waits for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agent) enum Wake {
    NextTurn,
    /// The end of its `sleep`, or a change to what its `wait` read.
    Due,
    /// A change to something that this turn read. Until then each turn would be the same again.
    Change,
    /// Work for its search, from the budget of this tick or a later one.
    Search,
}

impl Wake {
    /// What two strands wait for between them.
    pub fn and(self, other: Wake) -> Wake {
        let order = [Wake::NextTurn, Wake::Change, Wake::Search];
        order.into_iter().find(|own| *own == self || *own == other).unwrap_or(Wake::Due)
    }
}

/// What comes after a step has done what it can.
pub(super) enum Flow {
    /// On to this step of the same body.
    Go(u32),
    /// On to this step of whichever body the strand is then in, unless it has ended.
    Move(u32),
    Stop(Wake),
    Fail(Reason),
}

impl Flow {
    #[inline(always)]
    pub fn moved(self) -> Flow {
        if let Flow::Go(next) = self { Flow::Move(next) } else { self }
    }
}

/// What a turn's worth of an action came to.
pub(super) enum Attempt {
    /// It has not started, as it waits for a claim, or an inspector holds it.
    InLine,
    Going,
    Done,
    /// With what later plans must leave out, if the NPC saw nothing wrong with it.
    Failed(Box<Explanation>, Option<Term>),
}

impl Attempt {
    /// How the run stops when the action has not ended.
    pub fn pause(&self) -> Flow {
        Flow::Stop(if matches!(self, Attempt::InLine) { Wake::Change } else { Wake::NextTurn })
    }
}

/// Why a step failed.
pub(super) enum Reason {
    /// A goal has no solution.
    False,
    /// The action of a `do` cannot start.
    Impossible,
    /// The action started, and failed for this reason.
    Action(Box<Explanation>),
    NoScript,
    /// The resource, and the NPC that holds it.
    Claimed(Box<(Term, Term)>),
    OutOfTime,
    NotFound,
    NoPlan(Box<Request>, NoPlan),
    /// New plans, or the actions of a `seek`, have come no nearer.
    Stuck,
    NoRecipe,
    Clash,
    NoBranch,
    /// The NPC that a `with` cannot enlist.
    NotFree(Box<(Term, Unfree)>),
    /// What broke a party.
    Broken(String),
}
