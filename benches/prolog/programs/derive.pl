% Symbolic derivation: clauses chosen by functor, cuts, and building terms.

d(U + V, X, DU + DV) :- !, d(U, X, DU), d(V, X, DV).
d(U - V, X, DU - DV) :- !, d(U, X, DU), d(V, X, DV).
d(U * V, X, DU * V + U * DV) :- !, d(U, X, DU), d(V, X, DV).
d(U / V, X, (DU * V - U * DV) / (V * V)) :- !, d(U, X, DU), d(V, X, DV).
d(U ^ N, X, N * U ^ M * DU) :- !, M is N - 1, d(U, X, DU).
d(sin(U), X, cos(U) * DU) :- !, d(U, X, DU).
d(cos(U), X, 0 - sin(U) * DU) :- !, d(U, X, DU).
d(log(U), X, DU / U) :- !, d(U, X, DU).
d(X, X, 1) :- !.
d(_, _, 0).

formula((x + 1) * (x ^ 2 + 2) * (x ^ 3 + 3)).
formula(log(log(log(log(log(log(x))))))).
formula(x / x / x / x / x / x).
formula(sin(x * cos(x)) * x * x * x - y * x).

second(Derivative) :- formula(F), d(F, x, First), d(First, x, Derivative).

main :-
    forall(( between(1, 20000, _), second(_) ), true),
    forall(second(D), ( writeq(D), nl )).
