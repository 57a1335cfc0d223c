//! The scheduler's state as plain records. `docs/save-format.md` describes every field.
//!
//! No record holds an index into the program, the number of a compiled step or the name of a
//! variable, so the records can be read into edited scripts and by later versions.
//!
//! The name of a field is its key in a save, and can never change. A field may be added if its
//! default value means what older saves meant without it.

pub(crate) use crate::agent::state::{Part, Role};
pub(crate) use crate::program::{ActionDigest, Heading};
use crate::term::Term;

#[derive(Clone, Default)]
pub(crate) struct Characters {
    pub plans: Vec<Plan>,
    pub declarations: Vec<Declaration>,
    /// Of every action of the author's, if there are any plans.
    pub actions: Vec<ActionDigest>,
    pub cast: Vec<Role>,
    /// In turn order.
    pub npcs: Vec<Character>,
    pub players: Vec<Character>,
    /// The NPCs that go first on the next tick.
    pub missed: Vec<Term>,
    pub lapsed: Vec<Lapsed>,
    pub last_ticket: u64,
    pub last_party: u64,
    pub cancelled: Vec<u64>,
    pub test: Option<Test>,
}

/// Steps that some strand is inside.
#[derive(Clone)]
pub(crate) struct Plan {
    pub steps: Term,
    /// The places in `steps` that other records refer to, each after the one that it is within.
    pub positions: Vec<Position>,
    pub heading: Option<Heading>,
}

/// The last link of the path to a step. Paths share their earlier links, so that deep nesting
/// does not make a save quadratic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// The position of the construct that holds the step, unless the plan itself does.
    pub within: Option<u32>,
    /// Which argument of that construct holds it.
    pub argument: u32,
    /// How many steps come before it there.
    pub member: u32,
}

/// The declaration of an action, with its variables numbered from the left.
#[derive(Clone)]
pub(crate) struct Declaration {
    pub head: Term,
    pub needs: Term,
    /// How many declarations before it have the same head and needs.
    pub among_alike: u32,
    /// How many declarations before it have the same name and arity.
    pub among_named: u32,
}

/// An NPC, or a player whose command is under way.
#[derive(Clone)]
pub(crate) struct Character {
    pub name: Term,
    pub events: Vec<Term>,
    pub queues: Vec<Queue>,
    pub resting: Vec<Rest>,
    pub setbacks: Vec<Setback>,
    /// The start of its own steps has yet to be reported.
    pub is_new: bool,
    /// It has a turn once in this many ticks, or with 0, none. Absent, it has one on every tick.
    pub pace: Option<u32>,
    /// It has one if it has moved here from another world.
    pub role: Option<Role>,
}

#[derive(Clone)]
pub(crate) struct Rest {
    pub goal: Term,
    pub until: i64,
}

#[derive(Clone)]
pub(crate) struct Setback {
    pub goal: Term,
    pub tick: i64,
    pub reason: String,
}

#[derive(Clone)]
pub(crate) struct Queue {
    pub name: Term,
    pub priority: f64,
    pub origin: Origin,
    pub is_suspended: bool,
    pub track: Option<Term>,
    pub strand: Strand,
}

#[derive(Clone)]
pub(crate) enum Origin {
    Steps,
    Order,
    /// `score` is present for a goal that has a `score` section. It says which declaration that is, by
    /// counting the earlier goals of the same name and arity.
    Goal {
        trigger: Term,
        tick: i64,
        retry: i64,
        cooldown: i64,
        score: Option<u32>,
    },
    Reaction {
        trigger: Term,
        tick: i64,
        cooldown: i64,
    },
    Party {
        party: u64,
        leaders: Vec<Term>,
    },
}

#[derive(Clone)]
pub(crate) struct Strand {
    /// The callers, outermost first, and then the scope that is running.
    pub scopes: Vec<Scope>,
    pub frames: Vec<Frame>,
    /// A position in the last scope's plan, unless the innermost steps are complete.
    pub at: Option<u32>,
    pub doing: Doing,
    pub running: Option<Running>,
    pub line: Option<Line>,
    pub branches: Vec<Branch>,
    pub is_caught: bool,
}

#[derive(Clone)]
pub(crate) struct Branch {
    pub number: u64,
    pub strand: Strand,
    pub exit: Option<Exit>,
    pub is_dropped: bool,
}

#[derive(Clone)]
pub(crate) struct Scope {
    pub plan: u32,
    /// The value of each variable of the plan, by its number.
    pub values: Vec<Option<Term>>,
    pub trail: Vec<u32>,
    pub results: Vec<Binding>,
    pub call: Option<Term>,
}

