//! The text of single names, strings and numbers.

use std::fmt::Write;

use unicode_normalization::is_nfc;

use super::characters::{continues_word, is_layout, is_symbol, starts_name};

/// Whether the atom `name` reads back only from between quotes.
pub(crate) fn needs_quotes(name: &str) -> bool {
    let plain = match name.chars().next() {
        None => false,
        Some(first) if starts_name(first) => name.chars().all(continues_word),
        Some(_) if matches!(name, "[]" | "{}" | "!" | ";") => true,
        Some(_) => name.chars().all(is_symbol) && name != "." && !name.starts_with("/*"),
    };
    !plain || !is_normal(name)
}

/// Whether the reader, which composes accents, leaves `text` as it is.
pub(crate) fn is_normal(text: &str) -> bool {
    text.is_ascii() || is_nfc(text)
}

/// Appends `text` between two of `quote`, with escapes.
pub(super) fn push_quoted(out: &mut String, text: &str, quote: char) {
    let normal = is_normal(text);
    out.push(quote);
    for c in text.chars() {
        match c {
            '\\' => out.push_str(r"\\"),
            '\n' => out.push_str(r"\n"),
            '\t' => out.push_str(r"\t"),
            '\r' => out.push_str(r"\r"),
            '\x07' => out.push_str(r"\a"),
            '\x08' => out.push_str(r"\b"),
            '\x0B' => out.push_str(r"\v"),
            '\x0C' => out.push_str(r"\f"),
            _ if c == quote => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            _ if normal && !c.is_control() && !is_layout(c) => out.push(c),
            _ => _ = write!(out, "\\x{:X}\\", u32::from(c)),
        }
    }
    out.push(quote);
}

/// The shortest text that reads back as `value`, and as a float.
pub(super) fn float_text(value: f64) -> String {
    if value.is_nan() {
        return "1.5NaN".to_owned();
    }
    if value.is_infinite() {
        return if value < 0.0 { "-1.0Inf" } else { "1.0Inf" }.to_owned();
    }
    let point = |digits: &str| if digits.contains('.') { "" } else { ".0" };
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        let digits = value.to_string();
        return format!("{digits}{}", point(&digits));
    }
    let scientific = format!("{value:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{digits}{}e{sign}{exponent}", point(digits))
}
