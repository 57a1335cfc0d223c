//! One search, from its start to its end, across pauses.
//!
//! A search starts blind, which is quickest for the plans that games mostly make. If it grows, the
//! [relaxed problem](relax) is worked out, which refutes most goals that are out of reach and gives
//! a [`Guide`] to the rest. An informed search then takes turns with the blind one until either has
//! the answer. Both find a cheapest plan, and neither is better on every kind of problem. Where a
//! good plan will do, they soon give way to a [`Quick`] search.
//!
//! Turns are measured in effort, which depends on nothing but the request and the world. So neither
//! a pause nor what earlier searches left behind can change the plan.

mod frontier;
mod guide;
mod lists;
mod pausable;
mod quick;
mod relax;
mod route;
mod share;
mod space;

use super::ground::{EFFORT_FOR_WORK, Scratch, Task, Walker};
use super::kept::Setting;
use super::prover::Prover;
use super::question::Question;
use super::request::{NoPlan, Plan, Request};
use super::scrap::Scrap;
use crate::limits::{Limit, Limits};
use crate::solver::Fault;
use guide::{Draft, Drafted, Guide};
use quick::Quick;
use relax::{Relaxation, Relaxed};
use route::Route;
use share::Shares;
use space::{Manner, Outcome, Space};

/// The effort of one turn.
const SLICE: u64 = 1 << 13;
/// A search may do this much work for each state that it is allowed, and a turn's worth besides.
const WORK_FOR_A_STATE: u64 = 500;
/// The effort that goes to finding a cheapest plan where a good one will do, once there is a guide.
const EFFORT_TO_PROVE: u64 = 1 << 17;

type Answer = Result<Plan, NoPlan>;

/// The work that one search may do.
pub(crate) fn most_work(limits: &Limits) -> u64 {
    limits.search_states.saturating_mul(WORK_FOR_A_STATE).saturating_add(limits.turn_work)
}

/// How far a search has come. Its buffers serve one search after another.
#[derive(Default)]
pub(super) struct Course {
    /// Its searches are those of an explanation. They are mostly hopeless, and are remembered with it.
    pub is_trial: bool,
    /// A good plan will do.
    pub is_quick: bool,
    scratch: Scratch,
    blind: Space,
    informed: Space,
    quick: Option<Box<Quick>>,
    guidance: Guidance,
    tally: Tally,
}

#[derive(Default)]
enum Guidance {
    #[default]
    NotYet,
    Exploring(Box<Relaxation>),
    Drafting(Draft),
    Ready(Box<Guide>),
    /// There will be none.
    Gone,
}

/// One of the searches that take turns. The informed one first works out the guide.
#[derive(Clone, Copy, PartialEq)]
enum Strategy {
    Blind,
    Informed,
    Quick,
}

#[derive(Default)]
struct Tally {
    shares: Shares,
    /// Whose turn it is, and the effort made in it, if the turn was cut short.
    turn: Option<(Strategy, u64)>,
    /// The strategies that have used up their states or their memory, or are not wanted.
    is_closed: [bool; 3],
    /// The effort made since the guide was ready.
    guided: u64,
    /// No plan costs less.
    bound: f64,
    has_begun: bool,
    /// A strategy was closed for the limit on states.
    is_out_of_states: bool,
    work: u64,
    /// How many bytes the task has grown by.
    growth: usize,
}

impl Course {
    pub fn begin(&mut self, question: &Question, most_cost: f64, optimise: bool) {
        self.scratch.clear();
        self.blind.begin(question, Manner::Blind, most_cost);
        (self.quick, self.guidance) =
            (None, if optimise { Guidance::NotYet } else { Guidance::Gone });
        self.tally = Tally {
            is_closed: [false, !optimise, !(optimise && self.is_quick)],
            ..Tally::default()
        };
    }

