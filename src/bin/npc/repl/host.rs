//! What the REPL gets from the command: typed lines, keys, Ctrl-C and files.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ::console::Key;
use npc::tools::{Choice, Host, Repl, Status};
use npc::{Builder, Diagnostic, Event, World};

use super::editor::Helper;
use crate::console::Console;
use crate::failure::Failure;
use crate::project::Project;
use crate::prompt::{Prompt, Typed};
use crate::saves;

/// An Enter that comes this soon was typed together with the `;` before it.
const SAME_BREATH: Duration = Duration::from_millis(50);

pub struct Terminal<'a> {
    pub console: &'a mut Console,
    pub project: Project,
    /// The input is a real terminal, and not a pipe.
    pub is_attended: bool,
    prompt: Prompt<Helper>,
    history: Option<PathBuf>,
    /// What came through the pipe after an answer, in place of `;`.
    ahead: Option<Typed>,
    /// What went wrong with a file. It is shown after what the entry printed.
    failure: Option<Failure>,
}

impl<'a> Terminal<'a> {
    pub fn open(project: Project, console: &'a mut Console) -> Result<Self, Failure> {
        let mut prompt = Prompt::open(Helper::new(console.out_paint))?;
        let is_attended = prompt.editor().is_some();
        let history = history_path().filter(|_| is_attended);
        if let Some((editor, path)) = prompt.editor().zip(history.as_ref()) {
            // There is none the first time.
            let _ = editor.load_history(path);
        }
        Ok(Terminal { console, project, is_attended, prompt, history, ahead: None, failure: None })
    }

    pub fn read(&mut self, repl: &Repl, world: &World, status: Status) -> Result<Typed, Failure> {
        if let Some(typed) = self.ahead.take() {
            return Ok(typed);
        }
        if let Some(helper) = self.prompt.editor().and_then(|editor| editor.helper_mut()) {
            helper.hints = Some(repl.hints(world));
        }
        let opening = match world.now() {
            0 => "?- ".to_owned(),
            tick => format!("{tick} ?- "),
        };
        let continuation = format!("{:>1$}", "|  ", opening.len());
        self.prompt
            .read(if status == Status::Ready { &opening } else { &continuation }, self.console)
    }

    pub fn show_failure(&mut self) {
        self.failure.take().inspect(|failure| self.console.failure(failure));
    }

    /// Keeps a failure for `show_failure`.
    fn keep<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.failure = Some(failure)).ok()
    }

    fn save_path(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.project.default_save() } else { path(name) }
    }
}

impl Host for Terminal<'_> {
    fn print(&mut self, text: &str) {
        self.console.print(text);
        // The next answer to a query may be long in coming.
        if self.is_attended && text.ends_with('\n') {
            self.console.flush();
        }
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

    fn progress(&mut self, status: &dyn Fn() -> String) {
        self.console.progress(status);
    }

    fn is_interrupted(&self) -> bool {
        self.project.interrupt.is_pressed()
    }

    fn begin_entry(&mut self, entry: &str) {
        self.show_failure();
        self.prompt.remember(entry);
        // A home folder that cannot be written to is no reason to stop.
        let history = self.prompt.editor().zip(self.history.as_ref());
        let _ = history.map(|(editor, path)| editor.append_history(path));
        self.project.interrupt.reset();
    }

    fn choose(&mut self, is_first_answer: bool) -> Choice {
        if self.is_attended {
            self.console.flush();
            return read_choice(is_first_answer);
        }
        match self.prompt.read("", self.console).unwrap_or(Typed::End) {
            Typed::Line(line) if line.trim() == ";" => Choice::Next,
            Typed::Line(line) if line.trim() == "*" => Choice::All,
            Typed::Line(line) if line.trim() == "." => Choice::Stop,
            other => {
                self.ahead = Some(other);
                Choice::Stop
            }
        }
    }

    fn tick(&mut self, world: &mut World) -> Option<Vec<Event>> {
        self.project.interrupt.be_patient();
        (!self.is_interrupted() && !self.console.is_closed()).then(|| world.tick(&mut (), None))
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

    fn load(&mut self, world: &mut World, name: &str) -> bool {
        let path = path(name);
        if self.project.has(&path) {
            return true;
        }
        let warnings = self.project.extend(world, &path);
        if let Some(warnings) = self.keep(warnings) {
            self.console.draw(&warnings);
            self.console.note(&format!("loaded {}", path.display()));
        }
        false
    }

    fn scripts(&mut self) -> Option<Vec<(String, Vec<u8>)>> {
        let refreshed = self.project.refresh();
        self.keep(refreshed).map(|()| self.project.sources())
    }

    fn builder(&mut self) -> Builder<'_> {
        self.project.empty_builder()
    }
}

/// `NPC_HISTORY`, which may be empty to keep none, or else a file in the home folder.
fn history_path() -> Option<PathBuf> {
    match env::var_os("NPC_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(env::home_dir()?.join(".npc_history")),
    }
}

fn read_choice(is_first: bool) -> Choice {
    let streams = [::console::Term::stdout(), ::console::Term::stderr()];
    let Some(terminal) = streams.iter().find(|stream| stream.is_term()) else {
        return Choice::Stop;
    };
    let asked = Instant::now();
    loop {
        match terminal.read_key_raw() {
            Ok(Key::Char(';' | ' ' | 'n') | Key::Tab) => return Choice::Next,
            Ok(Key::Char('*' | 'a')) => return Choice::All,
            Ok(Key::Enter) if !is_first && asked.elapsed() < SAME_BREATH => {}
            _ => return Choice::Stop,
        }
    }
}

/// A path as people type it and as completion writes it: in quotes, with `\ `, or from `~`.
fn path(text: &str) -> PathBuf {
    // A full stop may end the command, but `.` and `..` are folders.
    let bare = text.trim_end_matches('.');
    let text = if bare.is_empty() || bare.ends_with(std::path::is_separator) { text } else { bare };
    let text = text.trim_matches(['"', '\'']).replace("\\ ", " ");
    match (Path::new(&text).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}
