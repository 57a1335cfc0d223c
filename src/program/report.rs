//! The diagnostics of one load, in the order of the text, and not too many.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Sources, Span};

/// How many errors, and how many warnings, are kept.
const MOST: usize = 100;

pub(super) struct Report {
    kept: Vec<Diagnostic>,
    seen: FxHashSet<(&'static str, Span)>,
    errors: usize,
    warnings: usize,
    /// Earlier sources had their warnings when they were loaded.
    first_source: u32,
    has_given_up: bool,
}

impl Report {
    pub fn since(first_source: u32) -> Report {
        let (kept, seen) = Default::default();
        Report { kept, seen, errors: 0, warnings: 0, first_source, has_given_up: false }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if let Some(span) = diagnostic.span()
            && ((span.source < self.first_source && !diagnostic.is_error())
                || (!self.is_full() && !self.seen.insert((diagnostic.code(), span))))
        {
            return;
        }
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= MOST {
            self.kept.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether another warning would only be counted, and so needs no costly help.
    pub fn is_full(&self) -> bool {
        self.warnings >= MOST
    }

    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    /// Whether there is no point in reading on.
    pub fn is_hopeless(&self) -> bool {
        self.has_given_up || self.errors > MOST
    }

    pub fn into_diagnostics(mut self, sources: &Sources) -> Vec<Diagnostic> {
        // Where there is an error, a warning about the same words adds nothing.
        let errors = self.kept.iter().filter(|diagnostic| diagnostic.is_error());
        let wrong: FxHashSet<Span> = errors.filter_map(Diagnostic::span).collect();
        self.kept.retain(|kept| {
            kept.is_error() || kept.span().is_none_or(|span| !wrong.contains(&span))
        });
        self.kept.sort_by_key(|diagnostic| diagnostic.span().map(|span| (span.source, span.start)));
        let more = if self.errors > MOST {
            Some(format!("reading stopped after {MOST} errors"))
        } else {
            (self.warnings > MOST)
                .then(|| format!("only {MOST} of {} warnings are shown", self.warnings))
        };
        let more =
            more.map(|more| Diagnostic::note("too-many", more).help("mend these, and look again"));
        self.kept.into_iter().map(|diagnostic| diagnostic.located(sources)).chain(more).collect()
    }
}
