//! Loading and the checks that come with it.

#[path = "../common/mod.rs"]
mod common;

mod actions;
mod library;
mod loading;
mod outline;
mod sheets;

use std::fs;

use common::{check, files, render};
use npc::World;

#[test]
fn each_case_has_the_diagnostics_of_its_snapshot() {
    for path in files("tests/checks/cases", "npc") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::assert_snapshot!(name, check(&fs::read_to_string(&path).unwrap()));
    }
}

#[test]
fn ordinary_programs_give_no_warning() {
    assert_eq!(check(include_str!("ordinary.npc")), "");
}

#[test]
fn the_standard_library_gives_no_warning() {
    let uses: Vec<String> = files("stdlib", "npc")
        .iter()
        .filter(|path| path.parent().unwrap().ends_with("stdlib"))
        .map(|path| format!(":- use_module(library({})).\n", path.file_stem().unwrap().display()))
        .collect();
    assert!(!uses.is_empty());
    for script in uses.iter().chain([&uses.concat()]) {
        assert_eq!(check(script), "", "{script}");
    }
}

#[test]
fn examples_and_scenarios_are_warned_of_true_faults_only() {
    let mut warned = Vec::new();
    for path in files("examples", "npc").into_iter().chain(files("tests/scenarios", "npc")) {
        let builder = World::builder().file(path.to_str().unwrap()).loader(|path| fs::read(path));
        let name = path.file_name().unwrap().display();
        warned
            .extend(builder.check().diagnostics.iter().map(|warning| format!("{name}: {warning}")));
    }
    // Each of these scenarios is about what it is warned of.
    let expected = [
        "commitment.npc: priority keeps the value that N had when the goal started",
        "failure.npc: no action can bring about winged(ann)",
    ];
    warned.sort();
    assert_eq!(warned, expected);
}

#[test]
fn a_load_gives_the_same_warnings_as_a_check() {
    let script = include_str!("cases/unknown_script.npc");
    assert_eq!(render(common::load(script).warnings()), check(script));
}

#[test]
fn a_flood_of_warnings_or_errors_is_cut_short() {
    for line in ["p :- missing_NUMBER.\n", "NUMBER.\n"] {
        let script: String =
            (0..500).map(|number| line.replace("NUMBER", &number.to_string())).collect();
        let diagnostics = World::builder().source("flood.npc", script).check().diagnostics;
        assert_eq!((diagnostics.len(), diagnostics[100].code()), (101, "too-many"));
    }
}

#[test]
fn long_chains_do_not_overflow_a_small_stack() {
    let chain = |link: &str| vec!["p"; 20_000].join(link);
    let script = format!(
        "p.  q :- {0}.  action a(_) needs {1} causes {2}.  npc n steps {2}, wait([{2}]).",
        chain(" -> "),
        chain(" ; "),
        chain(", "),
    );
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(move || check(&script)).unwrap().join().unwrap();
}

#[test]
fn every_code_is_in_the_manual() {
    let manual = include_str!("../../docs/checks.md");
    for path in files("src/program", "rs").into_iter().chain(files("src/agent/session/traps", "rs"))
    {
        let code = fs::read_to_string(path).unwrap();
        for call in [
            "Diagnostic::error(",
            "Diagnostic::warning(",
            "Diagnostic::note(",
            "Diagnostic::new(severity,",
            "CODE: &str =",
        ] {
            let literal = |rest: &str| {
                Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.to_owned())
            };
            for name in code.split(call).skip(1).filter_map(literal) {
                assert!(manual.contains(&format!("`{name}`")), "docs/checks.md lacks {name}");
            }
        }
    }
}
