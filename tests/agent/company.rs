//! What must hold of branches, tracks and parties, checked on seeded random scripts.

use std::collections::BTreeMap;
use std::fmt::Write;

use npc::{Event, EventKind, Game, Term, Ticket, World};

use crate::common::{actions, answers, load, render, term};
use crate::generate::Dice;
use crate::properties::log;

const WORLDS: u64 = 48;
/// After this many ticks nothing new starts.
const BUSY: i64 = 30;
/// Every plan is over by this tick, unless somebody waits for ever.
const LAST: i64 = 600;

/// `begin` and `finish` keep the books of clean-ups.
const SETTING: &str = "
    :- style_check(-singleton).
    :- host_action(wave/2).
    :- dynamic lit/1, stop/0, open/2, twice/1.
    quantity serial.  quantity stairs(_).
    begin(N) :- serial += 1, serial(N), myself(Me), assertz(open(Me, N)).
    finish(N) :- myself(Me), ( retract(open(Me, N)) -> true ; assertz(twice(N)) ).
    action work(_, N) takes N.
    action wave(_, _) takes 2.
    action use(Who, N) claims tool(N) takes 2.
    action grip(Who) claims hands(Who).
    action light(_, N) needs not(lit(N)) causes lit(N) takes 2.
    action douse(_, N) needs lit(N) causes not(lit(N)).
    action climb(Who, N) needs between(1, 2, N) causes stairs(Who) += N.
    script act(Verb, N) steps myself(Me), Action =.. [Verb, Me, N], within(12, do(Action)).
";

fn leaf(dice: &mut Dice) -> String {
    let n = dice.roll(2);
    match dice.roll(16) {
        0..=2 => format!("act(work, {})", 1 + dice.roll(3)),
        3 | 4 => format!("act(use, {n})"),
        5 => format!("act(wave, {n})"),
        6 => format!("act(light, {n})"),
        7 => format!("act(douse, {n})"),
        8 => "[myself(G#), within(12, do(grip(G#)))]".into(),
        9 => format!("sleep({})", dice.roll(4)),
        10 => format!("within(4, wait(lit({n})))"),
        11 => "[myself(M#), T# is stairs(M#) + 3, within(30, achieve(stairs(M#) >= T#))]".into(),
        12 => format!("notify(n({}), bang({n}))", dice.roll(4)),
        13 => format!("within(5, while(not(lit({n})), if(stop, [])))"),
        14 => ["fail", "fail", "throw(oops)", "Shared = 1", "Shared = 2"][dice.roll(5) as usize]
            .into(),
        _ if dice.roll(8) == 0 => format!("despawn(n({}))", dice.roll(4)),
        _ => "print(Shared)".into(),
    }
    .replace('#', &dice.roll(1 << 30).to_string())
}

/// `party` is the NPC that the plan may give plans to.
fn plan(dice: &mut Dice, depth: u32, party: Option<u32>) -> String {
    if depth == 0 {
        return leaf(dice);
    }
    let (choice, n, mark) = (dice.roll(13), dice.roll(4), dice.roll(1 << 30));
    let mut inner = |party| plan(dice, depth - 1, party);
    match (choice, party) {
        (0 | 1, _) => format!("together([{}, {}])", inner(party), inner(party)),
        (2, _) => format!("race([{}, {}, {}])", inner(party), inner(party), inner(party)),
        (3, _) => format!("[{}, {}]", inner(party), inner(party)),
        (4, _) => format!("either({}, {})", inner(party), inner(party)),
        (5 | 6, _) => {
            format!(
                "[begin(F{mark}), finally({}, [finish(F{mark}), {}])]",
                inner(party),
                inner(party)
            )
        }
        (7, _) => format!("claim(tool({}), {})", n % 2, inner(party)),
        (8, _) => format!("until(lit({}), {})", n % 2, inner(party)),
        (9..=11, Some(other)) => format!("n({other}): {}", inner(None)),
        _ => format!("with(n({n}), {})", inner(Some(n))),
    }
}

fn script(seed: u64) -> String {
    let (dice, mut text) = (&mut Dice::new(seed), SETTING.to_owned());
    for number in 0..7 {
        let track = ["", "", "", "track voice", "track voice", "track all"][dice.roll(6) as usize];
        let party = (dice.roll(2) == 0).then(|| dice.roll(4));
        let with = party.map(|other| format!("with n({other})")).unwrap_or_default();
        let (who, priority, rest) = (dice.roll(4), 1 + dice.roll(6), 2 + dice.roll(8));
        let start = match number {
            0 | 1 => {
                format!("reaction r{number} on bang({number}) when not(stop) priority {priority}")
            }
            2 => format!("goal g2 for n({who}) when not(stop), now(T) score T mod 7"),
            _ => format!("goal g{number} for n({who}) when not(stop) priority {priority}"),
        };
        let steps = plan(dice, 3, party);
        writeln!(text, "{start} {track} {with} cooldown {rest} steps {steps}.").unwrap();
    }
    for n in 0..4 {
        writeln!(text, "npc n({n}) steps {}.", plan(dice, 2, None)).unwrap();
    }
    text
}

