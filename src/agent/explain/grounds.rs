//! The beliefs, and the rows of sheets, that an NPC's present queue rests on.

use super::why::Explainer;
use crate::agent::state::{Doing, Origin, Queue, Strand};
use crate::planner::{self, Explanation};
use crate::program::StepKind;
use crate::solver::{Bindings, Machine};
use crate::term::Term;

/// At most this many conditions are proved again.
const MOST_CONDITIONS: usize = 256;

impl Explainer<'_, '_> {
    pub(super) fn grounds(&mut self, m: &mut Machine, npc: &Term) -> Vec<Explanation> {
        let (program, mut grounds) = (self.cx.program, Vec::new());
        let top = self.cx.s.roster.mind(npc).and_then(|mind| mind.foremost());
        let top = top.filter(|_| m.has_beliefs() || program.has_rows());
        let Some(conditions) = top.map(|top| self.conditions(top)) else { return grounds };
        if m.has_beliefs() {
            grounds = planner::beliefs_behind(m, self.cx, program, npc, &conditions);
        }
        if program.has_rows() {
            grounds.extend(planner::rows_behind(m, self.cx, program, npc, &conditions));
        }
        grounds
    }

    /// What started the queue, what gave its variables their values, and what its plan needs.
    fn conditions(&self, queue: &Queue) -> Vec<Term> {
        let mut conditions = Vec::new();
        match &queue.origin {
            Origin::Goal(cause) => conditions.push(cause.trigger.clone()),
            Origin::Reaction(cause)
                if matches!(cause.trigger.name(), Some("noticed" | "heard")) =>
            {
                conditions.extend(cause.trigger.args().last().cloned())
            }
            _ => {}
        }
        for strand in queue.strand.tree().take(MOST_CONDITIONS) {
            self.add_conditions(strand, &mut conditions);
        }
        conditions.truncate(MOST_CONDITIONS);
        conditions
    }

    fn add_conditions(&self, strand: &Strand, conditions: &mut Vec<Term>) {
        for scope in strand.callers.iter().chain([&strand.scope]).take(MOST_CONDITIONS) {
            for step in &scope.body.steps {
                if let StepKind::If(test, ..)
                | StepKind::While(test, _)
                | StepKind::Each(test, _)
                | StepKind::Wait(test)
                | StepKind::Goal(test) = &step.kind
                {
                    let parts =
                        test.node.sequence().into_iter().filter(|part| !part.term.is_ground());
                    conditions
                        .extend(parts.map(|part| scope.filled(&part.term)).filter(Term::is_ground));
                }
            }
        }
        let planned =
            if let Doing::Pursuing(pursuit) = &strand.doing { pursuit.rest() } else { &[] };
        for step in
            strand.running.iter().map(|running| running.step()).chain(planned.iter().cloned())
        {
            let (action, mut bindings) =
                (&self.cx.program.actions[step.declaration as usize], Bindings::default());
            bindings.reset_to(&step.bindings, action.variables.len());
            conditions.push(bindings.filled(&action.tests.term));
        }
    }
}
