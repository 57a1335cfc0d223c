//! The things that the player could mean, and the words that name them.

use std::collections::{BTreeMap, BTreeSet};

use super::words;
use crate::term::Term;
use crate::tools::text::nearest;
use crate::world::World;

/// How well some words name a thing. The best fit comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// "brass key" for `brass_key`.
    Whole,
    /// "key" for `brass_key`.
    Ending,
    /// No fact mentions it, but the words spell it.
    Spelling,
    /// "brass" for `brass_key`.
    Part,
}

/// Every name in the facts that the player can see, and in the actions' heads.
pub struct Names(BTreeMap<Vec<String>, BTreeSet<Term>>);

impl Names {
    pub fn gather(world: &mut World, player: &Term, last_named: Option<&Term>) -> Names {
        let mut things = BTreeSet::new();
        let mut names = Names(BTreeMap::new());
        for head in world.actions() {
            things.extend(head.args().iter().filter(|part| part.is_ground()).cloned());
        }
        // A failure here only leaves names unknown, and they can still be spelt out.
        let facts = world.facts().unwrap_or_default();
        for fact in &facts {
            let is_new =
                |part: &&Term| part.is_ground() && !is_sentence(part) && !things.contains(*part);
            let new: Vec<_> = fact.args().iter().filter(is_new).collect();
            let is_seen = |world: &mut World| world.query(fact).seen_by(player).next().is_some();
            match fact.parts() {
                Some(("called", [thing, name])) if thing.is_ground() => names.add(name, thing),
                Some(("verb" | "command" | "free_command" | "refusal", _)) => {}
                _ if !new.is_empty() && is_seen(world) => things.extend(new.into_iter().cloned()),
                _ => {}
            }
        }
        things.iter().for_each(|thing| names.add(thing, thing));
        ["me", "myself"].iter().for_each(|word| names.add(&Term::atom(*word), player));
        if let Some(thing) = last_named {
            ["it", "him", "her", "them"]
                .iter()
                .for_each(|word| names.add(&Term::atom(*word), thing));
        }
        names
    }

    fn add(&mut self, name: &Term, thing: &Term) {
        if let Some(words) = words::of_term(name) {
            self.0.entry(key(&words)).or_default().insert(thing.clone());
        }
    }

    /// What `words` could name.
    pub fn find(&self, words: &[String]) -> Vec<(Fit, Term)> {
        let typed = key(words);
        let mut found = BTreeMap::new();
        for (name, things) in &self.0 {
            let fit = match name {
                _ if *name == typed || letters(name).eq(letters(&typed)) => Fit::Whole,
                _ if name.ends_with(&typed) => Fit::Ending,
                _ if typed.iter().all(|word| name.contains(word)) => Fit::Part,
                _ => continue,
            };
            for thing in things {
                found
                    .entry(thing)
                    .and_modify(|best: &mut Fit| *best = fit.min(*best))
                    .or_insert(fit);
            }
        }
        let spelt = words::to_term(words);
        let mut found: Vec<_> =
            found.into_iter().map(|(thing, fit)| (fit, thing.clone())).collect();
        let is_number = spelt.as_float().is_some();
        if is_number || found.iter().any(|(fit, thing)| *fit == Fit::Whole && *thing == spelt) {
            // Things that differ only in an accent or a filler are told apart by exact typing.
            found.retain(|(fit, _)| *fit == Fit::Ending);
            found.push((Fit::Whole, spelt));
        } else if found.iter().any(|(fit, _)| *fit <= Fit::Ending) {
            found.retain(|(fit, _)| *fit <= Fit::Ending);
        } else if words.len() == 1 || !words.iter().any(|word| words::is_filler(word)) {
            found.push((Fit::Spelling, spelt));
        }
        found
    }

    pub fn things(&self) -> BTreeSet<&Term> {
        self.0.values().flatten().collect()
    }

    /// The word in some name that `word` is most likely a slip for.
    pub fn nearest(&self, word: &str) -> Option<&String> {
        nearest(word, self.0.keys().flatten())
    }

    pub fn knows(&self, word: &str) -> bool {
        let word = words::unaccented(word);
        self.0.keys().flatten().any(|known| *known == word)
    }
}

/// Tells a description from a string that names something.
fn is_sentence(term: &Term) -> bool {
    matches!(term, Term::Str(text) if text.ends_with(['.', '!', '?', '"']) || text.len() > 60)
}

/// Compares "trap door" equal to "trapdoor".
fn letters(words: &[String]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.bytes())
}

/// The words that matter in a name. One that is all fillers, such as `up`, keeps them.
fn key(words: &[String]) -> Vec<String> {
    let all_fillers = words.iter().all(|word| words::is_filler(word));
    let kept = words.iter().filter(|word| all_fillers || !words::is_filler(word));
    kept.map(|word| words::unaccented(word)).collect()
}
