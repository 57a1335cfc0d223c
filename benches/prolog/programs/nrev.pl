% Naive reverse of a list of 30 items: 496 inferences a time.

join([], Back, Back).
join([X|Front], Back, [X|Whole]) :- join(Front, Back, Whole).

nrev([], []).
nrev([X|Xs], Reversed) :- nrev(Xs, Rest), join(Rest, [X], Reversed).

main :-
    numlist(1, 30, List),
    forall(between(1, 40000, _), nrev(List, _)),
    nrev(List, Reversed),
    writeq(Reversed), nl.
