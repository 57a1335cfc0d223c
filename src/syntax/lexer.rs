//! Cuts text into lexemes. It knows nothing of operators, so it can start anywhere.

use logos::{Lexer, Logos};

use super::quoted;
use super::tree::Extent;
use crate::term::write::characters::{
    continues_word, is_curly_quote, is_layout, is_symbol, starts_name,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lexeme {
    pub kind: Kind,
    /// A name's extent leaves out the bracket of `opens`.
    pub extent: Extent,
    /// Whether it is a name or a variable with `(` right after it.
    pub opens: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Name,
    QuotedName,
    Variable,
    /// Without its sign, in a type that also holds the magnitude of `i64::MIN`.
    Integer(u64),
    Float(f64),
    DoubleQuoted,
    BackQuoted,
    Open(char),
    Close(char),
    Comma,
    Bar,
    FullStop,
    EndOfText,
    Flaw(Flaw),
}

/// Why some text is no token.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Flaw {
    #[default]
    StrayCharacter,
    CurlyQuotes,
    UnclosedQuote,
    UnclosedComment,
    /// With the offset of the backslash in the lexeme.
    BadEscape(u32),
    NoCharacter,
    HugeInteger,
    HugeFloat,
    TooDeep,
    TooLong,
    WrongBracket,
}

/// The patterns repeat single bytes only, and callbacks take what is longer or beyond ASCII:
/// in a debug build, any other loop of the generated code would use stack for each round.
#[derive(Logos)]
#[logos(error = Flaw)]
enum Pattern {
    #[regex(r"[ \t\r\n]+")]
    Space,

    #[token("%", |lexer| take_while(lexer, |c| !is_line_end(c)))]
    #[token("/*", block_comment, priority = 10)]
    Comment,

    #[regex("[a-z][a-zA-Z0-9_]*", |lexer| word(lexer, Kind::Name))]
    #[regex("[A-Z_][a-zA-Z0-9_]*", |lexer| word(lexer, Kind::Variable))]
    #[regex(r"[-+*/\\^<>=~:.?@#&$]", symbols)]
    #[regex(r"[!;]|\[\]|\{\}", |_| Kind::Name)]
    #[token("'", |lexer| quotation(lexer, '\'', Kind::QuotedName))]
    #[token("\"", |lexer| quotation(lexer, '"', Kind::DoubleQuoted))]
    #[token("`", |lexer| quotation(lexer, '`', Kind::BackQuoted))]
    #[regex("[0-9]+", decimal)]
    #[regex("0x[0-9a-fA-F]+", |lexer| integer(&lexer.slice()[2..], 16))]
    #[regex("0o[0-7]+", |lexer| integer(&lexer.slice()[2..], 8))]
    #[regex("0b[01]+", |lexer| integer(&lexer.slice()[2..], 2))]
    #[token("0'", character_code)]
    #[regex(r"[0-9]+(\.[0-9]+|(\.[0-9]+)?[eE][+-]?[0-9]+)", float)]
    #[token("1.0Inf", |_| Kind::Float(f64::INFINITY))]
    #[token("1.5NaN", |_| Kind::Float(f64::NAN))]
    #[regex(r"[(\[{]", |lexer| Kind::Open(first(lexer)))]
    #[regex(r"[)\]}]", |lexer| Kind::Close(first(lexer)))]
    #[token(",", |_| Kind::Comma)]
    #[token("|", |_| Kind::Bar)]
    Lexeme(Kind),

    #[regex(r"[^ -~\t\r\n]")]
    Unusual,
}

type Cursor<'a> = Lexer<'a, Pattern>;

/// A lexeme, or what lies between two.
pub(super) enum Stretch {
    Space,
    Comment,
    Lexeme(Kind),
}

/// The stretch that `text` starts with, and its length.
#[cfg(feature = "tools")]
pub(super) fn first_stretch(text: &str) -> Option<(Stretch, usize)> {
    let mut lexer = Pattern::lexer(text);
    Some((next_stretch(&mut lexer)?, lexer.span().end))
}

#[inline]
fn next_stretch(lexer: &mut Cursor) -> Option<Stretch> {
    Some(match lexer.next()? {
        Ok(Pattern::Space) => Stretch::Space,
        Ok(Pattern::Comment) => Stretch::Comment,
        Ok(Pattern::Unusual) if is_layout(first(lexer)) => Stretch::Space,
        Ok(Pattern::Unusual) => Stretch::Lexeme(unusual(lexer)),
        Ok(Pattern::Lexeme(kind)) => Stretch::Lexeme(kind),
        Err(flaw) => Stretch::Lexeme(Kind::Flaw(flaw)),
    })
}

