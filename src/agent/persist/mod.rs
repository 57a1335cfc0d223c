//! The scheduler's state as records, for saves, reloads and further loads.

mod actions;
mod decode;
mod edited;
mod export;
mod headings;
mod import;
mod moving;
mod recast;
pub(crate) mod records;
mod renames;

pub(crate) use actions::ActionTable;
pub(crate) use import::Edited;
