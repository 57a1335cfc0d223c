//! What a script defines and where it uses each name, for editors and the REPL.

use rustc_hash::FxHashSet;

use super::uses::{Role, Use, Uses};
use super::{Key, Program, key};
use crate::diagnostic::{Diagnostic, Label, Span, clip};
use crate::syntax::Keyword;
use crate::term::Node;

/// The most lines of a comment that are kept.
const LONGEST_COMMENT: usize = 60;

/// The names in a set of scripts. Broken scripts have one too, of the parts that could be read.
///
/// ```
/// let source = "% Where things are.\nat(jim, hall).\nhome :- at(jim, hall).";
/// let outline = npc::World::builder().source("house.npc", source).check();
/// assert_eq!(outline.definitions[0].comment, "Where things are.");
/// assert_eq!(outline.references[0].place.line(), 3);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// In the order of the text: each declaration, each run of clauses of one predicate, each name
    /// in `dynamic` and its like, and the first effect or `assert` on a predicate that has no other.
    pub definitions: Vec<Symbol>,
    /// Every other mention of a predicate, an action, a script or a step, built-in ones too.
    pub references: Vec<Symbol>,
}

/// A name at one place in a script. Symbols with equal `kind`, `name` and `arity` are one thing.
///
/// ```
/// let outline = npc::World::builder().source("dog.npc", "action bark(_Dog).").check();
/// let bark = &outline.definitions[0];
/// assert_eq!((bark.kind, bark.name.as_str(), bark.arity), ("action", "bark", 1));
/// assert_eq!(bark.place.column(), 8);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symbol {
    /// `"predicate"`, `"step"`, `"file"`, or the keyword of a declaration, such as `"action"`.
    pub kind: &'static str,
    /// The name, without quotes.
    pub name: String,
    /// The number of arguments.
    pub arity: usize,
    /// Where the name stands. A part of the standard library has a file name like `library(rooms)`.
    pub place: Label,
    /// The whole clause or declaration of a definition, or the whole term of a reference. For a
    /// file, the start of that file.
    pub whole: Label,
    /// A definition's head as it is written. Empty for a reference.
    pub head: String,
    /// The comment directly above a definition, or else at the end of its line, without its marks.
    pub comment: String,
}

impl Program {
    pub fn outline(&self, diagnostics: Vec<Diagnostic>) -> Outline {
        let (text, mut outline) = (&self.text, Outline { diagnostics, ..Outline::default() });
        let mut uses: Vec<Use> = Vec::new();
        let mut defined: FxHashSet<Key> = FxHashSet::default();
        let mut previous = None;
        for clause in &text.clauses {
            let mut found = Uses::in_clause(text, clause).found.into_iter().peekable();
            let name = clause.head().as_ref().and_then(key);
            let current = name.map(|name| (name, clause.span.source));
            if let Some(head) = found.next_if(|head| head.role == Role::Head && current != previous)
            {
                outline.definitions.extend(self.definition(
                    "predicate",
                    &head.key,
                    head.node.span(),
                    clause.span,
                ));
                defined.insert(head.key);
            }
            previous = current;
            uses.extend(found);
        }
        for (name, span, whole) in &text.announced {
            outline.definitions.extend(self.definition("predicate", name, *span, *whole));
            defined.insert(name.clone());
        }
        for declared in text.actions.iter().chain(&self.declarations) {
            let (name, span) = (self.title(&declared.head), declared.head.span());
            if declared.kind == Keyword::Quantity {
                let facts = (name.0.clone(), name.1 + 1);
                outline.definitions.extend(self.definition(
                    "predicate",
                    &facts,
                    span,
                    declared.span,
                ));
                defined.insert(facts);
                uses.extend(Uses::in_declaration(text, declared).found);
                continue;
            }
            outline.definitions.extend(self.definition(
                declared.kind.name(),
                &name,
                span,
                declared.span,
            ));
            uses.extend(Uses::in_declaration(text, declared).found);
        }
        for found in uses {
            let kind = match found.role {
                Role::Step => "step",
                Role::Script => "script",
                Role::Action => "action",
                _ => "predicate",
            };
            let span = found.node.span();
            if matches!(found.role, Role::Effect | Role::Asserted)
                && defined.insert(found.key.clone())
            {
                let definition = self.definition(kind, &found.key, span, span);
                outline
                    .definitions
                    .extend(definition.map(|symbol| Symbol { comment: String::new(), ..symbol }));
            } else if self.written(span).starts_with(found.key.0.as_str())
                || found.key.0.contains(char::is_alphabetic)
            {
                outline.references.extend(self.symbol(kind, &found.key, span, span));
            }
        }
        for (named, file) in &text.includes {
            let name = (self.sources.name(file.source).into(), 0);
            outline.references.extend(self.symbol("file", &name, *named, *file));
        }
        for symbols in [&mut outline.definitions, &mut outline.references] {
            symbols.sort_by(|a, b| {
                (a.place.file(), a.place.range().start)
                    .cmp(&(b.place.file(), b.place.range().start))
            });
        }
        outline
    }

