//! The player's commands. Each is a `do`, in a queue of its own that moves after every NPC.

use super::thinker::{Occasion, take_turn};
use crate::agent::Detail;
use crate::agent::run::Searching;
use crate::agent::session::Session;
use crate::agent::state::{Mind, Origin, Queue};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::solver::{Fault, Machine};
use crate::term::{Node, Term};

impl Session<'_> {
    /// Starts `action` as the last move of the tick that has just run, in place of any command
    /// that is under way. If it is not possible, nothing happens.
    pub fn perform(
        &mut self,
        m: &mut Machine,
        player: &Term,
        action: &Term,
    ) -> Result<Result<(), Explanation>, Fault> {
        if m.has_beliefs() {
            self.look_as_player(m, player);
        }
        if let Err(why) = self.is_possible(m, player, action)? {
            return Ok(Err(why));
        }
        let command = action.renumbered();
        let steps = Node::at(Term::compound("do", [command.clone()]), Span::NOWHERE);
        let mut mind = Mind::default();
        mind.queues.push(Queue::new(command, 0.0, Origin::Order, self.scope_of(m, &steps)?));
        self.s.log.flush(m);
        self.s.totals.queues += 1;
        in_turns(self, m, |cx, m| {
            if let Some(index) = cx.s.players.iter().position(|(name, _)| name == player) {
                let (_, mut old) = cx.s.players.remove(index);
                cx.on_behalf_of(m, player, |cx, m| {
                    old.queues.iter_mut().for_each(|queue| cx.drop_queue(m, player, queue));
                });
            }
            player_turn(cx, m, player.clone(), mind);
        });
        self.s.claims.end_tick(m);
        Ok(Ok(()))
    }
}

/// Sets the machine up for turns, and puts it back afterwards.
pub(super) fn in_turns(
    cx: &mut Session,
    m: &mut Machine,
    turns: impl FnOnce(&mut Session, &mut Machine),
) {
    cx.s.log.is_stopping = false;
    cx.tell_cancellations();
    if cx.s.log.tap.is_some() {
        let tap = cx.s.swap_tap(m, None).filter(|tap| tap.owner.strong_count() > 0);
        cx.s.swap_tap(m, tap);
    }
    m.journal = cx.wants(Detail::Trace).then(Vec::new);
    turns(cx, m);
    cx.tell_cancellations();
    (m.journal, cx.s.hooks.span) = (None, Span::NOWHERE);
    if cx.s.log.tap.is_some() {
        cx.s.log.attend_to(m, None);
    }
}

pub(super) fn player_turns(cx: &mut Session, m: &mut Machine) {
    for (player, mind) in std::mem::take(&mut cx.s.players) {
        player_turn(cx, m, player, mind);
    }
    if m.has_beliefs() {
        cx.believing_players(m).iter().for_each(|player| cx.look_as_player(m, player));
    }
}

fn player_turn(cx: &mut Session, m: &mut Machine, player: Term, mut mind: Mind) {
    let occasion = Occasion {
        events: Vec::new(),
        searching: Searching::ToTheEnd,
        is_player: true,
        is_resumed: false,
    };
    cx.s.log.attend_to(m, Some(&player));
    take_turn(cx, m, &player.clone().into(), &mut mind, occasion);
    if !mind.queues.is_empty() {
        cx.s.players.push((player, mind));
    }
}
