//! Loading: from source text to a machine full of clauses and a [`Program`] of declarations.

mod action;
mod binding;
mod check;
mod cooldown;
mod effect;
mod expectations;
mod interface;
mod load;
mod narration;
mod outline;
#[cfg(feature = "tools")]
mod phrases;
mod report;
mod routine;
mod uses;
mod vocabulary;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use action::Action;
pub(crate) use binding::compares_numbers;
pub(crate) use cooldown::{COOLDOWN, FOR_EVER, cooldown_fact};
pub(crate) use load::{ActionDigest, Digests, Input, Mode, Outcome};
pub(crate) use narration::{SAID, Telling};
pub use outline::{Outline, Symbol};
#[cfg(feature = "tools")]
pub(crate) use phrases::{Phrase, PhraseKind};
pub(crate) use routine::{
    ActionCall, Body, Detour, END, Heading, Join, Landing, Repertoire, Routine, Step, StepKind,
    Track,
};
pub(crate) use uses::classic_steps;
pub(crate) use vocabulary::{Argument, KEEPS, SERVE, WITH, is_step, meta_arguments};

use crate::diagnostic::{Sources, Span};
pub(crate) use crate::solver::Effect;
use crate::solver::{Condition, Machine, PredId};
use crate::syntax::{Keyword, Section, Variable};
use crate::term::{Atom, Node, Term};

/// All that the scripts say, other than the clauses, which the machine holds.
///
/// [`Program::load`] fills it. A later load only appends, so indices stay valid.
#[derive(Clone, Default)]
pub(crate) struct Program {
    pub sources: Sources,
    pub actions: Vec<Action>,
    /// Every declaration but the actions.
    pub declarations: Vec<Declared>,
    /// Each fact of `plans/2` and `queue/2`, after how many of the declarations it stands.
    pub classic: Vec<(usize, Node)>,
    pub vetoes: Vec<Veto>,
    /// Empty until [`Program::compile_routines`].
    pub repertoire: Arc<Repertoire>,
    pub host_predicates: Vec<PredId>,
    host_options: FxHashMap<Key, HostOptions>,
    /// The status that a directive gave to `halt`, which ended the load.
    pub halted: Option<i32>,
    pub digests: Digests,
    /// Whether a search may give a good plan without proving it the cheapest.
    pub plans_quickly: bool,
    /// Whether some action has a `cooldown`.
    pub has_cooldowns: bool,
    /// Whether some action says one of several variants.
    pub has_variants: bool,
    /// The `causes` of each reaction that has them, by its index among the declarations.
    reaction_effects: FxHashMap<usize, Arc<[Effect]>>,
    by_name: FxHashMap<(Atom, usize), Vec<u32>>,
    by_effect: FxHashMap<PredId, Vec<u32>>,
    text: load::Text,
    interface: OnceLock<interface::Interface>,
}

/// What a `host_predicate` directive says of the game's answers.
#[derive(Clone, Copy, Default)]
pub(crate) struct HostOptions {
    /// The work that asking the game counts as.
    pub cost: u64,
    /// An answer holds until the game invalidates it.
    pub is_stable: bool,
}

/// A declaration as it was written. All its nodes share one numbering of variables.
#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub kind: Keyword,
    pub head: Node,
    /// Each section with the place of its word.
    pub sections: Vec<(Section, Span, Node)>,
    pub variables: Vec<Variable>,
    pub span: Span,
}

/// `veto Pattern for Who when Condition`.
#[derive(Clone)]
pub(crate) struct Veto {
    /// An action, a fact, or `not(Fact)`.
    pub pattern: Node,
    pub who: Option<Node>,
    pub when: Option<Condition>,
    pub variables: u32,
    pub span: Span,
}

/// A predicate, an action or a script: its name and its arity.
type Key = (Atom, usize);

