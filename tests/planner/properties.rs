//! On random domains, every way of searching gives a valid plan at the brute-force cost.

use npc::{Plan, Term, World};

use crate::domain::*;
use crate::generate::Generator;
use crate::{common, load};

const PROBLEMS_IN_A_DOMAIN: usize = 4;

/// Runs `check` on problems that share a world, so that what the planner keeps is put to the test.
/// The environment variable `NPC_SEEDS` asks for that many more domains.
fn for_each_problem(seeds: std::ops::Range<u64>, optimise: bool, mut check: impl FnMut(&mut Case)) {
    let more: u64 = std::env::var("NPC_SEEDS").map_or(0, |count| count.parse().unwrap());
    for seed in seeds.start..seeds.end + more {
        let mut generator = Generator::new(seed);
        let domain = generator.domain();
        let script = domain.script(&generator.shuffled(domain.actions.len()));
        let mut world = load(&script, optimise);
        for _ in 0..PROBLEMS_IN_A_DOMAIN {
            let mut problem = generator.problem(&domain);
            // The same question again, from another state.
            for start in [problem.start, generator.problem(&domain).start] {
                problem.start = start;
                set_facts(&mut world, start);
                check(&mut Case {
                    seed,
                    domain: &domain,
                    script: &script,
                    problem: &problem,
                    world: &mut world,
                });
            }
        }
    }
}

fn set_facts(world: &mut World, state: State) {
    for (predicate, (name, _)) in PREDICATES.iter().enumerate() {
        let fact = |args: Vec<usize>| {
            Term::compound(*name, args.into_iter().map(|thing| THINGS[thing].into()))
        };
        let wanted: Vec<_> = ground(predicate)
            .filter(|(bit, _)| state & bit != 0)
            .map(|(_, args)| fact(args))
            .collect();
        let all: Vec<_> = ground(predicate).map(|(_, args)| fact(args)).collect();
        if all.iter().any(|fact| world.holds(fact).unwrap() != wanted.contains(fact)) {
            world.change(&all, &wanted).unwrap();
        }
    }
}

struct Case<'a> {
    seed: u64,
    domain: &'a Domain,
    script: &'a str,
    problem: &'a Problem,
    world: &'a mut World,
}

impl Case<'_> {
    fn actor(&self) -> &'static str {
        THINGS[self.problem.actor]
    }

    fn protected(&self) -> String {
        format!("[{}]", listed(&self.problem.protected))
    }

    /// The plan for a goal, made in slices of `budget`, with at most `states` states.
    fn search(&mut self, budget: Option<u64>, states: u64) -> Option<Option<Plan>> {
        let Target::Goal(goal) = &self.problem.target else { return None };
        let texts = [self.actor().to_owned(), goal.to_string(), self.protected()];
        let [actor, goal, protected] = texts.map(|text| self.world.parse(&text).unwrap());
        let mut search = self.world.plan(&actor, &goal).protect(&protected).max_states(states);
        while budget.is_some_and(|budget| !search.advance(budget).unwrap()) {}
        Some(search.find().unwrap())
    }

    #[track_caller]
    fn expect_cheapest(&mut self, actions: Option<Vec<String>>, cost: Option<f64>) {
        let cheapest = self.domain.cheapest(self.problem);
        let replayed = actions.as_ref().map(|actions| self.domain.replay(self.problem, actions));
        if replayed != cheapest.map(Some) || cost.is_some_and(|cost| Some(cost) != cheapest) {
            let target = match &self.problem.target {
                Target::Goal(goal) => goal.to_string(),
                Target::Action(index) => self.domain.any_call(*index, self.actor()),
            };
            let facts = self.world.facts().unwrap();
            panic!(
                "seed {}:\n{}{facts:?}\n{} wants {target} and protects {}\n\
                 the cheapest plan costs {cheapest:?}, but {actions:?} costs {cost:?}, or {replayed:?} when replayed",
                self.seed,
                self.script,
                self.actor(),
                self.protected(),
            );
        }
    }

    #[track_caller]
    fn expect_plan(&mut self, plan: Option<Plan>) {
        let actions = plan.as_ref().map(|plan| plan.actions.iter().map(Term::to_string).collect());
        self.expect_cheapest(actions, plan.map(|plan| plan.cost));
    }

    /// Has an NPC plan and act, with this budget for each tick.
    fn expect_performance(&mut self, budget: Option<u64>) {
        let step = match &self.problem.target {
            Target::Goal(goal) => format!("achieve({goal}, {})", self.protected()),
            Target::Action(index) => {
                format!("try({}, {})", self.domain.any_call(*index, self.actor()), self.protected())
            }
        };
        let steps = self.world.parse(&format!("[{step}, print(done)]")).unwrap();
        let actor = Term::atom(self.actor());
        self.world.spawn(&actor, &steps).unwrap();
        let mut events = self.world.tick(&mut (), budget);
        while !self.world.queues(&actor).is_empty() {
            events.extend(self.world.tick(&mut (), budget));
        }
        self.world.despawn(&actor);
        let done = common::actions(&events)
            .into_iter()
            .map(|line| line.split_once(' ').unwrap().1.to_owned());
        let is_done = common::transcript(&events) == "done";
        set_facts(self.world, self.problem.start);
        self.expect_cheapest(is_done.then(|| done.collect()), None);
    }

    fn check(&mut self, budget: Option<u64>) {
        match self.search(budget, 200_000) {
            Some(plan) => self.expect_plan(plan),
            None => self.expect_performance(budget),
        }
    }
}

