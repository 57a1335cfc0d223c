//! What the tools ask of the program that runs them.

use crate::agent::Event;
use crate::diagnostic::Diagnostic;
use crate::world::{Builder, World};

/// The program around a tool: its screen, its user and its files.
///
/// Only the first three methods are required. A method for files that fails tells the user why
/// itself, and by default each says that there are no files.
///
/// ```
/// use npc::tools::{Choice, Host, Options, Repl};
///
/// /// Keeps the answers, all of them, and drops the remarks.
/// struct Answers(String);
///
/// impl Host for Answers {
///     fn print(&mut self, text: &str) {
///         self.0.print(text);
///     }
///     fn end_line(&mut self) {
///         self.0.end_line();
///     }
///     fn say(&mut self, _: &str) {}
///     fn choose(&mut self, _: bool) -> Choice {
///         Choice::All
///     }
/// }
///
/// let mut world = npc::World::from_source("inn.npc", "guest(ann). guest(bob).")?;
/// let mut host = Answers(String::new());
/// let mut repl = Repl::start(&mut world, &Options::default(), &mut host);
/// repl.enter(&mut world, "guest(Who).", &mut host);
/// assert_eq!(host.0, "Who = ann ;\nWho = bob.\n");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[allow(unused_variables, reason = "the names document the methods that do nothing by default")]
pub trait Host {
    /// Shows part of the story or of an answer. It need not be a whole line.
    fn print(&mut self, text: &str);

    /// Ends the line that [`Host::print`] left open, if there is one.
    fn end_line(&mut self);

    /// Shows whole lines that are not part of the story: notes, the trace, and replies to the player.
    fn say(&mut self, text: &str);

    /// Shows errors, warnings and notes. By default it says each with its place and its help.
    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.say(&format!("{diagnostic:#}")));
    }

    /// Is called often during long work. `status` gives a few words on how far the work is.
    fn progress(&mut self, status: &dyn Fn() -> String) {}

    /// Whether the user wants the present command to stop.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Is told of each whole entry just before the REPL runs it, such as for a history.
    fn begin_entry(&mut self, entry: &str) {}

    /// Decides whether a query goes on after an answer. By default it stops.
    fn choose(&mut self, is_first_answer: bool) -> Choice {
        Choice::Stop
    }

    /// Runs one tick, by default with no game and no budget. `None` refuses the tick, which ends
    /// the REPL's command or the player's game.
    fn tick(&mut self, world: &mut World) -> Option<Vec<Event>> {
        Some(world.tick(&mut (), None))
    }

    /// Is given the events that a tool has just shown, such as for a log or a
    /// [`Report`](super::Report).
    fn observe(&mut self, world: &World, events: &[Event]) {}

    /// Saves the world under the name that the user typed, which may be empty. It gives the name
    /// that it used, or `None` if it failed.
    fn save(&mut self, world: &mut World, name: &str) -> Option<String> {
        self.say(NO_FILES);
        None
    }

    /// Restores the world from what [`Host::save`] kept, and answers in the same way.
    fn restore(&mut self, world: &mut World, name: &str) -> Option<String> {
        self.say(NO_FILES);
        None
    }

    /// Carries out `:load`. It gives true, and does nothing, if `name` is one of the scripts
    /// already. The REPL then reloads them all.
    fn load(&mut self, world: &mut World, name: &str) -> bool {
        self.say(NO_FILES);
        false
    }

    /// The name and the present text of each script, for `:reload` and `:reset`.
    fn scripts(&mut self) -> Option<Vec<(String, Vec<u8>)>> {
        self.say(NO_FILES);
        None
    }

    /// A builder with the world's settings and loader, and no scripts.
    fn builder(&mut self) -> Builder<'_> {
        World::builder()
    }
}

const NO_FILES: &str = "There are no files here.";

/// Gathers all the text, printed or said.
impl Host for String {
    fn print(&mut self, text: &str) {
        self.push_str(text);
    }

    fn end_line(&mut self) {
        if !self.is_empty() && !self.ends_with('\n') {
            self.push('\n');
        }
    }

    fn say(&mut self, text: &str) {
        self.end_line();
        self.push_str(text.trim_end());
        self.push('\n');
    }
}

/// What a query does after an answer. [`Host::choose`] decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// It shows one more.
    Next,
    /// It shows the rest, and asks again only after each thousand.
    All,
    /// It ends.
    Stop,
}

/// How a prompt stands after a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It waits for a new entry.
    Ready,
    /// It waits for the rest of an entry.
    Unfinished,
    /// The user has quit, a script has called `halt`, or the game has run out of ticks.
    Ended,
}
