//! Goals with recorded outcomes. `.ci/swipl` checks those under `goals/` against SWI-Prolog.

use npc::{Term, World};

use crate::common::{files, load};

const DRIVER: &str = include_str!("driver.pl");

/// Runs the goals of a file in order in one world, and gives how many there were.
fn check(text: &str) -> usize {
    let mut world = load(DRIVER);
    let lines: Vec<&str> = text.lines().collect();
    let cases = lines.windows(2).filter_map(|pair| Some((pair[0].strip_prefix("?- ")?, pair[1])));
    let (mut count, mut wrong) = (0, String::new());
    for (goal, expected) in cases {
        let mut query = world.query(&Term::compound("report", [Term::atom(goal)]));
        let error = query.next().and_then(Result::err);
        let outcome = query.take_output();
        if outcome.trim_end() != expected {
            wrong += &format!("?- {goal}\n  expected {expected}\n  got {outcome} {error:?}\n");
        }
        count += 1;
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(count > 0, "the file holds no goal");
    count
}

#[test]
fn goals_have_the_outcomes_that_swi_prolog_gives() {
    let texts = files("tests/prolog/goals", "txt").into_iter().map(std::fs::read_to_string);
    assert!(texts.map(|text| check(&text.unwrap())).sum::<usize>() > 1_500);
}

#[test]
fn goals_that_differ_from_swi_prolog_have_their_own_outcomes() {
    check(include_str!("own.txt"));
}

fn ends_without_choice_point(world: &mut World, goal: &str, answers: usize) -> bool {
    let mut query = world.query_text(goal).unwrap();
    (0..answers).all(|_| matches!(query.next(), Some(Ok(_)))) && !query.may_have_more()
}

#[test]
fn the_last_answer_leaves_no_choice_point() {
    let mut world = load(DRIVER);
    let single = [
        "length([a], N), length(L, 2), append([a], [b], M), append([[a], [b]], M), last(M, Z)",
        "nth0(1, [a, b, c], X), nth1(1, [a, b], Y, R), reverse([a, b], L), memberchk(a, [a, a])",
        "delete([a, b], a, L), subtract([a, b], [a], L), union([a], [b], U), clumped([a, a], C)",
        "selectchk(a, [a, a], L), subset([a], [a, a]), intersection([a], [a], I), is_set([a])",
        "maplist(double, [1], L), foldl(add, [1], 0, S), partition(even, [1, 2], A, B)",
        "maplist([X, Y]>>(Y = X), [1], L), predsort(compare, [b, a, b], S), convlist(=, [a], C)",
        "pairs_keys_values(P, [a], [1]), pairs_keys(P, K), group_pairs_by_key(P, G)",
        "list_to_assoc([a-1], A), assoc_to_keys(A, K), max_assoc(A, M, V), map_assoc(double, A, B)",
        "list_to_heap([2-a, 1-b, 3-c], H), heap_to_list(H, L), ord_memberchk(a, [a, b])",
        "atom_concat(a, X, ab), sub_atom(abc, 1, 1, _, Y), sub_atom(abc, _, 1, 0, Z)",
        "sub_atom(abc, B, _, _, b), char_type(a, alpha), char_type(U, upper(a)), arg(1, f(a), A)",
        "setof(C, colour(C), L), aggregate_all(count, colour(_), N), aggregate_all(max(A, W), age(W, A), M)",
        "nb_setval(k, 1), nb_getval(k, V), flag(f, Old, Old + 1), current_op(P, T, mod)",
        "phrase((blanks, integer(N)), ` 12`), limit(1, colour(C)), current_prolog_flag(bounded, B)",
    ];
    let several = [
        ("member(X, [a, b])", 2),
        ("select(X, [a, b], R)", 2),
        ("nth1(I, [a, b], X)", 2),
        ("arg(N, f(a, b), X)", 2),
        ("atom_concat(X, Y, ab)", 3),
        ("sub_atom(abab, B, _, _, ab)", 2),
        ("bagof(N, age(N, A), L)", 3),
    ];
    for (goal, answers) in single.map(|goal| (goal, 1)).into_iter().chain(several) {
        assert!(ends_without_choice_point(&mut world, goal, answers), "{goal}");
    }
}
