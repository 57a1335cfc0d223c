//! Grounding: running the code of actions and conditions ahead of time, as far as searches need.
//!
//! A [`Task`] is a graph whose nodes are places in code, each with values for the variables. A
//! node is worked out when a search first comes to it, and from then on it is a test of a flag or
//! a list of other nodes. Goals run in the order written and only where Prolog would reach them, so
//! counters, guards and errors behave as they do in the solver. A search sees the same successors
//! in the same order however much of the graph is already there.

mod apply;
mod fluents;
mod open;
mod resolve;
mod task;
mod walk;

pub(super) use fluents::FactId;
pub(super) use task::{DEAD, Kind, NodeId, OperatorId, Origin, Outset, Task};
pub(super) use walk::{EFFORT_FOR_WORK, Reached, Scratch, Walker};
