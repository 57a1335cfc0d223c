//! The game's side of host predicates and host actions.

use crate::term::Term;

/// Names one run of a host action. No two runs in a world have the same ticket.
///
/// ```
/// use npc::{Game, Term, Ticket, World};
///
/// struct Animator(Option<Ticket>);
/// impl Game for Animator {
///     fn start(&mut self, ticket: Ticket, _action: &Term) {
///         self.0 = Some(ticket);
///     }
/// }
///
/// let script = ":- host_action(bow/1).  action bow(_).  npc page steps do(bow(page)).";
/// let (mut world, mut game) = (World::from_source("court.npc", script)?, Animator(None));
/// world.tick(&mut game, None);
/// assert!(world.finish(game.0.unwrap(), true));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ticket(pub u64);

/// The parts of a world that the game owns. A tick borrows it for that call only.
///
/// `()` is the game that provides nothing.
///
/// ```
/// use npc::{Event, Game, Term, World};
///
/// struct Sky;
/// impl Game for Sky {
///     fn answer(&mut self, _goal: &Term) -> Vec<Term> {
///         vec![Term::compound("weather", ["rain".into()])]
///     }
/// }
///
/// let script = ":- host_predicate(weather/1).  npc seer steps weather(Now), print(Now).";
/// let events = World::from_source("seer.npc", script)?.tick(&mut Sky, None);
/// assert_eq!(events.iter().find_map(Event::output), Some("rain"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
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

    /// Is asked first when a host action is to start, and by default calls [`Game::start`].
    ///
    /// `None` says that the action now runs. Otherwise it has ended at once, as if
    /// [`World::finish_with`](crate::World::finish_with) had been given the value: `Ok` with the
    /// action as it turned out, or `Err` with the reason why the game refuses it.
    ///
    /// ```
    /// use npc::{Event, Game, Term, Ticket, World};
    ///
    /// struct Dice;
    /// impl Game for Dice {
    ///     fn attempt(&mut self, _: Ticket, action: &Term) -> Option<Result<Term, String>> {
    ///         Some(Ok(Term::compound("roll", [action.args()[0].clone(), 4.into()])))
    ///     }
    /// }
    ///
    /// let script = ":- host_action(roll/2).  action roll(Who, Pips) says \"{Who} rolls {Pips}.\".
    ///     npc ann steps do(roll(ann, _)).";
    /// let events = World::from_source("dice.npc", script)?.tick(&mut Dice, None);
    /// assert_eq!(events.iter().find_map(Event::output), Some("Ann rolls 4.\n"));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    fn attempt(&mut self, ticket: Ticket, action: &Term) -> Option<Result<Term, String>> {
        self.start(ticket, action);
        None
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
