//! Reading a queue back from the terms that `export` wrote, which may have been tampered with.

use std::sync::Arc;

use super::export::signature;
use crate::agent::Ticket;
use crate::agent::session::Session;
use crate::agent::state::{
    Cause, Doing, Exit, Frame, Guard, Inside, Origin, Pursuit, Queue, Running, Scope, Seeking,
};
use crate::diagnostic::Span;
use crate::planner::{self, Explanation};
use crate::program::{Body, END, StepKind};
use crate::solver::{Bindings, Machine, Moment};
use crate::syntax::Keyword;
use crate::term::Term;

/// Reads queues. Each method gives `None` for a term that is not what it should be.
pub(super) struct Decoder<'a, 's> {
    pub session: &'a Session<'s>,
    pub m: &'a mut Machine,
    /// The saved plans, but for those that the scripts now give another shape.
    pub plans: Vec<Option<Arc<Body>>>,
}

/// A saved running action.
pub(super) struct SavedAction {
    pub action: Term,
    pub ticket: Option<(Ticket, Option<bool>)>,
    /// The action as it can go on, if it is still declared.
    pub running: Option<Running>,
}

pub(super) fn each<T>(list: &Term, read: impl FnMut(&Term) -> Option<T>) -> Option<Vec<T>> {
    list.as_list()?.into_iter().map(read).collect()
}

pub(super) fn optional<T>(list: &Term, read: impl FnMut(&Term) -> Option<T>) -> Option<Option<T>> {
    let mut items = each(list, read)?;
    (items.len() <= 1).then(|| items.pop())
}

pub(super) fn ground(term: &Term) -> Option<Term> {
    term.is_ground().then(|| term.clone())
}

pub(super) fn any(term: &Term) -> Option<Term> {
    Some(term.clone())
}

pub(super) fn flag(term: &Term) -> Option<bool> {
    term.as_text()?.parse().ok()
}

pub(super) fn reason(text: &Term) -> Option<Explanation> {
    text.as_text().map(Explanation::new)
}

fn count(term: &Term) -> Option<u32> {
    u32::try_from(term.as_int()?).ok().filter(|count| *count < END)
}

fn finite(term: &Term) -> Option<f64> {
    term.as_float().filter(|value| value.is_finite())
}

fn position(term: &Term, scope: &Scope) -> Option<u32> {
    if term.as_int()? == -1 {
        Some(END)
    } else {
        count(term).filter(|at| scope.step(*at).is_some())
    }
}

fn values(list: &Term) -> Option<Vec<(u32, Term)>> {
    each(list, |pair| match pair.parts()? {
        ("=", [slot, value]) => Some((count(slot)?, value.clone())),
        _ => None,
    })
}

impl Decoder<'_, '_> {
    /// A queue with no running action, from the parts of its record.
    pub fn queue(&mut self, npc: &Term, parts: &[Term]) -> Option<Queue> {
        let [name, priority, origin, is_suspended, _, progress] = parts else { return None };
        let ("at", [at, doing, scopes, frames]) = progress.parts()? else { return None };
        let mut callers = each(scopes, |scope| self.scope(scope))?;
        let origin = self.origin(name, origin)?;
        let mut queue = Queue::new(name.clone(), finite(priority)?, origin, callers.pop()?);
        (queue.strand.callers, queue.is_suspended) = (callers, flag(is_suspended)?);
        let mut depth = 0;
        for frame in frames.as_list()? {
            self.frame(&mut queue, frame, &mut depth)?;
        }
        queue.strand.at = position(at, &queue.strand.scope)?;
        queue.strand.doing = self.doing(npc, &queue, doing)?;
        (depth as usize == queue.strand.callers.len()).then_some(queue)
    }

