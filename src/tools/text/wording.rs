//! Small pieces of English that messages share.

use std::borrow::Cow;

use super::paint::printable;

/// A term in a message is cut after this many characters.
pub const LONGEST_TERM: usize = 200;

/// `text`, cut to at most `most` characters and an ellipsis.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// "1 tick", "2,500 ticks".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(0);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "a", "a or b", "a, b or c".
pub fn either(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `text` with each line moved right.
pub fn indent(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}", "")).collect::<Vec<_>>().join("\n")
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word = clip(word, 100).to_lowercase();
    let most = (word.chars().count() / 3).min(3);
    let distance = |name: &str| strsim::osa_distance(&word, &clip(name, 100).to_lowercase());
    let scored = candidates.into_iter().map(|name| (distance(name.as_ref()), name));
    scored.filter(|(slips, _)| *slips <= most).min_by_key(|(slips, _)| *slips).map(|(_, name)| name)
}

/// `file:line: the text of that line`.
pub fn source_line(file: &str, line: usize, text: &str) -> String {
    printable(&format!("{file}:{line}: {}", clip(text.trim(), 100))).into_owned()
}
