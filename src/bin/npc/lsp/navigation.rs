//! Go to definition, references and the outline.

use std::collections::BTreeMap;
use std::ops::Range;

use lsp_types::{DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind};
use npc::{Label, Outline, Symbol};

use super::client::Client;
use super::pieces::{pieces, pieces_in};
use super::places::Lines;
use super::words::{Word, normal};
use super::workspace::{Document, Workspace};

pub fn definitions(workspace: &Workspace, word: &Word) -> Vec<Location> {
    let Document { name, text, .. } = word.document;
    if word.is_variable() {
        return workspace.locations_in(name, text, occurrences(word).take(1));
    }
    if let Some(file) = word.symbol.filter(|symbol| symbol.kind == "file") {
        return workspace.locations(&[&file.whole]);
    }
    workspace.locations(&places(word.among(&word.outline().definitions)))
}

pub fn references(workspace: &Workspace, word: &Word, with_definitions: bool) -> Vec<Location> {
    let (Document { name, text, .. }, outline) = (word.document, word.outline());
    if word.is_variable() {
        return workspace.locations_in(name, text, occurrences(word));
    }
    if word.symbol.is_none_or(|symbol| symbol.kind == "npc") {
        // The outline does not list the things of the world, but their names mean one thing each.
        let mut files = files(outline);
        files.insert(name, text);
        let mentions = |(name, text): (&str, &str)| {
            let is_word = |piece: &Range<usize>| normal(&text[piece.clone()]) == word.name;
            workspace.locations_in(name, text, pieces(text).filter(is_word))
        };
        return files.into_iter().flat_map(mentions).collect();
    }
    let mut symbols = word.among(&outline.references);
    if with_definitions {
        symbols.extend(word.among(&outline.definitions));
    }
    workspace.locations(&places(symbols))
}

/// Each place of a variable in its sentence.
fn occurrences<'a>(word: &'a Word) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_same = |piece: &Range<usize>| match word.name.as_str() {
        "_" => *piece == word.range,
        name => normal(word.text(piece)) == name,
    };
    pieces_in(&word.document.text, word.sentence()).filter(is_same)
}

fn places(symbols: Vec<&Symbol>) -> Vec<&Label> {
    let mut places: Vec<_> = symbols.into_iter().map(|symbol| &symbol.place).collect();
    places.sort_by_key(|place| (place.file(), place.range().start));
    places
}

/// The text of each source that has a symbol, by name.
fn files(outline: &Outline) -> BTreeMap<&str, &str> {
    let symbols = outline.definitions.iter().chain(&outline.references);
    symbols.map(|symbol| (symbol.place.file(), symbol.place.text())).collect()
}

#[expect(deprecated, reason = "the types have no other constructors")]
pub fn outline(document: &Document, client: &Client) -> DocumentSymbolResponse {
    let lines = Lines::new(&document.text);
    let kind = |symbol: &Symbol| match symbol.kind {
        "predicate" => SymbolKind::FUNCTION,
        "npc" => SymbolKind::CLASS,
        "goal" | "reaction" => client.event_kind(),
        "veto" | "hide" => SymbolKind::PROPERTY,
        _ => SymbolKind::METHOD,
    };
    let nested = |symbol: &Symbol| DocumentSymbol {
        name: title(symbol),
        detail: Some(symbol.kind.to_owned()),
        kind: kind(symbol),
        range: lines.range(symbol.whole.range()),
        selection_range: lines.range(symbol.place.range()),
        tags: None,
        deprecated: None,
        children: None,
    };
    let flat = |symbol: &Symbol| SymbolInformation {
        name: title(symbol),
        kind: kind(symbol),
        location: Location::new(document.uri.clone(), lines.range(symbol.whole.range())),
        tags: None,
        deprecated: None,
        container_name: None,
    };
    let definitions = document.check.outline.definitions.iter();
    let own = definitions.filter(|symbol| document.holds(&symbol.place));
    match client.takes_symbol_trees {
        true => DocumentSymbolResponse::Nested(own.map(nested).collect()),
        false => DocumentSymbolResponse::Flat(own.map(flat).collect()),
    }
}

/// Never blank, which VS Code refuses.
fn title(symbol: &Symbol) -> String {
    match symbol.kind {
        "predicate" | "action" | "script" => format!("{}/{}", symbol.name, symbol.arity),
        _ => symbol.head.clone(),
    }
}
