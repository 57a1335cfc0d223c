//! Running one strand, until a step takes time.

mod act;
mod calls;
mod constructs;
mod do_step;
mod effects;
mod failure;
mod flow;
mod fork;
mod hosted;
mod leave;
mod old_text;
mod party;
mod pursue;
mod runner;
mod seek;
mod turn;

pub(super) use constructs::turns;
pub(super) use effects::apply_effects;
pub(super) use flow::{Mode, Ran, Wake};
pub(super) use runner::Runner;
pub(super) use turn::{Searching, Turn};
