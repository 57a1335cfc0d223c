//! The inspector, served to a browser.

use std::io;

use bevy_ecs::prelude::*;
use bevy_platform::cell::SyncCell;
use npc::tools::Inspector;
use npc_serve::Server;

use crate::world::NpcWorld;

/// While this resource is there, a browser on the same machine can look inside the world. It needs
/// the feature `inspector`.
#[derive(Resource)]
pub struct NpcInspector {
    url: String,
    parts: SyncCell<(Inspector, Server)>,
}

impl NpcInspector {
    /// Serves the inspector's page on this port of 127.0.0.1, or with 0 on a free one.
    pub fn serve(inspector: Inspector, port: u16) -> io::Result<Self> {
        let server = Server::start(port, Inspector::page())?;
        Ok(NpcInspector { url: server.url().to_owned(), parts: SyncCell::new((inspector, server)) })
    }

    /// The address to open.
    pub fn url(&self) -> &str {
        &self.url
    }
}

/// It runs on every frame, so that the page works while the NPCs are paused.
pub(crate) fn attend(ecs: &mut World) {
    ecs.try_resource_scope(|ecs, mut own: Mut<NpcInspector>| {
        let (inspector, server) = own.parts.get();
        NpcWorld::with_game(ecs, |world, game| {
            inspector.record(world);
            server.answer(|request| inspector.answer(world, game, request));
        })
    });
}
