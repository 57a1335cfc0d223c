//! The wording of run-time errors, failures, `why` and `why_not`, with the source beside it.

use std::fmt::Write;

use npc::{Detail, EventKind, Explanation, World};

use crate::common::{load, render, run_ticks, term, transcript};

const CASTLE: &str = "\
:- dynamic alarm/0, hungry/1, spotted/1.
at(guard, gate).  at(cook, kitchen).  at(thief, cellar).  at(key, cellar).
exit(gate, yard).  exit(yard, gate).  exit(yard, tower).  exit(tower, yard).
hungry(guard).

action go(Who, To) needs at(Who, From), exit(From, To) causes not(at(Who, From)), at(Who, To) takes 2.
action eat(Who) needs at(Who, kitchen) causes not(hungry(Who)).
action take(Who, Thing) needs at(Who, Room), at(Thing, Room) causes not(at(Thing, Room)), has(Who, Thing).
action stir(_Who) claims pot takes 9.
action desert(Who) causes deserted(Who).

veto desert(Who) for Who.
hide at(key, _) from thief.

script visit(Who, Room) when not(alarm) steps achieve([at(Who, Room)]), sleep(1).
goal patrol for guard when member(Room, [tower]) keeps not(alarm) priority 2
    steps claim(Room, while(true, [within(20, visit(guard, Room)), visit(guard, gate)])).
goal dine for guard when hungry(guard) wants not(hungry(guard)) priority 5 retry 30.
goal nap for guard priority 1 steps sleep(5).
goal chase(Whom) for guard when spotted(Whom) priority 9 steps wait(not(spotted(Whom))).
goal stand for guard wants at(guard, _) priority 3.
reaction taste(Dish) for thief on smell(Dish) steps do(stir(thief)).

npc guard steps wait(alarm).
npc cook steps notify(thief, smell(stew)), finally(true, do(stir(cook))).
npc thief.
npc cat steps wait([alarm, at(cat, _)]).
npc dog steps each(between(1, 3, N), sleep(N * 10)).
npc rat steps do(eat(rat)).
";

/// An explanation, each line followed by the source that it points at.
fn shown(why: &Explanation) -> String {
    let (mut text, mut pending) = (String::new(), vec![(why, 0)]);
    while let Some((line, indent)) = pending.pop() {
        write!(text, "{:indent$}{}", "", line.text).unwrap();
        if let Some(place) = &line.place {
            let source = place.text()[place.range()].lines().next().unwrap_or_default();
            write!(text, "    <- {}: {source}", place.line()).unwrap();
        }
        text.push('\n');
        pending.extend(line.children.iter().rev().map(|child| (child, indent + 2)));
    }
    text
}

fn castle() -> World {
    let mut world = load(CASTLE);
    run_ticks(&mut world, 3);
    world
}

#[test]
fn why() {
    let mut world = castle();
    let chains = world.npcs().into_iter().map(|npc| shown(&world.why(&npc).unwrap()));
    insta::assert_snapshot!(chains.collect::<Vec<_>>().join("\n"));
}

#[test]
fn why_not() {
    let mut world = castle();
    let mut text = String::new();
    let questions = [
        (
            "guard",
            &["patrol", "dine", "nap", "chase(thief)", "stand", "eat(guard)", "desert(guard)"][..],
        ),
        ("guard", &["deserted(guard)", "visit(guard, gate)", "at(guard, yard)", "patorl"]),
        ("guard", &["achieve([at(guard, tower)], [at(guard, yard)])", "try(go(guard, tower))"]),
        ("cook", &["patrol", "stir(cook)"]),
        ("thief", &["take(thief, key)", "taste", "taste(pie)", "stir(thief)"]),
    ];
    for (npc, things) in questions {
        for thing in things {
            let answer = world.why_not(&mut (), &term(npc), &term(thing));
            let answer = answer.map_or_else(|error| render([&error]), |why| shown(&why));
            writeln!(text, "? {npc} {thing}\n{answer}").unwrap();
        }
    }
    insta::assert_snapshot!(text);
}

#[test]
fn failures() {
    let script = "\
:- dynamic p/1.
locked.  lit.
hide locked.
action fly(Who) needs p(Who).
action push(_Who) needs not(locked).
action read(_Who) keeps lit takes 3.
script greet(friend) steps true.
npc goal_step steps X = 1, p(X).
npc order steps do(fly(order)).
npc hidden steps do(push(hidden)).
npc lapsed steps do(read(lapsed)).
npc unmatched steps retract(lit), Whom = foe, greet(Whom).
npc holder steps claim(seat, sleep(5)).
npc latecomer steps claim(seat, true).
npc slow steps within(2, finally(sleep(9), true)).
npc curious steps find_out(p(_)).
npc seeker steps seek(p(1)).
npc planner steps try(push(planner)).
";
    let mut text = String::new();
    for event in run_ticks(&mut load(script), 10) {
        if let EventKind::GoalFailed { reason, .. } = &event.kind {
            text += &shown(reason);
        }
    }
    insta::assert_snapshot!(text);
}

#[test]
fn errors() {
    let script = "\
action wave(_Who).
action go(Who, Place) causes at(Who, Place).
action use(_Who, Tool) needs true ; Tool = none claims Tool.
script greet steps true.
bad(soon).  plan_of(bare, [wave(x)]).  plan_of(inner, [(greet ; true)]).  plan_of(typo, [do(wove(x))]).
goal g for scorer when bad(Score) priority Score steps true.
npc sleeper steps bad(Length), sleep(Length).
npc Name when plan_of(Name, _) steps plan_of(Name, Plan), Plan.
npc vague steps do(go(vague, _)).
npc grabber steps claim(seat(_), true).
npc blank steps length([Plan], 1), Plan.
npc parent steps spawn(blank, []).
npc namer steps spawn(kid(_), []).
npc scorer.
npc waiter steps bad(_), Length = 3, wait(Length).
npc guarded steps until((now(T), 1 / (2 - T) < 0), sleep(5)).
";
    insta::assert_snapshot!(transcript(&run_ticks(&mut load(script), 3)));
}

#[test]
fn errors_in_the_cast() {
    let scripts =
        ["npc bob.\nnpc bob.", "npc guard(N) when true ; N = 1.", "plans([me], [fred, 1])."];
    let errors = scripts.map(|script| render(&World::from_source("test.npc", script).unwrap_err()));
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn trace() {
    let script = "
        action fetch(Who) causes has(Who) takes 2.
        script errand(Who) steps either(fail, true), achieve([has(Who)]).
        reaction startle on bang steps assertz(shaken).
        npc x steps notify(x, bang), notify(x, hum), errand(x).";
    let mut world = load(script);
    world.set_detail(Detail::Trace);
    let lines: Vec<String> = run_ticks(&mut world, 5).iter().map(|event| event.to_json()).collect();
    insta::assert_snapshot!(lines.join("\n"));
}
