//! A plan for the relaxed problem, which tells a quick search how far a state is from the goal and
//! which actions look useful there.
//!
//! Each item gets the rule that brings it about most cheaply, as in Hoffmann and Nebel's FF. A test
//! that is short needs its rule as often as it takes to make that up, as in the subgoaling of Scala
//! and others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Reading};
use crate::planner::search::relax::{GOAL, Item, Role};

const NO_RULE: u32 = u32::MAX;

pub(super) struct Sketch {
    /// The cost of each rule, with a little more for an action, so that a free one counts too.
    weights: Vec<f32>,
    fresh_rules: Vec<Rule>,
    rules: Vec<Rule>,
    /// What each item takes, and the rule that gives it for that.
    items: Vec<(f32, u32)>,
    level: Vec<Item>,
    heap: BinaryHeap<Reverse<u64>>,
    /// How often the plan uses each rule.
    counts: Vec<f32>,
    is_wanted: Vec<bool>,
    pub effort: u64,
}

#[derive(Clone, Copy)]
struct Rule {
    unmet: u32,
    /// What its needs take, added up.
    needs: f32,
}

/// How often a rule must be used to make up a shortfall.
#[inline]
fn repeats(shortfall: f64, gain: f64) -> f32 {
    if shortfall <= gain { 1.0 } else { (shortfall / gain - 1e-9).ceil().min(1e9) as f32 }
}

impl Sketch {
    pub fn new(graph: &Graph) -> Sketch {
        let least =
            graph.costs.iter().copied().filter(|cost| *cost > 0.0).reduce(f64::min).unwrap_or(1.0);
        let weight = |(cost, role): (&f64, &Role)| {
            if *role == Role::Action { cost.max(least / 2.0) as f32 } else { 0.0 }
        };
        let rule = |index| Rule { unmet: graph.needs.of(index).len() as u32, needs: 0.0 };
        Sketch {
            weights: graph.costs.iter().zip(&graph.roles).map(weight).collect(),
            fresh_rules: (0..graph.costs.len() as u32).map(rule).collect(),
            rules: Vec::new(),
            items: vec![(0.0, NO_RULE); graph.items()],
            level: Vec::new(),
            heap: BinaryHeap::new(),
            counts: vec![0.0; graph.costs.len()],
            is_wanted: vec![false; graph.items()],
            effort: 0,
        }
    }

    /// What the goal takes if every need is paid for by itself. `None` if it is out of reach.
    pub fn explore(&mut self, graph: &Graph, reading: &Reading) -> Option<f64> {
        let Sketch { weights, rules, items, level, heap, .. } = self;
        rules.clone_from(&self.fresh_rules);
        items.fill((f32::INFINITY, NO_RULE));
        reading.holding.iter().for_each(|item| items[*item as usize].0 = 0.0);
        level.clone_from(&reading.holding);
        let (mut depth, mut steps) = (0.0, rules.len() / 4);
        loop {
            let Some(item) = level.pop() else {
                let Some(Reverse(entry)) = heap.pop() else { break };
                depth = f32::from_bits((entry >> 32) as u32);
                level.extend((items[entry as u32 as usize].0 == depth).then_some(entry as u32));
                steps += 12;
                continue;
            };
            let users = graph.needed_by.of(item);
            steps += 2 + users.len();
            for &index in users {
                let rule = &mut rules[index as usize];
                (rule.unmet, rule.needs) = (rule.unmet - 1, (rule.needs + depth).min(1e30));
                if rule.unmet > 0 {
                    continue;
                }
                steps += 2 * graph.gives.of(index).len();
                for (&given, &gain) in graph.gives.of(index).iter().zip(graph.gains.of(index)) {
                    let cost = rule.needs
                        + weights[index as usize]
                            * repeats(reading.shortfalls[given as usize], gain);
                    if cost < items[given as usize].0 {
                        items[given as usize] = (cost, index);
                        if cost == depth {
                            level.push(given)
                        } else {
                            heap.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(given)))
                        }
                    }
                }
            }
        }
        self.effort += steps as u64;
        Some(f64::from(items[GOAL as usize].0)).filter(|cost| cost.is_finite())
    }

    /// The cost of a plan through what was last explored. It uses the rules of `counted` that often.
    pub fn plan(
        &mut self,
        graph: &Graph,
        reading: &Reading,
        counted: impl Iterator<Item = (u32, f64)>,
    ) -> f64 {
        self.counts.fill(0.0);
        self.is_wanted.fill(false);
        let mut total = 0.0;
        self.level.push(GOAL);
        for (rule, count) in counted {
            if self.rules[rule as usize].unmet == 0 {
                total += self.take(graph, rule, count as f32);
            }
        }
        while let Some(item) = self.level.pop() {
            let (rule, shortfall) =
                (self.items[item as usize].1, reading.shortfalls[item as usize]);
            if rule == NO_RULE || std::mem::replace(&mut self.is_wanted[item as usize], true) {
                continue;
            }
            total += self.take(graph, rule, repeats(shortfall, graph.gain(rule, item)));
        }
        total
    }

    /// Uses `rule` at least `count` times, and gives what that adds to the cost.
    fn take(&mut self, graph: &Graph, rule: u32, count: f32) -> f64 {
        let before = self.counts[rule as usize];
        if before == 0.0 {
            self.level.extend(graph.needs.of(rule));
        }
        self.effort += 12;
        self.counts[rule as usize] = before.max(count);
        f64::from(self.weights[rule as usize] * (count - before).max(0.0))
    }

    pub fn uses(&self, rule: u32) -> bool {
        self.counts[rule as usize] > 0.0
    }
}
