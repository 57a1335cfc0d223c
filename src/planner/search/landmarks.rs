//! The landmark-cut estimate of Helmert and Domshlak.
//!
//! Each round finds a set of rules of which every relaxed plan must use one, counts the cheapest
//! of them, and takes that much off the cost of each. The sum never exceeds the cost of a real plan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::relax::{GOAL, Item, Problem};
use crate::planner::ground::{FactId, OperatorId, Walker};
use crate::solver::Fault;

/// Costs are scaled to whole numbers no higher than this, rounding down.
const HIGHEST_COST: f64 = 65_536.0;
const UNREACHED: u32 = u32::MAX;
/// The item that holds in every state, which rules that need nothing else need.
const ALWAYS: Item = 1;

/// A list of numbers for each index.
struct Lists {
    starts: Vec<u32>,
    members: Vec<u32>,
}

pub(super) struct Landmarks {
    /// The items that say whether a fact holds.
    facts: Vec<(Item, FactId, bool)>,
    needs: Lists,
    gives: Lists,
    needed_by: Lists,
    given_by: Lists,
    /// The rules that stand for each operator.
    rules_of: Lists,
    /// An operator that no rule stands for cannot help.
    is_complete: bool,
    scale: f64,
    fresh_rules: Vec<RuleState>,

    rules: Vec<RuleState>,
    /// The cost of the dearest chain of rules on the cheapest way to each item.
    depths: Vec<u32>,
    queue: BinaryHeap<Reverse<u64>>,
    /// The round in which each item was last found to lead to the goal for nothing.
    zones: Vec<u32>,
    zone: Vec<Item>,
    cut: Vec<u32>,
    steps: u64,
}

#[derive(Clone, Copy)]
struct RuleState {
    /// What is left of its cost.
    cost: u32,
    unmet: u32,
    /// Its deepest need, and that item's depth.
    supporter: Item,
    depth: u32,
}

impl Lists {
    fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Lists {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(index, _)| starts[index as usize + 2] += 1);
        (2..count + 2).for_each(|index| starts[index] += starts[index - 1]);
        let mut members = vec![0; starts[count + 1] as usize];
        for (index, member) in pairs {
            members[starts[index as usize + 1] as usize] = member;
            starts[index as usize + 1] += 1;
        }
        starts.pop();
        Lists { starts, members }
    }

    #[inline]
    fn of(&self, index: u32) -> &[u32] {
        match self.starts.get(index as usize..index as usize + 2) {
            Some(&[start, end]) => &self.members[start as usize..end as usize],
            _ => &[],
        }
    }
}

