//! Grounding: running the code of actions and conditions ahead of time, as far as searches need.
//!
//! A [`Task`] is a graph whose nodes are places in code, each with values for the variables. A
//! node is worked out when a search first comes to it, and from then on it is a test of a flag, a
//! comparison or a list of other nodes. One graph serves every goal and nearly every actor. A search
//! sees the same successors in the same order however much of the graph is already there.

mod apply;
mod fixed;
mod fluents;
mod formula;
mod levels;
mod open;
mod operator;
mod resolve;
mod task;
mod walk;

pub(super) use fixed::with_unknowns;
pub(super) use fluents::FactId;
pub(super) use formula::Formula;
pub(super) use levels::LevelsId;
pub(super) use operator::{OperatorId, Update};
pub(super) use task::{DEAD, Kind, NodeId, Origin, Task};
pub(super) use walk::{EFFORT_FOR_WORK, Reached, Scratch, Walker};
