//! The two built-ins by which `library(grid)` tells an author why a mover does not arrive.

use super::handle::Session;
use crate::diagnostic::Diagnostic;
use crate::footprint::Footprint;
use crate::limits::Limit;
use crate::solver::{Access, Fault, Machine};
use crate::term::Term;

const CODES: [&str; 2] = ["never-arrives", "no-progress"];

impl Session<'_> {
    /// Whether `name` will do nothing more by itself: it is no NPC, or it has no queue and no goal
    /// or reaction that could start one.
    pub(super) fn has_finished(&self, m: &mut Machine, name: &Term) -> bool {
        m.note_volatile();
        let (roster, repertoire) = (&self.s.roster, self.repertoire());
        roster.find(name).and_then(|id| roster.seat(id)).is_none_or(|seat| {
            seat.mind.as_ref().is_some_and(|mind| mind.queues.is_empty())
                && repertoire.goals.candidates(name).is_empty()
                && repertoire.reactions.candidates(name).is_empty()
        })
    }

    /// Reports a note about the NPC whose turn it is. Its words count as output.
    pub(super) fn note_mover(&mut self, m: &mut Machine, args: &[Term]) -> Result<bool, Fault> {
        m.require(Access::Full)?;
        let [code, Term::Str(message), Term::Str(help)] = args else { return Ok(false) };
        let Some(code) = CODES.into_iter().find(|known| code.is(known, 0)) else {
            return Ok(false);
        };
        let bytes = (Diagnostic::BYTES + message.len() + help.len()) as u64;
        if m.output_total + bytes > m.limits.output_bytes {
            return Err(Fault::limit(Limit::OutputBytes));
        }
        m.output_total += bytes;
        let npc = m.viewer().cloned();
        self.emit_note(m, npc, Diagnostic::note(code, message.as_str()).help(help.as_str()));
        Ok(true)
    }
}
