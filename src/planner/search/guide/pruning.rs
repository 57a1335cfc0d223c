//! Making a [`Graph`]: keeping the part of a relaxed problem that can lead to the goal.

use rustc_hash::FxHashSet;

use super::graph::{ALWAYS, Graph};
use crate::planner::ground::{OperatorId, Walker};
use crate::planner::search::lists::Lists;
use crate::planner::search::pausable::{Pacer, Pausable};
use crate::planner::search::relax::{GOAL, Item, Meaning, Problem, Role, Rule};
use crate::solver::Fault;

/// What the pruning needs to know of the real world and of the task.
struct Survey {
    /// For each item, whether no rule need wait for it, where that does not depend on the rules.
    is_settled: Vec<Option<bool>>,
    /// The absences that can help a negation to hold, though no rule needs them by name.
    shunned: Vec<Item>,
    /// The operators that some rules stand for only vaguely.
    vague: FxHashSet<OperatorId>,
    operators: usize,
}

/// The walker is in the real world.
pub(super) fn prune(problem: Problem, walker: &mut Walker) -> Result<Pausable<Graph>, Fault> {
    let survey = Survey::new(&problem, walker)?;
    Ok(Pausable::new(async move {
        let mut pacer = Pacer::default();
        (graph(problem, survey, &mut pacer).await, pacer)
    }))
}

impl Survey {
    fn new(problem: &Problem, walker: &mut Walker) -> Result<Survey, Fault> {
        let (mut is_settled, mut shunned) = (Vec::new(), Vec::new());
        for (item, meaning) in (0..).zip(&problem.items) {
            let Meaning::Fact(fact, holds) = *meaning else {
                is_settled.push(Some(false));
                continue;
            };
            let fluents = &walker.task.fluents;
            let is_shunned = || problem.shunned.iter().any(|own| fluents.may_match(*own, fact));
            shunned.extend((!holds && !problem.is_partial && is_shunned()).then_some(item));
            is_settled.push(match problem.leaky.contains(&fluents.predicate_of(fact)) {
                true => Some(!holds),
                false => (walker.holds(fact)? != holds).then_some(false),
            });
        }
        walker.effort += (problem.items.len() * (2 + problem.shunned.len())) as u64;
        let task = &*walker.task;
        let is_vague = |id: &OperatorId| {
            problem.vague.contains(&task.origins[task.operators[*id as usize].node].code)
        };
        let rules = if problem.vague.is_empty() { &[][..] } else { &problem.rules };
        let vague = rules.iter().filter_map(|rule| rule.operator).filter(is_vague).collect();
        Ok(Survey { is_settled, shunned, vague, operators: task.operators.len() })
    }

    /// Which items no rule need wait for: those that hold and stay so, and those that are not followed.
    async fn settled(&self, problem: &Problem, givers: &Lists, pacer: &mut Pacer) -> Vec<bool> {
        let (mut given, mut all) = (FxHashSet::default(), Vec::new());
        for (item, meaning) in (0..).zip(&problem.items) {
            if let Meaning::Fact(fact, holds) = *meaning
                && !givers.of(item).is_empty()
            {
                given.insert((fact, holds));
            }
            pacer.spend(4).await;
        }
        for (meaning, known) in problem.items.iter().zip(&self.is_settled) {
            let stays =
                matches!(*meaning, Meaning::Fact(fact, holds) if !given.contains(&(fact, !holds)));
            all.push(known.unwrap_or(stays));
            pacer.spend(2).await;
        }
        all
    }
}

