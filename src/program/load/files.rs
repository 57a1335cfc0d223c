//! Opening files, following includes, and the limits on both.

use std::collections::VecDeque;
use std::io;

use super::directive::{not_a_file, path_of};
use super::paths::{beside, identity};
use super::{Input, Loading};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::program::Program;
use crate::syntax::{self, ReadOptions, Reader};
use crate::term::Node;

/// The least that including a file again counts as, in bytes. Files that each include the next
/// twice would otherwise be opened millions of times before they passed the limit.
const REPEAT_BYTES: u64 = 4096;

/// A file that is being read.
pub(super) struct Open {
    source: u32,
    /// The identity of its path.
    file: String,
    /// Where its next clause starts.
    offset: u32,
    /// The files that its last directive named, and that are still to be read.
    requests: VecDeque<Request>,
}

struct Request {
    name: String,
    only_once: bool,
    span: Span,
}

impl Loading<'_> {
    /// Reads one input and all that it includes. The open files are a stack of our own, as the
    /// host may raise the depth limit.
    pub(super) fn read(&mut self, input: Input) {
        match input {
            Input::Text { name, bytes } => self.open(name, &bytes, Span::NOWHERE),
            Input::File(path) if self.program.text.files.contains_key(&identity(&path)) => {}
            Input::File(path) => match (self.loader)(&path) {
                Ok(bytes) => self.open(path, &bytes, Span::NOWHERE),
                Err(error) => self.report.add(unreadable(&path, &error)),
            },
        }
        while let Some(&Open { source, offset, .. }) = self.open.last() {
            // A label shares the text, and leaves the sources free to grow meanwhile.
            let Some(file) = self.program.sources.label(start_of(source), "") else { return };
            let (depth, mut reader) =
                (self.open.len(), Reader::resume(source, file.text(), offset));
            while self.open.len() == depth {
                let has_stopped = self.report.is_hopeless() || self.program.halted.is_some();
                if let Some(request) =
                    self.open[depth - 1].requests.pop_front().filter(|_| !has_stopped)
                {
                    self.follow(request);
                    continue;
                }
                let options = ReadOptions {
                    operators: &self.machine.operators,
                    double_quotes: self.machine.flags.double_quotes,
                    nesting: self.machine.limits.nesting,
                };
                let next = if has_stopped { None } else { reader.next(&options) };
                self.open[depth - 1].offset = reader.offset();
                match next {
                    Some(Ok(item)) => self.item(item),
                    Some(Err(errors)) => {
                        errors.into_iter().for_each(|error| self.report.add(error))
                    }
                    None => {
                        self.close_conditionals(self.open[depth - 1].source);
                        self.open.truncate(depth - 1);
                    }
                }
            }
        }
    }

    /// Has the file `name`, which is relative to the one being read, read before the rest of that.
    pub(super) fn include(&mut self, name: String, only_once: bool, span: Span) {
        if let Some(file) = self.open.last_mut() {
            file.requests.push_back(Request { name, only_once, span });
        }
    }

    fn follow(&mut self, Request { name, only_once, span }: Request) {
        let path = beside(self.program.sources.name(span.source), &name);
        let has_extension = name.rsplit(['/', '\\']).next().is_some_and(|file| file.contains('.'));
        let endings: &[&str] = if has_extension { &[""] } else { &[".npc", ".pl", ""] };
        let mut refusal = None;
        for path in endings.iter().map(|ending| format!("{path}{ending}")) {
            let file = identity(&path);
            if let Some(source) = self.program.text.files.get(&file).filter(|_| only_once) {
                return self.program.text.includes.push((span, start_of(*source)));
            }
            if let Some(first) = self.open.iter().position(|open| open.file == file) {
                return self.cycle(first, span);
            }
            if self.open.len() as u64 > self.machine.limits.include_depth {
                return self.past_limit(Limit::IncludeDepth, &path, span);
            }
            match (self.loader)(&path) {
                Ok(bytes) => {
                    self.warn_of_repeat(&path, span);
                    return self.open(path, &bytes, span);
                }
                Err(error) => _ = refusal.get_or_insert_with(|| unreadable(&path, &error)),
            }
        }
        refusal.into_iter().for_each(|error| self.report.add(error.label(span, "named here")));
    }

    fn warn_of_repeat(&mut self, path: &str, span: Span) {
        let text = &self.program.text;
        let Some(source) = text.files.get(&identity(path)) else { return };
        let earlier = text.includes.iter().find(|(_, start)| start.source == *source);
        self.report.add(
            Diagnostic::warning("included-twice", format!("{path} has been read already"))
                .label(span, "this gives each of its facts, actions and goals a second time")
                .label(earlier.map_or(Span::NOWHERE, |(place, _)| *place), "it was read here")
                .help("write ensure_loaded in place of include, to read a file only once"),
        );
    }

    fn open(&mut self, name: String, bytes: &[u8], span: Span) {
        if !self.has_room_for(&name, bytes, span) {
            return;
        }
        match syntax::decode(&name, bytes) {
            Ok(text) => {
                let file = identity(&name);
                let source = self.program.sources.add(name, text);
                self.program.text.files.insert(file.clone(), source);
                self.program.text.includes.push((span, start_of(source)));
                self.open.push(Open { source, file, offset: 0, requests: VecDeque::new() });
                self.previous = None;
            }
            Err(error) => self.report.add(error),
        }
    }

    /// The source of the sheet that `file` names, unless it passes the limit on sources. Several
    /// directives may share one.
    pub(super) fn read_sheet(&mut self, file: &Node) -> Result<Option<u32>, Diagnostic> {
        let span = file.span();
        let name = path_of(&file.term)
            .ok_or_else(|| not_a_file(file, "sheet('cast.csv', villager(id, home))"))?;
        let path = beside(self.program.sources.name(span.source), &name);
        let bytes = (self.loader)(&path)
            .map_err(|error| unreadable(&path, &error).label(span, "named here"))?;
        if !self.has_room_for(&path, &bytes, span) {
            return Ok(None);
        }
        let text = syntax::decode(&path, &bytes).map_err(|error| {
            error.label(span, "named here").help(
                "in Excel, save it as \"CSV UTF-8\"; in other programs, export it as CSV in UTF-8",
            )
        })?;
        let (file, Program { sources, text: loaded, .. }) = (identity(&path), &mut *self.program);
        let known = loaded.files.get(&file).filter(|own| sources.text(**own) == text);
        let source = known.copied().unwrap_or_else(|| sources.add(path, text));
        loaded.files.insert(file, source);
        loaded.includes.push((span, start_of(source)));
        Ok(Some(source))
    }

    /// Counts a file against the limit on sources, and reports it if it passes that.
    fn has_room_for(&mut self, name: &str, bytes: &[u8], span: Span) -> bool {
        let text = &mut self.program.text;
        let is_repeat = text.files.contains_key(&identity(name)) && !self.open.is_empty();
        text.bytes += (bytes.len() as u64).max(if is_repeat { REPEAT_BYTES } else { 0 });
        // Spans count bytes in 32 bits, and decoding UTF-16 can make a text half as long again.
        let has_room = text.bytes <= self.machine.limits.source_bytes.min(u64::from(u32::MAX / 2));
        if !has_room {
            self.past_limit(Limit::SourceBytes, name, span);
        }
        has_room
    }

    fn cycle(&mut self, first: usize, span: Span) {
        let chain = self.open[first..].iter().chain([&self.open[first]]);
        let chain: Vec<&str> = chain.map(|open| open.file.as_str()).collect();
        self.report.add(
            Diagnostic::error(
                "include-cycle",
                format!("a file includes itself: {}", chain.join(" -> ")),
            )
            .label(span, "this closes the circle")
            .help(
                "remove one of these includes, or use ensure_loaded, which reads a file only once",
            ),
        );
    }

    fn past_limit(&mut self, limit: Limit, name: &str, span: Span) {
        let message = format!("reading {name} passes {}", limit.describe(&self.machine.limits));
        self.report
            .add(Diagnostic::error("limit", message).label(span, "named here").help(limit.help()));
        self.report.give_up();
    }
}

pub(super) fn start_of(source: u32) -> Span {
    Span { source, start: 0, end: 0 }
}

fn unreadable(path: &str, error: &io::Error) -> Diagnostic {
    let (reason, help) = match error.kind() {
        io::ErrorKind::NotFound => (
            "there is no such file".into(),
            "check the spelling; an included path starts from the folder of the file that names it",
        ),
        io::ErrorKind::IsADirectory => ("it is a folder".into(), "name the .npc files inside it"),
        _ => (error.to_string(), "name a file that this program is allowed to read"),
    };
    Diagnostic::error("unreadable-file", format!("cannot read {path}: {reason}")).help(help)
}
