//! Best-first search over imagined worlds: uniform-cost when blind, and A* with landmarks.

use super::frontier::{Frontier, Waiting};
use super::landmarks::Landmarks;
use crate::planner::ground::{FactId, Kind, NodeId, OperatorId, Reached, Walker};
use crate::planner::question::Ends;
use crate::planner::table::Table;
use crate::solver::Fault;

/// More is added as the states outgrow the processor's caches.
const EFFORT_FOR_A_SUCCESSOR: u64 = 12;
const EFFORT_FOR_A_STATE: u64 = 16;
/// Enough for a small search, which then never waits for its table to grow.
const FIRST_BUCKETS: usize = 512;
/// The parent of the first state.
const NO_STATE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Space {
    states: Table<State>,
    /// The toggled facts of every state, one after another.
    facts: Vec<FactId>,
    frontier: Frontier,
    /// The cheapest plan so far: its cost, its last state but one, and its last action.
    best: Option<(f64, u32, OperatorId)>,
    /// The most that the request lets a plan cost.
    most_cost: f64,
    /// It uses the landmarks for an estimate, and not only to leave out what cannot help.
    is_informed: bool,
    /// No plan costs less than this.
    pub bound: f64,
    expansion: Option<Expansion>,
    /// What the expansion has still to walk, while the other space has its turn.
    stack: Vec<NodeId>,
    /// The protected conditions that hold in the state being expanded.
    held: Vec<NodeId>,
}

#[derive(Clone, Copy)]
struct State {
    cost: f64,
    /// The bound with which it waits in the frontier. Not a number once it has left.
    bound: f64,
    parent: u32,
    operator: OperatorId,
    start: u32,
    size: u32,
}

impl State {
    #[inline]
    fn facts<'a>(&self, all: &'a [FactId]) -> &'a [FactId] {
        &all[self.start as usize..][..self.size as usize]
    }
}

#[derive(Clone, Copy)]
struct Expansion {
    state: u32,
    hash: u32,
    cost: f64,
    /// No plan through this state costs less.
    bound: f64,
    /// What the landmarks say is left to pay.
    estimate: f64,
    /// The actions being tried are those that end the plan.
    is_ending: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Unfinished,
    Solved,
    Exhausted,
    /// There are more states than the limit allows.
    Full,
}

impl Space {
    /// Starts again from the real world, in which the goal does not hold.
    pub fn begin(&mut self, ends: &Ends, is_informed: bool) {
        self.is_informed = is_informed;
        self.states.clear(FIRST_BUCKETS);
        self.facts.clear();
        self.frontier.clear();
        self.stack.clear();
        (self.best, self.expansion, self.bound) = (None, None, 0.0);
        let bound = ends.least_cost;
        let first = State { cost: 0.0, bound, parent: NO_STATE, operator: 0, start: 0, size: 0 };
        self.frontier.push(Waiting::new(bound, 0, self.states.push(0, first)));
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.frontier.bytes() + size_of_val(&*self.facts)
    }

    /// The actions of the plan that was found, last first.
    pub fn path(&self) -> impl Iterator<Item = OperatorId> {
        let last = self.best.map(|(_, parent, operator)| (parent, operator));
        let earlier = |&(state, _): &(u32, OperatorId)| {
            let State { parent, operator, .. } = self.states[state];
            (parent != NO_STATE).then_some((parent, operator))
        };
        std::iter::successors(last, earlier).map(|(_, operator)| operator)
    }

    /// Searches until the walker's effort reaches its stop.
    pub fn advance(
        &mut self,
        walker: &mut Walker,
        ends: &Ends,
        landmarks: Option<&mut Landmarks>,
    ) -> Result<Outcome, Fault> {
        self.most_cost = walker.request.most_cost;
        std::mem::swap(&mut self.stack, &mut walker.scratch.stack);
        if let Some(expansion) = self.expansion {
            walker.enter(self.facts_of(expansion.state));
        }
        let outcome = self.run(walker, ends, landmarks);
        walker.leave();
        std::mem::swap(&mut self.stack, &mut walker.scratch.stack);
        outcome
    }

