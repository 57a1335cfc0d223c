//! Templates, and translations of them.

mod gettext;
mod language;
mod plurals;
mod template;

pub use language::Language;
#[cfg(feature = "tools")]
pub(crate) use language::{ANY_NAME, COMMAND};
pub(crate) use template::{Template, capitalise};

/// What the player is called in a template.
pub(crate) const YOU: &str = "you";
