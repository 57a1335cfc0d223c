//! Rows that round the counts of a linear program up, since half an action cannot be done.

use super::counting::{Counting, rounded_up};
use super::graph::{Graph, Reading};
use super::rows::Floor;
use super::simplex::{Row, Simplex};
use crate::planner::ground::Walker;
use crate::planner::search::pausable::{Pacer, Pausable};
use crate::planner::search::relax::Item;
use crate::solver::Fault;

/// The most rows, and the most effort, that go to rounding counts up.
const MOST_ROUNDED: usize = 32;
const EFFORT_TO_ROUND: u64 = 1 << 19;
const MOST_PASSES: u32 = 3;

/// For each rule that the real world's solution uses, this finds the
/// least that it can be used, as a sum of floors that holds in every state, and rounds that up.
pub(super) struct Rounding {
    counting: Counting,
    rows: Vec<Row>,
    /// How many rows there were at the start, and when the present pass began.
    base: usize,
    before: usize,
    reading: Reading,
    passes: u32,
    /// The columns that this pass has yet to try, the next last, and those that have been tried.
    columns: Vec<usize>,
    tried: Vec<usize>,
    /// The new rows, each with its rule.
    required: Vec<(usize, u32)>,
    effort: u64,
}

impl Rounding {
    /// The start of the program for `graph`, if it has amounts to count. The walker is in the real
    /// world, here and later.
    pub fn new(graph: &Graph, walker: &mut Walker) -> Result<Option<Rounding>, Fault> {
        let Some((counting, rows)) = Counting::viewing(graph, walker, |shift| *shift) else {
            return Ok(None);
        };
        let (mut reading, columns, tried, required) = Default::default();
        graph.read(walker, &mut reading)?;
        let (base, before, passes, effort) = (rows.len(), rows.len(), 0, 0);
        Ok(Some(Rounding {
            counting,
            rows,
            base,
            before,
            reading,
            passes,
            columns,
            tried,
            required,
            effort,
        }))
    }

    /// Solves one program, and says whether there may be more to solve.
    pub fn advance(&mut self, graph: &Graph, walker: &mut Walker) -> Result<bool, Fault> {
        let has_room = self.rows.len() < self.base + MOST_ROUNDED && self.effort <= EFFORT_TO_ROUND;
        let start = walker.effort;
        let goes_on = match self.columns.pop().filter(|_| has_room) {
            Some(column) => {
                walker.effort += self.round_up(column);
                true
            }
            None => self.begin_pass(graph, walker)?,
        };
        self.effort += walker.effort - start;
        Ok(goes_on)
    }

    fn begin_pass(&mut self, graph: &Graph, walker: &mut Walker) -> Result<bool, Fault> {
        let Rounding { counting, rows, tried, passes, .. } = self;
        if *passes > 0 {
            if rows.len() == self.before {
                return Ok(false);
            }
            let costs = counting.rules.iter().map(|rule| graph.costs[*rule as usize]);
            counting.simplex = Simplex::new(rows.clone(), costs.collect());
        }
        if *passes == MOST_PASSES || counting.solve(walker, &mut self.reading)?.is_none() {
            return Ok(false);
        }
        let is_wanted = |(column, count): &(usize, f64)| {
            !tried.contains(column) || (*passes > 0 && (count - count.round()).abs() > 1e-6)
        };
        self.columns = counting.simplex.counts().filter(is_wanted).map(|own| own.0).collect();
        self.columns.sort_unstable_by(|one, other| other.cmp(one));
        (self.before, self.passes) = (rows.len(), self.passes + 1);
        Ok(true)
    }

    /// Adds a row for the least use of one rule, if that is not 0, and gives the effort.
    fn round_up(&mut self, column: usize) -> u64 {
        let Rounding { counting, rows, required, .. } = self;
        self.tried.push(column);
        let costs = (0..counting.rules.len()).map(|own| f64::from(own == column));
        let mut least = Simplex::new(rows.clone(), costs.collect());
        if let Some(count) = least.solve(&counting.floors).filter(|count| *count > 1e-6) {
            required.retain(|own| own.1 != counting.rules[column]);
            required.push((rows.len(), counting.rules[column]));
            rows.push(vec![(column, 1.0)]);
            counting.sources.push((Floor::Rounded(least.weights().collect()), 1.0));
            counting.floors.push(rounded_up(count));
        }
        least.effort + 16 * rows.len() as u64
    }

    /// The goal of the graph comes to need the rules that the program shows every plan to use.
    pub fn finish(self, mut graph: Graph) -> Pausable<(Graph, Counting)> {
        let (rows, rules): (Vec<usize>, Vec<u32>) = self.required.into_iter().unzip();
        let (mut counting, mut pacer) = (self.counting, Pacer::default());
        counting.required = rows.into_iter().zip(graph.items() as Item..).collect();
        Pausable::new(async move {
            graph.require(&rules, &mut pacer).await;
            ((graph, counting), pacer)
        })
    }
}
