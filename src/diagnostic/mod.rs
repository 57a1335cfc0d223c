//! Sources, places in them, and the one type that says what went wrong.

mod label;
mod list;
mod sources;
mod span;
mod wording;

use crate::footprint::footprints;
use std::fmt;

pub use label::Label;
pub use list::Diagnostics;
pub(crate) use sources::Sources;
pub(crate) use span::Span;
pub(crate) use wording::{clip, nearest};

/// The most characters that a message, a label or a help keeps.
const LONGEST_TEXT: usize = 2_000;

/// An error, a warning or a note: what happened, where, and what to do about it.
///
/// It holds the text that it points at, so it outlives the world that made it. `Display` gives
/// the message alone; `{:#}` gives the place, the code and the help too.
///
/// ```
/// let errors = npc::World::from_source("inn.npc", "at(jim, bar)").unwrap_err();
/// assert_eq!(errors[0].code(), "missing-full-stop");
/// assert!(format!("{:#}", errors[0]).starts_with("inn.npc:1:12: error["));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

footprints!(Diagnostic = 8);

#[derive(Clone, PartialEq, Eq)]
struct Parts {
    severity: Severity,
    code: &'static str,
    message: String,
    help: Option<String>,
    labels: Vec<Label>,
    /// Labels that wait for [`Diagnostic::located`].
    spans: Vec<(Span, String)>,
}

/// How much a [`Diagnostic`] matters.
///
/// ```
/// let world = npc::World::from_source("inn.npc", "at(Jim, bar).")?;
/// assert_eq!(world.warnings()[0].severity(), npc::Severity::Warning);
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Something worth knowing.
    Note,
    /// Something that runs, but probably not as its author meant.
    Warning,
    /// Something that cannot be loaded or done.
    Error,
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// A name for the kind of problem, such as `unknown-predicate`. It stays the same when the
    /// wording changes.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// What happened.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help_text(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The places that it points at, the main one first.
    pub fn labels(&self) -> &[Label] {
        &self.0.labels
    }

    pub(crate) fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        let (message, labels, spans) = (shortened(message), Vec::new(), Vec::new());
        Diagnostic(Box::new(Parts { severity, code, message, help: None, labels, spans }))
    }

    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub(crate) fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// Points at `span`, unless that is nowhere.
    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.spans.extend(span.known().map(|span| (span, shortened(text))));
        self
    }

    pub(crate) fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(shortened(text));
        self
    }

    /// The same diagnostic in other words, such as with the NPC and the tick in front.
    pub(crate) fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = shortened(message);
        self
    }

    /// The main place of a diagnostic that is not yet located.
    pub(crate) fn span(&self) -> Option<Span> {
        self.0.spans.first().map(|(span, _)| *span)
    }

    /// Ties its spans to their text, which makes them [`Diagnostic::labels`].
    pub(crate) fn located(mut self, sources: &Sources) -> Self {
        for (span, text) in std::mem::take(&mut self.0.spans) {
            self.0.labels.extend(sources.label(span, text));
        }
        self
    }
}

fn shortened(text: impl Into<String>) -> String {
    let text = text.into();
    if text.len() <= LONGEST_TEXT { text } else { clip(&text, LONGEST_TEXT).into_owned() }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return f.write_str(self.message());
        }
        if let Some(label) = self.labels().first() {
            write!(f, "{label}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity(), self.code(), self.message())?;
        self.help_text().map_or(Ok(()), |help| write!(f, "\n  help: {help}"))
    }
}

/// The long form, as this is what `unwrap` and a `main` that returns an error show.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#}")
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.0.code))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.0.severity {
            Severity::Note => miette::Severity::Advice,
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.help_text()?))
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(&*self.0.labels.first()?.source)
    }

    /// Those in the main file only: to miette a diagnostic has one source.
    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        let main = self.0.labels.first()?;
        let labels = self.0.labels.iter().filter(|label| label.source == main.source);
        Some(Box::new(labels.map(|label| miette::LabeledSpan::at(label.range(), label.message()))))
    }
}
