//! Each script under `tests/scenarios` gives exactly the output in the file beside it.

use std::fs;
use std::process::Command;

use crate::{common, desk};

#[test]
fn every_scenario_gives_its_output() {
    let scripts = common::files("tests/scenarios", "npc");
    assert!(!scripts.is_empty());
    let mut faults = Vec::new();
    for path in scripts {
        let script = fs::read_to_string(&path).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_npc"));
        command.args(common::command_line(&script, &path).expect("a `% run:` line"));
        let ran = desk::run(&mut command, &fs::read(path.with_extension("in")).unwrap_or_default());
        let expected = fs::read_to_string(path.with_extension("out")).unwrap();
        let status = common::headers(&script, "exit").first().map_or(0, |n| n.parse().unwrap());
        let has_notes =
            common::headers(&script, "stderr").iter().all(|part| ran.err.contains(part));
        if (&ran.out, ran.status, has_notes) != (&expected, status, true) {
            let desk::Ran { status, out, err } = ran;
            faults.push(format!("{path:?}: status {status}\n{err}got:\n{out}not:\n{expected}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
