//! Scripts that go too far: the NPC at fault stops, and the others go on.

use npc::{EventKind, Limits, World};

use crate::common::{actions, run_ticks, transcript};

const BYSTANDER: &str = "action a(_). npc bystander steps sleep(2), print(fine).";

fn limited(script: &str, set: impl FnOnce(&mut Limits)) -> World {
    let mut limits = Limits::default();
    set(&mut limits);
    let builder = World::builder().source("test.npc", format!("{script}\n{BYSTANDER}"));
    builder.limits(limits).build().unwrap()
}

/// The messages of the errors in a run that the bystander comes through.
fn errors(script: &str, ticks: u32, set: impl FnOnce(&mut Limits)) -> Vec<String> {
    let events = run_ticks(&mut limited(script, set), ticks);
    assert!(transcript(&events).contains("fine"));
    let message = |event: npc::Event| match event.kind {
        EventKind::Error { error, .. } => Some(error.message().to_owned()),
        _ => None,
    };
    events.into_iter().filter_map(message).collect()
}

#[track_caller]
fn assert_passes(errors: &[String], limit: &str) {
    assert!(errors.len() == 1 && errors[0].contains(limit), "{errors:?}");
}

#[test]
fn endless_free_steps_meet_the_limit_on_work() {
    for steps in ["r", "r, r", "either(r, r)", "Plan = [r], Plan", "catch((repeat, fail), _, true)"]
    {
        let script = format!("script r steps {steps}. npc x steps r.");
        assert_passes(&errors(&script, 5, |limits| limits.turn_work = 20_000), "20000 inferences");
    }
}

#[test]
fn clean_ups_run_on_the_turn_after_the_work_ran_out() {
    let script = "script r steps r. npc x steps finally(r, do(a(x))).";
    let mut world = limited(script, |limits| limits.turn_work = 5_000);
    assert_eq!(actions(&run_ticks(&mut world, 5)), ["2: a(x)"]);
}

#[test]
fn a_turn_cannot_search_without_end() {
    let script = "
        count(0).
        action up(_) needs count(N), M is N + 1 causes not(count(N)), count(M).
        script r steps either(achieve([count(N), N < 0]), true), r.
        npc x steps r.";
    let set = |limits: &mut Limits| (limits.turn_work, limits.search_states) = (3_000, 200);
    assert_passes(&errors(script, 5, set), "3000 inferences");
}

#[test]
fn a_call_in_last_place_uses_no_memory_and_another_call_does() {
    let set = |limits: &mut Limits| limits.memory_bytes = 64 << 10;
    let script = |steps| format!("script r(Out) steps do(a(x)), {steps}. npc x steps r(_), true.");
    assert!(errors(&script("if(true, either(fail, r(Out)))"), 2_000, set).is_empty());
    assert_passes(&errors(&script("r(Out), true"), 2_000, set), "nested");
}

#[test]
fn a_value_that_doubles_meets_the_limit_on_memory() {
    let script = "script r(X) steps r(f(X, X)). npc x steps r(a).";
    assert_passes(&errors(script, 5, |_| ()), "solver memory");
}

#[test]
fn what_all_npcs_hold_is_bounded() {
    let script = "script r(L) steps numlist(1, 20000, M), sleep(1), r([M|L]). npc x steps r([]).";
    assert_passes(&errors(script, 100, |limits| limits.world_bytes = 16 << 20), "16777216 bytes");
}

#[test]
fn npcs_queues_and_events_are_counted() {
    let spawner = |count| format!("npc x steps forall(between(1, {count}, N), spawn(N, [])).");
    assert!(errors(&spawner(8), 5, |limits| limits.npcs = 10).is_empty());
    assert_passes(&errors(&spawner(9), 5, |limits| limits.npcs = 10), "10 NPCs");
    let sender = |count| {
        format!(
            "reaction r(N) on e(N) steps wait(fail).
             npc x steps forall(between(1, {count}, N), notify(x, e(N))), wait(fail)."
        )
    };
    assert!(errors(&sender(10), 5, |limits| limits.buffered_events = 10).is_empty());
    assert_passes(&errors(&sender(11), 5, |limits| limits.buffered_events = 10), "10 buffered");
    assert!(errors(&sender(8), 5, |limits| limits.queues = 10).is_empty());
    assert_passes(&errors(&sender(9), 5, |limits| limits.queues = 10), "10 queues");
}

