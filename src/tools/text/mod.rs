//! Helpers for text, which the tools and the `npc` command both need.
//!
//! The command compiles this folder as a module of its own, so that none of it has to be public.
//! It therefore imports nothing from the rest of the library.

#![allow(dead_code, unused_imports, reason = "the library and the command each use a part")]

mod amount;
mod meanings;
mod paint;
mod wording;

pub use amount::{SUFFIXES, amount};
pub use meanings::meaning;
pub use paint::{Colour, Paint, printable};
pub use wording::{LONGEST_TERM, clip, count, either, grouped, indent, nearest, source_line};
