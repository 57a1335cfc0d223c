//! A stretch of source text.

/// A range of bytes in one of a world's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    /// The index of the source.
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of a term that no source holds, such as one that a host built.
    pub const NOWHERE: Span = Span { source: u32::MAX, start: 0, end: 0 };

    pub fn contains(self, inner: Span) -> bool {
        self.source == inner.source && self.start <= inner.start && inner.end <= self.end
    }

    /// This span, unless it is nowhere.
    pub fn known(self) -> Option<Span> {
        (self.source != u32::MAX).then_some(self)
    }
}
