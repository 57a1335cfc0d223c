use npc::{Detail, Event, Term};

use crate::common::{actions, load, run_ticks, term, transcript};

const KITCHEN: &str = "
    action light(_) causes fire takes 2.
    action cook(_) needs fire causes soup.
    reaction duck on bang steps myself(Me), print(Me), sleep(1).
    npc ann steps achieve(soup), print(served).";

#[test]
fn queues_show_the_action_and_the_rest_of_the_plan() {
    let (mut world, ann) = (load(KITCHEN), term("ann"));
    world.tick(&mut (), None);
    let queue = world.queues(&ann).remove(0);
    assert_eq!((queue.action, queue.plan), (Some(term("light(ann)")), vec![term("cook(ann)")]));

    world.notify(&ann, &term("bang")).unwrap();
    world.tick(&mut (), None);
    let goals: Vec<_> = world.queues(&ann).into_iter().map(|queue| queue.goal).collect();
    assert_eq!(goals, [term("duck"), term("steps")]);
    assert!(world.queues(&term("nobody")).is_empty());
}

#[test]
fn the_host_spawns_notifies_and_despawns() {
    let mut world = load(KITCHEN);
    world.spawn(&term("guard(1)"), &Term::list([])).unwrap();
    assert!(world.spawn(&term("guard(1)"), &Term::list([])).is_err());
    assert!(world.spawn(&term("guard(_)"), &Term::list([])).is_err());
    world.notify(&Term::Var(0), &term("bang")).unwrap();
    assert_eq!(transcript(&world.tick(&mut (), None)), "annguard(1)");
    assert!(world.despawn(&term("ann")) && !world.despawn(&term("ann")));
    assert_eq!(world.npcs(), [term("guard(1)")]);
}

#[test]
fn an_order_comes_before_all_else() {
    let mut world = load(KITCHEN);
    world.order(&term("ann"), &term("print(first)")).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 9)), "firstserved");
}

#[test]
fn the_player_acts_last_in_the_tick_and_may_take_longer() {
    let mut world = load(&format!("player(me). {KITCHEN}"));
    world.despawn(&term("ann"));
    world.tick(&mut (), None);
    assert!(world.perform(&mut (), &term("cook(me)")).unwrap_err().to_string().contains("fire"));
    assert!(world.perform(&mut (), &term("fly(me)")).is_err());
    assert!(world.is_possible(&mut (), &term("light(me)")).is_ok() && !world.is_performing());

    world.perform(&mut (), &term("light(me)")).unwrap();
    assert!(world.is_performing());
    assert_eq!(actions(&world.tick(&mut (), None)), ["2: light(me)"]);
    world.tick(&mut (), None);
    world.perform(&mut (), &term("cook(me)")).unwrap();
    assert_eq!(actions(&world.take_events()), ["3: cook(me)"]);
}

#[test]
fn a_misspelt_npc_gets_the_nearest_name() {
    let error = load(KITCHEN).why(&term("anne")).unwrap_err();
    assert_eq!(error.help_text(), Some("did you mean ann?"));
}

#[test]
fn a_failed_test_says_why() {
    let mut world = load("test \"sums\" steps 1 =:= 2.");
    assert_eq!(world.tests(), ["sums"]);
    assert!(world.start_test(1).is_err());
    world.start_test(0).unwrap();
    world.tick(&mut (), None);
    assert!(world.test_result().unwrap().unwrap_err().to_string().contains("=:="));
}

#[test]
fn events_are_json_lines() {
    let mut world = load(&format!("{KITCHEN}\nnpc bob steps either(fail, throw('a \"b\"'))."));
    world.set_detail(Detail::Trace);
    let mut events = world.tick(&mut (), None);
    world.notify(&term("ann"), &term("bang")).unwrap();
    events.extend(run_ticks(&mut world, 9));
    let lines: Vec<_> = events.iter().map(Event::to_json).collect();
    assert!(lines.iter().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    insta::assert_snapshot!(lines.join("\n"));
}
