//! How often actions must be done for the amounts to add up, whatever their order.
//!
//! A linear program has a count for each rule that moves an amount. Its rows say that no amount ends
//! outside its range, that the goal's sums are met at the end, and that each thing which every plan
//! must bring about is. So buying and selling back earns nothing, and ten logs take ten trips. This
//! is the operator counting of Pommerening and others, with the numeric rows of Piacentini and others.

use super::graph::{Graph, Reading};
use super::rows::{Floor, Milestone, Rows, draft, milestones};
use super::simplex::{Row, Simplex};
use crate::planner::ground::Walker;
use crate::planner::search::relax::{GOAL, Item, Shift};
use crate::solver::Fault;

/// A larger table would cost more than it tells.
const LARGEST_TABLE: usize = 1 << 18;

pub(super) struct Counting {
    pub simplex: Simplex,
    /// The rule of each column.
    pub rules: Vec<u32>,
    /// Where the floor of each row comes from, and what it is divided by.
    pub sources: Vec<(Floor, f64)>,
    pub floors: Vec<f64>,
    milestones: Vec<Milestone>,
    is_due: Vec<bool>,
    /// Rows of one rule, with the item that says that the rule need not be used.
    pub required: Vec<(usize, Item)>,
}

impl Counting {
    /// A program that takes each change to be its usual size, if some change has no known size. It
    /// gives good advice, and no bound.
    pub fn usual(graph: &Graph, walker: &mut Walker) -> Option<Counting> {
        let view = |shift: &Shift| Shift { low: shift.usual, high: shift.usual, ..*shift };
        let is_needed = graph.shifts.pairs().any(|(_, shift)| shift.low != shift.high);
        is_needed.then(|| Counting::viewing(graph, walker, view))?.map(|(counting, _)| counting)
    }

    pub fn viewing(
        graph: &Graph,
        walker: &mut Walker,
        view: fn(&Shift) -> Shift,
    ) -> Option<(Counting, Vec<Row>)> {
        if graph.shifts.total() == 0 {
            return None;
        }
        let (milestones, finals) = milestones(graph);
        let Rows { rows, sources, rules, .. } = draft(graph, &milestones, &finals, view);
        walker.effort += 40 * graph.shifts.total() as u64;
        if rows.is_empty() || rows.len() * rules.len() > LARGEST_TABLE {
            return None;
        }
        let costs = rules.iter().map(|rule| graph.costs[*rule as usize]).collect();
        let simplex = Simplex::new(rows.clone(), costs);
        let (floors, is_due, required) = Default::default();
        Some((Counting { simplex, rules, sources, floors, milestones, is_due, required }, rows))
    }

    pub fn bytes(&self) -> usize {
        self.simplex.bytes()
    }

    /// A bound on the cost of a plan from the walker's imagined world, or `None` if there is no plan.
    /// The items for rules that need not be used are added to `reading`.
    pub fn solve(
        &mut self,
        walker: &mut Walker,
        reading: &mut Reading,
    ) -> Result<Option<f64>, Fault> {
        let shortfall = |item: Item| reading.shortfalls[item as usize];
        self.is_due.clear();
        self.is_due.resize(reading.shortfalls.len(), false);
        self.is_due[GOAL as usize] = true;
        for Milestone { item, earlier } in &self.milestones {
            if self.is_due[*item as usize] && shortfall(*item) > 0.0 {
                earlier.iter().for_each(|own| self.is_due[*own as usize] = true);
            }
        }
        self.floors.clear();
        for (source, scale) in &self.sources {
            let floor = match source {
                Floor::Room(sum) => sum.shortfall(walker)?.min(0.0),
                Floor::Final(item) => shortfall(*item),
                Floor::Due(item) if self.is_due[*item as usize] => shortfall(*item).max(0.0),
                Floor::Due(_) => 0.0,
                Floor::Supply(item) => shortfall(*item) - 1.0,
                Floor::Rounded(parts) => {
                    rounded_up(parts.iter().map(|(row, weight)| self.floors[*row] * weight).sum())
                }
            };
            self.floors.push(floor / scale);
        }
        for &(row, item) in &self.required {
            reading.shortfalls[item as usize] = self.floors[row];
            reading.holding.extend((self.floors[row] <= 0.0).then_some(item));
        }
        let cost = self.simplex.solve(&self.floors);
        walker.effort += std::mem::take(&mut self.simplex.effort)
            + 4 * (self.floors.len() + self.milestones.len()) as u64;
        Ok(cost)
    }

    /// The rules that the last solution uses, and how often.
    pub fn counts(&self) -> impl Iterator<Item = (u32, f64)> {
        self.simplex.counts().map(|(column, count)| (self.rules[column], count))
    }

    /// What the last solution left of the cost of its rules, where it left any.
    pub fn surpluses(&self) -> impl Iterator<Item = (u32, f64)> {
        self.simplex.surpluses().map(|(column, left)| (self.rules[column], left))
    }
}

pub(super) fn rounded_up(count: f64) -> f64 {
    (count - 1e-6 - count.abs() * 1e-9).ceil().max(0.0)
}
