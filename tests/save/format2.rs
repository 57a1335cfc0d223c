//! Saves of format 2. They are never written again: every later version opens them.
//!
//! `format2/NAME-TICK.json` is the save after that tick of `NAME.npc`, from `scripts` or `corpus`,
//! played with the seed 2024. So those scripts must not be edited either.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{files, render};
use crate::playback::{Script, ending};

#[test]
fn each_save_goes_on_as_an_unbroken_run_does() {
    for path in files("tests/save/format2", "json") {
        let (name, _) = path.file_name().unwrap().to_str().unwrap().split_once('-').unwrap();
        let places = ["scripts", "corpus"].map(|folder| format!("tests/save/{folder}/{name}.npc"));
        let script = Script::read(places.iter().map(Path::new).find(|own| own.exists()).unwrap());
        let mut world = script.load(0);
        let notes = world.restore(&fs::read_to_string(&path).unwrap()).unwrap();
        assert_eq!(render(&notes), "", "{}", path.display());
        let first = world.now();
        let mut run: Vec<_> =
            (first..script.last_tick()).map(|_| script.tick(&mut world)).collect();
        run.push(ending(&mut world));
        assert_eq!(run, script.unbroken(2024)[first as usize..], "{}", path.display());
    }
}

#[test]
fn the_manual_names_every_key_that_the_saves_hold() {
    let read = |path| serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let mut pending: Vec<Value> =
        files("tests/save/format2", "json").into_iter().map(read).collect();
    let mut keys = BTreeSet::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => {
                keys.extend(fields.keys().cloned());
                pending.extend(fields.into_values());
            }
            _ => {}
        }
    }
    let manual = include_str!("../../docs/save-format.md");
    keys.retain(|key| {
        !manual.contains(&format!("`{key}`")) && !manual.contains(&format!("`{{\"{key}\""))
    });
    assert_eq!(keys, BTreeSet::new());
}
