//! Sources, places in them, and the one type that says what went wrong.

mod span;

pub(crate) use span::Span;
