//! Plays the game with no terminal.

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use sneak::map::{Cell, DOOR, Heading, JEWEL};
use sneak::{Ending, Input, Sneak, view};

const ASH: usize = 0;

/// Runs frames, with the keys that `player` presses, until `done` holds.
fn play(game: &mut Sneak, player: impl Fn(&Sneak) -> Option<Input>, done: impl Fn(&Sneak) -> bool) {
    for _ in 0..3_000 {
        if done(game) {
            return;
        }
        player(game).into_iter().for_each(|input| game.press(input));
        game.frame().unwrap();
    }
    panic!("it never happened:\n{}", screen(game));
}

fn wait(game: &mut Sneak, done: impl Fn(&Sneak) -> bool) {
    play(game, |_| None, done);
}

fn go(game: &mut Sneak, gait: fn(Heading) -> Input, target: Cell) {
    play(game, |game| game.thief().way_to(target).map(gait), |game| game.thief() == target);
}

fn screen(game: &Sneak) -> String {
    let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
    terminal.draw(|frame| view::draw(game, frame)).unwrap();
    terminal.backend().to_string()
}

fn shows(words: &str) -> impl Fn(&Sneak) -> bool {
    move |game| screen(game).contains(words)
}

#[test]
fn guards_patrol_while_the_thief_lies_low() {
    let mut game = Sneak::new().unwrap();
    wait(&mut game, shows("> walk_to(cell(13,8))"));
    assert_eq!(game.goals(), ["patrol"; 3]);
    assert!(game.log.is_empty());
}

#[test]
fn a_guard_looks_into_a_noise_and_goes_back_to_his_round() {
    let mut game = Sneak::new().unwrap();
    go(&mut game, Input::Creep, Cell(10, 4));
    let throw = |game: &Sneak| game.log.is_empty().then_some(Input::Throw);
    play(&mut game, throw, |game| game.goals().contains(&"investigate".into()));
    go(&mut game, Input::Creep, DOOR);
    wait(&mut game, shows("Rats, I suppose."));
    wait(&mut game, |game| game.goals() == ["patrol"; 3]);
}

#[test]
fn a_thief_who_stands_in_view_is_chased_and_caught() {
    let mut game = Sneak::new().unwrap();
    go(&mut game, Input::Creep, Cell(13, 3));
    wait(&mut game, |game| game.goals()[ASH] == "chase");
    let plan = screen(&game);
    assert!(["> shout", "run_after(thief)", "grab(thief)"].iter().all(|step| plan.contains(step)));
    wait(&mut game, |game| game.ending == Some(Ending::Caught));
}

#[test]
fn a_guard_who_loses_the_trail_gives_up() {
    let mut game = Sneak::new().unwrap();
    go(&mut game, Input::Creep, Cell(12, 7));
    wait(&mut game, |game| game.goals()[ASH] == "chase");
    go(&mut game, Input::Sprint, DOOR);
    wait(&mut game, shows("Ash: Lost him."));
    wait(&mut game, |game| game.goals() == ["patrol"; 3]);
    assert_eq!(game.ending, None);
}

#[test]
fn the_game_can_be_won() {
    let wins_after = |delay| {
        let mut game = Sneak::new().unwrap();
        (0..delay).for_each(|_| game.frame().unwrap());
        let dash = |game: &Sneak| {
            game.thief().way_to(if game.has_jewel { DOOR } else { JEWEL }).map(Input::Sprint)
        };
        play(&mut game, dash, |game| game.ending.is_some());
        game.ending == Some(Ending::Escaped)
    };
    assert!((0..20).any(|seconds| wins_after(seconds * 30)));
}

#[test]
fn the_scripts_own_tests_pass_with_no_game() {
    let load = || npc::World::from_source("guards.npc", include_str!("../guards.npc")).unwrap();
    assert!(load().warnings().is_empty(), "{:?}", load().warnings());
    for index in 0..load().tests().len() {
        let mut world = load();
        world.start_test(index).unwrap();
        (0..100).for_each(|_| drop(world.tick(&mut (), None)));
        world.test_result().unwrap().unwrap();
    }
}
