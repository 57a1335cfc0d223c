//! Errors for text that is no token.

use super::closing_of;
use crate::diagnostic::Diagnostic;
use crate::limits::{Limit, Limits};
use crate::syntax::lexer::{Flaw, rest_of_line};
use crate::syntax::scanner::{MOST_TOKENS, Scanner};
use crate::syntax::tree::Extent;
use crate::term::write::characters::is_curly_quote;

impl Scanner<'_> {
    pub(super) fn flaw_error(&self, flaw: Flaw) -> Diagnostic {
        let extent = self.current.extent;
        let (span, start) = (self.span(extent), extent.start);
        match flaw {
            Flaw::StrayCharacter => {
                let code = extent.of(self.text).chars().next().map_or(0, u32::from);
                let message = format!("the character U+{code:04X} has no meaning here");
                Diagnostic::error("stray-character", message)
                    .label(span, "it may be invisible in an editor")
                    .help("remove it, or put it between quotes")
            }
            Flaw::CurlyQuotes => self.curly_quotes(extent),
            Flaw::UnclosedQuote => self.unclosed_quote(start),
            Flaw::UnclosedComment => {
                Diagnostic::error("unclosed-comment", "this comment is never closed")
                    .label(self.span(Extent { start, end: start + 2 }), "opened here")
                    .help("end it with `*/`")
            }
            Flaw::BadEscape(offset) => {
                let start = start + offset;
                let end = self.text.ceil_char_boundary(start as usize + 2) as u32;
                let escape = Extent { start, end };
                let message = format!("`{}` does not start a valid escape", self.shown(escape));
                Diagnostic::error("bad-escape", message)
                    .label(self.span(escape), "a backslash starts an escape")
                    .help(r"write \\ for a backslash; other escapes are \n, \t, \' and \u00E9")
            }
            Flaw::NoCharacter => Diagnostic::error("bad-number", "a character should follow `0'`")
                .label(span, "the text ends here")
                .help("0'a is the code of the letter a"),
            Flaw::HugeInteger => Diagnostic::error("bad-number", "this whole number is too large")
                .label(span, "does not fit in 64 bits")
                .help(format!(
                    "the largest is {}; beyond it, write a float, such as 1.0e20",
                    i64::MAX
                )),
            Flaw::HugeFloat => Diagnostic::error("bad-number", "this float is too large")
                .label(span, "does not fit in 64 bits")
                .help("the largest is about 1.8e308; infinity is written 1.0Inf"),
            Flaw::TooDeep => {
                let limits = Limits { nesting: self.options.nesting, ..Limits::default() };
                let message = format!("this passes {}", Limit::Nesting.describe(&limits));
                Diagnostic::error("limit", message)
                    .label(span, "one bracket too many")
                    .help(Limit::Nesting.help())
            }
            Flaw::TooLong => {
                let message = format!("one clause cannot have more than {MOST_TOKENS} parts");
                Diagnostic::error("source-too-long", message)
                    .label(
                        self.span(Extent { start: self.start, end: self.start + 1 }),
                        "it starts here",
                    )
                    .help("split it; a table is best written as one fact for each row")
            }
            Flaw::WrongBracket => self.wrong_bracket(),
        }
    }

    fn wrong_bracket(&self) -> Diagnostic {
        let (found, span) = (self.shown(self.current.extent), self.span(self.current.extent));
        let Some(opening) = self.innermost_bracket() else {
            return Diagnostic::error(
                "unmatched-bracket",
                format!("this `{found}` closes nothing"),
            )
            .label(span, "no bracket is open here")
            .help("remove it, or add the bracket that it should close");
        };
        let (opened, wanted) = (opening.of(self.text), closing_of(opening.of(self.text)));
        Diagnostic::error("unmatched-bracket", format!("`{found}` cannot close `{opened}`"))
            .label(span, format!("expected `{wanted}`"))
            .label(self.span(opening), "to close this")
            .help(format!("add `{wanted}` before it, or write `{wanted}` in its place"))
    }

    fn curly_quotes(&self, extent: Extent) -> Diagnostic {
        Diagnostic::error("curly-quotes", "curly quotes cannot enclose text")
            .label(self.span(extent), "a word processor may have changed these quotes")
            .help("use straight quotes: \"text\" for a string, 'Text' for a name")
    }

    /// The error for the quote at `start`, which its line does not close.
    pub(super) fn unclosed_quote(&self, start: u32) -> Diagnostic {
        let line = rest_of_line(self.text, start);
        if let Some((at, quote)) = line.char_indices().rfind(|(_, c)| is_curly_quote(*c)) {
            return self
                .curly_quotes(Extent { start, end: start + (at + quote.len_utf8()) as u32 });
        }
        let quote = Extent { start, end: start + 1 };
        let help = match quote.of(self.text) {
            "'" if self.text[..start as usize].ends_with(char::is_alphabetic) => {
                "write an apostrophe twice in a quoted name, as in 'it''s', or use \"it's\""
                    .to_owned()
            }
            mark => format!("add the closing {mark}"),
        };
        Diagnostic::error("unclosed-quote", "this quote is not closed on its line")
            .label(self.span(quote), "opened here")
            .help(help)
    }
}
