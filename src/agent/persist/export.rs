//! From the scheduler's state to its records.

use rustc_hash::FxHashMap;

use super::actions::ActionTable;
use super::records::{self as record, Binding, Characters, Part, Position, Role};
use crate::agent::state::{
    Branch, Doing, Exit, Frame, Guard, Inside, Mind, Origin, Queue, Running, Scheduler, Scope,
    Strand,
};
use crate::planner::Explanation;
use crate::program::{ActionDigest, Body, END, Program, Repertoire};
use crate::syntax::Keyword;
use crate::term::Term;

impl Scheduler {
    pub fn export(&self, program: &Program) -> Characters {
        let seated =
            || self.roster.seats().filter_map(|(_, seat)| Some((seat, seat.mind.as_deref()?)));
        let minds = seated().map(|(_, mind)| mind).chain(self.players.iter().map(|(_, mind)| mind));
        let mut places: Vec<u64> =
            minds.flat_map(Mind::strands).filter_map(|own| own.place).collect();
        places.sort_unstable();
        let mut out = Exporter::new(self, program, places);

        let npcs = seated().map(|(seat, mind)| record::Character {
            pace: Some(seat.pace).filter(|pace| *pace != 1),
            ..out.character(seat.name(), &seat.events, mind)
        });
        let npcs = npcs.collect();
        let players =
            self.players.iter().map(|(name, mind)| out.character(name, &[], mind)).collect();
        let missed = self.roster.missed.iter().filter_map(|id| self.roster.seat(*id));
        let lapsed = self.claims.lapsed.iter().map(|(holder, resources)| record::Lapsed {
            holder: holder.clone(),
            resources: resources.clone(),
        });
        let test = self.test.as_ref().map(|(npc, result)| record::Test {
            npc: npc.clone(),
            result: match result {
                None => record::Verdict::Running,
                Some(Ok(())) => record::Verdict::Passed,
                Some(Err(reason)) => record::Verdict::Failed { reason: reason.to_string() },
            },
        });
        Characters {
            actions: out.action_digests(program),
            plans: out.plans.plans,
            declarations: out.actions.declarations,
            cast: self.cast.inherited.clone().unwrap_or_else(|| self.declared_roles()),
            npcs,
            players,
            missed: missed.map(|seat| seat.name().clone()).collect(),
            lapsed: lapsed.collect(),
            last_party: self.parties.last,
            last_ticket: self.tickets.last,
            cancelled: self.tickets.cancelled.iter().map(|ticket| ticket.0).collect(),
            test,
        }
    }

    /// The records of one NPC alone, with the role that it takes to another world.
    pub fn export_npc(&self, program: &Program, name: &Term) -> Option<Characters> {
        let seat = self.roster.seat(self.roster.find(name)?)?;
        let mut out = Exporter::new(self, program, Vec::new());
        let mut npc = out.character(name, &seat.events, seat.mind.as_deref()?);
        let spawned =
            || Role { steps: None, npcs: vec![Part { name: name.clone(), values: Vec::new() }] };
        npc.role = Some(self.cast.role_of(name).or(npc.role).unwrap_or_else(spawned));
        let actions = out.action_digests(program);
        let (plans, declarations) = (out.plans.plans, out.actions.declarations);
        Some(Characters { actions, plans, declarations, npcs: vec![npc], ..Characters::default() })
    }

    /// The cast that loading the present scripts gave, whatever a save has brought since.
    pub fn declared_roles(&self) -> Vec<Role> {
        Role::of(&self.cast.members)
    }
}

/// The plans that scopes are inside, each once, with the positions that are wanted in them.
#[derive(Default)]
struct PlanTable {
    plans: Vec<record::Plan>,
    /// By their steps. Routines that have the same steps have a row each.
    rows: FxHashMap<Term, Vec<u32>>,
    /// The number of each position, by the row of its plan.
    positions: FxHashMap<(u32, Position), u32>,
    /// The same by compiled step, so that no path is walked twice.
    steps: FxHashMap<(*const Body, u32), u32>,
}

impl PlanTable {
    fn row(&mut self, body: &Body) -> u32 {
        let (rows, heading) =
            (self.rows.entry(body.source.clone()).or_default(), body.heading.as_deref());
        let known = rows.iter().find(|row| self.plans[**row as usize].heading.as_ref() == heading);
        known.copied().unwrap_or_else(|| {
            let (steps, heading) = (body.source.clone(), heading.cloned());
            self.plans.push(record::Plan { steps, positions: Vec::new(), heading });
            *rows.push_mut(self.plans.len() as u32 - 1)
        })
    }

