//! The actions that the game runs.

use rustc_hash::FxHashMap;

use super::strand::{Running, Strand};
use crate::agent::Ticket;
use crate::term::Term;

/// How a host action ended: well, perhaps with the action as it turned out, or badly, perhaps with
/// the game's reason.
pub(crate) type Ending = Result<Option<Term>, Option<String>>;

#[derive(Default)]
pub(in crate::agent) struct Tickets {
    pub last: u64,
    /// Each open ticket's NPC, and the game's report if it has come.
    pub open: FxHashMap<Ticket, (Term, Option<Ending>)>,
    /// Those that the game has yet to hear are cancelled.
    pub cancelled: Vec<Ticket>,
}

impl Tickets {
    pub fn issue(&mut self, npc: &Term) -> Ticket {
        self.last = self.last.wrapping_add(1);
        self.open.insert(Ticket(self.last), (npc.clone(), None));
        Ticket(self.last)
    }

    /// Whether the game has reported on the strand's action, or on that of one of its branches.
    #[inline]
    pub fn is_reported(&self, strand: &Strand) -> bool {
        strand.tree().flat_map(|own| &own.running).any(|running| self.report(running).is_some())
    }

    /// How the action ended, once the game has said.
    #[inline]
    pub fn report(&self, running: &Running) -> Option<&Ending> {
        self.open.get(&running.ticket?)?.1.as_ref()
    }

    /// Closes a ticket. The game hears that it is cancelled, unless it has reported on it.
    #[inline(never)]
    pub fn close(&mut self, ticket: Ticket) {
        if let Some((_, None)) = self.open.remove(&ticket) {
            self.cancelled.push(ticket);
        }
    }
}
