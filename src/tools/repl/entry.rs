//! Gathers typed lines into whole entries, and tells the kinds of entry apart.

use super::scan;
use crate::syntax::{Token, TokenKind, declarations, tokens};
use crate::term::write::characters::continues_word;

#[derive(Debug, PartialEq)]
pub enum Entry<'a> {
    /// `:name rest`.
    Command {
        name: &'a str,
        rest: &'a str,
    },
    /// A rule, a directive or a declaration.
    Definition(&'a str),
    Query(&'a str),
}

impl<'a> Entry<'a> {
    pub fn of(text: &'a str) -> Entry<'a> {
        let text = text.trim();
        if is_command(text) {
            let end = text.find(|letter| !continues_word(letter) && !":?".contains(letter));
            let (name, rest) = text.split_at(end.unwrap_or(text.len()));
            return Entry::Command { name: &name[1..], rest: rest.trim() };
        }
        let is_neck = |token: &Token| matches!(&text[token.range.clone()], ":-" | "-->");
        match text.strip_prefix("?-") {
            Some(goal) => Entry::Query(goal.trim_start()),
            None if is_declaration(text) || scan::outside_brackets(text, is_neck).is_some() => {
                Entry::Definition(text)
            }
            None => Entry::Query(text),
        }
    }
}

pub fn is_command(text: &str) -> bool {
    text.strip_prefix(':')
        .is_some_and(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '?'))
}

/// Whether `text` starts with a keyword, a space and something that can be a head.
pub fn is_declaration(text: &str) -> bool {
    let (first, rest) = scan::split_first(text);
    let is_head = |token: Token| match token.kind {
        TokenKind::Name => !matches!(&rest[token.range], "is" | "mod" | "rem" | "div" | "xor"),
        kind => matches!(kind, TokenKind::Variable | TokenKind::Number | TokenKind::Quoted),
    };
    declarations().iter().any(|(keyword, _)| *keyword == first)
        && tokens(rest).next().is_some_and(is_head)
}

/// What has been typed and not yet run.
#[derive(Default)]
pub struct Pending {
    text: String,
    /// The last line could have ended something, so a long entry is not scanned once for each line.
    may_be_whole: bool,
}

impl Pending {
    pub fn push(&mut self, line: &str) {
        self.may_be_whole |= self.text.is_empty() || line.contains(['.', ')', ']', '}', '/']);
        self.text.push_str(line);
        self.text.push('\n');
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The first whole entry. A clause ends at its full stop, and a command at the end of the line
    /// that closes its brackets.
    pub fn take(&mut self) -> Option<String> {
        if !std::mem::take(&mut self.may_be_whole) {
            return None;
        }
        self.text.drain(..scan::start(&self.text).unwrap_or(self.text.len()));
        let text = &self.text;
        let ends_line = |token: &Token| {
            token.kind == TokenKind::Space && text[token.range.clone()].contains('\n')
        };
        let end = match is_command(text) {
            true => scan::outside_brackets(text, ends_line)?.range.start,
            // One too many, after a query's last answer.
            false if text.trim_end() == ";" => text.len(),
            false => scan::clause_end(text)?,
        };
        self.may_be_whole = true;
        Some(self.text.drain(..end).collect())
    }

    /// All that there is, whole or not.
    pub fn take_rest(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.text)).filter(|text| !text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_told_apart() {
        for text in ["a :- b.", ":- dynamic a/1.", "a --> [].", "npc jim steps nl.", "test \"a\"."]
        {
            assert_eq!(Entry::of(text), Entry::Definition(text));
        }
        for text in ["at(a, b).", "assert((a :- b)).", "goal(X).", "npc = X.", "goal is 1."] {
            assert_eq!(Entry::of(text), Entry::Query(text));
        }
        assert_eq!(Entry::of(":tick 3"), Entry::Command { name: "tick", rest: "3" });
    }

    #[test]
    fn lines_are_gathered_and_split() {
        let (mut pending, mut entries) = (Pending::default(), Vec::new());
        for line in ["% note", "a,", "  b. c. % done", ":run jim [a,", "b]", "", ":tick"] {
            pending.push(line);
            entries.extend(std::iter::from_fn(|| pending.take()));
        }
        assert_eq!(entries, ["a,\n  b.", "c.", ":run jim [a,\nb]", ":tick"]);
        assert!(pending.is_empty());
    }
}
