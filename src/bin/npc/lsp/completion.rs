//! The words that could stand at the cursor, as the protocol gives them.

use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation};
use lsp_types::{MarkupContent, MarkupKind};

use super::client::Client;
use super::hover::signature;
use super::offers::{Offer, offers};
use super::words::Word;
use crate::text::meaning;

pub fn complete(word: &Word, client: &Client) -> Vec<CompletionItem> {
    let documented = |value| match client.takes_markdown_in_completions {
        true => Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }),
        false => Documentation::String(value),
    };
    let opening = word.opening();
    let item = |(name, offer): (&str, Offer)| {
        let (kind, detail, words) = match offer {
            Offer::Keyword => (Kind::KEYWORD, None, meaning(opening, name)),
            Offer::Variable => (Kind::VARIABLE, None, None),
            Offer::Defined(symbol) => {
                let kind = match symbol.kind {
                    "action" => Kind::METHOD,
                    "npc" => Kind::CLASS,
                    _ => Kind::FUNCTION,
                };
                (kind, Some(signature(symbol)), Some(symbol.comment.as_str()))
            }
            Offer::BuiltIn(own) => (Kind::FUNCTION, Some(own.usage.into()), Some(own.summary)),
            Offer::Thing => (client.constant_kind(), None, None),
        };
        let is_name = kind != Kind::VARIABLE;
        CompletionItem {
            label: if is_name { npc::Term::atom(name).to_string() } else { name.to_owned() },
            kind: Some(kind),
            detail,
            documentation: words.filter(|own| !own.is_empty()).map(str::to_owned).map(documented),
            ..CompletionItem::default()
        }
    };
    let all = offers(&word.document.text, word.range.clone(), &word.outline().definitions);
    all.into_iter().map(item).collect()
}
