//! The grid's search: on large maps, and wherever the facts alone do not give the answer.

use npc::{Game, Term, World};

use crate::common::{self, actions, answers, run, run_ticks, transcript};

fn grid(script: &str) -> String {
    format!(":- use_module(library(grid)).\n{script}")
}

/// A wall at 3, with a gap at the bottom. The way round from 1,1 to 5,1 has 8 steps.
const WALL: &str = r#":- load_map(["..#..", "..#..", "....."])."#;
const ACROSS: &str = "steps_between(cell(1, 1), cell(5, 1), Steps)";

#[test]
fn a_map_of_320_by_320_is_flooded_within_a_turn() {
    let tiles = "between(1, 320, X), between(1, 320, Y), ( X =:= 319 -> C = # ; C = '.' )";
    let as_facts = format!(":- forall(({tiles}), assertz(tile(cell(X, Y), C))).");
    let as_rule = format!("tile(cell(X, Y), C) :- {tiles}.");
    for (map, most) in [(as_facts, 1_000_000), (as_rule, 4_000_000)] {
        let mut world = common::load(&grid(&map));
        let before = world.work();
        assert!(answers(&mut world, "steps_between(cell(1, 1), cell(320, 1), _)").is_empty());
        let work = world.work() - before;
        assert!((100_000..most).contains(&work), "{work} for {map}");
    }
}

#[test]
fn a_step_costs_the_same_however_long_the_route() {
    let work_of_steps = |length: u32| {
        let mut world = common::load(&grid(&format!(
            ":- forall(between(1, {length}, X), assertz(tile(cell(X, 1), '.'))).
             position(ann, cell(1, 1)).  npc ann steps travel(cell({length}, 1))."
        )));
        run_ticks(&mut world, 1);
        let before = world.work();
        assert_eq!(actions(&run_ticks(&mut world, 40)).len(), 40);
        world.work() - before
    };
    assert!(work_of_steps(5_000) < work_of_steps(50) * 11 / 10);
}

#[test]
fn an_endless_map_with_no_way_meets_the_limit_on_memory() {
    let mut world = common::load(&grid("tile(Cell, '.') :- Cell \\== cell(0, 0)."));
    world.limits_mut().memory_bytes = 1 << 20;
    let goal = "catch(steps_between(cell(5, 5), cell(0, 0), _), error(E, _), true)";
    assert_eq!(answers(&mut world, goal), ["E = resource_error(memory_bytes)"]);
    assert_eq!(answers(&mut world, "steps_between(cell(-1, 0), cell(1, 0), N)"), ["N = 4"]);
}

#[test]
fn rules_and_facts_with_variables_count() {
    for (more, expected) in [
        ("", &["Steps = 8"][..]),
        ("tile(cell(3, 1), door).", &["Steps = 4"]),
        ("tile(cell(3, 2), door) :- unlocked.  unlocked.", &["Steps = 6"]),
        ("tile(cell(_, 0), road).", &["Steps = 6"]),
        ("solid(C) :- flooded, C == '.'.  flooded.", &[]),
        ("solid(_).", &[]),
        ("neighbour(_, _) :- fail.", &["Steps = 8"]),
    ] {
        let mut world = common::load(&grid(&format!("{WALL} {more}")));
        assert_eq!(answers(&mut world, ACROSS), expected, "{more}");
    }
}

#[test]
fn ends_that_are_not_whole_numbers_go_to_the_general_search() {
    let mut world = common::load(&grid("tile(cell(1.5, 1), '.').  tile(cell(2.5, 1), '.')."));
    assert_eq!(answers(&mut world, "steps_between(cell(0.5, 1), cell(2.5, 1), N)"), ["N = 2"]);
    let unbound = "catch(steps_between(_, cell(1, 1), _), error(E, _), true)";
    assert_eq!(answers(&mut world, unbound), ["E = instantiation_error"]);
}

#[test]
fn what_is_hidden_from_an_npc_is_not_on_its_map() {
    for (hidden, expected) in [
        ("tile(cell(3, 3), _)", "none 8 8 "),
        ("solid(#)", "4 8 8 "),
        ("neighbour(_, cell(3, 3))", "none 8 8 "),
    ] {
        let script = format!(
            "{WALL} hide {hidden} from ann.
             say(Goal, Steps) :- ( Goal -> write(Steps) ; write(none) ), write(' ').
             npc ann steps say({ACROSS}, Steps), say(really({}), Real).
             npc ben steps say({ACROSS}, Steps).",
            ACROSS.replace("Steps", "Real")
        );
        assert_eq!(run(&grid(&script)), expected, "{hidden}");
    }
}

