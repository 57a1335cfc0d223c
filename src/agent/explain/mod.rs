//! What an NPC is doing, why, and why not something else.

mod company;
mod grounds;
#[cfg(feature = "tools")]
mod ratings;
mod scripts;
mod view;
mod why;
mod why_not;

#[cfg(feature = "tools")]
pub(crate) use ratings::Rating;
pub use view::Queue;
pub(crate) use why::Explainer;
