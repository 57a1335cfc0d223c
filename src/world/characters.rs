//! The host's dealings with NPCs and with the player.

use super::World;
use crate::agent::{Game, Queue, Ticket};
use crate::diagnostic::{Diagnostic, Span};
use crate::planner::Explanation;
use crate::term::{Node, Term};

impl World {
    /// The NPCs, in the order of their turns.
    pub fn npcs(&self) -> Vec<Term> {
        self.scheduler.npcs().cloned().collect()
    }

    /// What an NPC is doing and has put aside, the highest priority first. There are none if it
    /// has nothing to do, or is no NPC.
    pub fn queues(&self, npc: &Term) -> Vec<Queue> {
        self.scheduler.queues(&self.program, npc, false).unwrap_or_default()
    }

    /// Adds an NPC, whose first turn is in the next tick. `steps` is a step or a list of them; with
    /// the empty list it lives by its goals and reactions alone.
    ///
    /// ```
    /// use npc::{Term, World};
    ///
    /// let script = "reaction greet on hello steps myself(Me), print(Me).";
    /// let mut world = World::from_source("town.npc", script)?;
    /// let name = Term::atom("Robert'), halt; ('");
    /// world.spawn(&name, &Term::list([]))?;
    /// world.notify(&name, &"hello".into())?;
    /// let events = world.tick(&mut (), None);
    /// assert_eq!(events.iter().find_map(npc::Event::output), name.as_text());
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn spawn(&mut self, npc: &Term, steps: &Term) -> Result<(), Diagnostic> {
        self.serve(None, |machine, session| session.spawn(machine, npc, steps))
    }

    /// Removes an NPC, and says whether there was one. A host action that it was doing is
    /// cancelled at the start of the next tick.
    pub fn despawn(&mut self, npc: &Term) -> bool {
        self.serve(None, |machine, session| Ok(session.despawn(machine, npc))).unwrap_or(false)
    }

    /// Puts an event in an NPC's sensory buffer, or in every NPC's if `npc` is a variable.
    pub fn notify(&mut self, npc: &Term, event: &Term) -> Result<(), Diagnostic> {
        let npc = Some(npc).filter(|npc| !matches!(npc, Term::Var(_)));
        self.check_event(npc, event)?;
        self.serve(None, |machine, session| session.notify(machine, npc, event))
    }

    /// Has an NPC run `steps` before anything else, in a queue above all that it has. An NPC that
    /// does not exist is spawned.
    pub fn order(&mut self, npc: &Term, steps: &Term) -> Result<(), Diagnostic> {
        let steps = Node::at(steps.clone(), Span::NOWHERE);
        self.serve(None, |machine, session| session.run_steps(machine, npc, &steps))
    }

    /// Reports the end of the host action that [`Game::start`] was given this ticket for. On
    /// success its effects land in the actor's next turn. A late or repeated report does nothing,
    /// and gives false.
    pub fn finish(&mut self, ticket: Ticket, success: bool) -> bool {
        let ending = if success { Ok(None) } else { Err(None) };
        self.scheduler.without_game(&self.program).report(ticket, ending)
    }

    /// As [`World::finish`], with more to tell.
    ///
    /// `Ok` has the action as it turned out, which gives a value to each argument that the script left
    /// as a variable. If it differs in another argument, the action fails. `Err` has the reason why
    /// the action failed, which events and [`World::why`] then show.
    pub fn finish_with(&mut self, ticket: Ticket, ending: Result<Term, String>) -> bool {
        let ending = ending.map(|result| Some(result.renumbered())).map_err(Some);
        self.scheduler.without_game(&self.program).report(ticket, ending)
    }

    /// The ticket, the actor and the action of each host action that the game has yet to finish,
    /// oldest first. After a restore, these are the actions that the game must take up again.
    pub fn tickets(&self) -> Vec<(Ticket, Term, Term)> {
        self.scheduler.open_tickets()
    }

    /// Whom the fact `player(Who)` names.
    pub fn player(&mut self) -> Option<Term> {
        let answer = self.query(&Term::compound("player", [Term::Var(0)])).next()?.ok()?;
        answer.term().args().first().cloned()
    }

    /// The head of each `action` declaration, in order, with its variables.
    pub fn actions(&self) -> Vec<Term> {
        self.program.actions.iter().map(|action| action.head.term.clone()).collect()
    }

    /// Does an action for the player, who is its first argument, as the last move of the tick that
    /// has just run. If it is not possible, nothing happens and the error says why.
    ///
    /// Its events come from [`World::take_events`]. An action that takes longer goes on in later
    /// ticks, for as long as [`World::is_performing`] says so.
    ///
    /// ```
    /// let script = "player(me).  shut.  action open(_) needs shut causes not(shut).";
    /// let mut world = npc::World::from_source("door.npc", script)?;
    /// let open = world.parse("open(me)")?;
    /// assert!(world.perform(&mut (), &open).is_ok());
    /// assert!(world.perform(&mut (), &open).unwrap_err().text.contains("needs shut"));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn perform(&mut self, game: &mut dyn Game, action: &Term) -> Result<(), Explanation> {
        let player = self.actor_of(action);
        self.serve(Some(game), |machine, session| session.perform(machine, &player, action))?
    }

    /// What [`World::perform`] would return, without doing the action.
    pub fn is_possible(&mut self, game: &mut dyn Game, action: &Term) -> Result<(), Explanation> {
        let player = self.actor_of(action);
        self.inspect(Some(game), |machine, session| session.is_possible(machine, &player, action))?
    }

    /// Whether the player's action is still under way, or waits for a claim.
    pub fn is_performing(&self) -> bool {
        self.scheduler.is_performing()
    }

    fn actor_of(&mut self, action: &Term) -> Term {
        let named = action.args().first().filter(|actor| actor.is_ground()).cloned();
        named.or_else(|| self.player()).unwrap_or_else(|| "player".into())
    }
}

/// An error, as the reason why something could not be done.
impl From<Diagnostic> for Explanation {
    fn from(error: Diagnostic) -> Explanation {
        let help = error.help_text().map(Explanation::new);
        let reason = Explanation::new(error.message()).at(error.labels().first().cloned());
        Explanation { error: Some(error), ..reason.because(help) }
    }
}

impl std::error::Error for Explanation {}

impl miette::Diagnostic for Explanation {}
