//! On random economies, every way of searching agrees with a brute-force search.

mod generate;
mod model;

use npc::{Plan, World};

use crate::common;
use generate::Generator;
use model::{Economy, Wish};

/// Limits on states. When one search passes its limit the next goes on alone, so these have the
/// informed search and the quick one make plans that would be left to the blind one.
const LIMITS: [u64; 8] = [2, 4, 7, 12, 20, 40, 100, 200_000];

struct Case<'a> {
    seed: u64,
    economy: &'a Economy,
    wish: Wish,
    /// What the brute-force search found.
    cheapest: Option<i64>,
    actor: &'static str,
    world: &'a mut World,
}

/// Runs `check` on wishes that share a world. `NPC_SEEDS` asks for that many more economies.
fn for_each_wish(
    seeds: std::ops::Range<u64>,
    (optimise, quick): (bool, bool),
    mut check: impl FnMut(&mut Case),
) {
    let more: u64 = std::env::var("NPC_SEEDS").map_or(0, |count| count.parse().unwrap());
    for seed in seeds.start..seeds.end + more {
        let mut generator = Generator::new(seed);
        let economy = generator.economy();
        let mut world = world_of(&economy, optimise, quick);
        for actor in ["ann", "bob", "ann", "cy"] {
            let wish = generator.wish();
            let cheapest = economy.cheapest(&wish);
            let mut case =
                Case { seed, economy: &economy, wish, cheapest, actor, world: &mut world };
            case.set_facts();
            check(&mut case);
        }
    }
}

fn world_of(economy: &Economy, optimise: bool, quick: bool) -> World {
    let script = economy.script();
    let builder = World::builder().source("test.npc", &*script).optimise(optimise).quick(quick);
    builder.build().unwrap_or_else(|errors| panic!("{}\n{script}", common::render(&errors)))
}

fn indices(plan: &Plan) -> Vec<usize> {
    plan.actions.iter().map(|action| action.name().unwrap()[1..].parse().unwrap()).collect()
}

impl Case<'_> {
    fn set_facts(&mut self) {
        let (start, who) = (self.wish.start, self.actor);
        let amounts = start.amounts.iter().enumerate().map(|(index, value)| {
            (format!("q{index}({who}, _)"), Some(format!("q{index}({who}, {value})")))
        });
        let flags = start.flags.iter().enumerate().map(|(index, holds)| {
            let fact = format!("flag({who}, {index})");
            (fact.clone(), holds.then_some(fact))
        });
        for (old, new) in amounts.chain(flags) {
            self.world
                .change(&[common::term(&old)], new.as_deref().map(common::term).as_slice())
                .unwrap();
        }
    }

    fn texts(&self) -> [String; 2] {
        let text = |test| self.economy.condition(test).replace('W', self.actor);
        let protected: Vec<_> = self.wish.protected.iter().map(text).collect();
        [text(&self.wish.goal), format!("[{}]", protected.join(", "))]
    }

    /// The plan, made in slices of `budget`. If there is none, and that is not for the limit on
    /// states, the brute-force search must agree.
    fn search(&mut self, budget: Option<u64>, states: u64) -> Option<Plan> {
        let is_possible = self.cheapest.is_some();
        let ([goal, protected], about) =
            (self.texts().map(|text| common::term(&text)), self.about());
        let mut search =
            self.world.plan(&self.actor.into(), &goal).protect(&protected).max_states(states);
        while budget.is_some_and(|budget| !search.advance(budget).unwrap()) {}
        let plan = search.find().unwrap_or_else(|error| panic!("{error}\n{about}"));
        if plan.is_none() && is_possible {
            assert!(search.explain().unwrap().to_string().contains("gave up"), "{about}");
        }
        plan
    }

    /// The first answer under a growing limit on states.
    fn cramped_search(&mut self, budget: Option<u64>) -> Option<Plan> {
        let limits = if self.cheapest.is_some() { &LIMITS[..] } else { &LIMITS[3..4] };
        limits.iter().find_map(|states| self.search(budget, *states))
    }

    fn about(&self) -> String {
        format!(
            "seed {}:\n{}from {:?} to {:?}",
            self.seed,
            self.economy.script(),
            self.wish.start,
            self.texts()
        )
    }

    #[track_caller]
    fn expect(&self, plan: Option<&Plan>, is_quick: bool) {
        let (cheapest, about) = (self.cheapest, format!("{plan:?}, {}", self.about()));
        assert_eq!(plan.is_some(), cheapest.is_some(), "{about}");
        let Some(plan) = plan else { return };
        let (actions, cost) = (indices(plan), plan.cost as i64);
        assert_eq!(self.economy.replay(&self.wish, &actions), Some(cost), "{about}");
        assert!(
            if plan.is_cheapest { Some(cost) == cheapest } else { is_quick },
            "{cheapest:?}, {about}"
        );
        for index in (0..actions.len()).filter(|_| is_quick) {
            let fewer = self
                .economy
                .replay(&self.wish, &[&actions[..index], &actions[index + 1..]].concat());
            assert!(fewer.is_none_or(|fewer| fewer > cost), "action {index} is spare in {about}");
        }
    }
}

#[test]
fn plans_are_valid_and_cheapest() {
    for (seeds, optimise) in [(0..60, true), (0..8, false)] {
        for_each_wish(seeds, (optimise, false), |case| {
            let plan = case.search(None, 200_000);
            case.expect(plan.as_ref(), false);
        });
    }
}

#[test]
fn bounds_are_never_too_high_and_refute_only_what_is_impossible() {
    let mut long_plans = 0;
    for_each_wish(1_000..1_100, (true, false), |case| {
        let plan = case.cramped_search(None);
        long_plans += usize::from(plan.as_ref().is_some_and(|plan| plan.actions.len() > 2));
        case.expect(plan.as_ref(), false);
    });
    assert!(long_plans > 30, "only {long_plans} plans were put to the test");
}

#[test]
fn quick_plans_replay_and_have_no_action_to_spare() {
    let mut unproven = 0;
    for_each_wish(2_000..2_150, (true, true), |case| {
        let plan = case.cramped_search(None);
        unproven += usize::from(plan.as_ref().is_some_and(|plan| !plan.is_cheapest));
        case.expect(plan.as_ref(), true);
    });
    assert!(unproven > 3, "only {unproven} plans were made by the quick search");
}

#[test]
fn neither_pauses_nor_earlier_searches_change_a_plan() {
    for_each_wish(3_000..3_030, (true, true), |case| {
        let (paused, mut fresh) =
            (case.cramped_search(Some(7)), world_of(case.economy, true, true));
        std::mem::swap(case.world, &mut fresh);
        case.set_facts();
        assert_eq!(case.cramped_search(None), paused, "{}", case.about());
        *case.world = fresh;
    });
}
