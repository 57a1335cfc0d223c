//! A loop takes up its new text at the next pass.

use std::fs;

use npc::{EventKind, World};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::common::{answers, load, render, term};
use crate::reload::edit;
use crate::{restored, ticks};

const SETTING: &str = "action say(_, _).  action slow(_, _) takes 2.  home(hut).  work(mill).
                       n(1).  n(2).  n(3).\n";

/// What is said in each of some ticks. Errors and failed queues show too.
fn said(world: &mut World, count: usize) -> String {
    let word = |event: npc::Event| match event.kind {
        EventKind::ActionDone { action, .. } => action.args().last().map(ToString::to_string),
        EventKind::Error { error, .. } => Some(format!("error({})", error.code())),
        EventKind::GoalFailed { .. } => Some("failed".to_owned()),
        _ => None,
    };
    let events = (0..count).flat_map(|_| world.tick(&mut (), None));
    events.filter_map(word).collect::<Vec<_>>().join(" ")
}

/// Runs `old` for some ticks, and gives the notes and the next six ticks of `new`. A twin that is
/// saved and restored before each of those ticks must do the same.
fn after_edit(old: &str, count: i64, new: &str) -> (String, String) {
    let (mut world, new) = (load(&format!("{SETTING}{old}")), format!("{SETTING}{new}"));
    world.notify(&term("_"), &term("alarm(gate)")).unwrap();
    ticks(&mut world, count);
    let notes = edit(&mut world, &new);
    let (mut twin, mut words) = (restored(&new, &world.save().unwrap()), Vec::new());
    for _ in 0..6 {
        twin = restored(&new, &twin.save().unwrap());
        assert_eq!(words.push_mut(said(&mut world, 1)), &said(&mut twin, 1), "{new}");
        assert_eq!(world.save().unwrap(), twin.save().unwrap(), "{new}");
    }
    words.retain(|word| !word.is_empty());
    (notes, words.join(" "))
}

/// A script with these steps, in which `<x>` stands for saying `x`.
fn script(steps: &str) -> String {
    let steps = steps.replace('<', "do(say(a, ").replace('>', "))");
    format!("script s steps {steps}.\nnpc a steps s, do(say(a, end)).")
}

/// Each case has the old steps, the ticks before the edit, the new steps, and what is then said.
fn check(cases: &[(&str, i64, &str, &str)], has_note: bool) {
    for (old, count, new, expected) in cases {
        let (notes, words) = after_edit(&script(old), *count, &script(new));
        assert_eq!(words, *expected, "{old} to {new}");
        assert_eq!(notes.contains("test.npc:3"), has_note, "{old} to {new}\n{notes}");
        assert_eq!(notes.is_empty(), !has_note, "{old} to {new}\n{notes}");
    }
}

#[test]
fn a_pass_ends_in_the_old_text_and_the_next_is_in_the_new() {
    check(
        &[
            ("while(true, [<a>, <b>])", 1, "while(true, [<c>, <d>])", "b c d c d c"),
            ("while(true, [<a>, <b>])", 2, "while(true, [<c>, <d>])", "c d c d c d"),
            ("<hi>, while(true, [<a>])", 3, "<ho>, <ha>, while(true, [<b>])", "b b b b b b"),
            ("while(true, [<a>])", 3, "<hi>, while(true, [<b>])", "b b b b b b"),
            ("while(n(1), [<a>]), <x>", 2, "while(n(9), [<a>]), <y>", "y end"),
            ("while(true, [fail])", 2, "while(true, [<b>])", "b b b b b b"),
            ("<a>, <b>, while(true, [<c>])", 1, "<a>, <x>, while(true, [<d>])", "b d d d d d"),
            ("if(n(1), while(true, [<a>]))", 2, "if(n(9), while(true, [<b>]), <c>)", "b b b b b b"),
            (
                "while(n(9), [<a>]), while(true, [<b>, <c>])",
                1,
                "while(true, [<b>, <d>]), while(n(9), [<z>])",
                "c b d b d b",
            ),
            (
                "while(true, [<a>, while(n(N), [retract(n(N)), <N>]), <b>])",
                2,
                "while(true, [<c>, while(n(N), [retract(n(N)), <f(N)>]), <d>])",
                "f(2) f(3) d c d c",
            ),
            ("<a>, <b>, s", 1, "<c>, <d>, s", "b c d c d c"),
            ("<a>, <b>, s", 2, "<c>, <d>, s", "c d c d c d"),
            ("<a>, <b>", 1, "<c>, <d>", "b end"),
        ],
        false,
    );
}

