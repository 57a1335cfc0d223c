//! What started a queue.

use super::handle::Session;
use super::number;
use crate::agent::state::{Origin, Queue, own_steps};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::Span;
use crate::planner::{self, Explanation};
use crate::solver::Machine;
use crate::term::Term;

impl Session<'_> {
    /// Reports that a queue of the present NPC has begun.
    pub(in crate::agent) fn emit_start(&mut self, m: &mut Machine, queue: &Queue) {
        let reason = self.wants(Detail::Trace).then(|| Box::new(self.traced_origin(m, queue)));
        self.emit_in(m, &queue.strand.lane, Detail::Actions, || {
            let trigger = match &queue.origin {
                Origin::Reaction(cause) => Some(cause.trigger.clone()),
                _ => None,
            };
            let (goal, priority) = (queue.name.clone(), queue.priority);
            EventKind::GoalStarted { goal, priority, trigger, reason }
        });
    }

    /// The origin of each of an NPC's queues, highest first.
    #[cfg(feature = "tools")]
    pub fn origins(&self, npc: &Term) -> Vec<Explanation> {
        let queues = self.s.roster.mind(npc).into_iter().flat_map(|mind| mind.queues.iter().rev());
        queues.map(|queue| self.origin(queue)).collect()
    }

    /// The origin, with the beliefs that a goal's `when` has just rested on.
    #[cold]
    fn traced_origin(&mut self, m: &mut Machine, queue: &Queue) -> Explanation {
        let (origin, program) = (self.origin(queue), self.program);
        let believer = m.viewer().filter(|_| m.has_beliefs()).cloned();
        let (Origin::Goal(cause), Some(npc)) = (&queue.origin, believer) else { return origin };
        let when = std::slice::from_ref(&cause.trigger);
        let find = |cx: &mut Session, m: &mut Machine| {
            Some(planner::beliefs_behind(m, cx, program, &npc, when))
        };
        origin.because(self.find_cause(m, find).unwrap_or_default())
    }

    pub(in crate::agent) fn origin(&self, queue: &Queue) -> Explanation {
        let (name, priority) = (queue.name.brief(), number(queue.priority));
        let text = match &queue.origin {
            Origin::Steps if queue.name == own_steps() => "in its own steps".to_owned(),
            Origin::Steps => format!("in its own steps, labelled {name}"),
            Origin::Order => "on an order from the host".to_owned(),
            Origin::Party(_) => {
                let leader =
                    queue.strand.lane.leaders().first().map(Term::brief).unwrap_or_default();
                format!("as it is enlisted by {leader}, at priority {priority}")
            }
            Origin::Goal(cause) => {
                let (tick, when) = (cause.tick, &cause.trigger);
                let when = if when.is("true", 0) {
                    String::new()
                } else {
                    format!(" because {}", when.brief())
                };
                format!("for the goal {name}, priority {priority}, chosen on tick {tick}{when}")
            }
            Origin::Reaction(cause) => {
                let (tick, event) = (cause.tick, cause.trigger.brief());
                format!(
                    "for the reaction {name}, priority {priority}, to the event {event} on tick {tick}"
                )
            }
        };
        self.authors_line(place(queue), text)
    }
}

/// Where the declaration that a queue comes from is written.
pub(in crate::agent) fn place(queue: &Queue) -> Span {
    let root = queue.strand.scope_at(0);
    match (&queue.origin, &root.call) {
        (Origin::Goal(cause) | Origin::Reaction(cause), _) => cause.span,
        (_, Some((_, span))) => *span,
        _ => root.step(root.body.first).map_or(Span::NOWHERE, |step| step.span),
    }
}
