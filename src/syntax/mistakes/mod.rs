//! Syntax errors in human words, and where to read on after each.
//!
//! The grammar only says at which token it stopped. What the writer meant is guessed from that
//! token, the one before it, the open brackets and the layout.

mod declarations;
mod flaws;
mod gaps;

use lalrpop_util::ParseError;

use super::lexer::{Flaw, Kind, Lexeme, lex, rest_of_line};
use super::precedence::Misfit;
use super::scanner::{Mode, Scanner, Token};
use super::tree::Extent;
use crate::diagnostic::{Diagnostic, Span, clip};

/// The most bytes that are read a second time after a quote that was left open. Without a bound,
/// many such quotes would take quadratic time.
const LONGEST_REWIND: u32 = 1 << 16;

/// The errors of the sentence that `scanner` stopped in, and the offset at which the next starts.
pub(super) fn explain(
    scanner: &mut Scanner,
    error: Option<ParseError<u32, Token, Misfit>>,
) -> (Vec<Diagnostic>, u32) {
    let is_empty = scanner.count == 1 && scanner.current.kind == Kind::EndOfText;
    let mut errors: Vec<_> =
        scanner.foreign_comment.map(|mark| scanner.comment(mark)).into_iter().collect();
    let Some(error) = error.filter(|_| !is_empty || errors.is_empty()) else {
        return (errors, scanner.at);
    };
    let (error, resume) = match error {
        ParseError::User { error } => (scanner.misfit(error), None),
        _ => scanner.unexpected(),
    };
    errors.push(error);
    (errors, resume.unwrap_or_else(|| scanner.skip_sentence()))
}

pub(super) fn too_many(count: usize, next: Span) -> Diagnostic {
    Diagnostic::error("too-many-errors", format!("stopped after {count} syntax errors"))
        .label(next, "the file is not read from here on")
        .help("mend the errors above, and check that this file is a script")
}

pub(super) fn too_long() -> Diagnostic {
    Diagnostic::error("source-too-long", "one file cannot hold 2 GiB of text or more")
        .help("split it into several")
}

pub(super) fn second_term(next: Span) -> Diagnostic {
    Diagnostic::error("unexpected-text", "there is more after the full stop")
        .label(next, "only one term is read")
        .help("join goals with a comma")
}

impl<'a> Scanner<'a> {
    fn span(&self, extent: Extent) -> Span {
        extent.within(self.source)
    }

    /// The text at `extent`, short enough for a message.
    fn shown(&self, extent: Extent) -> String {
        clip(rest_of_line(extent.of(self.text), 0), 40).into_owned()
    }

