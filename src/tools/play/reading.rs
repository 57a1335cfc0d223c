//! The ways in which a command's words can be shared among a verb and its arguments.

use super::names::{Fit, MOST_WORDS, Names};
use super::words;
use crate::term::Term;

/// A bound on the ways to read one command.
pub const MOST_READINGS: usize = 2_000;

/// One way to read the words after a verb.
#[derive(Clone)]
pub struct Reading {
    /// The worst fit of any argument, whether their order was changed, and the words skipped.
    pub doubt: (Fit, bool, usize),
    pub arguments: Vec<Term>,
}

/// The ways to share `words` among `arity` arguments, skipping only fillers.
pub fn readings(names: &Names, words: &[String], arity: usize) -> Vec<Reading> {
    // `ways[n]` holds the readings of the first `n` words.
    let mut ways = vec![Vec::new(); words.len() + 1];
    ways[0].push(Reading { doubt: (Fit::Whole, false, 0), arguments: Vec::new() });
    for start in 0..words.len() {
        let mut before = std::mem::take(&mut ways[start]);
        before.sort_by_key(|reading| reading.doubt);
        before.truncate(MOST_READINGS / MOST_WORDS);
        if words::is_filler(&words[start]) {
            ways[start + 1].extend(before.iter().cloned().map(|mut reading| {
                reading.doubt.2 += 1;
                reading
            }));
        }
        before.retain(|reading| reading.arguments.len() < arity);
        // In "ask Nora about herself" the last word names the thing before it.
        if words::is_reflexive(&words[start]) && !names.knows(&words[start]) {
            ways[start + 1].extend(before.iter().cloned().filter_map(|mut reading| {
                reading.arguments.push(reading.arguments.last()?.clone());
                Some(reading)
            }));
        }
        for end in (start + 1..=words.len()).filter(|_| !before.is_empty()) {
            let name = &words[start..end];
            let is_filler = words::is_filler(&name[0]);
            if name.len() > 1 && (is_filler || words::is_filler(&name[name.len() - 1])) {
                continue;
            }
            let mut found = names.find(name);
            // An article names a thing only if the world has one of just that name.
            found.retain(|(fit, _)| !words::is_article(&name[0]) || *fit == Fit::Whole);
            for (fit, thing) in found.into_iter().take(MOST_READINGS) {
                ways[end].extend(before.iter().cloned().map(|mut reading| {
                    reading.doubt.0 = reading.doubt.0.max(fit);
                    reading.arguments.push(thing.clone());
                    reading
                }));
            }
        }
    }
    let mut whole = ways.pop().unwrap_or_default();
    whole.retain(|reading| reading.arguments.len() == arity);
    whole.sort_by_key(|reading| reading.doubt);
    whole.truncate(MOST_READINGS);
    // "give Nora the key" is "give the key to Nora".
    if arity == 2 && !words.iter().any(|word| words::is_preposition(word)) {
        whole.extend(whole.clone().into_iter().map(|mut reading| {
            reading.doubt.1 = true;
            reading.arguments.reverse();
            reading
        }));
    }
    whole
}
