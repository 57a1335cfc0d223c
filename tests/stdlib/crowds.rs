//! Movers that stay where they arrive. The others arrive too, or get a note that says why not.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use npc::{Event, EventKind, Severity, Term};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{self, actions, run_ticks, transcript};

type Cell = (i64, i64);

/// Each note, as `CODE: MESSAGE`. There must be no error.
fn notes(events: &[Event]) -> Vec<String> {
    let note = |event: &Event| match &event.kind {
        EventKind::Error { error, .. } | EventKind::Note { note: error, .. } => {
            assert_eq!(error.severity(), Severity::Note, "{error}");
            Some(format!("{}: {error}", error.code()))
        }
        _ => None,
    };
    events.iter().filter_map(note).collect()
}

fn script(rows: &[&str], rest: &str) -> String {
    format!(":- use_module(library(grid)).\n:- load_map({rows:?}).\n{rest}")
}

fn play(rows: &[&str], rest: &str, ticks: u32) -> Vec<Event> {
    run_ticks(&mut common::load(&script(rows, rest)), ticks)
}

const ANN: &str = "position(ann, cell(1, 1)).  npc ann steps travel(cell(5, 1)), print(arrived).";

#[test]
fn a_target_that_is_taken_for_good_gets_one_note() {
    let ben = "position(ben, cell(5, 2)).  npc ben steps travel(cell(5, 1)).";
    assert_eq!(
        notes(&play(&[".....", "....."], &format!("{ANN} {ben}"), 600)),
        ["never-arrives: ann, tick 31: cannot arrive at cell(5,1): ben has finished there"]
    );
}

#[test]
fn a_mover_that_is_walled_in_gets_one_note_and_goes_on_once_it_can() {
    let rest = format!("{ANN} position(ben, cell(3, 1)).  position(cal, cell(3, 2)).  npc ben.");
    let script = script(&[".....", "....."], &rest);
    let mut world = common::load(&script);
    let notes_so_far = notes(&run_ticks(&mut world, 100));
    assert_eq!(notes_so_far.len(), 1);
    assert!(notes_so_far[0].ends_with("close every way, as ben does at cell(3,1)"));

    let save = world.save().unwrap();
    let mut world = common::load(&script);
    world.restore(&save).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 300)), "");
    world.remove(&common::term("position(cal, cell(3, 2))")).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 80)), "arrived");
}

#[test]
fn a_mover_that_will_move_on_is_waited_for_with_no_note() {
    let leaves = "travel(cell(3, 2))";
    for ben in [
        format!("npc ben steps sleep(90), {leaves}."),
        format!("npc ben.  goal go for ben when now(91) steps {leaves}."),
        format!(
            "npc ben.  reaction go for ben on bell steps {leaves}.
                 npc cal steps sleep(89), notify(ben, bell)."
        ),
    ] {
        let rest = format!("position(ben, cell(3, 1)).  {ben} {ANN}");
        let events = play(&[".....", "##.##"], &rest, 95);
        assert_eq!(transcript(&events), "arrived", "{ben}");
    }
}

#[test]
fn a_wait_with_no_end_in_sight_gets_one_note() {
    let rest = format!("{ANN} position(ben, cell(3, 1)).  npc ben steps while(true, sleep(5)).");
    let notes = notes(&play(&["....."], &rest, 900));
    assert_eq!(notes.len(), 1);
    assert!(
        notes[0].starts_with("no-progress: ann") && notes[0].contains("ben stands at cell(3,1)")
    );
}

#[test]
fn movers_with_no_room_to_pass_get_a_note_each() {
    let rest = format!("{ANN} position(ben, cell(5, 1)).  npc ben steps travel(cell(1, 1)).");
    let notes = notes(&play(&["....."], &rest, 900));
    assert_eq!(notes.len(), 2, "{notes:?}");
    assert!(notes.iter().all(|note| note.contains("no room to pass")), "{notes:?}");
}

#[test]
fn a_mover_that_cannot_arrive_holds_nobody_up() {
    let rest = format!(
        "{ANN} position(statue, cell(5, 1)).
         position(ben, cell(3, 2)).  npc ben steps sleep(10), travel(cell(4, 1))."
    );
    let done = actions(&play(&[".....", "#..##"], &rest, 100));
    assert!(done.iter().any(|action| action.ends_with("step(ben,cell(4,1))")), "{done:?}");
}

#[test]
fn a_note_does_not_fail_a_test_or_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stuck.npc");
    let rest = format!("{ANN} position(statue, cell(3, 1)).  test \"it waits\" steps sleep(50).");
    std::fs::write(&path, script(&["....."], &rest)).unwrap();
    for command in ["run", "test"] {
        let mut npc = std::process::Command::new(env!("CARGO_BIN_EXE_npc"));
        let output = npc.arg(command).arg(&path).args(["--ticks", "60"]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert!(command == "test" || String::from_utf8_lossy(&output.stderr).contains("statue"));
    }
}

