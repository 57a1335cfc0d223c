//! `run`, `query`, `plan`, `check` and `test`: their output, their messages and their statuses.

use std::io::Read;
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::Value;

use crate::desk::{self, Desk, HOUSE};

const CHATTER: &str = "npc a steps while(true, [now(T), print(T), nl]).";

#[test]
fn every_command_has_help_with_examples() {
    for command in ["", "run", "play", "query", "plan", "check", "test", "repl"] {
        let ran = Desk::with("").npc(&format!("{command} --help"));
        assert!(ran.ends(0, &[]).out.contains(&format!("Examples:\n  npc {command}")), "{command}");
    }
}

#[test]
fn wrong_usage_has_status_2() {
    let desk = Desk::with(HOUSE);
    desk.npc("run").ends(2, &["FILE"]);
    desk.npc("run a.npc --ticks -1").ends(2, &["whole number"]);
    desk.npc("run a.npc --budget 0").ends(2, &["at least 1"]);
    desk.npc("rnu a.npc").ends(2, &["did you mean `npc run`?"]);
    desk.npc("plan a.npc --npc Jim --goal true").ends(2, &["write jim"]);
}

#[test]
fn a_run_ends_when_nothing_more_can_happen() {
    let expected = "1: take(jim,key)\n2: move(jim,study)\nJim walks to the study.\n\
                    3: unlock(jim,desk)\nJim unlocks the desk.\n";
    Desk::with(HOUSE).npc("run a.npc --actions").prints(expected);
}

