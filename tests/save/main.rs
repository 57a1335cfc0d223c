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

use npc::{Event, World};

/// Runs exactly `count` ticks, and gives each event as JSON.
fn ticks(world: &mut World, count: i64) -> Vec<String> {
    (0..count).flat_map(|_| world.tick(&mut (), None)).map(|event| Event::to_json(&event)).collect()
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
