//! Long, deep and wide text, read on a small stack.

use npc::{Limits, World};

use crate::common::load;

const LENGTH: usize = 100_000;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn long_terms_are_read_and_written() {
    on_a_small_stack(|| {
        let world = load("");
        for (opening, repeated, closing) in [
            ("[", "a,", "a]"),
            ("f(", "a,", "a)"),
            ("", "a,", "a"),
            ("", "1+", "1"),
            ("", "\\+ ", "\\+a"),
            ("\"", "é\\n", "\""),
            ("", "é", ""),
            ("", "=", ""),
        ] {
            let text = format!("{opening}{}{closing}", repeated.repeat(LENGTH));
            assert!(world.parse(&text).unwrap().to_string() == text, "{repeated}");
        }
        for layout in [" \u{A0}", "%\n", "/**/"] {
            assert!(world.parse(&format!("{}a", layout.repeat(LENGTH))).is_ok());
        }
    });
}

#[test]
fn nesting_has_a_limit_that_can_be_raised() {
    let nested = |depth| format!("{}a{}", "f(".repeat(depth), ")".repeat(depth));
    on_a_small_stack(move || {
        let mut world = load("");
        assert!(world.parse(&nested(1_000)).is_ok());
        let errors = world.parse(&nested(1_001)).unwrap_err();
        assert_eq!(errors[0].message(), "this passes the limit of 1000 nested brackets");
        assert!(errors[0].help_text().unwrap().contains("--max-nesting"));
        world.limits_mut().nesting = LENGTH as u64;
        assert!(world.parse(&nested(LENGTH)).is_ok());
    });
}

#[test]
fn source_size_has_a_limit() {
    let mut limits = Limits::default();
    limits.source_bytes = 6;
    let build = |text| World::builder().limits(limits.clone()).source("test.npc", text).build();
    assert!(build("a. b.\n").is_ok());
    assert!(build("a. bc.\n").unwrap_err().to_string().contains("--max-source"));
}

#[test]
fn messages_about_huge_tokens_stay_short() {
    let word = "x".repeat(LENGTH);
    for script in [format!("a({word} {word})."), format!("X{word}(a)."), format!("npc a {word} b.")]
    {
        assert!(World::from_source("test.npc", script).unwrap_err().to_string().len() < 500);
    }
}

#[test]
fn one_clause_has_a_bounded_size() {
    let script = format!("a(`{}`).\nb c.", "x".repeat(8_000_000));
    let errors = World::from_source("test.npc", script).unwrap_err();
    let codes: Vec<_> = errors.iter().map(|error| error.code()).collect();
    assert_eq!(codes, ["source-too-long", "missing-comma"]);
}
