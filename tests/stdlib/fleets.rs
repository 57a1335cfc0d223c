//! Random fleets on open water with rocks. The moves are judged here, from the events alone.

use std::collections::BTreeMap;
use std::fmt::Write;

use npc::{EventKind, Term};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common;

type Cell = (i64, i64);

const MOST_TICKS: u32 = 600;

const SHIPS: &str = "
:- use_module(library(grid)).
exempt(Cell) :- base(Cell).
action gather(Ship, Cell) needs position(Ship, Cell) takes 2.
action deliver(Ship) needs base(Cell), position(Ship, Cell).
npc Ship when start(Ship, _)
    steps each(errand(Ship, Cell),
               [travel(Cell), do(gather(Ship, Cell)), base(Base), travel(Base), do(deliver(Ship))]).
:- forall(start(Ship, Cell), assertz(position(Ship, Cell))).
";

#[test]
fn first_hundred_fleets_deliver_without_collisions() {
    (0..100).for_each(sail);
}

#[test]
fn second_hundred_fleets_deliver_without_collisions() {
    (100..200).for_each(sail);
}

struct Fleet {
    script: String,
    water: Vec<Cell>,
    base: Cell,
    positions: BTreeMap<String, Cell>,
    deliveries: usize,
}

fn sail(seed: u64) {
    let Fleet { script, water, base, mut positions, mut deliveries } = random_fleet(seed);
    let mut world = common::load(&script);
    for tick in 1..=MOST_TICKS {
        let place = || format!("seed {seed}, tick {tick}, in\n{script}");
        let mut moves = Vec::new();
        for event in world.tick(&mut (), None) {
            let action = match &event.kind {
                EventKind::ActionDone { action, .. } => action,
                EventKind::Error { error, .. } | EventKind::Note { note: error, .. } => {
                    panic!("{error}: {}", place())
                }
                _ => continue,
            };
            match (action.name(), action.args()) {
                (Some("deliver"), _) => deliveries -= 1,
                (Some("step"), [ship, cell]) => {
                    let [Term::Int(x), Term::Int(y)] = *cell.args() else { panic!("{action}") };
                    let to = (x, y);
                    let is_taken = to != base && positions.values().any(|other| *other == to);
                    assert!(!is_taken, "{action} collides: {}", place());
                    let from = positions.insert(ship.to_string(), to).unwrap();
                    assert!(water.contains(&to) && beside(from, to), "{action} jumps: {}", place());
                    let swaps = from != base && to != base && moves.contains(&(to, from));
                    assert!(!swaps, "{action} swaps places: {}", place());
                    moves.push((from, to));
                }
                _ => {}
            }
        }
        if deliveries == 0 {
            return;
        }
    }
    panic!("seed {seed}: {deliveries} deliveries are not made, with {positions:?} in\n{script}");
}

fn beside(a: Cell, b: Cell) -> bool {
    (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1
}

/// Up to 12 ships, at the base or out at sea, each with errands to some of four places.
fn random_fleet(seed: u64) -> Fleet {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (width, height) = (random.random_range(6..=9), random.random_range(6..=8));
    let mut water = Vec::new();
    while (water.len() as i64) < width * height * 2 / 3 {
        let cells = (1..=height).flat_map(|y| (1..=width).map(move |x| (x, y)));
        water = joined(cells.filter(|_| random.random_range(0..100) >= 15).collect());
    }
    water.shuffle(&mut random);
    let (base, sources, moorings) = (water[0], &water[1..5], &water[5..]);

    let row = |y| (1..=width).map(|x| if water.contains(&(x, y)) { '.' } else { '#' }).collect();
    let rows: Vec<String> = (1..=height).map(row).collect();
    let mut script = format!("base(cell{base:?}).\n");
    let (mut positions, mut deliveries) = (BTreeMap::new(), 0);
    for (number, &mooring) in moorings.iter().take(1 + seed as usize % 12).enumerate() {
        let start = if random.random() { base } else { mooring };
        positions.insert(format!("ship({number})"), start);
        writeln!(script, "start(ship({number}), cell{start:?}).").unwrap();
        for _ in 0..if random.random_ratio(1, 4) { 2 } else { 1 } {
            let source = sources[random.random_range(0..sources.len())];
            writeln!(script, "errand(ship({number}), cell{source:?}).").unwrap();
            deliveries += 1;
        }
    }
    writeln!(script, "{SHIPS}:- load_map({rows:#?}).").unwrap();
    Fleet { script: script.replace(",\n]", "]"), water, base, positions, deliveries }
}

/// The cells that can be reached from the last.
fn joined(mut cells: Vec<Cell>) -> Vec<Cell> {
    let mut reached: Vec<Cell> = cells.pop().into_iter().collect();
    let mut next = 0;
    while let Some(&from) = reached.get(next) {
        reached.extend(cells.extract_if(.., |cell| beside(from, *cell)));
        next += 1;
    }
    reached
}
