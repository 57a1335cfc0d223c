//! A game in plain words: the NPCs take their turns, and then the player types one.

mod names;
mod parser;
mod reading;
mod words;

use parser::{Meaning, Parser};

use super::host::{Host, Status};
use super::options::Options;
use super::past::Past;
use super::screen::Screen;
use super::text::{count, indent, printable};
use super::transcript::Transcript;
use crate::agent::{Event, EventKind};
use crate::diagnostic::Diagnostic;
use crate::term::Term;
use crate::world::World;

const OWN_VERBS: [&str; 6] = ["wait", "undo", "save", "restore", "help", "quit"];
/// The most ticks that one command lets pass, so that the prompt always comes back.
const LONGEST_WAIT: u64 = 1_000;

/// The prompt of `npc play`: it reads a player's words as an action, does it, and lets the NPCs
/// take their turns. It also knows `wait`, `undo`, `save`, `restore`, `help` and `quit`.
///
/// The world should have [`Detail::Actions`](crate::Detail::Actions), which is the default, or more.
///
/// ```
/// use npc::tools::{Options, Play};
///
/// let script = "player(me).  here(brass_key).
///     action take(_, It) needs here(It) causes not(here(It)) says \"Taken.\".";
/// let mut world = npc::World::from_source("key.npc", script)?;
/// let (mut play, mut text) = (Play::new(&Options::default()), String::new());
/// play.begin(&mut world, &mut text)?;
/// play.enter(&mut world, "take the key", &mut text);
/// play.enter(&mut world, "undo", &mut text);
/// assert_eq!(text, "Taken.\nUndone: it is tick 1 again.\n");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct Play {
    transcript: Transcript,
    /// Who the player was at the last command.
    player: Option<Term>,
    /// Where the player was when they last looked round.
    scene: Option<Term>,
    /// What "it" means.
    last_named: Option<Term>,
    past: Past,
    has_ended: bool,
}

impl Play {
    /// A game that has not begun.
    pub fn new(options: &Options) -> Play {
        let (player, scene, last_named, past, has_ended) = Default::default();
        Play { transcript: Transcript::new(options), player, scene, last_named, past, has_ended }
    }

    /// Shows the opening, and gives the NPCs their first turns. It is an error if the scripts name
    /// no player.
    pub fn begin(&mut self, world: &mut World, host: &mut dyn Host) -> Result<Status, Diagnostic> {
        self.transcript.drain(world, host);
        if world.halted().is_none() {
            let mut command = Command::new(self, world, host)?;
            command.play.transcript.player = Some(command.player.clone());
            command.begin();
        }
        Ok(self.status(world))
    }

    /// Carries out one line that the player typed.
    pub fn enter(&mut self, world: &mut World, line: &str, host: &mut dyn Host) -> Status {
        let done = Command::new(self, world, host)
            .and_then(|mut command| command.obey(line).map(|()| command.follow_scene()));
        if let Err(error) = done {
            host.diagnostics(&[error]);
        }
        self.status(world)
    }

    /// Gives the counts of the failures and errors that were not shown.
    pub fn finish(&mut self, world: &World, host: &mut dyn Host) {
        self.transcript.sum_up(world, host);
    }

    fn status(&self, world: &World) -> Status {
        if self.has_ended || world.halted().is_some() { Status::Ended } else { Status::Ready }
    }
}

/// A game while it carries out one command.
struct Command<'a> {
    play: &'a mut Play,
    world: &'a mut World,
    screen: Screen<'a>,
    player: Term,
}

impl<'a> Command<'a> {
    fn new(
        play: &'a mut Play,
        world: &'a mut World,
        host: &'a mut dyn Host,
    ) -> Result<Self, Diagnostic> {
        play.player = world.player().or(play.player.take());
        let player = play.player.clone().ok_or_else(|| {
            Diagnostic::error("no-player", "the scripts do not say who the player is")
                .help("add a fact such as player(me). or watch the NPCs alone with `npc run`")
        })?;
        let screen = Screen::new(host, &play.transcript.options);
        Ok(Command { play, world, screen, player })
    }

