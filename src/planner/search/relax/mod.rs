//! The relaxed problem, in which nothing that becomes true is ever lost.
//!
//! It is found by walking the task's graph with every test passed that could ever pass. What cannot
//! be followed that way is assumed to hold, and the variables that it would bind become unknown. So
//! does a predicate with too many facts, such as a counter. Each assumption makes the problem
//! easier, and so an estimate made from it is never too high.

mod assume;
mod refute;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::planner::ground::{DEAD, FactId, Kind, NodeId, OperatorId, Task, Walker};
use crate::planner::question::Ends;
use crate::solver::{Fault, FaultKind, PredId};
use crate::term::Term;

const EFFORT_FOR_A_VISIT: u64 = 100;
/// A predicate whose new facts hold more numbers and compound terms than this is given up on.
const MOST_NEW_VALUES: usize = 1_024;
/// Past either of these, so is the predicate with the most new facts.
const MOST_RULES: usize = 100_000;
const MOST_VISITS: usize = 800_000;

/// Something that can become true in the relaxed problem.
pub(super) type Item = u32;
pub(super) const GOAL: Item = 0;

#[derive(Default)]
pub(super) struct Problem {
    /// For each item that is about a fact: the fact, and whether
    /// the item is its presence or its absence.
    pub items: Vec<Option<(FactId, bool)>>,
    pub rules: Vec<Rule>,
    /// The items that rules need and give.
    pub lists: Vec<Item>,
    /// Predicates that lose facts in ways that no rule shows.
    pub leaky: FxHashSet<PredId>,
    /// The code of actions that some rule stands for only roughly.
    pub vague: FxHashSet<u32>,
    /// Probes that some rule needs to find nothing.
    pub shunned: FxHashSet<u32>,
    /// The rules leave out a way in which an action can help.
    pub is_partial: bool,
}

pub(super) struct Rule {
    pub needs: Range<usize>,
    pub gives: Range<usize>,
    pub cost: f64,
    pub operator: Option<OperatorId>,
}

pub(super) enum Relaxed {
    Unfinished,
    Done(Problem),
    Useless,
}

pub(super) struct Relaxation {
    problem: Problem,
    unknown: Term,
    /// Predicates whose facts are not followed.
    abandoned: FxHashSet<PredId>,
    pending: Vec<Visit>,
    visits: usize,
    /// Chains of the items needed on the way to a node: an item, and the link before.
    links: Vec<(Item, Option<u32>)>,
    by_fact: FxHashMap<(FactId, bool), Item>,
    by_condition: FxHashMap<NodeId, Item>,
    /// The item that says that the condition at a node is false.
    refutations: FxHashMap<NodeId, Item>,
    /// The facts that are not real and can be added.
    reached: FxHashSet<FactId>,
    predicates: FxHashMap<PredId, Progress>,
    /// Visits that wait for one fact.
    waiting: FxHashMap<FactId, Vec<Visit>>,
    /// A predicate that has turned out to be one that cannot be followed.
    lost: Option<PredId>,
}

#[derive(Default)]
struct Progress {
    reached: Vec<FactId>,
    /// The hashes of their arguments, other than atoms.
    values: FxHashSet<u64>,
    /// Visits that go on with each new fact that matches a probe.
    listeners: Vec<(u32, Visit)>,
}

#[derive(Clone, Copy)]
struct Visit {
    node: NodeId,
    needs: Option<u32>,
    /// Coming to the end from here reaches the goal.
    is_last: bool,
}

impl Relaxation {
    pub fn new(task: &Task, ends: &Ends) -> Relaxation {
        let visit = |node: &NodeId, is_last| Visit { node: *node, needs: None, is_last };
        let closing = ends.goal.iter().chain(&ends.last_actions).map(|node| visit(node, true));
        let is_partial = ends.is_protection_compound;
        Relaxation {
            problem: Problem { items: vec![None], is_partial, ..Problem::default() },
            unknown: Term::string("\0unknown"),
            abandoned: FxHashSet::default(),
            pending: closing.chain(task.roots.iter().map(|node| visit(node, false))).collect(),
            visits: 0,
            links: Vec::new(),
            by_fact: FxHashMap::default(),
            by_condition: FxHashMap::default(),
            refutations: FxHashMap::default(),
            reached: FxHashSet::default(),
            predicates: FxHashMap::default(),
            waiting: FxHashMap::default(),
            lost: None,
        }
    }

