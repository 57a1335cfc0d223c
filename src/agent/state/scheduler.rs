//! The whole state of a world's NPCs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::answers::StableAnswers;
use super::cast::Cast;
use super::claims::Claims;
use super::intention::Intention;
use super::log::Log;
use super::memory::Memory;
use super::mind::Mind;
use super::parties::Parties;
use super::roster::Roster;
use super::strand::{HostAnswers, Running};
use super::symptoms::Symptoms;
use super::tap::Tap;
use super::tickets::Tickets;
use crate::agent::{Detail, Event, Ticket};
use crate::diagnostic::{Diagnostic, Span};
use crate::planner::{Explanation, Planner};
use crate::solver::{Bindings, Machine};
use crate::term::{PatternIndex, Term};

/// No more than this many spare buffers of one kind are kept.
const SPARES: usize = 1 << 14;

/// The NPCs of a world and all that they have in progress.
#[derive(Default)]
pub(crate) struct Scheduler {
    pub(in crate::agent) cast: Cast,
    pub(in crate::agent) roster: Roster,
    pub(in crate::agent) claims: Claims,
    pub(in crate::agent) parties: Parties,
    pub(in crate::agent) tickets: Tickets,
    pub(in crate::agent) totals: Totals,
    pub(in crate::agent) log: Log,
    pub(in crate::agent) hooks: Hooks,
    pub(in crate::agent) spares: Spares,
    pub(in crate::agent) symptoms: Symptoms,
    /// It is lent out for the length of a search.
    pub(in crate::agent) planner: Option<Box<Planner>>,
    /// The planner for the host's questions, and the [`Hooks::routes`] that it last worked with.
    /// What it learns must not make the NPCs' own searches cheaper.
    pub(in crate::agent) inspector: (Option<Box<Planner>>, Vec<bool>),
    /// Whether the latest tick has a budget.
    pub(in crate::agent) is_budgeted: bool,
    /// For each list of reactions that is some NPC's, those reactions by their events.
    pub(in crate::agent) reactions: FxHashMap<Box<[u32]>, Arc<PatternIndex>>,
    /// The players whose command is still under way.
    pub(in crate::agent) players: Vec<(Term, Mind)>,
    /// The NPC that runs a test, and how the test ended.
    pub(in crate::agent) test: Option<(Term, Option<Result<(), Explanation>>)>,
    /// Whether to ignore every record of what was read. All NPCs then take every turn, and test
    /// every condition afresh. The run must be the same.
    pub(in crate::agent) is_thorough: bool,
    /// The machine's generation when the last tick ended.
    pub(in crate::agent) generation: u64,
    /// Whether what the game gives is an error if the scripts do not know it.
    pub is_strict: bool,
}

/// What counts against the limits.
#[derive(Default)]
pub(in crate::agent) struct Totals {
    pub queues: u64,
    pub events: u64,
    pub memory: Memory,
}

/// What the built-ins that reach the NPCs need to know, and what they leave behind.
pub(in crate::agent) struct Hooks {
    /// The step that is running, which is blamed for plans that it makes.
    pub span: Span,
    /// The NPC whose turn it is has despawned itself.
    pub has_left: bool,
    /// Something has happened to a party of the NPC whose turn it is, so it must not fall asleep.
    pub is_stirred: bool,
    /// What the NPC whose turn it is intended when the turn began.
    pub intention: Intention,
    pub are_intentions_read: bool,
    /// Whether `claimed/2` leaves out what the viewer's own actions hold.
    pub overlooks_own_claims: bool,
    /// How many such claims it has come across.
    pub own_claims_met: u64,
    pub host_answers: HostAnswers,
    pub stable_answers: StableAnswers,
    /// For each host predicate, whether it goes to the game.
    pub routes: Vec<bool>,
    /// The calls of `spawn`, `despawn`, `notify`, `tell` and `forget` that directives made.
    pub early: Vec<(u32, Term)>,
}

impl Default for Hooks {
    fn default() -> Hooks {
        Hooks {
            span: Span::NOWHERE,
            has_left: false,
            is_stirred: false,
            intention: Intention::default(),
            are_intentions_read: false,
            overlooks_own_claims: false,
            own_claims_met: 0,
            host_answers: HostAnswers::default(),
            stable_answers: StableAnswers::default(),
            routes: Vec::new(),
            early: Vec::new(),
        }
    }
}

/// Buffers that are used again, so that a steady run allocates little.
#[derive(Default)]
pub(in crate::agent) struct Spares {
    bindings: Vec<Bindings>,
    #[allow(clippy::vec_box, reason = "a strand holds its action in a box")]
    actions: Vec<Box<Running>>,
    /// For each unbound variable of the call that is being made, its slot in the script.
    pub shared: FxHashMap<u32, u32>,
}

impl Spares {
    /// Bindings to reset and use.
    #[inline]
    pub fn bindings(&mut self) -> Bindings {
        self.bindings.pop().unwrap_or_default()
    }

    #[inline]
    pub fn keep_bindings(&mut self, mut bindings: Bindings) {
        if self.bindings.len() < SPARES && bindings.empty() {
            self.bindings.push(bindings);
        }
    }

    /// An action to fill in.
    #[inline]
    pub fn action(&mut self) -> Box<Running> {
        self.actions.pop().unwrap_or_default()
    }

    #[inline]
    pub fn keep_action(&mut self, mut action: Box<Running>) {
        if self.actions.len() < SPARES && action.bindings.empty() {
            self.actions.push(action);
        }
    }
}

