//! Finding a good plan without proving it the cheapest.
//!
//! A greedy search finds a first plan, and what that can spare is left out. Searches that give more
//! and more weight to cost then look for a cheaper one, for a little while.

use super::guide::Guide;
use super::route::{Route, Trimming};
use super::space::{Manner, Outcome, Space};
use crate::planner::ground::Walker;
use crate::solver::Fault;

/// How much the cost so far counts beside the guess, in one search after another.
const COST_WEIGHTS: [f64; 4] = [0.0, 0.34, 0.67, 1.0];
/// The effort that goes to improving a plan grows with the square of its length, up to a limit.
const POLISH: u64 = 1 << 12;
const MOST_POLISH: u64 = 1 << 24;
/// A plan within this factor of the bound is not worth improving.
const NEAR_ENOUGH: f64 = 1.1;

#[derive(Default)]
pub(super) struct Quick {
    pub space: Space,
    stage: Stage,
    /// How many searches for a cheaper plan it has begun.
    retries: usize,
    pub best: Option<Route>,
    effort: u64,
    /// The effort at which the best plan will do.
    enough: Option<u64>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Unbegun,
    Searching,
    Trimming(Trimming),
    /// The best plan so far will do.
    Settled,
}

impl Quick {
    /// Starts with a plan that needs only to be trimmed.
    pub fn trimming(walker: &mut Walker, route: &Route) -> Quick {
        let stage = Stage::Trimming(Trimming::new(walker, route));
        Quick { stage, enough: Some(0), ..Quick::default() }
    }

    pub fn has_plan(&self) -> bool {
        self.best.is_some() || self.is_trimming()
    }

    fn is_trimming(&self) -> bool {
        matches!(self.stage, Stage::Trimming(_))
    }

    /// Frees the states, and looks for no cheaper plan. One that is being trimmed is still finished.
    pub fn settle(&mut self) {
        (self.space, self.enough) = (Space::default(), Some(0));
        if !self.is_trimming() {
            self.stage = Stage::Settled;
        }
    }

    /// Goes on until the walker's effort reaches its stop. No plan costs less than `bound`.
    pub fn advance(
        &mut self,
        walker: &mut Walker,
        guide: Option<&mut Guide>,
        bound: f64,
    ) -> Result<Outcome, Fault> {
        let outcome = self.step(walker, guide, bound);
        self.effort += walker.effort;
        outcome
    }

    /// Whether the best plan will do. It is asked only between slices, so pauses do not decide it.
    pub fn is_content(&self) -> bool {
        !self.is_trimming() && self.enough.is_some_and(|enough| self.effort >= enough)
    }

    fn step(
        &mut self,
        walker: &mut Walker,
        guide: Option<&mut Guide>,
        bound: f64,
    ) -> Result<Outcome, Fault> {
        let (question, most_cost) = (&*walker.setting.question, walker.request.most_cost);
        match &mut self.stage {
            Stage::Unbegun => {
                self.space.begin(question, Manner::Greedy(COST_WEIGHTS[0]), most_cost);
                self.stage = Stage::Searching;
            }
            Stage::Searching => {}
            Stage::Trimming(trimming) => {
                let Some(route) = trimming.advance(walker)? else { return Ok(Outcome::Unfinished) };
                let (cost, effort) = (route.cost(), self.effort + walker.effort);
                let polish = (route.length() as u64).pow(2).saturating_mul(POLISH).min(MOST_POLISH);
                let enough = *self.enough.get_or_insert(effort + polish);
                self.best = Some(route);
                if effort >= enough || cost <= bound * NEAR_ENOUGH {
                    self.stage = Stage::Settled;
                    return Ok(Outcome::Solved);
                }
                (self.stage, self.retries) = (Stage::Searching, self.retries + 1);
                let weight = COST_WEIGHTS[self.retries.min(COST_WEIGHTS.len() - 1)];
                self.space.begin(question, Manner::Greedy(weight), cost * (1.0 - 1e-9));
                return Ok(Outcome::Unfinished);
            }
            Stage::Settled => return Ok(Outcome::Solved),
        }
        Ok(match self.space.advance(walker, guide)? {
            Outcome::Solved => {
                let route = Route::new(walker, self.space.path())?;
                self.stage = Stage::Trimming(Trimming::new(walker, &route));
                Outcome::Unfinished
            }
            Outcome::Exhausted | Outcome::Full if self.best.is_some() => Outcome::Solved,
            // It may have turned back at a cost that a cheaper way to the same state would not have.
            Outcome::Exhausted if most_cost.is_finite() => Outcome::Full,
            other => other,
        })
    }
}
