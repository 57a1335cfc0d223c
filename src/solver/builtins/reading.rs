//! Between text and the numbers and terms that it spells.

use super::output::Style;
use super::text::Form;
use super::{Outcome, Table};
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::{Cell, Fault, Machine, Vars, View};
use crate::syntax::{self, ReadOptions, Variable};
use crate::term::{Node, Term};

pub(super) const BUILTINS: Table = &[
    ("number_codes", 2, |m| number_spelling(m, Form::Codes)),
    ("number_chars", 2, |m| number_spelling(m, Form::Chars)),
    ("atom_number", 2, |m| text_number(m, m.args(), Form::Atom, |text| text)),
    ("number_string", 2, |m| text_number(m, [m.arg(1), m.arg(0)], Form::String, str::trim)),
    ("name", 2, name),
    ("term_to_atom", 2, |m| term_text(m, Form::Atom)),
    ("term_string", 2, |m| term_text(m, Form::String)),
    ("atom_to_term", 3, |m| read_into(m, m.arg(0), m.arg(1), Some(m.arg(2)))),
];

/// About how many cells' worth of memory the reader needs for a byte of text, at worst.
const CELLS_PER_BYTE: usize = 8;

fn syntax_error(message: &str) -> Fault {
    Fault::error(Term::compound("syntax_error", [Term::atom(message)]))
}

type Read = Result<(Node, Vec<Variable>), Vec<Diagnostic>>;

fn read(m: &mut Machine, text: &str) -> Result<Read, Fault> {
    m.reserve(text.len().saturating_add(8).saturating_mul(CELLS_PER_BYTE))?;
    let (double_quotes, nesting) = (m.flags.double_quotes, m.limits.nesting);
    let options = ReadOptions { operators: &m.operators, double_quotes, nesting };
    Ok(syntax::read_term(Span::NOWHERE.source, text, &options))
}

/// The number that the whole of `text` spells, with or without a sign.
fn parse_number(m: &mut Machine, text: &str) -> Result<Option<Term>, Fault> {
    m.scan(text.len())?;
    if let Ok(value) = text.parse() {
        return Ok(Some(Term::Int(value)));
    }
    if !text.strip_prefix(['+', '-']).unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let text = text.strip_prefix('+').unwrap_or(text);
    let whole = |node: &Node| node.span().end as usize == text.len();
    let node = read(m, text)?.ok().map(|(node, _)| node).filter(whole);
    Ok(node.map(|node| node.term).filter(|term| term.as_float().is_some()))
}

/// Unifies `text` with the spelling of `number`, which must be one.
fn spell_number(m: &mut Machine, number: Cell, text: Cell, form: Form) -> Outcome {
    let is_number = matches!(m.view(number), View::Int(_) | View::Float(_));
    let spelling = m.atomic_text(number).filter(|_| is_number);
    let spelling = spelling.ok_or_else(|| m.wrong_type("number", number))?;
    m.unify_text(text, form, &spelling)
}

fn number_spelling(m: &mut Machine, form: Form) -> Outcome {
    let [number, list] = m.args();
    let (items, tail) = m.walk_list(list)?;
    let has_gaps = m.is_unbound(tail) || items.iter().any(|item| m.is_unbound(*item));
    if has_gaps || !matches!(m.view(number), View::Var | View::Int(_) | View::Float(_)) {
        return spell_number(m, number, list, form);
    }
    let text = m.spelled_text(list)?;
    let value =
        parse_number(m, text.trim_start())?.ok_or_else(|| syntax_error("illegal_number"))?;
    m.unify_term(number, &value)
}

/// Relates text to a number, and fails for text that spells none.
fn text_number(
    m: &mut Machine,
    [text, number]: [Cell; 2],
    form: Form,
    trim: fn(&str) -> &str,
) -> Outcome {
    match m.view(text) {
        View::Var => spell_number(m, number, text, form),
        View::Int(_) | View::Float(_) => Err(m.wrong_type("atom", text)),
        _ => {
            let text = m.any_text(text)?;
            parse_number(m, trim(&text))?.map_or(Ok(false), |value| m.unify_term(number, &value))
        }
    }
}

fn name(m: &mut Machine) -> Outcome {
    let [term, codes] = m.args();
    if let Some(text) = m.if_bound(term, Machine::any_text)? {
        return m.match_text(codes, Form::Codes, &text);
    }
    let text = m.spelled_text(codes)?;
    let value = parse_number(m, &text)?.unwrap_or(Term::Atom(text));
    m.unify_term(term, &value)
}

fn term_text(m: &mut Machine, form: Form) -> Outcome {
    let [term, text] = m.args();
    if !m.is_unbound(text) {
        return read_into(m, text, term, None);
    }
    let mut written = String::new();
    m.append_written(&mut written, term, &Style::QUOTED)?;
    m.unify_text(text, form, &written)
}

/// Reads `text` into `term`, and its named variables as `Name = Variable` into `bindings`.
fn read_into(m: &mut Machine, text: Cell, term: Cell, bindings: Option<Cell>) -> Outcome {
    let text = m.list_or_text(text)?;
    let text = if text.trim().is_empty() { "end_of_file" } else { &text };
    let (node, variables) = read(m, text)?
        .map_err(|errors| syntax_error(errors.first().map_or("", Diagnostic::message)))?;
    let mut vars = Vars::new();
    let value = m.put(&node.term, &mut vars)?;
    if let Some(bindings) = bindings {
        let named = variables.iter().zip(0..).filter(|(variable, _)| *variable.name != *"_");
        let entry = |(variable, number): (&Variable, u32)| {
            Term::compound("=", [Term::atom(&variable.name), Term::Var(number)])
        };
        let list = m.put(&Term::list(named.map(entry)), &mut vars)?;
        if !m.unify(bindings, list)? {
            return Ok(false);
        }
    }
    m.unify(term, value)
}
