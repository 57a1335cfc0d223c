//! Terms under construction, with the place of each of their parts.

use std::sync::Arc;

use super::declaration::{Keyword, Section};
use crate::diagnostic::Span;
use crate::term::{Atom, Node, Term};

/// A range of bytes in the text that is being read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extent {
    pub start: u32,
    pub end: u32,
}

impl Extent {
    /// From the start of this to the end of `last`.
    pub fn to(self, last: Extent) -> Extent {
        Extent { start: self.start, end: last.end }
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }

    pub fn within(self, source: u32) -> Span {
        Span { source, start: self.start, end: self.end }
    }
}

/// What the grammar makes of the text up to a full stop.
pub(crate) enum Sentence {
    Clause(Tree),
    Declaration(Keyword, Tree, Vec<(Section, Extent, Tree)>),
}

/// A term whose places are a chain in the [`Forest`], in preorder.
pub(crate) struct Tree {
    term: Term,
    /// Its text, with any brackets around it.
    pub extent: Extent,
    first: u32,
    last: u32,
}

impl Tree {
    pub fn bracketed(self, extent: Extent) -> Tree {
        Tree { extent, ..self }
    }
}

/// The places of all the trees of a sentence. A term is built after its arguments but comes before
/// them in preorder, so the places are linked, and joining trees copies none.
#[derive(Default)]
pub(crate) struct Forest {
    places: Vec<Place>,
}

struct Place {
    extent: Extent,
    next: u32,
}

impl Forest {
    pub fn clear(&mut self) {
        self.places.clear();
    }

    /// Adds a place, which is followed by the next one added until it is linked elsewhere.
    fn place(&mut self, extent: Extent) -> u32 {
        let index = self.places.len() as u32;
        self.places.push(Place { extent, next: index + 1 });
        index
    }

    /// The term of one token. Text that is read as a list has many parts, all in one place.
    pub fn leaf(&mut self, term: Term, extent: Extent) -> Tree {
        let first = self.place(extent);
        let last = (1..term.size()).fold(first, |_, _| self.place(extent));
        Tree { term, extent, first, last }
    }

    pub fn compound(
        &mut self,
        name: Atom,
        args: impl IntoIterator<Item = Tree>,
        extent: Extent,
    ) -> Tree {
        let first = self.place(extent);
        let mut last = first;
        let args = args.into_iter().map(|arg| {
            self.places[last as usize].next = arg.first;
            last = arg.last;
            arg.term
        });
        Tree { term: Term::compound(name, args), extent, first, last }
    }

    pub fn node(&self, tree: Tree, source: u32) -> Node {
        let mut at = tree.first;
        let spans = (0..tree.term.size()).map(|_| {
            let place = &self.places[at as usize];
            at = place.next;
            place.extent.within(source)
        });
        let spans: Arc<[Span]> = spans.collect();
        Node::new(tree.term, spans)
    }
}
