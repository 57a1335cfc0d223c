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
mod raw;
mod term;
mod world;
