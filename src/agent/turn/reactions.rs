//! Giving each event to its reactions, which apply effects or start a queue.

use std::sync::Arc;

use super::goals::{choosing, cooldown, priority, unfree};
use super::thinker::Thinker;
use crate::agent::run::apply_effects;
use crate::agent::state::{Cause, Lane, Origin, Queue, Scope};
use crate::agent::{Detail, EventKind};
use crate::program::Routine;
use crate::solver::{Access, Bindings, Fault};
use crate::term::{PatternIndex, Term};

const PRIORITY: f64 = 10.0;

impl Thinker<'_, '_> {
    /// The first `late` of the events were sent before this tick.
    #[inline(never)]
    pub fn sense(&mut self, events: Vec<Term>, late: usize) {
        let (since, npc) = (self.m.work(), self.turn.npc());
        self.turn.progress();
        for (index, event) in events.into_iter().enumerate() {
            if self.turn.is_cut_short(self.cx) {
                let own: Vec<u32> = self.cx.s.roster.find(npc).into_iter().collect();
                self.cx.deliver(&own, &event);
                continue;
            }
            match self.react(&event, index < late) {
                Ok(true) => {}
                Ok(false) => self.cx.emit(self.m, Detail::Trace, || EventKind::Ignored { event }),
                Err(fault) => drop(self.turn.raise(self.cx, self.m, &fault)),
            }
        }
        self.cx.s.log.count(self.m, npc, || Term::atom("reactions"), since);
    }

    /// The reactions that may be for this NPC, by their events. NPCs that are alike share them.
    fn reactions(&mut self) -> &PatternIndex {
        let repertoire = self.cx.repertoire();
        self.mind.reactions.get_or_insert_with(|| {
            let own = repertoire.reactions.candidates(self.turn.npc());
            let by_event = self.cx.s.reactions.entry(own[..].into()).or_insert_with(|| {
                let mut index = PatternIndex::default();
                for (&number, reaction) in own.iter().zip(repertoire.each(own.clone())) {
                    reaction.on.iter().for_each(|on| index.add(on, number));
                }
                Arc::new(index)
            });
            by_event.clone()
        })
    }

    /// Gives the event to every reaction with `causes` that matches it, and then to the first of the
    /// others that does. It says whether any effects landed or a queue started.
    fn react(&mut self, event: &Term, is_late: bool) -> Result<bool, Fault> {
        let (repertoire, candidates) = (self.cx.repertoire(), self.reactions().candidates(event));
        let (mut bindings, mut has_landed) = (self.cx.s.spares.bindings(), false);
        if repertoire.has_effects {
            for reaction in
                repertoire.each(candidates.iter().copied()).filter(|own| own.effects.is_some())
            {
                match self.apply_causes(reaction, (event, is_late), &mut bindings) {
                    Ok(landed) => has_landed |= landed,
                    Err(fault) => drop(self.turn.raise(self.cx, self.m, &fault.at(reaction.span))),
                }
                if self.turn.is_cut_short(self.cx) {
                    return Ok(true);
                }
            }
        }
        for reaction in repertoire.each(candidates).filter(|own| own.effects.is_none()) {
            if self.is_set_off(reaction, event, &mut bindings)?
                && let Some(has_started) = self.start_reaction(reaction, &mut bindings, event)?
            {
                return Ok(has_started | has_landed);
            }
        }
        self.cx.s.spares.keep_bindings(bindings);
        Ok(has_landed)
    }

    /// Whether the reaction matches the event, its `when` holds, and it is not cooling down.
    fn is_set_off(
        &mut self,
        reaction: &Routine,
        event: &Term,
        bindings: &mut Bindings,
    ) -> Result<bool, Fault> {
        self.m.charge(1)?;
        let Some(on) = &reaction.on else { return Ok(false) };
        let since = self.m.work();
        let matches = reaction.bind_for(self.m, self.turn.name, bindings)?
            && bindings.accept(self.m, on, event)?
            && self.m.prove(self.cx, &reaction.when, bindings, Access::Draw)?;
        self.cx.s.log.count(self.m, self.turn.npc(), || choosing(reaction), since);
        if !matches || reaction.cooldown.is_none() {
            return Ok(matches);
        }
        let name = bindings.resolve(self.m, &reaction.head.term)?.renumbered();
        self.m.charge(self.mind.resting.len() as u64 / 4)?;
        Ok(!self.mind.resting.iter().any(|(own, until)| *own == name && *until > self.m.now))
    }

    /// Applies a reaction's `causes` if the event sets it off, and says whether they have landed.
    fn apply_causes(
        &mut self,
        reaction: &Routine,
        (event, is_late): (&Term, bool),
        bindings: &mut Bindings,
    ) -> Result<bool, Fault> {
        if !self.is_set_off(reaction, event, bindings)? {
            return Ok(false);
        }
        let Thinker { cx, m, turn, mind, .. } = self;
        let (rest, effects) = (
            cooldown(m, *cx, reaction, bindings)?,
            reaction.effects.as_deref().unwrap_or_default(),
        );
        let name = (rest > 0).then(|| bindings.resolve(m, &reaction.head.term)).transpose()?;
        let has_landed = apply_effects(cx, m, turn.npc(), (effects, is_late), bindings)?;
        if let Some(name) = name.filter(|_| has_landed) {
            mind.rest(&name.renumbered(), m.now.saturating_add(rest));
        }
        Ok(has_landed)
    }

    /// Says whether its queue has started, unless it leaves the event to the next reaction.
    fn start_reaction(
        &mut self,
        reaction: &Routine,
        bindings: &mut Bindings,
        event: &Term,
    ) -> Result<Option<bool>, Fault> {
        let Thinker { cx, m, turn, mind, .. } = self;
        let name = bindings.resolve(m, &reaction.head.term)?.renumbered();
        m.charge(mind.queues.len() as u64)?;
        let is_same = |queue: &&Queue| queue.name == name && !matches!(queue.origin, Origin::Steps);
        if let Some(same) = mind.queues.iter().find(is_same) {
            if let Origin::Reaction(cause) = &same.origin {
                cx.look_for_lost_event(m, turn.npc(), reaction, [&cause.trigger, event]);
            }
            return Ok(Some(false));
        }
        let priority = priority(m, *cx, reaction, bindings, Access::Draw)?.unwrap_or(PRIORITY);
        if unfree(m, cx, turn.npc(), (reaction, bindings), priority)?.is_some() {
            return Ok(None);
        }
        let (trigger, cooldown) = (event.clone(), cooldown(m, *cx, reaction, bindings)?);
        let cause =
            Cause { trigger, tick: m.now, retry: 0, cooldown, score: None, span: reaction.span };
        bindings.settle();
        let scope = Scope::new(reaction.body.clone(), std::mem::take(bindings));
        let queue = Queue::new(name, priority, Origin::Reaction(Box::new(cause)), scope)
            .on(Lane::on(cx.repertoire(), reaction.track, Vec::new()));
        cx.start_queue(m, turn.npc(), mind, queue)
            .map(|()| Some(true))
            .map_err(|f| f.at(reaction.span))
    }
}
