//! The action that `seek` takes next.

use crate::common;

const MONK: &str = "
    at(monk, cell).
    exit(cell, yard).  exit(cell, crypt).  exit(crypt, vault).  exit(vault, tower).  exit(yard, tower).  exit(tower, yard).
    action walk(W, To) needs at(W, From), exit(From, To) causes not(at(W, From)), at(W, To).
    action pull(W) needs at(W, tower) causes rung.
    recipe rung for W steps seek(at(W, tower)), do(pull(W)).
    recipe at(W, Room) for W steps exit(From, Room), seek(at(W, From)), do(walk(W, Room)).
";

fn next(script: &str, goal: &str) -> Vec<String> {
    common::answers(&mut common::load(script), &format!("goalseek(monk, {goal}, A)"))
}

#[test]
fn goals_are_taken_breadth_first() {
    assert_eq!(next(MONK, "rung"), ["A = walk(monk,yard)"]);
}

#[test]
fn there_is_no_action_for_a_goal_that_holds_or_that_no_recipe_reaches() {
    assert!(next(MONK, "at(monk, cell)").is_empty());
    assert!(next(MONK, "at(monk, moon)").is_empty());
    assert!(next(MONK, "at(abbot, yard)").is_empty());
}

#[test]
fn a_vetoed_action_gives_way_to_the_next_alternative() {
    for veto in ["walk(_, yard)", "at(W, yard) for W"] {
        assert_eq!(next(&format!("{MONK} veto {veto}."), "rung"), ["A = walk(monk,crypt)"]);
    }
}

#[test]
fn hidden_facts_are_not_used() {
    assert_eq!(next(&format!("{MONK} hide exit(_, yard)."), "rung"), ["A = walk(monk,crypt)"]);
}

#[test]
fn several_goals_are_sought_in_order() {
    assert_eq!(next(MONK, "[at(monk, cell), at(monk, vault)]"), ["A = walk(monk,crypt)"]);
}

#[test]
fn endless_subgoals_meet_the_limit_on_work() {
    let mut world = common::load(":- dynamic(n/1).  recipe n(N) steps M is N + 1, seek(n(M)).");
    world.limits_mut().turn_work = 20_000;
    assert!(common::answers(&mut world, "goalseek(monk, n(0), _)")[0].contains("20000"));
}
