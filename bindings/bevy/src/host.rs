//! The game's systems for host predicates and host actions.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId};
use npc::{Game, Term};

/// Adds host predicates and host actions to an [`App`]. A later one replaces an earlier one of the
/// same name and arity.
pub trait NpcAppExt {
    /// Has `system` answer the host predicate `name/arity`. It gets the goal, and returns one
    /// instance of it for each answer.
    ///
    /// It may return a Bevy `Result` instead. An error is logged, and counts as no answers. The
    /// system runs inside the tick, so it cannot have the [`NpcWorld`](crate::NpcWorld).
    fn add_host_predicate<M>(
        &mut self,
        name: &str,
        arity: usize,
        system: impl IntoSystem<In<Term>, Vec<Term>, M, System: ReadOnlySystem> + 'static,
    ) -> &mut Self;

    /// Has `system` start the host action `name/arity`. It gets the action, and returns the game's
    /// components for the action's entity, or the reason why the game refuses it.
    ///
    /// The entity also gets a [`HostAction`](crate::HostAction) and an [`ActionOf`](crate::ActionOf).
    fn add_host_action<B: Bundle, M>(
        &mut self,
        name: &str,
        arity: usize,
        system: impl IntoSystem<In<Term>, Result<B, String>, M, System: ReadOnlySystem> + 'static,
    ) -> &mut Self;
}

impl NpcAppExt for App {
    fn add_host_predicate<M>(
        &mut self,
        name: &str,
        arity: usize,
        system: impl IntoSystem<In<Term>, Vec<Term>, M, System: ReadOnlySystem> + 'static,
    ) -> &mut Self {
        let system = self.register_system(system);
        let mut handlers = self.world_mut().get_resource_or_init::<Handlers>();
        handlers.predicates.push(Handler::new(name, arity, system));
        self
    }

    fn add_host_action<B: Bundle, M>(
        &mut self,
        name: &str,
        arity: usize,
        system: impl IntoSystem<In<Term>, Result<B, String>, M, System: ReadOnlySystem> + 'static,
    ) -> &mut Self {
        let boxed = |bundle: B| -> Components { Box::new(|entity| _ = entity.insert(bundle)) };
        let system = self.register_system(system.map(move |started| started.map(boxed)));
        let mut handlers = self.world_mut().get_resource_or_init::<Handlers>();
        handlers.actions.push(Handler::new(name, arity, system));
        self
    }
}

/// Inserts the game's components of an action, whatever their types.
type Components = Box<dyn FnOnce(&mut EntityWorldMut<'_>) + Send>;

#[derive(Resource, Default)]
pub(crate) struct Handlers {
    predicates: Vec<Handler<Vec<Term>>>,
    actions: Vec<Handler<Result<Components, String>>>,
}

struct Handler<Out> {
    name: String,
    arity: usize,
    system: SystemId<In<Term>, Out>,
    /// Only the first failure is logged, as a predicate may be asked many times in each tick.
    has_failed: bool,
}

impl<Out> Handler<Out> {
    fn new(name: &str, arity: usize, system: SystemId<In<Term>, Out>) -> Self {
        Handler { name: name.to_owned(), arity, system, has_failed: false }
    }

    fn is(&self, name: &str, arity: usize) -> bool {
        self.arity == arity && self.name == name
    }
}

/// Runs the handler for `term` among those that `list` picks. `None` says that Bevy skipped it.
fn run<Out: 'static>(
    ecs: &mut World,
    list: fn(&mut Handlers) -> &mut Vec<Handler<Out>>,
    term: &Term,
) -> Result<Option<Out>, String> {
    let (name, arity) = (term.name().unwrap_or_default(), term.args().len());
    let mut handlers = ecs.resource_mut::<Handlers>();
    let handlers = list(&mut handlers);
    let Some(index) = handlers.iter().rposition(|handler| handler.is(name, arity)) else {
        return Err(format!("the game has no system for {name}/{arity}"));
    };
    let system = handlers[index].system;
    match ecs.run_system_with(system, term.clone()) {
        Ok(out) => Ok(Some(out)),
        Err(RegisteredSystemError::Skipped(_)) => Ok(None),
        Err(error) => {
            let reason = format!("the game's system for {name}/{arity} failed: {error}");
            let mut handlers = ecs.resource_mut::<Handlers>();
            if !std::mem::replace(&mut list(&mut handlers)[index].has_failed, true) {
                log::error!("{reason}");
            }
            Err(reason)
        }
    }
}

/// The components for an action that is to start, or the reason why it cannot.
pub(crate) fn start(ecs: &mut World, action: &Term) -> Result<Components, String> {
    let started = run(ecs, |handlers| &mut handlers.actions, action)?;
    started.unwrap_or_else(|| Err(format!("Bevy skipped the game's system for {action}")))
}

/// Logs where the scripts' declarations and the game's systems do not match.
pub(crate) fn compare(ecs: &World, world: &npc::World) {
    let (handlers, expected) = (ecs.resource::<Handlers>(), world.expectations());
    compare_kind("host_predicate", &handlers.predicates, &expected);
    compare_kind("host_action", &handlers.actions, &expected);
}

fn compare_kind<Out>(kind: &str, handlers: &[Handler<Out>], expected: &[Term]) {
    let entry = |handler: &Handler<Out>| {
        let parts = [handler.name.as_str().into(), Term::Int(handler.arity as i64)];
        Term::compound(kind, [Term::compound("/", parts)])
    };
    let provided: Vec<Term> = handlers.iter().map(entry).collect();
    for entry in expected.iter().filter(|own| own.name() == Some(kind) && !provided.contains(own)) {
        log::warn!("the game has no system for {entry}, so the script stands in; see add_{kind}");
    }
    // Not a warning, since a game with several scripts adds the systems for all of them.
    for entry in provided.iter().filter(|own| !expected.contains(own)) {
        log::info!("the scripts do not declare {entry}, so the game's system for it is not used");
    }
}

/// The ECS as the library sees it. Actions start and stop after the tick, in `actions::follow`.
pub(crate) struct EcsGame<'a>(pub &'a mut World);

impl Game for EcsGame<'_> {
    fn provides(&self, name: &str, arity: usize) -> bool {
        let Handlers { predicates, actions } = self.0.resource();
        predicates.iter().any(|handler| handler.is(name, arity))
            || actions.iter().any(|handler| handler.is(name, arity))
    }

    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        run(self.0, |handlers| &mut handlers.predicates, goal).ok().flatten().unwrap_or_default()
    }
}
