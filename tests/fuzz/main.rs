//! Quick, seeded runs of the fuzz targets, and inputs that have found faults or guard against
//! known ones.

#[path = "../common/mod.rs"]
mod common;
mod mutation;
mod targets;

use std::fs;
use std::panic::catch_unwind;

use mutation::{Dictionary, Random};
use rand::SeedableRng;

fn read(folder: &str, extension: &str) -> Vec<String> {
    let read = |path| fs::read_to_string(path).unwrap();
    common::files(folder, extension).into_iter().map(read).collect()
}

fn scripts() -> Vec<String> {
    read("tests/scenarios", "npc")
}

/// Gives the target each seed in turn, with one to three changes.
fn fuzz(name: &str, seeds: &[String], rounds: u64) {
    let target = targets::named(name);
    for (round, seed) in (0..rounds).zip(seeds.iter().cycle()) {
        let random = &mut Random::seed_from_u64(round);
        let input = (0..=round % 3).fold(seed.clone(), |text, _| (target.mutator)(&text, random));
        assert!(catch_unwind(|| (target.check)(input.as_bytes())).is_ok(), "{input}");
    }
}

#[test]
fn parse() {
    fuzz("parse", &scripts(), 1_000);
}

#[test]
fn run() {
    fuzz("run", &scripts(), 600);
}

#[test]
fn restore() {
    let with_save = |script: String| {
        let mut world = common::load(&script);
        common::run_ticks(&mut world, 2);
        format!("{script}\0{}", world.save().unwrap())
    };
    fuzz("restore", &scripts().into_iter().map(with_save).collect::<Vec<_>>(), 600);
}

#[test]
fn sheet() {
    fuzz("sheet", &read("tests/fuzz/seeds", "sheet"), 600);
}

#[test]
fn language() {
    fuzz("language", &read("tests/fuzz/seeds", "language"), 100);
}

#[test]
fn inspector() {
    fuzz("inspector", &read("tests/fuzz/seeds", "inspector"), 60);
}

#[test]
fn findings_stay_fixed() {
    for target in targets::ALL {
        for path in common::files("tests/fuzz/findings", target.name) {
            let input = fs::read(&path).unwrap();
            assert!(catch_unwind(|| (target.check)(&input)).is_ok(), "{}", path.display());
        }
    }
}

#[test]
fn the_dictionary_has_every_declaration_section_step_and_library() {
    let mut wanted = Vec::new();
    for (keyword, sections) in npc::declarations() {
        wanted.push(format!("{keyword} "));
        wanted.extend(sections.iter().map(|section| format!(" {section} ")));
    }
    let steps = npc::Reference::all().iter().filter(|entry| entry.topic == "Steps");
    wanted.extend(steps.map(|step| format!("{}(", step.name)));
    for path in common::files("stdlib", "npc") {
        wanted.push(format!(":- use_module(library({})).", path.file_stem().unwrap().display()));
    }
    let Dictionary(words) = Dictionary::read(include_str!("../../fuzz/npc.dict"));
    wanted.retain(|wanted| words.iter().all(|word| word.trim_end_matches('[') != wanted));
    assert_eq!(wanted, [""; 0]);
}
