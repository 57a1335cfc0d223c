//! What a line editor shows while the user types: completion, colour and bracket matching.

use super::commands::{self, Argument};
use super::entry::{self, Entry};
use super::scan;
use super::vocabulary::Vocabulary;
use crate::syntax::{TokenKind, declarations, tokens};
use crate::term::write::characters::continues_word;
use crate::tools::text::{Colour, Paint};

/// Completion, colour and advice for one line of a [`Repl`](super::Repl). It does not borrow the
/// world, so a line editor can keep it.
///
/// ```
/// let mut world = npc::World::from_source("inn.npc", "npc baker.")?;
/// let repl = npc::tools::Repl::start(&mut world, &Default::default(), &mut String::new());
/// let hints = repl.hints(&world);
/// assert_eq!(hints.complete(":why ba"), Some((5, vec!["baker".to_owned()])));
/// assert_eq!(hints.advice(":why "), Some("Npc"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct Hints {
    vocabulary: Vocabulary,
    /// An entry is under way, from earlier lines.
    is_continuing: bool,
    paint: Paint,
}

impl Hints {
    pub(super) fn new(vocabulary: Vocabulary, is_continuing: bool, paint: Paint) -> Self {
        Hints { vocabulary, is_continuing, paint }
    }

    /// Given the text `before` the cursor: the byte where its last word starts, and what that word
    /// could become. It is `None` where the name of a file belongs.
    pub fn complete(&self, before: &str) -> Option<(usize, Vec<String>)> {
        let word_start = before.trim_end_matches(continues_word).len();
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

    /// What to type next, to show after `line`.
    pub fn advice(&self, line: &str) -> Option<&str> {
        match line.strip_prefix(':').and_then(|name| name.strip_suffix(' ')) {
            Some(name) => Some(commands::find(name).ok()?.usage),
            None if self.is_continuing && line.is_empty() => {
                Some("a full stop or an empty line ends it")
            }
            None => None,
        }
    }

    /// `line` with a terminal's colour codes, if the REPL prints in colour. A bracket by the byte
    /// `cursor` is marked, and so is its partner.
    pub fn colour(&self, line: &str, cursor: Option<usize>) -> String {
        let pairs = scan::bracket_pairs(line);
        let touched = |offset| pairs.iter().find(|pair| pair.contains(&offset));
        let pair = cursor.and_then(|at| touched(at).or_else(|| touched(at.checked_sub(1)?)));
        let is_declaration = self.is_continuing || entry::is_declaration(line.trim_start());
        let declarations = declarations();
        let is_keyword = |word| {
            declarations
                .iter()
                .any(|(keyword, sections)| *keyword == word || sections.contains(&word))
        };
        let command_end = match entry::is_command(line) {
            true => line.find(' ').unwrap_or(line.len()),
            false => 0,
        };
        let coloured = tokens(line).map(|token| {
            let (text, after) = (&line[token.range.clone()], &line[token.range.end..]);
            let colour = match token.kind {
                _ if token.range.start < command_end => Colour::Magenta,
                _ if pair.is_some_and(|pair| pair.contains(&token.range.start)) => Colour::Reverse,
                TokenKind::Name
                    if is_declaration && is_keyword(text) && !after.starts_with('(') =>
                {
                    Colour::Magenta
                }
                TokenKind::Comment => Colour::Faint,
                TokenKind::Quoted => Colour::Green,
                TokenKind::Number => Colour::Yellow,
                TokenKind::Variable => Colour::Cyan,
                _ => return text.to_owned(),
            };
            self.paint.apply(colour, text)
        });
        coloured.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_follows_the_place_in_the_line() {
        let (npcs, names) = (vec!["guard(1)".into(), "gus".into()], vec!["guarded".into()]);
        let hints = Hints::new(Vocabulary { npcs, names }, false, Paint(false));
        let words = |before| hints.complete(before).map(|(_, words)| words.join(" "));
        assert_eq!(words(":wh").unwrap(), "why whynot");
        assert_eq!(words(":why gu").unwrap(), "guard(1) gus");
        assert_eq!(words(":why guard(").unwrap(), "guard(1)");
        assert_eq!(words(":whynot gus guard").unwrap(), "guard(1) guarded");
        assert_eq!(words("not(guarde").unwrap(), "guarded");
        assert_eq!(words(":load gu"), None);
    }

    #[test]
    fn the_bracket_by_the_cursor_and_its_partner_are_marked() {
        let coloured =
            Hints::new(Vocabulary::default(), false, Paint(true)).colour("a(')', [b])", Some(11));
        assert_eq!(coloured, "a\x1b[7m(\x1b[0m\x1b[32m')'\x1b[0m, [b]\x1b[7m)\x1b[0m");
    }
}
