//! The numbers of a relaxed problem: how far each rule moves each amount, which tests that helps,
//! and what the bounds of a quantity ask of the rules that change it.
//!
//! This is done once every rule is known, as only then is it plain which amounts never change.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::linear::Linear;
use super::{Item, Meaning, Problem, Role, Shift, Test};
use crate::planner::ground::{FactId, Formula, Update, Walker};
use crate::solver::{Bounds, Fault, How, PredId};

/// The changes to amounts that one rule makes.
pub(super) struct Updates {
    pub rule: u32,
    pub all: Vec<Update>,
    /// No effect with a condition can add to them.
    pub is_alone: bool,
    /// The rule ends the plan, so only the bounds matter.
    pub is_last: bool,
}

/// What is known of an amount that changes.
struct Variable {
    /// It is always a whole number.
    is_whole: bool,
    /// Which of the problem's ranges is its own.
    range: usize,
    /// The tests that read it.
    readers: Vec<Item>,
}

/// What one rule does to one amount.
struct Change {
    /// The difference that it makes before any bound is applied, if that is a sum.
    by: Option<Linear>,
    /// Each bound that is declared, and its sum if it is one.
    bounds: Bounds<Option<Linear>>,
}

pub(super) struct Reckoner<'a, 'w, 'p> {
    problem: &'a mut Problem,
    walker: &'a mut Walker<'w, 'p>,
    /// Predicates whose amounts change in ways that no rule shows.
    wild: &'a FxHashSet<PredId>,
    variables: FxHashMap<FactId, Variable>,
    /// The tests that come from bounds and read one amount.
    limits: FxHashMap<(FactId, u64, u64), Item>,
}

impl<'a, 'w, 'p> Reckoner<'a, 'w, 'p> {
    pub fn new(
        problem: &'a mut Problem,
        walker: &'a mut Walker<'w, 'p>,
        wild: &'a FxHashSet<PredId>,
    ) -> Self {
        Reckoner {
            problem,
            walker,
            wild,
            variables: FxHashMap::default(),
            limits: FxHashMap::default(),
        }
    }

    /// Fills in the problem's tests, shifts, gains and ranges.
    pub fn reckon(mut self, rules: &[Updates]) -> Result<(), Fault> {
        for update in rules.iter().filter(|own| !own.is_last).flat_map(|own| &own.all) {
            if !self.variables.contains_key(&update.fact) {
                let is_whole = self.walker.amount(update.fact)?.to_float().fract() == 0.0;
                let variable =
                    Variable { is_whole, range: self.problem.ranges.len(), readers: Vec::new() };
                self.variables.insert(update.fact, variable);
                self.problem.ranges.push((update.fact, f64::INFINITY, f64::NEG_INFINITY));
            }
        }
        let mut changes = Vec::new();
        for updates in rules {
            let mut seen = FxHashSet::default();
            for update in updates.all.iter().filter(|own| seen.insert(own.fact)) {
                changes.push((updates, update.fact, self.change(updates, update)));
            }
        }
        self.walker.effort += 200 * (changes.len() + self.problem.tests.len()) as u64;
        (0..self.problem.tests.len()).for_each(|index| self.simplify(index));
        for (updates, fact, change) in changes {
            self.record(updates, fact, &change)?;
        }
        self.find_gains()
    }

    fn is_wild(&self, fact: FactId) -> bool {
        self.wild.contains(&self.walker.task.fluents.predicate_of(fact))
    }

    fn reads_wild(&self, formula: &Formula) -> bool {
        let mut is_wild = false;
        formula.each_amount(&mut |fact| is_wild |= self.is_wild(fact));
        is_wild
    }

    fn sum(&mut self, formula: &Formula) -> Option<Linear> {
        if self.reads_wild(formula) {
            return None;
        }
        Linear::of(self.walker, formula, &|fact| self.variables.contains_key(&fact))
    }

