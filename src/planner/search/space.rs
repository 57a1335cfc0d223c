//! Best-first search over imagined worlds.

use super::frontier::{Frontier, GreedyFrontier, Waiting};
use super::guide::Guide;
use crate::footprint::{footprint, footprints};
use crate::planner::ground::{FactId, Kind, LevelsId, NodeId, OperatorId, Reached, Walker};
use crate::planner::question::Question;
use crate::planner::scrap::Scrap;
use crate::planner::table::Table;
use crate::solver::Fault;

/// More is added as the states outgrow the processor's caches.
const EFFORT_FOR_A_SUCCESSOR: u64 = 12;
const EFFORT_FOR_A_STATE: u64 = 16;
/// Enough for a small search, which then never waits for its table to grow.
const FIRST_BUCKETS: usize = 512;
/// The parent of the first state.
const NO_STATE: u32 = u32::MAX;

/// The order in which a search takes its states.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Manner {
    /// By cost alone. It finds a cheapest plan.
    #[default]
    Blind,
    /// By cost and the guide's bound, which is A*. It finds a cheapest plan.
    Informed,
    /// By the guide's guess, and the cost so far times this. It takes the first plan that it finds.
    Greedy(f64),
}

#[derive(Default)]
pub(super) struct Space {
    manner: Manner,
    states: Table<State>,
    /// The toggled facts of every state, one after another.
    facts: Vec<FactId>,
    frontier: Frontier,
    greedy: GreedyFrontier,
    /// The cheapest plan so far: its cost, its last state but one, and its last action.
    best: Option<(f64, u32, OperatorId)>,
    /// The most that the request lets a plan cost.
    most_cost: f64,
    /// No plan costs less than this.
    pub bound: f64,
    expansion: Option<Expansion>,
    /// The state whose estimate the deadline has cut short.
    estimating: Option<u32>,
    /// What the expansion has still to walk, while another search has its turn.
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
    levels: LevelsId,
}

footprints!(State = 40);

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
    /// What the guide says is left to pay: its bound, or its guesses.
    estimates: [f64; 2],
    /// The actions being tried are those that end the plan.
    is_ending: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    /// It has made the effort that was asked of it.
    Unfinished,
    /// The deadline came at a point where it would not have stopped.
    Interrupted,
    /// It gives up the rest of its turn.
    Yielded,
    Solved,

    Exhausted,
    /// There are more states than the limit allows.
    Full,
}

impl Space {
    /// Starts again from the real world, in which the goal does not hold.
    pub fn begin(&mut self, question: &Question, manner: Manner, most_cost: f64) {
        self.states.clear(FIRST_BUCKETS);
        self.facts.clear();
        self.frontier.clear();
        self.greedy.clear();
        self.stack.clear();
        (self.manner, self.most_cost) = (manner, most_cost);
        let bound = question.least_cost;
        (self.best, self.expansion, self.estimating, self.bound) = (None, None, None, 0.0);
        let first =
            State { cost: 0.0, bound, parent: NO_STATE, operator: 0, start: 0, size: 0, levels: 0 };
        let first = self.states.push(0, first);
        match manner {
            Manner::Greedy(_) => self.greedy.push([0.0; 2], 0.0, first, false),
            _ => self.frontier.push(Waiting::new(bound, 0, first)),
        }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.states.scrap(scrap);
        scrap.add(self.facts);
        self.frontier.scrap(scrap);
        self.greedy.scrap(scrap);
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.frontier.bytes() + self.greedy.bytes() + footprint(&self.facts)
    }

