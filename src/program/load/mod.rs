//! Reading files in order: clauses go to the machine as they come, directives run, and
//! declarations are compiled once everything has been read.

mod conditional;
mod digests;
mod directive;
mod drives;
mod files;
mod finish;
mod library;
mod paths;
mod quantities;
mod remember;
mod sheet;

use std::io;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use digests::{ActionDigest, Digests};
pub(super) use directive::DECLARATIVE;
pub(crate) use directive::Outcome;
pub(super) use library::{part_defining, part_sending};
pub(super) use remember::is_inform;

use super::check;
use super::report::Report;
use super::uses::{Role, Uses, stored_predicates};
use super::vocabulary::Argument;
use super::{Declared, Key, Program, key};
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::{self, Context, Fault, How, Kind, Machine};
use crate::syntax::{Form, Item, Keyword};
use crate::term::{Node, Term};

/// Gives the bytes of the file at a path, or refuses to.
type Loader<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// A file to load.
pub(crate) enum Input {
    Text {
        name: String,
        bytes: Vec<u8>,
    },
    /// A path for the loader.
    File(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Run,
    /// Of the directives, runs only those that declare something or change how text is read.
    Check,
    /// As `Run`, and keeps the text of every fact.
    #[cfg(feature = "tools")]
    Survey,
}

/// What was written, as far as the checks, the outline and later loads need it.
#[derive(Clone, Default)]
pub(super) struct Text {
    /// Rules and directives. Of plain facts only each predicate's first, in [`Mode::Run`].
    pub clauses: Vec<Clause>,
    /// One for each of [`Program::actions`].
    pub actions: Vec<Declared>,
    pub action_keys: FxHashSet<Key>,
    pub script_keys: FxHashSet<Key>,
    /// Each quantity, with the arity that it has in arithmetic.
    pub quantities: FxHashSet<Key>,
    /// Whether a `remember` has been read.
    pub has_beliefs: bool,
    /// Where the author first gives each predicate a clause or a declaration.
    pub defined: FxHashMap<Key, Span>,
    /// The predicates that are given a clause.
    pub stated: FxHashSet<Key>,
    /// Each name in `dynamic`, `discontiguous` and `host_predicate`, with its directive's place.
    pub announced: Vec<(Key, Span, Span)>,
    /// The predicates that an `assert` or a `retractall` names.
    pub stored: FxHashSet<Key>,
    /// The predicates that exist only because an effect or an `assert` names them.
    pub implied: FxHashSet<Key>,
    pub host_actions: FxHashMap<Key, Span>,
    pub meta_predicates: FxHashMap<Key, Vec<Argument>>,
    pub library: library::Library,
    /// Each place that names a file, and the start of that file.
    pub includes: Vec<(Span, Span)>,
    /// Each fact from a sheet, and its row.
    pub rows: Arc<FxHashMap<Term, Span>>,
    initializations: Vec<Node>,
    /// The source of each file, by the identity of its path.
    files: FxHashMap<String, u32>,
    bytes: u64,
}

#[derive(Clone)]
pub(super) struct Clause {
    /// `Head`, `Head :- Body`, or the goal of a directive.
    pub node: Node,
    pub is_directive: bool,
    pub span: Span,
}

struct Loading<'a> {
    program: &'a mut Program,
    machine: &'a mut Machine,
    context: &'a mut dyn Context,
    loader: Loader<'a>,
    mode: Mode,
    report: Report,
    /// The files being read, the innermost last.
    open: Vec<files::Open>,
    conditionals: Vec<conditional::Conditional>,
    /// Compiled at the end, when every name is known.
    declarations: Vec<Declared>,
    /// How many of them will stand in [`Program::declarations`] ahead of the library's.
    early_declarations: usize,
    /// The predicate of the last clause.
    previous: Option<Key>,
    warns_of_singletons: bool,
    /// The fact that each quantity has been given, and its place.
    values: FxHashMap<Term, (Term, Span)>,
    mentions: check::Mentions,
    /// The place of each `sheet` directive, by its file's source and its fact.
    sheets: FxHashMap<(u32, Term), Span>,
}

