//! What stands between quotes: escapes, doubled quotes and line ends.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::term::write::is_normal;

/// `text` with its accents composed and its no-break spaces made plain, so that names which look
/// the same are the same. An escape still gives any character.
pub(crate) fn normalised(text: &str) -> Cow<'_, str> {
    let is_no_break = |c| matches!(c, '\u{A0}' | '\u{202F}');
    if text.is_ascii() || (is_normal(text) && !text.contains(is_no_break)) {
        return Cow::Borrowed(text);
    }
    text.nfc().map(|c| if is_no_break(c) { ' ' } else { c }).collect()
}

/// Where a quoted text ends.
pub(super) struct Closing {
    /// The bytes up to the closing quote, and that quote.
    pub length: usize,
    /// The offset of the first escape that means nothing.
    pub bad_escape: Option<usize>,
}

/// Finds the quote that closes `rest`, the text after an opening one.
pub(super) fn closing(rest: &str, quote: char) -> Option<Closing> {
    let (mut at, mut bad_escape) = (0, None);
    loop {
        at += rest[at..].bytes().position(|byte| byte == b'\\' || byte == quote as u8)? + 1;
        if rest[..at].ends_with('\\') {
            let escaped = escape(&rest[at..]);
            if escaped.is_none() {
                bad_escape.get_or_insert(at - 1);
            }
            at += escaped.map_or(0, |(_, length)| length);
        } else if rest[at..].starts_with(quote) {
            at += 1;
        } else {
            return Some(Closing { length: at, bad_escape });
        }
    }
}

/// The text that `literal` stands for. It has both its quotes, and [`closing`] accepted it.
pub(super) fn unquoted(literal: &str) -> Cow<'_, str> {
    let quote = char::from(literal.as_bytes()[0]);
    let special = [quote, '\\', '\r'];
    let mut rest = &literal[1..literal.len() - 1];
    if !rest.contains(special) {
        return normalised(rest);
    }
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find(special) {
        text.push_str(&normalised(&rest[..at]));
        let after = &rest[at + 1..];
        let (character, length) = match rest.as_bytes()[at] {
            b'\\' => escape(after).unwrap_or((None, 0)),
            b'\r' => (Some('\n'), usize::from(after.starts_with('\n'))),
            _ => (Some(quote), 1),
        };
        text.extend(character);
        rest = after.get(length..).unwrap_or_default();
    }
    text.push_str(&normalised(rest));
    Cow::Owned(text)
}

/// Reads the escape at the start of `rest`, the text after a backslash. Gives its character, which
/// a line continuation lacks, and its length.
pub(super) fn escape(rest: &str) -> Option<(Option<char>, usize)> {
    let character = match rest.chars().next()? {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        's' => ' ',
        'a' => '\x07',
        'b' => '\x08',
        'v' => '\x0B',
        'f' => '\x0C',
        'e' => '\x1B',
        same @ ('\\' | '\'' | '"' | '`') => same,
        'c' => return Some((None, rest.len() - rest[1..].trim_start().len())),
        '\n' | '\r' => {
            let next_line = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]);
            return Some((None, rest.len() - next_line.trim_start_matches([' ', '\t']).len()));
        }
        'u' => return Some((Some(code_point(rest.get(1..5)?, 16)?), 5)),
        'U' => return Some((Some(code_point(rest.get(1..9)?, 16)?), 9)),
        'x' => return numeric_escape(rest, 1, 16),
        _ => return numeric_escape(rest, 0, 8),
    };
    Some((Some(character), 1))
}

/// Any number of digits from `start` on, and perhaps a closing backslash.
fn numeric_escape(rest: &str, start: usize, radix: u32) -> Option<(Option<char>, usize)> {
    let end = rest.len() - rest[start..].trim_start_matches(|c: char| c.is_digit(radix)).len();
    let character = code_point(&rest[start..end], radix)?;
    Some((Some(character), end + usize::from(rest[end..].starts_with('\\'))))
}

fn code_point(digits: &str, radix: u32) -> Option<char> {
    let code = u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    char::from_u32(code)
}
