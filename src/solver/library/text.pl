% The text predicates that can have several answers, grammars, and output to a named stream.

atom_concat(Front, Back, Whole) :- '$join'(atom, Front, Back, Whole).
string_concat(Front, Back, Whole) :- '$join'(string, Front, Back, Whole).
text_concat(Front, Back, Whole) :-
    (   ( string(Front) ; string(Back) ; string(Whole) ) -> '$join'(string, Front, Back, Whole)
    ;   ( is_list(Front) ; is_list(Back) ; is_list(Whole) )
    ->  (   member(List, [Front, Back, Whole]), nonvar(List), List = [Code|_], integer(Code)
        ->  '$join'(codes, Front, Back, Whole)
        ;   '$join'(chars, Front, Back, Whole)
        )
    ;   '$join'(atom, Front, Back, Whole)
    ).
'$join'(Form, Front, Back, Whole) :-
    (   var(Front), var(Back)
    ->  '$sub_text'(Form, Whole, 0, Length, After, Front),
        '$slice'(Form, Whole, Length, After, Back)
    ;   '$concat'(Form, Front, Back, Whole)
    ).

concat_atom(List, Atom) :- atomic_list_concat(List, Atom).
concat_atom(List, Separator, Atom) :- atomic_list_concat(List, Separator, Atom).

sub_atom(Text, Before, Length, After, Part) :- '$sub_text'(atom, Text, Before, Length, After, Part).
sub_string(Text, Before, Length, After, Part) :-
    '$sub_text'(string, Text, Before, Length, After, Part).
'$sub_text'(Form, Text, Before, Length, After, Part) :-
    '$measure_text'(Text, Before, Length, After, Part, Whole, Size),
    (   nonvar(Before) -> true
    ;   nonvar(Part) -> '$occurrences'(Whole, Part, Starts), member(Before, Starts)
    ;   nonvar(Length) -> Last is Size - Length, between(0, Last, Before)
    ;   nonvar(After) -> Last is Size - After, between(0, Last, Before)
    ;   between(0, Size, Before)
    ),
    Rest is Size - Before,
    ( nonvar(Length) -> true ; nonvar(After) -> Length is Rest - After ; between(0, Rest, Length) ),
    After is Rest - Length,
    Length >= 0, After >= 0,
    '$slice'(Form, Whole, Before, Length, Part).

string_lines(String, Lines) :-
    (   var(String)
    ->  atomic_list_concat(Lines, '\n', Atom),
        ( Lines == [] -> String = "" ; string_concat(Atom, '\n', String) )
    ;   split_string(String, "\n", "\r", Pieces),
        ( append(Found, [""], Pieces) -> Lines = Found ; Lines = Pieces )
    ).

char_type(Char, Class) :- '$class'(chars, Char, Class).
code_type(Code, Class) :- '$class'(codes, Code, Class).
'$class'(Form, Char, Class) :-
    ( var(Char) -> '$class_from'(0, Form, Char, Class) ; '$has_class'(Form, Char, Class) ).
'$class_from'(From, Form, Char, Class) :-
    '$next_in_class'(Form, Class, From, Found, Next),
    (   Next == none -> Char = Found
    ;   Char = Found, '$has_class'(Form, Char, Class)
    ;   '$class_from'(Next, Form, Char, Class)
    ).

text(Template, Values, Text) :- '$text'(Template, Values, Text).

read_term_from_atom(Text, Term, Options) :-
    atom_to_term(Text, Term, Names), ignore(memberchk(variable_names(Names), Options)).

phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, List, Rest) :- '$phrase_goal'(Body, List, Rest, Goal), call(Goal).

nl(Stream) :- '$stream'(Stream), nl.
write(Stream, Term) :- '$stream'(Stream), write(Term).
writeln(Stream, Term) :- '$stream'(Stream), writeln(Term).
writeq(Stream, Term) :- '$stream'(Stream), writeq(Term).
print(Stream, Term) :- '$stream'(Stream), print(Term).
write_canonical(Stream, Term) :- '$stream'(Stream), write_canonical(Term).
write_term(Stream, Term, Options) :- '$stream'(Stream), write_term(Term, Options).
portray_clause(Stream, Clause) :- '$stream'(Stream), portray_clause(Clause).
put_char(Stream, Char) :- '$stream'(Stream), put_char(Char).
tab(Stream, Count) :- '$stream'(Stream), tab(Count).
flush_output(Stream) :- '$stream'(Stream).
flush_output.
current_output(user_output).

ansi_format(_Attributes, Template, Arguments) :- format(Template, Arguments).

print_message(Kind, Message) :-
    (   Kind == error -> '$message'('Error', Message)
    ;   Kind == warning -> '$message'('Warning', Message)
    ;   true
    ).
'$message'(Label, Message) :-
    format('~N~w: ', [Label]),
    (   subsumes_term(format(_, _), Message)
    ->  Message = format(Template, Arguments), format(Template, Arguments)
    ;   writeq(Message)
    ),
    nl.
