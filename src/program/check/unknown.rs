//! Predicates, actions and scripts that nothing defines, or not with that many arguments.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Survey, kind};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::program::load::part_defining;
use crate::program::uses::{Role, Setting, Use};
use crate::program::vocabulary::{self, STEPS};
use crate::program::{Key, Program, key, shown};
use crate::solver::{Kind, advice_on_input};
use crate::term::{CONS, Term};

/// How many further uses of an unknown name are pointed at.
const OTHER_PLACES: usize = 3;

/// The arities that each name has, in one name space.
type Names = BTreeMap<String, Vec<usize>>;

pub(super) fn check(survey: &mut Survey) {
    let Survey { program, machine, report, uses, .. } = survey;
    let text = &program.text;
    let tested = tested_for_existence(uses);
    let mut unknown: Vec<(&Use, Vec<Span>)> = Vec::new();
    let mut positions: FxHashMap<(&Key, bool), usize> = FxHashMap::default();
    for found in uses.iter() {
        let is_unknown = match found.role {
            Role::Action => !text.action_keys.contains(&found.key),
            Role::Goal | Role::Pattern => {
                matches!(kind(machine, &found.key), Kind::Undefined)
                    && !(found.is_guarded
                        || tested.contains(&found.key)
                        || machine.flags.unknown_fails)
                    && !super::steps::is_misplaced(program, found)
            }
            _ => false,
        };
        if is_unknown {
            let position =
                *positions.entry((&found.key, found.role == Role::Action)).or_insert(unknown.len());
            match unknown.get_mut(position) {
                Some((_, others)) => others.push(found.node.span()),
                None => unknown.push((found, Vec::new())),
            }
        }
    }
    let mut hosted: Vec<_> =
        text.host_actions.iter().filter(|(name, _)| !text.action_keys.contains(name)).collect();
    hosted.sort_by_key(|(_, span)| **span);
    if unknown.is_empty() && hosted.is_empty() {
        return;
    }
    let own: Vec<Key> = machine.predicates().into_iter().map(|id| machine.indicator(id)).collect();
    let predicates = names(own.iter().chain(&machine.library_indicators()));
    let actions = names(&text.action_keys);
    let steps: Vec<Key> =
        STEPS.iter().map(|step| (step.name.into(), step.arguments.len())).collect();
    let steps = names(steps.iter().chain(&text.script_keys));
    for (found, others) in unknown {
        let spaces: &[&Names] = match found {
            _ if report.is_full() => &[],
            Use { role: Role::Action, .. } => &[&actions],
            Use { setting: Setting::Step, .. } => &[&steps, &predicates],
            Use { role: Role::Pattern, .. } => &[&predicates, &actions],
            _ => &[&predicates],
        };
        let warning = warning(program, found, spaces, &actions);
        report.add(
            others
                .iter()
                .take(OTHER_PLACES)
                .fold(warning, |warning, span| warning.label(*span, "also here")),
        );
    }
    for (name, span) in hosted {
        let near = if report.is_full() { None } else { suggestion(name, &[&actions]) };
        report.add(
            Diagnostic::warning("unknown-action", format!("no action declares {}", shown(name)))
                .label(*span, "the game is never asked to do this")
                .help(near.unwrap_or_else(|| {
                    format!("a host action needs a declaration too: action {}(Who, ...).", name.0)
                })),
        );
    }
}

fn names<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Names {
    let mut names = Names::new();
    for (name, arity) in keys.into_iter().filter(|(name, _)| !name.starts_with('$')) {
        names.entry(name.to_string()).or_default().push(*arity);
    }
    names.values_mut().for_each(|arities| arities.sort_unstable());
    names
}

/// What `current_predicate` asks about may be missing on purpose.
fn tested_for_existence(uses: &[Use]) -> FxHashSet<Key> {
    let tested = |found: &Use| match found.node.term.parts()? {
        ("current_predicate", [indicator]) => match indicator.parts()? {
            ("/", [Term::Atom(name), Term::Int(arity)]) => {
                Some((name.clone(), usize::try_from(*arity).ok()?))
            }
            _ => None,
        },
        ("current_predicate", [_, _]) => key(&found.node.arg(1)),
        _ => None,
    };
    uses.iter().filter_map(tested).collect()
}

