//! Finds the parts of text that is still being typed: where a clause ends, and which brackets
//! match. The parser has the last word.

use crate::syntax::{Token, TokenKind, tokens};

/// Where the first token that is neither space nor a whole comment starts.
pub fn start(text: &str) -> Option<usize> {
    let is_blank = |token: &Token| {
        let part = &text[token.range.clone()];
        token.kind == TokenKind::Space
            || token.kind == TokenKind::Comment
                && (part.starts_with('%') || part[2..].ends_with("*/"))
    };
    tokens(text).find(|token| !is_blank(token)).map(|token| token.range.start)
}

/// The end of the first clause, if it is there.
pub fn clause_end(text: &str) -> Option<usize> {
    tokens(text).find(|token| token.kind == TokenKind::FullStop).map(|token| token.range.end)
}

/// The first token outside all brackets that passes `test`.
pub fn outside_brackets(text: &str, test: impl Fn(&Token) -> bool) -> Option<Token> {
    let mut depth = 0;
    tokens(text).find(|token| {
        depth +=
            i64::from(token.kind == TokenKind::Open) - i64::from(token.kind == TokenKind::Close);
        depth <= 0 && test(token)
    })
}

/// The first term, which ends at a space outside brackets, and the rest.
pub fn split_first(text: &str) -> (&str, &str) {
    match outside_brackets(text, |token| token.kind == TokenKind::Space) {
        Some(space) => (&text[..space.range.start], &text[space.range.end..]),
        None => (text, ""),
    }
}

/// The offsets of each pair of brackets.
pub fn bracket_pairs(text: &str) -> Vec<[usize; 2]> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for Token { kind, range } in tokens(text) {
        match kind {
            TokenKind::Open => open.push(range.start),
            TokenKind::Close => pairs.extend(open.pop().map(|start| [start, range.start])),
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
