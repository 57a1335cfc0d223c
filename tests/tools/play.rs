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

#[test]
fn a_world_with_no_player_is_refused() {
    let (mut world, mut text) = (World::from_source("a.npc", "npc hen.").unwrap(), String::new());
    let mut play = Play::new(&Options::default());
    assert_eq!(play.begin(&mut world, &mut text).unwrap_err().code(), "no-player");
    play.enter(&mut world, "wait", &mut text);
    assert!(text.starts_with("error[no-player]"), "{text}");
}
