//! For how long the passing of time leaves the result of a condition as it is.
//!
//! While a condition runs, each calculation that depends on `now/1` goes on a tape, with each decision
//! that was taken on its result. The tape is then worked out again by interval arithmetic, for a range
//! of ticks. If every decision comes out the same, so does the condition.

use crate::solver::Number;
use crate::solver::arithmetic::{Binary, Unary};
use crate::solver::code::Outcomes;

/// No condition is left alone for more ticks than this.
const FURTHEST: i64 = 1 << 20;
const LONGEST_TAPE: usize = 1 << 12;

/// Whole numbers below this are exact as floats, and so are their sums.
const EXACT: f64 = (1u64 << 52) as f64;

/// A number, with its place on the tape if it depends on the clock.
#[derive(Clone, Copy)]
pub(super) struct Timed {
    pub value: Number,
    entry: Option<u16>,
}

enum Entry {
    Now,
    Unary(Unary, Timed),
    Binary(Binary, Timed, Timed),
    /// The order of the two must be among these outcomes.
    Ordered(Outcomes, Timed, Timed),
    /// The number must keep its value.
    Same(Timed),
}

#[derive(Default)]
pub(super) struct Tape {
    entries: Vec<Entry>,
    ranges: Vec<Range>,
}

/// The least and the greatest value of a number over some ticks.
#[derive(Clone, Copy)]
struct Range {
    low: f64,
    high: f64,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int,
    Float,
    Either,
}

impl From<Number> for Timed {
    #[inline(always)]
    fn from(value: Number) -> Timed {
        Timed { value, entry: None }
    }
}

impl Tape {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn push(&mut self, entry: Entry) -> Option<u16> {
        if self.entries.len() < LONGEST_TAPE {
            self.entries.push(entry);
        }
        Some(self.entries.len() as u16 - 1)
    }

    pub fn now(&mut self, tick: i64) -> Timed {
        Timed { value: Number::Int(tick), entry: self.push(Entry::Now) }
    }

    #[inline(always)]
    pub fn unary(&mut self, op: Unary, a: Timed, value: Number) -> Timed {
        Timed { value, entry: a.entry.and_then(|_| self.push(Entry::Unary(op, a))) }
    }

    #[inline(always)]
    pub fn binary(&mut self, op: Binary, a: Timed, b: Timed, value: Number) -> Timed {
        Timed { value, entry: a.entry.or(b.entry).and_then(|_| self.push(Entry::Binary(op, a, b))) }
    }

    /// Notes that the order of `a` and `b` was, or was not, among `outcomes`.
    #[inline(always)]
    pub fn compared(&mut self, outcomes: Outcomes, a: Timed, b: Timed, holds: bool) {
        if a.entry.or(b.entry).is_some() {
            self.push(Entry::Ordered(if holds { outcomes } else { !outcomes }, a, b));
        }
    }

    /// Notes that the exact value of `number` has been used, and gives it.
    #[inline(always)]
    pub fn used(&mut self, number: Timed) -> Number {
        if number.entry.is_some() {
            self.push(Entry::Same(number));
        }
        number.value
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// The first tick after `now` on which a decision may come out otherwise.
    pub fn expiry(&mut self, now: i64) -> i64 {
        // The result stands for `safe` more ticks, and may not for `unsure`.
        let (mut safe, mut unsure) = (0, 1);
        while unsure <= FURTHEST && self.stands(now, unsure) {
            (safe, unsure) = (unsure, unsure * 16);
        }
        while safe < FURTHEST && unsure - safe > 1 {
            let middle = safe.midpoint(unsure);
            *(if self.stands(now, middle) { &mut safe } else { &mut unsure }) = middle;
        }
        now.saturating_add(safe + 1)
    }

    /// Whether every decision is the same on all ticks from `now` to `ticks` later.
    fn stands(&mut self, now: i64, ticks: i64) -> bool {
        let clock = Range { low: now as f64, high: now as f64 + ticks as f64, kind: Kind::Int };
        self.ranges.clear();
        self.entries.len() < LONGEST_TAPE
            && self.entries.iter().all(|entry| {
                let range = range_of(entry, clock, &self.ranges).filter(Range::is_exact);
                range.map(|range| self.ranges.push(range)).is_some()
            })
    }
}

/// The range of an entry's value. `None` if it is not known, or the entry is a decision that may differ.
fn range_of(entry: &Entry, clock: Range, earlier: &[Range]) -> Option<Range> {
    let of = |number: &Timed| match number.entry {
        Some(entry) => Some(earlier[usize::from(entry)]),
        None => Some(Range::of(number.value)).filter(Range::is_exact),
    };
    match entry {
        Entry::Now => Some(clock),
        Entry::Unary(op, a) => of(a)?.unary(*op),
        Entry::Binary(op, a, b) => of(a)?.binary(*op, of(b)?),
        Entry::Same(a) => of(a).filter(|range| range.only().is_some()),
        Entry::Ordered(outcomes, a, b) => {
            let (a, b) = (of(a)?, of(b)?);
            let may_be = [a.low < b.high, a.low <= b.high && b.low <= a.high, a.high > b.low];
            (0..3).all(|bit| !may_be[bit] || outcomes >> bit & 1 != 0).then_some(a)
        }
    }
}

impl Range {
    fn of(number: Number) -> Range {
        let kind = if matches!(number, Number::Int(_)) { Kind::Int } else { Kind::Float };
        Range { low: number.to_float(), high: number.to_float(), kind }
    }

