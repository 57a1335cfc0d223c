//! Joins the REPL's hints to the line editor, and completes the names of files.

use std::borrow::Cow;

use npc::tools::Hints;
use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::Validator;

use crate::text::{Colour, Paint};

/// Longer text is left plain, as it is coloured again at every key.
const LONGEST_COLOURED: usize = 10_000;

pub struct Helper {
    /// For the line that is being typed.
    pub hints: Option<Hints>,
    paint: Paint,
    /// The line has been entered, and keeps no mark on a bracket.
    is_final: std::cell::Cell<bool>,
}

impl Helper {
    pub fn new(paint: Paint) -> Self {
        Helper { hints: None, paint, is_final: Default::default() }
    }
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let Some((start, words)) =
            self.hints.as_ref().and_then(|hints| hints.complete(&line[..at]))
        else {
            return FilenameCompleter::new().complete_path(line, at);
        };
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// Advice that the right arrow does not insert.
pub struct Advice(String);

impl rustyline::hint::Hint for Advice {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Advice;

    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Advice> {
        // Without colour, advice would look like typed text.
        let hints = self.hints.as_ref().filter(|_| self.paint.0)?;
        Some(Advice(hints.advice(line)?.to_owned()))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let is_coloured = self.paint.0 && line.len() <= LONGEST_COLOURED;
        match self.hints.as_ref().filter(|_| is_coloured) {
            Some(hints) => hints.colour(line, (!self.is_final.get()).then_some(cursor)).into(),
            None => line.into(),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.paint.apply(Colour::Faint, hint).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        self.paint.0 && line.len() <= LONGEST_COLOURED
    }
}
