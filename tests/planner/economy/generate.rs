//! Seeded random economies.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::model::*;

const HIGHEST: i64 = 9;

pub struct Generator {
    random: Xoshiro256PlusPlus,
    /// Amounts change only by numbers, with no conditions, and every bound forbids.
    is_simple: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Generator { is_simple: random.random_bool(0.5), random }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    /// True one time in `times`, and never in a simple economy.
    fn is_odd(&mut self, times: usize) -> bool {
        !self.is_simple && self.below(times) == 0
    }

    fn one_of<T: Copy>(&mut self, all: &[T]) -> T {
        *all.choose(&mut self.random).unwrap()
    }

    pub fn economy(&mut self) -> Economy {
        let is_counters = self.is_simple && self.below(3) == 0;
        let quantities = (0..AMOUNTS).map(|index| self.quantity(index)).collect();
        let actions = (0..5 + self.below(5)).map(|_| self.action()).collect();
        let hidden_flag = (self.below(5) == 0).then(|| self.below(FLAGS));
        let hidden_amount = (self.below(6) == 0 && !is_counters).then(|| self.below(AMOUNTS));
        Economy { quantities, actions, hidden_flag, hidden_amount, is_counters }
    }

    pub fn wish(&mut self) -> Wish {
        let amounts = std::array::from_fn(|_| self.below(6) as i64);
        let flags = std::array::from_fn(|_| self.below(3) == 0);
        let goal = Test::All((0..1 + self.below(3)).map(|_| self.test(HIGHEST + 1, 1)).collect());
        let protected = (0..self.below(5) / 4).map(|_| self.test(4, 1)).collect();
        Wish { start: State { amounts, flags }, goal, protected }
    }

    fn quantity(&mut self, index: usize) -> Quantity {
        let low = (if self.is_odd(3) { "floor" } else { "min" }, self.one_of(&[0, 0, 0, -2]));
        let high = if index > 0 && self.is_odd(5) { Sum::Amount(0) } else { Sum::Number(HIGHEST) };
        let high = (if self.is_odd(3) { "ceiling" } else { "max" }, high);
        Quantity { starts: self.one_of(&[0, 0, 3]), low, high }
    }

    fn action(&mut self) -> Action {
        let needs = Test::All((0..self.below(3)).map(|_| self.test(6, 1)).collect());
        let (first, mut effects) = (self.below(AMOUNTS), Vec::new());
        for index in 0..1 + self.below(3) {
            let amount = if self.is_odd(4) { first } else { (first + index) % AMOUNTS };
            let effect = self.effect(amount);
            effects.push(if self.is_odd(5) {
                Effect::If(self.test(6, 0), vec![effect])
            } else {
                effect
            });
        }
        let varying = Sum::Binary("max", Box::new([Sum::Amount(first), Sum::Number(1)]));
        let cost = if self.below(12) == 0 {
            varying
        } else {
            Sum::Number(self.one_of(&[0, 1, 1, 1, 2, 3, 5]))
        };
        Action { needs, effects, cost }
    }

    fn effect(&mut self, amount: usize) -> Effect {
        if self.below(4) == 0 {
            return Effect::Flag(self.below(FLAGS), self.below(3) > 0);
        }
        let how = if self.is_odd(6) { ":=" } else { self.one_of(&["+=", "+=", "-="]) };
        let by =
            if self.is_odd(5) { self.sum() } else { Sum::Number(self.one_of(&[1, 1, 1, 2, 3])) };
        Effect::Change(amount, how, by)
    }

    fn sum(&mut self) -> Sum {
        let (first, choice) = (Sum::Amount(self.below(AMOUNTS)), self.below(8));
        let second = match choice {
            0 | 1 => Sum::Amount(self.below(AMOUNTS)),
            2 => Sum::Number(2),
            _ => return first,
        };
        Sum::Binary(self.one_of(&["+", "+", "-", "*", "min"]), Box::new([first, second]))
    }

    fn test(&mut self, numbers: i64, depth: usize) -> Test {
        let number = self.random.random_range(0..numbers);
        match self.below(if depth == 0 { 12 } else { 16 }) {
            0..3 => Test::Flag(self.below(FLAGS)),
            3..11 => {
                let op = self.one_of(&[">=", ">=", ">=", ">", "=<", "<", "=:=", r"=\="]);
                Test::Compare(op, self.sum(), Sum::Number(number))
            }
            11 => Test::Is(self.below(AMOUNTS), number),
            12 => Test::Or(Box::new([self.test(numbers, 0), self.test(numbers, 0)])),
            13 => {
                Test::Not(Box::new(Test::All(vec![self.test(numbers, 0), self.test(numbers, 1)])))
            }
            _ => Test::Not(Box::new(self.test(numbers, 0))),
        }
    }
}
