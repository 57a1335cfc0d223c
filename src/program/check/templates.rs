//! A call of `text/3` whose template is broken, or does not fit its values.

use super::{Survey, kind};
use crate::diagnostic::Diagnostic;
use crate::program::narration::template_at;
use crate::program::uses::Role;
use crate::solver::Kind;

pub(super) fn check(Survey { program, machine, report, uses, .. }: &mut Survey) {
    for found in uses.iter().filter(|own| own.role == Role::Goal && own.node.term.is("text", 3)) {
        let (written, values) = (found.node.arg(0), found.node.arg(1));
        let is_built_in = matches!(kind(machine, &found.key), Kind::Library { .. });
        let Some(text) = written.term.quoted_text().filter(|_| is_built_in) else { continue };
        let fits = template_at(&text, written.span(), &program.sources).and_then(|template| {
            values.term.as_list().map_or(Ok(()), |all| template.takes(all.len()))
        });
        if let Err(error) = fits {
            let warning = Diagnostic::warning(error.code(), error.message()).label(
                error.span().unwrap_or(values.span()),
                "this is an error when it is reached",
            );
            report.add(warning.help(error.help_text().unwrap_or_default()));
        }
    }
}
