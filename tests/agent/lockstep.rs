//! Two peers run the same world under a budget. One of them also looks at it in every way.

use npc::{Detail, Game, Limits, Term, World};

use crate::colony::{self, Colony};
use crate::common::{render, term};
use crate::generate::Dice;
use crate::properties::meddle;
use crate::stage::Stage;

const DETAILS: [Detail; 3] = [Detail::Output, Detail::Actions, Detail::Trace];

fn build(script: &str, seed: u64) -> World {
    let mut limits = Limits::default();
    (limits.turn_work, limits.search_states) = (20_000, 2_000);
    let world = World::builder().source("test.npc", script).seed(seed).limits(limits).build();
    world.unwrap_or_else(|errors| panic!("{}", render(&errors)))
}

/// Makes one call that only looks. `things` are goals, actions and conditions to ask about.
fn look(world: &mut World, game: &mut dyn Game, dice: &mut Dice, things: &[Term]) {
    let npcs = world.npcs();
    let Some(npc) = npcs.get(dice.roll(npcs.len().max(1) as u32) as usize) else { return };
    let thing = &things[dice.roll(things.len() as u32) as usize];
    match dice.roll(13) {
        0 => drop(world.save().unwrap()),
        1 => drop(world.snapshot()),
        2 => drop(world.why(npc).unwrap()),
        3 => drop(world.why_not(game, npc, thing)),
        4 => drop(world.why_not(&mut (), npc, thing)),
        5 => {
            let mut search = world.plan(npc, thing).max_states(300).game(game);
            drop((search.find(), search.explain()));
        }
        6 => drop(world.plan(npc, thing).game(game).advance(20)),
        7 => drop(world.is_possible(game, thing)),
        8 => world.start_stats(),
        9 => world.set_detail(DETAILS[dice.roll(3) as usize]),
        10 => world.query(thing).seen_by(npc).game(game).take(50).for_each(drop),
        11 => world.query(&term("intends(_, _)")).for_each(drop),
        // A fact with some arguments left open, which may call for an index that no NPC needs.
        _ => {
            let facts = world.facts().unwrap();
            let fact = &facts[dice.roll(facts.len() as u32) as usize];
            let open = |(number, arg): (u32, &Term)| match dice.roll(2) {
                0 => Term::Var(number),
                _ => arg.clone(),
            };
            let pattern = Term::compound(fact.name().unwrap(), (0..).zip(fact.args()).map(open));
            world.query(&pattern).game(game).take(50).for_each(drop);
        }
    }
}

/// The checksum, and the work that led to it. Equal work is what keeps later ticks in step.
fn after_tick(world: &mut World, game: &mut dyn Game, budget: Option<u64>) -> (u64, Option<u64>) {
    let work = world.tick_into(game, budget, &mut Vec::new());
    (world.checksum(), budget.map(|_| work))
}

fn generated_things() -> [Term; 10] {
    [
        "g0",
        "r0",
        "through",
        "haul(n(0))",
        "chore(n(0), 1)",
        "act0(n(1), 1, _)",
        "on(1)",
        "holds(n(0), _)",
        "sees(n(0), _)",
        "mark(1, 2)",
    ]
    .map(term)
}

#[test]
fn looking_keeps_two_peers_in_step_under_any_budget() {
    let (things, mut cut_ticks) = (generated_things(), 0);
    for seed in 5000..5096 {
        let script = Dice::new(seed).script(true);
        let budget = [Some(5), Some(40), Some(300), Some(2_000), None][(seed % 5) as usize];
        let mut peers = [(); 2].map(|()| (build(&script, seed), Dice::new(seed), Stage::new(seed)));
        let mut curiosity = Dice::new(!seed);
        for tick in 1..=60 {
            for _ in 0..curiosity.roll(4) {
                let (world, _, stage) = &mut peers[1];
                look(world, stage, &mut curiosity, &things);
            }
            let [plain, curious] = peers.each_mut().map(|(world, dice, stage)| {
                meddle(world, dice);
                stage.report(world);
                after_tick(world, stage, budget)
            });
            assert_eq!(plain, curious, "seed {seed}, tick {tick}\n{script}");
            cut_ticks += peers[0].0.missed().chain(peers[0].0.searching()).count().min(1);
        }
    }
    assert!(cut_ticks > 500, "the budgets cut only {cut_ticks} ticks short");
}

