//! One REPL session: a world, and what queries, definitions and files do to it.

use std::path::{Path, PathBuf};

use npc::{Detail, Limits, Term, World};

use super::commands;
use super::entry::Entry;
use crate::console::Console;
use crate::failure::Failure;
use crate::project::Project;
use crate::render::Colour;
use crate::saves::{self, Past};
use crate::transcript::Transcript;
use crate::wording::{clip, count};

/// The name of the source that typed definitions have in messages.
const TYPED: &str = "typed";
/// `*` stops after this many answers, and a terminal shows no more than this of one.
const MOST_ANSWERS: usize = 1_000;
const LONGEST_ANSWER: usize = 10_000;

/// Whoever decides whether a query goes on to its next answer.
pub trait User {
    fn choose(&mut self, is_first: bool, console: &mut Console) -> Choice;
}

#[derive(PartialEq)]
pub enum Choice {
    Next,
    All,
    Stop,
}

pub type Done = Result<(), Failure>;

pub struct Session<'a> {
    pub world: World,
    pub console: &'a mut Console,
    pub project: Project,
    pub transcript: Transcript,
    pub past: Past,
    pub has_quit: bool,
    /// Someone is there to press Ctrl-C, and to read what is printed.
    is_attended: bool,
    /// The definitions typed so far, which a reload keeps.
    typed: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn start(
        mut project: Project,
        is_attended: bool,
        console: &'a mut Console,
    ) -> Result<Self, Failure> {
        let mut transcript = Transcript::new(project.detail == Detail::Trace);
        transcript.actions = true;
        project.detail = project.detail.max(Detail::Actions);
        project.interrupt.listen();
        let world = match project.load(console, false) {
            Err(failure) if is_attended => {
                console.failure(&failure);
                console.note("nothing is loaded; mend the scripts and type :reset");
                project.empty_builder().build()?
            }
            world => world?,
        };
        let (past, typed) = Default::default();
        let mut session = Session {
            world,
            console,
            project,
            transcript,
            past,
            has_quit: false,
            is_attended,
            typed,
        };
        session.settle();
        Ok(session)
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.world.halted().is_some() || self.console.is_closed()
    }

    /// Runs one whole entry, and shows what comes of it.
    pub fn enter(&mut self, text: &str, user: &mut dyn User) {
        self.project.interrupt.reset();
        let done = match Entry::of(text) {
            Entry::Command { name, rest } => commands::run(self, name, rest, user),
            Entry::Definition(text) => self.define(text),
            Entry::Query(";") => Err(Failure::usage("the last query has no more answers", "")),
            Entry::Query(text) => self.query(text, None, user).inspect_err(|failure| {
                self.hint_at_other_meaning(text, failure);
            }),
        };
        self.settle();
        if let Err(failure) = done {
            self.console.failure(&failure);
        }
    }

    fn settle(&mut self) {
        self.transcript.drain(&mut self.world, self.console);
        self.transcript.sum_up(&self.world, self.console);
        self.console.end_line();
    }

    /// A query of something unknown was often meant as a command or as a new fact.
    fn hint_at_other_meaning(&mut self, text: &str, failure: &Failure) {
        let Failure::Script(errors) = failure else { return };
        let text = text.trim_end_matches('.');
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let is_unknown = errors.iter().any(|error| error.code() == "unknown-predicate");
        let is_new_fact = |term: Term| {
            let name = term.name().unwrap_or_default();
            term.is_ground() && errors[0].message().contains(&format!("{name}/"))
        };
        if commands::ALL.iter().any(|command| command.name == first_word) {
            self.console.note(&format!("a command starts with a colon: :{}", clip(text, 60)));
        } else if is_unknown && self.world.parse(text).is_ok_and(is_new_fact) {
            self.console
                .note(&format!("this is a query; to add a fact, type :add {}", clip(text, 60)));
        }
    }

    /// Shows the answers to a goal, as `viewer` sees the world, for as long as `user` wants more.
    pub fn query(&mut self, text: &str, viewer: Option<&Term>, user: &mut dyn User) -> Done {
        let is_unlimited =
            self.is_attended && self.project.limits.turn_work == Limits::default().turn_work;
        let longest = if self.is_attended { LONGEST_ANSWER } else { usize::MAX };
        let mut query = self.world.query_text(text)?;
        if is_unlimited {
            query = query.unlimited();
        }
        if let Some(viewer) = viewer {
            query = query.seen_by(viewer);
        }
        let mut choice = Choice::Next;
        for number in 1.. {
            let answer = query.next();
            self.console.print(&query.take_output());
            self.console.end_line();
            let Some(answer) = answer.transpose()? else { break };
            self.console.print(&clip(&answer.to_string(), longest));
            if query.may_have_more() {
                self.console.print(" ");
                if choice != Choice::All || number % MOST_ANSWERS == 0 {
                    choice = user.choose(number == 1, self.console);
                }
            }
            if !query.may_have_more() || choice == Choice::Stop {
                self.console.print(".\n");
                return Ok(());
            }
            self.console.print(";\n");
            self.console.flush();
        }
        drop(query);
        if self.world.halted().is_none() {
            self.console.line(&self.console.out_paint.apply(Colour::Red, "false."));
        }
        Ok(())
    }

    /// Adds clauses and declarations.
    pub fn define(&mut self, text: &str) -> Done {
        let text = match super::scan::clause_end(text) {
            Some(_) => text.to_owned(),
            None => format!("{text} ."),
        };
        let warnings = self.world.extend(self.project.empty_builder().source(TYPED, &*text))?;
        self.console.diagnostics(&warnings);
        self.typed.push(text);
        Ok(())
    }

    /// Adds a ground fact as an action would, and anything else as a definition.
    pub fn add(&mut self, text: &str) -> Done {
        match (Entry::of(text), self.world.parse(text)) {
            (Entry::Query(_), Ok(fact)) if fact.is_ground() && self.world.add(&fact).is_ok() => {
                Ok(())
            }
            _ => self.define(text),
        }
    }

    pub fn remove(&mut self, text: &str) -> Done {
        let pattern = self.world.parse(text)?;
        let found = self.matching_facts(&pattern)?.len();
        self.world.remove(&pattern)?;
        self.console.note(&format!("removed {}", count(found, "fact")));
        Ok(())
    }

    pub fn load(&mut self, text: &str) -> Done {
        let path = path(text);
        if self.project.has(&path) {
            return self.reload();
        }
        let warnings = self.project.extend(&mut self.world, &path)?;
        self.console.diagnostics(&warnings);
        self.console.note(&format!("loaded {}", path.display()));
        Ok(())
    }

    /// Takes the edited scripts into the running world.
    pub fn reload(&mut self) -> Done {
        self.project.refresh()?;
        let mut edited = self.project.load(self.console, true)?;
        self.typed.retain(|text| {
            let kept = edited.extend(self.project.empty_builder().source(TYPED, &**text)).is_ok();
            if !kept {
                self.console.note(&format!("dropped, as it no longer loads: {}", clip(text, 60)));
            }
            kept
        });
        edited.take_events();
        let losses = self.world.reload(edited)?;
        self.console.diagnostics(&losses);
        self.console.note(&format!("reloaded {}", count(self.project.paths().count(), "file")));
        Ok(())
    }

    /// Starts again from the files alone.
    pub fn reset(&mut self) -> Done {
        self.project.refresh()?;
        self.world = self.project.load(self.console, false)?;
        (self.past, self.typed) = Default::default();
        self.console.note("started again at tick 0");
        Ok(())
    }

    pub fn save(&mut self, text: &str) -> Done {
        let path = self.save_path(text);
        saves::write_carefully(&mut self.world, &path)?;
        self.console.note(&format!("saved tick {} to {}", self.world.now(), path.display()));
        Ok(())
    }

    pub fn restore(&mut self, text: &str) -> Done {
        let path = self.save_path(text);
        saves::read(&mut self.world, &path, self.console)?;
        self.past = Past::default();
        self.console.note(&format!("restored tick {} from {}", self.world.now(), path.display()));
        Ok(())
    }

    fn save_path(&self, text: &str) -> PathBuf {
        if text.is_empty() { self.project.default_save() } else { path(text) }
    }
}

/// A path as people type it and as completion writes it: in quotes, with `\ `, or from `~`.
fn path(text: &str) -> PathBuf {
    let text = text.trim_end_matches('.').trim_matches(['"', '\'']).replace("\\ ", " ");
    match (Path::new(&text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}
