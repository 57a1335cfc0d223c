//! A hash of all that the NPCs have in progress, for telling whether two worlds are in step.
//!
//! It covers what a save holds and later ticks depend on. The wording of past failures is left out,
//! as that follows the detail of events.

use super::mind::Mind;
use super::queue::{Origin, Queue};
use super::scheduler::Scheduler;
use super::strand::{Doing, Exit, Frame, Inside, Running, Scope, Strand};
use crate::term::{Term, mix};

struct Checksum<'a> {
    s: &'a Scheduler,
    hash: u64,
}

impl Scheduler {
    /// Folds the state of the NPCs into `hash`.
    pub fn checksum(&self, hash: u64) -> u64 {
        let mut sum = Checksum { s: self, hash };
        for (_, seat) in self.roster.seats() {
            sum.terms([seat.name()].into_iter().chain(&seat.events));
            sum.add(seat.pace);
            seat.mind.iter().for_each(|mind| sum.mind(mind));
        }
        for (name, mind) in &self.players {
            sum.terms([name]);
            sum.mind(mind);
        }
        sum.terms(self.missed());
        sum.terms(self.claims.lapsed.values().flatten());
        sum.add(self.tickets.last);
        sum.hash
    }
}

impl Checksum<'_> {
    fn add(&mut self, value: impl Into<i128>) {
        self.hash = mix(self.hash, value.into() as u64);
    }

    fn terms<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) {
        terms.into_iter().for_each(|term| self.add(term.fingerprint()));
        self.add(0);
    }

    fn mind(&mut self, mind: &Mind) {
        mind.queues.iter().for_each(|queue| self.queue(queue));
        for (goal, until) in &mind.resting {
            self.terms([goal]);
            self.add(*until);
        }
    }

    fn queue(&mut self, queue: &Queue) {
        self.terms([&queue.name]);
        self.add(queue.priority.to_bits());
        self.add(queue.is_suspended);
        if let Origin::Goal(cause) | Origin::Reaction(cause) = &queue.origin {
            self.add(cause.retry);
            self.add(cause.cooldown);
        }
        queue.strand.tree().for_each(|strand| self.strand(strand));
    }

    fn strand(&mut self, strand: &Strand) {
        strand.callers.iter().chain([&strand.scope]).for_each(|scope| self.scope(scope));
        strand.frames.iter().for_each(|frame| self.frame(strand, frame));
        for guard in &strand.guards {
            self.add(guard.deadline.unwrap_or_default());
            self.add(guard.has_fired);
        }
        self.add(strand.at);
        self.doing(&strand.doing);
        strand.running.iter().for_each(|running| self.running(running));
        self.terms(self.s.claims.awaited(strand.place));
    }

    fn scope(&mut self, scope: &Scope) {
        self.terms([&scope.body.source]);
        let values = scope.bindings.values().zip(0u32..);
        for (value, variable) in values.filter_map(|(value, number)| Some((value?, number))) {
            self.add(variable);
            self.add(value.fingerprint());
        }
    }

    fn frame(&mut self, strand: &Strand, frame: &Frame) {
        self.add(frame.step);
        match &frame.inside {
            Inside::Pass(turns) => self.add(*turns == strand.turns),
            Inside::Each(each) => self.terms(&each.1),
            Inside::Cleanup(Exit::Success) => self.add(1),
            Inside::Cleanup(Exit::Failure(_)) => self.add(2),
            Inside::Cleanup(Exit::Error(_)) => self.add(3),
            Inside::Cleanup(Exit::Abandon(frame, _)) => self.add(4 + u64::from(*frame)),
            Inside::Cleanup(Exit::Retake(frame)) => self.add(-1 - i64::from(*frame)),
            Inside::Claim(resource) => self.terms([resource]),
            Inside::Inquiries(scopes) => scopes.iter().for_each(|scope| self.scope(scope)),
            Inside::With(party) => {
                self.terms(&party.members);
                self.add(self.s.parties.breach(party.id).is_some());
            }
            Inside::Group | Inside::Either | Inside::Guard | Inside::Finally | Inside::Call => {}
        }
    }

    fn doing(&mut self, doing: &Doing) {
        match doing {
            Doing::Nothing => self.add(1),
            Doing::Acting => self.add(2),
            Doing::Waiting(_) => self.add(3),
            Doing::SleepingUntil(tick) => self.add(*tick),
            Doing::Asking(asked) => self.terms([&asked.0]),
            Doing::Forking(fork) => {
                self.add(outcome(&fork.ending));
                for branch in &fork.branches {
                    self.add(outcome(&branch.exit));
                    self.add(branch.is_dropped);
                }
            }
            Doing::Seeking(seeking) => self.add(seeking.actions),
            Doing::Pursuing(pursuit) => {
                self.terms(pursuit.rest().iter().map(|step| &step.action).chain(&pursuit.avoided));
                self.add(pursuit.request.excluded.len() as u64);
                self.add(pursuit.replans);
            }
        }
    }

    fn running(&mut self, running: &Running) {
        self.terms([&running.action].into_iter().chain(&running.resources));
        self.add(running.turns_left);
        self.add(running.ticket.map_or(0, |ticket| ticket.0));
        match self.s.tickets.report(running) {
            Some(Ok(result)) => self.terms(result),
            Some(Err(_)) => self.add(1),
            None => {}
        }
    }
}

/// Tells apart no end yet, success, and any other end.
fn outcome(exit: &Option<Exit>) -> u8 {
    exit.as_ref().map_or(0, |exit| 1 + u8::from(matches!(exit, Exit::Success)))
}
