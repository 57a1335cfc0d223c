//! Files as people save them.

use npc::World;

use crate::common::{render, run_ticks, transcript};

const CLEAN: &str = "% A comment.
at(zoé, café).
npc zoé
    steps at(zoé, Été), print(Été), print('déjà\\
vu'), print(\"on two
lines\"), atom_length(café, N), print(N).
";

fn output(bytes: impl Into<Vec<u8>>) -> String {
    let mut world = World::builder().source("test.npc", bytes).build().unwrap();
    transcript(&run_ticks(&mut world, 10))
}

fn utf16(bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_run() {
    let texts = [
        CLEAN.to_owned(),
        format!("\u{FEFF}{CLEAN}"),
        format!("#!/usr/bin/env -S npc run\n{CLEAN}"),
        format!("\u{FEFF}#!/usr/bin/env -S npc run\n{CLEAN}"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(' ', "\u{A0}"),
        CLEAN.replace(".\n", ".\u{200B}\n"),
        CLEAN.replace('é', "e\u{301}").replace('à', "a\u{300}"),
        CLEAN.replacen('é', "e\u{301}", 1).replacen('É', "E\u{301}", 1),
    ];
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(output(&*bytes), "cafédéjàvuon two\nlines4", "{}", bytes.escape_ascii());
    }
}

#[test]
fn lines_are_counted_with_every_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let errors = World::from_source("test.npc", format!("a.{end}{end}é(b c).")).unwrap_err();
        assert_eq!(errors[0].labels()[0].to_string(), "test.npc:3:5");
    }
}

#[test]
fn other_encodings_are_named() {
    let files: [&[u8]; 6] = [
        b"at(jim, hall).\nat(zo\xE9, caf\xE9).\n",
        b"said(\x93Hello\x94).",
        b"a\0t\0.\0",
        b"\xFF\xFEa\0.",
        b"\xFF\xFE\0\0a\0\0\0",
        b"\x89PNG\r\n\x1A\n\0\0",
    ];
    let report = |bytes| render(&World::builder().source("test.npc", bytes).check().diagnostics);
    insta::assert_snapshot!(files.map(report).join("\n"));
}
