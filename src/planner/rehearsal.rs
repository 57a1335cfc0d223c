//! Going through a plan in the imagination, to see whether it still works.

use super::bindings;
use super::ground::unbound_effect;
use super::prover::{Prover, blame};
use super::request::{Request, Step, Target, as_goal, protected_conditions};
use super::vetoes::{Subject, forbidding};
use crate::program::{Changes, Program, Veto};
use crate::solver::{Context, Fault, Machine, Vars};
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
    let flaw = rehearse(prover, request, steps);
    prover.stop_imagining().and(flaw)
}

fn rehearse<'a>(
    prover: &mut Prover<'a>,
    request: &Request,
    steps: &[Step],
) -> Result<Option<Flaw<'a>>, Fault> {
    let written = protected_conditions(&request.protected);
    let mut protected = Vec::new();
    for condition in &written {
        let goal = as_goal(condition);
        protected.push((prover.holds(&goal)?, goal));
    }
    let mut world = Imagined::default();
    for (index, step) in steps.iter().enumerate() {
        prover.allow_a_turn();
        if step.is_among(&request.excluded) {
            return Ok(Some(Flaw::Excluded(index)));
        }
        let Some(changes) = world.perform(prover, step)? else { return Ok(Some(Flaw::Fails)) };
        let is_order = index + 1 == steps.len() && matches!(request.target, Target::Action(_));
        if !is_order && !prover.program.vetoes.is_empty() {
            prover.stop_imagining()?;
            if let Some(veto) = veto_of(prover, &request.actor, step, &changes)? {
                return Ok(Some(Flaw::Vetoed(index, veto)));
            }
        }
        prover.imagine(&world.removed, &world.added)?;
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

/// The veto that forbids doing `step` now, if its needs hold and one does.
pub(super) fn veto_now<'a>(
    prover: &mut Prover<'a>,
    actor: &Term,
    step: &Step,
) -> Result<Option<&'a Veto>, Fault> {
    if prover.program.vetoes.is_empty() {
        return Ok(None);
    }
    let changes = Imagined::default().perform(prover, step)?;
    veto_of(prover, actor, step, &changes.unwrap_or_default())
}

fn veto_of<'a>(
    prover: &mut Prover<'a>,
    actor: &Term,
    step: &Step,
    changes: &[(Subject, Term)],
) -> Result<Option<&'a Veto>, Fault> {
    for (subject, term) in [(Subject::Action, step.action.clone())].iter().chain(changes) {
        if let Some(veto) = forbidding(prover, actor, *subject, term)? {
            return Ok(Some(veto));
        }
    }
    Ok(None)
}

/// How an imagined world differs from the real one.
#[derive(Default)]
struct Imagined {
    removed: Vec<Term>,
    added: Vec<Term>,
}

impl Imagined {
    /// Does `step` in this world, which the machine must be showing, and gives what really changed.
    /// `None` if its needs do not hold.
    fn perform(
        &mut self,
        prover: &mut Prover,
        step: &Step,
    ) -> Result<Option<Vec<(Subject, Term)>>, Fault> {
        let Some([removals, additions]) = effects(prover, step)? else { return Ok(None) };
        let mut changes = Vec::new();
        for pattern in &removals {
            for fact in self.matches(prover, pattern)? {
                if !additions.contains(&fact) && !self.removed.contains(&fact) {
                    toggle(&mut self.added, &mut self.removed, &fact);
                    changes.push((Subject::Removal, fact));
                }
            }
        }
        for fact in additions {
            if !fact.is_ground() {
                let span = prover.program.actions[step.declaration as usize].span;
                return Err(unbound_effect(&fact, span));
            }
            if self.matches(prover, &fact)?.is_empty() {
                toggle(&mut self.removed, &mut self.added, &fact);
                changes.push((Subject::Addition, fact));
            }
        }
        Ok(Some(changes))
    }

    fn matches(&self, prover: &mut Prover, pattern: &Term) -> Result<Vec<Term>, Fault> {
        let mut facts = Vec::new();
        prover.stored(pattern, &mut facts)?;
        prover.machine.charge((facts.len() * self.removed.len() / 8 + self.added.len()) as u64)?;
        facts.retain(|fact| !self.removed.contains(fact));
        facts.extend(
            self.added.iter().filter(|fact| bindings::matching(pattern, fact).is_some()).cloned(),
        );
        Ok(facts)
    }
}

/// Takes `fact` out of `undone` if it is there, and otherwise puts it in `done`.
fn toggle(undone: &mut Vec<Term>, done: &mut Vec<Term>, fact: &Term) {
    match undone.iter().position(|own| own == fact) {
        Some(index) => drop(undone.remove(index)),
        None => done.push(fact.clone()),
    }
}

/// The patterns that `step` removes and the facts that it adds, if its needs hold.
fn effects(prover: &mut Prover, step: &Step) -> Result<Option<[Vec<Term>; 2]>, Fault> {
    prover.briefly(|Prover { machine, context, program, .. }| {
        let action = &program.actions[step.declaration as usize];
        let (mut vars, mut changes) = (Vars::new(), Changes::default());
        step.bind(machine, &mut vars)?;
        if !machine.solve(*context, &action.needs.query, &mut vars)? {
            return Ok(None);
        }
        action.changes(machine, *context, &mut vars, &mut changes)?;
        let mut terms = |cells: &[_]| -> Result<Vec<_>, Fault> {
            cells.iter().map(|cell| machine.get_fresh(*cell)).collect()
        };
        Ok(Some([terms(&changes.removals)?, terms(&changes.additions)?]))
    })
}
