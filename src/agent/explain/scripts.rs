//! The scripts that a strand is in, named by the calls that their author wrote.

use super::why::Explainer;
use crate::agent::state::{Frame, Inside, Queue, Scope, Strand};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::program::StepKind;
use crate::term::Term;

/// The step that called a script, and the scope that it is in.
type Caller<'a> = Option<(&'a Frame, &'a Scope)>;

impl Explainer<'_, '_> {
    pub(super) fn in_script(&self, scope: &Scope, caller: Caller) -> Option<Explanation> {
        let Some((call, span)) = self.authors_call(scope, caller) else {
            return Some(Explanation::new(format!("in {}", self.some_script(scope)?)));
        };
        let is_script = call.functor().is_some_and(|(name, arity)| {
            !self.cx.repertoire().scripts_named(name, arity).is_empty()
        });
        let kind = if is_script { "script" } else { "inquiry" };
        Some(self.cx.authors_line(span, format!("in the {kind} {}", call.brief())))
    }

    /// What has led the strand into a library's steps, if it is in such steps.
    pub(super) fn library_call(&self, queue: &Queue, strand: &Strand) -> Option<String> {
        if !strand.scope.is_librarys(self.cx.program) {
            return None;
        }
        let calls =
            strand.scoped_frames().filter(|(frame, _)| matches!(frame.inside, Inside::Call));
        let (mut callers, mut scope) = (calls.collect::<Vec<_>>(), &strand.scope);
        while let Some((_, outer)) =
            callers.pop_if(|(_, outer)| self.is_inside(scope) && outer.is_librarys(self.cx.program))
        {
            scope = outer;
        }
        let call = self.authors_call(scope, callers.pop()).map(|(call, _)| call.brief());
        Some(call.or_else(|| self.some_script(scope)).unwrap_or_else(|| queue.name.brief()))
    }

    /// Whether these steps are a library's, and so is the call of them.
    pub(super) fn is_inside(&self, scope: &Scope) -> bool {
        let is_in_library = |(_, span): &(Term, Span)| self.cx.program.is_in_library(*span);
        scope.is_librarys(self.cx.program) && scope.call.as_ref().is_some_and(is_in_library)
    }

    /// A script's last call takes its place, so a library's may have replaced the author's. That one
    /// is still the caller's step, if there is a caller.
    fn authors_call(&self, scope: &Scope, caller: Caller) -> Option<(Term, Span)> {
        let (call, span) = scope.call.as_ref()?;
        if !self.is_inside(scope) {
            return Some((scope.filled(call), *span));
        }
        let (frame, outer) = caller?;
        let step = outer.step(frame.step)?;
        Some(match step.kind {
            StepKind::Script(..) => (outer.shown(step), step.span),
            _ => (scope.filled(call), step.span),
        })
    }

    /// As in "a script of library(grid)".
    fn some_script(&self, scope: &Scope) -> Option<String> {
        let part = self.cx.program.library_part(scope.call.as_ref()?.1.source)?;
        Some(format!("a script of library({part})"))
    }
}
