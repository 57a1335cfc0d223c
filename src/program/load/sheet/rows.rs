//! The rows of a delimited text, as cells that know their places.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::mistake;
use crate::diagnostic::{Diagnostic, Span};

pub(super) struct Cell {
    /// Without its quotes, and without the spaces at either end.
    pub text: String,
    pub span: Span,
}

pub(super) struct Row {
    pub cells: Vec<Cell>,
    pub span: Span,
}

pub(super) struct Rows<'a> {
    text: &'a str,
    source: u32,
    pub separator: char,
    offset: usize,
    reader: Reader,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, source: u32, separator: char) -> Rows<'a> {
        let reader = ReaderBuilder::new().delimiter(separator as u8).build();
        Rows { text, source, separator, offset: 0, reader }
    }

    /// The rows that are still to come. Reading them does not move this one on.
    pub fn rest(&self) -> Rows<'a> {
        Rows { offset: self.offset, ..Rows::new(self.text, self.source, self.separator) }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span { source: self.source, start: start as u32, end: end as u32 }
    }

    fn skip(&mut self, letters: &[char]) {
        self.offset = self.text.len() - self.text[self.offset..].trim_start_matches(letters).len();
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> (Result<Cell, Diagnostic>, bool) {
        // Someone who types `a, "b, c"` means two cells.
        if self.text[self.offset..].trim_start_matches(' ').starts_with('"') {
            self.skip(&[' ']);
        }
        let (start, mut unquoted, mut piece) = (self.offset, Vec::new(), [0; 256]);
        let is_last = loop {
            let rest = &self.text.as_bytes()[self.offset..];
            let (result, read, written) = self.reader.read_field(rest, &mut piece);
            self.offset += read;
            unquoted.extend(&piece[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::End => break true,
            }
        };
        let written = &self.text[start..self.offset - usize::from(!is_last)];
        let first = start + written.len() - written.trim_start().len();
        let (written, unquoted) = (written.trim(), String::from_utf8_lossy(&unquoted));
        let span = self.span(first, first + written.len());
        let inside = written.strip_prefix('"').map(|rest| rest.strip_suffix('"'));
        let text = match inside {
            None => &*unquoted,
            Some(Some(inside)) if !inside.replace("\"\"", "").contains('"') => &*unquoted,
            // The quotes are part of the text, as in: "Big" Jim
            Some(_) if !written.contains([self.separator, '\r', '\n']) => written,
            Some(_) => {
                let error = mistake("a quote at the start of this cell is not closed at its end")
                    .label(self.span(first, first + 1), "this one")
                    .help("put the whole cell in quotes, and write \"\" for each quote inside it");
                return (Err(error), is_last);
            }
        };
        let text = text.trim_matches(is_blank).replace("\r\n", "\n").replace('\r', "\n");
        (Ok(Cell { text, span }), is_last)
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip(&['\r', '\n']);
        let (start, mut cells, mut is_over) = (self.offset, Vec::new(), false);
        if start == self.text.len() {
            return None;
        }
        while !is_over {
            let (cell, is_last) = self.cell();
            cells.push(cell);
            is_over = is_last;
        }
        let span = self.span(start, start + self.text[start..self.offset].trim_end().len());
        Some(cells.into_iter().collect::<Result<_, _>>().map(|cells| Row { cells, span }))
    }
}

/// A space, or a character that takes no room and that pasting brings along.
pub(super) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}
