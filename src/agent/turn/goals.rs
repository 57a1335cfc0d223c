//! Choosing a goal. Each is looked at again only when something that it read has changed.

use super::thinker::Thinker;
use crate::agent::run::turns;
use crate::agent::session::{Session, Unfree, members};
use crate::agent::state::{Cause, Lane, Mind, Origin, Prospect, Queue, Scope, Score};
use crate::program::{FOR_EVER, Routine, Track};
use crate::solver::{Access, Bindings, Context, Fault, Machine, Number};
use crate::term::Term;

const PRIORITY: f64 = 1.0;
const RETRY: i64 = 5;

/// A solution of a goal's `when`.
pub(in crate::agent) struct Candidate<'a> {
    pub goal: &'a Routine,
    pub name: Term,
    pub priority: f64,
    pub bindings: Bindings,
}

/// What rests in place of a goal whose `when`, `priority` or `wants` raised an error.
pub(in crate::agent) fn broken(goal: &Routine) -> Term {
    Term::compound("$broken", [goal.head.term.renumbered()])
}

/// The name of what [`choosing`] makes.
pub(crate) const CHOOSING: &str = "$choosing";

/// What the work of testing a goal or a reaction is counted against.
#[cold]
pub(super) fn choosing(routine: &Routine) -> Term {
    let kind = if routine.on.is_some() { "reaction" } else { "goal" };
    let name = match routine.head.term.functor() {
        Some((name, arity @ 1..)) => Term::indicator(name, arity),
        _ => routine.head.term.clone(),
    };
    Term::compound(CHOOSING, [Term::compound(kind, [name])])
}

