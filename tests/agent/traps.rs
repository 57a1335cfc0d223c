//! The notes on scripts that run as written, and hardly as meant.

use npc::{Detail, Event, EventKind, Game, Term, World};

use crate::common::{files, load, run_ticks};

/// Keeps the world from coming to rest.
const CLOCK: &str = "action tock(_). npc clock steps while(true, do(tock(clock))).";

fn notes_among(events: &[Event]) -> Vec<String> {
    let note = |event: &Event| match &event.kind {
        EventKind::Note { note, .. } => Some(format!("{}: {note}", note.code())),
        EventKind::Error { error, .. } => panic!("{error:#}"),
        _ => None,
    };
    events.iter().filter_map(note).collect()
}

/// The notes of 200 ticks, which must not depend on the detail or on the short cuts.
fn notes(script: &str) -> Vec<String> {
    let run = |detail, optimise| {
        let builder = World::builder().source("test.npc", script).detail(detail).optimise(optimise);
        notes_among(&run_ticks(&mut builder.build().unwrap(), 200))
    };
    let found = run(Detail::Output, true);
    assert_eq!(found, run(Detail::Trace, true));
    assert_eq!(found, run(Detail::Actions, false));
    found
}

const NONE: [&str; 0] = [];

#[test]
fn an_event_that_is_lost_gets_a_note_if_it_differs_in_what_the_steps_use() {
    let script = |reaction: &str| {
        format!(
            "action wave(_, _) takes 2.  reaction {reaction}.  npc ann.
             npc bell steps notify(ann, came(bob, north)), notify(ann, came(cy, north))."
        )
    };
    assert_eq!(
        notes(&script("greet on came(Who, _) steps do(wave(ann, Who))")),
        [
            "dropped-events: ann, tick 2: the event came(cy,north) is lost, as its reaction is still answering came(bob,north)"
        ]
    );
    for cured in [
        "greet(Who) on came(Who, _) steps do(wave(ann, Who))",
        "greet on came(_Who, _) steps do(wave(ann, _Who))",
        "greet on came(_, Side) steps do(wave(ann, Side))",
    ] {
        assert_eq!(notes(&script(cured)), NONE, "{cured}");
    }
}

#[test]
fn an_event_that_is_lost_gets_a_note_if_the_steps_count_it() {
    let script = |answer: &str| {
        format!(
            "quantity tips.  reaction tip(Sum) on tipped(Sum) {answer}.  npc ann.
             npc crew steps notify(ann, tipped(2)), notify(ann, tipped(2))."
        )
    };
    assert_eq!(
        notes(&script("steps tips += Sum")),
        [
            "dropped-events: ann, tick 2: the event tipped(2) is lost, as its reaction is still answering tipped(2)"
        ]
    );
    for cured in ["causes tips += Sum", "cooldown 5 steps tips += Sum", "steps tips := Sum"] {
        assert_eq!(notes(&script(cured)), NONE, "{cured}");
    }
}

#[test]
fn an_action_that_never_gets_to_its_end_gets_one_note() {
    let script = |answer: &str, gap: u32| {
        format!(
            "action bake(_) takes 5.  reaction note for cook on knock {answer}.
             npc cook steps while(true, do(bake(cook))).
             npc door steps while(true, [notify(cook, knock), sleep({gap})])."
        )
    };
    assert_eq!(
        notes(&script("steps assertz(heard)", 3)),
        [
            "endless-restarts: cook, tick 14: bake(cook) has been cancelled 5 times in a row, last by note"
        ]
    );
    assert_eq!(notes(&script("steps assertz(heard)", 7)), NONE);
    assert_eq!(notes(&script("causes heard", 3)), NONE);
    assert_eq!(notes(&script("track ears steps assertz(heard)", 3)), NONE);
}

#[test]
fn a_reaction_that_a_wait_holds_back_gets_a_note_if_it_would_end_the_wait() {
    let script = |waiting: &str, answer: &str, others: &str| {
        format!(
            ":- dynamic answered/1.  action nod(Who) causes answered(Who).
             goal ask for envoy priority 20 cooldown inf steps notify(king, plea), {waiting}.
             reaction note for envoy on reply {answer}.
             reaction grant for king on plea steps notify(envoy, reply).
             npc envoy.  npc king.  {others}"
        )
    };
    let wait = "wait(answered(envoy))";
    let expected = [
        "starved-reaction: envoy, tick 2: the reaction note cannot run while ask is at wait(answered(envoy))",
    ];
    for answer in
        ["steps assertz(answered(envoy))", "steps do(nod(envoy))", "wants answered(envoy)"]
    {
        assert_eq!(notes(&script(wait, answer, CLOCK)), expected, "{answer}");
    }
    // What else it would do matters only once nothing else can happen.
    assert_eq!(notes(&script(wait, "steps do(nod(king))", CLOCK)), NONE);
    assert_eq!(notes(&script(wait, "steps notify(king, thanks)", "")), expected);
    assert_eq!(notes(&script(wait, "priority 21 steps do(nod(envoy))", "")), NONE);
    assert_eq!(notes(&script(&format!("within(5, {wait})"), "steps do(nod(envoy))", "")), NONE);
}

#[test]
fn a_reaction_that_a_sleeping_loop_holds_back_gets_a_note_if_only_it_would_end_the_loop() {
    let script = |nap: &str| {
        format!(
            "asleep.  action wake(_) causes not(asleep).  reaction alarm on bell steps do(wake(finn)).
             goal nap for finn priority 20 when asleep steps {nap}.  npc finn.
             npc clock steps sleep(3), notify(finn, bell)."
        )
    };
    for nap in ["while(asleep,sleep(1))", "until(not(asleep),sleep(1000))"] {
        let note = format!(
            "starved-reaction: finn, tick 5: the reaction alarm cannot run while nap is at {nap}"
        );
        assert_eq!(notes(&script(nap)), [note]);
    }
    assert_eq!(notes(&script("while(asleep, [sleep(9), do(wake(finn))])")), NONE);
    assert_eq!(notes(&script("sleep(9), retract(asleep)")), NONE);
}

