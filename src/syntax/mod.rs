//! From text to clauses and declarations.
//!
//! The lexer cuts text into lexemes. The scanner gives each the role that the operator table and
//! its position allow. The grammar finds sections and brackets, and the precedence pass builds
//! the terms between them. None of them recurses, and all but the lexer see one sentence only.

mod declaration;
mod decode;
mod lexer;
mod mistakes;
mod precedence;
mod quoted;
mod reader;
mod scanner;
#[cfg(feature = "tools")]
mod tokens;
mod tree;

// Generated from `grammar/sentence.lalrpop`, which says how to generate it again.
#[allow(clippy::all, clippy::pedantic, unused)]
#[rustfmt::skip]
mod grammar;

pub use declaration::declarations;
pub(crate) use declaration::{Declaration, Keyword, Section};
pub use decode::decode;
pub(crate) use quoted::normalised;
pub(crate) use reader::{Reader, read_term};
#[cfg(feature = "tools")]
pub use tokens::{Token, TokenKind, tokens};

use crate::diagnostic::Span;
use crate::limits::Limits;
use crate::term::operators::Operators;
use crate::term::{Atom, Node};

/// What a script can change about the way its text is read.
#[derive(Clone, Copy)]
pub(crate) struct ReadOptions<'a> {
    pub operators: &'a Operators,
    pub double_quotes: DoubleQuotes,
    /// The most brackets that may be open at once.
    pub nesting: u64,
}

impl Default for ReadOptions<'_> {
    fn default() -> Self {
        ReadOptions {
            operators: Operators::standard(),
            double_quotes: DoubleQuotes::default(),
            nesting: Limits::default().nesting,
        }
    }
}

/// What `"text"` is read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DoubleQuotes {
    Codes,
    Chars,
    Atom,
    #[default]
    String,
}

/// One clause or declaration.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub form: Form,
    /// By number, in the order of their first appearance. Each `_` is one of its own.
    pub variables: Vec<Variable>,
    /// From the first word to the full stop.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// A fact, a rule, a grammar rule or a directive.
    Clause(Node),
    Declaration(Declaration),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Atom,
    /// Its first appearance.
    pub span: Span,
}
