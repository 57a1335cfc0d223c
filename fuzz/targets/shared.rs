//! Joins libFuzzer to the target that the crate names, and to that target's mutator. The test suite
//! runs both too.

#[path = "../../tests/fuzz/mutation/mod.rs"]
mod mutation;
#[path = "../../tests/fuzz/targets/mod.rs"]
mod targets;

use rand::SeedableRng;

use crate::TARGET;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (targets::named(TARGET).check)(input));

// Changing bytes alone, few inputs would get past the reader. One change in four is still of bytes.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let random = &mut mutation::Random::seed_from_u64(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| !seed.is_multiple_of(4));
    let new = text.map(|text| (targets::named(TARGET).mutator)(text, random));
    match new.filter(|new| new.len() <= most) {
        Some(new) => {
            data[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});
