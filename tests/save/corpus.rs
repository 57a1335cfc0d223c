//! Saves that release 0.1.0 wrote open, and go on as they did there. See `corpus/README.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use npc::World;
use serde_json::Value;

use crate::common::{files, render};
use crate::playback::{Script, ending};

/// Each script with each of its saves.
fn saves() -> Vec<(PathBuf, PathBuf)> {
    let mut saves = Vec::new();
    for path in files("tests/save/corpus", "npc") {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        for tick in Script::read(&path).saved_ticks() {
            saves.push((path.clone(), path.with_file_name(format!("{stem}-{tick}.json"))));
        }
    }
    let named: BTreeSet<_> = saves.iter().map(|(_, save)| save.clone()).collect();
    assert_eq!(named, files("tests/save/corpus", "json").into_iter().collect());
    saves
}

fn open(script: &Script, save: &str, name: &str) -> World {
    let mut world = script.load(0);
    let notes = world.restore(save).unwrap_or_else(|refusal| panic!("{name}: {refusal}"));
    assert_eq!(render(&notes), "", "{name}");
    world
}

/// Plays on from every save. Before each tick for which `saves_again` holds, counted from 0, the
/// run moves to a new world through a save of the present format.
fn check_runs(saves_again: impl Fn(i64) -> bool) {
    let mut differences = Vec::new();
    for (path, save) in saves() {
        let (script, name) = (Script::read(&path), save.file_name().unwrap().to_str().unwrap());
        let mut world = open(&script, &fs::read_to_string(&save).unwrap(), name);
        let (first, mut run) = (world.now(), Vec::new());
        for tick in first..script.last_tick() {
            if saves_again(tick - first) {
                world = open(&script, &world.save().unwrap(), name);
            }
            run.extend(script.tick(&mut world));
        }
        assert!(!run.is_empty(), "nothing happens after {name}");
        run.extend(ending(&mut world));

        let recorded = fs::read_to_string(path.with_extension("run")).unwrap();
        let is_past =
            |line: &&str| line.split(' ').next().unwrap().parse().is_ok_and(|t: i64| t <= first);
        let recorded: Vec<_> = recorded.lines().skip_while(is_past).collect();
        let mut pairs = (0..run.len().max(recorded.len()))
            .map(|at| (recorded.get(at).copied(), run.get(at).map(String::as_str)));
        if let Some((then, now)) = pairs.find(|(then, now)| then != now) {
            let [then, now] = [then, now].map(|line| line.unwrap_or("nothing more"));
            differences.push(format!("{name}\n  recorded: {then}\n  now:      {now}"));
        }
    }
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

#[test]
fn each_save_goes_on_as_recorded() {
    check_runs(|_| false);
}

#[test]
fn each_save_goes_on_as_recorded_after_it_is_saved_again() {
    check_runs(|ticks| ticks == 0 || ticks == 2);
}

/// A value of a format 1 save, written out in full, with lists in brackets.
fn written(value: &Value, terms: &[String]) -> String {
    match value {
        Value::String(atom) => atom.clone(),
        Value::Array(position) => terms[position[0].as_u64().unwrap() as usize].clone(),
        Value::Object(tagged) => format!("<{}>", tagged.keys().next().unwrap()),
        number => number.to_string(),
    }
}

/// Every compound term of a format 1 save. This reads the JSON alone, as the library's reader is
/// what the corpus tests.
fn terms(world: &Value) -> Vec<String> {
    let mut terms = Vec::new();
    for term in world["terms"].as_array().unwrap() {
        let parts: Vec<_> =
            term.as_array().unwrap().iter().map(|part| written(part, &terms)).collect();
        terms.push(match &parts[..] {
            [name, head, tail] if name == "[|]" && tail == "[]" => format!("[{head}]"),
            [name, head, tail] if name == "[|]" => format!("[{head},{}", &tail[1..]),
            _ => format!("{}({})", parts[0], parts[1..].join(",")),
        });
    }
    terms
}

/// Whether `text` is `pattern` with any text in place of each `*`.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|text| {
        (0..=text.len()).any(|at| text.get(at..).is_some_and(|tail| matches(rest, tail)))
    })
}

#[test]
fn the_corpus_holds_every_kind_of_record() {
    let (mut held, mut worlds) = (BTreeSet::new(), Vec::new());
    for (_, path) in saves() {
        let mut save: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
        assert_eq!(save["version"], 1);
        held.extend(terms(&save["world"]));
        worlds.push(save["world"].take());
    }
    let patterns = include_str!("corpus/records.txt").lines();
    let missing: Vec<_> = patterns
        .filter(|line| !line.is_empty() && !line.starts_with('%'))
        .filter(|pattern| !held.iter().any(|term| matches(pattern, term)))
        .collect();
    assert!(missing.is_empty(), "no save holds {missing:#?}");

    let is_filled = |list: &Value| list.as_array().is_some_and(|items| !items.is_empty());
    for key in ["operators", "flags"] {
        assert!(worlds.iter().any(|world| is_filled(&world[key])), "no save has {key}");
    }
    let predicates = || worlds.iter().flat_map(|world| world["predicates"].as_array().unwrap());
    for key in ["added", "removed"] {
        assert!(predicates().any(|predicate| is_filled(&predicate[key])), "no clause is {key}");
    }
    let has_rule = |predicate: &Value| {
        let mut clauses = predicate["clauses"].as_array().unwrap().iter();
        clauses.any(|clause| predicate["arity"] != clause.as_array().unwrap().len())
    };
    assert!(predicates().any(has_rule), "no save has a rule");
}
