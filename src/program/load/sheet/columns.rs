//! The second argument of `sheet`: which columns a fact is made of, and how each is read.

use super::mistake;
use super::number::Notation;
use super::rows::{Cell, is_blank};
use crate::diagnostic::{Diagnostic, Span, clip};
use crate::syntax::normalised;
use crate::term::{Node, Term};

/// What a spreadsheet saves in place of a formula that went wrong.
const FAILED_FORMULAS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub(super) struct Column {
    /// As the script writes it.
    pub name: String,
    pub span: Span,
    kind: Kind,
    if_empty: IfEmpty,
}

/// What an empty cell leads to.
#[derive(PartialEq)]
enum IfEmpty {
    Error,
    Default(Term),
    NoFact,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Name,
    Text,
    Number,
}

/// The value of an argument that is `constant(Value)`, and so names no column.
pub(super) fn constant(argument: &Node) -> Option<Node> {
    (argument.term.is("constant", 1) && argument.term.is_ground()).then(|| argument.arg(0))
}

/// One column for each argument of `fact` that is not a constant.
pub(super) fn of(fact: &Node) -> Result<Vec<Column>, Diagnostic> {
    let is_named = fact.term.name().is_some_and(|name| name.starts_with(char::is_alphabetic));
    let named: Vec<Node> = fact.args().filter(|own| constant(own).is_none()).collect();
    if !is_named || named.is_empty() {
        return Err(mistake("sheet takes a fact whose arguments name columns")
            .label(fact.span(), "this is not one")
            .help("write it as :- sheet('cast.csv', villager(id, text(name), number(coins)))."));
    }
    named.iter().map(Column::new).collect()
}

/// What is left of a heading without its letter case and its spacing.
pub(super) fn heading(text: &str) -> String {
    let is_kept = |letter: &char| !is_blank(*letter) && !matches!(letter, '_' | '-');
    normalised(&text.to_lowercase()).chars().filter(is_kept).collect()
}

impl Column {
    fn new(argument: &Node) -> Result<Column, Diagnostic> {
        let (mut inner, mut kind, mut if_empty) = (argument.clone(), Kind::Name, IfEmpty::Error);
        loop {
            match inner.term.parts() {
                Some(("text", [_])) if kind == Kind::Name => kind = Kind::Text,
                Some(("number", [_])) if kind == Kind::Name => kind = Kind::Number,
                Some(("default", [_, value]))
                    if if_empty == IfEmpty::Error && value.is_ground() =>
                {
                    if_empty = IfEmpty::Default(value.clone());
                }
                Some(("if_filled", [_])) if if_empty == IfEmpty::Error => {
                    if_empty = IfEmpty::NoFact
                }
                _ => break,
            }
            inner = inner.arg(0);
        }
        let name = match &inner.term {
            Term::Int(number) => Some(number.to_string()),
            term => term.as_text().filter(|name| !heading(name).is_empty()).map(str::to_owned),
        };
        let name = name.ok_or_else(|| {
            let help = match inner.term {
                Term::Var(_) => "start the heading with a small letter, or put it in quotes",
                _ => {
                    "write a heading, text(Heading), number(Heading), default(Heading, Value), \
                      if_filled(Heading) or constant(Value)"
                }
            };
            mistake("this does not name a column").label(inner.span(), "here").help(help)
        })?;
        Ok(Column { name, span: inner.span(), kind, if_empty })
    }

    /// Whether a row with this cell gives no fact.
    pub fn leaves_out(&self, cell: Option<&Cell>) -> bool {
        self.if_empty == IfEmpty::NoFact && cell.is_none_or(|cell| cell.text.is_empty())
    }

    /// The argument that `cell` gives. A row that is too short has none, and is blamed itself.
    pub fn read(
        &self,
        cell: Option<&Cell>,
        row: Span,
        notation: Notation,
    ) -> Result<Node, Diagnostic> {
        let name = &self.name;
        let Some(Cell { text, span }) = cell.filter(|cell| !cell.text.is_empty()) else {
            if let IfEmpty::Default(value) = &self.if_empty {
                return Ok(Node::at(value.clone(), row));
            }
            let heading = Term::atom(&**name);
            return Err(mistake(format!("this row has nothing in the column {name}"))
                .label(row, "this row")
                .label(self.span, "read here")
                .help(format!(
                    "fill the cell, or write default({heading}, Value), or if_filled({heading}) \
                     to leave such rows out"
                )));
        };
        let refuse = |flaw: &str, cure: String| {
            mistake(format!("\"{}\" {flaw}", clip(text, 40)))
                .label(*span, format!("in the column {name}"))
                .help(cure)
        };
        if FAILED_FORMULAS.contains(&text.as_str()) {
            return Err(refuse("is the mark of a formula that failed", "mend the formula".into()));
        }
        let number = match self.kind {
            Kind::Text => return Ok(Node::at(Term::string(&*normalised(text)), *span)),
            _ => notation.read(text).map_err(|(flaw, cure)| refuse(flaw, cure))?,
        };
        let term = match (number, self.kind) {
            (Some(number), _) => number,
            (None, Kind::Number) => {
                let cure = "write it as in -12.5, with no brackets, unit, currency or % sign";
                return Err(refuse("is not a number", cure.into()));
            }
            (None, _) => Term::atom(name_in(text)),
        };
        Ok(Node::at(term, *span))
    }
}

/// `Old Mill` is `old_mill`, and `St. Ann's Half-Moon` is `st_anns_half_moon`. Any other sign stays, so
/// that `A+` and `A-` differ.
fn name_in(cell: &str) -> String {
    let plain = |word: &str| {
        let bare = word.trim_end_matches(['.', ',']).replace(['\'', '’'], "");
        let is_word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
        match bare.starts_with(char::is_alphabetic) && bare.split('-').all(is_word) {
            true => bare.replace('-', "_"),
            false => word.to_owned(),
        }
    };
    let cell = normalised(cell).to_lowercase();
    let words = cell.split(is_blank).filter(|word| !word.is_empty());
    words.map(plain).collect::<Vec<_>>().join("_")
}
