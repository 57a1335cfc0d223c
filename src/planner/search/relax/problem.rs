//! A relaxed problem: things that can become true, and the rules that make them so.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::linear::Linear;
use crate::planner::ground::{FactId, OperatorId};
use crate::solver::PredId;

/// Something that can become true in the relaxed problem.
pub(in crate::planner::search) type Item = u32;
pub(in crate::planner::search) const GOAL: Item = 0;

#[derive(Default)]
pub(in crate::planner::search) struct Problem {
    pub items: Vec<Meaning>,
    pub rules: Vec<Rule>,
    /// The items that rules need and give.
    pub lists: Vec<Item>,
    pub tests: Vec<Test>,
    /// What each rule does to amounts, in the order of the rules.
    pub shifts: Vec<(u32, Shift)>,
    /// A rule, a test that it can help to pass, and the most that one use adds to the test's sum.
    pub gains: Vec<(u32, Item, f64)>,
    /// An amount, the least that it can fall to and the most that it can rise to.
    pub ranges: Vec<(FactId, f64, f64)>,
    /// Predicates that lose facts in ways that no rule shows.
    pub leaky: FxHashSet<PredId>,
    /// The code of actions that some rule stands for only roughly.
    pub vague: FxHashSet<u32>,
    /// Probes that some rule needs to find nothing.
    pub shunned: FxHashSet<u32>,
    /// The rules leave out a way in which an action can help.
    pub is_partial: bool,
    /// Some rule may cost more than it says.
    pub is_underpriced: bool,
}

#[derive(Clone, Copy)]
pub(in crate::planner::search) enum Meaning {
    /// It holds only when a rule gives it.
    Derived,
    /// A fact is there, or is not.
    Fact(FactId, bool),
    /// One of the problem's tests passes.
    Test(u32),
}

pub(in crate::planner::search) struct Rule {
    pub needs: Range<usize>,
    pub gives: Range<usize>,
    pub role: Role,
    /// It never costs less.
    pub cost: f64,
    pub operator: Option<OperatorId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::planner::search) enum Role {
    Action,
    /// An effect that has a condition.
    Effect,
    /// It changes nothing: what it gives holds at the same time as what it needs.
    Condition,
}

/// A condition on amounts.
#[derive(Clone)]
pub(in crate::planner::search) enum Test {
    /// The sum is at least 0.
    Sum(Linear),
    /// One of the task's comparisons has one of these outcomes: less, equal or greater.
    Comparison(u32, [bool; 3]),
    /// It reads an amount that is not followed, and is taken to pass.
    Assumed,
}

/// One use of a rule adds at least `low` and at most `high` to an amount.
#[derive(Clone, Copy, Default)]
pub(in crate::planner::search) struct Shift {
    pub fact: FactId,
    pub low: f64,
    pub high: f64,
    /// What it may be expected to add.
    pub usual: f64,
}

impl Problem {
    pub(super) fn item(&mut self, meaning: Meaning) -> Item {
        self.items.push(meaning);
        self.items.len() as Item - 1
    }

    pub(super) fn test(&mut self, test: Test) -> Item {
        self.tests.push(test);
        self.item(Meaning::Test(self.tests.len() as u32 - 1))
    }
}
