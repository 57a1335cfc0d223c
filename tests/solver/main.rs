//! The solver's compiler, fact store and memory, through queries.

#[path = "../common/mod.rs"]
mod common;

mod compiler;
mod facts;
mod memory;
