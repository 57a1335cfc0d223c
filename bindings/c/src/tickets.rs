//! Ending host actions: after the tick, or at once from the `start` callback.

use std::sync::{Mutex, MutexGuard, PoisonError};

use npc::{Term, Ticket};

use crate::outcome::{Failure, NpcStatus, verdict};
use crate::raw::NpcText;
use crate::term::{NpcTerm, boxed};
use crate::world::NpcWorldRef;

/// The action as it turned out, or the reason why it failed.
type Ending = Result<Term, String>;

/// The host action whose `start` callback is running, if there is one. The world is in use then, so
/// a report on that action waits here until the callback returns.
#[derive(Default)]
pub(crate) struct Starting(Mutex<Option<Attempt>>);

struct Attempt {
    ticket: Ticket,
    action: Term,
    ending: Option<Ending>,
}

impl Starting {
    /// Runs `start`, and gives what it reported.
    pub(crate) fn run(
        &self,
        ticket: Ticket,
        action: &Term,
        start: impl FnOnce(),
    ) -> Option<Ending> {
        *self.lock() = Some(Attempt { ticket, action: action.clone(), ending: None });
        start();
        self.lock().take()?.ending
    }

    /// If the action with this ticket is starting, says whether this is the first report on it.
    fn report(&self, ticket: Ticket, ending: impl FnOnce(&Term) -> Ending) -> Option<bool> {
        let mut attempt = self.lock();
        let attempt = attempt.as_mut().filter(|attempt| attempt.ticket == ticket)?;
        let is_first = attempt.ending.is_none();
        attempt.ending.get_or_insert_with(|| ending(&attempt.action));
        Some(is_first)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Attempt>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reports the end of a host action. No for a late or repeated report, which does nothing.
///
/// The `start` callback may call this with the ticket that it has just been given. The action then
/// succeeds or is refused in the turn in which it began.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_finish(world: NpcWorldRef, ticket: u64, success: bool) -> NpcStatus {
    let ending = |action: &Term| if success { Ok(action.clone()) } else { Err(String::new()) };
    verdict(|| match world.starting()?.report(Ticket(ticket), ending) {
        Some(is_first) => Ok(is_first),
        None => Ok(world.enter()?.world.finish(Ticket(ticket), success)),
    })
}

/// As `npc_world_finish`, with either a result or a reason. The other is NULL.
///
/// `result` is the action as it turned out, such as `roll(ann, 4)` for `roll(ann, _)`. It gives values
/// to the action's variables; if it differs elsewhere, the action fails. `reason` says why the action
/// failed, and events and `npc_world_why` then show it.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_finish_with(
    world: NpcWorldRef,
    ticket: u64,
    result: Option<&NpcTerm>,
    reason: NpcText,
) -> NpcStatus {
    verdict(|| {
        let ending = match (result, reason.is_null()) {
            (Some(result), true) => Ok(result.0.clone()),
            (None, false) => Err(reason.read("reason")?.to_owned()),
            _ => return Err(Failure::misuse("exactly one of `result` and `reason` must be NULL")),
        };
        match world.starting()?.report(Ticket(ticket), |_| ending.clone()) {
            Some(is_first) => Ok(is_first),
            None => Ok(world.enter()?.world.finish_with(Ticket(ticket), ending)),
        }
    })
}

/// The host actions that the game has yet to finish, oldest first, as a list of
/// `ticket(Number, Actor, Action)`. After a restore, the game must take these up again.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_tickets(world: NpcWorldRef) -> Option<Box<NpcTerm>> {
    let describe = |(ticket, actor, action): (Ticket, Term, Term)| {
        Term::compound("ticket", [Term::Int(ticket.0.cast_signed()), actor, action])
    };
    boxed(|| Ok(Term::list(world.enter()?.world.tickets().into_iter().map(describe))))
}
