//! What the line editor does while the user types: completion, colour and bracket matching.

use std::borrow::Cow;

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::Validator;

use super::commands::{self, Argument};
use super::entry::{self, Entry};
use super::scan::{self, Kind};
use crate::render::{Colour, Paint};

/// Longer text is left plain, as it is coloured again at every key.
const LONGEST_COLOURED: usize = 10_000;

/// The names that the world has now.
#[derive(Default)]
pub struct Vocabulary {
    pub npcs: Vec<String>,
    /// Of predicates, actions, scripts, goals and steps.
    pub names: Vec<String>,
}

pub struct Helper {
    pub vocabulary: Vocabulary,
    /// An entry is under way, from earlier lines.
    pub is_continuing: bool,
    paint: Paint,
    /// The line has been entered, and keeps no mark on a bracket.
    is_final: std::cell::Cell<bool>,
}

impl Helper {
    pub fn new(paint: Paint) -> Self {
        let (vocabulary, is_final) = Default::default();
        Helper { vocabulary, is_continuing: false, paint, is_final }
    }

    /// Where the word that ends `before` starts, and what it could become. `None` for a path.
    fn complete_word(&self, before: &str) -> Option<(usize, Vec<String>)> {
        let word_start = before.trim_end_matches(scan::is_name_letter).len();
        let commands = || commands::ALL.iter().map(|command| command.name.to_owned());
        let Vocabulary { npcs, names } = &self.vocabulary;
        let (start, mut words): (_, Vec<_>) = match Entry::of(before) {
            _ if before[..word_start].trim_start() == ":" => (word_start, commands().collect()),
            Entry::Command { name, .. } => {
                let rest = before.trim_start()[1 + name.len()..].trim_start();
                match commands::find(name).map(|command| command.argument) {
                    Ok(Argument::Path) => return None,
                    Ok(Argument::Npc) if scan::split_first(rest).0 == rest => {
                        (before.len() - rest.len(), npcs.clone())
                    }
                    Ok(Argument::Topic) => (word_start, commands().chain(names.clone()).collect()),
                    _ => (word_start, [&names[..], npcs].concat()),
                }
            }
            _ => (word_start, [&names[..], npcs].concat()),
        };
        words.retain(|word| word.starts_with(&before[start..]));
        words.sort();
        words.dedup();
        Some((start, words))
    }

    fn colour(&self, line: &str, cursor: usize) -> String {
        let pairs = scan::bracket_pairs(line);
        let touched = |offset| pairs.iter().find(|pair| pair.contains(&offset));
        let pair = touched(cursor).or_else(|| touched(cursor.checked_sub(1)?));
        let pair = pair.filter(|_| !self.is_final.get());
        let is_declaration = self.is_continuing || entry::is_declaration(line.trim_start());
        let declarations = npc::declarations();
        let is_keyword = |word| {
            declarations
                .iter()
                .any(|(keyword, sections)| *keyword == word || sections.contains(&word))
        };
        let command_end = match entry::is_command(line) {
            true => line.find(' ').unwrap_or(line.len()),
            false => 0,
        };
        let coloured = scan::tokens(line).map(|token| {
            let (text, after) = (&line[token.range.clone()], &line[token.range.end..]);
            let colour = match token.kind {
                _ if token.range.start < command_end => Colour::Magenta,
                _ if pair.is_some_and(|pair| pair.contains(&token.range.start)) => Colour::Reverse,
                Kind::Name if is_declaration && is_keyword(text) && !after.starts_with('(') => {
                    Colour::Magenta
                }
                Kind::Comment => Colour::Faint,
                Kind::Quoted => Colour::Green,
                Kind::Number => Colour::Yellow,
                Kind::Variable => Colour::Cyan,
                _ => return text.to_owned(),
            };
            self.paint.apply(colour, text)
        });
        coloured.collect()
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
        let Some((start, words)) = self.complete_word(&line[..at]) else {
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
        let text = match line.strip_prefix(':').and_then(|name| name.strip_suffix(' ')) {
            // Without colour, advice would look like typed text.
            _ if !self.paint.0 => return None,
            Some(name) => commands::find(name).ok()?.usage,
            None if self.is_continuing && line.is_empty() => "a full stop or an empty line ends it",
            None => return None,
        };
        Some(Advice(text.to_owned()))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let is_coloured = self.paint.0 && line.len() <= LONGEST_COLOURED;
        if is_coloured { self.colour(line, cursor).into() } else { line.into() }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.paint.apply(Colour::Faint, hint).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        self.paint.0 && line.len() <= LONGEST_COLOURED
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_follows_the_place_in_the_line() {
        let mut helper = Helper::new(Paint(false));
        helper.vocabulary.npcs = vec!["guard(1)".into(), "gus".into()];
        helper.vocabulary.names = vec!["guarded".into()];
        let words = |before| helper.complete_word(before).map(|(_, words)| words.join(" "));
        assert_eq!(words(":wh").unwrap(), "why whynot");
        assert_eq!(words(":why gu").unwrap(), "guard(1) gus");
        assert_eq!(words(":why guard(").unwrap(), "guard(1)");
        assert_eq!(words(":whynot gus guard").unwrap(), "guard(1) guarded");
        assert_eq!(words("not(guarde").unwrap(), "guarded");
        assert_eq!(words(":load gu"), None);
    }

    #[test]
    fn the_bracket_by_the_cursor_and_its_partner_are_marked() {
        let coloured = Helper::new(Paint(true)).colour("a(')', [b])", 11);
        assert_eq!(coloured, "a\x1b[7m(\x1b[0m\x1b[32m')'\x1b[0m, [b]\x1b[7m)\x1b[0m");
    }
}
