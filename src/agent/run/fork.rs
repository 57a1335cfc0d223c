//! `together` and `race`: running the branches of a step, and dropping them.

use std::ops::Range;

use super::flow::{Flow, Mode, Ran, Reason, Wake};
use super::leave::further;
use super::runner::Runner;
use super::turn::Turn;
use crate::agent::session::Session;
use crate::agent::state::{DEEPEST_FORK, Doing, Exit, Fork, Frame, Inside, Scope, Strand};
use crate::program::{END, Join, Step, StepKind};
use crate::solver::{Fault, Machine};
use crate::term::Term;

/// The work of making a branch, besides that of copying its variables.
const BRANCH_WORK: u64 = 32;

/// What one run of a fork's branches came to.
pub(super) struct Round {
    pub wake: Wake,
    /// The index of a branch that ended in a way that settles the step.
    decider: Option<usize>,
    pub has_ending: bool,
}

impl Runner<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn fork(
        &mut self,
        step: &Step,
        join: Join,
        branches: Option<Range<u32>>,
    ) -> Result<Flow, Fault> {
        let is_new = self.strand.fork().is_none();
        if is_new {
            let Some(branches) = branches else { return self.fork_on_value(step) };
            let mut fork = Fork::default();
            for at in branches {
                let strand = self.sprout(at, self.strand.lane.depth())?;
                fork.branches.push(self.strand.branch(
                    &fork.id,
                    fork.branches.len() as u64,
                    strand,
                ));
            }
            self.strand.doing = Doing::Forking(Box::new(fork));
        }
        let decides = |exit: &Exit| match exit {
            Exit::Success => join == Join::First,
            Exit::Failure(_) => join == Join::All,
            _ => true,
        };
        let round = self.run_branches(is_new, decides);
        let Some(fork) = self.strand.fork_mut() else { return Ok(Flow::Go(step.next)) };
        let exit = match round.decider {
            _ if fork.ending.is_some() && fork.is_over() => Exit::Success,
            Some(index) if fork.ending.is_none() => self.verdict(index..index + 1)?,
            None if fork.is_over() => {
                let count = fork.branches.len();
                match join {
                    Join::All => self.verdict(0..count)?,
                    Join::First if count == 0 => self.failure(Reason::NoBranch),
                    Join::First => self.verdict(count - 1..count)?,
                }
            }
            _ => return Ok(Flow::Stop(round.wake)),
        };
        Ok(self.end_fork(step, exit))
    }

    /// A `together` or a `race` whose list is the value of a variable.
    fn fork_on_value(&mut self, step: &Step) -> Result<Flow, Fault> {
        let plans = self.resolve(&step.node.term.args()[0])?;
        if plans.as_list().is_none() {
            let word = step.node.term.name().unwrap_or_default();
            let message = format!(
                "{word} needs a list of branches, but was given {}",
                plans.renumbered().brief()
            );
            let help = format!("write it as {word}([Steps, Steps])");
            return Err(Fault::script("bad-branches", message, help));
        }
        self.call_value(step).map(Flow::moved)
    }

    /// A strand for the branch step `at`, with its own copy of the variables. It is to be inside
    /// `depth` forks and one more.
    pub(super) fn sprout(&mut self, at: u32, depth: usize) -> Result<Strand, Fault> {
        if depth >= DEEPEST_FORK {
            let message = format!("together and race are nested more than {DEEPEST_FORK} deep");
            let help =
                "make one list of all the branches, as with findall, and give it to one step";
            return Err(Fault::script("too-deep", message, help.into()));
        }
        let Scope { body, bindings, .. } = &self.strand.scope;
        self.m.charge(BRANCH_WORK + bindings.values().len() as u64)?;
        let step = &body.steps[at as usize];
        let free = bindings.resolve(self.m, &step.node.term)?.variables();
        let mut scope = Scope::new(body.clone(), bindings.clone());
        scope.results.extend(free.into_iter().map(|own| (own, Term::Var(own))));
        scope.bindings.settle();
        let mut strand = Strand::new(scope);
        let moment = strand.scope.bindings.moment();
        strand.frames.push(Frame { step: at, moment, inside: Inside::Group });
        strand.at = if let StepKind::Branch(first) = step.kind { first } else { END };
        strand.is_caught = self.is_caught();
        Ok(strand)
    }

    /// Runs each unfinished branch from the left, until one ends in a way that `decides` the step.
    pub(super) fn run_branches(&mut self, is_new: bool, decides: impl Fn(&Exit) -> bool) -> Round {
        let mut round = Round { wake: Wake::Due, decider: None, has_ending: false };
        let (is_resumed, mut has_taken_time) = (self.turn.is_resumed && !is_new, false);
        let mut has_acted = is_resumed;
        let Some(fork) = self.strand.fork_mut() else { return round };
        self.m.count_work(fork.branches.len() as u64 / 4);
        for (index, branch) in
            fork.branches.iter_mut().enumerate().filter(|(_, own)| own.exit.is_none())
        {
            let (strand, turns) = (&branch.strand, branch.strand.turns);
            let is_due = match self.mode {
                Mode::Turn => !is_resumed || strand.awaits_search(),
                Mode::Closing => self.cx.s.tickets.is_reported(strand),
                _ => strand.may_have_guards(),
            };
            if !is_due || self.turn.is_cut_short(self.cx) {
                round.wake = Wake::NextTurn;
                continue;
            }
            let ran =
                run_branch(self.cx, self.m, self.turn, (self.name, &mut branch.strand), self.mode);
            has_taken_time |= branch.strand.turns != turns;
            match ran {
                Ran::Acted => (has_acted, round.wake) = (true, Wake::NextTurn),
                Ran::Waits(wake) => round.wake = round.wake.and(wake),
                Ran::Ended { exit, has_acted: was_last_act } => {
                    (has_acted, round.has_ending) = (has_acted | was_last_act, true);
                    if decides(branch.exit.insert(exit)) && fork.ending.is_none() {
                        round.decider = Some(index);
                        break;
                    }
                }
            }
        }
        self.strand.turns = self.strand.turns.wrapping_add(has_taken_time.into());
        if has_acted {
            self.use_turn();
        }
        round
    }

    /// How these branches, which have ended, make the step end. It takes in their values.
    fn verdict(&mut self, branches: Range<usize>) -> Result<Exit, Fault> {
        for index in branches {
            let Some(branch) = self.strand.fork_mut().map(|fork| &mut fork.branches[index]) else {
                break;
            };
            let exit = branch.exit.replace(Exit::Success);
            let results = branch.strand.scope.resolved_results(self.m)?;
            match self.follow_branch(exit, results)? {
                Exit::Success => {}
                other => return Ok(other),
            }
        }
        Ok(Exit::Success)
    }

    /// What the end of a branch means for this strand.
    pub(super) fn follow_branch(
        &mut self,
        exit: Option<Exit>,
        results: Vec<(u32, Term)>,
    ) -> Result<Exit, Fault> {
        Ok(match exit {
            Some(Exit::Success) if self.receive(results)? => Exit::Success,
            Some(Exit::Success) => self.failure(Reason::Clash),
            Some(Exit::Retake(_)) => {
                self.turn.progress();
                Exit::Retake(self.strand.way_out().unwrap_or(self.strand.frames.len() as u32))
            }
            Some(exit @ (Exit::Failure(_) | Exit::Error(_))) => exit,
            Some(Exit::Abandon(..)) | None => Exit::Failure(None),
        })
    }

    /// Ends the step in this way, or as was settled before, once its branches have cleaned up.
    pub(super) fn end_fork(&mut self, step: &Step, exit: Exit) -> Flow {
        self.drop_branches(exit)
            .map_or(Flow::Stop(Wake::NextTurn), |exit| self.end_step(step, exit))
    }

    /// Ends a step that waits for nothing any more.
    pub(super) fn end_step(&mut self, step: &Step, exit: Exit) -> Flow {
        self.strand.doing = Doing::Nothing;
        if matches!(exit, Exit::Success) {
            return Flow::Go(step.next);
        }
        self.leave(exit);
        Flow::Move(self.strand.at)
    }

    /// Drops the unfinished branches, and gives the way in which the step ends. If some must first clean
    /// up, that is kept for later.
    pub(super) fn drop_branches(&mut self, exit: Exit) -> Option<Exit> {
        self.drop_where(|_| true);
        let fork = self.strand.fork_mut()?;
        let exit = further(fork.ending.take().unwrap_or(Exit::Success), exit);
        if fork.is_over() {
            return Some(exit);
        }
        fork.ending = Some(exit);
        None
    }

    /// Drops the unfinished branches that `is_meant` picks by [`crate::agent::state::Branch::is_dropped`].
    pub(super) fn drop_where(&mut self, is_meant: impl Fn(bool) -> bool) {
        let branches = self.strand.fork_mut().into_iter().flat_map(|fork| &mut fork.branches);
        for branch in branches.filter(|own| own.exit.is_none() && is_meant(own.is_dropped)) {
            let own = (self.name, &mut branch.strand);
            if let Ran::Ended { exit, .. } =
                run_branch(self.cx, self.m, self.turn, own, Mode::Dropping)
            {
                branch.exit = Some(exit);
            }
        }
    }

    /// Leaves all that this branch is inside. To do so again changes nothing.
    #[inline(never)]
    pub(super) fn drop_branch(&mut self) -> Wake {
        if self.abandon(0, Exit::Abandon(0, Box::default())) {
            self.cx.s.claims.leave(self.m, &mut self.strand.place);
        }
        Wake::NextTurn
    }
}

#[inline(never)]
fn run_branch(
    cx: &mut Session,
    m: &mut Machine,
    turn: &mut Turn,
    own: (&Term, &mut Strand),
    mode: Mode,
) -> Ran {
    cx.in_lane(m, &own.1.lane.clone(), |cx, m| Runner::run(cx, m, turn, own, mode))
}
