//! The classes of characters. The lexer and the writer share them, so what one leaves unquoted
//! the other reads back.

use unicode_normalization::char::is_combining_mark;

/// Whether `c` can start an unquoted name. A script without capitals has no variables.
pub(crate) fn starts_name(c: char) -> bool {
    c.is_alphabetic() && !c.is_uppercase()
}

/// Whether `c` can go on a name or a variable.
#[inline]
pub(crate) fn continues_word(c: char) -> bool {
    // Persian and the Indic scripts spell with the two joiners.
    let joins = |c| is_combining_mark(c) || matches!(c, '\u{200C}' | '\u{200D}');
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && joins(c))
}

/// Whether `c` can be part of a name such as `=..`.
#[inline]
pub(crate) fn is_symbol(c: char) -> bool {
    match c {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' => true,
        ':' | '.' | '?' | '@' | '#' | '&' | '$' => true,
        _ if c.is_ascii() => false,
        _ => !(continues_word(c) || is_layout(c) || c.is_control() || is_curly_quote(c)),
    }
}

/// Whether `c` only separates tokens. Editors and web pages leave invisible ones behind.
#[inline]
pub(crate) fn is_layout(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}')
}

/// Whether `c` is what a word processor makes of a quote.
pub(crate) fn is_curly_quote(c: char) -> bool {
    matches!(c, '\u{2018}'..='\u{201F}' | '«' | '»')
}
