//! The built-in predicates and the library: their answers, their messages and their bounds.

mod answers;
mod bounds;
#[path = "../common/mod.rs"]
mod common;
mod manual;
mod messages;
mod properties;