impl Program {
    /// Loads `inputs` after whatever is loaded already, and checks them. If any of the
    /// diagnostics is an error, neither the program nor the machine is fit to run.
    pub fn load(
        &mut self,
        machine: &mut Machine,
        context: &mut dyn Context,
        inputs: Vec<Input>,
        loader: Loader<'_>,
        mode: Mode,
    ) -> Vec<Diagnostic> {
        self.interface.take();
        let first_source = self.sources.count();
        let mut loading = Loading {
            program: self,
            machine,
            context,
            loader,
            mode,
            report: Report::since(first_source),
            open: Vec::new(),
            conditionals: Vec::new(),
            declarations: Vec::new(),
            early_declarations: 0,
            previous: None,
            warns_of_singletons: true,
            values: FxHashMap::default(),
            mentions: check::Mentions::default(),
            sheets: FxHashMap::default(),
        };
        inputs.into_iter().for_each(|input| loading.read(input));
        // With part of the text missing, the checks would mostly report what it held.
        let is_whole = !loading.report.has_errors() && loading.program.halted.is_none();
        let modes = loading.finish();
        let Loading { mut report, mentions, .. } = loading;
        if is_whole {
            check::all(self, machine, (&modes, &mentions), &mut report);
        }
        report.into_diagnostics(&self.sources)
    }

    /// The goals of `initialization` directives, for [`Program::run_directive`]. The library's come last, so
    /// that they find the world as the author has set it up.
    pub fn take_initializations(&mut self) -> Vec<Node> {
        let mut goals = std::mem::take(&mut self.text.initializations);
        goals.sort_by_key(|goal| self.is_in_library(goal.span()));
        goals
    }
}

impl Text {
    /// Whether the author or the standard library defines this predicate.
    pub fn defines(&self, key: &Key) -> bool {
        self.defined.contains_key(key) || self.library.defines(key)
    }
}

impl Clause {
    pub fn head(&self) -> Option<Node> {
        let is_rule = self.node.term.is(":-", 2);
        (!self.is_directive).then(|| if is_rule { self.node.arg(0) } else { self.node.clone() })
    }

    /// The head and the body, if it is a rule.
    pub fn rule(&self) -> Option<(&Term, &Term)> {
        match self.node.term.parts() {
            Some((":-", [head, body])) if !self.is_directive => Some((head, body)),
            _ => None,
        }
    }
}

