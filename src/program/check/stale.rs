//! A number that was read when an action or a goal started, and is used as if it were current.
//!
//! A variable keeps the value that `needs` or `when` gave it. So `keeps` cannot watch it change,
//! and the effects of an action with `keeps` would write back what has since moved on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Survey, occurrences, variable_name};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::binding::compares_numbers;
use crate::program::{Action, Declared, Effect, Key, key};
use crate::syntax::Section;
use crate::term::{Node, Term};

/// The predicate that a variable was read from, and where.
pub(super) type Readings = FxHashMap<u32, (Key, Span)>;

pub(super) fn check(survey: &mut Survey) {
    let (program, text) = (survey.program, &survey.program.text);
    let has_keeps = |declared: &&Declared| declared.section(Section::Keeps).is_some();
    if !text.actions.iter().chain(&program.declarations).any(|declared| has_keeps(&declared)) {
        return;
    }
    let announced = text.announced.iter().map(|(name, ..)| name.clone());
    let changing = survey.dependents(
        survey
            .caused()
            .chain(text.stored.iter().cloned())
            .chain(announced)
            .chain([("now".into(), 1)]),
    );
    for declared in text.actions.iter().chain(&program.declarations).filter(has_keeps) {
        if let Some(warning) = in_keeps(declared, &changing) {
            survey.report.add(warning);
        }
    }
    for (action, declared) in survey.actions().filter(|(_, declared)| has_keeps(declared)) {
        if let Some(warning) = in_causes(action, declared, &changing) {
            survey.report.add(warning);
        }
    }
}

fn opening(declared: &Declared) -> Vec<Node> {
    let opening = declared.section(Section::Needs).or(declared.section(Section::When));
    opening.map(Node::sequence).unwrap_or_default()
}

fn is_arithmetic(term: &Term) -> bool {
    matches!(term.parts(), Some((name, [_, _])) if name == "is" || compares_numbers(name))
}

/// The numbers that the opening condition reads from facts that change, and what `is` makes of them.
/// A variable is a number if arithmetic uses it, or if it is among `numbers`.
pub(super) fn readings(
    declared: &Declared,
    changing: &FxHashSet<Key>,
    mut numbers: FxHashSet<u32>,
) -> Readings {
    let sums = declared.nodes().flat_map(|node| node.term.subterms(|term| !is_arithmetic(term)));
    numbers.extend(sums.filter(|term| is_arithmetic(term)).flat_map(Term::occurrences));
    // A goal's name is filled in by its `when`, but an action's arguments are given.
    let given = declared.section(Section::Needs).map(|_| &declared.head).into_iter();
    let given = given.chain(declared.section(Section::For)).chain(declared.section(Section::On));
    let mut seen: FxHashSet<u32> = given.flat_map(|node| node.term.occurrences()).collect();
    let mut readings = Readings::default();
    for goal in opening(declared) {
        let origin = match goal.term.parts() {
            Some(("is", [_, sum])) => {
                let quantity = |part: &Term| {
                    let key = part.functor().map(|(name, arity)| (name.clone(), arity + 1));
                    key.filter(|key| changing.contains(key)).map(|key| (key, goal.span()))
                };
                let read = sum.occurrences().find_map(|number| readings.get(&number).cloned());
                read.or_else(|| sum.subterms(|_| true).find_map(quantity))
            }
            _ => key(&goal).filter(|key| changing.contains(key)).map(|key| (key, goal.span())),
        };
        for number in goal
            .term
            .occurrences()
            .filter(|number| seen.insert(*number) && numbers.contains(number))
        {
            readings.extend(origin.clone().map(|origin| (number, origin)));
        }
    }
    readings
}

fn in_keeps(declared: &Declared, changing: &FxHashSet<Key>) -> Option<Diagnostic> {
    let readings = readings(declared, changing, FxHashSet::default());
    let fixed: FxHashSet<u32> = opening(declared)
        .iter()
        .chain([&declared.head])
        .flat_map(|node| node.term.variables())
        .collect();
    declared.section(Section::Keeps)?.sequence().iter().find_map(|goal| {
        let is_constant = is_arithmetic(&goal.term)
            && !goal.term.is("is", 2)
            && goal.term.occurrences().all(|number| fixed.contains(&number));
        occurrences(goal).find_map(|(number, span)| {
            let (source, read) = readings.get(&number)?;
            let name = variable_name(declared, number);
            let label = match key(goal) {
                _ if is_constant => "this test never changes",
                Some(own) if own == *source => "this holds only until the number changes",
                _ => return None,
            };
            Some(
                Diagnostic::warning(
                    "stale-number",
                    format!("keeps uses the value that {name} had at the start"),
                )
                .label(span, label)
                .label(*read, "read once, here")
                .help(format!(
                    "read {} again in keeps, into a variable with a new name, and test that",
                    source.0
                )),
            )
        })
    })
}

fn in_causes(
    action: &Action,
    declared: &Declared,
    changing: &FxHashSet<Key>,
) -> Option<Diagnostic> {
    if !action.is_host
        && action.takes.as_ref().is_none_or(|takes| takes.node.term.as_int() == Some(1))
    {
        return None;
    }
    let readings = readings(declared, changing, FxHashSet::default());
    let mut warning = None;
    Effect::each_pattern(&action.effects, &mut |fact, _| {
        let written = key(&fact.node);
        let stale = occurrences(&fact.node).find_map(|(number, span)| {
            let (source, read) =
                readings.get(&number).filter(|(source, _)| Some(source) == written.as_ref())?;
            Some((variable_name(declared, number), span, source, read))
        });
        if let Some((name, span, source, read)) = stale.filter(|_| warning.is_none()) {
            warning = Some(
                Diagnostic::warning("stale-number", format!("causes uses the value that {name} had when the action started"))
                    .label(span, "it may have changed by the last turn")
                    .label(*read, "with keeps, this is read only once")
                    .help(format!(
                        "read it as the effects land, with if(({}(..., N), M is N + 1), [...]), or leave keeps out",
                        source.0
                    )),
            );
        }
    });
    warning
}
