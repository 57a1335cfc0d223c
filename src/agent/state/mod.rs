//! All that the NPCs of a world have in progress, as plain data.

mod answers;
mod cast;
mod checksum;
mod claims;
mod intention;
mod lane;
mod log;
mod memory;
mod mind;
mod parties;
mod queue;
mod role;
mod roster;
mod scheduler;
mod signal;
mod strand;
mod symptoms;
mod tap;
mod tickets;
mod tree;

pub(super) use cast::Member;
pub(super) use claims::{By, Claimant, Claims};
pub(super) use intention::Intention;
pub(super) use lane::Lane;
pub(super) use memory::{Memory, weight};
pub(super) use mind::{Mind, Prospect};
pub(super) use parties::{Parties, Party};
pub(super) use queue::{Cause, Origin, Queue, Score, own_steps};
pub(crate) use role::{Part, Role};
pub(super) use roster::{Roster, Searcher};
pub(crate) use scheduler::Scheduler;
pub(super) use signal::Signal;
pub(super) use strand::{
    Branch, Doing, Exit, Fork, Frame, Guard, Inside, Pursuit, Running, Scope, Seeking, Strand,
};
pub(super) use symptoms::{FailingLoop, Stint};
#[cfg(feature = "tools")]
pub(crate) use tap::covers;
pub(crate) use tap::{Entry, Tap};
pub(super) use tickets::{Ending, Tickets};
pub(super) use tree::DEEPEST_FORK;
