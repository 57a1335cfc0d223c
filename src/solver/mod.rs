//! The solver: compiled Prolog over tagged cells, with the fact store as its database.
//!
//! Higher layers take a [`Mark`], put terms on the heap, solve goals, read the answers back as
//! terms, and release the mark. Nothing on the heap outlives a release.

mod arithmetic;
mod beliefs;
mod bindings;
mod builtins;
mod changes;
mod checksum;
mod choices;
mod code;
mod collect;
mod compile;
mod convert;
mod database;

mod evaluate;
mod exchange;
mod explain;
mod fault;
mod flatten;
mod heap;
mod image;
mod imagination;
mod inspection;
mod library;
mod link;
mod matches;
mod metacall;
mod ops;
mod paths;
mod predicates;
mod primitives;
mod profile;
mod prototype;
mod quantities;
mod reads;
mod rows;
mod run;
mod solve;
mod unify;
mod unwind;
mod viewpoint;
mod words;
mod work;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

pub(crate) use arithmetic::{Binary, Number, Unary, is_function};
pub(crate) use beliefs::{
    Belief, DISPLACES, IMAGINING, INFORM, Knowledge, Lessons, Remember, TAKES, Told,
};
pub(crate) use bindings::{Bindings, Moment, SUBTERM_BYTES, Slot};
pub(crate) use builtins::translate_grammar_rule;
pub(crate) use changes::Changes;
pub(crate) use compile::has_cut;
pub(crate) use convert::{Template, Vars};
pub(crate) use exchange::StoredFact;
pub(crate) use explain::advice_on_input;
pub(crate) use fault::{Fault, FaultKind};
pub(crate) use heap::View;
pub(crate) use image::Image;
pub(crate) use inspection::Inspection;
pub use library::Reference;
pub(crate) use ops::{
    Call, Condition, Deed, Effect, Expression, FactPattern, Message, Proof, meaning,
};
pub(crate) use predicates::{Kind, PredId};
pub(crate) use quantities::{
    Bounds, Breach, FITS, How, Quantity, change_term, name_and_value, unbound_name, with_value,
    without_value,
};
pub(crate) use solve::{Context, Mark, NoHooks, Query};
pub(crate) use viewpoint::{Access, Looks, Viewpoint};

use crate::facts::Facts;
pub(crate) use crate::facts::{AtomId, Bookmark, Cell, Reads, Watch};
use crate::limits::Limits;
use crate::syntax::DoubleQuotes;
use crate::term::operators::Operators;
use crate::term::{Atom, Term};
use crate::words::Language;

/// A deterministic built-in. It reads its arguments with [`Machine::arg`].
type Builtin = fn(&mut Machine) -> Result<bool, Fault>;

/// The Prolog flags that a script can set.
#[derive(Clone, Debug)]
pub(crate) struct Flags {
    pub double_quotes: DoubleQuotes,
    /// Whether a call of an unknown predicate fails rather than raises an error.
    pub unknown_fails: bool,
}

/// One world's logic: its facts, its compiled rules and the state of the goals being solved.
#[derive(Clone)]
pub(crate) struct Machine {
    pub limits: Limits,
    pub operators: Operators,
    pub flags: Flags,
    pub random: Xoshiro256PlusPlus,
    /// What the generator started from. The shuffles of narration come straight from it.
    pub seed: u64,
    pub language: Option<Language>,
    pub now: i64,

    /// What has been printed. The caller drains it.
    pub output: String,
    /// Bytes printed against the output limit. The caller zeroes it.
    pub output_total: u64,
    /// Stops the running goal once it is set.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// When present, gets each fact that is really added (`true`) or removed.
    pub journal: Option<Vec<(bool, Term)>>,

    /// When present, has the hash of each fact that is really added or removed folded in, by
    /// exclusive or.
    pub digest: Option<u64>,

    viewpoint: Viewpoint,
    hides: viewpoint::Hides,
    beliefs: beliefs::Beliefs,
    ops: ops::Operations,
    facts: Facts,
    predicates: predicates::Predicates,
    /// The predicate of each quantity, by the name and the arity that it has in arithmetic.
    quantities: FxHashMap<(Atom, usize), PredId>,

    code: code::Code,
    work: work::Work,
    /// The calls of each predicate, when they are being counted.
    profile: Option<Vec<u64>>,
    /// The work of the inspections that have ended.
    inspected: u64,
    collector: collect::Collector,
    imagination: imagination::Imagination,
    /// The generation that goals read, if it is not the present one.
    as_of: Option<u64>,

    heap: Vec<Cell>,
    /// The addresses of bound variables that backtracking must free.
    trail: Vec<u32>,
    /// Frames, and the registers that choice points have saved.
    stack: Vec<Cell>,
    choices: Vec<choices::Choice>,
    x: [Cell; 256],
    at: choices::Position,
    /// The heap and stack tops of the newest choice point.
    heap_floor: usize,
    stack_floor: usize,
    run: solve::Run,
    gathered: primitives::Gathered,
    /// The arguments of a look-up, as a row would hold them.
    key: [Cell; 256],
    scratch: Scratch,
}

/// Buffers that are kept to save allocating them.
#[derive(Clone, Default)]
struct Scratch {
    pairs: Vec<(Cell, Cell)>,
    flat: Vec<Cell>,

    added: Vec<Cell>,
    rows: Vec<(PredId, u32)>,
}
