//! The rows of sheets that a condition rests on.

use super::{MOST_ALTERNATIVES, branches, line};
use crate::diagnostic::Span;
use crate::planner::analysis::conjuncts;
use crate::planner::bindings;
use crate::planner::explanation::Explanation;
use crate::planner::prover::Prover;
use crate::planner::request::as_goal;
use crate::program::Program;
use crate::solver::{Context, Machine};
use crate::term::Term;

/// How many rules deep a row is looked for.
const DEEPEST: usize = 2;

/// The rows behind those of `conditions` that hold for `actor`.
pub(crate) fn rows_behind(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    conditions: &[Term],
) -> Vec<Explanation> {
    Prover::new(machine, context, program).searching(actor, |prover| rows(prover, conditions))
}

pub(super) fn rows(prover: &mut Prover, conditions: &[Term]) -> Vec<Explanation> {
    let mut found = Vec::new();
    for member in conditions.iter().flat_map(|own| conjuncts(&as_goal(own))) {
        gather(prover, &member.term, 0, &mut found);
    }
    let shown = |(fact, row): (Term, Span)| {
        line(prover, format!("{} is a row of a sheet", fact.brief()), row)
    };
    found.into_iter().map(shown).collect()
}

/// Adds the rows in the first proof of `goal`, and says whether it has one.
fn gather(prover: &mut Prover, goal: &Term, depth: usize, found: &mut Vec<(Term, Span)>) -> bool {
    let goal = as_goal(goal);
    let unbound = bindings::unbound(goal.term.variable_bound() as usize);
    let Some(proof) = prover.extensions(&goal, &unbound, 1).ok().and_then(|mut all| all.pop())
    else {
        return false;
    };
    for member in conjuncts(&goal) {
        let fact = bindings::fill(&member.term, &proof);
        match prover.program.row_of(&fact) {
            _ if found.len() >= MOST_ALTERNATIVES => break,
            Some(row) if !found.iter().any(|(_, own)| *own == row) => found.push((fact, row)),
            None if depth < DEEPEST => {
                branches(prover, &fact).iter().any(|own| gather(prover, own, depth + 1, found));
            }
            _ => {}
        }
    }
    true
}