#[test]
fn variables_keep_their_values_whatever_their_names_and_numbers() {
    let old = "retract(home(H)), retract(work(W)), while(true, [<H>, <W>])";
    check(
        &[
            (
                old,
                2,
                "retract(home(A)), retract(work(B)), while(true, [<B-A>, sleep(9)])",
                "mill-hut",
            ),
            (
                old,
                2,
                "retract(work(W)), retract(home(H)), while(true, [<W-H>, sleep(9)])",
                "mill-hut",
            ),
            (old, 2, "n(_), retract(home(H)), while(n(N), [<H-N>, sleep(9)])", "hut-1"),
            (
                "A = B, each(n(N), while(home(A), [retract(home(A)), <B>, <N>]))",
                1,
                "n(_), A = B, each(n(N), [<x(N)>, while(work(A), [retract(work(A)), <y(B)>])])",
                "1 y(mill) x(2) x(3) end",
            ),
        ],
        false,
    );
}

#[test]
fn the_constructs_around_a_loop_stay() {
    check(
        &[
            (
                "either(within(5, finally(while(true, [<a>]), <x>)), <late>)",
                2,
                "either(within(5, finally(while(true, [<b>]), <y>)), <later>)",
                "b b b y later end",
            ),
            (
                "until(n(9), [<hi>, while(true, [<a>])])",
                2,
                "until(n(7), [<hi>, while(true, [<b>, assert(n(7)), <c>])]), <z>",
                "b c z end",
            ),
            (
                "claim(well, [<hi>, while(true, [<a>])])",
                2,
                "claim(well, [<hi>, while(claimed(well, Who), [<Who>])])",
                "a a a a a a",
            ),
        ],
        false,
    );
}

#[test]
fn a_queue_that_loses_its_place_gets_a_note() {
    check(
        &[
            ("<hi>, while(true, [<a>, <b>]), <z>", 2, "<hi>, <z>", "b z end"),
            ("<hi>, while(true, [<a>, <b>])", 2, "<hi>", "b end"),
            ("while(true, [<a>, <b>])", 1, "<c>, <d>, s", "b c d c d c"),
            (
                "while(true, [<a>, while(true, [<b>]), <c>])",
                2,
                "while(true, [<a>, <c>])",
                "c a c a c a",
            ),
            (
                "<hi>, while(true, [<a>])",
                2,
                "<hi>, work(W), while(true, [<W>])",
                "mill mill mill mill mill mill",
            ),
            (
                "N = 1, M is N + 1, while(true, [<M>])",
                2,
                "N = 5, M is N + 1, while(true, [<M>])",
                "6 6 6 6 6 6",
            ),
            (
                "<hi>, while(true, [<a>])",
                2,
                "<hi>, either(within(2, while(true, [<b>])), [])",
                "b b end",
            ),
            ("finally(while(true, [<a>]), [<x>, <y>])", 2, "while(true, [<b>])", "x y b b b b"),
            (
                "claim(well, finally(while(true, [<a>]), <x>))",
                2,
                "claim(pump, finally(while(true, [findall(R, claimed(R, _), Rs), <Rs>, sleep(9)]), <y>))",
                "x [pump]",
            ),
        ],
        true,
    );
}

#[test]
fn loops_of_goals_reactions_inquiries_and_callers_are_edited() {
    let texts = [
        "npc a.  goal g(H) when home(H) steps while(true, [do(say(a, WORD(H)))]).",
        "npc a.  reaction r on alarm(_) when home(H) steps while(true, [do(say(a, WORD(H)))]).",
        "npc a steps find_out(n(9)).  inquiry n(_) when home(H) steps while(true, [do(say(a, WORD(H)))]).",
        "npc a steps s(hut).  script s(H) steps while(true, [t(WORD(H)), true]).  script t(X) steps do(say(a, X)).",
        "npc a steps s(hut).  script s(x) steps sleep(1).  script s(H) steps while(true, [do(say(a, WORD(H)))]).
         script twin(H) steps while(true, [do(say(a, old(H)))]).",
        "npc a steps s(hut).  script twin(H) steps while(true, [do(say(a, old(H)))]).
         script s(H) steps while(true, [do(say(a, WORD(H)))]).",
    ];
    for text in texts {
        let (notes, words) =
            after_edit(&text.replace("WORD", "old"), 3, &text.replace("WORD", "new"));
        assert_eq!((&*notes, words), ("", ["new(hut)"; 6].join(" ")), "{text}");
    }
}