    /// Gives up what the next search cannot use.
    pub fn end(&mut self, scrap: &mut Scrap) {
        match std::mem::take(&mut self.guidance) {
            Guidance::NotYet => return,
            Guidance::Ready(guide) => guide.scrap(scrap),
            Guidance::Exploring(_) | Guidance::Drafting(_) | Guidance::Gone => {}
        }
        std::mem::take(&mut self.informed).scrap(scrap);
        if let Some(quick) = self.quick.take() {
            quick.space.scrap(scrap);
        }
    }

    /// Gives up the buffers that [`Course::end`] keeps.
    pub fn scrap(self, scrap: &mut Scrap) {
        self.blind.scrap(scrap);
        self.scratch.scrap(scrap);
    }

    fn spaces(&self) -> impl Iterator<Item = (Strategy, &Space)> {
        let informed = matches!(self.guidance, Guidance::Ready(_))
            .then_some((Strategy::Informed, &self.informed));
        let quick = self.quick.as_ref().map(|quick| (Strategy::Quick, &quick.space));
        [(Strategy::Blind, &self.blind)].into_iter().chain(informed).chain(quick)
    }

    pub fn states(&self) -> u64 {
        self.spaces().map(|(_, space)| space.len() as u64).max().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        let guidance = match &self.guidance {
            Guidance::Exploring(relaxation) => relaxation.bytes(),
            Guidance::Ready(guide) => guide.bytes(),
            Guidance::NotYet | Guidance::Drafting(_) | Guidance::Gone => 0,
        };
        self.spaces().map(|(_, space)| space.bytes()).sum::<usize>()
            + guidance
            + self.scratch.bytes()
    }

    /// Searches until there is an answer, or until the work counter reads `deadline`.
    pub fn advance(
        &mut self,
        prover: &mut Prover,
        task: &mut Task,
        request: &Request,
        setting: &Setting,
        deadline: u64,
    ) -> Result<Option<Answer>, Fault> {
        task.align(prover.machine, setting);
        let limits = &prover.machine.limits;

        let (start, size, work_left) = (
            prover.machine.work(),
            task.bytes(),
            most_work(limits).saturating_sub(self.tally.work),
        );
        // States are addressed by 32 bits.
        let room =
            (limits.memory_bytes.min(u32::MAX.into()) as usize).saturating_sub(self.tally.growth);

        let mut scratch = std::mem::take(&mut self.scratch);
        let mut walker = Walker::new(prover, task, request, setting, &mut scratch);
        walker.deadline = start.saturating_add(work_left).min(deadline.max(start + 1));
        walker.ceiling = size.saturating_add(room);
        let mut answer = self.take_turns(&mut walker);
        if matches!(answer, Ok(None)) && walker.prover.machine.work() - start >= work_left {
            let best = self.quick.as_ref().and_then(|quick| quick.best.as_ref());
            answer = Ok(Some(
                best.map(|best| best.plan(&walker, false)).ok_or_else(|| self.limit(&walker)),
            ));
        }
        let finished = walker.finish();
        self.scratch = scratch;

        self.tally.work += prover.machine.work() - start;
        self.tally.growth += task.bytes().saturating_sub(size);
        if !matches!(answer, Ok(None)) {
            setting.question.relevance.note(
                prover,
                &setting.cast,
                self.is_trial || !matches!(answer, Ok(Some(Ok(_)))),
            )?;
        }
        finished.and(answer)
    }

