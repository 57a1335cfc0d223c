//! News that no `remember` covers, an `only` that actions change, and effects on `believes`.

use super::{Survey, kind, predicate};
use crate::diagnostic::Diagnostic;
use crate::program::uses::{Role, Uses};
use crate::program::{Declared, Key, shown};
use crate::solver::Kind;
use crate::syntax::{Keyword, Section};
use crate::term::{Term, may_match};

/// What to tell an author who uses this name in a script that has no `remember` yet.
pub(super) fn advice((name, arity): &Key) -> Option<String> {
    matches!((name.as_str(), arity), ("believes", 2 | 4) | ("tell", 3) | ("forget", 2)).then(|| {
        "it comes with beliefs: put a remember declaration, or :- use_module(library(knowledge)), above it".to_owned()
    })
}

pub(super) fn check(survey: &mut Survey) {
    let all = survey.program.declarations.iter();
    let remembers: Vec<&Declared> = all.filter(|own| own.kind == Keyword::Remember).collect();
    if !remembers.is_empty() {
        uncovered(survey, &remembers);
        changing(survey, &remembers);
    }
}

fn uncovered(Survey { program, machine, report, uses, .. }: &mut Survey, remembers: &[&Declared]) {
    for found in uses
        .iter()
        .filter(|found| advice(&found.key).is_some() && !program.is_in_library(found.node.span()))
    {
        let is_built_in = matches!(kind(machine, &found.key), Kind::Library { .. })
            || Some(predicate(machine, &found.key)) == machine.believes();
        let is_tell = found.key.0.as_str() == "tell";
        if found.key.0.as_str() == "believes"
            && matches!(found.role, Role::Effect | Role::Asserted)
            && !program.text.defines(&found.key)
        {
            report.add(
                Diagnostic::warning("effect-on-beliefs", format!("this makes {} a table of facts, and no belief", shown(&found.key)))
                    .label(found.node.span(), "nobody will act on this")
                    .help("give a belief with tell(Speaker, Hearer, Fact), and drop one with forget(Who, Fact)"),
            );
        } else if is_built_in && found.node.term.args().len() == found.key.1 {
            let said = found.node.arg(if is_tell { 2 } else { 1 });
            let fact = if matches!(said.term.parts(), Some(("not" | r"\+", [_]))) {
                said.arg(0)
            } else {
                said
            };
            if !matches!(fact.term, Term::Var(_))
                && !remembers.iter().any(|own| may_match(&own.head.term, &fact.term))
            {
                let written = crate::diagnostic::clip(program.written(fact.span()), 100);
                report.add(
                    Diagnostic::warning("not-remembered", format!("no remember covers {written}"))
                        .label(fact.span(), if is_tell { "telling this is an error" } else { "nobody can believe this" })
                        .help("everyone knows the truth of such a fact; a remember declaration makes it a belief"),
                );
            }
        }
    }
}

fn changing(survey: &mut Survey, remembers: &[&Declared]) {
    let (program, changing) = (survey.program, survey.dependents(survey.caused()));
    for declared in remembers.iter().filter(|own| !program.is_in_library(own.span)) {
        let Some(only) = declared.section(Section::Only).map(|only| only.span()) else { continue };
        let uses = Uses::in_declaration(&program.text, declared).found.into_iter();
        let mut inside =
            uses.filter(|found| (only.start..only.end).contains(&found.node.span().start));
        if let Some(found) = inside.find(|found| changing.contains(&found.key)) {
            survey.report.add(
                Diagnostic::warning(
                    "changing-only",
                    format!("only reads {}, which actions change", shown(&found.key)),
                )
                .label(found.node.span(), "while this is false, the character knows the truth")
                .help("only says who has beliefs and about what; what is in sight goes in when"),
            );
        }
    }
}
