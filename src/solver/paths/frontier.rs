//! The ways that a search has found to its nodes, and which of them to follow next.

use std::cmp::Ordering;

use crate::footprint::{Footprint, footprints};
use crate::solver::Number;

const NONE: u32 = u32::MAX;

/// One way from the start to a node.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub node: u32,
    pub cost: Number,
    /// The cost, with the estimate of what remains.
    bound: Number,
    /// The way that this one extends by an edge.
    previous: u32,
    first_child: u32,
    next_sibling: u32,
}

footprints!(Way = 48);

/// A pairing heap. Its shape decides among equally cheap paths, which scripts can observe, so the
/// order in which it merges must not change.
#[derive(Clone)]
pub(super) struct Frontier {
    ways: Vec<Way>,
    root: u32,
    /// The way that was taken last, which new ways extend.
    taken: u32,
}

impl Frontier {
    /// A frontier with only the way to `start`, which costs nothing.
    pub fn new(start: u32) -> Frontier {
        let mut frontier = Frontier { ways: Vec::new(), root: NONE, taken: NONE };
        frontier.extend(start, Number::Int(0), Number::Int(0));
        frontier
    }

    pub fn bytes(&self) -> usize {
        self.ways.capacity() * Way::BYTES
    }

    /// Adds a way that goes on to `node` from the one taken last.
    pub fn extend(&mut self, node: u32, cost: Number, bound: Number) {
        let (previous, way) = (self.taken, self.ways.len() as u32);
        self.ways.push(Way { node, cost, bound, previous, first_child: NONE, next_sibling: NONE });
        self.root = self.merge(self.root, way);
    }

    /// Removes the way with the least bound.
    pub fn take(&mut self) -> Option<Way> {
        let least = *self.ways.get(self.root as usize)?;
        // Children merge in pairs from the first, and then the pairs merge from the last.
        let (mut first, mut pairs) = (least.first_child, NONE);
        while first != NONE {
            let second = self.next_sibling(first);
            let rest = self.next_sibling(second);
            let pair = self.merge(first, second);
            self.ways[pair as usize].next_sibling = pairs;
            (first, pairs) = (rest, pair);
        }
        self.taken = std::mem::replace(&mut self.root, NONE);
        while pairs != NONE {
            let rest = self.next_sibling(pairs);
            self.root = self.merge(self.root, pairs);
            pairs = rest;
        }
        Some(least)
    }

    /// The way that was taken last.
    pub fn taken(&self) -> Option<Way> {
        self.ways.get(self.taken as usize).copied()
    }

    /// The nodes of the way that was taken last, from its end back to the start.
    pub fn trail(&self) -> impl Iterator<Item = u32> {
        let previous = |way: &Way| self.ways.get(way.previous as usize).copied();
        std::iter::successors(self.taken(), previous).map(|way| way.node)
    }

    fn next_sibling(&self, way: u32) -> u32 {
        self.ways.get(way as usize).map_or(NONE, |way| way.next_sibling)
    }

    /// Of equal bounds the dearer way goes first, so that open ground is crossed, not flooded.
    fn merge(&mut self, first: u32, second: u32) -> u32 {
        let (Some(a), Some(b)) = (self.ways.get(first as usize), self.ways.get(second as usize))
        else {
            return first.min(second);
        };
        let is_first = match a.bound.compare(b.bound) {
            Ordering::Equal => a.cost.compare(b.cost).is_ge(),
            order => order.is_lt(),
        };
        let (parent, child) = if is_first { (first, second) } else { (second, first) };
        self.ways[child as usize].next_sibling =
            std::mem::replace(&mut self.ways[parent as usize].first_child, child);
        parent
    }
}
