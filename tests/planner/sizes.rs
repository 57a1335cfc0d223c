//! Ordinary designs at the size of a real game, and the work that they may take.

use npc::World;

use crate::common::{self, term};
use crate::{load, plan_in};

/// The work of `ticks` ticks, and what they print.
fn run(world: &mut World, ticks: u32) -> (u64, String) {
    let before = world.work();
    let events: Vec<_> = (0..ticks).flat_map(|_| world.tick(&mut (), None)).collect();
    (world.work() - before, events.iter().filter_map(npc::Event::output).collect())
}

#[test]
fn each_design_gives_its_output_within_a_bound_on_work() {
    for (name, ticks, most) in [
        ("hut_facts", 40, 200_000),
        ("lawn", 40, 1_500_000),
        ("items", 40, 400_000),
        ("sold_out", 3_000, 200_000),
        ("hopeless", 1_000, 1_500_000),
        ("errands", 50, 8_000_000),
        ("market", 400, 12_000_000),
    ] {
        let read = |extension| {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/games/workloads/designs");
            std::fs::read_to_string(format!("{folder}/{name}.{extension}")).unwrap()
        };
        let (work, output) = run(&mut load(&read("npc"), true), ticks);
        assert_eq!(output, read("out"), "{name}");
        assert!(work < most, "{name} took {work}");
    }
}

#[test]
fn the_cheapest_way_through_an_economy_takes_few_states() {
    for (script, who, goal, cost) in [
        (include_str!("../../benches/games/workloads/designs/hut.npc"), "bot", "hut", 31.0),
        (
            include_str!("../../benches/games/workloads/designs/earn.npc"),
            "abe",
            "coins(abe) >= 40",
            30.0,
        ),
        (
            include_str!("../../benches/games/workloads/designs/tools.npc"),
            "abe",
            "has(abe, tool) >= 5",
            152.0,
        ),
    ] {
        let plan =
            load(script, true).plan(&who.into(), &term(goal)).max_states(5_000).find().unwrap();
        assert_eq!(plan.map(|plan| (plan.cost, plan.is_cheapest)), Some((cost, true)), "{goal}");
    }
}

#[test]
fn buying_and_selling_back_earns_nothing() {
    let script = "quantity coins(_) starts 30 min 0.  quantity has(_, _) min 0.
        price(good(N), N) :- between(1, 20, N).
        action buy(W, G) needs price(G, P) causes has(W, G) += 1, coins(W) -= P.
        action sell(W, G) needs price(G, P) causes has(W, G) -= 1, coins(W) += P.";
    let mut world = load(script, true);
    world.limits_mut().search_states = 2_000;
    let answer = plan_in(&mut world, "me", "coins(me) >= 31", "[]");
    assert!(
        answer.contains("coins(me) is 30, and no sequence of actions raises it far enough"),
        "{answer}"
    );
}

/// A shop, and `others` trades besides the one that `me` follows.
fn market(others: u32, more: &str) -> World {
    let script = format!(
        "quantity coins(_) starts 30 min 0.  quantity has(_, _) min 0.
        job(me, 0).  :- forall(between(0, {others}, Job), assertz(trade(Job, good(Job)))).
        action buy(W, G) needs trade(_, G) causes has(W, G) += 1, coins(W) -= 5.
        action sell(W, G) needs job(W, Job), trade(Job, G) causes has(W, G) -= 1, coins(W) += 6.
        {more}"
    );
    load(&script, true)
}

/// The work of finding that `goal` costs `cost`.
fn work_for(world: &mut World, goal: &str, cost: u32) -> u64 {
    let steps = term(&format!("[plan(me, {goal}, [], _, {cost}), print(found)]"));
    world.spawn(&term(&format!("asker({})", world.npcs().len())), &steps).unwrap();
    let (work, output) = run(world, 1);
    assert_eq!(output, "found", "{goal}");
    work
}

#[test]
fn the_trades_of_other_jobs_cost_a_search_nothing() {
    let [few, many] = [1, 40].map(|others| work_for(&mut market(others, ""), "coins(me) > 32", 6));
    assert!(many < 2 * few, "{few} and {many}");
}

#[test]
fn a_bound_on_the_shops_stock_does_not_bear_on_a_customers() {
    let work = |bound: &str| {
        let script = format!(
            "quantity has(shop, _) {bound}.  quantity has(_, _) min 0.  has(me, pie, 30).
            action get(W) causes has(W, pie) += 1.
            action eat(W, N) needs between(1, 9, N) causes has(W, pie) -= 1, ate(W, N)."
        );
        work_for(&mut load(&script, true), "has(me, pie) > 33", 4)
    };
    assert_eq!(work("max 80"), work("min 0"));
}

#[test]
fn an_action_that_is_always_vetoed_costs_a_search_nothing() {
    let gift = "action give(W, G) needs trade(_, G) causes has(W, G) -= 1, coins(W) += 9.  veto give(_, _).";
    let [plain, vetoed] =
        ["", gift].map(|more| work_for(&mut market(40, more), "coins(me) > 32", 6));
    assert!(vetoed < plain + plain / 4, "{plain} and {vetoed}");
}

#[test]
fn a_veto_of_some_uses_leaves_the_others_to_a_search() {
    let gift = "action give(W, Other) needs member(Other, [me, you]) causes coins(W) += 9.";
    for veto in [
        "give(_, me)",
        "give(W, W)",
        "give(_, W) for W",
        "give(_, _) for you",
        "give(_, _) when fail",
    ] {
        let mut world = market(1, &format!("{gift} veto {veto}."));
        work_for(&mut world, "coins(me) > 32", 1);
    }
}

