//! Joining text, splitting it and finding its parts.

use rustc_hash::FxHashSet;

use super::text::{Form, lower_case};
use super::{Outcome, Table};
use crate::solver::{Cell, Fault, Machine, View};
use crate::term::Atom;

pub(super) const BUILTINS: Table = &[
    ("$concat", 4, concat),
    ("$measure_text", 7, measure_text),
    ("$slice", 5, slice),
    ("$occurrences", 3, occurrences),
    ("sub_atom_icasechk", 3, sub_atom_ignoring_case),
    ("atomic_list_concat", 2, |m| join(m, m.arg(0), "", m.arg(1), Form::Atom)),
    ("atomic_list_concat", 3, join_or_split),
    ("atomics_to_string", 2, |m| join(m, m.arg(0), "", m.arg(1), Form::String)),
    ("split_string", 4, split_string),
];

impl Machine {
    /// `length` characters of `text` from the one at `start`, if it has that many.
    pub(super) fn slice<'a>(
        &mut self,
        text: &'a Atom,
        start: usize,
        length: usize,
    ) -> Result<Option<&'a str>, Fault> {
        let end = start.saturating_add(length);
        if text.char_count() == text.len() {
            return Ok(text.as_str().get(start..end));
        }
        self.scan(end.min(text.len()))?;
        let split = |text: &'a str, count| {
            let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
            offsets.nth(count).map(|offset| text.split_at(offset))
        };
        Ok(split(text, start).and_then(|(_, rest)| split(rest, length)).map(|(piece, _)| piece))
    }

    /// The list of the texts `pieces`, each in this `form`.
    fn text_list<'a>(
        &mut self,
        form: Form,
        pieces: impl Iterator<Item = &'a str>,
    ) -> Result<Cell, Fault> {
        let mut items = Vec::new();
        for piece in pieces {
            self.charge(1)?;
            let item = self.text_cell(form, piece)?;
            self.gather(&mut items, item)?;
        }
        self.list_of(&items)
    }
}

/// The ISO error for a compound term that is not even a list of characters.
fn refuse_structure(m: &mut Machine, wanted: &str, cell: Cell) -> Result<(), Fault> {
    let is_structure = matches!(m.view(cell), View::Compound { .. }) && m.as_cons(cell).is_none();
    if is_structure { Err(m.wrong_type(wanted, cell)) } else { Ok(()) }
}

/// `'$concat'(+Form, ?Front, ?Back, ?Whole)`, where at most one is unbound.
fn concat(m: &mut Machine) -> Outcome {
    let [form, front, back, whole] = m.args();
    let form = m.form(form)?;
    if form == Form::Atom {
        for cell in [front, back, whole] {
            refuse_structure(m, "atomic", cell)?;
        }
    }
    let (known, rest) =
        match (m.if_bound(front, Machine::any_text)?, m.if_bound(back, Machine::any_text)?) {
            (Some(front), Some(back)) => {
                m.check_text(front.len() + back.len())?;
                m.if_bound(whole, Machine::any_text)?;
                return m.match_text(whole, form, &[front.as_str(), &back].concat());
            }
            (Some(known), None) => (known, back),
            (None, Some(known)) => (known, front),
            (None, None) => return Err(Fault::instantiation()),
        };
    let whole = m.any_text(whole)?;
    m.scan(known.len())?;
    let left = if rest == back { whole.strip_prefix(&*known) } else { whole.strip_suffix(&*known) };
    left.map_or(Ok(false), |left| m.unify_text(rest, form, left))
}

/// `'$measure_text'(+Text, ?Before, ?Length, ?After, ?Part, -Whole, -Size)` checks the arguments of
/// `sub_atom/5`, and works out those of its three numbers that follow from the others. `Whole` is
/// `Text` as an atom or a string, in which a position is found at once.
fn measure_text(m: &mut Machine) -> Outcome {
    let [text, before, length, after, part, whole, size] = m.args();
    refuse_structure(m, "atom", text)?;
    refuse_structure(m, "atom", part)?;
    let content = m.any_text(text)?;
    let mut known = [None; 3];
    for (slot, cell) in known.iter_mut().zip([before, length, after]) {
        *slot = m.if_bound(cell, Machine::natural)?;
    }
    if let Some(part) = m.if_bound(part, Machine::any_text)? {
        if !m.unify_int(length, part.char_count() as i64)? {
            return Ok(false);
        }
        known[1] = Some(part.char_count());
    }
    let left = known.iter().flatten().try_fold(content.char_count(), |n, k| n.checked_sub(*k));
    let Some(left) = left else { return Ok(false) };
    let fits = match known {
        [Some(_), Some(_), Some(_)] => left == 0,
        [None, Some(_), Some(_)] => m.unify_int(before, left as i64)?,
        [Some(_), None, Some(_)] => m.unify_int(length, left as i64)?,
        [Some(_), Some(_), None] => m.unify_int(after, left as i64)?,
        _ => true,
    };
    let text = if m.as_cons(text).is_some() { m.text_cell(Form::String, &content)? } else { text };
    Ok(fits && m.unify(whole, text)? && m.unify_int(size, content.char_count() as i64)?)
}

