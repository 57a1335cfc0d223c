//! The syntax.
