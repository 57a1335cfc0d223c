//! Variables that an action's effects, numbers, claims or narration use, but nothing binds.

use rustc_hash::FxHashSet;

use super::{Survey, occurrences, variable_name};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Declared, Effect};
use crate::solver::{IMAGINING, TAKES};
use crate::syntax::{Keyword, Section};

pub(super) fn check(survey: &mut Survey) {
    for (action, declared) in survey.actions() {
        let bound =
            survey.modes.bound_by(&action.tests.term, action.head.term.occurrences().collect());
        effects(survey, declared, &action.effects, &bound);
        let nodes = action.prices().chain(&action.claims);
        let narrated = action.says.iter().flat_map(|says| says.variables());
        warn(
            survey,
            declared,
            nodes.flat_map(occurrences).chain(narrated),
            &bound,
            "this needs a value",
        );
    }
    for (index, declared) in survey
        .program
        .declarations
        .iter()
        .enumerate()
        .filter(|(_, own)| matches!(own.kind, Keyword::Goal | Keyword::Reaction))
    {
        let binders =
            [Section::For, Section::On, Section::When].map(|section| declared.section(section));
        let bound =
            binders.into_iter().flatten().flat_map(|node| node.term.occurrences()).collect();
        let numbers = [Section::Priority, Section::Score, Section::Retry, Section::Cooldown]
            .map(|section| declared.section(section));
        warn(
            survey,
            declared,
            numbers.into_iter().flatten().flat_map(occurrences),
            &bound,
            "this needs a value",
        );
        if let Some(caused) = survey.program.reaction_effects.get(&index) {
            effects(survey, declared, caused, &bound);
        }
    }
}

fn effects(survey: &mut Survey, declared: &Declared, list: &[Effect], bound: &FxHashSet<u32>) {
    for effect in list {
        match effect {
            Effect::Add(fact) => warn(
                survey,
                declared,
                occurrences(&fact.node),
                bound,
                "an added fact cannot hold a variable",
            ),
            Effect::Update(_, fact) => {
                warn(survey, declared, occurrences(&fact.node), bound, "this needs a value")
            }
            Effect::If(test, _) if matches!(test.node.term.name(), Some(TAKES | IMAGINING)) => {}
            Effect::If(test, inner) | Effect::Each(test, inner) => {
                let relevant = test.node.term.occurrences().filter(|number| bound.contains(number));
                let mut within = survey.modes.bound_by(&test.node.term, relevant.collect());
                Effect::each_pattern(inner, &mut |fact, _| {
                    within.extend(
                        fact.node.term.occurrences().filter(|number| bound.contains(number)),
                    );
                });
                if inner.iter().any(|own| {
                    !matches!(own, Effect::Add(_) | Effect::Remove(_) | Effect::Update(..))
                }) {
                    within.extend(bound);
                }
                effects(survey, declared, inner, &within);
            }
            Effect::Inform(goal) if goal.term.is("tell", 3) => {
                warn(survey, declared, occurrences(goal), bound, "news cannot hold a variable")
            }
            Effect::Remove(_) | Effect::Notify(..) | Effect::Inform(_) => {}
        }
    }
}

fn warn(
    survey: &mut Survey,
    declared: &Declared,
    used: impl Iterator<Item = (u32, Span)>,
    bound: &FxHashSet<u32>,
    label: &str,
) {
    let help = match declared.kind {
        Keyword::Action => {
            "bind it in needs, outside any not or comparison, or make it an argument of the action"
        }
        _ => "bind it in when",
    };
    let mut seen = FxHashSet::default();
    for (number, span) in used.filter(|(number, _)| !bound.contains(number) && seen.insert(*number))
    {
        let message = format!("nothing gives {} a value", variable_name(declared, number));
        survey
            .report
            .add(Diagnostic::warning("unbound-variable", message).label(span, label).help(help));
    }
}
