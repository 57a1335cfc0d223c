//! Keeps `include/npc.h` equal to what the code exports.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let bindings = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_root_or_default(root))
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap();
    let mut expected = Vec::new();
    bindings.write(&mut expected);
    let header = root.join("include/npc.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &expected).unwrap();
    }
    assert!(
        std::fs::read(&header).unwrap() == expected,
        "include/npc.h is out of date: run UPDATE_HEADER=1 cargo test -p npc-c"
    );
}

#[test]
fn the_version_is_that_of_the_language() {
    let line = concat!("version = \"", env!("CARGO_PKG_VERSION"), "\"");
    assert!(include_str!("../../../Cargo.toml").lines().any(|own| own == line));
}
