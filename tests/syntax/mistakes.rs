//! The wording of every syntax error, with the source beside it.

use crate::common::{check, load, render};

#[test]
fn in_files() {
    let files = include_str!("mistakes.npc").split("\n\n").skip(1);
    let reports: Vec<_> = files.map(|file| format!("{file}\n\n{}", errors(file))).collect();
    insta::assert_snapshot!(reports.join("\n----------------------------------------\n"));
}

fn errors(file: &str) -> String {
    let outline = npc::World::builder().source("test.npc", file).check();
    render(outline.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()))
}

#[test]
fn in_single_terms() {
    let world = load("");
    let report = |text| render(&world.parse(text).unwrap_err());
    insta::assert_snapshot!(["", "a. b", "a b", "f(a", "X =", "a(\u{1})"].map(report).join("\n"));
}

#[test]
fn errors_stop_at_a_cap() {
    let report = check(&"a b.\n".repeat(1_000));
    assert_eq!(report.matches("error[").count(), 51);
    assert!(report.contains("error[too-many-errors]: stopped after 50 syntax errors"));
}
