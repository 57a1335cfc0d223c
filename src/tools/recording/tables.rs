//! The texts and the reasons of a recording. Most come up many times, so rows hold their indices.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Label;
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::text::clip;
use crate::tools::trace::brief;
use crate::world::World;

/// The most characters of a text, and of a line of source.
pub const LONGEST_TEXT: usize = 4_000;
const LONGEST_SOURCE: usize = 200;
/// A reason is cut this deep, and after this many children.
const DEEPEST: usize = 24;
const MOST_CHILDREN: usize = 60;

/// An index into one of the tables, or [`NONE`].
pub type Link = i64;
pub const NONE: Link = -1;

pub fn link(index: Option<usize>) -> Link {
    index.map_or(NONE, |index| index as Link)
}

#[derive(Default)]
pub struct Tables {
    pub texts: Vec<Arc<str>>,
    text_links: FxHashMap<Arc<str>, Link>,
    /// Each is its text, its file, its line, the source of that line, and then its children.
    pub reasons: Vec<Arc<[Link]>>,
    reason_links: FxHashMap<Arc<[Link]>, Link>,
}

impl Tables {
    pub fn text(&mut self, text: &str) -> Link {
        let text = &*clip(text, LONGEST_TEXT);
        self.text_links.get(text).copied().unwrap_or_else(|| {
            let (text, link) = (Arc::<str>::from(text), self.texts.len() as Link);
            self.text_links.insert(text.clone(), link);
            self.texts.push(text);
            link
        })
    }

    pub fn term(&mut self, world: &World, term: &Term) -> Link {
        self.text(&brief(world, term))
    }

    /// A reason with these children, which are in the table already.
    pub fn reason(&mut self, text: &str, place: Option<&Label>, children: &[Link]) -> Link {
        let place = place.map_or([NONE; 3], |at| {
            let source = self.text(&clip(at.line_text().trim(), LONGEST_SOURCE));
            [self.text(at.file()), at.line() as Link, source]
        });
        let row = [&[self.text(text)], &place[..], children].concat();
        self.reason_links.get(&*row).copied().unwrap_or_else(|| {
            let (row, link) = (Arc::<[Link]>::from(row), self.reasons.len() as Link);
            self.reason_links.insert(row.clone(), link);
            self.reasons.push(row);
            link
        })
    }

    /// A reason that is a list of lines, under a first one that may be empty.
    pub fn list(&mut self, text: &str, lines: &[String]) -> Link {
        let children: Vec<_> = lines.iter().map(|line| self.reason(line, None, &[])).collect();
        self.reason(text, None, &children)
    }

    pub fn explanation(&mut self, explanation: &Explanation) -> Link {
        self.part(explanation, DEEPEST)
    }

    fn part(&mut self, part: &Explanation, depth: usize) -> Link {
        let shown = part.children.iter().take(if depth == 0 { 0 } else { MOST_CHILDREN });
        let mut children: Vec<_> = shown.map(|child| self.part(child, depth - 1)).collect();
        if let more @ 1.. = part.children.len() - children.len() {
            children.push(self.reason(&format!("… {more} more"), None, &[]));
        }
        self.reason(&part.text, part.place.as_ref(), &children)
    }
}
