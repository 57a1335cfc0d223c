//! The world behind an NpcWorld node. npc_world.gd documents the calls.

mod calls;
mod inspecting;
mod loading;

use std::cell::{Cell, RefCell, RefMut};

use godot::prelude::*;
use npc::{Severity, Ticket, World};

use crate::events;
use crate::files::Files;
use crate::game::Scene;
use crate::output::{Failure, Problem};
use crate::term::NpcTerm;

type Outcome<T> = Result<T, Failure>;
type Change = Box<dyn FnOnce(&mut World) -> Outcome<()>>;

/// A game whose scripts stay broken must not fill the memory with changes that wait for them.
const MOST_POSTPONED: usize = 100_000;

/// No method takes `&mut self`, because gdext panics if such a method is re-entered.
#[derive(GodotClass)]
#[class(no_init)]
pub struct NpcRuntime {
    /// There is none until the scripts have loaded. Reach it through [`NpcRuntime::with`].
    world: RefCell<Option<World>>,
    /// What the game has changed while the world was busy or not loaded.
    postponed: RefCell<Vec<Change>>,
    now: Cell<i64>,
    scene: Scene,
    settings: loading::Settings,
    files: RefCell<Files>,
    inspector: Cell<Option<(npc::tools::Inspector, npc_serve::Server)>>,
}

impl NpcRuntime {
    /// Lends the world to `request`. A failure is reported, and gives the default.
    fn with<T: Default>(&self, request: impl FnOnce(&mut World) -> Outcome<T>) -> T {
        let Some(mut slot) = self.slot() else { return T::default() };
        let Some(world) = slot.as_mut() else {
            let message = "the world cannot answer, as its scripts have not loaded";
            self.scene.report_once(&Problem::error("not-loaded", message.into()));
            return T::default();
        };
        let result = request(world).unwrap_or_else(|failure| self.fail(failure));
        for change in self.postponed.take() {
            change(world).unwrap_or_else(|failure| self.fail(failure));
        }
        self.now.set(world.now());
        result
    }

    fn slot(&self) -> Option<RefMut<'_, Option<World>>> {
        let slot = self.world.try_borrow_mut().ok();
        if slot.is_none() {
            let message = "a host predicate's method cannot ask the world anything, \
                           as the world is waiting for its answer";
            self.scene.report_once(&Problem::error("world-busy", message.into()));
        }
        slot
    }

    /// Makes a change now, or as soon as the world is loaded and free. The arguments are converted
    /// at once, as an array may be changed or a node freed in the meantime.
    fn alter<A: 'static>(
        &self,
        arguments: impl FnOnce() -> Result<A, String>,
        change: impl FnOnce(&mut World, A) -> Outcome<()> + 'static,
    ) -> bool {
        let arguments = match arguments() {
            Ok(arguments) => arguments,
            Err(reason) => return self.fail(reason.into()),
        };
        let is_free = self.world.try_borrow().is_ok_and(|world| world.is_some());
        if is_free || self.postponed.borrow().len() >= MOST_POSTPONED {
            return self.with(|world| change(world, arguments).map(|()| true));
        }
        self.postponed.borrow_mut().push(Box::new(|world| change(world, arguments)));
        true
    }

    fn fail<T: Default>(&self, failure: Failure) -> T {
        failure.0.iter().for_each(|problem| self.scene.report(problem));
        T::default()
    }
}

#[godot_api]
impl NpcRuntime {
    #[func]
    fn tick(&self, budget: i64) -> i64 {
        let mut happened = Vec::new();
        let work = self.with(|world| {
            self.now.set(world.now() + 1);
            let budget = u64::try_from(budget).ok().filter(|&budget| budget > 0);
            Ok(world.tick_into(&mut &self.scene, budget, &mut happened))
        });
        // Events go first, so that the game hears of an action before its method runs.
        let later = self.scene.mail.take();
        happened.iter().filter_map(events::event).for_each(|event| self.scene.post(event));
        self.scene.mail.borrow_mut().extend(later);
        work as i64
    }

    #[func]
    fn now(&self) -> i64 {
        self.now.get()
    }

    #[func]
    fn mail_count(&self) -> i64 {
        self.scene.mail.borrow().len() as i64
    }

    /// The oldest event, problem, start or cancellation, or else an empty dictionary.
    #[func]
    fn take_mail(&self) -> VarDictionary {
        self.scene.mail.borrow_mut().pop_front().unwrap_or_default()
    }

    #[func]
    fn provide(&self, method: String) {
        self.scene.methods.borrow_mut().insert(method);
    }

    #[func]
    fn succeed(&self, ticket: i64, action: Gd<NpcTerm>, row: AnyArray) {
        let ending = action.bind().term.clone().and_then(|term| self.scene.filled(&term, &row));
        self.finish(ticket, ending);
    }

    #[func]
    fn refuse(&self, ticket: i64, reason: String) {
        self.finish(ticket, Err(reason));
    }

    fn finish(&self, ticket: i64, ending: Result<npc::Term, String>) {
        self.alter(
            || Ok(ending),
            move |world, ending| {
                world.finish_with(Ticket(ticket as u64), ending);
                Ok(())
            },
        );
    }

    /// Reports a problem that the GDScript half has found, once.
    #[func]
    fn complain(&self, is_error: bool, code: String, message: String, file: String, line: u32) {
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        self.scene.report_once(&Problem { severity, file, line, ..Problem::error(&code, message) });
    }
}
