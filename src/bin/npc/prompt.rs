//! Where typed lines come from: a line editor on a terminal, or else a pipe.

use std::io::{self, IsTerminal, StdinLock};

use npc::tools::Host;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config, Editor, Helper};

use crate::console::Console;
use crate::failure::{Failure, cause};
use crate::input::{GUESSED, Lines};

pub enum Prompt<H: Helper> {
    Terminal(Box<Editor<H, FileHistory>>),
    Pipe(Lines<StdinLock<'static>>),
}

pub enum Typed {
    Line(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

impl<H: Helper> Prompt<H> {
    pub fn open(helper: H) -> Result<Self, Failure> {
        if !io::stdin().is_terminal() {
            return Ok(Prompt::Pipe(Lines::new(io::stdin().lock())));
        }
        // When the output is redirected, editing must not end up in it.
        let redirected = !io::stdout().is_terminal();
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .behavior(if redirected { Behavior::PreferTerm } else { Behavior::Stdio });
        let config = config.max_history_size(1_000).map_err(unreadable)?.build();
        let mut editor = Editor::with_history(config.clone(), FileHistory::with_config(&config))
            .map_err(unreadable)?;
        editor.set_helper(Some(helper));
        Ok(Prompt::Terminal(Box::new(editor)))
    }

    /// Waits for a line. Only a terminal shows `prompt`.
    pub fn read(&mut self, prompt: &str, console: &mut Console) -> Result<Typed, Failure> {
        console.clear_progress();
        match self {
            Prompt::Terminal(editor) => loop {
                console.end_line();
                console.flush();
                match editor.readline(prompt) {
                    Ok(line) => return Ok(Typed::Line(line)),
                    Err(ReadlineError::Interrupted) => return Ok(Typed::Cancelled),
                    Err(ReadlineError::Eof) => return Ok(Typed::End),
                    Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                        console.note("that was not UTF-8; set the terminal to UTF-8 and try again");
                    }
                    Err(error) => return Err(unreadable(error)),
                }
            },
            Prompt::Pipe(lines) => {
                console.flush();
                let line = lines.read().map_err(|error| unreadable(cause(&error)))?;
                if line.as_ref().is_some_and(|line| line.guessed) {
                    console.note(GUESSED);
                }
                Ok(line.map_or(Typed::End, |line| Typed::Line(line.text)))
            }
        }
    }

    pub fn editor(&mut self) -> Option<&mut Editor<H, FileHistory>> {
        match self {
            Prompt::Terminal(editor) => Some(editor),
            Prompt::Pipe(_) => None,
        }
    }

    /// Lets the up arrow bring `text` back.
    pub fn remember(&mut self, text: &str) {
        // History is a convenience, and no reason to stop.
        let _ = self.editor().map(|editor| editor.add_history_entry(text));
    }
}

fn unreadable(error: impl std::fmt::Display) -> Failure {
    let help = "type at a terminal, or send lines of text through a pipe";
    Failure::new("cannot-read", format!("cannot read standard input: {error}"), help)
}
