//! From sources and settings to a loaded world.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::World;
use super::save::Extension;
use crate::agent::{Detail, Event, Scheduler, Session};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::Limits;
use crate::program::{Input, Mode, Outcome, Outline, Program};
use crate::solver::Machine;
use crate::words::Language;

/// The sources and settings of a world that is yet to be loaded. [`World::builder`] makes one.
///
/// ```
/// let world = npc::World::builder()
///     .source("town/main.npc", ":- include('people.npc').")
///     .loader(|path| match path {
///         "town/people.npc" => Ok("npc baker.".into()),
///         _ => Err(std::io::ErrorKind::NotFound.into()),
///     })
///     .seed(7)
///     .build()?;
/// assert_eq!(world.npcs(), ["baker".into()]);
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Default)]
#[must_use = "a builder does nothing until `build` or `check` is called"]
pub struct Builder<'a> {
    scripts: Scripts<'a>,
    output: Option<Box<Printer<'a>>>,
    seed: u64,
    language: Option<Language>,
    limits: Limits,
    detail: Detail,
    interrupt: Option<Arc<AtomicBool>>,
    is_plain: bool,
    is_quick: bool,
    is_strict: bool,
}

#[derive(Default)]
struct Scripts<'a> {
    inputs: Vec<Input>,
    loader: Option<Box<Loader<'a>>>,
}

type Loader<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;
type Printer<'a> = dyn FnMut(&str) + 'a;

impl<'a> Builder<'a> {
    /// Adds a script. `name` is what diagnostics call it, and what its includes are relative to.
    /// Scripts load in the order in which they are added.
    pub fn source(mut self, name: &str, text: impl Into<Vec<u8>>) -> Self {
        self.scripts.inputs.push(Input::Text { name: name.to_owned(), bytes: text.into() });
        self
    }

    /// Adds the script that the loader gives for `path`.
    pub fn file(mut self, path: &str) -> Self {
        self.scripts.inputs.push(Input::File(path.to_owned()));
        self
    }

    /// Sets the function that reads files, such as `|path| std::fs::read(path)`. Without one,
    /// scripts can use the standard library and nothing else.
    ///
    /// The path of an include is already joined to the folder of the file that names it. A script
    /// can name any path, so a loader for a stranger's scripts must check it.
    pub fn loader(mut self, loader: impl FnMut(&str) -> io::Result<Vec<u8>> + 'a) -> Self {
        self.scripts.loader = Some(Box::new(loader));
        self
    }

    /// Sends what directives print to `output`, also if the load fails. Otherwise it becomes the
    /// world's first events.
    pub fn output(mut self, output: impl FnMut(&str) + 'a) -> Self {
        self.output = Some(Box::new(output));
        self
    }

    /// Sets the seed of the world's random numbers, which is otherwise 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// As [`World::set_language`], in time for what directives print.
    pub fn language(mut self, language: Option<Language>) -> Self {
        self.language = language;
        self
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sets which events are reported, which is otherwise [`Detail::Actions`].
    pub fn detail(mut self, detail: Detail) -> Self {
        self.detail = detail;
        self
    }

    /// While `flag` is true, whatever the world is doing stops with the error `interrupted`.
    /// Another thread or a signal handler sets it, and the host clears it.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = Some(flag);
        self
    }

    /// With true, every search may give a good plan without proving it the cheapest, as if the
    /// scripts said `:- planning(quick).`
    pub fn quick(mut self, quick: bool) -> Self {
        self.is_quick = quick;
        self
    }

    /// With true, the world refuses what the scripts do not know: a fact of a predicate that they
    /// never name or that is a host predicate, an event that no reaction could match, and an event
    /// for an NPC that does not exist. The call returns an error and changes nothing. An answer of the
    /// game's that is not of the predicate that was asked is an error too, in the turn that asked. A
    /// reload or a restore keeps the setting.
    ///
    /// ```
    /// let mut world = npc::World::builder().source("a.npc", "hungry(ann).").strict(true).build()?;
    /// let error = world.add(&npc::Term::compound("hungy", ["bob".into()])).unwrap_err();
    /// assert_eq!(error.help_text(), Some("did you mean hungry/1?"));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn strict(mut self, strict: bool) -> Self {
        self.is_strict = strict;
        self
    }

    /// With false, the solver proves every condition, the planner takes no short cuts and every NPC
    /// looks again on every tick. Plans cost the same and all is slower, so this is for testing.
    pub fn optimise(mut self, optimise: bool) -> Self {
        self.is_plain = !optimise;
        self
    }

    /// Loads the scripts, runs their directives and makes their NPCs. If there is any error, the
    /// result is every error and warning.
    pub fn build(self) -> Result<World, Diagnostics> {
        self.build_in(Mode::Run)
    }

    /// As [`Builder::build`], with all that there is to translate in the scripts.
    #[cfg(feature = "tools")]
    pub(crate) fn survey(self) -> Result<(World, Vec<crate::program::Phrase>), Diagnostics> {
        let mut world = self.build_in(Mode::Survey)?;
        let phrases = world.program.phrases(&mut world.machine);
        Ok((world, phrases))
    }

    fn build_in(self, mode: Mode) -> Result<World, Diagnostics> {
        let mut world = self.empty_world();
        let mut diagnostics = world.load(self.scripts, mode);
        world.begin(&mut diagnostics, |session, machine| session.start(machine));
        if let Some(mut output) = self.output {
            let mut events = world.take_events();
            events.iter().filter_map(Event::output).for_each(&mut output);
            events.retain(|event| event.output().is_none());
            world.held_events = events;
        }
        world.warnings = warnings_only(diagnostics)?;
        world.loaded = Some(world.machine.clone().into());
        Ok(world)
    }

    /// Reads and checks the scripts, broken or not, and runs none of their goals.
    pub fn check(self) -> Outline {
        let mut world = self.empty_world();
        let diagnostics = world.load(self.scripts, Mode::Check);
        world.program.outline(diagnostics)
    }

    fn empty_world(&self) -> World {
        let mut machine = Box::new(Machine::new(self.limits.clone(), self.seed));
        machine.interrupt = self.interrupt.clone();
        machine.language = self.language.clone();
        let mut scheduler = Scheduler::new(&mut machine);
        scheduler.set_detail(self.detail);
        scheduler.is_strict = self.is_strict;
        scheduler.set_selective_waking(!self.is_plain);
        machine.use_operations(!self.is_plain);
        scheduler.planner_mut().optimise = !self.is_plain;
        scheduler.planner_mut().is_quick = self.is_quick;
        World {
            machine,
            loaded: None,
            extensions: Vec::new(),
            program: Program::default(),
            scheduler,
            held_events: Vec::new(),
            warnings: Vec::new(),
            halted: None,
        }
    }
}

