//! The npc world, as a resource.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_platform::cell::SyncCell;
use npc::{Game, Ticket};

use crate::actions::Run;
use crate::host::EcsGame;

/// Holds the [`npc::World`], and so the library's whole API.
///
/// The resource exists only once the script has loaded. A system that takes it as
/// `If<ResMut<NpcWorld>>` is skipped until then.
#[derive(Resource)]
pub struct NpcWorld {
    world: SyncCell<npc::World>,
    /// The last tick that the plugin ran.
    pub(crate) ticked: Option<i64>,
    /// The host actions that have been given entities.
    pub(crate) runs: BTreeMap<Ticket, Run>,
}

impl NpcWorld {
    /// The world. Even reading it takes `ResMut`, since only one thread may use it at a time.
    pub fn get(&mut self) -> &mut npc::World {
        self.world.get()
    }

    /// Calls `call` with the world and a [`Game`] that answers host predicates from the ECS, for
    /// `why_not`, `perform`, and queries and plans that reach a host predicate.
    ///
    /// The result is `None` if there is no world.
    pub fn with_game<T>(
        ecs: &mut World,
        call: impl FnOnce(&mut npc::World, &mut dyn Game) -> T,
    ) -> Option<T> {
        ecs.try_resource_scope(|ecs, mut world: Mut<NpcWorld>| call(world.get(), &mut EcsGame(ecs)))
    }

    /// Whether the world is new or has been restored, so that the entities reflect another state.
    pub(crate) fn has_jumped(&mut self) -> bool {
        Some(self.get().now()) != self.ticked
    }
}

/// For a game that builds its own world, and has no [`NpcScript`](crate::NpcScript).
impl From<npc::World> for NpcWorld {
    fn from(world: npc::World) -> Self {
        NpcWorld { world: SyncCell::new(world), ticked: None, runs: BTreeMap::new() }
    }
}
