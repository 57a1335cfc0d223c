//! The library as a game uses it.

#[path = "../common/mod.rs"]
mod common;

mod beliefs;
mod characters;
mod facts;
mod host;
mod hosting;
mod includes;
mod loading;
mod messages;
mod plans;
mod quantities;
mod queries;
mod strict;
