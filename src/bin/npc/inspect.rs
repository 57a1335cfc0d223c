//! `npc run --inspect`: the inspector, served to a browser.

use std::time::Duration;

use npc::World;
use npc::tools::Inspector;
use npc_serve::Server;

use crate::failure::{Failure, cause};

pub struct Served {
    inspector: Inspector,
    pub server: Server,
}

impl Served {
    pub fn start(mut inspector: Inspector, port: u16, world: &mut World) -> Result<Self, Failure> {
        let server = Server::start(port, Inspector::page()).map_err(|error| {
            let message = format!("cannot serve the inspector on port {port}: {}", cause(&error));
            Failure::new("cannot-serve", message, "write --inspect alone, and it takes a free port")
        })?;
        inspector.record(world);
        Ok(Served { inspector, server })
    }

    /// Records the last tick, and answers the page for this long.
    pub fn attend(&mut self, world: &mut World, time: Duration) {
        self.inspector.record(world);
        self.server.answer_for(time, |request| self.inspector.answer(world, &mut (), request));
    }
}
