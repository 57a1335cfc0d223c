//! Parties: the NPCs that a `with` step has brought together.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::term::Term;

pub(in crate::agent) struct Party {
    pub id: u64,
    pub leader: Term,
    pub members: Vec<Term>,
}

/// The parties whose `with` step has not ended. One that is not here counts as broken.
#[derive(Default)]
pub(in crate::agent) struct Parties {
    /// Each with what broke it, if anything has.
    pub all: BTreeMap<u64, (Arc<Party>, Option<String>)>,
    /// The last number that a party, or a plan given within one, has had. None has 0.
    pub last: u64,
}

impl Parties {
    pub fn next_number(&mut self) -> u64 {
        self.last = self.last.wrapping_add(1);
        self.last
    }

    /// What broke the party, unless it is whole.
    pub fn breach(&self, id: u64) -> Option<&str> {
        self.all.get(&id).map_or(Some("the others are gone"), |(_, breach)| breach.as_deref())
    }
}
