//! Budgets of work, dormant NPCs, and the end of a run.

use std::collections::BTreeSet;

use npc::{Detail, Event, EventKind, Term, World};

use crate::colony;
use crate::common::{actions, load, run_ticks, term, transcript};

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
    world.replace(&term("at(x, _)"), &term("at(x, 17)")).unwrap();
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
        assert!(world.work() - before < 1_200, "tick {}", world.now());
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

/// The first tick on which each NPC starts an action, in the order in which they do.
fn first_moves(world: &mut World, budget: u64, ticks: u32) -> Vec<(i64, Term)> {
    let mut moves: Vec<(i64, Term)> = Vec::new();
    for event in (0..ticks).flat_map(|_| world.tick(&mut (), Some(budget))) {
        if let (EventKind::ActionStarted { .. }, Some(npc)) = (event.kind, event.npc)
            && moves.iter().all(|(_, other)| *other != npc)
        {
            moves.push((event.tick, npc));
        }
    }
    moves
}

#[test]
fn paused_searches_finish_oldest_first_so_a_crowd_starts_moving() {
    let script = format!(
        "{MAZE} :- forall(between(1, 40, N), assertz(at(N, 0))).
         npc N when at(N, _) steps achieve([at(N, 29)])."
    );
    let mut world = load(&script);
    world.tick(&mut (), Some(200));
    assert_eq!(world.searching().next(), Some(&1.into()));
    let moves = first_moves(&mut world, 200, 1_400);
    assert!(moves.iter().map(|(_, npc)| npc.as_int().unwrap()).eq(1..=40), "{moves:?}");
    assert!(moves[0].0 < moves[39].0 / 8, "{moves:?}");
}

const DREAMER: &str = "count(0).
    action up(dreamer) needs count(N), M is N + 1 causes not(count(N)), count(M).
    npc dreamer steps achieve([count(N), N * N =:= 2]).";

#[test]
fn a_long_search_does_not_hold_up_the_short_ones_behind_it() {
    let script = format!("{MAZE} {DREAMER} at(x, 0). npc x steps achieve([at(x, 3)]).");
    let mut world = load(&script);
    assert_eq!(first_moves(&mut world, 1_000, 20).len(), 1);
    assert!(world.searching().eq([&term("dreamer")]));
}

#[test]
fn an_npc_that_waits_for_its_search_still_reacts() {
    let mut world = load(&format!("{DREAMER} reaction jump on bang steps print(eek)."));
    first_moves(&mut world, 500, 5);
    world.notify(&term("dreamer"), &term("bang")).unwrap();
    assert_eq!(transcript(&world.tick(&mut (), Some(500))), "eek");
}

#[test]
fn searches_go_on_while_the_turns_alone_would_use_the_whole_budget() {
    let script = format!(
        "{MAZE} action hum(_).  at(x, 0).  npc x steps achieve([at(x, 29)]).
         npc N when between(1, 500, N) steps while(true, do(hum(N)))."
    );
    let moves = first_moves(&mut load(&script), 400, 400);
    assert!(moves.len() == 501 && moves[500].1 == term("x"));
}

const KENNEL: &str = "
    at(dog, yard).  lies(bone, pantry).  lies(key, pantry).  locked(pantry).
    action go(Who, To) needs at(Who, From), member(To, [yard, pantry]), not(locked(To))
        causes not(at(Who, From)), at(Who, To).
    action take(Who, Thing) needs at(Who, Place), lies(Thing, Place) causes has(Who, Thing).
    action unlock(Who, Place) needs locked(Place), has(Who, key) causes not(locked(Place)).
    npc dog.  goal gnaw for dog wants has(dog, bone).";

#[test]
fn under_a_budget_a_failure_has_its_short_cause_and_why_not_has_the_rest() {
    let reason = |events: Vec<Event>| {
        events.into_iter().find_map(|event| match event.kind {
            EventKind::GoalFailed { reason, .. } => Some(reason.to_string()),
            _ => None,
        })
    };
    let whole = reason(load(KENNEL).tick(&mut (), None)).unwrap();
    assert!(whole.contains("locked(pantry)"), "{whole}");

    let mut world = load(KENNEL);
    let short = (0..3).find_map(|_| reason(world.tick(&mut (), Some(5_000)))).unwrap();
    assert_eq!(short, "no plan for dog: has(dog,bone)\n  no sequence of actions leads to it");
    let asked = world.why_not(&mut (), &term("dog"), &term("gnaw")).unwrap();
    assert_eq!(asked.children[0].to_string(), whole);
}

