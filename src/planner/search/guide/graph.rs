//! The part of a relaxed problem that can lead to the goal, in the form that estimates need.

use rustc_hash::FxHashSet;

use crate::planner::ground::{FactId, OperatorId, Walker};
use crate::planner::prover::is_scripts;
use crate::planner::search::lists::Lists;
use crate::planner::search::relax::{GOAL, Item, Meaning, Problem, Role, Rule, Shift, Test};
use crate::solver::Fault;

/// The item that holds in every state, which rules that need nothing else need.
pub(super) const ALWAYS: Item = 1;

pub(super) struct Graph {
    pub meanings: Vec<Meaning>,
    /// The items that say whether a fact holds.
    facts: Vec<(Item, FactId, bool)>,
    tested: Vec<(Item, u32)>,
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
    /// Keeps the part of `problem` that can lead to the goal. The walker is in the real world.
    pub fn new(problem: Problem, walker: &mut Walker) -> Result<Graph, Fault> {
        let rules = (0..).zip(&problem.rules);
        let given = rules.flat_map(|(index, rule)| {
            problem.lists[rule.gives.clone()].iter().map(move |item| (index, *item, 1.0))
        });
        let given = given.chain(problem.gains.iter().copied());
        let givers =
            Lists::new(problem.items.len(), given.clone().map(|(rule, item, _)| (item, rule)));
        let mut kept = Kept::new(&problem, settled_items(&problem, &givers, walker)?);
        shunned_items(&problem, walker).into_iter().for_each(|item| _ = kept.item(item));
        // An action that is not ruled out may be done, so what it does to amounts must count.
        problem.shifts.iter().filter(|_| problem.is_partial).for_each(|(rule, _)| kept.rule(*rule));
        let mut next = 1;
        while let Some(&item) = kept.items.get(next) {
            givers.of(item).iter().for_each(|rule| kept.rule(*rule));
            next += 1;
        }

        let Kept { items, rules, item_numbers, rule_numbers, needs, .. } = &kept;
        let given = given.filter_map(|(rule, item, gain)| {
            Some((rule_numbers[rule as usize]?, item_numbers[item as usize]?, gain))
        });
        let given: Vec<_> = given.collect();
        let shifts = problem
            .shifts
            .iter()
            .filter_map(|(rule, shift)| Some((rule_numbers[*rule as usize]?, *shift)));
        let (task, rule) = (&*walker.task, |index: &u32| &problem.rules[*index as usize]);
        let is_exact = |id: &OperatorId| {
            problem.vague.is_empty()
                || !problem.vague.contains(&task.origins[task.operators[*id as usize].node].code)
        };
        let operators = (0..)
            .zip(rules)
            .filter_map(|(index, own)| Some((rule(own).operator.filter(is_exact)?, index)));
        let meanings: Vec<Meaning> =
            items.iter().map(|item| problem.items[*item as usize]).collect();
        let (mut facts, mut tested) = (Vec::new(), Vec::new());
        for (item, meaning) in (0..).zip(&meanings) {
            match *meaning {
                Meaning::Fact(fact, holds) => facts.push((item, fact, holds)),
                Meaning::Test(index) => tested.push((item, index)),
                Meaning::Derived => {}
            }
        }
        let counted = (0..).zip(rules).filter(|_| !problem.shifts.is_empty());
        let consumes = counted.flat_map(|(index, own)| {
            consumed(&problem, rule(own))
                .filter_map(move |item| Some((index, item_numbers[item as usize]?)))
        });
        let graph = Graph {
            consumes: Lists::new(rules.len(), consumes),
            meanings,
            facts,
            tested,
            costs: rules.iter().map(|own| rule(own).cost).collect(),
            roles: rules.iter().map(|own| rule(own).role).collect(),
            needs: Lists::new(rules.len(), needs.iter().copied()),
            gives: Lists::new(rules.len(), given.iter().map(|own| (own.0, own.1))),
            gains: Lists::new(rules.len(), given.iter().map(|own| (own.0, own.2))),
            shifts: Lists::new(rules.len(), shifts),
            needed_by: Lists::new(items.len(), needs.iter().map(|own| (own.1, own.0))),
            given_by: Lists::new(items.len(), given.iter().map(|own| (own.1, own.0))),
            rules_of: Lists::new(task.operators.len(), operators),
            is_complete: !problem.is_partial,
            is_narrow: !problem.is_partial && rules.len() * 4 < problem.rules.len() * 3,
            is_vague: !problem.vague.is_empty(),
 is_whole: !problem.is_underpriced && problem.rules.iter().all(|own| own.cost.fract() == 0.0),
            tests: Vec::new(),
            ranges: Vec::new(),
        };
        walker.effort += 8 * problem.lists.len() as u64;
        Ok(Graph { tests: problem.tests, ranges: problem.ranges, ..graph })
    }

    pub fn items(&self) -> usize {
        self.meanings.len()
    }