impl World {
    /// Loads the sources of `more` into the running world, after those that it has, and returns
    /// their warnings. Of its settings only the loader is used. An error in the text or in a
    /// directive changes nothing. One in making an NPC or in `initialization` comes after the rest
    /// has been loaded.
    ///
    /// A reload or a restore edits the facts that this loads if the new scripts have a source of
    /// the same name as the first of `more`. Otherwise it keeps them, as if play had added them.
    ///
    /// ```
    /// use npc::World;
    ///
    /// let mut world = World::from_source("main.npc", "awake(jim).")?;
    /// world.extend(World::builder().source("typed", "npc Who when awake(Who)."))?;
    /// assert_eq!(world.npcs(), ["jim".into()]);
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn extend(&mut self, more: Builder<'_>) -> Result<Vec<Diagnostic>, Diagnostics> {
        self.load_more(more, false)
    }

    /// As [`World::extend`]. With `is_play` its facts count as play's, which no edit changes.
    pub(crate) fn load_more(
        &mut self,
        more: Builder<'_>,
        is_play: bool,
    ) -> Result<Vec<Diagnostic>, Diagnostics> {
        self.held_events = self.take_events();
        let before = (self.machine.clone(), self.program.clone());
        let mut diagnostics = self.load(more.scripts, Mode::Run);
        if diagnostics.iter().any(Diagnostic::is_error) {
            (self.machine, self.program) = before;
        } else {
            self.begin(&mut diagnostics, |session, machine| session.extend(machine));
            // One that came with a save gives way to the file that has now been loaded again.
            self.extensions.retain(|own| own.is_in(&before.1) || !own.is_in(&self.program));
            if !is_play {
                let first = before.1.sources.count();
                let extension = Extension::between(&before.0, &self.machine, &self.program, first);
                self.extensions.extend(extension);
            }
        }
        warnings_only(diagnostics)
    }

    fn load(&mut self, scripts: Scripts<'_>, mode: Mode) -> Vec<Diagnostic> {
        let refuse = |_: &str| Err(io::Error::other("the host has set no loader for files"));
        let mut loader = scripts.loader.unwrap_or_else(|| Box::new(refuse));
        let context = &mut self.scheduler.loading();
        self.program.load(&mut self.machine, context, scripts.inputs, &mut *loader, mode)
    }

    /// What follows a load that went well: `start` makes the NPCs, and then the goals of
    /// `initialization` directives run.
    fn begin(
        &mut self,
        diagnostics: &mut Vec<Diagnostic>,
        start: impl FnOnce(&mut Session<'_>, &mut Machine) -> Vec<Diagnostic>,
    ) {
        let (goals, mut halted) = (self.program.take_initializations(), self.program.halted.take());
        if !diagnostics.iter().any(Diagnostic::is_error) {
            self.program.compile_routines(&mut self.machine);
            self.set_strict(self.scheduler.is_strict);
        }
        let (machine, mut session) =
            (&mut *self.machine, self.scheduler.without_game(&self.program));
        let goes_on = |halted: Option<i32>, diagnostics: &[Diagnostic]| {
            halted.is_none() && !diagnostics.iter().any(Diagnostic::is_error)
        };
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend(start(&mut session, machine));
        }
        for goal in &goals {
            if !goes_on(halted, diagnostics) {
                break;
            }
            match self.program.run_directive(machine, &mut session, goal) {
                Outcome::Done => {}
                Outcome::Reported(diagnostic) => diagnostics.push(diagnostic),
                Outcome::Halted(status) => halted = Some(status),
            }
        }
        if !goals.is_empty() && goes_on(halted, diagnostics) {
            session.first_looks(machine);
        }
        self.halted = halted.or(self.halted);
    }
}

fn warnings_only(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Diagnostics> {
    if diagnostics.iter().any(Diagnostic::is_error) {
        Err(diagnostics.into())
    } else {
        Ok(diagnostics)
    }
}
