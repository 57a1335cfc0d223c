//! Rewriting a node from the top down, keeping the places of its parts, without recursion.

use super::{Atom, Node, Term};
use crate::diagnostic::Span;

/// What stands in the place of a node.
pub(crate) enum Rewrite {
    /// This node, as it is.
    Keep(Node),
    /// Whatever this other node is rewritten to.
    Again(Node),
    /// This name, over what these arguments are rewritten to.
    Enter(Atom, Vec<Node>),
}

pub(crate) fn rebuild(root: &Node, mut rewrite: impl FnMut(Node) -> Rewrite) -> Node {
    let mut pieces: Vec<(Term, usize)> = Vec::new();
    let mut spans: Vec<Span> = Vec::new();
    let mut pending = vec![root.clone()];
    while let Some(node) = pending.pop() {
        let span = node.span();
        match rewrite(node) {
            Rewrite::Keep(kept) => {
                spans.extend((0..kept.term.size()).map(|part| kept.span_of(part)));
                pieces.push((kept.term, 0));
            }
            Rewrite::Again(other) => pending.push(other),
            Rewrite::Enter(name, args) => {
                spans.push(span);
                pieces.push((Term::Atom(name), args.len()));
                pending.extend(args.into_iter().rev());
            }
        }
    }
    assemble(pieces, spans)
}

/// The node that has these pieces and places, both in preorder. A piece is a finished term with 0,
/// or a name with the number of terms after it that are its arguments.
pub(crate) fn assemble(pieces: Vec<(Term, usize)>, spans: Vec<Span>) -> Node {
    let mut built: Vec<Term> = Vec::new();
    for (piece, arity) in pieces.into_iter().rev() {
        let term = match piece {
            Term::Atom(name) => Term::compound(name, built.drain(built.len() - arity..).rev()),
            whole => whole,
        };
        built.push(term);
    }
    Node::new(built.swap_remove(0), spans.into())
}
