//! Why a step failed. The wording is worked out only if someone will read it.

use super::pursue::REPLANS;
use super::queue::{Exit, Inside};
use super::run::Runner;
use super::seek::ACTIONS;
use super::steps::END;
use super::{Detail, EventKind};
use crate::diagnostic::Span;
use crate::planner::{self, Explanation, NoPlan, Request};
use crate::term::Term;

pub(super) enum Reason {
    /// A goal has no solution.
    False,
    /// The action of a `do` cannot start.
    Impossible,
    /// The action started, and failed for this reason.
    Action(Box<Explanation>),
    NoScript,
    /// The resource, and the NPC that holds it.
    Claimed(Box<(Term, Term)>),
    OutOfTime,
    NotFound,
    NoPlan(Box<Request>, NoPlan),
    /// New plans, or the actions of a `seek`, have come no nearer.
    Stuck,
    NoRecipe,
}

impl Runner<'_, '_> {
    /// The present step has failed.
    #[inline(never)]
    pub fn fail(&mut self, reason: Reason) {
        let exit = self.failure(reason);
        self.leave(exit);
    }

    /// Traces the failure of the present step, and gives the way to leave it.
    pub fn failure(&mut self, reason: Reason) -> Exit {
        let is_caught = self.queue.frames.iter().rev().any(|frame| match &frame.inside {
            Inside::Either | Inside::Pass(_) | Inside::Inquiries(_) => true,
            Inside::Cleanup(pending) => !matches!(pending, Exit::Success),
            _ => false,
        });
        if is_caught && !self.cx.wants(Detail::Trace) {
            return Exit::Failure(None);
        }
        let scope = &self.queue.scope;
        let (step, span) = match scope.step(self.queue.at).filter(|_| self.queue.at != END) {
            Some(step) => (scope.shown(step), step.span),
            None => (self.queue.name.clone(), Span::NOWHERE),
        };
        let mut why = self.word(reason, &step);
        why.place = self.cx.program.sources.label(span, "this step failed").or(why.place);
        let reason = why.clone();
        self.cx.emit(self.m, Detail::Trace, || EventKind::StepFailed { step, reason });
        Exit::Failure(Some(Box::new(why)))
    }

    fn word(&mut self, reason: Reason, step: &Term) -> Explanation {
        let (m, npc, program) = (&mut *self.m, self.npc, self.cx.program);
        let subject = step.args().first().unwrap_or(step);
        let text = match reason {
            Reason::False => format!("{} failed", step.brief()),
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
                let why =
                    self.cx.think(|_, cx| Ok(planner::explain(m, cx, program, &request, cause)));
                return why.unwrap_or_else(|_| Explanation::new("no plan"));
            }
            Reason::Stuck if step.is("seek", 1) => {
                format!("{} is stuck: {ACTIONS} actions did not reach it", step.brief())
            }
            Reason::Stuck => {
                format!("{} is stuck: {REPLANS} new plans in a row came no nearer", step.brief())
            }
            Reason::NoRecipe => format!("no recipe leads to {} from here", subject.brief()),
        };
        Explanation::new(text)
    }
}
