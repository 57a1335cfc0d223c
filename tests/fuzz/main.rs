//! Quick, seeded runs of the three fuzz targets, and inputs that have found faults or guard
//! against known ones.

#[path = "../common/mod.rs"]
mod common;
mod mutation;
mod targets;

use std::fs;
use std::panic::catch_unwind;

fn scripts() -> Vec<String> {
    let read = |path| fs::read_to_string(path).unwrap();
    common::files("tests/scenarios", "npc").into_iter().map(read).collect()
}

/// Gives `target` each seed's fixed part and its other part, with one to three changes to that.
fn fuzz(target: fn(&[u8]), seeds: &[(String, String)], rounds: u64) {
    for (round, (fixed, seed)) in (0..rounds).zip(seeds.iter().cycle()) {
        let change = |text: String, step| mutation::mutated(&text, 3 * round + step);
        let input = format!("{fixed}{}", (0..=round % 3).fold(seed.clone(), change));
        assert!(catch_unwind(|| target(input.as_bytes())).is_ok(), "{input}");
    }
}

fn whole_scripts() -> Vec<(String, String)> {
    scripts().into_iter().map(|script| (String::new(), script)).collect()
}

#[test]
fn parse() {
    fuzz(targets::parse, &whole_scripts(), 1_000);
}

#[test]
fn run() {
    fuzz(targets::run, &whole_scripts(), 600);
}

#[test]
fn restore() {
    let with_save = |script: String| {
        let mut world = common::load(&script);
        common::run_ticks(&mut world, 2);
        (format!("{script}\0"), world.save().unwrap())
    };
    fuzz(targets::restore, &scripts().into_iter().map(with_save).collect::<Vec<_>>(), 600);
}

#[test]
fn findings_stay_fixed() {
    let targets = [
        ("parse", targets::parse as fn(&[u8])),
        ("run", targets::run),
        ("restore", targets::restore),
    ];
    for (name, target) in targets {
        for path in common::files("tests/fuzz/findings", name) {
            let input = fs::read(&path).unwrap();
            assert!(catch_unwind(|| target(&input)).is_ok(), "{}", path.display());
        }
    }
}
