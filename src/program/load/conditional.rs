//! `:- if(Goal).`, `:- elif(Goal).`, `:- else.` and `:- endif.`, which choose the text to load.

use super::Loading;
use super::directive::prove;
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::Access;
use crate::syntax::{Form, Item};
use crate::term::Node;

/// An `if` whose `endif` is still to come.
pub(super) struct Conditional {
    span: Span,
    part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Chosen,
    /// It is skipped, and a later part may be chosen.
    Waiting,
    /// It is skipped, and so are the rest.
    Passed,
}

impl Loading<'_> {
    /// Obeys the item if it is one of these directives, and gives whether it is to be loaded.
    pub(super) fn admits(&mut self, item: &Item) -> bool {
        let present = self.conditionals.last().map(|open| open.part);
        let is_loading = present.is_none_or(|part| part == Part::Chosen);
        let directive = match &item.form {
            Form::Clause(node) if node.term.is(":-", 1) => node.arg(0),
            _ => return is_loading,
        };
        let span = directive.span();
        match (directive.term.functor().map(|(name, arity)| (name.as_str(), arity)), present) {
            (Some(("if", 1)), _) => {
                let part = if is_loading { self.choose(&directive) } else { Part::Passed };
                self.conditionals.push(Conditional { span, part });
            }
            (Some(("elif", 1) | ("else" | "endif", 0)), None) => self.report.add(
                Diagnostic::error("bad-directive", "no if comes before this directive")
                    .label(span, "belongs to no if")
                    .help("start the part with :- if(Goal)."),
            ),
            (Some(("endif", 0)), _) => drop(self.conditionals.pop()),
            (Some(("elif", 1) | ("else", 0)), Some(present)) => {
                let part = match present {
                    Part::Waiting => self.choose(&directive),
                    _ => Part::Passed,
                };
                self.conditionals.last_mut().into_iter().for_each(|open| open.part = part);
            }
            _ => return is_loading,
        }
        false
    }

    /// The goal may only read, since checking proves it too.
    fn choose(&mut self, directive: &Node) -> Part {
        let Some(goal) = directive.args().next() else { return Part::Chosen };
        let proved = prove(self.machine, self.context, &goal, Access::Read);
        match self.attempt(proved, goal.span()) {
            Some(true) => Part::Chosen,
            Some(false) => Part::Waiting,
            None => Part::Passed,
        }
    }

    /// Reports each `if` that the source, which has ended, leaves open.
    pub(super) fn close_conditionals(&mut self, source: u32) {
        while let Some(open) = self.conditionals.pop_if(|open| open.span.source == source) {
            self.report.add(
                Diagnostic::error("bad-directive", "this if has no endif")
                    .label(open.span, "is still open at the end of the file")
                    .help("end the part with :- endif."),
            );
        }
    }
}
