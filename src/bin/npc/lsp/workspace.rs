//! The open documents, and the check of the program that each belongs to.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::{fs, io};

use lsp_types::{Location, PublishDiagnosticsParams, TextDocumentPositionParams, Uri};
use npc::{Label, Outline, World};
use tempfile::TempDir;

use super::client::Client;
use super::diagnostics;
use super::disk::Disk;
use super::places::{Lines, name_of, spelt, uri_of};
use super::words::Word;

/// How many folders, from a file's own upwards, are searched for a script that includes it.
const FOLDERS_SEARCHED: usize = 3;

#[derive(Default)]
pub struct Workspace {
    /// By file name.
    documents: BTreeMap<String, Document>,
    /// Closed documents whose diagnostics the client still shows.
    closed: Vec<Uri>,
    disk: Disk,
    /// Copies of the standard library, which is built in, for an editor to open.
    library: OnceCell<Option<TempDir>>,
}

pub struct Document {
    pub name: String,
    pub text: String,
    pub check: Rc<Check>,
    pub uri: Uri,
    version: i32,
    /// The file that its program starts from, which is itself unless another includes it.
    root: Option<String>,
    is_checked: bool,
    is_reported: bool,
}

impl Document {
    /// Whether `place` is in this file.
    pub fn holds(&self, place: &Label) -> bool {
        spelt(place.file()) == self.name
    }
}

/// What checking a program found.
#[derive(Default)]
pub struct Check {
    pub outline: Outline,
    /// Every file that was asked for, found or not.
    files: BTreeSet<String>,
}

