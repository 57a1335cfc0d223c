//! Making a queue from its record, which may have been tampered with.

use std::sync::Arc;

use super::actions::ActionFinder;
use super::records::{self as record, Binding, Characters, Position};
use crate::agent::Ticket;
use crate::agent::session::Session;
use crate::agent::state::{
    Branch, Cause, DEEPEST_FORK, Doing, Exit, Fork, Frame, Guard, Inside, Lane, Origin, Party,
    Pursuit, Queue, Running, Scope, Score, Seeking, Strand,
};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::program::{Body, END, StepKind, Track};
use crate::solver::{Bindings, Machine, Moment};
use crate::syntax::Keyword;
use crate::term::{Node, Term};

/// Makes queues. Each method gives `None` for a record that makes no sense in the present scripts.
pub(super) struct Decoder<'a, 's> {
    pub m: &'a mut Machine,
    session: &'a Session<'s>,
    actions: ActionFinder<'s>,
    plans: Vec<CompiledPlan>,
}

struct CompiledPlan {
    body: Arc<Body>,
    /// The step at each saved position. There is none inside what is no longer a construct.
    steps: Vec<Option<u32>>,
}

pub(super) fn all_ground(terms: &[Term]) -> Option<Vec<Term>> {
    terms.iter().all(Term::is_ground).then(|| terms.to_vec())
}

pub(super) fn ground(term: &Term) -> Option<Term> {
    term.is_ground().then(|| term.clone())
}

impl CompiledPlan {
    fn new(session: &Session, m: &mut Machine, plan: &record::Plan) -> Option<CompiledPlan> {
        let (repertoire, steps) = (session.repertoire(), &plan.steps);
        let declared = match &plan.heading {
            Some(heading) => repertoire.successor(heading, steps).map(|routine| &routine.body),
            None => repertoire.declared_body(steps),
        };
        let body = declared.filter(|body| body.source == *steps).cloned().or_else(|| {
            m.allow(m.limits.directive_work, Limit::DirectiveWork);
            let body = session.scope_of(m, &Node::at(steps.clone(), Span::NOWHERE)).ok()?.body;
            let Some(heading) = &plan.heading else { return Some(body) };
            Some(Arc::new(repertoire.old_text(m, session.program, Arc::into_inner(body)?, heading)))
        })?;
        let mut own = CompiledPlan { body, steps: Vec::with_capacity(plan.positions.len()) };
        for Position { within, argument, member } in plan.positions.iter().copied() {
            own.steps.push(match within {
                Some(within) => {
                    own.step(within).and_then(|at| own.body.find(Some((at, argument)), member))
                }
                None => own.body.find(None, member),
            });
        }
        Some(own)
    }

    fn step(&self, position: u32) -> Option<u32> {
        *self.steps.get(position as usize)?
    }
}

impl<'a, 's> Decoder<'a, 's> {
    pub fn new(session: &'a Session<'s>, m: &'a mut Machine, saved: &Characters) -> Option<Self> {
        let plans = saved.plans.iter().map(|plan| CompiledPlan::new(session, m, plan));
        let plans = plans.collect::<Option<_>>()?;
        let actions = ActionFinder::new(session.program, &saved.declarations);
        Some(Decoder { m, session, actions, plans })
    }

    /// The queue, without its running actions and its places in line.
    pub fn queue(&mut self, npc: &Term, saved: &record::Queue) -> Option<Queue> {
        let named = |name| self.session.repertoire().track_named(name);
        let track = saved.track.as_ref().map_or(Some(Track::MAIN), named)?;
        let (party, leaders) = match &saved.origin {
            record::Origin::Party { party, leaders } => (*party, all_ground(leaders)?),
            _ => (0, Vec::new()),
        };
        let mut strand =
            self.strand(npc, &saved.strand, Lane::on(self.session.repertoire(), track, leaders))?;
        strand.fork_mut().into_iter().for_each(|fork| fork.party = party);
        Some(Queue {
            name: saved.name.clone(),
            priority: Some(saved.priority).filter(|priority| !priority.is_nan())?,
            origin: self.origin(&saved.name, &saved.origin),
            is_suspended: saved.is_suspended,
            strand,
        })
    }

    fn origin(&self, name: &Term, origin: &record::Origin) -> Origin {
        let cause = |kind, trigger: &Term, tick, retry, cooldown, score| {
            let mut routines = self.session.repertoire().of_kind(kind);
            let declared = routines.find(|routine| routine.head.term.functor() == name.functor());
            let span = declared.map_or(Span::NOWHERE, |routine| routine.span);
            Box::new(Cause { trigger: trigger.clone(), tick, retry, cooldown, score, span })
        };
        match origin {
            record::Origin::Steps => Origin::Steps,
            record::Origin::Order => Origin::Order,
            record::Origin::Party { party, .. } => Origin::Party(*party),
            record::Origin::Goal { trigger, tick, retry, cooldown, score } => {
                let goal = score.and_then(|own| {
                    self.session.repertoire().named(Keyword::Goal, name).get(own as usize).copied()
                });
                let score = goal
                    .filter(|goal| goal.is_scored)
                    .map(|goal| Score { routine: goal.number, watch: None });
                Origin::Goal(cause(Keyword::Goal, trigger, *tick, *retry, *cooldown, score))
            }
            record::Origin::Reaction { trigger, tick, cooldown } => {
                Origin::Reaction(cause(Keyword::Reaction, trigger, *tick, 0, *cooldown, None))
            }
        }
    }

