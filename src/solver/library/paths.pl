% The loops that drive the searches of src/solver/paths, for library(paths) and library(grid).
%
% A search lasts no longer than the goal that the solver was given. So these are built in, where
% no rule that calls them can be split into several goals.

% Guide is blind, or by(Estimate).
'$cheapest_path'(Edge, Guide, From, To, Path, Cost) :-
    '$path_open'(From),
    '$path_search'(Edge, Guide, To, Path, Cost).

'$path_search'(Edge, Guide, To, Path, Cost) :-
    '$path_next'(Node),
    (   Node = To
    ->  '$path_close'(Node, Path, Cost)
    ;   (   call(Edge, Node, Next, Price),
            (   Price < 0
            ->  throw(error(domain_error(not_less_than_zero, Price), context(cheapest_path/6, _)))
            ;   '$path_edge'(Next, Price)
            ),
            fail
        ;   Guide = by(Estimate)
        ->  '$path_guesses'(Estimate, To)
        ;   '$path_no_guesses'
        ),
        '$path_search'(Edge, Guide, To, Path, Cost)
    ).

'$path_guesses'(Estimate, To) :-
    (   '$path_cheaper'(Next)
    ->  ( call(Estimate, Next, To, Guess) -> '$path_guess'(Guess) ; '$path_guess'(0) ),
        '$path_guesses'(Estimate, To)
    ;   true
    ).

% call(Answer, Tariff, Asked, Cost) gives each price that '$grid_run' asks for, and fails for a
% closed cell. Result is path(Cells, Cost), or unsuited if '$grid_open' declines. Fails if there is
% no path.
'$grid_path'(Answer, Tariff, From, To, Result) :-
    (   '$grid_open'(From, To, Tariff)
    ->  '$grid_search'(Answer, Tariff, Result)
    ;   Result = unsuited
    ).

'$grid_search'(Answer, Tariff, Result) :-
    '$grid_run'(Asked, Path, Total),
    (   var(Asked)
    ->  Result = path(Path, Total)
    ;   ( call(Answer, Tariff, Asked, Cost) -> '$grid_price'(Cost) ; '$grid_price'(closed) ),
        '$grid_search'(Answer, Tariff, Result)
    ).
