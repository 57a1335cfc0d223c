//! Quick, seeded runs of the three fuzz targets, and every input that once broke one.

#[path = "../common/mod.rs"]
mod common;
mod targets;

use std::fs;
use std::panic::catch_unwind;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn scripts() -> Vec<String> {
    let read = |path| fs::read_to_string(path).unwrap();
    common::files("tests/scenarios", "npc").into_iter().map(read).collect()
}

/// The entries of the fuzzers' dictionary.
fn dictionary() -> Vec<String> {
    let lines = include_str!("../../fuzz/npc.dict").lines().filter(|line| line.starts_with('"'));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs of letters and digits, and each other character by itself.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let parts = text
        .split_inclusive(|c| !is_word(c))
        .map(|part| part.split_at(part.len() - part.trim_start_matches(is_word).len()));
    parts.flat_map(|(word, mark)| [word, mark]).filter(|piece| !piece.is_empty()).collect()
}

/// Gives `target` each seed's fixed part and its other part, with a few pieces of that changed.
/// Most changes swap like for like, so that the result still reads and goes deeper.
fn fuzz(target: fn(&[u8]), seeds: &[(String, String)], rounds: usize) {
    let (mut random, dictionary) = (Xoshiro256PlusPlus::seed_from_u64(8), dictionary());
    for (fixed, seed) in seeds.iter().cycle().take(rounds) {
        let mut pieces = pieces(seed);
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..pieces.len());
            let is_word = |piece: &str| piece.starts_with(char::is_alphanumeric);
            let like: Vec<_> =
                pieces.iter().filter(|it| is_word(it) == is_word(pieces[at])).collect();
            pieces[at] = match random.random_range(0..6) {
                0 => "",
                1 | 2 => dictionary.choose(&mut random).unwrap(),
                _ => like.choose(&mut random).unwrap(),
            };
        }
        let input = format!("{fixed}{}", pieces.concat());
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
