//! The queues in a save of format 1. A step's number serves as its position, as `steps` lists all.

use super::actions::Actions;
use super::values::{any, bindings, count, each, flag, optional, text, unsigned};
use crate::agent::records::{Doing, Exit, Frame, Inside, Origin, Queue, Running, Scope, Strand};
use crate::term::Term;

pub(super) fn queue(queue: &Term, actions: &mut Actions) -> Option<Queue> {
    let ("queue", [name, priority, cause, is_suspended, action, progress]) = queue.parts()? else {
        return None;
    };
    let ("at", [at, state, scopes, frames]) = progress.parts()? else { return None };
    let strand = Strand {
        scopes: each(scopes, scope)?,
        frames: each(frames, frame)?,
        at: if at.as_int()? == -1 { None } else { Some(count(at)?) },
        doing: doing(state, actions)?,
        running: optional(action, |action| running(action, actions))?,
        line: None,
        branches: Vec::new(),
        is_caught: false,
    };
    Some(Queue {
        name: name.clone(),
        priority: priority.as_float()?,
        origin: origin(cause)?,
        is_suspended: flag(is_suspended)?,
        track: None,
        strand,
    })
}

fn origin(origin: &Term) -> Option<Origin> {
    Some(match origin.parts()? {
        ("steps", []) => Origin::Steps,
        ("order", []) => Origin::Order,
        ("goal", [when, tick, retry]) => Origin::Goal {
            trigger: when.clone(),
            tick: tick.as_int()?,
            retry: retry.as_int()?,
            cooldown: 0,
            score: None,
        },
        ("reaction", [event, tick]) => {
            Origin::Reaction { trigger: event.clone(), tick: tick.as_int()?, cooldown: 0 }
        }
        _ => return None,
    })
}

fn scope(scope: &Term) -> Option<Scope> {
    let ("scope", [plan, values, trail, results, call]) = scope.parts()? else { return None };
    Some(Scope {
        plan: count(plan)?,
        values: each(values, |value| optional(value, any))?,
        trail: each(trail, count)?,
        results: bindings(results)?,
        call: optional(call, any)?,
    })
}

fn frame(frame: &Term) -> Option<Frame> {
    let ("frame", [at, trail, values, inside]) = frame.parts()? else { return None };
    let inside = match inside.parts()? {
        ("while", [has_used_turn]) => Inside::While { has_used_turn: flag(has_used_turn)? },
        ("each", [variables, solutions]) => {
            Inside::Each { variables: variables.clone(), solutions: each(solutions, any)? }
        }
        ("either", []) => Inside::Either,
        ("until", [has_fired]) => Inside::Until { has_fired: flag(has_fired)? },
        ("within", [deadline, has_fired]) => {
            Inside::Within { deadline: deadline.as_int()?, has_fired: flag(has_fired)? }
        }
        ("finally", []) => Inside::Finally,
        ("cleanup", [how]) => Inside::Cleanup { exit: exit(how)? },
        ("claim", [resource]) => Inside::Claim { resource: resource.clone() },
        ("call", []) => Inside::Call,
        ("find_out", [scopes]) => Inside::FindOut { inquiries: each(scopes, scope)? },
        _ => return None,
    };
    Some(Frame { at: count(at)?, trail: count(trail)?, values: count(values)?, inside })
}

fn exit(exit: &Term) -> Option<Exit> {
    Some(match exit.parts()? {
        ("success", []) => Exit::Success,
        ("failure", [reason]) => Exit::Failure { reason: Some(text(reason)?) },
        ("error", [reason]) => Exit::Error { reason: Some(text(reason)?) },
        ("abandon", [frame, found]) => {
            Exit::Abandon { frame: count(frame)?, found: bindings(found)? }
        }
        _ => return None,
    })
}

fn doing(doing: &Term, actions: &mut Actions) -> Option<Doing> {
    Some(match doing.parts()? {
        ("nothing", []) => Doing::Nothing,
        ("acting", []) => Doing::Acting,
        ("sleeping", [until]) => Doing::Sleeping { until: until.as_int()? },
        ("waiting", []) => Doing::Waiting,
        ("seeking", [started, excluded]) => Doing::Seeking {
            actions: count(started)?,
            excluded: actions.exclusions(excluded)?,
            state: 0,
            earlier: Vec::new(),
            repeats: 0,
        },
        ("pursuing", [choices, excluded, lowest, replans]) => Doing::Pursuing {
            choices: each(choices, |choice| actions.choice(choice))?,
            excluded: actions.exclusions(excluded)?,
            avoided: None,
            lowest: optional(lowest, Term::as_float)?,
            replans: count(replans)?,
        },
        _ => return None,
    })
}

fn running(running: &Term, actions: &mut Actions) -> Option<Running> {
    let ("running", [choice, turns_left, ticket, resources]) = running.parts()? else {
        return None;
    };
    let ticket = optional(ticket, |ticket| match ticket.parts()? {
        ("ticket", [number, report]) => Some((unsigned(number)?, optional(report, flag)?)),
        _ => None,
    })?;
    Some(Running {
        result: None,
        reason: None,
        choice: actions.choice(choice)?,
        turns_left: turns_left.as_int()?,
        ticket: ticket.map(|(number, _)| number),
        report: ticket.and_then(|(_, report)| report),
        resources: each(resources, any)?,
    })
}
