//! The events, errors and statistics that wait for the host.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::lane::Lane;
use super::tap::Tap;
use crate::agent::{Detail, Event, EventKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::Machine;
use crate::term::Term;

/// The place and the code of an error.
type Site = (Option<Span>, &'static str);

#[derive(Default)]
pub(in crate::agent) struct Log {
    /// The events that the host has asked for.
    pub asked: Detail,
    /// The events that are made, which are more while an inspector watches the present NPC.
    pub detail: Detail,
    pub tap: Option<Box<Tap>>,
    /// The inspector holds the NPC whose turn it is.
    pub is_held: bool,
    events: Vec<Event>,
    /// That of the strand whose events are being added.
    lane: Lane,
    /// How many events the host took last, which is about how many it will take next.
    taken: usize,
    /// Each error that was reported, and how often it has happened.
    pub errors: Vec<(Diagnostic, u64)>,
    /// For each site, the wordings that were reported and their indices in `errors`.
    pub wordings: FxHashMap<Site, Vec<(String, usize)>>,
    /// Queues that ended in failure with no event, because the level of detail left it out.
    pub unreported_failures: u64,
    pub halted: Option<i32>,
    /// A `halt` or Ctrl-C has cut the tick short.
    pub is_stopping: bool,
    /// Work by NPC and goal, if it is being counted.
    pub work: Option<BTreeMap<(Term, Term), u64>>,
}

impl Log {
    /// Adds an event of this much detail, after what has been printed so far.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn push(
        &mut self,
        m: &mut Machine,
        (npc, detail): (Option<Term>, Detail),
        kind: impl FnOnce() -> EventKind,
    ) {
        if detail > self.asked {
            return self.push_to_tap(m, npc, self.lane.label(), kind());
        }
        self.flush(m);
        if self.events.capacity() == 0 {
            self.events.reserve(self.taken + self.taken / 8);
        }
        // An event is large, and this builds it in its place.
        let strand = self.lane.label();
        self.events.extend(std::iter::once_with(|| Event {
            tick: m.now,
            npc,
            strand,
            kind: kind(),
        }));
        if let Some((tap, event)) = self.tap.as_mut().zip(self.events.last()) {
            self.is_held |= tap.offer(event);
        }
    }

    /// Adds an event that only the inspector wants. What has been printed stays where it is, or the
    /// host would get it in other pieces.
    #[cold]
    pub fn push_to_tap(
        &mut self,
        m: &Machine,
        npc: Option<Term>,
        strand: Option<Term>,
        kind: EventKind,
    ) {
        self.tap_output(m);
        if let Some(tap) = &mut self.tap {
            self.is_held |= tap.offer(&Event { tick: m.now, npc, strand, kind });
        }
    }

    /// Gives the inspector what has been printed since it last had any.
    #[cold]
    fn tap_output(&mut self, m: &Machine) {
        let Some(tap) = &mut self.tap else { return };
        let had = std::mem::replace(&mut tap.output_had, m.output.len());
        if let Some(text) = m.output.get(had..).filter(|text| !text.is_empty()) {
            let (npc, kind) = (m.viewer().cloned(), EventKind::Output { text: text.to_owned() });
            tap.offer(&Event { tick: m.now, npc, strand: self.lane.label(), kind });
        }
    }

    /// Reports the changes that the machine has noted, if it is noting them.
    #[inline]
    pub fn flush_changes(&mut self, m: &mut Machine) {
        if m.journal.as_ref().is_some_and(|journal| !journal.is_empty()) {
            let kind = take_changes(m);
            self.push(m, (m.viewer().cloned(), Detail::Trace), || kind);
        }
    }

    /// Gives the inspector, and never the host, the changes that were made between turns.
    #[inline]
    pub fn tap_changes(&mut self, m: &mut Machine) {
        if m.journal.as_ref().is_some_and(|journal| !journal.is_empty()) {
            let kind = take_changes(m);
            self.push_to_tap(m, None, None, kind);
        }
    }

    /// Makes as much of what `npc` does next as the inspector wants.
    #[cold]
    pub fn attend_to(&mut self, m: &mut Machine, npc: Option<&Term>) {
        let Some(tap) = &self.tap else { return };
        let is_watched = tap.watches(npc);
        self.detail = if is_watched { Detail::Trace } else { self.asked };
        self.is_held = npc.is_some_and(|npc| tap.is_held(npc));
        if is_watched || !tap.followed.is_empty() {
            m.journal.get_or_insert_default();
        } else if self.asked < Detail::Trace {
            m.journal = None;
        }
    }

    /// Turns what has been printed into an event.
    #[inline(always)]
    pub fn flush(&mut self, m: &mut Machine) {
        if !m.output.is_empty() {
            self.push_output(m);
        }
    }

    #[inline(never)]
    fn push_output(&mut self, m: &mut Machine) {
        if self.tap.is_some() {
            self.tap_output(m);
            self.tap.iter_mut().for_each(|tap| tap.output_had = 0);
        }
        let kind = EventKind::Output { text: std::mem::take(&mut m.output) };
        self.events.push(Event {
            tick: m.now,
            npc: m.viewer().cloned(),
            strand: self.lane.label(),
            kind,
        });
    }

    /// Puts the events that follow down to this lane, and gives the one before.
    #[inline(always)]
    pub fn switch_to(&mut self, m: &mut Machine, lane: Lane) -> Lane {
        self.flush(m);
        std::mem::replace(&mut self.lane, lane)
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.taken = self.events.len();
        std::mem::take(&mut self.events)
    }

    /// Keeps its own memory for the next events, so that a steady run allocates none.
    pub fn move_events(&mut self, into: &mut Vec<Event>) {
        into.append(&mut self.events);
    }

    /// Counts the work done since the reading `since` against a goal.
    #[inline]
    pub fn count(&mut self, m: &Machine, npc: &Term, goal: impl FnOnce() -> Term, since: u64) {
        if let Some(work) = self.work.as_mut().filter(|_| m.work() > since) {
            *work.entry((npc.clone(), goal())).or_default() += m.work() - since;
        }
    }
}

#[inline(never)]
fn take_changes(m: &mut Machine) -> EventKind {
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for (is_added, fact) in m.journal.iter_mut().flat_map(|journal| journal.drain(..)) {
        if is_added { &mut added } else { &mut removed }.push(fact);
    }
    EventKind::FactsChanged { added, removed }
}
