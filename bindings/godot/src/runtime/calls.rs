//! Facts, questions and orders.

use godot::prelude::*;
use npc::Term;

use super::NpcRuntime;
use crate::events;
use crate::explanation::NpcExplanation;
use crate::term::NpcTerm;
use crate::variants::{from_term, from_terms, to_goal, to_term};

#[godot_api(secondary)]
impl NpcRuntime {
    #[func]
    fn parse(&self, text: String) -> Gd<NpcTerm> {
        let term = self.with(|world| Ok(Some(world.parse(&text)?)));
        NpcTerm::new(term.ok_or_else(|| format!("\"{text}\" could not be parsed")))
    }

    #[func]
    fn add(&self, fact: Variant) -> bool {
        self.alter(|| to_goal(&fact), |world, fact| Ok(world.add(&fact)?))
    }

    #[func]
    fn remove(&self, pattern: Variant) -> bool {
        self.alter(|| to_goal(&pattern), |world, pattern| Ok(world.remove(&pattern)?))
    }

    #[func]
    fn replace(&self, pattern: Variant, fact: Variant) -> bool {
        self.alter(
            || Ok((to_goal(&pattern)?, to_goal(&fact)?)),
            |world, (pattern, fact)| Ok(world.replace(&pattern, &fact)?),
        )
    }

    #[func]
    fn change(&self, removals: AnyArray, additions: AnyArray) -> bool {
        let all = |values: &AnyArray| -> Result<Vec<_>, _> {
            values.iter_shared().map(|value| to_goal(&value)).collect()
        };
        self.alter(
            || Ok((all(&removals)?, all(&additions)?)),
            |world, (removals, additions)| Ok(world.change(&removals, &additions)?),
        )
    }

    #[func]
    fn invalidate(&self, pattern: Variant) -> bool {
        self.alter(|| to_goal(&pattern), |world, pattern| Ok(world.invalidate(&pattern)?))
    }

    #[func]
    fn query(&self, goal: Variant, most: i64) -> Array<Gd<NpcTerm>> {
        self.with(|world| {
            let (goal, mut game) = (to_goal(&goal)?, &self.scene);
            let answers = world.query(&goal).game(&mut game);
            let answers = answers.take(usize::try_from(most).unwrap_or(usize::MAX));
            let terms = answers.map(|answer| answer.map(|answer| answer.term().clone()));
            Ok(NpcTerm::wrap_all(&terms.collect::<Result<Vec<_>, _>>()?))
        })
    }

    #[func]
    fn amount(&self, expression: Variant) -> Variant {
        self.with(|world| Ok(from_term(&world.amount(&to_goal(&expression)?)?)))
    }

    #[func]
    fn beliefs(&self, who: Variant) -> Array<Gd<NpcTerm>> {
        self.with(|world| Ok(NpcTerm::wrap_all(&world.beliefs(&to_term(&who)?))))
    }

    #[func]
    fn tell(&self, speaker: Variant, hearer: Variant, fact: Variant) -> bool {
        self.with(|world| {
            let (speaker, hearer) = (to_term(&speaker)?, to_term(&hearer)?);
            Ok(world.tell(&mut &self.scene, &speaker, &hearer, &to_goal(&fact)?)?)
        })
    }

    #[func]
    fn forget(&self, who: Variant, pattern: Variant) -> bool {
        self.alter(
            || Ok((to_term(&who)?, to_goal(&pattern)?)),
            |world, (who, pattern)| Ok(world.forget(&who, &pattern)?),
        )
    }

    #[func]
    fn spawn(&self, npc: Variant, steps: Variant) -> bool {
        self.alter(
            || Ok((to_term(&npc)?, to_goal(&steps)?)),
            |world, (npc, steps)| Ok(world.spawn(&npc, &steps)?),
        )
    }

