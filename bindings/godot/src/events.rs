//! Events and queues as dictionaries. An event has the names that it has in JSON.

use godot::prelude::*;
use npc::{Event, EventKind, Explanation, Queue, Term};

use crate::explanation::NpcExplanation;
use crate::output::Problem;
use crate::term::NpcTerm;
use crate::variants::{from_term, text};

pub fn event(event: &Event) -> Option<VarDictionary> {
    let mut fields = match &event.kind {
        EventKind::Error { error, .. } | EventKind::Note { note: error, .. } => {
            Problem::from(error).publish()
        }
        kind => {
            let (kind, fields) = describe(kind)?;
            let mut dictionary = vdict! { "kind" => kind };
            fields.iter().for_each(|(key, value)| dictionary.set(*key, value));
            dictionary
        }
    };
    fields.set("tick", event.tick);
    fields.set("npc", &optional(&event.npc, from_term));
    fields.set("strand", &optional(&event.strand, from_term));
    Some(fields)
}

pub fn queue(of: &Queue) -> VarDictionary {
    vdict! {
        "goal" => &term(&of.goal),
        "priority" => of.priority,
        "track" => &optional(&of.track, from_term),
        "has_turn" => of.has_turn,
        "action" => &optional(&of.action, term),
        "plan" => &terms(&of.plan),
        "steps" => &terms(&of.steps),
        "branches" => &of.branches.iter().map(queue).collect::<Array<_>>().to_variant(),
    }
}

type Fields = Vec<(&'static str, Variant)>;

fn describe(kind: &EventKind) -> Option<(&'static str, Fields)> {
    use EventKind::*;
    let words = |words: &str| text(words).to_variant();
    Some(match kind {
        Output { text, .. } => ("output", vec![("text", words(text))]),
        Halted { status, .. } => ("halted", vec![("status", status.to_variant())]),
        ActionStarted { action, .. } => ("action_started", vec![("action", term(action))]),
        ActionDone { action, .. } => ("action_done", vec![("action", term(action))]),
        ActionFailed { action, reason, .. } => ("action_failed", failure("action", action, reason)),
        ActionCancelled { action, .. } => ("action_cancelled", vec![("action", term(action))]),
        Narrated { action, id, template, values, text, .. } => {
            let mut named = VarDictionary::new();
            values.iter().for_each(|(name, value)| named.set(name.as_str(), &from_term(value)));
            let line = [("id", words(id)), ("template", words(template)), ("text", words(text))];
            let rest = [("action", term(action)), ("values", named.to_variant())];
            ("narrated", line.into_iter().chain(rest).collect())
        }
        GoalStarted { goal, priority, trigger, .. } => {
            let (priority, trigger) = (priority.to_variant(), optional(trigger, term));
            (
                "goal_started",
                vec![("goal", term(goal)), ("priority", priority), ("trigger", trigger)],
            )
        }
        GoalDone { goal, .. } => ("goal_done", vec![("goal", term(goal))]),
        GoalFailed { goal, reason, .. } => ("goal_failed", failure("goal", goal, reason)),
        GoalCancelled { goal, .. } => ("goal_cancelled", vec![("goal", term(goal))]),
        Suspended { goal, by, .. } => ("suspended", vec![("goal", term(goal)), ("by", term(by))]),
        Resumed { goal, .. } => ("resumed", vec![("goal", term(goal))]),
        Spawned => ("spawned", vec![]),
        Despawned => ("despawned", vec![]),
        Ignored { event, .. } => ("ignored", vec![("trigger", term(event))]),
        Planned { step, actions, cost, .. } => {
            let cost = cost.to_variant();
            ("planned", vec![("step", term(step)), ("actions", terms(actions)), ("cost", cost)])
        }
        Step { step, .. } => ("step", vec![("step", term(step))]),
        StepFailed { step, reason, .. } => ("step_failed", failure("step", step, reason)),
        FactsChanged { added, removed, .. } => {
            ("facts_changed", vec![("added", terms(added)), ("removed", terms(removed))])
        }
        _ => return None,
    })
}

fn term(term: &Term) -> Variant {
    NpcTerm::wrap(term).to_variant()
}

fn terms(terms: &[Term]) -> Variant {
    NpcTerm::wrap_all(terms).to_variant()
}

fn optional(term: &Option<Term>, convert: fn(&Term) -> Variant) -> Variant {
    term.as_ref().map(convert).unwrap_or_default()
}

fn failure(key: &'static str, what: &Term, reason: &Explanation) -> Fields {
    vec![(key, term(what)), ("reason", NpcExplanation::new(reason).to_variant())]
}
