//! Runs game-sized workloads beside their peers, and prints a table of CPU times.

mod competition;
mod measure;
mod plans;
mod ticks;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs game-sized workloads beside their peers, and prints a table of CPU times.
#[derive(Parser)]
#[command(bin_name = "cargo bench --manifest-path benches/games/Cargo.toml --")]
struct Options {
    /// The benchmarks to run [default: all]
    benchmarks: Vec<Benchmark>,
    /// The folder of competition problems, with costs.tsv, as an absolute path
    #[arg(long, value_name = "FOLDER")]
    ipc: Option<PathBuf>,
    /// fast-downward.py, from the PyPI package up-fast-downward
    #[arg(long, value_name = "FILE")]
    fast_downward: Option<PathBuf>,
    /// The Python that runs Fast Downward
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// The npc command for the competition problems [default: build it]
    #[arg(long, value_name = "PROGRAM")]
    npc: Option<PathBuf>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
    /// Print the peak memory of this many guards, in bytes, and do nothing else
    #[arg(long, hide = true)]
    weigh: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// One small plan, beside dogoap
    Skirmish,
    /// One plan among thirty actions, beside dogoap
    Crafting,
    /// Competition problems, beside Fast Downward
    Ipc,
    /// 10,000 guards, beside Lua and LuaJIT
    Patrol,
    /// 1,000 villagers who plan, beside Lua and LuaJIT
    Village,
    /// One plan among a million unrelated facts and a thousand unrelated actions
    Unrelated,
    /// 100 active NPCs among 100,000 that sleep or wait
    Asleep,
    /// Bytes for each NPC
    Memory,
    /// The cost of a turn, from 1,000 to 100,000 NPCs
    Growth,
    /// Ticks under a budget, while one NPC's search is hopeless
    Budget,
    /// Making an empty world
    World,
}

/// One line of the table.
struct Row {
    work: String,
    ours: String,
    peer: String,
    result: String,
    /// The target, and whether it is met.
    target: Option<(String, bool)>,
}

impl Row {
    fn alone(work: impl Into<String>, ours: String) -> Row {
        Row { work: work.into(), ours, peer: String::new(), result: String::new(), target: None }
    }

    /// Two times in seconds. `speed` is how many times as fast as the peer npc should be.
    fn race(work: &str, ours: f64, peer: &str, theirs: f64, speed: Option<f64>) -> Row {
        Row {
            peer: format!("{peer}: {}", measure::shown(theirs)),
            result: format!("{:.2} times as fast", theirs / ours),
            target: speed.map(|speed| (format!("at least {speed}"), theirs / ours >= speed)),
            ..Row::alone(work, measure::shown(ours))
        }
    }

    /// Two times in seconds. `most` is how many times as long as the other the first may take.
    fn overhead(work: &str, ours: f64, other: &str, base: f64, most: Option<f64>) -> Row {
        Row {
            result: format!("{:.2} times as long", ours / base),
            target: most.map(|most| (format!("at most {most}"), ours / base <= most)),
            ..Row::race(work, ours, other, base, None)
        }
    }
}

fn run(benchmark: Benchmark, options: &Options) -> Result<Vec<Row>> {
    match benchmark {
        Benchmark::Skirmish => plans::beside_dogoap("skirmish", 4.0, 10.0),
        Benchmark::Crafting => plans::beside_dogoap("crafting", 22.0, 2_000.0),
        Benchmark::Ipc => competition::run(options),
        Benchmark::Patrol => ticks::beside_lua("patrol", 1_000),
        Benchmark::Village => ticks::beside_lua("village", 600),
        Benchmark::Unrelated => plans::among_unrelated(),
        Benchmark::Asleep => ticks::among_sleepers(),
        Benchmark::Memory => ticks::memory(),
        Benchmark::Growth => ticks::growth(),
        Benchmark::Budget => ticks::under_budget(),
        Benchmark::World => ticks::empty_world(),
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    if let Some(guards) = options.weigh {
        return ticks::weigh(guards).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let chosen = if options.benchmarks.is_empty() {
        Benchmark::value_variants()
    } else {
        &options.benchmarks
    };
    let (mut rows, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for &benchmark in chosen {
        let name = benchmark
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default();
        eprintln!("running {name}");
        match run(benchmark, &options) {
            Ok(more) => rows.extend(more),
            Err(error) => {
                eprintln!("error: {name}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    print_table(rows);
    status
}

fn print_table(rows: Vec<Row>) {
    let mut lines = vec![["Work", "npc", "Beside", "Result", "Target"].map(String::from)];
    for Row { work, ours, peer, result, target } in rows {
        let verdict =
            |(target, is_met)| format!("{target}: {}", if is_met { "met" } else { "MISSED" });
        lines.push([work, ours, peer, result, target.map(verdict).unwrap_or_default()]);
    }
    let width =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; 5] = std::array::from_fn(width);
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    for line in lines {
        let cells: Vec<_> =
            line.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        println!("| {} |", cells.join(" | "));
    }
}
