//! The landmark-cut estimate of Helmert and Domshlak.
//!
//! A landmark is a set of rules of which every plan must use one. Each round finds one, counts its
//! cheapest rule, and takes that much off the cost of the others. The sum never exceeds the cost of
//! a real plan. A state inherits those of its parent's landmarks that the action between them is
//! not in, so it seldom needs more than a round or two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{ALWAYS, Graph};
use super::relax::{GOAL, Item};
use crate::planner::ground::{OperatorId, Walker};
use crate::solver::Fault;

const UNREACHED: u32 = u32::MAX;
/// Landmarks are not kept for more states once they take this many words.
const MOST_WORDS: usize = 1 << 24;

pub(super) struct Landmarks {
    graph: Graph,
    fresh_rules: Vec<Rule>,
    /// Lists, each after its length. A landmark lists its price and then its rules. A state's list
    /// says where each of its landmarks is.
    words: Vec<u32>,
    /// Where the list of each state is, if it has one.
    by_state: Vec<Option<u32>>,

    rules: Vec<Rule>,
    depths: Depths,
    /// The round in which each item was last found to lead to the goal for nothing.
    zones: Vec<u32>,
    zone: Vec<Item>,
    cut: Vec<u32>,
    found: Vec<u32>,
    steps: u64,
}

#[derive(Clone, Copy)]
struct Rule {
    /// What is left of its cost.
    cost: u32,
    unmet: u32,
    /// Its deepest need, and that item's depth.
    supporter: Item,
    depth: u32,
}

/// The cost of the dearest chain of rules on the cheapest way to each item, and the items whose
/// depth has fallen.
#[derive(Default)]
struct Depths {
    of: Vec<u32>,
    current: u32,
    /// Those at the current depth, which most are, so they are spared the heap.
    level: Vec<Item>,
    deeper: BinaryHeap<Reverse<u64>>,
}

impl Depths {
    #[inline]
    fn lower(&mut self, items: &[Item], depth: u32) {
        for &item in items {
            if depth < self.of[item as usize] {
                self.of[item as usize] = depth;
                if depth == self.current {
                    self.level.push(item);
                } else {
                    self.deeper.push(Reverse(u64::from(depth) << 32 | u64::from(item)));
                }
            }
        }
    }

    /// The next item whose depth is settled, which is then the current depth.
    #[inline]
    fn settle(&mut self) -> Option<Item> {
        if let Some(item) = self.level.pop() {
            return Some(item);
        }
        while let Some(Reverse(entry)) = self.deeper.pop() {
            self.current = (entry >> 32) as u32;
            if self.of[entry as u32 as usize] == self.current {
                return Some(entry as u32);
            }
        }
        self.current = 0;
        None
    }
}

fn list(words: &[u32], at: u32) -> &[u32] {
    &words[at as usize + 1..][..words[at as usize] as usize]
}

impl Landmarks {
    pub fn new(graph: Graph) -> Landmarks {
        let rule = |(index, cost): (u32, &u32)| {
            let unmet = graph.needs.of(index).len() as u32;
            Rule { cost: *cost, unmet, supporter: UNREACHED, depth: 0 }
        };
        Landmarks {
            fresh_rules: (0..).zip(&graph.costs).map(rule).collect(),
            words: Vec::new(),
            by_state: Vec::new(),
            rules: Vec::new(),
            depths: Depths { of: vec![UNREACHED; graph.items], ..Depths::default() },
            zones: vec![0; graph.items],
            zone: Vec::new(),
            cut: Vec::new(),
            found: Vec::new(),
            steps: 0,
            graph,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.by_state)
    }

    /// No plan from `state`, the walker's imagined world, costs less. Infinite if there is none.
    /// `origin` is a state and an action that lead to it.
    pub fn estimate(
        &mut self,
        walker: &mut Walker,
        state: u32,
        origin: Option<(u32, OperatorId)>,
    ) -> Result<f64, Fault> {
        self.rules.clone_from(&self.fresh_rules);
        self.found.clear();
        self.steps = self.rules.len() as u64 / 4;
        let mut total = 0;
        if let Some(own) = self.list_of(state) {
            total = self.inherit(own, None);
        } else {
            if let Some((parent, operator)) = origin
                && let Some(theirs) = self.list_of(parent)
                && !(self.graph.is_vague && self.graph.rules_of.of(operator).is_empty())
            {
                total = self.inherit(theirs, Some(operator));
            }
            self.explore(walker)?;
            if self.depths.of[GOAL as usize] == UNREACHED {
                walker.effort += self.steps;
                return Ok(f64::INFINITY);
            }
            total += self.cut_all(state);
        }
        walker.effort += self.steps;
        Ok(total as f64 / self.graph.scale)
    }

    /// How much of the cost of `operator` the last estimate did not count, and which doing it must
    /// therefore add.
    #[inline]
    pub fn surplus(&self, operator: OperatorId) -> f64 {
        let rules = self.graph.rules_of.of(operator).iter();
        let left = rules.map(|rule| self.rules[*rule as usize].cost).min();
        f64::from(left.unwrap_or(0)) / self.graph.scale
    }

