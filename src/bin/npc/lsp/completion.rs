//! The words that could stand at the cursor. The editor narrows them as one types.

use std::collections::BTreeSet;

use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation};
use lsp_types::{MarkupContent, MarkupKind};
use npc::Reference;

use super::client::Client;
use super::hover::{meaning, signature};
use super::words::{Word, is_variable, pieces};

pub fn complete(word: &Word, client: &Client) -> Vec<CompletionItem> {
    let text = &word.document.text;
    let before = text[..word.range.start].trim_end();
    let wants_action = ["do(", "try("].iter().any(|opening| before.ends_with(opening));
    let mut items = Items { in_markdown: client.takes_markdown_in_completions, ..Items::default() };
    let is_first = word.range.start == word.sentence().start;
    for (keyword, sections) in npc::declarations().into_iter().filter(|_| !wants_action) {
        let words = match keyword {
            _ if is_first => vec![keyword],
            _ if keyword == word.opening() => sections,
            _ => continue,
        };
        for name in words {
            items.add(name, Kind::KEYWORD, "", meaning(keyword, name).unwrap_or_default());
        }
    }
    let others = |piece: &std::ops::Range<usize>| *piece != word.range;
    for piece in word.pieces_in(word.sentence()).filter(others) {
        if is_variable(word.text(&piece)) {
            items.add(word.text(&piece), Kind::VARIABLE, "", "");
        }
    }
    for symbol in &word.outline().definitions {
        let kind = match symbol.kind {
            "action" => Kind::METHOD,
            "predicate" | "script" if !wants_action => Kind::FUNCTION,
            "npc" if !wants_action => Kind::CLASS,
            _ => continue,
        };
        if items.is_new(&symbol.name, symbol.kind, symbol.arity) {
            items.add(&symbol.name, kind, &signature(symbol), &symbol.comment);
        }
    }
    if wants_action {
        return items.found;
    }
    for built_in in Reference::all() {
        if items.is_new(built_in.name, "predicate", built_in.arity) {
            items.add(built_in.name, Kind::FUNCTION, built_in.usage, built_in.summary);
        }
    }
    // The things of the world have no definitions, only mentions.
    for name in pieces(text).filter(others).map(|piece| &text[piece]) {
        if !is_variable(name) {
            items.add(name, client.constant_kind(), "", "");
        }
    }
    items.found
}

#[derive(Default)]
struct Items<'a> {
    in_markdown: bool,
    found: Vec<CompletionItem>,
    names: BTreeSet<&'a str>,
    /// By name, kind and arity.
    things: BTreeSet<(&'a str, &'a str, usize)>,
}

impl<'a> Items<'a> {
    fn is_new(&mut self, name: &'a str, kind: &'a str, arity: usize) -> bool {
        self.things.insert((name, kind, arity))
    }

    /// Adds a word, unless it is there and this says no more about it.
    fn add(&mut self, name: &'a str, kind: Kind, detail: &str, documentation: &str) {
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name != "_";
        if !is_word || (!self.names.insert(name) && detail.is_empty()) {
            return;
        }
        let is_name = kind != Kind::VARIABLE;
        let text = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let documented = |value| match self.in_markdown {
            true => {
                Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value })
            }
            false => Documentation::String(value),
        };
        self.found.push(CompletionItem {
            label: if is_name { npc::Term::atom(name).to_string() } else { name.to_owned() },
            kind: Some(kind),
            detail: text(detail),
            documentation: text(documentation).map(documented),
            ..CompletionItem::default()
        });
    }
}
