//! Finding and reading files within bounds, keeping includes inside the allowed folders, and writing safely.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::failure::{Failure, cause};
use crate::text::nearest;

/// The folders whose files a script may include. Links are followed before judging.
#[derive(Default)]
pub struct Allowed(Vec<PathBuf>);

impl Allowed {
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        let real = folder.canonicalize().map_err(|error| {
            let message = format!("cannot find the folder {}: {}", folder.display(), cause(&error));
            Failure::new("cannot-read", message, "give --allow-dir a folder that exists")
        })?;
        self.0.push(real);
        Ok(())
    }

    /// Allows the folder of a script that the user named. A pipe such as /dev/stdin has none.
    pub fn add_folder_of(&mut self, script: &Path) {
        let real = folder_of(script).canonicalize().ok();
        self.0.extend(real.filter(|folder| {
            script.is_file() && folder != Path::new("/dev") && !folder.starts_with("/proc")
        }));
    }

    /// Reads an included file. Outside the folders, not even its existence is given away.
    pub fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let whole = std::path::absolute(path)?;
        let known_part = whole.ancestors().find_map(|part| part.canonicalize().ok());
        if !known_part.is_some_and(|real| self.0.iter().any(|folder| real.starts_with(folder))) {
            let reason = "it is outside the folders that scripts may read; \
                          if you trust this script, add the file's folder with --allow-dir";
            return Err(io::Error::new(ErrorKind::PermissionDenied, reason));
        }
        // Opening a named pipe or a device could block for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        read_at_most(path, most)
    }
}

/// A file's time and length at some moment, if it was there.
#[derive(PartialEq)]
pub struct Stamp {
    pub path: PathBuf,
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file);
        let state = metadata.and_then(|file| Some((file.modified().ok()?, file.len())));
        Stamp { path: path.to_owned(), state }
    }
}

pub fn has_script_ending(path: &Path) -> bool {
    path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("npc"))
}

/// The scripts in a folder, in the order of their names. Hidden files, such as those that editors
/// and macOS leave beside a script, are left out.
pub fn scripts_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_script = |path: &PathBuf| {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        has_script_ending(path) && !is_hidden && !path.is_dir()
    };
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut scripts: Vec<_> = paths.collect::<io::Result<_>>()?;
    scripts.retain(is_script);
    scripts.sort();
    Ok(scripts)
}

/// The paths that the wildcards `*` and `?` in an argument stand for, as a shell of Unix would give
/// them. The shells of Windows leave that to each program.
pub fn expand(argument: &Path) -> Result<Vec<PathBuf>, Failure> {
    let is_pattern = |text: &&str| text.contains(['*', '?']) && !argument.exists();
    let Some(pattern) = argument.to_str().filter(is_pattern) else {
        return Ok(vec![argument.to_owned()]);
    };
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let refusal = |message: String| {
        let help = "check the folder and the pattern, which may be as in scripts/*.npc";
        Failure::new("cannot-read", message, help)
    };
    let unreadable = |error: &dyn Display| refusal(format!("cannot list {pattern}: {error}"));
    // A bracket is part of a name, as in `game [old]`.
    let matches = glob::glob_with(&pattern.replace('[', "[[]"), options);
    let paths: Result<Vec<_>, _> = matches.map_err(|error| unreadable(&error.msg))?.collect();
    match paths.map_err(|error| unreadable(&error))? {
        paths if paths.is_empty() => Err(refusal(format!("no file matches {pattern}"))),
        paths => Ok(paths),
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Stops one byte past `most`, which is enough for the reader to report its limit.
fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file that the user named.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>, Failure> {
    read_at_most(path, most).map_err(|error| cannot_read(path, &error))
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Failure {
    let help = match error.kind() {
        ErrorKind::NotFound => match neighbour(path) {
            Some(name) => format!("did you mean {}?", path.with_file_name(name).display()),
            None => "check the name and the folder; put a path with spaces in quotes".into(),
        },
        _ if fs::read_dir(path).is_ok() => "this is a folder; name a file in it".into(),
        _ => "check that you are allowed to read it".into(),
    };
    Failure::new("cannot-read", format!("cannot read {}: {}", path.display(), cause(error)), help)
}

/// The file beside a missing one whose name is most like it.
fn neighbour(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let entries = fs::read_dir(folder_of(path)).ok()?.flatten();
    let mut names: Vec<_> = entries.flat_map(|entry| entry.file_name().into_string()).collect();
    names.retain(|name| name != wanted);
    names.sort();
    let extended = names.iter().find(|name| Path::new(name).file_stem() == path.file_stem());
    extended.or_else(|| nearest(wanted, &names)).cloned()
}

/// Fails now if `path` could not be written later, so that a long run is not wasted.
pub fn check_writable(path: &Path) -> Result<(), Failure> {
    let attempt = match path {
        _ if path.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ if is_special(path) => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path)).map(drop),
    };
    attempt.map_err(|error| Failure::cannot_write(path, &error))
}

/// Whether `path` is a device or a pipe, which is written in place.
fn is_special(path: &Path) -> bool {
    path.exists() && !path.is_file() || path.starts_with("/dev/fd") || path == "/dev/stdout"
}

/// Replaces a file in one step, so that a crash leaves the old contents or the new, never a part.
pub fn write_atomically(path: &Path, text: &str) -> Result<(), Failure> {
    let attempt = || {
        if is_special(path) {
            return fs::write(path, text);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let create = |path: &Path| File::create_new(path);
        let mut draft =
            tempfile::Builder::new().prefix(".npc-").make_in(folder_of(&target), create)?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| Failure::cannot_write(path, &error))
}
