//! The target for the requests of the inspector's page.

use npc::tools::Inspector;
use npc::{Event, World};
use serde_json::Value;

use super::{INN, builder, play, restore_own_save};

/// The input is a request on each line, and a tick follows each. Every answer must be JSON. An
/// inspector that only looks must leave the run as it would have been, and one that may change the
/// world must leave a world that can restore its own save.
pub fn check(input: &[u8]) {
    let [mut alone, mut watched, mut changed] = [(); 3].map(|()| builder(INN).build().unwrap());
    let mut looker = Inspector::new("");
    let mut changer = Inspector::new("").may_change(true).watch_all(input.len().is_multiple_of(2));
    for (tick, request) in String::from_utf8_lossy(input).lines().take(24).enumerate() {
        ask(&mut looker, &mut watched, request);
        // Under a budget, any change to the count of work shows in who moves.
        let [one, other] = [&mut alone, &mut watched].map(|world| {
            let events = world.tick(&mut (), (tick % 4 == 3).then_some(30));
            (events.iter().map(Event::to_json).collect::<Vec<_>>(), world.checksum())
        });
        assert_eq!(one, other);
        ask(&mut changer, &mut changed, request);
        play(&mut changed, 1);
    }
    assert_eq!(alone.save(), watched.save());
    restore_own_save(&mut changed);
    ask(&mut changer, &mut changed, r#"{"ask": "update"}"#);
}

fn ask(inspector: &mut Inspector, world: &mut World, request: &str) {
    let answer = inspector.answer(world, &mut (), request);
    assert!(serde_json::from_str::<Value>(&answer).is_ok(), "{answer}");
}
