//! Clauses and directives that cannot mean what their author meant.

use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::program::load::{Clause, DECLARATIVE};
use crate::program::{Key, shown};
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

/// The warning for a directive that nothing above it defines.
pub(in crate::program) fn unknown_directive(name: &Key, span: Span) -> Diagnostic {
    let help = match (name.0.as_str(), nearest(&name.0, DECLARATIVE.iter().map(|(name, _)| *name))) {
        ("mode" | "public" | "license" | "det" | "volatile", _) => "it is not needed here, so remove it".into(),
        ("module", _) => "there are no modules, so remove it: all files share their predicates".into(),
        ("table", _) => "there is no tabling, so remove it, and see that the rules end without it".into(),
        _ if let Some(advice) = super::beliefs::advice(name) => advice,
        (_, Some(near)) => format!("did you mean {near}?"),
        _ => "a directive sees only the clauses above it: move it down, or write :- initialization(...).".to_owned(),
    };
    Diagnostic::warning("unknown-directive", format!("the directive {} is unknown", shown(name)))
        .label(span, "this is skipped")
        .help(help)
}
