//! The part of a relaxed problem that can lead to the goal, in the form that estimates need.

use super::relax::{GOAL, Item, Problem};
use crate::planner::ground::{FactId, OperatorId, Walker};
use crate::solver::Fault;

/// Costs are scaled to whole numbers no higher than this, rounding down.
const HIGHEST_COST: f64 = 32_768.0;
/// The item that holds in every state, which rules that need nothing else need.
pub(super) const ALWAYS: Item = 1;

pub(super) struct Graph {
    pub items: usize,
    /// The items that say whether a fact holds.
    pub facts: Vec<(Item, FactId, bool)>,
    /// The cost of each rule, times `scale`.
    pub costs: Vec<u32>,
    pub scale: f64,
    pub needs: Lists,
    pub gives: Lists,
    pub needed_by: Lists,
    pub given_by: Lists,
    /// The rules that stand for each operator.
    pub rules_of: Lists,
    /// An operator that no rule stands for cannot help.
    pub is_complete: bool,
    /// That rules out a good part of them.
    pub is_narrow: bool,
    /// Some rules stand for operators that `rules_of` does not show.
    pub is_vague: bool,
}

/// A list of numbers for each index.
pub(super) struct Lists {
    starts: Vec<u32>,
    members: Vec<u32>,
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
    pub fn of(&self, index: u32) -> &[u32] {
        match self.starts.get(index as usize..index as usize + 2) {
            Some(&[start, end]) => &self.members[start as usize..end as usize],
            _ => &[],
        }
    }
}

impl Graph {
    /// Keeps the part of `problem` that can lead to the goal. The walker is in the real world.
    pub fn new(problem: Problem, walker: &mut Walker) -> Result<Graph, Fault> {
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
        for item in shunned_items(&problem, walker) {
            numbers[item as usize] = Some(items.len() as Item);
            items.push(item);
        }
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
        walker.effort += 8 * problem.lists.len() as u64;
        Ok(Graph {
            items: items.len(),
            facts: facts.collect(),
            costs: kept.iter().map(|rule| (rule.cost * scale) as u32).collect(),
            scale,
            needs: Lists::new(kept.len(), needs.iter().copied()),
            gives: Lists::new(kept.len(), gives.clone()),
            needed_by: Lists::new(items.len(), needs.iter().copied().map(swap)),
            given_by: Lists::new(items.len(), gives.map(swap)),
            rules_of: Lists::new(task.operators.len(), operators),
            is_complete: !problem.is_partial,
            is_narrow: !problem.is_partial && kept.len() * 4 < problem.rules.len() * 3,
            is_vague: !problem.vague.is_empty(),
        })
    }
}

/// The absences that can help a negation to hold, though no rule needs them by name.
fn shunned_items(problem: &Problem, walker: &mut Walker) -> Vec<Item> {
    if problem.is_partial {
        return Vec::new();
    }
    walker.effort += (problem.items.len() * problem.shunned.len()) as u64;
    let is_shunned =
        |fact| problem.shunned.iter().any(|probe| walker.task.fluents.may_match(*probe, fact));
    let items = (0..).zip(&problem.items);
    items
        .filter(|(_, own)| matches!(own, Some((fact, false)) if is_shunned(*fact)))
        .map(|(item, _)| item)
        .collect()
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
