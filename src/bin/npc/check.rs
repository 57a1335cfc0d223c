//! `npc check`: reports errors and warnings, and runs nothing.

use npc::tools::Host;
use npc::{Diagnostic, Label, Limits, Severity};
use serde_json::{Value, json};

use crate::arguments::{Check, Format};
use crate::console::Console;
use crate::failure::{self, Failure, Outcome};
use crate::project::Project;
use crate::text::{count, printable};

pub fn main(options: Check, console: &mut Console) -> Outcome {
    let (mut project, of_language) = match open(&options) {
        // A tool that asked for JSON gets JSON, whatever is wrong.
        Err(Failure::Other { code, message, help }) if options.format == Format::Json => {
            let finding = finding(Severity::Error, code, &message, Some(&help), &[]);
            console.line(&format!("{:#}", json!([finding])));
            return Ok(failure::verdict(false));
        }
        project => project?,
    };
    let diagnostics = [project.builder().check().diagnostics, of_language].concat();
    let number = |severity| diagnostics.iter().filter(|one| one.severity() == severity).count();
    let (errors, warnings) = (number(Severity::Error), number(Severity::Warning));
    match options.format {
        Format::Json => {
            console.line(&format!("{:#}", diagnostics.iter().map(to_json).collect::<Value>()));
        }
        Format::Short => {
            for diagnostic in diagnostics.iter() {
                let text = format!("{diagnostic:#}");
                let parts: Vec<_> = text.lines().map(str::trim).collect();
                console.say(&printable(&parts.join("; ")));
            }
        }
        Format::Human => {
            console.draw(&diagnostics);
            let counts = [(errors, "error"), (warnings, "warning")].into_iter();
            let counts: Vec<_> =
                counts.filter(|(found, _)| *found > 0).map(|(n, noun)| count(n, noun)).collect();
            if !counts.is_empty() {
                console.say(&format!("found {}", counts.join(" and ")));
            }
        }
    }
    Ok(failure::verdict(errors == 0 && (warnings == 0 || !options.deny_warnings)))
}

/// The scripts, and what is wrong with the translation.
fn open(options: &Check) -> Result<(Project, Vec<Diagnostic>), Failure> {
    let mut project = Project::open(&options.files, &options.loading, Limits::default())?;
    let found = match options.language.iter().try_for_each(|path| project.translate(path)) {
        Ok(()) => project.language().map(|own| own.warnings().to_vec()).unwrap_or_default(),
        Err(Failure::Script(errors)) => errors.to_vec(),
        Err(failure) => return Err(failure),
    };
    Ok((project, found))
}

fn to_json(one: &Diagnostic) -> Value {
    finding(one.severity(), one.code(), one.message(), one.help_text(), one.labels())
}

fn finding(
    severity: Severity,
    code: &str,
    message: &str,
    help: Option<&str>,
    labels: &[Label],
) -> Value {
    let place = |label: &Label| {
        json!({
            "file": label.file(),
            "line": label.line(),
            "column": label.column(),
            "start": label.range().start,
            "end": label.range().end,
            "message": label.message(),
        })
    };
    json!({
        "severity": severity.to_string(),
        "code": code,
        "message": message,
        "help": help,
        "file": labels.first().map(Label::file),
        "line": labels.first().map(Label::line),
        "column": labels.first().map(Label::column),
        "labels": labels.iter().map(place).collect::<Value>(),
    })
}
