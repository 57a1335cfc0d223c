//! Single characters, their codes and their classes.

use super::text::{Form, lower_case, only, upper_case};
use super::{Outcome, Table};
use crate::solver::{Cell, Fault, Machine, View};
use crate::term::write::characters::{is_symbol, starts_name};

pub(super) const BUILTINS: Table = &[
    ("char_code", 2, char_code),
    ("string_code", 3, string_code),
    ("$has_class", 3, has_class),
    ("$next_in_class", 5, next_in_class),
];

impl Machine {
    /// An atom of one character.
    pub(super) fn character(&mut self, cell: Cell) -> Result<char, Fault> {
        let character = match self.view(cell) {
            View::Atom(text) | View::Str(text) => only(self.text(text).chars()),
            _ => None,
        };
        character.ok_or_else(|| self.wrong_type("character", cell))
    }

    pub(super) fn character_code(&mut self, cell: Cell) -> Result<char, Fault> {
        let View::Int(code) = self.view(cell) else {
            return Err(self.wrong_type("character_code", cell));
        };
        let character = u32::try_from(code).ok().and_then(char::from_u32);
        character.ok_or_else(|| Fault::representation_error("character_code"))
    }

    fn character_or_code(&mut self, cell: Cell) -> Result<char, Fault> {
        match self.view(cell) {
            View::Int(_) => self.character_code(cell),
            _ => self.character(cell),
        }
    }

    /// A character as an item of a list in this `form`.
    pub(super) fn character_cell(&mut self, form: Form, character: char) -> Result<Cell, Fault> {
        match form {
            Form::Codes => Ok(self.new_int(u32::from(character).into())),
            _ => self.new_atom(character.encode_utf8(&mut [0; 4])),
        }
    }

    /// Binds `cell` to a character, or checks that it is that character or its code.
    fn match_character(&mut self, cell: Cell, form: Form, character: char) -> Outcome {
        if let Some(own) = self.if_bound(cell, Machine::character_or_code)? {
            return Ok(own == character);
        }
        let value = self.character_cell(form, character)?;
        self.unify(cell, value)
    }

    /// The form that a rule of the library names with this atom.
    pub(super) fn form(&mut self, cell: Cell) -> Result<Form, Fault> {
        let form = self.shape(cell).and_then(|(name, _)| Form::named(name));
        form.ok_or_else(|| self.outside("text_form", cell))
    }
}

fn char_code(m: &mut Machine) -> Outcome {
    let [character, code] = m.args();
    m.if_bound(code, Machine::integer)?;
    if let Some(character) = m.if_bound(character, Machine::character)? {
        return m.unify_int(code, u32::from(character).into());
    }
    let value = m.character_code(code)?;
    m.match_character(character, Form::Chars, value)
}

fn string_code(m: &mut Machine) -> Outcome {
    let [position, text, code] = m.args();
    let (position, text) = (m.natural(position)?, m.any_text(text)?);
    let Some(index) = position.checked_sub(1) else { return Ok(false) };
    let found = m.slice(&text, index, 1)?.and_then(|piece| piece.chars().next());
    found.map_or(Ok(false), |character| m.unify_int(code, u32::from(character).into()))
}

type Relation = fn(char) -> Option<char>;

/// A second argument of `char_type/2`.
#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// `digit(Weight)` and its like.
    Weighted(fn(char) -> Option<u32>),
    /// `upper(Lower)` and its like: from the character to the argument, and back.
    Related(Relation, Relation),
}

