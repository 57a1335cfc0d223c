//! Errors for two terms in a row, which is what most slips of the pen come to.

use crate::diagnostic::Diagnostic;
use crate::syntax::declaration::Keyword;
use crate::syntax::lexer::{Kind, Lexeme, is_line_end};
use crate::syntax::scanner::{Mode, Scanner};
use crate::syntax::tree::Extent;
use crate::term::write::characters::is_layout;

/// What other languages write, and how to say it here.
const FOREIGN_OPERATORS: &[(&str, &str)] = &[
    ("<=", "write `=<`"),
    ("≤", "write `=<`"),
    ("≥", "write `>=`"),
    ("!", r"for `!=` write `\=`, or `=\=` between numbers"),
    ("<>", r"write `\=`, or `=\=` between numbers"),
    ("/=", r"write `\=`, or `=\=` between numbers"),
    ("≠", r"write `\=`, or `=\=` between numbers"),
    ("===", "write `==`"),
    ("&", "write a comma for `and`"),
    ("&&", "write a comma for `and`"),
    ("and", "write a comma for `and`"),
    ("or", "write `;` for `or`, with brackets around the alternatives"),
    ("<-", "write `:-` between the head and the body of a rule"),
    ("+=", "a variable never changes; name the new value, as in New is Old + 1"),
    ("-=", "a variable never changes; name the new value, as in New is Old - 1"),
    ("–", "write a plain `-`; a word processor may have changed it"),
    ("—", "write a plain `-`; a word processor may have changed it"),
    ("−", "write a plain `-`; a word processor may have changed it"),
    ("，", "write a plain comma"),
    ("。", "write a plain full stop"),
];

