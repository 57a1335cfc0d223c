//! What the `npc` command does with a world, for any program to offer. It needs the feature `tools`.
//!
//! | To | See |
//! |---|---|
//! | take queries and commands such as `:why` and `:back` | [`Repl`] |
//! | let a player type commands in plain words, and undo them | [`Play`] |
//! | show events as text | [`Transcript`], [`trace_line`], [`explain`] |
//! | make a web page of a run | [`Report`] |
//! | show that page over a running game | [`Inspector`] |
//! | show the cheapest plan for a goal | [`plan`] |
//! | list all that there is to translate | [`strings`] |
//! | colour a script | [`tokens`] |
//!
//! Each tool borrows the world for one call, and sends its text to a [`Host`]. A `String` is a host
//! that gathers all the text. The text is for people to read, and its wording may change.
//!
//! ```
//! use npc::tools::{Options, Repl};
//!
//! let mut world = npc::World::from_source("inn.npc", "at(jim, bar).")?;
//! let mut text = String::new();
//! let mut repl = Repl::start(&mut world, &Options::default(), &mut text);
//! repl.enter(&mut world, "at(jim, Where).", &mut text);
//! assert_eq!(text, "Where = bar.\n");
//! # Ok::<(), npc::Diagnostics>(())
//! ```

mod explain;
mod host;
mod inspector;
mod options;
mod overflow;
mod page;
mod past;
mod plan;
mod play;
mod recording;
mod repl;
mod report;
mod screen;
mod strings;
mod text;
mod trace;
mod transcript;

pub use explain::explain;
pub use host::{Choice, Host, Status};
pub use inspector::Inspector;
pub use options::Options;
pub use plan::plan;
pub use play::Play;
pub use repl::{Hints, Repl};
pub use report::Report;
pub use strings::strings;
pub use trace::trace_line;
pub use transcript::Transcript;

pub use crate::syntax::{Token, TokenKind, tokens};
