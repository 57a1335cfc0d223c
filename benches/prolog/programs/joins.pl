% Joins over tables of facts, looked up by their first argument and by others.

:- dynamic person/3, town/2, knows/2.

fill :-
    forall(between(0, 499, Town), ( Land is Town mod 23, assertz(town(Town, Land)) )),
    forall(between(0, 19999, Who),
           ( Town is Who * 7 mod 500, Age is 18 + Who * 13 mod 60,
             assertz(person(Who, Town, Age)) )),
    forall(( between(0, 19999, Who), between(1, 4, K) ),
           ( Other is (Who * 31 + K * K * 977) mod 20000, assertz(knows(Who, Other)) )).

compatriots(A, C) :-
    town(Home, Land), person(A, Home, _), knows(A, B),
    knows(B, C), person(C, Away, _), town(Away, Land).

older_admirer(A, B) :- person(B, _, Young), knows(A, B), person(A, _, Old), Old > Young.

peers(A, B) :- person(A, Town, Age), person(B, Town, Age), A < B.

main :-
    fill,
    forall(( between(1, 2, _),
             member(Query, [compatriots(_, _), older_admirer(_, _), peers(_, _)]) ),
           ( aggregate_all(count, Query, Count), writeq(Count), nl )).
