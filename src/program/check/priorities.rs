//! A goal's `priority` that reads a number which changes, and keeps the value that it had at the start.

use rustc_hash::FxHashSet;

use super::stale::{Readings, readings};
use super::{Survey, is_excused, occurrences};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::uses::Role;
use crate::program::{Declared, Effect, Key};
use crate::syntax::{Keyword, Section};
use crate::term::Node;

pub(super) fn check(survey: &mut Survey) {
    let priority = |goal: &'_ Declared| goal.section(Section::Priority).cloned();
    let mut goals: Vec<(&Declared, Node)> =
        survey.authors(Keyword::Goal).filter_map(|goal| Some((goal, priority(goal)?))).collect();
    goals.retain(|(_, priority)| priority.term.as_float().is_none());
    if goals.is_empty() {
        return;
    }
    let changing = survey.dependents(given_new_values(survey));
    for (goal, priority) in goals {
        let numbers = priority.term.occurrences().collect();
        let Some(span) =
            moving_part(survey, (goal, &priority), &readings(goal, &changing, numbers), &changing)
        else {
            continue;
        };
        let written = crate::diagnostic::clip(survey.program.written(span), 60);
        survey.report.add(
            Diagnostic::note("stale-priority", format!("priority keeps the value that {written} had when the goal started"))
                .label(span, "this changes, and the running goal does not notice")
                .help("write score in place of priority, to have it worked out on each turn; to keep the first value on purpose, read it into a variable that starts with _"),
        );
    }
}

/// The predicates that something gives new facts, and so maybe new numbers. One that only loses facts is not.
fn given_new_values(survey: &Survey) -> Vec<Key> {
    let Survey { program, machine, uses, .. } = survey;
    let mut keys = vec![("now".into(), 1)];
    keys.extend(program.host_predicates.iter().map(|id| machine.indicator(*id)));
    keys.extend(
        uses.iter().filter(|found| found.role == Role::Asserted).map(|found| found.key.clone()),
    );
    for effects in program
        .actions
        .iter()
        .map(|action| &action.effects)
        .chain(program.reaction_effects.values())
    {
        Effect::each_pattern(effects, &mut |fact, adds| {
            keys.extend(adds.then(|| machine.indicator(fact.predicate)))
        });
    }
    keys
}

/// The first variable or quantity in the priority whose value changes.
fn moving_part(
    survey: &Survey,
    (goal, priority): (&Declared, &Node),
    readings: &Readings,
    changing: &FxHashSet<Key>,
) -> Option<Span> {
    // With the number in its name, each value is a goal of its own.
    let named = goal.head.term.variables();
    let is_moving = |number: &u32| {
        readings.contains_key(number) && !is_excused(goal, *number) && !named.contains(number)
    };
    let variable =
        occurrences(priority).find(|(number, _)| is_moving(number)).map(|(_, span)| span);
    variable.or_else(|| {
        let is_changed = |id| changing.contains(&survey.machine.indicator(id));
        let mut parts = priority.term.subterms(|_| true);
        let part =
            parts.position(|part| survey.machine.quantity_named(part).is_some_and(is_changed))?;
        Some(priority.span_of(part as u32))
    })
}
