//! The tools, called as a game or a web page calls them: with no terminal and no files.

mod company;
mod memory;
mod play;
mod repl;
mod showing;
mod tokens;
