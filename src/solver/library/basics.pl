% Everyday nonterminals over lists of codes, written with their two list arguments.

eos([], []).
remainder(Rest, Rest, []).

blank([C|Rest], Rest) :- nonvar(C), code_type(C, space).
white([C|Rest], Rest) :- nonvar(C), code_type(C, white).
nonblank(C, [C|Rest], Rest) :- code_type(C, graph).
digit(C, [C|Rest], Rest) :- code_type(C, digit).

blanks(Codes, Rest) :- '$span'(Codes, space, _, Rest).
whites(Codes, Rest) :- '$span'(Codes, white, _, Rest).
nonblanks(Span, Codes, Rest) :- '$span'(Codes, graph, Span, Rest).
digits(Span, Codes, Rest) :- '$span'(Codes, digit, Span, Rest).
'$span'(Codes, Class, Span, Rest) :-
    (   Codes = [C|More], nonvar(C), code_type(C, Class)
    ->  Span = [C|Cs], '$span'(More, Class, Cs, Rest)
    ;   Span = [], Rest = Codes
    ).

string(Span, Codes, Rest) :- append(Span, Rest, Codes).

string_without(Ends, Span, Codes, Rest) :-
    string_codes(Ends, Stops), '$until'(Codes, Stops, Span, Rest).
'$until'(Codes, Stops, Span, Rest) :-
    (   Codes = [C|More], \+ memberchk(C, Stops)
    ->  Span = [C|Cs], '$until'(More, Stops, Cs, Rest)
    ;   Span = [], Rest = Codes
    ).

integer(N, Codes, Rest) :-
    (   integer(N) -> format(codes(Codes, Rest), '~d', [N])
    ;   '$signed'(Spelling, [], Codes, Rest), number_codes(N, Spelling)
    ).
number(N, Codes, Rest) :-
    (   number(N) -> format(codes(Codes, Rest), '~w', [N])
    ;   '$signed'(Spelling, Fraction, Codes, Point),
        (   Point = [0'.|Decimals], '$digits'(Ds, Exponent, Decimals, Letter)
        ->  Fraction = [0'.|Ds]
        ;   Fraction = Exponent, Letter = Point
        ),
        (   Letter = [E|Power], memberchk(E, `eE`), '$signed'(Es, [], Power, End)
        ->  Exponent = [E|Es], Rest = End
        ;   Exponent = [], Rest = Letter
        ),
        number_codes(N, Spelling)
    ).
'$signed'(Spelling, Tail, Codes, Rest) :-
    (   Codes = [Sign|More], memberchk(Sign, `+-`)
    ->  Spelling = [Sign|Ds], '$digits'(Ds, Tail, More, Rest)
    ;   '$digits'(Spelling, Tail, Codes, Rest)
    ).
'$digits'(Spelling, Tail, Codes, Rest) :-
    digits([D|Ds], Codes, Rest), append([D|Ds], Tail, Spelling).
