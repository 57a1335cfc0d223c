//! Strict worlds, and the list of what scripts expect.

use npc::{Diagnostic, Term, World};

use crate::common::{answers, load, run_ticks, term, transcript};

const CAMP: &str = "
    :- dynamic health/2, unread/1.
    quantity coins(_Who).
    at(ann, tent).
    action light(_Who) causes lit(fire).
    reaction wake on noise(loud, _) steps print(awake).
    reaction greet for cook on hello steps assertz(greeted).
    npc ann.  npc guard(1).
";

fn strict(script: &str) -> World {
    World::builder().source("camp.npc", script).strict(true).build().unwrap()
}

#[track_caller]
fn refusal(result: Result<(), Diagnostic>) -> String {
    let error = result.unwrap_err();
    format!("{}: {error}; {}", error.code(), error.help_text().unwrap())
}

#[test]
fn a_predicate_may_be_named_in_any_way() {
    let more = ":- use_module(library(grid)).  wary :- catch(alarm(_), _, fail).";
    let mut world = strict(&format!("{CAMP}{more}"));
    let facts = "health(ann, 3), unread(x), coins(ann, 2), at(bob, well), lit(lamp), greeted, \
                 alarm(1), exempt(here), player(me), called(ann, 'Ann')";
    for fact in term(&format!("[{facts}]")).as_list().unwrap() {
        world.add(fact).unwrap();
    }
    assert_eq!(answers(&mut world, facts), ["true"]);
}

#[test]
fn an_unknown_fact_is_refused_with_a_suggestion() {
    let mut world = strict(CAMP);
    assert_eq!(
        refusal(world.add(&term("helth(ann, 3)"))),
        "unknown-predicate: the scripts have no predicate helth/2; did you mean health/2?"
    );
    for (fact, help) in [
        ("health(ann)", "did you mean health/2?"),
        ("helth(ann)", "did you mean health/2?"),
        ("coins(ann)", "did you mean coins/2?"),
        ("weather(rain)", "write :- dynamic(weather/1)."),
        ("light(ann)", "write :- dynamic(light/1)."),
        ("print(ann)", "write :- dynamic(print/1)."),
    ] {
        let said = refusal(world.add(&term(fact)));
        assert!(said.ends_with(help), "{said}");
    }
    assert_eq!(world.add(&term("a :- b")).unwrap_err().code(), "not-a-fact");
    assert!(world.add(&Term::Var(0)).is_err() && world.remove(&3.into()).is_err());
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut world = strict(CAMP);
    let (before, known, unknown) = (world.save().unwrap(), term("at(ann, _)"), term("att(a, b)"));
    for result in [
        world.remove(&unknown),
        world.replace(&known, &unknown),
        world.replace(&unknown, &term("at(ann, well)")),
        world.change(&[known], &[term("lit(fire)"), unknown.clone()]),
    ] {
        assert!(refusal(result).ends_with("did you mean at/2?"));
    }
    assert_eq!(world.save().unwrap(), before);
}

#[test]
fn an_event_needs_a_reaction_and_a_hearer() {
    let mut world = strict(CAMP);
    let before = world.save().unwrap();
    for (npc, event, ending) in [
        ("ann", "nois(loud, 1)", "no reaction waits for nois(loud,1); did you mean noise/2?"),
        ("_", "noise(loud)", "did you mean noise/2?"),
        ("ann", "noise(lound, 1)", "did you mean noise(loud,_)?"),
        ("ann", "7", "add a reaction with the section: on 7"),
        ("anne", "hello", "unknown-npc: there is no NPC anne; did you mean ann?"),
        ("gaurd(1)", "hello", "did you mean guard(1)?"),
        ("thief(_)", "hello", "spawn/2 makes one"),
    ] {
        let said = refusal(world.notify(&term(npc), &term(event)));
        assert!(said.ends_with(ending), "{said}");
    }
    assert_eq!(world.save().unwrap(), before);

    // Only the cook reacts to it, but a game may tell all who are near.
    world.notify(&term("_"), &term("hello")).unwrap();
    world.notify(&term("ann"), &term("hello")).unwrap();
    world.notify(&term("guard(_)"), &term("noise(_, 1)")).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 3)), "awake");
}

#[test]
fn a_reaction_to_anything_admits_every_event() {
    let mut world = strict("reaction echo on Event steps print(Event).  npc ann.");
    world.notify(&term("ann"), &term("boo(1)")).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 3)), "boo(1)");
}

