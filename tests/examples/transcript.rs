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
pub fn matches(script: &Path, session: &Path) {
    let arguments = common::command_line(&fs::read_to_string(script).unwrap(), script);
    let typed = fs::read_to_string(session.with_extension("in")).unwrap_or_default();
    let printed = npc(&arguments.expect("a `% run:` line"), &typed);
    let transcript = session.with_extension("out");
    if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
        fs::write(&transcript, &printed).unwrap();
    }
    let expected = fs::read_to_string(&transcript).unwrap();
    assert!(printed == expected, "{} differs from:\n{printed}", transcript.display());
}