    /// The name of a declaration, whose head may be a string or a variable.
    fn title(&self, head: &Node) -> Key {
        let text = || head.term.as_text().unwrap_or_else(|| self.written(head.span()));
        key(head).unwrap_or_else(|| (text().into(), 0))
    }

    fn symbol(
        &self,
        kind: &'static str,
        (name, arity): &Key,
        term: Span,
        whole: Span,
    ) -> Option<Symbol> {
        let place = match self.written(term).starts_with(name.as_str()) {
            true => Span { end: term.start + name.len() as u32, ..term },
            false => term,
        };
        Some(Symbol {
            kind,
            name: name.to_string(),
            arity: *arity,
            place: self.sources.label(place, "")?,
            whole: self.sources.label(whole, "")?,
            head: String::new(),
            comment: String::new(),
        })
    }

    fn definition(
        &self,
        kind: &'static str,
        name: &Key,
        head: Span,
        whole: Span,
    ) -> Option<Symbol> {
        let symbol = self.symbol(kind, name, head, whole)?;
        let (text, range) = (symbol.whole.text(), symbol.whole.range());
        let comment =
            comment_above(&text[..range.start]).or_else(|| comment_after(&text[range.end..]));
        Some(Symbol {
            head: clip(self.written(head), 200).into(),
            comment: comment.unwrap_or_default(),
            ..symbol
        })
    }
}

/// The comment that `before` ends with, if no blank line follows it.
fn comment_above(before: &str) -> Option<String> {
    let before = without_line_end(before.trim_end_matches([' ', '\t']))?;
    let mut lines: Vec<&str> = match before.trim_end_matches([' ', '\t']).strip_suffix("*/") {
        Some(block) => {
            let lines = last_lines(block.rsplit_once("/*")?.1);
            lines.map(|line| line.trim().trim_start_matches('*')).collect()
        }
        None => {
            let lines = last_lines(before).map(str::trim);
            lines
                .map_while(|line| Some(line.strip_prefix('%')?.trim_start_matches(['%', '!'])))
                .collect()
        }
    };
    lines.reverse();
    let lines: Vec<&str> =
        lines.into_iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|comment| !comment.is_empty())
}

/// The last few lines of `text`, from its end, whichever line ends it has.
fn last_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    let next = move || {
        let text = rest?;
        let (before, line) = text.split_at(text.rfind(['\n', '\r']).map_or(0, |end| end + 1));
        rest = without_line_end(before);
        Some(line)
    };
    std::iter::from_fn(next).take(LONGEST_COMMENT)
}

fn without_line_end(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix(['\n', '\r']))
}

fn comment_after(after: &str) -> Option<String> {
    let comment = after.trim_start_matches(['.', ' ', '\t']).strip_prefix('%')?;
    Some(comment.split(['\n', '\r']).next()?.trim().to_owned())
}