#[derive(Clone)]
pub(crate) struct Binding {
    pub variable: u32,
    pub value: Term,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub at: u32,
    /// The lengths of its scope's `trail` and `values` on entry.
    pub trail: u32,
    pub values: u32,
    pub inside: Inside,
}

#[derive(Clone)]
pub(crate) enum Inside {
    While { has_used_turn: bool },
    Each { variables: Term, solutions: Vec<Term> },
    Either,
    Until { has_fired: bool },
    Within { deadline: i64, has_fired: bool },
    Finally,
    Cleanup { exit: Exit },
    Claim { resource: Term },
    Call,
    FindOut { inquiries: Vec<Scope> },
    With { party: u64, members: Vec<Term>, breach: Option<String> },
    Group,
}

#[derive(Clone)]
pub(crate) enum Exit {
    Success,
    Failure { reason: Option<String> },
    Error { reason: Option<String> },
    Abandon { frame: u32, found: Vec<Binding> },
    Retake { frame: u32 },
}

#[derive(Clone)]
pub(crate) enum Doing {
    Nothing,
    Acting,
    Sleeping {
        until: i64,
    },
    Waiting,
    Seeking {
        actions: u32,
        excluded: Vec<Exclusion>,
        state: u64,
        earlier: Vec<u64>,
        repeats: u32,
    },
    Pursuing {
        choices: Vec<Choice>,
        excluded: Vec<Exclusion>,
        avoided: Option<Term>,
        lowest: Option<f64>,
        replans: u32,
    },
    Forking {
        ending: Option<Exit>,
    },
    Asking {
        npc: Term,
        branch: u64,
    },
}

/// An action, with the declaration and the values that were chosen for it.
#[derive(Clone)]
pub(crate) struct Choice {
    pub action: Term,
    pub declaration: u32,
    /// The value of each variable of the saved declaration, unless an edit has lost them.
    pub values: Option<Vec<Option<Term>>>,
    pub cost: f64,
}

/// An action that is known to fail: always, or by one declaration with certain values.
#[derive(Clone)]
pub(crate) struct Exclusion {
    pub action: Term,
    pub declaration: Option<u32>,
    pub values: Vec<Binding>,
}

#[derive(Clone)]
pub(crate) struct Running {
    pub choice: Choice,
    pub turns_left: i64,
    pub ticket: Option<u64>,
    /// Whether it succeeded, once the game has said.
    pub report: Option<bool>,
    /// The action as it turned out, or why it failed, if the game said that too.
    pub result: Option<Term>,
    pub reason: Option<String>,
    pub resources: Vec<Term>,
}

/// A place in line for claims.
#[derive(Clone)]
pub(crate) struct Line {
    pub place: u64,
    pub resources: Vec<Term>,
    pub is_away: bool,
}

/// The claims of the actions that one character ended in the last tick.
#[derive(Clone)]
pub(crate) struct Lapsed {
    pub holder: Term,
    pub resources: Vec<Term>,
}

#[derive(Clone)]
pub(crate) struct Test {
    pub npc: Term,
    pub result: Verdict,
}

#[derive(Clone)]
pub(crate) enum Verdict {
    Running,
    Passed,
    Failed { reason: String },
}

impl Plan {
    /// How many subterms reading it may visit.
    pub fn size(&self) -> u64 {
        let heading = self.heading.iter().flat_map(Heading::parts).flatten();
        heading.chain([&self.steps]).map(|term| u64::from(term.size())).sum()
    }
}

impl Strand {
    /// The strand itself and then each of its branches, with theirs, from the left.
    pub fn tree(&self) -> impl Iterator<Item = &Strand> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let strand = pending.pop()?;
            pending.extend(strand.branches.iter().rev().map(|branch| &branch.strand));
            Some(strand)
        })
    }

    /// Visits the strands of [`Strand::tree`], in the same order.
    pub fn for_each(&mut self, visit: &mut impl FnMut(&mut Strand)) {
        visit(self);
        self.branches.iter_mut().for_each(|branch| branch.strand.for_each(visit));
    }
}

impl Binding {
    pub fn list(pairs: &[(u32, Term)]) -> Vec<Binding> {
        let binding =
            |(variable, value): &(u32, Term)| Binding { variable: *variable, value: value.clone() };
        pairs.iter().map(binding).collect()
    }

    pub fn pairs(list: &[Binding]) -> Vec<(u32, Term)> {
        list.iter().map(|binding| (binding.variable, binding.value.clone())).collect()
    }
}