    fn strand(&mut self, npc: &Term, saved: &record::Strand, lane: Lane) -> Option<Strand> {
        let (own, callers) = saved.scopes.split_last()?;
        let mut strand = Strand::new(self.scope(own)?);
        strand.callers = self.scopes(callers)?.into();
        (strand.lane, strand.is_caught) = (lane, saved.is_caught);
        let mut depth = 0;
        for frame in &saved.frames {
            let plan = &self.plans[saved.scopes.get(depth)?.plan as usize];
            self.add_frame((npc, &mut strand), frame, plan.step(frame.at)?, depth as u32)?;
            depth += usize::from(matches!(frame.inside, record::Inside::Call));
        }
        strand.at = saved.at.map_or(Some(END), |at| self.plans[own.plan as usize].step(at))?;
        strand.doing = self.doing(npc, &strand, &saved.doing)?;
        self.add_branches(npc, &mut strand, &saved.branches)?;
        (depth == callers.len()).then_some(strand)
    }

    fn add_branches(
        &mut self,
        npc: &Term,
        strand: &mut Strand,
        saved: &[record::Branch],
    ) -> Option<()> {
        for record::Branch { number, strand: own, exit: end, is_dropped } in saved {
            let fork = strand.fork().filter(|_| strand.lane.depth() < DEEPEST_FORK)?;
            let is_whole = match end {
                Some(_) => own.frames.is_empty() && matches!(own.doing, record::Doing::Nothing),
                None => matches!(own.frames.first()?.inside, record::Inside::Group),
            };
            let branch = Branch {
                number: *number,
                strand: self
                    .strand(npc, own, strand.inner_lane(&fork.id, *number))
                    .filter(|_| is_whole)?,
                exit: end.as_ref().map_or(Some(None), |own| exit(own).map(Some))?,
                is_dropped: *is_dropped,
            };
            strand.fork_mut()?.branches.push(branch);
        }
        Some(())
    }

    fn scopes(&self, saved: &[record::Scope]) -> Option<Vec<Scope>> {
        saved.iter().map(|scope| self.scope(scope)).collect()
    }

    fn scope(&self, saved: &record::Scope) -> Option<Scope> {
        let record::Scope { plan, values, trail, results, call } = saved;
        let body = &self.plans.get(*plan as usize)?.body;
        let terms = values.iter().flatten().chain(results.iter().map(|result| &result.value));
        let mut terms = terms.chain(call).chain([&body.source]);
        if has_circle(values) || terms.any(|term| term.variable_bound() as usize > values.len()) {
            return None;
        }
        Some(Scope {
            body: body.clone(),
            bindings: Bindings::with(values.iter().cloned(), trail.clone()),
            results: Binding::pairs(results),
            call: call.clone().map(|call| (call, Span::NOWHERE)),
        })
    }

    /// Adds a frame, whose scope has `depth` callers, if `step` is of the kind that it says.
    fn add_frame(
        &self,
        (npc, strand): (&Term, &mut Strand),
        saved: &record::Frame,
        step: u32,
        depth: u32,
    ) -> Option<()> {
        use record::Inside as Saved;
        let (frame, mut guard) = (strand.frames.len() as u32, None);
        let mut guarded = |deadline, has_fired| {
            guard = Some(Guard { frame, depth, deadline, watch: None, has_fired });
            Inside::Guard
        };
        let inside = match (&saved.inside, &strand.scope_at(depth).step(step)?.kind) {
            (Saved::While { has_used_turn }, StepKind::While(..)) => {
                Inside::Pass(strand.turns.wrapping_sub((*has_used_turn).into()))
            }
            (Saved::Each { variables, solutions }, StepKind::Each(..)) => {
                Inside::Each(Box::new((variables.clone(), solutions.clone())))
            }
            (Saved::Either, StepKind::Either(..)) => Inside::Either,
            (Saved::Until { has_fired }, StepKind::Until(..)) => guarded(None, *has_fired),
            (Saved::Within { deadline, has_fired }, StepKind::Within(..) | StepKind::Claim(..)) => {
                guarded(Some(*deadline), *has_fired)
            }
            (Saved::Finally, StepKind::Finally(..)) => Inside::Finally,
            (Saved::Cleanup { exit: own }, StepKind::Finally(..)) => Inside::Cleanup(exit(own)?),
            (Saved::Claim { resource }, StepKind::Claim(..)) => Inside::Claim(ground(resource)?),
            (Saved::FindOut { inquiries }, StepKind::FindOut(_)) => {
                Inside::Inquiries(self.scopes(inquiries)?)
            }
            (Saved::With { party, members, .. }, StepKind::With(..)) => {
                Inside::With(Arc::new(Party {
                    id: *party,
                    leader: npc.clone(),
                    members: all_ground(members)?,
                }))
            }
            (Saved::Group, StepKind::Branch(_) | StepKind::Ask(..) | StepKind::Claim(..)) => {
                Inside::Group
            }
            // An edit may have taken the script away, and left its name to be read as a goal.
            (Saved::Call, _) => Inside::Call,
            _ => return None,
        };
        strand.guards.extend(guard);
        strand.may_lead |= matches!(inside, Inside::With(_));
        let moment = Moment { trail: saved.trail, slots: saved.values };
        strand.frames.push(Frame { step, moment, inside });
        Some(())
    }

