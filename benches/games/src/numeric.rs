//! Problems of the competition's numeric track, as whole processes.

use std::path::Path;
use std::process::Command;

use crate::competition::{npc_command, plan_cost};
use crate::measure::{process, shown};
use crate::{Options, Result, Row};

/// What some problems took in all.
#[derive(Default)]
struct Totals {
    problems: usize,
    ours: f64,
    theirs: f64,
    our_cost: f64,
    their_cost: f64,
}

pub fn run(options: &Options) -> Result<Vec<Row>> {
    let folder = options.numeric.as_ref().ok_or("give the folder of problems with --numeric")?;
    let enhsp = options.enhsp.as_ref().ok_or("give enhsp.jar with --enhsp")?;
    let (npc, mut cheapest, mut quick) =
        (npc_command(options)?, Totals::default(), Totals::default());
    for line in std::fs::read_to_string(folder.join("costs.tsv"))?.lines().skip(1) {
        let [problem, least, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("costs.tsv has a line without three columns: {line}").into());
        };
        let pddl = folder.join(problem);
        // Its quickest search gives up on some problems, which it shows by a negative cost.
        let theirs = Some(peer(enhsp, &pddl, "sat-hmrphj")?).filter(|(_, cost)| *cost >= 0.0);
        let theirs = theirs.map_or_else(|| peer(enhsp, &pddl, "sat-hadd"), Ok)?;
        quick.add(plan(&npc, &pddl, &["--quick"])?, theirs);
        if let Ok(least) = least.parse::<f64>() {
            let ours = plan(&npc, &pddl, &[])?;
            if ours.1 != least {
                return Err(format!("the plan for {problem} does not cost {least}").into());
            }
            cheapest.add(ours, peer(enhsp, &pddl, "opt-hrmax")?);
        }
    }
    Ok(vec![cheapest.row("the cheapest plans"), quick.row("quick plans")])
}

impl Totals {
    fn add(&mut self, (ours, our_cost): (f64, f64), (theirs, their_cost): (f64, f64)) {
        eprintln!("  {} for {our_cost}, beside {} for {their_cost}", shown(ours), shown(theirs));
        self.problems += 1;
        (self.ours, self.theirs) = (self.ours + ours, self.theirs + theirs);
        (self.our_cost, self.their_cost) = (self.our_cost + our_cost, self.their_cost + their_cost);
    }

    fn row(&self, plans: &str) -> Row {
        let work =
            format!("{plans} for {} numeric problems, costing {}", self.problems, self.our_cost);
        Row::race(&work, self.ours, &format!("ENHSP, costing {}", self.their_cost), self.theirs)
    }
}

/// The seconds and the cost of npc's plan for the script beside `pddl`.
fn plan(npc: &Path, pddl: &Path, flags: &[&str]) -> Result<(f64, f64)> {
    let path = pddl.with_extension("npc");
    let script = std::fs::read_to_string(&path)?;
    let line = script.lines().next().and_then(|line| line.strip_prefix("% run: npc plan "));
    let (others, goal) =
        line.and_then(|line| line.split_once("--goal ")).ok_or("the script names no goal")?;
    let mut command = Command::new(npc);
    command.arg("plan").arg(path).args(others.split_whitespace()).args(flags);
    let (time, plan) = process(command.args(["--goal", goal.trim_matches('\'')]))?;
    Ok((time, plan_cost(&plan)?))
}

/// The planning time that ENHSP reports, which leaves out starting Java, and the cost of its plan.
fn peer(jar: &Path, pddl: &Path, planner: &str) -> Result<(f64, f64)> {
    let domain =
        pddl.ancestors().nth(2).ok_or("the problem is in no domain's folder")?.join("domain.pddl");
    let mut command = Command::new("java");
    command.arg("-jar").arg(jar).arg("-o").arg(domain).arg("-f").arg(pddl);
    let (_, log) = process(command.args(["-planner", planner]))?;
    let figure = |label: &str| -> Result<f64> {
        let line = log.lines().find_map(|line| line.strip_prefix(label));
        Ok(line.ok_or_else(|| format!("ENHSP printed no {label}"))?.trim().parse()?)
    };
    Ok((figure("Planning Time (msec):")? / 1e3, figure("Metric (Search):")?))
}
