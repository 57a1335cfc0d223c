//! The standard library, and keeping its rules working when an author takes one of their names.
//!
//! A part's facts and dynamic predicates are shared with the author. Its other predicates are its
//! own: when the author defines one too, or a built-in that the part calls, the part's is renamed
//! to `'library:name'` wherever the library mentions it.

use rustc_hash::FxHashSet;

use super::directive::{parse_indicator, path_of};
use super::{Clause, Loading, Text, Written};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::program::uses::{Role, Use, Uses};
use crate::program::{Declared, Key, clause_term, key};
use crate::solver::Kind;
use crate::syntax::{Form, Keyword, ReadOptions, Reader};
use crate::term::{Atom, Node, Term};
use crate::term::{Rewrite, rebuild};

const PARTS: &[(&str, &str)] = &[
    ("drives", include_str!("../../../stdlib/drives.npc")),
    ("grid", include_str!("../../../stdlib/grid.npc")),
    ("knowledge", include_str!("../../../stdlib/knowledge.npc")),
    ("paths", include_str!("../../../stdlib/paths.npc")),
    ("rooms", include_str!("../../../stdlib/rooms.npc")),
    ("states", include_str!("../../../stdlib/states.npc")),
];

/// SWI-Prolog's names for libraries whose predicates need no loading here.
const ALWAYS_THERE: &str = "aggregate apply apply_macros assoc backcomp dcg/basics debug error gensym \
    listing lists ordsets pairs random solution_sequences sort strings system terms yall";

#[derive(Clone, Default)]
pub(in crate::program) struct Library {
    /// The loaded parts, with the numbers of their sources.
    parts: Vec<(&'static str, u32)>,
    /// Predicates with rules that are not dynamic.
    own: FxHashSet<Key>,
    shared: FxHashSet<Key>,
    /// Shared predicates to which the author has added since the library's clauses came.
    extended: Vec<Key>,
    /// Built-ins that a script has replaced.
    shadowed: FxHashSet<Key>,
    /// The names that the library no longer goes by.
    yielded: FxHashSet<Key>,
}

impl Library {
    pub fn holds(&self, source: u32) -> bool {
        self.part(source).is_some()
    }

    fn has(&self, part: &str) -> bool {
        self.parts.iter().any(|(loaded, _)| *loaded == part)
    }

    /// The name of the part that was loaded as this source.
    pub fn part(&self, source: u32) -> Option<&'static str> {
        self.parts.iter().find(|(_, part)| *part == source).map(|(name, _)| *name)
    }

    /// Whether `declared` goes after the author's declarations, so that theirs match first.
    pub fn defers(&self, declared: &Declared) -> bool {
        declared.kind != Keyword::Npc && self.holds(declared.span.source)
    }

    /// What a rule of a loaded part is called, now that the author may have taken its name.
    pub(super) fn name_of(&self, name: &str, arity: usize) -> Option<Atom> {
        [name.into(), alias(name)].into_iter().find(|own| self.own.contains(&(own.clone(), arity)))
    }

    pub fn is_shadowed(&self, key: &Key) -> bool {
        self.shadowed.contains(key)
    }

    pub fn defines(&self, key: &Key) -> bool {
        self.own.contains(key) || self.shared.contains(key)
    }
}

/// A part that is not loaded and has a rule, an action or a script with this name and arity.
pub(in crate::program) fn part_defining(library: &Library, wanted: &Key) -> Option<&'static str> {
    let defines = |text: &str| {
        let mut reader = Reader::new(0, text);
        std::iter::from_fn(|| reader.next(&ReadOptions::default())).flatten().any(|item| {
            let head = match item.form {
                Form::Clause(clause) => clause.term.is(":-", 2).then(|| clause.arg(0)),
                Form::Declaration(own) => (own.kind != Keyword::Remember).then_some(own.head),
            };
            head.is_some_and(|head| head.term.is(&wanted.0, wanted.1))
        })
    };
    let call = format!("{}(", wanted.0);
    PARTS
        .iter()
        .find(|(name, text)| !library.has(name) && text.contains(&call) && defines(text))
        .map(|(name, _)| *name)
}

/// A part that is not loaded, and that sends `saw(Action)` for an action of this name.
pub(in crate::program) fn part_sending(library: &Library, action: &str) -> Option<&'static str> {
    let event = format!("saw({action}(");
    PARTS
        .iter()
        .find(|(name, text)| !library.has(name) && text.contains(&event))
        .map(|(name, _)| *name)
}

fn alias(name: &str) -> Atom {
    format!("library:{name}").into()
}