    fn begin(&mut self) {
        self.play.scene = self.hook("scene", &[]);
        if Parser::new(self.world, &self.player).defines("opening", 0) {
            self.call(&Term::atom("opening"));
        }
        // A save is made when the NPCs have had their turns.
        if self.world.now() == 0 {
            self.tick();
        }
    }

    fn obey(&mut self, line: &str) -> Result<(), Diagnostic> {
        let line = line.trim();
        if ["#", "//", "%"].iter().any(|mark| line.starts_with(mark)) {
            self.screen.note("skipped a comment; take away its mark to have it done");
            return Ok(());
        }
        let words = words::split(line);
        let Some(first) = words.first() else { return Ok(()) };

        let mut parser = Parser::new(self.world, &self.player);
        let rewordings = parser.rewordings(&words)?;
        let alone = |verb| rewordings.iter().any(|words| words == &[verb]);
        let mut meaning = parser.scripted(&rewordings)?;
        if meaning.is_none() && !alone("wait") && !alone("quit") {
            meaning = parser
                .written_out(line)
                .or_else(|| parser.action(&rewordings, self.play.last_named.as_ref()));
        }
        // A script may have an action called `save`, but the bare word is not one that needs more.
        if matches!(meaning, Some(Meaning::Unclear(_))) && OWN_VERBS.into_iter().any(alone) {
            meaning = None;
        }
        if let Some(Meaning::Act(action) | Meaning::Refused(action, _)) = &meaning {
            self.play.last_named = action
                .args()
                .get(1)
                .filter(|thing| thing.is_ground())
                .cloned()
                .or(self.play.last_named.take());
        }
        let own = rewordings.iter().find(|words| OWN_VERBS.contains(&words[0].as_str()));
        match (meaning, own) {
            (Some(Meaning::Act(action)), _) => self.act(&action),
            (Some(Meaning::Free(goal)), _) => self.call(&goal),
            (Some(Meaning::Refused(action, reason)), _) => self.refuse(&action, &reason),
            (Some(Meaning::Broken(_, error)), _) => return Err(error),
            (Some(Meaning::Unclear(text)), _) => self.reply(&text),
            (None, Some(words)) => self.own_command(words, line)?,
            (None, None) => {
                let text = parser.unknown_verb(first, &OWN_VERBS);
                self.reply(&text);
            }
        }
        Ok(())
    }

    fn own_command(&mut self, words: &[String], line: &str) -> Result<(), Diagnostic> {
        match words[0].as_str() {
            "wait" => {
                let turns = words.iter().find_map(|word| word.parse().ok()).unwrap_or(1u64);
                self.play.past.push(self.world.snapshot());
                (0..turns.min(LONGEST_WAIT)).for_each(|_| _ = self.tick());
            }
            "undo" => match self.play.past.pop() {
                Some(snapshot) => {
                    let losses = self.world.restore_snapshot(&snapshot)?;
                    self.screen.host.diagnostics(&losses);
                    self.reply(&format!("Undone: it is tick {} again.", snapshot.now()));
                }
                None => self.reply("There is nothing to undo."),
            },
            "save" => {
                if let Some(name) = self.screen.host.save(self.world, save_name(line)) {
                    self.reply(&format!("Saved to {name}."));
                }
            }
            "restore" => {
                let before = self.world.snapshot();
                if let Some(name) = self.screen.host.restore(self.world, save_name(line)) {
                    self.play.past.push(before);
                    self.reply(&format!("Restored from {name}: it is tick {}.", self.world.now()));
                }
            }
            "help" => self.help(),
            _ => self.play.has_ended = true,
        }
        Ok(())
    }

