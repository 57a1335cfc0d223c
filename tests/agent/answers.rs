//! Explanations speak in the author's terms, and name the cause that the author can do something about.

use npc::{EventKind, Explanation, World};

use crate::common::{load, run_ticks, term};

const HOUSE: &str = "\
:- use_module(library(rooms)).
exit(hall, east, study).  exit(study, east, yard).  exit(hall, north, loft).
person(ann).  person(bob).  at(ann, hall).  at(bob, loft).
portable(coin).  at(coin, yard).  portable(cup).  holding(bob, cup).
container(box).  at(box, study).
";

fn why_not(world: &mut World, thing: &str) -> Explanation {
    world.why_not(&mut (), &term("ann"), &term(thing)).unwrap()
}

/// The lines under the first.
fn causes(world: &mut World, thing: &str) -> String {
    let causes: Vec<_> = why_not(world, thing).children.iter().map(ToString::to_string).collect();
    causes.join("\n")
}

fn files(why: &Explanation) -> Vec<String> {
    let own = why.place.iter().map(|place| place.file().to_owned());
    own.chain(why.children.iter().flat_map(files)).collect()
}

#[test]
fn a_false_test_has_the_authors_names_their_values_and_where_those_came_from() {
    let mut world = load(
        "mood(ann, 0).  limit(1).  price(axe, 5).  quantity coins(_) starts 2.
         tired(Who) :- mood(Who, Mood), limit(Limit), Twice is Mood * 2, Twice > Limit.
         goal nap for ann when tired(ann) steps true.
         action buy(Who, Thing) needs price(Thing, Price), coins(Who) >= Price.
         npc ann steps wait((mood(ann, M), M > 3)).",
    );
    assert_eq!(
        causes(&mut world, "nap"),
        "\
tired(ann) does not hold
  Twice>Limit does not hold: Twice is 0 and Limit is 1
    Twice comes from Mood*2, where Mood is 0
      Mood comes from mood(ann,0)
    Limit comes from limit(1)"
    );
    let test = &why_not(&mut world, "nap").children[0].children[0];
    assert_eq!(test.place.as_ref().unwrap().line(), 2);
    assert_eq!(
        why_not(&mut world, "buy(ann, axe)").to_string(),
        "\
buy(ann,axe) needs coins(ann)>=Price, which does not hold: coins(ann) is 2 and Price is 5
  Price comes from price(axe,5)"
    );
    run_ticks(&mut world, 1);
    assert_eq!(
        world.why(&term("ann")).unwrap().children[0].to_string(),
        "M>3 does not hold: M is 0\n  M comes from mood(ann,0)"
    );
}

#[test]
fn a_librarys_rule_is_explained_by_the_authors_facts() {
    let mut world = load(&format!(
        "{HOUSE}:- use_module(library(drives)).
         clock(8:05, 1).  timetable(ann, 9, 17, work).  timetable(ann, 22, 6, bed).
         door(hatch, hall, loft).
         goal toil for ann when scheduled(ann, work) steps true.  npc ann."
    ));
    assert_eq!(
        causes(&mut world, "toil"),
        "\
scheduled(ann,work) does not hold
  it goes by timetable(ann,9,17,work)
  the time is 8:05 on day 1"
    );
    assert_eq!(causes(&mut world, "open(ann, box)"), "it goes by at(ann,hall), at(box,study)");
    let barred = why_not(&mut world, "go(ann, north)");
    assert_eq!(barred.to_string(), "go(ann,north) needs opened(hatch), which does not hold");
    assert_eq!(files(&barred), [""; 0]);
}

#[test]
fn what_only_another_can_cause_names_that_other() {
    let mut world = load(&format!(
        "{HOUSE}barman(bob).  quantity wage(_).
         action ring(bob) causes rung.
         action pour(Who) needs barman(Who) causes poured.
         action promote(bob, Whom) needs person(Whom) causes wage(Whom) += 1.
         action doze(Who) causes asleep(Who).
         npc ann.  npc bob."
    ));
    for (wanted, action) in [
        ("rung", "ring(bob)"),
        ("poured", "pour(bob)"),
        ("wage(ann) > 0", "promote(bob,ann)"),
        ("at(bob, hall)", "go(bob,south)"),
        ("holding(ann, cup)", "drop(bob,cup)"),
    ] {
        let need = why_not(&mut world, wanted).children.remove(0);
        assert!(need.text.contains("only another's action"), "{need}");
        assert_eq!(need.children[0].text, format!("bob could bring it about with {action}"));
    }
    assert_eq!(
        causes(&mut world, "asleep(box)"),
        "it needs asleep(box), which no action of ann's causes"
    );
}

