//! Starting a queue for each event that has a reaction.

use std::sync::Arc;

use super::goals::priority;
use super::thinker::Thinker;
use crate::agent::state::{Cause, Origin, Queue, Scope};
use crate::agent::{Detail, EventKind};
use crate::program::Routine;
use crate::solver::{Access, Bindings, Fault};
use crate::term::{PatternIndex, Term};

const PRIORITY: f64 = 10.0;

impl Thinker<'_, '_> {
    #[inline(never)]
    pub fn sense(&mut self, events: Vec<Term>) {
        let (since, npc) = (self.m.work(), self.turn.npc());
        self.turn.progress();
        for event in events {
            if self.turn.is_cut_short(self.cx) {
                let own: Vec<u32> = self.cx.s.roster.find(npc).into_iter().collect();
                self.cx.deliver(&own, &event);
                continue;
            }
            match self.react(&event) {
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

    /// Gives the event to the first reaction that matches it, and says whether that started.
    fn react(&mut self, event: &Term) -> Result<bool, Fault> {
        let mut bindings = self.cx.s.spares.bindings();
        for reaction in self.cx.repertoire().each(self.reactions().candidates(event)) {
            self.m.charge(1)?;
            if let Some(on) = &reaction.on
                && reaction.bind_for(self.m, self.turn.name, &mut bindings)?
                && bindings.accept(self.m, on, event)?
                && self.m.prove(self.cx, &reaction.when, &mut bindings, Access::Draw)?
            {
                return self.start_reaction(reaction, bindings, event);
            }
        }
        self.cx.s.spares.keep_bindings(bindings);
        Ok(false)
    }

    fn start_reaction(
        &mut self,
        reaction: &Routine,
        mut bindings: Bindings,
        event: &Term,
    ) -> Result<bool, Fault> {
        let Thinker { cx, m, turn, mind, .. } = self;
        let name = bindings.resolve(m, &reaction.head.term)?.renumbered();
        m.charge(mind.queues.len() as u64)?;
        let is_same = |queue: &Queue| queue.name == name && !matches!(queue.origin, Origin::Steps);
        if mind.queues.iter().any(is_same) {
            return Ok(false);
        }
        let priority = priority(m, *cx, reaction, &bindings, Access::Draw)?.unwrap_or(PRIORITY);
        let cause = Cause { trigger: event.clone(), tick: m.now, retry: 0, span: reaction.span };
        bindings.settle();
        let scope = Scope::new(reaction.body.clone(), bindings);
        let queue = Queue::new(name, priority, Origin::Reaction(Box::new(cause)), scope);
        cx.start_queue(m, turn.npc(), mind, queue).map(|()| true).map_err(|f| f.at(reaction.span))
    }
}
