//! What must hold of believers, checked on seeded random houses; and what looking costs.

use std::fmt::Write;

use npc::{Detail, EventKind, Limits, Term, World};

use crate::common::{answers, load, render, term};
use crate::generate::Dice;
use crate::properties::log;

const WORLDS: u64 = 24;
const TICKS: u32 = 40;
const ROOMS: u32 = 7;

/// A ring of rooms. No two ways between rooms cost the same, so each plan is the one cheapest.
const HOUSE: &str = "
    :- style_check(-singleton).
    :- dynamic holding/2, inside/2, opened/1, shut/1, heard_of/2.
    quantity coins(_Room) min 0.
    quantity fright(_Who) floor 0.
    way(A, B) :- between(0, 6, A), ( B is (A + 1) mod 7 ; B is (A + 6) mod 7 ).
    hide inside(_, Box) when not(opened(Box)).
    action go(Who, To) needs at(Who, From), way(From, To), not(shut(To))
        causes not(at(Who, From)), at(Who, To) costs 1 + 2 ** To / 1000.
    action unbar(Who, To) needs at(Who, From), way(From, To), shut(To) causes not(shut(To)) costs 0.3.
    action take(Who, t(N)) needs at(Who, Room), at(t(N), Room) causes not(at(t(N), Room)), holding(Who, t(N)).
    action take(Who, t(N)) needs at(Who, 0), opened(box), inside(t(N), box)
        causes not(inside(t(N), box)), holding(Who, t(N)) takes 2.
    action drop(Who) needs holding(Who, Thing), at(Who, Room) causes not(holding(Who, Thing)), at(Thing, Room).
    action stow(Who) needs holding(Who, Thing), at(Who, 0) causes not(holding(Who, Thing)), inside(Thing, box), not(opened(box)).
    action lift(Who) needs at(Who, 0), not(opened(box)) causes opened(box).
    action loot(Who) needs at(Who, Room) causes coins(Room) -= 1, fright(Who) += 2 cooldown 3.
";

/// Talk that a search can plan.
const TALK: &str = "
    action chat(Who, Other) needs believes(Who, at(t(N), Room)) causes tell(Who, Other, at(t(N), Room)).
    action fib(Who, Other, Fact) causes tell(Who, Other, Fact) costs 2.
";

/// Talk that leaves few states, for the unoptimised planner, which tries everything.
const SMALL_TALK: &str = "
    action chat(n(M), n(O)) needs at(n(M), 0), believes(n(M), at(t(N), Room)), O is (M + 1) mod 3
        causes tell(n(M), n(O), at(t(N), Room)).
    veto chat(_, _).  veto drop(_).  veto stow(_).  veto loot(_).  veto take(_, t(2)).  veto take(_, t(3)).
";

const SIGHTS: [&str; 5] = [
    "remember at(Thing, Room) for Who when at(Who, Room) about place(Thing)",
    "remember holding(Holder, Thing) for Who when at(Who, Room), at(Holder, Room) about place(Thing)",
    "remember inside(Thing, _) for Who when at(Who, 0) about place(Thing)",
    "remember coins(Room, _) for Who when at(Who, Room)",
    "remember shut(_)",
];

fn pick<'a>(dice: &mut Dice, choices: &[&'a str]) -> &'a str {
    choices[dice.roll(choices.len() as u32) as usize]
}

fn facts(dice: &mut Dice, people: u32) -> String {
    let mut text = HOUSE.to_owned();
    for n in 0..people {
        writeln!(text, "at(n({n}), {}).", dice.roll(ROOMS)).unwrap();
    }
    for n in 0..4 {
        match dice.roll(5) {
            0 => writeln!(text, "inside(t({n}), box)."),
            _ => writeln!(
                text,
                "at(t({n}), {}).  coins({}, {}).",
                dice.roll(ROOMS),
                2 * n,
                1 + dice.roll(3)
            ),
        }
        .unwrap();
    }
    // A crowded room is looked at in another way.
    let (room, chairs) = (dice.roll(ROOMS), 40 * u32::from(dice.roll(4) == 0));
    (0..chairs).for_each(|n| writeln!(text, "at(chair({n}), {room}).").unwrap());
    text + &format!("shut({}).\n", dice.roll(ROOMS))
}

/// With `is_whole`, every rule covers all its facts for everyone.
fn memories(dice: &mut Dice, is_whole: bool) -> String {
    let rule = |sight: &&str| {
        let only = match sight.contains("Thing") && !is_whole {
            true => pick(dice, &["", "", " only Who \\== n(2)", " only Thing \\== t(3)"]),
            false => "",
        };
        format!("{sight}{only}{}.\n", pick(dice, &["", "", " lasts 3", " lasts 9"]))
    };
    SIGHTS.iter().map(rule).collect()
}

