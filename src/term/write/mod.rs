//! Terms as text, laid out as SWI-Prolog lays them out.

pub(crate) mod characters;
mod tokens;
mod writer;

use std::fmt;

pub(crate) use tokens::{is_normal, needs_quotes};

use super::operators::{CLAUSE_PRIORITY, Operators};
use super::{Atom, Term};

/// The options of `write_term/2`. The default is `write/1` with the standard operators.
#[derive(Clone, Copy)]
pub(crate) struct WriteOptions<'a> {
    /// Quote names and strings, so that the text reads back.
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Write `'$VAR'(0)` as `A`.
    pub number_vars: bool,
    /// Put a space after each comma.
    pub spacing: bool,
    /// Write `...` for what lies deeper. 0 is no bound.
    pub max_depth: usize,
    /// Stop once this much has been written. A small term that shares parts can be a huge text.
    pub max_bytes: usize,
    pub operators: &'a Operators,
    /// Names by variable number. A variable with none, or an empty one, is like `_G7`.
    pub variable_names: &'a [Atom],
    /// Write every variable that has no name as `_`.
    pub anonymous: bool,
    /// An operator term of higher priority is put in brackets.
    pub priority: u16,
}

impl Default for WriteOptions<'_> {
    fn default() -> Self {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            number_vars: true,
            spacing: false,
            max_depth: 0,
            max_bytes: usize::MAX,
            operators: Operators::standard(),
            variable_names: &[],
            anonymous: false,
            priority: CLAUSE_PRIORITY,
        }
    }
}

impl WriteOptions<'_> {
    /// `writeq/1` with the standard operators.
    pub fn quoted() -> Self {
        WriteOptions { quoted: true, ..WriteOptions::default() }
    }
}

/// Appends `term` to `out`. If that passes `max_bytes`, it stops a little past them.
pub(crate) fn write(out: &mut String, term: &Term, options: &WriteOptions) {
    writer::Writer::new(out, options).run(term);
}

/// About how many bytes of a term a message shows.
const BRIEF_BYTES: usize = 200;

impl Term {
    /// The term for a message: quoted, with `_` for variables, and cut short in bounded time.
    pub(crate) fn brief(&self) -> String {
        self.brief_with(&[])
    }

    /// As [`Term::brief`], with these names for the variables, by number.
    pub(crate) fn brief_with(&self, variable_names: &[Atom]) -> String {
        let (mut text, max_bytes) = (String::new(), BRIEF_BYTES);
        let bounded = WriteOptions { max_bytes, max_depth: max_bytes, ..WriteOptions::quoted() };
        write(
            &mut text,
            self,
            &WriteOptions {
                variable_names,
                anonymous: true,
                operators: Operators::for_messages(),
                ..bounded
            },
        );
        if text.len() > max_bytes {
            text.truncate(text.floor_char_boundary(max_bytes));
            text.push_str("...");
        }
        text
    }
}

/// Text that reads back as the same term, with the standard operators.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        write(&mut text, self, &WriteOptions { number_vars: false, ..WriteOptions::quoted() });
        f.pad(&text)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
