//! Errors for keywords and section words that are misspelt or out of place.

use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::declaration::{Keyword, Section};
use crate::syntax::lexer::{Kind, Lexeme, lex};
use crate::syntax::scanner::{Mode, Scanner};

/// How many lexemes after an unknown first word are searched for a section word.
const LONGEST_HEAD: usize = 40;

impl Scanner<'_> {
    /// A keyword that starts a line, in a clause that has not ended.
    pub(super) fn buried_keyword(&self, word: Lexeme) -> Option<Diagnostic> {
        let keyword = Keyword::named(self.spelling(word)).filter(|_| self.count > 2)?.name();
        self.indentation(word.extent.start)?;
        let message = format!("this {keyword} starts inside the clause above");
        let help = "end that clause with a full stop, and not with a comma";
        let error = Diagnostic::error("bad-declaration", message).help(help);
        Some(error.label(self.span(word.extent), "the clause above has not ended"))
    }

    /// A first word that was meant to open a declaration, and does not.
    pub(super) fn bad_opening(&self) -> Option<Diagnostic> {
        if self.mode == Mode::Term || self.keyword.is_some() {
            return None;
        }
        let first = lex(self.text, self.start).extent;
        let (word, is_second) = (self.shown(first), self.count == 2);
        if let Some(keyword) = Keyword::named(&word)
            && (is_second || keyword.section(self.spelling(self.current)).is_some())
        {
            let message = format!("this is not read as a declaration of `{word}`");
            let label = "a space and then a name should follow this";
            let help = "the head cannot start with a bracket; \
                quote a name that is an operator, as in 'mod'";
            let error = Diagnostic::error("bad-declaration", message);
            return Some(error.label(self.span(first), label).help(help));
        }
        let keywords: Vec<_> = Keyword::ALL.iter().map(|keyword| keyword.name()).collect();
        let help = match nearest(&word, keywords.iter().copied()) {
            _ if !is_second => return None,
            Some(meant) => format!("did you mean `{meant}`?"),
            None if self.section_follows() => {
                format!("a declaration starts with one of: {}", keywords.join(", "))
            }
            None => return None,
        };
        let error = Diagnostic::error("unknown-keyword", format!("`{word}` is not a keyword"));
        Some(error.label(self.span(first), "this does not start a declaration").help(help))
    }

    fn section_follows(&self) -> bool {
        std::iter::successors(Some(self.current), |last| Some(lex(self.text, last.extent.end)))
            .take_while(|lexeme| !matches!(lexeme.kind, Kind::FullStop | Kind::EndOfText))
            .take(LONGEST_HEAD)
            .any(|lexeme| Section::named(self.spelling(lexeme)).is_some())
    }

    /// A section word that was read as an atom, as no operand ended before it.
    pub(super) fn misplaced_section(&self, word: Lexeme) -> Option<Diagnostic> {
        let name = Section::named(self.spelling(word))?.name();
        let before = self.text[..word.extent.start as usize].trim_end();
        let (label, help) = if self.count == 2 && self.mode == Mode::File {
            (
                "this is outside any declaration",
                "if a declaration is above, remove the full stop that ends it too early",
            )
        } else if self.keyword?.section(name).is_none() || self.starts_sentence() {
            return None;
        } else if before.ends_with(',') {
            ("a comma comes before this", "remove the comma: nothing stands between sections")
        } else {
            (
                "what comes before this is not complete",
                "add the name or the term that is missing before it",
            )
        };
        let error =
            Diagnostic::error("misplaced-section", format!("`{name}` cannot start a section here"));
        Some(error.label(self.span(word.extent), label).help(help))
    }

    /// A real section word that this declaration cannot have, or not inside brackets.
    pub(super) fn foreign_section(&self) -> Option<Diagnostic> {
        let (keyword, word) = (self.keyword?, self.spelling(self.current));
        Section::named(word)?;
        if self.innermost_bracket().is_some() {
            return keyword.section(word).map(|_| self.unclosed_bracket());
        }
        // `on(A, B)` is more likely a condition that lacks its comma.
        (!self.current.opens).then(|| self.unknown_section(keyword, None))
    }

    pub(super) fn misspelt_section(&self) -> Option<Diagnostic> {
        let (keyword, word) = (self.keyword?, self.spelling(self.current));
        let is_word =
            matches!(self.current.kind, Kind::Name | Kind::Variable) && !self.current.opens;
        if !is_word || Keyword::named(word).is_some() || self.innermost_bracket().is_some() {
            return None;
        }
        let meant = nearest(word, keyword.section_names());
        // Any word that has a term after it stands where a section word would.
        let next = lex(self.text, self.current.extent.end);
        let heads_term = word.starts_with(char::is_alphabetic)
            && self.spelling(next).starts_with(|c: char| c.is_alphanumeric() || "\"'[".contains(c))
            && self.section(next).is_none()
            && !matches!(word, "and" | "or" | "not")
            && self.current.kind == Kind::Name
            && !self.starts_sentence();
        (meant.is_some() || heads_term).then(|| self.unknown_section(keyword, meant))
    }

    fn unknown_section(&self, keyword: Keyword, meant: Option<&str>) -> Diagnostic {
        let names = keyword.section_names();
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("its sections are: {}", names.join(", ")),
        };
        let message =
            format!("`{}` has no section `{}`", keyword.name(), self.shown(self.current.extent));
        Diagnostic::error("unknown-section", message)
            .label(
                self.span(self.current.extent),
                "a section word, a comma or a full stop should be here",
            )
            .help(help)
    }
}
