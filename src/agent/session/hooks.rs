//! The built-ins that reach the NPCs, the planner and the game.

use super::handle::Session;
use crate::agent::state::{Intention, Scheduler, Signal};
use crate::planner::{self, Planner, Request, Target};
use crate::solver::{Access, Context, Fault, INFORM, Machine};
use crate::term::Term;

const BUILT_INS: [(&str, usize); 9] = [
    ("notify", 2),
    ("spawn", 2),
    ("despawn", 1),
    ("claimed", 2),
    ("plan", 5),
    ("goalseek", 3),
    ("intends", 2),
    ("$has_finished", 1),
    ("$note_mover", 3),
];
/// The hook of every host predicate. Those below it are indices into [`BUILT_INS`].
pub(super) const HOST: u32 = BUILT_INS.len() as u32;

/// The context of directives, which run before there are NPCs or actions.
struct Loading<'a>(&'a mut Vec<(u32, Term)>);

impl Scheduler {
    /// A scheduler with no NPCs, which answers its built-ins on `m` from now on.
    pub fn new(m: &mut Machine) -> Scheduler {
        for (hook, (name, arity)) in (0..).zip(BUILT_INS) {
            m.define_hook(name, arity, hook);
        }
        Scheduler { planner: Some(Box::default()), ..Scheduler::default() }
    }

    pub fn loading(&mut self) -> impl Context + '_ {
        Loading(&mut self.hooks.early)
    }
}

impl Context for Loading<'_> {
    fn hook(&mut self, m: &mut Machine, hook: u32, goal: &Term) -> Result<Vec<Term>, Fault> {
        match BUILT_INS.get(hook as usize).or((hook == INFORM).then_some(&("tell", 3))) {
            Some(("notify" | "spawn" | "despawn" | "tell", _)) => {
                m.require(Access::Full)?;
                if self.0.len() as u64 >= m.limits.npcs.saturating_add(m.limits.buffered_events) {
                    return Err(Fault::limit(crate::limits::Limit::Npcs));
                }
                m.charge(16 * u64::from(goal.size()))?;
                self.0.push((hook, goal.clone()));
                Ok(vec![goal.clone()])
            }
            Some((name @ ("plan" | "goalseek"), arity)) => {
                let message = format!("{name}/{arity} cannot run until every action is loaded");
                let help = "call it from :- initialization(Goal), which runs after loading";
                Err(Fault::script("too-early", message, help.into()))
            }
            _ => Ok(Vec::new()),
        }
    }
}

impl Context for Session<'_> {
    fn hook(&mut self, m: &mut Machine, hook: u32, goal: &Term) -> Result<Vec<Term>, Fault> {
        let name = BUILT_INS.get(hook as usize).map_or("", |(name, _)| name);
        let yes = |holds: bool| if holds { vec![goal.clone()] } else { Vec::new() };
        if hook == INFORM || matches!(name, "notify" | "spawn" | "despawn") {
            m.require(Access::Full)?;
        }
        match (name, goal.args()) {
            _ if hook == INFORM => self.inform(m, goal).map(|_| yes(true)),
            ("notify", [npc, event]) => self.notify(m, Some(npc), event).map(|()| yes(true)),
            ("spawn", [npc, steps]) => self.spawn(m, npc, steps).map(|()| yes(true)),
            ("despawn", [npc]) => Ok(yes(self.despawn(m, ground(npc)?))),
            ("claimed", [resource, _]) => self.claimed(m, resource),
            ("plan", [npc, goals, protected, ..]) => self.plan(m, ground(npc)?, goals, protected),
            ("goalseek", [npc, wanted, _]) => {
                let (npc, program) = (ground(npc)?, self.program);
                let step =
                    self.think(|_, cx| planner::goalseek(m, cx, program, npc, wanted, &[]))?;
                let answer = |action| Term::compound(name, [npc.clone(), wanted.clone(), action]);
                Ok(step.map(|step| answer(step.action)).into_iter().collect())
            }
            ("intends", [npc, _]) => self.intends(m, npc),
            ("$has_finished", [npc]) => Ok(yes(self.has_finished(m, npc))),
            ("$note_mover", args) => self.note_mover(m, args).map(yes),
            _ => self.ask_game(m, goal),
        }
    }
}

fn ground(term: &Term) -> Result<&Term, Fault> {
    if term.is_ground() { Ok(term) } else { Err(Fault::instantiation()) }
}

