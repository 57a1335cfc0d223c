//! The landmark-cut estimate of Helmert and Domshlak.
//!
//! A landmark is a set of rules of which every plan must use one. Each round finds one, counts its
//! cheapest rule, and takes that much off the cost of the others. The sum never exceeds the cost of
//! a real plan. A state inherits those of its parent's landmarks that the action between them is
//! not in, so it seldom needs more than a round or two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use crate::footprint::footprint;
use crate::planner::ground::{OperatorId, Walker};
use crate::planner::scrap::Scrap;
use crate::planner::search::relax::{GOAL, Item};

/// Costs are scaled to whole numbers no higher than this, rounding down.
const HIGHEST_COST: f64 = 32_768.0;
const UNREACHED: u32 = u32::MAX;
/// Landmarks are not kept for more states once they take this many words.
const MOST_WORDS: usize = 1 << 24;

pub(super) struct Landmarks {
    /// What costs are multiplied by.
    scale: f64,
    /// Costs differ from state to state.
    is_repriced: bool,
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
    /// The estimate that is under way: its state, its sum so far and its last round.
    cutting: Option<(u32, u64, u32)>,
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
    pub fn new(graph: &Graph, is_repriced: bool) -> Landmarks {
        let scale = scale(&graph.costs, is_repriced);
        let rule = |(index, cost): (u32, &f64)| {
            let unmet = graph.needs.of(index).len() as u32;
            Rule { cost: (cost * scale) as u32, unmet, supporter: UNREACHED, depth: 0 }
        };
        Landmarks {
            scale,
            is_repriced,
            fresh_rules: (0..).zip(&graph.costs).map(rule).collect(),
            words: Vec::new(),
            by_state: Vec::new(),
            rules: Vec::new(),
            depths: Depths { of: vec![UNREACHED; graph.items()], ..Depths::default() },
            zones: vec![0; graph.items()],
            zone: Vec::new(),
            cut: Vec::new(),
            found: Vec::new(),
            cutting: None,
            steps: 0,
        }
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        scrap.add(self.words);
        scrap.add(self.by_state);
    }

    pub fn bytes(&self) -> usize {
        footprint(&self.words) + footprint(&self.by_state)
    }

    /// Gives each rule its whole cost, for a new estimate.
    pub fn start(&mut self) {
        self.rules.clone_from(&self.fresh_rules);
    }

    pub fn reprice(&mut self, rule: u32, cost: f64) {
        let whole = self.fresh_rules[rule as usize].cost;
        self.rules[rule as usize].cost = whole.min((cost * self.scale) as u32);
    }

    pub fn knows(&self, state: u32) -> bool {
        self.list_of(state).is_some()
    }

    /// No plan from `state`, in which the items of `holding` hold, costs less. Infinite if there is
    /// none. `origin` is a state and an action that lead to it. It gives `None` if the walker's
    /// deadline comes first, and [`Landmarks::cut_all`] then goes on.
    pub fn estimate(
        &mut self,
        (graph, walker): (&Graph, &mut Walker),
        holding: &[Item],
        state: u32,
        origin: Option<(u32, OperatorId)>,
    ) -> Option<f64> {
        self.found.clear();
        self.steps = self.rules.len() as u64 / 4;
        let own = self.list_of(state);
        if let Some(own) = own.filter(|_| !self.is_repriced) {
            let total = self.inherit(own, &[]);
            walker.effort += self.steps;
            return Some(total as f64 / self.scale);
        }
        let theirs = origin.and_then(|(parent, operator)| {
            Some((self.list_of(parent)?, graph.rules_of.of(operator)))
        });
        let theirs = theirs.filter(|(_, done)| !(graph.is_vague && done.is_empty()));
        let inherited = own.map(|own| (own, &[][..])).or(theirs);
        let inherited = inherited.map_or(0, |(list, done)| self.inherit(list, done));
        self.explore(graph, holding);
        if self.depths.of[GOAL as usize] == UNREACHED {
            walker.effort += self.steps;
            return Some(f64::INFINITY);
        }
        self.zones.fill(0);
        self.cutting = Some((state, inherited, 0));
        self.cut_all(graph, walker)
    }

    pub fn is_under_way(&self) -> bool {
        self.cutting.is_some()
    }