/// The first lexeme of `text` at or after the byte `from`.
pub(super) fn lex(text: &str, from: u32) -> Lexeme {
    let mut lexer = Pattern::lexer(text);
    lexer.bump(from as usize);
    let (kind, start) = loop {
        match next_stretch(&mut lexer) {
            None => break (Kind::EndOfText, text.len()),
            Some(Stretch::Space | Stretch::Comment) => {}
            Some(Stretch::Lexeme(kind)) => break (kind, lexer.span().start),
        }
    };
    let end = lexer.span().end.max(start);
    let opens = text.as_bytes().get(end) == Some(&b'(')
        && matches!(kind, Kind::Name | Kind::QuotedName | Kind::Variable);
    Lexeme { kind, extent: Extent { start: start as u32, end: end as u32 }, opens }
}

pub(super) fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// The text from the byte `from` to the end of its line.
pub(super) fn rest_of_line(text: &str, from: u32) -> &str {
    text[from as usize..].split(is_line_end).next().unwrap_or_default()
}

fn first(lexer: &Cursor) -> char {
    lexer.slice().chars().next().unwrap_or_default()
}

fn take_while(lexer: &mut Cursor, wanted: impl Fn(char) -> bool) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Cursor) -> Result<(), Flaw> {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.map(drop).ok_or(Flaw::UnclosedComment)
}

fn word(lexer: &mut Cursor, kind: Kind) -> Kind {
    if lexer.remainder().as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        take_while(lexer, continues_word);
    }
    kind
}

fn symbols(lexer: &mut Cursor) -> Kind {
    let rest = lexer.remainder();
    if lexer.slice() == "." && rest.chars().next().is_none_or(|c| c == '%' || is_layout(c)) {
        return Kind::FullStop;
    }
    take_while(lexer, is_symbol);
    Kind::Name
}

/// A lexeme whose first character is not plain ASCII.
fn unusual(lexer: &mut Cursor) -> Kind {
    match first(lexer) {
        c if c.is_alphabetic() => {
            take_while(lexer, continues_word);
            if starts_name(c) { Kind::Name } else { Kind::Variable }
        }
        c if is_symbol(c) => symbols(lexer),
        c if is_curly_quote(c) => {
            // Taking the quotation whole keeps its full stops from ending the sentence.
            let single = |c| matches!(c, '\u{2018}'..='\u{201B}' | '\'');
            let closes = |end| {
                (is_curly_quote(end) || matches!(end, '\'' | '"')) && single(end) == single(c)
            };
            let line = lexer.remainder().char_indices().take_while(|(_, c)| !is_line_end(*c));
            let end = line.take(1_000).find(|(_, end)| closes(*end));
            lexer.bump(end.map_or(0, |(at, end)| at + end.len_utf8()));
            Kind::Flaw(Flaw::CurlyQuotes)
        }
        _ => Kind::Flaw(Flaw::StrayCharacter),
    }
}

fn quotation(lexer: &mut Cursor, quote: char, kind: Kind) -> Kind {
    let Some(closing) = quoted::closing(lexer.remainder(), quote) else {
        lexer.bump(lexer.remainder().len());
        return Kind::Flaw(Flaw::UnclosedQuote);
    };
    lexer.bump(closing.length);
    closing.bad_escape.map_or(kind, |at| Kind::Flaw(Flaw::BadEscape(at as u32 + 1)))
}

/// Digits, which may go on as `1_000` or be the radix of `16'ff`.
fn decimal(lexer: &mut Cursor) -> Kind {
    if let Some(digits) = lexer.remainder().strip_prefix('\'')
        && let Ok(radix @ 2..=36) = lexer.slice().parse()
        && digits.starts_with(|c: char| c.is_digit(radix))
    {
        let length = digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len());
        lexer.bump(1 + length);
        return integer(&digits[..length], radix);
    }
    while let [b'_', b'0'..=b'9', ..] = lexer.remainder().as_bytes() {
        lexer.bump(1);
        take_while(lexer, |c| c.is_ascii_digit());
    }
    integer(lexer.slice(), 10)
}

fn integer(digits: &str, radix: u32) -> Kind {
    let append =
        |value: u64, digit: u32| value.checked_mul(radix.into())?.checked_add(digit.into());
    let value = digits.chars().filter_map(|c| c.to_digit(radix)).try_fold(0, append);
    value.map_or(Kind::Flaw(Flaw::HugeInteger), Kind::Integer)
}

fn float(lexer: &mut Cursor) -> Kind {
    let value = lexer.slice().parse().ok().filter(|value: &f64| value.is_finite());
    value.map_or(Kind::Flaw(Flaw::HugeFloat), Kind::Float)
}

/// What follows `0'`.
fn character_code(lexer: &mut Cursor) -> Kind {
    let rest = lexer.remainder();
    let (character, length) = match rest.chars().next() {
        None => return Kind::Flaw(Flaw::NoCharacter),
        Some('\\') => match quoted::escape(&rest[1..]) {
            Some((Some(character), length)) => (character, length + 1),
            _ => return Kind::Flaw(Flaw::BadEscape(2)),
        },
        Some('\'') if rest.starts_with("''") => ('\'', 2),
        Some(character) => (character, character.len_utf8()),
    };
    lexer.bump(length);
    Kind::Integer(character.into())
}
