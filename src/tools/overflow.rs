//! Holding back a story that is too long to read at a prompt, for `:more` to show.

use std::collections::VecDeque;

use super::screen::Screen;
use super::text::count;
use crate::term::Term;

/// One command shows this many lines as they come, and this many of its last.
const FIRST_LINES: usize = 60;
const LAST_LINES: usize = 20;
/// Beyond this much text the oldest is dropped, as a command may run for ever.
const MOST_BYTES: usize = 8 << 20;

/// A part of the story.
pub(super) struct Passage {
    pub npc: Option<Term>,
    pub text: String,
    /// It is a whole line, whatever was printed before it.
    pub is_line: bool,
}

impl Passage {
    pub fn show(&self, screen: &mut Screen) {
        if self.is_line { screen.line(&self.text) } else { screen.host.print(&self.text) }
    }

    /// About how much memory it takes.
    fn bytes(&self) -> usize {
        64 + self.text.len()
    }

    fn lines(&self) -> usize {
        usize::from(self.is_line) + self.text.matches('\n').count()
    }
}

/// The story of one command.
#[derive(Default)]
pub(super) struct Overflow {
    shown_lines: usize,
    held: VecDeque<Passage>,
    held_bytes: usize,
    dropped_lines: usize,
}

impl Overflow {
    pub fn show_or_hold(&mut self, passage: Passage, screen: &mut Screen) {
        if self.shown_lines < FIRST_LINES {
            self.shown_lines += passage.lines();
            return passage.show(screen);
        }
        self.held_bytes += passage.bytes();
        self.held.push_back(passage);
        while self.held_bytes > MOST_BYTES
            && let Some(oldest) = self.held.pop_front()
        {
            self.held_bytes -= oldest.bytes();
            self.dropped_lines += oldest.lines();
        }
    }

    /// Says how much is left out, and shows the last lines.
    pub fn finish(&mut self, screen: &mut Screen) {
        let mut lines = 0;
        let is_last = |passage: &&Passage| {
            lines += passage.lines();
            lines <= LAST_LINES
        };
        let start = self.held.len() - self.held.iter().rev().take_while(is_last).count();
        if start > 0 || self.dropped_lines > 0 {
            let kept: usize = self.held.range(..start).map(Passage::lines).sum();
            let left_out = count(kept + self.dropped_lines, "line");
            screen.note(&format!("{left_out} left out here; see :more, or :more Npc"));
        }
        self.held.range(start..).for_each(|passage| passage.show(screen));
    }

    /// Shows what was held back, or one NPC's part in it.
    pub fn show_held(&self, npc: Option<&Term>, screen: &mut Screen) {
        if self.dropped_lines > 0 {
            let dropped = count(self.dropped_lines, "line");
            screen.note(&format!("{dropped} before these could not be kept; a pipe gets them all"));
        }
        let mut passages =
            self.held.iter().filter(|own| npc.is_none() || own.npc.as_ref() == npc).peekable();
        if passages.peek().is_none() {
            screen.note("no such lines were left out");
        }
        for passage in passages {
            if screen.host.is_interrupted() {
                break;
            }
            passage.show(screen);
        }
    }
}
