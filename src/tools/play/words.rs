//! Typed text and the names of things as lists of words, so that the two can be compared.

use unicode_normalization::UnicodeNormalization;

use crate::term::Term;

const ARTICLES: &[&str] = &["a", "an", "the", "some", "my"];

const PREPOSITIONS: &[&str] = &[
    "about", "across", "against", "along", "around", "at", "behind", "beside", "by", "down", "for",
    "from", "in", "inside", "into", "near", "of", "off", "on", "onto", "out", "over", "through",
    "to", "toward", "towards", "under", "up", "upon", "using", "via", "with",
];

pub const APOSTROPHES: [char; 6] = ['\'', '‘', '’', 'ʼ', '`', '´'];

/// A compound name with more parts than this is not something that a player would type.
const MOST_PARTS: usize = 6;

pub fn is_article(word: &str) -> bool {
    ARTICLES.contains(&word)
}

pub fn is_preposition(word: &str) -> bool {
    PREPOSITIONS.contains(&word)
}

/// Whether a command means the same without this word.
pub fn is_filler(word: &str) -> bool {
    is_article(word) || is_preposition(word)
}

pub fn is_all(word: &str) -> bool {
    matches!(word, "all" | "everything")
}

pub fn is_reflexive(word: &str) -> bool {
    matches!(word, "himself" | "herself" | "itself" | "themselves")
}

pub fn is_except(word: &str) -> bool {
    matches!(word, "except" | "but")
}

/// The rest of `words`, if they start with `verb`. All but its first word may come last instead:
/// "pick the key up".
pub fn after(verb: &[String], words: &[String]) -> Option<Vec<String>> {
    let same = |one: &[String], other: &[String]| {
        one.iter().zip(other).all(|(one, other)| unaccented(one) == unaccented(other))
    };
    let (stem, particles) = verb.split_at_checked(1)?;
    let (middle, last) = words.get(1..)?.split_at(words.len().checked_sub(verb.len())?);
    match same(verb, words) {
        true => Some(words[verb.len()..].to_vec()),
        false => (same(stem, words) && same(particles, last)).then(|| middle.to_vec()),
    }
}

/// The lower-case words of `text`, without punctuation. Numbers keep their sign and point.
pub fn split(text: &str) -> Vec<String> {
    // An apostrophe of any shape, or an invisible character, does not part a word.
    let vanishes =
        |c: &char| APOSTROPHES.contains(c) || "\u{ad}\u{200b}\u{200c}\u{200d}\u{feff}".contains(*c);
    let kept = text.chars().filter(|c| !vanishes(c));
    let letters: Vec<char> = match text.is_ascii() {
        true => kept.map(|letter| letter.to_ascii_lowercase()).collect(),
        false => kept.nfkc().collect::<String>().to_lowercase().chars().collect(),
    };
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let digit_follows = letters.get(index + 1).is_some_and(char::is_ascii_digit);
        let Some(word) = words.last_mut() else { break };
        let belongs = match letter {
            '-' => digit_follows && word.is_empty(),
            '.' => digit_follows && word.parse::<i64>().is_ok(),
            _ => letter.is_alphanumeric() || unicode_normalization::char::is_combining_mark(letter),
        };
        if belongs {
            word.push(letter);
        } else if !word.is_empty() {
            words.push(String::new());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// `word` without the accents of Latin, Greek and Cyrillic letters, which few players type, and
/// with ss for ß.
pub fn unaccented(word: &str) -> String {
    if word.is_ascii() {
        return word.to_owned();
    }
    word.replace('ß', "ss")
        .nfd()
        .filter(|letter| !('\u{300}'..='\u{36f}').contains(letter))
        .nfc()
        .collect()
}

/// The words that name a term: `brass_key` is "brass key", and `guard(2)` is "guard 2".
pub fn of_term(term: &Term) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), vec![term]);
    for _ in 0..MOST_PARTS {
        let Some(part) = rest.pop() else { break };
        match part {
            Term::Int(_) | Term::Float(_) => words.push(part.to_string()),
            Term::Compound(_) if part.as_list().is_some() => return None,
            _ => words.extend(split(part.name().or(part.as_text())?)),
        }
        rest.extend(part.args().iter().rev());
    }
    (rest.is_empty() && !words.is_empty()).then_some(words)
}

/// The term that these words spell: a number, or an atom with underscores between the words.
pub fn to_term(words: &[String]) -> Term {
    let text = words.join("_");
    let numeric = text.chars().all(|letter| letter.is_ascii_digit() || "-.".contains(letter));
    match (text.parse::<i64>(), text.parse::<f64>()) {
        (Ok(whole), _) => Term::from(whole),
        (_, Ok(number)) if numeric && number.is_finite() => Term::from(number),
        _ => Term::atom(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_odd_characters_do_not_matter() {
        assert_eq!(split("  “Shut”\u{a0}Nora’s\tWINDOW!? "), ["shut", "noras", "window"]);
        assert_eq!(split("take brass_key, half-eaten"), ["take", "brass", "key", "half", "eaten"]);
        assert_eq!(split("cafe\u{301} ｄｏｏｒ"), ["café", "door"]);
        assert_eq!(split("set -2.5 to 3."), ["set", "-2.5", "to", "3"]);
    }

    #[test]
    fn only_digits_spell_numbers() {
        assert_eq!(to_term(&split("-2.5")), Term::from(-2.5));
        assert_eq!(to_term(&split("nan")), Term::atom("nan"));
        assert_eq!(to_term(&split("room 2")), Term::atom("room_2"));
    }
}
