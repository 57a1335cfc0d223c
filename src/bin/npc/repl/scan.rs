//! A rough reading of text that is still being typed: enough to colour it, match its brackets and
//! find where a clause ends. The library's parser has the last word.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Space,
    Comment,
    Quoted,
    Number,
    Variable,
    Name,
    Open,
    Close,
    FullStop,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_symbol(letter: char) -> bool {
    "+-*/\\^<>=~:.?@#&$".contains(letter)
}

/// Tokens that cover all of `text`.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (kind, length) = token(&text[start..])?;
        start += length;
        Some(Token { kind, range: start - length..start })
    })
}

fn token(text: &str) -> Option<(Kind, usize)> {
    let run = |test: fn(char) -> bool| text.find(|letter| !test(letter)).unwrap_or(text.len());
    let first = text.chars().next()?;
    let ends_clause =
        |rest: &str| rest.chars().next().is_none_or(|c| c.is_whitespace() || c == '%');
    Some(match first {
        _ if first.is_whitespace() => (Kind::Space, run(char::is_whitespace)),
        '%' => (Kind::Comment, run(|letter| letter != '\n')),
        '/' if text.starts_with("/*") => {
            (Kind::Comment, text[2..].find("*/").map_or(text.len(), |end| end + 4))
        }
        '\'' | '"' | '`' => (Kind::Quoted, quoted_length(text, first)),
        '0' if text.starts_with("0'") => {
            let letters =
                if text[2..].starts_with('\\') || text[2..].starts_with("''") { 4 } else { 3 };
            (Kind::Number, text.chars().take(letters).map(char::len_utf8).sum())
        }
        '0'..='9' => {
            let digits = run(is_name_letter);
            let has_radix =
                text[digits..].strip_prefix('\'').is_some_and(|r| r.starts_with(is_name_letter));
            (Kind::Number, digits + usize::from(has_radix))
        }
        _ if first.is_uppercase() || first == '_' => {
            (Kind::Variable, run(is_name_letter).max(first.len_utf8()))
        }
        _ if is_name_letter(first) => (Kind::Name, run(is_name_letter)),
        '(' | '[' | '{' => (Kind::Open, 1),
        ')' | ']' | '}' => (Kind::Close, 1),
        '.' if ends_clause(&text[1..]) => (Kind::FullStop, 1),
        _ if is_symbol(first) => (Kind::Symbol, run(is_symbol)),
        _ => (Kind::Symbol, first.len_utf8()),
    })
}

/// A quote that its line does not close ends there.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' if letters.next().is_some_and(|(_, c)| c == 'x' || c.is_ascii_digit()) => {
                // A numbered character closes with a backslash of its own.
                while letters.next_if(|(_, c)| c.is_ascii_hexdigit()).is_some() {}
                letters.next_if(|(_, c)| *c == '\\');
            }
            '\n' => return at,
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// Where the first token that is neither space nor a whole comment starts.
pub fn start(text: &str) -> Option<usize> {
    let is_blank = |token: &Token| {
        let part = &text[token.range.clone()];
        token.kind == Kind::Space
            || token.kind == Kind::Comment && (part.starts_with('%') || part[2..].ends_with("*/"))
    };
    tokens(text).find(|token| !is_blank(token)).map(|token| token.range.start)
}

/// The end of the first clause, if it is there.
pub fn clause_end(text: &str) -> Option<usize> {
    tokens(text).find(|token| token.kind == Kind::FullStop).map(|token| token.range.end)
}

/// The first token outside all brackets that passes `test`.
pub fn outside_brackets(text: &str, test: impl Fn(&Token) -> bool) -> Option<Token> {
    let mut depth = 0;
    tokens(text).find(|token| {
        depth += i64::from(token.kind == Kind::Open) - i64::from(token.kind == Kind::Close);
        depth <= 0 && test(token)
    })
}

/// The first term, which ends at a space outside brackets, and the rest.
pub fn split_first(text: &str) -> (&str, &str) {
    match outside_brackets(text, |token| token.kind == Kind::Space) {
        Some(space) => (&text[..space.range.start], &text[space.range.end..]),
        None => (text, ""),
    }
}

/// The offsets of each pair of brackets.
pub fn bracket_pairs(text: &str) -> Vec<[usize; 2]> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for Token { kind, range } in tokens(text) {
        match kind {
            Kind::Open => open.push(range.start),
            Kind::Close => pairs.extend(open.pop().map(|start| [start, range.start])),
            _ => {}
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_full_stop_ends_a_clause() {
        for open in ["X = 1.5", "a('. ')", "X =.. ", "a % b.\n", "/* a. ", "X = 0'. ", "\"\\\". \""]
        {
            assert_eq!(clause_end(open), None, "{open}");
        }
        for whole in ["X = 1.", "a('it''s').", "X = 0'' .", "X = '\\x41\\'.", "X = 16'ff.", "a."] {
            assert_eq!(clause_end(&format!("{whole} b.")), Some(whole.len()), "{whole}");
        }
    }

    #[test]
    fn a_name_may_hold_spaces_in_brackets_or_quotes() {
        assert_eq!(split_first("guard(1, 2)  at(X, Y)"), ("guard(1, 2)", "at(X, Y)"));
        assert_eq!(split_first("'Old Tom' a"), ("'Old Tom'", "a"));
    }
}
