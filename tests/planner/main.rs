//! The planner: least cost against a brute-force search, the rules of planning, and explanations.

#[path = "../common/mod.rs"]
mod common;

mod domain;
mod economy;
mod explanations;
mod generate;
mod large;
mod properties;
mod recipes;
mod rules;
mod sizes;

use npc::World;

/// The plan for `npc`, as its actions and its cost, or else what stood in the way.
fn plan_in(world: &mut World, npc: &str, goals: &str, protected: &str) -> String {
    let [npc, goals, protected] = [npc, goals, protected].map(|text| world.parse(text).unwrap());
    let mut search = world.plan(&npc, &goals).protect(&protected);
    match search.find() {
        Ok(Some(plan)) => {
            let actions = plan.actions.iter().map(|action| format!("{action} "));
            format!("{}= {}", actions.collect::<String>(), plan.cost)
        }
        Ok(None) => search.explain().unwrap().to_string(),
        Err(error) => common::render([&error]),
    }
}

fn load(script: &str, optimise: bool) -> World {
    let builder = World::builder().source("test.npc", script).optimise(optimise);
    builder.build().unwrap_or_else(|errors| panic!("{}\n{script}", common::render(&errors)))
}

/// The plan for `me`, which must be the same with the optimisations on and off.
#[track_caller]
fn plan(script: &str, goals: &str, protected: &str) -> String {
    let [on, off] =
        [true, false].map(|optimise| plan_in(&mut load(script, optimise), "me", goals, protected));
    assert_eq!(on, off, "with the optimisations on and off");
    on
}
