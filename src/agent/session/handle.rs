//! Joining a scheduler to a program and a game.

use crate::agent::Game;
use crate::agent::state::Scheduler;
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

    /// A session for an inspection, which has already sent the host predicates where it needs them.
    pub fn inspecting<'a>(
        &'a mut self,
        program: &'a Program,
        game: Option<&'a mut (dyn Game + '_)>,
    ) -> Session<'a> {
        match game {
            Some(game) => Session { s: self, program, game },
            None => self.without_game(program),
        }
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
}
