//! The facts of a file that `extend` loaded follow the edits to that file.

use std::fs;

use npc::World;

use crate::common::{load, render, term};
use crate::{facts, restored};

fn extended(script: &str, more: &str) -> World {
    let mut world = load(script);
    world.extend(World::builder().source("more.npc", more)).unwrap();
    world
}

fn built(script: &str, more: &str) -> World {
    World::builder().source("test.npc", script).source("more.npc", more).build().unwrap()
}

#[test]
fn they_are_merged_as_if_the_world_had_been_built_with_them() {
    // The script, the further file, what play did, the edited file, and the facts afterwards.
    let cases = [
        ("", "price(ale, 2). open.", "true", "price(ale, 3).", "price(ale,3)."),
        ("a(1).", "a(2).", "assertz(a(9))", "a(3).", "a(1). a(3). a(9)."),
        ("", "a(x). a(y).", "retract(a(x))", "a(x). a(y). a(z).", "a(y). a(z)."),
        (
            "",
            "hp(jim, 9).",
            "retract(hp(jim, 9)), assertz(hp(jim, 4))",
            "hp(jim, 20).",
            "hp(jim,4).",
        ),
        ("a(1).", "a(1).", "true", "", "a(1)."),
        ("a(1). a(2).", ":- retract(a(1)).", "true", ":- retract(a(2)).", "a(1)."),
        ("", "b(1).", "true", "b(1). c(1).", "b(1). c(1)."),
        ("quantity gold(_).", "gold(jim, 5).", "true", "gold(jim, 7).", "gold(jim,7)."),
        ("quantity gold(_).", "gold(jim, 5).", "gold(jim) += 1", "gold(jim, 7).", "gold(jim,6)."),
    ];
    for (script, more, play, edited, expected) in cases {
        let ways = [extended, built];
        for (old, new) in ways.into_iter().flat_map(|old| ways.map(|new| (old, new))) {
            let (mut world, mut other) = (old(script, more), new(script, edited));
            assert!(world.holds(&world.parse(play).unwrap()).unwrap());
            let notes = render(&other.restore(&world.save().unwrap()).unwrap());
            assert_eq!(render(&world.reload(new(script, edited)).unwrap()), notes);
            assert_eq!([facts(&mut world), facts(&mut other)], [expected; 2], "{more} to {edited}");
            world.reload(old(script, &format!("{edited} last."))).unwrap();
            assert_eq!(facts(&mut world), format!("{expected} last."), "a second edit of {edited}");
        }
    }
}

#[test]
fn without_the_file_they_stay_and_can_be_edited_later() {
    let mut world = extended("a(1).", "price(ale, 2).");
    let mut other = restored("a(1).", &world.save().unwrap());
    world.reload(load("a(2).")).unwrap();
    assert_eq!(facts(&mut other), "a(1). price(ale,2).");
    assert_eq!(facts(&mut world), "a(2). price(ale,2).");
    for world in [&mut world, &mut other] {
        world.reload(extended("a(2).", "price(ale, 3).")).unwrap();
        assert_eq!(facts(world), "a(2). price(ale,3).");
    }
}

#[test]
fn a_further_source_with_the_name_of_the_first_is_another_file() {
    let mut world = load("a(1).");
    world.extend(World::builder().source("test.npc", "b(1).")).unwrap();
    world.reload(load("a(2).")).unwrap();
    assert_eq!(facts(&mut world), "a(2). b(1).");
}

#[test]
fn a_value_that_replaced_one_of_plays_is_the_files() {
    let script = "quantity gold(_).  gold(jim, 1).";
    let mut world = load(script);
    world.add(&term("gold(jim, 2)")).unwrap();
    world.extend(World::builder().source("more.npc", "gold(jim, 3).")).unwrap();
    assert_eq!(render(&world.reload(extended(script, "gold(jim, 4).")).unwrap()), "");
    assert_eq!(facts(&mut world), "gold(jim,4).");
}

#[test]
fn a_released_save_keeps_them_as_they_were() {
    // Release 0.1.0 wrote this after `:load more.npc`, and a query that changed two of its facts.
    let save = fs::read_to_string("tests/save/edits/extended.json").unwrap();
    let more = "hp(jim, 9).  open(inn).  price(ale, 2).";
    for mut world in [load("a(1)."), extended("a(1).", more), extended("a(1).  :- true.", more)] {
        assert_eq!(render(&world.restore(&save).unwrap()), "");
        assert_eq!(facts(&mut world), "a(1). hp(jim,4). price(ale,2).");
    }
}
