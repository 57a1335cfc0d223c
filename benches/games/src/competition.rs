//! Problems of the International Planning Competition, as whole processes.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{arguments, process, shown};
use crate::{Options, Result, Row};

pub fn run(options: &Options) -> Result<Vec<Row>> {
    let folder = options.ipc.as_ref().ok_or("give the folder of problems with --ipc")?;
    let costs = folder.join("costs.tsv");
    let costs =
        std::fs::read_to_string(&costs).map_err(|error| format!("{}: {error}", costs.display()))?;
    let npc = npc_command(options)?;
    // The seconds of each quick search, and its cost as a multiple of the least.
    let mut quick = Vec::new();
    // Each domain, with how many problems it has, our seconds and the peer's.
    let mut domains: Vec<(&str, usize, f64, f64)> = Vec::new();
    for line in costs.lines().skip(1) {
        let [domain, problem, cost] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("costs.tsv has a line without three columns: {line}").into());
        };
        let file = |extension| folder.join(domain).join(format!("{problem}.{extension}"));
        let script = std::fs::read_to_string(file("npc"))?;
        let (ours, plan) =
            process(Command::new(&npc).arg("plan").arg(file("npc")).args(arguments(&script)))?;
        if plan.lines().last() != Some(&format!("cost: {cost}")) {
            return Err(format!("the plan for {domain} {problem} does not cost {cost}").into());
        }
        let (time, good) = process(
            Command::new(&npc).arg("plan").arg(file("npc")).args(arguments(&script)).arg("--quick"),
        )?;
        quick.push((time, plan_cost(&good)? / cost.parse::<f64>()?));
        let peer = options.fast_downward.as_ref();
        let theirs =
            peer.map_or(Ok(f64::NAN), |peer| fast_downward(&options.python, peer, &file("pddl")))?;
        eprintln!(
            "  {domain} {problem}: {}{}",
            shown(ours),
            peer.map_or(String::new(), |_| format!(" beside {}", shown(theirs)))
        );
        match domains.last_mut().filter(|last| last.0 == domain) {
            Some(last) => *last = (domain, last.1 + 1, last.2 + ours, last.3 + theirs),
            None => domains.push((domain, 1, ours, theirs)),
        }
    }
    let all = domains.iter().fold(("competition", 0, 0.0, 0.0), |all, one| {
        (all.0, all.1 + one.1, all.2 + one.2, all.3 + one.3)
    });
    let row = |(name, count, ours, theirs): (&str, usize, f64, f64)| {
        let work = format!("{name}, {count} problems, every cost optimal");
        match options.fast_downward {
            Some(_) => Row::race(&work, ours, "Fast Downward", theirs),
            None => Row::alone(work, shown(ours)),
        }
    };
    let ratios = quick.iter().map(|own| own.1);
    let (mean, worst) =
        (ratios.clone().sum::<f64>() / quick.len() as f64, ratios.fold(0.0, f64::max));
    let work =
        format!("the same with --quick, at {mean:.2} times the least cost and {worst:.2} at worst");
    let quick = Row::race(&work, quick.iter().map(|own| own.0).sum(), "the cheapest search", all.2);
    Ok([row(all), quick].into_iter().chain(domains.into_iter().map(row)).collect())
}

/// The cost on the last line that `npc plan` has printed.
pub fn plan_cost(plan: &str) -> Result<f64> {
    let cost = plan.lines().last().and_then(|line| line.strip_prefix("cost: "));
    Ok(cost.ok_or("npc printed no cost")?.parse()?)
}

/// The command that the options name, or else a fresh build.
pub fn npc_command(options: &Options) -> Result<PathBuf> {
    if let Some(npc) = &options.npc {
        return Ok(npc.clone());
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    process(
        Command::new(env!("CARGO"))
            .args(["build", "--release", "--target-dir", "target"])
            .current_dir(&root),
    )?;
    Ok(root.join("target/release/npc"))
}

/// The time that its search reports, which leaves out starting Python and translating the problem.
fn fast_downward(python: &Path, driver: &Path, problem: &Path) -> Result<f64> {
    let scratch = tempfile::tempdir()?;
    let files = [driver, &problem.with_file_name("domain.pddl"), problem].map(Path::canonicalize);
    let mut command = Command::new(python);
    for file in files {
        command.arg(file?);
    }
    let (_, log) = process(command.args(["--search", "astar(lmcut())"]).current_dir(&scratch))?;
    let time = log.lines().find_map(|line| line.split_once("Total time: ")?.1.strip_suffix('s'));
    Ok(time.ok_or("Fast Downward printed no total time")?.parse()?)
}
