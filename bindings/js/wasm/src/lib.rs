//! The C API as a WebAssembly module, with the two things that JavaScript cannot make for itself:
//! memory for arguments, and pointers to its callbacks.

use std::alloc::Layout;
use std::ffi::{c_char, c_void};

// Its functions are exported along with those below.
extern crate npc_c;

type Opaque = *mut c_void;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn answer(data: Opaque, goal: Opaque, answers: Opaque);
    safe fn start(data: Opaque, ticket: u64, action: Opaque);
    safe fn cancel(data: Opaque, ticket: u64);
    safe fn provides(data: Opaque, name: *const c_char, arity: usize) -> bool;
    safe fn load(data: Opaque, path: *const c_char, file: Opaque) -> bool;
    safe fn panicked(message: *const u8, count: usize);
}

/// `NpcGame` of `npc.h`.
#[repr(C)]
pub struct Game {
    data: usize,
    answer: extern "C" fn(Opaque, Opaque, Opaque),
    start: extern "C" fn(Opaque, u64, Opaque),
    cancel: extern "C" fn(Opaque, u64),
    provides: extern "C" fn(Opaque, *const c_char, usize) -> bool,
}

/// The game whose callbacks are the imports.
#[unsafe(no_mangle)]
pub extern "C" fn npc_wasm_game() -> &'static Game {
    &Game { data: 0, answer, start, cancel, provides }
}

/// The `NpcLoader` that is the import `load`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_wasm_loader() -> extern "C" fn(Opaque, *const c_char, Opaque) -> bool {
    load
}

/// WebAssembly cannot unwind, so a panic is a trap, which has no message. This sends it first.
#[unsafe(no_mangle)]
pub extern "C" fn npc_wasm_report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 8).ok()
}

/// Room for `size` bytes, aligned for any number, or null if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn npc_wasm_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout is never empty.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc(layout) })
}

/// Gives room back.
///
/// # Safety
///
/// `start` is what `npc_wasm_allocate(size)` returned, and is not null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn npc_wasm_release(start: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller promises that it was allocated with this layout.
        unsafe { std::alloc::dealloc(start, layout) }
    }
}
