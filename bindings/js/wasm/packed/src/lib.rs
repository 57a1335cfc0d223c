//! The library, compressed with LZMA, and the code that unpacks it. With gzip, which is all that
//! npm and every browser can unpack for themselves, it is over a third larger.

use std::io::Read;

use lzma_rust2::LzmaReader;

const PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/npc.lzma"));

/// The address and the length of the library's module, or null if it is damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> Option<Box<[usize; 2]>> {
    let mut module = Vec::new();
    LzmaReader::new_mem_limit(PACKED, u32::MAX, None).ok()?.read_to_end(&mut module).ok()?;
    let module = module.leak();
    Some(Box::new([module.as_ptr().expose_provenance(), module.len()]))
}