    fn spelling(&self, lexeme: Lexeme) -> &'a str {
        lexeme.extent.of(self.text)
    }

    fn is_on_one_line(&self, start: u32, end: u32) -> bool {
        !self.text[start as usize..end as usize].contains(['\n', '\r'])
    }

    /// Reads on to the full stop, and gives the offset after it.
    fn skip_sentence(&mut self) -> u32 {
        self.long_quotation = None;
        while self.next().is_some() {
            // After a mistake, it is more likely a stray quote than a text of several lines.
            if let Some(quotation) = self.long_quotation
                && quotation.end - quotation.start <= LONGEST_REWIND
            {
                return self.skip_line(quotation.start);
            }
        }
        self.at
    }

    /// Where to read on when the line that holds `from` cannot be cut into tokens.
    fn skip_line(&self, from: u32) -> u32 {
        let line = rest_of_line(self.text, from);
        let mut at = from + line.len() as u32;
        if line.trim_end().ends_with('.') {
            return at;
        }
        loop {
            let Lexeme { kind, extent, .. } = lex(self.text, at);
            at = extent.end;
            if matches!(kind, Kind::FullStop | Kind::EndOfText) {
                return at;
            }
        }
    }

    /// The error for the current token, and where to read on, unless that is the next full stop.
    fn unexpected(&mut self) -> (Diagnostic, Option<u32>) {
        let Lexeme { kind, extent, .. } = self.current;
        if let Some(mark) = self.division
            && self.looks_like_comment(mark)
        {
            return (self.comment(mark), Some(self.skip_line(mark.start)));
        }
        // A quote left open swallows text up to the next quote, and the error shows after that.
        let is_open = |quotation: &Extent| {
            self.is_on_one_line(quotation.end.min(extent.start), extent.start)
                && extent.end - quotation.start <= LONGEST_REWIND
        };
        let unclosed = (kind == Kind::Flaw(Flaw::UnclosedQuote)).then_some(extent);
        if let Some(quotation) = self.long_quotation.filter(is_open).or(unclosed) {
            return (self.unclosed_quote(quotation.start), Some(self.skip_line(quotation.start)));
        }
        match kind {
            Kind::Flaw(flaw) => (self.flaw_error(flaw), None),
            Kind::FullStop | Kind::EndOfText if !self.brackets.is_empty() => {
                (self.unclosed_bracket(), None)
            }
            _ if self.was_after_operand => self.missing_operator(),
            _ => (self.missing_term(), None),
        }
    }

    /// Whether the words after the `//` at `mark` are what the grammar stopped at.
    fn looks_like_comment(&self, mark: Extent) -> bool {
        let is_word = matches!(self.current.kind, Kind::Name | Kind::Variable | Kind::QuotedName);
        let after = &self.text[mark.end as usize..self.current.extent.start.max(mark.end) as usize];
        let is_prose = after.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '\t' | ','));
        is_prose && (is_word || self.current.kind == Kind::Flaw(Flaw::UnclosedQuote))
    }

    fn comment(&self, mark: Extent) -> Diagnostic {
        let opening = if mark.of(self.text).starts_with('#') { "#" } else { "//" };
        Diagnostic::error("foreign-comment", format!("`{opening}` does not start a comment"))
            .label(self.span(mark), "this is read as code")
            .help("start a comment with `%`, or put it between `/*` and `*/`")
    }

    fn unclosed_bracket(&self) -> Diagnostic {
        let opening = self.innermost_bracket().unwrap_or(self.current.extent);
        let closing = closing_of(opening.of(self.text));
        let error = Diagnostic::error("unclosed-bracket", "this bracket is never closed")
            .label(self.span(opening), "opened here")
            .help(format!("add the missing `{closing}`"));
        match self.current.kind {
            Kind::EndOfText => error,
            _ => error.label(self.span(self.current.extent), "still open here"),
        }
    }

    fn innermost_bracket(&self) -> Option<Extent> {
        // The current token may have opened one of its own.
        let start = *self.brackets.iter().rfind(|at| **at < self.current.extent.start)?;
        Some(Extent { start, end: start + 1 })
    }

    fn missing_term(&self) -> Diagnostic {
        let (found, span) = (self.shown(self.current.extent), self.span(self.current.extent));
        let error = |message: String| Diagnostic::error("missing-term", message);
        let Some(previous) = self.previous else {
            return match self.current.kind {
                Kind::EndOfText => error("there is nothing to read".into())
                    .help("write a term, such as at(jim, Where)"),
                _ => error(format!("nothing comes before this `{found}`"))
                    .label(span, "a clause cannot start here")
                    .help(
                        "remove it; if it belongs to the clause above, remove that one's full stop",
                    ),
            };
        };
        let before = self.shown(previous.extent);
        if previous.opens && self.current.kind == Kind::Close(')') {
            return Diagnostic::error("empty-arguments", "these brackets are empty")
                .label(self.span(previous.extent.to(self.current.extent)), "no arguments")
                .help(format!("a name without arguments has no brackets: write `{before}`"));
        }
        let help = match previous.kind {
            Kind::Comma => "remove the comma, or add what should follow it".to_owned(),
            Kind::Open(_) => "add a term, or remove what has no use".to_owned(),
            _ if previous.opens => "add the first argument, or remove the comma".to_owned(),
            _ => format!("add what should follow it, or remove the `{before}`"),
        };
        let before = if previous.opens { format!("{before}(") } else { before };
        error(format!("something is missing after `{before}`"))
            .label(self.span(previous.extent), "a term should follow this")
            .help(help)
    }

    fn misfit(&self, misfit: Misfit) -> Diagnostic {
        let (outer, inner) = match misfit {
            Misfit::Clash { outer, inner } => (outer, inner),
            Misfit::AfterTail(mark) => {
                return Diagnostic::error("list-tail", "a list has only one term after its `|`")
                    .label(self.span(mark), "the list should end here")
                    .help("put the items first and the rest last, as in [First, Second | Rest]");
            }
        };
        let (outer_name, inner_name) = (self.shown(outer), self.shown(inner));
        let help = match (outer_name.as_str(), inner_name.as_str()) {
            (":-" | "-->", ":-" | "-->") if self.mode == Mode::File => {
                "if these are two clauses, end the first with a full stop".to_owned()
            }
            ("<" | ">" | "=<" | ">=", "<" | ">" | "=<" | ">=") => {
                "compare two at a time, as in 0 < X, X < 9".to_owned()
            }
            (_, "table" | "public" | "dynamic" | "volatile") => {
                format!("`{inner_name}` is an operator; to use it as a name, write ({inner_name})")
            }
            _ => format!("put brackets around the part with `{inner_name}`"),
        };
        let message =
            format!("`{outer_name}` and `{inner_name}` cannot be combined without brackets");
        Diagnostic::error("operator-clash", message)
            .label(self.span(inner), "this does not bind more tightly")
            .label(self.span(outer), "than this")
            .help(help)
    }
}

fn closing_of(opening: &str) -> char {
    match opening {
        "[" => ']',
        "{" => '}',
        _ => ')',
    }
}
