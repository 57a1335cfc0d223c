//! What is done with each input, here and in the coverage-guided fuzzers of `fuzz/`.
//! A panic is a finding.

mod inspector;
mod language;
mod script;
mod sheet;

use npc::{Builder, Detail, Diagnostic, EventKind, Limits, World};

use super::mutation::{self, Mutator};

pub struct Target {
    pub name: &'static str,
    pub check: fn(&[u8]),
    pub mutator: Mutator,
}

pub const ALL: [Target; 6] = [
    Target { name: "parse", check: script::parse, mutator: mutation::script },
    Target { name: "run", check: script::run, mutator: mutation::script },
    Target { name: "restore", check: script::restore, mutator: mutation::script_and_save },
    Target { name: "sheet", check: sheet::check, mutator: mutation::sheet },
    Target { name: "language", check: language::check, mutator: mutation::language },
    Target { name: "inspector", check: inspector::check, mutator: mutation::requests },
];

/// The script that translations and requests are tried on.
const INN: &[u8] = include_bytes!("../seeds/inn.npc");

pub fn named(name: &str) -> &'static Target {
    ALL.iter().find(|target| target.name == name).expect("there is a target of this name")
}

/// Small limits, so that a runaway script costs little and every limit is met often.
fn builder<'a>(script: &[u8]) -> Builder<'a> {
    let mut limits = Limits::default();
    (limits.turn_work, limits.directive_work, limits.search_states) = (5_000, 5_000, 100);
    (limits.memory_bytes, limits.world_bytes) = (4 << 20, 4 << 20);
    (limits.text_bytes, limits.output_bytes) = (1 << 14, 1 << 14);
    (limits.facts, limits.atoms) = (5_000, 5_000);
    (limits.npcs, limits.queues, limits.buffered_events) = (8, 24, 50);
    // Whatever file a script names, it gets a small sheet.
    let loader = |_: &str| Ok(b"id,room,coins\nann,hall,2\nbob,cellar,0.5\n".to_vec());
    World::builder().limits(limits).detail(Detail::Trace).loader(loader).source("fuzz.npc", script)
}

/// Every diagnostic can be shown, and is short.
fn inspect<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    for diagnostic in diagnostics {
        assert!(format!("{diagnostic:#}").len() < 20_000);
        for label in diagnostic.labels() {
            assert!(label.text().get(label.range()).is_some());
        }
    }
}

fn play(world: &mut World, ticks: u64) {
    for tick in 0..ticks {
        // A small budget now and then pauses searches.
        for event in world.tick(&mut (), (tick % 4 == 3).then_some(30)) {
            let _ = event.to_json();
            if let EventKind::Error { error, .. } = &event.kind {
                inspect([error]);
            }
        }
    }
    for npc in world.npcs() {
        let _ = world.why(&npc).map(|why| why.to_string());
    }
}

fn restore_own_save(world: &mut World) {
    if let Ok(save) = world.save() {
        match world.restore(&save) {
            Ok(notes) => inspect(&notes),
            // The fuzzer's world may be at a limit, which a restore can then pass.
            Err(error) => assert_eq!(error.code(), "limit", "{error:#}"),
        }
    }
}

/// The file as Windows would save it: in UTF-16, with CR LF for line ends. `None` if that might
/// rightly change what it says.
fn resaved(file: &[u8]) -> Option<Vec<u8>> {
    let text = npc::decode("", file).ok().filter(|text| !text.contains(['\r', '\0']))?;
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
}