#[test]
fn a_route_goes_round_only_the_movers_that_are_seen_and_not_on_exempt_cells() {
    for (more, is_straight) in [
        ("", false),
        ("hide position(statue, _) from ann.", true),
        ("exempt(cell(X, _)) :- X =:= 3.", true),
    ] {
        let mut world = common::load(&grid(&format!(
            r#":- load_map([".....", "....."]).  {more}
               position(ann, cell(1, 1)).  position(statue, cell(3, 1)).
               npc ann steps travel(cell(5, 1))."#
        )));
        run_ticks(&mut world, 1);
        assert_eq!(
            answers(&mut world, "reserved(cell(_, 2), _)").is_empty(),
            is_straight,
            "{more}"
        );
    }
}

#[test]
fn the_game_can_answer_for_the_tiles() {
    struct Corridor;
    impl Game for Corridor {
        fn answer(&mut self, _: &Term) -> Vec<Term> {
            let cell = |x| Term::compound("cell", [Term::Int(x), Term::Int(1)]);
            (1..=5).map(|x| Term::compound("tile", [cell(x), "floor".into()])).collect()
        }
    }
    let script = format!(":- host_predicate(tile/2).  npc ann steps {ACROSS}, print(Steps).");
    let mut world: World = common::load(&grid(&script));
    assert_eq!(transcript(&world.tick(&mut Corridor, None)), "4");
}

#[test]
fn a_plan_searches_the_map_that_it_imagines() {
    let script = format!(
        "{WALL}
         action dig(_Who, Cell) needs tile(Cell, #) causes not(tile(Cell, #)), tile(Cell, '.').
         npc ann steps achieve([{ACROSS}, Steps < 5])."
    );
    let events = run_ticks(&mut common::load(&grid(&script)), 10);
    assert_eq!(actions(&events), ["1: dig(ann,cell(3,1))"]);
}

#[test]
fn a_wait_wakes_for_what_the_search_read_and_for_nothing_else() {
    for (change, steps) in [
        ("retract(tile(cell(3, 2), #)), assertz(tile(cell(3, 2), '.'))", "6"),
        ("forall(between(2, 4, X), assertz(tile(cell(X, 0), '.')))", "6"),
        ("retract(solid(#))", "4"),
    ] {
        let script = format!("{WALL} npc ann steps wait([{ACROSS}, Steps < 8]), print(Steps).");
        let mut world = common::load(&grid(&script));
        run_ticks(&mut world, 3);
        answers(&mut world, "assertz(tile(cell(40, 40), '.'))");
        let before = world.work();
        run_ticks(&mut world, 1);
        assert_eq!(world.work(), before);
        answers(&mut world, change);
        assert_eq!(transcript(&run_ticks(&mut world, 2)), steps, "{change}");
    }
}

#[test]
fn on_random_maps_a_mover_takes_the_path_that_cheapest_path_gives() {
    let mut world = common::load(&grid(
        "edge(Cell, Next, 1) :- neighbour(Cell, Next).
         blocks(cell(A, B), cell(X, Y), Guess) :- Guess is abs(A - X) + abs(B - Y).
         draw_map :-
             retractall(tile(_, _)),
             forall(( between(1, 12, X), between(1, 12, Y), random_member(C, [#, a, b, c, d]) ),
                    assertz(tile(cell(X, Y), C))),
             retractall(position(_, _)), assertz(position(ann, cell(1, 1))).
         action note(Who, Cell)
             needs can_enter(Who, Cell)
             causes not(position(Who, _)), position(Who, Cell), walked(Cell).
         npc ann steps each(between(1, 30, _),
             [draw_map, retractall(walked(_)), either(travel(cell(12, 9), note), true),
              findall(Cell, walked(Cell), Walk),
              either(cheapest_path(edge, blocks, cell(1, 1), cell(12, 9), [_|Path], _), Path = []),
              if(Walk \\== Path, print(x), if(Path == [], print(n), print(y)))]).",
    ));
    let verdicts = transcript(&run_ticks(&mut world, 2_000));
    assert!(verdicts.len() == 30 && !verdicts.contains('x'), "{verdicts}");
    assert!(verdicts.contains('y') && verdicts.contains('n'), "{verdicts}");
}
