//! Getting past goals that the relaxed problem cannot follow, by leaving their values unknown.

use super::{EFFORT_FOR_A_VISIT, MOST_RULES, Relaxation, Visit};
use crate::planner::analysis::{Change, Instruction, Stretch, mentions};
use crate::planner::bindings::{self, Bindings};
use crate::planner::ground::{Origin, Walker};
use crate::solver::Fault;
use crate::term::Term;

impl Relaxation {
    /// Deals with a node that cannot be worked out in the usual way, and says whether it was one.
    pub(super) fn assume(&mut self, walker: &mut Walker, visit: Visit) -> Result<bool, Fault> {
        let origin = walker.task.origins[visit.node].clone();
        let (code, known) = (walker.task.code(&origin), &origin.bindings);
        let is_vague = known.iter().any(|value| mentions(value, &self.unknown));
        let (next, ways) = match &code.instructions[origin.address as usize] {
            Instruction::Fact { pattern, predicate, next }
                if self.abandoned.contains(predicate)
                    || (is_vague && self.is_unknown(pattern, known)) =>
            {
                (*next, vec![self.with_unknowns(pattern, known)])
            }
            Instruction::Open(goal) => {
                (goal.next, vec![self.with_unknowns(&goal.whole.term, known)])
            }
            Instruction::Fixed(goal) if is_vague && self.is_unknown(&goal.whole.term, known) => {
                (goal.next, self.solve_partly(walker, goal, known)?)
            }
            Instruction::Unless { next, .. } if is_vague => (*next, vec![known.clone()]),
            Instruction::Act(changes) | Instruction::Cause(changes) => {
                self.problem.is_partial |=
                    changes.iter().any(|own| matches!(own, Change::Conditional(_)));
                if is_vague {
                    self.act_vaguely(walker, visit, &origin, changes)?;
                }
                return Ok(is_vague);
            }
            _ => return Ok(false),
        };
        self.problem.is_partial = true;
        for known in ways {
            self.pending
                .push(Visit { node: walker.task.node_after(&origin, next, known), ..visit });
        }
        Ok(true)
    }

    fn is_unknown(&self, term: &Term, known: &Bindings) -> bool {
        mentions(&bindings::fill(term, known), &self.unknown)
    }

    /// `known`, after `goal` has given unknown values to its unbound variables.
    fn with_unknowns(&self, goal: &Term, known: &Bindings) -> Bindings {
        let unbound = bindings::fill(goal, known).variables().into_iter();
        bindings::extend(known, &unbound.map(|number| (number, self.unknown.clone())).collect())
    }

    /// Solves those of the goals that need no unknown value.
    fn solve_partly(
        &self,
        walker: &mut Walker,
        stretch: &Stretch,
        known: &Bindings,
    ) -> Result<Vec<Bindings>, Fault> {
        walker.prover.allow_a_turn();
        let mut ways = vec![known.clone()];
        for goal in &stretch.goals {
            for known in std::mem::take(&mut ways) {
                walker.effort += EFFORT_FOR_A_VISIT;
                if self.is_unknown(&goal.term, &known) || ways.len() > MOST_RULES {
                    ways.push(self.with_unknowns(&goal.term, &known));
                } else {
                    ways.extend(walker.prover.extensions(goal, &known, usize::MAX)?);
                }
            }
        }
        Ok(ways)
    }

    /// Adds the rule for an action or a conditional effect that has unknown values.
    fn act_vaguely(
        &mut self,
        walker: &mut Walker,
        visit: Visit,
        origin: &Origin,
        changes: &[Change],
    ) -> Result<(), Fault> {
        let (known, task) = (&origin.bindings, &mut *walker.task);
        let (mut facts, mut conditionals) = (Vec::new(), Vec::new());
        for change in changes {
            let (pattern, predicate, adds) = match change {
                Change::Add { pattern, predicate } => (&pattern.term, *predicate, true),
                Change::Remove { pattern, predicate, .. } => (pattern, *predicate, false),
                Change::Conditional(address) => {
                    conditionals.push(task.node_after(origin, *address, known.clone()));
                    continue;
                }
            };
            let fact = bindings::fill(pattern, known);
            if fact.is_ground() && !mentions(&fact, &self.unknown) {
                facts.push((task.fluents.fact(fact, predicate), adds));
            } else if !adds {
                self.problem.leaky.insert(predicate);
            } else if !visit.is_last && !self.abandoned.contains(&predicate) {
                self.lost = Some(predicate);
            }
        }
        let code = task.code(origin);
        let is_action = matches!(code.instructions[origin.address as usize], Instruction::Act(_));
        let mut cost = 0.0;
        if let Some(declaration) = code.declaration.filter(|_| is_action) {
            let action = &walker.prover.program.actions[declaration as usize];
            // An unknown value is no number, and then nothing is known of the cost.
            if !action.prices().any(|price| self.is_unknown(&price.term, known)) {
                cost = walker.prover.cost(action, known)?;
            }
        }
        self.problem.vague.insert(origin.code);
        let gives = self.give(walker, visit, facts, conditionals)?;
        self.add_rule(visit, gives, cost, None);
        Ok(())
    }
}
