//! An action that is interrupted so often that it never ends.

use super::starving::AS_EFFECTS;
use crate::agent::session::{Session, number};
use crate::agent::state::{Origin, Queue, Strand};
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::Machine;
use crate::term::Term;

const RESTARTS: u8 = 5;

/// The queue that takes the turn from another.
pub(in crate::agent) struct Interrupter {
    pub name: Term,
    /// Where it is declared, if it is a goal or a reaction, and whether it is a reaction.
    declaration: Option<(Span, bool)>,
}

impl From<&Queue> for Interrupter {
    fn from(queue: &Queue) -> Interrupter {
        let declaration = match &queue.origin {
            Origin::Goal(cause) => Some((cause.span, false)),
            Origin::Reaction(cause) => Some((cause.span, true)),
            _ => None,
        };
        Interrupter { name: queue.name.clone(), declaration }
    }
}

impl Session<'_> {
    /// Counts that the strand's action is about to be cancelled. One that the game runs does not
    /// count, as a walk goes on from where it has got to.
    pub(in crate::agent) fn count_restart(
        &mut self,
        m: &mut Machine,
        (npc, strand): (&Term, &mut Strand),
        (priority, by): (f64, &Interrupter),
    ) {
        let Some((running, (span, is_reaction))) = strand.running.as_ref().zip(by.declaration)
        else {
            return;
        };
        let action = &self.program.actions[running.declaration as usize];
        strand.symptoms.restarts =
            strand.symptoms.restarts.saturating_add(u8::from(!action.is_host));
        if strand.symptoms.restarts != RESTARTS {
            return;
        }
        let (name, by) = (running.action.brief(), by.name.brief());
        let message = format!("{name} has been cancelled {RESTARTS} times in a row, last by {by}");
        let cures = format!("a track, a cooldown or a priority below {}", number(priority));
        let help = match is_reaction {
            true => format!("give the reaction {cures}; {AS_EFFECTS}"),
            false => format!("give the goal {cures}, or split the action into shorter ones"),
        };
        let note = Diagnostic::note("endless-restarts", message)
            .label(self.head_at(span), "this takes the turn")
            .label(action.head.span(), "this starts from the beginning each time");
        self.note_once(m, Some(npc), note.help(help));
    }
}
