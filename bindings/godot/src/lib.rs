//! The native half of the Godot addon. The nodes that a game uses are in `addon/`, in GDScript,
//! because only GDScript can `await` a game's methods.

mod editor;
mod events;
mod explanation;
mod files;
mod game;
mod output;
mod runtime;
mod term;
mod variants;

use godot::init::{ExtensionLibrary, gdextension};

struct Extension;

// SAFETY: the library keeps to gdext's safe API.
#[gdextension(entry_symbol = npc_init)]
unsafe impl ExtensionLibrary for Extension {}
