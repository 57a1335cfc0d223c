//! The diagnostics that only a host's mistake, or an unusual script, brings about.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use insta::assert_snapshot;
use npc::{Game, Limits, World};

use crate::common::{check, load, render, run, run_ticks, term, transcript};

#[test]
fn mistakes_of_a_host() {
    struct Blind;
    impl Game for Blind {}

    let mut world = load(":- host_predicate(sees/1).  watched :- sees(_).");
    world.tick(&mut Blind, None);
    let pressed = Arc::new(AtomicBool::new(true));
    let spinning = World::builder().source("test.npc", ":- repeat, fail.").interrupt(pressed);
    let errors = [
        world.add(&term("a :- b")).unwrap_err(),
        world.start_test(3).unwrap_err(),
        world.holds(&term("watched")).unwrap_err(),
        spinning.build().unwrap_err()[0].clone(),
    ];
    assert_snapshot!(render(&errors));
}

#[test]
fn mistakes_of_a_script() {
    let mut shown =
        render(&World::from_source("test.npc", ":- plan(a, g, [], _, _).").unwrap_err());
    shown += &run("npc a steps X = f(X).");
    shown += &run("action drop(_) causes at(_Thing, floor).  npc a steps do(drop(a)).");

    let mut limits = Limits::default();
    limits.memory_bytes = 100_000;
    let endless = World::builder().source("test.npc", "script s steps s, nl.  npc a steps s.");
    shown += &transcript(&run_ticks(&mut endless.limits(limits).build().unwrap(), 1));
    assert_snapshot!(shown);
}

#[test]
fn the_end_of_a_flood() {
    let last = |text: String| {
        let shown = check(&text);
        let start = shown.rfind("[too-many").and_then(|code| shown[..code].rfind('\n'));
        shown[start.unwrap() + 1..].to_owned()
    };
    let warnings = (0..101).map(|number| format!("p :- missing_{number}.\n")).collect();
    assert_snapshot!(last(warnings) + &last("a b.\n".repeat(60)));
}
