//! Plans that the host asks for.

use super::World;
use crate::agent::Game;
use crate::diagnostic::{Diagnostic, Span};
use crate::planner::{Explanation, Planner, Progress, Request, Target};
use crate::program::Program;
use crate::solver::{Context, Machine};
use crate::term::{Atom, Term};

/// A way to some goals: the cheapest, unless planning is [quick](crate::Builder::quick).
///
/// ```
/// let script = "action walk(_) causes home costs 9.  action ride(_) causes home costs 2.";
/// let mut world = npc::World::from_source("road.npc", script)?;
/// let plan = world.plan(&"ann".into(), &"home".into()).find()?.unwrap();
/// assert_eq!((plan.actions[0].name(), plan.cost), (Some("ride"), 2.0));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The actions, in order. There are none if the goals already hold.
    pub actions: Vec<Term>,
    /// The sum of their costs.
    pub cost: f64,
    /// No other plan costs less. Only a quick search leaves that unproven.
    pub is_cheapest: bool,
}

/// A search for the plan that `achieve` would make. Nothing is performed.
///
/// ```
/// let script = ":- dynamic(match/0).
///     action light(_) needs match causes fire.
///     action cook(_) needs fire causes soup.";
/// let mut world = npc::World::from_source("camp.npc", script)?;
/// let (cook, soup) = ("ann".into(), "soup".into());
///
/// let mut search = world.plan(&cook, &soup);
/// assert_eq!(search.find()?, None);
/// assert!(search.explain().unwrap().to_string().contains("match"));
/// drop(search);
///
/// world.add(&"match".into())?;
/// let plan = world.plan(&cook, &soup).find()?.unwrap();
/// assert_eq!(format!("{:?} costs {}", plan.actions, plan.cost), "[light(ann), cook(ann)] costs 2");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[must_use = "a search does nothing until `find` or `advance` is called"]
pub struct Search<'a> {
    world: &'a mut World,
    game: Option<&'a mut dyn Game>,
    request: Request,
    max_states: u64,
    progress: Option<Progress>,
}

impl World {
    /// Prepares a search for the cheapest actions of `npc` after which `goals` hold. `npc` need not
    /// be a declared NPC; its vetoes and what is hidden from it apply all the same.
    pub fn plan(&mut self, npc: &Term, goals: &Term) -> Search<'_> {
        let (target, protected) = (Target::Goals(goals.clone()), Term::Atom(Atom::nil()));
        let request = Request::new(npc.clone(), target, protected, Span::NOWHERE);
        let max_states = self.machine.limits.search_states;
        Search { world: self, game: None, request, max_states, progress: None }
    }
}

impl<'a> Search<'a> {
    /// Sets the list of conditions that no action of the plan may make false.
    pub fn protect(mut self, conditions: &Term) -> Self {
        self.request.protected = conditions.clone();
        self
    }

    /// Replaces [`Limits::search_states`](crate::Limits::search_states) for this search.
    pub fn max_states(mut self, states: u64) -> Self {
        self.max_states = states;
        self
    }

    /// Lets `game` answer the host predicates. Without this, it is an error to reach one that a game
    /// has been answering; for the others the script's own clauses stand in.
    pub fn game(mut self, game: &'a mut dyn Game) -> Self {
        self.game = Some(game);
        self
    }

    /// Searches to the end. `None` means that there is no plan within the limit of states.
    pub fn find(&mut self) -> Result<Option<Plan>, Diagnostic> {
        self.run(None)?;
        let Some(Progress::Found(plan)) = &self.progress else { return Ok(None) };
        let actions = plan.steps.iter().map(|step| step.action.clone()).collect();
        Ok(Some(Plan { actions, cost: plan.cost, is_cheapest: plan.is_cheapest }))
    }

    /// Searches for about `work` inferences, so that the caller can show progress or give up.
    /// True once the search has ended, when [`Search::find`] has its result at once.
    pub fn advance(&mut self, work: u64) -> Result<bool, Diagnostic> {
        self.run(Some(work))?;
        Ok(!matches!(self.progress, Some(Progress::Paused(_))))
    }

    /// How many states it has reached, while it is under way.
    pub fn states(&self) -> u64 {
        match &self.progress {
            Some(Progress::Paused(search)) => search.states(),
            _ => 0,
        }
    }

    /// What stood in the way, if the search has ended with no plan.
    pub fn explain(&mut self) -> Option<Explanation> {
        let Some(Progress::Failed(failure)) = self.progress else { return None };
        Some(self.with_planner(|planner, machine, context, program, request| {
            planner.explain(machine, context, program, request, failure)
        }))
    }

    fn run(&mut self, budget: Option<u64>) -> Result<(), Diagnostic> {
        let progress = self.progress.take();
        let result =
            self.with_planner(|planner, machine, context, program, request| match progress {
                None => planner.start(machine, context, program, request, budget),
                Some(Progress::Paused(search)) => {
                    planner.resume(machine, context, program, search, budget)
                }
                Some(ended) => Ok(ended),
            });
        self.progress = Some(result.map_err(|fault| self.world.diagnose(&fault, None))?);
        Ok(())
    }

    fn with_planner<T>(
        &mut self,
        work: impl FnOnce(&mut Planner, &mut Machine, &mut dyn Context, &Program, &Request) -> T,
    ) -> T {
        let World { machine, program, scheduler, .. } = &mut *self.world;
        let usual = std::mem::replace(&mut machine.limits.search_states, self.max_states);
        let inspection = scheduler.begin_inspection(machine, program, self.game.as_deref());
        let result = scheduler
            .inspecting(program, self.game.as_deref_mut())
            .search(|planner, context| work(planner, machine, context, program, &self.request));
        scheduler.end_inspection(machine, inspection);
        machine.limits.search_states = usual;
        result
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        if let Some(Progress::Paused(search)) = self.progress.take() {
            self.with_planner(|planner, machine, _, _, _| planner.abandon(machine, search));
        }
    }
}