    fn take_turns(&mut self, walker: &mut Walker) -> Result<Option<Answer>, Fault> {
        let goal = walker.setting.question.goal;
        if !std::mem::replace(&mut self.tally.has_begun, true)
            && goal.map_or(Ok(false), |goal| walker.is_met(goal))?
        {
            return Ok(Some(Ok(Route::default().plan(walker, true))));
        }
        loop {
            let Some((strategy, spent)) =
                self.tally.turn.take().or_else(|| Some((self.next_strategy()?, 0)))
            else {
                return match self.tally.is_out_of_states {
                    true => Ok(Some(Err(self.limit(walker)))),
                    false => Err(Fault::limit(Limit::MemoryBytes)),
                };
            };
            let work_left = walker.deadline.saturating_sub(walker.prover.machine.work());
            (walker.effort, walker.toil) = (0, 0);
            walker.stop =
                SLICE.saturating_sub(spent).min(work_left.saturating_mul(EFFORT_FOR_WORK));
            let outcome = self.advance_strategy(walker, strategy)?;
            walker.prover.charge((walker.effort + walker.toil) / EFFORT_FOR_WORK + 1)?;
            let spent = spent + walker.effort;
            match outcome {
                Outcome::Solved if let Some(plan) = self.conclude(walker, strategy)? => {
                    return Ok(Some(Ok(plan)));
                }
                Outcome::Solved | Outcome::Yielded => {}
                Outcome::Exhausted => return Ok(Some(Err(NoPlan::Impossible))),
                Outcome::Full => {
                    (self.tally.is_closed[strategy as usize], self.tally.is_out_of_states) =
                        (true, true)
                }
                Outcome::Unfinished if spent >= SLICE => self.end_turn(walker, strategy, spent),
                Outcome::Unfinished | Outcome::Interrupted => {
                    self.tally.turn = Some((strategy, spent))
                }
            }
            if walker.prover.machine.work() >= walker.deadline {
                return Ok(None);
            }
        }
    }

    fn next_strategy(&self) -> Option<Strategy> {
        let Tally { shares, is_closed, guided, .. } = &self.tally;
        let has_plan = self.quick.as_ref().is_some_and(|quick| quick.has_plan());
        let order = match () {
            _ if has_plan => return Some(Strategy::Quick),
            _ if *guided >= EFFORT_TO_PROVE && !is_closed[Strategy::Quick as usize] => {
                return Some(Strategy::Quick);
            }
            _ if shares.is_informed_due() => [Strategy::Informed, Strategy::Blind],
            _ => [Strategy::Blind, Strategy::Informed],
        };
        let quick = matches!(self.guidance, Guidance::Ready(_)).then_some(Strategy::Quick);
        order.into_iter().chain(quick).find(|strategy| !is_closed[*strategy as usize])
    }

    fn advance_strategy(
        &mut self,
        walker: &mut Walker,
        strategy: Strategy,
    ) -> Result<Outcome, Fault> {
        let guide =
            if let Guidance::Ready(guide) = &mut self.guidance { Some(&mut **guide) } else { None };
        match strategy {
            Strategy::Blind => self.blind.advance(walker, guide),
            Strategy::Informed if guide.is_some() => self.informed.advance(walker, guide),
            Strategy::Informed => self.explore(walker),
            Strategy::Quick => {
                self.quick.get_or_insert_default().advance(walker, guide, self.tally.bound)
            }
        }
    }

    /// Goes on working out the guide.
    fn explore(&mut self, walker: &mut Walker) -> Result<Outcome, Fault> {
        let (question, most_cost) = (&*walker.setting.question, walker.request.most_cost);
        let drafted = match std::mem::take(&mut self.guidance) {
            Guidance::Exploring(mut relaxation) => match relaxation.advance(walker)? {
                Relaxed::Unfinished => {
                    self.guidance = Guidance::Exploring(relaxation);
                    return Ok(Outcome::Unfinished);
                }
                Relaxed::Useless => {
                    self.do_without_guide();
                    return Ok(Outcome::Yielded);
                }
                Relaxed::Done(problem) => Drafted::More(Draft::new(problem)),
            },
            Guidance::Drafting(draft) => draft.advance(walker)?,
            _ => {
                self.guidance = Guidance::Exploring(Box::new(Relaxation::new(question)));
                return Ok(Outcome::Interrupted);
            }
        };
        let guide = match drafted {
            Drafted::Done(guide) => guide,
            // The effort of drafting counts in no share, as it ends by yielding.
            Drafted::More(draft) => {
                self.guidance = Guidance::Drafting(draft);
                return Ok(Outcome::Interrupted);
            }
        };
        // The blind search's states are mostly ones that it need never have reached.
        if guide.is_narrow() {
            self.blind.begin(question, Manner::Blind, most_cost);
            self.tally.is_closed[Strategy::Blind as usize] = false;
        }
        self.tally.shares.restart(guide.is_narrow());
        self.guidance = Guidance::Ready(guide);
        self.informed.begin(question, Manner::Informed, most_cost);
        Ok(Outcome::Yielded)
    }

