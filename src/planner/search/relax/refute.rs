//! What a negation needs in the relaxed problem: that each way to prove its condition is broken.
//!
//! This is what lets an estimate count the work in "none is dirty" and "every lamp is lit". A way
//! that cannot be followed is left out, which only makes the negation easier.

use super::{EFFORT_FOR_A_VISIT, Item, Relaxation, Visit};
use crate::planner::ground::{DEAD, FactId, Kind, NodeId, Walker};
use crate::solver::{Fault, FaultKind};

/// How many nodes of one condition are looked at.
const MOST_NODES: usize = 4_096;
const MOST_SHUNNED: usize = 512;

/// Facts, each with whether it must hold.
type Way = Vec<(FactId, bool)>;

impl Relaxation {
    /// An item that holds whenever the condition at `test` is false.
    pub(super) fn refutation(&mut self, walker: &mut Walker, test: NodeId) -> Result<Item, Fault> {
        if let Some(item) = self.refutations.get(&test) {
            return Ok(*item);
        }
        let mut needs = None;
        for way in self.ways(walker, test)? {
            let mut breaks = Vec::new();
            for (fact, holds) in way {
                let item = self.item(fact, !holds);
                breaks.push(self.link(item, None));
            }
            let broken = self.item_given_by(&breaks);
            needs = self.link(broken, needs);
        }
        let item = self.item_given_by(&[needs]);
        self.refutations.insert(test, item);
        Ok(item)
    }

    /// A new item that follows for nothing from any one of these chains of needs.
    fn item_given_by(&mut self, chains: &[Option<u32>]) -> Item {
        let item = self.problem.items.len() as Item;
        self.problem.items.push(None);
        for &needs in chains {
            self.add_rule(Visit { node: DEAD, needs, is_last: false }, vec![item], 0.0, None);
        }
        item
    }

    fn ways(&mut self, walker: &mut Walker, test: NodeId) -> Result<Vec<Way>, Fault> {
        let origin = &walker.task.origins[test];
        let is_one_look_up = walker.task.code(origin).is_one_look_up(origin.address);
        let (mut ways, mut pending) = (Vec::new(), vec![(test, Way::new())]);
        for _ in 0..MOST_NODES {
            let Some((node, way)) = pending.pop() else { return Ok(ways) };
            walker.effort += EFFORT_FOR_A_VISIT;
            self.visits += 1;
            if let Kind::Fresh = walker.task.kinds[node as usize] {
                match walker.resolve(node) {
                    Err(fault) if !matches!(fault.kind, FaultKind::Thrown(_)) => return Err(fault),
                    _ => {}
                }
            }
            let with = |fact, holds| [&way[..], &[(fact, holds)]].concat();
            let is_followed =
                |fact| !self.abandoned.contains(&walker.task.fluents.predicate_of(fact));
            match walker.task.kinds[node as usize] {
                Kind::Holds => ways.push(way),
                Kind::Has(fact, next) => pending.push((next, with(fact, true))),
                Kind::Lacks(fact, next) if is_followed(fact) => {
                    pending.push((next, with(fact, false)))
                }
                Kind::Any(start, end) => {
                    let children = &walker.task.children[start as usize..end as usize];
                    pending.extend(
                        children.iter().take(MOST_NODES).map(|child| (*child, way.clone())),
                    );
                }
                Kind::Each(probe) => {
                    let real: Vec<_> =
                        walker.real(probe)?.iter().copied().take(MOST_NODES).collect();
                    pending.extend(
                        real.iter()
                            .map(|fact| (walker.task.follow(node, *fact), with(*fact, true))),
                    );
                    // Facts that actions add give more ways, which are not known yet.
                    self.problem.shunned.insert(probe);
                    self.problem.is_partial |=
                        !is_one_look_up || self.problem.shunned.len() > MOST_SHUNNED;
                }
                _ => self.problem.is_partial = true,
            }
        }
        self.problem.is_partial = true;
        Ok(ways)
    }
}
