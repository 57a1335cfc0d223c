//! Collection: goals that run in a small, fixed memory and keep what they still need.

use npc::{Limits, World};

use crate::common::answers;

fn cramped(script: &str) -> World {
    let mut limits = Limits::default();
    (limits.memory_bytes, limits.atoms) = (512 << 10, 2_000);
    World::builder().source("test.npc", script).limits(limits).build().unwrap()
}

#[test]
fn a_loop_that_drops_its_terms_and_atoms_runs_in_constant_memory() {
    let mut world = cramped(
        "spin(0, Last, Last) :- !.
         spin(N, _, Last) :-
             atom_concat(turn, N, Name), copy_term(f(Name, [X, Y], 0.5), T),
             ( member(X, [1, 2]), X > 1 -> Y = X ; Y = no ),
             M is N - 1, spin(M, T, Last).",
    );
    assert_eq!(answers(&mut world, "spin(30000, _, f(A, _, F))"), ["A = turn1, F = 0.5"]);
}

#[test]
fn collections_keep_live_terms_and_what_backtracking_restores() {
    let mut world = cramped(
        "litter(0) :- !.
         litter(N) :- numlist(1, 50, _), M is N - 1, litter(M).
         fill([], _).
         fill([cell(N, F)|T], N) :- litter(10), F is N * 0.5, M is N + 1, fill(T, M).
         total(Start, Sum) :-
             length(L, 300), member(Start, [1, 1000]), litter(500), fill(L, Start), litter(500),
             foldl([cell(N, F), A, B]>>(B is A + N + F), L, 0, Sum).",
    );
    assert_eq!(answers(&mut world, "total(_, Sum)"), ["Sum = 67725.0", "Sum = 517275.0"]);
}

#[test]
fn runaway_recursion_and_memory_name_the_predicate() {
    let mut world = cramped("deep(N) :- deep(M), N is M + 1.  wide(L) :- wide([x|L]).");
    for (goal, culprit) in [("deep(_)", "deep/1"), ("wide([])", "wide/1")] {
        let caught = format!("catch({goal}, error(E, context(P, _)), true)");
        let expected = format!("E = resource_error(memory_bytes), P = {culprit}");
        assert_eq!(answers(&mut world, &caught), [expected]);
        assert!(answers(&mut world, goal)[0].contains(culprit));
    }
}