#[test]
fn only_the_default_end_gets_a_note() {
    let desk = Desk::with(CHATTER);
    assert_eq!(
        desk.npc("run a.npc").ends(0, &["1,000 ticks", "--ticks"]).out.lines().count(),
        1000
    );
    desk.npc("run a.npc --ticks 2").prints("1\n2\n");
    desk.npc("run a.npc --ticks 0").prints("");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let desk = Desk::with(CHATTER);
    let mut command = desk.command("run a.npc --ticks none");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn the_seed_decides_the_run() {
    let desk = Desk::with("npc a steps random_between(1, 1000000, X), print(X).");
    let output = |seed| desk.npc(&format!("run a.npc --seed {seed}")).out;
    assert_eq!(output(1), output(1));
    assert_ne!(output(1), output(2));
}

#[test]
fn halt_sets_the_status() {
    Desk::with("npc a steps halt(3).").npc("run a.npc").ends(3, &[]);
    Desk::with(":- print(a), halt.").npc("run a.npc").prints("a");
    Desk::with("").npc("query -g halt(256)").ends(255, &[]);
}

#[test]
fn the_trace_shows_goals_plans_interruptions_and_failures() {
    let script = format!("{HOUSE}npc cat steps notify(jim, noise), do(move(cat, hall)).");
    assert_snapshot!(Desk::with(script).screen("run a.npc --trace", ""));
}

#[test]
fn common_mistakes_are_drawn_beside_their_source() {
    let mut screens = String::new();
    for script in [
        "at(jim, hall)\nat(key, hall).",
        "\rawake :- rested\r\r\r    fed.",
        "locked(desk).\nnpc jim steps lockd(desk).",
        "action wave(_).\nnpc jim steps wave(jim).",
        "npc jim steps sleep(soon).",
    ] {
        let ran = Desk::with(script).npc("run a.npc");
        screens += &ran.ends(1, &["Help:"]).err;
    }
    assert_snapshot!(screens);
}

#[test]
fn a_repeated_error_is_shown_once_with_a_count() {
    let desk = Desk::with("npc a(N) when between(1, 30, N) steps X is N // 0, print(X).");
    assert_eq!(desk.npc("run a.npc").ends(1, &["30 times"]).err.matches("error[").count(), 1);
}

#[test]
fn notes_on_failed_queues_are_bounded() {
    let ran = Desk::with("npc a(N) when between(1, 500, N) steps N < 0.").npc("run a.npc");
    assert!(ran.ends(0, &["a(1) gave up", "480 more queues"]).err.lines().count() < 100);
}

#[test]
fn the_count_of_failed_queues_is_the_same_at_every_level_of_detail() {
    let desk = Desk::with("npc a(N) when between(1, 25, N).  goal sulk steps 1 < 0.");
    let traced = desk.npc("run a.npc --ticks 100 --trace");
    assert_eq!(traced.err.matches("goal failed").count(), 500);
    for ran in [
        desk.npc("run a.npc --ticks 100"),
        desk.npc("run a.npc --ticks 100 --actions"),
        desk.npc("run a.npc --ticks 100 --events log"),
        desk.typing("repl a.npc", ":tick 100"),
    ] {
        ran.ends(0, &["note: 480 more queues ended in failure"]);
        assert_eq!(ran.err.matches("gave up sulk").count(), 20);
    }
}

#[test]
fn a_message_about_a_huge_line_is_short_and_has_its_true_place() {
    let list = "é,".repeat(20_000);
    let script = format!("{}a([{list} b c,{list}z]).", "\n".repeat(1_200));
    let ran = Desk::with(script).npc("check a.npc");
    assert!(
        ran.ends(1, &["a.npc:1201:4000", "1201 │ …", " b c,"]).err.len() < 2_000,
        "{}",
        ran.err
    );
}

#[test]
fn source_text_cannot_command_the_terminal() {
    let ran = Desk::with("a('\x1b[2J' b).").npc("check a.npc");
    assert!(!ran.ends(1, &["a.npc:1"]).err.contains('\x1b'));
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let desk = Desk::with("a(.");
    let mut command = desk.command("check a.npc");
    assert!(desk::run(command.env("CLICOLOR_FORCE", "1"), b"").err.contains('\x1b'));
    assert!(!desk::run(command.env("NO_COLOR", "1"), b"").err.contains('\x1b'));
}

#[test]
fn a_query_prints_the_bindings_of_its_first_answer() {
    let desk = Desk::with(HOUSE);
    desk.npc("query a.npc -g exit(From,To)").prints("From = hall,\nTo = study\n");
    desk.npc("query a.npc -g locked(_).").prints("");
    desk.npc("query -g print(a),X='A'").prints("a\nX = 'A'\n");
    assert_eq!(desk.npc("query a.npc -g locked(door)").ends(1, &["failed"]).out, "");
    assert_eq!(desk.npc("query -g print(a),throw(oops)").ends(1, &["oops"]).out, "a");
}

#[test]
fn each_limit_names_the_flag_that_raises_it() {
    let desk = Desk::with("");
    desk.write("b.npc", ":- include('c.npc').");
    desk.write("c.npc", "c.");
    for (flag, low, script) in [
        ("source", 10, "a_fact_that_is_long."),
        ("nesting", 2, "a(b(c(d)))."),
        ("includes", 1, ":- include('b.npc')."),
        ("work", 50, "npc a steps forall(between(1, 1000, N), N > 0)."),
        ("directive-work", 50, ":- forall(between(1, 1000, N), N > 0)."),
        ("memory", 100_000, "npc a steps numlist(1, 50000, L), L = [_|_]."),
        ("text", 20, "npc a steps atom_concat(abcdefghijklm, nopqrstuvwxyz, _)."),
        ("facts", 20, "npc a steps forall(between(1, 50, N), assert(n(N)))."),
        (
            "atoms",
            3_000,
            "npc a steps forall(between(1, 5000, N), (atom_concat(n, N, A), assert(n(A)))).",
        ),
        ("world", 200_000, "npc a steps forall(between(1, 30000, N), assert(n(N, N)))."),
        ("npcs", 3, "npc a(N) when between(1, 5, N)."),
        ("queues", 3, "npc a(N) when between(1, 5, N) steps sleep(1)."),
        (
            "events",
            3,
            "reaction r on e(_) steps []. npc a steps forall(between(1, 5, N), notify(a, e(N))).",
        ),
        ("output", 3, "npc a steps print(hello)."),
    ] {
        desk.write("a.npc", script);
        desk.npc(&format!("run a.npc --max-{flag} {low}")).ends(1, &[&format!("--max-{flag}")]);
        desk.npc(&format!("run a.npc --max-{flag} 1G")).ends(0, &[]);
    }
}

#[test]
fn a_plan_is_printed_with_its_cost_or_explained() {
    let desk = Desk::with(HOUSE);
    let plan = |options| desk.npc(&format!("plan a.npc --npc jim --goal {options}"));
    plan("not(locked(desk))").prints("take(jim,key)\nmove(jim,study)\nunlock(jim,desk)\ncost: 3\n");
    plan("at(jim,hall).").prints("cost: 0\n");
    assert_eq!(plan("not(locked(desk)) --protect at(key,_)").ends(1, &["protected"]).out, "");
    plan("not(locked(desk)) --max-states 1").ends(1, &["--max-states"]);
    plan("at(jim,").ends(1, &["error["]);
}

#[test]
fn a_budget_delays_a_plan_but_does_not_change_it() {
    let desk = Desk::with(HOUSE);
    assert_eq!(desk.npc("run a.npc --budget 5").out, desk.npc("run a.npc").out);
    assert_ne!(desk.npc("run a.npc --budget 5 --actions").out, desk.npc("run a.npc --actions").out);
}

#[test]
fn a_budget_that_keeps_everyone_from_moving_gets_one_note() {
    let script = "count(0).  npc ann steps achieve([count(N), N * N =:= 2]).
        action up(_) needs count(N), M is N + 1 causes not(count(N)), count(M).";
    let run = Desk::with(script).npc("run a.npc --budget 100 --ticks 90");
    let run = run.ends(0, &["at tick 30", "the search of ann", "--budget"]);
    assert_eq!(run.err.matches("note:").count(), 1);
    let busy =
        Desk::with(format!("{script} action hum(_). npc bob steps while(true, do(hum(bob)))."));
    assert_eq!(busy.npc("run a.npc --budget 100 --ticks 90").err, "");
}

#[test]
fn plan_takes_a_good_plan_with_quick() {
    let lawn = include_str!("../../benches/games/workloads/designs/lawn.npc");
    let desk = Desk::with(lawn.replace(":- planning(quick).", "").replace("(1-1)", "(1-2)"));
    let plan = "plan a.npc --npc goat --goal forall(tile(T),mown(T)) --quick";
    assert!(desk.npc(plan).ends(0, &["not proven the cheapest"]).out.contains("mow(goat,5-5)"));
}

#[test]
fn stats_name_npcs_goals_and_predicates() {
    Desk::with(HOUSE)
        .npc("run a.npc --stats")
        .ends(0, &["%  jim", "%  work", "%  goal(work)", "%  locked/1"]);
}

#[test]
fn check_runs_nothing_and_may_deny_warnings() {
    let desk = Desk::with(":- print(hello).\né(Once).\nb :- é(1), missing.");
    assert_eq!(desk.npc("check a.npc").ends(0, &["found 2 warnings"]).out, "");
    desk.npc("check a.npc --deny-warnings --format short").ends(1, &["a.npc:2:3: warning["]);
    let json = |arguments| serde_json::from_str::<Value>(&desk.npc(arguments).out).unwrap();
    assert_snapshot!(format!("{:#}", json("check a.npc --format json")));
    assert_eq!(json("check none.npc --format json")[0]["code"], "cannot-read");
    Desk::with(HOUSE).npc("check a.npc --deny-warnings --format json").prints("[]\n");
}

const TESTS: &str = "\
test \"Jim unlocks the desk\" steps retract(at(ghost, _)), wait(not(locked(desk))).
test \"each world is fresh\" steps locked(desk), at(ghost, study).
test \"Jim stays in the hall\" steps sleep(2), at(jim, hall).
test \"the key comes back\" steps sleep(1), wait(at(key, hall)).
test \"sums are right\" steps X is foo + 1, X > 0.
";

#[test]
fn a_failed_test_shows_its_step_its_reason_and_the_last_ticks() {
    let desk = Desk::with(HOUSE);
    desk.write("tests.npc", TESTS);
    assert_snapshot!(desk.screen("test a.npc tests.npc", ""));
    desk.npc("test a.npc tests.npc").ends(1, &[]);
}

#[test]
fn a_failed_test_in_a_crowd_shows_what_concerns_it() {
    let script = "lit(lamp).  action hum(_).  action snuff(_) causes not(lit(lamp)).
        npc bee(N) when between(1, 30, N) steps while(true, do(hum(bee(N)))).
        npc thief steps do(snuff(thief)).
        test \"light\" steps sleep(20), lit(lamp).";
    let ran = Desk::with(script).npc("test a.npc");
    ran.ends(1, &["[1 thief] done snuff(thief)", "facts -lit(lamp)", "--trace shows them all"]);
    assert!(!ran.err.contains("hum("), "{}", ran.err);
}

#[test]
fn tests_can_be_chosen_by_name() {
    let desk = Desk::with(format!("{HOUSE}{TESTS}"));
    let ran = desk.npc("test a.npc --filter jim~UNLOCKS");
    assert_eq!(
        ran.ends(0, &[]).out,
        "ok   Jim unlocks the desk\n1 passed, 0 failed, 4 filtered out\n"
    );
    desk.npc("test a.npc --filter unlcks").ends(1, &["did you mean \"unlocks\"?"]);
    Desk::with(HOUSE).npc("test a.npc").ends(1, &["no tests"]);
}

#[test]
fn a_test_has_a_thousand_ticks() {
    let desk =
        Desk::with("test \"quick\" steps wait(now(1000)).\ntest \"slow\" steps wait(now(1001)).");
    let ran = desk.npc("test a.npc");
    assert!(ran.ends(1, &["within 1,000 ticks"]).out.starts_with("ok   quick\nFAIL slow\n"));
}

#[test]
fn a_script_with_no_player_or_no_test_is_told_what_to_add() {
    let screen = |command| Desk::with("npc jim.").screen(command, "");
    assert_snapshot!(screen("play a.npc") + &screen("test a.npc"));
}