    /// The actions that made its states, for about `count` of them.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = OperatorId> {
        (1..self.len() as u32)
            .step_by((self.len() / count) | 1)
            .map(|state| self.states[state].operator)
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
        guide: Option<&mut Guide>,
    ) -> Result<Outcome, Fault> {
        std::mem::swap(&mut self.stack, &mut walker.scratch.stack);
        if let Some(expansion) = self.expansion {
            self.enter(walker, expansion.state);
        }
        let outcome = self.run(walker, guide);
        walker.leave();
        std::mem::swap(&mut self.stack, &mut walker.scratch.stack);
        outcome
    }

    #[inline]
    fn enter(&self, walker: &mut Walker, state: u32) {
        let state = &self.states[state];
        walker.enter(state.facts(&self.facts), state.levels);
    }

    #[inline]
    fn is_beaten(&self, bound: f64) -> bool {
        self.best.map_or(self.most_cost < bound, |(best, ..)| best <= bound)
    }

    fn run(
        &mut self,
        walker: &mut Walker,
        mut guide: Option<&mut Guide>,
    ) -> Result<Outcome, Fault> {
        let most_states = walker.prover.machine.limits.search_states;
        if let Some(state) = self.estimating.take() {
            self.estimate(walker, guide.as_deref_mut(), state)?;
            if let Some(outcome) = self.after_opening(walker) {
                return Ok(outcome);
            }
        }
        loop {
            if let Some(mut expansion) = self.expansion {
                loop {
                    match walker.walk(0)? {
                        Reached::End(Kind::Does(operator)) => {
                            self.consider(walker, guide.as_deref(), &expansion, operator)?
                        }
                        Reached::Nothing if expansion.is_ending => {
                            expansion.is_ending = false;
                            self.expansion = Some(expansion);
                            walker.scratch.stack.extend_from_slice(&walker.setting.question.roots);
                        }
                        Reached::Nothing => break,
                        _ => return Ok(Outcome::Interrupted),
                    }
                    if self.best.is_some() && self.is_beaten(expansion.bound) {
                        return Ok(Outcome::Solved);
                    } else if self.states.len() as u64 > most_states {
                        return Ok(Outcome::Full);
                    } else if walker.effort >= walker.stop
                        && (self.manner == Manner::Blind || walker.is_at_deadline())
                    {
                        // A guided search ends its turn only between states, since the guide keeps
                        // what it found for the last state alone.
                        return Ok(if self.manner == Manner::Blind {
                            Outcome::Unfinished
                        } else {
                            Outcome::Interrupted
                        });
                    }
                }
                self.expansion = None;
                walker.leave();
                if walker.effort >= walker.stop {
                    return Ok(Outcome::Unfinished);
                }
            }
            let next = match self.manner {
                Manner::Greedy(_) => self.greedy.pop(),
                _ => self.frontier.pop().filter(|next| !self.is_beaten(next.bound())),
            };
            match next {
                Some(next) => self.open(walker, guide.as_deref_mut(), next)?,
                None if self.best.is_some() => return Ok(Outcome::Solved),
                None => return Ok(Outcome::Exhausted),
            }
            if let Some(outcome) = self.after_opening(walker) {
                return Ok(outcome);
            }
        }
    }

    #[inline]
    fn after_opening(&self, walker: &Walker) -> Option<Outcome> {
        if self.estimating.is_some() {
            return Some(Outcome::Interrupted);
        }
        (self.expansion.is_none() && walker.effort >= walker.stop).then_some(Outcome::Unfinished)
    }

    /// Begins to expand a state, unless it has been reached more cheaply since, or looks dearer now.
    /// A state is estimated only when it comes up, which many never do.
    #[inline]
    fn open(
        &mut self,
        walker: &mut Walker,
        guide: Option<&mut Guide>,
        waiting: Waiting,
    ) -> Result<(), Fault> {
        let (state, is_greedy) = (waiting.state(), matches!(self.manner, Manner::Greedy(_)));
        let bound = self.states[state].bound;
        walker.effort += EFFORT_FOR_A_STATE;
        if bound.is_nan() || (bound != waiting.bound() && !is_greedy) {
            return Ok(());
        }
        (self.bound, self.states[state].bound) = (bound, f64::NAN);
        self.estimate(walker, guide, state)
    }

    /// The rest of [`Space::open`], which a pause may come in.
    #[inline]
    fn estimate(
        &mut self,
        walker: &mut Walker,
        guide: Option<&mut Guide>,
        state: u32,
    ) -> Result<(), Fault> {
        let State { cost, parent, operator, .. } = self.states[state];
        let (mut bound, mut estimates) = (self.bound, [0.0; 2]);
        self.enter(walker, state);
        match guide.filter(|_| self.manner != Manner::Blind) {
            Some(guide) if matches!(self.manner, Manner::Greedy(_)) => {
                let Some(guesses) = guide.guess(walker)? else {
                    walker.leave();
                    return Ok(());
                };
                walker.allow_a_turn();
                self.greedy.note(guesses);
                (estimates, bound) = (guesses, f64::INFINITY);
            }
            Some(guide) => {
                let origin = (parent != NO_STATE).then_some((parent, operator));
                let Some(estimate) = guide.bound(walker, state, origin)? else {
                    self.estimating = Some(state);
                    return Ok(());
                };
                walker.allow_a_turn();
                estimates[0] = estimate;
                let total = guide.rounded(cost + estimates[0]);
                if total > bound {
                    if total.is_finite() {
                        self.states[state].bound = total;
                        self.frontier.push(Waiting::new(total, deepest_first(cost), state));
                    }
                    walker.leave();
                    return Ok(());
                }
            }
            None => {}
        }
        let question = &*walker.setting.question;
        walker.note_held(&mut self.held)?;
        let is_ending = !question.last_actions.is_empty();
        let roots = if is_ending { &question.last_actions } else { &question.roots };
        roots.iter().for_each(|root| walker.scratch.stack.push(*root));
        walker.effort += 4 * question.roots.len() as u64;
        let hash = self.states.hash_of(state);
        self.expansion = Some(Expansion { state, hash, cost, bound, estimates, is_ending });
        Ok(())
    }

    /// Looks at where `id` leads from the state being expanded.
    #[inline]
    fn consider(
        &mut self,
        walker: &mut Walker,
        guide: Option<&Guide>,
        from: &Expansion,
        id: OperatorId,
    ) -> Result<(), Fault> {
        walker.effort += EFFORT_FOR_A_SUCCESSOR + (self.states.len() as u64 / 4_096).min(64);
        if !(from.is_ending || guide.is_none_or(|own| own.can_help(id))) || walker.is_excluded(id) {
            return Ok(());
        }
        let cost = from.cost + walker.cost(id)?;
        if self.is_beaten(cost) {
            return Ok(());
        }
        if !from.is_ending
            && let Some(preview) = walker.preview(&walker.task.operators[id as usize])
        {
            let is_as_good = |state: &State| {
                state.cost <= cost
                    && state.levels == walker.levels
                    && preview.is(state.facts(&self.facts))
            };
            if !preview.helps || self.states.find(from.hash ^ preview.hash, is_as_good).is_some() {
                return Ok(());
            }
        }
        self.take(walker, guide, from, id, cost)
    }

    /// Goes where `id` leads, and records the way if it is allowed and the best so far.
    #[inline(never)]
    fn take(
        &mut self,
        walker: &mut Walker,
        guide: Option<&Guide>,
        from: &Expansion,
        id: OperatorId,
        cost: f64,
    ) -> Result<(), Fault> {
        let (operator, question) = (walker.task.operators[id as usize], &*walker.setting.question);
        let Some(difference) = walker.apply(&operator)? else { return Ok(()) };
        if from.is_ending {
            if walker.are_met(&self.held)? {
                self.best = Some((cost, from.state, id));
            }
        } else if difference.helps {
            let hash = from.hash ^ difference.hash;
            let known = self.states.find(hash, |state| {
                let facts = state.facts(&self.facts);
                (facts.len(), state.levels) == (difference.size, walker.levels)
                    && facts.iter().all(|fact| walker.is_toggled(*fact))
            });
            if known.is_none_or(|known| cost < self.states[known].cost)
                && !walker.is_vetoed(id, difference)?
                && walker.are_met(&self.held)?
            {
                if known.is_none() && question.goal.map_or(Ok(false), |goal| walker.is_met(goal))? {
                    self.best = Some((cost, from.state, id));
                } else {
                    let (bound, parent, levels) =
                        (cost + question.least_cost, from.state, walker.levels);
                    let way =
                        State { cost, bound, parent, operator: id, start: 0, size: 0, levels };
                    self.reach(walker, guide, from, (known, hash), way);
                }
            }
        }
        walker.undo(difference);
        Ok(())
    }

    /// Records a new or cheaper way to the walker's imagined world.
    #[inline(always)]
    fn reach(
        &mut self,
        walker: &mut Walker,
        guide: Option<&Guide>,
        from: &Expansion,
        (known, hash): (Option<u32>, u32),
        mut way: State,
    ) {
        let mut tie = 0;
        if let Some(guide) = guide.filter(|_| self.manner == Manner::Informed) {
            let informed =
                guide.rounded(from.cost + from.estimates[0] + guide.surplus(way.operator));
            (way.bound, tie) = (way.bound.max(informed).max(from.bound), deepest_first(way.cost));
        } else if self.manner == Manner::Blind {
            way.bound = way.bound.max(from.bound);
        }
        if self.is_beaten(way.bound) {
            return;
        }
        let id = match known {
            Some(id) => {
                let State { start, size, bound, .. } = self.states[id];
                // A search that gives cost no weight does not look at a state again for being cheaper.
                let is_done = self.manner == Manner::Greedy(0.0) && bound.is_nan();
                self.states[id] =
                    State { start, size, bound: if is_done { bound } else { way.bound }, ..way };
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
        match self.manner {
            Manner::Greedy(weight) => {
                let is_preferred = guide.is_some_and(|own| own.prefers(way.operator));
                self.greedy.push(
                    from.estimates.map(|guess| guess + weight * way.cost),
                    way.cost,
                    id,
                    is_preferred,
                );
            }
            _ => self.frontier.push(Waiting::new(way.bound, tie, id)),
        }
    }
}

/// Among states with equal bounds, the one that has paid most is nearest to the goal.
fn deepest_first(cost: f64) -> u32 {
    !(cost as f32).to_bits()
}
