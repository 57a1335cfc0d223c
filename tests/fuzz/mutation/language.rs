//! Changes to a `.po` file.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Dictionary, Random, any_piece, rearranged, spliced};

static WORDS: LazyLock<Dictionary> =
    LazyLock::new(|| Dictionary::read(include_str!("../../../fuzz/language.dict")));

/// Changes a translation or the language, adds a line, or moves entries about.
pub fn language(file: &str, random: &mut Random) -> String {
    let is_line = |word: &str| word.ends_with('\n');
    let is_header = |word: &str| word.starts_with("Language: ");
    let lines = file.match_indices("msgstr \"").map(|(at, opening)| at + opening.len());
    let translations = lines.filter_map(|start| Some(start..start + file[start..].find("\"\n")?));
    let translations: Vec<_> = translations.collect();
    match (random.random_range(0..10), translations.choose(random)) {
        (0, _) => rearranged(file, "\n\n", random),
        (1, _) => {
            let header = format!("msgid \"\"\nmsgstr \"{}\\n\"", WORDS.such(is_header, random));
            spliced(file, 0..file.find("\n\n").unwrap_or(0), &header)
        }
        (2, _) | (_, None) => {
            let start = any_piece(file, &['\n'], random).start;
            spliced(file, start..start, WORDS.such(is_line, random))
        }
        (_, Some(place)) => {
            let text = &file[place.clone()];
            let piece = any_piece(text, &[' ', '{', '}', '#', '|', ':'], random);
            let word = WORDS.such(|word| !is_line(word) && !is_header(word), random);
            let new = match random.random_range(0..4) {
                0 => rearranged(text, " ", random),
                1 => spliced(text, piece, word),
                2 => spliced(text, piece.end..piece.end, word),
                _ => format!("{text} {word}"),
            };
            spliced(file, place.clone(), &new)
        }
    }
}