    /// Spawns the NPC, unless the scripts or a save already have.
    #[func]
    fn ensure(&self, npc: String) -> bool {
        self.alter(
            || Ok(Term::atom(npc)),
            |world, npc| match world.spawn(&npc, &Term::list([])) {
                Err(error) if error.code() != "duplicate-npc" => Err(error.into()),
                _ => Ok(()),
            },
        )
    }

    #[func]
    fn despawn(&self, npc: Variant) -> bool {
        self.alter(
            || to_term(&npc),
            |world, npc| {
                world.despawn(&npc);
                Ok(())
            },
        )
    }

    #[func]
    fn notify_npc(&self, npc: Variant, event: Variant) -> bool {
        self.alter(
            || Ok((to_term(&npc)?, to_goal(&event)?)),
            |world, (npc, event)| Ok(world.notify(&npc, &event)?),
        )
    }

    #[func]
    fn order(&self, npc: Variant, steps: Variant) -> bool {
        self.alter(
            || Ok((to_term(&npc)?, to_goal(&steps)?)),
            |world, (npc, steps)| Ok(world.order(&npc, &steps)?),
        )
    }

    #[func]
    fn set_pace(&self, npc: Variant, ticks: i64) -> bool {
        let ticks = u32::try_from(ticks).map_err(|_| format!("{ticks} cannot be a pace"));
        self.alter(
            || Ok((to_term(&npc)?, ticks?)),
            |world, (npc, ticks)| Ok(world.set_pace(&npc, ticks)?),
        )
    }

    #[func]
    fn perform(&self, action: Variant, is_trial: bool) -> Option<Gd<NpcExplanation>> {
        let outcome = self.with(|world| {
            let (action, game) = (to_goal(&action)?, &mut &self.scene);
            Ok(Some(match is_trial {
                true => world.is_possible(game, &action),
                false => world.perform(game, &action),
            }))
        });
        let Some(outcome) = outcome else { return Some(NpcExplanation::of_error()) };
        let reason = outcome.err()?;
        reason.error.iter().for_each(|error| self.scene.report(&error.into()));
        Some(NpcExplanation::new(&reason))
    }

    #[func]
    fn plan(&self, npc: Variant, goals: Variant) -> Variant {
        self.with(|world| {
            let (npc, goals, mut game) = (to_term(&npc)?, to_goal(&goals)?, &self.scene);
            let plan = world.plan(&npc, &goals).game(&mut game).find()?;
            Ok(plan.map(|plan| NpcTerm::wrap_all(&plan.actions).to_variant()).unwrap_or_default())
        })
    }

    #[func]
    fn why(&self, npc: Variant) -> Gd<NpcExplanation> {
        let reason = self.with(|world| Ok(Some(world.why(&to_term(&npc)?)?)));
        reason.as_ref().map_or_else(NpcExplanation::of_error, NpcExplanation::new)
    }

    #[func]
    fn why_not(&self, npc: Variant, thing: Variant) -> Gd<NpcExplanation> {
        let reason = self.with(|world| {
            Ok(Some(world.why_not(&mut &self.scene, &to_term(&npc)?, &to_goal(&thing)?)?))
        });
        reason.as_ref().map_or_else(NpcExplanation::of_error, NpcExplanation::new)
    }

    #[func]
    fn queues(&self, npc: Variant) -> Array<VarDictionary> {
        self.with(|world| Ok(world.queues(&to_term(&npc)?).iter().map(events::queue).collect()))
    }

    #[func]
    fn npcs(&self) -> VarArray {
        self.with(|world| Ok(from_terms(&world.npcs())))
    }

    #[func]
    fn missed(&self) -> VarArray {
        self.with(|world| Ok(from_terms(world.missed())))
    }

    #[func]
    fn searching(&self) -> VarArray {
        self.with(|world| Ok(from_terms(world.searching())))
    }

    #[func]
    fn expectations(&self) -> Array<Gd<NpcTerm>> {
        self.with(|world| Ok(NpcTerm::wrap_all(&world.expectations())))
    }

    #[func]
    fn checksum(&self) -> i64 {
        self.with(|world| Ok(world.checksum() as i64))
    }
}
