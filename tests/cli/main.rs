//! The `npc` command, run as a user runs it.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod desk;
mod files;
mod language;
mod play;
mod repl;
mod scenarios;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;
