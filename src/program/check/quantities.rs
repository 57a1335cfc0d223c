//! Names that are used as quantities and are none, quantities that are used as names, and changes
//! where only reading is allowed.

use super::{Survey, kind};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::load::is_change;
use crate::program::uses::{Role, Setting};
use crate::solver::{Kind, Machine, is_function};
use crate::term::{NIL, Term};

pub(super) fn check(survey: &mut Survey) {
    let Survey { machine, report, uses, sums, .. } = survey;
    for found in uses.iter().filter(|found| found.role == Role::Goal && !found.is_guarded) {
        let (true, [name, _]) = (is_change(&found.key), found.node.term.args()) else { continue };
        if !matches!(kind(machine, &found.key), Kind::Library { .. }) {
            continue;
        }
        if matches!(found.setting, Setting::Condition { .. }) {
            report.add(
                Diagnostic::warning(
                    "impure-condition",
                    "this changes a quantity, which a condition may not do",
                )
                .label(found.node.span(), "this is an error when it is reached")
                .help("move it to a step, or to the causes of an action"),
            );
        } else if !matches!(name, Term::Var(_)) && machine.quantity_named(name).is_none() {
            report.add(unknown(machine, name, found.node.arg(0).span()));
        }
    }
    for found in uses.iter().filter(|found| found.role == Role::Goal) {
        let Some((word @ ("=" | "==" | r"\=" | r"\=="), [left, right])) = found.node.term.parts()
        else {
            continue;
        };
        let compares = |name: &Term, number: &Term| {
            machine.quantity_named(name).is_some() && number.as_float().is_some()
        };
        if compares(left, right) || compares(right, left) {
            let meant = if word.starts_with('=') { "=:=" } else { r"=\=" };
            report.add(
                Diagnostic::warning(
                    "quantity-as-name",
                    format!("{word} compares the name of this quantity, and not its value"),
                )
                .label(found.node.span(), "a name is never a number")
                .help(format!("compare the value with {meant}, or set it with :=")),
            );
        }
    }
    // The arguments of an unknown name are no expressions.
    sums.sort_by_key(|sum| sum.span());
    let mut reported = Span::NOWHERE;
    for sum in sums.iter() {
        let span = sum.span();
        let is_inside = span.source == reported.source && span.start < reported.end;
        if let Some((name, arity)) = sum.term.functor()
            && !(is_function(name, arity) || sum.term.is(NIL, 0) || is_inside)
        {
            reported = span;
            report.add(unknown(machine, &sum.term, span));
        }
    }
}

fn unknown(machine: &Machine, name: &Term, span: Span) -> Diagnostic {
    let error = machine.explain(&machine.not_a_quantity(name));
    Diagnostic::warning(error.code(), error.message())
        .label(span, "this is an error when it is reached")
        .help(error.help_text().unwrap_or_default())
}
