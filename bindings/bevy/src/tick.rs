//! The tick, and what it reports.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use npc::{Diagnostic, EventKind, Severity};

use crate::{NpcEntities, NpcWorld, actions, roster};

/// The tick, in `FixedUpdate`.
///
/// Systems that tell the world what has changed go before it. Systems that carry out actions or
/// read events go after it. A run condition on it pauses all NPCs.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct NpcSystems;

/// The work that one tick may do, in inferences. There is no budget at the start.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct NpcBudget(pub Option<u64>);

/// An [`npc::Event`], to which it dereferences, with the entity that it is about.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct NpcEvent {
    /// The entity of the event's NPC, if it had one. It may have been despawned since.
    pub entity: Option<Entity>,
    /// What happened.
    pub event: npc::Event,
}

impl Deref for NpcEvent {
    type Target = npc::Event;

    fn deref(&self) -> &npc::Event {
        &self.event
    }
}

/// Entities come and go only while the `NpcWorld` is in the ECS, so that observers can use it.
pub(crate) fn tick(ecs: &mut World, mut events: Local<Vec<npc::Event>>) {
    let Some(mut world) = ecs.get_resource_mut::<NpcWorld>() else { return clear(ecs) };
    let has_jumped = world.has_jumped();
    if has_jumped {
        actions::clear(ecs);
    }
    roster::lead(ecs, has_jumped);

    let NpcBudget(budget) = *ecs.resource();
    let ticked = NpcWorld::with_game(ecs, |world, game| {
        world.tick_into(game, budget, &mut events);
        (world.now(), world.npcs())
    });
    let Some((now, npcs)) = ticked else { return };
    ecs.resource_mut::<NpcWorld>().ticked = Some(now);

    let gone = roster::follow(ecs, npcs);
    events.drain(..).for_each(|event| report(ecs, event));
    roster::release(ecs, gone);
    actions::follow(ecs);
}

/// Despawns all that the plugin has spawned, for when there is no world.
pub(crate) fn clear(ecs: &mut World) {
    actions::clear(ecs);
    roster::clear(ecs);
}

fn report(ecs: &mut World, event: npc::Event) {
    if let EventKind::Error { error, .. } | EventKind::Note { note: error, .. } = &event.kind {
        log_diagnostic(error);
    }
    let entity = event.npc.as_ref().and_then(|name| ecs.resource::<NpcEntities>().get(name));
    ecs.write_message(NpcEvent { entity, event });
}

pub(crate) fn log_diagnostic(diagnostic: &Diagnostic) {
    let level = match diagnostic.severity() {
        Severity::Error => log::Level::Error,
        Severity::Warning => log::Level::Warn,
        _ => log::Level::Info,
    };
    log::log!(level, "{diagnostic:#}");
}
