use npc::World;
use npc::tools::{Options, Play, Status};

use crate::memory::{Memory, holds, yard};

fn begin() -> (Play, World, Memory) {
    let (mut play, mut world, mut host) =
        (Play::new(&Options::default()), yard(), Memory::default());
    assert_eq!(play.begin(&mut world, &mut host), Ok(Status::Ready));
    (play, world, host)
}

#[test]
fn the_story_is_printed_and_replies_are_said() {
    let (mut play, mut world, mut host) = begin();
    play.enter(&mut world, "tkae key", &mut host);
    play.enter(&mut world, "Take the key!", &mut host);
    assert_eq!(host.said, "I don't understand \"tkae\". Did you mean \"take\"?\n");
    assert_eq!(host.printed, "Taken.\n");
    assert!(holds(&mut world, "has(me, brass_key), eggs(2)"));
}

#[test]
fn undo_takes_back_an_action_and_a_restore() {
    let (mut play, mut world, mut host) = begin();
    for line in ["save \"one\"", "take key", "restore one", "undo"] {
        play.enter(&mut world, line, &mut host);
    }
    assert!(host.said.starts_with("Saved to slot one.\nRestored from slot one: it is tick 1.\n"));
    assert!(holds(&mut world, "has(me, brass_key)"));
    play.enter(&mut world, "undo", &mut host);
    assert!(holds(&mut world, "here(brass_key), eggs(1)"));
}

#[test]
fn the_game_ends_on_quit_or_when_the_host_refuses_a_tick() {
    let (mut play, mut world, mut host) = begin();
    assert_eq!(play.enter(&mut world, "quit", &mut host), Status::Ended);

    let (mut play, mut world, mut host) = begin();
    host.last_tick = Some(3);
    assert_eq!(play.enter(&mut world, "wait 9", &mut host), Status::Ended);
    assert_eq!(world.now(), 3);
}

fn replies(script: &str, lines: &[&str]) -> String {
    let mut world = World::from_source("a.npc", script).unwrap();
    let (mut play, mut text) = (Play::new(&Options::default()), String::new());
    play.begin(&mut world, &mut text).unwrap();
    lines.iter().for_each(|line| _ = play.enter(&mut world, line, &mut text));
    text
}

#[test]
fn a_request_without_its_comma_is_shown_the_comma() {
    let script = "player(me).  npc old_pip.  here(old_pip).  here(rope).  action take(_, _).";
    assert_eq!(
        replies(script, &["old pip take rope", "rope take pip", "pip rope"]),
        "I don't understand \"old\". Did you mean \"old pip, take rope\"?
I don't understand \"rope\". Type \"help\" for the verbs.
I don't understand \"pip\". Type \"help\" for the verbs.\n"
    );
}

#[test]
fn herself_is_the_thing_named_before_it() {
    let script = "player(me).  here(nora).
        action ask(_, Who, What) needs here(Who), here(What) says \"{Who}/{What}\".";
    assert_eq!(replies(script, &["ask nora about herself"]), "Nora/nora\n");
}

#[test]
fn a_script_can_give_a_way_round_and_add_to_what_is_done() {
    let script = "player(me).  rung(0).  way_round(climb(me, 3), [climb(me, 1), climb(me, 2), climb(me, 3)]).
        way_round(climb(me, 9), [climb(me, 4), climb(me, 9), climb(me, 5)]).  default_refusal(\"Too far.\").
        action climb(_, To) needs rung(At), To =:= At + 1 causes not(rung(At)), rung(To).
        after_command(climb(_, To)) :- now(Tick), writeln(To/Tick).";
    assert_eq!(replies(script, &["climb 3", "climb 9"]), "1/1\n2/2\n3/3\n4/4\nToo far.\n");
}

#[test]
fn a_world_with_no_player_is_refused() {
    let (mut world, mut text) = (World::from_source("a.npc", "npc hen.").unwrap(), String::new());
    let mut play = Play::new(&Options::default());
    assert_eq!(play.begin(&mut world, &mut text).unwrap_err().code(), "no-player");
    play.enter(&mut world, "wait", &mut text);
    assert!(text.starts_with("error[no-player]"), "{text}");
}
