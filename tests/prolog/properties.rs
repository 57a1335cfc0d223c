//! Seeded checks of the native data structures against plain models.

use std::collections::{BTreeMap, BTreeSet};

use npc::{Term, World};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{answers, load};

const TREES: &str = "
    change(put(K, V), Before, After) :- put_assoc(K, Before, V, After), depth(After, _).
    change(del(K), Before, After) :-
        ( del_assoc(K, Before, _, After) -> depth(After, _) ; After = Before ).

    depth(t, 0).
    depth(t(_, _, Balance, Left, Right), Depth) :-
        depth(Left, L), depth(Right, R), Lean is R - L,
        memberchk(Lean-Balance, [-1 - (<), 0 - (-), 1 - (>)]),
        Depth is max(L, R) + 1.

    ends_as(Changes, Pairs) :- foldl(change, Changes, t, Tree), assoc_to_list(Tree, Pairs).
";

fn pairs(pairs: impl IntoIterator<Item = (i64, i64)>) -> Term {
    Term::list(
        pairs.into_iter().map(|(key, value)| Term::compound("-", [key.into(), value.into()])),
    )
}

fn assert_holds<const N: usize>(world: &mut World, name: &str, args: [Term; N]) {
    let goal = Term::compound(name, args);
    assert!(world.holds(&goal).unwrap(), "{goal}");
}

#[test]
fn association_lists_stay_balanced() {
    let (mut world, mut random) = (load(TREES), Xoshiro256PlusPlus::seed_from_u64(1));
    for _ in 0..20 {
        let mut model = BTreeMap::new();
        let changes = Term::list((0..200).map(|step: i64| {
            let key: i64 = random.random_range(0..60);
            if random.random_bool(if step < 100 { 0.8 } else { 0.3 }) {
                model.insert(key, step);
                Term::compound("put", [key.into(), step.into()])
            } else {
                model.remove(&key);
                Term::compound("del", [key.into()])
            }
        }));
        assert_holds(&mut world, "ends_as", [changes, pairs(model)]);
    }
}

#[test]
fn sorts_are_stable_and_sets_combine() {
    let (mut world, mut random) = (load(""), Xoshiro256PlusPlus::seed_from_u64(2));
    for length in 0..70 {
        let mut keys = || (0..length).map(|_| random.random_range(0..40)).collect::<Vec<i64>>();
        let mut entries: Vec<(i64, i64)> = keys().into_iter().zip(0..).collect();
        let given = pairs(entries.clone());
        entries.sort_by_key(|entry| entry.0);
        assert_holds(&mut world, "keysort", [given, pairs(entries)]);

        let (a, b) = (BTreeSet::from_iter(keys()), BTreeSet::from_iter(keys()));
        let list = |set: &BTreeSet<i64>| Term::list(set.iter().map(|item| Term::Int(*item)));
        let results = [
            ("ord_union", &a | &b),
            ("ord_intersection", &a & &b),
            ("ord_subtract", &a - &b),
            ("ord_symdiff", &a ^ &b),
        ];
        for (name, result) in results {
            assert_holds(&mut world, name, [list(&a), list(&b), list(&result)]);
        }
    }
}

#[test]
fn draws_are_even_and_follow_the_seed() {
    let goal = "findall(_X, (between(1, 6000, _), random_between(1, 6, _X)), _Xs), msort(_Xs, _S), \
                clumped(_S, _C), pairs_values(_C, Counts), length(Counts, 6), \
                forall(member(_N, Counts), between(880, 1120, _N))";
    let counts = |seed| answers(&mut World::builder().seed(seed).build().unwrap(), goal);
    assert_eq!(counts(1).len(), 1);
    assert_eq!(counts(1), counts(1));
    assert_ne!(counts(1), counts(2));
}
