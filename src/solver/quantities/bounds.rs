//! What a quantity's bounds do to a change.

use std::cmp::Ordering::{Greater, Less};
use std::fmt;

use crate::solver::Number;
use crate::solver::arithmetic::Binary;
use crate::term::Term;

/// `min` and `max` forbid a change that would pass them. `floor` and `ceiling` stop the value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Bounds<T> {
    pub min: Option<T>,
    pub max: Option<T>,
    pub floor: Option<T>,
    pub ceiling: Option<T>,
}

/// A bound that forbids.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    Min(Number),
    Max(Number),
}

/// A change that a bound forbids.
pub(crate) struct Breach {
    pub name: Term,
    pub old: Number,
    pub new: Number,
    pub bound: Bound,
}

impl<T> Default for Bounds<T> {
    fn default() -> Self {
        Bounds { min: None, max: None, floor: None, ceiling: None }
    }
}

impl<T> Bounds<T> {
    pub fn may_forbid(&self) -> bool {
        self.min.is_some() || self.max.is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.min, &self.max, &self.floor, &self.ceiling].into_iter().flatten()
    }

    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> Bounds<U> {
        let Ok(bounds) = self.try_map(|own| Ok::<U, std::convert::Infallible>(change(own)));
        bounds
    }

    #[inline]
    pub fn try_map<U, E>(
        &self,
        mut change: impl FnMut(&T) -> Result<U, E>,
    ) -> Result<Bounds<U>, E> {
        let mut each = |bound: &Option<T>| bound.as_ref().map(&mut change).transpose();
        Ok(Bounds {
            min: each(&self.min)?,
            max: each(&self.max)?,
            floor: each(&self.floor)?,
            ceiling: each(&self.ceiling)?,
        })
    }
}

impl Bounds<Number> {
    /// The value that a change from `old` towards `new` comes to, and the bound that forbids it. A
    /// value that is beyond a bound already may stay there, or move back.
    #[inline]
    pub fn apply(&self, old: Number, mut new: Number) -> (Number, Option<Bound>) {
        let way = new.compare(old);
        let (stop, limit) =
            if way == Less { (self.floor, self.min) } else { (self.ceiling, self.max) };
        if let Some(stop) = stop.filter(|stop| way.is_ne() && new.compare(*stop) == way) {
            new = if old.compare(stop) == way { old } else { stop };
        }
        let passed = limit.filter(|limit| new.compare(old) == way && new.compare(*limit) == way);
        let bound = match way {
            Less => passed.map(Bound::Min),
            Greater => passed.map(Bound::Max),
            _ => None,
        };
        (new, bound)
    }
}

impl Breach {
    /// The comparison that must hold for a change of this size to be allowed.
    pub fn requirement(&self) -> Term {
        let (word, limit) = match self.bound {
            Bound::Min(limit) => (">=", limit),
            Bound::Max(limit) => ("=<", limit),
        };
        let size = Binary::Subtract.apply(self.old, self.new);
        let needed = size.and_then(|size| Binary::Add.apply(limit, size)).unwrap_or(limit);
        Term::compound(word, [self.name.clone(), needed.into()])
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (moves, passes, limit) = match self.bound {
            Bound::Min(limit) => ("fall", "below its min", limit),
            Bound::Max(limit) => ("rise", "above its max", limit),
        };
        let [old, new, limit] = [self.old, self.new, limit].map(Term::from);
        write!(f, "{} would {moves} from {old} to {new}, {passes} of {limit}", self.name.brief())
    }
}
