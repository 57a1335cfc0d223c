use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;

use crate::game::{Game, WALKS};

#[test]
fn another_app_takes_up_the_running_actions_of_a_save() {
    let (mut first, _) = Game::walking();
    first.finish(true);
    first.tick();
    first.tick();
    let (save, ticket) = (first.world().save().unwrap(), first.action().1.ticket());

    let mut game = Game::new(WALKS);
    let ash = game.spawn("ash");
    game.load();
    game.world().restore(&save).unwrap();
    game.tick();
    assert_eq!(game.running(), ["walk_to(ash,tower)"]);
    let (entity, action) = game.action();
    assert_eq!(action.ticket(), ticket);
    assert_eq!(game.ecs().get::<ActionOf>(entity).unwrap().0, ash);
    game.finish(true);
    game.tick();
    assert!(game.holds("at(ash, gate), at(ash, tower)"));
}

#[test]
fn going_back_replaces_the_entities_of_actions() {
    let (mut game, _) = Game::walking();
    let snapshot = game.world().snapshot();
    game.finish(true);
    game.tick();
    game.tick();
    assert_eq!(game.running(), ["walk_to(ash,tower)"]);
    game.world().rewind(&snapshot).unwrap();
    game.tick();
    assert_eq!(game.running(), ["walk_to(ash,gate)"]);
}

#[test]
fn a_finish_from_before_a_restore_does_not_end_the_restored_action() {
    let (mut game, _) = Game::walking();
    let save = game.world().save().unwrap();
    game.tick();
    let (early, late) = (game.action().1.finish(true), game.action().1.finish(true));
    game.world().restore(&save).unwrap();
    early.apply(game.ecs());
    game.tick();
    late.apply(game.ecs());
    game.tick();
    assert_eq!(game.running(), ["walk_to(ash,gate)"]);
    assert!(!game.holds("at(ash, gate)"));
}

#[test]
fn a_restored_npc_waits_for_the_entity_that_the_game_spawns_later() {
    let (mut game, old) = Game::walking();
    let (save, ticket) = (game.world().save().unwrap(), game.action().1.ticket());
    game.tick();
    game.world().restore(&save).unwrap();
    game.ecs().despawn(old);
    game.tick();
    let new = game.spawn("ash");
    game.tick();
    let (entity, action) = game.action();
    assert_eq!(action.ticket(), ticket);
    assert_eq!(game.ecs().get::<ActionOf>(entity).unwrap().0, new);
}

#[test]
fn of_the_npcs_that_a_save_lacks_only_the_games_own_stay() {
    let (mut game, _) = Game::walking();
    let save = game.world().save().unwrap();
    let elm = game.spawn("elm");
    game.world().spawn(&"imp".into(), &Term::list([])).unwrap();
    game.tick();
    let imp = game.entity("imp").unwrap();
    game.world().restore(&save).unwrap();
    game.tick();
    assert_eq!((game.npcs(), game.entity("elm")), ("[ash,elm]".into(), Some(elm)));
    assert!(!game.exists(imp));
}

#[test]
fn a_save_of_the_same_tick_with_other_actions_under_the_same_tickets_is_taken_up() {
    let mut other = Game::loaded(WALKS);
    other.spawn("elm");
    other.spawn("ash");
    other.tick();
    let (mut game, _) = Game::walking();
    game.spawn("elm");
    game.world().restore(&other.world().save().unwrap()).unwrap();
    game.tick();
    assert_eq!(game.running(), ["walk_to(elm,gate)", "walk_to(ash,gate)"]);
}
