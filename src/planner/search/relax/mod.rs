//! The relaxed problem, in which nothing that becomes true is ever lost.
//!
//! It is found by walking the task's graph with every test passed that could ever pass. What cannot
//! be followed that way is assumed to hold, and the variables that it would bind become unknown. So
//! does a predicate with too many facts. Each assumption makes the problem easier, and so a bound
//! made from it is never too high.

mod amounts;
mod assume;
mod effects;
mod linear;
mod problem;
mod refute;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::planner::ground::{DEAD, FactId, Kind, NodeId, OperatorId, Task, Walker};
use crate::planner::prover::is_scripts;
use crate::planner::question::Question;
use crate::solver::{Fault, FaultKind, PredId};
use crate::term::Term;
use amounts::{Reckoner, Updates};
pub(super) use linear::Linear;
pub(super) use problem::{GOAL, Item, Meaning, Problem, Role, Rule, Shift, Test};

const EFFORT_FOR_A_VISIT: u64 = 100;
/// A predicate whose new facts hold more made-up values than this is given up on.
const MOST_NEW_VALUES: usize = 4_096;
/// Past either of these, so is the predicate with the most new facts.
const MOST_RULES: usize = 200_000;
const MOST_VISITS: usize = 1_000_000;

pub(super) enum Relaxed {
    Unfinished,
    Done(Box<Problem>),
    Useless,
}

#[derive(Default)]
pub(super) struct Relaxation {
    problem: Problem,
    /// Predicates whose facts are not followed, and those whose amounts are not.
    abandoned: FxHashSet<PredId>,
    wild: FxHashSet<PredId>,
    pending: Vec<Visit>,
    visits: usize,
    /// Chains of the items needed on the way to a node: an item, and the link before.
    links: Vec<(Item, Needs)>,
    by_fact: FxHashMap<(FactId, bool), Item>,
    by_comparison: FxHashMap<(u32, [bool; 3]), Item>,
    /// The item that says that the effect at a node has been set off.
    by_effect: FxHashMap<NodeId, Item>,
    /// The item that says that the condition at a node is true, or false.
    by_condition: FxHashMap<(NodeId, bool), Item>,
    updates: Vec<Updates>,
    /// The facts that are not real and can be added.
    reached: FxHashSet<FactId>,
    predicates: FxHashMap<PredId, NewFacts>,
    /// Visits that wait for one fact.
    waiting: FxHashMap<FactId, Vec<Visit>>,
    /// A predicate that has turned out to be one that cannot be followed.
    lost: Option<PredId>,
}

/// The last link of a chain, if it has any.
type Needs = Option<u32>;

#[derive(Default)]
struct NewFacts {
    reached: Vec<FactId>,
    /// The hashes of their made-up arguments.
    values: FxHashSet<u64>,
    /// Visits that go on with each new fact that matches a probe.
    listeners: Vec<(u32, Visit)>,
}

#[derive(Clone, Copy)]
struct Visit {
    node: NodeId,
    needs: Needs,
    role: Role,
    /// What coming to the end from here gives, in place of any effects.
    end: Option<Item>,
    /// Some variable may have an unknown value.
    is_vague: bool,
}

impl Visit {
    fn new(node: NodeId, role: Role, end: Option<Item>) -> Visit {
        Visit { node, needs: None, role, end, is_vague: false }
    }
}

impl Relaxation {
    pub fn new(question: &Question) -> Relaxation {
        let goal = question.goal.map(|node| Visit::new(node, Role::Condition, Some(GOAL)));
        let last =
            question.last_actions.iter().map(|node| Visit::new(*node, Role::Action, Some(GOAL)));
        let roots = question.roots.iter().map(|node| Visit::new(*node, Role::Action, None));
        let is_partial = question.is_protection_compound;
        Relaxation {
            problem: Problem { items: vec![Meaning::Derived], is_partial, ..Problem::default() },
            pending: goal.into_iter().chain(last).chain(roots).collect(),
            ..Relaxation::default()
        }
    }

    pub fn bytes(&self) -> usize {
        48 * (self.visits + self.pending.len()) + 96 * self.problem.rules.len()
    }

