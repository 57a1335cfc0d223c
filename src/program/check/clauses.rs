//! Clauses and directives that cannot mean what their author meant.

use crate::diagnostic::{Diagnostic, Severity, Span, clip, nearest};
use crate::program::load::{Clause, DECLARATIVE};
use crate::program::{Key, Program, shown};
use crate::solver::{Fault, FaultKind, advice_on_input};
use crate::term::Term;

/// The error for a clause whose head is no head.
pub(in crate::program) fn misread_clause(clause: &Clause) -> Option<Diagnostic> {
    let head = clause.rule().map_or(&clause.node.term, |(head, _)| head);
    let (message, help) = match (head, head.parts()) {
        (Term::Var(_), _) => (
            "a variable cannot be a fact",
            "start the name with a small letter, or put it in single quotes",
        ),
        (_, None) => (
            "a fact must be a name, with or without arguments",
            "write it as score(3) or motto(\"...\")",
        ),
        (_, Some((",", [_, _]))) => (
            "these facts are joined by a comma",
            "end each fact with a full stop; in a rule, :- follows the head",
        ),
        (_, Some(("not" | r"\+", [_]))) => {
            ("a fact cannot be negative", "leave it out: what is not stated is false")
        }
        (_, Some(("=" | "is", [_, _]))) => {
            ("there are no global variables", "keep the value in a fact, such as gold(10)")
        }
        (_, Some(("=>", [_, _]))) => {
            ("rules with => are not supported", "write Head :- Guard, !, Body")
        }
        _ => return None,
    };
    Some(Diagnostic::error("bad-clause", message).label(clause.head()?.span(), "here").help(help))
}

/// What to say of a fact that was meant as a directive. `refusal` is why it could not be added.
pub(in crate::program) fn missing_neck(
    program: &Program,
    clause: &Clause,
    refusal: Option<&Fault>,
) -> Option<Diagnostic> {
    let is_indicator = |term: &Term| {
        term.subterms(|_| true).any(|part| part.is("/", 2) && part.args()[1].as_int().is_some())
    };
    let is_file = |term: &Term, endings: &[&str]| {
        term.as_text().is_some_and(|name| endings.iter().any(|end| name.ends_with(end)))
    };
    // With only its colon lost, `:- dynamic(a/1)` reads as a fact about minus.
    let meant = if clause.node.term.is("-", 1) { clause.node.arg(0) } else { clause.node.clone() };
    let is_directive = match meant.term.parts()? {
        (":-", _) => return None,
        ("dynamic" | "discontiguous" | "multifile" | "host_action", [names])
        | ("host_predicate", [names] | [names, _]) => is_indicator(names),
        ("use_module" | "ensure_loaded" | "include" | "consult", [file]) => {
            file.is("library", 1) || is_file(file, &[".npc", ".pl"])
        }
        ("sheet", [file, _]) => is_file(file, &[".csv", ".tsv"]),
        ("planning", [choice]) => choice.is("quick", 0) || choice.is("cheapest", 0),
        ("initialization" | "load_map", [_])
        | ("set_prolog_flag", [_, _])
        | ("op", [Term::Int(_), _, _]) => true,
        _ => false,
    };
    let is_command = matches!(
        clause.node.term.name(),
        Some("assert" | "asserta" | "assertz" | "write" | "nl" | "forall")
    );
    let is_refused = refusal.is_some_and(|fault| matches!(fault.kind, FaultKind::Thrown(_)));
    if !(is_directive || (is_command && is_refused)) || refusal.is_some() != is_refused {
        return None;
    }
    let severity = if is_refused { Severity::Error } else { Severity::Warning };
    let written = clip(program.written(meant.span()), 80);
    Some(
        Diagnostic::new(
            severity,
            "missing-neck",
            "this is written as a fact, and looks like a directive",
        )
        .label(clause.node.span(), "a fact is stored, and not run")
        .help(format!("put :- in front of it, as in :- {written}.")),
    )
}

/// The warning for a directive that nothing above it defines.
pub(in crate::program) fn unknown_directive(name: &Key, span: Span) -> Diagnostic {
    let help = match (name.0.as_str(), nearest(&name.0, DECLARATIVE.iter().map(|(name, _)| *name))) {
        ("mode" | "public" | "license" | "det" | "volatile", _) => "it is not needed here, so remove it".into(),
        ("module", _) => "there are no modules, so remove it: all files share their predicates".into(),
        ("table", _) => "there is no tabling, so remove it, and see that the rules end without it".into(),
        _ if let Some(advice) = advice_on_input(&name.0, name.1) => advice.into(),
        _ if let Some(advice) = super::beliefs::advice(name) => advice,
        (_, Some(near)) => format!("did you mean {near}?"),
        _ => "a directive sees only the clauses above it: move it down, or write :- initialization(...).".to_owned(),
    };
    Diagnostic::warning("unknown-directive", format!("the directive {} is unknown", shown(name)))
        .label(span, "this is skipped")
        .help(help)
}
