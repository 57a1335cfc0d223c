use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;

use crate::game::{Game, logged};

const WATCH: &str = "
    :- host_predicate(sees/2).
    action greet(Who, Other) needs sees(Who, Other).
    npc ash steps wait(sees(ash, Other)), print(Other).
";

#[derive(Component)]
struct Sees(&'static str);

fn sees(In(goal): In<Term>, npcs: Res<NpcEntities>, eyes: Query<&Sees>) -> Vec<Term> {
    let who = &goal.args()[0];
    let seen = npcs.get(who).and_then(|entity| eyes.get(entity).ok());
    Vec::from_iter(seen.map(|Sees(other)| Term::compound("sees", [who.clone(), (*other).into()])))
}

#[test]
fn a_predicate_reads_the_ecs_on_each_tick() {
    let mut game = Game::new(WATCH);
    game.app.add_host_predicate("sees", 2, sees);
    game.load();
    let ash = game.spawn("ash");
    assert_eq!(game.said() + &game.said(), "");
    game.ecs().entity_mut(ash).insert(Sees("thief"));
    assert_eq!(game.said(), "thief");
}

#[test]
fn an_npc_that_joins_a_running_world_has_goals_that_ask_the_game() {
    let goal = "goal shout for Who when sees(Who, Other) steps print(Who-Other), sleep(9).";
    let mut game = Game::loaded(&format!(":- host_predicate(sees/2).  {goal}"));
    game.app.add_host_predicate("sees", 2, sees);
    game.tick();
    game.ecs().spawn((Npc::new("elm"), Sees("cat")));
    assert_eq!(game.said(), "elm-cat");
    assert_eq!(logged("ERROR"), [""; 0]);
}

#[test]
fn queries_and_why_not_reach_predicates_between_ticks() {
    let mut game = Game::new(WATCH);
    game.app.add_host_predicate("sees", 2, sees);
    assert!(NpcWorld::with_game(game.ecs(), |_, _| ()).is_none());
    game.load();
    game.ecs().spawn((Npc::new("ash"), Sees("thief")));
    let (seen, why_not) = NpcWorld::with_game(game.ecs(), |world, ecs| {
        let (goal, action) = (world.parse("sees(ash, _)"), world.parse("greet(ash, cat)"));
        let seen = world.query(&goal.unwrap()).game(ecs).next().unwrap().unwrap();
        (seen, world.why_not(ecs, &"ash".into(), &action.unwrap()).unwrap())
    })
    .unwrap();
    assert_eq!(seen.term().to_string(), "sees(ash,thief)");
    assert!(why_not.to_string().contains("needs sees(ash,cat)"), "{why_not}");
}

#[test]
fn a_predicate_that_fails_is_logged_once_and_has_no_answers() {
    let mut game = Game::loaded(WATCH);
    game.app.add_host_predicate("sees", 2, |_: In<Term>| -> Result<Vec<Term>> {
        Err("it is too dark".into())
    });
    assert_eq!(game.said() + &game.said(), "");
    let lines = logged("ERROR the game's system for sees/2 failed");
    assert!(lines.len() == 1 && lines[0].contains("it is too dark"), "{lines:?}");
}

#[test]
fn a_predicate_that_asks_for_the_world_is_an_error_and_not_a_panic() {
    let mut game = Game::loaded(WATCH);
    game.app.add_host_predicate("sees", 2, |In(goal): In<Term>, _: Res<NpcWorld>| vec![goal]);
    assert_eq!(game.said(), "");
    assert_eq!(logged("sees/2 failed").len(), 1);
}

#[test]
fn a_predicate_that_bevy_skips_has_no_answers() {
    let mut game = Game::loaded(WATCH);
    game.app.add_host_predicate("sees", 2, |_: In<Term>, eyes: Single<&Sees>| {
        vec![Term::compound("sees", ["ash".into(), eyes.0.into()])]
    });
    assert_eq!(game.said(), "");
    game.ecs().spawn(Sees("cat"));
    assert_eq!(game.said(), "cat");
    assert_eq!(logged("ERROR"), [""; 0]);
}
