//! The scheduler's state as terms, for saves and reloads. `import` reads them back.
//!
//! | Record | Holds |
//! |---|---|
//! | `plan(Steps, Count)` | a plan that some queue is inside; scopes refer to these by position |
//! | `declared(Name, Signature)` | an NPC that the scripts declared, despawned or not |
//! | `npc(Name, Events, Mind)`, `player(Name, Mind)` | in turn order |
//! | `missed(Name)` | an NPC that goes first on the next tick |
//! | `lapsed(Name, Resources)` | claims that ended in the last tick |
//! | `tickets(Last, Cancelled)` | the state of host actions |
//! | `test(Name, Result)` | the test that is running |
//!
//! Nothing refers to a position in the program, so the records can be read into edited scripts.

use rustc_hash::FxHashMap;

use crate::agent::Ticket;
use crate::agent::session::Session;
use crate::agent::state::{Doing, Exit, Frame, Guard, Inside, Mind, Origin, Queue, Running, Scope};
use crate::planner::{self, Explanation};
use crate::program::{Action, END};
use crate::solver::Machine;
use crate::term::{Atom, Term, mix};

/// A number that changes when the values of one declaration would not serve another.
pub(super) fn signature(action: &Action) -> i64 {
    let parts = [action.head.term.fingerprint(), action.needs.node.term.fingerprint()];
    let names = action.variables.iter().map(|variable| variable.name.fingerprint());
    parts.into_iter().chain(names).fold(0, mix) as i64
}

struct Writer<'a, 's> {
    session: &'a Session<'s>,
    records: Vec<Term>,
    plans: FxHashMap<Term, i64>,
    /// The names of the records and their parts, so that each is made once.
    words: FxHashMap<&'static str, Atom>,
}

impl Session<'_> {
    pub fn export(&self, _: &Machine) -> Vec<Term> {
        let (s, records) = (&*self.s, Vec::new());
        let mut w = Writer { session: self, records, plans: <_>::default(), words: <_>::default() };
        let mut rest = Vec::new();
        for (name, signature) in s.cast.signatures() {
            rest.push(w.term("declared", [name, Term::Int(signature)]));
        }
        for (_, seat) in s.roster.seats() {
            let Some(mind) = &seat.mind else { continue };
            let (events, mind) = (Term::list(seat.events.iter().cloned()), w.mind(mind));
            rest.push(w.term("npc", [seat.name().clone(), events, mind]));
        }
        for (name, mind) in &s.players {
            let mind = w.mind(mind);
            rest.push(w.term("player", [name.clone(), mind]));
        }
        for seat in s.roster.missed.iter().filter_map(|id| s.roster.seat(*id)) {
            rest.push(w.term("missed", [seat.name().clone()]));
        }
        for (name, resources) in &s.claims.lapsed {
            rest.push(w.term("lapsed", [name.clone(), Term::list(resources.iter().cloned())]));
        }
        let cancelled =
            Term::list(s.tickets.cancelled.iter().map(|Ticket(n)| Term::Int(*n as i64)));
        rest.push(w.term("tickets", [Term::Int(s.tickets.last as i64), cancelled]));
        if let Some((name, result)) = &s.test {
            let result = match result {
                None => w.term("running", []),
                Some(Ok(())) => w.term("passed", []),
                Some(Err(reason)) => w.term("failed", [text(Some(reason))]),
            };
            rest.push(w.term("test", [name.clone(), result]));
        }
        w.records.append(&mut rest);
        w.records
    }
}

fn text(reason: Option<&Explanation>) -> Term {
    Term::string(reason.map(Explanation::to_string).unwrap_or_default())
}

fn position(at: u32) -> Term {
    Term::Int(if at == END { -1 } else { at.into() })
}

/// A list with no item or one.
fn optional(term: Option<Term>) -> Term {
    Term::list(term)
}

impl Writer<'_, '_> {
    fn term<const N: usize>(&mut self, name: &'static str, args: [Term; N]) -> Term {
        Term::compound(&*self.words.entry(name).or_insert_with(|| name.into()), args)
    }

    fn flag(&mut self, is_set: bool) -> Term {
        self.term(if is_set { "true" } else { "false" }, [])
    }

    fn values(&mut self, values: &[(u32, Term)]) -> Term {
        Term::list(
            values.iter().map(|(slot, value)| self.term("=", [(*slot).into(), value.clone()])),
        )
    }

    fn mind(&mut self, mind: &Mind) -> Term {
        let queues = Term::list(mind.queues.iter().map(|queue| self.queue(queue)));
        let resting = mind.resting.iter();
        let resting = Term::list(
            resting.map(|(goal, tick)| self.term("rests", [goal.clone(), (*tick).into()])),
        );
        let place = mind.queues.last().and_then(|queue| queue.strand.place);
        let awaited = Term::list(self.session.s.claims.awaited(place).iter().cloned());
        let place =
            optional(place.map(|place| self.term("waits", [Term::Int(place as i64), awaited])));
        let setbacks = Term::list(mind.setbacks.iter().map(|(goal, tick, reason)| {
            self.term("failed", [goal.clone(), (*tick).into(), text(Some(reason))])
        }));
        let has_begun = self.flag(mind.has_begun);
        self.term("mind", [queues, resting, place, setbacks, has_begun])
    }