    #[inline]
    fn facts_of(&self, state: u32) -> &[FactId] {
        self.states[state].facts(&self.facts)
    }

    #[inline]
    fn is_beaten(&self, bound: f64) -> bool {
        self.best.map_or(self.most_cost < bound, |(best, ..)| best <= bound)
    }

    fn run(
        &mut self,
        walker: &mut Walker,
        ends: &Ends,
        mut landmarks: Option<&mut Landmarks>,
    ) -> Result<Outcome, Fault> {
        let most_states = walker.prover.machine.limits.search_states;
        loop {
            if let Some(mut expansion) = self.expansion {
                loop {
                    match walker.walk(0)? {
                        Reached::End(Kind::Does(operator)) => {
                            self.consider(
                                walker,
                                ends,
                                landmarks.as_deref(),
                                &expansion,
                                operator,
                            )?;
                        }
                        Reached::Nothing if expansion.is_ending => {
                            expansion.is_ending = false;
                            self.expansion = Some(expansion);
                            walker
                                .task
                                .roots
                                .iter()
                                .for_each(|root| walker.scratch.stack.push(*root));
                        }
                        Reached::Nothing => break,
                        _ => {}
                    }
                    if self.is_beaten(expansion.bound) {
                        return Ok(Outcome::Solved);
                    } else if self.states.len() as u64 > most_states {
                        return Ok(Outcome::Full);
                    } else if walker.effort >= walker.stop {
                        return Ok(Outcome::Unfinished);
                    }
                }
                self.expansion = None;
                walker.leave();
            }
            match self.frontier.pop().filter(|next| !self.is_beaten(next.bound())) {
                Some(next) => self.open(walker, ends, landmarks.as_deref_mut(), next)?,
                None if self.best.is_some() => return Ok(Outcome::Solved),
                None => return Ok(Outcome::Exhausted),
            }
            if walker.effort >= walker.stop {
                return Ok(Outcome::Unfinished);
            }
        }
    }

    /// Begins to expand a state, unless it has been reached more cheaply since, or looks dearer
    /// now.
    #[inline]
    fn open(
        &mut self,
        walker: &mut Walker,
        ends: &Ends,
        landmarks: Option<&mut Landmarks>,
        waiting: Waiting,
    ) -> Result<(), Fault> {
        let state = waiting.state();
        let State { cost, bound, parent, operator, .. } = self.states[state];
        walker.effort += EFFORT_FOR_A_STATE;
        if bound != waiting.bound() {
            return Ok(());
        }
        (self.bound, self.states[state].bound) = (bound, f64::NAN);
        walker.enter(self.facts_of(state));
        // A state is estimated only when it comes up, which many never do.
        let origin = (parent != NO_STATE).then_some((parent, operator));
        let landmarks = landmarks.filter(|_| self.is_informed);
        let estimate = landmarks.map_or(Ok(0.0), |own| own.estimate(walker, state, origin))?;
        if cost + estimate > bound {
            if estimate.is_finite() {
                self.states[state].bound = cost + estimate;
                self.frontier.push(Waiting::new(cost + estimate, deepest_first(cost), state));
            }
            walker.leave();
            return Ok(());
        }
        self.held.clear();
        for &condition in &ends.protected {
            if walker.is_met(condition)? {
                self.held.push(condition);
            }
        }
        let is_ending = !ends.last_actions.is_empty();
        let roots = if is_ending { &ends.last_actions } else { &walker.task.roots };
        roots.iter().for_each(|root| walker.scratch.stack.push(*root));
        walker.effort += walker.task.roots.len() as u64;
        let hash = self.states.hash_of(state);
        self.expansion = Some(Expansion { state, hash, cost, bound, estimate, is_ending });
        Ok(())
    }

