//! Asking the processor for memory ahead of its use.
//!
//! With thousands of NPCs, most of a turn would otherwise be spent waiting for what it reads.

/// The size of a line of the processor's cache.
const LINE: usize = 64;

/// Starts to load the first `LINES` lines of memory at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<const LINES: usize>(address: *const impl Sized) {
    for line in 0..LINES {
        branches::prefetch_read_data::<_, 0>(address.cast::<u8>().wrapping_add(line * LINE));
    }
}