    fn queue(&mut self, queue: &Queue) -> Term {
        let origin = match &queue.origin {
            Origin::Steps => self.term("steps", []),
            Origin::Order => self.term("order", []),
            Origin::Goal(cause) => {
                self.term("goal", [cause.trigger.clone(), cause.tick.into(), cause.retry.into()])
            }
            Origin::Reaction(cause) => {
                self.term("reaction", [cause.trigger.clone(), cause.tick.into()])
            }
        };
        let scopes = Term::list(
            queue.strand.callers.iter().chain([&queue.strand.scope]).map(|scope| self.scope(scope)),
        );
        let mut guards = queue.strand.guards.iter();
        let frames = Term::list(
            queue.strand.frames.iter().map(|frame| self.frame(queue, frame, &mut guards)),
        );
        let running =
            optional(queue.strand.running.as_deref().map(|running| self.running(running)));
        let (is_suspended, doing) =
            (self.flag(queue.is_suspended), self.doing(&queue.strand.doing));
        let progress = self.term("at", [position(queue.strand.at), doing, scopes, frames]);
        self.term(
            "queue",
            [queue.name.clone(), queue.priority.into(), origin, is_suspended, running, progress],
        )
    }

    fn scope(&mut self, scope: &Scope) -> Term {
        let (source, fresh) = (&scope.body.source, self.plans.len() as i64);
        let plan = *self.plans.entry(source.clone()).or_insert(fresh);
        if plan == fresh {
            let record =
                self.term("plan", [source.clone(), Term::Int(scope.body.steps.len() as i64)]);
            self.records.push(record);
        }
        let slots = Term::list(scope.bindings.values().map(|slot| optional(slot.cloned())));
        let trail = Term::list(scope.bindings.trail().iter().map(|slot| Term::from(*slot)));
        let call = optional(scope.call.as_ref().map(|(call, _)| call.clone()));
        let results = self.values(&scope.results);
        self.term("scope", [Term::Int(plan), slots, trail, results, call])
    }

    fn frame<'q>(
        &mut self,
        queue: &Queue,
        frame: &Frame,
        guards: &mut impl Iterator<Item = &'q Guard>,
    ) -> Term {
        let inside = match &frame.inside {
            Inside::Pass(turns) => {
                let has_used_turn = self.flag(*turns != queue.strand.turns);
                self.term("while", [has_used_turn])
            }
            Inside::Each(each) => {
                self.term("each", [each.0.clone(), Term::list(each.1.iter().cloned())])
            }
            Inside::Either => self.term("either", []),
            Inside::Guard => {
                let guard = guards.next();
                let has_fired = self.flag(guard.is_some_and(|guard| guard.has_fired));
                match guard.and_then(|guard| guard.deadline) {
                    Some(deadline) => self.term("within", [deadline.into(), has_fired]),
                    None => self.term("until", [has_fired]),
                }
            }
            Inside::Finally => self.term("finally", []),
            Inside::Cleanup(exit) => {
                let exit = self.exit(exit);
                self.term("cleanup", [exit])
            }
            Inside::Claim(resource) => self.term("claim", [resource.clone()]),
            Inside::Call => self.term("call", []),
            Inside::Inquiries(scopes) => {
                let scopes = Term::list(scopes.iter().map(|scope| self.scope(scope)));
                self.term("find_out", [scopes])
            }
        };
        self.term(
            "frame",
            [position(frame.step), frame.moment.trail.into(), frame.moment.slots.into(), inside],
        )
    }

    fn exit(&mut self, exit: &Exit) -> Term {
        match exit {
            Exit::Success => self.term("success", []),
            Exit::Failure(reason) => self.term("failure", [text(reason.as_deref())]),
            Exit::Error(reason) => self.term("error", [text(reason.as_deref())]),
            Exit::Abandon(frame, found) => {
                let found = self.values(found);
                self.term("abandon", [(*frame).into(), found])
            }
        }
    }

    fn doing(&mut self, doing: &Doing) -> Term {
        match doing {
            Doing::Nothing => self.term("nothing", []),
            Doing::Acting => self.term("acting", []),
            Doing::SleepingUntil(tick) => self.term("sleeping", [(*tick).into()]),
            Doing::Waiting(_) => self.term("waiting", []),
            Doing::Seeking(quest) => self.term(
                "seeking",
                [quest.actions.into(), Term::list(quest.excluded.iter().cloned())],
            ),
            Doing::Pursuing(pursuit) => {
                let plan = Term::list(pursuit.rest().iter().map(|step| self.choice(step)));
                let excluded = Term::list(pursuit.request.excluded.iter().cloned());
                let lowest = optional(pursuit.lowest.map(Term::Float));
                self.term("pursuing", [plan, excluded, lowest, pursuit.replans.into()])
            }
        }
    }

    fn running(&mut self, running: &Running) -> Term {
        let ticket = running.ticket.map(|ticket| {
            let report = self.session.s.tickets.open.get(&ticket).and_then(|(_, report)| *report);
            let report = optional(report.map(|is_success| self.flag(is_success)));
            self.term("ticket", [Term::Int(ticket.0 as i64), report])
        });
        let (choice, resources) = (self.choice(&running.step()), running.resources.iter().cloned());
        self.term(
            "running",
            [choice, running.turns_left.into(), optional(ticket), Term::list(resources)],
        )
    }

    /// An action with its values, and which of the declarations of that name it is.
    fn choice(&mut self, step: &planner::Step) -> Term {
        let program = self.session.program;
        let named = step
            .action
            .functor()
            .map_or(&[][..], |(name, arity)| program.actions_named(name, arity));
        let nth = named.iter().position(|number| *number == step.declaration).unwrap_or(0) as i64;
        let signature = signature(&program.actions[step.declaration as usize]);
        let values = Term::list(step.bindings.iter().cloned());
        self.term(
            "action",
            [step.action.clone(), nth.into(), signature.into(), values, step.cost.into()],
        )
    }
}