impl Scheduler {
    pub fn planner_mut(&mut self) -> &mut Planner {
        self.planner.get_or_insert_default()
    }

    /// Drops what it has learned that makes later turns cheaper, which a save does not hold.
    pub fn forget_history(&mut self) {
        self.planner_mut().forget();
        (self.inspector, self.hooks.stable_answers) = Default::default();
        self.hooks.are_intentions_read = false;
    }

    /// Whether NPCs skip the turns and the tests that cannot come out differently.
    pub fn set_selective_waking(&mut self, is_on: bool) {
        self.is_thorough = !is_on;
    }

    /// The NPCs, in the order of their turns.
    pub fn npcs(&self) -> impl Iterator<Item = &Term> {
        self.roster.seats().map(|(_, seat)| seat.name())
    }

    pub fn has_npc(&self, name: &Term) -> bool {
        self.roster.find(name).is_some()
    }

    /// The NPCs whose turn a budget has put off, in the order in which they will have it.
    pub fn missed(&self) -> impl Iterator<Item = &Term> {
        self.roster.missed.iter().filter_map(|id| Some(self.roster.seat(*id)?.name()))
    }

    /// The NPCs that wait for a search to start or to go on, the longest wait first.
    pub fn searching(&self) -> impl Iterator<Item = &Term> {
        self.roster.searchers.iter().filter_map(|own| Some(self.roster.seat(own.seat)?.name()))
    }

    /// Numbers the next tickets as they were numbered the last time that `last` had been given.
    /// Later tickets are forgotten, not cancelled, as if they had never been given.
    pub fn reuse_tickets_after(&mut self, last: u64) {
        self.tickets.last = last;
        self.tickets.cancelled.retain(|ticket| ticket.0 <= last);
    }

    /// Each host action that the game has yet to report on, with its ticket and its actor.
    pub fn open_tickets(&self) -> Vec<(Ticket, Term, Term)> {
        let open = self.tickets.open.iter().filter(|(_, (_, ending))| ending.is_none());
        let mut all = Vec::new();
        for (&ticket, (actor, _)) in open {
            let players = self.players.iter().filter(|(name, _)| name == actor);
            let minds = self.roster.mind(actor).into_iter().chain(players.map(|(_, mind)| mind));
            let running = minds.flat_map(Mind::strands).flat_map(|own| &own.running);
            let own = running.filter(|running| running.ticket == Some(ticket));
            all.extend(own.map(|running| (ticket, actor.clone(), running.action.renumbered())));
        }
        all.sort_unstable_by_key(|(ticket, ..)| *ticket);
        all
    }

    /// Whether nothing more can happen, unless the host changes something.
    pub fn is_idle(&self, m: &Machine) -> bool {
        self.roster.is_still()
            && self.players.is_empty()
            && self.tickets.cancelled.is_empty()
            && self.generation == m.generation()
    }

    /// Whether the player's command is still under way, or waits for a claim.
    pub fn is_performing(&self) -> bool {
        !self.players.is_empty()
    }

    /// How the test has ended, if it has.
    pub fn test_result(&self) -> Option<Result<(), Explanation>> {
        self.test.as_ref()?.1.clone()
    }

    pub fn set_detail(&mut self, detail: Detail) {
        (self.log.asked, self.log.detail) = (detail, detail);
        self.roster.trace_pollers(detail >= Detail::Trace);
    }

    pub fn asked_detail(&self) -> Detail {
        self.log.asked
    }

    #[cfg(feature = "tools")]
    pub fn has_begun(&self, npc: &Term) -> bool {
        self.roster.mind(npc).is_some_and(|mind| mind.has_begun)
    }

    /// Puts an inspector's tap in, or takes it out, between ticks. It gives the one that was there.
    pub fn swap_tap(&mut self, m: &mut Machine, tap: Option<Box<Tap>>) -> Option<Box<Tap>> {
        self.log.tap_changes(m);
        let old = std::mem::replace(&mut self.log.tap, tap);
        (self.log.detail, self.log.is_held, m.journal) = (self.log.asked, false, None);
        self.log.attend_to(m, None);
        old
    }

    /// All that has happened since the last call, what was printed included.
    pub fn take_events(&mut self, m: &mut Machine) -> Vec<Event> {
        self.log.flush(m);
        self.log.take_events()
    }

    /// As [`Scheduler::take_events`], onto the end of the host's own list.
    pub fn move_events(&mut self, m: &mut Machine, into: &mut Vec<Event>) {
        self.log.flush(m);
        self.log.move_events(into);
    }

    /// The status that a step gave to `halt`, if one has.
    pub fn halted(&self) -> Option<i32> {
        self.log.halted
    }

    /// A save holds no halt, so the world that is restored from one has not halted.
    pub fn forget_halt(&mut self) {
        self.log.halted = None;
    }

    /// The errors that happened more often than the once that they were reported, and how often.
    pub fn repeated_errors(&self) -> Vec<(Diagnostic, u64)> {
        self.log.errors.iter().filter(|(_, times)| *times > 1).cloned().collect()
    }

    #[cfg(feature = "tools")]
    pub fn take_unreported_failures(&mut self) -> u64 {
        std::mem::take(&mut self.log.unreported_failures)
    }

    pub fn start_stats(&mut self) {
        self.log.work = Some(Default::default());
    }

    /// The work done since [`Scheduler::start_stats`], by NPC and goal.
    pub fn stats(&self) -> Vec<(Term, Term, u64)> {
        let rows = self.log.work.iter().flatten();
        rows.map(|((npc, goal), work)| (npc.clone(), goal.clone(), *work)).collect()
    }
}
