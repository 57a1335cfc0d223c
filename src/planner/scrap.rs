//! Large buffers that are no longer used, given back a piece at a time.
//!
//! Freeing the tables of a long search at once takes several milliseconds, which would make one tick late.

use std::panic::AssertUnwindSafe;

/// A buffer smaller than this is quick to free.
const PIECE: usize = 256 << 10;
/// With more than this waiting, memory matters more than time.
const MOST_BYTES: usize = 256 << 20;

/// The buffers are never read again, so a panic cannot leave them in a bad state.
#[derive(Default)]
pub(super) struct Scrap(AssertUnwindSafe<Vec<Box<dyn Buffer>>>);

trait Buffer: Send + Sync {
    fn bytes(&self) -> usize;
    fn shrink(&mut self, bytes: usize);
}

#[expect(clippy::disallowed_methods, reason = "no run can tell when memory is given back")]
impl<T: Send + Sync> Buffer for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }

    fn shrink(&mut self, bytes: usize) {
        let capacity = self.capacity().saturating_sub(bytes / size_of::<T>().max(1));
        self.truncate(capacity);
        self.shrink_to(capacity);
    }
}

impl Scrap {
    pub fn add<T: Send + Sync + 'static>(&mut self, buffer: Vec<T>) {
        if buffer.bytes() > PIECE {
            if self.0.iter().map(|own| own.bytes()).sum::<usize>() > MOST_BYTES {
                self.0.clear();
            }
            self.0.push(Box::new(buffer));
        }
    }

    /// Frees about this much, or one piece if that is more.
    pub fn free(&mut self, bytes: usize) {
        let mut left = bytes.max(PIECE);
        while let Some(buffer) = self.0.pop_if(|own| own.bytes() <= left) {
            left -= buffer.bytes();
        }
        if let Some(buffer) = self.0.last_mut() {
            buffer.shrink(left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_buffer_goes_in_pieces() {
        let mut scrap = Scrap::default();
        scrap.add(vec![0u8; 100]);
        scrap.add(vec![0u64; PIECE / 2]);
        let mut left = || {
            scrap.free(0);
            scrap.0.iter().map(|own| own.bytes() / PIECE).sum::<usize>()
        };
        assert_eq!([left(), left(), left(), left()], [3, 2, 1, 0]);
        assert!(scrap.0.is_empty());
    }
}
