//! What an inspector records and answers, and that the run cannot tell it is there.

use npc::tools::Inspector;
use npc::{Detail, Event, Limits, World};
use serde_json::{Value, json};

use crate::common::{self, load, term};
use crate::page::Page;

const GOAL: i64 = 0;
const ACTION: i64 = 1;
const FAILURE: i64 = 4;
const HANDLED: i64 = 7;

const YARD: &str = r#"at(ann, gate).  at(bob, gate).  :- dynamic(fire/0).
quantity coins(_Who) starts 5.
action walk(Who, To) causes not(at(Who, _)), at(Who, To) takes 2 says "{Who} is at the {To}.".
action earn(Who) causes coins(Who) += 1.
goal work for Who when coins(Who) < 7 score 10 - coins(Who) steps do(walk(Who, mill)), do(earn(Who)).
goal flee for ann when fire priority 9 wants at(ann, well).
goal stand for ann priority 0.5 wants at(ann, _).
npc ann.  npc bob.
"#;

fn yard(inspector: impl FnOnce(Inspector) -> Inspector) -> (World, Page) {
    let mut world = load(YARD);
    world.set_detail(Detail::Output);
    let page = Page::open(inspector(Inspector::new("The yard")), &mut world);
    (world, page)
}

fn watch(npc: &str) -> Value {
    json!({ "ask": "watch", "npc": npc })
}

fn error(answer: Value) -> String {
    answer["error"].as_str().unwrap_or_else(|| panic!("{answer} is no error")).to_owned()
}

#[test]
fn a_run_is_the_same_with_an_inspector_that_looks_at_everything() {
    let settings = [(Detail::Output, None), (Detail::Actions, Some(400)), (Detail::Trace, None)];
    let scripts =
        common::files("tests/scenarios", "npc").into_iter().chain(common::files("examples", "npc"));
    let (mut compared, mut limits) = (0, Limits::default());
    (limits.turn_work, limits.search_states) = (50_000, 500);
    for (number, path) in scripts.enumerate() {
        let (detail, budget) = settings[number % 3];
        let builder = || World::builder().loader(|name| std::fs::read(name)).detail(detail);
        let build = || builder().limits(limits.clone()).file(path.to_str().unwrap()).build();
        let (Ok(mut alone), Ok(mut world)) = (build(), build()) else { continue };
        let mut page = Page::open(Inspector::new("").watch_all(number % 4 == 0), &mut world);
        let npcs: Vec<_> = world.npcs().iter().map(|npc| world.write(npc)).collect();
        for (name, _) in world.predicates().into_iter().take(number % 5) {
            page.ask(&mut world, json!({ "ask": "follow", "pattern": name, "isOn": true }));
        }
        for tick in 0..25 {
            if let Some(npc) = npcs.get(tick % npcs.len().max(1)) {
                page.ask(&mut world, json!({ "ask": "watch", "npc": npc, "isOn": tick % 7 != 6 }));
                page.ask(&mut world, json!({ "ask": "character", "npc": npc }));
            }
            let [one, other] = [&mut alone, &mut world].map(|world| {
                let mut events = Vec::new();
                let work = world.tick_into(&mut (), budget, &mut events);
                let events: Vec<_> = events.iter().map(Event::to_json).collect();
                (events, world.checksum(), budget.map(|_| work))
            });
            assert_eq!(one, other, "{} at tick {tick}", path.display());
            page.refresh(&mut world);
        }
        assert_eq!(alone.save().unwrap(), world.save().unwrap(), "{}", path.display());
        assert!(page.is_as_if_new(&mut world), "{}", path.display());
        compared += 1;
    }
    assert!(compared > 60);
}

