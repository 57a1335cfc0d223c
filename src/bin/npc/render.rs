//! Diagnostics drawn beside their source.

use std::env;

use ariadne::{Color, Config, IndexType, Report, ReportKind, Source};
use npc::{Diagnostic, Severity};

use crate::excerpt::{Excerpt, Excerpts};
use crate::text::{Colour, Paint, printable, source_line};

/// Whether a stream should have colour, by the usual variables of the environment.
pub fn detect_paint(stream: &::console::Term) -> Paint {
    // A console of Windows shows colour only once it is switched on, which asking does.
    let is_terminal =
        if cfg!(windows) { stream.features().colors_supported() } else { stream.is_term() };
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let is = |name, text| env::var_os(name).is_some_and(|value| value == text);
    let forced = is_set("CLICOLOR_FORCE") && !is("CLICOLOR_FORCE", "0");
    Paint(!is_set("NO_COLOR") && (forced || is_terminal && !is("TERM", "dumb")))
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
            let places = diagnostic
                .labels()
                .iter()
                .map(|at| format!("\n  │ {}", source_line(at.file(), at.line(), at.line_text())));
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
