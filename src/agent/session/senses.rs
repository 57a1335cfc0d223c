//! Looking and telling, as far as they reach NPCs: the events that they send, and who wakes.

use super::Session;
use crate::limits::Limit;
use crate::program::{COOLDOWN, SAID};
use crate::solver::{Fault, Lessons, Machine, Message, NoHooks};
use crate::term::Term;

impl Session<'_> {
    /// Has a character look round, adds the events that it gets to `events`, and says whether it has
    /// gained or lost a belief.
    pub(in crate::agent) fn look_into(
        &mut self,
        m: &mut Machine,
        who: &Term,
        lessons: Lessons,
        events: &mut Vec<Term>,
    ) -> Result<bool, Fault> {
        let how = (lessons, self.s.is_thorough);
        let looked = m.look(self, who, how, events);
        self.s.log.flush_changes(m);
        looked
    }

    /// As [`Session::look_into`], with the events left in the buffer for its next turn.
    pub(in crate::agent) fn look(
        &mut self,
        m: &mut Machine,
        who: &Term,
        lessons: Lessons,
    ) -> Result<bool, Fault> {
        let mut events = Vec::new();
        let looked = self.look_into(m, who, lessons, &mut events);
        if !events.is_empty()
            && let Some(id) = self.s.roster.find(who)
        {
            self.require_room(m, events.len())?;
            events.iter().for_each(|event| self.deliver(&[id], event));
        }
        looked
    }

    /// What follows effects that have landed: the character learns of them, and then passes on its news.
    #[inline(never)]
    pub(in crate::agent) fn follow_effects(
        &mut self,
        m: &mut Machine,
        who: &Term,
        lessons: Lessons,
        messages: &[Message],
    ) -> Result<(), Fault> {
        self.look(m, who, lessons)?;
        let generation = m.generation();
        for message in messages {
            if let Message::Inform(goal) = message {
                self.inform(m, goal)?;
            }
        }
        if m.generation() != generation {
            self.look(m, who, Lessons::default())?;
        }
        Ok(())
    }

    /// Carries out a goal of `tell/3` or `forget/2`, and says whether anyone's beliefs have changed.
    pub fn inform(&mut self, m: &mut Machine, goal: &Term) -> Result<bool, Fault> {
        let changed = match goal.args() {
            [speaker, hearer, said] => {
                let heard: Vec<u32> =
                    self.s.roster.find(hearer).filter(|_| speaker != hearer).into_iter().collect();
                self.require_room(m, heard.len())?;
                if !m.tell(self, speaker, hearer, said)? {
                    return Ok(false);
                }
                self.deliver(&heard, &Term::compound("heard", [speaker.clone(), said.clone()]));
                vec![hearer.clone()]
            }
            [who, pattern] => m.forget(who, pattern)?,
            _ => Vec::new(),
        };
        for name in &changed {
            self.s.roster.find(name).into_iter().for_each(|id| self.s.roster.wake(id));
        }
        Ok(!changed.is_empty())
    }

    /// The look of a character that has just been made. An error waits for the look of its first turn.
    ///
    /// Outside a tick the game may not be there to say what is in sight, so then it waits for that look too.
    pub(in crate::agent) fn first_look(&mut self, m: &mut Machine, who: &Term) {
        let is_hosted = !self.program.host_predicates.is_empty() && m.viewer().is_none();
        if m.has_beliefs() && !is_hosted {
            let allowance = m.allowance();
            m.allow(m.limits.turn_work, Limit::TurnWork);
            self.on_behalf_of(m, who, |session, m| drop(session.look(m, who, Lessons::default())));
            m.restore_allowance(allowance);
        }
    }

    /// Has every NPC and every player look round, once scripts have been loaded.
    pub fn first_looks(&mut self, m: &mut Machine) {
        if m.has_beliefs() {
            let everyone: Vec<Term> =
                self.s.npcs().cloned().chain(self.believing_players(m)).collect();
            everyone.iter().for_each(|who| self.first_look(m, who));
        }
    }

    /// Those whom `player/1` names, if the scripts have beliefs.
    pub(in crate::agent) fn believing_players(&self, m: &mut Machine) -> Vec<Term> {
        let mut facts = Vec::new();
        if m.has_beliefs() {
            m.allow(m.limits.turn_work, Limit::TurnWork);
            m.stored(&mut NoHooks, &Term::compound("player", [Term::Var(0)]), &mut facts)
                .unwrap_or_default();
        }
        facts.iter().map(|fact| fact.args()[0].clone()).collect()
    }

    /// The look of a player, who has no turn unless a command is under way.
    pub(in crate::agent) fn look_as_player(&mut self, m: &mut Machine, player: &Term) {
        m.allow(m.limits.turn_work, Limit::TurnWork);
        self.on_behalf_of(m, player, |session, m| {
            if let Err(fault) = session.look(m, player, Lessons::default()) {
                session.raise(m, &fault);
            }
        });
    }

    /// Drops the beliefs, the cooldowns and the counts of variants of an NPC that has left.
    pub(super) fn bury(&mut self, m: &mut Machine, npc: &Term) {
        m.dismiss_believer(npc);
        let kept = [(COOLDOWN, self.program.has_cooldowns), (SAID, self.program.has_variants)];
        for (name, _) in kept.into_iter().filter(|(_, is_used)| *is_used) {
            let (mark, pattern) =
                (m.mark(), Term::compound(name, [npc.clone(), Term::Var(0), Term::Var(1)]));
            // Only a turn that has run out of work can fail at this, and then a few facts stay.
            let _ = m.put_fresh(&pattern).and_then(|pattern| m.change(&[pattern], &[]));
            m.release(mark);
        }
    }
}
