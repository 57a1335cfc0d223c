//! Built-ins on huge, shared and cyclic terms, and against the limits, on a 1 MiB stack.

use npc::{Diagnostic, Limits, Reference, Term, World};

const SHAPES: &str = r#"
    nest(N, Wrap, Core, Term) :-
        ( N =:= 0 -> Term = Core ; wrap(Wrap, Inner, Term), M is N - 1, nest(M, Wrap, Core, Inner) ).
    wrap(f, X, f(X)).
    wrap(sum, X, X + 1).
    wrap(list, X, [X]).
    wrap(goals, X, (X, true)).
    wrap(branches, X, (X ; true)).
    wrap(twice, X, X + X).
    wrap(lists, X, [X, X]).
    wrap(both, X, (X, X)).

    awkward(shared, T) :- nest(40, twice, 1, T).
    awkward(shared_lists, T) :- nest(40, lists, _, T).
    awkward(shared_goals, T) :- nest(40, both, true, T).
    awkward(cyclic, T) :- T = t(T, T, -, T, T).
    awkward(cyclic_list, T) :- T = [97|T].
    awkward(cyclic_pairs, T) :- T = [T-T|T].
    awkward(cyclic_goals, T) :- T = (T, T).
    awkward(large, 9223372036854775807).
    awkward(small, -9223372036854775808).
    awkward(nan, T) :- T is nan.
    awkward(text, "é~*c~`").

    plain(1, _).  plain(2, 1).  plain(3, [a]).  plain(4, a).

    % Calls the predicate with the awkward term at one position, or at all of them for 0.
    poke(Name, Arity, Position, Shape, Filler) :-
        awkward(Shape, Term), length(Args, Arity),
        ( Position =:= 0 -> maplist(=(Term), Args) ; nth1(Position, Args, Term, Others), maplist(plain(Filler), Others) ),
        Goal =.. [Name|Args],
        ignore(Goal).

    remember seen(_).
    :- tell(a, a, seen(1)).

    double(Atom) :- atom_concat(Atom, Atom, Longer), double(Longer).
"#;

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

fn world(change: impl FnOnce(&mut Limits)) -> World {
    let mut limits = Limits::default();
    change(&mut limits);
    World::builder().source("shapes.npc", SHAPES).limits(limits).build().unwrap()
}

fn prove(world: &mut World, goal: &str) -> Result<bool, Diagnostic> {
    let goal = world.parse(&format!("\\+ \\+ ({goal})")).unwrap();
    world.holds(&goal)
}

fn assert_all_hold(goals: &'static [&str]) {
    on_small_stack(move || {
        for goal in goals {
            let outcome = prove(&mut world(|limits| limits.turn_work = 100_000_000), goal);
            assert!(matches!(outcome, Ok(true)), "{goal}: {outcome:?}");
        }
    });
}

#[test]
fn terms_a_million_deep() {
    assert_all_hold(&[
        "nest(1000000, f, X, T), term_variables(T, [X]), copy_term(T, C), T =@= C, acyclic_term(T), \
         numbervars(T), format(atom(A), '~q', [T]), atom_length(A, 3000001)",
        "nest(100000, list, a, T), flatten(T, [a])",
    ]);
}

#[test]
fn goals_and_grammar_bodies_that_nest_deeply() {
    assert_all_hold(&[
        "nest(50000, goals, true, G), with_output_to(string(_), portray_clause((a :- G)))",
        "nest(50000, branches, [a], B), dcg_translate_rule((a --> B), _), phrase(B, [a])",
        "nest(50000, sum, 1, E), term_to_atom(E, A), term_to_atom(R, A), R == E, sum_list([E], 50001)",
    ]);
}

#[test]
fn lists_a_million_long() {
    assert_all_hold(&[
        "numlist(1, 1000000, L), length(L, 1000000), nth1(1000000, L, 1000000), T =.. [f|L], \
         arg(1000000, T, 1000000), sum_list(L, _), max_member(1000000, L), ord_union(L, [0], [0|L]), \
         atomic_list_concat(L, A), atom_codes(A, Codes), length(Codes, 5888896)",
        "numlist(1, 100000, L), reverse(L, R), msort(R, L), pairs_keys_values(P, L, L), \
         list_to_assoc(P, T), get_assoc(77777, T, 77777), setof(X, member(X, R), L)",
    ]);
}

#[test]
fn sharing_costs_no_more_than_the_term_s_own_size() {
    assert_all_hold(&[
        "nest(200, twice, X, T), term_variables(T, [X]), \\+ ground(T), acyclic_term(T), \
         copy_term(T, C), T =@= C, subsumes_term(T, C), msort([T, C], _), numbervars(T)",
    ]);
}

/// Each goal must stop at the limit of this name, and must not try to allocate what it asks for.
fn assert_stop_at(name: &str, change: fn(&mut Limits), goals: &[&str]) {
    for goal in goals {
        let error = prove(&mut world(change), goal).expect_err(goal);
        let help = error.help_text().unwrap_or_default();
        assert!(help.contains(&format!("Limits::{name} ")), "{goal}: {error:?}");
    }
}

