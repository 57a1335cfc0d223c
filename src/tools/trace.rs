//! The wording of the trace: one line for each event, and the reason under a failure.

use super::explain::explain;
use super::text::{Colour, LONGEST_TERM, Paint, clip, indent, printable};
use crate::agent::{Event, EventKind};
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::plan::plan_cost;
use crate::world::World;

/// A list of terms is cut after this many items.
const LONGEST_LIST: usize = 50;

/// A term for a message.
pub fn brief(world: &World, term: &Term) -> String {
    clip(&world.write(term), LONGEST_TERM).into_owned()
}

/// Each of the first few terms after `prefix`, and then how many are left out.
pub fn briefs(world: &World, prefix: &str, terms: &[Term]) -> Vec<String> {
    let shown = terms.iter().take(LONGEST_LIST).map(|term| prefix.to_owned() + &brief(world, term));
    let left_out = terms.len().checked_sub(LONGEST_LIST + 1);
    shown.chain(left_out.map(|more| format!("{prefix}… {} more", more + 1))).collect()
}

/// The event's track and branch, as in "voice, branch 2.1", if it has either.
pub(super) fn strand_words(world: &World, event: &Event) -> Option<String> {
    let parts = event.strand.as_ref()?.list_parts().0.into_iter();
    let (branch, track): (Vec<_>, Vec<_>) = parts.partition(|own| own.as_int().is_some());
    let branch: Vec<String> = branch.into_iter().map(Term::to_string).collect();
    let branch = (!branch.is_empty()).then(|| format!("branch {}", branch.join(".")));
    Some(
        track.into_iter().map(|own| brief(world, own)).chain(branch).collect::<Vec<_>>().join(", "),
    )
}

/// The line that the trace has for `events[index]`, with the reason under a failure. With `colour`,
/// it has the escape codes of a terminal.
///
/// Output and errors have no such line, and nor has the start of an action that ends at once.
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "action blink(_). npc owl steps do(blink(owl)).")?;
/// let events = world.tick(&mut (), None);
/// let mut lines = (0..events.len()).filter_map(|at| npc::tools::trace_line(&world, &events, at, false));
/// assert!(lines.any(|line| line == "[1 owl] done blink(owl)"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub fn trace_line(world: &World, events: &[Event], index: usize, colour: bool) -> Option<String> {
    use Colour::{Blue, Cyan, Faint, Green, Magenta, Red, Yellow};
    let (event, paint) = (events.get(index)?, Paint(colour));
    let kind_at = |index: usize| {
        events
            .get(index)
            .filter(|other| (&other.npc, &other.strand) == (&event.npc, &event.strand))
            .map(|other| &other.kind)
    };
    let (before, after) = (kind_at(index.wrapping_sub(1)), kind_at(index + 1));
    let is_instant =
        matches!(after, Some(EventKind::ActionDone { .. })) && events[index + 1].tick == event.tick;
    let show = |term| brief(world, term);
    let because = |term, reason: &Explanation| {
        format!("{}\n{}", show(term), indent(&explain(reason, paint.0), 6))
    };
    let (colour, verb, rest) = match &event.kind {
        EventKind::GoalStarted { goal, priority, trigger, .. } => {
            let trigger = trigger.as_ref().map(|event| format!(", on {}", show(event)));
            let trigger = trigger.unwrap_or_default();
            (Magenta, "goal", format!("{} (priority {priority}{trigger})", show(goal)))
        }
        EventKind::GoalDone { goal, .. } => (Green, "goal done", show(goal)),
        EventKind::GoalFailed { goal, .. }
            if matches!(before, Some(EventKind::StepFailed { .. })) =>
        {
            (Red, "goal failed", show(goal))
        }
        EventKind::GoalFailed { goal, reason, .. } => (Red, "goal failed", because(goal, reason)),
        EventKind::GoalCancelled { goal, .. } => (Yellow, "goal cancelled", show(goal)),
        EventKind::Suspended { goal, by, .. } => {
            (Yellow, "interrupted", format!("{} by {}", show(goal), show(by)))
        }
        EventKind::Resumed { goal, .. } => (Magenta, "resumed", show(goal)),
        EventKind::Planned { actions, cost, is_cheapest, .. } => (
            Cyan,
            "plan",
            format!(
                "[{}] (cost {})",
                briefs(world, "", actions).join(", "),
                plan_cost(*cost, *is_cheapest)
            ),
        ),
        EventKind::Step { step, place, .. } => {
            let place = place.as_ref().map(|at| format!("  {}:{}", at.file(), at.line()));
            let place = place.map(|at| paint.apply(Faint, &printable(&at)));
            (Faint, "step", show(step) + &place.unwrap_or_default())
        }
        EventKind::StepFailed { step, reason, .. } => (Red, "step failed", because(step, reason)),
        EventKind::ActionStarted { .. } if is_instant => return None,
        EventKind::ActionStarted { action, .. } => (Blue, "start", show(action)),
        EventKind::ActionDone { action, .. } => (Green, "done", show(action)),
        EventKind::Narrated { id, .. } => (Faint, "said", printable(id).into_owned()),
        EventKind::ActionFailed { action, reason, .. } => (Red, "failed", because(action, reason)),
        EventKind::ActionCancelled { action, .. } => (Yellow, "cancelled", show(action)),
        EventKind::FactsChanged { added, removed, .. } => {
            let changes = [briefs(world, "-", removed), briefs(world, "+", added)];
            (Faint, "facts", changes.concat().join(" "))
        }
        EventKind::Ignored { event, .. } => (Faint, "ignored", show(event)),
        EventKind::Spawned => (Magenta, "spawned", String::new()),
        EventKind::Despawned => (Magenta, "despawned", String::new()),
        _ => return None,
    };
    let npc = match &event.npc {
        // A test's whole name on every line would bury the rest.
        Some(npc) if matches!(npc.parts(), Some(("test", [Term::Str(_)]))) => " test".to_owned(),
        Some(npc) => format!(" {}", show(npc)),
        None => String::new(),
    };
    let who = paint.apply(
        Faint,
        &format!(
            "[{}{npc}]{}",
            event.tick,
            strand_words(world, event).map(|own| format!(" ({own})")).unwrap_or_default()
        ),
    );
    Some(format!("{who} {} {rest}", paint.apply(colour, verb)).trim_end().to_owned())
}
