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
'$member'(Rest, First, X) :-
    ( Rest == [] -> X = First ; X = First ; Rest = [Next|More], '$member'(More, Next, X) ).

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
'$numbered'(Rest, First, Here, Index, X) :-
    (   Rest == [] -> X = First, Index = Here
    ;   X = First, Index = Here
    ;   Rest = [Next|More], There is Here + 1, '$numbered'(More, Next, There, Index, X)
    ).

nth0(Index, List, X, Others) :- '$nth'(Index, 0, List, X, Others).
nth1(Index, List, X, Others) :- '$nth'(Index, 1, List, X, Others).
'$nth'(Index, Base, List, X, Others) :-
    (   var(Index)
    ->  '$take_any'(List, X, Others, Base, Index)
    ;   ( Base == 0 -> must_be(nonneg, Index) ; must_be(positive_integer, Index) ),
        Skip is Index - Base, '$take_nth'(Skip, List, X, Others)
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
'$select'(Rest, First, X, Others) :-
    (   Rest == [] -> X = First, Others = []
    ;   X = First, Others = Rest
    ;   Rest = [Next|More], Others = [First|Kept], '$select'(More, Next, X, Kept)
    ).

selectchk(X, List, Others) :- select(X, List, Found), !, Others = Found.

select(Old, [X|Xs], New, [Y|Ys]) :-
    ( X = Old, Y = New, Xs = Ys ; X = Y, select(Old, Xs, New, Ys) ).

selectchk(Old, List, New, Changed) :- select(Old, List, New, Changed), !.

permutation(Xs, Ys) :-
    '$length'(Xs, _, _, _), '$length'(Ys, _, _, _),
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

randseq(Count, Top, Numbers) :-
    numlist(1, Top, All), random_permutation(All, Shuffled),
    length(Numbers, Count), prefix(Numbers, Shuffled).
randset(Count, Top, Set) :- randseq(Count, Top, Numbers), sort(Numbers, Set).
