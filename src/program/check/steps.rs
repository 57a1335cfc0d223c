//! What stands as a step and is none, and a step that stands inside a Prolog construct or as an effect.

use rustc_hash::FxHashSet;

use super::{Survey, kind};
use crate::diagnostic::Diagnostic;
use crate::program::uses::{Role, Setting, Use};
use crate::program::{Key, Program, key, shown, vocabulary};
use crate::solver::Kind;
use crate::term::{Node, Term};

pub(super) fn check(survey: &mut Survey) {
    effects(survey);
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
                "write if(Condition, Steps, Else) for ->, either(Steps, Other) for ; and catch, \
                     and each(Condition, Steps) for forall",
            ),
        });
    }
}

/// Warns of an effect that has the name of a step, a script or another action, and that nothing reads.
fn effects(Survey { program, report, uses, .. }: &mut Survey) {
    let text = &program.text;
    let is_read = |found: &&Use| matches!(found.role, Role::Goal | Role::Inspected | Role::Pattern);
    let read: FxHashSet<&Key> = uses.iter().filter(is_read).map(|found| &found.key).collect();
    for found in uses.iter().filter(|found| found.role == Role::Effect) {
        let (name, span) = (&found.key, found.node.span());
        // An action may leave a record of itself for the game to read.
        let is_own = || {
            let mut alike = text.actions.iter().filter(|own| key(&own.head).as_ref() == Some(name));
            alike.any(|own| own.span.contains(span))
        };
        let kind = match () {
            _ if read.contains(name) || text.defines(name) || program.is_in_library(span) => {
                continue;
            }
            _ if vocabulary::is_reserved(&name.0, name.1) => "a step",
            _ if text.script_keys.contains(name) => "a script",
            _ if text.action_keys.contains(name) && !is_own() => "an action",
            _ => continue,
        };
        let name = shown(name);
        report.add(
            Diagnostic::warning("step-as-effect", format!("{name} is {kind}, and an effect cannot run it"))
                .label(span, "this is only stored as a fact, which nothing reads")
                .help(format!("put it among steps; if it is a fact for the game to read, write :- dynamic({name}).")),
        );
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