    fn origin(&self, name: &Term, origin: &Term) -> Option<Origin> {
        let repertoire = self.session.repertoire();
        let cause = |routines, trigger: &Term, tick: &Term, retry| {
            let mut routines = repertoire.of_kind(routines);
            let declared = routines.find(|routine| routine.head.term.functor() == name.functor());
            let span = declared.map_or(Span::NOWHERE, |routine| routine.span);
            Some(Box::new(Cause { trigger: trigger.clone(), tick: tick.as_int()?, retry, span }))
        };
        Some(match origin.parts()? {
            ("steps", []) => Origin::Steps,
            ("order", []) => Origin::Order,
            ("goal", [when, tick, retry]) => {
                Origin::Goal(cause(Keyword::Goal, when, tick, retry.as_int()?)?)
            }
            ("reaction", [event, tick]) => {
                Origin::Reaction(cause(Keyword::Reaction, event, tick, 0)?)
            }
            _ => return None,
        })
    }

    fn scope(&self, scope: &Term) -> Option<Scope> {
        let ("scope", [plan, slots, trail, results, call]) = scope.parts()? else { return None };
        let body = self.plans.get(count(plan)? as usize)?.clone()?;
        let slots = each(slots, |slot| optional(slot, any))?;
        let is_sound = (0..).zip(&slots).all(|(own, value)| match value {
            Some(Term::Var(other)) => *other < own,
            _ => true,
        });
        let bound = scope.variable_bound().max(body.source.variable_bound());
        if !is_sound || bound as usize > slots.len() {
            return None;
        }
        let bindings = Bindings::with(slots, each(trail, count)?);
        let call = optional(call, any)?.map(|call| (call, Span::NOWHERE));
        Some(Scope { body, bindings, results: values(results)?, call })
    }

    /// Adds a frame, whose scope has `depth` callers, if its step is of the kind that it says.
    fn frame(&self, queue: &mut Queue, frame: &Term, depth: &mut u32) -> Option<()> {
        let ("frame", [step, trail, slots, inside]) = frame.parts()? else { return None };
        let scope = queue.strand.scope_at(*depth);
        let (step, moment) =
            (position(step, scope)?, Moment { trail: count(trail)?, slots: count(slots)? });
        let (index, own_depth, mut guard) = (queue.strand.frames.len() as u32, *depth, None);
        let mut guarded = |deadline, has_fired| {
            guard =
                Some(Guard { frame: index, depth: own_depth, deadline, watch: None, has_fired });
            Inside::Guard
        };
        let inside = match (inside.parts()?, &scope.step(step)?.kind) {
            (("while", [has_used_turn]), StepKind::While(..)) => {
                Inside::Pass(queue.strand.turns.wrapping_sub(flag(has_used_turn)?.into()))
            }
            (("each", [row, solutions]), StepKind::Each(..)) => {
                Inside::Each(Box::new((row.clone(), each(solutions, any)?)))
            }
            (("either", []), StepKind::Either(..)) => Inside::Either,
            (("until", [has_fired]), StepKind::Until(..)) => guarded(None, flag(has_fired)?),
            (("within", [deadline, has_fired]), StepKind::Within(..)) => {
                guarded(Some(deadline.as_int()?), flag(has_fired)?)
            }
            (("finally", []), StepKind::Finally(..)) => Inside::Finally,
            (("cleanup", [exit]), StepKind::Finally(..)) => Inside::Cleanup(self.exit(exit)?),
            (("claim", [resource]), StepKind::Claim(..)) => Inside::Claim(ground(resource)?),
            (("find_out", [scopes]), StepKind::FindOut(_)) => {
                Inside::Inquiries(each(scopes, |scope| self.scope(scope))?)
            }
            // An edit may have taken the script away, and left its name to be read as a goal.
            (("call", []), _) => {
                *depth += 1;
                Inside::Call
            }
            _ => return None,
        };
        queue.strand.guards.extend(guard);
        queue.strand.frames.push(Frame { step, moment, inside });
        Some(())
    }

    fn exit(&self, exit: &Term) -> Option<Exit> {
        Some(match exit.parts()? {
            ("success", []) => Exit::Success,
            ("failure", [text]) => Exit::Failure(Some(Box::new(reason(text)?))),
            ("error", [text]) => Exit::Error(Some(Box::new(reason(text)?))),
            ("abandon", [frame, found]) => {
                Exit::Abandon(count(frame)?, values(ground(found).as_ref()?)?.into())
            }
            _ => return None,
        })
    }