#[test]
fn memory_is_checked_before_it_is_taken() {
    let goals = [
        "length(_, 1000000000000)",
        "length(_, 9223372036854775807)",
        "functor(_, f, 1000000000000)",
        "numlist(-9223372036854775808, 9223372036854775807, _)",
        "randseq(1, 1000000000000, _)",
        "nest(60, lists, a, T), flatten(T, _)",
        "format(codes(_), '~*c', [1000000, 0'x])",
        "format(atom(A), '~*c', [1000000, 0',]), split_string(A, ',', '', _)",
        "format(atom(A), '~*c', [1000000, 0'x]), sub_atom(A, _, _, _, x)",
        "format(atom(A), '~*c', [1000000, 0'[]), term_to_atom(_, A)",
        "L = [a|L], ord_union(L, L, _)",
    ];
    assert_stop_at("memory_bytes", |limits| limits.memory_bytes = 1 << 20, &goals);
}

#[test]
fn text_is_checked_before_it_is_made() {
    let goals = [
        "double(a)",
        "tab(1000000000000)",
        "format('~*c', [1000000000000, 0'x])",
        "format('~99999999999999999999999n')",
        "format('~t~1000000000000|')",
        "format('~t~*+~t~*+', [9223372036854775807, 9223372036854775807])",
        "format('~1000000000000f', [1.5])",
        "format('~1000000000000e', [1.5])",
        "format('~1000000000000d', [1])",
        "format(atom(A), '~*c', [60000, 0'x]), length(L, 100000), maplist(=(A), L), atomic_list_concat(L, _)",
        "format(atom(A), '~*c', [60000, 0'x]), length(L, 100000), maplist(=(A), L), writeq(L)",
        "format(atom(A), '~*c', [60000, 0'x]), numlist(1, 100000, L), atomic_list_concat(L, A, _)",
        "nest(3000, branches, a, G), portray_clause((a :- G))",
    ];
    assert_stop_at("text_bytes", |limits| limits.text_bytes = 1 << 16, &goals);
}

#[test]
fn work_that_grows_with_the_input_is_charged() {
    let list = "numlist(1, 2000, L), pairs_keys_values(P, L, L), T =.. [f|L]";
    let text = "format(atom(A), '~*c', [20000, 0'é])";
    let goals = [
        (list, "length(L, _)"),
        (list, "is_list(L)"),
        (list, "nth0(1999, L, _)"),
        (list, "msort(L, _)"),
        (list, "sum_list(L, _)"),
        (list, "ord_subtract(L, L, _)"),
        (list, "list_to_assoc(P, _)"),
        (list, "T =.. _"),
        (list, "ground(T)"),
        (list, "flatten(L, _)"),
        (list, "term_to_atom(T, _)"),
        (list, "must_be(list(integer), L)"),
        (text, "atom_codes(A, _)"),
        (text, "upcase_atom(A, _)"),
        (text, "atom_concat(A, x, _)"),
        (text, "sub_atom(A, 19999, 1, _, _)"),
        (text, "\\+ sub_atom(A, _, _, _, x)"),
        (text, "split_string(A, \"\", \"é\", _)"),
        (text, "format(atom(_), A, [])"),
        (text, "\\+ atom_number(A, _)"),
        ("true", "format(atom(_), '~t~20000|', [])"),
    ];
    let goals = goals.map(|(setup, goal)| format!("{setup}, forall(between(1, 200, _), {goal})"));
    let goals = goals.each_ref().map(String::as_str);
    assert_stop_at("turn_work", |limits| limits.turn_work = 50_000, &goals);
}

#[test]
fn no_built_in_crashes_or_hangs_on_an_awkward_argument() {
    on_small_stack(|| {
        let small = |limits: &mut Limits| {
            (limits.turn_work, limits.memory_bytes, limits.text_bytes) = (2_000, 1 << 20, 1 << 16);
        };
        let shapes = world(small).query_text("findall(S, awkward(S, _), L)").unwrap().next();
        let shapes = shapes.unwrap().unwrap().get("L").unwrap().clone();
        let mut filler = 0;
        for entry in Reference::all().iter().filter(|entry| entry.topic != "Steps") {
            let (mut world, arity) = (world(small), entry.arity as i64);
            for position in 0..=arity.min(4) {
                for shape in shapes.as_list().unwrap() {
                    filler = (filler + 1) % 5;
                    let args = [entry.name.into(), arity.into(), position.into(), shape.clone()];
                    let goal =
                        Term::compound("poke", args.into_iter().chain([filler.max(1).into()]));
                    if let Err(error) = world.holds(&goal) {
                        assert!(error.message().len() < 1_000, "{goal}");
                    }
                }
            }
        }
    });
}