#[test]
fn a_goal_with_another_number_is_not_prepared_afresh() {
    let mut world = market(1, "");
    work_for(&mut world, "coins(me) > 30", 2);
    let afresh = work_for(&mut world, "coins(me) >= 31", 2);
    let other = work_for(&mut world, "coins(me) > 30.5", 2);
    assert!(2 * other < afresh, "{other} and {afresh}");
    work_for(&mut world, "coins(me) > 32", 6);
    work_for(&mut world, "coins(me) > 30.5", 2);
}

#[test]
fn a_need_that_nothing_in_stock_meets_is_soon_given_up_and_explained() {
    let more = ":- use_module(library(drives)).  drive(me, thirst, 1).
        action order(W) causes has(inn, ale) -= 1, has(W, ale) += 1, coins(W) -= 1.
        action drink(W) causes has(W, ale) -= 1, satisfy(W, thirst).";
    let mut world = market(1, more);
    run(&mut world, 1);
    world.limits_mut().search_states = 2_000;
    let answer = plan_in(&mut world, "me", "urge(me, thirst, 0)", "[]");
    assert!(answer.contains("order(me) needs has(inn,ale)>=1"), "{answer}");
    assert!(!answer.contains("drives_"), "{answer}");
}

/// The actions of `library(rooms)` in another author's words.
const HOUSE: &str = "
    action walk(W, To) needs in(W, From), hall(From, To) causes not(in(W, From)), in(W, To).
    action grab(W, X) needs loose(X), in(W, R), in(X, R) causes not(in(X, R)), carries(W, X),
        each((in(Other, R), Other \\== W), [notify(Other, seen(X))]).
    action lose(W, X) needs carries(W, X), in(W, R) causes not(carries(W, X)), in(X, R).
    action stow(W, X, C) needs carries(W, X), chest(C), in(W, R), in(C, R) causes not(carries(W, X)), within(X, C).
    action fish(W, X) needs within(X, C), in(W, R), in(C, R) causes not(within(X, C)), carries(W, X).
    hall(A, B) :- between(1, 30, A), member(D, [-1, 1]), B is A + D.
    chest(trunk).  in(trunk, 3).  loose(gem).  in(gem, 25).  in(me, 1).";

#[test]
fn things_that_cannot_matter_add_no_work() {
    let work = |things: u32| {
        let clutter = format!(
            ":- forall(between(1, {things}, N), (R is N mod 30, assertz(loose(t(N))), assertz(in(t(N), R))))."
        );
        let mut world = load(&format!("{HOUSE}\n{clutter}"), true);
        let before = world.work();
        assert!(plan_in(&mut world, "me", "carries(me, gem)", "[]").ends_with("= 25"));
        world.work() - before
    };
    let (bare, cluttered) = (work(0), work(2_000));
    assert!(cluttered < bare + bare / 4, "{cluttered} beside {bare}");
}

#[test]
fn npcs_share_what_is_grounded() {
    let mut world = load(&format!("{HOUSE} in(you, 1)."), true);
    let mut work = |who: &str| {
        let before = world.work();
        assert!(plan_in(&mut world, who, &format!("in({who}, 30)"), "[]").ends_with("= 29"));
        world.work() - before
    };
    let (first, second) = (work("me"), work("you"));
    assert!(second * 5 < first, "{second} after {first}");
}

#[test]
fn a_failure_is_remembered_until_what_it_read_changes() {
    let script = format!(
        "{HOUSE} in(cat, 1).  loose(ring).
         goal rob for me wants carries(me, ring) retry 1.
         npc me.
         npc cat steps while(true, [do(walk(cat, 2)), do(walk(cat, 1))])."
    );
    let mut world = load(&script, true);
    let (first, later) = (run(&mut world, 1).0, run(&mut world, 20).0);
    assert!(later < first / 4, "{later} after {first}");
    world.add(&term("within(ring, trunk)")).unwrap();
    run(&mut world, 6);
    assert!(world.holds(&term("carries(me, ring)")).unwrap());
}

const PIGEONS: &str = "guest(N) :- between(1, 13, N).  chair(N) :- between(1, 12, N).
    action seat(_, G, C) needs guest(G), chair(C), not(seated(G)), not(taken(C)) causes seated(G), taken(C).";

#[test]
fn the_limit_names_the_busiest_action_and_the_cure() {
    let mut world = load(PIGEONS, true);
    world.limits_mut().search_states = 300;
    let answer = plan_in(&mut world, "me", "forall(guest(G), seated(G))", "[]");
    assert!(
        answer.contains("seat/3 made many of the states")
            && answer.contains(":- planning(quick).")
            && answer.contains("give it a veto"),
        "{answer}"
    );
}

#[test]
fn a_plan_that_a_goal_asks_for_counts_against_its_turn() {
    let mut world = load(PIGEONS, true);
    world.limits_mut().turn_work = 50_000;
    let before = world.work();
    let error = world.holds(&term("plan(me, forall(guest(G), seated(G)), [], _, _)")).unwrap_err();
    assert!(common::render([&error]).contains("--max-work"));
    assert!(world.work() - before < 60_000, "{}", world.work() - before);
}

#[test]
fn the_values_that_conditions_make_count_against_memory() {
    let script = "bag([]).  action fill(_) needs bag(L), numlist(1, 500, More), append(More, L, M) causes not(bag(L)), bag(M).";
    let mut world = load(script, true);
    world.limits_mut().memory_bytes = 4 << 20;
    assert!(plan_in(&mut world, "me", "bag([x])", "[]").contains("--max-memory"));
}