#[test]
fn what_despawned_npcs_had_no_longer_counts() {
    let script = "
        reaction r on e steps wait(fail).
        npc x steps each(between(1, 500, N), [spawn(N, sleep(99)), notify(N, e), sleep(1), notify(N, e), despawn(N)]).";
    let set =
        |limits: &mut Limits| (limits.npcs, limits.queues, limits.buffered_events) = (3, 4, 2);
    assert!(errors(script, 600, set).is_empty());
}

#[test]
fn an_action_whose_events_do_not_fit_has_no_effects() {
    let script =
        "action shout(_) causes heard, notify(_, e), notify(_, f). npc x steps do(shout(x)).";
    let mut world = limited(script, |limits| limits.buffered_events = 1);
    run_ticks(&mut world, 5);
    assert!(!world.holds(&"heard".into()).unwrap());
}

#[test]
fn a_repeated_error_is_reported_once_and_counted() {
    let mut world =
        limited("goal g for N when integer(N) retry 1 steps throw(oops). npc 1. npc 2.", |_| ());
    assert_eq!(transcript(&run_ticks(&mut world, 10)).matches("error[").count(), 1);
    assert_eq!(world.repeated_errors().iter().map(|(_, times)| *times).collect::<Vec<_>>(), [20]);
}

#[test]
fn deep_and_long_plans_need_no_stack() {
    let script = "
        nest(0, Plan, Plan) :- !.
        nest(N, Inner, Plan) :- M is N - 1, nest(M, finally(either([Inner], true), true), Plan).
        script walk([]) steps true.
        script walk([_|Rest]) steps walk(Rest), true.
        npc x steps nest(10000, [do(a(x)), do(a(x))], Plan), Plan, print(deep).
        npc y steps findall(true, between(1, 30000, _), Plan), Plan, walk(Plan), print(long).";
    let run = move || {
        let mut world = limited(script, |_| ());
        let mut events = world.tick(&mut (), None);
        world.why(&"x".into()).unwrap();
        let save = world.save().unwrap();
        world.restore(&save).unwrap();
        events.extend(run_ticks(&mut world, 5));
        transcript(&events)
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(run);
    assert_eq!(thread.unwrap().join().unwrap(), "longdeepfine");
}

#[test]
fn a_chase_that_comes_no_nearer_is_stuck() {
    let script = "
        action lift(_) causes up.
        action fix(_) needs up causes fixed.
        recipe fixed steps do(a(y)).
        npc x steps achieve([fixed]).
        npc y steps seek(fixed).
        npc imp steps while(true, retractall(up)).";
    let events = run_ticks(&mut limited(script, |_| ()), 1_010);
    let stuck = |event: &npc::Event| match &event.kind {
        EventKind::GoalFailed { reason, .. } if reason.text.contains("stuck") => Some(event.tick),
        _ => None,
    };
    assert_eq!(events.iter().filter_map(stuck).collect::<Vec<_>>(), [21, 1_001]);
}

#[test]
fn one_npcs_flood_of_output_does_not_silence_the_next() {
    let script = "npc x steps sleep(2), once((repeat, print(la), fail)).";
    assert_passes(&errors(script, 5, |limits| limits.output_bytes = 100), "100 bytes");
}

#[test]
fn spawning_without_end_stops_the_spawners() {
    let script =
        "script s steps myself(Me), spawn(l(Me), s), spawn(r(Me), s), sleep(99). npc x steps s.";
    let mut world =
        limited(&format!("{script} npc rich steps numlist(1, 300, L), wait(L = [])."), |limits| {
            limits.world_bytes = 4 << 20;
        });
    assert!(transcript(&run_ticks(&mut world, 20)).contains("4194304 bytes"));
    assert!(world.npcs().len() < 3_000 && world.npcs().contains(&"rich".into()));
}

#[test]
fn a_clean_up_cannot_keep_a_runaway_alive() {
    let script = "script spin steps spin. script s steps finally(spin, s). npc x steps finally(s, do(a(x))).";
    let mut world = limited(script, |limits| limits.turn_work = 5_000);
    assert_eq!(actions(&run_ticks(&mut world, 9)), ["3: a(x)"]);
}
