//! The part of a relaxed problem that can lead to the goal, in the form that estimates need.

use crate::planner::ground::{FactId, Walker};
use crate::planner::prover::is_scripts;
use crate::planner::search::lists::Lists;
use crate::planner::search::pausable::Pacer;
use crate::planner::search::relax::{GOAL, Item, Meaning, Role, Shift, Test};
use crate::solver::Fault;

/// The item that holds in every state, which rules that need nothing else need.
pub(super) const ALWAYS: Item = 1;

pub(super) struct Graph {
    pub meanings: Vec<Meaning>,
    /// The items that say whether a fact holds.
    pub facts: Vec<(Item, FactId, bool)>,
    pub tested: Vec<(Item, u32)>,
    pub tests: Vec<Test>,
    /// An amount, the least that it can fall to and the most that it can rise to.
    pub ranges: Vec<(FactId, f64, f64)>,
    pub costs: Vec<f64>,
    pub roles: Vec<Role>,
    pub needs: Lists,
    pub gives: Lists,
    /// For each item that a rule gives, how far one use goes to make up its shortfall.
    pub gains: Lists<f64>,
    pub shifts: Lists<Shift>,
    /// The facts that each rule needs and then removes, if any rule moves an amount.
    pub consumes: Lists,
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
    /// Every action costs a whole number, and so does every plan.
    pub is_whole: bool,
}

/// How the items stand in one state.
#[derive(Default)]
pub(super) struct Reading {
    pub holding: Vec<Item>,
    /// How far each item is from holding. It is 0 or less for one that holds.
    pub shortfalls: Vec<f64>,
}

impl Graph {
    pub fn items(&self) -> usize {
        self.meanings.len()
    }

    pub fn bytes(&self) -> usize {
        64 * (self.items() + self.costs.len()) + 16 * (self.needs.total() + self.gives.total())
    }

    /// Makes the goal need each of `rules` to be used, by a new item for each after those that it has.
    pub async fn require(&mut self, rules: &[u32], pacer: &mut Pacer) {
        let (first, count) = (self.items() as Item, self.costs.len());
        let (mut needs, mut gives, mut gains) = (Vec::new(), Vec::new(), Vec::new());
        for rule in 0..count as u32 {
            needs.extend(self.needs.of(rule).iter().map(|item| (rule, *item)));
            gives.extend(self.gives.of(rule).iter().map(|item| (rule, *item)));
            gains.extend(self.gains.of(rule).iter().map(|gain| (rule, *gain)));
            pacer.spend(6).await;
        }
        for end in self.given_by.of(GOAL) {
            needs.extend((first..).take(rules.len()).map(|item| (*end, item)));
        }
        gives.extend(rules.iter().copied().zip(first..));
        gains.extend(rules.iter().map(|rule| (*rule, 1.0)));
        self.meanings.extend(rules.iter().map(|_| Meaning::Derived));
        needs.sort_by_key(|(rule, _)| *rule);
        gives.sort_by_key(|(rule, _)| *rule);
        self.needs = Lists::new(count, &needs, pacer).await;
        self.gives = Lists::new(count, &gives, pacer).await;
        self.gains = Lists::new(count, &gains, pacer).await;
        self.needed_by = Lists::inverse(self.items(), &needs, pacer).await;
        self.given_by = Lists::inverse(self.items(), &gives, pacer).await;
    }

    /// How far one use of `rule` goes towards `item`.
    pub fn gain(&self, rule: u32, item: Item) -> f64 {
        let index = self.gives.of(rule).iter().position(|own| *own == item);
        index.map_or(0.0, |index| self.gains.of(rule)[index])
    }

    /// Finds how the items stand in the walker's imagined world.
    pub fn read(&self, walker: &mut Walker, reading: &mut Reading) -> Result<(), Fault> {
        let Reading { holding, shortfalls } = reading;
        holding.clear();
        holding.push(ALWAYS);
        shortfalls.clear();
        shortfalls.resize(self.items(), 1.0);
        for &(item, fact, holds) in &self.facts {
            if walker.holds(fact)? == holds {
                holding.push(item);
            }
        }
        holding.iter().for_each(|item| shortfalls[*item as usize] = 0.0);
        for &(item, index) in &self.tested {
            shortfalls[item as usize] = match &self.tests[index as usize] {
                Test::Sum(sum) => sum.shortfall(walker)?,
                Test::Comparison(id, outcomes) => f64::from(!passes(walker, *id, *outcomes)?),
                Test::Assumed => 0.0,
            };
            if shortfalls[item as usize] <= 0.0 {
                holding.push(item);
            }
        }
        walker.effort += (self.facts.len() + 4 * self.tested.len()) as u64;
        Ok(())
    }
}

/// Whether a comparison has one of `outcomes`. One that raises an error is taken to.
fn passes(walker: &mut Walker, id: u32, outcomes: [bool; 3]) -> Result<bool, Fault> {
    let [left, right] = walker.task.comparisons[id].1.sides.clone();
    match walker.evaluate(&left).and_then(|left| Ok(left.partial_compare(walker.evaluate(&right)?)))
    {
        Ok(order) => Ok(order.is_none_or(|order| outcomes[(order as i8 + 1) as usize])),
        Err(fault) if is_scripts(&fault) => Ok(true),
        Err(fault) => Err(fault),
    }
}
