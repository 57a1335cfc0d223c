//! `npc play`: the NPCs take their turns, and then the player types one.

mod names;
mod parser;
mod reading;
mod words;

use std::path::PathBuf;

use npc::{Detail, Diagnostic, Event, EventKind, Term};

use crate::arguments::Play;
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::prompt::{Prompt, Typed};
use crate::render;
use crate::saves::{self, Past, Snapshot};
use crate::simulation::Simulation;
use crate::wording::{count, indent};
use parser::{Meaning, Parser};

const OWN_VERBS: [&str; 6] = ["wait", "undo", "save", "restore", "help", "quit"];
/// The most ticks that one command lets pass, so that the prompt always comes back.
const LONGEST_WAIT: u64 = 1_000;

struct Game<'a> {
    simulation: Simulation<'a>,
    player: Term,
    /// Where the player was when they last looked round.
    scene: Option<Term>,
    /// What "it" means.
    last_named: Option<Term>,
    past: Past,
    ticks_left: u64,
    has_ended: bool,
}

pub fn main(options: Play, console: &mut Console) -> Outcome {
    let mut simulation =
        Simulation::start(options.simulation, &options.loading, Detail::Actions, console)?;
    if simulation.is_over() {
        return simulation.finish();
    }
    let player = simulation.world.player().ok_or_else(|| {
        let help = "add a fact such as player(me). or watch the NPCs alone with `npc run`";
        Failure::new("no-player", "the scripts do not say who the player is", help)
    })?;
    simulation.transcript.player = Some(player.clone());
    let ticks_left = options.ticks.unwrap_or(u64::MAX);
    let mut game = Game {
        simulation,
        player,
        scene: None,
        last_named: None,
        past: Past::default(),
        ticks_left,
        has_ended: false,
    };
    game.begin()?;

    let mut prompt = Prompt::<()>::open(())?;
    while !game.has_ended && !game.simulation.is_over() {
        let console = &mut *game.simulation.console;
        let Typed::Line(line) = prompt.read(">", console)? else { break };
        if prompt.editor().is_none() {
            console.line(&format!(">{line}"));
        }
        prompt.remember(&line);
        game.simulation.follow_edits();
        if let Err(failure) = game.obey(&line).and_then(|()| game.follow_scene()) {
            game.simulation.complain(&failure);
        }
    }
    game.simulation.finish()
}

