//! The values of single lexemes: atoms, numbers, strings and variables.

use hashbrown::HashTable;

use super::{Scanner, Token};
use crate::syntax::lexer::{Flaw, Kind, Lexeme, rest_of_line};
use crate::syntax::quoted::{normalised, unquoted};
use crate::syntax::tree::Extent;
use crate::syntax::{DoubleQuotes, Variable};
use crate::term::operators::Roles;
use crate::term::write::needs_quotes;
use crate::term::{Atom, Term, hash_text};

/// The names and strings of a text, so that equal ones share their memory.
#[derive(Default)]
pub(crate) struct Names(HashTable<Atom>);

impl Names {
    fn get(&mut self, text: &str) -> Atom {
        let entry = self.0.entry(hash_text(text), |atom| atom.as_str() == text, Atom::fingerprint);
        entry.or_insert_with(|| text.into()).get().clone()
    }
}

impl Scanner<'_> {
    pub(super) fn number(&mut self, kind: Kind, negative: bool) -> Token {
        let term = match (kind, negative) {
            (Kind::Float(value), _) => Some(Term::Float(if negative { -value } else { value })),
            (Kind::Integer(value), true) => 0i64.checked_sub_unsigned(value).map(Term::Int),
            (Kind::Integer(value), false) => i64::try_from(value).ok().map(Term::Int),
            _ => None,
        };
        term.map_or_else(|| self.flaw(Flaw::HugeInteger), Token::Leaf)
    }

    pub(super) fn variable(&mut self, extent: Extent) -> Term {
        let name = self.names.get(&normalised(extent.of(self.text)));
        let fresh = self.variables.len() as u32;
        let number = match name.as_str() {
            "_" => fresh,
            _ => *self.numbers.entry(name.clone()).or_insert(fresh),
        };
        if number == fresh {
            self.variables.push(Variable { name, span: extent.within(self.source) });
        }
        Term::Var(number)
    }

    pub(super) fn string(&mut self, reading: DoubleQuotes) -> Term {
        self.note_quotation();
        let text = unquoted(self.current.extent.of(self.text));
        let mut atom = |c: char| Term::Atom(self.names.get(c.encode_utf8(&mut [0; 4])));
        match reading {
            DoubleQuotes::Codes => Term::list(text.chars().map(|c| Term::Int(c as i64))),
            DoubleQuotes::Chars => Term::list(text.chars().map(&mut atom)),
            DoubleQuotes::Atom => Term::Atom(self.names.get(&text)),
            DoubleQuotes::String => Term::Str(self.names.get(&text)),
        }
    }

    pub(super) fn note_quotation(&mut self) {
        let extent = self.current.extent;
        if self.long_quotation.is_none() {
            let line = rest_of_line(extent.of(self.text), 0);
            if line.len() < extent.of(self.text).len()
                && !line.ends_with('\\')
                && !line.ends_with("\\c")
            {
                self.long_quotation = Some(extent);
            }
        }
    }

    /// The atom that a name stands for, and the operators that it can be.
    pub(super) fn atom(&mut self, name: Lexeme) -> (Atom, Roles) {
        let (spelling, is_quoted) = (name.extent.of(self.text), name.kind == Kind::QuotedName);
        let atom =
            self.names.get(&if is_quoted { unquoted(spelling) } else { normalised(spelling) });
        // Quotes that a name does not need say that it is no operator here.
        let roles = self.options.operators.roles(&atom);
        let is_plain = roles.any() && is_quoted && !needs_quotes(&atom);
        (atom, if is_plain { Roles::default() } else { roles })
    }
}
