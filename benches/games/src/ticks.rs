//! The time and memory of whole worlds.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use npc::{Detail, World};

use crate::measure::{once, percentile, process, repeated, shown};
use crate::workload::{patrol, run};
use crate::{Result, Row};

/// A world that reports what `npc run` does by default.
fn load(script: &str) -> Result<World> {
    Ok(World::builder().source("benchmark", script).detail(Detail::Output).build()?)
}

/// The seconds for one tick, once the NPCs have settled.
fn tick_time(script: &str) -> Result<f64> {
    let mut world = load(script)?;
    run(&mut world, 5)?;
    Ok(repeated(|| world.tick(&mut (), None)))
}

/// The waiters watch the predicate that the active NPCs keep changing, but not the same facts.
pub fn among_sleepers() -> Result<Vec<Row>> {
    let active = patrol(100)?;
    let all = format!(
        "{active}
        npc sleeper(N) when between(1, 50000, N) steps sleep(1000000000).
        npc waiter(N) when between(1, 50000, N) steps wait(at(guest(N), hall))."
    );
    let work = "a tick of 100 NPCs among 100,000 that sleep or wait";
    Ok(vec![Row::overhead(work, tick_time(&all)?, "the 100 alone", tick_time(&active)?)])
}

pub fn growth() -> Result<Vec<Row>> {
    let row = |(guards, name): (u32, &str)| {
        let turn = tick_time(&patrol(guards)?)? / f64::from(guards);
        Ok(Row::alone(format!("patrol, one turn among {name} NPCs"), shown(turn)))
    };
    [(1_000, "1,000"), (10_000, "10,000"), (100_000, "100,000")].into_iter().map(row).collect()
}

/// The growth of peak resident memory from 10,000 guards to 110,000, each in a process of its own.
pub fn memory() -> Result<Vec<Row>> {
    let peak = |guards: u32| -> Result<f64> {
        let mut command = Command::new(std::env::current_exe()?);
        Ok(process(command.args(["--weigh", &guards.to_string()]))?.1.trim().parse()?)
    };
    let bytes = (peak(110_000)? - peak(10_000)?) / 100_000.0;
    let work = "patrol, peak memory for each NPC and its fact";
    Ok(vec![Row::alone(work, format!("{bytes:.0} bytes"))])
}

pub fn weigh(guards: u32) -> Result<()> {
    run(&mut load(&patrol(guards)?)?, 20)?;
    // On Linux, the count that getrusage gives starts from that of the parent process.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let bytes =
        match status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")) {
            Some(kibibytes) => kibibytes.trim().parse::<i64>()? * 1024,
            None => getrusage(UsageWho::RUSAGE_SELF)?.max_rss(),
        };
    println!("{bytes}");
    Ok(())
}

/// Searches that never find a plan: one has ever more to ground, and the other ever more states.
/// The world with neither shows how much the machine's own noise accounts for.
const HOPELESS: [(&str, &str); 3] = [
    ("no search", ""),
    (
        "an endless counter",
        "gold(0).
        action dig(dreamer) needs gold(N), M is N + 1 causes not(gold(N)), gold(M).
        npc dreamer steps while(true, [achieve([gold(N), N * N =:= 2])]).",
    ),
    (
        "13 guests for 12 chairs",
        "action seat(dreamer, Guest, Chair)
            needs between(1, 13, Guest), between(1, 12, Chair), not(seated(Guest)), not(taken(Chair))
            causes seated(Guest), taken(Chair).
        npc dreamer steps
            findall(seated(Guest), between(1, 13, Guest), Goals), while(true, [achieve(Goals)]).",
    ),
];

/// The budget is half as much again as the busy NPCs need. Every run does the same work on each
/// tick, so the least of three times for it leaves out the machine's own hiccups.
pub fn under_budget() -> Result<Vec<Row>> {
    let busy = patrol(1_000)?;
    let mut world = load(&busy)?;
    run(&mut world, 5)?;
    let before = world.work();
    run(&mut world, 1)?;
    let budget = Some((world.work() - before) * 3 / 2);
    let mut rows = Vec::new();
    for (name, script) in HOPELESS {
        let mut times = vec![f64::INFINITY; 20_000];
        for _ in 0..3 {
            let mut world = load(&format!("{busy}\n{script}"))?;
            for time in &mut times {
                *time = time.min(once(|| world.tick(&mut (), budget)).0);
            }
        }
        let median = percentile(&mut times, 50.0);
        for (tick, percent) in [("99.9th-percentile", 99.9), ("worst", 100.0)] {
            let work = format!("{tick} tick, 1,000 NPCs and {name}");
            rows.push(Row::overhead(&work, percentile(&mut times, percent), "the median", median));
        }
    }
    Ok(rows)
}

pub fn empty_world() -> Result<Vec<Row>> {
    load("")?;
    let time = repeated(|| load(""));
    Ok(vec![Row::alone("making and dropping an empty world", shown(time))])
}
