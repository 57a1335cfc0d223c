//! Going through a plan in the imagination, to see whether it still works.

use super::prover::{Prover, blame};
use super::request::{Request, Step, Target, as_goal, protected_conditions};
use super::vetoes::{Subject, forbidding};
use crate::program::{Program, Veto};
use crate::solver::{Access, Bindings, Context, Fault, Machine};
use crate::term::Term;

/// Whether doing `steps` from the present would give what `request` asks for, as its actor sees it.
pub(crate) fn still_works(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    request: &Request,
    steps: &[Step],
) -> Result<bool, Fault> {
    let mut prover = Prover::new(machine, context, program);
    let flaw = prover.searching(&request.actor, |prover| first_flaw(prover, request, steps));
    Ok(flaw.map_err(|fault| blame(fault, request.span))?.is_none())
}

/// What is wrong with a plan. The numbers are indices of its steps.
pub(super) enum Flaw<'a> {
    /// A step's needs do not hold, or the goal does not at the end.
    Fails,
    Excluded(usize),
    Breaks(usize, Term),
    Vetoed(usize, &'a Veto),
}

pub(super) fn first_flaw<'a>(
    prover: &mut Prover<'a>,
    request: &Request,
    steps: &[Step],
) -> Result<Option<Flaw<'a>>, Fault> {
    let mut rehearsal = Rehearsal::default();
    let flaw = rehearsal.run(prover, request, steps);
    prover.machine.forget_imagined();
    // Vetoes are judged in the real world. They are about steps up to the one with the flaw.
    for (index, changes) in rehearsal.changed.iter().enumerate() {
        let is_order = index + 1 == steps.len() && matches!(request.target, Target::Action(_));
        if !is_order && let Some(veto) = veto_of(prover, &request.actor, &steps[index], changes)? {
            return Ok(Some(Flaw::Vetoed(index, veto)));
        }
    }
    flaw
}

/// The veto that forbids doing `step` now, if its needs hold and one does.
pub(super) fn veto_now<'a>(
    prover: &mut Prover<'a>,
    actor: &Term,
    step: &Step,
) -> Result<Option<&'a Veto>, Fault> {
    if prover.program.vetoes.is_empty() {
        return Ok(None);
    }
    let mut rehearsal = Rehearsal::default();
    rehearsal.perform(prover, step, false)?;
    veto_of(prover, actor, step, &rehearsal.changed.pop().unwrap_or_default())
}

fn veto_of<'a>(
    prover: &mut Prover<'a>,
    actor: &Term,
    step: &Step,
    [removed, added]: &[Vec<Term>; 2],
) -> Result<Option<&'a Veto>, Fault> {
    let removed = removed.iter().map(|fact| (Subject::Removal, fact));
    let added = added.iter().map(|fact| (Subject::Addition, fact));
    for (subject, term) in [(Subject::Action, &step.action)].into_iter().chain(removed).chain(added)
    {
        if let Some(veto) = forbidding(prover, actor, subject, term)? {
            return Ok(Some(veto));
        }
    }
    Ok(None)
}

#[derive(Default)]
struct Rehearsal {
    bindings: Bindings,

    /// If there are vetoes, the facts that each step so far has removed and added.
    changed: Vec<[Vec<Term>; 2]>,
}

impl Rehearsal {
    /// Leaves the machine in an imagined world.
    fn run(
        &mut self,
        prover: &mut Prover,
        request: &Request,
        steps: &[Step],
    ) -> Result<Option<Flaw<'static>>, Fault> {
        let written = protected_conditions(&request.protected);
        let mut protected = Vec::new();
        for condition in &written {
            let goal = as_goal(condition);
            protected.push((prover.holds(&goal)?, goal));
        }
        for (index, step) in steps.iter().enumerate() {
            prover.allow_a_turn();
            if step.is_among(&request.excluded) {
                return Ok(Some(Flaw::Excluded(index)));
            }
            if !self.perform(prover, step, true)? {
                return Ok(Some(Flaw::Fails));
            }

            for ((held, goal), condition) in protected.iter_mut().zip(&written) {
                let holds = prover.holds(goal)?;
                if std::mem::replace(held, holds) && !holds {
                    return Ok(Some(Flaw::Breaks(index, (*condition).clone())));
                }
            }
        }
        let is_met = match &request.target {
            Target::Goals(goals) => prover.holds(&as_goal(goals))?,
            Target::Action(_) => !steps.is_empty(),
        };
        Ok((!is_met).then_some(Flaw::Fails))
    }

    /// Works out what `step` changes, by the operations that really do it, and says whether its
    /// needs hold. With `goes_there`, the changes are then imagined.
    fn perform(
        &mut self,
        prover: &mut Prover,
        step: &Step,
        goes_there: bool,
    ) -> Result<bool, Fault> {
        let Prover { machine: m, context, program, .. } = prover;
        let (action, bindings) = (&program.actions[step.declaration as usize], &mut self.bindings);
        bindings.reset_to(&step.bindings, action.variables.len());
        let mut proof = m.begin_proof();
        let mut perform = || {
            let holds = m.prove_own(*context, (&action.deed, false), bindings, &mut proof)?;
            if !holds
                .map_or_else(|| m.prove(*context, &action.needs, bindings, Access::Read), Ok)?
            {
                return Ok(false);
            }
            m.gather_effects(*context, (&action.deed, false), bindings, &mut proof)?;
            let changes = proof.gathered().0;
            if m.settle_shifts(*context, changes)?.is_some() {
                return Ok(false);
            }
            m.keep_differences(*context, changes)?;
            if !program.vetoes.is_empty() {
                self.changed.push(m.changed_facts(changes)?);
            }
            if goes_there {
                m.imagine_further(changes);
            }
            Ok::<_, Fault>(true)
        };
        let holds = perform();
        m.discard(proof.gathered().0);
        m.end_proof(proof);
        holds.map_err(|fault| fault.at(action.head.span()))
    }
}
