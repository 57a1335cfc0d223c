% SEND + MORE = MONEY, with the sum checked only once every letter has a digit.

digit(D, [D|Ds], Ds).
digit(D, [E|Es], [E|Ds]) :- digit(D, Es, Ds).

puzzle([S, E, N, D] + [M, O, R, E] = [M, O, N, E, Y]) :-
    digit(S, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], D1), S > 0,
    digit(M, D1, D2), M > 0,
    digit(E, D2, D3), digit(N, D3, D4), digit(D, D4, D5),
    digit(O, D5, D6), digit(R, D6, D7), digit(Y, D7, _),
    1000 * S + 100 * E + 10 * N + D + 1000 * M + 100 * O + 10 * R + E
        =:= 10000 * M + 1000 * O + 100 * N + 10 * E + Y.

main :- findall(Sum, puzzle(Sum), Sums), writeq(Sums), nl.
