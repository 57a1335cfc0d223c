//! Notes on scripts that run as written, and hardly as meant. Each trap has a file.
//!
//! A note is given once for its place. Looking for one changes nothing else in the run.

mod dropping;
mod failing;
mod restarts;
mod stand_ins;
mod starving;
mod undoing;
mod unseen;

pub(in crate::agent) use restarts::Interrupter;

use super::handle::Session;
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::Machine;
use crate::term::Term;

impl Session<'_> {
    /// Gives the notes that wait for time to pass, or for the world to come to rest.
    #[inline]
    pub(in crate::agent) fn note_at_end_of_tick(&mut self, m: &mut Machine) {
        if !self.s.symptoms.loops.is_empty() {
            self.note_failing_loops(m);
        }
        if self.s.symptoms.has_held_back && self.s.is_idle(m) {
            self.note_all_held_back(m);
        }
    }

    /// Whether a note of this kind may still be given for the place, which must be an author's.
    fn may_note(&self, code: &'static str, span: Span) -> bool {
        !self.s.symptoms.noted.contains(&(code, span)) && !self.program.is_in_library(span)
    }

    fn note_once(&mut self, m: &mut Machine, npc: Option<&Term>, note: Diagnostic) {
        if self.s.symptoms.noted.insert((note.code(), note.span().unwrap_or(Span::NOWHERE))) {
            self.emit_note(m, npc.cloned(), note);
        }
    }

    /// The head of the declaration at `span`, which makes a shorter label than all of it.
    fn head_at(&self, span: Span) -> Span {
        let declared = self.program.declarations.iter().find(|declared| declared.span == span);
        declared.map_or(span, |declared| declared.head.span())
    }
}
