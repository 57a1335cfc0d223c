% Assert and retract: a counter, a queue, and a sieve kept in the database.

:- dynamic counter/1, waiting/2, candidate/1.

bump :- retract(counter(N)), M is N + 1, assertz(counter(M)).

serve(Ticket) :-
    assertz(waiting(Ticket, order(Ticket, [bread, ale]))),
    ( Ticket > 100 -> once(retract(waiting(_, _))) ; true ).

sieve(Top) :-
    forall(between(2, Top, N), assertz(candidate(N))),
    forall(( between(2, Top, N), candidate(N), Most is Top // N, between(N, Most, K) ),
           ( Multiple is N * K, ignore(retract(candidate(Multiple))) )).

main :-
    assertz(counter(0)),
    forall(between(1, 200000, _), bump),
    forall(between(1, 100000, Ticket), serve(Ticket)),
    sieve(100000),
    counter(Count), once(waiting(Next, _)), aggregate_all(count, candidate(_), Primes),
    writeq([Count, Next, Primes]), nl.