fn step(dice: &mut Dice, people: u32) -> String {
    let (room, thing, other) = (dice.roll(ROOMS), dice.roll(4), dice.roll(people));
    match dice.roll(14) {
        0..=2 => format!("achieve(at(Me, {room}))"),
        3 | 4 => format!("achieve(holding(Me, t({thing})))"),
        5 => pick(dice, &["do(drop(Me))", "try(stow(Me))", "try(lift(Me))", "try(loot(Me))"])
            .to_owned(),
        6 => format!("do(chat(Me, n({other})))"),
        7 => format!("achieve(believes(n({other}), at(t({thing}), {room})))"),
        8 => format!("tell(Me, n({other}), not(at(t({thing}), {room})))"),
        9 => format!("forget(n({other}), at(t({thing}), _))"),
        10 => format!("within(6, wait(at(t({thing}), _)))"),
        11 => format!("sleep({})", 1 + dice.roll(7)),
        12 => format!(
            "[findall(F-S-D, ( believes(n({other}), F, S, D) ; F = not(_), believes(Me, F, S, D) ), All), print(All)]"
        ),
        _ => format!("[N is coins({room}), findall(T-R, at(T, R), All), print(N-All)]"),
    }
}

fn minds(dice: &mut Dice, people: u32) -> String {
    let mut text = String::from(
        "reaction note(E) on E priority 0 steps print(E).
         reaction scare for Who on missed(_, _) causes fright(Who) += 3.
         reaction hear for Who on heard(Speaker, _) cooldown 2 causes heard_of(Who, Speaker).\n",
    );
    if dice.roll(2) == 0 {
        text += "goal calm for Who when fright(Who) > 0 score fright(Who) cooldown 4 steps sleep(2), fright(Who) -= 2.
                 goal grab for Who when at(t(1), _) priority 3 cooldown 9 wants holding(Who, t(1)).\n";
    }
    for n in 0..people {
        let steps: Vec<String> = (0..5).map(|_| format!("s{}", dice.roll(1 << 30))).collect();
        for name in &steps {
            writeln!(text, "script {name}(Me) steps either({}, []).", step(dice, people)).unwrap();
        }
        let calls: Vec<String> = steps.iter().map(|name| format!("{name}(n({n}))")).collect();
        writeln!(text, "npc n({n}) steps while(true, [{}]).", calls.join(", ")).unwrap();
    }
    text
}

fn script(seed: u64, people: u32, is_whole: bool, talk: &str) -> String {
    let dice = &mut Dice::new(seed);
    [facts(dice, people), talk.to_owned(), memories(dice, is_whole), minds(dice, people)].concat()
}

fn build(script: &str, is_optimised: bool) -> World {
    let builder = World::builder().source("house.npc", script).optimise(is_optimised);
    builder.build().unwrap_or_else(|errors| panic!("{script}\n{}", render(&errors)))
}

/// A tick's events and everyone's beliefs, after the host has interfered as `dice` say.
fn tick(world: &mut World, dice: &mut Dice, budget: Option<u64>) -> (Vec<String>, Vec<Term>) {
    let (thing, room) = (dice.roll(4), dice.roll(ROOMS));
    let (at, who) =
        (term(&format!("at(t({thing}), {room})")), term(&format!("n({})", dice.roll(3))));
    match dice.roll(12) {
        0 => world.replace(&term(&format!("at(t({thing}), _)")), &at).unwrap(),
        1 => drop(world.tell(&mut (), &who, &who, &at).unwrap()),
        2 => world.add(&term(&format!("shut({room})"))).unwrap(),
        3 => world.remove(&term("opened(_)")).unwrap(),
        _ => {}
    }
    let events = world.tick(&mut (), budget);
    let errors = events.iter().filter(|event| matches!(event.kind, EventKind::Error { .. }));
    assert_eq!(errors.map(|event| format!("{event:?}")).collect::<String>(), "");
    (log(&events), world.npcs().iter().flat_map(|npc| world.beliefs(npc)).collect())
}

