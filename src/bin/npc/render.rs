//! Colour, and diagnostics and explanations drawn beside their source.

use std::borrow::Cow;
use std::env;

use ariadne::{Color, Config, IndexType, Report, ReportKind, Source};
use npc::{Diagnostic, Explanation, Severity};

use crate::excerpt::{Excerpt, Excerpts};
use crate::wording::clip;

/// The terminal's own palette, so that text stays legible in any theme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Bold = 1,
    Faint = 2,
    Reverse = 7,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
}

/// Whether one stream takes colour.
#[derive(Clone, Copy)]
pub struct Paint(pub bool);

impl Paint {
    pub fn detect(is_terminal: bool) -> Paint {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let is = |name, text| env::var_os(name).is_some_and(|value| value == text);
        let forced = is_set("CLICOLOR_FORCE") && !is("CLICOLOR_FORCE", "0");
        Paint(!is_set("NO_COLOR") && (forced || is_terminal && !is("TERM", "dumb")))
    }

    pub fn apply(self, colour: Colour, text: &str) -> String {
        if self.0 { format!("\x1b[{}m{text}\x1b[0m", colour as u8) } else { text.to_owned() }
    }
}

/// `text` without the control characters by which a script could command the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if text.contains(is_command) {
        text.replace(is_command, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// An error that has no place in a source.
pub fn error(code: &str, message: &str, help: &str, paint: Paint) -> String {
    heading(Severity::Error, code, message, paint) + &help_line(help, paint)
}

pub fn diagnostic(diagnostic: &Diagnostic, paint: Paint) -> String {
    let heading = heading(diagnostic.severity(), diagnostic.code(), diagnostic.message(), paint);
    let help = diagnostic.help_text().unwrap_or_default();
    match drawing(diagnostic, paint) {
        Some(drawing) => format!("{heading}\n{drawing}"),
        None => {
            let places = diagnostic.labels().iter().map(|at| format!("\n  │ {}", source_line(at)));
            heading + &places.collect::<String>() + &help_line(help, paint)
        }
    }
}

fn heading(severity: Severity, code: &str, message: &str, paint: Paint) -> String {
    let kind = paint.apply(colours(severity).0, &format!("{severity}[{code}]:"));
    format!("{kind} {}", paint.apply(Colour::Bold, &printable(message)))
}

fn help_line(help: &str, paint: Paint) -> String {
    match help {
        "" => String::new(),
        _ => format!("\n  {} {}", paint.apply(Colour::Cyan, "Help:"), printable(help)),
    }
}

fn colours(severity: Severity) -> (Colour, Color) {
    match severity {
        Severity::Error => (Colour::Red, Color::Red),
        Severity::Warning => (Colour::Yellow, Color::Yellow),
        _ => (Colour::Cyan, Color::Cyan),
    }
}

/// The source lines with their labels and the help, if the diagnostic has a place.
fn drawing(diagnostic: &Diagnostic, paint: Paint) -> Option<String> {
    let Excerpts { excerpts, places } = Excerpts::of(diagnostic.labels())?;
    let config = Config::new().with_index_type(IndexType::Byte).with_color(paint.0);
    let mut report = Report::build(ReportKind::Error, places.first()?.clone()).with_config(config);
    // Ariadne starts a new frame whenever a label lies above the one before it.
    let mut labels: Vec<_> = diagnostic.labels().iter().zip(&places).enumerate().collect();
    labels.sort_by_key(|(_, (_, (excerpt, range)))| (*excerpt, range.start));
    for (index, (label, place)) in labels {
        // Without colour, a label that has no message has no underline either.
        let message = if label.message().is_empty() { "here" } else { label.message() };
        let mut drawn = ariadne::Label::new(place.clone()).with_message(printable(message));
        if paint.0 {
            let main = colours(diagnostic.severity()).1;
            drawn = drawn.with_color(if index == 0 { main } else { Color::Blue });
        }
        report.add_label(drawn);
    }
    diagnostic.help_text().inspect(|help| report.set_help(printable(help)));
    let mut bytes = Vec::new();
    report.finish().write(Cache(&excerpts), &mut bytes).ok()?;

    // Ariadne words its first line differently, and counts columns in the shortened lines.
    let text = String::from_utf8_lossy(&bytes);
    let with_place = |line: &str| {
        let (frame, rest) = line.split_once(PLACE)?;
        let excerpt = excerpts.get(rest.split_once(':')?.0.parse::<usize>().ok()?)?;
        Some(format!("{frame}{} {}", printable(&excerpt.place), rest.split_once(' ')?.1))
    };
    let lines = text.lines().skip(1);
    let lines = lines.map(|line| with_place(line).unwrap_or_else(|| line.trim_end().to_owned()));
    Some(lines.collect::<Vec<_>>().join("\n"))
}

/// Stands, before its number, for a file's name until its place is filled in. No printable text contains it.
const PLACE: char = '\0';

struct Cache<'a>(&'a [Excerpt]);

impl ariadne::Cache<usize> for Cache<'_> {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&Source, impl std::fmt::Debug> {
        self.0.get(*id).map(|excerpt| &excerpt.source).ok_or(*id)
    }

    fn display<'a>(&self, id: &'a usize) -> Option<impl std::fmt::Display + 'a> {
        Some(format!("{PLACE}{id}"))
    }
}

/// An explanation as an indented tree, with the source line under each part that has one.
pub fn explanation(explanation: &Explanation, paint: Paint) -> String {
    let (mut lines, mut rest) = (Vec::new(), vec![(0, explanation)]);
    let mut last_place = None;
    while let Some((depth, part)) = rest.pop() {
        let margin = "  ".repeat(depth);
        lines.push(format!("{margin}{}", printable(&part.text)));
        if let Some(place) = &part.place {
            let at = Some((place.file(), place.line()));
            if std::mem::replace(&mut last_place, at) != at {
                let source = source_line(place);
                lines.push(format!(
                    "{margin}{}",
                    paint.apply(Colour::Faint, &format!("│ {source}"))
                ));
            }
        }
        rest.extend(part.children.iter().rev().map(|child| (depth + 1, child)));
    }
    lines.join("\n")
}

/// `file:line: the text of that line`.
pub fn source_line(place: &npc::Label) -> String {
    let line =
        format!("{}:{}: {}", place.file(), place.line(), clip(place.line_text().trim(), 100));
    printable(&line).into_owned()
}
