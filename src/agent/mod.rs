//! NPCs in time: queues of steps, running actions, senses and goals.
//!
//! A [`Scheduler`] is plain data. A [`Session`] joins it to a program and a game for the length
//! of one call. A tick gives each NPC that is awake a turn; a turn picks a queue and runs its steps
//! until one takes time.
//!
//! | Concern | Modules |
//! |---|---|
//! | Compiling declarations | `steps`, `repertoire`, `cast` |
//! | Who has a turn | `tick`, `roster`, `population`, `player`, `memory` |
//! | Which queue runs | `mind`, `choose` |
//! | Running steps | `queue`, `bindings`, `run`, `calls`, `leave`, `failure` |
//! | Actions | `order`, `pursue`, `seek`, `act`, `effects`, `claims`, `shortcut` |
//! | The outside | `event`, `report`, `game`, `hooks`, `view`, `why`, `why_not` |
//! | Saving | `export`, `import`, `decode` |

mod act;
mod bindings;
mod calls;
mod cast;
mod choose;
mod claims;
mod decode;
mod effects;
mod event;
mod export;
mod failure;
mod game;
mod hooks;
mod import;
mod leave;
mod memory;
mod mind;
mod order;
mod player;
mod population;
mod pursue;
mod queue;
mod repertoire;
mod report;
mod roster;
mod run;
mod seek;
mod shortcut;
mod steps;
mod tick;
mod view;
mod why;
mod why_not;

use std::sync::Arc;

pub use event::{Detail, Event, EventKind};
pub use game::{Game, Ticket};
pub use view::Queue;

use crate::planner::{Explanation, Planner};
use crate::program::Program;
use crate::solver::Machine;
use crate::term::Term;

/// The NPCs of a world and all that they have in progress.
#[derive(Default)]
pub(crate) struct Scheduler {
    repertoire: Arc<repertoire::Repertoire>,
    cast: cast::Cast,
    roster: roster::Roster,
    claims: claims::Claims,
    tickets: act::Tickets,
    totals: population::Totals,
    report: report::Report,
    /// Absent while it is searching.
    planner: Option<Box<Planner>>,
    hooks: hooks::State,
    /// The players whose command is still under way.
    players: Vec<(Term, mind::Mind)>,
    /// The NPC that runs a test, and how the test ended.
    test: Option<(Term, Option<Result<(), Explanation>>)>,
    /// Whether to distrust every record of what was read: all NPCs then take every turn, and
    /// test every condition afresh, with no shortcut. The run must be the same.
    is_thorough: bool,
    /// The machine's generation when the last tick ended.
    generation: u64,
}

/// A scheduler at work, with the program that it runs and the game that it serves.
pub(crate) struct Session<'a> {
    s: &'a mut Scheduler,
    program: &'a Program,
    game: &'a mut dyn Game,
}

impl Scheduler {
    /// A scheduler with no NPCs, which answers its built-ins on `m` from now on.
    pub fn new(m: &mut Machine) -> Scheduler {
        hooks::define(m);
        Scheduler { planner: Some(Box::default()), ..Scheduler::default() }
    }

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
    pub fn aside<'a>(&'a mut self, program: &'a Program) -> Session<'a> {
        // A box of `()` allocates nothing, so nothing leaks.
        Session { s: self, program, game: Box::leak(Box::new(())) }
    }

    pub fn planner_mut(&mut self) -> &mut Planner {
        self.planner.get_or_insert_default()
    }

    /// Whether NPCs skip the turns and the tests that cannot come out differently.
    pub fn set_selective_waking(&mut self, is_on: bool) {
        self.is_thorough = !is_on;
    }

    /// The NPCs, in the order of their turns.
    pub fn npcs(&self) -> impl Iterator<Item = &Term> {
        self.roster.seats().map(|(_, seat)| &seat.name)
    }

    /// Whether nothing more can happen, unless the host changes something.
    pub fn is_idle(&self, m: &Machine) -> bool {
        self.roster.is_still()
            && self.players.is_empty()
            && self.tickets.cancelled.is_empty()
            && self.generation == m.generation()
    }

    /// How the test has ended, if it has.
    pub fn test_result(&self) -> Option<Result<(), Explanation>> {
        self.test.as_ref()?.1.clone()
    }
}
