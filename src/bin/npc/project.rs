//! The scripts named on the command line: making worlds of them, and noticing edits.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use npc::tools::Host;
use npc::{Builder, Detail, Diagnostic, Diagnostics, Language, Limits, World};

use crate::arguments::{Loading, Running};
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{self, Allowed, Stamp};
use crate::interrupt::Interrupt;

/// How long files must stay unchanged before they count as saved.
const SETTLING: Duration = Duration::from_millis(40);

pub struct Project {
    pub limits: Limits,
    pub seed: u64,
    pub detail: Detail,
    pub is_quick: bool,
    pub interrupt: Interrupt,
    allowed: Allowed,
    scripts: Vec<Script>,
    /// The translation, and its file.
    language: Option<(PathBuf, Language)>,
    /// Every file that the last load read or missed.
    watched: Vec<Stamp>,
}

struct Script {
    path: PathBuf,
    /// Kept, because a pipe can be read only once.
    bytes: Vec<u8>,
}

impl Project {
    /// Reads the scripts. `limits` holds the command's defaults.
    pub fn open(paths: &[PathBuf], loading: &Loading, limits: Limits) -> Result<Project, Failure> {
        let mut project = Project {
            limits: loading.limits.over(limits),
            seed: 0,
            detail: Detail::Output,
            is_quick: false,
            interrupt: Interrupt::default(),
            allowed: Allowed::default(),
            scripts: Vec::new(),
            language: None,
            watched: Vec::new(),
        };
        loading.allow_dir.iter().try_for_each(|folder| project.allowed.add_folder(folder))?;
        paths.iter().try_for_each(|path| project.add(path))?;
        Ok(project)
    }

    pub fn running(mut self, options: &Running) -> Result<Project, Failure> {
        self.seed = options.seed;
        self.detail = if options.trace { Detail::Trace } else { Detail::Output };
        options.language.iter().try_for_each(|path| {
            self.watched.push(Stamp::of(path));
            self.translate(path)
        })?;
        Ok(self)
    }

    /// Reads a translation, for the next load.
    pub fn translate(&mut self, path: &Path) -> Result<(), Failure> {
        let bytes = files::read(path, self.limits.source_bytes)?;
        if bytes.len() as u64 > self.limits.source_bytes {
            let message = format!("{} is longer than the limit on sources", path.display());
            return Err(Failure::new("bad-language", message, "raise it with --max-source"));
        }
        self.language = Some((path.to_owned(), Language::parse(&path.to_string_lossy(), &bytes)?));
        Ok(())
    }

    pub fn language(&self) -> Option<Language> {
        self.language.as_ref().map(|(_, language)| language.clone())
    }

    /// Reads the scripts that one argument names, for the next load.
    fn add(&mut self, argument: &Path) -> Result<(), Failure> {
        let add = |path: &PathBuf| match path.is_dir() {
            true => self.add_folder(path),
            false => self.add_file(path),
        };
        files::expand(argument)?.iter().try_for_each(add)
    }

