//! Why a step failed. The wording is worked out only if someone will read it.

use super::flow::Reason;
use super::pursue::REPLANS;
use super::runner::Runner;
use super::seek::REPEATS;
use crate::agent::session::Session;
use crate::agent::state::{Exit, FailingLoop, Frame, Inside, Strand};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::Span;
use crate::planner::{self, Explanation};
use crate::program::END;
use crate::solver::{Access, Looks, Machine};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    /// The present step has failed.
    #[inline(never)]
    pub(super) fn fail(&mut self, reason: Reason) {
        let exit = self.failure(reason);
        self.leave(exit);
    }

    /// Whether a failure of the present step would go unreported.
    pub(super) fn is_caught(&self) -> bool {
        self.strand.is_caught || self.strand.frames.iter().rev().any(takes_failure)
    }

    /// The place of the `while` that is about to take its first failure, having had no good pass, and
    /// whether this pass has taken no time.
    fn first_failed_pass(&mut self) -> Option<(Span, bool)> {
        let Strand { frames, symptoms, turns, .. } = &*self.strand;
        let index = frames.iter().rposition(takes_failure)?;
        let Frame { inside: Inside::Pass(at_start), step, .. } = frames[index] else { return None };
        if symptoms.has_passed(step) {
            return None;
        }
        let span = self.strand.scoped_frames().nth(index)?.1.step(step)?.span;
        let is_at_once = at_start == *turns;
        self.cx.count_failed_pass(self.turn.npc(), span, is_at_once).then_some((span, is_at_once))
    }

    /// Traces the failure of the present step, and gives the way to leave it.
    pub(super) fn failure(&mut self, reason: Reason) -> Exit {
        let is_caught = self.is_caught();
        let failed_pass = is_caught.then(|| self.first_failed_pass()).flatten();
        if is_caught && failed_pass.is_none() && !self.cx.wants(Detail::Trace) {
            return Exit::Failure(None);
        }
        let scope = &self.strand.scope;
        let (step, span) = match scope.step(self.strand.at).filter(|_| self.strand.at != END) {
            Some(step) => (scope.shown(step), self.authors_place(step.span)),
            None => (self.name.clone(), Span::NOWHERE),
        };
        let mut why = self.word(reason, &step);
        if let Some((at, fails_at_once)) = failed_pass {
            let causes = std::iter::successors(Some(&why), |own| own.children.first()).take(2);
            self.cx.s.symptoms.loops.push(FailingLoop {
                span: at,
                npc: self.turn.npc().clone(),
                since: self.m.now,
                step: span,
                reason: causes.map(|own| own.text.as_str()).collect::<Vec<_>>().join("; "),
                failures: 1,
                fails_at_once,
            });
        }
        if !is_caught {
            self.cx.count_wording(self.m);
        }
        // A clean-up may change the world before the queue ends and its failure is reported.
        let has_cleanup =
            self.strand.frames.iter().any(|own| matches!(own.inside, Inside::Finally));
        if has_cleanup || self.cx.wants(Detail::Trace) {
            self.cx.explain_search(self.m, &mut why);
        }
        why.place = self.cx.program.sources.label(span, "this step failed").or(why.place);
        let reason = why.clone();
        self.cx.emit(self.m, Detail::Trace, || EventKind::StepFailed {
            step,
            reason,
            is_handled: is_caught,
        });
        Exit::Failure(Some(Box::new(why)))
    }

    /// For a step of a library's, the author's call that has led to it, if that is still known.
    fn authors_place(&self, step: Span) -> Span {
        let calls =
            self.strand.scoped_frames().filter(|(frame, _)| matches!(frame.inside, Inside::Call));
        let callers = calls.filter_map(|(frame, scope)| Some(scope.step(frame.step)?.span));
        let first = self.strand.scope_at(0).call.iter().map(|(_, span)| *span);
        let places = first.chain(callers).chain([step]);
        places.filter(|span| !self.cx.program.is_in_library(*span)).last().unwrap_or(step)
    }

    fn word(&mut self, reason: Reason, step: &Term) -> Explanation {
        let (m, npc, program) = (&mut *self.m, self.turn.npc(), self.cx.program);
        let subject = step.args().first().unwrap_or(step);
        let text = match reason {
            Reason::False => {
                let breaches = self.cx.find_cause(m, |cx, m| {
                    m.allowing(Access::Read, |m| m.really(|m| m.breaches_in(cx, step).ok()))
                });
                match breaches.as_deref() {
                    Some([breach, ..]) => format!("{} failed, as {breach}", step.brief()),
                    _ => format!("{} failed", step.brief()),
                }
            }
            Reason::Impossible => {
                let find = |cx: &mut Session, m: &mut Machine| {
                    Some(planner::why_not_possible(m, cx, program, npc, subject))
                };
                let short = || Explanation::new(format!("{} is not possible", subject.brief()));
                return self.cx.find_cause(m, find).unwrap_or_else(short);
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
                return self.cx.s.planner_mut().headline(m, program, *request, cause);
            }
            Reason::Stuck if step.is("seek", 1) => {
                format!("{} is stuck: {REPEATS} actions in a row led nowhere new", step.brief())
            }
            Reason::Stuck => {
                format!("{} is stuck: {REPLANS} new plans in a row came no nearer", step.brief())
            }
            Reason::NotFree(who) => {
                format!("with({}, ...) cannot start, as {}", subject.brief(), who.1.words(&who.0))
            }
            Reason::Broken(why) => format!("the party is broken, as {why}"),
            Reason::Clash => "the branches of together give one variable different values".into(),
            Reason::NoBranch => "the race has no branch".into(),
            Reason::NoRecipe => format!("no recipe leads to {} from here", subject.brief()),
        };
        Explanation::new(text)
    }
}

fn takes_failure(frame: &Frame) -> bool {
    match &frame.inside {
        Inside::Either | Inside::Pass(_) | Inside::Inquiries(_) => true,
        Inside::Cleanup(pending) => !matches!(pending, Exit::Success),
        _ => false,
    }
}
