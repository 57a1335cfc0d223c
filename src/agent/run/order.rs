//! The step `do`.

use super::flow::{Attempt, Flow, Reason};
use super::runner::Runner;
use crate::agent::session::Standing;
use crate::agent::state::Doing;
use crate::program::{Order, Step};
use crate::solver::{Call, Fault, Proof};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn order(&mut self, step: &Step, order: &Order) -> Result<Flow, Fault> {
        // If the order has unbound variables, they get their values from the action that is done.
        let is_open = !self.strand.scope.bindings.are_ground(&order.variables);
        let (attempt, done) = match &self.strand.running {
            Some(running) => {
                let done = is_open.then(|| running.action.clone());
                (self.go_on()?, done)
            }
            None => {
                match self.with_proof(|runner, proof| runner.start_order(order, is_open, proof))? {
                    Some(started) => started,
                    None => return Ok(Flow::Fail(Reason::Impossible)),
                }
            }
        };
        Ok(match attempt {
            Attempt::Failed(why, _) => Flow::Fail(Reason::Action(why)),
            Attempt::Done => {
                if let Some(done) = done {
                    self.strand.scope.bindings.accept(self.m, &order.action, &done)?;
                }
                self.finish(step)
            }
            unfinished => {
                self.strand.doing = Doing::Acting;
                unfinished.pause()
            }
        })
    }

    /// Starts the action, if it is possible. With `is_open` it gives the action's term too.
    #[inline(always)]
    fn start_order(
        &mut self,
        order: &Order,
        is_open: bool,
        proof: &mut Proof,
    ) -> Result<Option<(Attempt, Option<Term>)>, Fault> {
        let made;
        let (call, declarations) = if order.declarations.is_empty() {
            let action = self.resolve(&order.action)?;
            made = Call::new(self.m, &action, false);
            (&made, self.cx.declarations_of(&action)?)
        } else {
            (&order.call, &*order.declarations)
        };
        let (call, mut running) =
            ((call, &mut self.strand.scope.bindings), self.cx.s.spares.action());
        let standing = self.cx.first_possible(self.m, call, declarations, (&mut running, proof))?;
        if standing == Standing::False {
            self.cx.s.spares.keep_action(running);
            return Ok(None);
        }
        let done = is_open.then(|| self.name_action(&mut running, proof).cloned()).transpose()?;
        Ok(Some((self.start(running, standing, proof)?, done)))
    }
}