impl Loading<'_> {
    pub(super) fn use_library(&mut self, name: &Node) {
        let wanted = path_of(&name.term).unwrap_or_else(|| name.term.brief());
        let own_names = || PARTS.iter().map(|(name, _)| *name);
        if let Some(&(part, text)) = PARTS.iter().find(|(name, _)| *name == wanted) {
            let loaded = self.program.text.library.parts.iter().find(|(loaded, _)| *loaded == part);
            let source =
                loaded.map(|(_, source)| *source).unwrap_or_else(|| self.load_part(part, text));
            self.program.text.includes.push((name.span(), super::files::start_of(source)));
        } else if !ALWAYS_THERE.split_whitespace().any(|known| known == wanted) {
            let message = format!("there is no library({wanted})");
            let diagnostic = match nearest(&wanted, own_names()) {
                Some(near) => Diagnostic::error("unknown-library", message)
                    .help(format!("did you mean library({near})?")),
                // It may be one of SWI-Prolog's, of which the program uses only what is built in.
                None => Diagnostic::warning("unknown-library", message).help(format!(
                    "remove this line; the standard library has {}",
                    own_names().collect::<Vec<_>>().join(", ")
                )),
            };
            self.report.add(diagnostic.label(name.span(), "not built in"));
        }
    }

    /// A part is read whole before any of it is loaded, so that its names are known, and with the
    /// standard operators and flags, whatever the author has changed.
    fn load_part(&mut self, name: &'static str, text: &'static str) -> u32 {
        let source = self.program.sources.add(format!("library({name})"), text);
        self.program.text.library.parts.push((name, source));
        let options = ReadOptions::default();
        let (mut reader, mut items) = (Reader::new(source, text), Vec::new());
        while let Some(item) = reader.next(&options) {
            match item {
                Ok(item) => {
                    crate::program::check::singletons(&item, &mut self.report);
                    items.extend(self.classify(item));
                }
                Err(errors) => errors.into_iter().for_each(|error| self.report.add(error)),
            }
        }
        // The parts that it builds on come first, as it may add to the predicates that they share.
        let loads_part = |item: &mut Written| match item {
            Written::Clause(own) => own.is_directive && own.node.term.is("use_module", 1),
            Written::Declared(_) => false,
        };
        for item in items.extract_if(.., loads_part).collect::<Vec<_>>() {
            if let Written::Clause(directive) = item {
                self.clause(directive);
            }
        }
        self.learn_names(&items);
        for mut item in items {
            match &mut item {
                Written::Clause(clause) => _ = rename_clause(&self.program.text, clause),
                Written::Declared(declared) => rename_declared(&self.program.text, declared),
            }
            match item {
                Written::Clause(clause) => self.clause(clause),
                Written::Declared(declared) => self.declaration(declared),
            }
        }
        self.previous = None;
        source
    }

    fn learn_names(&mut self, items: &[Written]) {
        let Text { library, defined, .. } = &mut self.program.text;
        let clauses = items.iter().filter_map(|item| match item {
            Written::Clause(clause) => Some(clause),
            Written::Declared(_) => None,
        });
        for clause in clauses
            .clone()
            .filter(|clause| clause.is_directive && clause.node.term.is("dynamic", 1))
        {
            library.shared.extend(
                clause.node.arg(0).sequence().iter().filter_map(|name| parse_indicator(&name.term)),
            );
        }
        let (rules, facts): (Vec<&Clause>, _) = clauses.partition(|clause| clause.rule().is_some());
        let name = |clause: &&Clause| key(&clause.head()?);
        for name in rules.iter().filter_map(name).filter(|name| !library.shared.contains(name)) {
            if defined.contains_key(&name) {
                library.own.insert((alias(&name.0), name.1));
                library.yielded.insert(name);
            } else {
                library.own.insert(name);
            }
        }
        let is_shared = |name: &Key| !library.own.contains(name) && !library.yielded.contains(name);
        library.shared.extend(facts.iter().filter_map(name).filter(is_shared));
    }

    /// Notes that the text at `span` gives the predicate `name` a clause or a declaration, and
    /// returns whether it is the author's first to do so.
    pub(super) fn define(&mut self, name: &Key, span: Span) -> bool {
        let text = &mut self.program.text;
        if text.library.holds(span.source) {
            return false;
        }
        if text.library.shared.contains(name) && !text.library.extended.contains(name) {
            text.library.extended.push(name.clone());
        }
        if text.defined.contains_key(name) {
            return false;
        }
        text.defined.insert(name.clone(), span);
        let predicate = self.machine.predicate(&name.0, name.1);
        if text.library.own.remove(name) {
            text.library.own.insert((alias(&name.0), name.1));
            self.machine.remove_clauses(predicate);
            self.give_up_name(name);
        } else if matches!(self.machine.kind(predicate), Kind::Library { protected: false }) {
            self.shadow(name);
        }
        true
    }

    /// Keeps a built-in that a script is about to replace within the library's reach.
    pub(super) fn shadow(&mut self, name: &Key) {
        let library = &mut self.program.text.library;
        if library.shadowed.insert(name.clone()) && !library.defines(name) {
            self.machine.alias_library(&name.0, name.1, &alias(&name.0));
            self.give_up_name(name);
        }
    }

    /// Renames `name` in all of the library that is loaded already.
    fn give_up_name(&mut self, name: &Key) {
        let program = &mut *self.program;
        program.text.library.yielded.insert(name.clone());
        if program.text.library.parts.is_empty() {
            return;
        }
        let mut clauses = std::mem::take(&mut program.text.clauses);
        let mut actions = std::mem::take(&mut program.text.actions);
        let text = &program.text;
        for declared in
            actions.iter_mut().chain(&mut program.declarations).chain(&mut self.declarations)
        {
            rename_declared(text, declared);
        }
        let mut changed = Vec::new();
        for clause in &mut clauses {
            if rename_clause(text, clause) {
                changed.extend(
                    clause.head().as_ref().and_then(key).filter(|name| !changed.contains(name)),
                );
            }
        }
        (program.text.clauses, program.text.actions) = (clauses, actions);
        changed.iter().for_each(|name| self.reload_predicate(name));
    }

    /// Puts the author's clauses of each shared predicate before the library's, which are defaults.
    pub(super) fn put_authors_first(&mut self) {
        for name in std::mem::take(&mut self.program.text.library.extended) {
            self.reload_predicate(&name);
        }
    }

    /// Takes the library's clauses out of `name`, and adds them at its end as they now read.
    fn reload_predicate(&mut self, name: &Key) {
        let text = &self.program.text;
        let in_library = |node: &Node| text.library.holds(node.span().source);
        let is_wanted = |clause: &&Clause| {
            in_library(&clause.node) && clause.head().as_ref().and_then(key).as_ref() == Some(name)
        };
        let written: Vec<Node> =
            text.clauses.iter().filter(is_wanted).map(|clause| clause.node.clone()).collect();
        if written.is_empty() {
            return;
        }
        let predicate = self.machine.predicate(&name.0, name.1);
        let reloaded = self.machine.clauses(predicate).and_then(|clauses| {
            // Only a ground fact, or a clause that a directive asserted, has no source.
            let node = |((head, body), source): ((Term, Term), Option<Node>)| {
                source.unwrap_or_else(|| Node::at(clause_term(head, body), Span::NOWHERE))
            };
            let mut nodes: Vec<Node> =
                clauses.into_iter().zip(self.machine.clause_sources(predicate)).map(node).collect();
            nodes.retain(|node| {
                !in_library(node) && written.iter().all(|own| own.term != node.term)
            });
            self.machine.remove_clauses(predicate);
            nodes
                .iter()
                .chain(&written)
                .try_for_each(|node| self.machine.add_clause(node).map(drop))
        });
        self.attempt(reloaded, Span::NOWHERE);
    }
}

