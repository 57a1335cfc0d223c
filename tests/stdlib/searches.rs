//! `cheapest_path` on large graphs, under limits, and beside a search written in Prolog.

use npc::{Limits, World};

use crate::common::{self, answers};

const GRAPHS: &str = "
:- use_module(library(paths)).
line(N, M, 1) :- M is N + 1.
scatter(N, M, Cost) :-
    member(Factor-Cost, [2-3, 3-1, 5-4, 7-1.5]), M is (N * Factor + 1) mod 100003.
nothing(_, _, 0).
";

fn within_memory(script: &str, bytes: u64) -> World {
    let mut limits = Limits::default();
    limits.memory_bytes = bytes;
    World::builder().source("test.npc", format!("{GRAPHS}{script}")).limits(limits).build().unwrap()
}

#[test]
fn a_hundred_thousand_nodes_take_a_part_of_one_turn() {
    let mut world = common::load(GRAPHS);
    let long = "cheapest_path(line, 1, 100000, _P, Cost), length(_P, Nodes)";
    assert_eq!(answers(&mut world, long), ["Cost = 99999, Nodes = 100000"]);
    let before = world.work();
    assert!(answers(&mut world, "cheapest_path(scatter, nothing, 0, none, _, _)").is_empty());
    let work = world.work() - before;
    assert!((1_000_000..6_000_000).contains(&work), "{work}");
}

#[test]
fn an_endless_search_meets_a_limit() {
    let mut world = within_memory("", 1 << 20);
    let caught = "catch(cheapest_path(line, 1, 0, _, _), error(E, _), true)";
    assert_eq!(answers(&mut world, caught), ["E = resource_error(memory_bytes)"]);
    world.limits_mut().turn_work = 5_000;
    assert!(answers(&mut world, caught)[0].contains("5000 inferences"));
    assert_eq!(answers(&mut world, "cheapest_path(line, 1, 3, P, _)"), ["P = [1,2,3]"]);
}

#[test]
fn a_search_is_freed_however_it_ends() {
    let mut world = within_memory(
        "short(N, M, 1) :- N < 1000, M is N + 1.
         faulty(N, M, 1) :- ( N < 1000 -> M is N + 1 ; throw(cliff) ).
         ends(cheapest_path(line, 1, 1000, _, _)).
         ends(once(( member(To, [1000, 5]), cheapest_path(line, 1, To, _, _) ))).
         ends(not(cheapest_path(line, 1, 1000, _, 0))).
         ends(not(cheapest_path(short, 1, 0, _, _))).
         ends(catch(cheapest_path(faulty, 1, 0, _, _), cliff, true)).",
        1 << 20,
    );
    let all = "aggregate_all(count, ( ends(G), forall(between(1, 20, _), G) ), N)";
    assert!(answers(&mut world, all)[0].ends_with("N = 5"));
    for _ in 0..20 {
        assert!(answers(&mut world, "cheapest_path(faulty, 1, 0, _, _)")[0].contains("cliff"));
    }
}

#[test]
fn searches_nest_deeply_and_survive_what_an_inner_one_throws() {
    let mut world = common::load(&format!(
        "{GRAPHS}
         nested(0, N, M, 1) :- !, M is N + 1.
         nested(Depth, N, M, Cost) :-
             Less is Depth - 1, M is N + 1, cheapest_path(nested(Less), N, M, _, Cost).
         faulty(N, M, 1) :- ( N < 9 -> M is N + 1 ; throw(cliff) ).
         careful(N, M, 2) :- catch(cheapest_path(faulty, N, 0, _, _), cliff, M is N + 1).
         by_search(N, To, Guess) :- cheapest_path(line, N, To, _, Guess)."
    ));
    assert_eq!(answers(&mut world, "cheapest_path(nested(50), 1, 4, _, C)"), ["C = 3"]);
    let goal = "cheapest_path(careful, by_search, 1, 4, P, C)";
    assert_eq!(answers(&mut world, goal), ["P = [1,2,3,4], C = 6"]);
}

#[test]
fn atoms_that_only_a_search_holds_are_kept() {
    let mut world = common::load(&format!(
        "{GRAPHS}
         named(A, B, 1) :-
             atom_concat(n, Digits, A), atom_number(Digits, N), M is N + 1, atom_concat(n, M, B).
         in_order([_]).
         in_order([A, B|Rest]) :- named(A, B, _), in_order([B|Rest])."
    ));
    let goal = "cheapest_path(named, n0, n12000, _P, C), in_order(_P)";
    assert_eq!(answers(&mut world, goal), ["C = 12000"]);
}

#[test]
fn of_equally_cheap_paths_it_picks_the_one_that_the_release_did() {
    let released = include_str!("../../src/world/save/format1/stdlib/paths.npc");
    let released = released.replace("cheapest_path", "old_path").replace("paths_", "old_");
    let mut world = common::load(&format!(
        "{GRAPHS}{released}
         :- dynamic link/3.
         rough(N, _, Guess) :- N mod 3 > 0, Guess is N mod 4.
         agrees :-
             retractall(link(_, _, _)),
             forall(between(1, 90, _),
                    ( random_between(1, 25, A), random_between(1, 25, B),
                      random_member(Cost, [0, 1, 1, 1.0, 1+1]), assertz(link(A, B, Cost)) )),
             forall(member(Estimate, [nothing, rough]),
                    ( findall(P-C, old_path(link, Estimate, 1, 25, P, C), Old),
                      findall(P-C, cheapest_path(link, Estimate, 1, 25, P, C), New), Old == New )),
             findall(P, old_path(link, 1, 25, P, _), Paths),
             findall(P, cheapest_path(link, 1, 25, P, _), Paths)."
    ));
    let goal = "aggregate_all(count, ( between(1, 150, _), agrees ), N)";
    assert_eq!(answers(&mut world, goal), ["N = 150"]);
}
