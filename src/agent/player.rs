//! The player's commands. Each is a `do`, in a queue of its own that moves after every NPC.

use super::mind::Mind;
use super::queue::{Origin, Queue};
use super::run::Scratch;
use super::{Scheduler, Session};
use crate::diagnostic::Span;
use crate::planner::{self, Explanation};
use crate::solver::{Fault, Machine, Vars};
use crate::term::{Node, Term};

impl Scheduler {
    /// Whether the player's command is still under way, or waits for a claim.
    pub fn is_performing(&self) -> bool {
        !self.players.is_empty()
    }
}

impl Session<'_> {
    /// Whether `do(action)` could start for `actor` now, claims aside, and why not.
    pub fn is_possible(
        &mut self,
        m: &mut Machine,
        actor: &Term,
        action: &Term,
    ) -> Result<Result<(), Explanation>, Fault> {
        let (declarations, program) = (self.declarations_of(action)?, self.program);
        let outer = (m.myself.replace(actor.clone()), m.hiding, m.access);
        m.hiding = self.s.repertoire.has_hides;
        let mark = m.mark();
        let cell = m.put_fresh(action);
        let found =
            cell.and_then(|cell| self.first_possible(m, cell, &declarations, &mut Vars::new()));
        m.release(mark);
        (m.myself, m.hiding, m.access) = outer;
        Ok(match found? {
            Some((_, true)) => Ok(()),
            _ => Err(planner::why_not_possible(m, self, program, actor, action)),
        })
    }

    /// Starts `action` as the last move of the tick that has just run, in place of any command
    /// that is under way. If it is not possible, nothing happens.
    pub fn perform(
        &mut self,
        m: &mut Machine,
        player: &Term,
        action: &Term,
    ) -> Result<Result<(), Explanation>, Fault> {
        if let Err(why) = self.is_possible(m, player, action)? {
            return Ok(Err(why));
        }
        let command = action.renumbered();
        let steps = Node::at(Term::compound("do", [command.clone()]), Span::NOWHERE);
        let mut mind = Mind::default();
        mind.queues.push(Queue::new(command, 0.0, Origin::Order, self.scope_of(m, &steps)?));
        self.s.report.flush(m);
        self.s.totals.queues += 1;
        self.in_turns(m, |session, m, scratch| {
            if let Some(index) = session.s.players.iter().position(|(name, _)| name == player) {
                let (_, mut old) = session.s.players.remove(index);
                m.myself = Some(player.clone());
                session.s.claims.leave(m, &mut old.place);
                old.queues.iter_mut().for_each(|queue| session.drop_queue(m, player, queue));
            }
            session.player_turn(m, player.clone(), mind, scratch);
        });
        self.s.claims.end_tick(m);
        Ok(Ok(()))
    }

    pub(super) fn player_turns(&mut self, m: &mut Machine, scratch: &mut Scratch) {
        for (player, mind) in std::mem::take(&mut self.s.players) {
            self.player_turn(m, player, mind, scratch);
        }
    }

    fn player_turn(
        &mut self,
        m: &mut Machine,
        player: Term,
        mut mind: Mind,
        scratch: &mut Scratch,
    ) {
        scratch.is_player = true;
        self.turn(m, &player, &mut mind, scratch);
        if !mind.queues.is_empty() {
            self.s.players.push((player, mind));
        }
    }
}
