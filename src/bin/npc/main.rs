//! The `npc` command. It reaches only the library's public API, like any other host.

mod arguments;
mod check;
mod console;
mod evidence;
mod excerpt;
mod failure;
mod files;
mod input;
mod inspect;
mod interrupt;
mod limits;
mod lsp;
mod plan;
mod play;
mod project;
mod prompt;
mod query;
mod render;
mod repl;
mod run;
mod saves;
mod simulation;
mod stall;
mod stats;
mod strings;
mod test;
#[path = "../../tools/text/mod.rs"]
mod text;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use console::Console;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = &mut Console::new();
    let outcome = match arguments.command.unwrap_or(Command::Repl(arguments.repl)) {
        Command::Run(options) => run::main(options, console),
        Command::Play(options) => play::main(options, console),
        Command::Query(options) => query::main(options, console),
        Command::Plan(options) => plan::main(options, console),
        Command::Check(options) => check::main(options, console),
        Command::Strings(options) => strings::main(options, console),
        Command::Test(options) => test::main(options, console),
        Command::Repl(options) => repl::main(options, console),
        Command::Lsp { .. } => return lsp::run(),
    };
    match outcome.and_then(|status| console.finish().map(|()| status)) {
        Ok(status) => status,
        Err(failure) => {
            console.failure(&failure);
            failure.status()
        }
    }
}
