//! Actions that the game carries out: handing one over, and each way in which it can end.

use super::flow::Attempt;
use super::runner::Runner;
use crate::planner::Explanation;
use crate::program::Action;
use crate::solver::{Fault, Proof};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    /// Asks the game to start the running action, which it may also refuse or finish at once.
    #[inline(never)]
    pub(super) fn hand_to_game(
        &mut self,
        action: &Action,
        proof: &mut Proof,
    ) -> Result<Attempt, Fault> {
        let Some(running) = &mut self.strand.running else { return Ok(Attempt::Done) };
        let ticket = *running.ticket.insert(self.cx.s.tickets.issue(self.turn.npc()));
        self.cx.tell_cancellations();
        let Some(ending) = self.cx.game.attempt(ticket, &running.action.renumbered()) else {
            return self.spend_turn(action, proof);
        };
        self.cx.s.tickets.open.remove(&ticket);
        let attempt = match ending {
            Ok(result) => self.complete_in_game(action, Some(result), proof)?,
            Err(reason) => self.fail_in_game(Some(reason)),
        };
        if matches!(attempt, Attempt::Done) {
            self.use_turn();
        }
        Ok(attempt)
    }

    /// Ends the running action as done. `result` gives values to the arguments that had none.
    #[inline(never)]
    pub(super) fn complete_in_game(
        &mut self,
        action: &Action,
        result: Option<Term>,
        proof: &mut Proof,
    ) -> Result<Attempt, Fault> {
        if let Some((result, running)) = result.zip(self.strand.running.as_mut()) {
            let (head, bindings) = (&action.head.term, &mut running.bindings);
            let matches = bindings.accept(self.m, head, &running.action.renumbered())?
                && bindings.accept(self.m, head, &result.renumbered())?;
            if !matches {
                let reason = match result.functor() == head.functor() {
                    true => format!("it turned out as {}", result.brief()),
                    false => format!("its result must be the whole action, not {}", result.brief()),
                };
                return Ok(self.fail_in_game(Some(reason)));
            }
            running.action = bindings.resolve(self.m, head)?;
            proof.forget();
        }
        if let Some(running) = &self.strand.running {
            self.strand.last_action = running.action.clone();
        }
        let breach = self.complete(action, proof)?;
        Ok(breach.map_or(Attempt::Done, |breach| self.fail_at_bound(&breach, proof)))
    }

    #[cold]
    pub(super) fn fail_in_game(&mut self, reason: Option<String>) -> Attempt {
        let action = self.strand.running.as_ref().map(|running| running.action.clone());
        let name = action.as_ref().map(Term::brief).unwrap_or_default();
        let reason = reason.filter(|reason| !reason.is_empty());
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        let text = format!("the game reported that {name} failed{reason}");
        self.end_in_failure(Explanation::new(text), action)
    }
}
