//! NPCs in time: queues of steps, running actions, senses and goals.
//!
//! A [`Scheduler`] is plain data. A [`Session`] joins it to a program and a game for the length of
//! one call. A tick gives each NPC that is awake a turn; a turn picks a queue and runs its strand
//! until a step takes time. Each folder imports only from those above it here:
//!
//! | Folder | Job |
//! |---|---|
//! | `state` | The data: the roster, minds, queues, strands, claims and tickets |
//! | `session` | What every other part needs: events, errors, built-ins, and NPCs that come and go |
//! | `run` | One strand: constructs, calls, actions, plans and recipes |
//! | `turn` | The tick, and in each turn the guards, reactions and goals |
//! | `explain` | Why an NPC does what it does, and why not something else |
//! | `persist` | The state as records, for saves and reloads |

mod event;
mod explain;
mod game;
mod persist;
mod run;
mod session;
mod state;
mod turn;

pub use event::{Detail, Event, EventKind};
pub(crate) use explain::Explainer;
pub use explain::Queue;
#[cfg(feature = "tools")]
pub(crate) use explain::Rating;
pub use game::{Game, Ticket};
pub(crate) use persist::{ActionTable, Edited, records};
pub(crate) use session::Session;
pub(crate) use state::Scheduler;
#[cfg(feature = "tools")]
pub(crate) use state::covers;
pub(crate) use state::{Entry, Tap};
pub(crate) use turn::CHOOSING;
