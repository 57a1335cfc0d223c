//! Compresses the module whose path is in `NPC_WASM`.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::{env, fs};

use lzma_rust2::{LzmaOptions, LzmaWriter};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::var("NPC_WASM")?;
    println!("cargo::rerun-if-env-changed=NPC_WASM");
    println!("cargo::rerun-if-changed={path}");
    let module = fs::read(path)?;

    // WebAssembly's instructions are not aligned, so a byte's position says nothing about it.
    let options = LzmaOptions { lc: 4, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(6) };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(module.len() as u64))?;
    writer.write_all(&module)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("npc.lzma"), writer.finish()?)?;
    Ok(())
}