#[test]
fn in_a_crush_each_mover_arrives_or_gets_one_note() {
    let rows = ["..#...", "##...#", ".#..#.", "##...#", ".#..#.", ".....#"];
    let is_open = |&(x, y): &Cell| {
        let row = rows.get((y - 1) as usize);
        row.and_then(|row| row.chars().nth((x - 1) as usize)) == Some('.')
    };
    let mut floor: Vec<Cell> = reached((4, 4), is_open).into_iter().collect();
    for seed in 0..8 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut rest = String::from("npc m(N) when target(N, To) steps travel(To).\n");
        for fact in ["position(m(N), C)", "target(N, C)"] {
            floor.shuffle(&mut random);
            for (number, cell) in floor[..9].iter().enumerate() {
                let fact = fact.replace('N', &number.to_string());
                writeln!(rest, "{}.", fact.replace('C', &format!("cell{cell:?}"))).unwrap();
            }
        }
        let events = play(&rows, &rest, 600);
        let is_outcome = |event: &&Event| {
            matches!(
                event.kind,
                EventKind::GoalDone { .. } | EventKind::Error { .. } | EventKind::Note { .. }
            )
        };
        let outcomes: Vec<_> = events.iter().filter(is_outcome).map(|event| &event.npc).collect();
        let movers: BTreeSet<_> = outcomes.iter().collect();
        assert_eq!((outcomes.len(), movers.len()), (9, 9), "seed {seed}: {:?}", notes(&events));
    }
}

#[test]
fn in_random_crowds_each_mover_arrives_or_is_walled_off_and_told_so() {
    let stranded: usize = (0..12).map(|seed| crowd(seed, 14, 20, seed as u32 % 3 * 12).0).sum();
    assert!(stranded > 0);
}

#[test]
fn a_hundred_movers_cross_a_map_of_32_by_32_with_little_work() {
    let (_, work) = crowd(1, 32, 100, 10);
    assert!(work < 5_000_000, "{work}");
}

/// Plays a crowd on a map where `walls` cells in a hundred are solid. Gives how many movers were
/// left with no way, and the work.
fn crowd(seed: u64, size: i64, movers: usize, walls: u32) -> (usize, u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut floor = BTreeSet::new();
    while (floor.len() as i64) < size * size / 2 {
        let cells = (1..=size).flat_map(|x| (1..=size).map(move |y| (x, y)));
        let open: BTreeSet<Cell> = cells.filter(|_| !random.random_ratio(walls, 100)).collect();
        floor = reached(*open.first().unwrap(), |cell| open.contains(cell));
    }
    let mut draw = || {
        let mut cells: Vec<Cell> = floor.iter().copied().collect();
        cells.shuffle(&mut random);
        cells[..movers].to_vec()
    };
    let (mut places, targets) = (draw(), draw());
    let mut rest = String::from("npc m(N) when target(N, To) steps travel(To).\n");
    for (number, (from, to)) in places.iter().zip(&targets).enumerate() {
        writeln!(rest, "position(m({number}), cell{from:?}).  target({number}, cell{to:?}).")
            .unwrap();
    }
    let row = |y| (1..=size).map(|x| if floor.contains(&(x, y)) { '.' } else { '#' }).collect();
    let rows: Vec<String> = (1..=size).map(row).collect();
    let script = script(&rows.iter().map(String::as_str).collect::<Vec<_>>(), &rest);

    let mut world = common::load(&script);
    let (mut arrived, mut told) = (BTreeSet::new(), BTreeMap::new());
    while (0..movers).any(|mover| !arrived.contains(&mover) && !told.contains_key(&mover)) {
        assert!(world.now() < 600, "seed {seed}: some are still on their way in\n{script}");
        for event in world.tick(&mut (), None) {
            let [Term::Int(mover)] = *event.npc.as_ref().unwrap().args() else { panic!() };
            let mover = mover as usize;
            match &event.kind {
                EventKind::ActionDone { action, .. } => {
                    let [Term::Int(x), Term::Int(y)] = *action.args()[1].args() else { panic!() };
                    assert!(floor.contains(&(x, y)) && !places.contains(&(x, y)), "{action}");
                    places[mover] = (x, y);
                }
                EventKind::GoalDone { .. } => assert!(arrived.insert(mover)),
                EventKind::Error { error, .. } | EventKind::Note { note: error, .. } => {
                    assert_eq!(told.insert(mover, error.code()), None, "seed {seed}: {error}");
                }
                _ => {}
            }
        }
    }
    let parked: BTreeSet<Cell> = arrived.iter().map(|mover| targets[*mover]).collect();
    for (mover, code) in &told {
        let within = reached(places[*mover], |cell| floor.contains(cell) && !parked.contains(cell));
        assert!(
            !within.contains(&targets[*mover]),
            "seed {seed}: m({mover}) has a way in\n{script}"
        );
        assert_eq!(*code, "never-arrives");
    }
    (told.len(), world.work())
}

fn reached(from: Cell, is_open: impl Fn(&Cell) -> bool) -> BTreeSet<Cell> {
    let (mut seen, mut pending) = (BTreeSet::from([from]), vec![from]);
    while let Some((x, y)) = pending.pop() {
        let beside = [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)].into_iter();
        pending.extend(beside.filter(|cell| is_open(cell) && seen.insert(*cell)));
    }
    seen
}
