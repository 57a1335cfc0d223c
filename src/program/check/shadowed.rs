//! Actions and reactions that an earlier declaration always comes before.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::Survey;
use super::aims::useful_actions;
use crate::diagnostic::Diagnostic;
use crate::program::{Declared, Key, effect, key, shown};
use crate::syntax::{Keyword, Section};
use crate::term::{Matched, Node, Term};

/// With how many earlier declarations of its name each is compared, and how many goals theirs may have.
const MOST_COMPARED: usize = 50;

pub(super) fn check(survey: &mut Survey) {
    actions(survey);
    reactions(survey);
}

fn actions(survey: &mut Survey) {
    let useful = OnceCell::new();
    let mut earlier: FxHashMap<Key, Vec<&Declared>> = FxHashMap::default();
    for (action, declared) in
        survey.actions().filter(|(_, own)| !survey.program.is_in_library(own.span))
    {
        let Some(name) = key(&declared.head) else { continue };
        let others = earlier.entry(name.clone()).or_default();
        // `do` takes the first that is possible, but a search takes any that it has a use for.
        let hides = |first: &&&Declared| {
            let Some(values) =
                covers((first, &first.head.term), (declared, &declared.head.term), Section::Needs)
            else {
                return false;
            };
            has_nothing_more(first, declared, values)
                || !useful.get_or_init(|| useful_actions(survey)).contains(&declared.span)
        };
        if let Some(first) = others.iter().find(hides) {
            survey.report.add(
                Diagnostic::warning("unreachable-action", format!("this declaration of {} is never used", shown(&name)))
                    .label(declared.head.span(), "never reached")
                    .label(first.head.span(), "whenever that one is possible, so is this, which comes first")
                    .help("put the more particular one first, or give the earlier one needs or a cooldown; for a choice of lines, write says shuffle([...])"),
            );
        }
        // A cooldown or a bound on a quantity is a condition that `needs` does not show.
        let may_pass = declared.section(Section::Cooldown).is_some()
            || effect::bounded(survey.machine, &action.effects).is_some();
        if !may_pass && others.len() < MOST_COMPARED {
            others.push(declared);
        }
    }
}

/// Whether a search has no reason to prefer `declared` to `first`.
fn has_nothing_more<'a>(first: &Declared, declared: &'a Declared, mut values: Matched<'a>) -> bool {
    let is_same = |section| match (first.section(section), declared.section(section)) {
        (Some(one), Some(other)) => one.term.match_into(&other.term, &mut values),
        (one, other) => one.is_none() && other.is_none(),
    };
    [Section::Causes, Section::Costs, Section::Takes, Section::Claims].into_iter().all(is_same)
}

fn reactions(survey: &mut Survey) {
    let mut earlier: FxHashMap<Option<Key>, Vec<(&Declared, Term)>> = FxHashMap::default();
    for reaction in
        survey.authors(Keyword::Reaction).filter(|own| own.section(Section::Causes).is_none())
    {
        let Some(on) = reaction.section(Section::On) else { continue };
        let anyone = Term::Var(reaction.variables.len() as u32);
        let who = reaction.section(Section::For).map_or(anyone, |who| who.term.clone());
        let occasion = Term::compound("on", [who, on.term.clone()]);
        let mut others =
            [None, key(on)].into_iter().filter_map(|name| earlier.get(&name)).flatten();
        if let Some((first, _)) = others.find(|(first, own)| {
            covers((first, own), (reaction, &occasion), Section::When).is_some()
        }) {
            survey.report.add(
                Diagnostic::warning("unreachable-reaction", format!("the reaction {} never starts", survey.program.written(reaction.head.span())))
                    .label(reaction.head.span(), "no event reaches this")
                    .label(first.head.span(), "an event goes to one reaction, and this one always comes first")
                    .help("put the more particular one first, or join their steps in one reaction; any number of reactions with causes can share an event"),
            );
        }
        let draws = |when: &Node| {
            when.term.subterms(|_| true).any(|part| {
                part.name().is_some_and(|name| name.starts_with("random") || name == "maybe")
            })
        };
        let may_pass =
            reaction.section(Section::Cooldown).or(reaction.section(Section::With)).is_some()
                || reaction.section(Section::When).is_some_and(draws);
        let alike = earlier.entry(key(on)).or_default();
        if !may_pass && alike.len() < MOST_COMPARED {
            alike.push((reaction, occasion));
        }
    }
}

/// Values for the variables of `first` with which it has the head of `second`, and a condition that
/// is part of the other's.
fn covers<'a>(
    (first, pattern): (&Declared, &Term),
    (second, head): (&'a Declared, &'a Term),
    condition: Section,
) -> Option<Matched<'a>> {
    let mut values = Matched::new();
    let goals = |declared: &'a Declared| {
        let parts = declared
            .section(condition)
            .into_iter()
            .flat_map(|node| node.term.subterms(|part| part.is(",", 2)));
        parts.filter(|part| !part.is(",", 2)).take(MOST_COMPARED)
    };
    let required = first.section(condition).map(Node::sequence).unwrap_or_default();
    let is_covered = required.len() <= MOST_COMPARED
        && pattern.match_into(head, &mut values)
        && required.iter().filter(|goal| !goal.term.is("true", 0)).all(|goal| {
            goals(second).any(|other| {
                let mut tried = values.clone();
                let fits = match within_threshold(&goal.term, other) {
                    true => goal.term.args()[0].match_into(&other.args()[0], &mut tried),
                    false => goal.term.match_into(other, &mut tried),
                } && is_no_weaker(&goal.term, &values);
                fits.then(|| values = tried).is_some()
            })
        });
    is_covered.then_some(values)
}

/// Whether both compare something with a number, and `narrow` asks for more, as `< 2` does than `< 5`.
fn within_threshold(wide: &Term, narrow: &Term) -> bool {
    let threshold = |test: &Term| match test.parts()? {
        ("<" | "=<", [_, number]) => Some((false, -number.as_float()?)),
        (">" | ">=", [_, number]) => Some((true, number.as_float()?)),
        _ => None,
    };
    threshold(wide)
        .zip(threshold(narrow))
        .is_some_and(|(wide, narrow)| wide.0 == narrow.0 && wide.1 < narrow.1)
}

/// `not(at(_, hall))` does not follow from `not(at(ann, hall))`, although it matches that.
fn is_no_weaker(goal: &Term, known: &Matched) -> bool {
    let is_known = |number: u32| known.get(number as usize).is_some_and(Option::is_some);
    goal.args().iter().all(|arg| arg.args().is_empty()) || goal.occurrences().all(is_known)
}
