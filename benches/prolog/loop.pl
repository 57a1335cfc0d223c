% A deterministic loop that builds a term on each step and drops it on the next.

loop(Steps, Last, Result) :-
    (   Steps =:= 0
    ->  Result = Last
    ;   Fewer is Steps - 1, loop(Fewer, step(Steps, [Fewer]), Result)
    ).

main(Steps) :- loop(Steps, start, Result), writeq(Result), nl.
