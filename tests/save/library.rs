//! A change to the standard library is no edit to the scripts that use it.

use std::fs;

use npc::{EventKind, World};
use serde_json::Value;

use crate::common::{answers, render, run_ticks};

const SCRIPT: &str = include_str!("library/travel.npc");

fn seeded(script: &str, seed: u64) -> World {
    World::builder().source("travel.npc", script).seed(seed).build().unwrap()
}

/// Under another seed, so that whatever is drawn again shows.
fn opened(save: &str) -> World {
    let mut world = seeded(SCRIPT, 99);
    assert_eq!(render(&world.restore(save).unwrap()), "");
    world
}

/// What `npc run --actions` would print from here on.
fn rest_of_run(world: &mut World) -> String {
    let line = |event: npc::Event| match event.kind {
        EventKind::ActionDone { action, .. } => format!("{}: {action}\n", event.tick),
        EventKind::Output { text, .. } => text,
        EventKind::Error { error, .. } => panic!("{error}"),
        _ => String::new(),
    };
    run_ticks(world, 200).into_iter().map(line).collect()
}

/// What the release printed after `tick`.
fn released_run_after(tick: i64) -> String {
    let is_past = |line: &&str| {
        line.split_once(':').is_none_or(|(number, _)| number.parse::<i64>().unwrap() <= tick)
    };
    let lines = include_str!("library/travel.out").lines().skip_while(is_past);
    lines.map(|line| format!("{line}\n")).collect()
}

fn released_save(tick: i64) -> String {
    fs::read_to_string(format!("tests/save/library/travel-{tick}.json")).unwrap()
}

/// A save of the present format, as a version with another standard library would have written it.
fn from_another_library(world: &mut World, change: impl FnOnce(&mut Value)) -> String {
    let mut file: Value = serde_json::from_str(&world.save().unwrap()).unwrap();
    file.as_object_mut().unwrap().remove("checksum");
    assert!(file["world"]["scripts"]["library"].is_string());
    file["world"]["scripts"]["library"] = 1.into();
    change(&mut file["world"]);
    file.to_string()
}

#[test]
fn a_released_save_goes_on_from_the_middle_of_a_journey() {
    for tick in [1, 6, 11] {
        let mut world = opened(&released_save(tick));
        assert_eq!(rest_of_run(&mut world), released_run_after(tick), "from tick {tick}");
    }
}

#[test]
fn a_save_of_the_present_format_outlasts_a_change_to_the_library() {
    let mut world = seeded(SCRIPT, 7);
    run_ticks(&mut world, 6);
    let mut world = opened(&from_another_library(&mut world, |_| {}));
    assert_eq!(rest_of_run(&mut world), released_run_after(6));
}

#[test]
fn the_authors_digests_leave_the_library_out() {
    let digests = |part: &str| {
        let script = format!("a. npc b. action c(_). :- use_module(library({part})).");
        let file: Value = serde_json::from_str(&seeded(&script, 0).save().unwrap()).unwrap();
        ["npcs", "declarations", "library"].map(|key| file["world"]["scripts"][key].clone())
    };
    let (grid, rooms) = (digests("grid"), digests("rooms"));
    assert_eq!(grid[..2], rooms[..2]);
    assert_ne!(grid[2], rooms[2]);
}

#[test]
fn an_edit_by_the_author_still_counts_in_a_released_save() {
    let mut world = seeded(&format!("{SCRIPT}purse(bank, 5)."), 7);
    assert_eq!(render(&world.restore(&released_save(6)).unwrap()), "");
    assert_eq!(answers(&mut world, "purse(bank, Coins)"), ["Coins = 5"]);
}

#[test]
fn the_librarys_fixed_facts_come_from_the_present_library() {
    let mut world = seeded(SCRIPT, 7);
    let before = world.facts().unwrap();
    let save = from_another_library(&mut world, |world| {
        let predicates = world["predicates"].as_array_mut().unwrap().iter_mut();
        let fixed = predicates.filter(|predicate| predicate["dynamic"].is_null());
        let emptied = fixed.filter_map(|predicate| predicate.as_object_mut()?.remove("clauses"));
        assert!(emptied.count() > 0);
    });
    assert_eq!(opened(&save).facts().unwrap(), before);
}
