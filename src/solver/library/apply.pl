% Calling a goal for the items of a list, and lambdas.

maplist(G, As) :- '$map'(As, G).
maplist(G, As, Bs) :- '$map'(As, Bs, G).
maplist(G, As, Bs, Cs) :- '$map'(As, Bs, Cs, G).
maplist(G, As, Bs, Cs, Ds) :- '$map'(As, Bs, Cs, Ds, G).
maplist(G, As, Bs, Cs, Ds, Es) :- '$map'(As, Bs, Cs, Ds, Es, G).
maplist(G, As, Bs, Cs, Ds, Es, Fs) :- '$map'(As, Bs, Cs, Ds, Es, Fs, G).

'$map'([], _).
'$map'([A|As], G) :- call(G, A), '$map'(As, G).
'$map'([], [], _).
'$map'([A|As], [B|Bs], G) :- call(G, A, B), '$map'(As, Bs, G).
'$map'([], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], G) :- call(G, A, B, C), '$map'(As, Bs, Cs, G).
'$map'([], [], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], [D|Ds], G) :- call(G, A, B, C, D), '$map'(As, Bs, Cs, Ds, G).
'$map'([], [], [], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], G) :-
    call(G, A, B, C, D, E), '$map'(As, Bs, Cs, Ds, Es, G).
'$map'([], [], [], [], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], G) :-
    call(G, A, B, C, D, E, F), '$map'(As, Bs, Cs, Ds, Es, Fs, G).

foldl(G, As, V0, V) :- '$fold'(As, G, V0, V).
foldl(G, As, Bs, V0, V) :- '$fold'(As, Bs, G, V0, V).
foldl(G, As, Bs, Cs, V0, V) :- '$fold'(As, Bs, Cs, G, V0, V).

'$fold'([], _, V, V).
'$fold'([A|As], G, V0, V) :- call(G, A, V0, V1), '$fold'(As, G, V1, V).
'$fold'([], [], _, V, V).
'$fold'([A|As], [B|Bs], G, V0, V) :- call(G, A, B, V0, V1), '$fold'(As, Bs, G, V1, V).
'$fold'([], [], [], _, V, V).
'$fold'([A|As], [B|Bs], [C|Cs], G, V0, V) :-
    call(G, A, B, C, V0, V1), '$fold'(As, Bs, Cs, G, V1, V).

scanl(G, As, V0, [V0|Vs]) :- '$scan'(As, G, V0, Vs).
'$scan'([], _, _, []).
'$scan'([A|As], G, V0, [V|Vs]) :- call(G, A, V0, V), '$scan'(As, G, V, Vs).

include(G, List, Passed) :- '$partition'(List, G, Passed, _).
exclude(G, List, Failed) :- '$partition'(List, G, _, Failed).
partition(G, List, Passed, Failed) :- '$partition'(List, G, Passed, Failed).
'$partition'([], _, [], []).
'$partition'([X|Xs], G, Passed, Failed) :-
    (   call(G, X)
    ->  Passed = [X|More], '$partition'(Xs, G, More, Failed)
    ;   Failed = [X|More], '$partition'(Xs, G, Passed, More)
    ).

partition(G, List, Less, Equal, Greater) :- '$partition'(List, G, Less, Equal, Greater).
'$partition'([], _, [], [], []).
'$partition'([X|Xs], G, Less, Equal, Greater) :-
    call(G, X, Order),
    must_be(oneof([<, =, >]), Order),
    (   Order == (<) -> Less = [X|More], '$partition'(Xs, G, More, Equal, Greater)
    ;   Order == (=) -> Equal = [X|More], '$partition'(Xs, G, Less, More, Greater)
    ;   Greater = [X|More], '$partition'(Xs, G, Less, Equal, More)
    ).

convlist(G, List, Results) :- '$convert'(List, G, Results).
'$convert'([], _, []).
'$convert'([X|Xs], G, Results) :-
    ( call(G, X, Y) -> Results = [Y|More] ; Results = More ), '$convert'(Xs, G, More).

max_member(G, Max, [First|Rest]) :- '$best'(Rest, max, G, First, Max).
min_member(G, Min, [First|Rest]) :- '$best'(Rest, min, G, First, Min).
'$best'([], _, _, Best, Best).
'$best'([X|Xs], End, G, Old, Best) :-
    ( ( End == max -> call(G, X, Old) ; call(G, Old, X) ) -> New = Old ; New = X ),
    '$best'(Xs, End, G, New, Best).

predsort(G, List, Sorted) :-
    length(List, Count), '$sort_first'(Count, G, List, [], Found), !, Sorted = Found.
'$sort_first'(Count, G, List, Rest, Sorted) :-
    (   Count > 1
    ->  Half is Count >> 1, Other is Count - Half,
        '$sort_first'(Half, G, List, Middle, Left),
        '$sort_first'(Other, G, Middle, Rest, Right),
        '$merge_by'(Left, Right, G, Sorted)
    ;   Count =:= 1 -> List = [X|Rest], Sorted = [X]
    ;   List = Rest, Sorted = []
    ).
'$merge_by'(Left, Right, G, Sorted) :-
    (   Left = [X|Xs], Right = [Y|Ys]
    ->  call(G, Order, X, Y), !,
        (   Order = (<) -> Sorted = [X|More], '$merge_by'(Xs, Right, G, More)
        ;   Order = (>) -> Sorted = [Y|More], '$merge_by'(Left, Ys, G, More)
        ;   Order = (=), '$merge_by'(Left, Ys, G, Sorted)
        )
    ;   Left == [] -> Sorted = Right
    ;   Sorted = Left
    ).

apply(G, Arguments) :- '$extend'(G, Arguments, Goal), call(Goal).

'>>'(Ps, Body) :- '$call_lambda'(Ps, Body, []).
'>>'(Ps, Body, A) :- '$call_lambda'(Ps, Body, [A]).
'>>'(Ps, Body, A, B) :- '$call_lambda'(Ps, Body, [A, B]).
'>>'(Ps, Body, A, B, C) :- '$call_lambda'(Ps, Body, [A, B, C]).
'>>'(Ps, Body, A, B, C, D) :- '$call_lambda'(Ps, Body, [A, B, C, D]).
'>>'(Ps, Body, A, B, C, D, E) :- '$call_lambda'(Ps, Body, [A, B, C, D, E]).
'>>'(Ps, Body, A, B, C, D, E, F) :- '$call_lambda'(Ps, Body, [A, B, C, D, E, F]).
'$call_lambda'(Ps, Body, Arguments) :- '$lambda'(Ps, Body, Arguments, Goal), call(Goal).