#[test]
fn selective_waking_does_not_change_what_believers_do() {
    let mut story = String::new();
    for seed in 0..WORLDS / 3 {
        let script = script(seed, 3, false, SMALL_TALK);
        let mut runs = [true, false].map(|is_on| (build(&script, is_on), Dice::new(seed)));
        for _ in 0..TICKS {
            let [selective, thorough] =
                runs.each_mut().map(|(world, dice)| tick(world, dice, None));
            assert_eq!(selective, thorough, "seed {seed}\n{script}");
            story.extend(selective.0);
        }
    }
    for word in ["noticed(", "missed(", "heard(", "failed go(", "not(at(", "calm"] {
        assert!(story.matches(word).count() > 10, "too few of {word}");
    }
}

#[test]
fn believers_go_on_exactly_from_a_save_at_any_tick() {
    for seed in 100..100 + WORLDS / 2 {
        let script = script(seed, 3, false, TALK);
        let mut runs = [(); 2].map(|()| (build(&script, true), Dice::new(seed)));
        for now in 0..TICKS {
            let save = runs[1].0.save().unwrap();
            if (now + seed as u32).is_multiple_of(8) {
                runs[1].0 = build(&script, true);
            }
            assert!(runs[1].0.restore(&save).unwrap().is_empty());
            assert_eq!(runs[1].0.save().unwrap(), save, "seed {seed}\n{script}");
            assert_eq!(
                runs[0].0.checksum(),
                runs[1].0.checksum(),
                "seed {seed}, tick {now}\n{script}"
            );
            let [plain, saved] = runs.each_mut().map(|(world, dice)| tick(world, dice, None));
            assert_eq!(plain, saved, "seed {seed}\n{script}");
        }
    }
}

#[test]
fn asking_about_believers_keeps_two_peers_in_step() {
    for seed in 200..200 + WORLDS / 2 {
        let (script, budget) = (script(seed, 3, false, TALK), [150, 600, 3_000][seed as usize % 3]);
        let mut peers = [(); 2].map(|()| (build(&script, true), Dice::new(seed)));
        for now in 0..TICKS {
            let (world, npc) = (&mut peers[1].0, term(&format!("n({})", now % 3)));
            world.why(&npc).unwrap();
            world
                .why_not(&mut (), &npc, &term(&format!("holding({npc}, t({}))", now % 4)))
                .unwrap();
            assert!(
                world
                    .query(&term("at(_, _), believes(_, _, _, _)"))
                    .seen_by(&npc)
                    .all(|answer| answer.is_ok())
            );
            let [quiet, curious] = peers
                .each_mut()
                .map(|(world, dice)| (tick(world, dice, Some(budget)), world.checksum()));
            assert_eq!(quiet, curious, "seed {seed}\n{script}");
        }
    }
}

#[test]
fn a_believer_who_sees_everything_finds_plans_of_the_same_cost() {
    let sights = "remember at(_, _) when true.  remember holding(_, _) when true.  remember shut(_) when true.
                  remember coins(_, _) when true.  remember fright(_, _) when true.  remember opened(_) when true.";
    let mut found = 0;
    for seed in 300..300 + 3 * WORLDS {
        let dice = &mut Dice::new(seed);
        let plain = facts(dice, 1) + "npc n(0).\n";
        let mut worlds = [sights, ""].map(|more| build(&(plain.clone() + more), true));
        for _ in 0..4 {
            let (room, thing) = (dice.roll(ROOMS), dice.roll(4));
            let goals = [
                format!("[holding(n(0), t({thing})), at(n(0), {room})]"),
                format!("[at(t({thing}), {room}), not(shut(_))]"),
                format!("[fright(n(0)) >= 2, not(at(t({thing}), _))]"),
                format!("inside(t({thing}), box)"),
            ];
            let goal = term(&goals[dice.roll(4) as usize]);
            let cost = |world: &mut World| {
                world
                    .plan(&term("n(0)"), &goal)
                    .find()
                    .unwrap()
                    .map(|plan| (plan.cost * 1e6).round())
            };
            let costs = worlds.each_mut().map(cost);
            assert_eq!(costs[0], costs[1], "seed {seed}: {goal}\n{plain}");
            found += u32::from(costs[1].is_some());
        }
    }
    assert!(found > 100, "only {found} plans");
}

