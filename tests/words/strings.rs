use std::collections::BTreeSet;
use std::fs;

use npc::{Language, World};

fn strings(path: &str) -> String {
    npc::tools::strings(World::builder().source(path, fs::read(path).unwrap())).unwrap()
}

#[test]
fn each_text_has_its_place_and_stays_in_it() {
    let file = strings("tests/words/awkward.npc");
    insta::assert_snapshot!(file);
    let started = file.replace("Language: ", "Language: fr");
    assert_eq!(Language::parse("a.po", started.as_bytes()).unwrap().warnings(), []);
}

#[test]
fn the_french_tavern_leaves_nothing_out() {
    let entries = |file: &str| -> BTreeSet<String> {
        let keys = |entry: &str| {
            entry
                .lines()
                .filter(|line| line.starts_with("msgid") || line.starts_with("msgctxt"))
                .collect()
        };
        file.split("\n\n").map(keys).collect()
    };
    let french = fs::read_to_string("examples/tavern.fr.po").unwrap();
    assert_eq!(entries(&french), entries(&strings("examples/tavern.npc")));
    assert!(!french.contains("msgstr \"\"\n\n") && !french.contains("fuzzy"));
    assert_eq!(Language::parse("fr.po", french.as_bytes()).unwrap().warnings(), []);
}
