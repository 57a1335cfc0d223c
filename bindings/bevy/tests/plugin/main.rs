//! The plugin in a real `App`, whose asset folder is in memory.

mod actions;
mod game;
#[cfg(feature = "inspector")]
mod inspector;
mod loading;
mod npcs;
mod predicates;
mod saving;
