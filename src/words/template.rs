//! Text with slots in braces, taken apart once, so that no name is ever read as part of it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::plurals::Plurals;
use crate::diagnostic::{Diagnostic, Span};
use crate::term::Term;

#[derive(Clone)]
pub(crate) struct Template {
    pub text: String,
    /// The names of its variables, in the order in which they first appear.
    pub variables: Vec<String>,
    parts: Vec<Part>,
    /// Those of a translation. A script's own templates have those of English.
    plurals: Option<Arc<Plurals>>,
}

#[derive(Clone)]
enum Part {
    Text(String),
    /// `{opens|open}`.
    Verb {
        others: String,
        player: String,
        span: Span,
    },
    Slot(Slot),
}

#[derive(Clone)]
pub(crate) struct Slot {
    /// An index into [`Template::variables`].
    pub variable: usize,
    pub span: Span,
    /// The word after the colon in `{Room:de}`.
    pub form: Option<String>,
    /// The words in `{Count#loaf#loaves}`. A name has none.
    pub words: Vec<String>,
}

impl Template {
    /// `place` says where some bytes of `text` were written.
    pub fn parse(text: &str, place: impl Fn(Range<usize>) -> Span) -> Result<Self, Diagnostic> {
        Template::read(text, &[], None, place)
    }

    /// A translation of this template, which takes the same values. Any variables that it has
    /// of its own come after those.
    pub(super) fn translation(
        &self,
        text: &str,
        plurals: &Arc<Plurals>,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        Template::read(text, &self.variables, Some(plurals.clone()), |_| span)
    }

    fn read(
        text: &str,
        known: &[String],
        plurals: Option<Arc<Plurals>>,
        place: impl Fn(Range<usize>) -> Span,
    ) -> Result<Self, Diagnostic> {
        let stray = |at: usize, message: &str, brace: &str| {
            mistake(message).label(place(at..at + 1), "this one").help(format!(
                "pair it, as in {{Who}}, or write {brace}{brace} for the brace itself"
            ))
        };
        let mut numbers: FxHashMap<&str, usize> = known.iter().map(|own| &**own).zip(0..).collect();
        let (mut variables, mut parts, mut at) = (known.to_vec(), Vec::new(), 0);
        // Verbs such as {Count#loaf|loaves}, which are plurals if that name is a variable.
        let mut barred = Vec::new();
        while let Some(brace) = text[at..].find(['{', '}']).map(|offset| at + offset) {
            parts.push(Part::Text(text[at..brace].into()));
            let (sign, rest) = text[brace..].split_at(1);
            if rest.starts_with(sign) {
                parts.push(Part::Text(sign.into()));
                at = brace + 2;
            } else if sign == "}" {
                return Err(stray(brace, "a } in this template closes nothing", "}"));
            } else {
                let end = rest.find(['{', '}']).filter(|end| rest[*end..].starts_with('}'));
                let end =
                    end.ok_or_else(|| stray(brace, "a { in this template is never closed", "{"))?;
                at = brace + end + 2;
                let plural = rest[..end].split_once('#').filter(|(_, words)| words.contains('|'));
                barred.extend(plural.map(|(name, words)| (name, words, brace..at)));
                let number = |name| {
                    *numbers.entry(name).or_insert_with(|| {
                        variables.push(name.to_owned());
                        variables.len() - 1
                    })
                };
                parts.push(part(&rest[..end], place(brace..at), plurals.as_deref(), number)?);
            }
        }
        if let Some((name, words, range)) =
            barred.into_iter().find(|own| numbers.contains_key(own.0))
        {
            return Err(mistake("the words of a plural each start with #")
                .label(place(range), "this has a |")
                .help(format!("write it as {{{name}#{}}}", words.replace('|', "#"))));
        }
        parts.push(Part::Text(text[at..].into()));
        Ok(Template { text: text.into(), variables, parts, plurals })
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.parts.iter().filter_map(|part| match part {
            Part::Slot(slot) => Some(slot),
            _ => None,
        })
    }

    /// Each `{opens|open}`, as its two forms and its place.
    pub fn verbs(&self) -> impl Iterator<Item = (&str, &str, Span)> {
        self.parts.iter().filter_map(|part| match part {
            Part::Verb { others, player, span } => Some((others.as_str(), player.as_str(), *span)),
            _ => None,
        })
    }

    /// Each name that starts a sentence and has a verb straight after it, with the place of that verb.
    pub fn subjects(&self) -> impl Iterator<Item = (&str, Span)> {
        self.parts.windows(4).enumerate().filter_map(|(at, parts)| match parts {
            [Part::Text(before), Part::Slot(name), Part::Text(gap), Part::Verb { span, .. }] => {
                let before = before.trim_end();
                let is_opening =
                    before.ends_with(['.', '!', '?']) || (at == 0 && before.is_empty());
                (is_opening && gap == " ").then(|| (self.variables[name.variable].as_str(), *span))
            }
            _ => None,
        })
    }

