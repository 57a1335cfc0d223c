//! Goals and reactions that never start: for an NPC that nobody makes, or on a misspelt event.
//!
//! A game can spawn and notify too. So only a near miss is a warning.

use rustc_hash::FxHashSet;

use super::Survey;
use super::goals::may_match;
use crate::diagnostic::{Diagnostic, nearest};
use crate::program::uses::Role;
use crate::program::{Declared, Key, key, shown};
use crate::syntax::{Keyword, Section};
use crate::term::{Node, Term};

/// How many patterns of one name are compared with a `for`, before it is assumed that one fits.
const MOST_COMPARED: usize = 200;

pub(super) fn check(survey: &mut Survey) {
    let program = survey.program;
    let minds: Vec<&Declared> = program
        .declarations
        .iter()
        .filter(|declared| matches!(declared.kind, Keyword::Goal | Keyword::Reaction))
        .filter(|declared| !program.text.library.holds(declared.span.source))
        .collect();
    if !minds.is_empty() {
        let partners = minds.iter().filter_map(|declared| declared.section(Section::With));
        let partners: Vec<Node> = partners.flat_map(Node::sequence).collect();
        let audiences = minds.iter().filter_map(|declared| declared.section(Section::For));
        npcs(survey, audiences.chain(&partners));
        events(survey, minds.iter().filter_map(|declared| declared.section(Section::On)));
    }
}

/// The argument at `index` of each call of the built-in `name/2`.
fn arguments(survey: &Survey, name: &str, index: usize) -> Vec<Term> {
    let calls = survey.uses.iter().filter(|found| found.role == Role::Goal && found.key.1 == 2);
    let calls = calls.filter(|found| found.key.0.as_str() == name);
    calls.map(|found| found.node.term.args().get(index).cloned().unwrap_or(Term::Var(0))).collect()
}

fn npcs<'a>(survey: &mut Survey, audiences: impl Iterator<Item = &'a Node>) {
    let program = survey.program;
    if program.text.defines(&("plans".into(), 2))
        || program.text.stored.contains(&("plans".into(), 2))
    {
        return;
    }
    let declared = program.declarations.iter().filter(|declared| declared.kind == Keyword::Npc);
    let mut made = arguments(survey, "spawn", 0);
    made.extend(declared.map(|declared| declared.head.term.clone()));
    let (atoms, patterns): (FxHashSet<Term>, FxHashSet<Term>) =
        made.into_iter().partition(|name| matches!(name, Term::Atom(_)));
    let is_made = |who: &Term| {
        matches!(who, Term::Var(_))
            || atoms.contains(who)
            || patterns.len() > MOST_COMPARED
            || patterns.iter().any(|name| may_match(name, who))
    };
    let mut seen = FxHashSet::default();
    for who in audiences.filter(|who| !is_made(&who.term) && seen.insert(who.term.clone())) {
        let (name, names) =
            (who.term.brief(), atoms.iter().chain(&patterns).filter_map(Term::name));
        let message = format!("no NPC is called {name}");
        let diagnostic = match who
            .term
            .name()
            .filter(|_| !survey.report.is_full())
            .and_then(|own| nearest(own, names))
        {
            Some(near) => {
                Diagnostic::warning("unknown-npc", message).help(format!("did you mean {near}?"))
            }
            None => Diagnostic::note("unknown-npc", message)
                .help("add an npc declaration with this name, unless the game spawns it"),
        };
        survey.report.add(diagnostic.label(who.span(), "so this never starts"));
    }
}

fn events<'a>(survey: &mut Survey, awaited: impl Iterator<Item = &'a Node>) {
    let mut sent = arguments(survey, "notify", 1);
    let causes = (survey.program.text.actions.iter().chain(&survey.program.declarations))
        .filter_map(|own| own.section(Section::Causes));
    let effects = causes.flat_map(|causes| causes.term.subterms(|_| true));
    sent.extend(
        effects.filter(|effect| effect.is("notify", 2)).map(|effect| effect.args()[1].clone()),
    );
    sent.extend(survey.program.events_of_beliefs());
    let sent = sent.iter().filter_map(Term::functor).map(|(name, arity)| (name.clone(), arity));
    let awaited: Vec<(Key, &Node)> =
        awaited.filter_map(|event| Some((key(event)?, event))).collect();
    let (mut unheard, mut unsent): (FxHashSet<Key>, _) = (sent.collect(), awaited.clone());
    unsent.retain(|(name, _)| !unheard.contains(name));
    // An event that has a reaction of its own is not what a misspelt one was meant for.
    awaited.iter().for_each(|(name, _)| _ = unheard.remove(name));
    for (name, event) in unsent.into_iter().take(MOST_COMPARED) {
        let near = nearest(&name.0, unheard.iter().map(|(other, _)| other.as_str()));
        let is_meant = |other: &&Key| other.0 == name.0 || Some(other.0.as_str()) == near;
        if let Some(meant) = unheard.iter().filter(is_meant).min() {
            survey.report.add(
                Diagnostic::warning("unknown-event", format!("no notify sends {}", shown(&name)))
                    .label(event.span(), "so this never starts")
                    .help(format!("did you mean {}?", shown(meant))),
            );
        }
    }
}
