% Innermost term rewriting by a table of rules, on Peano numbers, through functor/3 and arg/3.

rule(add(z, Y), Y).
rule(add(s(X), Y), s(add(X, Y))).
rule(times(z, _), z).
rule(times(s(X), Y), add(Y, times(X, Y))).
rule(factorial(z), s(z)).
rule(factorial(s(X)), times(s(X), factorial(X))).

normal(Term, Normal) :-
    (   atomic(Term)
    ->  Normal = Term
    ;   functor(Term, Name, Arity),
        functor(Inner, Name, Arity),
        normal_arguments(Arity, Term, Inner),
        ( rule(Inner, Next) -> normal(Next, Normal) ; Normal = Inner )
    ).

normal_arguments(0, _, _) :- !.
normal_arguments(Position, Term, Inner) :-
    arg(Position, Term, Old), arg(Position, Inner, New),
    normal(Old, New),
    Before is Position - 1,
    normal_arguments(Before, Term, Inner).

value(z, N, N).
value(s(X), Seen, N) :- More is Seen + 1, value(X, More, N).

main :-
    normal(factorial(s(s(s(s(s(s(z))))))), Peano),
    forall(between(1, 4, _), normal(factorial(s(s(s(s(s(s(z))))))), _)),
    value(Peano, 0, N),
    writeq(N), nl.
