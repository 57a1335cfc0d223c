//! The states that wait to be expanded, lowest bound first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// A bound on the cost of a plan, a tie-breaker and a state, packed to compare as one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting(u128);

impl Waiting {
    #[inline]
    pub fn new(bound: f64, tie: u32, state: u32) -> Waiting {
        // Numbers that are not negative sort as their bits do.
        Waiting(u128::from(bound.to_bits()) << 64 | u128::from(tie) << 32 | u128::from(state))
    }

    #[inline]
    pub fn bound(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    #[inline]
    pub fn state(self) -> u32 {
        self.0 as u32
    }
}

/// With equal costs, states arrive in order and a plain queue will do. The rest go in a heap.
#[derive(Default)]
pub(super) struct Frontier {
    in_order: VecDeque<Waiting>,
    others: BinaryHeap<Reverse<Waiting>>,
}

impl Frontier {
    #[inline]
    pub fn push(&mut self, waiting: Waiting) {
        if self.in_order.back().is_none_or(|last| *last <= waiting) {
            self.in_order.push_back(waiting);
        } else {
            self.others.push(Reverse(waiting));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Waiting> {
        match (self.in_order.front(), self.others.peek()) {
            (Some(first), Some(Reverse(other))) if first <= other => self.in_order.pop_front(),
            (_, Some(_)) => self.others.pop().map(|Reverse(waiting)| waiting),
            (_, None) => self.in_order.pop_front(),
        }
    }

    pub fn clear(&mut self) {
        self.in_order.clear();
        self.others.clear();
    }

    pub fn bytes(&self) -> usize {
        (self.in_order.len() + self.others.len()) * size_of::<Waiting>()
    }
}
