//! Why an NPC is doing what it is: the chain from its action up to what started its queue.

pub(super) use crate::agent::session::place;
use crate::agent::session::{Session, number};
use crate::agent::state::{Doing, Exit, Frame, Inside, Queue, Scope, Strand};
use crate::planner::{self, Explanation, Plan, Progress, Request};
use crate::program::{FOR_EVER, KEEPS, StepKind};
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// A chain shows at most this many of the constructs that a step is inside, and this many queues.
pub(super) const SHOWN: usize = 24;
/// How many NPCs deep it follows a plan that one has given to another.
const ASKED: u32 = 2;

/// Answers questions about the NPCs of a session.
pub(crate) struct Explainer<'e, 's> {
    pub cx: &'e mut Session<'s>,
}

impl Explainer<'_, '_> {
    /// What the NPC is doing. The children lead from there outwards, and then to its other tracks and
    /// the queues that wait for a turn.
    pub fn why(&mut self, m: &mut Machine, npc: &Term) -> Option<Explanation> {
        let mind = self.cx.s.roster.mind(npc)?;
        let Some(top) = mind.foremost() else {
            return Some(self.why_idle(m, npc));
        };
        let mut why = self.chain(npc, top, &top.strand, ASKED);
        why.children.push(self.cx.origin(top));
        let after_origin = why.children.len();
        let others =
            mind.queues.iter().enumerate().rev().filter(|(_, own)| !std::ptr::eq(*own, top));
        why.children.extend(
            others.take(SHOWN).map(|(index, own)| self.meanwhile(npc, own, mind.has_turn(index))),
        );
        let (strand, program) = (&top.strand, self.cx.program);
        let step = strand.scope.step(strand.at).filter(|step| !program.is_in_library(step.span));
        let obstacle = match (&strand.doing, step.map(|step| &step.kind)) {
            (Doing::Waiting(_), Some(StepKind::Wait(test))) => {
                let (test, values) = (test.clone(), strand.scope.bindings.clone());
                planner::why_false_as_written(m, self.cx, program, npc, (&test, &values))
            }
            _ => None,
        };
        why.children.splice(after_origin..after_origin, self.grounds(m, npc));
        why.children.splice(0..0, self.pace(npc).into_iter().chain(obstacle));
        Some(why)
    }

    /// What one strand is doing, and the author's constructs and scripts that it is inside. It follows plans
    /// that have been given to others as far as `reach` NPCs.
    pub(super) fn chain(
        &self,
        npc: &Term,
        queue: &Queue,
        strand: &Strand,
        reach: u32,
    ) -> Explanation {
        let mut why = self
            .in_company(npc, queue, strand, reach)
            .unwrap_or_else(|| self.present(npc, queue, strand));
        let frames: Vec<_> = strand.scoped_frames().collect();
        let (mut scope, mut guards) = (&strand.scope, strand.guards.iter().rev());
        let mut count = 0;
        for (frame, outer) in frames.iter().rev() {
            let guard = matches!(frame.inside, Inside::Guard).then(|| guards.next()).flatten();
            let called =
                matches!(frame.inside, Inside::Call).then(|| std::mem::replace(&mut scope, outer));
            if outer.is_librarys(self.cx.program)
                && called.is_none_or(|called| self.is_inside(called))
            {
                continue;
            }
            count += 1;
            why.children.extend(match called {
                _ if count > SHOWN => None,
                Some(called) => self.in_script(called, Some((frame, outer))),
                None => self.in_construct(frame, outer, guard.and_then(|guard| guard.deadline)),
            });
        }
        if count > SHOWN {
            why.children.push(Explanation::new(format!("in {} more constructs", count - SHOWN)));
        }
        why.because(self.in_script(strand.scope_at(0), None))
    }

    /// A queue other than the foremost, which waits unless it `has_turn` on its own track.
    fn meanwhile(&self, npc: &Term, queue: &Queue, has_turn: bool) -> Explanation {
        let Some(track) = self.cx.repertoire().track_name(queue.track()).filter(|_| has_turn)
        else {
            let (name, priority) = (queue.name.brief(), number(queue.priority));
            return self.cx.authors_line(
                place(queue),
                format!("meanwhile {name}, priority {priority}, waits"),
            );
        };
        let mut why = self.chain(npc, queue, &queue.strand, ASKED).because([self.cx.origin(queue)]);
        why.text = format!("meanwhile, on the track {}, {}", track.brief(), why.text);
        why
    }

