//! Helpers that the test binaries share. Each includes this file by `#[path]`.

#![allow(dead_code, reason = "no one test binary uses every helper")]

use std::fmt::Write;
use std::path::{Path, PathBuf};

use npc::{Diagnostic, Event, EventKind, Term, World};

/// Loads a script as `test.npc`, and panics with its diagnostics if that fails.
pub fn load(script: &str) -> World {
    World::from_source("test.npc", script).unwrap_or_else(|errors| panic!("{}", render(&errors)))
}

/// Reads a term with the standard operators.
pub fn term(text: &str) -> Term {
    load("").parse(text).unwrap_or_else(|errors| panic!("{}", render(&errors)))
}

/// Ticks until nothing more can happen, a script halts or `ticks` have run, and gives every event.
pub fn run_ticks(world: &mut World, ticks: u32) -> Vec<Event> {
    let mut events = world.take_events();
    for _ in 0..ticks {
        if world.halted().is_some() {
            break;
        }
        events.extend(world.tick(&mut (), None));
        if world.is_idle() {
            break;
        }
    }
    events
}

/// What a script prints in up to 1,000 ticks, with its run-time errors in their places.
pub fn run(script: &str) -> String {
    transcript(&run_ticks(&mut load(script), 1_000))
}

/// The output among `events`, with each error rendered where it came.
pub fn transcript(events: &[Event]) -> String {
    let text = |event: &Event| match &event.kind {
        EventKind::Output { text, .. } => text.clone(),
        EventKind::Error { error, .. } => render([error]),
        _ => String::new(),
    };
    events.iter().map(text).collect()
}

/// Each action that was done, as `TICK: ACTION`.
pub fn actions(events: &[Event]) -> Vec<String> {
    let done = |event: &Event| match &event.kind {
        EventKind::ActionDone { action, .. } => Some(format!("{}: {action}", event.tick)),
        _ => None,
    };
    events.iter().filter_map(done).collect()
}

/// Every answer to `goal` on a line of its own. An error is the last, as `error[CODE]: MESSAGE`.
pub fn answers(world: &mut World, goal: &str) -> Vec<String> {
    let query = world.query_text(goal).unwrap_or_else(|errors| panic!("{}", render(&errors)));
    let show = |answer: Result<npc::Answer, Diagnostic>| match answer {
        Ok(answer) => answer.to_string().replace(",\n", ", "),
        Err(error) => format!("error[{}]: {error}", error.code()),
    };
    query.map(show).collect()
}

/// The errors and warnings that checking a script gives, rendered.
pub fn check(script: &str) -> String {
    render(&World::builder().source("test.npc", script).check().diagnostics)
}

/// Diagnostics as plain text with the source beside them, for snapshots.
pub fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let mut text = String::new();
    for diagnostic in diagnostics {
        writeln!(text, "{}[{}]: {diagnostic}", diagnostic.severity(), diagnostic.code()).unwrap();
        for label in diagnostic.labels() {
            let first_line = label.text()[label.range()].lines().next().unwrap_or_default();
            let indent = " ".repeat(label.column() - 1);
            let marks = "^".repeat(first_line.chars().count().max(1));
            let underline = format!("{indent}{marks} {}", label.message());
            writeln!(text, "  {label}\n  | {}\n  | {}", label.line_text(), underline.trim_end())
                .unwrap();
        }
        if let Some(help) = diagnostic.help_text() {
            writeln!(text, "  help: {help}").unwrap();
        }
    }
    text
}

/// The values of the lines `% KEY: VALUE` in a scenario.
pub fn headers<'a>(script: &'a str, key: &str) -> Vec<&'a str> {
    let prefix = format!("% {key}: ");
    script.lines().filter_map(|line| line.strip_prefix(&prefix)).collect()
}

/// The arguments of a scenario's `% run:` line, with `file` put in after the command. Quotes group
/// words, as in a shell.
pub fn command_line(script: &str, file: &Path) -> Option<Vec<String>> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for character in headers(script, "run").first()?.chars() {
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, ' ') => words.push(String::new()),
            _ => words.last_mut()?.push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words.remove(0);
    words.insert(1, file.to_str()?.to_owned());
    Some(words)
}

/// The files with this extension under a folder of the repository, at any depth, sorted.
/// There must be some, or a test that loops over them would check nothing.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    let mut found = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.is_file() && path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    assert!(!found.is_empty(), "{folder} holds no .{extension} file");
    found.sort();
    found
}
