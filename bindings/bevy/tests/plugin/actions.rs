use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;

use crate::game::{Game, WALKS, WalkTo, logged};

const FISHING: &str = r#"
    :- host_action(fish/2).
    action fish(Who, Catch) says "{Who} lands a {Catch}.".
    npc ann steps do(fish(ann, _)).
"#;

#[derive(Resource)]
struct Ice;

fn fishing() -> Game {
    let mut game = Game::new(FISHING);
    game.app.add_host_action("fish", 2, |_: In<Term>, ice: Option<Res<Ice>>| match ice {
        Some(_) => Err("the lake is frozen".to_owned()),
        None => Ok(()),
    });
    game.load();
    game
}

#[test]
fn an_action_is_an_entity_until_it_is_finished() {
    let (mut game, ash) = Game::walking();
    let walk = game.action().0;
    (0..5).for_each(|_| drop(game.tick()));
    let mut query = game.ecs().query::<(&ActionOf, &WalkTo)>();
    let (actor, place) = query.get(game.ecs(), walk).unwrap();
    assert_eq!((actor.0, &place.0), (ash, &"gate".into()));
    assert!(game.ecs().get::<RunningActions>(ash).unwrap().iter().eq([walk]));
    game.finish(true);
    assert!(!game.exists(walk));
    game.tick();
    assert!(game.holds("at(ash, gate)"));
}

#[test]
fn a_cancelled_action_loses_its_entity_and_a_late_finish_does_nothing() {
    let (mut game, _) = Game::walking();
    let late = game.action().1.finish(true);
    game.world().notify(&"ash".into(), &"alarm".into()).unwrap();
    assert_eq!(game.said(), "frozen");
    assert!(game.running().is_empty());
    (0..5).for_each(|_| drop(game.tick()));
    late.apply(game.ecs());
    game.tick();
    assert_eq!(game.running(), ["walk_to(ash,gate)"]);
    assert!(!game.holds("at(ash, gate)"));
}

#[test]
fn a_result_fills_in_the_open_argument() {
    let mut game = fishing();
    game.tick();
    let result = Term::compound("fish", ["ann".into(), "pike".into()]);
    game.action().1.finish_with(Ok(result)).apply(game.ecs());
    assert_eq!(game.said(), "Ann lands a pike.\n");
}

#[test]
fn a_failure_has_its_reason_and_no_effects() {
    let (mut game, _) = Game::walking();
    game.action().1.finish_with(Err("a cart is in the way".into())).apply(game.ecs());
    assert!(game.failure().contains("a cart is in the way"));
    assert!(!game.holds("at(ash, gate)"));
}

#[test]
fn a_refused_action_gets_no_entity() {
    let mut game = fishing();
    game.app.insert_resource(Ice);
    game.tick();
    assert!(game.running().is_empty());
    assert!(game.failure().contains("the lake is frozen"));
}

#[test]
fn an_action_fails_if_its_system_cannot_run() {
    let mut game = fishing();
    game.app.add_host_action("fish", 2, |_: In<Term>, _: Res<Ice>| Ok::<_, String>(()));
    game.tick();
    assert!(game.failure().contains("the game's system for fish/2 failed"));

    let mut game = fishing();
    game.app.add_host_action("fish", 2, |_: In<Term>, _: If<Res<Ice>>| Ok::<_, String>(()));
    game.tick();
    assert!(game.failure().contains("skipped"));
}

#[test]
fn despawning_its_entity_fails_an_action() {
    let (mut game, _) = Game::walking();
    let walk = game.action().0;
    game.ecs().despawn(walk);
    game.tick();
    assert!(game.running().is_empty());
    assert!(game.failure().contains("despawned the action's entity"));
}

#[test]
fn finishing_through_the_world_despawns_the_entity_too() {
    let (mut game, _) = Game::walking();
    let (walk, action) = game.action();
    let ticket = action.ticket();
    game.world().finish(ticket, true);
    game.tick();
    assert!(!game.exists(walk) && game.holds("at(ash, gate)"));
}

#[test]
fn an_observer_can_finish_an_action_as_it_starts() {
    let mut game = Game::loaded(WALKS);
    game.app.add_observer(
        |add: On<Add, HostAction>, actions: Query<&HostAction>, mut commands: Commands| {
            commands.queue(actions.get(add.entity).unwrap().finish(true));
        },
    );
    game.spawn("ash");
    (0..6).for_each(|_| drop(game.tick()));
    assert!(game.holds("at(ash, tower)") && game.running().is_empty());
}

#[test]
fn without_a_system_the_script_stands_in_and_the_log_says_so() {
    let mut game = Game::loaded(
        ":- host_action(bow/1).  action bow(_) causes bowed.  npc a steps do(bow(a)).",
    );
    let lines = logged("host_action(");
    assert!(
        lines[0].starts_with("WARN the game has no system for host_action(bow/1)"),
        "{lines:?}"
    );
    assert!(lines[1].starts_with("INFO the scripts do not declare host_action(walk_to/2)"));
    game.tick();
    assert!(game.holds("bowed"));
}

#[test]
fn the_players_action_has_an_entity_and_no_actor() {
    let mut game = Game::loaded(WALKS);
    let walk = game.world().parse("walk_to(me, inn)").unwrap();
    NpcWorld::with_game(game.ecs(), |world, ecs| world.perform(ecs, &walk)).unwrap().unwrap();
    game.tick();
    let entity = game.action().0;
    assert!(game.ecs().get::<ActionOf>(entity).is_none());
    game.finish(true);
    game.tick();
    assert!(game.holds("at(me, inn)"));
}

#[test]
fn a_reload_keeps_the_entity_of_an_action_that_goes_on() {
    let (mut game, _) = Game::walking();
    let walk = game.action().0;
    game.edit("main.npc", &format!("{WALKS} edited."));
    game.tick();
    assert_eq!(game.action().0, walk);
    assert!(!game.edit("main.npc", "edited.").is_empty());
    game.tick();
    assert!(!game.exists(walk));
}