impl Landmarks {
    /// Keeps the part of `problem` that can lead to the goal. The walker is in the real world.
    pub fn new(problem: Problem, walker: &mut Walker) -> Result<Landmarks, Fault> {
        let given = (0..).zip(&problem.rules).flat_map(|(index, rule)| {
            problem.lists[rule.gives.clone()].iter().map(move |item| (*item, index))
        });
        let givers = Lists::new(problem.items.len(), given);
        let is_settled = settled_items(&problem, &givers, walker)?;

        // Working back from the goal numbers the items and the rules that matter.
        let (mut numbers, mut is_kept) =
            (vec![None; problem.items.len()], vec![false; problem.rules.len()]);
        let (mut items, mut kept, mut needs) = (vec![GOAL, GOAL], Vec::new(), Vec::new());
        numbers[GOAL as usize] = Some(GOAL);
        let mut next = 1;
        while let Some(&item) = items.get(next) {
            next += 1;
            for &rule in givers.of(item) {
                if std::mem::replace(&mut is_kept[rule as usize], true) {
                    continue;
                }
                let (index, start) = (kept.len() as u32, needs.len());
                kept.push(&problem.rules[rule as usize]);
                for &need in &problem.lists[kept[index as usize].needs.clone()] {
                    if !is_settled[need as usize] {
                        let number = *numbers[need as usize].get_or_insert_with(|| {
                            items.push(need);
                            items.len() as Item - 1
                        });
                        if !needs[start..].contains(&(index, number)) {
                            needs.push((index, number));
                        }
                    }
                }
                if needs.len() == start {
                    needs.push((index, ALWAYS));
                }
            }
        }

        let gives = (0..).zip(&kept).flat_map(|(index, rule)| {
            let gives = problem.lists[rule.gives.clone()].iter();
            gives.filter_map(|item| numbers[*item as usize]).map(move |item| (index, item))
        });
        let task = &*walker.task;
        let is_exact = |id: &OperatorId| {
            !problem.vague.contains(&task.origins[task.operators[*id as usize].node].code)
        };
        let operators = (0..)
            .zip(&kept)
            .filter_map(|(index, rule)| Some((rule.operator.filter(is_exact)?, index)));
        let facts = (0..).zip(&items).filter_map(|(number, item)| {
            problem.items[*item as usize].map(|(fact, holds)| (number, fact, holds))
        });
        let (swap, scale) = (|(a, b)| (b, a), scale(kept.iter().map(|rule| rule.cost)));
        let needs_of = Lists::new(kept.len(), needs.iter().copied());
        let fresh_rules = (0..).zip(&kept).map(|(index, rule)| RuleState {
            cost: (rule.cost * scale) as u32,
            unmet: needs_of.of(index).len() as u32,
            supporter: UNREACHED,
            depth: 0,
        });
        walker.effort += 8 * problem.lists.len() as u64;
        Ok(Landmarks {
            facts: facts.collect(),
            fresh_rules: fresh_rules.collect(),
            needs: needs_of,
            gives: Lists::new(kept.len(), gives.clone()),
            needed_by: Lists::new(items.len(), needs.iter().copied().map(swap)),
            given_by: Lists::new(items.len(), gives.map(swap)),
            rules_of: Lists::new(task.operators.len(), operators),
            is_complete: !problem.is_partial,
            scale,
            rules: Vec::new(),
            depths: vec![UNREACHED; items.len()],
            queue: BinaryHeap::new(),
            zones: vec![0; items.len()],
            zone: Vec::new(),
            cut: Vec::new(),
            steps: 0,
        })
    }

    /// No plan from the walker's imagined world costs less. Infinite if there is none.
    pub fn estimate(&mut self, walker: &mut Walker) -> Result<f64, Fault> {
        self.rules.clone_from(&self.fresh_rules);
        self.depths.fill(UNREACHED);
        self.zones.fill(0);
        self.queue.clear();
        self.steps = self.facts.len() as u64;
        self.lower(ALWAYS, 0);
        for index in 0..self.facts.len() {
            let (item, fact, holds) = self.facts[index];
            if walker.holds(fact)? == holds {
                self.lower(item, 0);
            }
        }
        self.explore();
        let (mut total, mut round) = (0u64, 0);
        while !matches!(self.depths[GOAL as usize], 0 | UNREACHED) {
            round += 1;
            total += u64::from(self.take_cut(round));
            self.explore_again();
        }
        walker.effort += self.steps;
        Ok(if self.depths[GOAL as usize] == 0 { total as f64 / self.scale } else { f64::INFINITY })
    }

    /// How much of the cost of `operator` the last estimate did not count, and which doing it must
    /// therefore add. `None` if the operator cannot help.
    #[inline]
    pub fn surplus(&self, operator: OperatorId) -> Option<f64> {
        let left =
            self.rules_of.of(operator).iter().map(|rule| self.rules[*rule as usize].cost).min();
        left.or((!self.is_complete).then_some(0)).map(|left| f64::from(left) / self.scale)
    }

    #[inline]
    fn lower(&mut self, item: Item, depth: u32) {
        lower(&mut self.depths, &mut self.queue, item, depth);
    }

