//! Reading and writing: tokens, operators, declarations, mistakes, and files as people save them.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod mistakes;
mod reading;
mod round_trip;
mod sizes;
