//! A term together with the place of each of its parts.

use std::sync::Arc;

use super::{CONS, NIL, Term};
use crate::diagnostic::Span;

/// A term that knows where it was written. This is the syntax tree.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub term: Term,
    places: Places,
}

#[derive(Clone, Debug)]
enum Places {
    /// One place for every part.
    Whole(Span),
    /// A place for each subterm in preorder, starting at this index.
    Parts(Arc<[Span]>, u32),
}

impl Node {
    /// `spans` has one place for each subterm of `term`, in preorder.
    pub fn new(term: Term, spans: Arc<[Span]>) -> Node {
        Node { term, places: Places::Parts(spans, 0) }
    }

    /// A term that was not read from source, all of which is blamed on `span`.
    pub fn at(term: Term, span: Span) -> Node {
        Node { term, places: Places::Whole(span) }
    }

    /// `name(args...)` at `span`, whose arguments keep their places. It copies those places, so
    /// it is not for building a long chain link by link.
    pub fn compound(name: &str, span: Span, args: &[Node]) -> Node {
        let parts = args.iter().flat_map(|arg| (0..arg.term.size()).map(|part| arg.span_of(part)));
        let spans = std::iter::once(span).chain(parts).collect();
        Node::new(Term::compound(name, args.iter().map(|arg| arg.term.clone())), spans)
    }

    pub fn span(&self) -> Span {
        self.span_of(0)
    }

    /// The place of the subterm with this index in preorder.
    pub fn span_of(&self, part: u32) -> Span {
        match &self.places {
            Places::Whole(span) => *span,
            Places::Parts(spans, first) => {
                spans.get(first.saturating_add(part) as usize).copied().unwrap_or(Span::NOWHERE)
            }
        }
    }

    pub fn args(&self) -> impl Iterator<Item = Node> + '_ {
        let mut offset = 1u32;
        self.term.args().iter().map(move |term| {
            let places = match &self.places {
                Places::Whole(span) => Places::Whole(*span),
                Places::Parts(spans, first) => {
                    Places::Parts(spans.clone(), first.saturating_add(offset))
                }
            };
            offset = offset.saturating_add(term.size());
            Node { term: term.clone(), places }
        })
    }

    /// The argument at `index`, counted from 0, which must exist.
    pub fn arg(&self, index: usize) -> Node {
        self.args().nth(index).expect("the caller matched on the arity")
    }

    /// The members of a list or a comma sequence, nested ones included, from the left.
    /// Any other term is its own one member.
    pub fn sequence(&self) -> Vec<Node> {
        let (mut members, mut pending) = (Vec::new(), vec![self.clone()]);
        while let Some(node) = pending.pop() {
            match node.term.parts() {
                Some(("," | CONS, [_, _])) => pending.extend([node.arg(1), node.arg(0)]),
                Some((NIL, [])) => {}
                _ => members.push(node),
            }
        }
        members
    }

    /// Its items, if it is a whole list.
    pub fn list_items(&self) -> Option<Vec<Node>> {
        let (mut items, mut rest) = (Vec::new(), self.clone());
        while rest.term.is(CONS, 2) {
            items.push(rest.arg(0));
            rest = rest.arg(1);
        }
        rest.term.is(NIL, 0).then_some(items)
    }
}
