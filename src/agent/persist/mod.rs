//! The scheduler's state as records, for saves and reloads.

mod decode;
mod export;
mod import;
