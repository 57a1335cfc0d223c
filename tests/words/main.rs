//! Variants, templates, translations, and the player's prompt.

#[path = "../common/mod.rs"]
mod common;

mod language;
mod prompt;
mod strings;
mod templates;
mod variants;

use npc::{Language, World};

/// A `.po` file in the language `code`. An original that starts with `>` is a command.
fn po(code: &str, entries: &[(&str, &str)]) -> String {
    let quoted = |text: &str| serde_json::to_string(text).unwrap();
    let entry = |(original, translation): &(&str, &str)| {
        let (context, original) = match original.strip_prefix('>') {
            Some(words) => ("msgctxt \"command\"\n", words),
            None => ("", *original),
        };
        format!("\n{context}msgid {}\nmsgstr {}\n", quoted(original), quoted(translation))
    };
    let entries: String = entries.iter().map(entry).collect();
    format!("msgid \"\"\nmsgstr \"Language: {code}\\n\"\n{entries}")
}

/// It must have no warnings.
fn language(code: &str, entries: &[(&str, &str)]) -> Option<Language> {
    let language = Language::parse("test.po", po(code, entries).as_bytes()).unwrap();
    assert_eq!(common::render(language.warnings()), "");
    Some(language)
}

fn said(world: &mut World, ticks: u32) -> String {
    common::transcript(&common::run_ticks(world, ticks))
}
