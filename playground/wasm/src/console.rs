//! The host of npc's tools: it gathers their text, and has their files, saves and ticks.

use std::collections::BTreeMap;

use npc::tools::{Choice, Host, Inspector};
use npc::{Builder, Diagnostic, Event, Severity, World};
use serde::Serialize;

use crate::history::History;
use crate::project::Project;

/// One request shows no more text than this, and a query no more answers.
const MOST_BYTES: usize = 40_000;
const MOST_ANSWERS: usize = 50;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Output,
    Remark,
    Warning,
    Error,
}

#[derive(Serialize)]
pub struct Passage {
    pub kind: Kind,
    pub text: String,
}

pub struct Console {
    pub project: Project,
    pub inspector: Inspector,
    pub history: History,
    saves: BTreeMap<String, String>,
    passages: Vec<Passage>,
    bytes: usize,
    answers: usize,
}

impl Console {
    pub fn new(project: Project) -> Console {
        let inspector = Inspector::new(&project.title).watch_all(true).may_change(true);
        let (history, saves, passages, bytes, answers) = Default::default();
        Console { project, inspector, history, saves, passages, bytes, answers }
    }

    /// The text since the last call.
    pub fn take(&mut self) -> Vec<Passage> {
        let mut note = |text| self.passages.push(Passage { kind: Kind::Remark, text });
        if std::mem::take(&mut self.bytes) > MOST_BYTES {
            note("The rest is too long to show here.".into());
        }
        if std::mem::take(&mut self.answers) >= MOST_ANSWERS {
            note(format!("Only the first {MOST_ANSWERS} answers are shown."));
        }
        std::mem::take(&mut self.passages)
    }

    /// The first error, if there is one. The rest of the text is then dropped.
    pub fn take_error(&mut self) -> Option<String> {
        let index = self.passages.iter().position(|one| one.kind == Kind::Error)?;
        Some(self.take().swap_remove(index).text)
    }

    fn add(&mut self, kind: Kind, text: &str) {
        // However much came before it, the first error must be known.
        let is_first_error =
            kind == Kind::Error && self.passages.iter().all(|one| one.kind != kind);
        let room = MOST_BYTES.saturating_sub(if is_first_error { 0 } else { self.bytes });
        self.bytes = self.bytes.saturating_add(text.len());
        let text = &text[..text.floor_char_boundary(room)];
        match self.passages.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if kind == Kind::Output && last.kind == kind => last.text.push_str(text),
            _ => self.passages.push(Passage { kind, text: text.into() }),
        }
    }
}

fn save_name(typed: &str) -> String {
    if typed.is_empty() { "the save" } else { typed }.into()
}

impl Host for Console {
    fn print(&mut self, text: &str) {
        self.add(Kind::Output, text);
    }

    fn end_line(&mut self) {
        let is_open = |last: &Passage| last.kind == Kind::Output && !last.text.ends_with('\n');
        if self.passages.last().is_some_and(is_open) {
            self.print("\n");
        }
    }

    fn say(&mut self, text: &str) {
        self.add(Kind::Remark, text);
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            let kind = match diagnostic.severity() {
                Severity::Error => Kind::Error,
                Severity::Warning => Kind::Warning,
                _ => Kind::Remark,
            };
            self.add(kind, &format!("{diagnostic:#}"));
        }
    }

    fn choose(&mut self, _: bool) -> Choice {
        self.answers += 1;
        if self.answers < MOST_ANSWERS { Choice::Next } else { Choice::Stop }
    }

    fn tick(&mut self, world: &mut World) -> Option<Vec<Event>> {
        self.history.cut(world.now());
        self.history.keep(world);
        self.inspector.record(world);
        let events = world.tick(&mut (), None);
        self.inspector.record(world);
        Some(events)
    }

    fn save(&mut self, world: &mut World, name: &str) -> Option<String> {
        let save = world.save().map_err(|error| self.diagnostics(&[error])).ok()?;
        self.saves.insert(save_name(name), save);
        Some(save_name(name))
    }

    fn restore(&mut self, world: &mut World, name: &str) -> Option<String> {
        let Some(save) = self.saves.get(&save_name(name)) else {
            self.say("There is no such save. Saves last until the world starts again.");
            return None;
        };
        let losses = world.restore(save).map_err(|error| self.diagnostics(&[error])).ok()?;
        self.diagnostics(&losses);
        Some(save_name(name))
    }

    fn scripts(&mut self) -> Option<Vec<(String, Vec<u8>)>> {
        let script = self.project.files.first()?;
        Some(vec![(script.name.clone(), script.text.clone().into_bytes())])
    }

    fn builder(&mut self) -> Builder<'_> {
        self.project.builder()
    }
}