    fn position(&mut self, body: &Body, at: u32) -> u32 {
        let (mut unknown, mut step, mut within) = (Vec::new(), Some(at), None);
        while let Some(at) = step {
            within = self.steps.get(&(body, at)).copied();
            if within.is_some() {
                break;
            }
            unknown.push(at);
            step = body.place(at).0.map(|(construct, _)| construct);
        }
        for at in unknown.into_iter().rev() {
            let (row, (holder, member)) = (self.row(body), body.place(at));
            let position = Position { within, argument: holder.map_or(0, |own| own.1), member };
            let number = *self.positions.entry((row, position)).or_insert_with(|| {
                let positions = &mut self.plans[row as usize].positions;
                positions.push(position);
                positions.len() as u32 - 1
            });
            self.steps.insert((body, at), number);
            within = Some(number);
        }
        within.expect("the step itself was known or has been added")
    }
}

struct Exporter<'a> {
    s: &'a Scheduler,
    repertoire: &'a Repertoire,
    actions: ActionTable<'a>,
    plans: PlanTable,
    /// Every place in line, in order. Only that order is saved.
    places: Vec<u64>,
}

impl<'a> Exporter<'a> {
    fn new(s: &'a Scheduler, program: &'a Program, places: Vec<u64>) -> Self {
        let (actions, plans) = (ActionTable::new(program), PlanTable::default());
        Exporter { s, repertoire: &program.repertoire, actions, plans, places }
    }

    fn action_digests(&self, program: &Program) -> Vec<ActionDigest> {
        let all = if self.plans.plans.is_empty() { Vec::new() } else { program.action_digests() };
        all.into_iter().map(|(_, digest)| digest).collect()
    }

    fn character(&mut self, name: &Term, events: &[Term], mind: &Mind) -> record::Character {
        let rest = |(goal, until): &(Term, i64)| record::Rest { goal: goal.clone(), until: *until };
        let setback = |(goal, tick, reason): &(Term, i64, Explanation)| record::Setback {
            goal: goal.clone(),
            tick: *tick,
            reason: reason.to_string(),
        };
        record::Character {
            name: name.clone(),
            events: events.to_vec(),
            queues: mind.queues.iter().map(|queue| self.queue(queue)).collect(),
            resting: mind.resting.iter().map(rest).collect(),
            setbacks: mind.setbacks.iter().map(setback).collect(),
            is_new: !mind.has_begun,
            pace: None,
            role: mind.role.as_deref().cloned(),
        }
    }

    fn queue(&mut self, queue: &Queue) -> record::Queue {
        let origin = match &queue.origin {
            Origin::Steps => record::Origin::Steps,
            Origin::Order => record::Origin::Order,
            Origin::Goal(cause) => record::Origin::Goal {
                trigger: cause.trigger.clone(),
                tick: cause.tick,
                retry: cause.retry,
                cooldown: cause.cooldown,
                score: cause.score.as_ref().and_then(|score| self.among_named(score.routine)),
            },
            Origin::Reaction(cause) => record::Origin::Reaction {
                trigger: cause.trigger.clone(),
                tick: cause.tick,
                cooldown: cause.cooldown,
            },
            Origin::Party(party) => record::Origin::Party {
                party: *party,
                leaders: queue.strand.lane.leaders().to_vec(),
            },
        };
        record::Queue {
            name: queue.name.clone(),
            priority: queue.priority,
            origin,
            is_suspended: queue.is_suspended,
            track: self.repertoire.track_name(queue.track()),
            strand: self.strand(&queue.strand),
        }
    }

    /// How many goals before this one have its name and arity.
    fn among_named(&self, routine: u32) -> Option<u32> {
        let head = &self.repertoire.routines[routine as usize].head.term;
        let named = self.repertoire.named(Keyword::Goal, head);
        named.iter().position(|own| own.number == routine).map(|place| place as u32)
    }

    fn strand(&mut self, strand: &Strand) -> record::Strand {
        let scopes = strand.callers.iter().chain([&strand.scope]);
        let scopes = scopes.map(|scope| self.scope(scope)).collect();
        let mut guards = strand.guards.iter();
        let frames = strand.scoped_frames().map(|(frame, scope)| {
            let guard = matches!(frame.inside, Inside::Guard).then(|| guards.next()).flatten();
            record::Frame {
                at: self.plans.position(&scope.body, frame.step),
                trail: frame.moment.trail,
                values: frame.moment.slots,
                inside: self.inside(strand, frame, guard),
            }
        });
        record::Strand {
            scopes,
            frames: frames.collect(),
            at: (strand.at != END).then(|| self.plans.position(&strand.scope.body, strand.at)),
            doing: self.doing(&strand.doing),
            running: strand.running.as_deref().map(|running| self.running(running)),
            line: strand.place.map(|place| record::Line {
                place: self.places.partition_point(|other| *other < place) as u64,
                resources: self.s.claims.awaited(strand.place).to_vec(),
                is_away: self.s.claims.is_away(place),
            }),
            branches: strand
                .fork()
                .iter()
                .flat_map(|fork| &fork.branches)
                .map(|own| self.branch(own))
                .collect(),
            is_caught: strand.is_caught,
        }
    }