    fn do_without_guide(&mut self) {
        self.guidance = Guidance::Gone;
        self.tally.is_closed[Strategy::Informed as usize..].fill(true);
    }

    /// The plan that `strategy` has found, unless it has still to be trimmed.
    fn conclude(&mut self, walker: &mut Walker, strategy: Strategy) -> Result<Option<Plan>, Fault> {
        let space = match strategy {
            Strategy::Blind => &self.blind,
            Strategy::Informed => &self.informed,
            Strategy::Quick => {
                let best = self.quick.as_ref().and_then(|quick| quick.best.as_ref());
                return Ok(best.map(|best| best.plan(walker, best.cost() <= self.tally.bound)));
            }
        };
        let route = Route::new(walker, space.path())?;
        if !(self.is_quick && route.has_free_action()) {
            return Ok(Some(route.plan(walker, true)));
        }
        (self.tally.bound, self.quick) =
            (route.cost(), Some(Box::new(Quick::trimming(walker, &route))));
        Ok(None)
    }

    fn end_turn(&mut self, walker: &Walker, strategy: Strategy, effort: u64) {
        let tally = &mut self.tally;
        let rival = matches!(self.guidance, Guidance::Ready(_)).then_some(self.informed.bound);
        tally.guided += if rival.is_some() { effort } else { 0 };
        tally.bound = tally.bound.max(self.blind.bound).max(rival.unwrap_or(0.0));
        match strategy {
            Strategy::Blind => tally.shares.note_blind(
                effort,
                self.blind.bound,
                rival,
                self.is_trial || walker.scratch.has_amounts(),
            ),
            Strategy::Informed => tally.shares.note_informed(effort),
            Strategy::Quick => self
                .quick
                .iter_mut()
                .filter(|quick| quick.is_content())
                .for_each(|quick| quick.settle()),
        }
        while self.bytes() + walker.scratch.bytes() + walker.task.bytes() > walker.ceiling
            && self.make_room()
        {}
    }

    /// Gives up whatever takes the most memory, and says whether there was anything.
    fn make_room(&mut self) -> bool {
        if let Guidance::Exploring(relaxation) = &self.guidance
            && relaxation.bytes() > self.blind.bytes()
        {
            self.do_without_guide();
            return true;
        }
        let largest = self
            .spaces()
            .filter(|(_, space)| space.len() > 0)
            .max_by_key(|(_, space)| space.bytes());
        let Some((strategy, _)) = largest else {
            self.tally.is_closed = [true; 3];
            return false;
        };
        self.tally.is_closed[strategy as usize] = true;
        match strategy {
            Strategy::Blind => self.blind = Space::default(),
            Strategy::Informed => self.informed = Space::default(),
            Strategy::Quick => self.quick.iter_mut().for_each(|quick| quick.settle()),
        }
        true
    }

    /// The failure of a search that has reached its limit, with the actions that made most states.
    fn limit(&self, walker: &Walker) -> NoPlan {
        let mut counts = vec![0; walker.prover.program.actions.len()];
        let sample = self.spaces().flat_map(|(_, space)| space.sample(1_024));
        sample.for_each(|operator| counts[walker.declaration(operator) as usize] += 1);
        let total: usize = counts.iter().sum();
        let mut busiest: Vec<u32> =
            (0..counts.len() as u32).filter(|own| counts[*own as usize] * 10 > total).collect();
        busiest.sort_by_key(|own| std::cmp::Reverse(counts[*own as usize]));
        NoPlan::Limit(std::array::from_fn(|index| busiest.get(index).copied()))
    }
}