/// `'$slice'(+Form, +Text, +Before, +Length, ?Part)`.
fn slice(m: &mut Machine) -> Outcome {
    let [form, text, before, length, part] = m.args();
    let (form, text) = (m.form(form)?, m.any_text(text)?);
    let (before, length) = (m.natural(before)?, m.natural(length)?);
    let Some(piece) = m.slice(&text, before, length)? else { return Ok(false) };
    match m.if_bound(part, Machine::any_text)? {
        Some(part) => m.scan(piece.len()).map(|()| *part == *piece),
        None => m.unify_text(part, form, piece),
    }
}

/// `'$occurrences'(+Text, +Part, -Starts)`, overlapping ones included.
fn occurrences(m: &mut Machine) -> Outcome {
    let (text, part) = (m.any_text(m.arg(0))?, m.any_text(m.arg(1))?);
    m.scan(text.len())?;
    let (mut starts, mut rest, mut position) = (Vec::new(), text.as_str(), 0);
    while let Some(offset) = rest.find(&*part) {
        m.scan(part.len())?;
        position += rest[..offset].chars().count() as i64;
        let start = m.new_int(position);
        m.gather(&mut starts, start)?;
        let mut after = rest[offset..].chars();
        if after.next().is_none() {
            break;
        }
        (rest, position) = (after.as_str(), position + 1);
    }
    m.unify_list(m.arg(2), &starts)
}

fn sub_atom_ignoring_case(m: &mut Machine) -> Outcome {
    let [text, start, part] = m.args();
    let folded = |text: Atom| text.chars().map(lower_case).collect::<String>();
    let (text, part) = (folded(m.any_text(text)?), folded(m.any_text(part)?));
    m.charge((text.len() + part.len()) as u64 / 4)?;
    if let Some(start) = m.if_bound(start, Machine::natural)? {
        let rest = text.char_indices().nth(start).map_or("", |(offset, _)| &text[offset..]);
        return Ok(rest.starts_with(&part));
    }
    text.find(&part).map_or(Ok(false), |at| m.unify_int(start, text[..at].chars().count() as i64))
}

fn join(m: &mut Machine, list: Cell, separator: &str, whole: Cell, form: Form) -> Outcome {
    let mut text = String::new();
    for (index, item) in m.items(list)?.into_iter().enumerate() {
        m.charge(1)?;
        let piece = m.atomic_text(item).ok_or_else(|| m.wrong_type("text", item))?;
        m.append_text(&mut text, if index == 0 { "" } else { separator })?;
        m.append_text(&mut text, &piece)?;
    }
    m.match_text(whole, form, &text)
}

fn join_or_split(m: &mut Machine) -> Outcome {
    let [list, separator_cell, whole] = m.args();
    let separator = m.any_text(separator_cell)?;
    let (items, tail) = m.walk_list(list)?;
    let has_gaps = m.is_unbound(tail) || items.iter().any(|item| m.is_unbound(*item));
    if !has_gaps {
        return join(m, list, &separator, whole, Form::Atom);
    }
    let text = m.any_text(whole)?;
    if separator.is_empty() {
        return Err(m.outside("non_empty_atom", separator_cell));
    }
    m.scan(text.len())?;
    let pieces = m.text_list(Form::Atom, text.split(&*separator))?;
    m.unify(list, pieces)
}

fn split_string(m: &mut Machine) -> Outcome {
    let text = m.list_or_text(m.arg(0))?;
    let (separators, padding) = (m.list_or_text(m.arg(1))?, m.list_or_text(m.arg(2))?);
    m.scan(text.len() + separators.len() + padding.len())?;
    let (is_separator, is_padding) = (among(&separators), among(&padding));
    // Padding is skipped before a separator is looked for, so a character that is both can repeat.
    let mut rest = Some(text.trim_end_matches(&is_padding));
    let pieces = std::iter::from_fn(|| {
        let start = rest?.trim_start_matches(&is_padding);
        let parts = start.split_once(&is_separator);
        rest = parts.map(|(_, after)| after);
        Some(parts.map_or(start, |(piece, _)| piece).trim_end_matches(&is_padding))
    });
    let pieces = m.text_list(Form::String, pieces)?;
    m.unify(m.arg(3), pieces)
}

/// A test for the characters of `set` that takes constant time, however many they are.
fn among(set: &str) -> impl Fn(char) -> bool {
    let ascii = set.bytes().filter(u8::is_ascii).fold(0u128, |bits, byte| bits | 1 << byte);
    let others: FxHashSet<char> = set.chars().filter(|c| !c.is_ascii()).collect();
    move |c| if c.is_ascii() { ascii >> u32::from(c) & 1 == 1 } else { others.contains(&c) }
}
