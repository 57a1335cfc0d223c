//! Finds the files and the folders that import one another in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::imports::{Import, imports};
use crate::modules::Crate;

/// For each two entries of a folder of which the first uses the second, one such use.
type Uses = BTreeMap<(PathBuf, PathBuf), String>;

/// A description of each circle among the entries of `folder`, or of any folder below it. An entry
/// is a file or a whole subfolder. A module that only declares and re-exports is in no circle.
pub fn circles(all: &Crate, folder: &str) -> Vec<String> {
    let files = all.modules.values().map(|module| &module.file);
    let folders = files.flat_map(|file| file.ancestors().skip(1));
    let folders: BTreeSet<_> = folders.filter(|one| one.starts_with(folder)).collect();
    assert!(!folders.is_empty(), "there are no files in {folder}");
    let mut imports = imports(all);
    imports
        .retain(|one| [&one.from, one.target()].iter().all(|end| !all.modules[*end].only_declares));
    folders.into_iter().flat_map(|folder| circles_in(&uses(all, &imports, folder))).collect()
}

fn uses(all: &Crate, imports: &[Import], folder: &Path) -> Uses {
    let entry = |module| {
        let inside = all.modules[module].file.strip_prefix(folder).ok()?;
        Some(folder.join(inside.components().next()?))
    };
    let mut uses = Uses::new();
    for import in imports {
        if let Some(pair) = entry(&import.from).zip(entry(import.target())).filter(|(a, b)| a != b)
        {
            uses.entry(pair).or_insert_with(|| import.describe(all));
        }
    }
    uses
}

/// Each group of entries that all reach one another, with the uses among them.
fn circles_in(uses: &Uses) -> Vec<String> {
    let entries: BTreeSet<_> = uses.keys().map(|(from, _)| from).collect();
    let reach: BTreeMap<_, _> =
        entries.iter().map(|&entry| (entry, reached(uses, entry))).collect();
    let group = |entry| -> Vec<_> {
        let is_mutual =
            |other: &&PathBuf| reach[entry].contains(other) && reach[other].contains(entry);
        entries.iter().copied().filter(is_mutual).collect()
    };
    let groups: BTreeSet<_> = entries.iter().map(group).filter(|group| !group.is_empty()).collect();
    let describe = |group: Vec<&PathBuf>| {
        let names: Vec<_> = group.iter().map(|entry| entry.display().to_string()).collect();
        let inner =
            uses.iter().filter(|((from, to), _)| group.contains(&from) && group.contains(&to));
        let lines: String = inner.map(|(_, example)| format!("\n  {example}")).collect();
        format!("a circle among {}:{lines}", names.join(", "))
    };
    groups.into_iter().map(describe).collect()
}

/// The entries that `start` uses, directly or through others.
fn reached<'a>(uses: &'a Uses, start: &'a PathBuf) -> BTreeSet<&'a PathBuf> {
    let (mut seen, mut rest) = (BTreeSet::new(), vec![start]);
    while let Some(entry) = rest.pop() {
        let next = uses.keys().filter(|(from, _)| from == entry).map(|(_, to)| to);
        rest.extend(next.filter(|to| seen.insert(*to)));
    }
    seen
}
