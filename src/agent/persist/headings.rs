//! Working out whose steps a plan is, where a save does not say. Format 1 never does.

use super::records::{self as record, Characters, Heading};
use crate::program::{END, Repertoire, StepKind};
use crate::syntax::Keyword;
use crate::term::Term;

/// Gives each plan that lacks a heading the one that its use suggests.
pub(super) fn infer_headings(records: &mut Characters, repertoire: &Repertoire) {
    let Characters { npcs, plans, .. } = records;
    let mut is_tried = vec![false; plans.len()];
    let mut infer = |scope: &record::Scope, kinds: &[Keyword], head: &Term| {
        let Some(plan) = plans.get_mut(scope.plan as usize) else { return };
        if plan.heading.is_none() && !std::mem::replace(&mut is_tried[scope.plan as usize], true) {
            let infer = |kind: &Keyword| heading(repertoire, *kind, head, scope, &plan.steps);
            plan.heading = kinds.iter().find_map(infer);
        }
    };
    for queue in npcs.iter().flat_map(|npc| &npc.queues) {
        let inquiries = queue.strand.frames.iter().flat_map(|frame| match &frame.inside {
            record::Inside::FindOut { inquiries } => &inquiries[..],
            _ => &[],
        });
        for (depth, scope) in queue.strand.scopes.iter().chain(inquiries).enumerate() {
            match (&scope.call, &queue.origin, depth) {
                (Some(head), ..) => infer(scope, &[Keyword::Script, Keyword::Inquiry], head),
                (_, record::Origin::Goal { .. }, 0) => infer(scope, &[Keyword::Goal], &queue.name),
                (_, record::Origin::Reaction { .. }, 0) => {
                    infer(scope, &[Keyword::Reaction], &queue.name);
                }
                _ => {}
            }
        }
    }
}

fn heading(
    repertoire: &Repertoire,
    kind: Keyword,
    head: &Term,
    scope: &record::Scope,
    steps: &Term,
) -> Option<Heading> {
    let named = repertoire.named(kind, head);
    if let Some(unedited) = named.iter().find(|routine| routine.body.source == *steps) {
        return unedited.body.heading.as_deref().cloned();
    }
    // Format 1 has the call with its values filled in.
    let value =
        |own: u32| scope.values.get(own as usize).cloned().flatten().unwrap_or(Term::Var(own));
    let is_called = |own: &Term| own == head || own.substitute(value) == *head;
    let mut alike = named.iter().filter(|routine| is_called(&routine.head.term));
    let routine = match (&named[..], alike.next(), alike.next()) {
        ([only], ..) | (_, Some(only), None) => only,
        _ => return None,
    };
    // A plan that was a variable's value can have taken the place of a goal or a reaction.
    let hands_on = routine.body.steps.iter().any(|step| {
        matches!(step.kind, StepKind::Variable | StepKind::Script(..))
            && step.next == END
            && step.is_at_top()
    });
    let has_no_loop = !steps.subterms(|_| true).any(|term| term.is("while", 2));
    if scope.call.is_none() && (hands_on || has_no_loop) {
        return None;
    }
    // The old heading is taken to be the present one, if that has the variables that it bound.
    let present = routine.body.heading.as_deref()?;
    let head =
        scope.call.as_ref().filter(|_| !is_called(&present.head)).unwrap_or(&present.head).clone();
    let is_given = |own: u32| {
        scope.values.get(own as usize).is_some_and(Option::is_some) && !scope.trail.contains(&own)
    };
    let fitting = |part: &Option<Term>| part.clone().filter(|own| own.occurrences().all(is_given));
    let (who, on, when) = (fitting(&present.who), fitting(&present.on), fitting(&present.when));
    Some(Heading { head, who, on, when, ..present.clone() })
}
