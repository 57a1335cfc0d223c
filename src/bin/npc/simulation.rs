//! A running world with all that `run` and `play` attach to it: the transcript, the event log,
//! the report, saving and reloading.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use npc::{Detail, Event, Limits, World};

use crate::arguments::{self, Loading};
use crate::console::Console;
use crate::failure::{self, Failure, Outcome};
use crate::project::Project;
use crate::report::Report;
use crate::transcript::Transcript;
use crate::{files, saves, stats};

pub struct Simulation<'a> {
    pub world: World,
    pub console: &'a mut Console,
    pub project: Project,
    pub options: arguments::Simulation,
    pub transcript: Transcript,
    log: Option<(PathBuf, BufWriter<File>)>,
    report: Option<Report>,
}

impl<'a> Simulation<'a> {
    /// Loads the scripts, and the save if there is one. The caller needs at least `detail`.
    pub fn start(
        options: arguments::Simulation,
        loading: &Loading,
        detail: Detail,
        console: &'a mut Console,
    ) -> Result<Self, Failure> {
        let mut project =
            Project::open(&options.files, loading, Limits::default())?.running(&options.running);
        project.detail = project.detail.max(detail).max(match &options {
            _ if options.events.is_some() || options.report.is_some() => Detail::Trace,
            _ if options.actions => Detail::Actions,
            _ => Detail::Output,
        });
        for path in [&options.save, &options.report, &options.events].into_iter().flatten() {
            refuse_to_overwrite(path, &options.files)?;
            files::check_writable(path)?;
        }
        let mut world = project.load(console, options.load.is_some())?;
        if let Some(path) = &options.load {
            saves::read(&mut world, path, console)?;
        }
        if options.stats {
            world.start_stats();
        }
        let log = options.events.clone().map(|path| match File::create(&path) {
            Ok(file) => Ok((path, BufWriter::new(file))),
            Err(error) => Err(Failure::cannot_write(&path, &error)),
        });
        let log = log.transpose()?;
        let report = options.report.as_ref().map(|_| Report::new(&options.files, &mut world));
        let mut transcript = Transcript::new(options.running.trace);
        transcript.actions = options.actions;
        let mut simulation =
            Simulation { world, console, project, options, transcript, log, report };
        simulation.drain()?;
        Ok(simulation)
    }

    /// Runs one tick, and gives the events that it has shown.
    pub fn tick(&mut self) -> Result<Vec<Event>, Failure> {
        let events = self.world.tick(&mut (), self.options.budget);
        self.record(events)
    }

    /// Shows what has happened outside a tick, and gives those events.
    pub fn drain(&mut self) -> Result<Vec<Event>, Failure> {
        let events = self.world.take_events();
        self.record(events)
    }

    fn record(&mut self, events: Vec<Event>) -> Result<Vec<Event>, Failure> {
        self.transcript.show(&self.world, &events, self.console);
        if let Some(report) = &mut self.report {
            events.iter().for_each(|event| report.add(&self.world, event));
        }
        if let Some((path, log)) = &mut self.log {
            let written = events.iter().try_for_each(|event| writeln!(log, "{}", event.to_json()));
            logged(path, written)?;
        }
        Ok(events)
    }

    /// Shows an error that does not end the run, but decides its exit status.
    pub fn complain(&mut self, failure: &Failure) {
        self.transcript.has_errors |= matches!(failure, Failure::Script(_));
        self.console.failure(failure);
    }

    /// Whether a script has halted or the output has no reader.
    pub fn is_over(&self) -> bool {
        self.world.halted().is_some() || self.console.is_closed()
    }

    /// With `--watch`, takes edited scripts into the running world, and says whether it did.
    pub fn follow_edits(&mut self) -> bool {
        if !self.options.watch || !self.project.is_edited() {
            return false;
        }
        let reloaded = self.project.refresh().and_then(|()| {
            let edited = self.project.load(self.console, true)?;
            Ok(self.world.reload(edited)?)
        });
        match &reloaded {
            Ok(losses) => {
                self.console.diagnostics(losses);
                self.console.note(&format!("reloaded the scripts after tick {}", self.world.now()));
            }
            Err(failure) => {
                self.console.failure(failure);
                self.console.note("the edit was not loaded; the scripts run on as they were");
            }
        }
        reloaded.is_ok()
    }

    /// Writes the files that were asked for. One that fails does not cost the others.
    pub fn finish(mut self) -> Outcome {
        if !self.console.is_closed() {
            self.transcript.sum_up(&self.world, self.console);
        }
        if self.options.stats {
            self.console.say(&stats::table(&self.world));
        }
        let save = self.options.save.as_ref().map(|path| saves::write(&mut self.world, path));
        let report = self.report.zip(self.options.report.as_ref());
        let report = report.map(|(report, path)| report.write(&self.world, path, self.console));
        let log = self.log.map(|(path, mut log)| logged(&path, log.flush()));
        [save, report, log].into_iter().flatten().collect::<Result<(), _>>()?;
        Ok(match self.world.halted() {
            Some(status) if status != 0 => failure::halted(status),
            _ => failure::verdict(!self.transcript.has_errors),
        })
    }
}

/// A pipe whose reader has had enough events is no failure.
fn logged(path: &Path, written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::cannot_write(path, &error))
        }
        _ => Ok(()),
    }
}

/// `--save` with its value forgotten would take the first script for it.
fn refuse_to_overwrite(path: &Path, scripts: &[PathBuf]) -> Result<(), Failure> {
    let real = path.canonicalize().ok();
    let is_script = path.extension().is_some_and(|extension| extension == "npc")
        || scripts.iter().any(|script| script.canonicalize().ok() == real);
    if path.is_file() && is_script {
        let message = format!("{} is a script, and would be overwritten", path.display());
        return Err(Failure::usage(
            message,
            "give --save, --report and --events files of their own",
        ));
    }
    Ok(())
}
