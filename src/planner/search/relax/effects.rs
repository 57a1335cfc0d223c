//! The rule for an action or for one of its effects.

use smallvec::{SmallVec, smallvec};

use super::amounts::Updates;
use super::{Item, Meaning, Relaxation, Role, Visit};
use crate::planner::analysis::Code;
use crate::planner::ground::{FactId, Formula, Kind, NodeId, OperatorId, Update, Walker};
use crate::solver::{Fault, How};

/// What a rule brings about.
#[derive(Default)]
pub(super) struct Effects {
    /// Each with whether it is added.
    pub facts: SmallVec<[(FactId, bool); 8]>,
    pub updates: Vec<Update>,
    /// The nodes of the effects that differ from state to state.
    pub branches: Vec<NodeId>,
    pub has_conditions: bool,
}

impl Relaxation {
    pub(super) fn act(
        &mut self,
        walker: &mut Walker,
        visit: Visit,
        id: OperatorId,
    ) -> Result<(), Fault> {
        let operator = walker.task.operators[id as usize];
        let (is_action, is_last) = (visit.role == Role::Action, visit.end.is_some());
        let mut effects = Effects::of(walker, id)?;
        effects.updates.retain(|update| walker.weigh(update.fact, true).is_some());
        if is_action
            && (!(is_last || effects.may_help(walker))
                || walker.is_excluded(id)
                || (!is_last && walker.is_action_vetoed(id)?))
        {
            return Ok(());
        }
        self.problem.is_partial |= effects.has_conditions || operator.cost.is_nan();
        self.problem.is_underpriced |= operator.cost.is_nan();
        let gives = self.give(walker, visit, &effects)?;
        if !effects.updates.is_empty() {
            let may_add = effects.has_conditions
                && walker.task.code_at(operator.node).is_none_or(Code::has_conditional_update);
            let (rule, is_alone) = (self.problem.rules.len() as u32, is_action && !may_add);
            self.updates.push(Updates { rule, all: effects.updates, is_alone, is_last });
        }
        // `max` takes a cost that varies, which is not a number, for 0.
        self.add_rule(visit, &gives, operator.cost.max(0.0), Some(id));
        Ok(())
    }

    /// The items for `effects`, whose consequences are then explored.
    pub(super) fn give(
        &mut self,
        walker: &mut Walker,
        visit: Visit,
        effects: &Effects,
    ) -> Result<SmallVec<[Item; 8]>, Fault> {
        let mut gives = SmallVec::new();
        if visit.end.is_some() {
            return Ok(gives);
        }
        let is_made_up =
            !walker.task.code_at(visit.node).is_some_and(|code| code.adds_known_values);
        for &(fact, adds) in &effects.facts {
            if walker.weigh(fact, adds).is_some() {
                gives.push(self.item(fact, adds));
                if adds && !walker.holds(fact)? {
                    self.reach(walker, fact, is_made_up);
                }
            }
        }
        for &node in &effects.branches {
            gives.push(*self.by_effect.entry(node).or_insert_with(|| {
                let (item, needs) =
                    (self.problem.item(Meaning::Derived), Some(self.links.len() as u32));
                self.links.push((item, None));
                self.pending.push(Visit {
                    needs,
                    is_vague: visit.is_vague,
                    ..Visit::new(node, Role::Effect, None)
                });
                item
            }));
        }
        Ok(gives)
    }
}

impl Effects {
    /// An operator's effects, with those whose conditions no action can change.
    fn of(walker: &mut Walker, id: OperatorId) -> Result<Effects, Fault> {
        let (mut all, mut parts): (_, SmallVec<[OperatorId; 4]>) =
            (Effects::default(), smallvec![id]);
        while let Some(part) = parts.pop() {
            let (operator, task) = (walker.task.operators[part as usize], &*walker.task);
            all.facts.extend(task.effects[operator.removals()].iter().map(|fact| (*fact, false)));
            all.facts.extend(task.effects[operator.additions()].iter().map(|fact| (*fact, true)));
            all.updates.extend_from_slice(&task.updates[operator.updates()]);
            all.branches.extend(&task.effects[operator.sweeps()]);
            for index in operator.conditionals() {
                let (node, before) = (walker.task.effects[index], parts.len());
                let mut take = |end| {
                    parts.extend(if let Kind::Does(part) = end { Some(part) } else { None });
                    true
                };
                if !each_fixed_end(walker, node, &mut take)? {
                    parts.truncate(before);
                    all.branches.push(node);
                    all.has_conditions = true;
                }
            }
        }
        Ok(all)
    }

    fn may_help(&self, walker: &mut Walker) -> bool {
        let moves = self.updates.iter().flat_map(|update| {
            let ways: &[bool] = match (&update.amount, update.how) {
                (Formula::Constant(by), How::Raise | How::Lower) if !self.has_conditions => {
                    if (by.to_float() > 0.0) == (update.how == How::Raise) {
                        &[true]
                    } else {
                        &[false]
                    }
                }
                _ => &[true, false],
            };
            ways.iter().map(|is_up| (update.fact, *is_up))
        });
        let mut changes = self.facts.iter().copied().chain(moves);
        !self.branches.is_empty()
            || changes.any(|(fact, is_up)| walker.weigh(fact, is_up) == Some(true))
    }
}

/// The first end that `node` comes to, or none, if that is the same in every imagined world.
pub(super) fn fixed_end(walker: &mut Walker, node: NodeId) -> Result<Option<Option<Kind>>, Fault> {
    let mut first = None;
    let is_fixed = each_fixed_end(walker, node, &mut |end| first.replace(end).is_some())?;
    Ok(is_fixed.then_some(first))
}

/// Gives `take` each end that `node` comes to until it says no, and says whether they are the same in
/// every imagined world. Nested calls are no deeper than the code.
fn each_fixed_end(
    walker: &mut Walker,
    node: NodeId,
    take: &mut dyn FnMut(Kind) -> bool,
) -> Result<bool, Fault> {
    let mut pending: SmallVec<[NodeId; 8]> = smallvec![node];
    while let Some(node) = pending.pop() {
        walker.toil(4);
        match walker.kind(node)? {
            Kind::Any(start, end) => {
                pending.extend_from_slice(&walker.task.children[start as usize..end as usize])
            }
            Kind::Ask(call) => pending.push(walker.ask(node, call)?),
            Kind::First(test, otherwise) => match fixed_end(walker, test)? {
                Some(Some(Kind::Commit(next))) => pending.push(next),
                Some(_) => pending.push(otherwise),
                None => return Ok(false),
            },
            Kind::Unless(test, next) => match fixed_end(walker, test)? {
                Some(end) => pending.extend(end.is_none().then_some(next)),
                None => return Ok(false),
            },
            end @ (Kind::Commit(_) | Kind::Holds | Kind::Does(_)) if !take(end) => break,
            Kind::Commit(_) | Kind::Holds | Kind::Does(_) => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}
