//! What queries, definitions and files do to the world.

use super::entry::Entry;
use super::{Repl, commands};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::Limits;
use crate::term::Term;
use crate::tools::host::Choice;
use crate::tools::past::Past;
use crate::tools::screen::Screen;
use crate::tools::text::{Colour, clip, count};
use crate::world::World;

/// The name of the source that typed definitions have in messages.
const TYPED: &str = "typed";
/// `*` stops after this many answers, and a terminal shows no more than this of one.
const MOST_ANSWERS: usize = 1_000;
const LONGEST_ANSWER: usize = 10_000;

pub type Done = Result<(), Diagnostics>;

/// A REPL for the length of one call, with the world and the host that it was lent.
pub struct Session<'a> {
    pub repl: &'a mut Repl,
    pub world: &'a mut World,
    pub screen: Screen<'a>,
}

impl Session<'_> {
    /// Runs one whole entry, and shows what comes of it.
    pub fn enter(&mut self, text: &str) {
        self.screen.host.begin_entry(text.trim());
        let done = match Entry::of(text) {
            Entry::Command { name, rest } => commands::run(self, name, rest),
            Entry::Definition(text) => self.define(text),
            Entry::Query(";") => {
                Err(Diagnostic::error("usage", "the last query has no more answers").into())
            }
            Entry::Query(text) => self.query(text, None).inspect_err(|errors| {
                self.hint_at_other_meaning(text, errors);
            }),
        };
        self.settle();
        if let Err(errors) = done {
            self.screen.host.diagnostics(&errors);
        }
    }

    /// Shows all that has not been shown, before the next prompt.
    pub fn settle(&mut self) {
        self.repl.transcript.drain(self.world, self.screen.host);
        self.repl.transcript.sum_up(self.world, self.screen.host);
        self.screen.host.end_line();
    }

    /// A query of something unknown was often meant as a command or as a new fact.
    fn hint_at_other_meaning(&mut self, text: &str, errors: &[Diagnostic]) {
        let text = text.trim_end_matches('.');
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let is_unknown = errors.iter().any(|error| error.code() == "unknown-predicate");
        let is_new_fact = |term: Term| {
            let name = term.name().unwrap_or_default();
            let is_missing = errors[0].message().contains(&format!("{name}/"));
            // The pattern of a quantity's facts has a variable, for its value.
            is_missing && self.world.as_facts(term).is_ground()
        };
        if commands::ALL.iter().any(|command| command.name == first_word) {
            self.screen.note(&format!("a command starts with a colon: :{}", clip(text, 60)));
        } else if is_unknown && self.world.parse(text).is_ok_and(is_new_fact) {
            self.screen
                .note(&format!("this is a query; to add a fact, type :add {}", clip(text, 60)));
        }
    }

    /// Shows the answers to a goal, as `viewer` sees the world, for as long as the user wants more.
    pub fn query(&mut self, text: &str, viewer: Option<&Term>) -> Done {
        let is_attended = self.repl.transcript.options.is_attended;
        let is_unlimited =
            is_attended && self.world.limits().turn_work == Limits::default().turn_work;
        let longest = if is_attended { LONGEST_ANSWER } else { usize::MAX };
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
            self.screen.host.print(&query.take_output());
            self.screen.host.end_line();
            let Some(answer) = answer.transpose()? else { break };
            self.screen.host.print(&clip(&answer.to_string(), longest));
            if query.may_have_more() {
                self.screen.host.print(" ");
                if choice != Choice::All || number % MOST_ANSWERS == 0 {
                    choice = self.screen.host.choose(number == 1);
                }
            }
            if !query.may_have_more() || choice == Choice::Stop {
                self.screen.host.print(".\n");
                return Ok(());
            }
            self.screen.host.print(";\n");
        }
        drop(query);
        if self.world.halted().is_none() {
            self.screen.line(&self.screen.out_paint.apply(Colour::Red, "false."));
        }
        Ok(())
    }

    /// Adds clauses and declarations.
    pub fn define(&mut self, text: &str) -> Done {
        let text = match super::scan::clause_end(text) {
            Some(_) => text.to_owned(),
            None => format!("{text} ."),
        };
        let warnings =
            self.world.load_more(self.screen.host.builder().source(TYPED, &*text), true)?;
        self.screen.host.diagnostics(&warnings);
        self.repl.typed.push(text);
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
        self.screen.note(&format!("removed {}", count(found, "fact")));
        Ok(())
    }

    pub fn load(&mut self, name: &str) -> Done {
        let is_loaded_already = self.screen.host.load(self.world, name);
        if is_loaded_already { self.reload() } else { Ok(()) }
    }

    /// Takes the edited scripts into the running world.
    pub fn reload(&mut self) -> Done {
        let Some(scripts) = self.screen.host.scripts() else { return Ok(()) };
        let files = count(scripts.len(), "file");
        let mut edited = self.build(scripts, true)?;
        self.repl.typed.retain(|text| {
            let kept =
                edited.load_more(self.screen.host.builder().source(TYPED, &**text), true).is_ok();
            if !kept {
                self.screen.note(&format!("dropped, as it no longer loads: {}", clip(text, 60)));
            }
            kept
        });
        edited.take_events();
        let losses = self.world.reload(edited)?;
        self.screen.host.diagnostics(&losses);
        self.screen.note(&format!("reloaded {files}"));
        Ok(())
    }

    /// Starts again from the files alone.
    pub fn reset(&mut self) -> Done {
        let Some(scripts) = self.screen.host.scripts() else { return Ok(()) };
        *self.world = self.build(scripts, false)?;
        (self.repl.past, self.repl.typed) = Default::default();
        self.screen.note("started again at tick 0");
        Ok(())
    }

    /// Loads a new world, showing its warnings and, unless `quietly`, what its directives print.
    fn build(
        &mut self,
        scripts: Vec<(String, Vec<u8>)>,
        quietly: bool,
    ) -> Result<World, Diagnostics> {
        let mut printed = String::new();
        let mut builder = self.screen.host.builder().detail(self.repl.detail());
        for (name, text) in scripts {
            builder = builder.source(&name, text);
        }
        let world = builder.output(|text| printed.push_str(text)).build();
        if !quietly {
            self.screen.host.print(&printed);
        }
        world.inspect(|world| self.screen.host.diagnostics(world.warnings()))
    }

    pub fn save(&mut self, name: &str) -> Done {
        if let Some(name) = self.screen.host.save(self.world, name) {
            self.screen.note(&format!("saved tick {} to {name}", self.world.now()));
        }
        Ok(())
    }

    pub fn restore(&mut self, name: &str) -> Done {
        if let Some(name) = self.screen.host.restore(self.world, name) {
            self.repl.past = Past::default();
            self.screen.note(&format!("restored tick {} from {name}", self.world.now()));
        }
        Ok(())
    }
}
