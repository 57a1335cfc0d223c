//! Goals, reactions and events that are for an NPC that nobody makes.
//!
//! A game can spawn too. So only a near miss is a warning.

use rustc_hash::FxHashSet;

use super::Survey;
use crate::diagnostic::{Diagnostic, nearest};
use crate::program::Declared;
use crate::program::uses::Role;
use crate::syntax::{Keyword, Section};
use crate::term::{Node, Term, may_match};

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
        let mut hearers = survey.hearers.clone();
        hearers.retain(|who| !program.is_in_library(who.span()));
        hearers.sort_by_key(Node::span);
        let named = audiences.chain(&partners).map(|who| (who, false));
        npcs(survey, named.chain(hearers.iter().map(|who| (who, true))));
    }
}

/// The argument at `index` of each call of the built-in `name/2`.
pub(super) fn arguments(survey: &Survey, name: &str, index: usize) -> Vec<Term> {
    let calls = survey.uses.iter().filter(|found| found.role == Role::Goal && found.key.1 == 2);
    let calls = calls.filter(|found| found.key.0.as_str() == name);
    calls.map(|found| found.node.term.args().get(index).cloned().unwrap_or(Term::Var(0))).collect()
}

/// Each name comes with whether an event is sent to it.
fn npcs<'a>(survey: &mut Survey, named: impl Iterator<Item = (&'a Node, bool)>) {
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
    for (who, is_hearer) in
        named.filter(|(who, _)| !is_made(&who.term) && seen.insert(who.term.clone()))
    {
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
            None if is_hearer => continue,
            None => Diagnostic::note("unknown-npc", message)
                .help("add an npc declaration with this name, unless the game spawns it"),
        };
        let label = if is_hearer { "so this event is lost" } else { "so this never starts" };
        survey.report.add(diagnostic.label(who.span(), label));
    }
}
