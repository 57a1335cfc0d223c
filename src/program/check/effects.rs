//! Effects and asserts on what is not a plain table of facts, and arithmetic that is never done.

use super::{Survey, predicate};
use crate::diagnostic::Diagnostic;
use crate::program::shown;
use crate::program::uses::{Role, Use};
use crate::solver::Kind;
use crate::term::Term;

pub(super) fn check(survey: &mut Survey) {
    let Survey { program, machine, report, uses, calls, .. } = survey;
    let text = &program.text;
    for found in uses.iter().filter(|found| matches!(found.role, Role::Effect | Role::Asserted)) {
        let (id, name, span) =
            (predicate(machine, &found.key), shown(&found.key), found.node.span());
        let changer = if found.role == Role::Effect { "an effect" } else { "assert" };
        let is_fixed = matches!(machine.kind(id), Kind::Rules) && !machine.is_dynamic(id);
        if program.host_predicates.binary_search(&id).is_ok() && found.role == Role::Effect {
            report.add(
                Diagnostic::warning(
                    "effect-on-host",
                    format!("the game answers {name}, so an effect cannot change it"),
                )
                .label(span, "the planner will not see this change")
                .help("keep a fact of the script's own for what the action brings about"),
            );
        } else if is_fixed && calls.contains_key(&found.key) && !found.is_guarded {
            let rule =
                text.defined.get(&found.key).copied().unwrap_or(crate::diagnostic::Span::NOWHERE);
            report.add(
                Diagnostic::warning("effect-on-rules", format!("{name} has rules, so {changer} cannot change it"))
                    .label(span, "this is an error when it is reached")
                    .label(rule, "defined here")
                    .help(format!("change the facts that its rules read, or write :- dynamic({name}). to give it facts too")),
            );
        } else if text.library.is_shadowed(&found.key)
            && !text.defines(&found.key)
            && super::beliefs::advice(&found.key).is_none()
        {
            report.add(
                Diagnostic::warning("effect-on-built-in", format!("{changer} on {name} replaces the built-in of that name"))
                    .label(span, "this makes it a table of facts everywhere")
                    .help(format!("an effect is a fact, and is not run: choose another name, or write :- dynamic({name}). if you mean it")),
            );
        }
        if let Some(warning) = unevaluated(found).filter(|_| !machine.is_quantity(id)) {
            report.add(warning);
        }
    }
}

/// The warning for `causes coins(Who, N + 1)`.
fn unevaluated(found: &Use) -> Option<Diagnostic> {
    // `Key-Value` is a pair.
    let is_sum = |term: &Term| match term.parts() {
        Some(("+", [Term::Var(_), Term::Var(_)])) => true,
        Some(("+" | "-" | "*", [Term::Var(_), amount])) => amount.as_float().is_some(),

        _ => false,
    };
    let sum = found.node.args().find(|arg| found.role == Role::Effect && is_sum(&arg.term))?;
    Some(
        Diagnostic::warning("arithmetic-in-effect", "an effect does no arithmetic")
            .label(sum.span(), "this is stored as it is written")
            .help("work the value out in needs, as in M is N + 1, and use M here"),
    )
}
