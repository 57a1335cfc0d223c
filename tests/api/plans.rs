use npc::World;

use crate::common::{load, term};

const SHED: &str = "
    shut.  whole.
    action pick(_) causes not(shut) costs 5.
    action smash(_) causes not(shut), not(whole) costs 0.5.";

const COUNTER: &str = "
    count(0).
    action add(_, Step) needs count(N), member(Step, [2, 3]), M is N + Step
        causes not(count(N)), count(M).";

#[test]
fn a_plan_is_the_cheapest_and_changes_nothing() {
    let (mut world, ann, open) = (load(SHED), term("ann"), term("not(shut)"));
    let plan = world.plan(&ann, &open).find().unwrap().unwrap();
    assert_eq!((plan.actions, plan.cost), (vec![term("smash(ann)")], 0.5));
    let plan = world.plan(&ann, &open).protect(&term("[whole]")).find().unwrap().unwrap();
    assert_eq!((plan.actions, plan.cost), (vec![term("pick(ann)")], 5.0));
    assert_eq!(world.facts().unwrap(), [term("shut"), term("whole")]);
}

#[test]
fn no_plan_comes_with_a_reason() {
    let mut world = load(SHED);
    let mut search = world.plan(&term("ann"), &term("not(whole)")).protect(&term("[shut]"));
    assert!(search.explain().is_none());
    assert_eq!(search.find().unwrap(), None);
    assert!(search.explain().unwrap().to_string().contains("protected"));
}

#[test]
fn the_limit_of_states_is_for_one_search() {
    let (mut world, ann, goal) = (load(COUNTER), term("ann"), term("count(300)"));
    assert_eq!(world.plan(&ann, &goal).max_states(50).find().unwrap(), None);
    assert_eq!(world.plan(&ann, &goal).find().unwrap().unwrap().cost, 100.0);
}

#[test]
fn a_search_can_go_in_slices_or_be_dropped() {
    let (ann, goal) = (term("ann"), term("count(300)"));
    for optimise in [true, false] {
        let mut world = World::builder().source("a", COUNTER).optimise(optimise).build().unwrap();
        assert!(!world.plan(&ann, &goal).advance(100).unwrap());
        world.replace(&term("count(_)"), &term("count(30)")).unwrap();

        let (mut search, mut states) = (world.plan(&ann, &goal), Vec::new());
        while !search.advance(100).unwrap() {
            states.push(search.states());
        }
        assert!(states.len() > 1 && states.last() > states.first());
        assert_eq!(search.find().unwrap().unwrap().cost, 90.0);
    }
}

#[test]
fn an_error_in_a_condition_is_an_error_of_the_search() {
    let mut world = load("size(big).  action grow(_) needs size(N), N > 1 causes tall.");
    let error = world.plan(&term("ann"), &term("tall")).find().unwrap_err();
    assert_eq!(error.labels()[0].file(), "test.npc");
}