    /// The range that just holds all these values.
    fn around<const N: usize>(values: [f64; N], kind: Kind) -> Range {
        let low = values.into_iter().fold(f64::INFINITY, f64::min);
        Range { low, high: values.into_iter().fold(low, f64::max), kind }
    }

    fn is_exact(&self) -> bool {
        -EXACT < self.low && self.high < EXACT
    }

    /// The number, if it is always the same one. A zero float may change its sign unseen.
    fn only(self) -> Option<Number> {
        match self.kind {
            _ if self.low != self.high => None,
            Kind::Int => Some(Number::Int(self.low as i64)),
            Kind::Float if self.low != 0.0 => Some(Number::Float(self.low)),
            _ => None,
        }
    }

    fn unary(self, op: Unary) -> Option<Range> {
        let Range { low, high, kind } = self;
        let rising = |f: fn(f64) -> f64, kind| Range { low: f(low), high: f(high), kind };
        Some(match op {
            Unary::Same => self,
            Unary::Negate => Range { low: -high, high: -low, kind },
            Unary::Abs => {
                Range::around([low.abs(), high.abs(), low.max(0.0).min(high).abs()], kind)
            }
            Unary::ToFloat => Range { kind: Kind::Float, ..self },
            Unary::Floor => rising(libm::floor, Kind::Int),
            Unary::Ceiling => rising(libm::ceil, Kind::Int),
            Unary::Round => rising(libm::round, Kind::Int),
            Unary::Truncate => rising(libm::trunc, Kind::Int),
            Unary::Sqrt if low >= 0.0 => rising(libm::sqrt, Kind::Float),
            _ => Range::of(op.apply(self.only()?).ok()?),
        })
    }

    fn binary(self, op: Binary, other: Range) -> Option<Range> {
        let (a, b) = (self, other);
        let corners = |f: fn(f64, f64) -> f64, kind| {
            Range::around(
                [f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high)],
                kind,
            )
        };
        let kind = match (a.kind, b.kind) {
            (Kind::Int, Kind::Int) => Kind::Int,
            (Kind::Float, _) | (_, Kind::Float) => Kind::Float,
            _ => Kind::Either,
        };
        let either = if a.kind == b.kind { a.kind } else { Kind::Either };
        Some(match (op, b.only()) {
            (_, Some(b)) if a.only().is_some() => Range::of(op.apply(a.only()?, b).ok()?),
            (Binary::Add, _) => Range { low: a.low + b.low, high: a.high + b.high, kind },
            (Binary::Subtract, _) => Range { low: a.low - b.high, high: a.high - b.low, kind },
            (Binary::Multiply, _) => corners(|a, b| a * b, kind),
            (Binary::Divide, _) if b.low > 0.0 || b.high < 0.0 => {
                corners(|a, b| a / b, if kind == Kind::Float { kind } else { Kind::Either })
            }
            (Binary::Min | Binary::Max, _) if a.high < b.low || b.high < a.low => {
                if (a.low < b.low) == (op == Binary::Min) { a } else { b }
            }
            (Binary::Min, _) => corners(f64::min, either),
            (Binary::Max, _) => corners(f64::max, either),
            (_, Some(Number::Int(divisor @ 1..))) if kind == Kind::Int => a.divided(op, divisor)?,
            _ => return None,
        })
    }

    /// The quotient or the remainder of whole numbers.
    fn divided(self, op: Binary, divisor: i64) -> Option<Range> {
        let (low, high) = (self.low as i64, self.high as i64);
        let is_in_one_cycle = low.div_euclid(divisor) == high.div_euclid(divisor);
        let (low, high) = match op {
            Binary::IntDivide => (low / divisor, high / divisor),
            Binary::FloorDivide => (low.div_euclid(divisor), high.div_euclid(divisor)),
            Binary::Rem if low < 0 => return None,
            Binary::Mod | Binary::Rem if is_in_one_cycle => {
                (low.rem_euclid(divisor), high.rem_euclid(divisor))
            }
            Binary::Mod | Binary::Rem => (0, divisor - 1),
            _ => return None,
        };
        Some(Range { low: low as f64, high: high as f64, kind: Kind::Int })
    }
}