    fn why_idle(&mut self, m: &mut Machine, npc: &Term) -> Explanation {
        let setbacks = self.cx.s.roster.mind(npc).into_iter().flat_map(|mind| &mind.setbacks);
        let goals: Vec<Term> = setbacks.rev().map(|(goal, ..)| goal.clone()).collect();
        // A host that has a budget may ask this on every frame, so it must not search.
        let is_whole = !self.cx.s.is_budgeted;
        Explanation::new(format!("{} has nothing to do", npc.brief()))
            .because(self.pace(npc))
            .because(goals.iter().filter_map(|goal| self.setback(m, npc, goal, is_whole)))
    }

    /// That the game holds the NPC back, if it does.
    fn pace(&self, npc: &Term) -> Option<Explanation> {
        let roster = &self.cx.s.roster;
        Some(Explanation::new(match roster.seat(roster.find(npc)?)?.pace {
            0 => format!("the game has paused {}", npc.brief()),
            1 => return None,
            pace => format!("the game gives {} a turn once in {pace} ticks", npc.brief()),
        }))
    }

    /// How a queue of this name last failed, if one has. If only the headline of a failed search was
    /// kept, then with `is_whole` the search is made again to find the rest.
    pub(super) fn setback(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        goal: &Term,
        is_whole: bool,
    ) -> Option<Explanation> {
        let mind = self.cx.s.roster.mind(npc)?;
        let (_, tick, mut reason) = mind.setbacks.iter().find(|(name, ..)| name == goal)?.clone();
        let rest = mind.resting.iter().find(|(name, _)| name == goal);
        let rest = rest.map(|(_, end)| format!(", and {}", resting(*end))).unwrap_or_default();
        if let Some(failure) = reason.unexplained.take().filter(|_| is_whole) {
            reason.children = match self.search(m, &failure.0) {
                Ok(Ok(_)) => vec![Explanation::new("there is a plan now")],
                Ok(Err(whole)) => whole.children,
                Err(_) => reason.children,
            };
        }
        let text = format!("{} failed on tick {tick}{rest}", goal.brief());
        Some(Explanation::new(text).because([reason]))
    }

    /// The plan for `request`, or why there is none.
    pub(super) fn search(
        &mut self,
        m: &mut Machine,
        request: &Request,
    ) -> Result<Result<Plan, Explanation>, Fault> {
        let program = self.cx.program;
        self.cx.think(|planner, cx| {
            Ok(match planner.start(m, cx, program, request, None)? {
                Progress::Found(plan) => Ok(plan),
                Progress::Failed(cause) => Err(planner.explain(m, cx, program, request, cause)),
                Progress::Paused(search) => {
                    planner.abandon(m, search);
                    Err(Explanation::new("the search did not end"))
                }
            })
        })
    }

