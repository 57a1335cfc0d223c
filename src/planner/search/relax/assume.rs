//! Getting past goals that the relaxed problem cannot follow, by leaving their values unknown.

use super::effects::Effects;
use super::{Relaxation, Role, Visit};
use crate::planner::analysis::{Change, Instruction};
use crate::planner::bindings::{self, Bindings};
use crate::planner::ground::{Formula, Kind, Origin, Walker, with_unknowns};
use crate::planner::marks::{self, SYMBOL, UNKNOWN};
use crate::solver::{Fault, with_value};
use crate::term::Term;

impl Relaxation {
    /// Deals with a node that has unknown values or reads facts that are not followed, and says
    /// whether it was one.
    pub(super) fn assume(&mut self, walker: &mut Walker, visit: Visit) -> Result<bool, Fault> {
        if walker.task.code_at(visit.node).is_none() {
            return Ok(false);
        }
        let origin = walker.task.origins[visit.node].clone();
        let (code, known) = (walker.task.code(&origin), &origin.bindings);
        let is_unknown = |value: &Term| marks::marks(value) & UNKNOWN != 0;
        let (next, known) = match &code.instructions[origin.address as usize] {
            Instruction::Fact { pattern, predicate, next }
                if self.abandoned.contains(predicate)
                    || is_unknown(&bindings::fill(pattern, known)) =>
            {
                (*next, with_unknowns(&bindings::fill(pattern, known), known))
            }
            Instruction::Unless { next, variables, .. }
                if variables.iter().any(|own| is_unknown(&known[*own as usize])) =>
            {
                (*next, known.clone())
            }
            Instruction::First { test, otherwise } if known.iter().any(is_unknown) => {
                self.go_on(walker, visit, &origin, *test, known.clone());
                (*otherwise, known.clone())
            }
            Instruction::Act(changes) | Instruction::Cause(changes)
                if known.iter().any(is_unknown) =>
            {
                return self.act_vaguely(walker, visit, &origin, changes).map(|()| true);
            }
            _ => return Ok(false),
        };
        self.go_on(walker, visit, &origin, next, known);
        Ok(true)
    }

    /// Goes on past a [`Kind::Split`] or a [`Kind::Open`].
    pub(super) fn pass_over(&mut self, walker: &mut Walker, visit: Visit, kind: Kind) {
        let origin = walker.task.origins[visit.node].clone();
        if let Kind::Split(id) = kind {
            self.problem.is_partial = true;
            let node = walker.with_value_for_symbol(visit.node, id, marks::unknown());
            self.pending.push(Visit { node, is_vague: true, ..visit });
        } else if let Instruction::Open(stretch) | Instruction::Amount(stretch, _) =
            &walker.task.code(&origin).instructions[origin.address as usize]
        {
            let known = with_unknowns(
                &bindings::fill(&stretch.whole.term, &origin.bindings),
                &origin.bindings,
            );
            self.go_on(walker, visit, &origin, stretch.next, known);
        }
    }

    fn go_on(
        &mut self,
        walker: &mut Walker,
        visit: Visit,
        origin: &Origin,
        address: u32,
        known: Bindings,
    ) {
        self.count(walker);
        self.problem.is_partial = true;
        self.pending.push(Visit {
            node: walker.task.node_after(origin, address, known),
            is_vague: true,
            ..visit
        });
    }

    /// Adds the rule for an action or an effect that has unknown values.
    fn act_vaguely(
        &mut self,
        walker: &mut Walker,
        visit: Visit,
        origin: &Origin,
        changes: &[Change],
    ) -> Result<(), Fault> {
        self.count(walker);
        let (known, task, mut effects) = (&origin.bindings, &mut *walker.task, Effects::default());
        let is_plain =
            |term: &Term| term.is_ground() && marks::marks(term) & (UNKNOWN | SYMBOL) == 0;
        for change in changes.iter().filter(|_| visit.end.is_none()) {
            let (pattern, predicate, adds) = match change {
                Change::Add { pattern, predicate } => {
                    (bindings::fill(&pattern.term, known), *predicate, true)
                }
                Change::Remove { pattern, predicate, .. } => {
                    (bindings::fill(pattern, known), *predicate, false)
                }
                Change::Update { name, predicate, .. } => {
                    self.wild.insert(*predicate);
                    if walker.prover.machine.is_quantity(*predicate) {
                        continue;
                    }
                    let name = bindings::fill(name, known);
                    (with_value(&name, marks::any_value().clone()), *predicate, true)
                }
                Change::Conditional(address) => {
                    effects.branches.push(task.node_after(origin, *address, known.clone()));
                    continue;
                }
            };
            if is_plain(&pattern) {
                effects.facts.push((task.fluents.fact(pattern, predicate), adds));
            } else if !adds {
                self.problem.leaky.insert(predicate);
            } else if !self.abandoned.contains(&predicate) {
                self.lost = Some(predicate);
            }
        }
        let (code, mut cost) = (task.code(origin), 0.0);
        if let Some(declaration) = code.declaration.filter(|_| visit.role == Role::Action) {
            let action = &walker.prover.program.actions[declaration as usize];
            cost = match action.prices().next() {
                None => 1.0,
                Some(written)
                    if let price = bindings::fill(&written.term, known)
                        && is_plain(&price)
                        && walker.foresee(&code, &written.term, known).is_ok()
                        && let Formula::Constant(number) = walker.formula(&price)? =>
                {
                    action.cost_from(number)?
                }
                Some(_) => 0.0,
            };
        }
        self.problem.is_underpriced |= cost == 0.0;
        self.problem.vague.insert(origin.code);
        let gives = self.give(walker, visit, &effects)?;
        self.add_rule(visit, &gives, cost, None);
        Ok(())
    }
}
