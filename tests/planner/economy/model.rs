//! A model of quantities, with a brute-force search that shares nothing with the planner.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Display, Write};

use crate::domain::listed;

pub const AMOUNTS: usize = 3;
pub const FLAGS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    pub amounts: [i64; AMOUNTS],
    pub flags: [bool; FLAGS],
}

#[derive(Clone)]
pub enum Sum {
    Number(i64),
    Amount(usize),
    Binary(&'static str, Box<[Sum; 2]>),
}

pub enum Test {
    Flag(usize),
    Compare(&'static str, Sum, Sum),
    /// The value is read as a goal, with this number for its last argument.
    Is(usize, i64),
    All(Vec<Test>),
    Or(Box<[Test; 2]>),
    Not(Box<Test>),
}

pub enum Effect {
    Flag(usize, bool),
    Change(usize, &'static str, Sum),
    If(Test, Vec<Effect>),
}

/// `low` and `high` are each a word and a bound.
pub struct Quantity {
    pub starts: i64,
    pub low: (&'static str, i64),
    pub high: (&'static str, Sum),
}

pub struct Action {
    pub needs: Test,
    pub effects: Vec<Effect>,
    pub cost: Sum,
}

pub struct Economy {
    pub quantities: Vec<Quantity>,
    pub actions: Vec<Action>,
    pub hidden_flag: Option<usize>,
    pub hidden_amount: Option<usize>,
    /// The amounts are written as counters. Each action then changes each at most once, by a number.
    pub is_counters: bool,
}

pub struct Wish {
    pub start: State,
    pub goal: Test,
    pub protected: Vec<Test>,
}

impl Sum {
    fn value(&self, state: &State) -> i64 {
        match self {
            Sum::Number(number) => *number,
            Sum::Amount(index) => state.amounts[*index],
            Sum::Binary(op, sides) => match (*op, sides[0].value(state), sides[1].value(state)) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("min", a, b) => a.min(b),
                (_, a, b) => a.max(b),
            },
        }
    }
}

impl Test {
    fn holds(&self, state: &State) -> bool {
        match self {
            Test::Flag(index) => state.flags[*index],
            Test::Compare(op, a, b) => match (*op, a.value(state), b.value(state)) {
                (">=", a, b) => a >= b,
                ("=<", a, b) => a <= b,
                (">", a, b) => a > b,
                ("<", a, b) => a < b,
                ("=:=", a, b) => a == b,
                (_, a, b) => a != b,
            },
            Test::Is(index, number) => state.amounts[*index] == *number,
            Test::All(all) => all.iter().all(|own| own.holds(state)),
            Test::Or(both) => both.iter().any(|own| own.holds(state)),
            Test::Not(inner) => !inner.holds(state),
        }
    }
}

fn active<'a>(effects: &'a [Effect], state: &State) -> Vec<&'a Effect> {
    let each = effects.iter().flat_map(|effect| match effect {
        Effect::If(test, inner) if test.holds(state) => active(inner, state),
        Effect::If(..) => Vec::new(),
        other => vec![other],
    });
    each.collect()
}

impl Economy {
    /// The start as the actor sees it.
    fn seen(&self, mut state: State) -> State {
        self.hidden_flag.inspect(|index| state.flags[*index] = false);
        self.hidden_amount.inspect(|index| state.amounts[*index] = self.quantities[*index].starts);
        state
    }

    /// The state after an action and its cost, if it is possible and keeps what is protected.
    fn after(&self, wish: &Wish, action: &Action, old: &State) -> Option<(State, i64)> {
        if !action.needs.holds(old) {
            return None;
        }
        let (mut new, effects) = (*old, active(&action.effects, old));
        for holds in [false, true] {
            for effect in &effects {
                match effect {
                    Effect::Flag(index, own) if *own == holds => new.flags[*index] = holds,
                    Effect::Change(index, ":=", sum) if !holds => {
                        new.amounts[*index] = sum.value(old)
                    }
                    Effect::Change(index, "+=", sum) if holds => {
                        new.amounts[*index] += sum.value(old)
                    }
                    Effect::Change(index, "-=", sum) if holds => {
                        new.amounts[*index] -= sum.value(old)
                    }
                    _ => {}
                }
            }
        }
        for ((value, was), quantity) in
            new.amounts.iter_mut().zip(old.amounts).zip(&self.quantities)
        {
            let (low, high) = (quantity.low.1.min(was), quantity.high.1.value(old).max(was));
            if (*value < low && quantity.low.0 == "min")
                || (*value > high && quantity.high.0 == "max")
            {
                return None;
            }
            *value = (*value).clamp(low, high);
        }
        let breaks = wish.protected.iter().any(|own| own.holds(old) && !own.holds(&new));
        (!breaks).then(|| (new, action.cost.value(old)))
    }

