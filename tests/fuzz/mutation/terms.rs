//! Changes to one term of a script, a save or a request.

use std::ops::Range;

use npc::Reference;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Dictionary, Random, spliced};

/// `text` with one term replaced, repeated, wrapped or removed.
pub fn mutated(text: &str, words: &Dictionary, random: &mut Random) -> String {
    let terms = terms(text);
    let place = terms.choose(random).cloned().unwrap_or_default();
    let (old, other) = (&text[place.clone()], any_term(text, random));
    let is_number = class(old) == Some('0');
    let new = match random.random_range(0..12) {
        0 => String::new(),
        1 => words.any(random).to_owned(),
        2 => other.to_owned(),
        3 => format!("{old},{old}"),
        4 | 5 if is_number => words.such(|word| word.parse::<f64>().is_ok(), random).to_owned(),
        6 if is_number => random.random_range(0..12).to_string(),
        4 | 5 => {
            let opening = words.such(|word| word.ends_with(['(', '[']), random);
            call(opening, random.random_range(1..=3), old, text, random)
        }
        6 => {
            let takes_terms = |entry: &&Reference| entry.usage.ends_with(')');
            let entries: Vec<_> = Reference::all().iter().filter(takes_terms).collect();
            let entry = entries.choose(random).expect("the manual lists predicates");
            call(&format!("{}(", entry.name), entry.arity, old, text, random)
        }
        _ => {
            let all = terms.iter().map(|term| &text[term.clone()]);
            let like: Vec<_> = all.filter(|term| class(term) == class(old)).collect();
            like.choose(random).map_or_else(String::new, |term| (*term).to_owned())
        }
    };
    spliced(text, place, &new)
}

pub fn any_term<'a>(text: &'a str, random: &mut Random) -> &'a str {
    terms(text).choose(random).map_or("_", |term| &text[term.clone()])
}

/// A term that starts with `opening`, such as `race([`. Its arguments are `inner` and terms of `text`.
pub fn call(opening: &str, arity: usize, inner: &str, text: &str, random: &mut Random) -> String {
    let mut arguments: Vec<&str> = (1..arity).map(|_| any_term(text, random)).collect();
    arguments.insert(random.random_range(0..=arguments.len()), inner);
    format!("{opening}{}{})", arguments.join(","), if opening.ends_with('[') { "]" } else { "" })
}

/// The sort of a term: number, variable, list, name with arguments, or name.
fn class(term: &str) -> Option<char> {
    Some(match term.chars().next()? {
        '0'..='9' => '0',
        'A'..='Z' | '_' => 'A',
        '[' => '[',
        _ if term.ends_with(')') => '(',
        _ => 'a',
    })
}

/// Each word, with its arguments if it has any, and each list. Lines of comment are left out.
fn terms(text: &str) -> Vec<Range<usize>> {
    let (mut terms, mut open, mut word, mut in_comment) = (Vec::new(), Vec::new(), None, false);
    for (at, c) in text.char_indices() {
        in_comment = (in_comment || c == '%') && c != '\n';
        match c {
            _ if in_comment => word = None,
            _ if c.is_alphanumeric() || c == '_' => word = word.or(Some(at)),
            '(' | '[' => open.push(word.take().unwrap_or(at)),
            _ => {
                terms.extend(word.take().map(|start| start..at));
                terms.extend(open.pop_if(|_| matches!(c, ')' | ']')).map(|start| start..at + 1));
            }
        }
    }
    terms
}
