//! What stands as a step and is none, and a step inside a Prolog construct.

use super::{Survey, kind};
use crate::diagnostic::Diagnostic;
use crate::program::uses::{Role, Setting, Use};
use crate::program::{Program, shown, vocabulary};
use crate::solver::Kind;
use crate::term::{Node, Term};

pub(super) fn check(survey: &mut Survey) {
    let Survey { program, machine, report, uses, plans, .. } = survey;
    for step in plans.iter().flat_map(Node::sequence) {
        let help = match (&step.term, step.term.parts()) {
            (Term::Str(_), _) => "to show it, write print(\"...\"), nl".to_owned(),
            (turns @ (Term::Int(_) | Term::Float(_)), _)
            | (_, Some(("wait", [turns @ (Term::Int(_) | Term::Float(_))]))) => {
                format!("to let turns go by, write sleep({turns}); wait takes a condition")
            }
            _ => continue,
        };
        let warning =
            Diagnostic::warning("bad-step", format!("{} is not a step", step.term.brief()));
        report.add(warning.label(step.span(), "this is an error when it is reached").help(help));
    }
    for found in uses.iter().filter(|found| is_misplaced(program, found)) {
        if !matches!(kind(machine, &found.key), Kind::Undefined) {
            continue;
        }
        let (name, span) = (shown(&found.key), found.node.span());
        let written = program.written(span);
        let written = if written.len() < 60 { written } else { "..." };
        report.add(match found.setting {
            Setting::Step => {
                Diagnostic::warning("bare-action", format!("{name} is an action, not a step"))
                    .label(span, "this would be called as a predicate")
                    .help(format!(
                        "write do({written}) to perform it, or try({written}) to plan the way to it"
                    ))
            }
            _ => Diagnostic::error(
                "step-in-goal",
                format!("{name} cannot run inside a Prolog construct"),
            )
            .label(span, "a step can take turns, and a goal cannot")
            .help(
                "write if(Condition, Plan, Else) for ->, either(Plan, Other) for ; and catch, \
                     and each(Condition, Plan) for forall",
            ),
        });
    }
}

/// Whether this check, and not that for unknown names, speaks for `found` if it is no predicate.
pub(super) fn is_misplaced(program: &Program, found: &Use) -> bool {
    let (text, (name, arity)) = (&program.text, &found.key);
    match (found.role, found.setting) {
        (Role::Goal, Setting::Step) => text.action_keys.contains(&found.key),
        (Role::Goal, Setting::Construct) => {
            vocabulary::step(name, *arity).is_some() || text.script_keys.contains(&found.key)
        }
        _ => false,
    }
}