    pub fn cheapest(&self, wish: &Wish) -> Option<i64> {
        let (mut open, mut closed) = (BTreeSet::from([(0, self.seen(wish.start))]), HashSet::new());
        while let Some((cost, state)) = open.pop_first() {
            if wish.goal.holds(&state) {
                return Some(cost);
            } else if closed.insert(state) {
                let moves =
                    self.actions.iter().filter_map(|action| self.after(wish, action, &state));
                open.extend(moves.map(|(next, price)| (cost + price, next)));
            }
        }
        None
    }

    /// What the plan costs, if it is allowed and reaches the goal.
    pub fn replay(&self, wish: &Wish, plan: &[usize]) -> Option<i64> {
        let (end, cost) =
            plan.iter().try_fold((self.seen(wish.start), 0), |(state, cost), index| {
                self.after(wish, &self.actions[*index], &state)
                    .map(|(next, price)| (next, cost + price))
            })?;
        wish.goal.holds(&end).then_some(cost)
    }

    pub fn script(&self) -> String {
        let mut script = String::from(":- dynamic flag/2.\n");
        for (index, Quantity { starts, low, high }) in self.quantities.iter().enumerate() {
            let bounds = format!("{} {} {} {}", low.0, low.1, high.0, high.1);
            match self.is_counters {
                true => writeln!(script, ":- dynamic q{index}/2."),
                false => writeln!(script, "quantity q{index}(W) starts {starts} {bounds}."),
            }
            .unwrap();
        }
        self.hidden_flag.inspect(|index| writeln!(script, "hide flag(_, {index}).").unwrap());
        self.hidden_amount.inspect(|index| writeln!(script, "hide q{index}(_, _).").unwrap());
        for (index, Action { needs, effects, cost }) in self.actions.iter().enumerate() {
            let (mut needs, mut causes) = (self.condition(needs), Vec::new());
            for effect in effects {
                match effect {
                    Effect::Change(own, how, by) if self.is_counters => {
                        let Quantity { low, high, .. } = &self.quantities[*own];
                        write!(needs, ", M{own} is N{own} {} {by}", &how[..1]).unwrap();
                        write!(needs, ", M{own} >= {}, M{own} =< {}", low.1, high.1).unwrap();
                        causes.push(format!("not(q{own}(W, N{own})), q{own}(W, M{own})"));
                    }
                    other => causes.push(other.to_string()),
                }
            }
            let (causes, cost) = (listed(&causes), self.sums(cost.to_string()));
            writeln!(script, "action a{index}(W) needs {needs} causes {causes} costs {cost}.")
                .unwrap();
        }
        script
    }

    /// The text of a condition about `W`.
    pub fn condition(&self, test: &Test) -> String {
        let reads =
            (0..AMOUNTS).filter(|_| self.is_counters).map(|own| format!("q{own}(W, N{own}), "));
        format!("({}{})", reads.collect::<String>(), self.sums(test.to_string()))
    }

    fn sums(&self, text: String) -> String {
        let counters = (0..AMOUNTS).filter(|_| self.is_counters);
        counters.fold(text, |text, own| text.replace(&format!("q{own}(W)"), &format!("N{own}")))
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Sum::Number(number) => write!(f, "({number})"),
            Sum::Amount(index) => write!(f, "q{index}(W)"),
            Sum::Binary(op, sides) => write!(f, "{op}({}, {})", sides[0], sides[1]),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Test::Flag(index) => write!(f, "flag(W, {index})"),
            Test::Compare(op, a, b) => write!(f, "{a} {op} {b}"),
            Test::Is(index, number) => write!(f, "q{index}(W, {number})"),
            Test::All(all) if all.is_empty() => f.write_str("true"),
            Test::All(all) => write!(f, "({})", listed(all)),
            Test::Or(both) => write!(f, "({} ; {})", both[0], both[1]),
            Test::Not(inner) => write!(f, "not({inner})"),
        }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Effect::Flag(index, true) => write!(f, "flag(W, {index})"),
            Effect::Flag(index, false) => write!(f, "not(flag(W, {index}))"),
            Effect::Change(index, how, sum) => write!(f, "q{index}(W) {how} {sum}"),
            Effect::If(test, inner) => write!(f, "if({test}, [{}])", listed(inner)),
        }
    }
}
