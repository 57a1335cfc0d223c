//! The beliefs that a choice rests on, and where they differ from the world.

use super::{MOST_ALTERNATIVES, filled, is_hidden, negated, shown};
use crate::diagnostic::Span;
use crate::planner::analysis::conjuncts;
use crate::planner::explanation::Explanation;
use crate::planner::prover::Prover;
use crate::planner::request::{Plan, as_goal};
use crate::program::Program;
use crate::solver::{Belief, Context, Looks, Machine};
use crate::term::Term;

/// How many look-ups of one goal are followed up, and how many beliefs are named behind a choice.
const MOST_PATTERNS: usize = 32;
const MOST_NAMED: usize = 8;

/// The actor's beliefs that `conditions` rest on, but for those that it can see for itself.
pub(crate) fn beliefs_behind(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    conditions: &[Term],
) -> Vec<Explanation> {
    Prover::new(machine, context, program).searching(actor, |prover| {
        let mut beliefs: Vec<Belief> = Vec::new();
        for member in conditions.iter().flat_map(|own| conjuncts(&as_goal(own))) {
            let (holds, patterns) = consult(prover, &member.term);
            let patterns = if holds { patterns } else { Vec::new() };
            for pattern in patterns {
                let found = prover.machine.beliefs_matching(actor, &pattern).unwrap_or_default();
                // A look-up with many answers does not show which of them mattered.
                if let [belief] = &found[..]
                    && !belief.is_in_sight
                    && beliefs.iter().all(|own| own.fact != belief.fact)
                {
                    beliefs.push(belief.clone());
                }
            }
        }
        let line = |belief: &Belief| {
            Explanation::new(format!("because {}", believing(prover, actor, belief)))
        };
        beliefs.iter().take(MOST_NAMED).map(line).collect()
    })
}

/// Where the actor's beliefs about `condition` differ from the world.
pub(crate) fn why_mistaken(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    condition: &Term,
) -> Vec<Explanation> {
    Prover::new(machine, context, program)
        .searching(actor, |prover| mistakes(prover, &as_goal(condition).term))
}

/// As [`why_mistaken`], for a goal that the actor does not see to hold. There are none unless it does hold.
pub(super) fn mistakes_against(prover: &mut Prover, goal: &Term) -> Vec<Explanation> {
    let may_differ = prover.machine.has_beliefs() && prover.machine.is_hiding();
    let is_true =
        may_differ && prover.really(|prover| prover.holds(&as_goal(goal))).unwrap_or(false);
    if is_true { mistakes(prover, goal) } else { Vec::new() }
}

pub(super) fn mistakes(prover: &mut Prover, goal: &Term) -> Vec<Explanation> {
    let Some(actor) = prover.machine.viewer().cloned().filter(|_| prover.machine.has_beliefs())
    else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for pattern in consult(prover, goal).1 {
        let held = prover.machine.beliefs_matching(&actor, &pattern).unwrap_or_default();
        let real = prover.machine.real_facts(&pattern).unwrap_or_default();
        for belief in held.iter().filter(|own| !real.contains(&own.fact)).take(MOST_ALTERNATIVES) {
            lines.push(believing(prover, &actor, belief));
        }
        for fact in real
            .iter()
            .filter(|fact| held.iter().all(|own| own.fact != **fact))
            .take(MOST_ALTERNATIVES)
        {
            let Ok(Some(others)) = prover.machine.beliefs_beside(prover.context, &actor, fact)
            else {
                continue;
            };
            lines.push(match others.first() {
                Some(other) => believing(prover, &actor, other),
                None => format!(
                    "{} is so, but {} has not seen it or been told",
                    fact.brief(),
                    actor.brief()
                ),
            });
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    lines
        .into_iter()
        .filter(|line| seen.insert(line.clone()))
        .take(MOST_ALTERNATIVES)
        .map(Explanation::new)
        .collect()
}

/// That `actor` would have `plan` if it knew more, and what it does not know of that plan's needs.
pub(super) fn ignorance(prover: &mut Prover, actor: &Term, plan: &Plan) -> Explanation {
    let mut gaps: Vec<Explanation> = Vec::new();
    for step in plan.steps.iter().take(MOST_PATTERNS) {
        let action = &prover.program.actions[step.declaration as usize];
        for need in filled(&conjuncts(&action.tests), &step.bindings) {
            let mut found = mistakes(prover, &need.term);
            if found.is_empty()
                && negated(&need.term).is_none()
                && prover.holds(&need).is_ok_and(|holds| !holds)
                && is_hidden(prover, &need.term)
            {
                let text = format!("{} is hidden from {}", shown(&[need.term]), actor.brief());
                found.push(Explanation::new(text));
            }
            found.retain(|new| gaps.iter().all(|old| old.text != new.text));
            gaps.extend(found);
        }
    }
    gaps.truncate(MOST_ALTERNATIVES);
    let actions = Term::list(plan.steps.iter().map(|step| step.action.clone())).brief();
    let text = format!("{} does not know enough to find the plan {actions}", actor.brief());
    Explanation::new(text).because(gaps)
}

/// Whether `goal` holds for the viewer, and the patterns that it looks up among the viewer's beliefs.
fn consult(prover: &mut Prover, goal: &Term) -> (bool, Vec<Term>) {
    let (Prover { machine, context, .. }, mut holds) = (prover, false);
    let mut patterns = machine.consulting(|m| {
        let mark = m.mark();
        holds = m
            .put_fresh(goal)
            .and_then(|goal| m.call(*context, goal, Span::NOWHERE))
            .unwrap_or(false);
        m.release(mark);
    });
    patterns.truncate(MOST_PATTERNS);
    (holds, patterns)
}

/// As in "ann believes at(key,hall), seen on tick 1; really at(key,yard)".
fn believing(prover: &mut Prover, actor: &Term, belief: &Belief) -> String {
    let truth = prover.machine.correction(actor, &belief.fact).ok().flatten();
    let truth = truth.map(|truth| format!("; {truth}")).unwrap_or_default();
    format!("{} believes {}, {}{truth}", actor.brief(), belief.fact.brief(), belief.history())
}