impl Class {
    fn read(m: &mut Machine, cell: Cell) -> Result<Class, Fault> {
        use Class::{Plain, Related, Weighted};
        Ok(match m.shape(cell) {
            Some(("alnum", 0)) => Plain(char::is_alphanumeric),
            Some(("alpha", 0)) => Plain(char::is_alphabetic),
            Some(("csym" | "prolog_identifier_continue", 0)) => {
                Plain(|c| c.is_alphanumeric() || c == '_')
            }
            Some(("csymf", 0)) => Plain(|c| c.is_alphabetic() || c == '_'),
            Some(("prolog_var_start", 0)) => Plain(|c| c.is_uppercase() || c == '_'),
            Some(("prolog_atom_start", 0)) => Plain(starts_name),
            Some(("prolog_symbol", 0)) => Plain(|c| c.is_ascii() && is_symbol(c)),
            Some(("ascii", 0)) => Plain(|c| c.is_ascii()),
            Some(("white", 0)) => Plain(|c| c == ' ' || c == '\t'),
            Some(("space", 0)) => Plain(char::is_whitespace),
            Some(("cntrl", 0)) => Plain(char::is_control),
            Some(("digit", 0)) => Plain(|c| c.is_ascii_digit()),
            Some(("upper", 0)) => Plain(char::is_uppercase),
            Some(("lower", 0)) => Plain(char::is_lowercase),
            Some(("graph", 0)) => Plain(is_visible),
            Some(("print", 0)) => Plain(|c| !c.is_control()),
            Some(("punct", 0)) => Plain(|c| is_visible(c) && !c.is_alphanumeric()),
            Some(("end_of_line", 0)) => Plain(|c| c == '\n' || c == '\r'),
            Some(("newline", 0)) => Plain(|c| c == '\n'),
            Some(("period", 0)) => Plain(|c| ".!?".contains(c)),
            Some(("quote", 0)) => Plain(|c| "'\"`".contains(c)),
            Some(("paren", 0)) => Plain(|c| "()[]{}".contains(c)),
            Some(("digit", 1)) => Weighted(|c| c.to_digit(10)),
            Some(("xdigit", 1)) => Weighted(|c| c.to_digit(16)),
            Some(("code", 1)) => Weighted(|c| Some(c.into())),
            Some(("upper", 1)) => Related(small_letter, capital_letter),
            Some(("lower", 1)) => Related(capital_letter, small_letter),
            Some(("to_lower", 1)) => Related(|c| Some(upper_case(c)), |c| Some(lower_case(c))),
            Some(("to_upper", 1)) => Related(|c| Some(lower_case(c)), |c| Some(upper_case(c))),
            _ => return Err(m.wrong_type("char_type", cell)),
        })
    }
}

fn is_visible(character: char) -> bool {
    !character.is_control() && !character.is_whitespace()
}

fn small_letter(capital: char) -> Option<char> {
    capital.is_uppercase().then(|| lower_case(capital))
}

fn capital_letter(small: char) -> Option<char> {
    small.is_lowercase().then(|| upper_case(small))
}

/// `'$has_class'(+Form, +Character, +Class)`.
fn has_class(m: &mut Machine) -> Outcome {
    let [form, character, class] = m.args();
    let (form, character) = (m.form(form)?, m.character_or_code(character)?);
    match Class::read(m, class)? {
        Class::Plain(test) => Ok(test(character)),
        Class::Weighted(weight) => {
            weight(character).map_or(Ok(false), |n| m.unify_int(m.child(class, 0), n.into()))
        }
        Class::Related(forward, backward) => {
            let argument = m.child(class, 0);
            if m.if_bound(argument, Machine::character_or_code)?.and_then(backward)
                == Some(character)
            {
                return Ok(true);
            }
            forward(character).map_or(Ok(false), |other| m.match_character(argument, form, other))
        }
    }
}

/// `'$next_in_class'(+Form, +Class, +From, -Character, -Next)` finds the first character of a class
/// whose code is `From` or more. `Next` is where to go on from, or `none` if that is no use.
fn next_in_class(m: &mut Machine) -> Outcome {
    let [form, class, from, character, next] = m.args();
    let form = m.form(form)?;
    let from = u32::try_from(m.natural(from)?).unwrap_or(u32::MAX);
    let (found, is_last) = match Class::read(m, class)? {
        Class::Plain(test) => (search(m, from, char::MAX, test)?, false),
        Class::Weighted(weight) => {
            let wanted = m.if_bound(m.child(class, 0), Machine::integer)?;
            let last = if weight(char::MAX).is_some() { char::MAX } else { 'f' };
            let fits = |c| weight(c).is_some_and(|own| wanted.is_none_or(|n| n == i64::from(own)));
            (search(m, from, last, fits)?, false)
        }
        Class::Related(forward, backward) => {
            match m.if_bound(m.child(class, 0), Machine::character_or_code)? {
                Some(argument) => (backward(argument), true),
                None => (search(m, from, char::MAX, |c| forward(c).is_some())?, false),
            }
        }
    };
    let Some(found) = found else { return Ok(false) };
    let after =
        if is_last { m.new_atom("none")? } else { m.new_int(i64::from(u32::from(found)) + 1) };
    Ok(m.match_character(character, form, found)? && m.unify(next, after)?)
}

fn search(
    m: &mut Machine,
    from: u32,
    last: char,
    test: impl Fn(char) -> bool,
) -> Result<Option<char>, Fault> {
    let found = (from..=last.into()).filter_map(char::from_u32).find(|c| test(*c));
    m.charge(u64::from(found.unwrap_or(last)).saturating_sub(from.into()))?;
    Ok(found)
}