#[test]
fn only_a_watched_npc_is_traced_and_the_story_has_everyone() {
    let (mut world, mut page) = yard(|own| own);
    page.run(&mut world, 1);
    page.set(&mut world, watch("ann"), true);
    page.run(&mut world, 3);
    page.set(&mut world, watch("ann"), false);
    page.run(&mut world, 3);
    let actions =
        ["ann walk(ann,mill) 1..3 done", "ann earn(ann) 3..4 done", "ann walk(ann,mill) 4..4"];
    assert_eq!(page.items(ACTION), actions);
    assert_eq!(
        page.origins()[1],
        "for the goal work, priority 4, chosen on tick 4 because coins(ann)<7 (line 5)"
    );
    assert_eq!(page.story()[..2], ["2 Ann is at the mill.", "2 Bob is at the mill."]);
    assert!(
        error(page.ask(&mut world, json!({ "ask": "watch", "npc": "anne", "isOn": true })))
            .contains("did you mean ann?")
    );
}

#[test]
fn a_followed_fact_has_every_change_with_its_author() {
    let (mut world, mut page) = yard(|own| own);
    for pattern in ["at(bob, _)", "coins(bob)"] {
        page.set(&mut world, json!({ "ask": "follow", "pattern": pattern }), true);
    }
    page.run(&mut world, 3);
    world.replace(&term("at(bob, _)"), &term("at(bob, pond)")).unwrap();
    page.run(&mut world, 1);
    let by_bob = ["0 +at(bob,gate) ?", "2 -at(bob,gate) bob", "2 +at(bob,mill) bob"];
    let by_game = ["3 -at(bob,mill) (the game)", "3 +at(bob,pond) (the game)"];
    assert_eq!(page.changes("at"), [&by_bob[..], &by_game].concat());
    assert_eq!(page.changes("coins"), ["3 +coins(bob,6) bob"]);
    assert_eq!(page.items(ACTION), [""; 0]);
    let unknown = page.ask(&mut world, json!({ "ask": "follow", "pattern": "att", "isOn": true }));
    assert!(error(unknown).contains("no facts such as att"));
}

#[test]
fn the_map_is_read_though_nobody_is_watched() {
    let script =
        ":- use_module(library(rooms)).  exit(hall, north, study).  person(ada).  at(ada, hall).
        npc ada steps sleep(1), achieve(at(ada, study)).";
    let mut world = load(script);
    let mut page = Page::open(Inspector::new(""), &mut world);
    page.run(&mut world, 2);
    assert_eq!(page.update["map"], "rooms");
    assert_eq!(page.changes("way"), ["1 +way(hall,north,study) ?", "1 +way(study,south,hall) ?"]);
    assert_eq!(
        page.changes("at"),
        ["1 +at(ada,hall) ?", "2 -at(ada,hall) ?", "2 +at(ada,study) ?"]
    );
}

#[test]
fn the_facts_that_a_library_keeps_to_itself_are_left_out() {
    let script = r#":- use_module(library(grid)).  :- load_map(["..."]).  grid_size(3).
        position(ant, cell(1, 1)).  npc ant steps travel(cell(3, 1))."#;
    let mut world = load(script);
    let mut page = Page::open(Inspector::new("").watch_all(true), &mut world);
    page.run(&mut world, 1);
    assert!(world.facts().unwrap().iter().any(|fact| fact.name() == Some("grid_journey")));
    assert_eq!((page.changes("grid_journey").len(), page.changes("grid_size").len()), (0, 1));
}

#[test]
fn a_character_has_its_goals_with_their_scores() {
    let (mut world, mut page) = yard(|own| own);
    page.run(&mut world, 1);
    let ann = page.ask(&mut world, json!({ "ask": "character", "npc": "ann" }));
    let goal = |own: &Value| {
        format!("{} {} {}", own["name"], own["priority"], own["appeal"]).replace('"', "")
    };
    let goals: Vec<_> = ann["goals"].as_array().unwrap().iter().map(goal).collect();
    assert_eq!(goals, ["work 5.0 running", "stand 0.5 satisfied", "flee null inapplicable"]);
    assert_eq!(ann["queues"][0]["action"], "walk(ann,mill)");
    assert_eq!(ann["why"]["place"]["line"], 3);
    let why_not = page.ask(&mut world, json!({ "ask": "whyNot", "npc": "ann", "thing": "flee" }));
    assert!(why_not.to_string().contains("fire"));
}

