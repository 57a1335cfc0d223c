//! Joining a scheduler to a program and a game.

use crate::agent::state::Scheduler;
use crate::agent::{Game, Ticket};
use crate::program::{Program, Repertoire};
use crate::solver::Machine;

/// A scheduler at work, with the program that it runs and the game that it serves.
pub(crate) struct Session<'a> {
    pub(in crate::agent) s: &'a mut Scheduler,
    pub(in crate::agent) program: &'a Program,
    pub(in crate::agent) game: &'a mut dyn Game,
}

impl Scheduler {
    /// Sends the host predicates that `game` provides to it, and the others to their clauses.
    pub fn with<'a>(
        &'a mut self,
        m: &mut Machine,
        program: &'a Program,
        game: &'a mut dyn Game,
    ) -> Session<'a> {
        let mut session = Session { s: self, program, game };
        session.route_host_predicates(m);
        session
    }

    /// A session with no game, which leaves the host predicates where they were last sent.
    pub fn without_game<'a>(&'a mut self, program: &'a Program) -> Session<'a> {
        // A box of `()` allocates nothing, so nothing leaks.
        Session { s: self, program, game: Box::leak(Box::new(())) }
    }
}

impl<'a> Session<'a> {
    #[inline(always)]
    pub(in crate::agent) fn repertoire(&self) -> &'a Repertoire {
        &self.program.repertoire
    }

    /// Takes the game's report on a host action. Returns `false` if it is late or repeated.
    pub fn report(&mut self, ticket: Ticket, is_success: bool) -> bool {
        let Some((_, report @ None)) = self.s.tickets.open.get_mut(&ticket) else { return false };
        *report = Some(is_success);
        true
    }

    pub(in crate::agent) fn tell_cancellations(&mut self) {
        self.s.tickets.cancelled.drain(..).for_each(|ticket| self.game.cancel(ticket));
    }
}
