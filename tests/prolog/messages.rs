//! What a built-in says when nothing catches its error, and where it points.

use crate::common::{answers, load, render};

#[test]
fn errors_name_the_goal_the_cause_and_the_fix() {
    let goals = [
        "atom_length(_, _)",
        "_ is _ + 1",
        "_ is soon + 1",
        "_ is sqr(2)",
        "_ is 1 / 0",
        "_ is 2 ** 64",
        "_ is 2.5 mod 2",
        "length(_, -1)",
        "nth1(1 + 1, [a], _)",
        "sub_atom(f(x), _, _, _, _)",
        "sum_list(3, _)",
        "must_be(oneof([north, south]), up)",
        "G = apend(_, _, _), call(G)",
        "G = length(_), call(G)",
        "G = sleep(1), call(G)",
        "G = quux, call(G)",
        "G = goal, assertz(G)",
        "G = atom(_), assertz(G)",
        "T = \"~w and ~w\", format(atom(_), T, [a])",
        "T = \"~y\", format(T, [a])",
        "format(\"~d\", [1.5])",
        "term_to_atom(_, 'f(')",
        "nb_getval(score, _)",
        "assertion(1 > 2)",
        "throw(tantrum)",
        "numlist(1, 1000, L), atom_length(f(L), _)",
        "length(_, 1000000000000)",
    ];
    let explain = |goal: &str| {
        let mut world = load(&format!("goal :- {goal}, true."));
        let error = world.query_text("goal").unwrap().next().unwrap().unwrap_err();
        render([&error])
    };
    insta::assert_snapshot!(goals.map(explain).join("\n"));
}

#[test]
fn a_script_s_definition_does_not_reach_into_the_library() {
    let mut world = load("member(_, _) :- fail.  append(_, _, mine).  length(_, 0).");
    let goal =
        "append([[a], [b]], L), append(_, _, M), bagof(_X, (_X-Y = 1-2 ; _X-Y = 3-2), [1, 3])";
    assert_eq!(answers(&mut world, goal)[0], "L = [a,b], M = mine, Y = 2");
}
