//! What an NPC is doing, for the host.

use crate::agent::state::{self, Inside, Intention, Scheduler, Scope, Strand};
use crate::program::{Program, StepKind};
use crate::term::Term;

/// A view lists at most this many of the steps to come.
const STEPS_SHOWN: usize = 100;

/// One of an NPC's queues, as it stands between ticks.
///
/// ```
/// let script = "action dig(_) takes 3.  npc mole steps do(dig(mole)), sleep(2).";
/// let mut world = npc::World::from_source("mole.npc", script)?;
/// world.tick(&mut (), None);
/// let queue = &world.queues(&"mole".into())[0];
/// assert_eq!(queue.action.as_ref().and_then(npc::Term::name), Some("dig"));
/// assert_eq!(queue.steps.len(), 2);
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Queue {
    /// The name of the goal or reaction, or `steps` for the NPC's own.
    pub goal: Term,
    /// On each track, the queue with the highest has the turn.
    pub priority: f64,
    /// The name of its track, unless that is the main one.
    pub track: Option<Term>,
    /// Whether it has the turn on its track.
    pub has_turn: bool,
    /// The action that has started and not yet ended. If it has branches, this and `plan` are those
    /// of the first that has any.
    pub action: Option<Term>,
    /// The planned actions that have not started.
    pub plan: Vec<Term>,
    /// The present step and those that follow it, out through the constructs that hold it.
    pub steps: Vec<Term>,
    /// The unfinished branches of a `together` or a `race`, or the plans that a leader has given it.
    pub branches: Vec<Queue>,
}

impl Scheduler {
    /// The queues of an NPC, highest first.
    pub fn queues(&self, program: &Program, npc: &Term) -> Option<Vec<Queue>> {
        let mind = self.roster.mind(npc)?;
        let own = |(index, queue): (usize, &state::Queue)| {
            view(
                queue,
                &queue.strand,
                &program.repertoire.track_name(queue.track()),
                mind.has_turn(index),
            )
        };
        Some(mind.queues.iter().enumerate().rev().map(own).collect())
    }
}

fn view(queue: &state::Queue, strand: &Strand, track: &Option<Term>, has_turn: bool) -> Queue {
    let intention = Intention::of_tree(strand);
    let branches =
        strand.fork().into_iter().flat_map(|fork| &fork.branches).filter(|own| own.exit.is_none());
    let frames: Vec<_> = strand.scoped_frames().collect();
    let outer = frames.into_iter().rev().flat_map(|(frame, scope)| {
        let step = scope.step(frame.step);
        let cleanup = match (&frame.inside, step.map(|step| &step.kind)) {
            (Inside::Finally, Some(StepKind::Finally(_, cleanup))) => Some(*cleanup),
            _ => None,
        };
        let is_loop = matches!(frame.inside, Inside::Pass(_));
        let is_inquiry = matches!((&frame.inside, step), (Inside::Call, Some(step)) if matches!(step.kind, StepKind::FindOut(_)));
        let next = step.filter(|_| !is_inquiry).map(|step| if is_loop { frame.step } else { step.next });
        cleanup.into_iter().chain(next).flat_map(|at| steps_from(scope, at))
    });
    Queue {
        goal: queue.name.clone(),
        priority: queue.priority,
        track: track.clone(),
        has_turn,
        branches: branches.map(|own| view(queue, &own.strand, track, has_turn)).collect(),
        plan: intention.planned().collect(),
        action: intention.action,
        steps: steps_from(&strand.scope, strand.at).chain(outer).take(STEPS_SHOWN).collect(),
    }
}

fn steps_from(scope: &Scope, at: u32) -> impl Iterator<Item = Term> {
    std::iter::successors(scope.step(at), |step| scope.step(step.next))
        .filter(|step| !matches!(step.kind, StepKind::Serve))
        .map(|step| scope.shown(step))
}
