//! What a condition can read, and sleep on, that is no fact.

use crate::solver::Machine;
use crate::term::{Term, mix};

#[derive(Clone, Copy)]
pub(in crate::agent) enum Signal<'a> {
    /// Who holds this resource.
    Claim(&'a Term),
    AnyClaim,
    /// Whether the waiter with this place in line may go.
    Place(u64),
    /// What this NPC intends.
    Intention(&'a Term),
    AnyIntention,
    /// The game's answers to this goal of a stable host predicate.
    Answer(&'a Term),
}

impl Signal<'_> {
    /// Two signals may share a number, which only makes a sleeper look again too soon.
    fn number(self) -> u64 {
        match self {
            Signal::Claim(resource) => mix(1, resource.fingerprint()),
            Signal::AnyClaim => 2,
            Signal::Place(place) => mix(3, place),
            Signal::Intention(npc) => mix(4, npc.fingerprint()),
            Signal::AnyIntention => 5,
            Signal::Answer(goal) => mix(6, goal.fingerprint()),
        }
    }

    /// Counts it as read.
    pub fn note(self, m: &mut Machine) {
        m.note_signal(self.number());
    }

    /// Says that it may have changed.
    pub fn raise(self, m: &mut Machine) {
        m.raise_signal(self.number());
    }
}