    fn branch(
        &mut self,
        Branch { number, strand, exit: own, is_dropped }: &Branch,
    ) -> record::Branch {
        let (strand, exit) = (self.strand(strand), own.as_ref().map(exit));
        record::Branch { number: *number, strand, exit, is_dropped: *is_dropped }
    }

    fn scope(&mut self, scope: &Scope) -> record::Scope {
        record::Scope {
            plan: self.plans.row(&scope.body),
            values: scope.bindings.values().map(Option::<&Term>::cloned).collect(),
            trail: scope.bindings.trail().to_vec(),
            results: Binding::list(&scope.results),
            call: scope.call.as_ref().map(|(call, _)| call.clone()),
        }
    }

    fn inside(&mut self, strand: &Strand, frame: &Frame, guard: Option<&Guard>) -> record::Inside {
        let has_fired = guard.is_some_and(|guard| guard.has_fired);
        match &frame.inside {
            Inside::Pass(turns) => record::Inside::While { has_used_turn: *turns != strand.turns },
            Inside::Each(each) => {
                record::Inside::Each { variables: each.0.clone(), solutions: each.1.clone() }
            }
            Inside::Either => record::Inside::Either,
            Inside::Guard => match guard.and_then(|guard| guard.deadline) {
                Some(deadline) => record::Inside::Within { deadline, has_fired },
                None => record::Inside::Until { has_fired },
            },
            Inside::Finally => record::Inside::Finally,
            Inside::Cleanup(own) => record::Inside::Cleanup { exit: exit(own) },
            Inside::Claim(resource) => record::Inside::Claim { resource: resource.clone() },
            Inside::Call => record::Inside::Call,
            Inside::Group => record::Inside::Group,
            Inside::With(party) => record::Inside::With {
                party: party.id,
                members: party.members.clone(),
                breach: self.s.parties.breach(party.id).map(String::from),
            },
            Inside::Inquiries(scopes) => record::Inside::FindOut {
                inquiries: scopes.iter().map(|scope| self.scope(scope)).collect(),
            },
        }
    }

    fn doing(&mut self, doing: &Doing) -> record::Doing {
        match doing {
            Doing::Nothing => record::Doing::Nothing,
            Doing::Acting => record::Doing::Acting,
            Doing::SleepingUntil(until) => record::Doing::Sleeping { until: *until },
            Doing::Waiting(_) => record::Doing::Waiting,
            Doing::Forking(fork) => {
                record::Doing::Forking { ending: fork.ending.as_ref().map(exit) }
            }
            Doing::Asking(asked) => record::Doing::Asking { npc: asked.0.clone(), branch: asked.1 },
            Doing::Seeking(seeking) => record::Doing::Seeking {
                actions: seeking.actions,
                excluded: self.actions.exclusions(&seeking.excluded),
                state: seeking.state,
                earlier: seeking.earlier.iter().copied().collect(),
                repeats: seeking.repeats,
            },
            Doing::Pursuing(pursuit) => record::Doing::Pursuing {
                choices: pursuit.rest().iter().map(|step| self.actions.choice(step)).collect(),
                excluded: self.actions.exclusions(&pursuit.request.excluded),
                avoided: pursuit.avoided.clone(),
                lowest: pursuit.lowest,
                replans: pursuit.replans,
            },
        }
    }

    fn running(&mut self, running: &Running) -> record::Running {
        let mut choice = self.actions.choice(&running.step());
        choice.values.take_if(|_| !running.has_values);
        let ending = self.s.tickets.report(running);
        record::Running {
            choice,
            turns_left: running.turns_left,
            ticket: running.ticket.map(|ticket| ticket.0),
            report: ending.map(Result::is_ok),
            result: ending.and_then(|ending| ending.clone().ok()?),
            reason: ending.and_then(|ending| ending.clone().err()?),
            resources: running.resources.clone(),
        }
    }
}

fn exit(exit: &Exit) -> record::Exit {
    let text = |reason: &Option<Box<Explanation>>| reason.as_deref().map(Explanation::to_string);
    match exit {
        Exit::Success => record::Exit::Success,
        Exit::Failure(reason) => record::Exit::Failure { reason: text(reason) },
        Exit::Error(reason) => record::Exit::Error { reason: text(reason) },
        Exit::Retake(frame) => record::Exit::Retake { frame: *frame },
        Exit::Abandon(frame, found) => {
            record::Exit::Abandon { frame: *frame, found: Binding::list(found) }
        }
    }
}
