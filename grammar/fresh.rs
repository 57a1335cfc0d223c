//! Checks that `src/syntax/grammar.rs` is what LALRPOP makes of `sentence.lalrpop`.

use std::path::Path;
use std::{env, fs};

const REGENERATE: &str = "UPDATE_PARSER=1 cargo test --manifest-path grammar/Cargo.toml";

#[test]
fn the_checked_in_parser_matches_the_grammar() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = Path::new(env!("CARGO_TARGET_TMPDIR"));
    lalrpop::Configuration::new()
        .set_out_dir(out)
        .force_build(true)
        .emit_whitespace(false)
        .process_file(here.join("sentence.lalrpop"))
        .expect("the grammar is valid");
    let generated = fs::read_to_string(out.join("sentence.rs")).unwrap();

    let checked_in = here.join("../src/syntax/grammar.rs");
    if env::var_os("UPDATE_PARSER").is_some() {
        fs::write(&checked_in, &generated).unwrap();
    }
    let is_fresh = fs::read_to_string(checked_in).unwrap() == generated;
    assert!(is_fresh, "src/syntax/grammar.rs is out of date. Run: {REGENERATE}");
}
