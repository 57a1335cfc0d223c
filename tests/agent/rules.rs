//! Small scripts that each show one rule of the language.
//!
//! A file in `rules/` holds many. A line `%% Title` starts one, and its `%> ` lines are the story
//! that it must tell within twelve ticks.

use std::fmt::Write;

use npc::{Detail, Event, EventKind, World};

use crate::common::{files, render, run_ticks};

const TICKS: u32 = 12;

/// What was printed, how each action ended, and what went wrong.
pub fn story(events: &[Event]) -> String {
    let mut text = String::new();
    for Event { tick, kind, .. } in events {
        match kind {
            EventKind::Output { text: output, .. } => write!(text, "{output}"),
            EventKind::ActionDone { action, .. } => writeln!(text, "{tick}: {action}"),
            EventKind::ActionFailed { action, .. } => writeln!(text, "{tick}: failed {action}"),
            EventKind::ActionCancelled { action, .. } => {
                writeln!(text, "{tick}: cancelled {action}")
            }
            EventKind::GoalFailed { goal, .. } => writeln!(text, "{tick}: gave up {goal}"),
            EventKind::Error { error, .. } => writeln!(text, "{tick}: error[{}]", error.code()),
            _ => Ok(()),
        }
        .unwrap();
    }
    text
}

/// What every case may use.
const PRELUDE: &str = "
    :- dynamic p/0, q/0, p/1, q/1.
    say(What) :- now(Tick), print(What), print(' at '), print(Tick), nl.
    action a(_). action b(_). action long(_) takes 3.
    action set(_, X) causes p(X). action clear(_, X) causes not(p(X)).
";

fn build(script: &str, is_optimised: bool, detail: Detail) -> World {
    let builder = World::builder().source("prelude.npc", PRELUDE).source("test.npc", script);
    let world = builder.optimise(is_optimised).detail(detail).build();
    world.unwrap_or_else(|errors| panic!("{script}\n{}", render(&errors)))
}

/// Checks that `tell` gives each case's story.
fn check_all(tell: impl Fn(&str, &str) -> (String, String)) {
    let mut failures = String::new();
    for file in files("tests/agent/rules", "npc") {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(text.contains("%% "), "{} holds no case", file.display());
        for case in text.split("%% ").skip(1) {
            let (title, script) = case.split_once('\n').unwrap();
            let lines = script.lines().filter_map(|line| line.strip_prefix("%> "));
            let story: String = lines.flat_map(|line| [line, "\n"]).collect();
            let (expected, told) = tell(script, &story);
            if told != expected {
                writeln!(
                    failures,
                    "{}: {title}\nexpected:\n{expected}got:\n{told}",
                    file.display()
                )
                .unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn each_rule_holds() {
    check_all(|script, expected| {
        (expected.into(), story(&run_ticks(&mut build(script, true, Detail::Actions), TICKS)))
    });
}

#[test]
fn each_rule_holds_when_traced_and_not_optimised() {
    check_all(|script, expected| {
        (expected.into(), story(&run_ticks(&mut build(script, false, Detail::Trace), TICKS)))
    });
}

#[test]
fn a_quiet_run_prints_and_does_the_same() {
    check_all(|script, _| {
        let [loud, quiet] = [Detail::Actions, Detail::Output].map(|detail| {
            let mut world = build(script, true, detail);
            let events = run_ticks(&mut world, TICKS);
            let output: String = events.iter().filter_map(Event::output).collect();
            format!("{output}{:?}\n", world.facts().unwrap())
        });
        (loud, quiet)
    });
}

#[test]
fn each_rule_holds_across_a_save_at_every_tick() {
    check_all(|script, expected| {
        let mut world = build(script, true, Detail::Actions);
        let mut events = world.take_events();
        while world.now() < TICKS.into() && world.halted().is_none() {
            let save = world.save().unwrap();
            world = build(script, true, Detail::Actions);
            assert!(world.restore(&save).unwrap().is_empty());
            events.extend(world.tick(&mut (), None));
        }
        (expected.into(), story(&events))
    });
}
