//! What the editor has said that it can show. The protocol lets a server assume nothing more.

use lsp_types::{CompletionItemKind, SymbolKind};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Client {
    pub takes_markdown_in_hovers: bool,
    pub takes_markdown_in_completions: bool,
    /// An outline as a tree of `DocumentSymbol`, and not only as a list of `SymbolInformation`.
    pub takes_symbol_trees: bool,
    /// A diagnostic's other places.
    pub takes_related_places: bool,
    /// The version of the text that diagnostics are about.
    pub takes_versions: bool,
    symbol_kinds: Vec<SymbolKind>,
    completion_kinds: Vec<CompletionItemKind>,
}

impl Client {
    /// Reads the parameters of `initialize`. Each capability is read by itself, so that one which
    /// is malformed costs no other.
    pub fn new(params: &Value) -> Client {
        fn read<T: DeserializeOwned + Default>(params: &Value, path: &str) -> T {
            let value = params["capabilities"]["textDocument"].pointer(path);
            value.and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
        }
        // The formats come in the order of the client's liking.
        let prefers_markdown =
            |path| read::<Vec<String>>(params, path).first().is_some_and(|own| own == "markdown");
        Client {
            takes_markdown_in_hovers: prefers_markdown("/hover/contentFormat"),
            takes_markdown_in_completions: prefers_markdown(
                "/completion/completionItem/documentationFormat",
            ),
            takes_symbol_trees: read(params, "/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_related_places: read(params, "/publishDiagnostics/relatedInformation"),
            takes_versions: read(params, "/publishDiagnostics/versionSupport"),
            symbol_kinds: read(params, "/documentSymbol/symbolKind/valueSet"),
            completion_kinds: read(params, "/completion/completionItemKind/valueSet"),
        }
    }

    /// The kind for a goal or a reaction. The protocol's first version had no `EVENT`.
    pub fn event_kind(&self) -> SymbolKind {
        let is_known = self.symbol_kinds.contains(&SymbolKind::EVENT);
        if is_known { SymbolKind::EVENT } else { SymbolKind::METHOD }
    }

    /// The kind for a name such as `kitchen`. The protocol's first version had no `CONSTANT`.
    pub fn constant_kind(&self) -> CompletionItemKind {
        let is_known = self.completion_kinds.contains(&CompletionItemKind::CONSTANT);
        if is_known { CompletionItemKind::CONSTANT } else { CompletionItemKind::VALUE }
    }
}
