//! The C API. `include/npc.h` is generated from these files, comments included.
//!
//! A pointer that may be null is an `Option` of a reference or a `Box`, which has the same layout,
//! so the exported functions are safe code. What must read raw pointers is in `raw`.

mod builder;
mod characters;
mod event;
mod game;
mod knowledge;
mod outcome;
mod pacing;
mod raw;
mod reasons;
mod snapshot;
mod term;
mod tickets;
mod words;
mod world;

/// The version of the library, such as "0.1.0". The text lasts as long as the process.
#[unsafe(no_mangle)]
pub extern "C" fn npc_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