#[test]
fn a_routine_starts_over_when_its_heading_binds_a_new_variable() {
    let texts = [
        "npc a.  goal g WHEN steps do(say(a, hi)), while(true, [do(say(a, WORD))]).",
        "npc a.  reaction r on alarm(_) WHEN steps do(say(a, hi)), while(true, [do(say(a, WORD))]).",
        "npc a steps s.  script s WHEN steps do(say(a, hi)), while(true, [do(say(a, WORD))]).",
        "npc a steps find_out(n(9)).  inquiry n(_) WHEN steps do(say(a, hi)), while(true, [do(say(a, WORD))]).",
    ];
    for text in texts {
        let version = |when, word| text.replace("WHEN", when).replace("WORD", word);
        let (notes, words) = after_edit(&version("", "x"), 3, &version("when work(W)", "W"));
        assert!(notes.contains(" over, as an edit") && notes.contains("test.npc:3"), "{notes}");
        assert!(words.starts_with("hi mill mill"), "{text}: {words}");
    }
}

#[test]
fn a_caller_still_gets_its_results() {
    let text = |steps| format!("script s(R) steps {steps}.  npc a steps s(R), do(say(a, R)).");
    let old = text("while(true, [do(say(a, x))]), R = old");
    let new = text("while(n(N), [retract(n(N)), do(say(a, N))]), home(H), R = new(H)");
    assert_eq!(after_edit(&old, 2, &new), (String::new(), "1 2 3 new(hut)".to_owned()));
}

#[test]
fn renaming_kills_nobody_and_skips_no_step() {
    let texts = [
        "npc a steps s.  script s steps while(true, [do(say(a, 1)), do(ACT(a, 2)), do(say(a, 3))]).",
        "npc a steps s.  script s steps do(say(a, 1)), do(ACT(a, 2)), do(say(a, 3)), s.",
        "npc a steps s.  script s steps ACT.  script ACT steps do(say(a, 1)), do(say(a, 2)), do(say(a, 3)), ACT.",
        "npc a steps s.  script s steps while(true, [do(say(a, 1)), ACT, do(say(a, 3))]).
         script ACT steps do(ACT(a, 2)).",
        "npc a steps s.  ACT(2).  script s steps while(true, [do(say(a, 1)), ACT(N), do(ACT(a, N)), do(say(a, 3))]).",
        "npc a steps s.  ACT(2).
         script s steps until(ACT(9), while(true, [do(say(a, 1)), do(ACT(a, 2)), do(say(a, 3))])).",
    ];
    let data = [
        ":- spawn(a, while(true, [do(say(a, 1)), do(ACT(a, 2)), do(say(a, 3))])).",
        "npc a steps s.  script s steps forever([do(say(a, 1)), do(ACT(a, 2)), do(say(a, 3))]).
         script forever(Plan) steps while(true, Plan).",
    ];
    let edited = texts.map(|text| [(text, ""), (text, "costs 2")]).concat();
    for (text, other_edit) in edited.into_iter().chain(data.map(|text| (text, ""))) {
        let version = |name, more| format!("action ACT(_, _) {more}.  {text}").replace("ACT", name);
        for (count, expected) in [(3, "1 2 3 1 2 3"), (4, "2 3 1 2 3 1"), (5, "3 1 2 3 1 2")] {
            let (notes, words) =
                after_edit(&version("walk", ""), count, &version("run", other_edit));
            assert_eq!((&*notes, &*words), ("", expected), "{text} after tick {count}");
        }
    }
}

#[test]
fn a_running_action_that_is_renamed_starts_again() {
    let version = |name: &str, turns| {
        let text = "npc a steps s.  script s steps while(true, [do(ACT(a, 1)), do(say(a, 2))]).";
        format!("action ACT(_, _) takes {turns}.  {text}").replace("ACT", name)
    };
    let (notes, words) = after_edit(&version("walk", 3), 1, &version("run", 2));
    assert!(notes.contains("a stops walk(a,1)"), "{notes}");
    assert_eq!(words, "1 2 1 2");
}