    pub fn bytes(&self) -> usize {
        64 * (self.items() + self.costs.len()) + 16 * (self.needs.total() + self.gives.total())
    }

    /// Makes the goal need each of `rules` to be used, by a new item for each, and gives the first.
    pub fn require(&mut self, rules: &[u32]) -> Item {
        let (first, count) = (self.items() as Item, self.costs.len());
        let used = rules.iter().copied().zip(first..);
        let ends = self.given_by.of(GOAL).iter();
        let wanted = ends.flat_map(|end| used.clone().map(|(_, item)| (*end, item)));
        self.needs = Lists::new(count, self.needs.pairs().chain(wanted));
        self.gives = Lists::new(count, self.gives.pairs().chain(used));
        self.gains =
            Lists::new(count, self.gains.pairs().chain(rules.iter().map(|rule| (*rule, 1.0))));
        self.meanings.extend(rules.iter().map(|_| Meaning::Derived));
        self.needed_by = Lists::new(self.items(), self.needs.pairs().map(|own| (own.1, own.0)));
        self.given_by = Lists::new(self.items(), self.gives.pairs().map(|own| (own.1, own.0)));
        first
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

/// The items for the facts that an action needs, removes and does not put back.
fn consumed<'a>(problem: &'a Problem, rule: &'a Rule) -> impl Iterator<Item = Item> + Clone + 'a {
    let (needs, gives) = (&problem.lists[rule.needs.clone()], &problem.lists[rule.gives.clone()]);
    let is_consumed = move |&(index, need): &(usize, Item)| {
        let Meaning::Fact(fact, true) = problem.items[need as usize] else { return false };
        let removes = |item: &Item| matches!(problem.items[*item as usize], Meaning::Fact(own, false) if own == fact);
        rule.role == Role::Action
            && gives.iter().any(removes)
            && !gives.contains(&need)
            && !needs[..index].contains(&need)
    };
    needs.iter().copied().enumerate().filter(is_consumed).map(|own| own.1)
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

/// The items and the rules that matter, numbered as working back from the goal comes to them.
struct Kept<'a> {
    problem: &'a Problem,
    is_settled: Vec<bool>,
    items: Vec<Item>,
    rules: Vec<u32>,
    item_numbers: Vec<Option<Item>>,
    rule_numbers: Vec<Option<u32>>,
    needs: Vec<(u32, Item)>,
}

impl<'a> Kept<'a> {
    fn new(problem: &'a Problem, is_settled: Vec<bool>) -> Kept<'a> {
        let (mut item_numbers, rule_numbers) =
            (vec![None; problem.items.len()], vec![None; problem.rules.len()]);
        item_numbers[GOAL as usize] = Some(GOAL);
        Kept {
            problem,
            is_settled,
            items: vec![GOAL, GOAL],
            rules: Vec::new(),
            item_numbers,
            rule_numbers,
            needs: Vec::new(),
        }
    }

    fn item(&mut self, item: Item) -> Item {
        *self.item_numbers[item as usize].get_or_insert_with(|| {
            self.items.push(item);
            self.items.len() as Item - 1
        })
    }

    fn rule(&mut self, rule: u32) {
        if self.rule_numbers[rule as usize].is_some() {
            return;
        }
        let (index, start) = (self.rules.len() as u32, self.needs.len());
        self.rule_numbers[rule as usize] = Some(index);
        self.rules.push(rule);
        let problem = self.problem;
        for &need in &problem.lists[problem.rules[rule as usize].needs.clone()] {
            if !self.is_settled[need as usize] {
                let number = self.item(need);
                if !self.needs[start..].contains(&(index, number)) {
                    self.needs.push((index, number));
                }
            }
        }
        if self.needs.len() == start {
            self.needs.push((index, ALWAYS));
        }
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
        .filter(|(_, own)| matches!(own, Meaning::Fact(fact, false) if is_shunned(*fact)))
        .map(|(item, _)| item)
        .collect()
}

/// Which items no rule need wait for: those that hold and stay so, and those that are not followed.
fn settled_items(
    problem: &Problem,
    givers: &Lists,
    walker: &mut Walker,
) -> Result<Vec<bool>, Fault> {
    let as_fact = |meaning: &Meaning| {
        if let Meaning::Fact(fact, holds) = *meaning { Some((fact, holds)) } else { None }
    };
    let given = (0..).zip(&problem.items).filter(|(item, _)| !givers.of(*item).is_empty());
    let given: FxHashSet<_> = given.filter_map(|(_, meaning)| as_fact(meaning)).collect();
    let is_settled = |meaning: &Meaning| {
        let Some((fact, holds)) = as_fact(meaning) else { return Ok(false) };
        if problem.leaky.contains(&walker.task.fluents.predicate_of(fact)) {
            return Ok(!holds);
        }
        Ok(walker.holds(fact)? == holds && !given.contains(&(fact, !holds)))
    };
    problem.items.iter().map(is_settled).collect()
}