#[test]
fn by_default_nothing_can_be_changed() {
    let (mut world, mut page) = yard(|own| own);
    let query = |text: &str| json!({ "ask": "query", "text": text });
    let before = world.checksum();
    for text in [
        "assert(fire)",
        "retractall(at(_, _))",
        "random(_)",
        "despawn(ann)",
        "notify(ann, x)",
        "spawn(cy, [])",
        "print(x)",
        "halt",
        "op(200, xfx, zz)",
        "member(X, [1, 2]), X > 1, assert(fire)",
        "repeat, fail",
    ] {
        error(page.ask(&mut world, query(text)));
    }
    let hold = json!({ "ask": "hold", "npc": "ann", "before": "walk", "isOn": true });
    assert!(error(page.ask(&mut world, hold)).contains("may only look"));
    assert_eq!((world.checksum(), world.halted(), world.take_events().len()), (before, None, 0));
    assert_eq!(
        page.ask(&mut world, query("at(Who, gate)"))["answers"],
        json!(["Who = ann", "Who = bob"])
    );
    assert_eq!(page.ask(&mut world, query("between(1, inf, _)"))["hasMore"], true);

    let (mut world, mut page) = yard(|own| own.may_change(true));
    page.ask(&mut world, query("assert(fire)"));
    assert!(world.holds(&term("fire")).unwrap());
}

#[test]
fn a_held_npc_waits_before_an_action_while_the_others_go_on() {
    let (mut world, mut page) = yard(|own| own.may_change(true));
    page.set(&mut world, json!({ "ask": "hold", "npc": "ann", "before": "earn" }), true);
    page.run(&mut world, 8);
    assert_eq!(page.live["held"], json!([{ "npc": "ann", "before": "earn(ann)" }]));
    assert!(world.holds(&term("coins(ann) =:= 5, coins(bob) =:= 7")).unwrap() && !world.is_idle());

    // A save knows nothing of the hold.
    let mut restored = load(YARD);
    restored.restore(&world.save().unwrap()).unwrap();
    restored.tick(&mut (), None);
    assert!(restored.holds(&term("coins(ann) =:= 6")).unwrap());

    page.ask(&mut world, json!({ "ask": "release", "npc": "ann" }));
    page.run(&mut world, 8);
    assert!(world.holds(&term("coins(ann) =:= 6")).unwrap());
    assert_eq!(page.live["held"][0]["before"], "earn(ann)");
    drop(page);
    world.tick(&mut (), None);
    assert!(world.holds(&term("coins(ann) =:= 7")).unwrap());
}

#[test]
fn an_npc_that_leaves_the_world_is_held_no_longer() {
    let leavings: [fn(&mut World); 2] = [
        |world| assert!(world.despawn(&term("ann"))),
        |world| _ = world.reload(load(&YARD.replace("npc ann.", ""))).unwrap(),
    ];
    for leave in leavings {
        let (mut world, mut page) = yard(|own| own.may_change(true));
        page.set(&mut world, json!({ "ask": "hold", "npc": "ann", "before": "earn" }), true);
        page.run(&mut world, 8);
        assert_eq!(page.live["held"][0]["npc"], "ann");
        leave(&mut world);
        page.refresh(&mut world);
        assert_eq!(page.live["held"], json!([]));

        world.spawn(&term("ann"), &term("[]")).unwrap();
        page.run(&mut world, 8);
        assert_eq!(page.live["held"][0]["before"], "earn(ann)");
    }
}

#[test]
fn a_hold_before_a_goal_comes_before_its_first_step() {
    let (mut world, mut page) = yard(|own| own.may_change(true));
    let hold = |before| json!({ "ask": "hold", "npc": "ann", "before": before, "isOn": true });
    assert!(error(page.ask(&mut world, hold("flea"))).contains("did you mean flee?"));
    assert!(error(page.ask(&mut world, hold("walk(ann)"))).contains("walk(Who, To)"));
    assert!(error(page.ask(&mut world, hold("Flee"))).contains("capital letter"));
    page.ask(&mut world, hold("flee"));
    page.run(&mut world, 1);
    world.add(&term("fire")).unwrap();
    page.run(&mut world, 5);
    assert_eq!(page.items(GOAL), ["ann work 1..2 interrupted", "ann flee 2.."]);
    assert_eq!(page.items(ACTION), ["ann walk(ann,mill) 1..2 cancelled"]);
    page.set(&mut world, watch("ann"), false);
    page.run(&mut world, 2);
    assert!(world.holds(&term("at(ann, well)")).unwrap());
}