    fn help(&mut self) {
        let mut parser = Parser::new(self.world, &self.player);
        let mut verbs: Vec<_> = parser.verbs().keys().map(|verb| verb.replace('_', " ")).collect();
        verbs.extend(parser.free_verbs());
        verbs.sort();
        let lines: Vec<_> = verbs.chunks(8).map(|some| some.join(", ")).collect();
        self.reply(&format!(
            "Type a verb, and then the things that it acts on. The verbs are:\n{}\n\
             Also: wait [TURNS], undo, save [FILE], restore [FILE], help, quit.",
            indent(&lines.join(",\n"), 2)
        ));
    }

    /// Calls a goal as the player, for what it prints.
    fn call(&mut self, goal: &Term) {
        let answer = self.world.query(goal).seen_by(&self.player).next();
        self.play.transcript.drain(self.world, self.screen.host);
        answer.into_iter().for_each(|answer| _ = self.heed(answer));
    }

    /// The last argument of one of the predicates by which a script shapes the game.
    fn hook(&mut self, name: &str, inputs: &[Term]) -> Option<Term> {
        let answer = Parser::new(self.world, &self.player).first(name, inputs);
        self.heed(answer)?
    }

    fn heed<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.screen.host.diagnostics(&[error])).ok()
    }

    /// Looks round, if the script's `scene/1` says that the player is somewhere new.
    fn follow_scene(&mut self) {
        let scene = self.hook("scene", &[]);
        if std::mem::replace(&mut self.play.scene, scene) != self.play.scene
            && let Some(goal) = self.hook("free_command", &[Term::list([Term::atom("look")])])
        {
            self.call(&goal);
        }
    }

    /// Does an action to its end, and then gives the NPCs their next turns.
    fn act(&mut self, action: &Term) {
        let before = self.world.snapshot();
        let result = self.world.perform(&mut (), action);
        self.play.transcript.drain(self.world, self.screen.host);
        if let Err(reason) = result {
            self.refuse(action, &parser::cannot(&reason.text));
            return;
        }
        self.play.past.push(before);
        for _ in 0..LONGEST_WAIT {
            let was_busy = self.world.is_performing();
            if !was_busy {
                self.follow_scene();
            }
            let events = self.tick();
            let failure = events.iter().find_map(|event| match &event.kind {
                EventKind::ActionFailed { reason, .. } => {
                    (event.npc.as_ref() == Some(&self.player)).then_some(reason)
                }
                _ => None,
            });
            // An action that fails has not used the turn, so the player moves in this very tick.
            failure.inspect(|reason| self.reply(&format!("You had to stop: {}.", reason.text)));
            if !was_busy || failure.is_some() || self.is_over() {
                return;
            }
        }
        self.reply(&format!("You are still at it after {}.", count(LONGEST_WAIT, "turn")));
    }

    fn tick(&mut self) -> Vec<Event> {
        if self.is_over() {
            return Vec::new();
        }
        let Some(events) = self.screen.host.tick(self.world) else {
            self.play.has_ended = true;
            return Vec::new();
        };
        self.play.transcript.show(self.world, &events, self.screen.host);
        events
    }

    fn is_over(&self) -> bool {
        self.play.status(self.world) == Status::Ended
    }

    /// Says why not, in the words of the script's `refusal/2` if it has some.
    fn refuse(&mut self, action: &Term, reason: &str) {
        let own_words = self.hook("refusal", std::slice::from_ref(action));
        self.reply(own_words.as_ref().and_then(Term::as_text).unwrap_or(reason));
    }

    /// Replies are not part of the story, so they are said and not printed.
    fn reply(&mut self, text: &str) {
        self.screen.host.say(&printable(text));
    }
}

/// The name after `save` or `restore`, or nothing if the host is to choose one.
fn save_name(line: &str) -> &str {
    let name = line.split_once(char::is_whitespace).map_or("", |(_, name)| name);
    match name.trim().trim_end_matches('.').trim_matches(['"', '\'', '“', '”', '‘', '’']) {
        "game" | "the game" => "",
        name => name,
    }
}
