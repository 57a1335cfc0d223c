//! The texts that spans point into.

use std::sync::{Arc, OnceLock};

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Label, Span};

/// The files of a world, by number. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Sources(Arc<Vec<Arc<Source>>>);

pub(super) struct Source {
    pub name: String,
    pub text: String,
    /// Found on first use, as most files never have a diagnostic.
    line_starts: OnceLock<Vec<usize>>,
}

impl Sources {
    /// Adds a file and gives its number.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> u32 {
        let source = Source { name: name.into(), text: text.into(), line_starts: OnceLock::new() };
        Arc::make_mut(&mut self.0).push(Arc::new(source));
        self.count() - 1
    }

    /// How many files there are, which is the number that the next will get.
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn name(&self, source: u32) -> &str {
        self.0.get(source as usize).map_or("", |source| &source.name)
    }

    pub fn text(&self, source: u32) -> &str {
        self.0.get(source as usize).map_or("", |source| &source.text)
    }

    /// The public form of `span`, if it is in one of these files.
    pub fn label(&self, span: Span, message: impl Into<String>) -> Option<Label> {
        let source = self.0.get(span.source as usize)?.clone();
        let start = source.text.floor_char_boundary(span.start as usize);
        let end = source.text.ceil_char_boundary(span.end as usize).max(start);
        Some(Label { source, range: start..end, message: message.into() })
    }
}

impl Source {
    /// The number of the line that holds `offset`, from 1, and the offset at which it starts.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |at: &usize| match bytes[*at] {
                b'\r' => bytes.get(at + 1) != Some(&b'\n'),
                byte => byte == b'\n',
            };
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        (line, starts[line - 1])
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        std::ptr::eq(self, other) || (self.name == other.name && self.text == other.text)
    }
}

impl Eq for Source {}

impl SourceCode for Source {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let found = self.text.read_span(span, lines_before, lines_after)?;
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            found.data(),
            *found.span(),
            found.line(),
            found.column(),
            found.line_count(),
        )))
    }
}
