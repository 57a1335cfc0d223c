% Lists. Where a helper takes the tail first, it is to know the last item without a choice point.

length(List, Length) :-
    '$length'(List, Length, Tail, Known),
    ( var(Tail) -> '$grow'(Tail, Known, Length) ; true ).
'$grow'([], Length, Length).
'$grow'([_|Tail], Known, Length) :- Next is Known + 1, '$grow'(Tail, Next, Length).

proper_length(List, Length) :- is_list(List), length(List, Length).

same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

append([], Back, Back).
append([X|Front], Back, [X|Whole]) :- append(Front, Back, Whole).

append(Lists, Whole) :- must_be(list, Lists), '$append_all'(Lists, Whole).
'$append_all'([], []).
'$append_all'([List|Lists], Whole) :- append(List, Rest, Whole), '$append_all'(Lists, Rest).

prefix(Front, Whole) :- append(Front, _, Whole).

member(X, [First|Rest]) :- '$member'(Rest, First, X).
'$member'([], X, X).
'$member'([Next|Rest], First, X) :- ( X = First ; '$member'(Rest, Next, X) ).

memberchk(X, [First|Rest]) :- ( X = First -> true ; memberchk(X, Rest) ).

nextto(X, Y, [First, Second|Rest]) :- ( X = First, Y = Second ; nextto(X, Y, [Second|Rest]) ).

last([First|Rest], Last) :- '$last'(Rest, First, Last).
'$last'([], Last, Last).
'$last'([Next|Rest], _, Last) :- '$last'(Rest, Next, Last).

nth0(Index, List, X) :- '$nth'(Index, 0, List, X).
nth1(Index, List, X) :- '$nth'(Index, 1, List, X).
'$nth'(Index, Base, List, X) :-
    (   var(Index)
    ->  List = [First|Rest], '$numbered'(Rest, First, Base, Index, X)
    ;   '$drop'(Index, Base, List, Rest, Missing),
        ( Missing == 0 -> Rest = [X|_] ; '$take_nth'(Missing, Rest, X, _) )
    ).
'$numbered'([], X, Index, Index, X).
'$numbered'([Next|Rest], First, Here, Index, X) :-
    ( X = First, Index = Here ; There is Here + 1, '$numbered'(Rest, Next, There, Index, X) ).

nth0(Index, List, X, Others) :- '$nth'(Index, 0, List, X, Others).
nth1(Index, List, X, Others) :- '$nth'(Index, 1, List, X, Others).
'$nth'(Index, Base, List, X, Others) :-
    (   var(Index)
    ->  '$take_any'(List, X, Others, Base, Index)
    ;   must_be(nonneg, Index), Skip is Index - Base, Skip >= 0, '$take_nth'(Skip, List, X, Others)
    ).
'$take_nth'(Skip, [First|Rest], X, Others) :-
    (   Skip =:= 0
    ->  X = First, Others = Rest
    ;   Others = [First|More], Fewer is Skip - 1, '$take_nth'(Fewer, Rest, X, More)
    ).
'$take_any'([X|Others], X, Others, Index, Index).
'$take_any'([First|Rest], X, [First|Others], Here, Index) :-
    There is Here + 1, '$take_any'(Rest, X, Others, There, Index).

% The second list is walked in step, so that the search ends whichever of the two is known.
reverse(List, Reversed) :- '$reverse'(List, Reversed, [], Reversed).
'$reverse'([], [], Reversed, Reversed).
'$reverse'([X|Xs], [_|Bound], Done, Reversed) :- '$reverse'(Xs, Bound, [X|Done], Reversed).

select(X, [First|Rest], Others) :- '$select'(Rest, First, X, Others).
'$select'([], X, X, []).
'$select'([Next|Rest], First, X, Others) :-
    ( X = First, Others = [Next|Rest] ; Others = [First|More], '$select'(Rest, Next, X, More) ).

selectchk(X, List, Others) :- select(X, List, Found), !, Others = Found.

select(Old, [X|Xs], New, [Y|Ys]) :-
    ( X = Old, Y = New, Xs = Ys ; X = Y, select(Old, Xs, New, Ys) ).

selectchk(Old, List, New, Changed) :- select(Old, List, New, Changed), !.

permutation(Xs, Ys) :-
    must_be(list_or_partial_list, Xs), must_be(list_or_partial_list, Ys),
    ( is_list(Ys) -> same_length(Ys, Xs) ; same_length(Xs, Ys) ),
    '$permutation'(Ys, Xs).
'$permutation'([], []).
'$permutation'([Y|Ys], Xs) :- select(Y, Xs, Rest), '$permutation'(Ys, Rest).

delete([], _, []).
delete([X|Xs], Unwanted, Kept) :-
    ( X \= Unwanted -> Kept = [X|More] ; Kept = More ), delete(Xs, Unwanted, More).

subtract([], _, []).
subtract([X|Xs], Ys, Kept) :-
    ( memberchk(X, Ys) -> Kept = More ; Kept = [X|More] ), subtract(Xs, Ys, More).

intersection([], _, []).
intersection([X|Xs], Ys, Both) :-
    ( memberchk(X, Ys) -> Both = [X|More] ; Both = More ), intersection(Xs, Ys, More).

union(Xs, Ys, All) :- subtract(Xs, Ys, Extra), append(Extra, Ys, All).

subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).

is_set(List) :- is_list(List), sort(List, Set), same_length(List, Set).

clumped([], []).
clumped([X|Xs], [X-Count|Runs]) :- '$run'(Xs, X, 1, Count, Rest), clumped(Rest, Runs).
'$run'(List, X, Seen, Count, Rest) :-
    (   List = [Y|Ys], Y == X
    ->  More is Seen + 1, '$run'(Ys, X, More, Count, Rest)
    ;   Count = Seen, Rest = List
    ).

random_select(X, List, Others) :-
    (   is_list(List) -> length(List, Length)
    ;   must_be(list, Others), length([X|Others], Length)
    ),
    random_between(1, Length, Index),
    nth1(Index, List, X, Others).
