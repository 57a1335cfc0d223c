//! Characters written in the npc language, as a Bevy plugin.
//!
//! The guide is `docs/engines/bevy.md`, which the package has under `npc-lang`.
//!
//! | To | See |
//! |---|---|
//! | load a script, and reload it when it is edited | [`NpcPlugin`], [`NpcScript`], [`NpcLoad`] |
//! | make an entity an NPC | [`Npc`], [`NpcEntities`] |
//! | let scripts read the ECS | [`NpcAppExt::add_host_predicate`] |
//! | carry out what NPCs decide | [`NpcAppExt::add_host_action`], [`HostAction`] |
//! | hear what happens | [`NpcEvent`] |
//! | order or pause the tick, or give it a budget | [`NpcSystems`], [`NpcBudget`] |
//! | change facts, send events, ask why, save and restore | [`NpcWorld`] |
//! | look inside the running game from a browser | `NpcInspector`, with the feature `inspector` |

mod actions;
mod file;
mod host;
#[cfg(feature = "inspector")]
mod inspector;
mod roster;
mod script;
mod tick;
mod world;

use bevy_app::{App, FixedUpdate, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetTrackingSystems};
use bevy_ecs::prelude::*;

pub use actions::{ActionOf, HostAction, RunningActions};
pub use file::NpcFile;
pub use host::NpcAppExt;
#[cfg(feature = "inspector")]
pub use inspector::NpcInspector;
pub use npc;
pub use roster::{Npc, NpcEntities, ScriptedNpc};
pub use script::{NpcLoad, NpcScript};
pub use tick::{NpcBudget, NpcEvent, NpcSystems};
pub use world::NpcWorld;

/// All that a game usually needs.
pub mod prelude {
    #[cfg(feature = "inspector")]
    pub use crate::NpcInspector;
    pub use crate::npc::{self, EventKind, Term};
    pub use crate::{
        ActionOf, HostAction, Npc, NpcAppExt, NpcBudget, NpcEntities, NpcEvent, NpcFile, NpcLoad,
        NpcPlugin, NpcScript, NpcSystems, NpcWorld, RunningActions, ScriptedNpc,
    };
}

/// Loads the [`NpcScript`], and ticks its world in `FixedUpdate`. Add it after Bevy's `AssetPlugin`.
#[derive(Debug, Default)]
pub struct NpcPlugin;

impl Plugin for NpcPlugin {
    fn build(&self, app: &mut App) {
        let load = script::load.run_if(resource_exists::<NpcScript>);
        app.init_asset::<NpcFile>()
            .register_asset_loader(file::NpcFileLoader)
            .init_resource::<host::Handlers>()
            .init_resource::<NpcBudget>()
            .init_resource::<NpcEntities>()
            .add_message::<NpcEvent>()
            .add_message::<NpcLoad>()
            .add_observer(roster::link)
            .add_observer(roster::unlink)
            .add_systems(PreUpdate, load.after(AssetTrackingSystems))
            .add_systems(FixedUpdate, tick::tick.in_set(NpcSystems));
        #[cfg(feature = "inspector")]
        app.add_systems(PreUpdate, inspector::attend.after(script::load));
    }
}
