//! The things that the player could mean, and the words that name them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::lexicon::Lexicon;
use super::{replies, words};
use crate::term::Term;
use crate::tools::text::nearest;
use crate::world::World;

/// The most words that the things in one command may have.
pub const MOST_WORDS: usize = 24;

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
#[derive(Clone, Default)]
pub struct Names {
    things: BTreeMap<Vec<String>, BTreeSet<Term>>,
    /// The strings that are another thing's name. That thing is the better fit.
    labels: BTreeSet<Term>,
    /// What each thing is called, if the world has a translation.
    translated: BTreeMap<Term, String>,
}

impl Names {
    pub fn gather(
        world: &mut World,
        player: &Term,
        last_named: Option<&Term>,
        lexicon: &Lexicon,
    ) -> Names {
        let mut things = FxHashSet::default();
        let mut names = Names::default();
        let heads = world.actions();
        things.extend(heads.iter().flat_map(Term::args).filter(|part| part.is_ground()));
        // A failure here only leaves names unknown, and they can still be spelt out.
        let facts = world.facts().unwrap_or_default();
        for fact in &facts {
            let is_new =
                |part: &&Term| !is_sentence(part) && !things.contains(*part) && part.is_ground();
            let new: Vec<_> = fact.args().iter().filter(is_new).collect();
            match fact.parts() {
                Some(("called", [thing, name])) if thing.is_ground() => names.add(name, thing),
                Some(("verb" | "command" | "free_command" | "refusal", _)) => {}
                Some(("npc_only" | "default_refusal", [_])) => {}
                _ if !new.is_empty() && world.is_known_to(player, fact) => things.extend(new),
                _ => {}
            }
        }
        things.iter().for_each(|thing| names.add(thing, thing));
        if world.works_names_out() {
            names.ask_world(world, player, lexicon);
        }
        ["me", "myself"].iter().for_each(|word| names.add(&Term::atom(*word), player));
        if let Some(thing) = last_named {
            ["it", "him", "her", "them"]
                .iter()
                .for_each(|word| names.add(&Term::atom(*word), thing));
        }
        names
    }

    /// Adds the name that narration would give each thing.
    fn ask_world(&mut self, world: &mut World, player: &Term, lexicon: &Lexicon) {
        let things: Vec<Term> = self.things().into_iter().cloned().collect();
        for thing in things.iter().filter(|own| *own != player && own.as_float().is_none()) {
            let Some(name) = replies::about(world, player, "{Thing}", thing) else { continue };
            self.add_words(&lexicon.with_small_words(&lexicon.split(&name)), thing);
            self.labels.extend(Some(Term::string(&*name)).filter(|label| label != thing));
            self.translated.extend(world.language().map(|_| (thing.clone(), name)));
        }
    }

    pub fn add(&mut self, name: &Term, thing: &Term) {
        self.add_words(&words::of_term(name).unwrap_or_default(), thing);
    }

    fn add_words(&mut self, words: &[String], thing: &Term) {
        if !words.is_empty() {
            self.things.entry(key(words)).or_default().insert(thing.clone());
        }
    }

    /// What `words` could name.
    pub fn find(&self, words: &[String]) -> Vec<(Fit, Term)> {
        let typed = key(words);
        let mut found = BTreeMap::new();
        for (name, things) in &self.things {
            let fit = match name {
                _ if *name == typed || letters(name).eq(letters(&typed)) => Fit::Whole,
                _ if name.ends_with(&typed) => Fit::Ending,
                // Many languages put the noun first: "clé en laiton".
                _ if !self.translated.is_empty() && name.starts_with(&typed) => Fit::Ending,
                _ if typed.iter().all(|word| name.contains(word)) => Fit::Part,
                _ => continue,
            };
            for thing in things {
                let fit = match fit {
                    Fit::Whole if self.labels.contains(thing) => Fit::Ending,
                    _ if self.labels.contains(thing) => Fit::Part,
                    _ => fit,
                };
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

    /// The things that `words` name best, if they are more than a part of a name.
    pub fn named(&self, words: &[String]) -> Vec<Term> {
        let found = self.find(words);
        let best = found.iter().map(|(fit, _)| *fit).min().filter(|fit| *fit <= Fit::Ending);
        found.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, thing)| thing).collect()
    }

    /// How many words the longest name at the start of `words` has, with any articles.
    pub fn length_at(&self, words: &[String]) -> Option<usize> {
        let ends_name = |length: &usize| {
            !words::is_preposition(&words[0])
                && !words::is_filler(&words[length - 1])
                && !self.named(&words[..*length]).is_empty()
        };
        (1..=words.len().min(MOST_WORDS)).rev().find(ends_name)
    }

    /// The scripts' own words for a translated name: "brass key" for "clé en laiton", and "key" for
    /// "clé" if there are several.
    pub fn in_own_words(&self, words: &[String]) -> Option<Vec<String>> {
        if words::is_filler(words.first()?) || words::is_filler(words.last()?) {
            return None;
        }
        let things = self.named(words);
        let mut all = things.iter().map(words::of_term);
        let mut shared = all.next()??;
        for other in all {
            let other = other?;
            let same = shared.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b);
            shared.drain(..shared.len() - same.count());
        }
        // The words must not bring in a thing that was not meant, or lose one that was.
        (!shared.is_empty() && self.named(&shared) == things).then_some(shared)
    }

    /// What a player can type for `thing`.
    pub fn spelling(&self, thing: &Term) -> Option<String> {
        self.translated.get(thing).cloned().or_else(|| Some(words::of_term(thing)?.join(" ")))
    }

    pub fn things(&self) -> BTreeSet<&Term> {
        self.things.values().flatten().collect()
    }

    /// The word in some name that `word` is most likely a slip for.
    pub fn nearest(&self, word: &str) -> Option<String> {
        match self.translated.is_empty() {
            true => nearest(word, self.things.keys().flatten()).cloned(),
            false => nearest(word, self.translated.values().flat_map(|name| words::split(name))),
        }
    }

    pub fn knows(&self, word: &str) -> bool {
        let word = words::unaccented(word);
        self.things.keys().flatten().any(|known| *known == word)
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