#[test]
fn a_routine_that_is_gone_is_left_if_there_is_somewhere_to_go() {
    let looping = "steps while(true, [do(say(a, old))]).";
    let goal = format!("npc a steps do(say(a, own)).  goal g {looping}");
    let (left, words) = after_edit(&goal, 2, "npc a steps do(say(a, own)).");
    assert_eq!(words, "own");

    let old = format!("npc a steps s.  script s steps t, true.  script t {looping}");
    let new = "npc a steps s.  script s steps t(new), true.  script t(X) steps while(true, [do(say(a, X))]).";
    assert_eq!(after_edit(&old, 2, new).1, "new new new new new new");

    let (kept, words) = after_edit(&old.replace(", true", ""), 2, &new.replace(", true.", "."));
    assert_eq!(words, "old old old old old old");

    let given = ":- spawn(a, [sleep(9), do(bow(a))]).";
    let (broken, _) = after_edit(
        &format!(r#"action bow(_) says "Bows.".  {given}"#),
        2,
        r#"action bark(_) says "Barks."."#,
    );
    let (moved, _) = after_edit(&script("while(true, [<a>]), <z>"), 1, &script("<z>"));
    insta::assert_snapshot!([left, kept, broken, moved].concat());
}

#[test]
fn a_second_edit_during_the_old_pass_is_the_one_that_applies() {
    let version = |word| {
        format!("{SETTING}{}", script(&format!("home(H), while(true, [<{word}(H)>, <x>, <y>])")))
    };
    let mut world = load(&version("one"));
    ticks(&mut world, 1);
    edit(&mut world, &version("two"));
    ticks(&mut world, 1);
    assert_eq!(edit(&mut world, &version("three")), "");
    assert_eq!(said(&mut world, 3), "y three(hut) x");
}

#[test]
fn a_save_that_names_no_routine_is_edited_too() {
    for text in [
        "npc a steps s(hut).  script s(H) steps while(true, [do(say(a, WORD(H)))]).",
        "npc a.  goal g when home(H) steps while(true, [do(say(a, WORD(H)))]).",
    ] {
        let version = |word| format!("{SETTING}{}", text.replace("WORD", word));
        let mut world = load(&version("old"));
        ticks(&mut world, 2);
        let mut file: Value = serde_json::from_str(&world.save().unwrap()).unwrap();
        file.as_object_mut().unwrap().remove("checksum");
        let plan = file["world"]["characters"]["plans"][0].as_object_mut().unwrap();
        assert!(plan.remove("heading").is_some());
        assert_eq!(said(&mut restored(&version("new"), &file.to_string()), 1), "new(hut)");
    }
}

#[test]
fn a_released_save_takes_up_an_edited_loop() {
    let script = fs::read_to_string("tests/save/edits/rounds.npc").unwrap();
    let save = fs::read_to_string("tests/save/edits/rounds-3.json").unwrap();
    assert_eq!(said(&mut restored(&script, &save), 2), "old(gate) hut wall old(hut)");
    let mut edited = restored(&script.replace("old(", "new("), &save);
    assert_eq!(said(&mut edited, 3), "old(gate) hut wall new(hut) new(gate) hut");
}

/// Random steps. The first of the dice makes each choice, and the second changes some, at this rate.
fn steps(dice: &mut [Xoshiro256PlusPlus; 2], rate: f64, word: &str, depth: u32) -> String {
    let mut roll = |sides: u32| {
        let own = dice[0].random_range(0..sides);
        if dice[1].random_bool(rate) { dice[1].random_range(0..sides) } else { own }
    };
    let (kind, variable) =
        (roll(if depth == 0 { 4 } else { 14 }), ["A", "B", "_"][roll(3) as usize]);
    let mut inner = || steps(dice, rate, word, depth - 1);
    match kind {
        0 | 1 => format!("do({word}(a, {kind}))"),
        2 => format!("(n({variable}) ; true)"),
        3 => "do(slow(a, x))".to_owned(),
        4 | 5 => format!("while(true, [{}, {}])", inner(), inner()),
        6 => format!("each(n({variable}), {})", inner()),
        7 => format!("either(within(7, {}), {})", inner(), inner()),
        8 => format!("finally({}, {})", inner(), steps(dice, rate, word, 0)),
        9 => format!("claim(well, {})", inner()),
        10 => format!("until((now(T), T mod 9 =:= 0, n({variable})), {})", inner()),
        11 => format!("if(n({variable}), {}, {})", inner(), inner()),
        _ => format!("[{}, {}]", inner(), inner()),
    }
}

#[test]
fn after_any_edit_the_old_text_is_left_and_saves_are_exact() {
    let mut newer = 0;
    for seed in 0..120 {
        let version = |rate, word| {
            let dice = &mut [seed, !seed].map(Xoshiro256PlusPlus::seed_from_u64);
            let steps = steps(dice, rate, word, 3);
            let action =
                if word == "old" { "action old(_, _)." } else { "action new(_, _) costs 2." };
            format!(
                "{SETTING}{action} script s steps {steps}. npc a steps while(true, [s, do(slow(a, y))])."
            )
        };
        let (mut world, new) = (load(&version(0.0, "old")), version(0.1, "new"));
        ticks(&mut world, 1 + seed as i64 % 7);
        edit(&mut world, &new);
        let mut twin = load(&new);
        for _ in 0..14 {
            assert_eq!(render(&twin.restore(&world.save().unwrap()).unwrap()), "", "{new}");
            let events = ticks(&mut world, 1);
            assert_eq!(ticks(&mut twin, 1), events, "{new}");
            assert!(!events.concat().contains(r#""error""#), "{new}\n{events:?}");
            newer += events.concat().matches("new(a").count();
        }
        assert_eq!(world.queues(&"a".into()).len(), 1, "{new}");
        world.despawn(&"a".into());
        assert_eq!(answers(&mut world, "claimed(_, _)"), [""; 0], "{new}");
    }
    assert!(newer > 500, "{newer}");
}
