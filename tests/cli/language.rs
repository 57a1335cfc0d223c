//! `npc strings` and `--language`.

use crate::desk::Desk;

const SCRIPT: &str = r#"action bow(Who) says "{Who} bows.".  npc ann steps do(bow(ann))."#;

/// A desk whose `fr.po` is what `npc strings` wrote, with its one line translated.
fn translated(line: &str) -> Desk {
    let desk = Desk::with(SCRIPT);
    let file = desk.npc("strings a.npc").ends(0, &[]).out.replace("Language: ", "Language: fr");
    desk.write("fr.po", file.replace("bows.\"\nmsgstr \"", &format!("bows.\"\nmsgstr \"{line}")));
    desk
}

#[test]
fn what_strings_writes_becomes_a_translation() {
    let desk = translated("{Who} salue.");
    desk.npc("run a.npc --language fr.po").prints("Ann salue.\n");
    desk.npc("check a.npc --language fr.po --deny-warnings").prints("");
    let ran = desk.typing("repl a.npc --language fr.po", ":reload\n:tick\n");
    assert!(ran.out.contains("Ann salue."), "{}", ran.out);
    desk.npc("run a.npc --language fr.po --trace --report run.html").ends(0, &["] said bow-"]);
    assert!(desk.read("run.html").contains("Ann salue."));
}

#[test]
fn a_mistake_in_an_entry_is_a_warning() {
    let desk = translated("{Qui} salue.");
    let parts = ["bad-translation", "fr.po:", "{Qui} is not a variable"];
    assert_eq!(desk.npc("run a.npc --language fr.po").ends(0, &parts).out, "Ann bows.\n");
    desk.npc("check a.npc --language fr.po --deny-warnings").ends(1, &parts);
}

#[test]
fn a_file_that_cannot_serve_is_an_error() {
    let desk = translated("{Who} salue.");
    desk.npc("run a.npc --language fr.pot").ends(1, &["cannot read fr.pot", "did you mean fr.po?"]);
    desk.npc("run a.npc --language fr.po --max-source 200").ends(1, &["--max-source"]);
    desk.npc("run a.npc --language fr.po --save fr.po").ends(2, &["fr.po", "would be overwritten"]);
    let ran = desk.npc("check a.npc --language a.npc --format json");
    assert!(ran.ends(1, &[]).out.contains("\"code\": \"bad-language\""));
}
