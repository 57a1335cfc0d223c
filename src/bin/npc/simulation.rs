//! All that `run` and `play` attach to a world: the budget, the event log, the report, saving and
//! reloading.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use npc::tools::{Host, Options, Report};
use npc::{Detail, Diagnostic, Event, Limits, World};

use crate::arguments::{self, Loading};
use crate::console::Console;
use crate::failure::{self, Failure, Outcome};
use crate::project::Project;
use crate::stall::Stall;
use crate::text::Paint;
use crate::{files, render, saves, stats};

pub struct Simulation<'a> {
    pub console: &'a mut Console,
    pub project: Project,
    /// Once these have run, no more ticks are allowed.
    pub ticks_left: u64,
    options: arguments::Simulation,
    log: Option<(PathBuf, BufWriter<File>)>,
    report: Option<Report>,
    stall: Stall,
    /// What went wrong with a file during the last call to a tool.
    failure: Option<Failure>,
}

impl<'a> Simulation<'a> {
    /// Loads the scripts, and the save if there is one. The caller needs at least `detail`.
    pub fn start(
        options: arguments::Simulation,
        loading: &Loading,
        detail: Detail,
        console: &'a mut Console,
    ) -> Result<(Self, World), Failure> {
        let mut project =
            Project::open(&options.files, loading, Limits::default())?.running(&options.running)?;
        project.detail = project.detail.max(detail).max(match &options {
            _ if options.events.is_some() || options.report.is_some() => Detail::Trace,
            _ if options.actions || options.budget.is_some() => Detail::Actions,
            _ => Detail::Output,
        });
        for path in [&options.save, &options.report, &options.events].into_iter().flatten() {
            refuse_to_overwrite(path, &options.files)?;
            refuse_to_overwrite(path, options.running.language.as_slice())?;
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
        let report = options.report.as_ref().map(|_| start_report(&options.files, &mut world));
        let (ticks_left, stall, failure) = (u64::MAX, Stall::default(), None);
        Ok((
            Simulation { console, project, ticks_left, options, log, report, stall, failure },
            world,
        ))
    }

    /// What the command line asks the tools to show.
    pub fn shown(&self) -> Options {
        let mut shown = self.console.options(self.options.running.trace);
        shown.actions = self.options.actions;
        shown
    }

    /// Gives what went wrong with a file since this was last called.
    pub fn check_files(&mut self) -> Result<(), Failure> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The file that the player named, or else one named after the first script.
    fn save_path(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.project.default_save() } else { name.into() }
    }

    /// Keeps a failure for `check_files`.
    fn keep<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.failure = Some(failure)).ok()
    }

    /// Shows an error that does not end the run, but decides its exit status.
    pub fn complain(&mut self, failure: &Failure) {
        self.console.has_errors |= matches!(failure, Failure::Script(_));
        self.console.failure(failure);
    }

    /// Whether a script has halted or the output has no reader.
    pub fn is_over(&self, world: &World) -> bool {
        world.halted().is_some() || self.console.is_closed()
    }

    /// With `--watch`, takes edited scripts into the running world.
    pub fn follow_edits(&mut self, world: &mut World) {
        if !self.options.watch || !self.project.is_edited() {
            return;
        }
        let reloaded = self.project.refresh().and_then(|()| {
            let edited = self.project.load(self.console, true)?;
            Ok(world.reload(edited)?)
        });
        match &reloaded {
            Ok(losses) => {
                self.console.draw(losses);
                self.console.note(&format!("reloaded the scripts after tick {}", world.now()));
            }
            Err(failure) => {
                self.console.failure(failure);
                self.console.note("the edit was not loaded; the scripts run on as they were");
            }
        }
    }

    /// Writes the files that were asked for. One that fails does not cost the others.
    pub fn finish(self, mut world: World) -> Outcome {
        if self.options.stats {
            self.console.say(&stats::table(&world));
        }
        let save = self.options.save.as_ref().map(|path| saves::write(&mut world, path));
        let report = self.report.zip(self.options.report.as_ref());
        let report = report.map(|(report, path)| {
            if let Some(tick) = report.full_at() {
                self.console.note(&format!("the report is full, and ends at tick {tick}"));
            }
            files::write_atomically(path, &report.to_html(&world))
        });
        let log = self.log.map(|(path, mut log)| logged(&path, log.flush()));
        [save, report, log].into_iter().flatten().collect::<Result<(), _>>()?;
        Ok(match world.halted() {
            Some(status) if status != 0 => failure::halted(status),
            _ => failure::verdict(!self.console.has_errors),
        })
    }
}

impl Host for Simulation<'_> {
    fn print(&mut self, text: &str) {
        self.console.print(text);
    }

    fn end_line(&mut self) {
        self.console.end_line();
    }

    fn say(&mut self, text: &str) {
        self.console.say(text);
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        self.console.diagnostics(diagnostics);
    }

    fn tick(&mut self, world: &mut World) -> Option<Vec<Event>> {
        self.ticks_left = self.ticks_left.checked_sub(1).filter(|_| !self.console.is_closed())?;
        let events = world.tick(&mut (), self.options.budget);
        let note =
            self.options.budget.and_then(|budget| self.stall.after_tick(world, &events, budget));
        note.iter().for_each(|note| self.console.note(note));
        Some(events)
    }

    fn observe(&mut self, world: &World, events: &[Event]) {
        if let Some(report) = &mut self.report {
            report.add(world, events);
        }
        if let Some((path, log)) = &mut self.log {
            let written = events.iter().try_for_each(|event| writeln!(log, "{}", event.to_json()));
            let written = logged(path, written.and_then(|()| log.flush()));
            self.keep(written);
        }
    }

    fn save(&mut self, world: &mut World, name: &str) -> Option<String> {
        let path = self.save_path(name);
        self.keep(saves::write_carefully(world, &path)).map(|()| path.display().to_string())
    }

    fn restore(&mut self, world: &mut World, name: &str) -> Option<String> {
        let path = self.save_path(name);
        let restored = saves::read(world, &path, self.console);
        self.keep(restored).map(|()| path.display().to_string())
    }
}

/// What the page of a report or an inspector is called.
pub fn title(scripts: &[PathBuf]) -> String {
    let names = scripts.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
    names.collect::<Vec<_>>().join(", ")
}

fn start_report(scripts: &[PathBuf], world: &mut World) -> Report {
    Report::new(&title(scripts), world)
        .draw_errors_with(|error| render::diagnostic(error, Paint(false)))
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
    let is_script = files::has_script_ending(path)
        || scripts.iter().any(|script| script.canonicalize().ok() == real);
    if path.is_file() && is_script {
        let message = format!("{} is an input, and would be overwritten", path.display());
        return Err(Failure::usage(
            message,
            "give --save, --report and --events files of their own",
        ));
    }
    Ok(())
}