    /// The action or the step, and the plan that it belongs to.
    fn present(&self, npc: &Term, queue: &Queue, strand: &Strand) -> Explanation {
        let name = npc.brief();
        let call = self.library_call(queue, strand);
        let go_on = |call: &str| Explanation::new(format!("{name} will next go on with {call}"));
        let Some(step) = strand.scope.step(strand.at) else {
            return self
                .cx
                .authors_line(place(queue), format!("{name} has come to the end of some steps"));
        };
        let (shown, span) = (strand.scope.shown(step).brief(), step.span);
        let declared = |declaration: u32| self.cx.program.actions[declaration as usize].head.span();
        let plan = if let Doing::Pursuing(pursuit) = &strand.doing { pursuit.rest() } else { &[] };
        let claims = &self.cx.s.claims;
        let mut awaited = claims.awaited(strand.place).iter();
        let obstacle = awaited
            .find_map(|own| Some((own, claims.rival((npc, &strand.lane), own, strand.place)?)));
        let headline = match (&strand.running, &strand.doing, plan.first(), obstacle) {
            (Some(running), ..) => {
                let left = match (running.ticket, running.turns_left) {
                    (Some(_), _) => "until the game reports on it".to_owned(),
                    (None, 1) => "for 1 more turn".to_owned(),
                    (None, turns) => format!("for {turns} more turns"),
                };
                let action = running.action.brief();
                self.cx.authors_line(
                    declared(running.declaration),
                    format!("{name} is doing {action}, {left}"),
                )
            }
            (.., Some((resource, other))) => {
                let (resource, other) = (resource.brief(), other.brief());
                self.cx
                    .authors_line(span, format!("{name} waits to claim {resource}, behind {other}"))
            }
            (_, _, Some(next), _) => self.cx.authors_line(
                declared(next.declaration),
                format!("{name} will next do {}", next.action.brief()),
            ),
            (_, Doing::Pursuing(_), ..) => {
                let ahead = self.cx.s.searching().position(|other| other == npc);
                let ahead = ahead.filter(|ahead| *ahead > 0).map(|ahead| {
                    Explanation::new(format!(
                        "the budget goes to older searches first: it has {ahead} ahead of it"
                    ))
                });
                self.cx.authors_line(span, format!("{name} is looking for a plan")).because(ahead)
            }
            (_, Doing::SleepingUntil(tick), ..) => {
                self.cx.authors_line(span, format!("{name} sleeps until tick {tick}"))
            }
            (_, Doing::Waiting(_) | Doing::Seeking(_), ..) => {
                let text = match call {
                    Some(call) => format!("{name} waits in {call}"),
                    None => format!("{name} is in the step {shown}"),
                };
                return self.cx.authors_line(span, text);
            }
            _ => {
                let next = || {
                    self.cx.authors_line(span, format!("{name} will next take the step {shown}"))
                };
                return call.as_deref().map_or_else(next, go_on);
            }
        };
        let actions = Term::list(plan.iter().map(|step| step.action.clone()));
        let plan = (!plan.is_empty())
            .then(|| Explanation::new(format!("as part of the plan {}", actions.brief())));
        let purpose = match &step.kind {
            _ if call.is_none() => Some(format!("for the step {shown}")),
            StepKind::Achieve { goals, .. } => {
                Some(format!("to bring about {}", strand.scope.filled(&goals.node.term).brief()))
            }
            _ => None,
        };
        headline.because(plan).because(purpose.map(|text| self.cx.authors_line(span, text)))
    }

    fn in_construct(
        &self,
        frame: &Frame,
        scope: &Scope,
        deadline: Option<i64>,
    ) -> Option<Explanation> {
        let step = scope.step(frame.step)?;
        let first = scope.filled(step.node.term.args().first()?);
        let subject = first.brief();
        let text = match (&frame.inside, deadline) {
            (Inside::Pass(_), _) => format!("in a pass of while({subject}, ...)"),
            (Inside::Each(each), _) => {
                format!("in each({subject}, ...), with {} more to come", each.1.len())
            }
            (Inside::Either, _) => "in the first part of either".to_owned(),
            (Inside::Guard, _) if matches!(step.kind, StepKind::Claim(..)) => {
                format!("leaving the claim on {subject}, which another holds")
            }
            (Inside::Guard, Some(tick)) => {
                format!("in within({subject}, ...), which gives up on tick {tick}")
            }
            (Inside::Guard, None) if step.node.term.is(KEEPS, 2) => {
                format!("for as long as {}", first.args().first()?.brief())
            }
            (Inside::Guard, None) => format!("in until({subject}, ...)"),
            (Inside::Finally, _) => "in the first part of finally".to_owned(),
            (Inside::Cleanup(exit), _) => {
                let after = match exit {
                    Exit::Success => "its steps have succeeded",
                    Exit::Failure(_) => "its steps have failed",
                    Exit::Abandon(..) => "its steps were dropped",
                    Exit::Retake(_) => "an edit has changed its steps",
                    Exit::Error(_) => "there was an error",
                };
                format!("in the clean-up of finally, as {after}")
            }
            (Inside::Claim(resource), _) => format!("holding the claim on {}", resource.brief()),
            (Inside::Group, _) => return None,
            (Inside::With(party), _) => match self.cx.s.parties.breach(party.id) {
                Some(breach) => format!("in with({subject}, ...), which is broken, as {breach}"),
                None => format!("in with({subject}, ...)"),
            },
            (Inside::Inquiries(_) | Inside::Call, _) => format!("to find out whether {subject}"),
        };
        Some(self.cx.authors_line(step.span, text))
    }
}

/// How long a goal or a reaction rests.
pub(super) fn resting(until: i64) -> String {
    if until < FOR_EVER {
        format!("rests until tick {until}")
    } else {
        "starts only once".to_owned()
    }
}
