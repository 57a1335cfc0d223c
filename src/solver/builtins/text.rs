//! Text in all its forms: atoms, strings, numbers, and lists of characters or codes.

use super::{Outcome, Table};
use crate::solver::{Cell, Fault, Machine, View};
use crate::term::{Atom, Term};

pub(super) const BUILTINS: Table = &[
    ("atom_length", 2, length),
    ("string_length", 2, length),
    ("atom_chars", 2, |m| convert(m, Form::Atom, Form::Chars)),
    ("atom_codes", 2, |m| convert(m, Form::Atom, Form::Codes)),
    ("atom_string", 2, |m| convert(m, Form::Atom, Form::String)),
    ("string_chars", 2, |m| convert(m, Form::String, Form::Chars)),
    ("string_codes", 2, |m| convert(m, Form::String, Form::Codes)),
    ("string_to_atom", 2, |m| convert(m, Form::String, Form::Atom)),
    ("text_to_string", 2, |m| {
        let text = m.list_or_text(m.arg(0))?;
        m.unify_text(m.arg(1), Form::String, &text)
    }),
    ("upcase_atom", 2, |m| rewrite(m, Form::Atom, upper_case)),
    ("downcase_atom", 2, |m| rewrite(m, Form::Atom, lower_case)),
    ("string_upper", 2, |m| rewrite(m, Form::String, upper_case)),
    ("string_lower", 2, |m| rewrite(m, Form::String, lower_case)),
    ("normalize_space", 2, normalize_space),
];

/// How many bytes of text count as one inference.
const BYTES_PER_INFERENCE: usize = 16;

/// A way to hold text in a term.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Atom,
    String,
    Chars,
    Codes,
}

impl Form {
    pub fn named(name: &str) -> Option<Form> {
        match name {
            "atom" => Some(Form::Atom),
            "string" => Some(Form::String),
            "chars" => Some(Form::Chars),
            "codes" => Some(Form::Codes),
            _ => None,
        }
    }
}

impl Machine {
    /// Charges for going over this much text.
    pub(super) fn scan(&mut self, bytes: usize) -> Result<(), Fault> {
        self.charge((bytes / BYTES_PER_INFERENCE) as u64)
    }

    /// Adds `piece` to `text`, within the limits.
    pub(super) fn append_text(&mut self, text: &mut String, piece: &str) -> Result<(), Fault> {
        self.check_text(text.len() + piece.len())?;
        self.scan(piece.len())?;
        text.push_str(piece);
        Ok(())
    }

    /// The text of an atom, a string or a number.
    pub(super) fn atomic_text(&self, cell: Cell) -> Option<Atom> {
        match self.view(cell) {
            View::Atom(text) | View::Str(text) => Some(self.text(text).clone()),
            View::Int(value) => Some(value.to_string().into()),
            View::Float(value) => Some(Term::Float(value).to_string().into()),
            View::Var | View::Compound { .. } => None,
        }
    }

    /// Text in any form, where `[]` is an atom.
    pub(super) fn any_text(&mut self, cell: Cell) -> Result<Atom, Fault> {
        match self.atomic_text(cell) {
            Some(text) => Ok(text),
            None if self.as_cons(cell).is_some() => self.spelled_text(cell),
            None => Err(self.wrong_type("text", cell)),
        }
    }

    /// Text in any form, where `[]` is the empty text.
    pub(super) fn list_or_text(&mut self, cell: Cell) -> Result<Atom, Fault> {
        if self.is_nil(cell) { Ok("".into()) } else { self.any_text(cell) }
    }

    /// The text of a list of characters or of codes, or of a string that stands for one.
    pub(super) fn spelled_text(&mut self, list: Cell) -> Result<Atom, Fault> {
        if let View::Str(text) = self.view(list) {
            return Ok(self.text(text).clone());
        }
        let items = self.items(list)?;
        let are_codes = items.first().is_some_and(|item| matches!(self.view(*item), View::Int(_)));
        let read = if are_codes { Machine::character_code } else { Machine::character };
        let text: String = items.iter().map(|item| read(self, *item)).collect::<Result<_, _>>()?;
        self.check_text(text.len())?;
        Ok(text.into())
    }

    pub(super) fn text_cell(&mut self, form: Form, text: &str) -> Result<Cell, Fault> {
        self.check_text(text.len())?;
        self.scan(text.len())?;
        match form {
            Form::Atom => self.new_atom(text),
            Form::String => self.new_string(text),
            Form::Chars | Form::Codes => {
                self.reserve(2 * text.chars().count())?;
                let items = text.chars().map(|character| self.character_cell(form, character));
                let items: Vec<Cell> = items.collect::<Result<_, _>>()?;
                Ok(self.new_list(&items, Cell::NIL))
            }
        }
    }

    pub(super) fn unify_text(&mut self, cell: Cell, form: Form, text: &str) -> Outcome {
        let value = self.text_cell(form, text)?;
        self.unify(cell, value)
    }

    /// As `unify_text`, but an atom, a string or a number with the same text matches too.
    pub(super) fn match_text(&mut self, cell: Cell, form: Form, text: &str) -> Outcome {
        match self.atomic_text(cell) {
            Some(own) if !self.is_nil(cell) => self.scan(text.len()).map(|()| *own == *text),
            _ => self.unify_text(cell, form, text),
        }
    }
}

fn length(m: &mut Machine) -> Outcome {
    let [text, length] = m.args();
    let text = m.any_text(text)?;
    m.if_bound(length, Machine::natural)?;
    m.unify_int(length, text.char_count() as i64)
}

/// Relates two forms of the same text.
fn convert(m: &mut Machine, left_form: Form, right_form: Form) -> Outcome {
    let [left, right] = m.args();
    if let Some(text) = m.if_bound(left, Machine::any_text)? {
        return m.match_text(right, right_form, &text);
    }
    let text = match right_form {
        Form::Atom | Form::String => m.any_text(right)?,
        Form::Chars | Form::Codes => m.spelled_text(right)?,
    };
    m.unify_text(left, left_form, &text)
}

fn rewrite(m: &mut Machine, form: Form, change: fn(char) -> char) -> Outcome {
    let text: String = m.any_text(m.arg(0))?.chars().map(change).collect();
    m.match_text(m.arg(1), form, &text)
}

/// The only character of `text`.
pub(super) fn only(mut text: impl Iterator<Item = char>) -> Option<char> {
    text.next().filter(|_| text.next().is_none())
}

/// The capital of a letter, if that is one letter too, so that the length of a text stays.
pub(super) fn upper_case(character: char) -> char {
    only(character.to_uppercase()).unwrap_or(character)
}

pub(super) fn lower_case(character: char) -> char {
    only(character.to_lowercase()).unwrap_or(character)
}

fn normalize_space(m: &mut Machine) -> Outcome {
    let text = m.list_or_text(m.arg(1))?;
    m.scan(text.len())?;
    let mut tidy = String::new();
    for word in text.split_whitespace() {
        tidy.extend([if tidy.is_empty() { "" } else { " " }, word]);
    }
    m.send_text(m.arg(0), &tidy)
}
