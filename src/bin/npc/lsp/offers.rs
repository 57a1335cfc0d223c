//! The words that could stand at the cursor. An editor narrows them as one types.
//!
//! The playground compiles this file too, so it imports only the library and `pieces`.

use std::collections::BTreeSet;
use std::ops::Range;

use npc::{Reference, Symbol};

use super::pieces::{is_variable, pieces, pieces_in, sentence};

pub enum Offer<'a> {
    /// A keyword, or one of the section words of the declaration that is being typed.
    Keyword,
    Variable,
    Defined(&'a Symbol),
    BuiltIn(&'static Reference),
    /// One of the things of the world, which have no definitions, only mentions.
    Thing,
}

/// What could take the place of `word` in `text`. A name comes twice only if it has two definitions.
pub fn offers<'a>(
    text: &'a str,
    word: Range<usize>,
    definitions: &'a [Symbol],
) -> Vec<(&'a str, Offer<'a>)> {
    let sentence = sentence(text, &word);
    let opening = pieces_in(text, sentence.clone()).next().map_or("", |first| &text[first]);
    let before = text[..word.start].trim_end();
    let wants_action = ["do(", "try("].iter().any(|step| before.ends_with(step));
    let other = |piece: Range<usize>| (piece != word).then(|| &text[piece]);

    let mut all = Vec::new();
    for (keyword, sections) in npc::declarations().into_iter().filter(|_| !wants_action) {
        let words = match keyword {
            _ if word.start == sentence.start => vec![keyword],
            _ if keyword == opening => sections,
            _ => continue,
        };
        all.extend(words.into_iter().map(|name| (name, Offer::Keyword)));
    }
    let variables = pieces_in(text, sentence).filter_map(other).filter(|name| is_variable(name));
    all.extend(variables.map(|name| (name, Offer::Variable)));
    let fitting = definitions.iter().filter(|symbol| match symbol.kind {
        "action" => true,
        kind => !wants_action && matches!(kind, "predicate" | "script" | "npc"),
    });
    all.extend(fitting.map(|symbol| (symbol.name.as_str(), Offer::Defined(symbol))));
    if !wants_action {
        all.extend(Reference::all().iter().map(|own| (own.name, Offer::BuiltIn(own))));
        let things = pieces(text).filter_map(other).filter(|name| !is_variable(name));
        all.extend(things.map(|name| (name, Offer::Thing)));
    }

    let (mut names, mut defined) = (BTreeSet::new(), BTreeSet::new());
    all.retain(|(name, offer)| {
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && *name != "_";
        let is_new_name = names.insert(*name);
        is_word
            && match offer {
                Offer::Defined(symbol) => defined.insert((*name, symbol.kind, symbol.arity)),
                Offer::BuiltIn(own) => defined.insert((*name, "predicate", own.arity)),
                _ => is_new_name,
            }
    });
    all
}
