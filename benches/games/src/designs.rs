//! Ordinary designs at the size of a real game, as whole processes. They have no Lua of their own, so
//! each is a share of what the patrol takes in Lua.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::competition::npc_command;
use crate::measure::{arguments, process, workload};
use crate::workload::{Entrant, Workload, fastest};
use crate::{Options, Result, Row};

pub fn run(options: &Options) -> Result<Vec<Row>> {
    let (npc, patrol) = (npc_command(options)?, Workload::read("patrol")?);
    let files = std::fs::read_dir(workload("designs"))?.map(|entry| Ok(entry?.path()));
    let mut scripts: Vec<PathBuf> = files.collect::<Result<_>>()?;
    scripts.retain(|path| path.extension().is_some_and(|own| own == "npc"));
    scripts.sort();
    let ours = scripts.iter().map(|script| -> Entrant { Box::new(|| time(&npc, script)) });
    let village: Entrant = Box::new(|| economy(&npc));
    let entrants: Vec<_> =
        [patrol.in_lua("lua5.4")].into_iter().chain(ours).chain([village]).collect();
    let times = fastest(&entrants, options.runs)?;
    let row = |(name, time): (Cow<str>, &f64)| Row {
        result: format!("{:.4} times as long", time / times[0]),
        ..Row::race(&name, *time, "patrol in Lua 5.4", times[0])
    };
    let names = scripts.iter().map(|own| own.file_stem().unwrap_or_default().to_string_lossy());
    Ok(names.chain(["economy".into()]).zip(&times[1..]).map(row).collect())
}

/// Three weeks in the example village, which must come through its fire with nobody lost.
fn economy(npc: &Path) -> Result<f64> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/village.npc");
    let (time, output) = process(Command::new(npc).args(["run", script, "--ticks", "5000"]))?;
    if output.contains("starved") || !output.contains("The mill stands again") {
        return Err(format!("the village printed {output:?}").into());
    }
    Ok(time)
}

/// Runs a script as its first line says. Its output must end as the file beside it does.
fn time(npc: &Path, path: &Path) -> Result<f64> {
    let script = std::fs::read_to_string(path)?;
    let command = script.split_whitespace().nth(3).unwrap_or_default();
    let (time, output) =
        process(Command::new(npc).arg(command).arg(path).args(arguments(&script)))?;
    if !output.ends_with(&std::fs::read_to_string(path.with_extension("out"))?) {
        return Err(format!("{} printed {output:?}", path.display()).into());
    }
    Ok(time)
}
