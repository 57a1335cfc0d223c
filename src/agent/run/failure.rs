//! Why a step failed. The wording is worked out only if someone will read it.

use super::flow::Reason;
use super::pursue::REPLANS;
use super::runner::Runner;
use super::seek::REPEATS;
use crate::agent::state::{Exit, Inside};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::Span;
use crate::planner::{self, Explanation};
use crate::program::END;
use crate::solver::{Access, Looks};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    /// The present step has failed.
    #[inline(never)]
    pub(super) fn fail(&mut self, reason: Reason) {
        let exit = self.failure(reason);
        self.leave(exit);
    }

    /// Traces the failure of the present step, and gives the way to leave it.
    pub(super) fn failure(&mut self, reason: Reason) -> Exit {
        let is_caught = self.strand.frames.iter().rev().any(|frame| match &frame.inside {
            Inside::Either | Inside::Pass(_) | Inside::Inquiries(_) => true,
            Inside::Cleanup(pending) => !matches!(pending, Exit::Success),
            _ => false,
        });
        if is_caught && !self.cx.wants(Detail::Trace) {
            return Exit::Failure(None);
        }
        let scope = &self.strand.scope;
        let (step, span) = match scope.step(self.strand.at).filter(|_| self.strand.at != END) {
            Some(step) => (scope.shown(step), step.span),
            None => (self.name.clone(), Span::NOWHERE),
        };
        let mut why = self.word(reason, &step);
        why.place = self.cx.program.sources.label(span, "this step failed").or(why.place);
        let reason = why.clone();
        self.cx.emit(self.m, Detail::Trace, || EventKind::StepFailed { step, reason });
        Exit::Failure(Some(Box::new(why)))
    }

    fn word(&mut self, reason: Reason, step: &Term) -> Explanation {
        let (m, npc, program) = (&mut *self.m, self.turn.npc(), self.cx.program);
        let subject = step.args().first().unwrap_or(step);
        let text = match reason {
            Reason::False => match m.allowing(Access::Read, |m| {
                m.really(|m| m.breaches_in(self.cx, step).map(|all| all.into_iter().next()))
            }) {
                Ok(Some(breach)) => format!("{} failed, as {breach}", step.brief()),
                _ => format!("{} failed", step.brief()),
            },
            Reason::Impossible => {
                return planner::why_not_possible(m, self.cx, program, npc, subject);
            }
            Reason::Action(why) => return *why,
            Reason::NoScript => format!("no script matches {}", step.brief()),
            Reason::Claimed(claim) => {
                let (resource, holder) = *claim;
                format!("{} is claimed by {}", resource.brief(), holder.brief())
            }
            Reason::OutOfTime => format!("within({}, ...) ran out of time", subject.brief()),
            Reason::NotFound => format!("no inquiry found out that {}", subject.brief()),
            Reason::NoPlan(request, cause) => {
                let why = self
                    .cx
                    .think(|planner, cx| Ok(planner.explain(m, cx, program, &request, cause)));
                return why.unwrap_or_else(|_| Explanation::new("no plan"));
            }
            Reason::Stuck if step.is("seek", 1) => {
                format!("{} is stuck: {REPEATS} actions in a row led nowhere new", step.brief())
            }
            Reason::Stuck => {
                format!("{} is stuck: {REPLANS} new plans in a row came no nearer", step.brief())
            }
            Reason::NoRecipe => format!("no recipe leads to {} from here", subject.brief()),
        };
        Explanation::new(text)
    }
}
