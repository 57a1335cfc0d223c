//! What must hold of every run, checked on seeded random scripts.

use std::collections::BTreeMap;

use npc::{Detail, Event, EventKind, Term, World};

use crate::common::{render, term};
use crate::generate::Dice;
use crate::stage::Stage;

const WORLDS: u64 = 72;
const TICKS: i64 = 40;

fn build(script: &str, seed: u64, is_optimised: bool, detail: Detail) -> World {
    let builder = World::builder().source("test.npc", script).seed(seed).detail(detail);
    builder.optimise(is_optimised).build().unwrap_or_else(|errors| panic!("{}", render(&errors)))
}

/// The events, but for reasons, errors and notes, whose wording and repeats a save does not keep.
pub fn log(events: &[Event]) -> Vec<String> {
    let line = |Event { tick, npc, kind, .. }: &Event| match kind {
        EventKind::Error { .. } | EventKind::Note { .. } => None,
        EventKind::GoalFailed { goal, .. } => Some(format!("{tick} {npc:?} failed {goal}")),
        EventKind::ActionFailed { action, .. } => Some(format!("{tick} {npc:?} failed {action}")),
        kind => Some(format!("{tick} {npc:?} {kind:?}")),
    };
    events.iter().filter_map(line).collect()
}

/// The host's own interference before a tick, which depends on `dice` alone.
pub fn meddle(world: &mut World, dice: &mut Dice) {
    let n = Term::from(dice.roll(3));
    let named = |name: &str| Term::compound(name, [n.clone()]);
    match dice.roll(24) {
        0 => world.add(&named("on")).unwrap(),
        1 => world.remove(&named("on")).unwrap(),
        2 => world.notify(&Term::Var(0), &named("bang")).unwrap(),
        3 if dice.roll(4) == 0 => drop(world.despawn(&named("n"))),
        4 => world.add(&Term::compound("mark", [n.clone(), n])).unwrap(),
        5 => world.remove(&Term::compound("holds", [named("n"), Term::Var(0)])).unwrap(),
        _ => {}
    }
}

#[test]
fn each_action_and_queue_has_one_ending_and_no_claim_outlives_its_holder() {
    let (claimed, mut endings) = (term("claimed(_, _)"), [0; 3]);
    let (mut answers, mut starts, mut cancels, mut errors) = (0, 0, 0, 0);
    for seed in 0..WORLDS {
        let mut dice = Dice::new(seed);
        let script = dice.script(true);
        let mut world = build(&script, seed, true, Detail::Actions);
        let mut stage = Stage::new(seed);
        let (mut running, mut queues) = (BTreeMap::new(), BTreeMap::<_, i32>::new());
        for tick in 0..=TICKS {
            let budget = (seed % 3 == 0).then(|| u64::from(dice.roll(60)));
            meddle(&mut world, &mut dice);
            if tick == TICKS {
                world.npcs().iter().for_each(|npc| assert!(world.despawn(npc)));
            }
            for Event { npc, kind, .. } in stage.tick(&mut world, budget) {
                let mut end = |action, ending: usize| {
                    assert_eq!(running.remove(&npc), Some(action), "seed {seed}\n{script}");
                    endings[ending] += 1;
                };
                match kind {
                    EventKind::ActionDone { action, .. } => end(action, 0),
                    EventKind::ActionFailed { action, .. } => end(action, 1),
                    EventKind::ActionCancelled { action, .. } => end(action, 2),
                    EventKind::ActionStarted { action, .. } => {
                        assert_eq!(running.insert(npc, action), None, "seed {seed}\n{script}");
                    }
                    EventKind::GoalStarted { goal, .. } => {
                        *queues.entry((npc, goal)).or_default() += 1
                    }
                    EventKind::GoalDone { goal, .. }
                    | EventKind::GoalFailed { goal, .. }
                    | EventKind::GoalCancelled { goal, .. } => {
                        *queues.entry((npc, goal)).or_default() -= 1
                    }
                    EventKind::Error { .. } => errors += 1,
                    _ => {}
                }
            }
            let claims: Vec<_> = world.query(&claimed).map(Result::unwrap).collect();
            for claim in claims {
                let holder = &claim.term().args()[1];
                assert!(!world.queues(holder).is_empty(), "seed {seed}: {claim}\n{script}");
            }
        }
        assert!(running.is_empty(), "seed {seed}: {running:?}\n{script}");
        assert!(queues.values().all(|open| *open == 0), "seed {seed}: {queues:?}\n{script}");
        assert!(stage.running.is_empty(), "seed {seed}: {:?}\n{script}", stage.running);
        (answers, starts) = (answers + stage.answers, starts + stage.starts);
        cancels += stage.cancels;
    }
    let others = [answers, starts, cancels, errors];
    assert!(others.iter().all(|count| *count > 10), "too few calls or errors: {others:?}");
    assert!(endings.iter().all(|count| *count > 50), "too few of some ending: {endings:?}");
}

