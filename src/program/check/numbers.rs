//! Places that take a number and are given something that can never be one, such as `sleep(soon)`.

use super::Survey;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::program::action::{COST, DURATION, as_cost, as_duration};
use crate::program::uses::Role;
use crate::solver::{Access, Bindings, Expression, FaultKind, Machine, NoHooks, Number};
use crate::syntax::Section;
use crate::term::{Node, Term};

pub(super) fn check(survey: &mut Survey) {
    let Survey { program, machine, report, uses, .. } = survey;
    let mut expect = |word: &str, node: &Node, is_fit: fn(&Term) -> bool, help: &str| {
        if constant(machine, &node.term).is_some_and(|value| !is_fit(&value)) {
            let message = format!("{word} cannot use {} as its number", node.term.brief());
            report.add(
                Diagnostic::warning("bad-number", message)
                    .label(node.span(), "this is an error when it is reached")
                    .help(help),
            );
        }
    };
    let is_count =
        |value: &Term| value.as_float().is_some_and(|count| count >= 0.0 && count.fract() == 0.0);
    for found in uses.iter().filter(|found| found.role == Role::Step) {
        if let word @ ("sleep" | "within") = found.key.0.as_str() {
            expect(
                word,
                &found.node.arg(0),
                is_count,
                "give it a whole number of turns, such as 3; wait(Condition) waits for something to hold",
            );
        }
    }
    for declared in program.text.actions.iter().chain(&program.declarations) {
        for (section, _, node) in &declared.sections {
            let word = section.name();
            match section {
                Section::Costs => expect(word, node, |value| as_cost(value).is_some(), COST),
                Section::Takes => {
                    expect(word, node, |value| as_duration(value).is_some(), DURATION)
                }
                Section::Retry => {
                    expect(word, node, is_count, "give it a whole number of ticks, such as 5")
                }
                Section::Cooldown if !node.term.is("inf", 0) => expect(
                    word,
                    node,
                    is_count,
                    "give it a whole number of ticks, or inf for once only",
                ),
                Section::Priority | Section::Score => expect(
                    word,
                    node,
                    |value| value.as_float().is_some(),
                    "give it a number, or arithmetic on the variables of when; the higher wins",
                ),
                _ => {}
            }
        }
    }
}

/// What `expression` always comes to, or itself if it is no arithmetic. Nothing if that depends.
fn constant(machine: &mut Machine, expression: &Term) -> Option<Term> {
    let may_vary = |term: &Term| {
        matches!(term.name(), Some("random" | "random_float"))
            || machine.quantity_named(term).is_some()
    };
    if !expression.is_ground() || expression.subterms(|_| true).any(may_vary) {
        return None;
    }
    machine.allow(machine.limits.directive_work, Limit::DirectiveWork);
    let expression = Expression::new(&Node::at(expression.clone(), Span::NOWHERE));
    let value = expression.value(machine, &mut NoHooks, &Bindings::default(), Access::Read);
    match value {
        Ok(Number::Int(value)) => Some(Term::Int(value)),
        Ok(Number::Float(value)) => Some(Term::Float(value)),
        Err(fault) => matches!(fault.kind, FaultKind::Thrown(_)).then(|| expression.node.term),
    }
}
