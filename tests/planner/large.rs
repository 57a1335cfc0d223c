//! Problems that are too large for a blind search, and costs that must not grow with the world.

use crate::{common, load, plan_in};

fn cost(script: &str, goals: &str, states: u64) -> Option<f64> {
    let [me, goals] = ["me", goals].map(common::term);
    load(script, true).plan(&me, &goals).max_states(states).find().unwrap().map(|plan| plan.cost)
}

const CHORES: &str = "
    chore(N) :- between(1, 24, N).
    action fetch(_, N) needs chore(N) causes tool(N) costs 0.5.
    action finish(_, N) needs tool(N), todo(N) causes not(todo(N)), not(tool(N)), done(N).
    :- forall(chore(N), assertz(todo(N))).
";

fn each_chore(goal: impl Fn(u32) -> String) -> String {
    format!("[{}]", (1..=24).map(goal).collect::<Vec<_>>().join(", "))
}

#[test]
fn an_estimate_finds_the_way_among_billions_of_states() {
    assert_eq!(cost(CHORES, &each_chore(|n| format!("done({n})")), 3_000), Some(36.0));
    assert_eq!(cost(CHORES, &each_chore(|n| format!("not(todo({n}))")), 3_000), Some(36.0));
}

#[test]
fn the_estimate_survives_counters_and_goals_that_cannot_be_grounded() {
    let script = "chore(N) :- between(1, 24, N).  tally(0).
        action finish(_, N)
            needs chore(N), not(done(N)), aggregate_all(count, done(_), Count), Count < 30, tally(T), U is T + 1
            causes done(N), not(tally(T)), tally(U).";
    let [me, goals] = ["me", &each_chore(|n| format!("done({n})"))].map(common::term);
    assert_eq!(
        load(script, true).plan(&me, &goals).max_states(1_000).find().unwrap().unwrap().cost,
        24.0
    );
}

#[test]
fn a_goal_that_is_out_of_reach_is_known_to_be_without_trying_every_state() {
    let mut world = load(CHORES, true);
    let answer = plan_in(&mut world, "me", "[done(_), tool(_), done(25)]", "[]");
    assert!(answer.starts_with("no plan") && !answer.contains("limit"), "{answer}");
}

#[test]
fn unrelated_facts_and_actions_add_no_work() {
    let base = "at(me, a).  item(key).  at(key, b).  exit(a, b).  exit(b, a).
        action walk(W, To) needs at(W, From), exit(From, To) causes not(at(W, From)), at(W, To).
        action take(W, X) needs item(X), at(X, P), at(W, P) causes not(at(X, P)), has(W, X).";
    let mut cluttered =
        format!("{base} :- forall(between(1, 3000, N), (assertz(item(N)), assertz(at(N, b)))).");
    cluttered
        .extend((0..50).map(|n| format!(" action fuss{n}(W) needs at(W, _) causes fussed({n}).")));
    let work = |script: &str| {
        let mut world = load(script, true);
        let before = world.work();
        assert_eq!(plan_in(&mut world, "me", "has(me, key)", "[]"), "walk(me,b) take(me,key) = 2");
        world.work() - before
    };
    assert!(work(&cluttered) <= work(base) * 3 / 2);
}

#[test]
fn actors_share_their_grounding() {
    let script =
        ":- forall(between(0, 40, A), (B is A + 1, assertz(road(A, B)))).  at(me, 0).  at(you, 0).
        action walk(W) needs at(W, A), road(A, B) causes not(at(W, A)), at(W, B).";
    let mut world = load(script, true);
    let [first, second] = ["me", "you"].map(|who| {
        let before = world.work();
        assert!(plan_in(&mut world, who, &format!("at({who}, 40)"), "[]").ends_with("= 40"));
        world.work() - before
    });
    assert!(second * 2 < first, "{second} against {first}");
}

#[test]
fn a_budget_bounds_each_slice_of_grounding_and_search() {
    let mut world = load(CHORES, true);
    let [me, goals] = ["me", &each_chore(|n| format!("done({n})"))].map(common::term);
    let mut search = world.plan(&me, &goals).max_states(3_000);
    let slices =
        std::iter::from_fn(|| (!search.advance(500).unwrap()).then_some(())).count() as u64;
    assert_eq!(search.find().unwrap().unwrap().cost, 36.0);
    drop(search);
    assert!(world.work() / slices < 1_000, "{} in {slices} slices", world.work());
}

#[test]
fn things_that_cannot_help_do_not_flood_the_search() {
    let script = ":- use_module(library(rooms)).
        room(N, Name) :- atom_concat(r, N, Name).
        :- forall((between(1, 11, A), B is A + 1, room(A, X), room(B, Y)), assertz(exit(X, east, Y))).
        :- forall((between(1, 24, N), A is N mod 6 + 1, room(A, X)), (assertz(portable(junk(N))), assertz(at(junk(N), X)))).
        at(me, r3).  door(gate, r6, r7).  locked(gate).  unlocks(key, gate).  at(key, r1).";
    assert_eq!(cost(script, "at(me, r12)", 2_000), Some(16.0));
}

#[test]
fn the_estimate_counts_what_a_negation_or_a_forall_asks_for() {
    assert_eq!(cost(CHORES, "not(todo(_))", 3_000), Some(36.0));
    assert_eq!(cost(CHORES, "forall(chore(N), done(N))", 3_000), Some(36.0));
}

#[test]
fn rules_within_rules_do_not_multiply_the_work_of_finding_what_is_relevant() {
    let rule = |n| format!("near{n}(X) :- lit(X).  near{n}(X) :- link(X, Y), near{}(Y).\n", n - 1);
    let script = (1..=5).map(rule).collect::<String>()
        + "near0(X) :- lit(X).  lit(1).
           :- forall((between(1, 40, A), between(1, 40, B)), assertz(link(A, B))).
           action go(_, X) needs near5(X) causes done(X).
           action light(_) causes lit(2).";
    let mut world = load(&script, true);
    assert_eq!(plan_in(&mut world, "me", "done(1)", "[]"), "go(me,1) = 1");
    assert!(world.work() < 3_000_000, "{}", world.work());
}

#[test]
fn the_estimate_survives_a_cost_that_is_a_quantity_which_only_a_fact_names() {
    // No state has both `todo(1)` and `done(1)`, so only the estimate comes to the cost.
    let hiring = "quantity wage starts 9.  price(wage).
        action hire(_) needs todo(1), done(1), findall(N, done(N), _), price(P) causes hired costs P.";
    assert_eq!(cost(&[CHORES, hiring].concat(), "hired", 300), None);
}
