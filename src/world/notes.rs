//! Notes about the facts and beliefs that a restore, a reload or a move cannot keep.

use crate::diagnostic::Diagnostic;
use crate::term::Term;

/// How many notes about facts are given one by one.
const MOST_NOTES: usize = 20;

/// The first notes about facts, and a count of the rest.
#[derive(Default)]
pub(super) struct FactNotes {
    first: Vec<Diagnostic>,
    left_out: usize,
}

impl FactNotes {
    pub fn push(&mut self, note: Diagnostic) {
        if self.first.len() < MOST_NOTES {
            self.first.push(note);
        } else {
            self.left_out += 1;
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        if self.left_out > 0 {
            let message = format!("{} more notes about facts are not shown", self.left_out);
            self.first.push(Diagnostic::note("too-many", message));
        }
        self.first
    }
}

/// The note for beliefs that have no place in other scripts, if there are any.
pub(super) fn beliefs_not_kept(dropped: &[Term]) -> Option<Diagnostic> {
    let first = dropped.first()?.brief();
    let more = if dropped.len() > 1 {
        format!(", nor are {} more", dropped.len() - 1)
    } else {
        String::new()
    };
    let note =
        Diagnostic::note("beliefs-not-kept", format!("the belief {first} is not kept{more}"));
    Some(note.help(
        "no remember covers such facts for that character here, so it knows the truth of them",
    ))
}