    /// Explores until the walker's effort reaches its stop. The walker is in the real world.
    pub fn advance(&mut self, walker: &mut Walker, ends: &Ends) -> Result<Relaxed, Fault> {
        while let Some(visit) = self.pending.pop() {
            walker.effort += EFFORT_FOR_A_VISIT;
            self.visits += 1;
            match self.visit(walker, visit) {
                Ok(()) => {}
                // No plan gets past an error, and a real state may never meet it.
                Err(fault) if matches!(fault.kind, FaultKind::Thrown(_)) => {}
                Err(fault) if matches!(fault.kind, FaultKind::Limit(_)) => {
                    return Ok(Relaxed::Useless);
                }
                Err(fault) => return Err(fault),
            }
            if self.problem.rules.len() > MOST_RULES
                || self.visits + self.pending.len() > MOST_VISITS
            {
                let fullest = self.predicates.iter().filter_map(|(predicate, progress)| {
                    let first = walker.task.fluents.term(*progress.reached.first()?);
                    Some((progress.reached.len(), first, *predicate))
                });
                let Some((.., predicate)) = fullest.max() else { return Ok(Relaxed::Useless) };
                self.lost = Some(predicate);
            }
            if let Some(predicate) = self.lost {
                let mut abandoned = std::mem::take(&mut self.abandoned);
                abandoned.insert(predicate);
                *self = Relaxation { abandoned, ..Relaxation::new(walker.task, ends) };
            }
            if walker.effort >= walker.stop {
                return Ok(Relaxed::Unfinished);
            }
        }
        Ok(Relaxed::Done(std::mem::take(&mut self.problem)))
    }

    fn visit(&mut self, walker: &mut Walker, visit: Visit) -> Result<(), Fault> {
        if visit.node == DEAD || self.assume(walker, visit)? {
            return Ok(());
        }
        if let Kind::Fresh = walker.task.kinds[visit.node as usize] {
            walker.resolve(visit.node)?;
        }
        let to = |node| Visit { node, ..visit };
        match walker.task.kinds[visit.node as usize] {
            Kind::Has(fact, next) => {
                let next = self.needing(to(next), fact, true);
                if walker.holds(fact)? || self.reached.contains(&fact) {
                    self.pending.push(next);
                } else {
                    self.waiting.entry(fact).or_default().push(next);
                }
            }
            Kind::Lacks(fact, next) => {
                let next = self.needing(to(next), fact, false);
                self.pending.push(next);
            }
            Kind::Each(probe) => {
                let mut facts = walker.real(probe)?.to_vec();
                let fluents = &walker.task.fluents;
                let progress =
                    self.predicates.entry(fluents.predicate_of_probe(probe)).or_default();
                progress.listeners.push((probe, visit));
                facts.extend(
                    progress.reached.iter().filter(|fact| fluents.may_match(probe, **fact)),
                );
                walker.effort += progress.reached.len() as u64;
                facts.into_iter().for_each(|fact| self.follow(walker.task, visit, fact));
            }
            Kind::Any(start, end) => {
                let children = &walker.task.children[start as usize..end as usize];
                self.pending.extend(children.iter().copied().map(to));
                walker.effort += EFFORT_FOR_A_VISIT / 2 * children.len() as u64;
            }
            Kind::First(test, otherwise) => {
                self.problem.is_partial = true;
                self.pending.extend([to(test), to(otherwise)]);
            }
            Kind::Unless(test, next) => {
                let item = self.refutation(walker, test)?;
                let needs = self.link(item, visit.needs);
                self.pending.push(Visit { needs, ..to(next) });
            }
            Kind::Commit(next) => self.pending.push(to(next)),
            Kind::Holds => self.add_rule(visit, Vec::new(), 0.0, None),
            Kind::Does(id) => {
                let (operator, effects) =
                    (walker.task.operators[id as usize], &walker.task.effects);
                let removals = effects[operator.removals()].iter().map(|fact| (*fact, false));
                let additions = effects[operator.additions()].iter().map(|fact| (*fact, true));
                let changes = removals.chain(additions).collect();
                let conditionals = effects[operator.conditionals()].to_vec();
                let gives = self.give(walker, visit, changes, conditionals)?;
                self.add_rule(visit, gives, operator.cost, Some(id));
            }
            Kind::Fresh | Kind::Open => {}
        }
        Ok(())
    }

