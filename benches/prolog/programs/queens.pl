% All the ways to place ten queens: generate and test, with much backtracking.

queens([], Placed, Placed).
queens([Row|Rows], Placed, Board) :-
    pick(Queen, [Row|Rows], Left),
    safe(Placed, Queen, 1),
    queens(Left, [Queen|Placed], Board).

pick(X, [X|Xs], Xs).
pick(X, [Y|Ys], [Y|Zs]) :- pick(X, Ys, Zs).

safe([], _, _).
safe([Other|Others], Queen, Distance) :-
    Queen =\= Other + Distance,
    Queen =\= Other - Distance,
    Further is Distance + 1,
    safe(Others, Queen, Further).

main :-
    numlist(1, 10, Rows),
    forall(between(1, 8, _), queens_count(Rows)).

queens_count(Rows) :-
    findall(Board, queens(Rows, [], Board), [First|Boards]),
    length([First|Boards], Count),
    writeq(Count-First), nl.