#[test]
fn a_barred_way_is_shown_without_the_moves_beyond_it() {
    let mut world = load(
        ":- use_module(library(rooms)).
         :- forall((between(1, 30, A), B is A + 1), assertz(exit(room(A), east, room(B)))).
         door(gate, room(2), room(3)).  locked(gate).  exit(isle, north, cove).
         person(ann).  at(ann, room(1)).  portable(gem).  at(gem, room(30)).",
    );
    assert_eq!(
        causes(&mut world, "holding(ann, gem)"),
        "\
take(ann,gem) needs at(ann,room(30))
  the way there needs at(ann,room(3))
    go(ann,east) needs opened(gate)
      open(ann,gate) needs not(locked(gate))
        unlock(ann,gate,_) needs unlocks(_,gate), which no action causes"
    );
    assert_eq!(
        causes(&mut world, "at(ann, cove)"),
        "no move leads there from anywhere that ann can reach"
    );
}

#[test]
fn every_link_of_a_chain_of_recipes_is_shown() {
    let mut world = load(
        "makes(log, plank).  makes(plank, stool).
         action craft(Who, Out) needs makes(In, Out), has(Who, In) causes not(has(Who, In)), has(Who, Out).",
    );
    let text = causes(&mut world, "has(ann, stool)");
    assert!(text.contains("needs has(ann,plank)") && text.contains("needs has(ann,log)"), "{text}");
}

#[test]
fn a_failed_plan_says_when_knowledge_is_what_is_lacking() {
    let script = format!(
        "{HOUSE}:- use_module(library(knowledge)).
         door(gate, yard, vault).  exit(yard, east, vault).  locked(gate).  portable(gem).  at(gem, vault).
         npc ann steps achieve(holding(ann, coin))."
    );
    let mut world = load(&script);
    let reason = run_ticks(&mut world, 1).into_iter().find_map(|event| match event.kind {
        EventKind::GoalFailed { reason, .. } => Some(reason),
        _ => None,
    });
    assert_eq!(
        reason.unwrap().to_string(),
        "\
no plan for ann: holding(ann,coin)
  ann does not know enough to find the plan [go(ann,east),go(ann,east),take(ann,coin)]
  take(ann,coin) needs at(coin,_), which holds, but not as far as ann knows
    at(coin,yard) is so, but ann has not seen it or been told"
    );
    // To know where the gem is would not open the gate.
    assert!(!causes(&mut world, "holding(ann, gem)").contains("know enough"));
}

#[test]
fn why_names_the_authors_call_and_none_of_a_librarys_steps() {
    let script =
        format!("{HOUSE}:- use_module(library(knowledge)).\nnpc ann steps look_for(coin).");
    let (mut world, mut all) = (load(&script), String::new());
    for _ in 0..3 {
        run_ticks(&mut world, 1);
        let why = world.why(&term("ann")).unwrap();
        assert!(why.to_string().contains("in the script look_for(coin)"), "{why}");
        assert!(files(&why).iter().all(|file| file == "test.npc"), "{why:?}");
        all += &why.to_string();
    }
    assert!(!all.contains("knowledge_") && !all.contains("until("), "{all}");
}

#[test]
fn why_shows_an_authors_script_that_a_library_calls() {
    let mut world = load(
        ":- use_module(library(states)).
         script on_tick(_, dozing) steps sleep(9).
         npc ann steps run_states(dozing), print(awake).
         npc bob steps run_states(dozing).",
    );
    run_ticks(&mut world, 1);
    assert_eq!(
        world.why(&term("ann")).unwrap().to_string(),
        "\
ann sleeps until tick 10
  for the step sleep(9)
  in the script on_tick(ann,dozing)
  in the script run_states(dozing)
  in its own steps"
    );
    // A last call takes its caller's place, so only the library is known.
    let why = world.why(&term("bob")).unwrap();
    assert_eq!(why.children[2].text, "in a script of library(states)");
}

#[test]
fn stats_say_whose_when_is_dear_and_count_it_once() {
    let mut world = load(
        "goal cheap for ann when now(0) steps true.
         goal dear for ann when between(1, 900, N), N < 0 steps true.
         reaction wary(X) on noise(X) when between(1, 90, N), N < 0 steps true.
         npc ann steps notify(ann, noise(1)).",
    );
    world.start_stats();
    let before = world.work();
    run_ticks(&mut world, 2);
    let stats = world.stats();
    let names: Vec<_> = stats.choosing.iter().map(|(name, _)| name.clone()).collect();
    assert_eq!(names[..2], [term("goal(dear)"), term("reaction(wary/1)")]);
    assert!(stats.choosing[0].1 >= 900);
    assert!(stats.npcs[0].1 <= world.work() - before);
}