    /// Adds the scripts in a folder, but for those that another brings in, which would load twice.
    fn add_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        let paths =
            files::scripts_in(folder).map_err(|error| files::cannot_read(folder, &error))?;
        if paths.is_empty() {
            let message = format!("the folder {} has no .npc file", folder.display());
            return Err(Failure::new("cannot-read", message, "name a script, or its own folder"));
        }
        let first = self.scripts.len();
        paths.iter().try_for_each(|path| self.add_file(path))?;
        if self.scripts.len() == 1 {
            return Ok(());
        }
        let references = self.builder().check().references;
        let included = references.iter().filter(|symbol| symbol.kind == "file");
        let included: Vec<_> = included.flat_map(|file| fs::canonicalize(&file.name)).collect();
        let is_included =
            |script: &Script| script.path.canonicalize().is_ok_and(|real| included.contains(&real));
        // If all of them are, loading has a circle of includes to report.
        if !self.scripts.iter().all(is_included) {
            self.scripts.extract_if(first.., |script| is_included(script)).for_each(drop);
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Failure> {
        if !self.has(path) {
            let stamp = Stamp::of(path);
            let bytes = files::read(path, self.limits.source_bytes)?;
            self.watched.push(stamp);
            self.allowed.add_folder_of(path);
            self.scripts.push(Script { path: path.to_owned(), bytes });
        }
        Ok(())
    }

    /// Whether this file is one of the scripts, under any name.
    pub fn has(&self, path: &Path) -> bool {
        let real = path.canonicalize().ok();
        self.paths()
            .any(|known| known == path || real.is_some() && known.canonicalize().ok() == real)
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.scripts.iter().map(|script| script.path.as_path())
    }

    /// The name and the text of each script, as it was last read.
    pub fn sources(&self) -> Vec<(String, Vec<u8>)> {
        let source = |script: &Script| (script.path.to_string_lossy().into(), script.bytes.clone());
        self.scripts.iter().map(source).collect()
    }

    /// Where `save` and `restore` go without a file: in the current folder, by the first script's name.
    pub fn default_save(&self) -> PathBuf {
        let name = self.paths().next().and_then(Path::file_name);
        name.map_or(Path::new("world"), Path::new).with_extension("save")
    }

    /// Loads a world, showing its warnings and, unless `quietly`, what its directives print.
    pub fn load(&mut self, console: &mut Console, quietly: bool) -> Result<World, Failure> {
        let world = self.build(|text| console.print(if quietly { "" } else { text }))?;
        console.draw(world.warnings());
        self.language().inspect(|language| console.draw(language.warnings()));
        Ok(world)
    }

    pub fn build(&mut self, output: impl FnMut(&str)) -> Result<World, Diagnostics> {
        self.builder().output(output).build()
    }

    /// Loads more scripts into a running world, and gives their warnings.
    pub fn extend(&mut self, world: &mut World, path: &Path) -> Result<Vec<Diagnostic>, Failure> {
        let known = self.scripts.len();
        let warnings = self.add(path).and_then(|()| Ok(world.extend(self.builder_from(known))?));
        warnings.inspect_err(|_| self.scripts.truncate(known))
    }

    pub fn builder(&mut self) -> Builder<'_> {
        self.builder_from(0)
    }

    /// A builder with the settings and the loader, but none of the scripts.
    pub fn empty_builder(&mut self) -> Builder<'_> {
        self.builder_from(self.scripts.len())
    }

    fn builder_from(&mut self, first_script: usize) -> Builder<'_> {
        let mut builder = World::builder()
            .limits(self.limits.clone())
            .seed(self.seed)
            .language(self.language())
            .detail(self.detail)
            .quick(self.is_quick)
            .interrupt(self.interrupt.abort.clone());
        for Script { path, bytes } in &self.scripts[first_script..] {
            builder = builder.source(&path.to_string_lossy(), bytes.clone());
        }
        builder.loader(|name: &str| {
            let path = Path::new(name);
            if !self.watched.iter().any(|stamp| stamp.path == path) {
                self.watched.push(Stamp::of(path));
            }
            self.allowed.read(path, self.limits.source_bytes)
        })
    }

    /// Whether a file has changed since it was read. Waits for an editor that is still writing,
    /// because half a file is often a valid script.
    pub fn is_edited(&mut self) -> bool {
        let mut edited = false;
        for _ in 0..25 {
            let stamps: Vec<_> = self.watched.iter().map(|stamp| Stamp::of(&stamp.path)).collect();
            if stamps == self.watched {
                break;
            }
            (self.watched, edited) = (stamps, true);
            std::thread::sleep(SETTLING);
        }
        edited
    }

    /// Reads the scripts and the translation again.
    pub fn refresh(&mut self) -> Result<(), Failure> {
        for script in &mut self.scripts {
            if script.path.is_file() || !script.path.exists() {
                script.bytes = files::read(&script.path, self.limits.source_bytes)?;
            }
        }
        let file = self.language.as_ref().map(|(path, _)| path.clone());
        file.filter(|path| path.is_file()).map_or(Ok(()), |path| self.translate(&path))
    }
}
