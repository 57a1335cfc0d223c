//! The states that wait to be expanded, lowest bound first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::footprint::{Footprint, footprints};
use crate::planner::scrap::Scrap;

/// A bound on the cost of a plan, a tie-breaker and a state, packed to compare as one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting(u128);

footprints!(Waiting = 16);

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

    pub fn scrap(mut self, scrap: &mut Scrap) {
        self.in_order.clear();
        scrap.add(Vec::from(self.in_order));
        scrap.add(self.others.into_vec());
    }

    pub fn bytes(&self) -> usize {
        (self.in_order.len() + self.others.len()) * Waiting::BYTES
    }
}

/// The turns that the preferred states get when a guess is the lowest yet.
const BOOST: i64 = 1_000;

/// The frontier of a greedy search. For each of two guesses it has a queue of all the states, and one
/// of those that a preferred action made. The queues take turns, as in Richter and Westphal's LAMA.
#[derive(Default)]
pub(super) struct GreedyFrontier {
    queues: [Frontier; 4],
    /// How many turns each has had, less its boosts.
    turns: [i64; 4],
    lowest: Option<[f64; 2]>,
}

impl GreedyFrontier {
    pub fn push(&mut self, keys: [f64; 2], cost: f64, state: u32, is_preferred: bool) {
        for (index, queue) in
            self.queues.iter_mut().enumerate().skip(if is_preferred { 0 } else { 2 })
        {
            queue.push(Waiting::new(keys[index % 2], (cost as f32).to_bits(), state));
        }
    }

    /// Notes the guesses for a state.
    pub fn note(&mut self, guesses: [f64; 2]) {
        let lowest = self.lowest.get_or_insert([f64::INFINITY; 2]);
        if guesses[0] < lowest[0] || guesses[1] < lowest[1] {
            *lowest = [lowest[0].min(guesses[0]), lowest[1].min(guesses[1])];
            let most = self.turns[2].min(self.turns[3]) - BOOST;
            self.turns[..2].fill(most);
        }
    }

    pub fn pop(&mut self) -> Option<Waiting> {
        let index = (0..4)
            .filter(|index| self.queues[*index].bytes() > 0)
            .min_by_key(|index| self.turns[*index])?;
        self.turns[index] += 1;
        self.queues[index].pop()
    }

    pub fn clear(&mut self) {
        if self.turns != [0; 4] || self.bytes() > 0 {
            self.queues.iter_mut().for_each(Frontier::clear);
            (self.turns, self.lowest) = ([0; 4], None);
        }
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.queues.into_iter().for_each(|queue| queue.scrap(scrap));
    }

    pub fn bytes(&self) -> usize {
        self.queues.iter().map(Frontier::bytes).sum()
    }
}
