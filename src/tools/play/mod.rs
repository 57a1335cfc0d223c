//! A game in plain words: the NPCs take their turns, and then the player types one.

mod all;
mod hooks;
mod lexicon;
mod names;
mod parser;
mod reading;
mod replies;
mod sentence;
mod words;

pub(super) use lexicon::SMALL_WORDS;
pub(super) use parser::OWN_VERBS;
pub(super) use replies::ALL as REPLIES;

use hooks::Hooks;
use parser::{Meaning, Parser, Why};
use sentence::Sentence;

use super::host::{Host, Status};
use super::options::Options;
use super::past::Past;
use super::screen::Screen;
use super::text::{indent, printable};
use super::transcript::Transcript;
use crate::agent::{Event, EventKind};
use crate::diagnostic::Diagnostic;
use crate::term::Term;
use crate::world::World;

/// The most ticks that one command lets pass, so that the prompt always comes back.
const LONGEST_WAIT: u64 = 1_000;

/// The prompt of `npc play`: it reads a player's words as an action, does it, and lets the NPCs
/// take their turns. It also knows `wait`, `again`, `undo`, `save`, `restore`, `help` and `quit`.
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
    /// What "again" means.
    last_command: Option<String>,
    past: Past,
    has_ended: bool,
}

impl Play {
    /// A game that has not begun.
    pub fn new(options: &Options) -> Play {
        let (player, scene, last_named, last_command, past, has_ended) = Default::default();
        let transcript = Transcript::new(options);
        Play { transcript, player, scene, last_named, last_command, past, has_ended }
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
            .and_then(|mut command| command.obey(line).map(|_| command.follow_scene()));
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
        self.play.transcript.is_discreet = self.hooks().defines("default_refusal", 1);
        self.play.scene = self.hook("scene", &[]);
        if self.hooks().defines("opening", 0) {
            self.call(&Term::atom("opening"));
        }
        // A save is made when the NPCs have had their turns.
        if self.world.now() == 0 {
            self.tick();
        }
    }

    /// Carries out a line as far as its first command that is not done, and says whether all were.
    fn obey(&mut self, line: &str) -> Result<bool, Diagnostic> {
        let mut rest = line.trim();
        if ["#", "//", "%"].iter().any(|mark| rest.starts_with(mark)) {
            self.screen.note("skipped a comment; take away its mark to have it done");
            return Ok(false);
        }
        while !words::split(rest).is_empty() {
            let sentence = sentence::first(&mut self.parser(), rest)?;
            if !self.carry_out(&sentence)? {
                return Ok(false);
            }
            rest = sentence.rest;
        }
        Ok(true)
    }