/// `name/1 or name/3`.
fn arities_of(name: &str, spaces: &[&Names]) -> Option<String> {
    let mut arities = spaces.iter().find_map(|names| names.get(name))?.clone();
    arities.dedup();
    Some(arities.iter().map(|arity| shown(&(name.into(), *arity))).collect::<Vec<_>>().join(" or "))
}

/// Among near names, one that has the right number of arguments comes first.
fn suggestion((name, arity): &Key, spaces: &[&Names]) -> Option<String> {
    let all = || spaces.iter().copied().flatten();
    let fitting =
        all().filter(|(_, arities)| arities.contains(arity)).map(|(name, _)| name.as_str());
    let meant = match nearest(name, fitting) {
        Some(near) => shown(&(near.into(), *arity)),
        None => arities_of(name, spaces)
            .or_else(|| arities_of(nearest(name, all().map(|(name, _)| name.as_str()))?, spaces))?,
    };
    Some(format!("did you mean {meant}?"))
}

fn warning(program: &Program, found: &Use, spaces: &[&Names], actions: &Names) -> Diagnostic {
    let (name, span) = (shown(&found.key), found.node.span());
    let (code, message, label, advice) = match (found.role, found.setting) {
        (Role::Action, _) => (
            "unknown-action",
            format!("no action declares {name}"),
            "no action has this name",
            format!("declare it: action {}(Who, ...) needs ... causes ... .", found.key.0),
        ),
        (_, Setting::Step) => (
            "unknown-script",
            format!("nothing defines {name}"),
            "no step, script or predicate has this name",
            format!("define it: script {} steps ... .", found.node.term.brief()),
        ),
        _ => (
            "unknown-predicate",
            format!("nothing defines {name}"),
            "no fact, rule or action effect has this name",
            format!("add a fact or a rule, or write :- dynamic({name}). if its facts come later"),
        ),
    };
    let text = &program.text;
    let is_step = vocabulary::step(&found.key.0, found.key.1).is_some()
        || text.script_keys.contains(&found.key);
    let message = match found.node.term.is(CONS, 2) {
        true => "a list is not a goal".into(),
        false => message,
    };
    let help = match found.role {
        _ if spaces.is_empty() => advice,
        Role::Action if text.script_keys.contains(&found.key) => format!("{name} is a script: write it as a step, with no do or try round it"),
        Role::Action if text.defines(&found.key) => format!("{name} is a predicate: achieve(...) plans to make it true"),
        Role::Goal if found.node.term.is(CONS, 2) => "a list is a condition only in a declaration or a step; here, join the goals with commas".into(),
        Role::Goal if is_step => format!("{name} is a step, which can stand only among steps: make this a script"),
        Role::Goal if text.action_keys.contains(&found.key) => format!("{name} is an action, not a fact: test what it causes instead"),
        Role::Goal if let Some(advice) = advice_on_input(&found.key.0, found.key.1) => advice.into(),
        _ => {
            if let Some(known) = arities_of(&found.key.0, spaces) {
                return Diagnostic::warning("wrong-arity", format!("there is no {name}, only {known}"))
                    .label(span, format!("this has {}", arguments(found.key.1)))
                    .help(match found.role {
                        _ if matches!(found.key.0.as_str(), "together" | "race") && !text.defines(&(found.key.0.clone(), 1)) => "put the branches in one list, as in together([do(walk(ann)), do(hum(ann))])",
                        Role::Action => "give it every argument of its declaration; the first is the actor",
                        _ => "give it the arguments of its definition, with _ for any that do not matter",
                    });
            }
            let part = || part_defining(&text.library, &found.key).map(|part| format!("it is in the standard library: add :- use_module(library({part}))."));
            let action = || {
                let near = suggestion(&found.key, &[actions]).filter(|_| found.setting == Setting::Step)?;
                Some(format!("{near} It is an action, so put it in do(...)"))
            };
            super::beliefs::advice(&found.key).or_else(|| suggestion(&found.key, spaces)).or_else(part).or_else(action).unwrap_or(advice)
        }
    };
    Diagnostic::warning(code, message).label(span, label).help(help)
}

fn arguments(count: usize) -> String {
    match count {
        0 => "no arguments".into(),
        1 => "1 argument".into(),
        _ => format!("{count} arguments"),
    }
}
