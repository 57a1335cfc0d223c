//! What a name means: the comment at its definition, or the manual's words for a built-in.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use npc::{Reference, Symbol};

use super::client::Client;
use super::places::Lines;
use super::words::Word;
use crate::text::meaning;

/// A table of facts can have thousands of runs; the first few say enough.
const MOST_DEFINITIONS: usize = 4;

/// A piece of code, and what it means.
struct Entry {
    code: String,
    words: String,
}

pub fn hover(word: &Word, client: &Client) -> Option<Hover> {
    let mut entries: Vec<Entry> = keyword(word).into_iter().collect();
    if entries.is_empty() {
        entries = defined(word);
    }
    if entries.is_empty() {
        entries = built_in(word).map(|it| described(it.usage, it.summary)).collect();
    }
    let (kind, opening, closing, rule) = match client.takes_markdown_in_hovers {
        true => (MarkupKind::Markdown, "```npc\n", "\n```", "\n\n---\n\n"),
        false => (MarkupKind::PlainText, "", "", "\n\n"),
    };
    let written = |Entry { code, words }: &Entry| {
        format!("{opening}{code}{closing}\n\n{words}").trim_end().to_owned()
    };
    let value = entries.iter().map(written).collect::<Vec<_>>().join(rule);
    let range = Lines::new(&word.document.text).range(word.range.clone());
    let contents = HoverContents::Markup(MarkupContent { kind, value });
    (!entries.is_empty()).then_some(Hover { contents, range: Some(range) })
}

fn described(code: &str, words: &str) -> Entry {
    Entry { code: code.to_owned(), words: words.to_owned() }
}

fn defined(word: &Word) -> Vec<Entry> {
    let mut definitions = word.among(&word.outline().definitions);
    if definitions.iter().any(|symbol| !symbol.comment.is_empty()) {
        definitions.retain(|symbol| !symbol.comment.is_empty());
    }
    let describe = |symbol: &Symbol| described(&signature(symbol), &symbol.comment);
    definitions.into_iter().take(MOST_DEFINITIONS).map(describe).collect()
}

/// The head of a definition, after its keyword if it has one.
pub fn signature(symbol: &Symbol) -> String {
    match symbol.kind {
        "predicate" => symbol.head.clone(),
        keyword => format!("{keyword} {}", symbol.head),
    }
}

fn built_in<'a>(word: &'a Word) -> impl Iterator<Item = &'static Reference> + 'a {
    let is_called = word.document.text[word.range.end..].starts_with('(');
    Reference::all().iter().filter(move |reference| {
        reference.name == word.name
            && match word.symbol {
                Some(symbol) => symbol.kind != "action" && symbol.arity == reference.arity,
                None => is_called || reference.arity == 0,
            }
    })
}

/// The meaning of the keyword or the section word under the cursor.
fn keyword(word: &Word) -> Option<Entry> {
    if word.symbol.is_some() || word.document.text[word.range.end..].starts_with('(') {
        return None;
    }
    let opening = word.opening();
    let (keyword, sections) = npc::declarations().into_iter().find(|(own, _)| *own == opening)?;
    let meaning = meaning(keyword, &word.name)?;
    if word.range.start == word.sentence().start {
        return Some(described(
            keyword,
            &format!("{meaning}\n\nSections: {}.", sections.join(", ")),
        ));
    }
    sections.contains(&word.name.as_str()).then(|| described(&word.name, meaning))
}
