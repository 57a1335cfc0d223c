//! Keeping each NPC and its entity together.

use std::collections::{HashMap, HashSet};

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use npc::Term;

use crate::NpcWorld;

/// Makes its entity the NPC of this name.
///
/// If the world has no such NPC, one is spawned. Despawning the entity, or removing this
/// component, despawns the NPC before the next tick.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Npc(Term);

impl Npc {
    /// The name may be any term without variables: `"ash"`, `7`, or a compound such as `guard(7)`.
    pub fn new(name: impl Into<Term>) -> Self {
        Npc(name.into())
    }

    /// What the scripts call this NPC.
    pub fn name(&self) -> &Term {
        &self.0
    }
}

/// Marks an entity that the plugin has spawned, for an NPC that had none.
///
/// The plugin despawns it when the NPC leaves, or when the game gives that name to another entity.
#[derive(Component, Debug)]
#[non_exhaustive]
pub struct ScriptedNpc;

/// Finds the entity of an NPC. Host predicates may read it.
#[derive(Resource, Default)]
pub struct NpcEntities {
    links: HashMap<Term, Link>,
    links_made: u64,
    /// The names that have gained or lost an entity since the last tick.
    changed: Vec<Term>,
    /// The world's NPCs, if nothing has changed since each was seen to have an entity.
    settled: Option<Vec<Term>>,
}

#[derive(Clone, Copy)]
struct Link {
    entity: Entity,
    /// Puts links in order, so that the order of a hash map never reaches the world or the game.
    number: u64,
    is_scripted: bool,
}

impl NpcEntities {
    /// The entity whose [`Npc`] has this name.
    pub fn get(&self, name: &Term) -> Option<Entity> {
        self.links.get(name).map(|link| link.entity)
    }

    fn insert(&mut self, name: &Term, entity: Entity, is_scripted: bool) {
        self.links_made += 1;
        self.links.insert(name.clone(), Link { entity, number: self.links_made, is_scripted });
    }

    /// The names whose links pass `test`, oldest first.
    fn names(&self, test: impl Fn(&Term, &Link) -> bool) -> Vec<Term> {
        let mut links: Vec<_> = self.links.iter().filter(|(name, link)| test(name, link)).collect();
        links.sort_unstable_by_key(|(_, link)| link.number);
        links.into_iter().map(|(name, _)| name.clone()).collect()
    }
}

pub(crate) fn link(
    insert: On<Insert, Npc>,
    npcs: Query<(&Npc, Has<ScriptedNpc>), Allow<Disabled>>,
    mut roster: ResMut<NpcEntities>,
    world: Option<ResMut<NpcWorld>>,
    mut commands: Commands,
) {
    let entity = insert.entity;
    let Ok((Npc(name), is_scripted)) = npcs.get(entity) else { return };
    match roster.links.get(name) {
        Some(link) if link.entity == entity => return,
        Some(link) if link.is_scripted => commands.entity(link.entity).try_despawn(),
        Some(link) => {
            log::error!("{entity} cannot be the NPC {name}, as {} already is", link.entity);
            commands.entity(entity).try_remove::<Npc>();
            return;
        }
        None => {}
    }
    roster.insert(name, entity, is_scripted);
    roster.changed.push(name.clone());
    // At once, so that the game can send it events. `lead` tries again, and logs a real failure.
    if let Some(mut world) = world {
        _ = world.get().spawn(name, &Term::list([]));
    }
}

pub(crate) fn unlink(
    discard: On<Discard, Npc>,
    npcs: Query<&Npc, Allow<Disabled>>,
    mut roster: ResMut<NpcEntities>,
) {
    let Ok(Npc(name)) = npcs.get(discard.entity) else { return };
    if roster.get(name) == Some(discard.entity) {
        roster.links.remove(name);
        roster.changed.push(name.clone());
    }
}

/// Spawns and despawns NPCs, as the game has done with their entities.
pub(crate) fn lead(ecs: &mut World, has_jumped: bool) {
    let mut roster = ecs.resource_mut::<NpcEntities>();
    let mut changed = std::mem::take(&mut roster.changed);
    if has_jumped {
        // Entities that went away belonged to the old state, so the NPCs of their names stay.
        changed = roster.names(|_, link| !link.is_scripted);
    } else if changed.is_empty() {
        return;
    }
    roster.settled = None;
    let (wanted, unwanted): (Vec<_>, Vec<_>) =
        changed.into_iter().partition(|name| roster.links.contains_key(name));
    let Some(mut world) = ecs.get_resource_mut::<NpcWorld>() else { return };
    let world = world.get();
    unwanted.iter().for_each(|name| _ = world.despawn(name));
    let mut present: HashSet<Term> = world.npcs().into_iter().collect();
    for name in wanted.into_iter().filter(|name| present.insert(name.clone())) {
        if let Err(error) = world.spawn(&name, &Term::list([])) {
            log::error!("cannot spawn the NPC {name}: {error:#}");
        }
    }
}

/// Gives an entity to each of `npcs` that has none. The result is the names that are linked to an
/// entity but are not among `npcs`, for [`release`].
pub(crate) fn follow(ecs: &mut World, npcs: Vec<Term>) -> Vec<Term> {
    let roster = ecs.resource::<NpcEntities>();
    if roster.settled.as_ref() == Some(&npcs) {
        return Vec::new();
    }
    // What the game's observers have changed during this tick waits for the next `lead`.
    let pending: HashSet<&Term> = roster.changed.iter().collect();
    let present: HashSet<&Term> = npcs.iter().collect();
    let gone = roster.names(|name, _| !present.contains(name) && !pending.contains(name));
    let new: Vec<_> = npcs.iter().filter(|name| !pending.contains(name)).collect();
    for name in new {
        if ecs.resource::<NpcEntities>().get(name).is_none() {
            let entity = ecs.spawn_empty().id();
            ecs.resource_mut::<NpcEntities>().insert(name, entity, true);
            ecs.entity_mut(entity).insert((Npc(name.clone()), ScriptedNpc));
        }
    }
    ecs.resource_mut::<NpcEntities>().settled = Some(npcs);
    gone
}

/// Parts NPCs that have left from their entities. Only those that the plugin made are despawned.
pub(crate) fn release(ecs: &mut World, names: Vec<Term>) {
    for name in names {
        let Some(link) = ecs.resource_mut::<NpcEntities>().links.remove(&name) else { continue };
        match ecs.get_entity_mut(link.entity) {
            Ok(entity) if link.is_scripted => entity.despawn(),
            Ok(mut entity) => _ = entity.remove::<Npc>(),
            Err(_) => {}
        }
    }
}

/// Leaves only the game's own entities, which wait for the next world.
pub(crate) fn clear(ecs: &mut World) {
    let mut roster = ecs.resource_mut::<NpcEntities>();
    roster.changed.clear();
    let scripted = roster.names(|_, link| link.is_scripted);
    release(ecs, scripted);
}
