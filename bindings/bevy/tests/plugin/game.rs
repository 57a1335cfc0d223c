//! A small game for the tests to play.

use std::cell::RefCell;
use std::path::Path;
use std::sync::mpsc;

use bevy_app::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;

/// Each NPC walks to the gate and then to the tower. An `alarm` interrupts it.
pub const WALKS: &str = "
    :- host_action(walk_to/2).
    action walk_to(Who, Place) causes at(Who, Place).
    goal round for Who when not(at(Who, tower))
        steps do(walk_to(Who, gate)), do(walk_to(Who, tower)).
    reaction freeze on alarm priority 5 steps print(frozen), sleep(3).
";

#[derive(Component)]
pub struct WalkTo(pub Term);

pub struct Game {
    pub app: App,
    pub folder: Dir,
    announce: Box<dyn Fn(AssetSourceEvent)>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Game {
    /// A game with these files and no script yet.
    pub fn with_files(files: &[(&str, &str)]) -> Game {
        _ = log::set_logger(&Log);
        log::set_max_level(log::LevelFilter::Info);
        let (folder, (give, take)) = (Dir::default(), mpsc::channel());
        files.iter().for_each(|(path, text)| folder.insert_asset_text(Path::new(path), text));
        let source = || {
            let reader = MemoryAssetReader { root: folder.clone() };
            AssetSourceBuilder::new(move || Box::new(reader.clone()))
        };
        let watched = source().with_watcher(move |sender| {
            give.send(sender).unwrap();
            Some(Box::new(Watcher))
        });
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, watched)
            .register_asset_source("mods", source())
            .add_plugins((TaskPoolPlugin::default(), assets, NpcPlugin));
        let sender = take.recv().unwrap();
        Game { app, folder, announce: Box::new(move |event| sender.try_send(event).unwrap()) }
    }

    /// A game that is yet to load `script`, and that carries out `walk_to/2`.
    pub fn new(script: &str) -> Game {
        let mut game = Game::with_files(&[("main.npc", script)]);
        let start = |In(action): In<Term>| Ok::<_, String>(WalkTo(action.args()[1].clone()));
        game.app.add_host_action("walk_to", 2, start).insert_resource(NpcScript::new("main.npc"));
        game
    }

    pub fn loaded(script: &str) -> Game {
        let mut game = Game::new(script);
        game.load();
        game
    }

    /// A game whose entity `ash` has begun to walk to the gate.
    pub fn walking() -> (Game, Entity) {
        let mut game = Game::loaded(WALKS);
        let ash = game.spawn("ash");
        game.tick();
        assert_eq!(game.running(), ["walk_to(ash,gate)"]);
        (game, ash)
    }

    pub fn ecs(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn world(&mut self) -> &mut npc::World {
        self.ecs().resource_mut::<NpcWorld>().into_inner().get()
    }

    pub fn holds(&mut self, goal: &str) -> bool {
        let goal = self.world().parse(goal).unwrap();
        self.world().holds(&goal).unwrap()
    }

    pub fn spawn(&mut self, name: &str) -> Entity {
        self.ecs().spawn(Npc::new(name)).id()
    }

    pub fn entity(&mut self, name: &str) -> Option<Entity> {
        self.ecs().resource::<NpcEntities>().get(&name.into())
    }

    pub fn exists(&mut self, entity: Entity) -> bool {
        self.ecs().get_entity(entity).is_ok()
    }

    pub fn npcs(&mut self) -> String {
        Term::list(self.world().npcs()).to_string()
    }

    pub fn write(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        let is_new = self.folder.get_asset(Path::new(path)).is_none();
        self.folder.insert_asset(Path::new(path), bytes.into());
        let event =
            if is_new { AssetSourceEvent::AddedAsset } else { AssetSourceEvent::ModifiedAsset };
        (self.announce)(event(path.into()));
    }

    /// Runs frames until a load ends, if one does. The app has no clock, so they do not tick.
    pub fn next_load(&mut self) -> Option<NpcLoad> {
        (0..200).find_map(|_| {
            self.app.update();
            self.ecs().resource_mut::<Messages<NpcLoad>>().drain().next()
        })
    }

    #[track_caller]
    pub fn load(&mut self) {
        let load = self.next_load();
        assert!(matches!(load, Some(NpcLoad::Loaded { .. })), "{load:?}");
    }

    #[track_caller]
    pub fn edit(&mut self, path: &str, text: &str) -> Vec<npc::Diagnostic> {
        self.write(path, text);
        match self.next_load() {
            Some(NpcLoad::Reloaded { notes, .. }) => notes,
            other => panic!("{other:?}"),
        }
    }

    #[track_caller]
    pub fn errors(&mut self) -> String {
        match self.next_load() {
            Some(NpcLoad::Failed { errors, .. }) => errors.to_string(),
            other => panic!("{other:?}"),
        }
    }

    pub fn tick(&mut self) -> Vec<NpcEvent> {
        self.ecs().run_schedule(FixedUpdate);
        self.ecs().resource_mut::<Messages<NpcEvent>>().drain().collect()
    }

    pub fn said(&mut self) -> String {
        self.tick().iter().filter_map(|event| event.output()).collect()
    }

    /// Why an action fails in the next tick.
    #[track_caller]
    pub fn failure(&mut self) -> String {
        let reason = |event: &NpcEvent| match &event.kind {
            EventKind::ActionFailed { reason, .. } => Some(reason.to_string()),
            _ => None,
        };
        self.tick().iter().find_map(reason).expect("no action failed")
    }

    /// The actions that have entities, oldest first.
    pub fn running(&mut self) -> Vec<String> {
        let mut query = self.ecs().query::<&HostAction>();
        let mut actions: Vec<_> = query.iter(self.ecs()).collect();
        actions.sort_by_key(|action| action.ticket());
        actions.iter().map(|action| action.term().to_string()).collect()
    }

    /// The only running action.
    #[track_caller]
    pub fn action(&mut self) -> (Entity, &HostAction) {
        self.ecs().query::<(Entity, &HostAction)>().single(self.app.world()).unwrap()
    }

    pub fn finish(&mut self, success: bool) {
        self.action().1.finish(success).apply(self.ecs());
    }
}

struct Log;

thread_local! {
    static LOGGED: RefCell<Vec<String>> = RefCell::default();
}

/// What the plugin has logged in this test since the last call, where it contains `text`.
pub fn logged(text: &str) -> Vec<String> {
    LOGGED.take().into_iter().filter(|line| line.contains(text)).collect()
}

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOGGED.with_borrow_mut(|lines| lines.push(format!("{} {}", record.level(), record.args())));
    }

    fn flush(&self) {}
}
