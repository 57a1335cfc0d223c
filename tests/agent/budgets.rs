//! Budgets of work, dormant NPCs, and the end of a run.

use npc::{EventKind, World};

use crate::common::{actions, load, run_ticks};

/// A walk along a line with short cuts, whose cheapest plan costs 12.
const MAZE: &str = "
    action go(Who, To)
        needs  at(Who, From), member(Step-Cost, [1-1, 3-2, 7-5]), To is From + Step, To =< 30
        causes not(at(Who, From)), at(Who, To)
        costs  Cost.
";

/// The work of the next tick.
fn work_of_tick(world: &mut World, budget: Option<u64>) -> u64 {
    let before = world.work();
    world.tick(&mut (), budget);
    world.work() - before
}

#[test]
fn a_tiny_budget_gives_the_same_plans_later() {
    let script =
        format!("{MAZE} at(1, 0). at(2, 0). npc N when at(N, _) steps achieve([at(N, 18)]).");
    for budget in [1, 7, 100] {
        let mut world = load(&script);
        let mut done = Vec::new();
        while !world.is_idle() {
            assert!(world.now() < 20_000, "no end with a budget of {budget}");
            done.extend(actions(&world.tick(&mut (), Some(budget))));
        }
        for npc in 1..=2 {
            let own = done.iter().filter_map(|line| line.split_once(&format!("go({npc},")));
            let stops: Vec<_> = own.map(|(_, stop)| stop).collect();
            assert_eq!(stops, ["3)", "6)", "9)", "12)", "15)", "18)"]);
        }
    }
}

#[test]
fn a_plan_from_a_paused_search_is_checked_against_the_present() {
    let mut world = load(&format!("{MAZE} at(x, 0). npc x steps achieve([at(x, 18)])."));
    assert!(actions(&world.tick(&mut (), Some(5))).is_empty());
    world.replace(&crate::common::term("at(x, _)"), &crate::common::term("at(x, 17)")).unwrap();
    assert_eq!(actions(&run_ticks(&mut world, 10)), ["2: go(x,18)"]);
}

#[test]
fn those_who_missed_their_turn_go_first() {
    let mut world = load("action a(_). npc N when between(1, 5, N) steps while(true, do(a(N))).");
    let mut turns = Vec::new();
    for _ in 0..12 {
        let events = world.tick(&mut (), Some(1));
        let done = events.iter().filter(|event| matches!(event.kind, EventKind::ActionDone { .. }));
        turns.extend(done.filter_map(|event| event.npc.as_ref()?.as_int()));
    }
    assert_eq!(turns.len(), 12);
    for npc in 1..=5 {
        assert!(turns[..6].contains(&npc) && turns[6..].contains(&npc), "{turns:?}");
    }
}

#[test]
fn a_hopeless_search_neither_starves_others_nor_is_starved() {
    let script = "
        count(0).
        action up(dreamer) needs count(N), M is N + 1 causes not(count(N)), count(M).
        action a(_).
        npc dreamer steps achieve([count(N), N * N =:= 2]).
        npc N when between(1, 20, N) steps while(true, do(a(N))).";
    let mut world = load(script);
    world.limits_mut().search_states = 2_000;
    let (mut full_ticks, mut has_given_up) = (0, false);
    while !has_given_up {
        assert!(world.now() < 5_000);
        let before = world.work();
        let events = world.tick(&mut (), Some(600));
        has_given_up =
            events.iter().any(|event| matches!(event.kind, EventKind::GoalFailed { .. }));
        assert!(has_given_up || world.work() - before < 1_200, "tick {}", world.now());
        full_ticks += i64::from(actions(&events).len() >= 20);
    }
    assert!(world.now() > 10 && full_ticks >= world.now() - 2);
}

#[test]
fn npcs_that_wait_on_unchanged_facts_cost_nothing() {
    let script = |sleepers: u32| {
        format!(
            ":- dynamic lit/1.
             action flick(_) causes if(lit(0), [not(lit(0))]), if(not(lit(0)), [lit(0)]).
             goal douse for g(N) when lit(N) steps retract(lit(N)).
             npc busy steps while(true, do(flick(busy))).
             npc s(N) when between(1, {sleepers}, N) steps until(lit(N), sleep(1000)).
             npc w(N) when between(1, {sleepers}, N) steps wait(lit(N)).
             npc p(N) when between(1, {sleepers}, N) steps while(true, if(lit(N), sleep(1))).
             npc g(N) when between(1, {sleepers}, N)."
        )
    };
    let [alone, among_many] = [0, 200].map(|sleepers| {
        let mut world = load(&script(sleepers));
        run_ticks(&mut world, 4);
        work_of_tick(&mut world, None) + work_of_tick(&mut world, None)
    });
    assert_eq!(alone, among_many);
}

#[test]
fn a_plan_is_not_checked_again_for_its_own_effects_or_unrelated_ones() {
    let script = "
        at(x, 0). at(y, 0).
        :- forall(between(0, 200, N), (M is N + 1, assertz(path(N, M)))).
        action go(Who, To) needs at(Who, From), path(From, To) causes not(at(Who, From)), at(Who, To).
        npc Who when at(Who, _) steps achieve([at(Who, 200)]).";
    let mut world = load(script);
    run_ticks(&mut world, 3);
    assert!(work_of_tick(&mut world, None) < 100);
}

#[test]
fn a_run_ends_when_nothing_more_can_happen() {
    let last_tick = |steps: &str| {
        let mut world = load(&format!(":- dynamic p/0. action a(_) takes 4. npc x steps {steps}."));
        run_ticks(&mut world, 50);
        world.now()
    };
    assert_eq!(last_tick("wait(p)"), 1);
    assert_eq!(last_tick("while(true, if(p, do(a(x))))"), 2);
    assert_eq!(last_tick("do(a(x))"), 4);
    assert_eq!(last_tick("sleep(9)"), 10);
    assert_eq!(last_tick("either(within(5, wait(p)), wait(p))"), 6);
    assert_eq!(last_tick("wait((now(T), T < 0))"), 50);
    assert_eq!(last_tick("while(true, if(maybe(0.0), true))"), 50);
}

#[test]
fn a_sleeping_test_keeps_the_world_from_being_idle() {
    let mut world = load("test \"naps\" steps sleep(3), sleep(2).");
    world.start_test(0).unwrap();
    run_ticks(&mut world, 50);
    assert!(matches!(world.test_result(), Some(Ok(()))));
}
