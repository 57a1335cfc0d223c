//! What a tick reports to its host.

use std::cmp::Ordering;

use crate::diagnostic::{Diagnostic, Label};
use crate::planner::Explanation;
use crate::term::Term;

/// Something that happened in a world.
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "npc owl steps print(hoot).")?;
/// let events = world.tick(&mut (), None);
/// let event = events.iter().find(|event| event.output() == Some("hoot")).unwrap();
/// assert_eq!((event.tick, &event.npc), (1, &Some("owl".into())));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// The tick on which it happened; 0 is while loading.
    pub tick: i64,
    /// The NPC or player whose turn it was, if it was anyone's.
    pub npc: Option<Term>,
    /// Which of the things that the NPC does at once it belongs to. It is a list of the name of the
    /// track, if that has one, and the place of each branch, counted from 1: `[voice]`, `[2]` or
    /// `[voice, 2, 1]`. There is none outside named tracks, `together` and `race`.
    pub strand: Option<Term>,
    /// What happened.
    pub kind: EventKind,
}

impl Event {
    /// The text, if this is something that a script printed or narrated.
    pub fn output(&self) -> Option<&str> {
        match &self.kind {
            EventKind::Output { text } => Some(text),
            _ => None,
        }
    }
}

/// How much a world reports. Each level adds to the one before, and an event that is not asked
/// for costs nothing.
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "action blink(_). npc owl steps do(blink(owl)).")?;
/// world.set_detail(npc::Detail::Output);
/// assert!(world.tick(&mut (), None).is_empty());
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Output, errors, notes, `halt`, and queues that end in failure.
    Output = 0,
    /// Also actions, goals, interruptions, and NPCs that come and go.
    #[default]
    Actions = 1,
    /// Also each line of narration as data, for a game with its own voices or text.
    Narration = 3,
    /// Also each plan, step, failed step and changed fact.
    Trace = 2,
}

impl Detail {
    /// The place among the levels. It is not the number, which hosts may have stored and so never changes.
    #[inline]
    fn rank(self) -> u8 {
        match self {
            Detail::Output => 0,
            Detail::Actions => 1,
            Detail::Narration => 2,
            Detail::Trace => 3,
        }
    }
}

impl Ord for Detail {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Detail {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The kinds of [`Event`].
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "action blink(_). npc owl steps do(blink(owl)).")?;
/// for event in world.tick(&mut (), None) {
///     if let npc::EventKind::ActionDone { action, .. } = event.kind {
///         assert_eq!(action.name(), Some("blink"));
///     }
/// }
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum EventKind {
    /// Text that a script printed, or a line of narration with its line break.
    #[non_exhaustive]
    Output { text: String },
    /// A script raised an error. It is reported the first time only, and counted after that.
    #[non_exhaustive]
    Error { error: Diagnostic },
    /// Advice for a script's author, such as that an action is interrupted again and again. It ends
    /// nothing. A save does not hold what led up to it, so after a restore it may come again or later.
    #[non_exhaustive]
    Note { note: Diagnostic },
    /// A script called `halt`. The rest of the tick did not run.
    #[non_exhaustive]
    Halted { status: i32 },
    /// An action began. Exactly one `ActionDone`, `ActionFailed` or `ActionCancelled` follows.
    #[non_exhaustive]
    ActionStarted { action: Term },
    /// An action's effects landed. Its narration comes next.
    #[non_exhaustive]
    ActionDone { action: Term },
    /// The `Output` just before this ended in a line of narration, which is `text` and a line break.
    /// The `template` is the script's own in any language, and `values` has each of its variables by
    /// name. The `id` changes only with the template or the name of the action.
    #[non_exhaustive]
    Narrated {
        action: Term,
        id: String,
        template: String,
        values: Vec<(String, Term)>,
        text: String,
    },
    /// An action that had started could not go on, and had no effects.
    #[non_exhaustive]
    ActionFailed { action: Term, reason: Explanation },
    /// An action that had started was interrupted or abandoned, and had no effects.
    #[non_exhaustive]
    ActionCancelled { action: Term },
    /// A queue began: a goal, a reaction to the event `trigger`, or an NPC's own steps, which are
    /// called `steps` unless the classic notation gives them a label. With [`Detail::Trace`],
    /// `reason` says what started it, and where that is written.
    #[non_exhaustive]
    GoalStarted {
        goal: Term,
        priority: f64,
        trigger: Option<Term>,
        reason: Option<Box<Explanation>>,
    },
    /// A queue ran to its end.
    #[non_exhaustive]
    GoalDone { goal: Term },
    /// A queue ended because a step failed. [`Detail::Output`] reports each NPC's goal only when
    /// it fails for the first time.
    #[non_exhaustive]
    GoalFailed { goal: Term, reason: Explanation },
    /// A queue was ended by an error, by `despawn` or by an edit.
    #[non_exhaustive]
    GoalCancelled { goal: Term },
    /// A queue lost the turn to the queue `by`.
    #[non_exhaustive]
    Suspended { goal: Term, by: Term },
    /// A suspended queue has the turn again.
    #[non_exhaustive]
    Resumed { goal: Term },
    /// The NPC was added by `spawn`.
    Spawned,
    /// The NPC was removed by `despawn`.
    Despawned,
    /// An event left the sensory buffer without starting a queue.
    #[non_exhaustive]
    Ignored { event: Term },
    /// A search found these `actions` for an `achieve` or `try` step. Unless `is_cheapest`, it was
    /// a quick search, and a cheaper plan may exist.
    #[non_exhaustive]
    Planned { step: Term, actions: Vec<Term>, cost: f64, is_cheapest: bool },
    /// A step began, shown with the values of its variables.
    #[non_exhaustive]
    Step { step: Term, place: Option<Label> },
    /// A step failed. It `is_handled` if a construct around it goes on, as `either` and `while` do.
    #[non_exhaustive]
    StepFailed { step: Term, reason: Explanation, is_handled: bool },
    /// Facts really changed, by the action just done or by a step.
    #[non_exhaustive]
    FactsChanged { added: Vec<Term>, removed: Vec<Term> },
}