async fn graph(problem: Problem, survey: Survey, pacer: &mut Pacer) -> Graph {
    let (mut gives, mut gains) = (Vec::new(), Vec::new());
    for (index, rule) in (0..).zip(&problem.rules) {
        gives.extend(problem.lists[rule.gives.clone()].iter().map(|item| (index, *item)));
        pacer.spend(1 + rule.gives.len()).await;
    }
    gains.resize(gives.len(), 1.0);
    gives.extend(problem.gains.iter().map(|&(rule, item, _)| (rule, item)));
    gains.extend(problem.gains.iter().map(|&(.., gain)| gain));
    let givers = Lists::inverse(problem.items.len(), &gives, pacer).await;

    let mut kept = Useful::new(&problem, survey.settled(&problem, &givers, pacer).await);
    survey.shunned.iter().for_each(|item| _ = kept.item(*item));
    // An action that is not ruled out may be done, so what it does to amounts must count.
    problem.shifts.iter().filter(|_| problem.is_partial).for_each(|(rule, _)| kept.rule(*rule));
    let mut next = 1;
    while let Some(&item) = kept.items.get(next) {
        for &rule in givers.of(item) {
            kept.rule(rule);
            pacer.spend(4).await;
        }
        next += 1;
    }

    let Useful { items, rules, item_numbers, rule_numbers, needs, .. } = kept;
    let (mut kept_gives, mut kept_gains) = (Vec::new(), Vec::new());
    for ((rule, item), gain) in gives.into_iter().zip(gains) {
        if let Some((rule, item)) = rule_numbers[rule as usize].zip(item_numbers[item as usize]) {
            kept_gives.push((rule, item));
            kept_gains.push((rule, gain));
        }
        pacer.spend(1).await;
    }
    let (mut costs, mut roles, mut operators, mut consumes) = (vec![], vec![], vec![], vec![]);
    for (index, own) in (0..).zip(&rules) {
        let rule = &problem.rules[*own as usize];
        costs.push(rule.cost);
        roles.push(rule.role);
        operators
            .extend(rule.operator.filter(|id| !survey.vague.contains(id)).map(|id| (id, index)));
        if !problem.shifts.is_empty() {
            let items = consumed(&problem, rule).filter_map(|item| item_numbers[item as usize]);
            consumes.extend(items.map(|item| (index, item)));
        }
        pacer.spend(2 + rule.needs.len()).await;
    }
    let shift = |&(rule, shift): &(u32, _)| Some((rule_numbers[rule as usize]?, shift));
    let shifts: Vec<_> = problem.shifts.iter().filter_map(shift).collect();
    let meanings: Vec<Meaning> = items.iter().map(|item| problem.items[*item as usize]).collect();
    let (mut facts, mut tested) = (Vec::new(), Vec::new());
    for (item, meaning) in (0..).zip(&meanings) {
        match *meaning {
            Meaning::Fact(fact, holds) => facts.push((item, fact, holds)),
            Meaning::Test(index) => tested.push((item, index)),
            Meaning::Derived => {}
        }
    }
    Graph {
        consumes: Lists::new(rules.len(), &consumes, pacer).await,
        needs: Lists::new(rules.len(), &needs, pacer).await,
        gives: Lists::new(rules.len(), &kept_gives, pacer).await,
        gains: Lists::new(rules.len(), &kept_gains, pacer).await,
        shifts: Lists::new(rules.len(), &shifts, pacer).await,
        needed_by: Lists::inverse(items.len(), &needs, pacer).await,
        given_by: Lists::inverse(items.len(), &kept_gives, pacer).await,
        rules_of: Lists::new(survey.operators, &operators, pacer).await,
        is_complete: !problem.is_partial,
        is_narrow: !problem.is_partial && rules.len() * 4 < problem.rules.len() * 3,
        is_vague: !problem.vague.is_empty(),
        is_whole: !problem.is_underpriced
            && problem.rules.iter().all(|own| own.cost.fract() == 0.0),
        tests: problem.tests,
        ranges: problem.ranges,
        meanings,
        facts,
        tested,
        costs,
        roles,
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

/// The items and the rules that matter, numbered as working back from the goal comes to them.
struct Useful<'a> {
    problem: &'a Problem,
    is_settled: Vec<bool>,
    items: Vec<Item>,
    rules: Vec<u32>,
    item_numbers: Vec<Option<Item>>,
    rule_numbers: Vec<Option<u32>>,
    needs: Vec<(u32, Item)>,
}

impl<'a> Useful<'a> {
    fn new(problem: &'a Problem, is_settled: Vec<bool>) -> Useful<'a> {
        let (mut item_numbers, rule_numbers) =
            (vec![None; problem.items.len()], vec![None; problem.rules.len()]);
        item_numbers[GOAL as usize] = Some(GOAL);
        Useful {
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
