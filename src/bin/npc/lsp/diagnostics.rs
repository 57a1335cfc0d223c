//! The errors and warnings of a document, as the protocol gives them.

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Range};
use npc::{Diagnostic, Label, Severity};

use super::client::Client;
use super::places::Lines;
use super::workspace::{Document, Workspace};

/// Its own, and the first error of each file that it includes, which would go unseen while
/// that file is closed.
pub fn of(
    workspace: &Workspace,
    document: &Document,
    client: &Client,
) -> Vec<lsp_types::Diagnostic> {
    let (lines, mut blamed, mut shown) = (Lines::new(&document.text), Vec::new(), Vec::new());
    for diagnostic in &document.check.outline.diagnostics {
        match diagnostic.labels() {
            [] => shown.push(converted(diagnostic, Range::default())),
            [main, others @ ..] if document.holds(main) => {
                let mut own = converted(diagnostic, lines.range(main.range()));
                if client.takes_related_places {
                    own.related_information = related(workspace, others);
                } else {
                    own.message.extend(others.iter().map(|at| format!("\n{at}: {}", at.message())));
                }
                shown.push(own);
            }
            labels @ [main, ..] if diagnostic.is_error() && !blamed.contains(&main.file()) => {
                blamed.push(main.file());
                let Some(include) = include_of(document, main.file()) else { continue };
                let mut foreign = converted(diagnostic, lines.range(include.range()));
                foreign.message = format!("in {main}: {}", foreign.message);
                if client.takes_related_places {
                    foreign.related_information = related(workspace, labels);
                }
                shown.push(foreign);
            }
            _ => {}
        }
    }
    shown
}

/// The directive of `document` that brings in `file`, itself or through other files.
fn include_of<'a>(document: &'a Document, file: &str) -> Option<&'a Label> {
    let references = document.check.outline.references.iter();
    let includes: Vec<_> = references.filter(|symbol| symbol.kind == "file").collect();
    let bringing = |file: &str| includes.iter().find(|it| it.name == file).map(|it| &it.place);
    let outwards = std::iter::successors(bringing(file), |place| bringing(place.file()));
    outwards.take(includes.len()).find(|place| document.holds(place))
}

fn converted(diagnostic: &Diagnostic, range: Range) -> lsp_types::Diagnostic {
    let severity = match diagnostic.severity() {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        _ => DiagnosticSeverity::INFORMATION,
    };
    let help = diagnostic.help_text().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    lsp_types::Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code().to_owned())),
        source: Some("npc".to_owned()),
        message: format!("{diagnostic}{help}"),
        ..lsp_types::Diagnostic::default()
    }
}

fn related(workspace: &Workspace, labels: &[Label]) -> Option<Vec<DiagnosticRelatedInformation>> {
    let information = |label: &Label| {
        let location = workspace.locations(&[label]).pop()?;
        Some(DiagnosticRelatedInformation { location, message: label.message().to_owned() })
    };
    (!labels.is_empty()).then(|| labels.iter().filter_map(information).collect())
}