    fn doing(&mut self, npc: &Term, strand: &Strand, saved: &record::Doing) -> Option<Doing> {
        use record::Doing as Saved;
        let step = strand.scope.step(strand.at);
        Some(match (saved, step.map(|step| &step.kind)) {
            (Saved::Nothing, _) => Doing::Nothing,
            (Saved::Acting, Some(StepKind::Do(..))) => Doing::Acting,
            (Saved::Sleeping { until }, Some(StepKind::Sleep(_))) => Doing::SleepingUntil(*until),
            (Saved::Forking { ending }, Some(StepKind::Fork(..) | StepKind::Serve)) => {
                let ending = ending.as_ref().map_or(Some(None), |own| exit(own).map(Some))?;
                Doing::Forking(Box::new(Fork { ending, ..Fork::default() }))
            }
            (Saved::Asking { npc, branch }, Some(StepKind::Ask(..))) => {
                Doing::Asking(Box::new((ground(npc)?, *branch)))
            }
            (Saved::Waiting, Some(StepKind::Wait(_))) => Doing::Waiting(None),
            (
                Saved::Seeking { actions, excluded, state, earlier, repeats },
                Some(StepKind::Seek(_)),
            ) => Doing::Seeking(Box::new(Seeking {
                actions: *actions,
                excluded: self.actions.excluded(excluded),
                state: *state,
                earlier: earlier.clone().into(),
                repeats: *repeats,
            })),
            (Saved::Pursuing { choices, excluded, avoided, lowest, replans }, Some(_)) => {
                self.m.allow(self.m.limits.turn_work, Limit::TurnWork);
                let mut pursuit = Pursuit::new(strand.scope.request(self.m, npc, step?).ok()?);
                let steps = choices.iter().map(|choice| {
                    self.actions
                        .step(choice)
                        .and_then(|(step, has_values)| has_values.then_some(step))
                });
                pursuit.plan = steps.collect::<Option<_>>().unwrap_or_default();
                pursuit.request.excluded = self.actions.excluded(excluded);
                (pursuit.avoided, pursuit.lowest) = (avoided.clone(), *lowest);
                pursuit.replans = (*replans).min(u16::MAX.into());
                Doing::Pursuing(Box::new(pursuit))
            }
            _ => return None,
        })
    }

    /// The action as it can go on, if it is still declared.
    pub fn running(&self, saved: &record::Running) -> Option<Running> {
        let (step, has_values) = self.actions.step(&saved.choice)?;
        let declared = &self.session.program.actions[step.declaration as usize];
        let mut bindings = Bindings::default();
        bindings.reset_to(&step.bindings, declared.variables.len());
        Some(Running {
            declaration: step.declaration,
            action: step.action,
            bindings,
            has_values,
            turns_left: saved.turns_left.max(0),
            ticket: saved.ticket.map(Ticket),
            resources: all_ground(&saved.resources)?,
        })
    }
}

/// Whether some variable stands for itself, directly or by way of others.
fn has_circle(values: &[Option<Term>]) -> bool {
    // For each variable, the one from which it was first reached.
    let mut reached = vec![None; values.len()];
    (0..values.len()).any(|start| {
        let mut at = start;
        while let Some(Some(Term::Var(next))) = values.get(at) {
            if let Some(earlier) = reached[at] {
                return earlier == start;
            }
            (reached[at], at) = (Some(start), *next as usize);
        }
        false
    })
}

fn exit(saved: &record::Exit) -> Option<Exit> {
    let explained =
        |text: &Option<String>| text.as_ref().map(|text| Box::new(Explanation::new(text)));
    Some(match saved {
        record::Exit::Success => Exit::Success,
        record::Exit::Failure { reason } => Exit::Failure(explained(reason)),
        record::Exit::Error { reason } => Exit::Error(explained(reason)),
        record::Exit::Retake { frame } => Exit::Retake(*frame),
        record::Exit::Abandon { frame, found } => {
            let is_ground = found.iter().all(|binding| binding.value.is_ground());
            is_ground.then(|| Exit::Abandon(*frame, Binding::pairs(found).into()))?
        }
    })
}
