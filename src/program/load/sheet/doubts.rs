//! Warnings about rows that are read as they stand, and most likely not as they were meant.

use super::columns::heading;
use super::rows::Row;
use crate::diagnostic::Diagnostic;
use crate::term::{Node, Term};

/// Whether the last row of a sheet looks like the sum of the others.
pub(super) fn totals(last: &Row) -> Option<Diagnostic> {
    let first = last.cells.iter().find(|cell| !cell.text.is_empty())?;
    matches!(heading(&first.text).trim_end_matches(':'), "total" | "totals" | "grandtotal").then(
        || {
            Diagnostic::warning("doubtful-row", "this looks like a row of totals")
                .label(first.span, "it is read as any other row")
                .help("keep totals out of the file, or above its header")
        },
    )
}

/// The first name in each column that seems meant as a number, such as `12%`, or `n/a` among numbers.
pub(super) fn stray_names(facts: &[Node]) -> Vec<Diagnostic> {
    let stray = |column: usize| {
        let numbers = facts.iter().filter(|fact| fact.term.args()[column].as_float().is_some());
        let is_of_numbers = 2 * numbers.count() > facts.len();
        let is_stray = |fact: &&Node| {
            let Term::Atom(name) = &fact.term.args()[column] else { return false };
            let is_digit = |letter: char| letter.is_ascii_digit();
            let bare = name.trim_matches(|letter: char| !letter.is_alphanumeric());
            bare.starts_with(is_digit) && bare.replace(',', ".").parse::<f64>().is_ok()
                || is_of_numbers && (name.contains(is_digit) || matches!(bare, "n/a" | "nan"))
        };
        let cell = facts.iter().find(is_stray)?.arg(column);
        Some(
            Diagnostic::warning("doubtful-row", format!("{} is a name", cell.term.brief()))
                .label(cell.span(), "not a number")
                .help("write a number in digits alone, or read this column with text(...)"),
        )
    };
    (0..facts.first().map_or(0, |fact| fact.term.args().len())).filter_map(stray).collect()
}
