//! Indexes and the logical update view.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{answers, load};

#[test]
fn a_look_up_by_any_argument_takes_work_that_the_table_size_does_not_change() {
    let work = |facts: u32| {
        let mut world = load(&format!(
            ":- forall(between(1, {facts}, N), (R is N // 2, assertz(at(guest(N), room(R), day))))."
        ));
        let before = world.work();
        let goal =
            "findall(W, at(W, room(7), day), L), retract(at(guest(14), _, _)), at(X, room(7), _)";
        assert_eq!(answers(&mut world, goal).len(), 1);
        world.work() - before
    };
    assert_eq!(work(100), work(20_000));
}

#[test]
fn a_running_goal_sees_the_facts_that_it_began_with() {
    let mut world = load("n(1). n(2). n(3).");
    let goal = "findall(X, (n(X), ignore(retract(n(3))), Y is X + 10, assertz(n(Y))), _A),
                findall(X, n(X), _B), Seen = _A - _B";
    let seen = world.query_text(goal).unwrap().next().unwrap().unwrap();
    assert_eq!(seen.get("Seen").unwrap().to_string(), "[1,2,3]-[1,2,11,12,13]");
}

/// Rows, some with variables, come and go while a list stands in for the table.
#[test]
fn indexed_look_ups_agree_with_a_list() {
    const VALUES: [&str; 7] = ["_", "a", "b", "1", "1.0", "f(a)", "f(b)"];
    for seed in 0..12 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut world = load(":- dynamic row/4.");
        let mut model: Vec<([usize; 3], usize)> = Vec::new();
        for id in 0..250 {
            let is_adding = random.random_ratio(3, 5);
            let free = if !is_adding {
                2
            } else if seed % 2 == 0 {
                10
            } else {
                1_000_000
            };
            let key = [0; 3].map(|_| match random.random_ratio(1, free) {
                true => 0,
                false => random.random_range(1..VALUES.len()),
            });
            let args = key.map(|value| VALUES[value]).join(",");
            let matches =
                |row: &[usize; 3]| row.iter().zip(key).all(|(a, b)| *a == b || a * b == 0);
            if is_adding {
                let (verb, at) =
                    if id % 3 == 0 { ("asserta", 0) } else { ("assertz", model.len()) };
                answers(&mut world, &format!("{verb}(row({args},{id}))"));
                model.insert(at, (key, id));
                continue;
            }
            let found = model.iter().filter(|row| matches(&row.0));
            let found: Vec<String> = found.map(|row| format!("Id = {}", row.1)).collect();
            assert_eq!(answers(&mut world, &format!("row({args},Id)")), found, "seed {seed}");
            if let Some(first) = model.iter().position(|row| matches(&row.0)) {
                let goal = format!("row(_,_,_,_), retract(row({args},Id)), !");
                assert_eq!(answers(&mut world, &goal), [format!("Id = {}", model.remove(first).1)]);
            }
        }
    }
}