#[test]
fn selective_waking_does_not_change_a_run() {
    for seed in 1000..1000 + WORLDS {
        let script = Dice::new(seed).script(true);
        let mut runs = [true, false].map(|is_on| {
            (build(&script, seed, is_on, Detail::Actions), Dice::new(seed), Stage::new(seed))
        });
        for _ in 0..TICKS {
            let [selective, thorough] = runs.each_mut().map(|(world, dice, stage)| {
                meddle(world, dice);
                log(&stage.tick(world, None))
            });
            assert_eq!(selective, thorough, "seed {seed}\n{script}");
        }
    }
}

#[test]
fn a_budget_that_is_never_spent_does_not_change_a_run() {
    for seed in 2000..2000 + WORLDS / 3 {
        let script = Dice::new(seed).script(true);
        let [free, bounded] = [None, Some(1 << 40)].map(|budget| {
            let mut world = build(&script, seed, true, Detail::Actions);
            let mut stage = Stage::new(seed);
            (0..TICKS).flat_map(|_| log(&stage.tick(&mut world, budget))).collect::<Vec<_>>()
        });
        assert_eq!(free, bounded, "seed {seed}\n{script}");
    }
}

#[test]
fn a_save_does_not_change_a_run() {
    for seed in 3000..3000 + WORLDS / 2 {
        let mut dice = Dice::new(seed);
        let script = dice.script(true);
        let [mut steady, mut saved] = [(); 2].map(|()| build(&script, seed, true, Detail::Actions));
        let mut stages = [seed; 2].map(Stage::new);
        for _ in 0..TICKS {
            if dice.roll(8) == 0 {
                let save = saved.save().unwrap();
                saved = build(&script, 0, true, Detail::Actions);
                saved.restore(&save).unwrap();
            }
            let logs = [stages[0].tick(&mut steady, None), stages[1].tick(&mut saved, None)];
            assert_eq!(log(&logs[0]), log(&logs[1]), "seed {seed}\n{script}");
        }
    }
}

#[test]
fn tracing_and_asking_why_do_not_change_a_run() {
    let things =
        ["g0", "r0", "through", "haul(n(0))", "chore(n(0), 1)", "act0(n(1), 1, _)"].map(term);
    for seed in 4000..4000 + WORLDS / 3 {
        let script = Dice::new(seed).script(true);
        let [mut quiet, mut traced] =
            [Detail::Output, Detail::Trace].map(|detail| build(&script, seed, true, detail));
        let [mut quiet_stage, mut stage] = [seed; 2].map(Stage::new);
        for thing in things.iter().cycle().take(TICKS as usize) {
            for npc in traced.npcs() {
                traced.why(&npc).unwrap();
                drop(traced.why_not(&mut stage, &npc, thing));
            }
            let runs = [(&mut quiet, &mut quiet_stage), (&mut traced, &mut stage)];
            let [quiet, traced] = runs.map(|(world, stage)| {
                let output: String =
                    stage.tick(world, None).iter().filter_map(Event::output).collect();
                (output, world.facts().unwrap())
            });
            assert_eq!(quiet, traced, "seed {seed}\n{script}");
        }
    }
}
