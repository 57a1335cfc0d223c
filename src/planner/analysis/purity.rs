//! Which goals only look facts up, so that it does not matter which of their arguments have values.

use rustc_hash::FxHashSet;

use super::Analysis;
use super::form::Native;
use crate::planner::prover::Prover;
use crate::solver::{Fault, Kind, PredId};
use crate::term::Term;

pub(super) type Variables = FxHashSet<u32>;

/// How deep rules are followed, and how many of their goals are looked at.
const DEEPEST: usize = 32;
const MOST_GOALS: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purity {
    Impure,
    /// It has the same ground solutions however it is called, but may raise an error.
    Logical,
    /// It raises none.
    Safe,
}

impl Analysis {
    pub(super) fn purity(&mut self, prover: &mut Prover, goal: &Term) -> Result<Purity, Fault> {
        let Some((name, arity)) = goal.functor() else { return Ok(Purity::Impure) };
        let predicate = prover.machine.predicate(name, arity);
        if let Some(purity) = self.purities.get(&predicate) {
            return Ok(*purity);
        }
        let purity = Judge { analysis: self, prover, goals: 0 }.predicate(predicate, 0)?;
        self.purities.insert(predicate, purity);
        Ok(purity)
    }
}

struct Judge<'a, 'b> {
    analysis: &'a mut Analysis,
    prover: &'a mut Prover<'b>,
    goals: usize,
}

impl Judge<'_, '_> {
    fn predicate(&mut self, predicate: PredId, depth: usize) -> Result<Purity, Fault> {
        let machine = &mut *self.prover.machine;
        let is_plain = !machine.has_open_facts(predicate) && !machine.is_quantity(predicate);
        let clauses = match machine.kind(predicate) {
            Kind::Facts if is_plain => return Ok(Purity::Safe),
            Kind::Rules if is_plain => self.analysis.rules.clauses(machine, predicate)?,
            _ => return Ok(Purity::Impure),
        };
        let mut purity = Purity::Safe;
        for (head, body) in clauses.iter().filter(|(_, body)| !body.is("true", 0)) {
            let mut bound = Groundness::default();
            purity = purity.min(self.goal(body, &mut bound, depth + 1)?);
            if purity == Purity::Impure || !bound.is_ground(head) {
                return Ok(Purity::Impure);
            }
        }
        Ok(purity)
    }

    /// A test counts as pure if the goals before it in its clause give it all that it tests.
    fn goal(&mut self, goal: &Term, bound: &mut Groundness, depth: usize) -> Result<Purity, Fault> {
        self.goals += 1;
        let Some((name, arity)) =
            goal.functor().filter(|_| depth < DEEPEST && self.goals < MOST_GOALS)
        else {
            return Ok(Purity::Impure);
        };

        let provided = |holds: bool, purity| if holds { purity } else { Purity::Impure };
        Ok(match (name.as_str(), goal.args(), Native::of(goal)) {
            (",", [a, b], _) => {
                self.goal(a, bound, depth + 1)?.min(self.goal(b, bound, depth + 1)?)
            }
            (";", [a, b], _) => {
                let mut other = bound.clone();
                let purity =
                    self.goal(a, bound, depth + 1)?.min(self.goal(b, &mut other, depth + 1)?);
                bound.ground.retain(|own| other.ground.contains(own));
                bound.local.extend(other.local);
                purity
            }
            ("not" | r"\+", [inner], _) => {
                let purity = self.goal(inner, &mut bound.clone(), depth + 1)?;
                bound.local.extend(inner.occurrences().filter(|own| !bound.ground.contains(own)));
                purity
            }
            (_, [result, sum], Some(Native::Is)) if bound.is_ground(sum) => {
                provided(bound.bind(result), Purity::Logical)
            }
            (_, _, Some(Native::Is | Native::Compare(_))) => {
                provided(bound.is_ground(goal), Purity::Logical)
            }
            (_, _, Some(_)) => provided(bound.is_ground(goal), Purity::Safe),
            _ => {
                let predicate = self.prover.machine.predicate(name, arity);
                let purity = self.predicate(predicate, depth + 1)?;
                provided(bound.bind(goal), purity)
            }
        })
    }
}

/// The variables of a clause, part of the way through it.
#[derive(Clone, Default)]
struct Groundness {
    ground: Variables,
    /// Those that were unbound inside a negation, which a caller must not be able to bind.
    local: Variables,
}

impl Groundness {
    fn is_ground(&self, term: &Term) -> bool {
        term.occurrences().all(|own| self.ground.contains(&own))
    }

    /// Notes that `term` is now ground, and says whether it may be.
    fn bind(&mut self, term: &Term) -> bool {
        self.ground.extend(term.occurrences());
        term.occurrences().all(|own| !self.local.contains(&own))
    }
}
