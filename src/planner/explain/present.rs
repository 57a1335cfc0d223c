//! Why something is not so in the present world.

use super::beliefs::{mistakes, mistakes_against};
use super::rows::rows;
use super::values::{Attempt, as_written, is_test};
use super::{
    MOST_ALTERNATIVES, amounts, first_solution, is_hidden, kind, library, line, negated, shown,
    vetoed, written_branches,
};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::planner::analysis::conjuncts;
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::planner::question::{declarations, with_actor};
use crate::planner::recipes::ways_to_do;
use crate::planner::rehearsal::veto_now;
use crate::planner::request::as_goal;
use crate::program::{Action, FOR_EVER, Program, cooldown_fact};
use crate::solver::{self, Condition, Context, Kind, Looks, Machine};
use crate::term::{Node, Term};

/// How many rules deep a false condition is followed.
const DEEPEST: usize = 3;
/// How many solutions of the goals before it are tried on a goal.
const MOST_SOLUTIONS: usize = 256;

/// The first part of `condition` that is false as `actor` sees it. `None` if it holds.
pub(crate) fn why_false(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    condition: &Term,
) -> Option<Explanation> {
    let condition = Condition::called(&as_goal(condition));
    why_false_as_written(machine, context, program, actor, (&condition, &Default::default()))
}

/// As [`why_false`], for a condition of a declaration, whose variables it can call by name.
pub(crate) fn why_false_as_written(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    (condition, values): (&Condition, &solver::Bindings),
) -> Option<Explanation> {
    let numbers = 0..condition.node.term.variable_bound();
    let known: Bindings = numbers.map(|number| values.filled(&Term::Var(number))).collect();
    Prover::new(machine, context, program).searching(actor, |prover| {
        Some(first_false(prover, &condition.node, &known, 0)?.alone(prover))
    })
}

/// Why `actor` cannot do `action` now. The first line is enough by itself.
pub(crate) fn why_not_possible(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    action: &Term,
) -> Explanation {
    Prover::new(machine, context, program).searching(actor, |prover| {
        let wanted = with_actor(action, actor);
        let mut reasons = Vec::new();
        for &declaration in declarations(prover, &wanted) {
            let action = &program.actions[declaration as usize];
            if let Ok(Some(known)) =
                prover.unify(&action.head.term, action.variables.len(), &wanted)
            {
                let Some(reason) = unmet_need(prover, action, &known) else {
                    return line(prover, format!("{} is possible", wanted.brief()), action.span);
                };
                reasons.push(reason);
            }
        }
        let mut reasons = reasons.into_iter().take(MOST_ALTERNATIVES);
        let Some(first) = reasons.next() else {
            return Explanation::new(format!(
                "no action is declared that matches {}",
                wanted.brief()
            ));
        };
        first.because(
            reasons.map(|other| Explanation { text: format!("or else {}", other.text), ..other }),
        )
    })
}

/// The veto that keeps `actor` from choosing `action`, if one does.
pub(crate) fn why_vetoed(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    actor: &Term,
    action: &Term,
) -> Option<Explanation> {
    Prover::new(machine, context, program).searching(actor, |prover| {
        let mut reason = None;
        for step in ways_to_do(prover, &with_actor(action, actor)).ok()? {
            let veto = veto_now(prover, actor, &step).ok()??;
            reason.get_or_insert_with(|| vetoed(prover, &step.action, veto));
        }
        reason
    })
}

fn unmet_need(prover: &mut Prover, action: &Action, known: &Bindings) -> Option<Explanation> {
    let needs = &action.needs.node;
    let falsehood = first_false(prover, needs, known, 0).or_else(|| {
        // The needs seem to hold, and must really hold with the same values.
        let seen = prover.extensions(needs, known, 1).ok()?.pop()?;
        let falsehood = prover.really(|prover| first_false(prover, needs, &seen, 0))?;
        Some(match mistakes(prover, &falsehood.goal) {
            causes if causes.is_empty() => Falsehood {
                verdict: "only seems to hold, because of a hidden fact".into(),
                ..falsehood
            },
            causes => Falsehood { verdict: "only seems to hold".into(), causes, ..falsehood },
        })
    })?;
    let head = bindings::fill(&action.head.term, known).brief();
    let text = format!("{head} needs {}, which {}", falsehood.subject(), falsehood.verdict);
    Some(line(prover, text, falsehood.span).because(falsehood.causes))
}

/// A goal that is false, with the values that it was given.
pub(super) struct Falsehood {
    pub goal: Term,
    /// The goal with the author's names for its variables, if the verdict gives their values.
    written: Option<String>,
    span: Span,
    /// What to say of it, such as "does not hold".
    verdict: String,
    pub causes: Vec<Explanation>,
}

impl Falsehood {
    fn subject(&self) -> String {
        self.written.clone().unwrap_or_else(|| shown(std::slice::from_ref(&self.goal)))
    }

    fn alone(self, prover: &Prover) -> Explanation {
        line(prover, format!("{} {}", self.subject(), self.verdict), self.span).because(self.causes)
    }
}

