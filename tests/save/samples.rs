//! Saves that earlier versions wrote. They are never written again: every later version opens them.
//!
//! `format-1-tick-N.json` is from `npc run market.npc --ticks N --save format-1-tick-N.json`.

use crate::common::{actions, files, load, transcript};
use crate::{facts, restored, ticks};

#[test]
fn saves_of_format_1_go_on_as_an_unbroken_run_does() {
    let (script, samples) =
        (include_str!("samples/market.npc"), files("tests/save/samples", "json"));
    let outcome = |mut world: npc::World| {
        let events: Vec<_> = (0..30).flat_map(|_| world.tick(&mut (), None)).collect();
        (actions(&events), transcript(&events), facts(&mut world))
    };
    for path in samples {
        let saved = restored(script, &std::fs::read_to_string(&path).unwrap());
        let mut unbroken = load(script);
        ticks(&mut unbroken, saved.now());
        assert_eq!(outcome(saved), outcome(unbroken), "{}", path.display());
    }
}
