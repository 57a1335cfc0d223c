//! Inspections, which leave the run as it would have been: the host's questions, and the wording of
//! failures, of which there is more when more events are wanted.

use super::handle::Session;
use super::hooks::HOST;
use crate::agent::Game;
use crate::agent::state::Scheduler;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::program::Program;
use crate::solver::{Inspection, Machine};

/// Under a budget, the work that may go to finding why a step failed, and what wording it counts as.
const WORK_FOR_A_CAUSE: u64 = 500;
const WORK_FOR_A_FAILURE: u64 = 250;

impl Scheduler {
    /// Begins a question of the host's, in which `game` has the host predicates that it provides.
    /// With no game they stay with whoever had them in the last tick.
    pub fn begin_inspection(
        &mut self,
        m: &mut Machine,
        program: &Program,
        game: Option<&dyn Game>,
    ) -> Inspection {
        let (mut inspection, count) = (m.begin_inspection(), program.host_predicates.len());
        let own = self.planner.take().unwrap_or_default();
        let (planner, routes) = &mut self.inspector;
        let mut planner = planner.take().unwrap_or_default();
        (planner.optimise, planner.is_quick, planner.is_asked) = (own.optimise, own.is_quick, true);
        routes.resize(count, false);
        for (index, (&predicate, last)) in program.host_predicates.iter().zip(routes).enumerate() {
            let usual = self.hooks.routes.get(index).is_some_and(|route| *route);
            let (name, arity) = m.indicator(predicate);
            let route = game.map_or(usual, |game| game.provides(&name, arity));
            if route != usual {
                m.reroute(&mut inspection, predicate, route.then_some(HOST));
            }
            if std::mem::replace(last, route) != route {
                planner.forget();
            }
        }

        (self.planner, self.inspector.0) = (Some(planner), Some(own));
        inspection
    }

    pub fn end_inspection(&mut self, m: &mut Machine, inspection: Inspection) {
        std::mem::swap(&mut self.planner, &mut self.inspector.0);
        m.end_inspection(inspection);
    }
}

impl Session<'_> {
    /// Looks for the cause of a failure in a turn. Under a budget it gives up if that takes long.
    pub(in crate::agent) fn find_cause<T>(
        &mut self,
        m: &mut Machine,
        find: impl FnOnce(&mut Self, &mut Machine) -> Option<T>,
    ) -> Option<T> {
        let usual = m.limits.turn_work;
        let most = if self.s.is_budgeted { usual.min(WORK_FOR_A_CAUSE) } else { usual };
        m.inspecting(|m| {
            let since = m.work();
            m.limits.turn_work = most;
            m.allow(most, Limit::TurnWork);
            let cause = find(self, m);
            m.limits.turn_work = usual;
            cause.filter(|_| !self.s.is_budgeted || m.work() - since < most)
        })
    }

    /// Counts the wording of a failure that is worded at every level of detail.
    pub(in crate::agent) fn count_wording(&self, m: &mut Machine) {
        m.count_work(if self.s.is_budgeted { WORK_FOR_A_FAILURE } else { 0 });
    }

    /// Adds to the headline of a search that has just failed what stood in its way, unless the tick
    /// has a budget. That takes further searches.
    pub(in crate::agent) fn explain_search(&mut self, m: &mut Machine, reason: &mut Explanation) {
        let Some(failure) = reason.unexplained.take_if(|_| !self.s.is_budgeted) else { return };
        let ((request, cause), program) = (&*failure, self.program);
        let whole = m.inspecting(|m| {
            self.search(|planner, cx| planner.explain(m, cx, program, request, *cause))
        });
        reason.children = whole.children;
    }
}
