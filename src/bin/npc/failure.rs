//! Why a command could not go on, and the exit statuses.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use npc::{Diagnostic, Diagnostics};

/// The exit status of a command that ran to its end, or what stopped it.
pub type Outcome = Result<ExitCode, Failure>;

pub enum Failure {
    /// The library found fault with a script, a query or a save.
    Script(Diagnostics),
    /// Something outside the scripts is wrong, such as a file.
    Other { code: &'static str, message: String, help: String },
}

impl Failure {
    pub fn new(code: &'static str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Failure::Other { code, message: message.into(), help: help.into() }
    }

    /// A command that is written wrongly.
    pub fn usage(message: impl Into<String>, help: impl Into<String>) -> Self {
        Failure::new("usage", message, help)
    }

    pub fn cannot_write(path: &Path, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::NotFound => "create its folder first, or choose another path",
            io::ErrorKind::StorageFull => "free some space, or choose another disk",
            _ => "choose a file in a folder that you may write to",
        };
        let message = format!("cannot write {}: {}", path.display(), cause(error));
        Failure::new("cannot-write", message, help)
    }

    pub fn status(&self) -> ExitCode {
        match self {
            Failure::Other { code: "usage", .. } => ExitCode::from(2),
            Failure::Script(errors) if errors.iter().any(|error| error.code() == "usage") => {
                ExitCode::from(2)
            }
            _ => ExitCode::FAILURE,
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Failure::Script(diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure::Script(diagnostic.into())
    }
}

/// The system's words for an error, without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    match text.split_once(" (os error") {
        Some((words, _)) => words.to_lowercase(),
        None => text,
    }
}

/// The exit status for `halt(status)`. One that does not fit must not wrap round to success.
pub fn halted(status: i32) -> ExitCode {
    ExitCode::from(u8::try_from(status).unwrap_or(u8::MAX))
}

/// 0 if all went well, and otherwise 1.
pub fn verdict(success: bool) -> ExitCode {
    if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
