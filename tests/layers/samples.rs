//! Small crates that show that the checks find what they should, and nothing else.

use std::fs;

use crate::circles::circles;
use crate::modules::Crate;
use crate::upward_imports;

fn sample(files: &[(&str, &str)]) -> Crate {
    let package = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = package.path().join("src").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    Crate::read(package.path(), "src/lib.rs")
}

/// The first line of each circle, where `run/step.rs` uses `state/mind.rs` and the files of `state`
/// have these additions.
fn circles_with(mind: &str, queue: &str) -> Vec<String> {
    let all = sample(&[
        ("lib.rs", "mod run; mod state; pub use run::Step as Public;"),
        ("run/mod.rs", "mod step; pub use step::*;"),
        ("run/step.rs", "use crate::state::Mind; pub struct Step(Mind);"),
        ("state/mod.rs", "mod mind; mod queue; pub use {mind::Mind, queue::Queue};"),
        ("state/mind.rs", &format!("pub struct Mind(super::Queue); {mind}")),
        ("state/queue.rs", &format!("pub struct Queue; {queue}")),
    ]);
    let first_line = |circle: &String| circle.lines().next().unwrap().replace('\\', "/");
    circles(&all, "src").iter().map(first_line).collect()
}

#[test]
fn re_exports_comments_and_unit_tests_make_no_circle() {
    let queue = r#"
        /// See [`super::Mind`].
        pub(super) const NAME: &str = "super::Mind";
        #[cfg(test)] mod tests { use crate::state::Mind; }"#;
    assert_eq!(circles_with("", queue), [""; 0]);
}

#[test]
fn a_circle_of_files_is_found_however_the_path_is_written() {
    for queue in [
        "use super::Mind;",
        "use crate::state::{self as all}; fn f(_: Vec<all::Mind>) {}",
        "use super::*; impl Mind {}",
        "fn f() { super::mind::Mind::new(); }",
        "fn f() { assert!(matches!(x, crate::state::Mind(_))); }",
        "mod inner { fn f() { use super::super::Mind; } }",
    ] {
        let circle = "a circle among src/state/mind.rs, src/state/queue.rs:";
        assert_eq!(circles_with("", queue), [circle], "{queue}");
    }
}

#[test]
fn a_circle_of_folders_is_found_through_re_exports() {
    assert_eq!(circles_with("use crate::Public;", ""), ["a circle among src/run, src/state:"]);
}

#[test]
#[should_panic = "there are no files in src/gone"]
fn a_folder_with_no_files_is_an_error() {
    circles(&sample(&[("lib.rs", "")]), "src/gone");
}

#[test]
fn an_import_from_a_higher_layer_is_found_through_the_root() {
    let all = sample(&[
        ("lib.rs", "mod low; mod high; pub use high::High;"),
        ("low.rs", "pub struct Low(crate::High);"),
        ("high.rs", "use crate::low::Low; pub struct High;"),
    ]);
    let found = upward_imports(&all, &["low", "high"]).concat().replace('\\', "/");
    assert_eq!(found, "src/low.rs uses crate::High of src/high.rs");
}
