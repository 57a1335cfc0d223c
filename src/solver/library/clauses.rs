//! The clauses of the library, which are read only when some world first calls them.
//!
//! Reading them all would take most of the time that the `npc` command needs to start. So a source
//! is only cut into clauses, each of which begins in the first column, and their heads are skimmed.

use std::sync::OnceLock;

use crate::diagnostic::Span;
use crate::solver::compile::split_clause;
use crate::syntax::{ReadOptions, read_term};
use crate::term::{Atom, Node};

/// The clauses of one predicate.
#[derive(Clone, Default)]
pub(in crate::solver) struct Clauses {
    texts: Vec<&'static str>,
    nodes: OnceLock<Vec<Node>>,
}

impl Clauses {
    pub fn push(&mut self, text: &'static str) {
        self.texts.push(text);
    }

    pub fn nodes(&self) -> &[Node] {
        self.nodes.get_or_init(|| self.texts.iter().copied().map(read).collect())
    }
}

/// The name, arity and text of each clause of a source.
pub(in crate::solver) fn skim(source: &str) -> impl Iterator<Item = (Atom, usize, &str)> {
    let mut rest = source;
    let pieces = std::iter::from_fn(move || {
        let mut starts = rest.match_indices('\n').map(|(offset, _)| offset + 1);
        let end = starts.find(|start| !rest[*start..].starts_with(char::is_whitespace));
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        (!piece.is_empty()).then_some(piece)
    });
    pieces.filter(|piece| !piece.starts_with('%')).map(|text| {
        let (name, arity) = plain_head(text).unwrap_or_else(|| read_head(text));
        (name, arity, text)
    })
}

/// The name and arity of a head written as `name(...)`. Its arguments may not quote a bracket
/// or a comma.
fn plain_head(text: &str) -> Option<(Atom, usize)> {
    let (written, arguments) = text.split_once('(')?;
    let is_word = written.starts_with(char::is_lowercase) && !written.contains([' ', '.']);
    let quoted =
        || written.strip_prefix('\'')?.strip_suffix('\'').filter(|name| !name.contains(' '));
    let name = if is_word { written } else { quoted()? };
    let (mut depth, mut arity) = (0, 1);
    for byte in arguments.bytes() {
        match byte {
            b')' if depth == 0 => return Some((name.into(), arity)),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 0 => arity += 1,
            _ => {}
        }
    }
    None
}

fn read_head(text: &str) -> (Atom, usize) {
    let head = split_clause(&read(text)).0.term;
    let (name, arity) = head.functor().expect("a clause of the library has a head");
    (name.clone(), arity)
}

/// The library is part of this crate, and a test reads all of it, so a fault in it is a bug.
fn read(text: &str) -> Node {
    match read_term(Span::NOWHERE.source, text, &ReadOptions::default()) {
        Ok((clause, _)) => Node::at(clause.term, Span::NOWHERE),
        Err(errors) => panic!("the library has a syntax error in {text}: {errors:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::{read_head, skim};

    #[test]
    fn every_clause_reads_and_has_the_head_that_was_skimmed() {
        for (name, arity, text) in super::super::SOURCES.iter().copied().flat_map(skim) {
            assert_eq!((name, arity), read_head(text), "{text}");
        }
    }
}
