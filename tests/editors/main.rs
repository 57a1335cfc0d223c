//! The language server, as a real process, and the editors' lists of words.

mod client;
mod keywords;
mod server;
