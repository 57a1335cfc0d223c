//! The game's callbacks, as the library's `Game`.

use std::ffi::{c_char, c_void};

use npc::{Game, Term, Ticket};

use crate::outcome::{NpcStatus, Outcome, required, status};
use crate::raw::lend_terminated;
use crate::term::NpcTerm;
use crate::tickets::Starting;
use crate::world::NpcWorldRef;

/// The parts of a world that the game owns. Each callback is given `data`, and its other pointers
/// last until it returns. Where a function takes a game, NULL lets the scripts stand in for it,
/// except that a query or a plan fails if it reaches a predicate that a game has been answering.
#[repr(C)]
pub struct NpcGame {
    pub data: *mut c_void,
    /// Answers a host predicate, by calling `npc_answers_add` for each answer.
    pub answer: Option<extern "C" fn(data: *mut c_void, goal: &NpcTerm, answers: &mut NpcAnswers)>,
    /// Starts a host action. Report its end with `npc_world_finish` or `npc_world_finish_with`:
    /// between later ticks, or inside this call to refuse it or to finish it at once.
    pub start: Option<extern "C" fn(data: *mut c_void, ticket: u64, action: &NpcTerm)>,
    /// Stops a host action that is no longer wanted.
    pub cancel: Option<extern "C" fn(data: *mut c_void, ticket: u64)>,
    /// Whether the game has this host predicate or action. It may be NULL, for all of them.
    pub provides:
        Option<extern "C" fn(data: *mut c_void, name: *const c_char, arity: usize) -> bool>,
}

/// The answers to one call of a host predicate.
pub struct NpcAnswers(Vec<Term>);

/// Adds an answer: the goal, with values for its variables. `answer` is consumed.
#[unsafe(no_mangle)]
pub extern "C" fn npc_answers_add(
    answers: Option<&mut NpcAnswers>,
    answer: Option<Box<NpcTerm>>,
) -> NpcStatus {
    status(|| {
        required(answers, "answers")?.0.push(required(answer, "answer")?.0);
        Ok(())
    })
}

/// A game whose required callbacks are all there, or no game.
pub(crate) struct Callbacks<'a> {
    game: Option<&'a NpcGame>,
    starting: &'a Starting,
}

impl<'a> Callbacks<'a> {
    pub(crate) fn new(world: &'a NpcWorldRef, game: Option<&'a NpcGame>) -> Outcome<Self> {
        if let Some(game) = game {
            required(game.answer, "game->answer")?;
            required(game.start, "game->start")?;
            required(game.cancel, "game->cancel")?;
        }
        Ok(Callbacks { game, starting: world.starting()? })
    }
}

impl Game for Callbacks<'_> {
    fn provides(&self, name: &str, arity: usize) -> bool {
        self.game.is_some_and(|game| {
            game.provides
                .is_none_or(|ask| lend_terminated(name, |name| ask(game.data, name, arity)))
        })
    }

    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        let mut answers = NpcAnswers(Vec::new());
        if let Some(NpcGame { data, answer: Some(answer), .. }) = self.game {
            answer(*data, NpcTerm::lend(goal), &mut answers);
        }
        answers.0
    }

    fn attempt(&mut self, ticket: Ticket, action: &Term) -> Option<Result<Term, String>> {
        let NpcGame { data, start: Some(start), .. } = self.game? else { return None };
        self.starting.run(ticket, action, || start(*data, ticket.0, NpcTerm::lend(action)))
    }

    fn cancel(&mut self, ticket: Ticket) {
        if let Some(NpcGame { data, cancel: Some(cancel), .. }) = self.game {
            cancel(*data, ticket.0);
        }
    }
}
