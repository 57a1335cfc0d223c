//! A plan while it is still made of operators: going through it, and leaving out what it can spare.

use smallvec::SmallVec;

use crate::planner::ground::{FactId, Kind, LevelsId, NodeId, OperatorId, Walker};
use crate::planner::prover::is_scripts;
use crate::planner::request::Plan;
use crate::solver::Fault;
use crate::term::Term;

/// Leaving out one action is given up when it takes this many others with it.
const MOST_DROPPED: usize = 64;
const EFFORT_FOR_A_LEG: u64 = 60;

/// Operators in order, each with what it costs there.
#[derive(Clone, Default)]
pub(super) struct Route(Vec<(OperatorId, f64)>);

impl Route {
    /// The route of operators that are given last first. The walker is in the real world.
    pub fn new(
        walker: &mut Walker,
        path: impl Iterator<Item = OperatorId>,
    ) -> Result<Route, Fault> {
        let mut legs: Vec<_> =
            path.map(|id| (id, walker.task.operators[id as usize].cost)).collect();
        legs.reverse();
        if legs.iter().any(|leg| leg.1.is_nan()) {
            for (id, cost) in &mut legs {
                let operator = walker.task.operators[*id as usize];
                *cost = walker.cost(*id)?;
                walker.apply(&operator)?;
                walker.stay();
            }
            walker.leave();
        }
        Ok(Route(legs))
    }

    pub fn cost(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, leg| sum + leg.1)
    }

    pub fn length(&self) -> usize {
        self.0.len()
    }

    pub fn has_free_action(&self) -> bool {
        self.0.iter().any(|leg| leg.1 == 0.0)
    }

    pub fn plan(&self, walker: &Walker, is_cheapest: bool) -> Plan {
        let steps = self.0.iter().map(|(id, cost)| walker.step_for(*id, *cost)).collect();
        Plan { steps, cost: self.cost(), is_cheapest }
    }
}

/// Tries a route without each of its actions in turn, and without the later ones that then cannot be
/// done, until no more can go. This is the action elimination of Nakhost and Müller.
pub(super) struct Trimming {
    legs: Vec<Leg>,
    /// The leg to leave out next, and the state before it.
    next: usize,
    state: (Vec<FactId>, LevelsId),
    has_shrunk: bool,
    held: Vec<NodeId>,
}

#[derive(Clone)]
struct Leg {
    operator: OperatorId,
    cost: f64,
    action: Term,
    /// Where to look for the ways to do the same action.
    roots: SmallVec<[NodeId; 1]>,
    /// It is the action that the request orders.
    is_order: bool,
}

/// The index of a leg, with the operator that now does it and what that costs.
type Redone = (usize, OperatorId, f64);

impl Trimming {
    pub fn new(walker: &mut Walker, Route(route): &Route) -> Trimming {
        let question = &*walker.setting.question;
        let leg = |(index, &(operator, cost)): (usize, &(OperatorId, f64))| {
            let is_order = question.goal.is_none() && index + 1 == route.len();
            let roots = walker.roots_for(
                operator,
                if is_order { &question.last_actions } else { &question.roots },
            );
            walker.effort += 8 * EFFORT_FOR_A_LEG;
            Leg { operator, cost, action: walker.head(operator), roots, is_order }
        };
        let legs = route.iter().enumerate().map(leg).collect();
        Trimming { legs, next: 0, state: (Vec::new(), 0), has_shrunk: false, held: Vec::new() }
    }

    /// Goes on until the walker's effort reaches its stop, and gives the route once it is done.
    pub fn advance(&mut self, walker: &mut Walker) -> Result<Option<Route>, Fault> {
        loop {
            if self.legs.get(self.next).is_none_or(|leg| leg.is_order) {
                if !std::mem::take(&mut self.has_shrunk) {
                    return Ok(Some(Route(
                        self.legs.iter().map(|leg| (leg.operator, leg.cost)).collect(),
                    )));
                }
                (self.next, self.state) = (0, (Vec::new(), 0));
                continue;
            }
            walker.enter(&self.state.0, self.state.1);
            let shorter = self.without_next(walker);
            walker.leave();
            walker.scratch.stack.clear();
            match shorter {
                Ok(Some(rest)) => {
                    let legs = rest.into_iter().map(|(at, operator, cost)| Leg {
                        operator,
                        cost,
                        ..self.legs[at].clone()
                    });
                    let legs: Vec<Leg> = legs.collect();
                    self.legs.splice(self.next.., legs);
                    self.has_shrunk = true;
                }
                Err(fault) if !is_scripts(&fault) => return Err(fault),
                _ => self.pass(walker)?,
            }
            if walker.effort >= walker.stop {
                return Ok(None);
            }
        }
    }

    /// Keeps the next leg, and the same ones after it, as leaving those out would go no better.
    fn pass(&mut self, walker: &mut Walker) -> Result<(), Fault> {
        walker.enter(&self.state.0, self.state.1);
        let id = self.legs[self.next].operator;
        while self.legs.get(self.next).is_some_and(|leg| leg.operator == id && !leg.is_order) {
            let operator = walker.task.operators[id as usize];
            walker.apply(&operator)?;
            walker.stay();
            self.next += 1;
        }
        self.state = (walker.toggled().collect(), walker.levels);
        walker.leave();
        Ok(())
    }

    /// The legs that are left from the next on, if they are a plan that costs no more.
    fn without_next(&mut self, walker: &mut Walker) -> Result<Option<Vec<Redone>>, Fault> {
        let (mut rest, mut room) =
            (Vec::new(), self.legs[self.next..].iter().map(|leg| leg.cost).sum::<f64>());
        for (index, leg) in self.legs.iter().enumerate().skip(self.next + 1) {
            match leg.take(walker, &mut self.held)? {
                Some((operator, cost)) => {
                    room -= cost;
                    rest.push((index, operator, cost));
                }
                None if leg.is_order || index - self.next - rest.len() > MOST_DROPPED => {
                    return Ok(None);
                }
                None => {}
            }
        }
        let is_plan = walker.setting.question.goal.map_or(Ok(true), |goal| walker.is_met(goal))?;
        Ok((is_plan && room > -1e-9).then_some(rest))
    }
}

impl Leg {
    /// Does its action in the walker's imagined world, in the old way or else in the cheapest.
    fn take(
        &self,
        walker: &mut Walker,
        held: &mut Vec<NodeId>,
    ) -> Result<Option<(OperatorId, f64)>, Fault> {
        walker.effort += EFFORT_FOR_A_LEG;
        let mut ways: SmallVec<[(OperatorId, f64); 2]> = SmallVec::new();
        walker.scratch.stack.extend_from_slice(&self.roots);
        while let Some(Kind::Does(id)) = walker.next_end(0)? {
            if (id == self.operator || walker.head(id) == self.action) && !walker.is_excluded(id) {
                ways.push((id, walker.cost(id)?));
            }
        }
        ways.sort_by(|a, b| {
            (b.0 == self.operator).cmp(&(a.0 == self.operator)).then(a.1.total_cmp(&b.1))
        });
        walker.note_held(held)?;
        for (id, cost) in ways {
            let operator = walker.task.operators[id as usize];
            if let Some(difference) = walker.apply(&operator)? {
                if (self.is_order || !walker.is_vetoed(id, difference)?) && walker.are_met(held)? {
                    walker.stay();
                    return Ok(Some((id, cost)));
                }
                walker.undo(difference);
            }
        }
        Ok(None)
    }
}
