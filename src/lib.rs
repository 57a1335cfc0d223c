//! A Prolog-flavoured language for the characters in games.
//!
//! Scripts hold facts, rules, actions and goals. A [`World`] loads them, and on each
//! [`tick`](World::tick) its NPCs choose goals, find the cheapest plans for them, and act.
//!
//! ```
#![doc = include_str!("../examples/host.rs")]
//! ```
//!
//! | To | See |
//! |---|---|
//! | load scripts, with a seed and limits | [`Builder`], [`Limits`], [`Diagnostics`] |
//! | run them, and hear what happens | [`World::tick`], [`Event`], [`EventKind`] |
//! | let the game own sight and movement | [`Game`], [`Ticket`], [`World::finish`] |
//! | keep within a frame, and in step with peers | [`World::tick_into`], [`World::set_pace`], [`World::checksum`] |
//! | make and read values | [`Term`] |
//! | change facts and ask questions | [`World::replace`], [`Query`], [`Search`] |
//! | read, plant and drop beliefs | [`World::beliefs`], [`World::tell`], [`World::forget`] |
//! | direct NPCs and the player | [`World::spawn`], [`World::notify`], [`World::perform`] |
//! | see what an NPC is doing, and why | [`World::queues`], [`World::why`], [`World::why_not`] |
//! | speak another language, or play recordings | [`Language`], [`EventKind::Narrated`] |
//! | save, and reload edited scripts | [`World::save`], [`Snapshot`], [`World::restore`], [`World::reload`] |
//! | write an editor or another tool | [`Builder::check`], [`Outline`], [`Reference`] |
//!
//! The library does no I/O and reads no clock. The same scripts, seed and calls give the same run
//! on every platform, and no script can make it panic or pass its [`Limits`].
//!
//! The default feature `cli` builds the `npc` command. A game leaves it out with
//! `default-features = false`. The feature `tools` adds the module `tools`, which has the REPL, the
//! player's prompt, the report and the inspector, and needs no more crates.

// The library has no I/O, clock, environment or threads. clippy.toml lists the ways to them.
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod agent;
mod diagnostic;
mod facts;
mod footprint;
mod limits;
mod planner;
mod program;
mod solver;
mod syntax;
mod term;
#[cfg(feature = "tools")]
pub mod tools;
mod words;
mod world;

pub use agent::{Detail, Event, EventKind, Game, Queue, Ticket};
pub use diagnostic::{Diagnostic, Diagnostics, Label, Severity};
pub use limits::Limits;
pub use planner::Explanation;
pub use program::{Outline, Symbol};
pub use solver::Reference;
pub use syntax::{declarations, decode};
pub use term::{Atom, Compound, Term};
pub use words::Language;
pub use world::{Answer, Builder, Plan, Query, Search, Snapshot, Stats, World};

/// Runs the Rust examples of the manual as doc tests.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/page.md")]
struct Manual;
