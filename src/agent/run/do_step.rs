//! The step `do`.

use super::flow::{Attempt, Flow, Reason};
use super::runner::Runner;
use crate::agent::session::Standing;
use crate::agent::state::Doing;
use crate::program::{ActionCall, Step};
use crate::solver::{Call, Fault, Proof};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn do_step(&mut self, step: &Step, asked: &ActionCall) -> Result<Flow, Fault> {
        // If the call has unbound variables, they get their values from the action that is done.
        let is_open = !self.strand.scope.bindings.are_ground(&asked.variables);
        let (attempt, done) = match &self.strand.running {
            Some(running) => {
                let done = is_open.then(|| running.action.clone());
                (self.go_on()?, done)
            }
            None => {
                match self.with_proof(|runner, proof| runner.start_call(asked, is_open, proof))? {
                    Some(started) => started,
                    None => return Ok(Flow::Fail(Reason::Impossible)),
                }
            }
        };
        Ok(match attempt {
            Attempt::Failed(why, _) => Flow::Fail(Reason::Action(why)),
            Attempt::Done => {
                if let Some(done) = done {
                    // The game's result has the values that the action started without.
                    let is_hosted = !done.is_ground() && self.cx.has_hosted(&done);
                    let done = if is_hosted { self.strand.last_action.clone() } else { done };
                    self.strand.scope.bindings.accept(self.m, &asked.action, &done)?;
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
    fn start_call(
        &mut self,
        asked: &ActionCall,
        is_open: bool,
        proof: &mut Proof,
    ) -> Result<Option<(Attempt, Option<Term>)>, Fault> {
        let made;
        let (call, declarations) = if asked.declarations.is_empty() {
            let action = self.resolve(&asked.action)?;
            made = Call::new(self.m, &action, false);
            (&made, self.cx.declarations_of(&action)?)
        } else {
            (&asked.call, &*asked.declarations)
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
