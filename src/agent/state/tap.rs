//! An inspector's own stream of events, which leaves the host's as it would have been.

use std::collections::BTreeSet;
use std::sync::Weak;

use crate::agent::{Event, EventKind};
use crate::term::Term;

/// If the inspector takes no events, no more than this many wait for it.
const MOST_WAITING: usize = 200_000;

#[derive(Default)]
pub(crate) struct Tap {
    /// Once the inspector is dropped, the tap goes too, and lets go of those that it holds.
    pub owner: Weak<()>,
    pub watches_all: bool,
    /// The NPCs that are traced.
    pub watched: BTreeSet<Term>,
    /// Patterns of the facts whose changes are traced, whoever makes them.
    pub followed: Vec<Term>,
    /// Each watched NPC that is to stop, with a pattern of the goals and actions to stop before.
    pub holds: BTreeSet<(Term, Term)>,
    /// Each NPC that has stopped, with the goal or the action that it has come to.
    pub held: Vec<(Term, Term)>,
    /// The same, once let go, until the NPC next starts an action.
    pub released: Vec<(Term, Term)>,
    pub entries: Vec<Entry>,
    /// How much of what the machine has printed, and the host has yet to get, is among the entries.
    pub output_had: usize,
}

#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only an inspector reads them"))]
pub(crate) enum Entry {
    Event(Event),
    /// The world is at this tick, in a state that the events before do not lead to.
    Jump(i64),
}

impl Tap {
    pub fn watches(&self, npc: Option<&Term>) -> bool {
        self.watches_all || npc.is_some_and(|npc| self.watched.contains(npc))
    }

    pub fn follows(&self, fact: &Term) -> bool {
        self.watches_all || self.followed.iter().any(|pattern| covers(pattern, fact))
    }

    pub fn is_held(&self, npc: &Term) -> bool {
        self.held.iter().any(|(own, _)| own == npc)
    }

    /// For an NPC that has left the world. Its holds stay set, in case it comes back.
    pub fn forget(&mut self, npc: &Term) {
        self.held.retain(|(own, _)| own != npc);
        self.released.retain(|(own, _)| own != npc);
    }

    /// Stops the NPC if it is to stop before this goal or action, and says whether it is held.
    pub fn hold_before(&mut self, npc: &Term, next: &Term) -> bool {
        let applies = |(own, pattern): &(Term, Term)| own == npc && covers(pattern, next);
        if !self.is_held(npc) && self.holds.iter().any(applies) {
            self.held.push((npc.clone(), next.clone()));
        }
        self.is_held(npc)
    }

    /// Keeps a copy of an event of a watched NPC. Of the others it keeps only what costs nothing more:
    /// their text, errors and notes, put down to nobody. It says whether the event has brought an NPC to a hold.
    #[cold]
    pub fn offer(&mut self, event: &Event) -> bool {
        if self.watches(event.npc.as_ref()) {
            self.keep(event.clone());
            if let (Some(npc), EventKind::GoalStarted { goal, .. }) = (&event.npc, &event.kind) {
                return self.hold_before(npc, goal);
            }
        } else if matches!(
            event.kind,
            EventKind::Output { .. } | EventKind::Error { .. } | EventKind::Note { .. }
        ) {
            self.keep(Event { npc: None, strand: None, ..event.clone() });
        } else if let EventKind::FactsChanged { added, removed } = &event.kind {
            let [added, removed]: [Vec<Term>; 2] = [added, removed]
                .map(|facts| facts.iter().filter(|fact| self.follows(fact)).cloned().collect());
            if !added.is_empty() || !removed.is_empty() {
                let (npc, kind) = (event.npc.clone(), EventKind::FactsChanged { added, removed });
                self.keep(Event { tick: event.tick, npc, strand: None, kind });
            }
        }
        false
    }

    fn keep(&mut self, event: Event) {
        if self.entries.len() >= MOST_WAITING {
            self.entries = vec![Entry::Jump(event.tick)];
        }
        self.entries.push(Entry::Event(event));
    }
}

/// Whether `pattern` matches `term`, or is its bare name.
pub(crate) fn covers(pattern: &Term, term: &Term) -> bool {
    pattern.matches(term) || matches!(pattern, Term::Atom(_)) && pattern.name() == term.name()
}
