//! Going on with edited scripts, by `reload` and by a save, which follow the same rules.

use std::fs;

use npc::World;

use crate::common::{actions, answers, files, load, render, run_ticks, term, transcript};
use crate::{facts, ticks};

/// Moves `world` to the script `edited` both ways, checks that they agree, and gives the notes.
pub fn edit(world: &mut World, edited: &str) -> String {
    let mut other = load(edited);
    let restored = render(&other.restore(&world.save().unwrap()).unwrap());
    let reloaded = render(&world.reload(load(edited)).unwrap());
    assert_eq!((&restored, other.save().unwrap()), (&reloaded, world.save().unwrap()));
    reloaded
}

#[test]
fn facts_are_merged_three_ways() {
    // The script, what play did, the edited script, and the facts afterwards.
    let cases = [
        ("a(1). b(1).", "true", "a(2). c(1).", "a(2). c(1)."),
        ("a(1). a(2).", "retract(a(1))", "a(1). a(2). a(3).", "a(2). a(3)."),
        ("a(1).", "assertz(a(9)), asserta(a(0))", "a(2). a(1).", "a(0). a(2). a(1). a(9)."),
        ("a(x).", "assertz(a(y))", "a(x). a(y).", "a(x). a(y)."),
        ("a(x).", "assertz(a(y))", "", "a(y)."),
        ("a(x). a(x).", "once(retract(a(x)))", "a(x). a(x). a(y).", "a(x). a(y)."),
        (
            "hp(jim,9). hp(ann,9).",
            "retract(hp(jim,9)), assertz(hp(jim,4))",
            "hp(jim,20). hp(ann,20).",
            "hp(ann,20). hp(jim,4).",
        ),
        (
            "has(jim,ale,1). has(jim,pie,1).",
            "retract(has(jim,pie,1))",
            "has(jim,pie,5). has(jim,ale,5).",
            "has(jim,ale,5).",
        ),
        (
            "pos(jim,1,1).",
            "retract(pos(jim,1,1)), assertz(pos(jim,2,1))",
            "pos(jim,7,7).",
            "pos(jim,2,1).",
        ),
        ("at(key,hall).", "retract(at(key,hall))", "at(key,attic).", ""),
        ("at(key,hall).", "retract(at(key,hall))", "at(coin,hall).", "at(coin,hall)."),
        ("gold(1).", "retract(gold(1)), assertz(gold(5))", "gold(100).", "gold(5)."),
        ("sky(sun).", "retract(sky(sun)), assertz(sky(rain))", "sky(fog).", "sky(rain)."),
        ("shut(door).", "retract(shut(door))", "shut(gate).", "shut(gate)."),
    ];
    for (script, play, edited, expected) in cases {
        let mut world = load(script);
        assert!(world.holds(&term(play)).unwrap());
        edit(&mut world, edited);
        assert_eq!(facts(&mut world), expected, "{script} / {play} / {edited}");
        edit(&mut world, &format!("{edited} % and a comment"));
        assert_eq!(facts(&mut world), expected, "a second edit of {edited}");
    }
}

#[test]
fn rules_are_replaced_but_those_made_in_play_stay() {
    let mut world = load(":- dynamic d/1.  d(X) :- X = old.  s(X) :- X = old.");
    assert!(world.holds(&term("assertz((d(X) :- X = played))")).unwrap());
    edit(&mut world, ":- dynamic d/1.  d(X) :- X = new.  s(X) :- X = new.");
    assert_eq!(answers(&mut world, "d(X) ; s(X)"), ["X = new", "X = played", "X = new"]);
}

#[test]
fn what_could_not_be_kept_is_reported() {
    let mut world =
        load("hp(jim, 9).  lit(lamp).  npc jim steps sleep(9).  npc ann steps sleep(9).");
    assert!(
        world
            .holds(&term("retract(hp(jim, 9)), assertz(hp(jim, 4)), assertz(lit(torch))"))
            .unwrap()
    );
    ticks(&mut world, 2);
    insta::assert_snapshot!(edit(
        &mut world,
        "hp(jim, 20).  lit(X) :- hp(X, _).  npc jim steps sleep(5)."
    ));
}

#[test]
fn queues_go_on_with_the_new_actions_and_only_changed_steps_start_over() {
    let script = |word: &str| {
        format!(
            ":- print(loading).  action say(_, N) says \"{word} {{N}}\".
             npc ann steps do(say(ann, 1)), do(say(ann, 2)), do(say(ann, 3)).
             npc bob steps do(say(bob, {word})), sleep(9)."
        )
    };
    let mut world = load(&script("old"));
    ticks(&mut world, 2);
    edit(&mut world, &format!("{} npc cy steps do(say(cy, hello)).", script("new")));
    assert_eq!(transcript(&world.tick(&mut (), None)), "New 3\nNew new\nNew hello\n");
}

#[test]
fn a_plan_is_checked_again() {
    let script = |roads: &str| {
        format!(
            "at(a).  road(a, b).  {roads}
             action go(_, To) needs at(From), road(From, To) causes not(at(From)), at(To).
             npc jim steps achieve(at(z))."
        )
    };
    let mut world = load(&script("road(b, c).  road(c, z)."));
    ticks(&mut world, 1);
    edit(&mut world, &script("road(b, c).  road(b, d).  road(d, z)."));
    assert_eq!(actions(&run_ticks(&mut world, 9)), ["2: go(jim,d)", "3: go(jim,z)"]);
}

#[test]
fn an_edit_that_only_moves_the_text_changes_no_run() {
    for path in files("tests/scenarios", "npc").iter().chain(&files("tests/save/samples", "npc")) {
        let script = fs::read_to_string(path).unwrap();
        let (mut steady, mut edited) = (load(&script), load(&script));
        for tick in 0..16 {
            assert_eq!(edit(&mut edited, &format!("{}{script}", "% moved\n".repeat(tick + 1))), "");
            let (expected, events) = (steady.tick(&mut (), None), edited.tick(&mut (), None));
            assert_eq!(
                actions(&events),
                actions(&expected),
                "{} after tick {tick}",
                path.display()
            );
            assert_eq!(transcript(&events), transcript(&expected));
        }
    }
}

#[test]
fn any_save_loads_into_any_other_script_and_runs() {
    let paths =
        files("tests/scenarios", "npc").into_iter().chain(files("tests/save/samples", "npc"));
    let scripts: Vec<String> = paths.map(|path| fs::read_to_string(path).unwrap()).collect();
    for (index, script) in scripts.iter().enumerate() {
        let mut world = load(script);
        ticks(&mut world, 1 + index as i64 % 5);
        let save = world.save().unwrap();
        for other in &scripts {
            let mut world = load(other);
            world.restore(&save).unwrap();
            ticks(&mut world, 4);
        }
    }
}
