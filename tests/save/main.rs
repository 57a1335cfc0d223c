//! Saving, restoring and reloading.

#[path = "../common/mod.rs"]
mod common;

mod continuation;
mod corpus;
mod damage;
mod doubles;
mod extensions;
mod format2;
mod library;
mod loops;
mod moving;
mod non_edits;
mod playback;
mod progress;
mod reload;
mod samples;

use npc::{EventKind, World};

/// Runs exactly `count` ticks, and gives each event as JSON. Notes are left out, as a save does not
/// hold the counts that lead to them.
fn ticks(world: &mut World, count: i64) -> Vec<String> {
    let events = (0..count).flat_map(|_| world.tick(&mut (), None));
    let played = events.filter(|event| !matches!(event.kind, EventKind::Note { .. }));
    played.map(|event| event.to_json()).collect()
}

/// A new world of `script` that has loaded `save`, with nothing to report.
fn restored(script: &str, save: &str) -> World {
    let mut world = common::load(script);
    assert_eq!(common::render(&world.restore(save).unwrap()), "");
    world
}

fn facts(world: &mut World) -> String {
    world
        .facts()
        .unwrap()
        .iter()
        .map(|fact| format!("{fact}. "))
        .collect::<String>()
        .trim_end()
        .into()
}
