% Control, and the database, for goals that are called as terms.
%
% The compiler handles these goals itself where it meets them in a body. So a clause here that
% seems to call itself is only the way in for call/1.

true.
otherwise.
(!).
fail :- fail.
false :- fail.
(A, B) :- call((A, B)).
(A ; B) :- call((A ; B)).
(A -> B) :- call((A -> B)).
(A *-> B) :- call((A *-> B)).
\+ Goal :- \+ Goal.
not(Goal) :- \+ Goal.
once(Goal) :- once(Goal).
ignore(Goal) :- ignore(Goal).
forall(Condition, Action) :- forall(Condition, Action).
findall(Template, Goal, List) :- findall(Template, Goal, List).
findall(Template, Goal, List, Tail) :- findall(Template, Goal, List, Tail).
_:Goal :- call(Goal).

A = A.
A \= B :- A \= B.
A == B :- A == B.
A \== B :- A \== B.
A @< B :- A @< B.
A @> B :- A @> B.
A @=< B :- A @=< B.
A @>= B :- A @>= B.
A is B :- A is B.
A =:= B :- A =:= B.
A =\= B :- A =\= B.
A < B :- A < B.
A > B :- A > B.
A =< B :- A =< B.
A >= B :- A >= B.

var(A) :- var(A).
nonvar(A) :- nonvar(A).
atom(A) :- atom(A).
number(A) :- number(A).
integer(A) :- integer(A).
float(A) :- float(A).
atomic(A) :- atomic(A).
compound(A) :- compound(A).
callable(A) :- callable(A).
string(A) :- string(A).

% Runs a body whose cuts leave Level choice points. No goal in it is a variable.
'$body'(Goal, _) :- var(Goal), !, call(Goal).
'$body'((A, B), Level) :- !, '$body'(A, Level), '$body'(B, Level).
'$body'(!, Level) :- !, '$cut'(Level).
'$body'((A ; B), Level) :- !, '$either'(A, B, Level).
'$body'((If -> Then), Level) :- !, ( call(If) -> '$body'(Then, Level) ).
'$body'((If *-> Then), Level) :- !, call(If), '$body'(Then, Level).
'$body'(Goal, _) :- call(Goal).

'$either'((If -> Then), Else, Level) :- !,
    ( call(If) -> '$body'(Then, Level) ; '$body'(Else, Level) ).
'$either'((If *-> Then), Else, Level) :- !,
    ( call(If) *-> '$body'(Then, Level) ; '$body'(Else, Level) ).
'$either'(A, B, Level) :-
    ( '$body'(A, Level) ; '$body'(B, Level) ).

'$catching'(Goal, Exited) :- call(Goal), '$exit_catch'(Exited).

% Goal is First or one of Rest, with no choice point left after the last.
'$answers'([], Goal, Goal).
'$answers'([Next|Rest], First, Goal) :- ( Goal = First ; '$answers'(Rest, Next, Goal) ).

halt :- halt(0).

repeat.
repeat :- repeat.

between(Low, High, N) :-
    (   integer(Low), integer(High), var(N)
    ->  Low =< High, '$between'(Low, High, N)
    ;   ( High == inf ; High == infinite )
    ->  between(Low, 9223372036854775807, N)
    ;   '$integer'(Low), '$integer'(High), '$integer'(N), N >= Low, N =< High
    ).

'$between'(Low, High, N) :- Low =:= High, !, N = Low.
'$between'(Low, _, Low).
'$between'(Low, High, N) :- Next is Low + 1, '$between'(Next, High, N).

'$integer'(N) :-
    (   integer(N) -> true
    ;   var(N) -> throw(error(instantiation_error, _))
    ;   throw(error(type_error(integer, N), _))
    ).

% A condition: a goal, or a list of conditions.
'$holds'(Goal) :- var(Goal), !, call(Goal).
'$holds'([]) :- !.
'$holds'([A|B]) :- !, '$holds'(A), '$holds'(B).
'$holds'((A, B)) :- !, '$holds'(A), '$holds'(B).
'$holds'(not(A)) :- !, \+ '$holds'(A).
'$holds'(\+ A) :- !, \+ '$holds'(A).
'$holds'((A ; B)) :- !,
    (   nonvar(A), A = (If -> Then) -> ( '$holds'(If) -> '$holds'(Then) ; '$holds'(B) )
    ;   nonvar(A), A = (If *-> Then) -> ( '$holds'(If) *-> '$holds'(Then) ; '$holds'(B) )
    ;   ( '$holds'(A) ; '$holds'(B) )
    ).
'$holds'((If -> Then)) :- !, ( '$holds'(If) -> '$holds'(Then) ).
'$holds'((If *-> Then)) :- !, '$holds'(If), '$holds'(Then).
'$holds'(once(A)) :- !, once('$holds'(A)).
'$holds'(forall(A, B)) :- !, forall('$holds'(A), '$holds'(B)).
'$holds'(Goal) :- call(Goal).

really(Goal) :- '$stop_hiding'(Lens), '$holds'(Goal), '$set_lens'(Lens).

% An NPC sees what it imagines itself bringing about.
'$visible'(Goal) :- '$unfiltered'(Goal), \+ '$hidden'(Goal).

'$remembered'(Goal) :- '$recall'(Goal, IsBeliever), ( IsBeliever == true -> true ; '$visible'(Goal) ).

'$hidden'(Fact) :- \+ '$imagined'(Fact), '$really_hidden'(Fact).

'$really_hidden'(Fact) :- '$judge_hiding'(Who), '$hide'(Fact, Who), '$withheld'.

clause(Head, Body) :- '$clause'(Head, Body), \+ ( Body == true, ( '$covered'(Head) ; '$hidden'(Head) ) ).

retract(Clause) :-
    (   nonvar(Clause), Clause = (Head :- Body)
    ->  '$retract'(Head, Body)
    ;   '$retract'(Clause, true)
    ).

dynamic(Names) :- var(Names), !, '$dynamic'(Names).
dynamic([]) :- !.
dynamic([A|B]) :- !, dynamic(A), dynamic(B).
dynamic((A, B)) :- !, dynamic(A), dynamic(B).
dynamic(Name) :- '$dynamic'(Name).

current_predicate(Indicator) :-
    (   Indicator = Name/Arity, ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity) )
    ->  (   atom(Name), integer(Arity)
        ->  '$is_defined'(Name, Arity)
        ;   '$predicates'([First|Rest]), '$answers'(Rest, First, Indicator)
        )
    ;   throw(error(type_error(predicate_indicator, Indicator), _))
    ).

current_predicate(Name, Head) :-
    (   var(Head)
    ->  current_predicate(Name/Arity), functor(Head, Name, Arity)
    ;   functor(Head, Name, Arity), current_predicate(Name/Arity)
    ).

with_output_to(Sink, Goal) :-
    (   var(Sink) -> throw(error(instantiation_error, _))
    ;   '$sink'(Sink, Text, Convert) -> true
    ;   throw(error(domain_error(output_sink, Sink), _))
    ),
    '$capture_begin',
    (   catch(Goal, Ball, ('$capture_end'(_), throw(Ball)))
    ->  '$capture_end'(Text), call(Convert)
    ;   '$capture_end'(_), fail
    ).

'$sink'(string(S), Text, S = Text).
'$sink'(atom(A), Text, (atom_codes(Text, Codes), atom_codes(Atom, Codes), A = Atom)).
'$sink'(codes(C), Text, atom_codes(Text, C)).
'$sink'(chars(C), Text, atom_chars(Text, C)).
