//! Runs game-sized workloads beside their peers, and prints a table of CPU times.

mod beliefs;
mod colony;
mod competition;
mod designs;
mod measure;
mod numeric;
mod plans;
mod races;
mod ticks;
mod variants;
mod workload;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum, value_parser};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs game-sized workloads beside their peers, and prints a table of CPU times.
#[derive(Parser)]
#[command(bin_name = "cargo bench --manifest-path benches/games/Cargo.toml --")]
struct Options {
    /// The benchmarks to run [default: all]
    benchmarks: Vec<Benchmark>,
    /// An earlier npc command to race, as an absolute path; .ci/baseline builds one
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// How many times each long run is timed. The least counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// The folder of competition problems, with costs.tsv, as an absolute path
    #[arg(long, value_name = "FOLDER")]
    ipc: Option<PathBuf>,
    /// fast-downward.py, from the PyPI package up-fast-downward
    #[arg(long, value_name = "FILE")]
    fast_downward: Option<PathBuf>,
    /// The folder of numeric problems, with costs.tsv, as an absolute path
    #[arg(long, value_name = "FOLDER")]
    numeric: Option<PathBuf>,
    /// enhsp.jar, from the PyPI package up-enhsp
    #[arg(long, value_name = "FILE")]
    enhsp: Option<PathBuf>,
    /// The Python that runs Fast Downward
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// The npc command for the designs and the competition problems [default: build it]
    #[arg(long, value_name = "PROGRAM")]
    npc: Option<PathBuf>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
    /// Print the peak memory of this many guards, in bytes, and do nothing else
    #[arg(long, hide = true)]
    weigh: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    /// Short for: workloads variants crowds idle-drives well
    Speed,
    /// One small plan, beside dogoap
    Skirmish,
    /// One plan among thirty actions, beside dogoap
    Crafting,
    /// Competition problems, beside Fast Downward
    Ipc,
    /// Numeric competition problems, beside ENHSP
    Numeric,
    /// Shops, crafting, errands and large maps, each as a share of patrol in Lua
    Designs,
    /// The next four, and their geometric mean
    Workloads,
    /// 2,000 guards with goals, a reaction and a hide, beside Lua and LuaJIT
    Sentries,
    /// 50 people with rooms, drives and timetables, beside Lua and LuaJIT
    Town,
    /// 10,000 guards, beside Lua and LuaJIT
    Patrol,
    /// 1,000 villagers who plan, beside Lua and LuaJIT
    Village,
    /// Patrol, village and town with one small change each
    Variants,
    /// Ten times the hide rules, goals or reactions, none of which applies
    Crowds,
    /// 300 NPCs whose needs rise slowly
    IdleDrives,
    /// 10,000 NPCs in line for one claim
    Well,
    /// Walkers who remember whom they have seen where, beside the same with no memory
    Beliefs,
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
    /// The frames of 300 colonists under a budget, in a game that owns sight and walking
    Colony,
    /// Making an empty world
    World,
}

impl Benchmark {
    const SPEED: [Benchmark; 5] =
        [Self::Workloads, Self::Variants, Self::Crowds, Self::IdleDrives, Self::Well];

    /// Whether another benchmark runs this one.
    fn is_part(self) -> bool {
        Self::SPEED.contains(&self)
            || matches!(self, Self::Sentries | Self::Town | Self::Patrol | Self::Village)
    }
}

/// One line of the table.
struct Row {
    work: String,
    ours: String,
    peer: String,
    result: String,
}

impl Row {
    fn alone(work: impl Into<String>, ours: String) -> Row {
        Row { work: work.into(), ours, peer: String::new(), result: String::new() }
    }

    /// Two times in seconds, as a speed.
    fn race(work: &str, ours: f64, peer: &str, theirs: f64) -> Row {
        Row {
            peer: format!("{peer}: {}", measure::shown(theirs)),
            result: format!("{:.2} times as fast", theirs / ours),
            ..Row::alone(work, measure::shown(ours))
        }
    }

    /// Two times in seconds, as a cost.
    fn overhead(work: &str, ours: f64, other: &str, base: f64) -> Row {
        Row {
            result: format!("{:.2} times as long", ours / base),
            ..Row::race(work, ours, other, base)
        }
    }
}

fn run(benchmark: Benchmark, options: &Options) -> Result<Vec<Row>> {
    match benchmark {
        Benchmark::Speed => Benchmark::SPEED.iter().try_fold(Vec::new(), |mut rows, part| {
            rows.extend(run(*part, options)?);
            Ok(rows)
        }),
        Benchmark::Skirmish => plans::beside_dogoap("skirmish", 4.0),
        Benchmark::Crafting => plans::beside_dogoap("crafting", 22.0),
        Benchmark::Ipc => competition::run(options),
        Benchmark::Numeric => numeric::run(options),
        Benchmark::Designs => designs::run(options),
        Benchmark::Workloads => {
            races::beside_peers(&["sentries", "town", "patrol", "village"], options)
        }
        Benchmark::Sentries => races::beside_peers(&["sentries"], options),
        Benchmark::Town => races::beside_peers(&["town"], options),
        Benchmark::Patrol => races::beside_peers(&["patrol"], options),
        Benchmark::Village => races::beside_peers(&["village"], options),
        Benchmark::Variants => variants::small_changes(options),
        Benchmark::Crowds => variants::ten_times_as_many(options),
        Benchmark::IdleDrives => races::waiting("idle_drives", options),
        Benchmark::Well => races::waiting("well", options),
        Benchmark::Beliefs => beliefs::run_all(options),
        Benchmark::Unrelated => plans::among_unrelated(),
        Benchmark::Asleep => ticks::among_sleepers(),
        Benchmark::Memory => ticks::memory(),
        Benchmark::Growth => ticks::growth(),
        Benchmark::Budget => ticks::under_budget(),
        Benchmark::Colony => colony::run(options.runs),
        Benchmark::World => ticks::empty_world(),
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    if let Some(guards) = options.weigh {
        return ticks::weigh(guards).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let mut chosen = options.benchmarks.clone();
    if chosen.is_empty() {
        chosen.extend(Benchmark::value_variants().iter().filter(|benchmark| !benchmark.is_part()));
    }
    let (mut rows, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for benchmark in chosen {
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
    let mut lines = vec![["Work", "npc", "Beside", "Result"].map(String::from)];
    lines.extend(rows.into_iter().map(|row| [row.work, row.ours, row.peer, row.result]));
    let width =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; 4] = std::array::from_fn(width);
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    for line in lines {
        let cells: Vec<_> =
            line.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        println!("| {} |", cells.join(" | "));
    }
}
