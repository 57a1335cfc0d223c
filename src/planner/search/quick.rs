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
const THRIFTS: [f64; 4] = [0.0, 0.34, 0.67, 1.0];
/// The effort that goes to improving a plan grows with the square of its length, up to a limit.
const POLISH: u64 = 1 << 12;
const MOST_POLISH: u64 = 1 << 24;
/// A plan within this factor of the bound is not worth improving.
const NEAR_ENOUGH: f64 = 1.1;

#[derive(Default)]
pub(super) struct Quick {
    pub space: Space,
    /// How many searches it has begun.
    searches: usize,
    trimming: Option<Trimming>,
    pub best: Option<Route>,
    effort: u64,
    /// The effort at which the best plan will do.
    enough: Option<u64>,
}

impl Quick {
    /// Starts with a plan that needs only to be trimmed.
    pub fn trimming(walker: &mut Walker, route: &Route) -> Quick {
        Quick { trimming: Some(Trimming::new(walker, route)), enough: Some(0), ..Quick::default() }
    }

    pub fn has_plan(&self) -> bool {
        self.best.is_some() || self.trimming.is_some()
    }

    /// Makes the best plan so far do, and frees the states.
    pub fn settle(&mut self) {
        (self.space, self.enough) = (Space::default(), Some(0));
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
        self.trimming.is_none() && self.enough.is_some_and(|enough| self.effort >= enough)
    }

    fn step(
        &mut self,
        walker: &mut Walker,
        guide: Option<&mut Guide>,
        bound: f64,
    ) -> Result<Outcome, Fault> {
        let (question, most_cost) = (&*walker.setting.question, walker.request.most_cost);
        if let Some(trimming) = &mut self.trimming {
            let Some(route) = trimming.advance(walker)? else { return Ok(Outcome::Unfinished) };
            let (cost, effort) = (route.cost(), self.effort + walker.effort);
            let polish = (route.length() as u64).pow(2).saturating_mul(POLISH).min(MOST_POLISH);
            let enough = *self.enough.get_or_insert(effort + polish);
            (self.best, self.trimming) = (Some(route), None);
            if effort >= enough || cost <= bound * NEAR_ENOUGH {
                return Ok(Outcome::Solved);
            }
            self.space.begin(
                question,
                Manner::Hasty(THRIFTS[self.searches.min(THRIFTS.len() - 1)]),
                cost * (1.0 - 1e-9),
            );
            self.searches += 1;
            return Ok(Outcome::Unfinished);
        } else if self.enough == Some(0) {
            return Ok(Outcome::Solved);
        } else if self.searches == 0 {
            self.searches = 1;
            self.space.begin(question, Manner::Hasty(THRIFTS[0]), most_cost);
        }
        Ok(match self.space.advance(walker, guide)? {
            Outcome::Solved => {
                let route = Route::new(walker, self.space.path())?;
                self.trimming = Some(Trimming::new(walker, &route));
                Outcome::Unfinished
            }
            Outcome::Exhausted | Outcome::Full if self.best.is_some() => Outcome::Solved,
            // It may have turned back at a cost that a cheaper way to the same state would not have.
            Outcome::Exhausted if most_cost.is_finite() => Outcome::Full,
            other => other,
        })
    }
}
