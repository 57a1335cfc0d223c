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
    /// The queues of an NPC, highest first. With `as_written`, the author's call of a library's
    /// script is listed in the place of that script's steps.
    pub fn queues(&self, program: &Program, npc: &Term, as_written: bool) -> Option<Vec<Queue>> {
        let mind = self.roster.mind(npc)?;
        let is_hidden = |scope: &Scope| as_written && scope.is_librarys(program);
        let own = |(index, queue): (usize, &state::Queue)| {
            let track = program.repertoire.track_name(queue.track());
            view(queue, &queue.strand, &track, mind.has_turn(index), &is_hidden)
        };
        Some(mind.queues.iter().enumerate().rev().map(own).collect())
    }
}

fn view(
    queue: &state::Queue,
    strand: &Strand,
    track: &Option<Term>,
    has_turn: bool,
    is_hidden: &dyn Fn(&Scope) -> bool,
) -> Queue {
    let intention = Intention::of_tree(strand);
    let branches =
        strand.fork().into_iter().flat_map(|fork| &fork.branches).filter(|own| own.exit.is_none());
    Queue {
        goal: queue.name.clone(),
        priority: queue.priority,
        track: track.clone(),
        has_turn,
        branches: branches
            .map(|own| view(queue, &own.strand, track, has_turn, is_hidden))
            .collect(),
        plan: intention.planned().collect(),
        action: intention.action,
        steps: steps_to_come(strand, is_hidden),
    }
}

/// The steps of a hidden scope are left out, unless the strand has no others.
fn steps_to_come(strand: &Strand, is_hidden: &dyn Fn(&Scope) -> bool) -> Vec<Term> {
    let frames: Vec<_> = strand.scoped_frames().collect();
    let has_others = frames.iter().any(|(_, scope)| !is_hidden(scope)) || !is_hidden(&strand.scope);
    let is_shown = |scope: &Scope| !has_others || !is_hidden(scope);
    let mut is_inner_shown = is_shown(&strand.scope);
    let own = is_inner_shown.then(|| steps_from(&strand.scope, strand.at));
    let outer = frames.into_iter().rev().flat_map(|(frame, scope)| {
        let step = scope.step(frame.step);
        let cleanup = match (&frame.inside, step.map(|step| &step.kind)) {
            (Inside::Finally, Some(StepKind::Finally(_, cleanup))) => Some(*cleanup),
            _ => None,
        };
        let calls_hidden = !std::mem::replace(&mut is_inner_shown, is_shown(scope));
        let lasts = calls_hidden || matches!(frame.inside, Inside::Pass(_));
        let is_inquiry = matches!(frame.inside, Inside::Call)
            && step.is_some_and(|step| matches!(step.kind, StepKind::FindOut(_)));
        let next =
            step.filter(|_| !is_inquiry).map(|step| if lasts { frame.step } else { step.next });
        let starts = cleanup.into_iter().chain(next).filter(move |_| is_shown(scope));
        starts.flat_map(|at| steps_from(scope, at))
    });
    own.into_iter().flatten().chain(outer).take(STEPS_SHOWN).collect()
}

fn steps_from(scope: &Scope, at: u32) -> impl Iterator<Item = Term> {
    std::iter::successors(scope.step(at), |step| scope.step(step.next))
        .filter(|step| !matches!(step.kind, StepKind::Serve))
        .map(|step| scope.shown(step))
}
