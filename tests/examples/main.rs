//! The example scripts. `NAME.out` and `NAME-STORY.out` here are transcripts of `examples/NAME.npc`.

#[path = "../common/mod.rs"]
mod common;
mod mystery;
mod transcript;
mod village;

use std::path::{Path, PathBuf};

fn example_of(session: &Path) -> PathBuf {
    let stem = session.file_stem().unwrap().to_str().unwrap();
    let name = stem.split_once('-').map_or(stem, |(name, _)| name);
    PathBuf::from(format!("examples/{name}.npc"))
}

#[test]
fn examples_print_their_transcripts() {
    for session in common::files("tests/examples", "out") {
        transcript::matches(&example_of(&session), &session);
    }
}

#[test]
fn every_example_has_a_transcript_and_no_warnings() {
    let sessions = common::files("tests/examples", "out");
    for script in common::files("examples", "npc") {
        transcript::npc(&["check", script.to_str().unwrap(), "--deny-warnings"], "");
        // The scripts of host games are run by those games' own tests.
        let text = std::fs::read_to_string(&script).unwrap();
        let is_alone = !common::headers(&text, "run").is_empty();
        let is_covered = sessions.iter().any(|session| script.ends_with(example_of(session)));
        assert!(is_covered || !is_alone, "{} has no transcript", script.display());
    }
}
