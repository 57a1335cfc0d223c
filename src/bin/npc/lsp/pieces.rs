//! The words and the sentences of a text that need not parse. The playground compiles this file too.

use std::ops::Range;

use npc::tools::{Token, TokenKind, tokens};

pub fn is_variable(word: &str) -> bool {
    tokens(word).next().is_some_and(|token| token.kind == TokenKind::Variable)
}

/// The clause or declaration that `word` is in, from its first word.
pub fn sentence(text: &str, word: &Range<usize>) -> Range<usize> {
    let mut sentence = 0..text.len();
    for piece in pieces(text).filter(|piece| &text[piece.clone()] == ".") {
        if piece.start >= word.end {
            sentence.end = piece.end;
            break;
        }
        sentence.start = piece.end;
    }
    let first = pieces_in(text, sentence.clone()).next();
    first.map_or(word.start, |first| first.start.min(word.start))..sentence.end
}

/// The [`pieces`] of one part of `text`.
pub fn pieces_in(text: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let start = part.start;
    pieces(&text[part]).map(move |piece| start + piece.start..start + piece.end)
}

/// The words and the full stops of `text`, but for those in comments and between quotes. The
/// variables that a template names count as words.
pub fn pieces(text: &str) -> impl Iterator<Item = Range<usize>> {
    use TokenKind::{FullStop, Name, Number, Quoted, Variable};
    tokens(text).flat_map(|Token { kind, range, .. }| {
        let named = (kind == Quoted).then(|| template_variables(text, range.clone()));
        let own = matches!(kind, Name | Variable | Number | FullStop).then_some(range);
        own.into_iter().chain(named.into_iter().flatten())
    })
}

/// The variables that follow a `{` in the `quoted` part of `text`.
fn template_variables(text: &str, quoted: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = quoted.start;
    text[quoted].split('{').filter_map(move |part| {
        let variable = tokens(part).next().filter(|token| token.kind == TokenKind::Variable);
        let place = variable.map(|token| start..start + token.range.end);
        start += part.len() + 1;
        place
    })
}
