//! Each limit, on both sides of it.

#[path = "../common/mod.rs"]
mod common;

use common::{render, run_ticks, transcript};
use npc::{Limits, World};

/// Each `partN` includes the next, up to `part3`.
fn part(name: &str) -> std::io::Result<Vec<u8>> {
    let number: u32 = name.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
    Ok(if number < 3 { format!(":- include('part{}.npc').", number + 1).into() } else { vec![] })
}

/// All that a script prints and reports, from loading to its twentieth tick.
fn outcome(script: &str, limits: Limits) -> String {
    match World::builder().source("test.npc", script).loader(part).limits(limits).build() {
        Ok(mut world) => transcript(&run_ticks(&mut world, 20)),
        Err(errors) => render(&errors),
    }
}

/// The script prints `ok` under the `roomy` value. Under the `tight` one it is stopped, by an
/// error that names the limit's value, its field and its flag.
macro_rules! both_sides {
    ($($field:ident, $flag:literal, $tight:expr, $roomy:expr, $script:expr;)*) => {$(
        #[test]
        fn $field() {
            let mut limits = Limits::default();
            limits.$field = $roomy;
            assert_eq!(outcome($script, limits.clone()).trim_start_matches('.'), "ok");
            limits.$field = $tight;
            let stopped = outcome($script, limits);
            for wanted in [&format!(" {} ", $tight), stringify!($field), $flag] {
                assert!(stopped.contains(wanted), "no {wanted:?} in:\n{stopped}");
            }
            assert!(!stopped.ends_with("ok"), "{stopped}");
        }
    )*};
}

both_sides! {
    source_bytes, "--max-source", 12, 13, ":- print(ok).";
    nesting, "--max-nesting", 3, 4, "a([f([x])]). :- print(ok).";
    include_depth, "--max-includes", 2, 4, ":- include('part1.npc'). :- print(ok).";
    turn_work, "--max-work", 500, 5_000, "npc a steps forall(between(1, 900, _), true), print(ok).";
    directive_work, "--max-directive-work", 500, 5_000,
        ":- forall(between(1, 900, _), true), print(ok).";
    memory_bytes, "--max-memory", 100_000, 400_000, ":- length(_, 10000), print(ok).";
    text_bytes, "--max-text", 19, 20, ":- atom_concat(abcdefghij, klmnopqrst, _), print(ok).";
    facts, "--max-facts", 4, 5, "n(0). :- forall(between(1, 4, N), assertz(n(N))), print(ok).";
    atoms, "--max-atoms", 1_000, 4_000,
        ":- forall(between(1, 2000, N), (atom_concat(a, N, A), assertz(n(A)))), print(ok).";
    world_bytes, "--max-world", 1_000_000, 9_000_000,
        ":- numlist(1, 1000, L), forall(between(1, 200, N), assertz(n([N|L]))), print(ok).";
    npcs, "--max-npcs", 2, 3, "npc a steps spawn(b, sleep(9)), spawn(c, sleep(9)), print(ok).";
    buffered_events, "--max-events", 2, 3,
        "npc a steps notify(b, 1), notify(b, 2), notify(b, 3), print(ok).  npc b.";
    output_bytes, "--max-output", 5, 6, "npc a steps print('....'), print(ok).";
}

#[test]
fn queues() {
    let script = "reaction r(N) for b on N steps sleep(9).
                  npc a steps notify(b, 1), notify(b, 2), notify(b, 3), sleep(9).  npc b.";
    let mut limits = Limits::default();
    limits.queues = 5;
    assert_eq!(outcome(script, limits.clone()), "");
    limits.queues = 3;
    assert!(outcome(script, limits).contains("--max-queues"));
}

#[test]
fn search_states() {
    let script = "n(0).  action up(_) needs n(N), M is N + 1 causes not(n(N)), n(M).
                  npc a steps achieve(n(15)), print(ok).";
    let mut limits = Limits::default();
    limits.search_states = 20;
    assert_eq!(outcome(script, limits.clone()), "ok");
    limits.search_states = 10;
    let mut world = World::builder().source("test.npc", script).limits(limits).build().unwrap();
    let events = format!("{:?}", run_ticks(&mut world, 20));
    assert!(events.contains("--max-states"), "{events}");
}

#[test]
fn catch_does_not_get_round_the_work_limit_and_others_go_on() {
    let mut limits = Limits::default();
    limits.turn_work = 10_000;
    let script =
        "spin :- catch(spin, _, spin).  npc a steps spin.  npc b steps sleep(1), print(ok).";
    let printed = outcome(script, limits);
    assert!(printed.contains("turn_work") && printed.ends_with("ok"), "{printed}");
}

#[test]
fn choices_with_no_call_between_them_count_as_work() {
    let mut limits = Limits::default();
    limits.directive_work = 10_000;
    let script = format!(":- {} fail.", "(true ; true), ".repeat(60));
    assert!(outcome(&script, limits).contains("directive_work"));
}

#[test]
fn a_text_that_is_too_long_or_is_thrown_away_counts_as_work() {
    let mut limits = Limits::default();
    (limits.directive_work, limits.text_bytes) = (50_000, 100_000);
    let name = "a".repeat(64_000);
    for template in ["{A}{A}", "{A:short}"] {
        let script = format!(
            "called(_, short, x).
             :- forall(between(1, 100, _), catch(text(\"{template}\", [{name}], _), _, true))."
        );
        assert!(outcome(&script, limits.clone()).contains("directive_work"), "{template}");
    }
}

#[test]
fn a_look_up_of_too_many_arguments_is_an_error_though_the_script_names_it() {
    let wide = format!("wide({})", ["0"; 300].join(", "));
    let mut world = common::load(&format!("never :- {wide}."));
    let fact = common::term(&wide);
    assert_eq!(world.remove(&fact).unwrap_err().code(), "out-of-range");
    assert_eq!(world.replace(&fact, &fact).unwrap_err().code(), "out-of-range");
}

#[test]
fn effects_past_a_limit_do_not_land_in_part() {
    let mut limits = Limits::default();
    limits.facts = 2;
    let script = "egg.  action hatch(_) causes not(egg), chick(1), chick(2), chick(3).
                  npc hen steps do(hatch(hen)).
                  npc farmer steps egg, not(chick(_)), print(ok).";
    let printed = outcome(script, limits);
    assert!(printed.contains("--max-facts") && printed.ends_with("ok"), "{printed}");
}
