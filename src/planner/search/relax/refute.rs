//! What a negation needs in the relaxed problem: that each way to prove its condition is broken.
//!
//! This is what lets an estimate count the work in "none is dirty" and "every lamp is lit". A way
//! that cannot be followed is left out, which only makes the negation easier.

use smallvec::SmallVec;

use super::{Item, Meaning, Needs, Relaxation, Role, Visit};
use crate::planner::ground::{DEAD, FactId, Kind, NodeId, Walker};
use crate::planner::prover::is_scripts;
use crate::solver::Fault;

/// How many tests of one condition are looked at.
const MOST_TESTS: usize = 16_384;
const MOST_SHUNNED: usize = 512;

/// One thing that a way to prove a condition rests on.
#[derive(Clone, Copy)]
enum Prop {
    Fact(FactId, bool),
    Comparison(u32),
    /// The condition at this node is false.
    Negation(NodeId),
}

type Way = SmallVec<[Prop; 4]>;

impl Relaxation {
    /// An item that holds whenever the condition at `test` is false, unless it is always true.
    pub(super) fn refutation(
        &mut self,
        walker: &mut Walker,
        test: NodeId,
    ) -> Result<Option<Item>, Fault> {
        if let Some(item) = self.by_condition.get(&(test, false)) {
            return Ok(Some(*item));
        }
        let (mut needs, ways) = (None, self.ways(walker, test)?);
        if ways.iter().any(Way::is_empty) {
            return Ok(None);
        }
        for way in ways {
            let breaks: SmallVec<[Needs; 4]> =
                way.into_iter().map(|prop| self.breaking(walker, prop)).collect();
            let broken = self.item_given_by(&breaks);
            needs = self.link(broken, needs);
        }
        let item = self.item_given_by(&[needs]);
        self.by_condition.insert((test, false), item);
        Ok(Some(item))
    }

    fn breaking(&mut self, walker: &Walker, prop: Prop) -> Needs {
        let item = match prop {
            Prop::Fact(fact, holds) => self.item(fact, !holds),
            Prop::Comparison(id) => return self.comparing(walker.task, None, id, false),
            Prop::Negation(node) => *self.by_condition.entry((node, true)).or_insert_with(|| {
                let item = self.problem.item(Meaning::Derived);
                self.pending.push(Visit::new(node, Role::Condition, Some(item)));
                item
            }),
        };
        self.link(item, None)
    }

    /// A new item that follows for nothing from any one of these chains of needs.
    fn item_given_by(&mut self, chains: &[Needs]) -> Item {
        // A single need can stand for itself.
        if let [Some(only)] = chains
            && let (item, None) = self.links[*only as usize]
        {
            return item;
        }
        let item = self.problem.item(Meaning::Derived);
        for &needs in chains {
            self.add_rule(
                Visit { needs, ..Visit::new(DEAD, Role::Condition, Some(item)) },
                &[],
                0.0,
                None,
            );
        }
        item
    }

    fn ways(&mut self, walker: &mut Walker, test: NodeId) -> Result<Vec<Way>, Fault> {
        let origin = &walker.task.origins[test];
        let is_one_look_up = walker.task.code(origin).is_one_look_up(origin.address);
        let (mut ways, mut pending, most) =
            (Vec::new(), vec![(test, Way::new())], self.visits + MOST_TESTS);
        while let Some((node, way)) = pending.pop() {
            let kind = walker.kind(node).and_then(|kind| match kind {
                Kind::Ask(call) => walker.ask(node, call).map(Kind::Commit),
                kind => Ok(kind),
            });
            let kind = match kind {
                Err(fault) if is_scripts(&fault) => Kind::Open,
                other => other?,
            };
            match kind {
                Kind::Any(..) | Kind::Commit(_) => walker.toil(8),
                _ if self.visits >= most => {
                    self.problem.is_partial = true;
                    break;
                }
                _ => self.count(walker),
            }
            let with = |prop| way.iter().copied().chain([prop]).collect::<Way>();
            let is_followed =
                |fact| !self.abandoned.contains(&walker.task.fluents.predicate_of(fact));
            match kind {
                Kind::Holds => ways.push(way),
                Kind::Commit(next) => pending.push((next, way)),
                Kind::Has(fact, next) if is_followed(fact) => {
                    pending.push((next, with(Prop::Fact(fact, true))))
                }
                Kind::Lacks(fact, next) if is_followed(fact) => {
                    pending.push((next, with(Prop::Fact(fact, false))))
                }
                Kind::Compare(id, next) => pending.push((next, with(Prop::Comparison(id)))),
                Kind::Unless(inner, next) => pending.push((next, with(Prop::Negation(inner)))),
                Kind::Any(start, end) => {
                    let children = &walker.task.children[start as usize..end as usize];
                    pending.extend(children.iter().map(|child| (*child, way.clone())));
                }
                Kind::Each(probe)
                    if !self.abandoned.contains(&walker.task.fluents.predicate_of_probe(probe)) =>
                {
                    for fact in walker.real(probe)?.to_vec() {
                        pending
                            .push((walker.task.follow(node, fact), with(Prop::Fact(fact, true))));
                    }
                    // Facts that actions add give more ways, which are not known yet.
                    self.problem.shunned.insert(probe);
                    self.problem.is_partial |=
                        !is_one_look_up || self.problem.shunned.len() > MOST_SHUNNED;
                }
                _ => self.problem.is_partial = true,
            }
        }
        Ok(ways)
    }
}
