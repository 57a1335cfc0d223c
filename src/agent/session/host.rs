//! Dealings with the game: its answers, its reports on actions, and the pace that it sets.

use super::handle::Session;
use super::hooks::HOST;
use crate::agent::Ticket;
use crate::agent::state::{Doing, Ending, Signal};
use crate::program::Action;
use crate::solver::{Fault, Machine};
use crate::term::{Atom, Term};

/// The work of looking for a goal's kept answers, and then that of passing it to the game and keeping
/// the answers, besides the cost that it declares.
const WORK_TO_LOOK_UP: u64 = 12;
const WORK_TO_ASK: u64 = 32;

impl Session<'_> {
    pub(super) fn route_host_predicates(&mut self, m: &mut Machine) {
        let routes = &mut self.s.hooks.routes;
        routes.resize(self.program.host_predicates.len(), false);
        for (&predicate, route) in self.program.host_predicates.iter().zip(routes) {
            let (name, arity) = m.indicator(predicate);
            let is_provided = self.game.provides(&name, arity);
            if std::mem::replace(route, is_provided) != is_provided {
                m.set_host_hook(predicate, is_provided.then_some(HOST));
            }
        }
    }

    /// The answers to a host predicate. The game is not asked if they are known.
    pub(super) fn ask_game(&mut self, m: &mut Machine, goal: &Term) -> Result<Vec<Term>, Fault> {
        let Some((name, arity)) = goal.functor() else { return Ok(Vec::new()) };
        if !self.game.provides(name, arity) {
            let message = format!("the game answers {name}/{arity}, and this call has no game");
            let help = "pass the game to the query or the search".into();
            return Err(Fault::script("no-game", message, help));
        }
        let (options, is_search) =
            (self.program.host_options(name, arity), self.s.planner.is_none());
        let hooks = &self.s.hooks;
        if options.is_stable {
            Signal::Answer(goal).note(m);
        }
        m.charge(WORK_TO_LOOK_UP)?;
        let in_search = hooks.host_answers.get(goal).filter(|_| is_search);
        if let Some(answers) = in_search.or_else(|| hooks.stable_answers.get(goal)) {
            return Ok(answers.clone());
        }
        m.charge(WORK_TO_ASK.saturating_add(options.cost))?;
        let answers = self.game.answer(goal);
        let is_foreign = |answer: &&Term| self.s.is_strict && answer.functor() != goal.functor();
        if let Some(answer) = answers.iter().find(is_foreign) {
            let (goal, answer) = (goal.brief(), answer.brief());
            let message = format!("the game answered {goal} with {answer}");
            let help = format!("each answer must be a goal of {name}/{arity}");
            return Err(Fault::script("unknown-answer", message, help));
        }
        let hooks = &mut self.s.hooks;
        if options.is_stable && m.is_inspecting() {
            // It keeps nothing, so what it learns holds until any goal of the predicate is invalidated.
            let predicate = m.predicate(name, arity);
            m.note_predicate(predicate);
        } else if options.is_stable && hooks.stable_answers.keep(m, goal, &answers) {
            return Ok(answers);
        } else {
            m.note_volatile();
        }
        hooks.host_answers.extend(is_search.then(|| (goal.clone(), answers.clone())));
        Ok(answers)
    }

    /// Drops the kept answers to the goals that may match `pattern`.
    pub fn invalidate(&mut self, m: &mut Machine, pattern: &Term) -> Result<(), Fault> {
        let predicate = pattern.functor().map(|(name, arity)| m.predicate(name, arity));
        let Some(id) = predicate.filter(|id| self.program.host_predicates.contains(id)) else {
            let message = format!("{} is not a goal of a host predicate", pattern.brief());
            let help = self.program.host_predicate_like(m, pattern).map_or_else(
                || "declare one, as in :- host_predicate(sees/2, [stable]).".to_owned(),
                |meant| format!("did you mean {meant}?"),
            );
            return Err(Fault::script("not-a-host-predicate", message, help));
        };
        self.s.hooks.stable_answers.invalidate(m, pattern);
        m.outdate(id);
        Ok(())
    }

    /// Whether the game carries out this action.
    #[inline(always)]
    pub(in crate::agent) fn is_hosted(&self, action: &Action) -> bool {
        let is_provided = |(name, arity): (&Atom, usize)| self.game.provides(name, arity);
        action.is_host && action.head.term.functor().is_some_and(is_provided)
    }

    /// The same, for an action by its term.
    pub(in crate::agent) fn has_hosted(&self, action: &Term) -> bool {
        let first = self.declarations_of(action).ok().and_then(<[u32]>::first);
        first.is_some_and(|number| self.is_hosted(&self.program.actions[*number as usize]))
    }

    /// Takes the game's report on a host action. Returns `false` if it is late or repeated.
    pub fn report(&mut self, ticket: Ticket, ending: Ending) -> bool {
        let Some((_, report @ None)) = self.s.tickets.open.get_mut(&ticket) else { return false };
        *report = Some(ending);
        true
    }

    pub(in crate::agent) fn tell_cancellations(&mut self) {
        self.s.tickets.cancelled.drain(..).for_each(|ticket| self.game.cancel(ticket));
    }

    /// Gives an NPC a turn once in `pace` ticks, or with 0, none. Says whether there is such an NPC.
    pub fn set_pace(&mut self, m: &mut Machine, npc: &Term, pace: u32) -> bool {
        let Some(id) = self.s.roster.find(npc) else { return false };
        let old = self.s.roster.seat_mut(id).map(|seat| std::mem::replace(&mut seat.pace, pace));
        if old == Some(pace) {
            return true;
        }
        self.visit(m, npc, |session, m, mind| {
            // One that is paused must hold nobody up, in a line for a claim or among the searchers.
            for queue in mind.queues.iter_mut().filter(|_| pace == 0) {
                queue.strand.for_each(&mut |strand| {
                    session.s.claims.step_aside(m, strand.place);
                    if let Doing::Pursuing(pursuit) = &mut strand.doing {
                        session.stop_search(m, pursuit);
                    }
                });
            }
        });
        if pace == 0 {
            self.s.roster.note_search(id, None);
        }
        true
    }
}
