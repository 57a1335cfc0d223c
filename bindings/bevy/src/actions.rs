//! An entity for each host action that is running.
//!
//! The entities follow the world's list of tickets, and not the calls of `Game::start` and
//! `Game::cancel`. So they are also right after a restore, a reload, or any call of the game's.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use npc::{Term, Ticket};

use crate::{NpcEntities, NpcWorld, host};

/// A host action that is running. Its entity is despawned when it is finished or cancelled.
///
/// If the game despawns the entity itself, the action fails.
#[derive(Component, Debug)]
#[component(immutable)]
pub struct HostAction {
    entity: Entity,
    ticket: Ticket,
    term: Term,
}

impl HostAction {
    /// The action, such as `walk_to(ash, gate)`.
    pub fn term(&self) -> &Term {
        &self.term
    }

    /// What names this run of the action, also after a save and a restore.
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// A command that ends the action. It does nothing if the action has already ended.
    #[must_use = "pass the command to `Commands::queue`"]
    pub fn finish(&self, success: bool) -> impl Command<Out = ()> + use<> {
        self.ending(move |world, ticket| world.finish(ticket, success))
    }

    /// As [`HostAction::finish`]. `Ok` has the action as it turned out, with a value for each
    /// argument that the script left open. `Err` has the reason why it failed.
    #[must_use = "pass the command to `Commands::queue`"]
    pub fn finish_with(&self, ending: Result<Term, String>) -> impl Command<Out = ()> + use<> {
        self.ending(move |world, ticket| world.finish_with(ticket, ending))
    }

    fn ending<F>(&self, report: F) -> impl Command<Out = ()> + use<F>
    where
        F: FnOnce(&mut npc::World, Ticket) -> bool + Send + 'static,
    {
        let HostAction { entity, ticket, .. } = *self;
        move |ecs: &mut World| {
            // After a restore, this ticket may be that of another action.
            if let Some(mut world) = ecs.get_resource_mut::<NpcWorld>()
                && !world.has_jumped()
                && world.runs.get(&ticket).is_some_and(|run| run.entity == entity)
            {
                world.runs.remove(&ticket);
                report(world.get(), ticket);
            }
            despawn(ecs, entity);
        }
    }
}

/// On the entity of a [`HostAction`], the entity of the NPC that does it.
///
/// An action that was started by `World::perform`, for a player who is no NPC, has none.
#[derive(Component, Debug)]
#[relationship(relationship_target = RunningActions)]
pub struct ActionOf(pub Entity);

/// On the entity of an NPC, the entities of its host actions. They are despawned with it.
#[derive(Component, Debug)]
#[relationship_target(relationship = ActionOf, linked_spawn)]
pub struct RunningActions(Vec<Entity>);

/// What the entity of an action was made for.
pub(crate) struct Run {
    entity: Entity,
    action: Term,
    actor: Option<Entity>,
}

/// Despawns the entities of actions that have ended, and then spawns those of new ones.
pub(crate) fn follow(ecs: &mut World) {
    let Some(mut world) = ecs.get_resource_mut::<NpcWorld>() else { return };
    let (open, mut runs) = (world.get().tickets(), std::mem::take(&mut world.runs));
    let (roster, mut ended, mut dropped) = (ecs.resource::<NpcEntities>(), Vec::new(), Vec::new());
    runs.retain(|ticket, run| {
        // An edit can rename an action and the game can replace an actor. It then starts again.
        let goes_on = open.binary_search_by_key(ticket, |(ticket, ..)| *ticket).is_ok_and(|at| {
            let (_, actor, action) = &open[at];
            *action == run.action && roster.get(actor) == run.actor
        });
        if !goes_on {
            ended.push(run.entity);
        } else if ecs.get::<HostAction>(run.entity).is_none() {
            dropped.push(*ticket);
        }
        goes_on
    });
    let new: Vec<_> = open.into_iter().filter(|(ticket, ..)| !runs.contains_key(ticket)).collect();
    ecs.resource_mut::<NpcWorld>().runs = runs;
    for ticket in dropped {
        fail(ecs, ticket, "the game despawned the action's entity".into());
    }
    ended.into_iter().for_each(|entity| despawn(ecs, entity));
    new.into_iter().for_each(|(ticket, actor, action)| start(ecs, ticket, &actor, action));
}

fn start(ecs: &mut World, ticket: Ticket, actor: &Term, action: Term) {
    let insert_components = match host::start(ecs, &action) {
        Ok(components) => components,
        Err(reason) => return fail(ecs, ticket, reason),
    };
    let (entity, actor) = (ecs.spawn_empty().id(), ecs.resource::<NpcEntities>().get(actor));
    if let Some(mut world) = ecs.get_resource_mut::<NpcWorld>() {
        world.runs.insert(ticket, Run { entity, action: action.clone(), actor });
    }
    let (mut spawned, action) =
        (ecs.entity_mut(entity), HostAction { entity, ticket, term: action });
    match actor {
        Some(actor) => spawned.insert((action, ActionOf(actor))),
        None => spawned.insert(action),
    };
    // An observer may have finished it already.
    if !spawned.is_despawned() {
        insert_components(&mut spawned);
    }
}

fn fail(ecs: &mut World, ticket: Ticket, reason: String) {
    if let Some(mut world) = ecs.get_resource_mut::<NpcWorld>() {
        world.get().finish_with(ticket, Err(reason));
    }
}

fn despawn(ecs: &mut World, entity: Entity) {
    if let Ok(entity) = ecs.get_entity_mut(entity) {
        entity.despawn();
    }
}

/// Despawns the entity of every action. Those that still run get new ones from [`follow`].
pub(crate) fn clear(ecs: &mut World) {
    if let Some(mut world) = ecs.get_resource_mut::<NpcWorld>() {
        world.runs.clear();
    }
    let mut actions = ecs.query_filtered::<Entity, (With<HostAction>, Allow<Disabled>)>();
    let entities: Vec<_> = actions.iter(ecs).collect();
    entities.into_iter().for_each(|entity| despawn(ecs, entity));
}
