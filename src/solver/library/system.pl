% Terms, settings, global values and errors.

arg(Position, Term, Value) :-
    (   nonvar(Position) -> '$arg'(Position, Term, Value)
    ;   must_be(compound, Term), functor(Term, _, Arity),
        between(1, Arity, Position), '$arg'(Position, Term, Value)
    ).

sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg(_, Term, Argument), sub_term(Part, Argument).

subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), General = Specific,
            term_variables(Before, After), Before == After ).

'?='(A, B) :- ( A == B -> true ; A \= B ).

% With no constraints to delay it, a question that is still open has to be an error.
dif(A, B) :- ( A \= B -> true ; A \== B, instantiation_error(A-B) ).

numbervars(Term) :- numbervars(Term, 0, _).

divmod(Dividend, Divisor, Quotient, Rest) :-
    Quotient is Dividend div Divisor, Rest is Dividend mod Divisor.

random(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  Last is High - 1, random_between(Low, Last, X)
    ;   random(Share), X is Low + (High - Low) * Share
    ).
maybe(Chances, Total) :- random_between(1, Total, Drawn), Drawn =< Chances.

current_op(Priority, Kind, Name) :-
    '$operators'(Priority, Kind, Name, All), member(op(Priority, Kind, Name), All).

current_prolog_flag(Flag, Value) :- '$flags'(Flag, All), member(Flag-Value, All).

predicate_property(Head, Property) :-
    ( var(Head) -> current_predicate(Name/Arity), functor(Head, Name, Arity) ; true ),
    '$properties'(Head, All),
    ( var(Property) -> member(Property, All) ; memberchk(Property, All) ).

% Global values are facts of the script's, so that they are saved and watched like any other.
nb_setval(Key, Value) :- must_be(atom, Key), '$replace'('$global'(Key, _), '$global'(Key, Value)).
nb_getval(Key, Value) :-
    must_be(atom, Key),
    ( nb_current(Key, Found) -> Value = Found ; existence_error(variable, Key) ).
nb_current(Key, Value) :- clause('$global'(Key, Value), true).
nb_delete(Key) :- must_be(atom, Key), retractall('$global'(Key, _)).

b_getval(Key, Value) :- nb_getval(Key, Value).
b_setval(Key, Value) :-
    must_be(atom, Key),
    (   nb_current(Key, Old)
    ->  ( nb_setval(Key, Value) ; nb_setval(Key, Old), fail )
    ;   ( nb_setval(Key, Value) ; nb_delete(Key), fail )
    ).

flag(Key, Old, New) :-
    must_be(ground, Key),
    ( clause('$flag'(Key, Found), true) -> Old = Found ; Old = 0 ),
    ( atom(New) -> Value = New ; Value is New ),
    '$replace'('$flag'(Key, _), '$flag'(Key, Value)).

gensym(Base, Name) :-
    flag('$gensym'(Base), Old, Old + 1), Number is Old + 1, atom_concat(Base, Number, Name).

recorda(Key, Term) :- recorda(Key, Term, _).
recordz(Key, Term) :- recordz(Key, Term, _).
recorded(Key, Term) :- recorded(Key, Term, _).
recorda(Key, Term, Reference) :- '$new_record'(Key, Term, Reference, Fact), asserta(Fact).
recordz(Key, Term, Reference) :- '$new_record'(Key, Term, Reference, Fact), assertz(Fact).
recorded(Key, Term, Reference) :- clause('$record'(Key, Term, Reference), true).
erase(Reference) :-
    must_be(ground, Reference),
    ( retract('$record'(_, _, Reference)) -> true ; existence_error(record, Reference) ).
'$new_record'(Key, Term, Reference, '$record'(Key, Term, Reference)) :-
    must_be(nonvar, Key), gensym('$record', Reference).

'$replace'(Old, New) :- retractall(Old), assertz(New).

type_error(Type, Value) :- throw(error(type_error(Type, Value), _)).
domain_error(Domain, Value) :- throw(error(domain_error(Domain, Value), _)).
existence_error(Kind, Name) :- throw(error(existence_error(Kind, Name), _)).
permission_error(Verb, Kind, Name) :- throw(error(permission_error(Verb, Kind, Name), _)).
resource_error(What) :- throw(error(resource_error(What), _)).
representation_error(What) :- throw(error(representation_error(What), _)).
instantiation_error(_) :- throw(error(instantiation_error, _)).

assertion(Goal) :- ( \+ \+ catch(Goal, _, fail) -> true ; throw(error(assertion_failed(Goal), _)) ).

% There is no clock, so ten thousand inferences stand for a millisecond.
statistics(Key, Value) :-
    '$inferences'(Count),
    (   Key == inferences -> Value = Count
    ;   Key == cputime -> Value is Count / 1.0e7
    ;   must_be(oneof([inferences, cputime, runtime, walltime, real_time, process_cputime]), Key),
        Total is Count // 10000, Value = [Total, 0]
    ).

time(Goal) :- call(Goal).
debug(_, _, _).
debug(_).
nodebug(_).
style_check(_).
garbage_collect.
