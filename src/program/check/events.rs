//! Reactions to events that nothing sends.
//!
//! A game can notify too. So only a near miss of what a script or a library sends is a warning.

use rustc_hash::FxHashSet;

use super::Survey;
use super::audience::arguments;
use crate::diagnostic::{Diagnostic, nearest};
use crate::program::load::part_sending;
use crate::program::{Key, key, shown};
use crate::syntax::{Keyword, Section};
use crate::term::{Node, Term, may_match};

/// How many reactions are compared with what is sent, and with how many events each.
const MOST_COMPARED: usize = 200;

pub(super) fn check(survey: &mut Survey) {
    let awaited: Vec<(Key, &Node)> = (survey.authors(Keyword::Reaction))
        .filter_map(|own| own.section(Section::On))
        .filter_map(|event| Some((key(event)?, event)))
        .collect();
    if awaited.is_empty() {
        return;
    }
    let sent = survey.program.sent_events(true);
    let names: FxHashSet<Key> = sent.iter().filter_map(Term::signature).collect();
    // An event that has a reaction of its own is not what a misspelt one was meant for.
    let mut unheard = names.clone();
    awaited.iter().for_each(|(name, _)| _ = unheard.remove(name));
    for (name, event) in awaited.iter().take(MOST_COMPARED) {
        let found = match names.contains(name) {
            true => unremembered(survey, event).or_else(|| unlike_any(survey, event, &sent)),
            false => misspelt(name, &unheard)
                .or_else(|| of_missing_library(survey, event))
                .or_else(|| unseen_deed(survey, event, &sent)),
        };
        if let Some((message, help)) = found {
            let warning = Diagnostic::warning("unknown-event", message);
            survey.report.add(warning.label(event.span(), "so this never starts").help(help));
        }
    }
}

/// A message and its help.
type Finding = Option<(String, String)>;

fn misspelt(name: &Key, unheard: &FxHashSet<Key>) -> Finding {
    let near = nearest(&name.0, unheard.iter().map(|(other, _)| other.as_str()));
    let meant =
        unheard.iter().filter(|other| other.0 == name.0 || Some(other.0.as_str()) == near).min()?;
    Some((format!("no notify sends {}", shown(name)), format!("did you mean {}?", shown(meant))))
}

/// For an event that a library would send, if it were loaded.
fn of_missing_library(survey: &Survey, event: &Node) -> Finding {
    let written = survey.program.written(event.span());
    let help = match event.term.parts()? {
        ("saw", [seen]) => {
            let part = part_sending(&survey.program.text.library, seen.name()?)?;
            format!("library({part}) sends it: add :- use_module(library({part})).")
        }
        ("noticed", [fact]) | ("missed", [fact, _]) if survey.program.text.defines(&fact.signature()?) => {
            "it comes with beliefs: add a remember for the fact, or :- use_module(library(knowledge)).".into()
        }
        _ => return None,
    };
    Some((format!("nothing sends {written}"), help))
}

/// For `take(Who, _)` or `see(take(Who, _))`, where what is sent is `saw(take(Who, _))`.
fn unseen_deed(survey: &Survey, event: &Node, sent: &[Term]) -> Finding {
    let is_wrapped = matches!(event.term.parts(), Some(("see" | "sees" | "seen", [_])));
    let deed = if is_wrapped { event.arg(0) } else { event.clone() };
    let is_seen = |own: &Term| own.is("saw", 1) && own.args()[0].functor() == deed.term.functor();
    let written = |node: &Node| survey.program.written(node.span());
    (!deed.term.args().is_empty() && sent.iter().any(is_seen)).then(|| {
        (
            format!("nothing sends {}", written(event)),
            format!("did you mean saw({})?", written(&deed)),
        )
    })
}

/// For an event of looking or telling, about a fact that nobody can believe.
fn unremembered(survey: &Survey, event: &Node) -> Finding {
    let program = survey.program;
    let (("noticed", [said]) | ("missed", [said, _]) | ("heard", [_, said])) =
        event.term.parts()?
    else {
        return None;
    };
    let fact = if said.is("not", 1) { &said.args()[0] } else { said };
    let mut remembers = program.declarations.iter().filter(|own| own.kind == Keyword::Remember);
    let is_own = |other: &Term| other.functor() == event.term.functor();
    let is_sent = !program.text.has_beliefs
        || remembers.any(|own| may_match(&own.head.term, fact))
        || arguments(survey, "notify", 1).iter().any(is_own);
    let written = program.written(event.span());
    (!is_sent && !fact.args().is_empty()).then(|| {
        (
            format!("nothing sends {written}"),
            "it is sent only for a fact that a remember covers: add one, or mend the fact".into(),
        )
    })
}

/// For an event such as `saw(go(_, _))`, of a name that is sent, but never with such an argument.
fn unlike_any(survey: &Survey, event: &Node, sent: &[Term]) -> Finding {
    let alike: Vec<&Term> =
        sent.iter().filter(|own| own.functor() == event.term.functor()).collect();
    let is_open = arguments(survey, "notify", 1).iter().any(|own| matches!(own, Term::Var(_)));
    if is_open || alike.len() > MOST_COMPARED || alike.iter().any(|own| may_match(own, &event.term))
    {
        return None;
    }
    let [inner] = event.term.args() else { return None };
    let inner = inner.signature().filter(|(_, arity)| *arity > 0)?;
    let mut known: Vec<Key> = alike.iter().filter_map(|own| own.args()[0].signature()).collect();
    known.sort_unstable();
    known.dedup();
    let (outer, near) =
        (event.term.name()?, nearest(&inner.0, known.iter().map(|own| own.0.as_str())));
    let is_action = survey.program.text.action_keys.iter().any(|own| own.0 == inner.0);
    let has_game =
        !(survey.program.host_predicates.is_empty() && survey.program.text.host_actions.is_empty());
    let named = |name: &str| known.iter().find(|own| own.0.as_str() == name);
    let help = match named(&inner.0).or_else(|| named(near?)) {
        Some(meant) if *meant != inner => format!("did you mean {}?", shown(meant)),
        None if is_action || !has_game => format!(
            "{outer} is sent only with {}; for another action, put notify(Other, {outer}(...)) in its causes",
            known.iter().map(shown).collect::<Vec<_>>().join(", ")
        ),
        _ => return None,
    };
    Some((format!("nothing sends {outer} with {}", shown(&inner)), help))
}