impl<'s> Thinker<'_, 's> {
    #[inline(always)]
    pub fn has_goals(&mut self) -> bool {
        if self.mind.prospects.is_none() {
            self.find_goals();
        }
        self.mind.prospects.as_ref().is_some_and(|prospects| !prospects.is_empty())
            || !self.mind.resting.is_empty()
    }

    #[cold]
    fn find_goals(&mut self) {
        let repertoire = self.cx.repertoire();
        let prospect = |routine: u32| {
            let goal = &repertoire.routines[routine as usize];
            let (priority, track) = (goal.priority.as_ref(), goal.track);
            let fixed = priority.map_or(Some(PRIORITY), |priority| priority.node.term.as_float());
            let most = fixed.filter(|fixed| fixed.is_finite()).unwrap_or(f64::INFINITY);
            Prospect {
                routine,
                track,
                most,
                watch: None,
                best: f64::NEG_INFINITY,
                is_held_back: false,
            }
        };
        let own = repertoire.goals.candidates(self.turn.npc());
        self.m.count_work(4 * own.len() as u64);
        self.mind.prospects = Some(own.into_iter().map(prospect).collect());
    }

    /// Whether the last look at each goal still shows that none can start on the main track.
    #[inline(always)]
    pub fn are_goals_known(&self) -> bool {
        let (mind, bar) = (&*self.mind, self.mind.bar(Track::MAIN));
        mind.resting.iter().all(|(_, tick)| *tick > self.m.now)
            && !mind.prospects.iter().flatten().any(|own| self.needs_look(own, Track::MAIN, bar))
    }

    #[inline(always)]
    fn needs_look(&self, prospect: &Prospect, track: Track, bar: f64) -> bool {
        let watch = prospect.watch.as_ref().filter(|_| !self.cx.s.is_thorough);
        prospect.most > bar
            && prospect.track.home() == track
            && (prospect.best > bar || watch.is_none_or(|watch| self.m.changed(watch)))
    }

    /// Starts the best goal of a track, if it outranks every queue there.
    #[inline(never)]
    pub fn choose_goal(&mut self, track: Track) {
        if self.turn.is_cut_short(self.cx) {
            return;
        }
        let (now, since) = (self.m.now, self.m.work());
        if self.mind.resting.iter().any(|(_, tick)| *tick <= now) {
            self.mind.resting.retain(|(_, tick)| *tick > now);
            self.mind.release_goals();
        }
        let Some(mut prospects) = self.mind.prospects.take() else { return };
        let (mut best, mut bar) = (None, self.mind.bar(track));
        for prospect in &mut prospects {
            if self.needs_look(prospect, track, bar) {
                self.look_at(prospect, &mut bar, &mut best);
                if self.turn.is_cut_short(self.cx) {
                    best = None;
                    break;
                }
            }
        }
        self.mind.prospects = Some(prospects);
        if let Some(best) = best {
            self.turn.progress();
            self.started.push(best.name.clone());
            let goal = best.goal;
            self.start_goal(best).unwrap_or_else(|fault| self.rest_broken(goal, fault));
        }
        self.cx.s.log.count(self.m, self.turn.npc(), || Term::atom("goals"), since);
    }

    /// Makes `best` each solution of the goal that could start and is above the `bar`, which rises.
    #[inline(never)]
    fn look_at(
        &mut self,
        prospect: &mut Prospect,
        bar: &mut f64,
        best: &mut Option<Candidate<'s>>,
    ) {
        let goal = &self.cx.repertoire().routines[prospect.routine as usize];
        let Thinker { cx, m, turn, mind, started } = self;
        let since = m.work();
        let (reads, mut is_settled, mut bindings) = (m.begin_reads(), true, cx.s.spares.bindings());
        prospect.best = f64::NEG_INFINITY;
        prospect.is_held_back = !mind.resting.is_empty() && is_resting(mind, &broken(goal));
        let mut look = || {
            let mut shared = Vec::new();
            if prospect.is_held_back || !goal.bind_for(m, turn.name, &mut bindings)? {
                return Ok(());
            }
            each_candidate(m, *cx, goal, &mut bindings, |m, cx, name, priority, bindings| {
                m.charge((mind.queues.len() + mind.resting.len() + started.len()) as u64 / 4)?;
                let is_running = |queue: &Queue| queue.is_goal() && queue.name == name;
                if priority <= *bar {
                    prospect.best = prospect.best.max(priority);
                } else if is_resting(mind, &name) || mind.queues.iter().any(is_running) {
                    prospect.is_held_back = true;
                } else if is_satisfied(m, cx, goal, bindings)? {
                } else if started.contains(&name) {
                    is_settled = false;
                } else if goal.with.is_some() {
                    m.charge(16 + bindings.values().len() as u64)?;
                    shared.push(Candidate { goal, name, priority, bindings: bindings.clone() });
                } else {
                    (prospect.best, *bar) = (priority, priority);
                    *best = Some(Candidate { goal, name, priority, bindings: bindings.clone() });
                }
                Ok(prospect.most > *bar)
            })?;
            if shared.is_empty() {
                return Ok(());
            }
            for own in shared {
                if own.priority <= *bar {
                    prospect.best = prospect.best.max(own.priority);
                } else if unfree(m, cx, turn.npc(), (goal, &own.bindings), own.priority)?.is_none()
                {
                    (prospect.best, *bar) = (own.priority, own.priority);
                    *best = Some(own);
                }
            }
            Ok(())
        };
        let result = look();
        prospect.watch = Some(m.end_reads(reads)).filter(|_| is_settled);
        cx.s.spares.keep_bindings(bindings);
        cx.s.log.count(m, turn.npc(), || choosing(goal), since);
        if let Err(fault) = result {
            self.rest_broken(goal, fault);
            prospect.is_held_back = true;
            prospect.watch.take_if(|_| self.cx.s.log.is_stopping);
        }
    }

    fn rest_broken(&mut self, goal: &Routine, fault: Fault) {
        self.turn.raise(self.cx, self.m, &fault.at(goal.span));
        if !self.cx.s.log.is_stopping {
            let retry = goal.retry.as_ref().and_then(|retry| retry.node.term.as_int());
            let end = self.turn.end_of_rest(self.cx, self.m, retry.unwrap_or(RETRY).max(1));
            self.mind.resting.push((broken(goal), end));
        }
    }

    fn start_goal(&mut self, chosen: Candidate) -> Result<(), Fault> {
        let (Candidate { goal, name, priority, mut bindings }, m) = (chosen, &mut *self.m);
        let retry = goal
            .retry
            .as_ref()
            .map(|retry| turns(m, self.cx, retry, &bindings, Access::Read, "retry"));
        let retry = retry.unwrap_or(Ok(RETRY))?;
        let trigger = bindings.resolve(m, &goal.when.written.term)?;
        let cooldown = cooldown(m, self.cx, goal, &bindings)?;
        let score = goal.is_scored.then_some(Score { routine: goal.number, watch: None });
        let cause =
            Box::new(Cause { trigger, tick: m.now, retry, cooldown, score, span: goal.span });
        bindings.settle();
        let scope = Scope::new(goal.body.clone(), bindings);
        let is_sampled = self.cx.begin_stint(m, (self.turn.npc(), &name), goal.head.span());
        let mut queue = Queue::new(name, priority, Origin::Goal(cause), scope).on(Lane::on(
            self.cx.repertoire(),
            goal.track,
            Vec::new(),
        ));
        queue.strand.symptoms.is_sampled = is_sampled;
        self.cx.start_queue(m, self.turn.npc(), self.mind, queue)
    }
}

