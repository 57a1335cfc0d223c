//! `with` and `Other: Steps`: leading a party, and serving in one.

use std::sync::Arc;

use super::flow::{Flow, Reason, Wake};
use super::runner::Runner;
use crate::agent::session::members;
use crate::agent::state::{Doing, Exit, Fork, Inside, Mind, Party};
use crate::program::{Step, StepKind};
use crate::solver::{Condition, Fault};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn with(&mut self, others: &Term, plan: u32) -> Result<Flow, Fault> {
        let (others, leader) = (self.resolve(others)?, self.turn.npc());
        let (members, priority) = (members(self.m, &others)?, self.turn.priority);
        let rank = (priority, self.strand.lane.track());
        if let Some(unfree) = self.cx.first_unfree(self.m, (leader, &members), rank) {
            return Ok(Flow::Fail(Reason::NotFree(Box::new(unfree))));
        }
        self.turn.progress();
        let party = Arc::new(Party {
            id: self.cx.s.parties.next_number(),
            leader: leader.clone(),
            members,
        });
        self.enter(Inside::With(party.clone()))?;
        self.strand.may_lead = true;
        self.cx.enlist(self.m, &party, (priority, &self.strand.lane))?;
        Ok(Flow::Go(plan))
    }

    /// Leaves each `with` whose party is broken.
    #[inline(never)]
    pub(super) fn check_parties(&mut self) {
        self.m.count_work(self.strand.frames.len() as u64 / 8);
        let count = self.strand.parties().count();
        self.strand.may_lead = count > 0;
        let broken =
            self.strand.parties().filter(|(_, own)| self.cx.s.parties.breach(own.id).is_some());
        for frame in broken.map(|(frame, _)| frame).collect::<Vec<_>>() {
            if self.abandon(frame, Exit::Abandon(frame as u32, Box::default())) {
                return self.turn.progress();
            }
        }
    }

    /// The step `Other: Steps`.
    #[inline(never)]
    pub(super) fn ask(
        &mut self,
        step: &Step,
        (other, branch): (&Term, u32),
        goal: &Condition,
    ) -> Result<Flow, Fault> {
        if let Doing::Asking(asked) = &self.strand.doing {
            let (other, number) = (**asked).clone();
            return self.hear_back(step, &other, number);
        }
        let (other, lane) = (self.resolve(other)?, &self.strand.lane);
        let parties = lane.parties().iter().chain(self.strand.parties().map(|(_, party)| party));
        let mut parties = parties.rev().peekable();
        if other == *self.turn.npc() && (parties.peek().is_some() || !lane.leaders().is_empty()) {
            drop(parties);
            return self.go_inside(Inside::Group, branch);
        }
        let Some(party) = { parties }.find(|own| own.members.contains(&other)).map(|own| own.id)
        else {
            return self
                .call_goal(step, goal)
                .map_err(|fault| self.not_enlisted(&other, branch, fault));
        };
        if let Some(why) = self.cx.s.parties.breach(party) {
            return Ok(Flow::Fail(Reason::Broken(why.into())));
        }
        let (strand, number) = (self.sprout(branch, 0)?, self.cx.s.parties.next_number());
        self.turn.progress();
        self.cx.visit(self.m, &other, |_, _, mind| {
            let mut serving = mind.queues.iter_mut().map(|queue| &mut queue.strand);
            let own = serving.find(|own| own.fork().is_some_and(|fork| fork.party == party))?;
            let branch = own.branch(&own.fork()?.id, number, strand);
            own.fork_mut().map(|fork| fork.branches.push(branch))
        });
        self.strand.doing = Doing::Asking(Box::new((other, number)));
        self.strand.turns = self.strand.turns.wrapping_add(1);
        Ok(Flow::Stop(Wake::Due))
    }

    /// The error for a plan that was given to nobody, and so was called as a goal.
    #[cold]
    fn not_enlisted(&self, other: &Term, branch: u32, fault: Fault) -> Fault {
        let scope = &self.strand.scope;
        let first = match scope.step(branch).map(|step| &step.kind) {
            Some(StepKind::Branch(first)) => scope.step(*first),
            _ => None,
        };
        let is_goal = first.is_none_or(|step| matches!(step.kind, StepKind::Goal(_)));
        if is_goal || !matches!(fault.kind, crate::solver::FaultKind::Thrown(_)) {
            return fault;
        }
        let other = other.renumbered().brief();
        let message = format!("{other} is given steps, but is not enlisted here");
        Fault::script("not-enlisted", message, format!("put this step inside with({other}, ...)"))
    }

    /// Ends the step if the plan that was given has ended, or its party is broken.
    fn hear_back(&mut self, step: &Step, other: &Term, number: u64) -> Result<Flow, Fault> {
        let given = self.cx.s.roster.mind(other).and_then(|mind| mind.given(number));
        match given.map(|(_, party, branch)| (self.cx.s.parties.breach(party), &branch.exit)) {
            Some((None, None)) => return Ok(Flow::Stop(Wake::Due)),
            Some((Some(why), _)) => return Ok(Flow::Fail(Reason::Broken(why.into()))),
            _ => self.turn.progress(),
        }
        let ended = self.cx.visit(self.m, other, |_, _, mind| {
            serving(mind)
                .find_map(|fork| fork.branches.extract_if(.., |own| own.number == number).next())
        });
        let Some(branch) =
            ended.flatten().filter(|own| !matches!(own.exit, Some(Exit::Abandon(..))))
        else {
            return Ok(Flow::Fail(Reason::Broken(format!("{} has left", other.brief()))));
        };
        let results = branch.strand.scope.resolved_results(self.m)?;
        let exit = self.follow_branch(branch.exit, results)?;
        Ok(self.end_step(step, exit))
    }

    /// Takes back the plan that an enlisted NPC has been given.
    pub(super) fn withdraw(&mut self) {
        let Doing::Asking(asked) = &self.strand.doing else { return };
        self.cx.visit(self.m, &asked.0, |_, _, mind| {
            let branches = serving(mind).flat_map(|fork| &mut fork.branches);
            branches.filter(|own| own.number == asked.1).for_each(|own| own.is_dropped = true);
        });
    }

    /// Runs the plans that the leader has given, until the party is over.
    #[inline(never)]
    pub(super) fn serve(&mut self, step: &Step) -> Result<Flow, Fault> {
        let Some(party) = self.strand.fork().map(|fork| fork.party) else {
            return Ok(Flow::Go(step.next));
        };
        let is_over = self.cx.s.parties.breach(party).is_some();
        self.drop_where(|is_dropped| is_dropped || is_over);
        let round = self.run_branches(false, |_| false);
        if round.has_ending {
            self.turn.progress();
            let leader = self.strand.lane.leaders().first().filter(|_| !is_over);
            leader.into_iter().for_each(|leader| self.cx.stir(self.m, leader));
        }
        let Some(fork) = self.strand.fork_mut() else { return Ok(Flow::Go(step.next)) };
        fork.branches.retain(|own| !(own.is_dropped && own.exit.is_some()));
        let has_ended = (is_over || fork.ending.is_some()) && fork.is_over();
        Ok(if has_ended { self.end_fork(step, Exit::Success) } else { Flow::Stop(round.wake) })
    }
}

/// The forks that hold the plans which leaders have given to an NPC.
fn serving(mind: &mut Mind) -> impl Iterator<Item = &mut Fork> {
    mind.queues
        .iter_mut()
        .filter_map(|queue| queue.strand.fork_mut())
        .filter(|fork| fork.party != 0)
}
