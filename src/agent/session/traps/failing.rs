//! A `while` whose every pass fails. The loop takes each failure, so nothing else reports it.

use crate::agent::session::Session;
use crate::agent::state::{Inside, Mind, Strand};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::StepKind;
use crate::solver::Machine;
use crate::term::Term;

const CODE: &str = "failing-loop";
/// For how many ticks a loop may go without a good pass, unless the world comes to rest.
const PATIENCE: i64 = 16;
/// How many passes that take time must have failed.
const FAILURES: u32 = 3;
/// At most this many loops are followed at once.
const MOST_LOOPS: usize = 16;

impl Session<'_> {
    /// Counts a failed pass of a loop that has had no other. Says whether the loop is yet to be
    /// followed.
    pub(in crate::agent) fn count_failed_pass(
        &mut self,
        npc: &Term,
        span: Span,
        is_at_once: bool,
    ) -> bool {
        let loops = &mut self.s.symptoms.loops;
        let Some(known) = loops.iter_mut().find(|own| own.span == span) else {
            return loops.len() < MOST_LOOPS && self.may_note(CODE, span);
        };
        if known.npc == *npc {
            known.failures = known.failures.saturating_add(1);
            known.fails_at_once |= is_at_once;
        }
        false
    }

    #[cold]
    pub(super) fn note_failing_loops(&mut self, m: &mut Machine) {
        let is_idle = self.s.is_idle(m);
        for own in std::mem::take(&mut self.s.symptoms.loops) {
            let is_still_so =
                |mind: &Mind| mind.strands().any(|strand| is_failing(strand, own.span));
            let is_due = is_idle || m.now - own.since >= PATIENCE;
            if is_due && !self.s.roster.mind(&own.npc).is_some_and(is_still_so) {
                // It is looked at no more, or a loop that polls would be worded again and again.
                self.s.symptoms.noted.insert((CODE, own.span));
            } else if is_due && (own.fails_at_once || own.failures >= FAILURES) {
                let note = Diagnostic::note(CODE, format!("every pass of this while has failed: {}", own.reason))
                    .label(own.span, "a failed pass is dropped, and the loop goes on")
                    .label(own.step, "this failed first")
                    .help("mend the step; if it is meant to wait for its chance, put wait(Condition) before it, or if(...) round it");
                self.note_once(m, Some(&own.npc), note);
            } else {
                self.s.symptoms.loops.push(own);
            }
        }
    }
}

/// Whether the strand is still in the loop at `span`, with no good pass.
fn is_failing(strand: &Strand, span: Span) -> bool {
    let passes =
        strand.scoped_frames().filter(|(frame, _)| matches!(frame.inside, Inside::Pass(_)));
    let mut places =
        passes.map(|(frame, scope)| (frame.step, scope)).chain([(strand.at, &strand.scope)]);
    places.any(|(at, scope)| {
        scope
            .step(at)
            .is_some_and(|step| step.span == span && matches!(step.kind, StepKind::While(..)))
            && !strand.symptoms.has_passed(at)
    })
}
