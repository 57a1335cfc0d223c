//! A Prolog-flavoured language for the characters in games.

mod agent;
mod diagnostic;
mod facts;
mod limits;
mod planner;
mod program;
mod solver;
mod syntax;
mod term;
mod world;

pub use limits::Limits;
pub use term::{Atom, Compound, Term};
