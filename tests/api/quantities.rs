//! Quantities as scripts, hosts, saves and explanations meet them.

use npc::{Detail, EventKind, Term, World};

use crate::common::{self, term};

fn world(script: &str) -> World {
    let builder = World::builder().source("test.npc", script).detail(Detail::Trace);
    builder.build().unwrap_or_else(|errors| panic!("{}", common::render(&errors)))
}

fn amount(world: &mut World, name: &str) -> String {
    world.amount(&term(name)).unwrap().to_string()
}

/// The reasons of the steps that fail in `ticks` ticks.
fn failures(world: &mut World, ticks: u32) -> String {
    let events = (0..ticks).flat_map(|_| world.tick(&mut (), None));
    let reason = |event: npc::Event| match event.kind {
        EventKind::StepFailed { reason, .. } => Some(reason.to_string()),
        _ => None,
    };
    events.filter_map(reason).collect()
}

#[test]
fn a_name_has_one_fact_and_none_at_its_start() {
    let mut world = world("quantity coins(_) starts 5 max 9.");
    for (fact, facts) in [("coins(abe, 7)", 1), ("coins(abe, 20)", 1), ("coins(abe, 5)", 0)] {
        world.add(&term(fact)).unwrap();
        assert!(world.holds(&term(fact)).unwrap());
        assert_eq!(world.facts().unwrap().len(), facts, "{fact}");
    }
    assert!(world.add(&term("coins(abe, lots)")).is_err());
    assert_eq!(amount(&mut world, "coins(abe) * 2 + coins(bob)"), "15");
}

#[test]
fn a_step_that_a_bound_forbids_fails_with_the_numbers() {
    let mut world = world("quantity gold starts 3 min 0.  npc a steps gold -= 2, gold -= 2.");
    let reason = failures(&mut world, 1);
    assert!(reason.contains("gold would fall from 1 to -1, below its min of 0"), "{reason}");
    assert_eq!(amount(&mut world, "gold"), "1");
}

#[test]
fn two_customers_cannot_buy_the_last_loaf() {
    let mut world = world(
        "quantity loaves starts 1 min 0.  quantity has(_).
         action buy(W) keeps true causes loaves -= 1, has(W) += 1 takes 2.
         npc W when member(W, [ann, bob]) steps do(buy(W)).",
    );
    let reason = failures(&mut world, 3);
    assert!(reason.contains("loaves would fall from 0 to -1"), "{reason}");
    assert_eq!(
        ["loaves", "has(ann)", "has(bob)"].map(|name| amount(&mut world, name)),
        ["0", "1", "0"]
    );
}

#[test]
fn a_failed_plan_names_the_amount_that_is_short() {
    let mut world = world(
        "quantity has(_) min 0.  has(ore, 1).
         action smelt(_) causes has(ore) -= 2, has(iron) += 1.
         npc a steps achieve(has(iron) >= 1).",
    );
    let reason = failures(&mut world, 1);
    assert!(
        reason.contains("smelt(a) needs has(ore)>=2, but has(ore) is 1, and no action raises it"),
        "{reason}"
    );
}

#[test]
fn a_waiting_npc_wakes_when_a_value_leaves_its_start() {
    let mut world = world("quantity alarm(_).  npc a steps wait(alarm(gate) > 1), print(up).");
    assert_eq!(failures(&mut world, 3), "");
    world.add(&term("alarm(gate, 2)")).unwrap();
    assert_eq!(common::transcript(&world.tick(&mut (), None)), "up");
}

#[test]
fn a_save_keeps_values_and_an_edit_changes_only_those_that_play_left() {
    let script = |facts: &str| {
        format!(
            "quantity coins(_) min 0.  {facts}  npc a steps coins(ann) += 1, coins(cy) -= 3, sleep(9)."
        )
    };
    let mut played = world(&script("coins(ann, 1).  coins(bob, 2).  coins(cy, 3)."));
    played.tick(&mut (), None);
    let saved = played.save().unwrap();
    let values = |facts: &str| {
        let mut world = world(&script(facts));
        world.restore(&saved).unwrap();
        ["ann", "bob", "cy"]
            .map(|who| world.amount(&Term::compound("coins", [who.into()])).unwrap().to_string())
    };
    assert_eq!(values("coins(ann, 1).  coins(bob, 2).  coins(cy, 3)."), ["2", "2", "0"]);
    assert_eq!(values("coins(ann, 10).  coins(bob, 20).  coins(cy, 30)."), ["2", "20", "0"]);
}

#[test]
fn the_trace_says_when_a_plan_is_not_proven() {
    let lawn = include_str!("../../benches/games/workloads/designs/lawn.npc");
    let is_cheapest = |script: &str| {
        world(script).tick(&mut (), None).into_iter().find_map(|event| match event.kind {
            EventKind::Planned { is_cheapest, .. } => Some(is_cheapest),
            _ => None,
        })
    };
    assert_eq!(
        is_cheapest(&lawn.replace("at(1-1).  mown(1-1).", "at(1-2).  mown(1-2).")),
        Some(false)
    );
    assert_eq!(is_cheapest(&lawn.replace("between(1, 5", "between(1, 2")), Some(true));
}