impl Session<'_> {
    /// Lends the planner, with a context in which the game is asked each question only once.
    pub fn search<T>(&mut self, search: impl FnOnce(&mut Planner, &mut dyn Context) -> T) -> T {
        let mut planner = self.s.planner.take().unwrap_or_default();
        let result = search(&mut planner, self);
        self.s.planner = Some(planner);
        self.s.hooks.host_answers.clear();
        result
    }

    /// As [`Session::search`], for a script, which may be inside a search already.
    pub(in crate::agent) fn think<T>(
        &mut self,
        search: impl FnOnce(&mut Planner, &mut dyn Context) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let result = self.think_on(search);
        if self.s.planner.is_some() {
            self.s.hooks.host_answers.clear();
        }
        result
    }

    /// As [`Session::think`], but the game's answers are kept, for a search that may pause.
    pub(in crate::agent) fn think_on<T>(
        &mut self,
        search: impl FnOnce(&mut Planner, &mut dyn Context) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(mut planner) = self.s.planner.take() else {
            let message = "a search for a plan cannot start another search".to_owned();
            let help = "keep plan/5 and goalseek/3 out of actions, recipes and goals to achieve; \
                        call them in a step and assert what they find";
            return Err(Fault::script("nested-search", message, help.into()));
        };
        let result = search(&mut planner, self);
        self.s.planner = Some(planner);
        result
    }

    /// Drops what the planner has learned of a program that has changed.
    pub(in crate::agent) fn renew_planner(&mut self) {
        if let Some(planner) = &mut self.s.planner {
            planner.forget();
        }
        self.s.inspector = Default::default();
    }

    /// Gives the characters their first look, and carries out what directives asked of them before there were any.
    pub(in crate::agent) fn catch_up(&mut self, m: &mut Machine) -> Result<(), Fault> {
        let early = std::mem::take(&mut self.s.hooks.early);
        self.first_looks(m);

        m.allow(m.limits.directive_work, crate::limits::Limit::DirectiveWork);
        early.iter().try_for_each(|(hook, goal)| self.hook(m, *hook, goal).map(drop))
    }

    /// Wakes whoever waits on what `npc` intends.
    #[inline]
    pub(in crate::agent) fn announce_intention(&mut self, m: &mut Machine, npc: &Term) {
        if self.s.hooks.are_intentions_read {
            Signal::Intention(npc).raise(m);
            Signal::AnyIntention.raise(m);
        }
    }

    fn claimed(&mut self, m: &mut Machine, resource: &Term) -> Result<Vec<Term>, Fault> {
        let holds: Vec<_> = if resource.is_ground() {
            self.s.claims.hold(m, resource).map(|hold| (resource, hold)).into_iter().collect()
        } else {
            let all = self.s.claims.all(m);
            m.charge(all.len() as u64)?;
            all.filter(|(held, _)| resource.name().is_none_or(|name| held.name() == Some(name)))
                .collect()
        };
        let (hooks, mut answers) = (&mut self.s.hooks, Vec::new());
        for (held, hold) in holds {
            let is_own = m.viewer().is_some_and(|viewer| hold.is_by_action_of(viewer));
            hooks.own_claims_met += u64::from(is_own);
            if !(is_own && hooks.overlooks_own_claims) {
                answers.push(Term::compound("claimed", [held.clone(), hold.holder.clone()]));
            }
        }
        Ok(answers)
    }

    fn plan(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        goals: &Term,
        protected: &Term,
    ) -> Result<Vec<Term>, Fault> {
        let (target, program) = (Target::Goals(goals.clone()), self.program);
        let request = Request::new(npc.clone(), target, protected.clone(), self.s.hooks.span);
        let plan = self.think(|planner, cx| planner.plan(m, cx, program, &request))?;
        let Some(plan) = plan else { return Ok(Vec::new()) };
        let actions = Term::list(plan.steps.into_iter().map(|step| step.action));
        let args = [npc.clone(), goals.clone(), protected.clone(), actions, number(plan.cost)];
        Ok(vec![Term::compound("plan", args)])
    }

    fn intends(&mut self, m: &mut Machine, npc: &Term) -> Result<Vec<Term>, Fault> {
        self.s.hooks.are_intentions_read |= m.is_recording() && !m.is_inspecting();
        if npc.is_ground() { Signal::Intention(npc) } else { Signal::AnyIntention }.note(m);
        let roster = &self.s.roster;
        let seats: Vec<_> = match npc.is_ground() {
            true => roster.find(npc).and_then(|id| roster.seat(id)).into_iter().collect(),
            false => roster.seats().map(|(_, seat)| seat).collect(),
        };
        let mut answers = Vec::new();
        for seat in seats {
            let actions = match &seat.mind {
                Some(mind) => mind.foremost().map(Intention::of).unwrap_or_default().actions(),
                None => self.s.hooks.intention.actions(),
            };
            m.charge(1 + actions.len() as u64)?;
            answers.push(Term::compound("intends", [seat.name().clone(), Term::list(actions)]));
        }
        Ok(answers)
    }
}

/// `value` as an integer if it is whole.
pub(in crate::agent) fn number(value: f64) -> Term {
    let is_whole = value.fract() == 0.0 && value.abs() < 9e15;
    if is_whole { Term::Int(value as i64) } else { Term::Float(value) }
}
