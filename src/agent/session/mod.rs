//! A scheduler at work: what the tick, the steps and the host's calls all need.

mod handle;
mod hooks;
mod host;
mod inspect;
mod movers;
mod origin;
mod parties;
mod population;
mod possible;
mod queues;
mod report;
mod senses;
mod traps;

pub(crate) use handle::Session;
pub(super) use hooks::number;
pub(in crate::agent) use origin::place;
pub(super) use parties::{Unfree, members};
pub(super) use population::require_name;
pub(super) use possible::Standing;
pub(super) use traps::Interrupter;
