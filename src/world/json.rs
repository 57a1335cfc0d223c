//! Events as JSON, for tools and for hosts in other languages.

use serde_json::{Value, json};

use crate::agent::{Event, EventKind};
use crate::diagnostic::{Diagnostic, Label};
use crate::planner::Explanation;
use crate::term::Term;

impl Event {
    /// The event as one line of JSON, with terms written as `writeq/1` writes them.
    ///
    /// ```
    /// let mut world = npc::World::from_source("hello.npc", ":- print(hello).")?;
    /// assert_eq!(
    ///     world.take_events()[0].to_json(),
    ///     r#"{"tick":0,"npc":null,"event":"output","text":"hello"}"#
    /// );
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn to_json(&self) -> String {
        let (name, mut fields) = describe(&self.kind);
        fields.extend(self.strand.as_ref().map(|strand| ("strand", term(strand))));
        let npc = json!(self.npc.as_ref().map(term));
        // Written by hand, as a map would not keep the fields in this order.
        let rest: String =
            fields.iter().map(|(key, value)| format!(",\"{key}\":{value}")).collect();
        format!("{{\"tick\":{},\"npc\":{npc},\"event\":\"{name}\"{rest}}}", self.tick)
    }
}

fn describe(kind: &EventKind) -> (&'static str, Vec<(&'static str, Value)>) {
    use EventKind::*;
    match kind {
        Output { text } => ("output", vec![("text", json!(text))]),
        Error { error } => ("error", diagnostic(error)),
        Note { note } => ("note", diagnostic(note)),
        Halted { status } => ("halted", vec![("status", json!(status))]),
        ActionStarted { action } => ("action_started", vec![("action", term(action))]),
        ActionDone { action } => ("action_done", vec![("action", term(action))]),
        Narrated { action, id, template, values, text } => {
            let values = values.iter().map(|(name, value)| (name.clone(), term(value))).collect();
            let line = [("action", term(action)), ("id", json!(id)), ("template", json!(template))];
            let rest = [("values", Value::Object(values)), ("text", json!(text))];
            ("narrated", line.into_iter().chain(rest).collect())
        }
        ActionFailed { action, reason } => ("action_failed", failure("action", action, reason)),
        ActionCancelled { action } => ("action_cancelled", vec![("action", term(action))]),
        GoalStarted { goal, priority, trigger, .. } => {
            let trigger = json!(trigger.as_ref().map(term));
            let fields =
                [("goal", term(goal)), ("priority", json!(priority)), ("trigger", trigger)];
            ("goal_started", fields.into())
        }
        GoalDone { goal } => ("goal_done", vec![("goal", term(goal))]),
        GoalFailed { goal, reason } => ("goal_failed", failure("goal", goal, reason)),
        GoalCancelled { goal } => ("goal_cancelled", vec![("goal", term(goal))]),
        Suspended { goal, by } => ("suspended", vec![("goal", term(goal)), ("by", term(by))]),
        Resumed { goal } => ("resumed", vec![("goal", term(goal))]),
        Spawned => ("spawned", vec![]),
        Despawned => ("despawned", vec![]),
        Ignored { event } => ("ignored", vec![("trigger", term(event))]),
        Planned { step, actions, cost, is_cheapest } => {
            let fields = [("step", term(step)), ("actions", terms(actions)), ("cost", json!(cost))];
            let doubt = (!is_cheapest).then_some(("unproven", json!(true)));
            ("planned", fields.into_iter().chain(doubt).collect())
        }
        Step { step, place: at } => ("step", vec![("step", term(step)), place(at.as_ref())]),
        StepFailed { step, reason, .. } => ("step_failed", failure("step", step, reason)),
        FactsChanged { added, removed } => {
            ("facts_changed", vec![("added", terms(added)), ("removed", terms(removed))])
        }
    }
}

fn term(term: &Term) -> Value {
    Value::String(term.to_string())
}

fn terms(terms: &[Term]) -> Value {
    terms.iter().map(term).collect()
}

fn place(label: Option<&Label>) -> (&'static str, Value) {
    ("place", json!(label.map(Label::to_string)))
}

fn failure(key: &'static str, what: &Term, reason: &Explanation) -> Vec<(&'static str, Value)> {
    vec![(key, term(what)), ("reason", json!(reason.to_string())), place(reason.place.as_ref())]
}

fn diagnostic(error: &Diagnostic) -> Vec<(&'static str, Value)> {
    vec![
        ("code", json!(error.code())),
        ("message", json!(error.message())),
        ("help", json!(error.help_text())),
        place(error.labels().first()),
    ]
}