#[test]
fn plans_are_valid_and_cheapest() {
    for_each_problem(0..200, true, |case| case.check(None));
}

#[test]
fn plans_cost_the_same_with_the_optimisations_off() {
    for_each_problem(0..60, false, |case| case.check(None));
}

#[test]
fn plans_are_valid_and_cheapest_with_a_tiny_budget() {
    for_each_problem(1_000..1_060, true, |case| case.check(Some(1)));
    for_each_problem(1_000..1_015, false, |case| case.check(Some(1)));
}

#[test]
fn npcs_carry_out_their_plans_as_made() {
    for_each_problem(2_000..2_060, true, |case| case.expect_performance(None));
}

/// When the blind search runs out of states the informed one goes on alone, so it makes these
/// plans.
#[test]
fn estimates_are_never_too_high() {
    let mut plans = 0;
    for_each_problem(3_000..3_120, true, |case| {
        let limits = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
        if let Some(plan) =
            limits.into_iter().find_map(|states| case.search(None, states).flatten())
        {
            plans += usize::from(plan.actions.len() > 1);
            case.expect_plan(Some(plan));
        }
    });
    assert!(plans > 30, "only {plans} plans were put to the test");
}

#[test]
fn the_plan_chosen_does_not_depend_on_earlier_searches() {
    for_each_problem(4_000..4_040, true, |case| {
        let mut fresh = load(case.script, true);
        set_facts(&mut fresh, case.problem.start);
        let mut other = Case { world: &mut fresh, ..*case };
        let actions =
            |case: &mut Case| case.search(None, 200_000).flatten().map(|plan| plan.actions);
        assert_eq!(actions(&mut other), actions(case), "seed {}", case.seed);
    });
}

/// When the other two searches run out of states the quick one goes on alone.
#[test]
fn quick_plans_replay_and_have_no_action_to_spare() {
    let mut plans = 0;
    for_each_problem(5_000..5_120, true, |case| {
        let mut world = load(&format!(":- planning(quick).\n{}", case.script), true);
        set_facts(&mut world, case.problem.start);
        let (mut quick, limits) =
            (Case { world: &mut world, ..*case }, [1, 2, 3, 4, 6, 8, 12, 16, 200_000]);
        let Some(plan) = limits.into_iter().find_map(|states| quick.search(None, states).flatten())
        else {
            return;
        };
        let actions: Vec<_> = plan.actions.iter().map(Term::to_string).collect();
        let replay = |actions: &[String]| case.domain.replay(case.problem, actions);
        assert_eq!(replay(&actions), Some(plan.cost), "seed {}", case.seed);
        for index in 0..actions.len() {
            let fewer = [&actions[..index], &actions[index + 1..]].concat();
            assert_eq!(
                replay(&fewer),
                None,
                "seed {}: {actions:?} can spare action {index}",
                case.seed
            );
        }
        plans += usize::from(actions.len() > 1);
    });
    assert!(plans > 30, "only {plans} plans were put to the test");
}
