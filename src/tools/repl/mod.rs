//! The REPL: it gathers lines into entries, and runs each on a world.

mod commands;
mod entry;
mod help;
mod hints;
mod inspect;
mod scan;
mod session;
mod time;
mod vocabulary;

use entry::Pending;
pub use hints::Hints;
use session::Session;
use vocabulary::Vocabulary;

use super::host::{Host, Status};
use super::options::Options;
use super::overflow::Overflow;
use super::past::Past;
use super::screen::Screen;
use super::text::Paint;
use super::transcript::Transcript;
use crate::agent::Detail;
use crate::world::World;

/// The prompt of `npc repl`: queries, definitions, and the commands that `:help` lists.
///
/// `:back` restores a snapshot and replays the ticks after it, with no game and no budget. It
/// knows only of the ticks that this REPL ran.
///
/// ```
/// use npc::tools::{Options, Repl, Status};
///
/// let mut world = npc::World::from_source("hen.npc", "npc hen steps sleep(9).")?;
/// let mut text = String::new();
/// let mut repl = Repl::start(&mut world, &Options::default(), &mut text);
/// repl.enter(&mut world, ":tick 5\n:back 2", &mut text);
/// assert_eq!(repl.enter(&mut world, "now(", &mut text), Status::Unfinished);
/// assert_eq!(repl.enter(&mut world, "Tick).", &mut text), Status::Ready);
/// assert_eq!(text, "note: went back 2 ticks to tick 3\nTick = 3.\n");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct Repl {
    transcript: Transcript,
    pending: Pending,
    past: Past,
    /// The story of the last command that ran ticks.
    overflow: Overflow,
    /// The definitions typed so far, which a reload keeps.
    typed: Vec<String>,
    has_quit: bool,
}

impl Repl {
    /// Starts a REPL, and shows the events that the world still holds.
    pub fn start(world: &mut World, options: &Options, host: &mut dyn Host) -> Repl {
        let transcript = Transcript::new(&Options { actions: true, ..options.clone() });
        let (pending, past, overflow, typed, has_quit) = Default::default();
        let mut repl = Repl { transcript, pending, past, overflow, typed, has_quit };
        repl.session(world, host).settle();
        repl
    }

    /// Takes one line or several, and runs each entry that they complete. A clause ends at its full
    /// stop, and a command at the end of the line that closes its brackets.
    pub fn enter(&mut self, world: &mut World, lines: &str, host: &mut dyn Host) -> Status {
        // These end an entry whose full stop was forgotten.
        if entry::is_command(lines) || self.transcript.options.is_attended && lines.is_empty() {
            self.finish(world, host);
        }
        self.pending.push(lines);
        while !self.has_ended(world)
            && let Some(entry) = self.pending.take()
        {
            self.session(world, host).enter(&entry);
        }
        match self.pending.is_empty() {
            _ if self.has_ended(world) => Status::Ended,
            true => Status::Ready,
            false => Status::Unfinished,
        }
    }

    /// Runs an unfinished entry as it stands, such as at the end of the input.
    pub fn finish(&mut self, world: &mut World, host: &mut dyn Host) {
        if let Some(entry) = self.pending.take_rest().filter(|_| !self.has_ended(world)) {
            self.session(world, host).enter(&entry);
        }
    }

    /// Drops an unfinished entry.
    pub fn cancel(&mut self) {
        self.pending.take_rest();
    }

    /// What a line editor needs while the next line is typed.
    pub fn hints(&self, world: &World) -> Hints {
        let paint = Paint(self.transcript.options.print_in_colour);
        Hints::new(Vocabulary::of(world), !self.pending.is_empty(), paint)
    }

    fn has_ended(&self, world: &World) -> bool {
        self.has_quit || world.halted().is_some()
    }

    /// The events that the world must report for what is shown.
    fn detail(&self) -> Detail {
        if self.transcript.options.trace { Detail::Trace } else { Detail::Actions }
    }

    fn session<'a>(&'a mut self, world: &'a mut World, host: &'a mut dyn Host) -> Session<'a> {
        let screen = Screen::new(host, &self.transcript.options);
        Session { repl: self, world, screen }
    }
}