/// The goal at which the most successful attempt to prove `condition` stops.
fn first_false(
    prover: &mut Prover,
    condition: &Node,
    known: &Bindings,
    depth: usize,
) -> Option<Falsehood> {
    if prover.extensions(condition, known, 1).is_ok_and(|solutions| !solutions.is_empty()) {
        return None;
    }
    let mut ways = vec![known.clone()];
    let members = conjuncts(condition);
    for (index, member) in members.iter().enumerate() {
        let (mut next, mut error) = (Vec::new(), None);
        for known in &ways {
            match prover.extensions(member, known, MOST_SOLUTIONS - next.len()) {
                Ok(solutions) => next.extend(solutions),
                Err(fault) => error = Some(fault),
            }
            if error.is_some() || next.len() >= MOST_SOLUTIONS {
                break;
            }
        }
        if next.is_empty() {
            let mut falsehood = describe(prover, member, &ways[0], depth);
            if falsehood.span == member.span() {
                let attempt = Attempt { held: &members[..index], given: known, known: &ways[0] };
                let origins = attempt.origins(prover, member, falsehood.written.is_some(), 0);
                falsehood.causes.extend(origins);
            }
            if let Some(fault) = error {
                let error = prover.machine.explain(&fault);
                falsehood.written = None;
                falsehood.verdict = match error.code() {
                    "no-game" => "depends on what the game answers".to_owned(),
                    _ => format!("raises an error: {}", error.message()),
                };
            }
            if prover.program.has_rows() {
                let held = members[..index].iter().map(|own| bindings::fill(&own.term, &ways[0]));
                falsehood.causes.extend(rows(prover, &held.collect::<Vec<_>>()));
            }
            return Some(falsehood);
        }
        ways = next;
    }
    // Each goal has a solution, so a cut is to blame.
    Some(describe(prover, condition, known, DEEPEST))
}

/// What there is to say of `member`, which is false with these values.
pub(super) fn describe(
    prover: &mut Prover,
    member: &Node,
    known: &Bindings,
    depth: usize,
) -> Falsehood {
    if let Some(falsehood) = behind_inside(prover, member, known, depth) {
        return falsehood;
    }
    let (goal, span) = (bindings::fill(&member.term, known), member.span());
    let (verdict, causes) = ("does not hold".into(), Vec::new());
    let mut falsehood = Falsehood { goal: goal.clone(), written: None, span, verdict, causes };
    let written = is_test(&member.term).then(|| as_written(prover, member, known)).flatten();
    let wants = amounts::wants(prover, &goal);
    let mistakes = mistakes_against(prover, &goal);
    if let Some(fact) = cooldown_fact(&goal) {
        let found = first_solution(prover, fact);
        falsehood.verdict =
            match found.as_ref().and_then(|values| values.last()).map(|(_, until)| until) {
                Some(until) if *until != FOR_EVER.into() => format!("it is on tick {until}"),
                _ => "it never is, as the action has been done once".into(),
            };
    } else if !mistakes.is_empty() {
        let actor = prover.machine.viewer().map(Term::brief).unwrap_or_default();
        (falsehood.verdict, falsehood.causes) =
            (format!("holds, but not as far as {actor} knows"), mistakes);
    } else if let Some(breach) = amounts::breaches(prover, &goal).first() {
        (falsehood.goal, falsehood.verdict) =
            (breach.requirement(), format!("does not hold: {breach}"));
    } else if !wants.is_empty() || written.is_some() {
        let (text, named) = written.map(|own| (own.text, own.values)).unzip();
        let amounts = (!wants.is_empty()).then(|| amounts::values(prover, &wants));
        let values: Vec<_> = amounts.into_iter().chain(named.into_iter().flatten()).collect();
        (falsehood.written, falsehood.verdict) =
            (text, format!("does not hold: {}", values.join(" and ")));
    } else if let Some(inner) = negated(&goal) {
        if let Some(values) = first_solution(prover, inner).filter(|values| !values.is_empty()) {
            falsehood.causes.push(Explanation::new(format!(
                "{} holds",
                bindings::apply(inner, &values).brief()
            )));
        }
    } else if is_hidden(prover, &goal) {
        let actor = prover.machine.viewer().map(Term::brief).unwrap_or_default();
        falsehood.verdict = format!("is hidden from {actor}");
    } else if depth < DEEPEST {
        let mut librarys = None;
        for (body, known) in written_branches(prover, member, known) {
            if prover.program.is_in_library(body.span()) {
                librarys = Some(body.span());
            } else if let Some(cause) = first_false(prover, &body, &known, depth + 1) {
                falsehood.causes.push(cause.alone(prover));
            }
        }
        if let Some(rule) = librarys {
            falsehood.causes.extend(library::grounds(prover, &goal, rule));
        }
    }
    falsehood
}

/// In place of a goal that a library keeps to itself, one that the author could make true.
fn behind_inside(
    prover: &mut Prover,
    member: &Node,
    known: &Bindings,
    depth: usize,
) -> Option<Falsehood> {
    if depth >= DEEPEST || !library::is_inside(prover, member) {
        return None;
    }
    let mut found = Vec::new();
    for (body, known) in written_branches(prover, member, known) {
        let Some(own) = first_false(prover, &body, &known, depth + 1) else { continue };
        let fact = negated(&own.goal).unwrap_or(&own.goal);
        if matches!(kind(prover, fact), Some(Kind::Facts | Kind::Rules))
            && !library::is_inside(prover, &Node::at(own.goal.clone(), own.span))
        {
            found.push(own);
        }
    }
    let mut found = found.into_iter();
    let mut first = found.next()?;
    let or_else = |own: Falsehood| format!("or else {}, which {}", own.subject(), own.verdict);
    first.causes.extend(found.map(or_else).map(Explanation::new));
    Some(first)
}
