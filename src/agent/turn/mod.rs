//! Whose turn it is, and which of its queues runs.

mod cast;
mod goals;
mod player;
mod reactions;
mod scores;
mod thinker;
mod tick;
mod waking;

pub(crate) use goals::CHOOSING;
pub(super) use goals::{Candidate, broken, each_candidate, is_satisfied, unfree};
