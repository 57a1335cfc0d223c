//! An event that is lost, because its reaction is under way for another.

use crate::agent::session::Session;
use crate::diagnostic::Severity;
use crate::program::Routine;
use crate::solver::Machine;
use crate::term::{Matched, Term};

const CODE: &str = "dropped-events";

impl Session<'_> {
    /// `reaction` drops `event`, as a queue of its name is still answering `earlier`.
    #[inline(never)]
    pub(in crate::agent) fn look_for_lost_event(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        reaction: &Routine,
        [earlier, event]: [&Term; 2],
    ) {
        let (program, span) = (self.program, reaction.head.span());
        if !self.may_note(CODE, span) {
            return;
        }
        let declared = &program.declarations[reaction.number as usize];
        let is_counted = declared.counts_events();
        if earlier == event && !is_counted {
            return;
        }
        let (variables, mut old, mut new) =
            (declared.unnamed_variables(), Matched::new(), Matched::new());
        let matches =
            |on: &Term| on.match_into(earlier, &mut old) && on.match_into(event, &mut new);
        let differs = reaction.on.as_ref().is_some_and(matches)
            && variables
                .iter()
                .any(|number| old.get(*number as usize) != new.get(*number as usize));
        if differs || is_counted {
            let message = format!(
                "the event {} is lost, as its reaction is still answering {}",
                event.brief(),
                earlier.brief()
            );
            self.note_once(m, Some(npc), program.dropped_events(declared, Severity::Note, message));
        } else if variables.is_empty() {
            self.s.symptoms.noted.insert((CODE, span));
        }
    }
}
