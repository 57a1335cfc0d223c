//! The plugin in a real `App`, whose asset folder is in memory.

mod actions;
mod game;
mod loading;
mod npcs;
mod predicates;
mod saving;