fn is_resting(mind: &Mind, name: &Term) -> bool {
    mind.resting.iter().any(|(resting, _)| resting == name)
}

/// Shows `visit` the name, the priority and the bindings of each solution of a goal's `when`, for
/// as long as it says to go on.
pub(in crate::agent) fn each_candidate(
    m: &mut Machine,
    cx: &mut dyn Context,
    goal: &Routine,
    bindings: &mut Bindings,
    mut visit: impl FnMut(
        &mut Machine,
        &mut dyn Context,
        Term,
        f64,
        &mut Bindings,
    ) -> Result<bool, Fault>,
) -> Result<(), Fault> {
    m.each_solution(cx, &goal.when, bindings, Access::Read, &mut |m, cx, bindings| {
        m.charge(8)?;
        let name = bindings.resolve(m, &goal.head.term)?.renumbered();
        let priority = priority(m, cx, goal, bindings, Access::Read)?.unwrap_or(PRIORITY);
        visit(m, cx, name, priority, bindings)
    })
}

/// Whether the goal's `wants` holds already.
pub(in crate::agent) fn is_satisfied(
    m: &mut Machine,
    cx: &mut dyn Context,
    goal: &Routine,
    bindings: &mut Bindings,
) -> Result<bool, Fault> {
    let Some(wants) = &goal.wants else { return Ok(false) };
    let moment = bindings.moment();
    let holds = m.prove(cx, wants, bindings, Access::Read);
    bindings.undo(moment);
    holds
}

/// The first NPC that the routine's `with` names and that is not free, if there is one.
pub(in crate::agent) fn unfree(
    m: &mut Machine,
    cx: &mut Session,
    npc: &Term,
    (routine, bindings): (&Routine, &Bindings),
    priority: f64,
) -> Result<Option<(Term, Unfree)>, Fault> {
    let Some(with) = &routine.with else { return Ok(None) };
    let others = bindings.resolve(m, &with.term)?;
    let members = members(m, &others).map_err(|fault| fault.at(with.span()))?;
    Ok(cx.first_unfree(m, (npc, &members), (priority, routine.track)))
}

/// For how many ticks a goal or a reaction rests once it has ended.
pub(super) fn cooldown(
    m: &mut Machine,
    cx: &mut dyn Context,
    routine: &Routine,
    bindings: &Bindings,
) -> Result<i64, Fault> {
    match &routine.cooldown {
        Some(length) if bindings.filled(&length.node.term).is("inf", 0) => Ok(FOR_EVER),
        Some(length) => turns(m, cx, length, bindings, Access::Draw, "cooldown"),
        None => Ok(0),
    }
}

/// The routine's priority, if it gives one.
pub(super) fn priority(
    m: &mut Machine,
    cx: &mut dyn Context,
    routine: &Routine,
    bindings: &Bindings,
    access: Access,
) -> Result<Option<f64>, Fault> {
    let Some(priority) = &routine.priority else { return Ok(None) };
    Ok(Some(match priority.value(m, cx, bindings, access)? {
        Number::Int(value) => value as f64,
        Number::Float(value) if value.is_nan() => f64::MIN,
        Number::Float(value) => value.clamp(f64::MIN, f64::MAX),
    }))
}
