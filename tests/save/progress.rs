//! What an NPC has learnt or earned part-way through a step is saved with it.

use std::path::Path;

use npc::{Event, EventKind, Term, World};

use crate::common::{actions, load, term};
use crate::playback::Script;
use crate::{facts, restored, ticks};

#[test]
fn a_suspended_queue_keeps_its_place_in_line_and_lets_others_pass() {
    let script = Script::read(Path::new("tests/save/scripts/line.npc"));
    let (mut world, mut started) = (script.load(0), Vec::new());
    for _ in 0..script.last_tick() {
        let save = world.save().unwrap();
        world = script.load(0);
        world.restore(&save).unwrap();
        started.extend(
            script.tick(&mut world).into_iter().filter(|line| line.contains("action_started")),
        );
    }
    let expected = [(1, "ann"), (5, "cy"), (9, "bob"), (13, "di")];
    assert_eq!(
        started,
        expected.map(|(tick, npc)| format!("{tick} {npc} action_started sit({npc})"))
    );
}

#[test]
fn a_seek_that_goes_round_in_a_circle_gives_up_on_time() {
    let script = include_str!("scripts/circle.npc");
    let mut world = load(script);
    let mut done = 0;
    for tick in 0..1_020 {
        if tick % 20 == 0 || tick > 990 {
            world = restored(script, &world.save().unwrap());
        }
        done += actions(&world.tick(&mut (), None)).len();
    }
    assert_eq!(done, 1_000);
}

#[test]
fn a_paused_search_still_avoids_the_action_whose_keeps_failed() {
    let script = "calm.
        action sail(_) keeps calm causes across costs 1 takes 5.
        action walk(_) causes across costs 9.
        npc ann steps achieve(across).";
    let started = |events: Vec<Event>| -> Vec<Term> {
        let action = |event: Event| match event.kind {
            EventKind::ActionStarted { action, .. } => Some(action),
            _ => None,
        };
        events.into_iter().filter_map(action).collect()
    };
    let mut world = load(script);
    assert_eq!(started(world.tick(&mut (), None)), [term("sail(ann)")]);
    world.remove(&term("calm")).unwrap();
    assert_eq!(started(world.tick(&mut (), Some(1))), []);
    let mut world = restored(script, &world.save().unwrap());
    assert_eq!(started(world.tick(&mut (), None)), [term("walk(ann)")]);
}

#[test]
fn an_action_that_an_edit_left_without_values_finds_them_after_a_restore() {
    let script = |needs: &str| {
        format!(
            "tool(saw).  spare(axe).
             action work(_) needs {needs}(Tool) keeps true causes used(Tool) takes 3.
             npc ann steps do(work(ann))."
        )
    };
    let mut world = load(&script("tool"));
    ticks(&mut world, 1);
    world.reload(load(&script("spare"))).unwrap();
    let mut world = restored(&script("spare"), &world.save().unwrap());
    ticks(&mut world, 2);
    assert_eq!(facts(&mut world), "tool(saw). spare(axe). used(axe).");
}

#[test]
fn deep_nesting_makes_a_save_only_proportionally_longer() {
    let length = |depth: usize| {
        let nest = |inner, _| Term::compound("finally", [inner, Term::atom("true")]);
        let mut world: World = load("npc ann.");
        world.order(&"ann".into(), &(0..depth).fold(term("sleep(9)"), nest)).unwrap();
        ticks(&mut world, 1);
        let save = world.save().unwrap();
        assert_eq!(save.matches(r#""inside":"finally""#).count(), depth);
        assert_eq!(restored("npc ann.", &save).save().unwrap(), save);
        save.len()
    };
    assert!(length(2_000) < 11 * length(200));
}

#[test]
fn saving_leaves_host_predicates_with_the_game() {
    struct Weather;
    impl npc::Game for Weather {}
    let mut world = load(":- host_predicate(sky/1).  sky(sun).");
    world.tick(&mut Weather, None);
    world.save().unwrap();
    assert_eq!(world.holds(&term("sky(sun)")).unwrap_err().code(), "no-game");
}
