//! The game's side of host predicates and host actions.

use crate::term::Term;

/// Names one run of a host action. No two runs in a world have the same ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ticket(pub u64);

/// The parts of a world that the game owns. A tick borrows it for that call only.
///
/// `()` is the game that provides nothing.
pub trait Game {
    /// Whether the game answers this host predicate or runs this host action. If not, the
    /// script's own clauses or `takes` stand in.
    fn provides(&self, name: &str, arity: usize) -> bool {
        let _ = (name, arity);
        true
    }

    /// Answers a call of a host predicate, with one instance of `goal` for each answer.
    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        let _ = goal;
        Vec::new()
    }

    /// Starts a host action, which runs until the game reports on `ticket` or it is cancelled.
    fn start(&mut self, ticket: Ticket, action: &Term) {
        let _ = (ticket, action);
    }

    /// Stops the host action with this ticket, which is no longer wanted.
    fn cancel(&mut self, ticket: Ticket) {
        let _ = ticket;
    }
}

impl Game for () {
    fn provides(&self, _: &str, _: usize) -> bool {
        false
    }
}
