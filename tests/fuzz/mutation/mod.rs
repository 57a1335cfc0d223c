//! Changes to an input that mostly keep it in its format, so that it gets past the reader.

mod dictionary;
mod language;
mod requests;
mod script;
mod sheet;
mod terms;

use std::ops::Range;

use rand::RngExt;

pub use dictionary::Dictionary;
pub use language::language;
pub use requests::requests;
pub use script::{script, script_and_save};
pub use sheet::sheet;

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Gives its input with one change.
pub type Mutator = fn(&str, &mut Random) -> String;

fn spliced(text: &str, place: Range<usize>, new: &str) -> String {
    format!("{}{new}{}", &text[..place.start], &text[place.end..])
}

/// One of the stretches of `text` that lie between `marks`.
fn any_piece(text: &str, marks: &[char], random: &mut Random) -> Range<usize> {
    let at = text.floor_char_boundary(random.random_range(0..=text.len()));
    let end = text[at..].find(marks).map_or(text.len(), |length| at + length);
    text[..at].trim_end_matches(|c| !marks.contains(&c)).len()..end
}

/// `text` with one of its parts, which `separator` parts, removed, repeated or moved.
fn rearranged(text: &str, separator: &str, random: &mut Random) -> String {
    let mut parts: Vec<&str> = text.split(separator).collect();
    let [from, to] = [(); 2].map(|()| random.random_range(0..parts.len()));
    match random.random_range(0..3) {
        0 => _ = parts.remove(from),
        1 => parts.insert(to, parts[from]),
        _ => parts.swap(from, to),
    }
    parts.join(separator)
}