    /// What the last estimate left of the cost of the cheapest of `rules`.
    #[inline]
    pub fn surplus(&self, rules: &[u32]) -> f64 {
        let left = rules.iter().map(|rule| self.rules[*rule as usize].cost).min();
        f64::from(left.unwrap_or(0)) / self.scale
    }

    fn list_of(&self, state: u32) -> Option<u32> {
        *self.by_state.get(state as usize)?
    }

    /// Pays for each landmark of a list that has none of the rules `done`, and gives the sum.
    fn inherit(&mut self, at: u32, done: &[u32]) -> u64 {
        let mut total = 0;
        for &landmark in list(&self.words, at) {
            let &[mut price, ref rules @ ..] = list(&self.words, landmark) else { continue };
            self.steps += 4 + rules.len() as u64 / 2;
            if !done.iter().any(|rule| rules.contains(rule)) {
                if self.is_repriced {
                    price =
                        rules.iter().map(|rule| self.rules[*rule as usize].cost).min().unwrap_or(0);
                }
                rules.iter().for_each(|rule| self.rules[*rule as usize].cost -= price);
                self.found.extend((price > 0).then_some(landmark));
                total += u64::from(price);
            }
        }
        total
    }

    /// Finds the depth of every item.
    fn explore(&mut self, graph: &Graph, holding: &[Item]) {
        let Landmarks { rules, depths, steps, .. } = self;
        depths.of.fill(UNREACHED);
        depths.lower(holding, 0);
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
    }

    /// Finds landmarks until the goal is free, keeps them for the state, and gives the estimate.
    /// It gives `None` if the walker's deadline comes first.
    pub fn cut_all(&mut self, graph: &Graph, walker: &mut Walker) -> Option<f64> {
        let (state, mut total, mut round) = self.cutting.take()?;
        let first_round = round;
        walker.effort += std::mem::take(&mut self.steps);
        while self.depths.of[GOAL as usize] > 0 {
            if round > first_round && walker.is_at_deadline() {
                self.cutting = Some((state, total, round));
                return None;
            }
            round += 1;
            let price = self.take_cut(graph, round);
            total += u64::from(price);
            if self.words.len() < MOST_WORDS {
                self.found.push(self.words.len() as u32);
                self.words.extend([self.cut.len() as u32 + 1, price]);
                self.words.extend_from_slice(&self.cut);
            }
            self.explore_again(graph);
            walker.effort += std::mem::take(&mut self.steps);
        }
        if self.words.len() < MOST_WORDS {
            self.by_state.resize(self.by_state.len().max(state as usize + 1), None);
            self.by_state[state as usize] = Some(self.words.len() as u32);
            self.words.push(self.found.len() as u32);
            self.words.extend_from_slice(&self.found);
        }
        Some(total as f64 / self.scale)
    }

    /// Brings the depths up to date after some costs have fallen.
    fn explore_again(&mut self, graph: &Graph) {
        let Landmarks { rules, depths, steps, .. } = self;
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
    fn take_cut(&mut self, graph: &Graph, round: u32) -> u32 {
        let Landmarks { rules, depths, zones, zone, cut, steps, .. } = self;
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

/// A power of two that makes these costs whole, or as large as they may be.
fn scale(costs: &[f64], is_repriced: bool) -> f64 {
    let (highest, mut scale) = (costs.iter().copied().fold(0.0, f64::max), 1.0);
    // A depth is the cost of a chain of rules, which may have all of them.
    let most = HIGHEST_COST.min(f64::from(UNREACHED - 1) / costs.len() as f64);
    while highest * scale > most {
        scale /= 2.0;
    }
    let is_coarse = |scale: f64| {
        (is_repriced && scale < 64.0) || costs.iter().any(|cost| (cost * scale).fract() != 0.0)
    };
    while scale < 1e100 && highest * scale * 2.0 <= most && is_coarse(scale) {
        scale *= 2.0;
    }
    scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_of_the_longest_chain_of_rules_fits_in_32_bits() {
        let costs = vec![HIGHEST_COST; 200_000];
        assert!(costs.iter().sum::<f64>() * scale(&costs, false) < f64::from(UNREACHED));
        assert_eq!(scale(&costs[..1_000], false), 1.0);
    }
}
