//! Problems, as Godot's output and the signal `reported` show them.

use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use godot::prelude::*;
use npc::{Diagnostic, Diagnostics, Severity};

use crate::variants::text;

/// A diagnostic of the library's, or a mistake in the use of the addon.
pub struct Problem {
    pub severity: Severity,
    pub code: String,
    pub message: String,
    pub help: String,
    pub file: String,
    pub line: u32,
}

impl Problem {
    pub fn error(code: &str, message: String) -> Problem {
        let (help, file) = Default::default();
        Problem { severity: Severity::Error, code: code.into(), message, help, file, line: 0 }
    }

    /// Prints it, and gives it in the form that the signal has.
    pub fn publish(&self) -> VarDictionary {
        let Problem { severity, code, message, help, file, line } = self;
        let place = if file.is_empty() { String::new() } else { format!("{file}:{line}: ") };
        let hint = if help.is_empty() { String::new() } else { format!("\n  help: {help}") };
        print_custom(PrintRecord {
            level: if *severity == Severity::Error { PrintLevel::Error } else { PrintLevel::Warn },
            message: &text(&format!("{place}{message}{hint}")).to_string(),
            rationale: None,
            source: Some(PrintSource { function: code, file, line: *line }),
            editor_notify: false,
        });
        vdict! {
            "kind" => "problem",
            "severity" => &text(&severity.to_string()),
            "code" => &text(code),
            "message" => &text(message),
            "help" => &text(help),
            "file" => &text(file),
            "line" => *line,
        }
    }
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Problem {
        let place = diagnostic.labels().first();
        Problem {
            severity: diagnostic.severity(),
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            help: diagnostic.help_text().unwrap_or_default().into(),
            file: place.map_or("", |place| place.file()).into(),
            line: place.map_or(0, |place| place.line() as u32),
        }
    }
}

/// Why a call failed.
pub struct Failure(pub Vec<Problem>);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure(vec![(&diagnostic).into()])
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Failure {
        Failure(diagnostics.iter().map(Problem::from).collect())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Failure(vec![Problem::error("bad-value", message)])
    }
}
