//! Seeded random domains and problems.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::domain::*;

pub struct Generator {
    random: Xoshiro256PlusPlus,
    /// Only facts and their negations.
    is_plain: bool,
    /// The actor appears only as the owner in `has`, so that actors can share their grounding.
    is_symmetric: bool,
    /// What stands for the actor.
    actor: Arg,
    rules: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (is_plain, is_symmetric) = (random.random_bool(0.3), random.random_bool(0.4));
        Generator { random, is_plain, is_symmetric, actor: Arg::Variable(0), rules: 0 }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    pub fn shuffled(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..count).collect();
        order.shuffle(&mut self.random);
        order
    }

    pub fn domain(&mut self) -> Domain {
        let mut rules = Vec::new();
        for _ in 0..2 {
            rules.push((0..1 + self.below(2)).map(|_| self.conjunction(&mut vec![0], 1)).collect());
            self.rules += 1;
        }
        let actions: Vec<_> = (0..6 + self.below(6)).map(|_| self.action()).collect();
        let vetoes = (0..self.below(5).saturating_sub(2)).map(|_| match self.below(3) {
            0 => Veto::Action(self.below(actions.len())),
            other => Veto::Change(self.fact(&[0], true, 6), other == 1),
        });
        Domain { vetoes: vetoes.collect(), rules, actions }
    }

    pub fn problem(&mut self, domain: &Domain) -> Problem {
        let actor = self.below(2);
        self.actor = Arg::Thing(actor);
        let facts = (0..PREDICATES.len()).flat_map(ground).map(|(bit, _)| bit);
        let start = facts.filter(|_| self.random.random_bool(0.35)).sum();
        let target = match self.below(4) {
            0 => Target::Action(self.below(domain.actions.len())),
            _ => {
                let mut bound = Vec::new();
                Target::Goal(Condition::All(
                    (0..3).map(|_| self.condition(&mut bound, 1)).collect(),
                ))
            }
        };
        let protected =
            (0..self.below(4).saturating_sub(1)).map(|_| self.condition(&mut Vec::new(), 1));
        Problem { start, actor, target, protected: protected.collect() }
    }

    fn action(&mut self) -> Action {
        let mut bound = vec![0];
        let needs = self.conjunction(&mut bound, 2);
        let effects = (0..1 + self.below(3)).map(|_| self.effect(&bound, true)).collect();
        let cost = *[0, 1, 2, 2, 2, 3, 4, 7].choose(&mut self.random).unwrap();
        Action { arguments: bound.split_off(1), needs, effects, cost }
    }

    fn effect(&mut self, bound: &[usize], may_nest: bool) -> Effect {
        match self.below(8) {
            0 if may_nest && !self.is_plain => {
                let mut bound = bound.to_vec();
                let test = self.condition(&mut bound, 1);
                Effect::Each(
                    test,
                    (0..1 + self.below(2)).map(|_| self.effect(&bound, false)).collect(),
                )
            }
            0..4 => Effect::Remove(self.fact(bound, true, 6)),
            _ => Effect::Add(self.fact(bound, false, 6)),
        }
    }

    fn conjunction(&mut self, bound: &mut Vec<usize>, depth: usize) -> Condition {
        Condition::All((0..self.below(3)).map(|_| self.condition(bound, depth)).collect())
    }

    /// Adds to `bound` the variables that every solution binds.
    fn condition(&mut self, bound: &mut Vec<usize>, depth: usize) -> Condition {
        let choice = if depth == 0 || self.is_plain { self.below(7) } else { self.below(14) };
        // A branch that bound a variable would leave later goals to find it bound or not.
        let closed = |own: &mut Self| match own.condition(&mut bound.clone(), depth - 1) {
            Condition::Fact(_) => Condition::Fact(own.fact(bound, false, 7)),
            other => other,
        };
        match choice {
            0..5 => {
                let fact = self.fact(bound, true, 7);
                for arg in &fact.1 {
                    if let Arg::Variable(variable) = arg
                        && !bound.contains(variable)
                    {
                        bound.push(*variable);
                    }
                }
                Condition::Fact(fact)
            }
            5 | 6 => Condition::Not(Box::new(Condition::Fact(self.fact(bound, true, 7)))),
            7 => Condition::Or(Box::new([closed(self), closed(self)])),
            8 => Condition::IfElse(Box::new([closed(self), closed(self), closed(self)])),
            9 => Condition::Not(Box::new(self.conjunction(&mut bound.clone(), depth - 1))),
            10 if self.rules > 0 => Condition::Rule(self.below(self.rules), self.arg(bound, false)),
            11 => Condition::Count(self.fact(bound, true, 7), 1 + self.below(2)),
            12 if !self.is_symmetric => {
                Condition::Chain(self.arg(bound, false), self.arg(bound, false))
            }
            _ => Condition::Differ(self.arg(bound, false), self.arg(bound, false)),
        }
    }

    /// A fact of one of the first `predicates`.
    fn fact(&mut self, bound: &[usize], may_be_open: bool, predicates: usize) -> Fact {
        let predicate = self.below(predicates);
        let mut args: Vec<_> =
            (0..PREDICATES[predicate].1).map(|_| self.arg(bound, may_be_open)).collect();
        if PREDICATES[predicate].0 == "has" && (self.is_symmetric || self.below(3) > 0) {
            args[0] = self.actor;
        }
        Fact(predicate, args)
    }

    fn arg(&mut self, bound: &[usize], may_be_open: bool) -> Arg {
        let usable = bound.iter().copied().filter(|variable| *variable != 0 || !self.is_symmetric);
        let usable: Vec<_> = usable.collect();
        match (self.below(5), usable.choose(&mut self.random)) {
            (0 | 1, _) if may_be_open => Arg::Variable(1 + self.below(3)),
            (0..4, Some(variable)) => Arg::Variable(*variable),
            _ => Arg::Thing(self.below(THINGS.len())),
        }
    }
}
