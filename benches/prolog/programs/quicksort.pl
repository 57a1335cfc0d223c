% Quicksort of pseudo-random integers, with difference lists.

numbers(0, _, []) :- !.
numbers(Count, Seed, [X|Xs]) :-
    Next is (Seed * 1103515245 + 12345) mod 2147483648,
    X is Next >> 11,
    Fewer is Count - 1,
    numbers(Fewer, Next, Xs).

quicksort([], Sorted, Sorted).
quicksort([Pivot|Xs], Sorted, Rest) :-
    split(Xs, Pivot, Small, Large),
    quicksort(Small, Sorted, [Pivot|Later]),
    quicksort(Large, Later, Rest).

split([], _, [], []).
split([X|Xs], Pivot, [X|Small], Large) :- X =< Pivot, !, split(Xs, Pivot, Small, Large).
split([X|Xs], Pivot, Small, [X|Large]) :- split(Xs, Pivot, Small, Large).

main :-
    numbers(5000, 1, List),
    forall(between(1, 70, _), quicksort(List, _, [])),
    quicksort(List, Sorted, []),
    msort(List, Sorted),
    nth1(2500, Sorted, Median),
    writeq(Median), nl.
