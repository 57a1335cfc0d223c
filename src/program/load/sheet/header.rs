//! Finding the row of headings, which also tells what parts the cells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{Column, heading};
use super::mistake;
use super::rows::{Row, Rows};
use crate::diagnostic::{Diagnostic, Span, clip, nearest};
use crate::term::Term;

pub(super) struct Header {
    /// The position in a row of each column.
    pub positions: Vec<usize>,
    headings: Vec<String>,
    /// For each heading, whether a column reads it.
    is_read: Vec<bool>,
}

/// The first row that has every heading, and the rows below it.
pub(super) fn find<'a>(
    (text, source): (&'a str, u32),
    columns: &[Column],
    file: Span,
) -> Result<(Header, Rows<'a>), Diagnostic> {
    let wanted: FxHashSet<String> = columns.iter().map(|column| heading(&column.name)).collect();
    let count = |row: &Row| {
        let headings = row.cells.iter().map(|cell| heading(&cell.text));
        headings.filter(|own| wanted.contains(own)).collect::<FxHashSet<_>>().len()
    };
    // A row is the better for more of the headings, then for coming first, then for more cells.
    let mut best: Option<((usize, u32, usize), Row, Rows)> = None;
    for separator in [',', ';', '\t'] {
        let last_start = best.as_ref().filter(|((found, ..), ..)| *found == wanted.len());
        let last_start = last_start.map_or(u32::MAX, |(_, row, _)| row.span.start);
        let mut rows = Rows::new(text, source, separator);
        while let Some(row) = rows.find_map(Result::ok).filter(|row| row.span.start <= last_start) {
            let merit = (count(&row), u32::MAX - row.span.start, row.cells.len());
            if best.as_ref().is_none_or(|(other, ..)| merit > *other) {
                best = Some((merit, row, rows.rest()));
            }
            if merit.0 == wanted.len() {
                break;
            }
        }
    }
    let Some((_, row, rows)) = best else {
        let error = mistake("this sheet is empty").label(file, "named here");
        return Err(error.help("give it a row of headings"));
    };
    Ok((Header::new(&row, columns, &wanted)?, rows))
}

impl Header {
    fn new(row: &Row, columns: &[Column], wanted: &FxHashSet<String>) -> Result<Self, Diagnostic> {
        let headings: Vec<String> = row.cells.iter().map(|cell| heading(&cell.text)).collect();
        let is_read: Vec<bool> = headings.iter().map(|own| wanted.contains(own)).collect();
        let mut positions = FxHashMap::default();
        for (position, own) in headings.iter().enumerate().filter(|(at, _)| is_read[*at]) {
            if let Some(first) = positions.insert(own, position) {
                let cell = &row.cells[position];
                return Err(mistake(format!("two columns have the heading {}", cell.text))
                    .label(cell.span, "the second")
                    .label(row.cells[first].span, "the first")
                    .help("rename one of them"));
            }
        }
        let position = |column: &Column| {
            let found = positions.get(&heading(&column.name)).copied();
            found.ok_or_else(|| missing(column, row, &headings))
        };
        let positions = columns.iter().map(position).collect::<Result<_, _>>()?;
        Ok(Header { positions, headings, is_read })
    }

    /// Whether `row` has nothing in the columns that are read, or is the header again.
    pub fn passes_over(&self, row: &Row) -> bool {
        let headings = row.cells.iter().map(|cell| heading(&cell.text));
        row.cells.iter().zip(&self.is_read).all(|(cell, is_read)| !is_read || cell.text.is_empty())
            || row.cells.len() == self.headings.len()
                && headings.zip(&self.headings).all(|(own, other)| own == *other)
    }

    /// A cell beyond the last heading most likely means that those before it have slipped.
    pub fn check_width(&self, row: &Row) -> Result<(), Diagnostic> {
        let mut beyond = row.cells.iter().skip(self.headings.len());
        beyond.find(|cell| !cell.text.is_empty()).map_or(Ok(()), |cell| {
            Err(mistake("this row has more cells than the header")
                .label(cell.span, "this has no heading")
                .help("put a cell in double quotes if it holds the mark that parts the cells"))
        })
    }
}

fn missing(column: &Column, row: &Row, headings: &[String]) -> Diagnostic {
    let near = nearest(&heading(&column.name), headings.iter().map(String::as_str));
    let help = match headings.iter().position(|own| Some(own.as_str()) == near) {
        Some(position) => format!("did you mean the column \"{}\"?", row.cells[position].text),
        None if headings.len() > 1 => format!(
            "add the heading; or for the same value in every fact, write constant({})",
            Term::atom(clip(&column.name, 40).to_string())
        ),
        None => {
            "one row must have all the headings, with commas, semicolons or tabs between".into()
        }
    };
    mistake(format!("the sheet has no column {}", clip(&column.name, 40)))
        .label(column.span, "named here")
        .label(row.span, "this is most like a header")
        .help(help)
}
