//! Something unrelated changes neither the run nor the work.

use std::ops::Range;

use npc::{Event, World};

use crate::common::{actions, load, term, transcript};

/// Two guards who use a rule, a script, a goal, a reaction, a long action and the planner.
const WATCH: &str = "
    :- dynamic alarm/1, tired/1.
    next(gate, wall).  next(wall, yard).  next(yard, gate).
    at(guard(1), gate).  at(guard(2), wall).
    way_on(Who, From, To) :- at(Who, From), next(From, To).

    action march(Who) needs way_on(Who, From, To) causes not(at(Who, From)), at(Who, To).
    action search(Who) needs at(Who, yard) causes tired(Who) takes 2.
    action nap(Who) needs tired(Who), at(Who, gate) causes not(tired(Who)).
    action salute(_Who).

    script leg(Who) steps if(not(alarm(Who)), do(march(Who))), if(at(Who, yard), do(search(Who))).
    goal rest for guard(N) when tired(guard(N)) wants not(tired(guard(N))).
    reaction greet for guard(N) on bugle steps do(salute(guard(N))).

    npc guard(N) when between(1, 2, N) steps while(true, leg(guard(N))).
    npc bugler steps
        while(true, [sleep(7), notify(guard(1), gossip), each(between(1, 2, N), notify(guard(N), bugle))]).
";

/// What is done once, such as compiling or making an index, is over before these ticks.
const STEADY: Range<i64> = 60..120;

/// The events of the ticks after `ticks.start` up to `ticks.end`, and the work that they take.
fn observe(world: &mut World, ticks: Range<i64>) -> (Vec<Event>, u64) {
    while world.now() < ticks.start {
        assert_eq!(transcript(&world.tick(&mut (), None)), "", "on tick {}", world.now());
    }
    let before = world.work();
    let events = ticks.flat_map(|_| world.tick(&mut (), None)).collect();
    (events, world.work() - before)
}

/// `script` with `count` copies of `extra`, each with its own number in place of `#`.
fn with(script: &str, extra: &str, count: u32) -> World {
    let copies: String = (0..count).map(|n| extra.replace('#', &n.to_string()) + "\n").collect();
    load(&format!("{script}\n{copies}"))
}

/// Checks that one copy of `extra` and fifty give the same run as none, for no more work. It can
/// be less, as a larger table earns an index.
fn is_unrelated(script: &str, extra: &str) {
    let [(plain, work), one, fifty] =
        [0, 1, 50].map(|count| observe(&mut with(script, extra, count), STEADY));
    assert!(work > 0 && actions(&plain).len() > 10, "too little happens to tell");
    let lines = |events: &[Event]| events.iter().map(Event::to_json).collect::<Vec<_>>();
    assert_eq!(lines(&one.0), lines(&plain), "the run with one of {extra}");
    assert_eq!(lines(&fifty.0), lines(&plain), "the run with fifty of {extra}");
    let (one, fifty) = (one.1, fifty.1);
    assert!(
        one.max(fifty) <= work,
        "work {work} is {one} with one and {fifty} with fifty of {extra}"
    );
}

#[test]
fn facts_of_other_predicates() {
    is_unrelated(WATCH, "price(ware(#), #).");
}

#[test]
fn facts_about_other_things() {
    is_unrelated(WATCH, ":- assertz(at(rock(#), field(#))), assertz(alarm(rock(#))).");
}

#[test]
fn actions_that_cannot_help() {
    is_unrelated(WATCH, "action whistle#(Who) needs at(Who, gate) causes heard#(Who).");
}

#[test]
fn hide_rules_for_other_facts() {
    is_unrelated(WATCH, "secret#(plans).  hide secret#(What) when not(alarm(What)).");
}

#[test]
fn hide_rules_for_other_npcs() {
    is_unrelated(WATCH, "hide at(_, _) from stranger(#) when not(alarm(#)).");
}

#[test]
fn goals_for_other_npcs() {
    is_unrelated(WATCH, "goal flee# for stranger(#) when at(_, yard) steps sleep(1).");
}

#[test]
fn reactions_to_other_events() {
    is_unrelated(WATCH, "reaction heed# on signal(#) steps sleep(1).");
}

#[test]
fn reactions_for_other_npcs() {
    is_unrelated(WATCH, "reaction listen# for stranger(#) on gossip steps sleep(1).");
}

#[test]
fn scripts_that_nobody_calls() {
    is_unrelated(WATCH, "script errand#(Who) steps do(march(Who)), leg(Who).");
}

#[test]
fn npcs_that_sleep() {
    is_unrelated(WATCH, "npc sleeper(#) steps sleep(1000).");
}

#[test]
fn npcs_that_wait_for_other_facts() {
    is_unrelated(WATCH, "npc waiter(#) steps wait(at(guest(#), yard)).");
}

#[test]
fn the_intentions_of_an_npc_that_is_not_watched() {
    let script = format!("{WATCH} action leave(_Who) takes 3.  npc lord.");
    let spy = "npc spy(#) steps wait(intends(lord, [leave(_)])), print(seen).";
    is_unrelated(&script, spy);

    let mut world = with(&script, spy, 1);
    observe(&mut world, STEADY);
    world.order(&term("lord"), &term("do(leave(lord))")).unwrap();
    assert_eq!(transcript(&observe(&mut world, STEADY.end..STEADY.end + 2).0), "seen");
}

#[test]
fn goals_that_do_not_read_the_fact_that_changes() {
    let script = "
        :- dynamic wish/1.
        tide(0).
        action turn(_Who) needs tide(Old), New is (Old + 1) mod 4 causes not(tide(Old)), tide(New).
        action dig(_Who).
        goal dig for clammer when tide(Level), Level < 1 steps do(dig(clammer)).
        npc moon steps while(true, do(turn(moon))).
        npc clammer.";
    let goal = "goal grant# for clammer when wish(N), N =:= # steps retract(wish(N)), print(N).";
    let script = format!("{script} wish(-1).");
    is_unrelated(&script, goal);

    let mut world = with(&script, goal, 50);
    observe(&mut world, STEADY);
    world.add(&term("wish(37)")).unwrap();
    assert_eq!(transcript(&observe(&mut world, STEADY.end..STEADY.end + 2).0), "37");
}

/// Checks that the one goal of `script` costs nothing until just before the tick `due`, on which
/// it acts.
fn sleeps_until(script: &str, due: i64) {
    let mut world =
        load(&format!(":- use_module(library(drives)). action act(_). npc ada. {script}"));
    let (events, work) = observe(&mut world, 2..due - 3);
    assert!(events.is_empty(), "{events:?}");
    let (events, _) = observe(&mut world, due - 3..due);
    assert_eq!(actions(&events), [format!("{due}: act(ada)")]);
    assert_eq!(work, 0, "the work of the ticks on which nothing could change");
}

#[test]
fn ticks_on_which_an_urge_is_still_too_weak() {
    let script = "drive(ada, hunger, 0.125).
        goal eat when urge(ada, hunger, Level), Level > 50 priority Level steps do(act(ada)).";
    sleeps_until(script, 50 * 8 + 1);
}

#[test]
fn ticks_before_an_entry_of_a_timetable() {
    let script = "timetable(ada, 7:30, 9, work).
        goal work when scheduled(ada, work) steps do(act(ada)).";
    sleeps_until(script, 7 * 60 + 30);
}
