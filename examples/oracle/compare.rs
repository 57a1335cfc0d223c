//! Runs one script through both binaries, and finds the first line that differs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::Result;

const TICKS: u64 = 40;
const PATIENCE: Duration = Duration::from_secs(10);

/// A way to run a script. Each level of detail can take its own paths through the engine.
#[derive(Clone, Copy)]
pub enum Mode {
    Output,
    Actions,
    Events,
    Trace,
    /// Both go on from a save that the released binary wrote.
    Restored,
}

impl Mode {
    pub const ALL: [Mode; 5] =
        [Mode::Output, Mode::Actions, Mode::Events, Mode::Trace, Mode::Restored];

    fn options(self) -> &'static str {
        match self {
            Mode::Output => "",
            Mode::Actions => " --actions",
            Mode::Events => " --events events.jsonl",
            Mode::Trace => " --events events.jsonl --trace",
            Mode::Restored => " --events events.jsonl --load save.json",
        }
    }
}

pub struct Pair {
    released: PathBuf,
    candidate: PathBuf,
    is_loose: bool,
    folder: TempDir,
}

impl Pair {
    pub fn new(released: &str, candidate: &str, is_loose: bool) -> Result<Pair> {
        let find = |path| fs::canonicalize(path).map_err(|error| format!("{path}: {error}"));
        let (released, candidate) = (find(released)?, find(candidate)?);
        Ok(Pair { released, candidate, is_loose, folder: tempfile::tempdir()? })
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// Whether the released binary finds no error in the script.
    pub fn loads(&self, script: &str) -> Result<bool> {
        fs::write(self.path("script.npc"), script)?;
        Ok(self.execute(&self.released, "check script.npc")? == Some(0))
    }

    /// The commands and the first pair of lines that differ, if any do.
    pub fn difference(&self, script: &str, seed: u64, mode: Mode) -> Result<Option<String>> {
        fs::write(self.path("script.npc"), script)?;
        let mut report = String::new();
        if let Mode::Restored = mode {
            let ticks = 1 + seed % (TICKS / 2);
            let command = format!("run script.npc --seed {seed} --ticks {ticks} --save save.json");
            File::create(self.path("save.json"))?;
            self.execute(&self.released, &command)?;
            if fs::metadata(self.path("save.json"))?.len() == 0 && self.loads(script)? {
                return Err(format!("{script}\n% npc {command} wrote no save").into());
            }
            report += &format!("released: npc {command}\n");
        }
        let command = format!("run script.npc --seed {seed} --ticks {TICKS}{}", mode.options());
        let old = self.observe(&self.released, &command)?;
        let new = self.observe(&self.candidate, &command)?;
        let Some(at) = (0..old.len().max(new.len())).find(|at| old.get(*at) != new.get(*at)) else {
            return Ok(None);
        };
        report += &format!("both: npc {command}\n");
        for line in &old[at.saturating_sub(3)..at] {
            report += &format!("both:      {line}\n");
        }
        let [old, new] = [&old, &new].map(|lines| lines.get(at).map_or("nothing", String::as_str));
        Ok(Some(format!("{report}released:  {old}\ncandidate: {new}\n")))
    }

    /// The events, the standard output and the exit status. Notes and the text of the trace go to
    /// standard error, and are not compared.
    fn observe(&self, binary: &PathBuf, command: &str) -> Result<Vec<String>> {
        File::create(self.path("events.jsonl"))?;
        let status = self.execute(binary, command)?;
        let events = fs::read_to_string(self.path("events.jsonl"))?;
        let mut lines: Vec<_> = events.lines().filter_map(|line| self.event(line)).collect();
        let output = fs::read_to_string(self.path("output"))?;
        lines.extend(output.split_inclusive('\n').map(|line| format!("output {line:?}")));
        lines.push(status.map_or("killed or hung".into(), |code| format!("exit status {code}")));
        Ok(lines)
    }

    fn event(&self, line: &str) -> Option<String> {
        // Version 0.1.0 has neither event. The output has the text of a line, and a note changes nothing.
        if line.contains(r#","event":"narrated","#) || line.contains(r#","event":"note","#) {
            return None;
        }
        let (true, Ok(Value::Object(mut event))) = (self.is_loose, serde_json::from_str(line))
        else {
            return Some(line.into());
        };
        if matches!(event.get("event").and_then(Value::as_str), Some("step" | "step_failed")) {
            return None;
        }
        event.retain(|field, _| !["reason", "message", "help", "place"].contains(&field.as_str()));
        Some(Value::Object(event).to_string())
    }

    /// The exit status, unless a signal ended the run or it took too long.
    fn execute(&self, binary: &PathBuf, command: &str) -> Result<Option<i32>> {
        let mut child = Command::new(binary)
            .args(command.split(' '))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(File::create(self.path("output"))?)
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| format!("{}: {error}", binary.display()))?;
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(status) = child.try_wait()? {
                return Ok(status.code());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }
}
