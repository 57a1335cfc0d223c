//! Each editor colours the words that the language has, and no others.

use std::collections::BTreeSet;

use npc::Reference;

const HIGHLIGHTERS: [(&str, &str); 2] = [
    ("VS Code", include_str!("../../editors/vscode/syntaxes/npc.tmLanguage.json")),
    ("Vim", include_str!("../../editors/vim/syntax/npc.vim")),
];

/// The words of the first group `(one|two|...)` in `file` that has `member`.
fn alternatives<'a>(file: &'a str, member: &str) -> BTreeSet<&'a str> {
    let mut groups = file.split(['(', ')']).map(|group| group.split('|').collect::<BTreeSet<_>>());
    groups.find(|words| words.contains(member)).unwrap_or_default()
}

fn keywords() -> BTreeSet<&'static str> {
    npc::declarations().into_iter().map(|(keyword, _)| keyword).collect()
}

#[test]
fn highlighters_have_the_words_of_the_language() {
    let sections = npc::declarations().into_iter().flat_map(|(_, sections)| sections).collect();
    let steps =
        Reference::all().iter().filter(|it| it.topic == "Steps").map(|it| it.name).collect();
    for (editor, file) in HIGHLIGHTERS {
        assert_eq!(alternatives(file, "action"), keywords(), "{editor}");
        assert_eq!(alternatives(file, "needs"), sections, "{editor}");
        assert_eq!(alternatives(file, "achieve"), steps, "{editor}");
    }
}

#[test]
fn each_keyword_has_a_snippet_that_reads() {
    let snippets = include_str!("../../editors/vscode/snippets.json");
    let snippets: serde_json::Value = serde_json::from_str(snippets).unwrap();
    for keyword in keywords() {
        let lines = snippets[keyword]["body"].as_array().expect(keyword);
        let body = lines.iter().map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n");
        let body = (1..10).fold(body, |body, number| body.replace(&format!("${{{number}:"), ""));
        let script = body.replace('}', "").replace('\\', "}");
        let outline = npc::World::builder().source("snippet.npc", &*script).check();
        // A quantity defines the predicate that holds its values.
        let kind = if keyword == "quantity" { "predicate" } else { keyword };
        assert!(outline.definitions.iter().any(|it| it.kind == kind), "{script}");
    }
}