    /// An error, unless it has this many variables.
    pub fn takes(&self, values: usize) -> Result<(), Diagnostic> {
        let message = match self.variables.len() {
            same if same == values => return Ok(()),
            wanted => format!("this template needs a list of length {wanted}, not {values}"),
        };
        let names = self.variables.join(", ");
        Err(mistake(message).help(format!("give one value for each variable, in order: [{names}]")))
    }

    /// Whether it ends as a sentence does, before any closing quotes or brackets.
    pub fn is_sentence(&self) -> bool {
        let is_closing = |mark: char| mark.is_whitespace() || "\"'”’»)]".contains(mark);
        self.text.trim_end_matches(is_closing).ends_with(['.', '!', '?', '…'])
    }

    /// The text for `values`, one for each variable. `name` adds a value's name, in the form that
    /// is asked for, to the text so far.
    pub fn fill<E>(
        &self,
        values: &[Term],
        by_player: bool,
        mut name: impl FnMut(&Term, Option<&str>, &mut String) -> Result<(), E>,
    ) -> Result<String, E> {
        let mut line = String::with_capacity(2 * self.text.len());
        for part in &self.parts {
            match part {
                Part::Text(text) => line.push_str(text),
                Part::Verb { others, player, .. } => {
                    line.push_str(if by_player { player } else { others })
                }
                Part::Slot(Slot { variable, form, words, .. }) if words.is_empty() => {
                    let before = line.len();
                    name(&values[*variable], form.as_deref(), &mut line)?;
                    // A form that is empty must not leave two spaces, or one before a full stop.
                    if form.is_some() && line.len() == before && line.ends_with(' ') {
                        line.pop();
                    }
                }
                Part::Slot(Slot { variable, words, .. }) => {
                    let position = match (&self.plurals, &values[*variable]) {
                        (Some(plurals), count) => plurals.position(count),
                        (None, count) => usize::from(!matches!(count, Term::Int(1 | -1))),
                    };
                    line.push_str(&words[position.min(words.len() - 1)]);
                }
            }
        }
        Ok(line)
    }
}

fn mistake(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-template", message)
}

/// What stands between two braces. `number` gives the index of a variable.
fn part<'a>(
    inside: &'a str,
    span: Span,
    plurals: Option<&Plurals>,
    number: impl FnOnce(&'a str) -> usize,
) -> Result<Part, Diagnostic> {
    if let Some((others, player)) = inside.split_once('|') {
        if player.contains('|') {
            return Err(mistake("a verb in a template has two forms")
                .label(span, "more than two")
                .help("write the form for others and then the player's, as in {opens|open}; for a choice of lines, write says shuffle([\"Hm.\", \"Well.\"])"));
        }
        return Ok(Part::Verb { others: others.into(), player: player.into(), span });
    }
    let (name, rest) = inside.split_at(inside.find([':', '#']).unwrap_or(inside.len()));
    let form = rest.strip_prefix(':').map(|word| {
        form_named(word).ok_or_else(|| {
            mistake("the form of a name is one word")
                .label(span, "not one word after the colon")
                .help("write it as {Who:she}; for plain braces write {{ and }}")
        })
    });
    let form = form.transpose()?;
    let words: Vec<String> = rest.split('#').skip(1).map(str::to_owned).collect();
    if !words.is_empty() {
        check_plural(words.len(), span, plurals)?;
    }
    Ok(Part::Slot(Slot { variable: number(name.trim()), span, form, words }))
}

/// A translation may have one more word, for fractions.
fn check_plural(words: usize, span: Span, plurals: Option<&Plurals>) -> Result<(), Diagnostic> {
    let examples = plurals.map_or(vec![1, 2], Plurals::examples);
    if words == examples.len() || words == examples.len() + 1 && plurals.is_some() {
        return Ok(());
    }
    let each: Vec<String> = examples.iter().map(|number| format!("#word for {number}")).collect();
    Err(mistake(format!("a plural in this language has {} forms", examples.len()))
        .label(span, format!("this has {words}"))
        .help(format!("write it as {{Count{}}}", each.concat())))
}

/// The name of a form, if `text` is one word. An accent is the same however an editor stored it.
pub(super) fn form_named(text: &str) -> Option<String> {
    let is_letter = |own: char| own.is_alphanumeric() || own == '_' || is_combining_mark(own);
    let word = text.trim();
    (!word.is_empty() && word.chars().all(is_letter)).then(|| word.nfc().collect())
}

/// The first letter is the one after any opening quotes or brackets.
pub(crate) fn capitalise(line: &mut String) {
    let Some((at, letter)) = line.char_indices().find(|(_, own)| own.is_alphanumeric()) else {
        return;
    };
    match line.get_mut(at..at + 1) {
        Some(ascii) => ascii.make_ascii_uppercase(),
        None => line.replace_range(at..at + letter.len_utf8(), &letter.to_uppercase().to_string()),
    }
}