    /// The items for these effects, whose consequences are then explored.
    fn give(
        &mut self,
        walker: &mut Walker,
        visit: Visit,
        changes: Vec<(FactId, bool)>,
        conditionals: Vec<NodeId>,
    ) -> Result<Vec<Item>, Fault> {
        let mut gives = Vec::new();
        if visit.is_last {
            return Ok(gives);
        }
        for (fact, adds) in changes {
            gives.push(self.item(fact, adds));
            if adds && !walker.holds(fact)? {
                self.reach(walker, fact);
            }
        }
        for node in conditionals {
            gives.push(*self.by_condition.entry(node).or_insert_with(|| {
                let item = self.problem.items.len() as Item;
                self.problem.items.push(None);
                self.pending.push(Visit {
                    node,
                    needs: Some(self.links.len() as u32),
                    is_last: false,
                });
                self.links.push((item, None));
                item
            }));
        }
        Ok(gives)
    }

    fn reach(&mut self, walker: &mut Walker, fact: FactId) {
        let predicate = walker.task.fluents.predicate_of(fact);
        if self.abandoned.contains(&predicate) || !self.reached.insert(fact) {
            return;
        }
        self.pending.extend(self.waiting.remove(&fact).unwrap_or_default());
        let progress = self.predicates.entry(predicate).or_default();
        progress.reached.push(fact);
        let args = walker.task.fluents.term(fact).args().iter();
        progress
            .values
            .extend(args.filter(|arg| !matches!(arg, Term::Atom(_))).map(Term::fingerprint));
        if progress.values.len() > MOST_NEW_VALUES {
            self.lost = Some(predicate);
        }
        walker.effort += progress.listeners.len() as u64;
        let listeners = progress.listeners.iter();
        let matching = listeners.filter(|(probe, _)| walker.task.fluents.may_match(*probe, fact));
        for (_, visit) in matching.copied().collect::<Vec<_>>() {
            self.follow(walker.task, visit, fact);
        }
    }

    fn follow(&mut self, task: &mut Task, visit: Visit, fact: FactId) {
        let next = self.needing(Visit { node: task.follow(visit.node, fact), ..visit }, fact, true);
        self.pending.push(next);
    }

    fn item(&mut self, fact: FactId, holds: bool) -> Item {
        *self.by_fact.entry((fact, holds)).or_insert_with(|| {
            self.problem.items.push(Some((fact, holds)));
            self.problem.items.len() as Item - 1
        })
    }

    fn needing(&mut self, visit: Visit, fact: FactId, holds: bool) -> Visit {
        let item = self.item(fact, holds);
        Visit { needs: self.link(item, visit.needs), ..visit }
    }

    fn link(&mut self, item: Item, before: Option<u32>) -> Option<u32> {
        self.links.push((item, before));
        Some(self.links.len() as u32 - 1)
    }

    fn add_rule(
        &mut self,
        visit: Visit,
        gives: Vec<Item>,
        cost: f64,
        operator: Option<OperatorId>,
    ) {
        let lists = &mut self.problem.lists;
        let link = |index: Option<u32>| index.map(|index| self.links[index as usize]);
        let start = lists.len();
        lists.extend(std::iter::successors(link(visit.needs), |own| link(own.1)).map(|own| own.0));
        let middle = lists.len();
        lists.extend(gives.into_iter().chain(visit.is_last.then_some(GOAL)));
        let (needs, gives) = (start..middle, middle..lists.len());
        self.problem.rules.push(Rule { needs, gives, cost, operator });
    }
}
