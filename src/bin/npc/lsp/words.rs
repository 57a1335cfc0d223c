//! The word under the cursor, and what it names.
//!
//! A sentence that is being typed does not parse, so this works on the text, and asks the outline
//! only to tell apart things of one name.

use std::ops::Range;

use npc::{Outline, Symbol};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::pieces::{is_variable, pieces_in, sentence};
use super::workspace::Document;

pub struct Word<'a> {
    pub document: &'a Document,
    /// Empty when the cursor touches no word.
    pub range: Range<usize>,
    /// The mention that the outline has here.
    pub symbol: Option<&'a Symbol>,
    /// The name as the outline spells it.
    pub name: String,
}

impl<'a> Word<'a> {
    pub fn at(document: &'a Document, offset: usize) -> Word<'a> {
        let (before, after) = document.text.split_at(offset);
        let start = before.trim_end_matches(is_word_part).len();
        let range = start..document.text.len() - after.trim_start_matches(is_word_part).len();
        let outline = &document.check.outline;
        let is_here = |symbol: &&Symbol| {
            let place = symbol.place.range();
            // The place of an operator term is all of it, and holds other words too.
            let is_name = symbol.kind == "file"
                || symbol.name.contains(&*normal(&document.text[range.clone()]));
            place.start <= offset && offset <= place.end && document.holds(&symbol.place) && is_name
        };
        let symbols = outline.definitions.iter().chain(&outline.references).filter(is_here);
        let symbol = symbols.min_by_key(|symbol| symbol.place.range().len());
        let name =
            symbol.map_or_else(|| normal(&document.text[range.clone()]), |it| it.name.clone());
        Word { document, range, symbol, name }
    }

    pub fn outline(&self) -> &'a Outline {
        &self.document.check.outline
    }

    pub fn is_variable(&self) -> bool {
        self.symbol.is_none() && is_variable(&self.name)
    }

    /// Those of `symbols` that are the thing it names, or have its name if no more is known.
    pub fn among(&self, symbols: &'a [Symbol]) -> Vec<&'a Symbol> {
        let is_same = |other: &&Symbol| {
            other.name == self.name
                && self.symbol.is_none_or(|own| (own.kind, own.arity) == (other.kind, other.arity))
        };
        symbols.iter().filter(is_same).collect()
    }

    /// The clause or declaration that it is in, from its first word.
    pub fn sentence(&self) -> Range<usize> {
        sentence(&self.document.text, &self.range)
    }

    pub fn text(&self, range: &Range<usize>) -> &'a str {
        &self.document.text[range.clone()]
    }

    /// The first word of its sentence, which may be a keyword.
    pub fn opening(&self) -> &'a str {
        pieces_in(&self.document.text, self.sentence()).next().map_or("", |first| self.text(&first))
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

pub fn normal(word: &str) -> String {
    word.nfc().collect()
}
