//! The predicates that are written in Prolog, and the reference to all that is built in.
//!
//! The sources hold plain clauses, with no directives or grammar rules. A name that starts with
//! `$` is a helper. Each predicate picks its clause by the first argument or by if-then-else, so
//! that its last answer leaves no choice point.

mod clauses;
mod reference;

pub(super) use clauses::{Clauses, skim};
pub use reference::Reference;

pub(super) const SOURCES: &[&str] = &[
    include_str!("../control.pl"),
    include_str!("apply.pl"),
    include_str!("basics.pl"),
    include_str!("collections.pl"),
    include_str!("lists.pl"),
    include_str!("paths.pl"),
    include_str!("quantities.pl"),
    include_str!("solutions.pl"),
    include_str!("system.pl"),
    include_str!("text.pl"),
];