    /// What `updates` do to the amount of `first`, which is one of them.
    fn change(&mut self, updates: &Updates, first: &Update) -> Change {
        let own: SmallVec<[&Update; 2]> =
            updates.all.iter().filter(|own| own.fact == first.fact).collect();
        // Of several values that are set, only one counts.
        let may_set =
            own.len() == 1 && self.problem.rules[updates.rule as usize].role == Role::Action;
        let mut by = Some(Linear::default());
        for update in own {
            let starts = update.declared.as_ref().map(|own| Linear::number(own.starts.to_float()));
            let amount = if update.how == How::Reset { starts } else { self.sum(&update.amount) };
            by = by.zip(amount).and_then(|(by, amount)| match update.how {
                How::Raise => Some(by.plus(1.0, &amount)),
                How::Lower => Some(by.plus(-1.0, &amount)),
                How::Set | How::Reset => {
                    may_set.then(|| amount.plus(-1.0, &Linear::amount(first.fact)))
                }
            });
        }
        let bounds = first.declared.as_ref().map(|own| own.bounds.map(|bound| self.sum(bound)));
        let bounds = bounds.unwrap_or_default();
        let is_whole = |sum: &Option<Linear>| {
            let is_own = |sum: &&Linear| sum.terms.iter().all(|term| *term == (first.fact, -1.0));
            sum.as_ref().filter(is_own).is_some_and(|sum| sum.constant.fract() == 0.0)
        };
        let is_whole = is_whole(&by) && bounds.floor.iter().chain(&bounds.ceiling).all(is_whole);
        if let Some(variable) = self.variables.get_mut(&first.fact) {
            variable.is_whole &= is_whole;
        }
        Change { by, bounds }
    }

    /// Turns a comparison into a sum that must be at least 0, if it can be.
    fn simplify(&mut self, index: usize) {
        let Test::Comparison(id, outcomes) = self.problem.tests[index] else { return };
        let [left, right] = self.walker.task.comparisons[id].1.sides.clone();
        if self.reads_wild(&left) || self.reads_wild(&right) {
            self.problem.tests[index] = Test::Assumed;
        } else if outcomes[0] != outcomes[2]
            && let Some((left, right)) = self.sum(&left).zip(self.sum(&right))
        {
            let mut sum =
                if outcomes[2] { left.plus(-1.0, &right) } else { right.plus(-1.0, &left) };
            let is_whole =
                |term: &(FactId, f64)| term.1.fract() == 0.0 && self.variables[&term.0].is_whole;
            // Among fractions there is no least step over the line, so reaching it must do.
            if !outcomes[1] && sum.terms.iter().all(is_whole) {
                sum.constant = sum.constant.ceil() - 1.0;
            }
            self.problem.tests[index] = Test::Sum(sum);
        }
    }