impl Scanner<'_> {
    /// The error for a token that follows a whole term and is no operator, and where to read on.
    pub(super) fn missing_operator(&mut self) -> (Diagnostic, Option<u32>) {
        let previous = self.previous.unwrap_or(self.current);
        let word = self.spelling(self.current);
        if word.starts_with('.') && self.innermost_bracket().is_none() {
            let after_stops = self.current.extent.end - word.trim_start_matches('.').len() as u32;
            return (self.crowded_full_stop(), Some(after_stops));
        }
        if self.current.kind == Kind::EndOfText {
            return (self.missing_full_stop(previous), None);
        }
        if let Some(error) =
            self.capitalised_name(previous).or_else(|| self.misplaced_section(previous))
        {
            return (error, None);
        }
        if self.starts_sentence() && self.misspelt_section().is_none() {
            let error = match self.innermost_bracket() {
                Some(_) => self.unclosed_bracket(),
                None => self.missing_full_stop(previous),
            };
            return (error, Some(self.current.extent.start));
        }
        let error = self
            .buried_keyword(previous)
            .or_else(|| self.bad_opening())
            .or_else(|| self.foreign_section())
            .or_else(|| self.misspelt_section())
            .or_else(|| self.bad_operator(previous));
        (error.unwrap_or_else(|| self.missing_comma(previous)), None)
    }

    /// How far the line is indented, if the token at `start` is the first on it.
    pub(super) fn indentation(&self, start: u32) -> Option<usize> {
        let before = &self.text[..start as usize];
        let rest = before.trim_end_matches(|c| is_layout(c) && !is_line_end(c));
        (rest.is_empty() || rest.ends_with(is_line_end))
            .then(|| before[rest.len()..].chars().count())
    }

    /// Whether the layout says that the current token starts the next clause.
    pub(super) fn starts_sentence(&self) -> bool {
        let own = self.indentation(self.start).unwrap_or(0);
        self.mode == Mode::File
            && self.indentation(self.current.extent.start).is_some_and(|depth| depth <= own)
    }

    fn missing_full_stop(&self, last: Lexeme) -> Diagnostic {
        let kind = self.keyword.map_or("clause", Keyword::name);
        Diagnostic::error("missing-full-stop", "missing full stop?")
            .label(self.span(last.extent), format!("the {kind} seems to end here"))
            .help("end every fact, rule and declaration with `.`")
    }

    fn crowded_full_stop(&self) -> Diagnostic {
        Diagnostic::error("missing-full-stop", "this full stop does not end the clause")
            .label(self.span(self.current.extent), "something follows it directly")
            .help("end a clause with one `.`, and a space or a new line after it")
    }

    fn capitalised_name(&self, name: Lexeme) -> Option<Diagnostic> {
        if name.kind != Kind::Variable || !name.opens {
            return None;
        }
        let shown = self.shown(name.extent);
        let mut letters = shown.trim_start_matches('_').chars();
        let lowered: String = letters.next()?.to_lowercase().chain(letters).collect();
        let message = format!("`{shown}` is a variable, so it cannot have arguments");
        Some(
            Diagnostic::error("capitalised-name", message)
                .label(
                    self.span(name.extent),
                    "a word that starts with a capital or `_` is a variable",
                )
                .help(format!(
                    "write `{lowered}`; to call a goal held in a variable, use call({shown}, ...)"
                )),
        )
    }

    /// Something that was meant as an operator.
    fn bad_operator(&mut self, previous: Lexeme) -> Option<Diagnostic> {
        let (word, shown) = (self.spelling(self.current), self.shown(self.current.extent));
        let foreign = FOREIGN_OPERATORS.iter().find(|(name, _)| *name == word);
        let is_symbolic = self.current.kind == Kind::Name
            && !word.starts_with(|c: char| c.is_alphanumeric() || "[{!".contains(c))
            && self.roles(self.current).prefix.is_none();
        let help = match foreign {
            Some((_, help)) if word != "!" || self.text[self.at as usize..].starts_with('=') => {
                (*help).to_owned()
            }
            _ if self.spelling(previous) == "not" => {
                let error = Diagnostic::error("unknown-operator", "`not` is not an operator");
                let label = "a bracket should follow this directly";
                return Some(
                    error.label(self.span(previous.extent), label).help("write not(Goal)"),
                );
            }
            _ if self.roles(previous).infix.is_some() => {
                let before = self.shown(previous.extent);
                let error = Diagnostic::error(
                    "missing-term",
                    format!("something is missing before `{before}`"),
                );
                let help = format!("add it, or remove the `{before}`");
                return Some(
                    error
                        .label(self.span(previous.extent), "this goes between two terms")
                        .help(help),
                );
            }
            _ if is_symbolic => {
                "put a space between two operators, as in X = -1; declare a new one with op/3"
                    .to_owned()
            }
            _ => return None,
        };
        let error = Diagnostic::error("unknown-operator", format!("`{shown}` is not an operator"));
        Some(error.label(self.span(self.current.extent), "this cannot join two terms").help(help))
    }

    fn missing_comma(&self, previous: Lexeme) -> Diagnostic {
        let (before, found) = (self.shown(previous.extent), self.shown(self.current.extent));
        let on_one_line = self.is_on_one_line(previous.extent.end, self.current.extent.start);
        let is_word = |lexeme: Lexeme| matches!(lexeme.kind, Kind::Name | Kind::Variable);
        if on_one_line && is_word(previous) && self.current.kind == Kind::Open('(') {
            let gap = Extent { start: previous.extent.end, end: self.current.extent.end };
            return Diagnostic::error(
                "space-before-bracket",
                format!("there is a space between `{before}` and its bracket"),
            )
            .label(self.span(gap), "the arguments must follow the name directly")
            .help(format!("write `{before}(`"));
        }
        let touches = previous.extent.end == self.current.extent.start;
        let help = match previous.kind {
            Kind::QuotedName if touches => {
                "write an apostrophe twice in a quoted name, as in 'it''s'".to_owned()
            }
            Kind::DoubleQuoted if touches => r#"write \" for a quote inside a string"#.to_owned(),
            Kind::Integer(_) if touches && is_word(self.current) => {
                format!("a name cannot start with a digit unless it is quoted: '{before}{found}'")
            }
            _ if on_one_line
                && is_word(previous)
                && is_word(self.current)
                && !self.current.opens =>
            {
                let (joined, quoted) = (format!("{before}_{found}"), format!("'{before} {found}'"));
                format!("add a comma, or make one name of the two: {joined} or {quoted}")
            }
            _ if self.innermost_bracket().is_some() || self.mode == Mode::Term => {
                "put a comma between them".to_owned()
            }
            _ => "put a comma between them, or a full stop if a new clause starts here".to_owned(),
        };
        Diagnostic::error("missing-comma", format!("missing comma before `{found}`?"))
            .label(self.span(self.current.extent), "nothing joins this")
            .label(self.span(previous.extent), "to what ends here")
            .help(help)
    }
}
