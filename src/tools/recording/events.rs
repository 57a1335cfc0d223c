//! What each event, and the state of an NPC that no event has told of, adds to a timeline.

use super::rows::{Ending, Kind, Progress};
use super::tables::NONE;
use super::timeline::Timeline;
use crate::agent::{Event, EventKind};
use crate::diagnostic::Diagnostic;
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::plan::plan_cost;
use crate::tools::text::{LONGEST_TERM, clip};
use crate::tools::trace::{brief, briefs, strand_words};
use crate::world::World;

/// Adds an event. For one that changes facts, it gives the item that did so.
pub fn add(
    line: &mut Timeline,
    world: &World,
    event: &Event,
    draw: fn(&Diagnostic) -> String,
) -> Option<usize> {
    let track = event.strand.as_ref().and_then(|strand| strand.args().first());
    let track = track.filter(|own| own.as_int().is_none()).map(|own| brief(world, own));
    let lane = line.lane(world, event.npc.as_ref(), [track, strand_words(world, event)]);
    let show = |term| brief(world, term);
    let give_reason = |line: &mut Timeline, item, reason: &Explanation| {
        let reason = line.tables.explanation(reason);
        line.detail(item, "Reason", reason);
    };
    let end_queue = |line: &mut Timeline, goal, ending| {
        line.queue_named(lane, goal).into_iter().for_each(|queue| line.end_queue(queue, ending));
    };
    let end_action = |line: &mut Timeline, action, ending| {
        let label = line.tables.term(world, action);
        line.end_action(lane, label, ending)
    };
    match &event.kind {
        EventKind::GoalStarted { goal, priority, reason, .. } => {
            let why = reason.as_ref().map_or(NONE, |reason| line.tables.explanation(reason));
            line.start_queue(world, lane, goal, *priority, why);
        }
        EventKind::GoalDone { goal } => end_queue(line, goal, Ending::Done),
        EventKind::GoalCancelled { goal } => end_queue(line, goal, Ending::Cancelled),
        EventKind::GoalFailed { goal, reason } => {
            let is_its = |bar: &usize| line.items[*bar].queue == line.queue_named(lane, goal);
            if let Some(bar) = line.lanes[lane].top.filter(is_its) {
                give_reason(line, bar, reason);
            }
            end_queue(line, goal, Ending::Failed);
        }
        EventKind::Suspended { goal, by } => {
            line.mark(lane, Kind::Interruption, &format!("{} interrupts {}", show(by), show(goal)));
        }
        EventKind::Resumed { goal } => line.raise(line.queue_named(lane, goal)?),
        EventKind::Step { step, place } => {
            let step = Some(line.tables.reason(&show(step), place.as_ref(), &[]));
            *line.progress(lane) = Progress { step, plan: None };
            (line.lanes[lane].latest, line.lanes[lane].failed) = (None, None);
        }
        EventKind::Planned { step, actions, cost, is_cheapest } => {
            line.progress(lane).plan = None;
            let mark = line.mark(lane, Kind::Plan, &show(step));
            let cost = format!("Cost {}", plan_cost(*cost, *is_cheapest));
            let plan = line.tables.list(&cost, &briefs(world, "", actions));
            line.detail(mark, "Plan", plan);
            line.progress(lane).plan = Some(mark);
        }
        EventKind::StepFailed { step, reason, is_handled } => {
            let kind = if *is_handled { Kind::Handled } else { Kind::Failure };
            let mark = line.mark(lane, kind, &show(step));
            give_reason(line, mark, reason);
            if let Some(bar) = line.lanes[lane].failed.take().filter(|_| *is_handled) {
                line.change(bar).ending = Ending::Handled;
            }
        }
        EventKind::Error { error } | EventKind::Note { note: error } => {
            let kind = if error.is_error() { Kind::Error } else { Kind::Note };
            let mark = line.mark(lane, kind, &clip(error.message(), LONGEST_TERM));
            let message = line.tables.reason(&draw(error), error.labels().first(), &[]);
            line.detail(mark, "Message", message);
        }
        EventKind::ActionStarted { action } => {
            let label = line.tables.term(world, action);
            let bar = line.open(lane, Kind::Action, label);
            line.lanes[lane].actions.push(bar);
            line.lanes[lane].failed = None;
        }
        EventKind::ActionDone { action } => {
            line.lanes[lane].latest = Some(end_action(line, action, Ending::Done));
        }
        EventKind::ActionFailed { action, reason } => {
            let bar = end_action(line, action, Ending::Failed);
            give_reason(line, bar, reason);
            line.lanes[lane].failed = Some(bar);
        }
        EventKind::ActionCancelled { action } => _ = end_action(line, action, Ending::Cancelled),
        EventKind::FactsChanged { added, removed } => {
            let changes = [briefs(world, "− ", removed), briefs(world, "+ ", added)].concat();
            let (item, changes) =
                (line.latest(lane, "changes facts"), line.tables.list("", &changes));
            line.detail(item, "Facts changed", changes);
            return Some(item);
        }
        EventKind::Output { text } => line.print(lane, text),
        EventKind::Spawned => _ = line.mark(lane, Kind::Note, "spawned"),
        EventKind::Despawned => _ = line.mark(lane, Kind::Note, "despawned"),
        _ => {}
    }
    None
}

/// Makes the open bars of an NPC those of its queues and actions in `world`. If it is not
/// `is_watched`, they all end, as no event will tell when they really do.
pub fn catch_up(line: &mut Timeline, world: &mut World, npc: &Term, is_watched: bool) {
    let family = line.lane(world, Some(npc), [None, None]);
    // Until an NPC's first turn, the start of its own steps is still to be reported.
    let queues = if is_watched && world.has_begun(npc) { world.queues(npc) } else { Vec::new() };
    let own = line.lane_of.range((Some(npc.clone()), None)..).map(|(_, lane)| *lane);
    let lanes: Vec<_> = own.take_while(|lane| line.lanes[*lane].family == family).collect();
    for lane in lanes {
        for bar in std::mem::take(&mut line.lanes[lane].actions) {
            let label = line.items[bar].label;
            let all = queues.iter().flat_map(|queue| queue.branches.iter().chain([queue]));
            match all.flat_map(|own| &own.action).any(|own| line.tables.term(world, own) == label) {
                true => line.lanes[lane].actions.push(bar),
                false => line.close(bar, Ending::None),
            }
        }
        for queue in line.lanes[lane].queues.clone() {
            if queues.iter().all(|own| own.goal != line.queues[queue].goal) {
                line.end_queue(queue, Ending::None);
            }
        }
    }
    for (queue, why) in queues.iter().zip(world.origins(npc)).rev() {
        let track =
            queue.track.as_ref().filter(|own| !own.is("all", 0)).map(|own| brief(world, own));
        let lane = line.lane(world, Some(npc), [track.clone(), track]);
        if line.queue_named(lane, &queue.goal).is_none() {
            let why = line.tables.explanation(&why);
            line.start_queue(world, lane, &queue.goal, queue.priority, why);
        }
        if let Some(action) = queue.action.as_ref().filter(|_| queue.branches.is_empty())
            && line.lanes[lane].actions.is_empty()
        {
            let label = line.tables.term(world, action);
            let bar = line.open(lane, Kind::Action, label);
            line.lanes[lane].actions.push(bar);
        }
    }
}
