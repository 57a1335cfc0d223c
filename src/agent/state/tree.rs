//! The tree that a strand and its branches make.

use std::sync::Arc;

use super::lane::{ForkId, Lane};
use super::parties::Party;
use super::strand::{Branch, Doing, Fork, Inside, Strand};

/// Forks may be inside one another to this depth. The code that walks them is recursive.
pub(in crate::agent) const DEEPEST_FORK: usize = 16;

impl Fork {
    pub fn is_over(&self) -> bool {
        self.branches.iter().all(|branch| branch.exit.is_some())
    }
}

impl Strand {
    #[inline(always)]
    pub fn fork(&self) -> Option<&Fork> {
        if let Doing::Forking(fork) = &self.doing { Some(fork) } else { None }
    }

    #[inline(always)]
    pub fn fork_mut(&mut self) -> Option<&mut Fork> {
        if let Doing::Forking(fork) = &mut self.doing { Some(fork) } else { None }
    }

    /// Whether it may have something to check at the start of a turn, even if that is not its own.
    #[inline(always)]
    pub fn may_have_guards(&self) -> bool {
        !self.guards.is_empty() || self.fork().is_some()
    }

    /// The strand itself and then each of its branches, with theirs, from the left.
    #[inline(always)]
    pub fn tree(&self) -> impl Iterator<Item = &Strand> {
        let (mut first, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let strand = first.take().or_else(|| pending.pop())?;
            if let Some(fork) = strand.fork() {
                pending.extend(fork.branches.iter().rev().map(|branch| &branch.strand));
            }
            Some(strand)
        })
    }

    /// Visits the strands of [`Strand::tree`], in the same order.
    pub fn for_each(&mut self, visit: &mut impl FnMut(&mut Strand)) {
        visit(self);
        if let Some(fork) = self.fork_mut() {
            fork.branches.iter_mut().for_each(|branch| branch.strand.for_each(visit));
        }
    }

    /// The parties of the `with` steps that it is inside, outermost first, and the index of each frame.
    pub fn parties(&self) -> impl DoubleEndedIterator<Item = (usize, &Arc<Party>)> {
        let frames = if self.may_lead { &self.frames[..] } else { &[] };
        frames.iter().enumerate().filter_map(|(index, frame)| match &frame.inside {
            Inside::With(party) => Some((index, party)),
            _ => None,
        })
    }

    /// The lane of the branch of `fork`, which is this strand's, that has this number.
    pub fn inner_lane(&self, fork: &ForkId, number: u64) -> Lane {
        self.lane.inner(fork, number, self.parties().map(|(_, own)| own.clone()))
    }

    /// Makes `strand` such a branch.
    pub fn branch(&self, fork: &ForkId, number: u64, mut strand: Strand) -> Branch {
        strand.lane = self.inner_lane(fork, number);
        Branch { number, strand, exit: None, is_dropped: false }
    }

    /// Whether it, or a branch of it, has stopped to wait for a search.
    pub fn awaits_search(&self) -> bool {
        self.tree().any(|own| matches!(&own.doing, Doing::Pursuing(own) if own.awaits_search))
    }
}
