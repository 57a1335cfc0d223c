//! What is done with each input, here and in the coverage-guided fuzzers of `fuzz/`.
//! A panic is a finding.

use npc::{Builder, Detail, Diagnostic, EventKind, Limits, World};

/// Small limits, so that a runaway script costs little and every limit is met often.
fn builder<'a>(script: &[u8]) -> Builder<'a> {
    let mut limits = Limits::default();
    (limits.turn_work, limits.directive_work, limits.search_states) = (5_000, 5_000, 100);
    (limits.memory_bytes, limits.world_bytes) = (4 << 20, 4 << 20);
    (limits.text_bytes, limits.output_bytes) = (1 << 14, 1 << 14);
    (limits.facts, limits.atoms) = (5_000, 5_000);
    (limits.npcs, limits.queues, limits.buffered_events) = (8, 24, 50);
    World::builder().limits(limits).detail(Detail::Trace).source("fuzz.npc", script)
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

/// Checks the input as a file, and reads each line as a term, which must survive being written.
pub fn parse(input: &[u8]) {
    inspect(&builder(input).check().diagnostics);
    let world = builder(b"").build().unwrap();
    for line in String::from_utf8_lossy(input).lines() {
        match world.parse(line) {
            Ok(term) => assert_eq!(world.parse(&term.to_string()), Ok(term)),
            Err(errors) => inspect(&errors),
        }
    }
}

/// Loads the input and runs it. What it then saves, it must be able to restore.
pub fn run(input: &[u8]) {
    let mut world = match builder(input).build() {
        Ok(world) => world,
        Err(errors) => return inspect(&errors),
    };
    let _ = world.start_test(0);
    play(&mut world, 8);
    if let Ok(save) = world.save() {
        match world.restore(&save) {
            Ok(notes) => inspect(&notes),
            // The fuzzer's world may be at a limit, which a restore can then pass.
            Err(error) => assert_eq!(error.code(), "limit", "{error:#}"),
        }
    }
    play(&mut world, 3);
}

/// The input is a script, a zero byte, and a save to restore into that script's world.
pub fn restore(input: &[u8]) {
    let Some((script, save)) = str::from_utf8(input).ok().and_then(|it| it.split_once('\0')) else {
        return;
    };
    let Ok(mut world) = builder(script.as_bytes()).build() else { return };
    // The checksum is optional, and would turn away every changed save at the door.
    let unsealed = save
        .split_once(r#""checksum":"#)
        .and_then(|(before, rest)| Some(format!("{before}{}", rest.split_once(',')?.1)));
    match world.restore(unsealed.as_deref().unwrap_or(save)) {
        Ok(notes) => inspect(&notes),
        Err(error) => inspect([&error]),
    }
    play(&mut world, 4);
    let _ = world.save();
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
