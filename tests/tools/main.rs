//! The tools, called as a game or a web page calls them: with no terminal and no files.

#[path = "../common/mod.rs"]
mod common;

mod company;
mod inspector;
mod memory;
mod page;
mod play;
mod repl;
mod showing;
mod tokens;
