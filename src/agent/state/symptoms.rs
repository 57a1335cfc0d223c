//! What is kept in order to notice a script that runs as written, and hardly as meant.
//!
//! It decides only which notes are given. No save holds it, and no count of work depends on it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Span;
use crate::term::Term;

/// Those of one strand.
#[derive(Default)]
pub(in crate::agent) struct StrandSymptoms {
    /// How often its action has been interrupted since one last came to its end.
    pub restarts: u8,
    /// A bit for each `while` of which a pass has succeeded. Loops may share one.
    passed: u16,
    /// The pass that is about to close has failed.
    pub has_pass_failed: bool,
    /// What its actions change is added to a [`Stint`].
    pub is_sampled: bool,
}

impl StrandSymptoms {
    /// A pass of the `while` at this step closes.
    #[inline(always)]
    pub fn close_pass(&mut self, step: u32) {
        self.passed |= u16::from(!std::mem::take(&mut self.has_pass_failed)) << (step % 16);
    }

    pub fn has_passed(&self, step: u32) -> bool {
        self.passed >> (step % 16) & 1 != 0
    }
}

/// Those of a world.
#[derive(Default)]
pub(in crate::agent) struct Symptoms {
    /// The code and the place of each note that has been given.
    pub noted: FxHashSet<(&'static str, Span)>,
    /// How often the goal at each place has succeeded, for an NPC that cannot see everything.
    pub successes: FxHashMap<Span, u32>,
    pub loops: Vec<FailingLoop>,
    /// Some reaction has been left to wait behind a `wait`.
    pub has_held_back: bool,
    /// Which host predicates the game answered, when those that it does not were last looked at.
    pub routes: Vec<bool>,
    pub sample: Sample,
}

/// A `while` that has had a failed pass, and no other.
pub(in crate::agent) struct FailingLoop {
    pub span: Span,
    pub npc: Term,
    /// The tick of the first failure, its step and its reason.
    pub since: i64,
    pub step: Span,
    pub reason: String,
    pub failures: u32,
    /// Whether a pass has failed before it took any time.
    pub fails_at_once: bool,
}

/// The goals whose changes are being compared.
#[derive(Default)]
pub(in crate::agent) struct Sample {
    /// The tick from which the next sample is taken.
    pub due: i64,
    /// The NPCs in it, each with how many more of its goals are.
    pub npcs: FxHashMap<Term, u8>,
    pub running: Vec<Stint>,
    /// The stints that have ended, by their changes.
    pub ended: FxHashMap<u64, Stint>,
}

/// A goal's work on one plan.
#[derive(Clone)]
pub(in crate::agent) struct Stint {
    pub npc: Term,
    pub goal: Term,
    pub span: Span,
    /// A sum over the facts that it has added, less the same over those that it has removed.
    pub change: u64,
    /// The tick on which it began, or once it has ended, on which it did so.
    pub tick: i64,
    /// How many stints in a row have each undone the last, up to this one.
    pub reversals: u8,
}
