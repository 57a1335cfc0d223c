use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;

use crate::game::{Game, WALKS, logged};

#[test]
fn entities_spawned_before_the_load_join_in_their_order() {
    #[derive(Component)]
    struct Tall;

    let mut game = Game::new(WALKS);
    let names = ["gus", "ash", "fay", "bo", "eve", "cy"];
    for (index, name) in names.into_iter().enumerate() {
        let entity = game.spawn(name);
        if index % 2 == 0 {
            game.ecs().entity_mut(entity).insert(Tall);
        }
    }
    let gone = game.spawn("gone");
    assert!(game.tick().is_empty());
    game.ecs().despawn(gone);
    game.load();
    assert_eq!(game.npcs(), "[gus,ash,fay,bo,eve,cy]");
    game.tick();
    assert_eq!(game.running(), names.map(|name| format!("walk_to({name},gate)")));
}

#[test]
fn a_new_npc_hears_events_at_once_and_its_own_name_its_entity() {
    let mut game = Game::loaded(WALKS);
    let ash = game.spawn("Ash'), halt; ('");
    game.world().notify(&"Ash'), halt; ('".into(), &"alarm".into()).unwrap();
    let events = game.tick();
    assert!(events.iter().any(|event| event.output() == Some("frozen")));
    assert!(events.iter().all(|event| event.entity == Some(ash)));
}

#[test]
fn an_entity_takes_the_declared_npc_of_its_name() {
    let mut game = Game::new("npc ash steps print(declared).");
    let ash = game.spawn("ash");
    game.load();
    assert_eq!(game.said(), "declared");
    assert_eq!(game.entity("ash"), Some(ash));
    assert_eq!(logged("ERROR"), [""; 0]);
}

#[test]
fn npcs_that_scripts_make_have_entities_at_any_detail() {
    for detail in [npc::Detail::Output, npc::Detail::Actions] {
        let mut game = Game::loaded("npc witch steps spawn(imp, []), sleep(3), despawn(imp).");
        game.world().set_detail(detail);
        let mut events = game.tick();
        let imp = game.entity("imp").unwrap();
        assert!(game.ecs().get::<ScriptedNpc>(imp).is_some() && game.entity("witch").is_some());
        events.extend((0..6).flat_map(|_| game.tick()));
        assert!(!game.exists(imp) && game.entity("imp").is_none());
        let about_imp = events.iter().filter(|event| event.entity == Some(imp)).count();
        assert_eq!(about_imp, if detail == npc::Detail::Output { 0 } else { 2 });
    }
}

#[test]
fn the_games_entity_replaces_one_that_the_plugin_made() {
    let mut game = Game::loaded(&format!("{WALKS} npc ash."));
    game.tick();
    let (made, ticket) = (game.entity("ash").unwrap(), game.action().1.ticket());
    let own = game.spawn("ash");
    game.tick();
    assert!(!game.exists(made));
    let (action, resumed) = game.action();
    assert_eq!(resumed.ticket(), ticket);
    assert_eq!(game.ecs().get::<ActionOf>(action).unwrap().0, own);
}

#[test]
fn the_games_entity_outlives_an_npc_that_a_script_despawns() {
    let mut game = Game::loaded("npc witch steps despawn(ash).");
    let ash = game.spawn("ash");
    game.tick();
    game.tick();
    assert!(game.exists(ash) && game.ecs().get::<Npc>(ash).is_none());
    assert_eq!(game.npcs(), "[witch]");
}

#[test]
fn despawning_an_entity_ends_its_npc_and_its_action() {
    let (mut game, ash) = Game::walking();
    game.ecs().despawn(ash);
    assert!(game.running().is_empty() && game.entity("ash").is_none());
    let events = game.tick();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::ActionCancelled { .. })));
    assert!(game.world().npcs().is_empty() && game.world().tickets().is_empty());
}

#[test]
fn another_name_on_an_entity_is_another_npc() {
    let (mut game, ash) = Game::walking();
    game.ecs().entity_mut(ash).insert(Npc::new("elm"));
    game.tick();
    assert_eq!(game.npcs(), "[elm]");
    assert_eq!(game.running(), ["walk_to(elm,gate)"]);
}

#[test]
fn the_second_entity_with_a_name_is_refused() {
    let (mut game, ash) = Game::walking();
    let twin = game.spawn("ash");
    game.tick();
    assert_eq!(
        logged("ERROR"),
        [format!("ERROR {twin} cannot be the NPC ash, as {ash} already is")]
    );
    assert!(game.ecs().get::<Npc>(twin).is_none());
    game.ecs().despawn(twin);
    game.tick();
    assert_eq!((game.entity("ash"), game.running().len()), (Some(ash), 1));
}

#[test]
fn an_npc_that_the_world_refuses_is_logged_and_loses_its_component() {
    let mut game = Game::loaded(WALKS);
    let nameless = game.ecs().spawn(Npc::new(Term::Var(0))).id();
    game.tick();
    game.tick();
    assert_eq!(logged("unbound-name").len(), 1);
    assert!(game.ecs().get::<Npc>(nameless).is_none());
}

#[test]
fn observers_can_use_the_world_and_spawn_and_despawn_npcs() {
    let mut game = Game::loaded(":- dynamic(met/1).  npc rat.  npc bat.");
    game.app.add_observer(
        |add: On<Add, ScriptedNpc>,
         npcs: Query<&Npc>,
         mut world: ResMut<NpcWorld>,
         mut commands: Commands| {
            let name = npcs.get(add.entity).unwrap().name();
            world.get().add(&Term::compound("met", [name.clone()])).unwrap();
            if name.name() == Some("rat") {
                commands.entity(add.entity).despawn();
                commands.spawn(Npc::new("cat"));
            }
        },
    );
    game.tick();
    game.tick();
    assert!(game.holds("met(rat), met(bat)") && game.entity("cat").is_some());
    assert_eq!(game.npcs(), "[bat,cat]");
}

#[test]
fn a_crowd_starts_one_by_one_under_a_budget() {
    let mut game = Game::loaded(WALKS);
    game.app.insert_resource(NpcBudget(Some(2_000)));
    game.ecs().spawn_batch((0..1_000).map(Npc::new));
    game.tick();
    assert!((1..1_000).contains(&game.running().len()));
    (0..100).for_each(|_| drop(game.tick()));
    assert_eq!(game.running().len(), 1_000);
}

#[test]
fn a_run_condition_pauses_the_world_but_not_its_loading() {
    let mut game = Game::new(WALKS);
    game.app.configure_sets(FixedUpdate, NpcSystems.run_if(|| false));
    game.load();
    game.tick();
    assert_eq!(game.world().now(), 0);
}

#[test]
fn an_error_in_a_turn_is_logged_with_its_place() {
    let mut game = Game::loaded("zero(0).\nnpc ann steps zero(Z), N is 1 / Z, print(N).");
    game.tick();
    assert_eq!(logged("ERROR main.npc:2:").len(), 1);
}

#[test]
fn removing_the_world_removes_what_the_plugin_spawned() {
    let mut game = Game::with_files(&[]);
    let world = npc::World::from_source("own.npc", format!("{WALKS} npc rat.")).unwrap();
    game.app.add_host_action("walk_to", 2, |_: In<Term>| Ok::<_, String>(()));
    game.app.insert_resource(NpcWorld::from(world));
    let ash = game.spawn("ash");
    game.tick();
    assert_eq!(game.running().len(), 2);
    game.ecs().remove_resource::<NpcWorld>();
    game.tick();
    assert!(game.running().is_empty() && game.entity("rat").is_none());
    assert_eq!(game.entity("ash"), Some(ash));
}
