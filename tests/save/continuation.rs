//! A run that is saved and restored goes on exactly as one that never stopped.

use std::fs;
use std::path::Path;

use npc::{Game, Term, Ticket, World};

use crate::common::{actions, answers, files, load, term};
use crate::{facts, restored, ticks};

fn build(path: &Path, seed: u64) -> World {
    let builder = World::builder().file(path.to_str().unwrap()).loader(|path| fs::read(path));
    let mut world = builder.seed(seed).build().unwrap();
    world.take_events();
    world
}

/// After every tick the run moves to a newly built world, which knows only what the save holds.
fn relay(path: &Path, length: i64) {
    let (mut steady, mut relayed) = (build(path, 7), build(path, 7));
    for tick in 0..length {
        let save = relayed.save().unwrap();
        relayed = build(path, 7);
        assert!(relayed.restore(&save).unwrap().is_empty());
        assert_eq!(
            ticks(&mut relayed, 1),
            ticks(&mut steady, 1),
            "{} after tick {tick}",
            path.display()
        );
    }
    assert_eq!(facts(&mut relayed), facts(&mut steady), "{}", path.display());
}

#[test]
fn every_scenario_continues_from_every_tick() {
    for path in files("tests/scenarios", "npc").iter().chain(&files("tests/save/samples", "npc")) {
        relay(path, 20);
    }
}

#[test]
fn every_example_continues_from_every_tick() {
    files("examples", "npc").iter().for_each(|path| relay(path, 40));
}

#[test]
fn a_world_goes_back_to_any_of_its_own_saves() {
    for path in files("tests/scenarios", "npc").iter().chain(&files("tests/save/samples", "npc")) {
        let mut world = build(path, 1);
        let history: Vec<_> =
            (0..14).map(|_| (world.save().unwrap(), ticks(&mut world, 1))).collect();
        for (tick, (save, _)) in history.iter().enumerate().rev() {
            world.restore(save).unwrap();
            let rest: Vec<String> =
                history[tick..].iter().flat_map(|(_, events)| events.clone()).collect();
            assert_eq!(
                ticks(&mut world, 14 - tick as i64),
                rest,
                "{} from tick {tick}",
                path.display()
            );
        }
    }
}

#[test]
fn the_seed_of_the_new_world_does_not_matter() {
    let script = ":- random_between(1, 1000000, N), assertz(dealt(N)).
                  npc dice steps while(true, [random_between(1, 1000000, N), print(N)]).";
    let build = |seed| World::builder().source("dice.npc", script).seed(seed).build().unwrap();
    let (mut first, mut second) = (build(1), build(2));
    ticks(&mut first, 3);
    second.restore(&first.save().unwrap()).unwrap();
    assert_eq!(
        (facts(&mut second), ticks(&mut second, 3)),
        (facts(&mut first), ticks(&mut first, 3))
    );
}

#[test]
fn order_duplicates_rules_operators_and_odd_values_are_kept() {
    let script = "n(1).  n(2).  n(1).  :- dynamic r/1.  r(X) :- n(X).  :- op(200, xfy, old).";
    let mut world = load(script);
    let changes = r#"asserta(n(0)), retract(n(1)), assertz(n(2)), asserta((r(X) :- X = first)),
        assertz((made(Y, Y, _) :- n(Y), !)), assertz(open(_, f(Z, Z))), assertz(gone), retract(gone),
        op(700, xfx, likes), op(0, xfy, old), set_prolog_flag(double_quotes, codes), nb_setval(key, 5),
        I is inf, assertz(odd([I, -0.0, 1.0, 1.0e-300, 9223372036854775807, "a\"\n", 'é\x0\', [], '', {a}]))"#;
    assert_eq!(answers(&mut world, changes).len(), 2);
    let mut other = restored(script, &world.save().unwrap());
    for goal in [
        "n(X)",
        "r(X)",
        "made(A, B, _)",
        "open(1, f(2, X))",
        "gone",
        "odd(X)",
        "X = (a likes \"b\")",
        "current_op(P, _, old)",
        "nb_getval(key, X)",
    ] {
        assert_eq!(answers(&mut other, goal), answers(&mut world, goal), "{goal}");
    }
}

#[test]
fn loading_prints_nothing_again_and_the_scripts_are_not_in_the_save() {
    let script = ":- print(hello).  secret_rule(X) :- X = 1.  action secret_action(_).";
    let save = load(script).save().unwrap();
    assert!(!save.contains("secret"));
    assert!(restored(script, &save).take_events().is_empty());
}

#[test]
fn a_ticket_is_still_good_after_a_restore() {
    struct Tickets(Vec<Ticket>);
    impl Game for Tickets {
        fn start(&mut self, ticket: Ticket, _: &Term) {
            self.0.push(ticket);
        }
    }
    let script = ":- host_action(walk/1).  action walk(W) causes there(W).  npc a steps do(walk(a)), do(walk(a)).";
    let (mut world, mut game) = (load(script), Tickets(Vec::new()));
    world.tick(&mut game, None);
    let mut world = restored(script, &world.save().unwrap());
    assert!(actions(&world.tick(&mut game, None)).is_empty());
    assert!(world.finish(game.0[0], true));
    assert_eq!(actions(&world.tick(&mut game, None)), ["3: walk(a)"]);
    world.tick(&mut game, None);
    assert!(game.0.len() == 2 && game.0[0] != game.0[1]);
}

#[test]
fn a_paused_search_starts_again() {
    let script = "n(0).  action up(_) needs n(N), N < 40, M is N + 1 causes not(n(N)), n(M).
                  npc a steps achieve(n(40)).";
    let mut world = load(script);
    assert!(actions(&world.tick(&mut (), Some(5))).is_empty());
    let mut world = restored(script, &world.save().unwrap());
    ticks(&mut world, 40);
    assert!(world.holds(&term("n(40)")).unwrap());
}

#[test]
fn terms_a_million_deep_need_no_stack() {
    let round_trip = || {
        let deep = (0..1_000_000).fold(Term::atom("core"), |inner, _| Term::compound("s", [inner]));
        let (fact, mut world) = (Term::compound("deep", [deep]), load(""));
        world.add(&fact).unwrap();
        assert!(restored("", &world.save().unwrap()).facts().unwrap() == [fact]);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(round_trip).unwrap().join().unwrap();
}

#[test]
#[cfg(feature = "cli")]
fn a_run_continues_in_a_new_process() {
    let folder = tempfile::tempdir().unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/save/samples/market.npc");
    let run = |options: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_npc"));
        command.current_dir(folder.path()).arg("run").arg(&script).arg("--actions");
        let output = command.args(options.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let first = run("--seed 3 --ticks 2 --save a.json");
    let rest: String = (0..11).map(|_| run("--ticks 2 --load a.json --save a.json")).collect();
    assert_eq!(first + &rest, run("--seed 3 --ticks 24"));
}

#[test]
fn facts_that_look_like_rules_survive_a_save() {
    for script in [
        "action mark(_) causes (a :- b).  npc ann steps do(mark(ann)).",
        "npc ann steps assertz(((a :- b) :- true)).",
        "(a :- b) :- true.  (c :- d) :- true.  npc ann steps retractall((c :- _)).",
    ] {
        let mut world = load(script);
        ticks(&mut world, 2);
        let save = world.save().unwrap();
        for scripts in [script, &format!("{script}  edited.")] {
            let mut later = restored(scripts, &save);
            assert_eq!(answers(&mut later, "call((:-), X, Y)"), ["X = a, Y = b"], "{scripts}");
        }
    }
}
