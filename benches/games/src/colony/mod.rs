//! The frames of a colony of 300 under a budget, with an autosave.

mod game;

use npc::{EventKind, World};

use crate::measure::{once, percentile, repeated, shown};
use crate::{Result, Row};
use game::{Colony, SCRIPT};

const FRAMES: usize = 6_000;
const BUDGETS: [(u64, &str); 2] = [(5_000, "5,000"), (25_000, "25,000")];
const AUTOSAVE_EVERY: usize = 200;

/// Each time is the least of several identical runs, which leaves out the machine's own pauses.
#[derive(Clone)]
struct Frame {
    work: u64,
    tick: f64,
    /// The tick, the game's reports before it, and the snapshot for an autosave.
    whole: f64,
    /// How many colonists had started an action by its end.
    movers: usize,
}

fn play(budget: u64, frames: &mut [Frame]) -> Result<World> {
    let (mut world, mut game) = (World::from_source("colony.npc", SCRIPT)?, Colony::default());
    let (mut events, mut movers, mut autosaves) =
        (Vec::new(), std::collections::BTreeSet::new(), Vec::new());
    for (number, frame) in (1..).zip(frames) {
        let (reports, reported) = once(|| game.advance(&mut world));
        reported?;
        let (tick, work) = once(|| world.tick_into(&mut game, Some(budget), &mut events));
        let (copy, snapshot) = once(|| (number % AUTOSAVE_EVERY == 0).then(|| world.snapshot()));
        autosaves.extend(snapshot.map(|snapshot| std::thread::spawn(move || snapshot.save())));
        for event in events.drain(..) {
            match event.kind {
                EventKind::ActionStarted { .. } => _ = movers.insert(event.npc),
                EventKind::Error { error, .. } => return Err(error.into()),
                _ => {}
            }
        }
        let whole = frame.whole.min(reports + tick + copy);
        *frame = Frame { work, tick: frame.tick.min(tick), whole, movers: movers.len() };
    }
    for autosave in autosaves {
        let save = autosave.join().map_err(|_| "an autosave panicked")?;
        World::from_source("colony.npc", SCRIPT)?.restore(&save)?;
    }
    Ok(world)
}

pub fn run(runs: u32) -> Result<Vec<Row>> {
    let (mut rows, mut last) = (Vec::new(), None);
    for (budget, name) in BUDGETS {
        let unseen = Frame { work: 0, tick: f64::INFINITY, whole: f64::INFINITY, movers: 0 };
        let mut frames = vec![unseen; FRAMES];
        for _ in 0..runs {
            last = Some(play(budget, &mut frames)?);
        }
        let worst = |time: fn(&Frame) -> f64| frames.iter().map(time).fold(0.0, f64::max);
        let full = frames.iter().filter(|frame| frame.work >= budget);
        let median = percentile(&mut full.map(|frame| frame.tick).collect::<Vec<_>>(), 50.0);
        let label = |what: &str| format!("colony with a budget of {name}, {what}");
        let peer = "a median tick that uses it all";
        rows.push(Row::overhead(&label("worst tick"), worst(|own| own.tick), peer, median));
        rows.push(Row::alone(label("worst frame"), shown(worst(|own| own.whole))));
        let most = worst(|own| own.work as f64) / budget as f64;
        rows.push(Row::alone(label("most work in a tick"), format!("{most:.2} budgets")));
        let all = frames.iter().position(|frame| frame.movers >= 300);
        let all = all.map_or("never".into(), |frame| format!("frame {}", frame + 1));
        rows.push(Row::alone(label("all 300 have acted"), all));
    }
    let mut world = last.ok_or("the colony did not run")?;
    let save = repeated(|| world.save());
    rows.push(Row::overhead("colony, a snapshot", repeated(|| world.snapshot()), "a save", save));
    rows.push(Row::overhead("colony, a checksum", repeated(|| world.checksum()), "a save", save));
    Ok(rows)
}
