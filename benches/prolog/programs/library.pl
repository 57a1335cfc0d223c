% The everyday library: text, sorting, association lists, setof/3 and higher-order calls.

word(N, Word) :- K is N * N mod 1009, format(atom(Word), "w~16r", [K]).

tally(Word, Before, After) :-
    ( get_assoc(Word, Before, Seen) -> Count is Seen + 1 ; Count = 1 ),
    put_assoc(Word, Before, Count, After).

long(Word-_) :- atom_length(Word, Length), Length > 3.

round(Total-Groups-Vowels) :-
    numlist(1, 5000, Numbers),
    maplist(word, Numbers, Words),
    atomic_list_concat(Words, ' ', Text),
    split_string(Text, " ", "", Strings),
    maplist(atom_string, Atoms, Strings),
    empty_assoc(Empty),
    foldl(tally, Atoms, Empty, Counts),
    assoc_to_list(Counts, Pairs),
    include(long, Pairs, Long),
    pairs_values(Long, Values), sum_list(Values, Total),
    findall(Count-Set, setof(Word, member(Word-Count, Pairs), Set), Sets), length(Sets, Groups),
    msort(Atoms, Sorted),
    aggregate_all(count, ( member(Word, Sorted), vowel_of(Word) ), Vowels).

vowel_of(Word) :- sub_atom(Word, _, 1, _, Letter), memberchk(Letter, [a, e]).

main :- forall(between(1, 25, _), round(_)), round(Result), writeq(Result), nl.
