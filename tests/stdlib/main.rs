//! The standard library: each part's own `test` declarations, a session of play, and random fleets.

#[path = "../common/mod.rs"]
mod common;
mod crowds;
mod fleets;
mod maps;
mod searches;
#[path = "../examples/transcript.rs"]
mod transcript;

use std::path::Path;

/// Checks `tests/stdlib/PART.npc`, and with it the part, and then runs its tests.
fn passes(part: &str) {
    let script = format!("tests/stdlib/{part}.npc");
    transcript::npc(&["check", &script, "--deny-warnings"], "");
    transcript::npc(&["test", &script], "");
}

#[test]
fn rooms() {
    passes("rooms");
}

#[test]
fn knowledge() {
    passes("knowledge");
}

#[test]
fn paths() {
    passes("paths");
}

#[test]
fn grid() {
    passes("grid");
}

#[test]
fn states() {
    passes("states");
}

#[test]
fn drives() {
    passes("drives");
}

#[test]
fn rooms_can_be_played() {
    transcript::matches(Path::new("tests/stdlib/playing.npc"), Path::new("tests/stdlib/playing"));
}

#[test]
fn ten_lines_give_a_witness_to_question() {
    transcript::matches(Path::new("tests/stdlib/witness.npc"), Path::new("tests/stdlib/witness"));
}

#[test]
fn the_parts_load_together() {
    let parts = ["rooms", "knowledge", "paths", "grid", "states", "drives"];
    let script = parts.map(|part| format!(":- use_module(library({part})).\n")).concat();
    assert_eq!(common::check(&script), "");
}
