//! How many bytes a value counts for.
//!
//! Counts of memory decide when a cache is dropped and when a limit is reached, so a run can tell
//! them. `size_of` differs between platforms and compilers, and would make runs differ too.

/// A type whose values are counted, each at its size on a 64-bit platform.
pub(crate) trait Footprint {
    const BYTES: usize;
}

/// What the items count for, leaving out whatever they point to.
pub(crate) fn footprint<T: Footprint>(items: &[T]) -> usize {
    items.len() * T::BYTES
}

/// Gives each type its [`Footprint`]. The tests do not compile once a type has outgrown it.
macro_rules! footprints {
    ($($counted:ty = $bytes:literal),+ $(,)?) => {$(
        impl $crate::footprint::Footprint for $counted {
            const BYTES: usize = $bytes;
        }
        #[cfg(test)]
        #[expect(clippy::disallowed_methods, reason = "it decides nothing in a run")]
        const _: () = assert!(size_of::<$counted>() <= $bytes);
    )+};
}
pub(crate) use footprints;

footprints!(u32 = 4, u64 = 8, f64 = 8, Option<u32> = 8, std::ops::Range<u32> = 8, (u32, u32, u32) = 12);