#[test]
fn the_recording_keeps_its_future_until_a_world_that_went_back_goes_on() {
    let (mut world, mut page) = yard(|own| own.watch_all(true));
    page.run(&mut world, 1);
    let early = world.snapshot();
    page.run(&mut world, 5);
    let whole = (page.items(GOAL), page.items(ACTION), page.story(), page.changes("at"));

    world.rewind(&early).unwrap();
    page.refresh(&mut world);
    assert_eq!((&page.update["now"], &page.update["last"]), (&json!(1), &json!(6)));
    assert_eq!(page.story(), whole.2);
    page.run(&mut world, 1);
    assert_eq!((&page.update["last"], page.story().len()), (&json!(2), 2));
    page.run(&mut world, 4);
    assert_eq!((page.items(GOAL), page.items(ACTION), page.story(), page.changes("at")), whole);
}

#[test]
fn it_follows_a_reload_and_starts_afresh_in_another_world() {
    let (mut world, mut page) = yard(|own| own.watch_all(true));
    page.run(&mut world, 1);
    world.reload(load(&format!("{YARD} at(cy, pond)."))).unwrap();
    page.run(&mut world, 1);
    assert_eq!(
        page.items(ACTION),
        ["ann walk(ann,mill) 1..3 done", "bob walk(bob,mill) 1..3 done"]
    );
    assert!(page.changes("at").iter().any(|line| line.ends_with("+at(cy,pond) ?")));

    let mut other = load("npc owl steps print(hoot).");
    page.refresh(&mut other);
    page.run(&mut other, 1);
    assert_eq!((page.story(), page.items(ACTION)), (vec!["1 hoot".to_owned()], vec![]));
}

#[test]
fn a_failure_that_is_handled_is_told_from_one_that_is_not() {
    let script =
        "lit.  action read(_) needs lit takes 3.  npc draught steps sleep(1), retract(lit).
        npc ann steps either(do(read(ann)), true), do(read(ann)).";
    let mut world = load(script);
    let mut page = Page::open(Inspector::new("").watch_all(true), &mut world);
    page.run(&mut world, 3);
    assert_eq!(page.items(ACTION), ["ann read(ann) 1..2 handled"]);
    assert_eq!(page.items(HANDLED), ["ann do(read(ann)) 2..3"]);
    assert_eq!(page.items(FAILURE), ["ann do(read(ann)) 2..3"]);
}

#[test]
fn a_bad_request_gets_an_error() {
    let (mut world, mut page) = yard(|own| own);
    for request in [
        "",
        "[]",
        r#"{"ask": "dance"}"#,
        r#"{"ask": "character"}"#,
        r#"{"ask": "character", "npc": "a("}"#,
    ] {
        error(serde_json::from_str(&page.inspector.answer(&mut world, &mut (), request)).unwrap());
    }
    let far = json!({ "ask": "update", "cursor": [1, vec![99_999; 10]] });
    assert_eq!(page.ask(&mut world, far)["recording"]["isWhole"], true);
}

#[test]
fn an_error_has_the_code_that_the_page_goes_by() {
    let (mut world, mut page) = yard(|own| own);
    let absent = page.ask(&mut world, json!({ "ask": "character", "npc": "cy" }));
    let unknown = page.ask(&mut world, json!({ "ask": "follow", "pattern": "att", "isOn": true }));
    assert_eq!([&absent["code"], &unknown["code"]], ["unknown-npc", "unknown-name"]);
}

#[test]
fn a_line_that_is_cut_does_not_swallow_the_next() {
    let mut world = load("npc owl steps format(\"~`xt~5000|~n\"), writeln(hoot).");
    let mut page = Page::open(Inspector::new("").watch_all(true), &mut world);
    page.run(&mut world, 1);
    assert_eq!(page.story(), [format!("1 {}…", "x".repeat(4_000)), "1 hoot".into()]);
}
