//! The few lines that a diagnostic shows, cut out of its sources, so that drawing it stays quick
//! and short however large the file or the line.

use std::ops::Range;

use ariadne::Source;
use npc::Label;

/// A longer line is shown only around its labels.
const WIDEST: usize = 160;
/// How many characters of a long line are shown before a label, and of the label itself.
const CONTEXT: usize = 40;
/// A label over more lines than this is shown on its first alone.
const TALLEST: usize = 5;
/// Drawing takes memory for each line above a label, so labels below this line are not drawn.
const LOWEST: usize = 1_000_000;

/// Part of one file.
pub struct Excerpt {
    /// `file:line:column` of its first label.
    pub place: String,
    pub source: Source,
}

pub struct Excerpts {
    pub excerpts: Vec<Excerpt>,
    /// For each label, its excerpt and its bytes there.
    pub places: Vec<(usize, Range<usize>)>,
}

/// The bytes that a label covers, and those to show around it.
struct Window {
    label: usize,
    line: usize,
    marked: Range<usize>,
    shown: Range<usize>,
}

impl Excerpts {
    pub fn of(labels: &[Label]) -> Option<Excerpts> {
        let mut groups: Vec<Vec<Window>> = Vec::new();
        for (index, label) in labels.iter().enumerate() {
            let window = Some(Window::around(index, label)).filter(|own| own.line <= LOWEST)?;
            let is_its_file = |group: &&mut Vec<Window>| {
                let first = &labels[group[0].label];
                (first.file(), first.text().len()) == (label.file(), label.text().len())
            };
            match groups.iter_mut().find(is_its_file) {
                Some(group) => group.push(window),
                None => groups.push(vec![window]),
            }
        }
        let mut all = Excerpts { excerpts: Vec::new(), places: vec![(0, 0..0); labels.len()] };
        for group in groups {
            all.add(&labels[group[0].label], group);
        }
        Some(all)
    }

    fn add(&mut self, first: &Label, mut windows: Vec<Window>) {
        let file = first.text();
        windows.sort_by_key(|window| window.shown.start);
        // Ariadne numbers the lines that it is given, so blank ones stand for those left out.
        let (mut text, mut line, mut copied) = (String::new(), 1, None);
        for Window { label, line: own_line, marked, shown } in windows {
            let end = match copied {
                Some(end) if end >= shown.start => end,
                _ => {
                    if own_line > line {
                        close_line(&mut text, file, copied);
                        text.push_str(&"\n".repeat(own_line - line));
                        line = own_line;
                    }
                    if shown.start > 0 && !file[..shown.start].ends_with(BREAKS) {
                        text.push('…');
                    }
                    shown.start
                }
            };
            let piece = &file[end..shown.end.max(end)];
            line += piece.matches('\n').count();
            text.extend(piece.chars().flat_map(tame));
            let end = end + piece.len();
            copied = Some(end);
            let moved = |offset: usize| text.len() - (end - offset);
            self.places[label] = (self.excerpts.len(), moved(marked.start)..moved(marked.end));
        }
        close_line(&mut text, file, copied);
        // A label at the very end needs a character to point at.
        text.push_str(" \n");
        let source = Source::from(text);
        self.excerpts.push(Excerpt { place: first.to_string(), source });
    }
}

const BREAKS: [char; 2] = ['\n', '\r'];

/// Marks a line that goes on past what was copied of it.
fn close_line(text: &mut String, file: &str, copied: Option<usize>) {
    if copied.is_some_and(|end| end < file.len() && !file[end..].starts_with(BREAKS)) {
        text.push('…');
    }
}

/// Replaces what would break a line or command the terminal by as many bytes of spaces.
fn tame(letter: char) -> impl Iterator<Item = char> {
    let is_wild = letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    match is_wild && !matches!(letter, '\n' | '\t') {
        true => std::iter::repeat_n(' ', letter.len_utf8()),
        false => std::iter::repeat_n(letter, 1),
    }
}

impl Window {
    fn around(index: usize, label: &Label) -> Window {
        let (text, mut marked) = (label.text(), label.range());
        let line_start = text[..marked.start].rfind(BREAKS).map_or(0, |at| at + 1);
        let line_end = |from: usize| text[from..].find(BREAKS).map_or(text.len(), |at| from + at);
        marked.end = marked.start + text[marked.clone()].trim_end_matches(BREAKS).len();
        let mut shown = line_start..line_end(marked.end);
        let is_wide = |line: &str| line.chars().nth(WIDEST).is_some();
        let lines = || text[shown.clone()].split('\n');
        if lines().nth(TALLEST).is_some() || lines().any(is_wide) {
            shown.end = line_end(marked.start);
            marked.end = marked.end.min(shown.end);
        }
        if text[shown.clone()].split('\n').any(is_wide) {
            let after = |from: usize, end: usize| {
                text[from..end].char_indices().nth(CONTEXT).map_or(end, |(at, _)| from + at)
            };
            let before = text[line_start..marked.start].char_indices().nth_back(CONTEXT);
            marked.end = after(marked.start, marked.end);
            shown = line_start + before.map_or(0, |(at, _)| at)..after(marked.end, shown.end);
        }
        Window { label: index, line: label.line(), marked, shown }
    }
}