impl Loading<'_> {
    fn item(&mut self, item: Item) {
        if !self.admits(&item) {
            return;
        }
        if self.warns_of_singletons {
            check::singletons(&item, &mut self.report);
        }
        match self.classify(item) {
            Some(Written::Clause(clause)) => self.clause(clause),
            Some(Written::Declared(declared)) => self.declaration(declared),
            None => {}
        }
    }

    fn classify(&mut self, Item { form, variables, span }: Item) -> Option<Written> {
        let node = match form {
            Form::Clause(node) => node,
            Form::Declaration(declaration) => {
                let crate::syntax::Declaration { kind, head, sections } = declaration;
                return Some(Written::Declared(Declared { kind, head, sections, variables, span }));
            }
        };
        let (node, is_directive) = match node.term.parts() {
            Some((":-" | "?-", [_])) => (node.arg(0), true),
            Some(("-->", [_, _])) => {
                (self.attempt(solver::translate_grammar_rule(&node), span)?, false)
            }
            _ => (node, false),
        };
        Some(Written::Clause(Clause { node, is_directive, span }))
    }

    fn clause(&mut self, clause: Clause) {
        let is_librarys = self.program.is_in_library(clause.span);
        self.program.digests.add_clause(&clause, is_librarys);
        if !is_librarys {
            self.mentions.add(&clause.node);
        }
        let is_flat = clause.node.term.size() as usize == 1 + clause.node.term.args().len();
        if clause.is_directive || !is_flat {
            self.note_stored(&clause.node.term);
        }
        let Some(head) = clause.head() else {
            self.previous = None;
            return self.directive(clause);
        };
        let name = key(&head);
        let mut is_first = false;
        if let Some(name) = name.as_ref().filter(|name| self.previous.as_ref() != Some(name)) {
            is_first = self.define(name, head.span());
            self.program.text.stated.insert(name.clone());
        }
        let id = name.as_ref().filter(|_| self.machine.has_quantities());
        let id = id.map(|(name, arity)| self.machine.predicate(name, *arity));
        self.previous = name;
        if id.is_some_and(|id| !self.admits_value(id, &clause.node)) {
            return;
        }
        if let Some(mistake) = check::misread_clause(&clause) {
            return self.report.add(mistake);
        }
        let added = self.machine.add_clause(&clause.node);
        if let Some(mistake) = check::missing_neck(self.program, &clause, added.as_ref().err()) {
            self.report.add(mistake);
            if added.is_err() {
                return;
            }
        }
        let is_classic = clause.node.term.is("queue", 2) || clause.node.term.is("plans", 2);
        if is_classic {
            self.program
                .classic
                .push((self.program.declarations.len() + self.early_declarations, head.clone()));
        }
        let is_plain = clause.rule().is_none() && !is_classic;
        let is_wanted = is_first || !is_plain || self.mode != Mode::Run || is_librarys;
        if self.attempt(added, head.span()).is_some() && is_wanted {
            self.program.text.clauses.push(clause);
        }
    }

    fn declaration(&mut self, declared: Declared) {
        let is_librarys = self.program.is_in_library(declared.span);
        self.program.digests.add_declaration(&declared, is_librarys);
        declared.nodes().filter(|_| !is_librarys).for_each(|node| self.mentions.add(node));
        self.previous = None;
        declared.nodes().for_each(|node| self.note_stored(&node.term));
        if declared.kind == Keyword::Quantity {
            self.declare_quantity(&declared);
        } else if declared.kind == Keyword::Remember {
            self.allow_beliefs();
        }
        let text = &mut self.program.text;
        match declared.kind {
            Keyword::Quantity => text.quantities.extend(key(&declared.head)),
            Keyword::Script => text.script_keys.extend(key(&declared.head)),
            Keyword::Action | Keyword::Reaction => {
                text.action_keys
                    .extend(key(&declared.head).filter(|_| declared.kind == Keyword::Action));
                let uses = Uses::in_declaration(text, &declared).found;
                for effect in uses.into_iter().filter(|found| found.role == Role::Effect) {
                    // Whether this is a change or a fact is known only when all has been read.
                    if How::of(&effect.node.term).is_none() {
                        self.bring_into_being(&effect.key, declared.span);
                    }
                }
            }
            _ => {}
        }
        let is_early = !self.program.text.library.defers(&declared);
        self.early_declarations += usize::from(is_early && declared.kind != Keyword::Action);
        self.declarations.push(declared);
    }

    fn note_stored(&mut self, term: &Term) {
        for name in stored_predicates(&self.program.text, term) {
            if self.program.text.stored.insert(name.clone()) {
                self.bring_into_being(&name, Span::NOWHERE);
            }
        }
    }

    /// Makes a predicate that an effect or an `assert` names exist, with no facts.
    fn bring_into_being(&mut self, name: &Key, span: Span) {
        let predicate = self.machine.predicate(&name.0, name.1);
        match self.machine.kind(predicate) {
            Kind::Undefined => {}
            Kind::Library { .. } if is_change(name) => {}
            Kind::Library { protected: false } => self.shadow(name),
            _ => return,
        }
        self.program.text.implied.insert(name.clone());
        let declared = self.machine.declare(predicate, false);
        self.attempt(declared, span);
    }

    /// The value, or else nothing and an error in the report.
    fn attempt<T>(&mut self, result: Result<T, Fault>, span: Span) -> Option<T> {
        result.map_err(|fault| self.fault(fault.at(span))).ok()
    }

    fn fault(&mut self, fault: Fault) {
        // Past a limit, every later clause would meet it again.
        if matches!(fault.kind, solver::FaultKind::Limit(_) | solver::FaultKind::Interrupted) {
            self.report.give_up();
        }
        self.report.add(self.machine.explain(&fault));
    }
}

enum Written {
    Clause(Clause),
    Declared(Declared),
}

/// Whether this is the name of `+=`, `-=` or `:=`.
pub(super) fn is_change((name, arity): &Key) -> bool {
    *arity == 2 && matches!(name.as_str(), ":=" | "+=" | "-=")
}