    /// Explores until the walker's effort reaches its stop. The walker is in the real world.
    pub fn advance(&mut self, walker: &mut Walker) -> Result<Relaxed, Fault> {
        while let Some(visit) = self.pending.pop() {
            match self.visit(walker, visit) {
                Ok(()) => {}
                // No plan gets past an error, and a real state may never meet it.
                Err(fault) if is_scripts(&fault) => {}
                Err(fault) if matches!(fault.kind, FaultKind::Limit(_)) => {
                    return Ok(Relaxed::Useless);
                }
                Err(fault) => return Err(fault),
            }
            if self.problem.rules.len() > MOST_RULES || self.visits > MOST_VISITS {
                let fullest = self.predicates.iter().filter_map(|(predicate, new)| {
                    let first = walker.task.fluents.term(*new.reached.first()?);
                    Some((new.reached.len(), first, *predicate))
                });
                let Some((.., predicate)) = fullest.max() else { return Ok(Relaxed::Useless) };
                self.lost = Some(predicate);
            }
            if let Some(predicate) = self.lost {
                let mut abandoned = std::mem::take(&mut self.abandoned);
                abandoned.insert(predicate);
                *self = Relaxation { abandoned, ..Relaxation::new(&walker.setting.question) };
            }
            if walker.effort >= walker.stop {
                return Ok(Relaxed::Unfinished);
            }
        }
        Reckoner::new(&mut self.problem, walker, &self.wild).reckon(&self.updates)?;
        Ok(Relaxed::Done(Box::new(std::mem::take(&mut self.problem))))
    }

    /// Counts a visit to a node that every shape of the graph has.
    fn count(&mut self, walker: &mut Walker) {
        walker.effort += EFFORT_FOR_A_VISIT;
        self.visits += 1;
    }

    fn visit(&mut self, walker: &mut Walker, visit: Visit) -> Result<(), Fault> {
        if visit.node == DEAD
            || ((visit.is_vague || !self.abandoned.is_empty()) && self.assume(walker, visit)?)
        {
            return Ok(());
        }
        let (kind, to) = (walker.kind(visit.node)?, |node| Visit { node, ..visit });
        match kind {
            Kind::Any(..) | Kind::Ask(_) => walker.toil(EFFORT_FOR_A_VISIT / 8),
            _ => self.count(walker),
        }
        match kind {
            Kind::Has(fact, next) => {
                let next = self.needing(to(next), fact, true);
                if walker.holds(fact)? || self.reached.contains(&fact) {
                    self.pending.push(next);
                } else {
                    self.waiting.entry(fact).or_default().push(next);
                }
            }
            Kind::Lacks(fact, next)
                if self.abandoned.contains(&walker.task.fluents.predicate_of(fact)) =>
            {
                self.problem.is_partial = true;
                self.pending.push(to(next));
            }
            Kind::Lacks(fact, next) => {
                let next = self.needing(to(next), fact, false);
                self.pending.push(next);
            }
            Kind::Each(probe) => self.listen(walker, visit, probe)?,
            Kind::Any(start, end) => {
                self.pending.extend(
                    walker.task.children[start as usize..end as usize].iter().copied().map(to),
                );
            }
            Kind::Ask(call) => self.pending.push(to(walker.ask(visit.node, call)?)),
            Kind::Compare(id, next) => {
                let needs = self.comparing(walker.task, visit.needs, id, true);
                self.pending.push(Visit { needs, ..to(next) });
            }
            Kind::Split(_) | Kind::Open => self.pass_over(walker, visit, kind),
            Kind::First(test, otherwise) => match effects::fixed_end(walker, test)? {
                Some(Some(Kind::Commit(next))) => self.pending.push(to(next)),
                Some(_) => self.pending.push(to(otherwise)),
                None => {
                    self.problem.is_partial = true;
                    self.pending.extend([to(test), to(otherwise)]);
                }
            },
            Kind::Unless(test, next) => {
                if let Some(item) = self.refutation(walker, test)? {
                    let needs = self.link(item, visit.needs);
                    self.pending.push(Visit { needs, ..to(next) });
                }
            }
            Kind::Commit(next) => self.pending.push(to(next)),
            Kind::Holds => self.add_rule(visit, &[], 0.0, None),
            Kind::Does(id) => self.act(walker, visit, id)?,
            Kind::Fresh => {}
        }
        Ok(())
    }

