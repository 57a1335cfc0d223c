//! The targets that the test suite also runs, and a mutator that knows terms.

#[path = "../../tests/fuzz/mutation.rs"]
mod mutation;
#[expect(dead_code, reason = "each fuzzer uses one target")]
#[path = "../../tests/fuzz/targets.rs"]
pub mod targets;

// Changing bytes alone, few inputs would get past the reader. One change in four is still of bytes.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = str::from_utf8(&data[..size]).ok().filter(|_| !seed.is_multiple_of(4));
    match text.map(|text| mutation::mutated(text, seed.into())).filter(|new| new.len() <= most) {
        Some(new) => {
            data[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});