impl Game<'_> {
    fn begin(&mut self) -> Result<(), Failure> {
        self.scene = self.hook("scene", &[]);
        if Parser::new(&mut self.simulation.world, &self.player).defines("opening", 0) {
            self.call(&Term::atom("opening"))?;
        }
        // A save is made when the NPCs have had their turns.
        if self.simulation.world.now() == 0 {
            self.tick()?;
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<(), Failure> {
        let line = line.trim();
        if ["#", "//", "%"].iter().any(|mark| line.starts_with(mark)) {
            self.simulation.console.note("skipped a comment; take away its mark to have it done");
            return Ok(());
        }
        let words = words::split(line);
        let Some(first) = words.first() else { return Ok(()) };
        self.player = self.simulation.world.player().unwrap_or_else(|| self.player.clone());

        let mut parser = Parser::new(&mut self.simulation.world, &self.player);
        let rewordings = parser.rewordings(&words)?;
        let alone = |verb| rewordings.iter().any(|words| words == &[verb]);
        let mut meaning = parser.scripted(&rewordings)?;
        if meaning.is_none() && !alone("wait") && !alone("quit") {
            meaning = parser
                .written_out(line)
                .or_else(|| parser.action(&rewordings, self.last_named.as_ref()));
        }
        // A script may have an action called `save`, but the bare word is not one that needs more.
        if matches!(meaning, Some(Meaning::Unclear(_))) && OWN_VERBS.into_iter().any(alone) {
            meaning = None;
        }
        if let Some(Meaning::Act(action) | Meaning::Refused(action, _)) = &meaning {
            self.last_named = action
                .args()
                .get(1)
                .filter(|thing| thing.is_ground())
                .cloned()
                .or(self.last_named.take());
        }
        let own = rewordings.iter().find(|words| OWN_VERBS.contains(&words[0].as_str()));
        match (meaning, own) {
            (Some(Meaning::Act(action)), _) => self.act(&action)?,
            (Some(Meaning::Free(goal)), _) => self.call(&goal)?,
            (Some(Meaning::Refused(action, reason)), _) => self.refuse(&action, &reason),
            (Some(Meaning::Broken(_, error)), _) => return Err(error.into()),
            (Some(Meaning::Unclear(text)), _) => self.reply(&text),
            (None, Some(words)) => self.own_command(words, line)?,
            (None, None) => {
                let text = parser.unknown_verb(first, &OWN_VERBS);
                self.reply(&text);
            }
        }
        Ok(())
    }

    fn own_command(&mut self, words: &[String], line: &str) -> Result<(), Failure> {
        match words[0].as_str() {
            "wait" => {
                let turns = words.iter().find_map(|word| word.parse().ok()).unwrap_or(1u64);
                self.past.push(Snapshot::of(&mut self.simulation.world)?);
                (0..turns.min(LONGEST_WAIT)).try_for_each(|_| self.tick().map(drop))?;
            }
            "undo" => match self.past.pop() {
                Some(snapshot) => {
                    let losses = self.simulation.world.restore(&snapshot.save)?;
                    self.simulation.console.diagnostics(&losses);
                    self.reply(&format!("Undone: it is tick {} again.", snapshot.tick));
                }
                None => self.reply("There is nothing to undo."),
            },
            "save" => {
                let path = self.save_path(line);
                saves::write_carefully(&mut self.simulation.world, &path)?;
                self.reply(&format!("Saved to {}.", path.display()));
            }
            "restore" => {
                let (path, before) =
                    (self.save_path(line), Snapshot::of(&mut self.simulation.world)?);
                saves::read(&mut self.simulation.world, &path, self.simulation.console)?;
                self.past.push(before);
                let tick = self.simulation.world.now();
                self.reply(&format!("Restored from {}: it is tick {tick}.", path.display()));
            }
            "help" => self.help(),
            _ => self.has_ended = true,
        }
        Ok(())
    }

    /// The file named after the verb, or else one named after the first script.
    fn save_path(&self, line: &str) -> PathBuf {
        let name = line.split_once(char::is_whitespace).map_or("", |(_, name)| name);
        match name.trim().trim_end_matches('.').trim_matches(['"', '\'', '“', '”', '‘', '’'])
        {
            "" | "game" | "the game" => self.simulation.project.default_save(),
            name => PathBuf::from(name),
        }
    }

    fn help(&mut self) {
        let mut parser = Parser::new(&mut self.simulation.world, &self.player);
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
    fn call(&mut self, goal: &Term) -> Result<(), Failure> {
        let answer = self.simulation.world.query(goal).seen_by(&self.player).next();
        self.simulation.drain()?;
        answer.into_iter().for_each(|answer| _ = self.heed(answer));
        Ok(())
    }

    /// The last argument of one of the predicates by which a script shapes the game.
    fn hook(&mut self, name: &str, inputs: &[Term]) -> Option<Term> {
        let answer = Parser::new(&mut self.simulation.world, &self.player).first(name, inputs);
        self.heed(answer)?
    }

    fn heed<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.simulation.complain(&error.into())).ok()
    }

    /// Looks round, if the script's `scene/1` says that the player is somewhere new.
    fn follow_scene(&mut self) -> Result<(), Failure> {
        let scene = self.hook("scene", &[]);
        if std::mem::replace(&mut self.scene, scene) != self.scene
            && let Some(goal) = self.hook("free_command", &[Term::list([Term::atom("look")])])
        {
            self.call(&goal)?;
        }
        Ok(())
    }

    /// Does an action to its end, and then gives the NPCs their next turns.
    fn act(&mut self, action: &Term) -> Result<(), Failure> {
        // A world too large to save can still be played, though not undone.
        let before = Snapshot::of(&mut self.simulation.world);
        let result = self.simulation.world.perform(&mut (), action);
        self.simulation.drain()?;
        if let Err(reason) = result {
            self.refuse(action, &parser::cannot(&reason.text));
            return Ok(());
        }
        before.into_iter().for_each(|snapshot| self.past.push(snapshot));
        for _ in 0..LONGEST_WAIT {
            let was_busy = self.simulation.world.is_performing();
            if !was_busy {
                self.follow_scene()?;
            }
            let events = self.tick()?;
            let failure = events.iter().find_map(|event| match &event.kind {
                EventKind::ActionFailed { reason, .. } => {
                    (event.npc.as_ref() == Some(&self.player)).then_some(reason)
                }
                _ => None,
            });
            // An action that fails has not used the turn, so the player moves in this very tick.
            failure.inspect(|reason| self.reply(&format!("You had to stop: {}.", reason.text)));
            if !was_busy || failure.is_some() || self.has_ended || self.simulation.is_over() {
                return Ok(());
            }
        }
        self.reply(&format!("You are still at it after {}.", count(LONGEST_WAIT, "turn")));
        Ok(())
    }

    fn tick(&mut self) -> Result<Vec<Event>, Failure> {
        self.has_ended |= self.ticks_left == 0;
        if self.has_ended || self.simulation.is_over() {
            return Ok(Vec::new());
        }
        self.ticks_left -= 1;
        self.simulation.tick()
    }

    /// Says why not, in the words of the script's `refusal/2` if it has some.
    fn refuse(&mut self, action: &Term, reason: &str) {
        let own_words = self.hook("refusal", std::slice::from_ref(action));
        self.reply(own_words.as_ref().and_then(Term::as_text).unwrap_or(reason));
    }

    /// Replies are not part of the story, so they go to standard error.
    fn reply(&mut self, text: &str) {
        self.simulation.console.say(&render::printable(text));
    }
}