const WINDOW: &str = "action open(_) causes opened.  action shut(_) causes not(opened).";

#[test]
fn goals_that_undo_each_other_are_both_named() {
    let script = |other: &str, rest: &str| {
        format!(
            "{WINDOW} goal air for ann wants opened.  goal warm for {other} {rest}.  npc ann.  npc bob."
        )
    };
    assert_eq!(
        notes(&script("ann", "wants not(opened)")),
        ["undoing-goals: ann, tick 7: the goals air and warm keep undoing each other"]
    );
    assert_eq!(
        notes(&script("bob", "when opened steps do(shut(bob))")),
        ["undoing-goals: ann, tick 4: ann's goal air and bob's goal warm keep undoing each other"]
    );
    assert_eq!(notes(&script("ann", "wants not(opened) cooldown 10")), NONE);
    let late = notes(&script("ann", "when now(T), T > 100 wants not(opened)"));
    assert!(matches!(&late[..], [only] if only.contains("air and warm")), "{late:?}");
}

#[test]
fn a_goal_that_undoes_the_middle_of_a_plan_is_named() {
    let found = notes(&format!(
        "{WINDOW} action climb(_) needs opened causes outside.
         goal escape for ann wants outside.  goal warm for bob wants not(opened).  npc ann.  npc bob."
    ));
    assert!(
        matches!(&found[..], [only] if only.contains("escape and bob's goal warm")),
        "{found:?}"
    );
}

#[test]
fn goals_that_take_turns_and_gain_something_get_no_note() {
    let script =
        "quantity coins.  action dig(_) causes ore.  action sell(_) causes not(ore), coins += 1.
        goal gather wants ore.  goal trade wants not(ore).  npc ann.";
    assert_eq!(notes(script), NONE);
}

#[test]
fn a_result_that_its_npc_cannot_see_gets_a_note() {
    let script = |from: &str, goal: &str| {
        format!(
            "action lock(_) causes locked(door).  hide locked(_) from {from}.  goal secure {goal}.  npc ann."
        )
    };
    assert_eq!(
        notes(&script("ann", "wants locked(door)")),
        ["unseen-result: ann, tick 1: locked(door) now holds, but ann cannot see that it does"]
    );
    let by_steps = "when not(locked(door)) steps do(lock(ann))";
    assert_eq!(
        notes(&script("ann", by_steps)),
        [
            "unseen-result: ann, tick 1: secure is done and not(locked(door)) is false, but to ann it still seems true"
        ]
    );
    assert_eq!(
        notes(
            "quantity level.  hide level(_).  action pump(_) causes level += 1.  npc ann steps achieve(level >= 2)."
        ),
        ["unseen-result: ann, tick 21: level>=2 now holds, but ann cannot see that it does"]
    );
    assert_eq!(notes(&script("bob", by_steps)), NONE);
    assert_eq!(notes(&script("bob", "wants locked(door)")), NONE);
}

#[test]
fn a_loop_gets_a_note_if_no_pass_of_it_has_succeeded() {
    let script = |pass: &str, others: &str| {
        format!(
            ":- dynamic apple/0.  action eat(_) needs apple causes not(apple).  action walk(_) takes 9.
             npc ann steps while(true, {pass}).  {others}"
        )
    };
    let note = |tick: u32| {
        [format!(
            "failing-loop: ann, tick {tick}: every pass of this while has failed: eat(ann) needs apple, which does not hold"
        )]
    };
    assert_eq!(notes(&script("do(eat(ann))", "")), note(2));
    assert_eq!(notes(&script("do(eat(ann))", CLOCK)), note(17));
    assert_eq!(notes(&script("[do(walk(ann)), do(eat(ann))]", "")), note(28));
    assert_eq!(notes(&script("do(eat(ann))", "apple.")), NONE);
    assert_eq!(notes(&script("do(eat(ann))", "npc tree steps sleep(5), assertz(apple).")), NONE);
    assert_eq!(notes(&script("either(do(eat(ann)), true)", CLOCK)), NONE);
}

#[test]
fn a_host_predicate_that_nothing_answers_gets_a_note() {
    struct Eyes;
    impl Game for Eyes {
        fn provides(&self, name: &str, _: usize) -> bool {
            name == "sees"
        }
        fn answer(&mut self, _: &Term) -> Vec<Term> {
            Vec::new()
        }
    }
    let script = format!(":- host_predicate(sees/1).  npc ann steps wait(sees(_)).  {CLOCK}");
    assert_eq!(
        notes(&script),
        ["no-stand-in: tick 1: no game answers sees/1, so it is always false"]
    );
    assert_eq!(notes(&format!("{script} sees(cat).")), NONE);
    assert_eq!(notes(&format!("{script} test \"t\" steps assertz(sees(cat)).")), NONE);
    assert_eq!(notes_among(&load(&script).tick(&mut Eyes, None)), NONE);
}

#[test]
fn the_examples_get_no_note() {
    for path in files("examples", "npc") {
        let builder =
            World::builder().file(path.to_str().unwrap()).loader(|path| std::fs::read(path));
        let events = run_ticks(&mut builder.build().unwrap(), 200);
        assert_eq!(notes_among(&events), NONE, "{}", path.display());
    }
}
