% The zebra puzzle: unification of partly known structures.

street(Houses, Owner) :-
    Houses = [house(_, norwegian, _, _, _), _, house(_, _, _, milk, _), _, _],
    among(house(red, english, _, _, _), Houses),
    among(house(_, spanish, dog, _, _), Houses),
    among(house(green, _, _, coffee, _), Houses),
    among(house(_, ukrainian, _, tea, _), Houses),
    left_of(house(ivory, _, _, _, _), house(green, _, _, _, _), Houses),
    among(house(_, _, snails, _, chess), Houses),
    among(house(yellow, _, _, _, darts), Houses),
    beside(house(_, _, _, _, golf), house(_, _, fox, _, _), Houses),
    beside(house(_, _, _, _, darts), house(_, _, horse, _, _), Houses),
    among(house(_, _, _, juice, tennis), Houses),
    among(house(_, japanese, _, _, rowing), Houses),
    beside(house(_, norwegian, _, _, _), house(blue, _, _, _, _), Houses),
    among(house(_, Owner, zebra, _, _), Houses),
    among(house(_, _, _, water, _), Houses).

among(X, [X|_]).
among(X, [_|Xs]) :- among(X, Xs).

left_of(A, B, [A, B|_]).
left_of(A, B, [_|Rest]) :- left_of(A, B, Rest).

beside(A, B, Houses) :- left_of(A, B, Houses).
beside(A, B, Houses) :- left_of(B, A, Houses).

main :-
    forall(( between(1, 250, _), street(_, _) ), true),
    street(Houses, Owner),
    writeq(Owner-Houses), nl.
