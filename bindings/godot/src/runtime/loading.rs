//! Loading, reloading, saving and restoring.

use godot::prelude::*;
use npc::{Detail, Diagnostic, Language, Limits, World};

use super::{NpcRuntime, Outcome};
use crate::files::Files;
use crate::game::{self, Scene};
use crate::output::Problem;

/// What stays the same for the life of a world.
pub struct Settings {
    seed: u64,
    is_strict: bool,
    limits: Limits,
}

#[godot_api(secondary)]
impl NpcRuntime {
    #[func]
    fn create(answer: Callable, seed: i64, is_strict: bool, limits: AnyDictionary) -> Gd<Self> {
        let (methods, mail, complaints) = Default::default();
        let scene = Scene { answer, methods, mail, complaints };
        let mut settings = Settings { seed: seed as u64, is_strict, limits: Limits::default() };
        for (name, value) in limits.iter_shared() {
            if let Err(message) = set_limit(&mut settings.limits, &name.to_string(), &value) {
                scene.report(&Problem::error("bad-value", message));
            }
        }
        let (world, postponed, now, files, inspector) = Default::default();
        Gd::from_object(NpcRuntime { world, postponed, now, scene, settings, files, inspector })
    }

    /// Starts the world, or takes the scripts as an edit if it has started.
    #[func]
    fn load(&self, paths: PackedStringArray, language: String) -> bool {
        let Some(mut slot) = self.slot() else { return false };
        self.scene.complaints.take();
        let paths: Vec<String> = paths.as_slice().iter().map(GString::to_string).collect();
        let mut files = Files::default();
        let language = self.read_language(&mut files, &language);
        let builder = World::builder()
            .seed(self.settings.seed)
            .strict(self.settings.is_strict)
            .limits(self.settings.limits.clone())
            .language(language.unwrap_or_else(|failure| self.fail(failure)))
            .loader(|path| files.include(&paths, path));
        let built = paths.iter().fold(builder, |builder, path| builder.file(path)).build();
        self.files.replace(files);
        let built = match built {
            Ok(built) => built,
            Err(errors) => return self.fail(errors.into()),
        };
        self.report_all(built.warnings());
        let edited = if slot.is_some() { Some(built) } else { slot.replace(built) };
        drop(slot);
        self.with(|world| {
            if let Some(edited) = edited {
                self.report_all(&world.reload(edited)?);
            }
            Ok(true)
        })
    }

    #[func]
    fn edits(&self) -> i64 {
        self.files.borrow().edits()
    }

    #[func]
    fn set_language(&self, path: String) {
        let language = self.read_language(&mut self.files.borrow_mut(), &path);
        let language = match language {
            Ok(language) => language,
            Err(failure) => return self.fail(failure),
        };
        self.alter(
            || Ok(language),
            |world, language| {
                world.set_language(language);
                Ok(())
            },
        );
    }

    #[func]
    fn set_detail(&self, level: i64) {
        let levels = [Detail::Output, Detail::Actions, Detail::Narration, Detail::Trace];
        let detail = usize::try_from(level).ok().and_then(|level| levels.get(level).copied());
        self.alter(
            || detail.ok_or_else(|| format!("{level} is not an NpcWorld.Detail")),
            |world, detail| {
                world.set_detail(detail);
                Ok(())
            },
        );
    }

    #[func]
    fn save(&self) -> String {
        self.with(|world| Ok(world.save()?))
    }

    #[func]
    fn restore(&self, save: String) -> bool {
        self.with(|world| {
            let notes = world.restore(&save)?;
            // The rest of the mail is about a run that is over.
            let is_problem = |letter: &VarDictionary| letter.contains_key("severity");
            self.scene.mail.borrow_mut().retain(is_problem);
            self.report_all(&notes);
            for (ticket, _, action) in world.tickets() {
                self.scene.post(game::start(ticket, &action, true));
            }
            Ok(true)
        })
    }
}

impl NpcRuntime {
    fn report_all(&self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.scene.report(&diagnostic.into()));
    }

    fn read_language(&self, files: &mut Files, path: &str) -> Outcome<Option<Language>> {
        if path.is_empty() {
            return Ok(None);
        }
        let bytes = files.read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        let language = Language::parse(path, &bytes)?;
        self.report_all(language.warnings());
        Ok(Some(language))
    }
}

fn set_limit(limits: &mut Limits, name: &str, value: &Variant) -> Result<(), String> {
    let limit = limits.get_mut(name).ok_or_else(|| format!("there is no limit called {name}"))?;
    let number = value.try_to::<i64>().ok().and_then(|number| u64::try_from(number).ok());
    *limit = number.ok_or_else(|| format!("the limit {name} must be an int, 0 or more"))?;
    Ok(())
}