/// In one of two worlds the far side of the ring is different during each tick. The one NPC cannot get there
/// in that time, and both worlds are the same again before its next.
#[test]
fn a_change_that_a_character_cannot_know_of_changes_nothing_that_it_does() {
    for seed in 400..400 + WORLDS {
        let (script, mut dice) = (script(seed, 1, true, TALK), Dice::new(seed));
        let mut worlds = [(); 2].map(|()| build(&script, true));
        for _ in 0..TICKS {
            let here: u32 =
                answers(&mut worlds[0], "at(n(0), Room)")[0]["Room = ".len()..].parse().unwrap();
            let far = (here + 3 + dice.roll(2)) % ROOMS;
            let patterns =
                [format!("at(_, {far})"), format!("coins({far}, _)"), format!("shut({far})")]
                    .map(|own| term(&own));
            let decoys = [
                format!("at(t({}), {far})", dice.roll(4)),
                format!("coins({far}, 9)"),
                format!("shut({far})"),
            ];
            let decoys: Vec<Term> =
                decoys.iter().filter(|_| dice.roll(3) > 0).map(|own| term(own)).collect();
            let there = |pattern: &Term| {
                worlds[0]
                    .query(pattern)
                    .map(|answer| answer.unwrap().term().clone())
                    .collect::<Vec<_>>()
            };
            let real: Vec<Term> = patterns.iter().flat_map(there).collect();
            worlds[1].change(&patterns, &decoys).unwrap();
            let [plain, changed] = worlds.each_mut().map(|world| {
                let events = log(&world.tick(&mut (), None));
                world.change(&patterns, &real).unwrap();
                (events, world.beliefs(&term("n(0)")))
            });
            assert_eq!(plain, changed, "seed {seed}\n{script}");
        }
    }
}

const WALKERS: &str = "
    remember at(Thing, Room) for Who when at(Who, Room) about Thing.
    action go(Who, To) causes not(at(Who, _)), at(Who, To).";

fn work_of(world: &mut World, ticks: u32) -> u64 {
    (0..ticks).map(|_| world.tick_into(&mut (), None, &mut Vec::new())).sum()
}

#[test]
fn believers_in_an_unchanging_room_cost_nothing() {
    let work = |standing: u32| {
        let mut world = load(&format!(
            "{WALKERS}  at(bee, hive).  npc bee steps while(true, [do(go(bee, lawn)), do(go(bee, hive))]).
             :- forall(between(1, {standing}, N), assertz(at(n(N), hall))).
             npc n(N) when between(1, {standing}, N).
             goal fetch for n(N) when at(bee, Room) wants at(n(N), Room)."
        ));
        work_of(&mut world, 4);
        work_of(&mut world, 20)
    };
    assert_eq!(work(100), work(0));
}

#[test]
fn a_look_costs_what_has_changed_and_not_what_is_in_sight() {
    let work = |furniture: u32| {
        let mut world = load(&format!(
            "{WALKERS}  at(ann, hall).  npc ann.
             :- forall(between(1, {furniture}, N), assertz(at(chair(N), hall))).
             npc clock steps while(true, [assertz(at(cat, hall)), sleep(1), retract(at(cat, hall)), sleep(1)]).
             remember at(clock, _) for clock."
        ));
        work_of(&mut world, 4);
        work_of(&mut world, 20)
    };
    let (few, many) = (work(10), work(2_000));
    assert!(many < few * 3 / 2, "{few} and {many}");
}

#[test]
fn what_a_believer_keeps_stays_the_same_size() {
    let script = format!(
        "{WALKERS}  remember mark(N) when true lasts 5.  mark(0).
         npc n(N) when between(1, 6, N) steps while(true, [random_between(1, 4, Room), do(go(n(N), Room))]).
         npc clock steps while(true, [retract(mark(N)), M is N + 1, assertz(mark(M)), spawn(fly(M), despawn(fly(M))), sleep(1)])."
    );
    let mut limits = Limits::default();
    (limits.facts, limits.world_bytes) = (200, 200_000);
    let builder = World::builder().source("test.npc", script).limits(limits);
    let mut world = builder
        .detail(Detail::Output)
        .build()
        .unwrap_or_else(|errors| panic!("{}", render(&errors)));
    let events: Vec<_> = (0..2_000).flat_map(|_| world.tick(&mut (), None)).collect();
    assert_eq!(crate::common::transcript(&events), "");
    assert_eq!(answers(&mut world, "mark(N)"), ["N = 2000"]);
}

#[test]
fn beliefs_count_against_the_limit_on_facts() {
    let mut world =
        load("remember mark(_) when true.  :- dynamic mark/1.  npc n(N) when between(1, 30, N).");
    world.limits_mut().facts = 100;
    (0..5).for_each(|n| world.add(&Term::compound("mark", [n.into()])).unwrap());
    assert!(crate::common::transcript(&world.tick(&mut (), None)).contains("limit"));
    assert_eq!(world.npcs().iter().map(|npc| world.beliefs(npc).len()).sum::<usize>(), 95);
}