#[test]
fn strictness_stays_with_the_running_world_and_follows_its_scripts() {
    let (mut world, mut lax) = (strict(CAMP), load(CAMP));
    let (rain, wind) = (term("rain"), term("wind"));
    lax.add(&rain).unwrap();
    world.restore(&lax.save().unwrap()).unwrap();
    assert!(world.add(&rain).is_err());

    world.reload(load(&format!("{CAMP} :- dynamic rain/0."))).unwrap();
    assert!(world.add(&rain).is_ok() && world.add(&wind).is_err());
    assert!(world.extend(World::builder().source("bad", "wind.  oops(.")).is_err());
    assert!(world.add(&wind).is_err());
    world.extend(World::builder().source("more", ":- dynamic wind/0.")).unwrap();
    assert!(world.add(&wind).is_ok() && world.add(&term("snow")).is_err());

    lax.reload(strict(CAMP)).unwrap();
    assert!(lax.add(&wind).is_ok() && lax.notify(&term("nobody"), &wind).is_ok());
}

fn expected(script: &str) -> String {
    load(script).expectations().iter().map(Term::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn expectations_are_sorted_and_do_not_change_with_play() {
    let script = "
        :- host_predicate(sees/2).  :- host_action(walk_to/2).  :- dynamic health/2.
        action walk_to(Who, Thing) needs sees(Who, Thing), health(Who, H), H > 0.
        reaction a on noise(loud) steps [].  reaction b on noise(soft) steps [].
    ";
    let list = "event(noise/1) fact(health/2) host_action(walk_to/2) host_predicate(sees/2)";
    assert_eq!(expected(script), list);
    let mut world = load(script);
    world.add(&term("health(ann, 3)")).unwrap();
    assert_eq!(world.expectations(), load(script).expectations());
}

#[test]
fn a_fact_is_expected_if_only_the_game_can_supply_it() {
    for (script, list) in [
        ("ok :- missing(1), member(_, [1]), \\+ now(2).", "fact(missing/1)"),
        (":- dynamic a/1, unread/1.  ok :- a(_).", "fact(a/1)"),
        (":- dynamic a/1.  a(1).  ok :- a(_).", ""),
        ("ok :- a(_).  go :- assertz(a(1)).", ""),
        ("ok :- a(_).  plan([assertz(a(1))]).", ""),
        ("action go(W) needs a(W) causes if(true, [a(1)]).", ""),
        ("action go(W) needs dirty(W) causes not(dirty(W)).", "fact(dirty/1)"),
        ("npc cook steps retract(order(_)).", "fact(order/1)"),
        ("ok :- a(_).  test t steps assertz(a(1)), ok, b.", "fact(a/1)"),
        ("quantity threat.  ok :- threat > 3.", "fact(threat/1)"),
        ("quantity threat.  threat(2).  ok :- threat > 3.", ""),
        ("quantity gold(_W).  action pay(W) needs gold(W) > 0 causes gold(W) -= 1.", ""),
        (":- dynamic player/1.", "fact(player/1)"),
        (":- use_module(library(rooms)), use_module(library(grid)).", ""),
        (":- use_module(library(drives)), use_module(library(states)).", ""),
        (":- use_module(library(grid)).  :- dynamic exempt/1.", "fact(exempt/1)"),
    ] {
        assert_eq!(expected(script), list, "{script}");
    }
}

#[test]
fn an_event_is_expected_if_no_script_sends_it() {
    let rooms = ":- use_module(library(rooms)).";
    for (on, script, list) in [
        ("bell", "npc a steps notify(_, bell).", ""),
        ("bell", "action ring(_) causes notify(_, bell).", ""),
        ("bell", "relay(Event) :- notify(_, Event).", "event(bell/0)"),
        ("bell", "test t steps notify(_, bell).", "event(bell/0)"),
        ("saw(take(_, _))", rooms, ""),
        ("saw(dragon)", rooms, "event(saw/1)"),
        ("_", "", ""),
        ("7", "", "event(7)"),
    ] {
        assert_eq!(expected(&format!("{script} reaction r on {on} steps [].")), list, "{script}");
    }
}

#[test]
fn a_fact_of_a_host_predicate_is_refused() {
    let mut world = strict(":- host_predicate(calm/1).  npc gull steps wait(calm(quay)).");
    assert!(
        refusal(world.add(&term("calm(quay)")))
            .starts_with("effect-on-host: the game answers calm/1")
    );
}
