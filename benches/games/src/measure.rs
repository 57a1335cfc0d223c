//! CPU time, of this thread and of other programs.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::time::{ClockId, clock_gettime};

use crate::Result;

/// How long one batch of a short piece of work lasts, and how many batches there are.
const BATCH_SECONDS: f64 = 0.05;
const BATCHES: usize = 7;

fn clock() -> f64 {
    let time = clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).expect("threads have a CPU clock");
    std::time::Duration::from(time).as_secs_f64()
}

/// The seconds that `work` takes, and its result.
pub fn once<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = clock();
    let result = work();
    (clock() - start, result)
}

/// The seconds that one call of `work` takes, in the median of several batches.
pub fn repeated<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut batch =
        |count: u32| once(|| (0..count).for_each(|_| drop(std::hint::black_box(work())))).0;
    let mut count = 1;
    while batch(count) < BATCH_SECONDS {
        count *= 2;
    }
    percentile(&mut [(); BATCHES].map(|()| batch(count) / f64::from(count)), 50.0)
}

pub fn percentile(times: &mut [f64], percent: f64) -> f64 {
    times.sort_by(f64::total_cmp);
    times[((times.len() - 1) as f64 * percent / 100.0).round() as usize]
}

/// The user and system seconds that a program takes, and what it prints.
pub fn process(command: &mut Command) -> Result<(f64, String)> {
    let children = || -> Result<f64> {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    let (name, start) = (command.get_program().display().to_string(), children()?);
    let output = command.output().map_err(|error| format!("cannot run {name}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok((children()? - start, String::from_utf8(output.stdout)?))
}

/// A time with three significant figures.
pub fn shown(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    let value = seconds / size;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// The path of a file among the workloads.
pub fn workload(file: &str) -> String {
    format!("{}/workloads/{file}", env!("CARGO_MANIFEST_DIR"))
}

/// The words after `npc` and its command on a script's `% run:` line.
pub fn arguments(script: &str) -> Vec<&str> {
    let line = script.lines().find_map(|line| line.strip_prefix("% run: ")).unwrap_or_default();
    line.split_whitespace().skip(2).collect()
}
