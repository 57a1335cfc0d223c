//! The inspector, served to a browser.

use godot::prelude::*;
use npc::tools::Inspector;
use npc_serve::Server;

use super::NpcRuntime;

#[godot_api(secondary)]
impl NpcRuntime {
    /// Gives the address of the page, or on an error an empty string.
    #[func]
    fn inspect(&self, title: String, port: i64, may_change: bool) -> String {
        // The old server may have the port.
        self.stop_inspecting();
        let port = u16::try_from(port).map_err(std::io::Error::other);
        match port.and_then(|port| Server::start(port, Inspector::page())) {
            Ok(server) => {
                let url = server.url().to_owned();
                self.inspector.set(Some((Inspector::new(&title).may_change(may_change), server)));
                self.attend();
                url
            }
            Err(error) => {
                self.fail(format!("cannot serve the inspector on that port: {error}").into())
            }
        }
    }

    #[func]
    fn stop_inspecting(&self) {
        self.inspector.set(None);
    }

    /// Records the last ticks, and answers the page.
    #[func]
    fn attend(&self) {
        if !self.world.try_borrow().is_ok_and(|world| world.is_some()) {
            return;
        }
        // It is out of its cell meanwhile, as a host predicate's method may call `inspect`.
        let Some((mut inspector, server)) = self.inspector.take() else { return };
        self.with(|world| {
            inspector.record(world);
            server.answer(|request| inspector.answer(world, &mut &self.scene, request));
            Ok(())
        });
        self.inspector.set(self.inspector.take().or(Some((inspector, server))));
    }
}
