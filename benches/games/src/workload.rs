//! A script with the output that it must give, and the time of a whole run of it.

use std::process::Command;

use npc::{Detail, EventKind, World};

use crate::Result;
use crate::measure::{arguments, once, process, workload};

/// Something to time, which gives its CPU seconds.
pub type Entrant<'a> = Box<dyn Fn() -> Result<f64> + 'a>;

#[derive(Clone)]
pub struct Workload {
    name: &'static str,
    pub script: String,
    expected: String,
}

impl Workload {
    pub fn read(name: &'static str) -> Result<Workload> {
        let read = |extension| std::fs::read_to_string(workload(&format!("{name}.{extension}")));
        Ok(Workload { name, script: read("npc")?, expected: read("out")? })
    }

    /// The same workload with these replacements and this text at its end. Its output is the same.
    pub fn edited(&self, replacements: &[(&str, &str)], addition: &str) -> Result<Workload> {
        let mut script = self.script.clone();
        for (old, new) in replacements {
            if !script.contains(old) {
                return Err(format!("{}.npc has no {old}", self.name).into());
            }
            script = script.replace(old, new);
        }
        Ok(Workload { script: script + addition, ..self.clone() })
    }

    pub fn ticks(&self) -> Result<u32> {
        match arguments(&self.script)[..] {
            ["--ticks", ticks] => Ok(ticks.parse()?),
            _ => Err(format!("{}.npc does not say how many ticks it runs", self.name).into()),
        }
    }

    fn checked(&self, who: &str, (time, output): (f64, String)) -> Result<f64> {
        if output != self.expected {
            return Err(format!("{who} printed {output:?} in place of {:?}", self.expected).into());
        }
        Ok(time)
    }

    /// Loading, running and dropping a world, with the library's default detail of events.
    pub fn in_library(&self) -> Entrant<'_> {
        self.with_detail(Detail::default())
    }

    pub fn with_detail(&self, detail: Detail) -> Entrant<'_> {
        Box::new(move || {
            let build =
                || World::builder().detail(detail).source(self.name, self.script.as_str()).build();
            let ticks = self.ticks()?;
            let (time, output) = once(|| run(&mut build()?, ticks));
            self.checked("npc", (time, output?))
        })
    }

    /// The Lua program of the same name.
    pub fn in_lua<'a>(&'a self, program: &'a str) -> Entrant<'a> {
        Box::new(move || {
            let file = workload(&format!("{}.lua", self.name));
            self.checked(program, process(Command::new(program).arg(file))?)
        })
    }

    /// The unedited script under an `npc` command, which builds no events but the output.
    pub fn in_command<'a>(&'a self, npc: &'a std::path::Path) -> Entrant<'a> {
        Box::new(move || {
            let file = workload(&format!("{}.npc", self.name));
            let mut command = Command::new(npc);
            command.arg("run").arg(file).args(arguments(&self.script));
            self.checked("the baseline", process(&mut command)?)
        })
    }
}

/// What the world prints in this many ticks.
pub fn run(world: &mut World, ticks: u32) -> Result<String> {
    let mut output = String::new();
    for event in (0..ticks).flat_map(|_| world.tick(&mut (), None)) {
        match event.kind {
            EventKind::Output { text, .. } => output += &text,
            EventKind::Error { error, .. } => return Err(error.into()),
            _ => {}
        }
    }
    Ok(output)
}

/// The patrol workload with this many guards, and no census.
pub fn patrol(guards: u32) -> Result<String> {
    let guards = guards.to_string();
    Ok(Workload::read("patrol")?.edited(&[("10000", &guards), ("npc census", "%")], "")?.script)
}

/// The least time of each entrant, as a busy machine only ever adds. They take turns, so that a slow
/// spell falls on all of them.
pub fn fastest(entrants: &[Entrant], runs: u32) -> Result<Vec<f64>> {
    let mut times = vec![f64::INFINITY; entrants.len()];
    for _ in 0..runs {
        for (entrant, least) in entrants.iter().zip(&mut times) {
            *least = least.min(entrant()?);
        }
    }
    Ok(times)
}
