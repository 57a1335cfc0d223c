//! Running a script as its `% run:` line says, and comparing what it prints with a transcript.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use crate::common;

/// Runs `npc` with `typed` as its input, and gives all that it prints, in order. It must succeed.
pub fn npc(arguments: &[impl AsRef<str>], typed: &str) -> String {
    let arguments: Vec<&str> = arguments.iter().map(AsRef::as_ref).collect();
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(typed.as_bytes()).unwrap();
    input.rewind().unwrap();
    let output = tempfile::NamedTempFile::new().unwrap();
    let status = Command::new(env!("CARGO_BIN_EXE_npc"))
        .args(&arguments)
        .stdin(input)
        .stdout(output.as_file().try_clone().unwrap())
        .stderr(output.as_file().try_clone().unwrap())
        .status()
        .unwrap();
    let printed = fs::read_to_string(output.path()).unwrap();
    assert!(status.success(), "npc {arguments:?} ends with {status}:\n{printed}");
    printed
}

/// Runs `script`, typing `SESSION.in` if there is one, and expects `SESSION.out`: standard output
/// and standard error together, as a terminal shows them. `UPDATE_TRANSCRIPTS=1` rewrites it.
/// The session `NAME-fr` is played in the translation `NAME.fr.po`, if the script has one beside it.
pub fn matches(script: &Path, session: &Path) {
    let arguments = common::command_line(&fs::read_to_string(script).unwrap(), script);
    let typed = fs::read_to_string(session.with_extension("in")).unwrap_or_default();
    let mut arguments = arguments.expect("a `% run:` line");
    let story = session.file_stem().unwrap().to_str().unwrap().replace('-', ".");
    let translation = script.with_file_name(story + ".po");
    if translation.exists() {
        arguments.extend(["--language", translation.to_str().unwrap()].map(String::from));
    }
    let printed = npc(&arguments, &typed);
    let transcript = session.with_extension("out");
    if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
        fs::write(&transcript, &printed).unwrap();
    }
    let expected = fs::read_to_string(&transcript).unwrap();
    assert!(printed == expected, "{} differs from:\n{printed}", transcript.display());
}