#[test]
fn a_failure_that_nobody_is_told_of_is_not_explained_until_someone_asks() {
    let mut world = load(KENNEL);
    world.set_detail(Detail::Output);
    let first = work_of_tick(&mut world, None);
    world.add(&term("lies(stick, yard)")).unwrap();
    world.replace(&term("at(dog, _)"), &term("at(dog, lawn)")).unwrap();
    let retry: u64 = (0..5).map(|_| work_of_tick(&mut world, None)).sum();
    assert!(retry * 3 < first, "{retry} of {first}");
    assert!(world.why(&term("dog")).unwrap().to_string().contains("locked(pantry)"));
}

#[test]
fn under_a_budget_finding_why_an_action_is_impossible_is_bounded() {
    let mut world = load(
        "action sift(_) needs between(1, 3000, N), N < 0.  action lock(_) needs 1 > 2.
         npc a steps do(sift(a)).  npc b steps do(lock(b)).",
    );
    let failed = |event: Event| match event.kind {
        EventKind::GoalFailed { reason, .. } => Some(reason.text),
        _ => None,
    };
    let reasons: Vec<_> =
        world.tick(&mut (), Some(100_000)).into_iter().filter_map(failed).collect();
    assert_eq!(reasons, ["sift(a) is not possible", "lock(b) needs 1>2, which does not hold"]);
}

#[test]
fn no_tick_of_a_colony_passes_its_budget_by_half() {
    for (budget, ticks) in [(5_000, 2_500), (20_000, 750)] {
        let (mut world, mut game) = (load(colony::SCRIPT), colony::Colony::default());
        let (mut events, mut movers, mut failures) = (Vec::new(), BTreeSet::new(), 0);
        for _ in 0..ticks {
            game.advance(&mut world).unwrap();
            let (before, tick) = (world.work(), world.now());
            world.tick_into(&mut game, Some(budget), &mut events);
            let work = world.work() - before;
            assert!(work <= budget * 3 / 2, "{work} on tick {tick} with a budget of {budget}");
            for event in events.drain(..) {
                match event.kind {
                    EventKind::ActionStarted { .. } => _ = movers.insert(event.npc),
                    EventKind::GoalFailed { .. } => failures += 1,
                    _ => {}
                }
            }
        }
        assert!(movers.len() == 300 && failures > 3, "{} moved, {failures} failed", movers.len());
    }
}

#[test]
fn a_low_limit_on_a_turn_stops_a_cyclic_rule_and_no_ordinary_search() {
    let script = colony::SCRIPT.replace("between(1, 300, N)", "between(1, 12, N)")
        + "kin(X, Y) :- kin(Y, X).  npc modded steps kin(a, b).
           npc busy steps assertz(at(busy, keep)), assertz(job(busy, mine)),
               either(achieve(holding(busy, bone)), either(achieve(coins(busy) < 0), true)),
               achieve([holding(busy, stew), holding(busy, bread), coins(busy) >= 20]), print(fed).";
    let (mut world, mut game) = (load(&script), colony::Colony::default());
    world.limits_mut().turn_work = 2_000;
    let mut events = Vec::new();
    while world.now() < 2_000 && !events.iter().any(|event: &Event| event.output().is_some()) {
        game.advance(&mut world).unwrap();
        world.tick_into(&mut game, None, &mut events);
    }
    let text = transcript(&events);
    assert!(text.matches("error[").count() == 1 && text.contains("modded"), "{text}");
    assert!(text.ends_with("fed"), "{text}");
}

/// How many actions the hundred citizens start in each 50 ticks, after the first 50, beside `others`.
fn bustle(others: &str) -> Vec<usize> {
    let mut world = load(&format!(
        "action go(c(N), Place) needs member(Place, [a, b]) causes not(at(N, _)), at(N, Place).
         npc c(N) when between(1, 100, N) steps while(true, [achieve(at(N, a)), achieve(at(N, b))]).
         npc imp(N) when between(1, 10, N).  {others}"
    ));
    world.limits_mut().turn_work = 20_000;
    let is_start = |event: &Event| matches!(event.kind, EventKind::ActionStarted { .. });
    let mut stretch =
        |_| (0..50).flat_map(|_| world.tick(&mut (), Some(20_000))).filter(is_start).count();
    (0..4).map(&mut stretch).skip(1).collect()
}

#[test]
fn small_plans_do_not_wait_behind_hopeless_searches() {
    let counts = bustle(
        "action lamp(imp(_), L) needs between(1, 20, L), not(lit(L)) causes lit(L).
         odd :- findall(L, lit(L), All), length(All, N), N > 25.
         goal g for imp(_) wants odd.",
    );
    assert!(counts.iter().all(|count| *count > 3_500), "{counts:?}");
}

#[test]
fn goals_that_run_away_do_not_take_every_tick() {
    for goal in ["when n(a, b) steps sleep(1)", "steps n(a, b)"] {
        let counts = bustle(&format!("n(A, B) :- n(B, A).  goal g for imp(_) {goal}."));
        assert!(counts.iter().all(|count| *count > 3_500), "{goal}: {counts:?}");
    }
}