    fn doing(&mut self, npc: &Term, queue: &Queue, doing: &Term) -> Option<Doing> {
        let step = queue.strand.scope.step(queue.strand.at);
        Some(match (doing.parts()?, step.map(|step| &step.kind)) {
            (("nothing", []), _) => Doing::Nothing,
            (("acting", []), Some(StepKind::Do(..))) => Doing::Acting,
            (("sleeping", [tick]), Some(StepKind::Sleep(_))) => {
                Doing::SleepingUntil(tick.as_int()?)
            }
            (("waiting", []), Some(StepKind::Wait(_))) => Doing::Waiting(None),
            (("seeking", [actions, excluded]), Some(StepKind::Seek(_))) => {
                let actions = count(actions)?.min(u32::from(u16::MAX));
                Doing::Seeking(Box::new(Seeking {
                    actions,
                    excluded: each(excluded, any)?,
                    ..Seeking::default()
                }))
            }
            (("pursuing", [plan, excluded, lowest, replans]), Some(_)) => {
                self.m.allow(self.m.limits.turn_work, crate::limits::Limit::TurnWork);
                let mut pursuit =
                    Pursuit::new(queue.strand.scope.request(self.m, npc, step?).ok()?);
                let steps = each(plan, |choice| self.choice(choice))?.into_iter();
                let steps =
                    steps.map(|step| step.filter(|(_, is_same)| *is_same).map(|(step, _)| step));
                pursuit.plan = steps.collect::<Option<_>>().unwrap_or_default();
                pursuit.request.excluded = each(excluded, any)?;
                pursuit.lowest = optional(lowest, finite)?;
                pursuit.replans = count(replans)?.min(u32::from(u16::MAX));
                Doing::Pursuing(Box::new(pursuit))
            }
            _ => return None,
        })
    }

    pub fn running(&self, running: &Term) -> Option<SavedAction> {
        let ("running", [choice, turns_left, ticket, resources]) = running.parts()? else {
            return None;
        };
        let ticket = optional(ticket, |ticket| match ticket.parts()? {
            ("ticket", [number, report]) => {
                Some((Ticket(number.as_int()? as u64), optional(report, flag)?))
            }
            _ => None,
        })?;
        let (turns_left, resources) = (turns_left.as_int()?.max(0), each(resources, ground)?);
        let running = self.choice(choice)?.map(
            |(planner::Step { declaration, action, bindings: values, .. }, has_values)| {
                let mut bindings = Bindings::default();
                bindings.reset_to(
                    &values,
                    self.session.program.actions[declaration as usize].variables.len(),
                );
                let ticket = ticket.map(|(ticket, _)| ticket);
                Running { declaration, action, bindings, has_values, turns_left, ticket, resources }
            },
        );
        Some(SavedAction { action: choice.args().first()?.clone(), ticket, running })
    }

    /// The action, if it is still declared, and whether it has kept its values.
    fn choice(&self, choice: &Term) -> Option<Option<(planner::Step, bool)>> {
        let ("action", [action, nth, saved, values, cost]) = choice.parts()? else { return None };
        let (program, (name, arity)) = (self.session.program, action.functor()?);
        let (values, saved, cost) = (each(values, any)?, saved.as_int()?, finite(cost)?);
        let named = program.actions_named(name, arity);
        let candidates =
            || named.get(count(nth).unwrap_or(0) as usize).into_iter().chain(named).copied();
        let same = candidates().find(|number| {
            let declared = &program.actions[*number as usize];
            signature(declared) == saved && values.len() >= declared.variables.len()
        });
        let bindings = if same.is_some() { values.into() } else { Arc::default() };
        let step =
            |declaration| planner::Step { declaration, action: action.clone(), bindings, cost };
        Some(same.or_else(|| candidates().next()).map(|number| (step(number), same.is_some())))
    }
}