    fn carry_out(&mut self, sentence: &Sentence) -> Result<bool, Diagnostic> {
        let Some(actor) = self.actor(&sentence.hearers)? else { return Ok(false) };
        for text in &sentence.commands {
            let mut parser = self.parser();
            parser.actor = &actor;
            let mut meaning = parser.understand(text)?;
            // Another character may be able to plan its way to what it cannot do at once.
            if actor != *parser.hooks.player
                && parser.knows_all_in(&meaning)
                && let Meaning::Refused(action, _) = meaning
            {
                meaning = Meaning::Act(action);
            }
            if !matches!(meaning, Meaning::Own("again", _) | Meaning::Unclear(_)) {
                self.play.last_command = Some(sentence.text.into());
            }
            if !self.follow(meaning, &actor, text)? || self.is_over() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Who is to act. If that is not clear, the player is told why.
    fn actor(&mut self, hearers: &[Term]) -> Result<Option<Term>, Diagnostic> {
        let Some(first) = hearers.first() else { return Ok(Some(self.player.clone())) };
        let mut near = Vec::new();
        for hearer in hearers {
            near.extend(self.hooks().is_in_earshot(hearer)?.then(|| hearer.clone()));
        }
        match near.len() {
            0 => self.reply_about(replies::ABSENT, first),
            1 => return Ok(near.pop()),
            _ => {
                let names = self.parser().names();
                let all: Vec<_> = near.iter().filter_map(|own| names.spelling(own)).collect();
                self.say(&replies::which(self.world, &all));
            }
        }
        Ok(None)
    }

    /// Does what the command `text` means, and says whether it could.
    fn follow(&mut self, meaning: Meaning, actor: &Term, text: &str) -> Result<bool, Diagnostic> {
        if let Meaning::Act(action) | Meaning::Refused(action, _) = &meaning {
            let thing = action.args().get(1).filter(|thing| thing.is_ground());
            self.play.last_named = thing.cloned().or(self.play.last_named.take());
        }
        let is_request = *actor != self.player;
        match meaning {
            Meaning::Act(action) if is_request => return self.request(actor, &action),
            Meaning::Act(action) => return Ok(self.act(&action)),
            Meaning::Each(actions) => {
                for action in actions {
                    if !self.follow(Meaning::Act(action), actor, text)? || self.is_over() {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            Meaning::Free(_) | Meaning::Own(..) if is_request => {
                self.reply(replies::NO_REQUEST, &[])
            }
            Meaning::Free(goal) => {
                self.call(&goal);
                return Ok(true);
            }
            Meaning::Own(verb, words) => return self.own_command(verb, &words, text),
            Meaning::Refused(_, Why::Reply(text)) if is_request => self.say(&text),
            Meaning::Refused(_, Why::Source(_)) if is_request => self.reply(replies::CANNOT, &[]),
            Meaning::Refused(action, why) => match self.way_round(&action) {
                Some(actions) => return self.follow(Meaning::Each(actions), actor, text),
                None => self.refuse(&action, why),
            },
            Meaning::Broken(_, error) => return Err(error),
            Meaning::Unclear(text) => self.say(&text),
        }
        Ok(false)
    }

    /// What the script would have the player do in place of an action that is not possible.
    fn way_round(&mut self, action: &Term) -> Option<Vec<Term>> {
        let actions = self.hook("way_round", std::slice::from_ref(action))?;
        Some(actions.as_list()?.into_iter().cloned().collect())
    }

    fn own_command(
        &mut self,
        verb: &str,
        words: &[String],
        text: &str,
    ) -> Result<bool, Diagnostic> {
        let file = if words.is_empty() { "" } else { save_name(text) };
        match verb {
            "wait" => {
                let turns = words.iter().find_map(|word| word.parse().ok()).unwrap_or(1u64);
                self.play.past.push(self.world.snapshot());
                (0..turns.min(LONGEST_WAIT)).for_each(|_| _ = self.tick());
            }
            "again" => match self.play.last_command.take() {
                Some(line) => {
                    let done = self.obey(&line);
                    self.play.last_command = Some(line);
                    return done;
                }
                None => self.reply(replies::NO_REPEAT, &[]),
            },
            "undo" => match self.play.past.pop() {
                Some(snapshot) => {
                    let losses = self.world.restore_snapshot(&snapshot)?;
                    self.screen.host.diagnostics(&losses);
                    self.reply(replies::UNDONE, &[snapshot.now().into()]);
                }
                None => self.reply(replies::NO_UNDO, &[]),
            },
            "save" => {
                if let Some(name) = self.screen.host.save(self.world, file) {
                    self.reply(replies::SAVED, &[Term::string(name)]);
                }
            }
            "restore" => {
                let before = self.world.snapshot();
                if let Some(name) = self.screen.host.restore(self.world, file) {
                    self.play.past.push(before);
                    self.reply(replies::RESTORED, &[Term::string(name), self.world.now().into()]);
                }
            }
            "help" => self.help()?,
            _ => self.play.has_ended = true,
        }
        Ok(true)
    }

    fn help(&mut self) -> Result<(), Diagnostic> {
        let Parser { mut hooks, lexicon, actor, .. } = self.parser();
        let verbs = hooks.verbs(actor)?.into_keys().chain(hooks.free_verbs());
        let mut verbs: Vec<_> = verbs.map(|verb| lexicon.spelling(&verb)).collect();
        verbs.sort_by_key(|verb| words::unaccented(verb));
        verbs.dedup();
        let lines: Vec<_> = verbs.chunks(8).map(|some| some.join(", ")).collect();
        let [first, last] =
            [replies::HELP, replies::MORE_HELP].map(|text| replies::reply(self.world, text, &[]));
        self.say(&format!("{first}\n{}\n{last}", indent(&lines.join(",\n"), 2)));
        Ok(())
    }

    fn parser(&mut self) -> Parser<'_> {
        Parser::new(self.world, &self.player, self.play.last_named.as_ref())
    }

    fn hooks(&mut self) -> Hooks<'_> {
        Hooks { world: self.world, player: &self.player }
    }

    /// Calls a goal as the player, for what it prints.
    fn call(&mut self, goal: &Term) {
        let answer = self.world.query(goal).seen_by(&self.player).next();
        self.play.transcript.drain(self.world, self.screen.host);
        answer.into_iter().for_each(|answer| _ = self.heed(answer));
    }

    /// The last argument of one of the predicates by which a script shapes the game.
    fn hook(&mut self, name: &str, inputs: &[Term]) -> Option<Term> {
        let answer = self.hooks().first(name, inputs);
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

    /// Does an action to its end, and then gives the NPCs their next turns. Says whether it was done.
    fn act(&mut self, action: &Term) -> bool {
        let before = self.world.snapshot();
        let result = self.world.perform(&mut (), action);
        self.play.transcript.drain(self.world, self.screen.host);
        if let Err(reason) = result {
            self.refuse(action, Why::Source(reason.text));
            return false;
        }
        self.play.past.push(before);
        for _ in 0..LONGEST_WAIT {
            let was_busy = self.world.is_performing();
            if !was_busy {
                if self.hooks().defines("after_command", 1) {
                    self.call(&Term::compound("after_command", [action.clone()]));
                }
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
            if let Some(reason) = failure {
                match self.shows_source(replies::STOPPED) {
                    true => self.say(&format!("You had to stop: {}.", reason.text)),
                    false => self.reply(replies::STOPPED, &[]),
                }
            }
            if !was_busy || failure.is_some() || self.is_over() {
                return failure.is_none();
            }
        }
        self.reply(replies::STILL_BUSY, &[]);
        false
    }

    /// Spends the turn on asking `other` to do an action. It is up to the script whether it does.
    fn request(&mut self, other: &Term, action: &Term) -> Result<bool, Diagnostic> {
        let event = Term::compound("requested", [self.player.clone(), action.clone()]);
        self.play.past.push(self.world.snapshot());
        match self.world.notify(other, &event) {
            // A strict world refuses an event that nobody would answer.
            Err(error) if !error.code().starts_with("unknown-") => return Err(error),
            _ => {}
        }
        let is_answered = self.tick().iter().any(|own| {
            matches!(&own.kind, EventKind::GoalStarted { trigger: Some(on), .. } if *on == event)
        });
        if !is_answered {
            self.reply_about(replies::NO_ANSWER, other);
        }
        Ok(is_answered)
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
    fn refuse(&mut self, action: &Term, why: Why) {
        let own_words = self.own_words("refusal", std::slice::from_ref(action));
        match (own_words, why) {
            (Some(text), _) | (None, Why::Reply(text)) => self.say(&text),
            (None, Why::Source(reason)) => match self.own_words("default_refusal", &[]) {
                Some(text) => self.say(&text),
                None if self.shows_source(replies::CANNOT) => {
                    self.say(&format!("You can't do that: {reason}."))
                }
                None => self.reply(replies::CANNOT, &[]),
            },
        }
    }

    /// The text that a hook gives, in the world's language.
    fn own_words(&mut self, name: &str, inputs: &[Term]) -> Option<String> {
        let answer = self.hook(name, inputs)?;
        let text = answer.as_text()?;
        Some(self.world.language().and_then(|own| own.text(text)).unwrap_or(text).into())
    }

    /// Whether `reply` comes with the condition that failed, which no translation can reach.
    fn shows_source(&mut self, reply: &str) -> bool {
        !self.hooks().defines("default_refusal", 1)
            && self.world.language().is_none_or(|own| own.text(reply).is_none())
    }

    fn reply(&mut self, reply: &str, values: &[Term]) {
        self.say(&replies::reply(self.world, reply, values));
    }

    fn reply_about(&mut self, reply: &str, thing: &Term) {
        let text = replies::about(self.world, &self.player, reply, thing);
        text.inspect(|text| self.say(text));
    }

    /// Replies are not part of the story, so they are said and not printed.
    fn say(&mut self, text: &str) {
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
