//! The predicates that are written in Prolog, and the reference to all that is built in.
//!
//! The sources hold plain clauses, with no directives or grammar rules. A name that starts with
//! `$` is a helper. Each predicate picks its clause by the first argument or by if-then-else, so
//! that its last answer leaves no choice point.

mod reference;

pub use reference::Reference;

/// The name and text of each source.
pub(super) const SOURCES: &[(&str, &str)] = &[
    ("apply.pl", include_str!("apply.pl")),
    ("basics.pl", include_str!("basics.pl")),
    ("collections.pl", include_str!("collections.pl")),
    ("lists.pl", include_str!("lists.pl")),
    ("solutions.pl", include_str!("solutions.pl")),
    ("system.pl", include_str!("system.pl")),
    ("text.pl", include_str!("text.pl")),
];
