//! What a world knows: facts, beliefs, queries and plans.

use std::mem::MaybeUninit;

use npc::Term;

use crate::game::{Callbacks, NpcGame};
use crate::outcome::{NpcStatus, refuse, status, verdict};
use crate::raw::{NpcText, store};
use crate::term::{NpcTerm, boxed, given, items};
use crate::world::NpcWorldRef;

/// Reads a term, with the scripts' operators. Text from a player belongs in `npc_atom` instead.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_parse(world: NpcWorldRef, text: NpcText) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(world.enter()?.world.parse(text.read("text")?)?))
}

/// Adds a fact, unless it is there.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_add(world: NpcWorldRef, fact: Option<&NpcTerm>) -> NpcStatus {
    status(|| Ok(world.enter()?.world.add(given(fact, "fact")?)?))
}

/// Removes every fact that matches `pattern`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_remove(world: NpcWorldRef, pattern: Option<&NpcTerm>) -> NpcStatus {
    status(|| Ok(world.enter()?.world.remove(given(pattern, "pattern")?)?))
}

/// Puts `fact` in the place of those that match `pattern`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_replace(
    world: NpcWorldRef,
    pattern: Option<&NpcTerm>,
    fact: Option<&NpcTerm>,
) -> NpcStatus {
    status(|| Ok(world.enter()?.world.replace(given(pattern, "pattern")?, given(fact, "fact")?)?))
}

/// Removes every match of the list `removals`, and then adds the list `additions`: all of it, or on
/// failure none.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_change(
    world: NpcWorldRef,
    removals: Option<&NpcTerm>,
    additions: Option<&NpcTerm>,
) -> NpcStatus {
    status(|| {
        let (removals, additions) = (items(removals, "removals")?, items(additions, "additions")?);
        Ok(world.enter()?.world.change(&removals, &additions)?)
    })
}

/// Says that the game may now answer differently the goals of a `stable` host predicate that match
/// `pattern`. Their kept answers are dropped, and the NPCs that wait on them look again.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_invalidate(world: NpcWorldRef, pattern: Option<&NpcTerm>) -> NpcStatus {
    status(|| Ok(world.enter()?.world.invalidate(given(pattern, "pattern")?)?))
}

/// The value of a quantity such as `coins(abe)`, or of any arithmetic expression, as a number.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_amount(
    world: NpcWorldRef,
    expression: Option<&NpcTerm>,
) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(world.enter()?.world.amount(given(expression, "expression")?)?))
}

/// What a character believes, oldest first, as a list of `believes(Who, Fact, Source, Date)`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_beliefs(
    world: NpcWorldRef,
    who: Option<&NpcTerm>,
) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::list(world.enter()?.world.beliefs(given(who, "who")?))))
}

/// Does what `tell(Speaker, Hearer, Fact)` does in a script. The answer is no if the hearer does not
/// take the news. With one name for both, it plants a belief. `game` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_tell(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    speaker: Option<&NpcTerm>,
    hearer: Option<&NpcTerm>,
    fact: Option<&NpcTerm>,
) -> NpcStatus {
    verdict(|| {
        let (mut state, mut callbacks) = (world.enter()?, Callbacks::new(&world, game)?);
        let (speaker, hearer) = (given(speaker, "speaker")?, given(hearer, "hearer")?);
        Ok(state.world.tell(&mut callbacks, speaker, hearer, given(fact, "fact")?)?)
    })
}

/// Drops the beliefs that match `pattern`, of each character that matches `who`.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_forget(
    world: NpcWorldRef,
    who: Option<&NpcTerm>,
    pattern: Option<&NpcTerm>,
) -> NpcStatus {
    status(|| Ok(world.enter()?.world.forget(given(who, "who")?, given(pattern, "pattern")?)?))
}

/// All that the scripts expect of the game, as a sorted list such as
/// `[event(noise/1), fact(health/2), host_action(walk_to/2), host_predicate(sees/2)]`. The events
/// are those that no script sends, and the facts those that scripts read but never state or add.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_expectations(world: NpcWorldRef) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(Term::list(world.enter()?.world.expectations())))
}

/// The list of the first `most` answers, each being `goal` with its variables' values. If
/// `seen_by` is not NULL, what is hidden from that NPC is left out. `game` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_query(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    goal: Option<&NpcTerm>,
    seen_by: Option<&NpcTerm>,
    most: usize,
) -> Option<Box<NpcTerm>> {
    boxed(|| {
        let (mut state, mut callbacks) = (world.enter()?, Callbacks::new(&world, game)?);
        let mut query = state.world.query(given(goal, "goal")?);
        if game.is_some() {
            query = query.game(&mut callbacks);
        }
        if let Some(npc) = seen_by {
            query = query.seen_by(&npc.0);
        }
        let answers = query.take(most).map(|answer| answer.map(|answer| answer.term().clone()));
        Ok(Term::list(answers.collect::<Result<Vec<_>, _>>()?))
    })
}

/// Finds the cheapest list of `npc`'s actions after which `goals` hold. If there is none the
/// answer is no, and the last message is what stood in the way. `game`, the list `protect`,
/// `actions` and `cost` may each be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_plan(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    npc: Option<&NpcTerm>,
    goals: Option<&NpcTerm>,
    protect: Option<&NpcTerm>,
    actions: Option<&mut MaybeUninit<Box<NpcTerm>>>,
    cost: Option<&mut MaybeUninit<f64>>,
) -> NpcStatus {
    verdict(|| {
        let (mut state, mut callbacks) = (world.enter()?, Callbacks::new(&world, game)?);
        let mut search = state.world.plan(given(npc, "npc")?, given(goals, "goals")?);
        if let Some(conditions) = protect {
            search = search.protect(&conditions.0);
        }
        if game.is_some() {
            search = search.game(&mut callbacks);
        }
        let Some(plan) = search.find()? else { return Ok(refuse(search.explain())) };
        store(cost, plan.cost);
        store(actions, Box::new(NpcTerm(Term::list(plan.actions))));
        Ok(true)
    })
}
