//! What the editor shows: colours, problems and completions. No goal of a script runs for these.
//!
//! The editor counts in UTF-16 units where npc counts in bytes.

use npc::tools::{Token, TokenKind, tokens};
use npc::{Diagnostic, Severity, Symbol, declarations};
use serde_json::{Value, json};

use crate::offers::{Offer, offers};
use crate::pieces::pieces;
use crate::project::Project;

/// A file that is no script at all may have a problem on every line.
const MOST_PROBLEMS: usize = 200;

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The stretches of `text` that have a colour, each as its start, its end and its class.
pub fn colour(text: &str) -> Value {
    let declarations = declarations();
    let (mut found, mut end, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut is_first, mut sections) = (true, &[][..]);
    for token in tokens(text) {
        let word = &text[token.range.clone()];
        let is_called = text[token.range.end..].starts_with('(');
        let declaration = declarations.iter().find(|one| is_first && !is_called && one.0 == word);
        if is_first {
            sections = declaration.map_or(&[], |(_, sections)| sections);
        }
        let class = match token.kind {
            _ if declaration.is_some() => Some("keyword"),
            _ if depth == 0 && !is_called && sections.contains(&word) => Some("keyword"),
            TokenKind::Name if is_called => Some("call"),
            TokenKind::Comment => Some("comment"),
            TokenKind::Quoted => Some("quoted"),
            TokenKind::Number => Some("number"),
            TokenKind::Variable => Some("variable"),
            _ => None,
        };
        let start = end;
        end += units(word);
        found.extend(class.map(|class| json!([start, end, class])));
        is_first &= matches!(token.kind, TokenKind::Space | TokenKind::Comment);
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            TokenKind::FullStop => (is_first, depth) = (true, 0),
            _ => {}
        }
    }
    found.into()
}

#[derive(Default)]
pub struct Editing {
    /// As of the last check.
    definitions: Vec<Symbol>,
}

impl Editing {
    pub fn check(&mut self, project: &Project) -> Value {
        let outline = project.builder_with_script().check();
        self.definitions = outline.definitions;
        outline.diagnostics.iter().take(MOST_PROBLEMS).map(|one| problem(one, project)).collect()
    }

    /// The words that could stand where one starts at `at`. The editor narrows them as one types.
    pub fn complete(&self, text: &str, at: usize) -> Value {
        let mut passed = 0;
        let mut rest = text.char_indices().skip_while(|(_, character)| {
            passed += character.len_utf16();
            passed <= at
        });
        let at = rest.next().map_or(text.len(), |(byte, _)| byte);
        let is_prose = |token: &Token| matches!(token.kind, TokenKind::Comment | TokenKind::Quoted);
        if tokens(text).any(|token| is_prose(&token) && token.range.contains(&at)) {
            return json!([]);
        }
        let word = pieces(text).find(|piece| piece.start == at && &text[piece.clone()] != ".");
        let option = |(name, offer): (&str, Offer)| {
            let (kind, detail, info) = match offer {
                Offer::Keyword => ("keyword", "", ""),
                Offer::Variable => ("variable", "", ""),
                Offer::Defined(symbol) => ("function", &*symbol.head, &*symbol.comment),
                Offer::BuiltIn(own) => ("function", own.usage, own.summary),
                Offer::Thing => ("constant", "", ""),
            };
            let detail = detail.strip_prefix(name).unwrap_or(detail);
            json!({ "label": name, "type": kind, "detail": detail, "info": info })
        };
        offers(text, word.unwrap_or(at..at), &self.definitions).into_iter().map(option).collect()
    }
}

/// A problem with no place in the project's files is put at the start of the script.
fn problem(diagnostic: &Diagnostic, project: &Project) -> Value {
    let place = diagnostic.labels().iter().find_map(|label| {
        Some((project.files.iter().position(|file| file.name == label.file())?, label))
    });
    let (file, from, to, remark) = place.map_or((0, 0, 0, ""), |(file, label)| {
        let (text, range) = (label.text(), label.range());
        (file, units(&text[..range.start]), units(&text[..range.end]), label.message())
    });
    let severity = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "info",
    };
    let mut lines = vec![diagnostic.message(), remark, diagnostic.help_text().unwrap_or_default()];
    lines.retain(|line| !line.is_empty());
    json!({ "file": file, "from": from, "to": to, "severity": severity, "message": lines.join("\n") })
}
