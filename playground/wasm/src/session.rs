//! A running world, with its prompt.

use npc::World;
use npc::tools::{Host, Options, Play, Repl, Status, Transcript};
use serde_json::{Value, json};

use crate::console::{Console, Kind, Passage};
use crate::project::Project;

pub struct Session {
    world: World,
    console: Console,
    repl: Repl,
    play: Play,
    /// Has the notes on failures, for the ticks that no prompt runs.
    transcript: Transcript,
    /// The user has done something that starting again would lose.
    is_touched: bool,
}

impl Session {
    /// Loads a world, if the script allows it, and gives the outcome.
    pub fn start(project: Project) -> (Option<Session>, Value) {
        let mut world = match project.builder_with_script().build() {
            Ok(world) => world,
            Err(errors) => {
                let first = errors.iter().find(|one| one.is_error()).map(|one| format!("{one:#}"));
                return (None, json!({ "error": first }));
            }
        };
        let (options, mut console) = (Options::default(), Console::new(project));
        console.inspector.record(&mut world);
        let repl = Repl::start(&mut world, &options, &mut console);
        let mut play = Play::new(&options);
        if world.player().is_some()
            && let Err(error) = play.begin(&mut world, &mut console)
        {
            console.diagnostics(&[error]);
        }
        let transcript = Transcript::new(&options);
        let mut session = Session { world, console, repl, play, transcript, is_touched: false };
        let mut outcome = session.outcome(|_| true);
        outcome["isNew"] = true.into();
        (Some(session), outcome)
    }

    /// Whether an edit should go into this world, and not start a new one.
    pub fn is_under_way(&self) -> bool {
        self.is_touched && self.world.halted().is_none()
    }

    /// Reloads through the REPL, which keeps the definitions that were typed at it.
    pub fn edit(&mut self, project: Project) -> Value {
        let before = std::mem::replace(&mut self.console.project, project);
        self.repl.enter(&mut self.world, ":reload", &mut self.console);
        if let Some(error) = self.console.take_error() {
            self.console.project = before;
            return json!({ "error": error });
        }
        // The editor shows the warnings, and the page says that the edit is in.
        self.outcome(|one| one.kind == Kind::Remark && !one.text.starts_with("note: reloaded"))
    }

    pub fn step(&mut self) -> Value {
        self.is_touched = true;
        if self.world.halted().is_none() {
            let events = self.console.tick(&mut self.world).unwrap_or_default();
            self.transcript.show(&mut self.world, &events, &mut self.console);
        }
        // The viewer has the story.
        self.outcome(|one| one.kind != Kind::Output)
    }

    pub fn seek(&mut self, tick: i64) -> Value {
        self.go_to(tick);
        self.outcome(|_| true)
    }

    fn go_to(&mut self, tick: i64) {
        if tick == self.world.now() {
            return;
        }
        self.console.history.keep(&self.world);
        let Some(snapshot) = self.console.history.nearest(tick) else { return };
        let losses = self.world.rewind(snapshot).unwrap_or_else(|error| vec![error]);
        self.console.diagnostics(&losses);
        if self.world.now() != tick {
            self.console.say(&format!("Tick {tick} is not kept, so this is the nearest that is."));
        }
        // What the game would undo may now be in the future.
        self.play = Play::new(&Options::default());
    }

    pub fn enter(&mut self, line: &str) -> Value {
        self.is_touched = true;
        // `undo` and `restore` leave this tick without running another.
        self.console.history.keep(&self.world);
        let line = line.trim();
        let is_game = self.world.player().is_some() && !line.starts_with(':');
        match line.strip_prefix("?-") {
            None if is_game => self.enter_in_game(line),
            query => self.enter_in_repl(query.unwrap_or(line).trim_start()),
        }
        self.outcome(|_| true)
    }

    fn enter_in_game(&mut self, line: &str) {
        if self.play.enter(&mut self.world, line, &mut self.console) == Status::Ended {
            self.console.say("The game is over. Go back a tick, or start again.");
            self.play = Play::new(&Options::default());
        }
    }

    fn enter_in_repl(&mut self, line: &str) {
        // The REPL's own `:back` knows only of the ticks that it ran itself.
        if let Some(ticks) = ticks_back(line) {
            self.go_to((self.world.now() - i64::from(ticks)).max(0));
            return self.console.say(&format!("It is tick {}.", self.world.now()));
        }
        match self.repl.enter(&mut self.world, line, &mut self.console) {
            Status::Unfinished => self.repl.finish(&mut self.world, &mut self.console),
            Status::Ended if self.world.halted().is_some() => {
                self.console.say("The world has halted. Go back a tick, or start again.");
            }
            Status::Ended => {
                self.console.say("There is nothing to leave: close the tab when you are done.");
                self.repl = Repl::start(&mut self.world, &Options::default(), &mut self.console);
            }
            _ => {}
        }
    }

    pub fn inspect(&mut self, request: &str) -> String {
        self.console.inspector.answer(&mut self.world, &mut (), request)
    }

    fn outcome(&mut self, is_shown: impl Fn(&Passage) -> bool) -> Value {
        self.console.inspector.record(&mut self.world);
        json!({
            "tick": self.world.now(),
            "hasPlayer": self.world.player().is_some(),
            "isIdle": self.world.is_idle(),
            "hasHalted": self.world.halted().is_some(),
            "passages": self.console.take().into_iter().filter(is_shown).collect::<Vec<_>>(),
        })
    }
}

/// The number in `:back 3`, which may be cut as short as `:b`.
fn ticks_back(line: &str) -> Option<u32> {
    let line = line.strip_prefix(':')?.trim_end_matches('.');
    let (name, ticks) = line.split_once(' ').unwrap_or((line, "1"));
    ticks.trim().parse().ok().filter(|_| !name.is_empty() && "back".starts_with(name))
}