    #[inline]
    pub fn can_help(&self, operator: OperatorId) -> bool {
        !self.graph.is_complete || !self.graph.rules_of.of(operator).is_empty()
    }

    fn list_of(&self, state: u32) -> Option<u32> {
        *self.by_state.get(state as usize)?
    }

    /// Pays for each landmark of a list that `done` is not in, and gives the sum.
    fn inherit(&mut self, at: u32, done: Option<OperatorId>) -> u64 {
        let done = done.map_or(&[][..], |operator| self.graph.rules_of.of(operator));
        let mut total = 0;
        for &landmark in list(&self.words, at) {
            let [price, rules @ ..] = list(&self.words, landmark) else { continue };
            self.steps += 4 + rules.len() as u64 / 2;
            if !done.iter().any(|rule| rules.contains(rule)) {
                rules.iter().for_each(|rule| self.rules[*rule as usize].cost -= price);
                self.found.push(landmark);
                total += u64::from(*price);
            }
        }
        total
    }

    /// Finds the depth of every item, from the walker's imagined world.
    fn explore(&mut self, walker: &mut Walker) -> Result<(), Fault> {
        let Landmarks { graph, rules, depths, steps, .. } = self;
        depths.of.fill(UNREACHED);
        depths.lower(&[ALWAYS], 0);
        for &(item, fact, holds) in &graph.facts {
            if walker.holds(fact)? == holds {
                depths.lower(&[item], 0);
            }
        }
        while let Some(item) = depths.settle() {
            let (users, depth) = (graph.needed_by.of(item), depths.current);
            *steps += 4 + users.len() as u64;
            for &index in users {
                let rule = &mut rules[index as usize];
                rule.unmet -= 1;
                if rule.unmet == 0 {
                    (rule.supporter, rule.depth) = (item, depth);
                    depths.lower(graph.gives.of(index), depth + rule.cost);
                }
            }
        }
        Ok(())
    }

    /// Finds landmarks until the goal is free, keeps them for `state`, and gives their price.
    fn cut_all(&mut self, state: u32) -> u64 {
        let has_room = self.words.len() < MOST_WORDS;
        let (mut total, mut round) = (0, 0);
        self.zones.fill(0);
        while self.depths.of[GOAL as usize] > 0 {
            round += 1;
            let price = self.take_cut(round);
            total += u64::from(price);
            if has_room {
                self.found.push(self.words.len() as u32);
                self.words.extend([self.cut.len() as u32 + 1, price]);
                self.words.extend_from_slice(&self.cut);
            }
            self.explore_again();
        }
        if has_room {
            self.by_state.resize(self.by_state.len().max(state as usize + 1), None);
            self.by_state[state as usize] = Some(self.words.len() as u32);
            self.words.push(self.found.len() as u32);
            self.words.extend_from_slice(&self.found);
        }
        total
    }

    /// Brings the depths up to date after some costs have fallen.
    fn explore_again(&mut self) {
        let Landmarks { graph, rules, depths, steps, .. } = self;
        while let Some(item) = depths.settle() {
            let (users, depth) = (graph.needed_by.of(item), depths.current);
            *steps += 6 + users.len() as u64;
            for &index in users {
                let rule = &mut rules[index as usize];
                if rule.supporter != item || rule.depth <= depth {
                    continue;
                }
                let before = std::mem::replace(&mut rule.depth, depth);
                for &need in graph.needs.of(index) {
                    if depths.of[need as usize] > rule.depth {
                        (rule.supporter, rule.depth) = (need, depths.of[need as usize]);
                    }
                }
                *steps += 2;
                if rule.depth < before {
                    depths.lower(graph.gives.of(index), rule.depth + rule.cost);
                }
            }
        }
    }

    /// Finds the rules that lead into the items from which the goal is free, and pays for one.
    fn take_cut(&mut self, round: u32) -> u32 {
        let Landmarks { graph, rules, depths, zones, zone, cut, steps, .. } = self;
        cut.clear();
        zones[GOAL as usize] = round;
        zone.push(GOAL);
        while let Some(item) = zone.pop() {
            let givers = graph.given_by.of(item);
            *steps += 2 + givers.len() as u64;
            for &index in givers {
                let Rule { cost, supporter, .. } = rules[index as usize];
                if supporter == UNREACHED || zones[supporter as usize] == round {
                    continue;
                } else if cost > 0 {
                    cut.push(index);
                } else {
                    zones[supporter as usize] = round;
                    zone.push(supporter);
                }
            }
        }
        // A rule that gives two items of the zone is met twice. Its count of unmet needs is free
        // by now, and serves to tell.
        cut.retain(|index| {
            let rule = &mut rules[*index as usize];
            zones[rule.supporter as usize] != round
                && std::mem::replace(&mut rule.unmet, round) != round
        });
        let price = cut.iter().map(|index| rules[*index as usize].cost).min().unwrap_or(0);
        for &index in &*cut {
            let rule = &mut rules[index as usize];
            rule.cost -= price;
            depths.lower(graph.gives.of(index), rule.depth + rule.cost);
        }
        *steps += 2 * cut.len() as u64;
        price
    }
}