/// A game that ends each of its actions after a tick or two, now and then badly.
#[derive(Default)]
struct Hall(Vec<Ticket>);

impl Game for Hall {
    fn start(&mut self, ticket: Ticket, _action: &Term) {
        self.0.push(ticket);
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.0.retain(|own| *own != ticket);
    }
}

struct Run {
    world: World,
    hall: Hall,
    dice: Dice,
}

fn build(script: &str, is_optimised: bool) -> World {
    let builder = World::builder().source("hall.npc", script).optimise(is_optimised);
    builder.build().unwrap_or_else(|errors| panic!("{script}\n{}", render(&errors)))
}

impl Run {
    fn new(script: &str, seed: u64, is_optimised: bool) -> Run {
        Run { world: build(script, is_optimised), hall: Hall::default(), dice: Dice::new(seed) }
    }

    fn tick(&mut self, budget: Option<u64>) -> Vec<Event> {
        let Run { world, hall, dice } = self;
        for ticket in hall.0.extract_if(.., |_| dice.roll(2) == 0).collect::<Vec<_>>() {
            world.finish(ticket, dice.roll(4) > 0);
        }
        let (npc, bang) =
            (term(&format!("n({})", dice.roll(4))), term(&format!("bang({})", dice.roll(2))));
        match dice.roll(60) {
            _ if world.now() == BUSY => world.add(&term("stop")).unwrap(),
            0..=9 => world.notify(&npc, &bang).unwrap(),
            10 if world.now() < BUSY => drop(world.despawn(&npc)),
            _ => {}
        }
        world.tick(hall, budget)
    }
}

#[test]
fn all_that_starts_ends_once_and_leaves_nothing_behind() {
    let mut story = String::new();
    for seed in 0..WORLDS {
        let (script, budget) =
            (script(seed), [None, None, Some(150), Some(600)][seed as usize % 4]);
        let (mut run, mut open) = (Run::new(&script, seed, true), BTreeMap::<_, i32>::new());
        let is_busy = |world: &World| world.npcs().iter().any(|npc| !world.queues(npc).is_empty());
        while run.world.now() <= BUSY || is_busy(&run.world) {
            assert!(run.world.now() < LAST, "seed {seed}: somebody waits for ever\n{script}");
            let events = run.tick(budget);
            story.extend(log(&events));
            for Event { npc, kind, .. } in events {
                let (thing, change) = match kind {
                    EventKind::ActionStarted { action, .. }
                    | EventKind::GoalStarted { goal: action, .. } => (action, 1),
                    EventKind::ActionDone { action, .. }
                    | EventKind::ActionFailed { action, .. }
                    | EventKind::ActionCancelled { action, .. } => (action, -1),
                    EventKind::GoalDone { goal, .. }
                    | EventKind::GoalFailed { goal, .. }
                    | EventKind::GoalCancelled { goal, .. } => (goal, -1),
                    EventKind::Error { error, .. } => {
                        assert_eq!(
                            error.code(),
                            "uncaught-exception",
                            "seed {seed}: {error:#}\n{script}"
                        );
                        continue;
                    }
                    _ => continue,
                };
                let count = open.entry((npc, thing)).or_default();
                *count += change;
                assert!(*count >= 0, "seed {seed}: {open:?}\n{script}");
            }
            for holder in answers(&mut run.world, "claimed(_, Who)") {
                let queues = run.world.queues(&term(&holder["Who = ".len()..]));
                assert!(!queues.is_empty(), "seed {seed}: {holder}\n{script}");
            }
        }
        open.retain(|_, count| *count != 0);
        assert!(open.is_empty() && run.hall.0.is_empty(), "seed {seed}: {open:?}\n{script}");
        let left =
            answers(&mut run.world, "claimed(R, _) ; twice(R) ; open(Who, R), intends(Who, _)");
        assert!(left.is_empty(), "seed {seed}: {left:?}\n{script}");
    }
    for word in [
        "GoalStarted { goal: party_of(",
        "ActionCancelled",
        "Suspended { goal: party_of(",
        "Despawned",
        "climb",
        "wave",
    ] {
        assert!(story.matches(word).count() > 20, "too few of {word}");
    }
}

