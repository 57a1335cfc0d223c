//! Helpers for the words of a message.

use std::borrow::Cow;

/// Longer names are not compared, as the cost is the product of the two lengths.
const LONGEST_NAME: usize = 100;

/// The candidate that `name` is most likely a misspelling of; the first in the alphabet of equals.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let length = name.chars().count();
    let allowed = if length < 2 { 0 } else { (length / 3).clamp(1, 3) };
    let folded = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|other| *other != name && other.len() <= LONGEST_NAME)
        .filter(|other| other.chars().count().abs_diff(length) <= allowed)
        .map(|other| (strsim::osa_distance(&folded, &other.to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, other)| other)
}

/// The first `characters` of `text`, with an ellipsis if there was more.
pub(crate) fn clip(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
