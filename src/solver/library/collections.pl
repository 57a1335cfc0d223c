% Pairs, ordered sets, association lists, heaps and lists of options.

pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs) -> '$unzip'(Pairs, Keys, Values)
    ;   nonvar(Keys) -> '$zip'(Keys, Values, Pairs)
    ;   same_length(Values, Pairs), '$unzip'(Pairs, Keys, Values)
    ).
'$unzip'([], [], []).
'$unzip'([K-V|Pairs], [K|Ks], [V|Vs]) :- '$unzip'(Pairs, Ks, Vs).
'$zip'([], [], []).
'$zip'([K|Ks], [V|Vs], [K-V|Pairs]) :- '$zip'(Ks, Vs, Pairs).

pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

transpose_pairs(Pairs, Sorted) :-
    '$unzip'(Pairs, Ks, Vs), '$zip'(Vs, Ks, Flipped), keysort(Flipped, Sorted).

map_list_to_pairs(G, Values, Pairs) :- maplist(G, Values, Keys), '$zip'(Keys, Values, Pairs).

group_pairs_by_key([], []).
group_pairs_by_key([K-V|Pairs], [K-[V|Vs]|Groups]) :-
    '$same_key'(Pairs, K, Vs, Rest), group_pairs_by_key(Rest, Groups).
'$same_key'(Pairs, Key, Values, Rest) :-
    (   Pairs = [K-V|More], K == Key
    ->  Values = [V|Vs], '$same_key'(More, Key, Vs, Rest)
    ;   Values = [], Rest = Pairs
    ).

ord_empty([]).
is_ordset(List) :- is_list(List), sort(List, Set), Set == List.
ord_memberchk(X, [Y|Ys]) :- ( X @> Y -> ord_memberchk(X, Ys) ; X == Y ).
ord_add_element(Set, X, Larger) :- ord_union(Set, [X], Larger).
ord_del_element(Set, X, Smaller) :- ord_subtract(Set, [X], Smaller).
ord_selectchk(X, Set, Smaller) :- ord_memberchk(X, Set), ord_subtract(Set, [X], Smaller).
ord_subset(Part, Set) :- ord_subtract(Part, Set, []).
ord_seteq(Set, Other) :- Set == Other.
ord_disjoint(Set, Other) :- ord_intersection(Set, Other, []).
ord_intersect(Set, Other) :- ord_intersection(Set, Other, [_|_]).
ord_intersection([Set|Sets], Common) :- '$common'(Sets, Set, Common).
'$common'([], Common, Common).
'$common'([Set|Sets], Before, Common) :-
    ord_intersection(Before, Set, After), '$common'(Sets, After, Common).
ord_union(Sets, All) :- append(Sets, Items), sort(Items, All).
ord_union(Set, Other, All, New) :- ord_union(Set, Other, All), ord_subtract(Other, Set, New).

empty_assoc(t).
is_assoc(Tree) :- nonvar(Tree), ( Tree == t -> true ; Tree = t(_, _, _, _, _) ).

assoc_to_list(Tree, Pairs) :- '$assoc'(Tree), '$in_order'(Tree, Pairs, []).
assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), '$unzip'(Pairs, Keys, _).
assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), '$unzip'(Pairs, _, Values).
'$in_order'(t, Pairs, Pairs).
'$in_order'(t(K, V, _, Left, Right), Pairs, Rest) :-
    '$in_order'(Left, Pairs, [K-V|Later]), '$in_order'(Right, Later, Rest).

'$assoc'(Tree) :- must_be(nonvar, Tree), ( is_assoc(Tree) -> true ; type_error(btree, Tree) ).

gen_assoc(Key, Tree, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Tree, Value)
    ;   assoc_to_list(Tree, Pairs), member(Key-Value, Pairs)
    ).

get_assoc(Key, Tree, Old, Changed, New) :-
    get_assoc(Key, Tree, Old), put_assoc(Key, Tree, New, Changed).

min_assoc(t(K, V, _, Left, _), Key, Value) :-
    ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).
max_assoc(t(K, V, _, _, Right), Key, Value) :-
    ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

del_min_assoc(Tree, Key, Value, Rest) :- min_assoc(Tree, Key, _), del_assoc(Key, Tree, Value, Rest).
del_max_assoc(Tree, Key, Value, Rest) :- max_assoc(Tree, Key, _), del_assoc(Key, Tree, Value, Rest).

map_assoc(G, Tree) :- assoc_to_values(Tree, Values), maplist(G, Values).
map_assoc(G, Tree, Mapped) :- '$assoc'(Tree), '$map_tree'(Tree, G, Mapped).
'$map_tree'(t, _, t).
'$map_tree'(t(K, V, Balance, L, R), G, t(K, W, Balance, L1, R1)) :-
    '$map_tree'(L, G, L1), call(G, V, W), '$map_tree'(R, G, R1).

% A pairing heap: heap(Root, Size), where a root is nil or t(Key, Priority, Roots).
empty_heap(heap(nil, 0)).
heap_size(heap(_, Size), Size).
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

add_to_heap(Heap, Priority, Key, Larger) :-
    merge_heaps(Heap, heap(t(Key, Priority, []), 1), Larger).

merge_heaps(heap(A, N), heap(B, M), heap(Root, Size)) :- '$meld'(A, B, Root), Size is N + M.

get_from_heap(heap(t(Key, Priority, Roots), Size), Priority, Key, heap(Root, Smaller)) :-
    '$meld_all'(Roots, Root), Smaller is Size - 1.

'$meld'(A, B, Root) :-
    (   A = t(J, P, As), B = t(K, Q, Bs)
    ->  ( P @< Q -> Root = t(J, P, [B|As]) ; Root = t(K, Q, [A|Bs]) )
    ;   A == nil -> Root = B
    ;   Root = A
    ).
'$meld_all'([], nil).
'$meld_all'([A|Roots], Root) :-
    (   Roots = [B|More]
    ->  '$meld'(A, B, Pair), '$meld_all'(More, Rest), '$meld'(Pair, Rest, Root)
    ;   Root = A
    ).

list_to_heap(Pairs, Heap) :- must_be(list, Pairs), '$add_all'(Pairs, heap(nil, 0), Heap).
'$add_all'([], Heap, Heap).
'$add_all'([Priority-Key|Pairs], Before, After) :-
    add_to_heap(Before, Priority, Key, Heap), '$add_all'(Pairs, Heap, After).

heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, P, K, Rest)
    ->  Pairs = [P-K|More], heap_to_list(Rest, More)
    ;   Pairs = []
    ).

option(Option, Options) :- '$option'(Option, Options, Value), arg(1, Option, Value).
option(Option, Options, Default) :-
    ( '$option'(Option, Options, Value) -> arg(1, Option, Value) ; arg(1, Option, Default) ).
'$option'(Option, Options, Value) :-
    functor(Option, Name, 1), General =.. [Name, Value],
    ( memberchk(General, Options) -> true ; memberchk(Name = Value, Options) ).