/// Returns whether anything changed.
fn rename_clause(text: &Text, clause: &mut Clause) -> bool {
    if !text.library.holds(clause.span.source) || text.library.yielded.is_empty() {
        return false;
    }
    let places = places_to_rename(text, Uses::in_clause(text, clause).found);
    clause.node = renamed(&clause.node, &places);
    !places.is_empty()
}

fn rename_declared(text: &Text, declared: &mut Declared) {
    if text.library.holds(declared.span.source) && !text.library.yielded.is_empty() {
        let places = places_to_rename(text, Uses::in_declaration(text, declared).found);
        let sections = declared.sections.iter_mut().map(|(.., node)| node);
        for node in sections.chain([&mut declared.head]) {
            *node = renamed(node, &places);
        }
    }
}

fn places_to_rename(text: &Text, uses: Vec<Use>) -> FxHashSet<(Span, Term)> {
    let is_renamed = |found: &Use| {
        matches!(found.role, Role::Head | Role::Goal) && text.library.yielded.contains(&found.key)
    };
    uses.into_iter().filter(is_renamed).map(|found| (found.node.span(), found.node.term)).collect()
}

fn renamed(root: &Node, places: &FxHashSet<(Span, Term)>) -> Node {
    rebuild(root, |node| match node.term.functor() {
        Some((name, _)) if places.contains(&(node.span(), node.term.clone())) => {
            Rewrite::Enter(alias(name), node.args().collect())
        }
        Some((name, _)) => Rewrite::Enter(name.clone(), node.args().collect()),
        None => Rewrite::Keep(node),
    })
}
