//! How each of an NPC's goals appeals to it now.

use super::why::Explainer;
use crate::agent::session::place;
use crate::agent::state::Mind;
use crate::agent::turn::{each_candidate, is_satisfied};
use crate::diagnostic::Span;
use crate::program::Routine;
use crate::solver::{Access, Bindings, Fault, Looks, Machine, Viewpoint};
use crate::syntax::Keyword;
use crate::term::Term;

/// At most this many solutions of one goal's `when` are looked at, and the best few of them kept.
const LOOKED_AT: usize = 200;
const KEPT: usize = 6;

pub(crate) struct Rating {
    pub name: Term,
    /// Its priority or its score, unless its `when` is false.
    pub priority: Option<f64>,
    pub appeal: Appeal,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Appeal {
    Running,
    Suspended,
    /// It could start, if nothing outranked it.
    Ready,
    Resting,
    /// What it wants holds already.
    Satisfied,
    /// Its `when` is false.
    Inapplicable,
    /// Its `when`, its priority or its `wants` raises an error.
    Broken,
}

impl Explainer<'_, '_> {
    /// The NPC's queues, and then the goals that have none, each with the highest first.
    pub fn ratings(&mut self, m: &mut Machine, npc: &Term) -> Vec<Rating> {
        let Some(mind) = self.cx.s.roster.mind(npc) else { return Vec::new() };
        let queued = mind.queues.iter().enumerate().rev().map(|(index, queue)| Rating {
            name: queue.name.clone(),
            priority: Some(queue.priority),
            appeal: if mind.has_turn(index) { Appeal::Running } else { Appeal::Suspended },
            span: place(queue),
        });
        let (mut all, mut others): (Vec<_>, _) = (queued.collect(), Vec::new());
        for goal in self.cx.repertoire().of_kind(Keyword::Goal) {
            let viewpoint = Viewpoint::of(npc.clone(), Access::Read);
            let rated = m.looking(viewpoint, |m| self.rate(m, npc, goal));
            others.extend(rated.unwrap_or_else(|_| vec![unrated(goal, Appeal::Broken)]));
        }
        others.retain(|own| !all.iter().any(|queued| own.name.matches(&queued.name)));
        highest_first(&mut others);
        all.append(&mut others);
        all
    }

    fn rate(&mut self, m: &mut Machine, npc: &Term, goal: &Routine) -> Result<Vec<Rating>, Fault> {
        let (mut bindings, mut found) = (Bindings::default(), Vec::<Rating>::new());
        if !goal.bind_for(m, &npc.clone().into(), &mut bindings)? {
            return Ok(found);
        }
        let mut left = LOOKED_AT;
        each_candidate(m, self.cx, goal, &mut bindings, |m, cx, name, priority, bindings| {
            let is_met = is_satisfied(m, cx, goal, bindings)?;
            let appeal = if is_met { Appeal::Satisfied } else { Appeal::Ready };
            if found.iter().all(|own| own.name != name) {
                found.push(Rating { name, priority: Some(priority), appeal, span: goal.span });
            }
            left -= 1;
            Ok(left > 0)
        })?;
        let mind = self.cx.s.roster.mind(npc);
        for own in found.iter_mut().filter(|own| own.appeal == Appeal::Ready) {
            if mind.is_some_and(|mind| is_resting(mind, &own.name, m.now)) {
                own.appeal = Appeal::Resting;
            }
        }
        highest_first(&mut found);
        found.truncate(KEPT);
        Ok(if found.is_empty() { vec![unrated(goal, Appeal::Inapplicable)] } else { found })
    }
}

/// Whether the goal will still be resting in the next tick.
fn is_resting(mind: &Mind, name: &Term, now: i64) -> bool {
    mind.resting.iter().any(|(own, end)| own == name && *end > now.saturating_add(1))
}

fn unrated(goal: &Routine, appeal: Appeal) -> Rating {
    Rating { name: goal.head.term.renumbered(), priority: None, appeal, span: goal.span }
}

fn highest_first(ratings: &mut [Rating]) {
    let height = |own: &Rating| own.priority.unwrap_or(f64::NEG_INFINITY);
    ratings.sort_by(|one, other| height(other).total_cmp(&height(one)));
}
