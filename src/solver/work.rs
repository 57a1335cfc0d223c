//! Counting work and memory against their limits.

use std::sync::atomic::Ordering;

use super::{Fault, FaultKind, Machine, PredId, SUBTERM_BYTES, choices};
use crate::footprint::Footprint;
use crate::limits::Limit;

/// The inferences between two looks at the limits, the heap and the interrupt flag.
const SLICE: u64 = 1024;
/// Addresses have 32 bits.
const MOST_MEMORY: u64 = 16 << 30;

#[derive(Clone, Copy)]
pub(super) struct Work {
    /// Counts down with each inference. Below zero, the next call makes its checks.
    pub fuel: i64,
    /// The total of work at which the fuel is zero.
    slice_end: u64,
    deadline: u64,
    limit: Limit,
}

impl Default for Work {
    fn default() -> Work {
        Work { fuel: 0, slice_end: 0, deadline: u64::MAX, limit: Limit::TurnWork }
    }
}

/// The work that is left of an [`Machine::allow`].
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub left: u64,
    pub limit: Limit,
}

impl Machine {
    /// The work done so far, in inferences, without that of the inspections that have ended.
    #[inline]
    pub fn work(&self) -> u64 {
        self.work.slice_end.wrapping_sub(self.work.fuel as u64)
    }

    /// Allows this much more work. Beyond it comes a fault that names `limit`.
    #[inline]
    pub fn allow(&mut self, work: u64, limit: Limit) {
        self.work.deadline = self.work().saturating_add(work);
        self.work.limit = limit;
        if work < SLICE {
            self.check_soon();
        }
    }

    pub fn allowance(&self) -> Allowance {
        Allowance { left: self.work.deadline.saturating_sub(self.work()), limit: self.work.limit }
    }

    pub fn restore_allowance(&mut self, allowance: Allowance) {
        self.allow(allowance.left, allowance.limit);
    }

    /// Makes the next call stop for its checks.
    pub(super) fn check_soon(&mut self) {
        (self.work.slice_end, self.work.fuel) = (self.work(), 0);
    }

    #[inline(always)]
    pub fn charge(&mut self, work: u64) -> Result<(), Fault> {
        self.work.fuel = self.work.fuel.saturating_sub(work.min(1 << 48) as i64);
        if self.work.fuel < 0 { self.check_work() } else { Ok(()) }
    }

    /// Counts work against a tick's budget, and against no limit.
    #[inline]
    pub fn count_work(&mut self, work: u64) {
        self.work.slice_end = self.work.slice_end.wrapping_add(work);
        self.work.deadline = self.work.deadline.saturating_add(work);
    }

    /// As [`Machine::charge`], for operations and steps. They make no calls, so they take on fuel here.
    #[inline(always)]
    pub fn spend(&mut self, work: i64) -> Result<(), Fault> {
        self.work.fuel -= work;
        if self.work.fuel < 0 { self.top_up() } else { Ok(()) }
    }

    #[cold]
    fn top_up(&mut self) -> Result<(), Fault> {
        self.check_work()?;
        self.begin_slice();
        Ok(())
    }

    fn begin_slice(&mut self) {
        let slice = if self.is_profiling() { 0 } else { SLICE };
        let slice = slice.min(self.work.deadline.saturating_sub(self.work()));
        (self.work.slice_end, self.work.fuel) = (self.work() + slice, slice as i64);
    }

    /// Takes back the work done since the counter read `reading`.
    #[inline]
    pub fn refund(&mut self, reading: u64) {
        self.work.slice_end = reading.wrapping_add(self.work.fuel as u64);
    }

    #[inline(never)]
    fn check_work(&self) -> Result<(), Fault> {
        if self.work() > self.work.deadline {
            return Err(Fault::limit(self.work.limit));
        }
        match &self.interrupt {
            Some(flag) if flag.load(Ordering::Relaxed) => Err(Fault::new(FaultKind::Interrupted)),
            _ => Ok(()),
        }
    }

    /// The checks made at a call of `callee` when the fuel has run out.
    #[cold]
    pub(super) fn refuel(&mut self, callee: PredId) -> Result<(), Fault> {
        self.check_work()?;
        self.collect_if_due(self.predicates[callee].arity)?;
        self.count_call(callee);
        self.begin_slice();
        Ok(())
    }

    pub(super) fn memory_limit(&self) -> usize {
        usize::try_from(self.limits.memory_bytes.min(MOST_MEMORY)).unwrap_or(usize::MAX)
    }

    pub(super) fn memory_used(&self) -> usize {
        8 * (self.heap.len() + self.stack_top() + self.gathered.cells())
            + 4 * self.trail.len()
            + choices::Choice::BYTES * self.choices.len()
    }

    /// Checks that `cells` more cells fit in memory, and charges for making them.
    #[inline]
    pub fn reserve(&mut self, cells: usize) -> Result<(), Fault> {
        if cells > 64 && cells > self.memory_limit().saturating_sub(self.memory_used()) / 8 {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        self.charge(cells as u64 / 4)
    }

    /// Checks that owned terms with this many subterms fit in memory.
    pub(super) fn require_memory(&self, subterms: u64) -> Result<(), Fault> {
        let fits = subterms * SUBTERM_BYTES <= self.limits.memory_bytes;
        if fits { Ok(()) } else { Err(Fault::limit(Limit::MemoryBytes)) }
    }

    /// Checks that an atom or a string may have this many bytes.
    pub fn check_text(&self, bytes: usize) -> Result<(), Fault> {
        if bytes as u64 > self.limits.text_bytes {
            return Err(Fault::limit(Limit::TextBytes));
        }
        Ok(())
    }
}
