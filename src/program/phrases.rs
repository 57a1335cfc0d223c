//! The places in the scripts that hold something to translate.

use rustc_hash::FxHashSet;

use super::uses::Uses;
use super::{Program, key};
use crate::diagnostic::{Label, Span, clip};
use crate::solver::Machine;
use crate::syntax::{Keyword, Section};
use crate::term::{Node, Term};

/// The parts of the standard library that speak to a player.
const SPEAKING: [&str; 2] = ["rooms", "knowledge"];

pub(crate) struct Phrase {
    pub kind: PhraseKind,
    pub term: Term,
    /// Its message is the head of the clause or the declaration around it, as that is written.
    pub place: Label,
}

pub(crate) enum PhraseKind {
    /// A template of `says`, with its id.
    Line(String),
    /// Any other string.
    Text,
    /// An atom, or a term with no variables, that stands as data and so may be named.
    Thing,
    /// The name of an action.
    Verb,
    /// A word that the script asks the player's parser for.
    Word,
}

struct Gathering<'a> {
    program: &'a Program,
    found: Vec<Phrase>,
    /// The head of what is being gone through.
    head: Span,
}

impl Program {
    /// Whether an author has written a rule for `called/2`.
    pub fn names_by_rule(&self) -> bool {
        let own = self.text.clauses.iter().filter(|clause| !self.is_in_library(clause.span));
        own.filter_map(|clause| clause.rule()).any(|(head, _)| head.is("called", 2))
    }

    /// It finds every fact only after a load in [`Mode::Survey`](super::Mode::Survey).
    pub fn phrases(&self, machine: &mut Machine) -> Vec<Phrase> {
        let mut all = Gathering { program: self, found: Vec::new(), head: Span::NOWHERE };
        let text = &self.text;
        for action in &self.actions {
            all.head = action.head.span();
            let name = action.head.term.name().unwrap_or_default();
            all.add(PhraseKind::Verb, &Term::atom(name), all.head);
            for line in action.says.iter().flat_map(|says| &says.lines) {
                let template = Term::string(line.template.text.as_str());
                all.add(PhraseKind::Line(line.id.clone()), &template, line.span);
            }
        }
        for declared in text.actions.iter().chain(&self.declarations) {
            if declared.kind == Keyword::Test {
                continue;
            }
            all.head = declared.head.span();
            let mut code = code(Uses::in_declaration(text, declared));
            code.extend((declared.kind != Keyword::Npc).then_some(all.head));
            let sections = declared.sections.iter().filter(|(word, ..)| *word != Section::Says);
            for node in [&declared.head].into_iter().chain(sections.map(|(.., node)| node)) {
                all.data(node, &code, !self.is_in_library(declared.span));
            }
        }
        for clause in &text.clauses {
            let head = clause.head().unwrap_or_else(|| clause.node.clone());
            all.head = head.span();
            let mut code = code(Uses::in_clause(text, clause));
            match head.term.parts() {
                Some(("command" | "free_command", [_, _])) => {
                    all.words(&head.arg(0), &mut code);
                    code.insert(head.arg(1).span());
                }
                Some(("verb", [_, _])) => {
                    all.words(&head.arg(1), &mut code);
                    continue;
                }
                _ => {}
            }
            // The library's own things are those in facts that an author can add to.
            let is_open_fact = clause.rule().is_none()
                && clause.head().as_ref().and_then(key).is_some_and(|(name, arity)| {
                    let predicate = machine.predicate(&name, arity);
                    machine.is_dynamic(predicate)
                });
            all.data(&clause.node, &code, is_open_fact || !self.is_in_library(clause.span));
        }
        all.found
    }
}

/// The places of the terms that are goals, steps or actions.
fn code(uses: Uses) -> FxHashSet<Span> {
    uses.found.iter().map(|found| found.node.span()).collect()
}

fn parts(node: &Node) -> impl Iterator<Item = (&Term, Span)> {
    node.term.subterms(|_| true).zip(0..).map(|(term, part)| (term, node.span_of(part)))
}

impl Gathering<'_> {
    fn data(&mut self, node: &Node, code: &FxHashSet<Span>, has_things: bool) {
        for (term, span) in parts(node).filter(|(_, span)| !code.contains(span)) {
            if matches!(term, Term::Str(_)) {
                self.add(PhraseKind::Text, term, span);
            } else if has_things && term.is_ground() && term.name().is_some_and(is_word) {
                self.add(PhraseKind::Thing, term, span);
            }
        }
    }

    /// Adds their places to `taken`.
    fn words(&mut self, node: &Node, taken: &mut FxHashSet<Span>) {
        for (term, span) in parts(node).filter(|(term, _)| term.as_text().is_some_and(is_word)) {
            self.add(PhraseKind::Word, term, span);
            taken.insert(span);
        }
    }

    fn add(&mut self, kind: PhraseKind, term: &Term, span: Span) {
        let program = self.program;
        let is_silent =
            program.library_part(span.source).is_some_and(|own| !SPEAKING.contains(&own));
        let is_wanted = !is_silent || matches!(kind, PhraseKind::Verb);
        let place = program.sources.label(span, clip(program.written(self.head), 60));
        let place = place.filter(|_| is_wanted);
        self.found.extend(place.map(|place| Phrase { kind, term: term.clone(), place }));
    }
}

fn is_word(name: &str) -> bool {
    name.contains(char::is_alphabetic)
}
