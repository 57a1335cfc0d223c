//! The REPL's dealings with a terminal or a pipe. What entries mean is in `session`, which knows
//! of neither.

mod commands;
mod editor;
mod entry;
mod help;
mod inspect;
mod scan;
mod session;
mod time;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ::console::Key;
use clap::CommandFactory;
use npc::Limits;

use crate::arguments::{Arguments, Repl};
use crate::console::Console;
use crate::failure::{self, Failure, Outcome};
use crate::project::Project;
use crate::prompt::{Prompt, Typed};
use crate::wording::nearest;
use editor::Helper;
use entry::Pending;
use session::{Choice, Session, User};

/// An Enter that comes this soon was typed together with the `;` before it.
const SAME_BREATH: Duration = Duration::from_millis(50);

pub fn main(options: Repl, console: &mut Console) -> Outcome {
    refuse_misspelt_command(&options.files)?;
    let project = Project::open(&options.files, &options.loading, Limits::default())?;
    let mut input = Input { prompt: Prompt::open(Helper::new(console.out_paint))?, ahead: None };
    let is_terminal = input.prompt.editor().is_some();
    let history = history_path().filter(|_| is_terminal);
    if is_terminal {
        let version = env!("CARGO_PKG_VERSION");
        console.say(&format!("npc {version}. Type a query, :help for the commands, or :quit."));
    }
    if let Some((editor, path)) = input.prompt.editor().zip(history.as_ref()) {
        // There is none the first time.
        let _ = editor.load_history(path);
    }
    let mut session = Session::start(project.running(&options.running), is_terminal, console)?;

    let mut pending = Pending::default();
    while !session.is_over() {
        let (typed, is_last) = match input.read(&mut session, &pending)? {
            Typed::Line(line) => (line, false),
            Typed::End => (String::new(), true),
            Typed::Cancelled => {
                pending.take_rest();
                continue;
            }
        };
        // These end an entry whose full stop was forgotten.
        let gives_up = is_last || entry::is_command(&typed) || is_terminal && typed.is_empty();
        let mut unfinished = gives_up.then(|| pending.take_rest()).flatten();
        pending.push(&typed);
        while !session.is_over()
            && let Some(text) = unfinished.take().or_else(|| pending.take())
        {
            input.remember(text.trim(), history.as_ref());
            session.enter(&text, &mut input);
        }
        if is_last {
            break;
        }
    }
    Ok(session.world.halted().map_or(ExitCode::SUCCESS, failure::halted))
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

/// `NPC_HISTORY`, which may be empty to keep none, or else a file in the home folder.
fn history_path() -> Option<PathBuf> {
    match env::var_os("NPC_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(env::home_dir()?.join(".npc_history")),
    }
}

struct Input {
    prompt: Prompt<Helper>,
    /// What came through the pipe after an answer, in place of `;`.
    ahead: Option<Typed>,
}

impl Input {
    fn read(&mut self, session: &mut Session, pending: &Pending) -> Result<Typed, Failure> {
        if let Some(typed) = self.ahead.take() {
            return Ok(typed);
        }
        if let Some(helper) = self.prompt.editor().and_then(|editor| editor.helper_mut()) {
            helper.is_continuing = !pending.is_empty();
            if pending.is_empty() {
                helper.vocabulary = session.vocabulary();
            }
        }
        let opening = match session.world.now() {
            0 => "?- ".to_owned(),
            tick => format!("{tick} ?- "),
        };
        let continuation = format!("{:>1$}", "|  ", opening.len());
        self.prompt.read(if pending.is_empty() { &opening } else { &continuation }, session.console)
    }

    fn remember(&mut self, text: &str, history: Option<&PathBuf>) {
        self.prompt.remember(text);
        // A home folder that cannot be written to is no reason to stop.
        let _ = self.prompt.editor().zip(history).map(|(editor, path)| editor.append_history(path));
    }
}

impl User for Input {
    fn choose(&mut self, is_first: bool, console: &mut Console) -> Choice {
        if self.prompt.editor().is_some() {
            console.flush();
            return read_choice(is_first);
        }
        match self.prompt.read("", console).unwrap_or(Typed::End) {
            Typed::Line(line) if line.trim() == ";" => Choice::Next,
            Typed::Line(line) if line.trim() == "*" => Choice::All,
            Typed::Line(line) if line.trim() == "." => Choice::Stop,
            other => {
                self.ahead = Some(other);
                Choice::Stop
            }
        }
    }
}

fn read_choice(is_first: bool) -> Choice {
    let streams = [::console::Term::stdout(), ::console::Term::stderr()];
    let Some(terminal) = streams.iter().find(|stream| stream.is_term()) else {
        return Choice::Stop;
    };
    let asked = Instant::now();
    loop {
        match terminal.read_key_raw() {
            Ok(Key::Char(';' | ' ' | 'n') | Key::Tab) => return Choice::Next,
            Ok(Key::Char('*' | 'a')) => return Choice::All,
            Ok(Key::Enter) if !is_first && asked.elapsed() < SAME_BREATH => {}
            _ => return Choice::Stop,
        }
    }
}
