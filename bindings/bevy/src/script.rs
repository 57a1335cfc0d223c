//! From a script and all that it includes to a world, at the start and after each edit.
//!
//! The library asks for a file and wants it at once, while Bevy reads in the background. So a
//! pass goes over the files that have been read, and notes which others it was asked for. Those are
//! read, and another pass follows. Directives run only once a check has missed no file.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use npc::{Builder, Diagnostic, Diagnostics};

use crate::file::{Contents, NpcFile, WatchedFile};
use crate::{NpcWorld, host, roster, tick};

/// The script to run. Inserting this resource ends any earlier world, and starts to load a new one.
///
/// When the script has loaded there is an [`NpcWorld`]. If Bevy watches for changes, an edit to the
/// script, or to any file that it includes, is reloaded into that world.
#[derive(Resource)]
pub struct NpcScript {
    path: String,
    configure: Arc<Configure>,
    files: BTreeMap<String, WatchedFile>,
    pass: Option<Task<Pass>>,
    needs_pass: bool,
    has_begun: bool,
}

type Configure = dyn Fn(Builder<'_>) -> Builder<'_> + Send + Sync;
type Built = Result<npc::World, Diagnostics>;

/// How loading or reloading the [`NpcScript`] went. Its diagnostics are logged too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum NpcLoad {
    /// There is a new [`NpcWorld`], which has yet to tick.
    #[non_exhaustive]
    Loaded { warnings: Vec<Diagnostic> },
    /// The running world has taken an edit. There is a note for each thing that it could not keep.
    #[non_exhaustive]
    Reloaded { warnings: Vec<Diagnostic>, notes: Vec<Diagnostic> },
    /// The scripts have errors. A world that was running goes on as it was.
    #[non_exhaustive]
    Failed { errors: Diagnostics },
}

impl NpcScript {
    /// The script at this asset path, such as `"guards.npc"` or `"mods://inn/main.npc"`.
    pub fn new(path: impl Into<String>) -> Self {
        NpcScript {
            path: path.into(),
            configure: Arc::new(|builder| builder),
            files: BTreeMap::new(),
            pass: None,
            needs_pass: true,
            has_begun: false,
        }
    }

    /// Sets the seed, the limits or anything else of a [`Builder`] but its loader. `Builder::file`
    /// adds another script by its asset path. `configure` is called several times for each load.
    #[must_use]
    pub fn with(
        mut self,
        configure: impl Fn(Builder<'_>) -> Builder<'_> + Send + Sync + 'static,
    ) -> Self {
        let earlier = self.configure;
        self.configure = Arc::new(move |builder| configure(earlier(builder)));
        self
    }

    /// Does what can be done without waiting, and gives the result of a load that has ended.
    fn advance(&mut self, assets: &Assets<NpcFile>, server: &AssetServer) -> Option<Built> {
        if let Some(pass) = &mut self.pass {
            let Pass { asked, built } = check_ready(pass)?;
            self.pass = None;
            if built.is_some() {
                // A broken script may stop short of files that it will want again once mended.
                if matches!(built, Some(Ok(_))) {
                    self.files.retain(|path, _| asked.contains(path));
                }
                return built;
            }
            for path in asked {
                self.files.entry(path).or_insert_with_key(|path| WatchedFile::open(path, server));
            }
            self.needs_pass = true;
        }
        for file in self.files.values_mut() {
            self.needs_pass |= file.refresh(assets, server);
        }
        if self.needs_pass {
            let read = |(path, file): (&String, &WatchedFile)| {
                file.contents.clone().map(|contents| (path.clone(), contents))
            };
            let files = self.files.iter().map(read).collect::<Option<_>>()?;
            let (path, configure) = (self.path.clone(), self.configure.clone());
            let pass = async move { Pass::over(&files, &path, &*configure) };
            self.pass = Some(AsyncComputeTaskPool::get().spawn(pass));
            self.needs_pass = false;
        }
        None
    }
}

struct Pass {
    asked: BTreeSet<String>,
    /// `None` if some of the files that were asked for have yet to be read.
    built: Option<Built>,
}

impl Pass {
    fn over(files: &BTreeMap<String, Contents>, path: &str, configure: &Configure) -> Pass {
        let mut asked = BTreeSet::new();
        let is_complete = |asked: &BTreeSet<_>| asked.iter().all(|path| files.contains_key(path));
        let builder = || configure(npc::World::builder().file(path));
        builder().loader(loader(files, &mut asked)).check();
        // A directive can decide an `:- if`, so building may still ask for more than checking did.
        let built =
            is_complete(&asked).then(|| builder().loader(loader(files, &mut asked)).build());
        Pass { built: built.filter(|_| is_complete(&asked)), asked }
    }
}

fn loader(
    files: &BTreeMap<String, Contents>,
    asked: &mut BTreeSet<String>,
) -> impl FnMut(&str) -> io::Result<Vec<u8>> {
    |path| {
        asked.insert(path.to_owned());
        match files.get(path) {
            Some(Ok(bytes)) => Ok(bytes.to_vec()),
            Some(Err((kind, reason))) => Err(io::Error::new(*kind, reason.as_str())),
            // After an error the library would try other extensions, and Bevy would log each miss.
            None => Ok(Vec::new()),
        }
    }
}

pub(crate) fn load(ecs: &mut World) {
    if !ecs.resource::<NpcScript>().has_begun {
        ecs.resource_mut::<NpcScript>().has_begun = true;
        ecs.remove_resource::<NpcWorld>();
        tick::clear(ecs);
    }
    let built = ecs.try_resource_scope(|ecs, mut script: Mut<NpcScript>| {
        script.bypass_change_detection().advance(ecs.resource(), ecs.resource())
    });
    let Some(built) = built.flatten() else { return };
    let load = built.and_then(|world| install(ecs, world)).unwrap_or_else(|errors| {
        errors.iter().for_each(tick::log_diagnostic);
        NpcLoad::Failed { errors }
    });
    ecs.write_message(load);
}

fn install(ecs: &mut World, built: npc::World) -> Result<NpcLoad, Diagnostics> {
    let warnings = built.warnings().to_vec();
    warnings.iter().for_each(tick::log_diagnostic);
    host::compare(ecs, &built);
    let Some(mut running) = ecs.get_resource_mut::<NpcWorld>() else {
        ecs.insert_resource(NpcWorld::from(built));
        roster::lead(ecs, true);
        return Ok(NpcLoad::Loaded { warnings });
    };
    let notes = running.get().reload(built)?;
    notes.iter().for_each(tick::log_diagnostic);
    Ok(NpcLoad::Reloaded { warnings, notes })
}
