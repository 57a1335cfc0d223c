//! The events that a failed test shows: in a busy world, only those that concern it.

use std::collections::{BTreeSet, VecDeque};

use npc::tools::trace_line;
use npc::{Event, EventKind, Term, World};

use crate::text::{clip, count, indent, printable};

/// A failure shows at most this many events.
const MOST_EVENTS: usize = 40;
/// At most this many parts of a test's steps are kept, to tell what concerns it.
const MOST_MENTIONS: usize = 1_000;

pub struct Evidence {
    tester: Option<Term>,
    /// The parts of the test's steps that have no variables, among which are the NPCs that it names.
    names: BTreeSet<Term>,
    /// The name of each part, with its first argument if that is known.
    subjects: BTreeSet<(String, Option<Term>)>,
    /// The latest events, and the latest that concern the test.
    latest: VecDeque<Event>,
    concerning: VecDeque<Event>,
    /// Whether anyone but the test has done something that concerns it.
    has_others: bool,
    /// Whose error ended the test, if one did.
    culprit: Option<Term>,
    total: usize,
}

impl Evidence {
    /// For the test that has just been started in `world`.
    pub fn new(world: &World) -> Evidence {
        let npcs = world.npcs();
        let tester = npcs.iter().rfind(|npc| npc.name() == Some("test")).or(npcs.last()).cloned();
        let queues = tester.iter().flat_map(|npc| world.queues(npc));
        let steps: Vec<Term> = queues.flat_map(|queue| queue.steps).collect();
        let (names, subjects, latest, concerning, has_others, culprit, total) = Default::default();
        let mut evidence =
            Evidence { tester, names, subjects, latest, concerning, has_others, culprit, total };
        steps.iter().for_each(|step| evidence.mention(step));
        evidence
    }

    pub fn tester(&self) -> Option<&Term> {
        self.tester.as_ref()
    }

    /// An error of this NPC's has ended the test, so its events are the ones to show.
    pub fn blame(&mut self, npc: Option<Term>) {
        self.culprit = npc;
    }

    pub fn add(&mut self, event: Event) {
        let is_testers = event.npc == self.tester;
        if let (true, EventKind::Step { step, .. }) = (is_testers, &event.kind) {
            self.mention(step);
        }
        let is_named = event.npc.as_ref().is_some_and(|npc| self.names.contains(npc));
        if is_testers || (is_named && !is_detail(&event)) {
            self.has_others |= !is_testers;
            keep(&mut self.concerning, event.clone());
        } else if self.changes_a_subject(&event) {
            let is_cause = |own: &&Event| {
                own.npc == event.npc && matches!(own.kind, EventKind::ActionDone { .. })
            };
            for event in self.latest.back().filter(is_cause).into_iter().chain([&event]) {
                keep(&mut self.concerning, event.clone());
            }
            self.has_others = true;
        }
        self.total += 1;
        keep(&mut self.latest, event);
    }

    fn mention(&mut self, step: &Term) {
        let mut pending = vec![step];
        for _ in 0..MOST_MENTIONS {
            let Some(part) = pending.pop() else { break };
            pending.extend(part.args());
            let Some(name) = part.name() else { continue };
            if self.names.len() < MOST_MENTIONS && part.is_ground() {
                self.names.insert(part.clone());
            }
            if self.subjects.len() < MOST_MENTIONS {
                let first = part.args().first().filter(|first| first.is_ground());
                self.subjects.insert((name.to_owned(), first.cloned()));
            }
        }
    }

    fn changes_a_subject(&self, event: &Event) -> bool {
        let EventKind::FactsChanged { added, removed, .. } = &event.kind else { return false };
        added.iter().chain(removed).any(|fact| {
            let name = fact.name().unwrap_or_default();
            let mut firsts = [fact.args().first().cloned(), None].into_iter();
            firsts.any(|first| self.subjects.contains(&(name.to_owned(), first)))
        })
    }

    /// The lines that follow a failure's reason.
    pub fn text(&self, world: &World, colour: bool) -> String {
        let latest = self.latest.iter();
        let (heading, events): (_, Vec<&Event>) = match &self.culprit {
            _ if self.total <= MOST_EVENTS => ("the last ticks", latest.collect()),
            Some(_) if latest.clone().any(|own| own.npc == self.culprit) => {
                ("what led to it", latest.filter(|own| own.npc == self.culprit).collect())
            }
            _ => ("what concerns it", self.concerning.iter().collect()),
        };
        let events: Vec<Event> = events.into_iter().cloned().collect();
        let line = |(index, event): (usize, &Event)| match &event.kind {
            EventKind::Output { text, .. } if !text.trim().is_empty() => {
                Some(format!("[{}] > {}", event.tick, printable(&clip(text.trim(), 200))))
            }
            // The reasons under a line would repeat the one above the trace.
            _ => Some(trace_line(world, &events, index, colour)?.lines().next()?.to_owned()),
        };
        let mut lines: Vec<String> = events.iter().enumerate().filter_map(line).collect();
        if self.total > events.len() {
            if !self.has_others && self.culprit.is_none() {
                lines.push(
                    "no NPC that it names did anything, and no fact that it names changed".into(),
                );
            }
            let left_out = count(self.total - events.len(), "other event");
            lines.push(format!("{left_out} left out; --trace shows them all"));
        }
        if lines.is_empty() {
            return String::new();
        }
        format!("\n{heading}:\n{}", indent(&lines.join("\n"), 2))
    }
}

fn keep(events: &mut VecDeque<Event>, event: Event) {
    if events.len() == MOST_EVENTS {
        events.pop_front();
    }
    events.push_back(event);
}

/// Whether it would only crowd out what an NPC did: a library's step, or the id of a line.
fn is_detail(event: &Event) -> bool {
    match &event.kind {
        EventKind::Step { place, .. } => {
            place.as_ref().is_some_and(|place| place.file().starts_with("library("))
        }
        kind => matches!(kind, EventKind::Narrated { .. }),
    }
}