    /// Goes on with each fact that matches `probe`, now or later.
    fn listen(&mut self, walker: &mut Walker, visit: Visit, probe: u32) -> Result<(), Fault> {
        let mut facts = walker.real(probe)?.to_vec();
        let fluents = &walker.task.fluents;
        let new = self.predicates.entry(fluents.predicate_of_probe(probe)).or_default();
        new.listeners.push((probe, visit));
        facts.extend(new.reached.iter().filter(|fact| fluents.may_match(probe, **fact)));
        walker.effort += new.reached.len() as u64;
        facts.into_iter().for_each(|fact| self.follow(walker.task, visit, fact));
        Ok(())
    }

    /// Notes that a fact can be added. Unless `is_made_up`, its values all come from other facts.
    fn reach(&mut self, walker: &mut Walker, fact: FactId, is_made_up: bool) {
        let predicate = walker.task.fluents.predicate_of(fact);
        if self.abandoned.contains(&predicate) || !self.reached.insert(fact) {
            return;
        }
        self.pending.extend(self.waiting.remove(&fact).unwrap_or_default());
        let new = self.predicates.entry(predicate).or_default();
        new.reached.push(fact);
        let term = walker.task.fluents.term(fact);
        let args = term.args().iter().filter(|arg| is_made_up && !matches!(arg, Term::Atom(_)));
        new.values.extend(args.map(Term::fingerprint));
        // A value that keeps growing would take long to reach the limit on their number.
        if new.values.len() > MOST_NEW_VALUES || (is_made_up && term.size() > 256) {
            self.lost = Some(predicate);
        }
        walker.effort += new.listeners.len() as u64;
        let listeners = new.listeners.iter();
        let matching = listeners.filter(|(probe, _)| walker.task.fluents.may_match(*probe, fact));
        for (_, visit) in matching.copied().collect::<smallvec::SmallVec<[_; 8]>>() {
            self.follow(walker.task, visit, fact);
        }
    }

    fn follow(&mut self, task: &mut Task, visit: Visit, fact: FactId) {
        self.visits += 1;
        let next = self.needing(Visit { node: task.follow(visit.node, fact), ..visit }, fact, true);
        self.pending.push(next);
    }

    fn item(&mut self, fact: FactId, holds: bool) -> Item {
        *self
            .by_fact
            .entry((fact, holds))
            .or_insert_with(|| self.problem.item(Meaning::Fact(fact, holds)))
    }

    fn needing(&mut self, visit: Visit, fact: FactId, holds: bool) -> Visit {
        let item = self.item(fact, holds);
        Visit { needs: self.link(item, visit.needs), ..visit }
    }

    /// `needs`, and that a comparison holds or that it does not.
    fn comparing(&mut self, task: &Task, mut needs: Needs, id: u32, holds: bool) -> Needs {
        let comparison = &task.comparisons[id].1;
        self.problem.is_partial |= comparison.is_exact;
        let parts: &[[bool; 3]] = match comparison.outcomes.map(|outcome| outcome == holds) {
            // Equal numbers can still fail to unify.
            _ if comparison.is_exact && !holds => &[],
            [false, true, false] => &[[false, true, true], [true, true, false]],
            outcomes => &[outcomes],
        };
        for &outcomes in parts {
            let test = || self.problem.test(Test::Comparison(id, outcomes));
            let item = *self.by_comparison.entry((id, outcomes)).or_insert_with(test);
            needs = self.link(item, needs);
        }
        needs
    }

    fn link(&mut self, item: Item, before: Needs) -> Needs {
        self.links.push((item, before));
        Some(self.links.len() as u32 - 1)
    }

    fn add_rule(&mut self, visit: Visit, gives: &[Item], cost: f64, operator: Option<OperatorId>) {
        let lists = &mut self.problem.lists;
        let link = |index: Needs| index.map(|index| self.links[index as usize]);
        let start = lists.len();
        lists.extend(gives.iter().chain(&visit.end));
        let middle = lists.len();
        lists.extend(std::iter::successors(link(visit.needs), |own| link(own.1)).map(|own| own.0));
        let (gives, needs) = (start..middle, middle..lists.len());
        self.problem.rules.push(Rule { needs, gives, role: visit.role, cost, operator });
    }
}
