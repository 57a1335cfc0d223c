//! A small linear program whose right-hand side changes from one solution to the next.
//!
//! It finds counts, none below 0, that bring each row up to its floor at the least cost. This is the
//! dual simplex method on a dense table. It goes on from its last basis, so a near state takes a
//! pivot or two, and wherever it stops its value is a true lower bound.

use crate::footprint::footprint;

/// An entry below this counts as 0, and a row that is short by less than the second is met.
const TINY: f64 = 1e-9;
const SLACK: f64 = 1e-7;
/// The table is made afresh after this many pivots, before errors of rounding add up.
const MOST_PIVOTS: usize = 2_000;

/// The columns that a row counts, each with its factor.
pub(super) type Row = Vec<(usize, f64)>;

/// Variables are numbered with the columns first and the rows after them.
pub(super) struct Simplex {
    rows: Vec<Row>,
    costs: Vec<f64>,
    /// Each basic variable, and then the cost, as a sum of the free ones.
    table: Vec<f64>,
    basic: Vec<usize>,
    /// These sit at their floors.
    free: Vec<usize>,
    /// The value of each basic variable, and then the cost.
    values: Vec<f64>,
    pivot_row: Vec<f64>,
    pivots: usize,
    pub effort: u64,
}

impl Simplex {
    /// No cost may be negative.
    pub fn new(rows: Vec<Row>, costs: Vec<f64>) -> Simplex {
        let (table, values, pivot_row) = Default::default();
        Simplex {
            rows,
            costs,
            table,
            basic: Vec::new(),
            free: Vec::new(),
            values,
            pivot_row,
            pivots: MOST_PIVOTS,
            effort: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        footprint(&self.table)
    }

    fn reset(&mut self) {
        let (width, height) = (self.costs.len(), self.rows.len());
        self.table.clear();
        self.table.resize(width * height, 0.0);
        for (index, row) in self.rows.iter().enumerate() {
            row.iter().for_each(|(column, factor)| self.table[index * width + column] = *factor);
        }
        self.table.extend(&self.costs);
        (self.free, self.basic, self.pivots) =
            ((0..width).collect(), (width..width + height).collect(), 0);
        self.effort += (self.table.len() / 8) as u64;
    }

    /// The least cost, or `None` if no counts will do.
    pub fn solve(&mut self, floors: &[f64]) -> Option<f64> {
        if self.pivots >= MOST_PIVOTS {
            self.reset();
        }
        let (width, height) = (self.costs.len(), self.rows.len());
        let floor = |variable: usize| variable.checked_sub(width).map_or(0.0, |row| floors[row]);
        self.values.clear();
        self.values.resize(height + 1, 0.0);
        for (column, level) in
            self.free.iter().map(|own| floor(*own)).enumerate().filter(|own| own.1 != 0.0)
        {
            let entries = self.table[column..].iter().step_by(width);
            self.values.iter_mut().zip(entries).for_each(|(value, entry)| *value += entry * level);
            self.effort += height as u64 / 2;
        }
        let slack =
            SLACK * floors.iter().fold(1.0, |most: f64, floor| most.max(floor.abs() * 1e-3));
        self.effort += (width + height) as u64;
        for _ in 0..16 + 4 * height {
            let gaps = self
                .basic
                .iter()
                .zip(&self.values)
                .map(|(own, value)| floor(*own) - value)
                .enumerate();
            let Some((row, gap)) =
                gaps.filter(|own| own.1 > slack).reduce(|a, b| if b.1 > a.1 { b } else { a })
            else {
                break;
            };
            let column = self.entering(row)?;
            self.pivot(row, column, gap, floor(self.free[column]));
        }
        Some(self.values[height].max(0.0))
    }

    /// The free variable that raises a basic one most cheaply.
    fn entering(&self, row: usize) -> Option<usize> {
        let width = self.costs.len();
        let entries = self.table[row * width..][..width].iter().zip(self.prices()).enumerate();
        let ratios = entries
            .filter(|(_, (entry, _))| **entry > TINY)
            .map(|(at, (entry, price))| (at, price / entry, *entry));
        let is_better = |a: &(usize, f64, f64), b: &(usize, f64, f64)| {
            b.1 < a.1 - TINY || (b.1 <= a.1 + TINY && b.2 > a.2)
        };
        ratios.reduce(|a, b| if is_better(&a, &b) { b } else { a }).map(|best| best.0)
    }

    /// Raises the basic variable of `row` by `gap`, through the free one of `column`, which was at `level`.
    fn pivot(&mut self, row: usize, column: usize, gap: f64, level: f64) {
        let width = self.costs.len();
        let entry = self.table[row * width + column];
        self.pivot_row.clear();
        self.pivot_row.extend(self.table[row * width..][..width].iter().map(|own| -own / entry));
        self.pivot_row[column] = 1.0 / entry;
        for (index, (other, value)) in
            self.table.chunks_exact_mut(width).zip(&mut self.values).enumerate()
        {
            let factor = std::mem::take(&mut other[column]);
            if index == row {
                other.copy_from_slice(&self.pivot_row);
                *value = level + gap / entry;
            } else if factor.abs() > TINY * 1e-3 {
                other.iter_mut().zip(&self.pivot_row).for_each(|(own, new)| *own += factor * new);
                *value += factor * gap / entry;
                self.effort += 2 + width as u64 / 6;
            }
        }
        std::mem::swap(&mut self.basic[row], &mut self.free[column]);
        self.pivots += 1;
        self.effort += (2 * width + self.rows.len()) as u64;
    }

    fn prices(&self) -> &[f64] {
        &self.table[self.rows.len() * self.costs.len()..]
    }

    /// The columns that the last solution uses, with their counts.
    pub fn counts(&self) -> impl Iterator<Item = (usize, f64)> {
        let all = self.basic.iter().copied().zip(self.values.iter().copied());
        all.filter(|(variable, count)| *variable < self.costs.len() && *count > SLACK)
    }

    /// The columns whose cost the last solution did not wholly count, with what is left.
    pub fn surpluses(&self) -> impl Iterator<Item = (usize, f64)> {
        self.free
            .iter()
            .copied()
            .zip(self.prices().iter().copied())
            .filter(|own| own.0 < self.costs.len())
    }

    /// Rows and weights for them. Whatever the floors are, their weighted sum is a bound on the cost.
    pub fn weights(&self) -> impl Iterator<Item = (usize, f64)> {
        let all = self.free.iter().zip(self.prices()).filter(|own| *own.1 > TINY);
        all.filter_map(|(variable, weight)| {
            Some((variable.checked_sub(self.costs.len())?, *weight))
        })
    }
}
