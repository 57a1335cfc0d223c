//! What an NPC is doing, why, and why not something else.

mod company;
mod grounds;
mod scripts;
mod view;
mod why;
mod why_not;

pub use view::Queue;
pub(crate) use why::Explainer;
