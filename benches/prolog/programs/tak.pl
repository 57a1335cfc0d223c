% Takeuchi's function: deep recursion on small integers.

tak(X, Y, Z, A) :- X =< Y, !, A = Z.
tak(X, Y, Z, A) :-
    X1 is X - 1, Y1 is Y - 1, Z1 is Z - 1,
    tak(X1, Y, Z, A1), tak(Y1, Z, X, A2), tak(Z1, X, Y, A3),
    tak(A1, A2, A3, A).

main :- forall(between(1, 2, _), ( tak(24, 16, 8, A), writeq(A), nl )).
