% Runs each case(Text) and prints one line about it: what it wrote, and its answers or its error.
% Both npc and SWI-Prolog run this file, so it uses only what they agree on.

main :- forall(case(Text), report(Text)).

report(Text) :-
    with_output_to(string(Written), outcome(Text, Outcome)),
    ( Written == "" -> true ; format("wrote ~q, ", [Written]) ),
    show(Outcome),
    nl.

outcome(Text, Outcome) :-
    catch(( atom_to_term(Text, Goal, Bindings),
            exclude(is_private, Bindings, Shown),
            findall(Shown, limit(12, Goal), Answers),
            Outcome = answers(Answers)
          ),
          Ball,
          Outcome = ball(Ball)).

is_private(Name = _) :- sub_atom(Name, 0, 1, _, '_').

show(answers([])) :- write(false).
show(answers([First|Rest])) :-
    show_answer(First),
    forall(member(Answer, Rest), ( write(' ; '), show_answer(Answer) )).
show(ball(Ball)) :-
    (   Ball = error(syntax_error(_), _) -> write('error syntax_error')
    ;   Ball = error(Formal, _) -> write('error '), show_term(Formal)
    ;   write('threw '), show_term(Ball)
    ).

show_answer([]) :- write(true).
show_answer([First|Rest]) :-
    numbervars([First|Rest], 0, _),
    show_binding(First),
    forall(member(Binding, Rest), ( write(', '), show_binding(Binding) )).

show_binding(Name = Value) :- format("~w: ~q", [Name, Value]).

show_term(Term) :- numbervars(Term, 0, _), writeq(Term).

% What follows is for the goals to call.

colour(red).  colour(green).  colour(blue).

age(ann, 11).  age(bob, 7).  age(cal, 11).  age(dee, 5).

likes(ann, tea, hot).  likes(bob, ale, cold).  likes(ann, ale, cold).  likes(cal, tea, cold).

first_colour(C) :- colour(C), !.
cut_in_branch(C) :- ( colour(C), ! ; C = none ).
cut_in_then(C) :- colour(C), ( C == green -> ! ; true ).
cut_in_condition(C) :- ( colour(C), ! -> true ; fail ).
cut_in_condition(last).
cut_in_call(C) :- call(( colour(C), ! )).
cut_in_call(last).
cut_in_negation(C) :- colour(C), \+ ( !, fail ).
run_variable(Goal) :- Goal.
run_variable(_) :- write(second).

double(X, Y) :- Y is 2 * X.
add(X, Y, Z) :- Z is X + Y.
even(X) :- X mod 2 =:= 0.
by_length(Order, A, B) :- atom_length(A, N), atom_length(B, M), compare(Order, N, M).

greeting --> [hello], who.
who --> [world].
who --> [sailor].
binary([D|Ds]) --> bit(D), ( binary(Ds) -> [] ; { Ds = [] } ).
bit(0) --> "0".
bit(1) --> "1".
peek(X), [X] --> [X].
as --> [].
as --> [a], as.
not_a --> \+ [a], [_].
twice(G) --> call(G), call(G).
any(Body) --> Body.
committed --> [a], !, [b].
committed --> [a], [c].