impl Workspace {
    pub fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        let name = name_of(&uri);
        self.touch(&name);
        let root = self.documents.remove(&name).and_then(|old| old.root);
        // The library drops a byte-order mark, and offsets must agree with its offsets.
        let text = text.strip_prefix('\u{FEFF}').map(|rest| format!(" {rest}")).unwrap_or(text);
        let (check, is_checked, is_reported) = (Rc::default(), false, false);
        self.closed.retain(|closed| *closed != uri);
        let document = Document {
            name: name.clone(),
            text,
            check,
            uri,
            version,
            root,
            is_checked,
            is_reported,
        };
        self.documents.insert(name, document);
    }

    pub fn close(&mut self, uri: Uri) {
        let name = name_of(&uri);
        self.documents.remove(&name);
        self.touch(&name);
        self.closed.push(uri);
    }

    /// Drops all that is known of the files on disk, and of which includes which.
    pub fn forget_checks(&mut self) {
        self.disk = Disk::default();
        for document in self.documents.values_mut() {
            (document.root, document.is_checked) = (None, false);
        }
    }

    /// Notices files that another program has edited, made or removed.
    pub fn follow_disk(&mut self) {
        if self.disk.has_changed() {
            self.forget_checks();
        }
    }

    /// Notes that the file `name` has changed.
    fn touch(&mut self, name: &str) {
        for document in self.documents.values_mut() {
            document.is_checked &= !document.check.files.contains(name);
        }
    }

    /// Brings every check up to date. Documents of one program share one.
    pub fn check(&mut self) {
        let mut checks: BTreeMap<String, Rc<Check>> = BTreeMap::new();
        while let Some(document) = self.documents.values().find(|document| !document.is_checked) {
            let mut check_of = |root: &str| {
                checks
                    .entry(root.to_owned())
                    .or_insert_with(|| Rc::new(self.check_from(root)))
                    .clone()
            };
            let name = document.name.clone();
            let known = document.root.clone().filter(|root| check_of(root).files.contains(&name));
            let root = known.unwrap_or_else(|| self.find_root(&name, &mut check_of));
            let check = check_of(&root);
            self.documents.entry(name).and_modify(|document| {
                (document.root, document.check) = (Some(root), check);
                (document.is_checked, document.is_reported) = (true, false);
            });
        }
    }

    fn check_from(&self, root: &str) -> Check {
        let mut files = BTreeSet::from([root.to_owned()]);
        let loader = |name: &str| {
            let name = spelt(name);
            let bytes = self.read(&name);
            files.insert(name);
            bytes
        };
        let outline = World::builder().loader(loader).file(root).check();
        Check { outline, files }
    }

    /// The outermost script nearby that includes `name`. Checked alone, a part of a program would
    /// be blamed for all that the other parts define.
    fn find_root(&self, name: &str, check_of: &mut impl FnMut(&str) -> Rc<Check>) -> String {
        let (mut root, mut inner) = (name.to_owned(), Vec::new());
        while let Some(outer) = self
            .scripts_that_mention(&root)
            .into_iter()
            .find(|other| !inner.contains(other) && check_of(other).files.contains(name))
        {
            inner.push(std::mem::replace(&mut root, outer));
        }
        root
    }

    /// The other scripts, open or nearby, that have the name of `file` in a directive.
    fn scripts_that_mention(&self, file: &str) -> Vec<String> {
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let mentions = |other: &String| {
            let bytes = self.read(other).unwrap_or_default();
            let text = npc::decode(other, &bytes).unwrap_or_default();
            text.lines().any(|line| line.contains(":-") && line.contains(&*stem))
        };
        let others = self.documents.keys().cloned().chain(self.scripts_near(Path::new(file)));
        others.filter(|other| other != file).filter(mentions).collect()
    }

    /// A file as the editor has it, or else as the disk has it.
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let open = self.documents.get(name);
        open.map_or_else(|| self.disk.read(name), |document| Ok(document.text.clone().into_bytes()))
    }

    /// The scripts in the folder of `file` and in those above it, the nearest first.
    fn scripts_near(&self, file: &Path) -> impl Iterator<Item = String> {
        let folders = file.ancestors().skip(1).take(FOLDERS_SEARCHED);
        let paths = folders.flat_map(|folder| self.disk.scripts_in(folder));
        paths.filter_map(|path| path.to_str().map(spelt))
    }

    /// The diagnostics that the client has not seen yet.
    pub fn take_reports(&mut self, client: &Client) -> Vec<PublishDiagnosticsParams> {
        self.check();
        let cleared = |uri| PublishDiagnosticsParams::new(uri, Vec::new(), None);
        let mut reports: Vec<_> = self.closed.drain(..).map(cleared).collect();
        for document in self.documents.values().filter(|document| !document.is_reported) {
            let version = client.takes_versions.then_some(document.version);
            let diagnostics = diagnostics::of(self, document, client);
            reports.push(PublishDiagnosticsParams::new(document.uri.clone(), diagnostics, version));
        }
        self.documents.values_mut().for_each(|document| document.is_reported = true);
        reports
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(&name_of(uri))
    }

    pub fn word_at(&self, place: &TextDocumentPositionParams) -> Option<Word<'_>> {
        let document = self.document(&place.text_document.uri)?;
        Some(Word::at(document, Lines::new(&document.text).offset(place.position)))
    }

    /// The labels as the protocol gives places. Neighbours in one file share the work.
    pub fn locations(&self, labels: &[&Label]) -> Vec<Location> {
        let mut locations = Vec::new();
        for group in labels.chunk_by(|one, other| one.file() == other.file()) {
            let (name, text) = (group[0].file(), group[0].text());
            locations.extend(self.locations_in(
                name,
                text,
                group.iter().map(|label| label.range()),
            ));
        }
        locations
    }

    pub fn locations_in(
        &self,
        name: &str,
        text: &str,
        ranges: impl Iterator<Item = std::ops::Range<usize>>,
    ) -> Vec<Location> {
        let (Some(uri), lines) = (self.uri(name, text), Lines::new(text)) else {
            return Vec::new();
        };
        ranges.map(|range| Location::new(uri.clone(), lines.range(range))).collect()
    }

    /// Where an editor can open the source `name`.
    pub fn uri(&self, name: &str, text: &str) -> Option<Uri> {
        if let Some(document) = self.documents.get(&spelt(name)) {
            return Some(document.uri.clone());
        }
        let Some(library) = library_of(name) else { return uri_of(name) };
        let folder = self.library.get_or_init(|| TempDir::with_prefix("npc-library-").ok());
        let path = folder.as_ref()?.path().join(format!("{library}.npc"));
        if !path.exists() {
            fs::write(&path, text).ok()?;
        }
        uri_of(path.to_str()?)
    }
}

/// `rooms`, for the source `library(rooms)`.
fn library_of(name: &str) -> Option<&str> {
    name.strip_prefix("library(")?.strip_suffix(')')
}
