//! Moving an NPC to another world, with its mind and its facts.

use super::World;
use super::notes::{FactNotes, beliefs_not_kept};
use crate::agent::{Edited, Scheduler};
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::program::{COOLDOWN, FOR_EVER};
use crate::solver::{Fault, PredId, StoredFact};
use crate::term::Term;

impl World {
    /// Moves an NPC to the world `to`, where it goes on from the next tick. It returns a note for
    /// each thing that could not be kept. On an error neither world changes.
    ///
    /// The NPC takes its queues, plans, buffer, timers and beliefs. A host action that it was doing is
    /// cancelled here and starts again there. If `to` has other scripts, the NPC goes on as it
    /// would after [`World::reload`].
    ///
    /// It also takes the facts that have its name as an argument, and they replace those that `to`
    /// has. A fact that names several NPCs belongs to the first: `likes(bob, ann)` goes with `bob`.
    ///
    /// ```
    /// use npc::World;
    ///
    /// let mut town = World::from_source("town.npc", "has(bob, map).  npc bob steps sleep(9).")?;
    /// let mut cave = World::from_source("cave.npc", "")?;
    /// town.move_npc(&"bob".into(), &mut cave)?;
    /// assert!(town.npcs().is_empty() && town.facts()?.is_empty());
    /// assert!(cave.holds(&cave.parse("has(bob, map)")?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn move_npc(&mut self, npc: &Term, to: &mut World) -> Result<Vec<Diagnostic>, Diagnostic> {
        let records =
            self.scheduler.export_npc(&self.program, npc).ok_or_else(|| self.unknown_npc(npc))?;
        let edited = Edited::between(Some(self.program.digests), to.program.digests);
        let leaving =
            self.facts_of(npc, &to.scheduler).map_err(|fault| self.diagnose(&fault, None))?;

        let session = to.scheduler.without_game(&to.program);
        let arrival = session.read_arrival(&mut to.machine, records, self.machine.now, edited);
        let arrival = arrival.map_err(|fault| to.diagnose(&fault, None))?;
        let later = to.machine.now.saturating_sub(self.machine.now);
        let notes = to.take_in_facts(npc, (&leaving, later), &self.scheduler);
        let mut notes = notes.map_err(|fault| to.diagnose(&fault, None))?;

        // Nothing fails from here on.
        self.machine.remove_facts(&leaving);
        let mut knowledge = self.machine.knowledge_of(npc);
        self.despawn(npc);
        for belief in &mut knowledge.beliefs {
            (belief.date, belief.is_in_sight) = (belief.date.saturating_add(later), false);
            belief.told.iter_mut().for_each(|told| told.tick = told.tick.saturating_add(later));
        }
        if !knowledge.beliefs.is_empty() {
            let dropped =
                to.machine.adopt_knowledge(&mut to.scheduler.without_game(&to.program), &knowledge);
            notes.extend(dropped.map_or_else(
                |fault| {
                    Some(Diagnostic::note("beliefs-not-kept", to.machine.explain(&fault).message()))
                },
                |dropped| beliefs_not_kept(&dropped),
            ));
        }
        notes.extend(to.scheduler.without_game(&to.program).arrive(
            &mut to.machine,
            arrival,
            edited,
        ));
        to.machine.tidy();
        Ok(notes.into_iter().map(|note| note.located(&to.program.sources)).collect())
    }

    /// The facts in which `npc` is the first argument to name an NPC of this world or the `other`.
    fn facts_of(&mut self, npc: &Term, other: &Scheduler) -> Result<Vec<StoredFact>, Fault> {
        self.machine.allow(u64::MAX, Limit::TurnWork);
        let mut facts = self.machine.facts_with(npc)?;
        facts.retain(|stored| {
            let args = stored.fact.args();
            let names =
                &args[..args.len() - usize::from(self.machine.is_quantity(stored.predicate))];
            let is_npc = |name: &&Term| self.scheduler.has_npc(name) || other.has_npc(name);
            names.iter().find(is_npc) == Some(npc)
                && !self.is_fixed_by_library(&stored.fact, stored.predicate)
        });
        Ok(facts)
    }

    /// The library's fixed facts are part of its code.
    fn is_fixed_by_library(&self, fact: &Term, predicate: PredId) -> bool {
        !self.machine.is_dynamic(predicate)
            && fact.functor().is_some_and(|(name, arity)| self.program.is_librarys(name, arity))
    }

    /// Puts the facts of `npc`, which is still in the world `from`, in place of those that it has
    /// here, where the clock is `later` ticks on. Returns a note for each that has no place.
    fn take_in_facts(
        &mut self,
        npc: &Term,
        (facts, later): (&[StoredFact], i64),
        from: &Scheduler,
    ) -> Result<Vec<Diagnostic>, Fault> {
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for StoredFact { fact, .. } in facts {
            let Some((name, arity)) = fact.functor() else { continue };
            let predicate = self.machine.predicate(name, arity);
            let fits = self.machine.can_hold(predicate, fact)
                && !self.is_fixed_by_library(fact, predicate);
            if fits { &mut kept } else { &mut dropped }.push(match fact.parts() {
                Some((COOLDOWN, [who, action, Term::Int(until @ ..FOR_EVER)])) => Term::compound(
                    COOLDOWN,
                    [who.clone(), action.clone(), until.saturating_add(later).into()],
                ),
                _ => fact.clone(),
            });
        }
        let replaced = self.facts_of(npc, from)?;
        self.machine.exchange(&replaced, &kept)?;

        let mut notes = FactNotes::default();
        for fact in dropped {
            let message = format!("{} is not kept, as the new world cannot hold it", fact.brief());
            let help = "its predicate has rules there, or is a quantity or the library's";
            notes.push(Diagnostic::note("facts-not-kept", message).help(help));
        }
        Ok(notes.finish())
    }
}