#[test]
fn selective_waking_does_not_change_what_a_company_does() {
    for seed in 100..100 + WORLDS {
        let script = script(seed);
        let mut runs = [true, false].map(|is_on| Run::new(&script, seed, is_on));
        for _ in 0..2 * BUSY {
            let [selective, thorough] = runs.each_mut().map(|run| log(&run.tick(None)));
            assert_eq!(selective, thorough, "seed {seed}\n{script}");
        }
    }
}

#[test]
fn a_company_goes_on_exactly_from_a_save_at_any_tick() {
    for seed in 200..200 + WORLDS / 2 {
        let script = script(seed);
        let mut runs = [(); 2].map(|()| Run::new(&script, seed, true));
        for _ in 0..BUSY + 10 {
            let world = &mut runs[1].world;
            let save = world.save().unwrap();
            assert!(world.restore(&save).unwrap().is_empty(), "seed {seed}\n{script}");
            assert_eq!(world.save().unwrap(), save, "seed {seed}\n{script}");
            for npc in world.npcs() {
                world.why(&npc).unwrap();
            }
            let [plain, saved] =
                runs.each_mut().map(|run| (log(&run.tick(None)), run.world.checksum()));
            assert_eq!(plain, saved, "seed {seed}\n{script}");
        }
    }
}

#[test]
fn nobody_waits_for_ever_after_an_edit_or_a_move() {
    for seed in 300..300 + WORLDS / 2 {
        let (mut run, mut other) =
            (Run::new(&script(seed), seed, true), build(&(SETTING.to_owned() + "stop."), true));
        (0..5 + seed % 20).for_each(|_| drop(run.tick(None)));
        let _ = run.world.move_npc(&term(&format!("n({})", seed % 4)), &mut other);
        run.tick(None);
        run.world
            .reload(build(&script(seed + 1000 * (seed % 2)).replace("voice", "mouth"), true))
            .unwrap();
        for _ in 0..200 {
            run.tick(None);
            other.tick(&mut (), None);
        }
        for world in [&mut run.world, &mut other] {
            assert!(world.npcs().iter().all(|npc| world.queues(npc).is_empty()), "seed {seed}");
            assert_eq!(answers(world, "claimed(R, _) ; twice(R)").len(), 0, "seed {seed}");
        }
    }
}

#[test]
fn a_branch_and_a_track_go_on_while_a_search_waits_for_its_budget() {
    let mut world = load(
        "action hum(_).  action tap(_).  action set(_, N) needs between(1, 12, N) causes on(N).
         all_on :- forall(between(1, 12, N), on(N)).
         goal beat track feet steps while(true, do(tap(x))).
         npc x steps race([achieve(all_on), while(true, do(hum(x)))]).",
    );
    let done: Vec<Vec<String>> =
        (0..10).map(|_| actions(&world.tick(&mut (), Some(2_000)))).collect();
    assert_eq!(world.searching().count(), 1);
    assert!(done.iter().all(|own| own.len() == 2), "{done:?}");
    let late = (0..2_000).flat_map(|_| actions(&world.tick(&mut (), Some(2_000))));
    assert_eq!(late.filter(|action| action.contains("set(")).count(), 12);
}

#[test]
fn those_who_wait_in_branches_or_for_a_partner_cost_nothing() {
    let mut world = load(
        ":- dynamic bell/0.  action nap(_).
         goal lead for a(N) with b(N) steps race([wait(bell), b(N): together([wait(bell), sleep(900)])]).
         goal long for c(N) with b(N) steps do(nap(c(N))).
         npc Who when between(1, 50, N), member(Who, [a(N), b(N), c(N)]).",
    );
    let mut work =
        |ticks| (0..ticks).map(|_| world.tick_into(&mut (), None, &mut Vec::new())).sum::<u64>();
    assert!(work(4) > 0);
    assert_eq!(work(50), 0);
}

#[test]
fn an_edit_reaches_a_loop_in_a_branch_and_a_new_branch_starts_them_all_again() {
    let text = |branches: &str| {
        load(&format!(
            "action a(_, _).  script idle steps together([{branches}]).  npc x steps idle."
        ))
    };
    let done = |world: &mut World| {
        let ticks = (0..3).map(|_| actions(&world.tick(&mut (), None)).join(" "));
        ticks
            .map(|own| own.replace(|c: char| !c.is_alphabetic(), "").replace("ax", " "))
            .collect::<String>()
    };
    let mut world = text("[do(a(x, first)), while(true, do(a(x, old)))]");
    assert_eq!(done(&mut world), " first old old");
    assert!(
        world.reload(text("[do(a(x, first)), while(true, do(a(x, new)))]")).unwrap().is_empty()
    );
    assert_eq!(done(&mut world), " new new new");
    world.reload(text("[do(a(x, first)), while(true, do(a(x, new)))], do(a(x, more))")).unwrap();
    assert_eq!(done(&mut world), " first more new new");
}
