//! `npc repl`: the REPL, on a terminal or a pipe.

mod editor;
mod host;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;
use npc::tools::{Host, Repl, Status};
use npc::{Detail, Limits, World};

use crate::arguments::{self, Arguments};
use crate::console::Console;
use crate::failure::{self, Failure, Outcome};
use crate::project::Project;
use crate::prompt::Typed;
use crate::text::nearest;
use host::Terminal;

pub fn main(options: arguments::Repl, console: &mut Console) -> Outcome {
    refuse_misspelt_command(&options.files)?;
    let project = Project::open(&options.files, &options.loading, Limits::default())?;
    let mut shown = console.options(options.running.trace);
    let mut terminal = Terminal::open(project.running(&options.running)?, console)?;
    shown.is_attended = terminal.is_attended;
    if terminal.is_attended {
        let version = env!("CARGO_PKG_VERSION");
        terminal.say(&format!("npc {version}. Type a query, :help for the commands, or :quit."));
    }
    let mut world = first_world(&mut terminal)?;
    let mut repl = Repl::start(&mut world, &shown, &mut terminal);

    let mut status = if world.halted().is_some() { Status::Ended } else { Status::Ready };
    while status != Status::Ended && !terminal.console.is_closed() {
        status = match terminal.read(&repl, &world, status)? {
            Typed::Line(line) => repl.enter(&mut world, &line, &mut terminal),
            Typed::Cancelled => {
                repl.cancel();
                Status::Ready
            }
            Typed::End => {
                repl.finish(&mut world, &mut terminal);
                Status::Ended
            }
        };
        terminal.show_failure();
    }
    Ok(world.halted().map_or(ExitCode::SUCCESS, failure::halted))
}

/// Loads the scripts. If they are broken, someone who can mend them gets an empty world.
fn first_world(terminal: &mut Terminal) -> Result<World, Failure> {
    let Terminal { project, console, is_attended, .. } = terminal;
    project.detail = project.detail.max(Detail::Actions);
    project.interrupt.listen();
    match project.load(console, false) {
        Err(failure) if *is_attended => {
            console.failure(&failure);
            console.note("nothing is loaded; mend the scripts and type :reset");
            Ok(project.empty_builder().build()?)
        }
        world => world,
    }
}

/// `npc rnu village.npc` reaches the REPL as two files.
fn refuse_misspelt_command(files: &[PathBuf]) -> Result<(), Failure> {
    let is_word = |file: &&PathBuf| !file.exists() && !file.with_extension("npc").exists();
    let word = files.first().filter(is_word).and_then(|file| file.to_str());
    let Some(word) = word.filter(|word| word.chars().all(char::is_alphabetic)) else {
        return Ok(());
    };
    let arguments = Arguments::command();
    let help = match nearest(word, arguments.get_subcommands().map(clap::Command::get_name)) {
        Some(name) if name == word => format!("put the command first: npc {name} [OPTIONS] FILE"),
        Some(name) => format!("did you mean `npc {name}`?"),
        None => "`npc --help` lists the commands".to_owned(),
    };
    Err(Failure::usage(format!("{word} is neither a command nor a file"), help))
}
