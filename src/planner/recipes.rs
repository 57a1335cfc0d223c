//! Working out one action from an author's recipes, breadth first.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::bindings::{self, Bindings};
use super::prover::{Prover, blame};
use super::question::{declarations, with_actor};
use super::rehearsal::veto_now;
use super::request::{Step, as_goal};
use crate::diagnostic::Span;
use crate::program::Program;
use crate::solver::{Context, Fault, Machine, meaning};
use crate::syntax::{Keyword, Section};
use crate::term::{Node, Term};

/// The work of taking up one alternative.
const WORK_FOR_AN_ALTERNATIVE: u64 = 8;

/// The action that `seek(goal)` would take next, leaving out those in `excluded`. `None` if the
/// goal holds or the recipes give none.
pub(crate) fn goalseek(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    goal: &Term,
    excluded: &[Term],
) -> Result<Option<Step>, Fault> {
    Prover::new(machine, context, program).seen_by(actor, |prover| {
        if prover.holds(&as_goal(goal))? {
            return Ok(None);
        }
        let mut seeker =
            Seeker { actor, excluded, queue: VecDeque::new(), seen: FxHashSet::default() };
        seeker.enqueue(goal);
        while let Some(goal) = seeker.queue.pop_front() {
            for (steps, known) in recipes(prover, actor, &goal)? {
                if let Some(step) = seeker.read(prover, &steps, known)? {
                    return Ok(Some(step));
                }
            }
        }
        Ok(None)
    })
}

/// The steps of each recipe that `actor` has for `goal`, with the values that the match gives.
fn recipes(
    prover: &mut Prover,
    actor: &Term,
    goal: &Term,
) -> Result<Vec<(Vec<Node>, Bindings)>, Fault> {
    let mut recipes = Vec::new();
    prover.machine.charge(prover.program.declarations.len() as u64 / 16)?;
    let pair = |goal: &Term, who: &Term| Term::compound("for", [goal.clone(), who.clone()]);
    for recipe in &prover.program.declarations {
        let head = &recipe.head.term;
        if recipe.kind != Keyword::Recipe
            || (head.functor().is_some() && head.functor() != goal.functor())
        {
            continue;
        }
        let who = recipe.section(Section::For).map_or(actor, |who| &who.term);
        if let Some(known) =
            prover.unify(&pair(head, who), recipe.variables.len(), &pair(goal, actor))?
        {
            recipes.push((
                recipe.section(Section::Steps).map(Node::sequence).unwrap_or_default(),
                known,
            ));
        }
    }
    // Several goals together are sought one by one.
    let members = Node::at(goal.clone(), Span::NOWHERE).sequence();
    if members.first().is_some_and(|first| first.term != *goal) {
        let steps =
            members.into_iter().map(|member| Node::compound("seek", Span::NOWHERE, &[member]));
        recipes.push((steps.collect(), bindings::unbound(goal.variable_bound() as usize)));
    }
    Ok(recipes)
}

struct Seeker<'a> {
    actor: &'a Term,
    excluded: &'a [Term],
    queue: VecDeque<Term>,
    seen: FxHashSet<Term>,
}

impl Seeker<'_> {
    fn enqueue(&mut self, goal: &Term) {
        let goal = goal.renumbered();
        if self.seen.insert(goal.clone()) {
            self.queue.push_back(goal);
        }
    }

    /// Reads one recipe from the left, through each of its alternatives in order.
    fn read(
        &mut self,
        prover: &mut Prover,
        steps: &[Node],
        known: Bindings,
    ) -> Result<Option<Step>, Fault> {
        let mut alternatives = vec![(0, known)];
        while let Some((index, known)) = alternatives.pop() {
            prover.machine.charge(WORK_FOR_AN_ALTERNATIVE)?;
            let Some(written) = steps.get(index) else { continue };
            let (step, span) = (bindings::fill(&written.term, &known), written.span());
            let (goal, is_sought) = match step.parts() {
                Some(("do", [action])) => {
                    match self.choose(prover, action).map_err(|fault| blame(fault, span))? {
                        Some(step) => return Ok(Some(step)),
                        None => continue,
                    }
                }
                Some(("seek", [goal])) => (goal, true),
                _ => (&step, false),
            };
            let test = meaning(&Node::at(goal.clone(), span)).term;
            let most = if test.is_ground() { 1 } else { usize::MAX };
            let solutions = prover.solutions(&test, span, bindings::width(&known), most)?;
            if solutions.is_empty() && is_sought {
                self.enqueue(goal);
            }
            let later =
                solutions.iter().rev().map(|values| (index + 1, bindings::extend(&known, values)));
            alternatives.extend(later);
        }
        Ok(None)
    }

    /// The first way to do `action` that is neither vetoed nor left out.
    fn choose(&self, prover: &mut Prover, action: &Term) -> Result<Option<Step>, Fault> {
        for step in ways_to_do(prover, &with_actor(action, self.actor))? {
            if !step.is_among(self.excluded) && veto_now(prover, self.actor, &step)?.is_none() {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }
}

/// A step for each declaration that matches `wanted`, and each solution of its needs.
pub(super) fn ways_to_do(prover: &mut Prover, wanted: &Term) -> Result<Vec<Step>, Fault> {
    let mut steps = Vec::new();
    for &declaration in declarations(prover, wanted) {
        let action = &prover.program.actions[declaration as usize];
        let Some(known) = prover.unify(&action.head.term, action.variables.len(), wanted)? else {
            continue;
        };
        if let Some(&free) =
            action.free.iter().find(|free| matches!(known[**free as usize], Term::Var(_)))
        {
            let name = &action.variables[free as usize].name;
            let message = format!("{} has no value for its argument {name}", wanted.brief());
            let help = "nothing in the action's needs binds it, so bind it before do".to_owned();
            return Err(Fault::script("unbound-argument", message, help));
        }
        for bindings in prover.extensions(&action.needs.node, &known, usize::MAX)? {
            let cost = prover.cost(action, &bindings)?;
            steps.push(Step {
                declaration,
                action: bindings::fill(&action.head.term, &bindings),
                bindings,
                cost,
            });
        }
    }
    Ok(steps)
}
