//! What is said when there is no plan, when an action is not possible, and when a search errs.

use std::fmt::Write;

use crate::{common, load, plan_in};

const CELLAR: &str = "\
at(thief, cellar).  at(pine_chest, cellar).  locked(pine_chest).  fits(iron_key, pine_chest).
exit(cellar, attic).  exit(attic, cellar).
near(Who, Thing) :- at(Who, Room), at(Thing, Room).
action move(Who, To) needs at(Who, From), exit(From, To) causes not(at(Who, From)), at(Who, To).
action take(Who, Key) needs fits(Key, _), near(Who, Key) causes not(at(Key, _)), holding(Who, Key).
action unlock(Who, Chest, Key)
    needs holding(Who, Key), fits(Key, Chest), near(Who, Chest), locked(Chest)
    causes not(locked(Chest)).
action smash(Who, Chest) needs locked(Chest), near(Who, Chest) causes broken(Chest), not(locked(Chest)).
action open(Who, Chest) needs near(Who, Chest), not(locked(Chest)) causes opened(Chest).
";

/// The script, and then each request with its answer.
fn report(script: &str, npc: &str, requests: &[(&str, &str)]) -> String {
    let mut world = load(script, true);
    world.limits_mut().search_states = 500;
    let mut text = script.to_owned();
    for (goals, protected) in requests {
        write!(
            text,
            "\n? {goals} protecting {protected}\n{}\n",
            plan_in(&mut world, npc, goals, protected)
        )
        .unwrap();
    }
    text
}

#[test]
fn obstacles() {
    insta::assert_snapshot!(report(
        CELLAR,
        "thief",
        &[
            ("opened(pine_chest)", "[not(broken(pine_chest))]"),
            ("at(thief, moon)", "[]"),
            ("exit(attic, roof)", "[]"),
            ("[opened(pine_chest), holding(thief, _)]", "[]"),
            ("[at(thief, attic), at(thief, cellar)]", "[]"),
            ("(near(thief, iron_key) ; at(thief, moon))", "[]"),
            ("[at(thief, attic), broken(pine_chest)]", "[at(thief, cellar)]"),
            ("1 > 2", "[]"),
        ]
    ));
}

#[test]
fn vetoes_hidden_facts_and_numbers() {
    let script = "\
alive(gnome).  hungry(gnome).  in(plum, jar).  coins(1).  steps(0).
action die(Who) causes not(alive(Who)), not(hungry(Who)).
action eat(Who, Food) needs in(Food, jar) causes not(hungry(Who)).
action earn(_) needs coins(N), N < 3, M is N + 1 causes not(coins(N)), coins(M).
action buy(_) needs coins(N), N >= 5 causes hat.
action pace(_) needs steps(N), M is N + 1 causes not(steps(N)), steps(M).
veto not(alive(Who)) for Who.
hide in(_, jar).
";
    insta::assert_snapshot!(report(
        script,
        "gnome",
        &[("not(hungry(gnome))", "[]"), ("hat", "[]"), ("steps(-1)", "[]")]
    ));
}

#[test]
fn errors() {
    let script = "\
size(big).
action a(_) needs size(S), T is S + 1, T > 0 causes got(a).
action b(_) needs size(S), print(S) causes got(b).
action c(_) needs size(S) causes got(c) costs S.
action d(_) needs N is 0 - 1 causes got(d) costs N.
action e(_) needs maybe(0.5) causes got(e).
";
    let goals = ["got(a)", "got(b)", "got(c)", "got(d)", "got(e)", "gott(a)", "_"];
    let mut world = load(script, true);
    let answers =
        goals.map(|goal| format!("\n? {goal}\n{}", plan_in(&mut world, "me", goal, "[]")));
    insta::assert_snapshot!(script.to_owned() + &answers.concat());
}

#[test]
fn actions_that_are_not_possible() {
    let script = format!("{CELLAR}player(thief).  at(iron_key, cellar).  hide at(iron_key, _).\n");
    let mut world = load(&script, true);
    let actions = [
        "open(thief, pine_chest)",
        "move(thief, roof)",
        "take(thief, iron_key)",
        "smash(thief, door)",
        "open(thief, well)",
    ];
    let answers = actions.map(|action| {
        format!("\n? {action}\n{}\n", world.perform(&mut (), &common::term(action)).unwrap_err())
    });
    insta::assert_snapshot!(script + &answers.concat());
}

#[test]
fn a_search_cannot_start_another() {
    let script = "action muse(_) needs plan(me, [wise], [], _, _) causes wise.\n";
    insta::assert_snapshot!(report(script, "me", &[("wise", "[]")]));
}

#[test]
fn a_locked_door_with_the_key_behind_it() {
    let script = "\
:- use_module(library(rooms)).
exit(hall, north, study).  exit(hall, south, yard).  door(oak_door, hall, study).  locked(oak_door).
unlocks(key, oak_door).  at(key, yard).  at(ada, study).
food(cake).  at(cake, study).  hide at(cake, _).  hungry(ada).
";
    insta::assert_snapshot!(report(
        script,
        "ada",
        &[("at(ada, yard)", "[]"), ("not(hungry(ada))", "[]")]
    ));
}

#[test]
fn a_shortage_is_followed_through_amounts_that_are_worked_out() {
    let script = "quantity coins(_) min 0.  quantity has(_, _) min 0.  coins(me, 50).  price(2).
        action buy(W) needs price(P), Sum is 10 * P causes coins(W) -= Sum, has(shop, flour) -= 10, has(W, flour) += 10.
        action sell(W) needs price(P), Sum is 30 * P causes coins(W) += Sum, has(W, flour) -= 10.";
    let answer = plan_in(&mut load(script, true), "me", "coins(me) > 50", "[]");
    assert!(
        answer.contains("buy(me) needs has(shop,flour)>=10, but has(shop,flour) is 0"),
        "{answer}"
    );
}

#[test]
fn whoever_holds_the_wanted_thing_is_named() {
    let script = ":- use_module(library(rooms)).
        person(finn).  person(rosa).  at(finn, hall).  at(rosa, hall).  food(bun).  holding(rosa, bun).
        price(tea, 1).  action buy(W, Item) needs price(Item, _) causes holding(W, Item).";
    let answer = plan_in(&mut load(script, true), "finn", "holding(finn, bun)", "[]");
    assert!(
        answer.contains("holding(rosa,bun) holds instead, and no action of finn's ends that"),
        "{answer}"
    );
}