    /// The next item whose depth is settled.
    #[inline]
    fn settle(&mut self) -> Option<(Item, u32)> {
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (item, depth) = (entry as u32, (entry >> 32) as u32);
            self.steps += 4;
            if self.depths[item as usize] == depth {
                return Some((item, depth));
            }
        }
        None
    }

    fn explore(&mut self) {
        while let Some((item, depth)) = self.settle() {
            let users = self.needed_by.of(item);
            self.steps += users.len() as u64;
            for &index in users {
                let rule = &mut self.rules[index as usize];
                rule.unmet -= 1;
                if rule.unmet == 0 {
                    (rule.supporter, rule.depth) = (item, depth);
                    for &given in self.gives.of(index) {
                        lower(&mut self.depths, &mut self.queue, given, depth + rule.cost);
                    }
                }
            }
        }
    }

    /// Brings the depths up to date after some costs have fallen.
    fn explore_again(&mut self) {
        while let Some((item, depth)) = self.settle() {
            let users = self.needed_by.of(item);
            self.steps += users.len() as u64;
            for &index in users {
                let rule = &mut self.rules[index as usize];
                if rule.supporter != item || rule.depth <= depth {
                    continue;
                }
                let before = std::mem::replace(&mut rule.depth, depth);
                for &need in self.needs.of(index) {
                    if self.depths[need as usize] > rule.depth {
                        (rule.supporter, rule.depth) = (need, self.depths[need as usize]);
                    }
                }
                if rule.depth < before {
                    for &given in self.gives.of(index) {
                        lower(&mut self.depths, &mut self.queue, given, rule.depth + rule.cost);
                    }
                }
            }
        }
    }

    /// Finds the rules that lead into the items from which the goal is free, and pays for one.
    fn take_cut(&mut self, round: u32) -> u32 {
        self.cut.clear();
        self.zones[GOAL as usize] = round;
        self.zone.push(GOAL);
        while let Some(item) = self.zone.pop() {
            let givers = self.given_by.of(item);
            self.steps += givers.len() as u64;
            for &index in givers {
                let RuleState { cost, supporter, .. } = self.rules[index as usize];
                if supporter == UNREACHED || self.zones[supporter as usize] == round {
                    continue;
                } else if cost > 0 {
                    self.cut.push(index);
                } else {
                    self.zones[supporter as usize] = round;
                    self.zone.push(supporter);
                }
            }
        }
        let (rules, zones) = (&mut self.rules, &self.zones);
        // A rule that gives two items of the zone is met twice. Its count of unmet needs is free
        // by now, and serves to tell.
        self.cut.retain(|index| {
            let rule = &mut rules[*index as usize];
            zones[rule.supporter as usize] != round
                && std::mem::replace(&mut rule.unmet, round) != round
        });
        let price = self.cut.iter().map(|index| rules[*index as usize].cost).min().unwrap_or(0);
        for &index in &self.cut {
            let rule = &mut rules[index as usize];
            rule.cost -= price;
            for &given in self.gives.of(index) {
                lower(&mut self.depths, &mut self.queue, given, rule.depth + rule.cost);
            }
        }
        self.steps += 2 * self.cut.len() as u64;
        price
    }
}

#[inline]
fn lower(depths: &mut [u32], queue: &mut BinaryHeap<Reverse<u64>>, item: Item, depth: u32) {
    if depth < depths[item as usize] {
        depths[item as usize] = depth;
        queue.push(Reverse(u64::from(depth) << 32 | u64::from(item)));
    }
}

/// Which items no rule need wait for: those that hold and stay so, and those that are not followed.
fn settled_items(
    problem: &Problem,
    givers: &Lists,
    walker: &mut Walker,
) -> Result<Vec<bool>, Fault> {
    let given = (0..).zip(&problem.items).filter(|(item, _)| !givers.of(*item).is_empty());
    let given: rustc_hash::FxHashSet<_> = given.filter_map(|(_, fact)| *fact).collect();
    let is_settled = |item: &Option<(FactId, bool)>| {
        let Some((fact, holds)) = *item else { return Ok(false) };
        if problem.leaky.contains(&walker.task.fluents.predicate_of(fact)) {
            return Ok(!holds);
        }
        Ok(walker.holds(fact)? == holds && !given.contains(&(fact, !holds)))
    };
    problem.items.iter().map(is_settled).collect()
}

/// A power of two that makes these costs whole, or as large as they may be.
fn scale(costs: impl Iterator<Item = f64> + Clone) -> f64 {
    let highest = costs.clone().fold(0.0, f64::max);
    let mut scale = 1.0;
    while highest * scale > HIGHEST_COST {
        scale /= 2.0;
    }
    while scale < 1e100
        && highest * scale * 2.0 <= HIGHEST_COST
        && costs.clone().any(|cost| (cost * scale).fract() != 0.0)
    {
        scale *= 2.0;
    }
    scale
}
