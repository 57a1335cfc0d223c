//! Reading a `.po` file into entries that know their places.

use std::borrow::Cow;

use ferrocat_po::parse_po;

use crate::diagnostic::{Diagnostic, Span};

/// An entry that has been translated, and is neither fuzzy nor obsolete.
pub(super) struct Message {
    pub context: Option<String>,
    pub original: String,
    pub translation: String,
    /// The first line of its `msgstr`.
    pub span: Span,
}

pub(super) struct File {
    /// The `Language` of its header.
    pub language: Option<String>,
    /// The first line of the header's `msgstr`.
    pub header: Span,
    pub messages: Vec<Message>,
}

/// The spans are in source 0.
pub(super) fn read(text: &str) -> Result<File, Diagnostic> {
    let (header, places) = check_lines(text)?;
    let file = parse_po(&without_obsolete(text)).map_err(|error| {
        let at = error.position().map_or(0, |position| position.offset());
        mistake(error.message(), span(at, 1), r#"inside quotes, write \" for " and \\ for \"#)
    })?;

    let language = file.headers.into_iter().find(|own| own.key.eq_ignore_ascii_case("language"));
    let items = file.items.into_iter().filter(|item| !item.msgid.is_empty());
    let messages = items.zip(places).filter_map(|(item, span)| {
        let is_fuzzy = item.flags.iter().any(|flag| flag == "fuzzy");
        let translation = item.msgstr.first().filter(|text| !text.is_empty() && !is_fuzzy)?.into();
        Some(Message { context: item.msgctxt, original: item.msgid, translation, span })
    });
    Ok(File {
        language: language.map(|own| own.value),
        header: header.unwrap_or(span(0, 1)),
        messages: messages.collect(),
    })
}

/// `text` with spaces in place of each obsolete entry, which starts its lines with `#~`, and of the
/// comments and flags above it. The parser refuses the `#~|` lines of `msgmerge --previous`.
fn without_obsolete(text: &str) -> String {
    let mut lines: Vec<Cow<str>> = text.split_inclusive(['\n', '\r']).map(Cow::from).collect();
    let mut is_obsolete = false;
    for line in lines.iter_mut().rev() {
        let content = line.trim_ascii();
        is_obsolete = content.starts_with("#~")
            || is_obsolete && (content.is_empty() || content.starts_with('#'));
        if is_obsolete {
            *line = (" ".repeat(line.len() - 1) + "\n").into();
        }
    }
    lines.concat()
}

/// The place of the header's `msgstr`, and of each whose `msgid` is not empty. It refuses what the
/// parser would pass over in silence, and gettext's own plurals, for which the parser would take as
/// much memory as the file asks.
fn check_lines(text: &str) -> Result<(Option<Span>, Vec<Span>), Diagnostic> {
    let (mut header, mut places, mut start) = (None, Vec::new(), 0);
    // The `msgid` that waits for its `msgstr`, and whether it has any text so far.
    let (mut open, mut has_text) = (None, false);
    let unpaired = |at| mistake("each msgid needs one msgstr", at, "add the line that is missing");
    for whole in text.split_inclusive(['\n', '\r']) {
        let line = whole.trim_ascii();
        let at = span(start + whole.len() - whole.trim_ascii_start().len(), line.len());
        start += whole.len();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        match keyword.trim_ascii() {
            word if word.contains('\u{a0}') => {
                let help = "outside the quotes, type a plain space";
                return Err(mistake("this line has a no-break space", at, help));
            }
            "" | "msgctxt" => {}
            "msgid" => open.replace(at).map_or(Ok(()), |earlier| Err(unpaired(earlier)))?,
            "msgstr" => match open.take() {
                None => return Err(unpaired(at)),
                Some(_) if has_text => places.push(at),
                Some(_) => header = header.or(Some(at)),
            },
            word if word == "msgid_plural" || word.starts_with("msgstr[") => {
                let help = "a plural stands inside its line, as in {Count#loaf#loaves}";
                return Err(mistake("npc has no use for gettext's plural entries", at, help));
            }
            _ => {
                let help = "a line is a # comment, or msgctxt, msgid or msgstr and \"text\"; \
                            npc strings writes a file to start from";
                return Err(mistake("this is not a line of a .po file", at, help));
            }
        }
        if quoted.len() < 2 || !quoted.ends_with('"') {
            let help = "put each line of the text between two straight quotes";
            return Err(mistake("this line does not end in quoted text", at, help));
        }
        has_text = open.is_some() && (has_text || quoted.len() > 2);
    }
    open.map_or(Ok((header, places)), |at| Err(unpaired(at)))
}

fn span(start: usize, length: usize) -> Span {
    Span { source: 0, start: start as u32, end: (start + length) as u32 }
}

fn mistake(message: &str, at: Span, help: &str) -> Diagnostic {
    Diagnostic::error("bad-language", message).label(at, "here").help(help)
}
