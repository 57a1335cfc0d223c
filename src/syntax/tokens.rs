//! The lexer's view of text that is still being typed, for editors and prompts.

use std::ops::Range;

use super::lexer::{Flaw, Kind, Stretch, first_stretch};

/// One word, sign, comment or run of spaces. [`tokens`] makes them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

/// The kinds of [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// Spaces and line ends.
    Space,
    /// A comment of either kind.
    Comment,
    /// Text in quotes of any kind, with its quotes.
    Quoted,
    /// A number, without its sign.
    Number,
    /// A variable.
    Variable,
    /// A name that starts with a letter. Keywords are names too.
    Name,
    /// An opening bracket of any shape.
    Open,
    /// A closing bracket of any shape.
    Close,
    /// The full stop that ends a clause or a declaration.
    FullStop,
    /// Anything else, such as `:-` or a comma.
    Symbol,
}

/// Cuts any text into tokens that cover all of it, with the lexer that loads scripts.
///
/// The text may be broken or unfinished. A quote that its line does not close ends there, so that
/// it does not swallow the lines below.
///
/// ```
/// use npc::tools::{TokenKind, tokens};
///
/// let text = "at(Who, 'The Inn'). % Not Here";
/// let variables = tokens(text).filter(|token| token.kind == TokenKind::Variable);
/// assert_eq!(variables.map(|token| &text[token.range]).collect::<Vec<_>>(), ["Who"]);
/// ```
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut start, mut line_end) = (0, 0);
    std::iter::from_fn(move || {
        let is_quoted = text[start..].starts_with(['\'', '"', '`']);
        if is_quoted && line_end <= start {
            line_end = start + line_length(&text[start..]);
        }
        let (kind, length) =
            first_token(&text[start..if is_quoted { line_end } else { text.len() }])?;
        start += length;
        let kind = if is_quoted { TokenKind::Quoted } else { kind };
        Some(Token { kind, range: start - length..start })
    })
}

/// The bytes up to the first line end that no backslash continues.
fn line_length(text: &str) -> usize {
    let is_continued = |line: &str| {
        let line = line.strip_suffix('\r').unwrap_or(line);
        (line.len() - line.trim_end_matches('\\').len()) % 2 == 1
    };
    let mut ends = text.match_indices('\n').map(|(at, _)| at);
    ends.find(|&end| !is_continued(&text[..end])).unwrap_or(text.len())
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let (stretch, mut length) = first_stretch(text)?;
    let kind = match stretch {
        Stretch::Space => {
            // The lexer gives each space beyond ASCII by itself.
            while !text[length..].starts_with(|c: char| c.is_ascii_graphic())
                && let Some((Stretch::Space, more)) = first_stretch(&text[length..])
            {
                length += more;
            }
            TokenKind::Space
        }
        Stretch::Comment => TokenKind::Comment,
        // To the lexer `[]` and `{}` are names, but an editor matches their brackets.
        Stretch::Lexeme(Kind::Name) if text.starts_with(['[', '{']) => {
            length = 1;
            TokenKind::Open
        }
        Stretch::Lexeme(Kind::Name) if text.starts_with(char::is_alphabetic) => TokenKind::Name,
        Stretch::Lexeme(_) if text.starts_with(|c: char| c.is_ascii_digit()) => TokenKind::Number,
        Stretch::Lexeme(Kind::Variable) => TokenKind::Variable,
        Stretch::Lexeme(Kind::Open(_)) => TokenKind::Open,
        Stretch::Lexeme(Kind::Close(_)) => TokenKind::Close,
        Stretch::Lexeme(Kind::FullStop) => TokenKind::FullStop,
        Stretch::Lexeme(Kind::Flaw(Flaw::UnclosedComment)) => TokenKind::Comment,
        Stretch::Lexeme(Kind::Flaw(Flaw::CurlyQuotes)) => TokenKind::Quoted,
        Stretch::Lexeme(_) => TokenKind::Symbol,
    };
    Some((kind, length))
}
