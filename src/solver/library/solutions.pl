% Collecting, counting and limiting the solutions of a goal.

_ ^ Goal :- call(Goal).

bagof(Template, Goal, Bag) :-
    must_be(list_or_partial_list, Bag),
    '$free_variables'(Template, Goal, Plain, Free),
    (   Free == []
    ->  findall(Template, Plain, Found), Found \== [], Bag = Found
    ;   findall(Free-Template, Plain, Pairs), '$bags'(Pairs, Bags), member(Free-Bag, Bags)
    ).

setof(Template, Goal, Set) :-
    must_be(list_or_partial_list, Set), bagof(Template, Goal, Bag), sort(Bag, Set).

aggregate_all(Spec, Goal, Result) :-
    (   Spec == count
    ->  '$counter'(Counter), ( call(Goal), '$count'(Counter, _), fail ; arg(1, Counter, Result) )
    ;   '$aggregated'(Spec, Item), findall(Item, Goal, Items), '$aggregate'(Spec, Items, Result)
    ).

aggregate_all(Spec, Distinct, Goal, Result) :-
    '$aggregated'(Spec, Item), findall(Distinct-Item, Goal, Pairs),
    sort(Pairs, Set), pairs_values(Set, Items), '$aggregate'(Spec, Items, Result).

aggregate(Spec, Goal, Result) :-
    '$aggregated'(Spec, Item), bagof(Item, Goal, Items), '$aggregate'(Spec, Items, Result).

aggregate(Spec, Distinct, Goal, Result) :-
    '$aggregated'(Spec, Item), setof(Distinct-Item, Goal, Set),
    pairs_values(Set, Items), '$aggregate'(Spec, Items, Result).

% The term to collect from each solution. A term of several specifications collects a list.
'$aggregated'(Spec, Item) :-
    (   var(Spec) -> instantiation_error(Spec)
    ;   '$collects'(Spec, Own) -> Item = Own
    ;   compound(Spec) -> Spec =.. [_|Specs], '$all_aggregated'(Specs, Item)
    ;   domain_error(aggregate_template, Spec)
    ).
'$all_aggregated'([], []).
'$all_aggregated'([Spec|Specs], [Item|Items]) :-
    '$aggregated'(Spec, Item), '$all_aggregated'(Specs, Items).

'$collects'(count, 1).
'$collects'(sum(X), X).
'$collects'(bag(X), X).
'$collects'(set(X), X).
'$collects'(max(X), X).
'$collects'(min(X), X).
'$collects'(max(X, Witness), X-Witness).
'$collects'(min(X, Witness), X-Witness).

'$aggregate'(count, Items, Count) :- !, length(Items, Count).
'$aggregate'(sum(_), Items, Sum) :- !, sum_list(Items, Sum).
'$aggregate'(bag(_), Items, Bag) :- !, Bag = Items.
'$aggregate'(set(_), Items, Set) :- !, sort(Items, Set).
'$aggregate'(max(_), Items, Max) :- !, max_list(Items, Max).
'$aggregate'(min(_), Items, Min) :- !, min_list(Items, Min).
'$aggregate'(max(_, _), Items, max(Max, Witness)) :- !, '$witness'(Items, @>=, Max, Witness).
'$aggregate'(min(_, _), Items, min(Min, Witness)) :- !, '$witness'(Items, @=<, Min, Witness).
'$aggregate'(Spec, Rows, Result) :-
    Spec =.. [Name|Specs], '$columns'(Specs, Rows, Results), Result =.. [Name|Results].

'$witness'([X-W|Pairs], Order, Best, Witness) :-
    Value is X, '$witness'(Pairs, Order, Value-W, Best, Witness).
'$witness'([], _, Best-Witness, Best, Witness).
'$witness'([X-W|Pairs], Order, Old-Kept, Best, Witness) :-
    Value is X,
    ( ( Order == (@>=) -> Value > Old ; Value < Old ) -> New = Value-W ; New = Old-Kept ),
    '$witness'(Pairs, Order, New, Best, Witness).

'$columns'([], _, []).
'$columns'([Spec|Specs], Rows, [Result|Results]) :-
    '$first_column'(Rows, Items, Rests),
    '$aggregate'(Spec, Items, Result), '$columns'(Specs, Rests, Results).
'$first_column'([], [], []).
'$first_column'([[Item|Rest]|Rows], [Item|Items], [Rest|Rests]) :-
    '$first_column'(Rows, Items, Rests).

limit(Most, Goal) :- Most > 0, call_nth(Goal, Count), ( Count >= Most -> ! ; true ).
offset(Skipped, Goal) :- call_nth(Goal, Count), Count > Skipped.

call_nth(Goal, Nth) :-
    '$counter'(Counter),
    (   var(Nth) -> call(Goal), '$count'(Counter, Nth)
    ;   must_be(nonneg, Nth), Nth > 0, call(Goal), '$count'(Counter, Nth), !
    ).

distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :-
    term_variables(Witness-Goal, Variables),
    findall(Key-(Nth-Variables), '$keyed'(Witness, Goal, Key, Nth), Pairs),
    sort(1, @<, Pairs, Firsts), pairs_values(Firsts, Numbered), keysort(Numbered, InOrder),
    member(_-Variables, InOrder).
'$keyed'(Witness, Goal, Key, Nth) :-
    call_nth(Goal, Nth), copy_term(Witness, Key), numbervars(Key, 0, _).

group_by(By, Template, Goal, Bag) :-
    '$free_variables'(By-Template, '$goal'(Goal), _, Others), bagof(Template, Others^Goal, Bag).

order_by(Specs, Goal) :-
    must_be(list, Specs), term_variables(Goal, Variables),
    '$order_keys'(Specs, Keys), Row =.. [row, Variables|Keys],
    findall(Row, Goal, Rows), '$order_rows'(Specs, 2, Rows, Sorted), member(Row, Sorted).
'$order_keys'([], []).
'$order_keys'([Spec|Specs], [Key|Keys]) :-
    (   nonvar(Spec), ( Spec = asc(Key) ; Spec = desc(Key) )
    ->  true
    ;   domain_error(order_specifier, Spec)
    ),
    '$order_keys'(Specs, Keys).
'$order_rows'([], _, Rows, Rows).
'$order_rows'([Spec|Specs], Column, Rows, Sorted) :-
    Next is Column + 1, '$order_rows'(Specs, Next, Rows, ByLater),
    ( Spec = asc(_) -> sort(Column, @=<, ByLater, Sorted) ; sort(Column, @>=, ByLater, Sorted) ).

% Only the variables of the generator are fresh in each instance of the goal.
foreach(Generator, Goal) :-
    '$free_variables'(Generator, '$goal'(Goal), _, Shared),
    findall(Shared-Goal, Generator, Instances), '$call_each'(Instances, Shared).
'$call_each'([], _).
'$call_each'([Shared-Goal|Instances], Shared) :- call(Goal), '$call_each'(Instances, Shared).

setup_call_cleanup(Setup, Goal, Cleanup) :- once(Setup), call_cleanup(Goal, Cleanup).
call_cleanup(Goal, Cleanup) :-
    must_be(callable, Cleanup),
    (   catch(Goal, Error, '$clean_up_and_throw'(Cleanup, Error))
    ->  ignore(Cleanup)
    ;   ignore(Cleanup), fail
    ).
'$clean_up_and_throw'(Cleanup, Error) :- ignore(Cleanup), throw(Error).
