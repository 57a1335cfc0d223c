//! Changes to a script or a save that mostly keep it readable, so that it gets past the reader.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// `text` with one term replaced, repeated, wrapped or removed.
pub fn mutated(text: &str, seed: u64) -> String {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let terms = terms(text);
    let mut pick = || terms.choose(random).cloned().unwrap_or_default();
    let (place, other) = (pick(), pick());
    let (old, other) = (&text[place.clone()], &text[other]);
    let all = || terms.iter().map(|term| &text[term.clone()]);
    let like: Vec<_> = all().filter(|term| class(term) == class(old)).collect();
    let words = include_str!("../../fuzz/npc.dict").lines().filter(|line| line.starts_with('"'));
    let words: Vec<_> = words.map(|line| line.trim_matches('"')).collect();
    let mut word = |wanted: fn(&str) -> bool| {
        let words: Vec<_> = words.iter().filter(|word| wanted(word)).collect();
        **words.choose(random).expect("the dictionary has words of each sort")
    };
    let (call, number) = (word(|it| it.ends_with('(')), word(|it| it.parse::<f64>().is_ok()));
    let any = word(|_| true);
    let new = match random.random_range(0..12) {
        0 => String::new(),
        1 => any.to_owned(),
        2 => other.to_owned(),
        3 => format!("{old},{old}"),
        4 | 5 if class(old) == Some('0') => number.to_owned(),
        6 if class(old) == Some('0') => random.random_range(0..12).to_string(),
        4 => format!("{call}{old})"),
        5 => format!("{call}{other},{old})"),
        6 => format!("{call}{old},{other})"),
        _ => like.choose(random).map_or_else(String::new, |term| (*term).to_owned()),
    };
    format!("{}{new}{}", &text[..place.start], &text[place.end..])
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