    /// Looks at where `id` leads from the state being expanded.
    #[inline]
    fn consider(
        &mut self,
        walker: &mut Walker,
        ends: &Ends,
        landmarks: Option<&Landmarks>,
        from: &Expansion,
        id: OperatorId,
    ) -> Result<(), Fault> {
        let operator = walker.task.operators[id as usize];
        let cost = from.cost + operator.cost;
        let can_help = operator.is_useful && landmarks.is_none_or(|own| own.can_help(id));
        if !(can_help || from.is_ending) || self.is_beaten(cost) || walker.is_excluded(id) {
            return Ok(());
        }
        walker.effort += EFFORT_FOR_A_SUCCESSOR + (self.states.len() as u64 / 4_096).min(64);
        if !from.is_ending
            && let Some(glimpse) = walker.glimpse(&operator)
        {
            let is_as_good =
                |state: &State| state.cost <= cost && glimpse.is(state.facts(&self.facts));
            if self.states.find(from.hash ^ glimpse.hash, is_as_good).is_some() {
                return Ok(());
            }
        }
        self.take(walker, ends, landmarks, from, id)
    }

    /// Goes where `id` leads, and records the way if it is allowed and the best so far.
    #[inline(never)]
    fn take(
        &mut self,
        walker: &mut Walker,
        ends: &Ends,
        landmarks: Option<&Landmarks>,
        from: &Expansion,
        id: OperatorId,
    ) -> Result<(), Fault> {
        let operator = walker.task.operators[id as usize];
        let cost = from.cost + operator.cost;
        let difference = walker.apply(&operator)?;
        if from.is_ending {
            if self.keeps_protected(walker)? {
                self.best = Some((cost, from.state, id));
            }
        } else if walker.has_changed() {
            let hash = from.hash ^ difference.hash;
            let known = self.states.find(hash, |state| {
                let facts = state.facts(&self.facts);
                facts.len() == difference.size && facts.iter().all(|fact| walker.is_toggled(*fact))
            });
            if known.is_none_or(|known| cost < self.states[known].cost)
                && !walker.is_vetoed(id, difference)?
                && self.keeps_protected(walker)?
            {
                if known.is_none() && ends.goal.map_or(Ok(false), |goal| walker.is_met(goal))? {
                    self.best = Some((cost, from.state, id));
                } else {
                    let landmarks = landmarks.filter(|_| self.is_informed);
                    let surplus = landmarks.map_or(0.0, |landmarks| landmarks.surplus(id));
                    let informed = (from.cost + from.estimate + surplus).max(from.bound);
                    let bound = (cost + ends.least_cost).max(informed);
                    let (parent, start, size) = (from.state, 0, 0);
                    let state = State { cost, bound, parent, operator: id, start, size };
                    let tie = if landmarks.is_some() { deepest_first(cost) } else { 0 };
                    self.reach(walker, known, hash, state, tie);
                }
            }
        }
        walker.undo(difference);
        Ok(())
    }

    /// Records a new or cheaper way to the walker's imagined world.
    #[inline(always)]
    fn reach(&mut self, walker: &mut Walker, known: Option<u32>, hash: u32, way: State, tie: u32) {
        if self.is_beaten(way.bound) {
            return;
        }
        let id = match known {
            Some(id) => {
                let State { start, size, .. } = self.states[id];
                self.states[id] = State { start, size, ..way };
                id
            }
            None => {
                let start = self.facts.len();
                walker.toggled().for_each(|fact| self.facts.push(fact));
                let size = self.facts.len() - start;
                walker.effort += EFFORT_FOR_A_STATE + size as u64;
                self.states.push(hash, State { start: start as u32, size: size as u32, ..way })
            }
        };
        self.frontier.push(Waiting::new(way.bound, tie, id));
    }

    #[inline]
    fn keeps_protected(&self, walker: &mut Walker) -> Result<bool, Fault> {
        for &condition in &self.held {
            if !walker.is_met(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Among states with equal bounds, the one that has paid most is nearest to the goal.
fn deepest_first(cost: f64) -> u32 {
    !(cost as f32).to_bits()
}
