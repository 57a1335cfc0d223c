//! What goals read and whether it has changed, as the higher layers ask it.

use super::rows::Source;
use super::{Bookmark, Fault, Machine, PredId, Reads, Watch};
use crate::facts::copy_few;
use crate::term::Term;

/// The work of making a watch and of sleeping on it, besides that for each thing that it read.
const WORK_FOR_A_WATCH: u64 = 12;

impl Machine {
    /// Starts to record reads. Recordings nest, and an inner one counts for the outer too.
    pub fn begin_reads(&mut self) -> Reads {
        self.facts.changes.begin_reads()
    }

    pub fn end_reads(&mut self, reads: Reads) -> Watch {
        let watch = self.facts.changes.end_reads(reads);
        self.count_work(WORK_FOR_A_WATCH + watch.bytes() as u64 / 16);
        watch
    }

    /// Whether something that the watch read may have changed. It never says no wrongly.
    #[inline]
    pub fn changed(&self, watch: &Watch) -> bool {
        self.facts.changes.changed(watch, self.now)
    }

    /// Accepts all changes so far, such as an NPC's own effects.
    #[inline]
    pub fn renew(&self, watch: &mut Watch) {
        self.facts.changes.renew(watch);
    }

    /// Counts what the watch read as read again.
    pub fn note_watch(&mut self, watch: &Watch) {
        self.facts.changes.note_watch(watch);
    }

    /// Records a read of something that has no stamp.
    pub fn note_volatile(&mut self) {
        self.facts.changes.note_volatile();
    }

    /// Records a read of all of a predicate's clauses.
    pub fn note_predicate(&mut self, id: PredId) {
        self.facts.changes.note(self.predicates[id].table, 0, |_| 0);
        if self.predicates[id].hidden {
            self.note_beliefs(id, None);
        }
    }

    /// Records a read of the facts that match `pattern`.
    pub fn note_pattern(&mut self, pattern: &Term) -> Result<(), Fault> {
        let mark = self.mark();
        let noted = self.put_fresh(pattern).and_then(|cell| {
            let (id, first) = self.predicate_of(cell)?;
            copy_few(&mut self.key[..self.predicates[id].arity], &self.heap[first..]);
            self.make_key(id, Some(Source::Heap(first)));
            if self.predicates[id].hidden {
                self.note_beliefs(id, Some(pattern));
            }
            Ok(())
        });
        self.release(mark);
        noted
    }

    /// Records a read of something that a higher layer keeps, and numbers `signal`.
    pub fn note_signal(&mut self, signal: u64) {
        self.facts.changes.note_signal(signal);
    }

    /// Says that what `signal` stands for has changed.
    pub fn raise_signal(&mut self, signal: u64) {
        self.facts.changes.raise_signal(signal);
    }

    /// Says that a stable hook may now give other answers for this predicate.
    pub fn outdate(&mut self, id: PredId) {
        self.facts.changes.touch_table(self.predicates[id].table);
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.facts.changes.is_recording()
    }

    /// Wakes `sleeper` once a fact or a signal that the watch read has changed.
    pub fn subscribe(&mut self, watch: &Watch, sleeper: u32) {
        self.facts.changes.subscribe(watch, sleeper);
    }

    pub fn unsubscribe(&mut self, sleeper: u32) {
        self.facts.changes.unsubscribe(sleeper);
    }

    /// Drops every subscription, and all else that the machine has learned which bears on how much
    /// work a goal takes. Machines with the same clauses then do the same work, whatever their past.
    pub fn forget_history(&mut self) {
        self.facts.forget_history();
        self.take_woken(&mut Vec::new());
        self.predicates.definitions += 1;
        for id in self.predicates() {
            if self.is_changeable(id) && self.table(id).open > 0 {
                self.keep_in_rows(id);
            }
        }
    }

    /// Appends the sleepers that have woken, in no promised order.
    #[inline]
    pub fn take_woken(&mut self, into: &mut Vec<u32>) {
        self.facts.changes.take_woken(into);
    }

    /// A number that grows when the predicate really changes.
    #[inline]
    pub fn stamp(&self, id: PredId) -> u64 {
        self.facts.changes.stamp(self.predicates[id].table)
    }

    /// The predicate's stamp, unless it has changed since the generation that goals read.
    #[inline]
    pub fn stamp_as_read(&self, id: PredId) -> Option<u64> {
        Some(self.stamp(id)).filter(|stamp| *stamp <= self.generation_read())
    }

    /// A number that grows when anything really changes.
    #[inline]
    pub fn generation(&self) -> u64 {
        self.facts.changes.generation()
    }

    /// Keeps the present facts readable until [`Machine::drop_bookmark`].
    pub fn bookmark(&mut self) -> Bookmark {
        self.facts.bookmark()
    }

    /// Makes goals read a bookmark, or with `None`, the present.
    pub fn read_as_of(&mut self, bookmark: Option<&Bookmark>) {
        self.as_of = bookmark.map(Bookmark::generation);
    }

    pub fn drop_bookmark(&mut self, bookmark: Bookmark) {
        self.facts.drop_bookmark(bookmark);
    }
}
