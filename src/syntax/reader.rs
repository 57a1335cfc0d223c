//! Reads a text sentence by sentence, and recovers after a mistake.

use super::declaration::Declaration;
use super::grammar::SentenceParser;
use super::lexer::{Kind, lex, rest_of_line};
use super::precedence::Builder;
use super::scanner::{Mode, Names, Scanner};
use super::tree::{Extent, Sentence};
use super::{Form, Item, ReadOptions, Variable, mistakes};
use crate::diagnostic::{Diagnostic, Span};
use crate::term::Node;

/// After this many errors, a text is probably no script at all, and more would not be read.
const MOST_ERRORS: usize = 50;

/// Gives the clauses and declarations of a text one at a time, as each may change how the next
/// is read. Its diagnostics are not yet located.
pub(crate) struct Reader<'a> {
    source: u32,
    text: &'a str,
    /// Where the next sentence starts, until reading is given up.
    at: Option<u32>,
    errors: usize,
    names: Names,
    builder: Builder,
}

impl<'a> Reader<'a> {
    pub fn new(source: u32, text: &'a str) -> Self {
        Reader::resume(source, text, 0)
    }

    /// Reads on from the [`Reader::offset`] of an earlier reader of `text`.
    pub fn resume(source: u32, text: &'a str, at: u32) -> Self {
        let is_command = at == 0 && text.starts_with("#!");
        let start = if is_command { rest_of_line(text, 0).len() as u32 } else { at };
        let (names, builder) = (Names::default(), Builder::new());
        Reader { source, text, at: Some(start), errors: 0, names, builder }
    }

    /// How much of the text has been read, or given up.
    pub fn offset(&self) -> u32 {
        self.at.unwrap_or(self.text.len() as u32)
    }

    /// The next clause or declaration, or what is wrong with it.
    pub fn next(&mut self, options: &ReadOptions) -> Option<Result<Item, Vec<Diagnostic>>> {
        let at = self.at?;
        if !is_too_long(self.text) && lex(self.text, at).kind == Kind::EndOfText {
            return None;
        }
        Some(self.sentence(at, options, Mode::File).map_err(|mut errors| {
            self.errors += errors.len();
            if self.errors >= MOST_ERRORS
                && let Some(next) = self.at.take().map(|at| lex(self.text, at))
                && next.kind != Kind::EndOfText
            {
                errors.push(mistakes::too_many(self.errors, next.extent.within(self.source)));
            }
            errors
        }))
    }

    fn sentence(
        &mut self,
        at: u32,
        options: &ReadOptions,
        mode: Mode,
    ) -> Result<Item, Vec<Diagnostic>> {
        if is_too_long(self.text) {
            self.at = None;
            return Err(vec![mistakes::too_long()]);
        }
        let source = self.source;
        let mut scanner = Scanner::new((source, self.text), at, options, mode, &mut self.names);
        self.builder.clear();
        let sentence = match SentenceParser::new().parse(&mut self.builder, &mut scanner) {
            Ok(sentence) if scanner.foreign_comment.is_none() => sentence,
            outcome => {
                let (errors, resume) = mistakes::explain(&mut scanner, outcome.err());
                self.at = Some(resume);
                return Err(errors);
            }
        };
        self.at = Some(scanner.at);
        let span = Span { source, start: scanner.start, end: scanner.at };
        let node = |tree| self.builder.forest.node(tree, source);
        let form = match sentence {
            Sentence::Clause(tree) => Form::Clause(node(tree)),
            Sentence::Declaration(kind, head, sections) => {
                let section = |(section, word, body): (_, Extent, _)| {
                    (section, word.within(source), node(body))
                };
                let sections = sections.into_iter().map(section).collect();
                let declaration = Declaration { kind, head: node(head), sections };
                let errors = declaration.mistakes();
                if !errors.is_empty() {
                    return Err(errors);
                }
                Form::Declaration(declaration)
            }
        };
        Ok(Item { form, variables: scanner.variables, span })
    }
}

/// Whether offsets, and the two places that a byte can give rise to, would overflow.
fn is_too_long(text: &str) -> bool {
    text.len() >= (u32::MAX / 2) as usize
}

/// Reads `text` as one term, with or without a full stop. The diagnostics are not yet located.
pub(crate) fn read_term(
    source: u32,
    text: &str,
    options: &ReadOptions,
) -> Result<(Node, Vec<Variable>), Vec<Diagnostic>> {
    let Item { form, variables, span } =
        Reader::new(source, text).sentence(0, options, Mode::Term)?;
    let next = lex(text, span.end);
    match form {
        Form::Clause(node) if next.kind == Kind::EndOfText => Ok((node, variables)),
        _ => Err(vec![mistakes::second_term(next.extent.within(source))]),
    }
}