#[test]
fn looking_keeps_two_colonies_in_step() {
    let things = [
        "dine",
        "gnaw",
        "flee",
        "at(colonist(7), inn)",
        "at(_, mine)",
        "holding(dog(1), bone)",
        "walk(colonist(9), inn)",
        "buy(colonist(3), bread)",
        "sees(colonist(2), _)",
        "distance(farm, inn, _)",
    ]
    .map(term);
    let script = colony::SCRIPT.replace("between(1, 300, N)", "between(1, 40, N)");
    for budget in [700, 5_000] {
        let mut peers = [(); 2].map(|()| (build(&script, 0), Colony::default()));
        let mut curiosity = Dice::new(budget);
        for tick in 1..=650 {
            if curiosity.roll(4) == 0 {
                let (world, game) = &mut peers[1];
                look(world, game, &mut curiosity, &things);
            }
            let [plain, curious] = peers.each_mut().map(|(world, game)| {
                game.advance(world).unwrap();
                after_tick(world, game, Some(budget))
            });
            assert_eq!(plain, curious, "budget {budget}, tick {tick}");
        }
    }
}

#[test]
fn a_peer_that_joins_from_a_save_stays_in_step_with_one_that_rewinds_to_it() {
    let things = generated_things();
    for seed in 6000..6048 {
        let (script, mut dice) = (Dice::new(seed).script(true), Dice::new(seed));
        let budget = Some([5, 40, 300, 2_000][(seed / 2 % 4) as usize]);
        let (mut host, mut stage) = (build(&script, seed), Stage::new(seed));
        for _ in 0..dice.roll(40) {
            meddle(&mut host, &mut dice);
            look(&mut host, &mut stage, &mut dice, &things);
            stage.tick(&mut host, budget);
        }
        let (snapshot, checksum, mut guest) = (host.snapshot(), host.checksum(), build(&script, 0));
        // The host may have run on before it goes back.
        (0..dice.roll(3)).for_each(|_| drop(stage.clone().tick(&mut host, budget)));
        host.rewind(&snapshot).unwrap();
        guest.restore(&snapshot.save()).unwrap();
        assert_eq!(guest.checksum(), checksum, "seed {seed}\n{script}");
        let mut peers = [host, guest].map(|world| (world, Dice::new(seed), stage.clone()));
        for tick in 1..=40 {
            let [host, guest] = peers.each_mut().map(|(world, dice, stage)| {
                meddle(world, dice);
                stage.report(world);
                after_tick(world, stage, budget)
            });
            assert_eq!(host, guest, "seed {seed}, tick {tick} after joining\n{script}");
        }
    }
}

#[test]
fn a_peer_can_join_a_colony() {
    let script = colony::SCRIPT.replace("between(1, 300, N)", "between(1, 40, N)");
    let (mut host, mut game) = (build(&script, 0), Colony::default());
    for _ in 0..510 {
        game.advance(&mut host).unwrap();
        host.tick(&mut game, Some(700));
    }
    assert!(host.searching().count() > 0);
    let (snapshot, mut guest) = (host.snapshot(), build(&script, 0));
    host.rewind(&snapshot).unwrap();
    guest.restore(&snapshot.save()).unwrap();
    let mut peers = [host, guest].map(|world| (world, game.clone()));
    for tick in 1..=300 {
        let [host, guest] = peers.each_mut().map(|(world, game)| {
            game.advance(world).unwrap();
            after_tick(world, game, Some(700))
        });
        assert_eq!(host, guest, "tick {tick} after joining");
    }
}

#[test]
fn the_checksum_tells_apart_worlds_that_will_go_on_differently() {
    let script = ":- dynamic p/1.  p(1).  p(2).  :- host_action(go/1).  action go(_).
        npc a steps X = 1, sleep(5), print(X).  npc b steps do(go(b)).  npc c.";
    let changes: [fn(&mut World); 9] = [
        |_| {},
        |world| world.add(&term("p(3)")).unwrap(),
        |world| world.change(&[term("p(1)")], &[term("p(1)")]).unwrap(),
        |world| assert!(world.holds(&term("random(_)")).unwrap()),
        |world| world.notify(&term("c"), &term("bang")).unwrap(),
        |world| world.order(&term("c"), &term("sleep(1)")).unwrap(),
        |world| world.set_pace(&term("c"), 2).unwrap(),
        |world| assert!(world.despawn(&term("c"))),
        |world| assert!(world.finish(npc::Ticket(1), true)),
    ];
    let checksums = changes.map(|change| {
        let mut world = build(script, 0);
        Stage::new(0).tick(&mut world, None);
        world.checksum();
        change(&mut world);
        world.checksum()
    });
    assert_eq!(std::collections::BTreeSet::from(checksums).len(), checksums.len());
}
