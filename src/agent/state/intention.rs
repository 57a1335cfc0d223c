//! What `intends/2` says of a queue.

use std::sync::Arc;

use super::queue::Queue;
use super::strand::{Doing, Strand};
use crate::planner;
use crate::term::Term;

/// A queue's running action and the rest of its plan. Among branches, it is the first that has one.
#[derive(Default)]
pub(in crate::agent) struct Intention {
    pub action: Option<Term>,
    plan: Option<(Arc<[planner::Step]>, usize)>,
}

impl Intention {
    #[inline]
    pub fn of(queue: &Queue) -> Intention {
        Intention::of_tree(&queue.strand)
    }

    #[inline(always)]
    pub fn of_tree(strand: &Strand) -> Intention {
        Intention::of_strand(if strand.fork().is_some() { first_busy(strand) } else { strand })
    }

    #[inline]
    pub fn of_strand(strand: &Strand) -> Intention {
        let action = strand.running.as_ref().map(|running| running.action.clone());
        let plan = match &strand.doing {
            Doing::Pursuing(pursuit) => {
                Some((pursuit.plan.clone(), pursuit.next + usize::from(action.is_some())))
            }
            _ => None,
        };
        Intention { action, plan }
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.action, self.plan) = (None, None);
    }

    pub fn planned(&self) -> impl Iterator<Item = Term> {
        let rest = self.plan.iter().flat_map(|(plan, next)| plan.iter().skip(*next));
        rest.map(|step| step.action.clone())
    }

    pub fn actions(&self) -> Vec<Term> {
        self.action.iter().cloned().chain(self.planned()).collect()
    }
}

#[inline(never)]
fn first_busy(strand: &Strand) -> &Strand {
    let is_busy = |own: &&Strand| own.running.is_some() || matches!(own.doing, Doing::Pursuing(_));
    strand.tree().find(is_busy).unwrap_or(strand)
}
