% A tokeniser and a parser for a small programming language, as grammar rules.

tokens(Tokens) --> [C], { C =< 32 }, !, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

token(number(N)) --> digit(D), digits(D, N).
token(Token) --> letter(C), letters(Cs), { atom_codes(Name, [C|Cs]), word(Name, Token) }.
token(assign) --> ":=".
token(compare(=<)) --> "<=".
token(compare(>=)) --> ">=".
token(compare(<)) --> "<".
token(compare(>)) --> ">".
token(compare(=)) --> "=".
token(sum(+)) --> "+".
token(sum(-)) --> "-".
token(product(*)) --> "*".
token(product(/)) --> "/".
token(open) --> "(".
token(close) --> ")".
token(comma) --> ",".
token(stop) --> ";".

digit(D) --> [C], { C >= 0'0, C =< 0'9, D is C - 0'0 }.
digits(Seen, N) --> digit(D), !, { More is Seen * 10 + D }, digits(More, N).
digits(N, N) --> [].

letter(C) --> [C], { C >= 0'a, C =< 0'z }.
letters([C|Cs]) --> letter(C), !, letters(Cs).
letters([]) --> [].

word(Name, Token) :- ( keyword(Name) -> Token = Name ; Token = name(Name) ).

keyword(if).  keyword(then).  keyword(else).  keyword(end).  keyword(while).  keyword(do).
keyword(for).  keyword(to).  keyword(function).  keyword(return).  keyword(and).  keyword(or).
keyword(not).

block([Statement|Statements]) --> statement(Statement), !, block(Statements).
block([]) --> [].

statement(set(Name, Value)) --> [name(Name), assign], expression(Value), [stop].
statement(run(Call)) --> primary(Call), [stop].
statement(if(Test, Then, [])) --> [if], test(Test), [then], block(Then), [end].
statement(if(Test, Then, Else)) -->
    [if], test(Test), [then], block(Then), [else], block(Else), [end].
statement(while(Test, Body)) --> [while], test(Test), [do], block(Body), [end].
statement(for(Name, From, To, Body)) -->
    [for, name(Name), assign], expression(From), [to], expression(To), [do], block(Body), [end].
statement(function(Name, Parameters, Body)) -->
    [function, name(Name), open], arguments(Parameters), [close], block(Body), [end].
statement(return(Value)) --> [return], expression(Value), [stop].

test(Test) --> conjunction(A), ( [or] -> test(B), { Test = or(A, B) } ; { Test = A } ).
conjunction(Test) -->
    comparison(A), ( [and] -> conjunction(B), { Test = and(A, B) } ; { Test = A } ).
comparison(not(Test)) --> [not], comparison(Test).
comparison(compare(Order, A, B)) --> expression(A), [compare(Order)], expression(B).

expression(Value) --> term(First), terms(First, Value).
terms(Left, Value) --> [sum(Sign)], !, term(Right), terms(apply(Sign, Left, Right), Value).
terms(Value, Value) --> [].

term(Value) --> primary(First), factors(First, Value).
factors(Left, Value) -->
    [product(Sign)], !, primary(Right), factors(apply(Sign, Left, Right), Value).
factors(Value, Value) --> [].

primary(N) --> [number(N)].
primary(call(Name, Arguments)) --> [name(Name), open], !, arguments(Arguments), [close].
primary(variable(Name)) --> [name(Name)].
primary(minus(Value)) --> [sum(-)], primary(Value).
primary(Value) --> [open], expression(Value), [close].

arguments([Value|Values]) -->
    expression(Value), !, ( [comma] -> arguments(Values) ; { Values = [] } ).
arguments([]) --> [].

source("function walk(steps, pace)
          total := 0;
          for step := 1 to steps * 2 do
            if step / 2 * 2 = step and not total > 1000 then total := total + pace * (step - 1);
            else total := total - -1; report(step, total, 42); end
          end
          while total >= 17 or pace < 3 do total := half(total + 1) - 2; end
          return total;
        end ").

parse(Codes, Tree) :- phrase(tokens(Tokens), Codes), phrase(block(Tree), Tokens), !.

main :-
    source(Text), string_codes(Text, One),
    findall(One, between(1, 100, _), Copies), append(Copies, Codes),
    forall(between(1, 50, _), parse(Codes, _)),
    parse(Codes, Tree), length(Tree, Count), last(Tree, Last),
    writeq(Count-Last), nl.
