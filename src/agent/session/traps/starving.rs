//! A reaction that cannot run, because a queue above it waits for what it would do.

use crate::agent::session::{Session, number};
use crate::agent::state::{Doing, Mind, Origin, Queue, Scope, Strand};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Effect, Program, Step, StepKind};
use crate::solver::{Machine, without_value};
use crate::term::{Term, may_match};

const CODE: &str = "starved-reaction";
/// The cure for a reaction that need not take the turn.
pub(super) const AS_EFFECTS: &str =
    "if its steps only add or remove facts, write those facts under causes, which needs no turn";

/// A reaction behind a queue that stands at a `wait`, or sleeps in a `while` or an `until`.
struct HeldBack<'a> {
    reaction: &'a Queue,
    declared: Span,
    top: &'a Queue,
    wait: &'a Step,
    scope: &'a Scope,
}

impl Session<'_> {
    /// Looks at an NPC that waits and has other queues. If a reaction that it holds back would
    /// change what it waits for, that gets a note. Any other gets one if the world comes to rest.
    #[cold]
    pub(in crate::agent) fn look_for_starving(&mut self, m: &mut Machine, npc: &Term, mind: &Mind) {
        for held in held_back(mind) {
            if self.may_note(CODE, held.declared) {
                self.s.symptoms.has_held_back = true;
                let Some(condition) = held.wait.node.term.args().first() else { continue };
                let awaited = held.scope.filled(condition);
                let may_end_it = |scope: &Scope| may_change(self.program, scope, &awaited);
                let is_wait = matches!(held.wait.kind, StepKind::Wait(_));
                if may_end_it(&held.reaction.strand.scope) && (is_wait || !may_end_it(held.scope)) {
                    self.note_once(m, Some(npc), self.starving(&held));
                }
            }
        }
    }

    #[cold]
    pub(super) fn note_all_held_back(&mut self, m: &mut Machine) {
        self.s.symptoms.has_held_back = false;
        let mut notes: Vec<(Span, Term, Diagnostic)> = Vec::new();
        for (_, seat) in self.s.roster.seats() {
            for held in seat.mind.iter().flat_map(|mind| held_back(mind)) {
                if self.may_note(CODE, held.declared)
                    && notes.iter().all(|(at, ..)| *at != held.declared)
                {
                    notes.push((held.declared, seat.name().clone(), self.starving(&held)));
                }
            }
        }
        notes.into_iter().for_each(|(_, npc, note)| self.note_once(m, Some(&npc), note));
    }

    fn starving(&self, HeldBack { reaction, declared, top, wait, scope }: &HeldBack) -> Diagnostic {
        let (name, waiter) = (reaction.name.brief(), top.name.brief());
        let (step, priority) = (scope.shown(wait).brief(), number(top.priority));
        Diagnostic::note(
            CODE,
            format!("the reaction {name} cannot run while {waiter} is at {step}"),
        )
        .label(self.head_at(*declared), format!("this has priority {}", number(reaction.priority)))
        .label(wait.span, format!("this keeps the turn, at priority {priority}"))
        .help(format!(
            "give the reaction a priority above {priority} or a track of its own; {AS_EFFECTS}"
        ))
    }
}

fn held_back(mind: &Mind) -> impl Iterator<Item = HeldBack<'_>> {
    mind.queues.iter().filter_map(|reaction| {
        let Origin::Reaction(cause) = &reaction.origin else { return None };
        let top = mind.rival(reaction.track()).filter(|top| top.priority > reaction.priority)?;
        let is_endless = top.strand.guards.iter().all(|guard| guard.deadline.is_none());
        let (wait, scope) = waiting_step(&top.strand).filter(|_| is_endless)?;
        Some(HeldBack { reaction, declared: cause.span, top, wait, scope })
    })
}

/// The step whose condition keeps an idle strand where it is.
fn waiting_step(strand: &Strand) -> Option<(&Step, &Scope)> {
    match strand.doing {
        Doing::Waiting(_) => Some((strand.scope.step(strand.at)?, &strand.scope)),
        Doing::SleepingUntil(_) => strand
            .scoped_frames()
            .filter_map(|(frame, scope)| Some((scope.step(frame.step)?, scope)))
            .filter(|(step, _)| matches!(step.kind, StepKind::While(..) | StepKind::Until(..)))
            .last(),
        _ => None,
    }
}

/// Whether a step that is written in `scope` names a change to a fact that is written in `awaited`.
fn may_change(program: &Program, scope: &Scope, awaited: &Term) -> bool {
    let is_awaited = |fact: &Term| {
        let is_same = |part: &Term| part.functor() == fact.functor() && may_match(part, fact);
        fact.functor().is_some() && awaited.subterms(|_| true).any(is_same)
    };
    let is_change = |goal: &Term| match goal.parts() {
        Some(("assert" | "asserta" | "assertz" | "retract" | "retractall", [fact])) => {
            is_awaited(fact)
        }
        Some(("+=" | "-=" | ":=", [name, _])) => is_awaited(name),
        _ => false,
    };
    let has_effect = |call: &Term| {
        let named =
            call.functor().map_or(&[][..], |(name, arity)| program.actions_named(name, arity));
        named.iter().map(|index| &program.actions[*index as usize]).any(|action| {
            let given = |variable: &Term| {
                let at = action.head.term.args().iter().position(|own| own == variable);
                at.map_or(variable, |at| &call.args()[at]).clone()
            };
            let mut is_found = false;
            Effect::each_change(&action.effects, &mut |effect, pattern| {
                let written = &pattern.node.term;
                let fact = Term::compound(
                    written.name().unwrap_or_default(),
                    written.args().iter().map(given),
                );
                let quantity =
                    without_value(&fact).filter(|_| matches!(effect, Effect::Update(..)));
                is_found |=
                    is_awaited(&fact) || quantity.is_some_and(|(name, _)| is_awaited(&name));
            });
            is_found
        })
    };
    scope.body.steps.iter().any(|step| match &step.kind {
        StepKind::Goal(_) => scope.filled(&step.node.term).subterms(|_| true).any(is_change),
        StepKind::Do(asked) => has_effect(&scope.filled(&asked.action)),
        StepKind::Try { action, .. } => has_effect(&scope.filled(action)),
        StepKind::Achieve { goals, .. } => {
            goals.written.sequence().iter().any(|goal| is_awaited(&scope.filled(&goal.term)))
        }
        _ => false,
    })
}
