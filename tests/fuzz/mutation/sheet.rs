//! Changes to the fact of a `sheet` directive, and to its file.

use std::sync::LazyLock;

use rand::RngExt;

use super::{Dictionary, Random, any_piece, rearranged, spliced};

static WORDS: LazyLock<Dictionary> =
    LazyLock::new(|| Dictionary::read(include_str!("../../../fuzz/sheet.dict")));

const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub fn sheet(input: &str, random: &mut Random) -> String {
    let (fact, file) = input.split_once('\n').unwrap_or((input, ""));
    match random.random_range(0..6) {
        0 => format!("{}\n{file}", changed_fact(fact, random)),
        _ => format!("{fact}\n{}", changed_file(file, random)),
    }
}

/// Reads a column in another way, or reads another column.
fn changed_fact(fact: &str, random: &mut Random) -> String {
    let [place, other] = [(); 2].map(|()| any_piece(fact, &['(', ')', ','], random));
    let (old, other) = (&fact[place.clone()], &fact[other]);
    let new = match random.random_range(0..5) {
        0 => format!("text({old})"),
        1 => format!("number({old})"),
        2 => format!("default({old},{other})"),
        3 => format!("{old},{other}"),
        _ => other.to_owned(),
    };
    spliced(fact, place, &new)
}

fn changed_file(file: &str, random: &mut Random) -> String {
    let [place, other] = [(); 2].map(|()| any_piece(file, &[',', ';', '\t', '\n'], random));
    let (old, other, word) = (&file[place.clone()], &file[other], WORDS.any(random));
    let separator = SEPARATORS[random.random_range(0..SEPARATORS.len())];
    let new = match random.random_range(0..10) {
        0 => return rearranged(file, "\n", random),
        1 => return file.replace(SEPARATORS, &separator.to_string()),
        2 => String::new(),
        3 => other.to_owned(),
        4 => format!("{old}{separator}{other}"),
        5 => format!("\"{}\"", format!("{old}{word}").replace('"', "\"\"")),
        6 => format!("{old}{word}"),
        7 => format!("{word}{old}"),
        _ => word.to_owned(),
    };
    spliced(file, place, &new)
}
