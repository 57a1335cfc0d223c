//! Sums of amounts, each times a number.

use smallvec::{SmallVec, smallvec};

use super::Shift;
use crate::planner::ground::{FactId, Formula, Walker};
use crate::solver::{Binary, Fault, Unary};

/// Floats hold every whole number up to here, with room to add some.
const LARGEST: f64 = 1e14;
/// A sum that misses 0 by less than this part of its terms may owe that to rounding.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Default)]
pub(in crate::planner::search) struct Linear {
    pub terms: SmallVec<[(FactId, f64); 2]>,
    pub constant: f64,
}

impl Linear {
    pub fn number(constant: f64) -> Linear {
        Linear { terms: SmallVec::new(), constant }
    }

    pub fn amount(fact: FactId) -> Linear {
        Linear { terms: smallvec![(fact, 1.0)], constant: 0.0 }
    }

    /// `formula` as a sum, if it is one. Amounts that never change count as their real values.
    pub fn of(
        walker: &mut Walker,
        formula: &Formula,
        changes: &impl Fn(FactId) -> bool,
    ) -> Option<Linear> {
        let mut is_fixed = true;
        formula.each_amount(&mut |fact| is_fixed &= !changes(fact));
        let sum = match formula {
            _ if is_fixed => Linear::number(walker.evaluate(formula).ok()?.to_float()),
            Formula::Amount(fact) => Linear::amount(*fact),
            Formula::Unary(Unary::Negate, inner) => {
                Linear::default().plus(-1.0, &Linear::of(walker, inner, changes)?)
            }
            Formula::Binary(op, sides) => {
                let (a, b) = (
                    Linear::of(walker, &sides[0], changes)?,
                    Linear::of(walker, &sides[1], changes)?,
                );
                match (op, a.as_number(), b.as_number()) {
                    (Binary::Add, ..) => a.plus(1.0, &b),
                    (Binary::Subtract, ..) => a.plus(-1.0, &b),
                    (Binary::Multiply, Some(times), _) => Linear::default().plus(times, &b),
                    (Binary::Multiply, _, Some(times)) => Linear::default().plus(times, &a),
                    (Binary::Divide, _, Some(by)) if by != 0.0 => {
                        Linear::default().plus(1.0 / by, &a)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let is_exact =
            sum.terms.iter().all(|term| term.1.abs() < LARGEST) && sum.constant.abs() < LARGEST;
        is_exact.then_some(sum)
    }

    pub fn as_number(&self) -> Option<f64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn plus(mut self, times: f64, other: &Linear) -> Linear {
        self.constant += times * other.constant;
        for &(fact, factor) in &other.terms {
            match self.terms.iter_mut().find(|term| term.0 == fact) {
                Some(term) => term.1 += times * factor,
                None => self.terms.push((fact, times * factor)),
            }
        }
        self.terms.retain(|term| term.1 != 0.0);
        self
    }

    /// The most that `shifts` add to it.
    pub fn gain(&self, shifts: impl IntoIterator<Item = Shift>) -> f64 {
        let gain = |shift: Shift| {
            let factor = self.terms.iter().find(|term| term.0 == shift.fact)?.1;
            Some(factor * if factor > 0.0 { shift.high } else { shift.low })
        };
        shifts.into_iter().filter_map(gain).sum()
    }

    /// How far it is below 0 in the imagined world. That is negative if it is above.
    #[inline]
    pub fn shortfall(&self, walker: &mut Walker) -> Result<f64, Fault> {
        let (mut sum, mut size) = (self.constant, self.constant.abs());
        for &(fact, factor) in &self.terms {
            let term = factor * walker.amount(fact)?.to_float();
            (sum, size) = (sum + term, size + term.abs());
        }
        Ok(if sum.abs() <= size * ROUNDING { 0.0 } else { -sum })
    }
}
