% A meta-interpreter that counts the steps of a proof, through clause/2 and call/1.

:- dynamic hanoi/6, fibonacci/2.

hanoi(0, _, _, _, Moves, Moves).
hanoi(N, From, To, Spare, Moves, Rest) :-
    N > 0, M is N - 1,
    hanoi(M, From, Spare, To, Moves, [From-To|Later]),
    hanoi(M, Spare, To, From, Later, Rest).

fibonacci(N, N) :- N < 2.
fibonacci(N, F) :- N >= 2, A is N - 1, B is N - 2, fibonacci(A, FA), fibonacci(B, FB), F is FA + FB.

prove(true, Steps, Steps) :- !.
prove((A, B), Before, After) :- !, prove(A, Before, Middle), prove(B, Middle, After).
prove(Goal, Steps, Steps) :- native(Goal), !, call(Goal).
prove(Goal, Before, After) :- clause(Goal, Body), Next is Before + 1, prove(Body, Next, After).

native(_ is _).  native(_ < _).  native(_ > _).  native(_ >= _).

main :-
    forall(( between(1, 8, _), member(Goal, [hanoi(13, a, b, c, _, []), fibonacci(19, _)]) ),
           ( prove(Goal, 0, Steps), writeq(Steps), nl )).