impl Program {
    /// Compiles the steps of all that has been loaded.
    pub fn compile_routines(&mut self, machine: &mut Machine) {
        self.repertoire = Arc::new(Repertoire::compile(machine, self));
    }

    pub fn host_options(&self, name: &Atom, arity: usize) -> HostOptions {
        self.host_options.get(&(name.clone(), arity)).copied().unwrap_or_default()
    }

    pub fn has_rows(&self) -> bool {
        !self.text.rows.is_empty()
    }

    /// The row of a sheet that gave `fact`, if one did.
    pub fn row_of(&self, fact: &Term) -> Option<Span> {
        self.text.rows.get(fact).copied()
    }

    /// The source text at `span`.
    pub fn written(&self, span: Span) -> &str {
        self.sources
            .text(span.source)
            .get(span.start as usize..span.end as usize)
            .unwrap_or_default()
    }

    /// The indices in [`Program::actions`] of the declarations with this name and arity, in order.
    pub fn actions_named(&self, name: &Atom, arity: usize) -> &[u32] {
        self.by_name.get(&(name.clone(), arity)).map_or(&[], Vec::as_slice)
    }

    /// Whether the text at `span` is the standard library's.
    pub fn is_in_library(&self, span: Span) -> bool {
        self.text.library.holds(span.source)
    }

    /// The part of the standard library that a source holds, if it holds one.
    pub fn library_part(&self, source: u32) -> Option<&'static str> {
        self.text.library.part(source)
    }

    /// Whether this is a goal or a fact that the library keeps to itself. Each part starts the names of
    /// such predicates with its own, as in `rooms_door`.
    pub fn is_private(&self, goal: &Term) -> bool {
        let Some((name, arity)) = goal.functor() else { return false };
        let Some((prefix, _)) = name.split_once('_') else { return false };
        (0..self.sources.count()).any(|source| self.library_part(source) == Some(prefix))
            && !self.is_authors(name, arity)
    }

    /// Whether the standard library alone gives this predicate the clauses that it starts with.
    pub fn is_librarys(&self, name: &Atom, arity: usize) -> bool {
        let (text, key) = (&self.text, (name.clone(), arity));
        text.library.defines(&key)
            && !text.defined.contains_key(&key)
            && !text.stored.contains(&key)
    }

    /// Whether an author's script, and not the standard library, defines this predicate.
    pub fn is_authors(&self, name: &Atom, arity: usize) -> bool {
        self.text.defined.contains_key(&(name.clone(), arity))
    }

    /// The indices of the actions that may add or remove a fact of `predicate`, in order.
    pub fn actions_affecting(&self, predicate: PredId) -> &[u32] {
        self.by_effect.get(&predicate).map_or(&[], Vec::as_slice)
    }
}

impl Declared {
    pub fn section(&self, wanted: Section) -> Option<&Node> {
        self.sections.iter().find(|(section, ..)| *section == wanted).map(|(.., node)| node)
    }

    /// What facts about an action's declaration call it. `among_named` of its name come earlier.
    fn handle(&self, among_named: usize) -> Term {
        let name = self.head.term.functor().map(|(name, arity)| Term::indicator(name, arity));
        Term::compound("-", name.into_iter().chain([Term::Int(among_named as i64 + 1)]))
    }

    /// The head and then each section.
    fn nodes(&self) -> impl Iterator<Item = &Node> {
        std::iter::once(&self.head).chain(self.sections.iter().map(|(.., node)| node))
    }
}

/// The clause with this head and body: the head alone if it is a fact that cannot be taken for a rule.
pub(crate) fn clause_term(head: Term, body: Term) -> Term {
    if body.is("true", 0) && !head.is(":-", 2) { head } else { Term::compound(":-", [head, body]) }
}

fn key(node: &Node) -> Option<Key> {
    node.term.signature()
}

/// `name/arity` as a script would write it.
fn shown((name, arity): &Key) -> String {
    format!("{}/{arity}", Term::Atom(name.clone()).brief())
}
