//! An author's names beside those of the standard library.

use crate::common::{answers, load, run};

const ROOMS: &str = ":- use_module(library(rooms)).\n";
const HOUSE: &str = "exit(hall, north, attic).  at(jim, hall).  at(key, attic).  portable(key).
                     npc jim steps achieve(holding(jim, key)), print(done).\n";

#[test]
fn a_part_is_loaded_once() {
    let count = |script: &str| answers(&mut load(script), "opposite(north, _)").len();
    assert_eq!(count(&ROOMS.repeat(3)), count(ROOMS));
}

#[test]
fn an_authors_predicate_replaces_a_rule_but_not_inside_the_library() {
    let own = "way(north, by, northwest).  near(_, _) :- fail.\n";
    let expected = run(&[ROOMS, HOUSE].concat());
    assert!(expected.ends_with("done"));
    for script in [[ROOMS, own, HOUSE], [own, ROOMS, HOUSE], [ROOMS, HOUSE, own]] {
        assert_eq!(run(&script.concat()), expected);
        let mut world = load(&script.concat());
        assert_eq!(answers(&mut world, "way(A, _, _)"), ["A = north"]);
        assert!(world.warnings().is_empty(), "{:?}", world.warnings());
    }
}

#[test]
fn a_replaced_built_in_is_still_there_for_the_library() {
    let own = "member(jim, guild).  memberchk(a, b).  append(a, b, c).  reverse(up, down).\n";
    let grid = ":- use_module(library(paths)).  :- use_module(library(grid)).\n";
    let calls = |script: String| {
        let outline = npc::World::builder().source("test.npc", script).check();
        assert!(outline.diagnostics.is_empty(), "{:?}", outline.diagnostics);
        outline.references.iter().filter(|call| call.name == "member").count()
    };
    assert!(calls([ROOMS, grid].concat()) > 0);
    for script in [[ROOMS, grid, own, HOUSE], [own, ROOMS, grid, HOUSE]] {
        assert_eq!(calls(script.concat()), 0);
        let mut world = load(&script.concat());
        assert_eq!(answers(&mut world, "member(X, _)"), ["X = jim"]);
        assert_eq!(answers(&mut world, "'library:member'(X, [1])"), ["X = 1"]);
    }
}

#[test]
fn the_authors_clauses_of_a_shared_predicate_come_first() {
    let mut world = load(&[ROOMS, "opposite(fore, aft)."].concat());
    assert_eq!(answers(&mut world, "opposite(X, _)")[..2], ["X = fore", "X = north"]);
}

#[test]
fn a_predicate_stays_shared_when_one_part_adds_to_anothers() {
    let knowledge = ":- use_module(library(knowledge)).\n";
    let own = "called(ada, 'Aunt Ada').  refusal(eat(_, _), no).  person(ada).  person(bob).\n";
    for script in [[knowledge, own], [own, knowledge]] {
        let mut world = load(&script.concat());
        assert_eq!(answers(&mut world, "once(called(ada, X))"), ["X = 'Aunt Ada'"]);
        assert_eq!(answers(&mut world, "called(bob, X)"), ["X = 'Bob'"]);
        assert_eq!(answers(&mut world, "refusal(drop(ada, bob), _), X = 1"), ["X = 1"]);
    }
}

#[test]
fn the_authors_operators_do_not_change_how_a_part_is_read() {
    let settings = ":- set_prolog_flag(double_quotes, codes).  :- op(0, xfx, \\==).\n";
    assert_eq!(run(&[settings, ROOMS, HOUSE].concat()), run(&[ROOMS, HOUSE].concat()));
}