    fn record(&mut self, updates: &Updates, fact: FactId, change: &Change) -> Result<(), Fault> {
        let (Change { by, bounds }, is_alone) = (change, updates.is_alone);
        let step = by.as_ref().and_then(Linear::as_number);
        let is_stopped = bounds.floor.is_some() || bounds.ceiling.is_some();
        // Leaving an action out of a plan has effects here that are not simple to tell.
        self.problem.is_partial |= step.is_none() || is_stopped || !is_alone;
        if self.is_wild(fact) {
            return Ok(());
        }
        let (mut low, mut high) =
            step.map_or((f64::NEG_INFINITY, f64::INFINITY), |step| (step, step));
        let stop = if low < 0.0 { &bounds.floor } else { &bounds.ceiling };
        // With other effects beside it, either stop can cut a change short.
        let is_cut_short = stop.is_some() || (is_stopped && !is_alone);
        if is_cut_short {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        let bound = if low < 0.0 { &bounds.min } else { &bounds.max };
        if let Some(step) = step.filter(|step| *step != 0.0 && is_alone && !is_cut_short) {
            match bound {
                Some(Some(bound)) => self.require(updates.rule, fact, step, bound),
                Some(None) => self.problem.is_partial = true,
                None => {}
            }
        }
        if updates.is_last || (low, high) == (0.0, 0.0) {
            return Ok(());
        }
        let usual = self.usual(fact, change)?;
        self.problem.shifts.push((updates.rule, Shift { fact, low, high, usual }));
        let declared = |bound: &Option<Option<Linear>>| bound.as_ref()?.as_ref()?.as_number();
        let (least, most) = if is_alone {
            self.before(updates.rule, fact)
        } else {
            (f64::NEG_INFINITY, f64::INFINITY)
        };
        let range = &mut self.problem.ranges[self.variables[&fact].range];
        if low < 0.0 {
            range.1 = range.1.min(
                [&bounds.min, &bounds.floor]
                    .into_iter()
                    .filter_map(declared)
                    .fold(least + low, f64::max),
            );
        }
        if high > 0.0 {
            range.2 = range.2.max(
                [&bounds.max, &bounds.ceiling]
                    .into_iter()
                    .filter_map(declared)
                    .fold(most + high, f64::min),
            );
        }
        Ok(())
    }

    /// What a change may be expected to add: what it would now, or for a value that is set, what it
    /// would from the bound that is furthest away.
    fn usual(&mut self, fact: FactId, Change { by, bounds }: &Change) -> Result<f64, Fault> {
        let Some(by) = by else { return Ok(0.0) };
        let (now, is_set) = (-by.shortfall(self.walker)?, by.terms[..] == [(fact, -1.0)]);
        let lines =
            bounds.iter().filter_map(|bound| bound.as_ref()?.as_number()).filter(|_| is_set);
        Ok(lines
            .map(|line| by.constant - line)
            .fold(now, |a, b| if b.abs() > a.abs() { b } else { a }))
    }

    /// Whether the ranges of its amounts let `sum` reach 0.
    fn can_pass(&mut self, sum: &Linear) -> Result<bool, Fault> {
        let mut room = -sum.shortfall(self.walker)?;
        for &(fact, factor) in &sum.terms {
            let Some(variable) = self.variables.get(&fact) else { continue };
            let ((_, least, most), now) =
                (self.problem.ranges[variable.range], self.walker.amount(fact)?.to_float());
            room += (factor * (if factor > 0.0 { most } else { least } - now)).max(0.0);
        }
        Ok(room > -1e-9 * (1.0 + sum.constant.abs()))
    }

    /// Makes `rule` need room for a step of `step` before `bound`.
    fn require(&mut self, rule: u32, fact: FactId, step: f64, bound: &Linear) {
        let after = Linear { constant: step, ..Linear::amount(fact) };
        let sum = Linear::default().plus(-step.signum(), &after.plus(-1.0, bound));
        let problem = &mut *self.problem;
        let item = match sum.terms[..] {
            [(only, factor)] => {
                let key = (only, factor.to_bits(), sum.constant.to_bits());
                *self.limits.entry(key).or_insert_with(|| problem.test(Test::Sum(sum)))
            }
            _ => problem.test(Test::Sum(sum)),
        };
        let (needs, start) = (&mut problem.rules[rule as usize].needs, problem.lists.len());
        if needs.end != start {
            problem.lists.extend_from_within(needs.clone());
            needs.start = start;
        }
        problem.lists.push(item);
        needs.end = problem.lists.len();
    }

    /// The least and the most that the needs of `rule` let an amount be.
    fn before(&self, rule: u32, fact: FactId) -> (f64, f64) {
        let (mut least, mut most, problem) = (f64::NEG_INFINITY, f64::INFINITY, &*self.problem);
        for need in &problem.lists[problem.rules[rule as usize].needs.clone()] {
            if let Meaning::Test(index) = problem.items[*need as usize]
                && let Test::Sum(sum) = &problem.tests[index as usize]
                && let [(only, factor)] = sum.terms[..]
                && only == fact
            {
                let line = -sum.constant / factor;
                if factor > 0.0 { least = least.max(line) } else { most = most.min(line) }
            }
        }
        (least, most)
    }

    fn find_gains(&mut self) -> Result<(), Fault> {
        let mut can_pass = Vec::new();
        for test in self.problem.tests.clone() {
            can_pass.push(if let Test::Sum(sum) = test { self.can_pass(&sum)? } else { true });
        }
        let Problem { items, tests, shifts, gains, .. } = &mut *self.problem;
        for (item, meaning) in (0..).zip(&*items) {
            let Meaning::Test(index) = meaning else { continue };
            let mut read = |fact| {
                self.variables.get_mut(&fact).into_iter().for_each(|own| own.readers.push(item))
            };
            match &tests[*index as usize] {
                Test::Sum(_) if !can_pass[*index as usize] => {}
                Test::Sum(sum) => sum.terms.iter().for_each(|term| read(term.0)),
                Test::Comparison(id, _) => {
                    self.walker.task.comparisons[*id]
                        .1
                        .sides
                        .iter()
                        .for_each(|side| side.each_amount(&mut read));
                }
                Test::Assumed => {}
            }
        }
        let mut last_rule = vec![None; items.len()];
        for own in shifts.chunk_by(|a, b| a.0 == b.0) {
            let rule = own[0].0;
            for &item in own.iter().flat_map(|(_, shift)| &self.variables[&shift.fact].readers) {
                let Meaning::Test(index) = items[item as usize] else { continue };
                self.walker.effort += 8;
                if last_rule[item as usize].replace(rule) != Some(rule) {
                    let gain = match &tests[index as usize] {
                        Test::Sum(sum) => sum.gain(own.iter().map(|own| own.1)),
                        _ => f64::INFINITY,
                    };
                    gains.extend((gain > 0.0).then_some((rule, item, gain)));
                }
            }
        }
        Ok(())
    }
}
