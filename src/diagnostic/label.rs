//! A place in a source, with a few words about it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::sources::Source;

/// A stretch of a source file, with a few words about it. It displays as `file:line:column`.
///
/// ```
/// let errors = npc::World::from_source("inn.npc", "open.\nat(brass key).").unwrap_err();
/// let label = &errors[0].labels()[0];
/// assert_eq!(label.to_string(), "inn.npc:2:10");
/// assert_eq!(&label.text()[label.range()], "key");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Label {
    pub(super) source: Arc<Source>,
    pub(super) range: Range<usize>,
    pub(super) message: String,
}

impl Label {
    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The whole text of the file.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The bytes of [`Label::text`] that are meant. Both ends lie between characters.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_of(self.range.start).0
    }

    /// The character of that line at which it starts, counted from 1.
    pub fn column(&self) -> usize {
        let (_, line_start) = self.source.line_of(self.range.start);
        self.text()[line_start..self.range.start].chars().count() + 1
    }

    /// The line on which it starts, without its line end.
    pub fn line_text(&self) -> &str {
        let (_, line_start) = self.source.line_of(self.range.start);
        self.text()[line_start..].split(['\n', '\r']).next().unwrap_or_default()
    }

    /// What there is to say about the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line(), self.column())
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}: {}", self.message)
    }
}
