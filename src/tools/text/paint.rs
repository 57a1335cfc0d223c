//! Colour, and text that is safe to show on a terminal.

use std::borrow::Cow;

/// The terminal's own palette, so that text stays legible in any theme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Bold = 1,
    Faint = 2,
    Reverse = 7,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
}

/// Whether one stream takes colour.
#[derive(Clone, Copy)]
pub struct Paint(pub bool);

impl Paint {
    pub fn apply(self, colour: Colour, text: &str) -> String {
        if self.0 { format!("\x1b[{}m{text}\x1b[0m", colour as u8) } else { text.to_owned() }
    }

    /// `text` as a note to the user.
    pub fn note(self, text: &str) -> String {
        format!("{} {}", self.apply(Colour::Cyan, "note:"), printable(text))
    }
}

/// `text` without the control characters by which a script could command the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if text.contains(is_command) {
        text.replace(is_command, "\u{fffd}").into()
    } else {
        text.into()
    }
}
