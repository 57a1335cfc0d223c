//! What a strand is doing when it waits for branches, or for another NPC.

use super::why::{Explainer, SHOWN};
use crate::agent::state::{Doing, Fork, Queue, Strand};
use crate::planner::Explanation;
use crate::term::Term;

impl Explainer<'_, '_> {
    pub(super) fn in_company(
        &self,
        npc: &Term,
        queue: &Queue,
        strand: &Strand,
        reach: u32,
    ) -> Option<Explanation> {
        let step = strand.scope.step(strand.at)?;
        match &strand.doing {
            Doing::Asking(asked) => {
                let own = self.cx.authors_line(
                    step.span,
                    format!("for the step {}", strand.scope.shown(step).brief()),
                );
                Some(self.waiting_for(npc, &asked.0, asked.1, reach).because([own]))
            }
            Doing::Forking(fork) => {
                let mut branches = self.branches(npc, queue, fork, reach);
                let (name, count) = (npc.brief(), branches.len());
                let leader = || Some(strand.lane.leaders().first()?.brief());
                let text = match (step.node.term.args().is_empty().then(leader).flatten(), count) {
                    (Some(leader), 0) => format!("{name} waits for {leader} to give it steps"),
                    (Some(_), 1) => return branches.pop(),
                    (Some(leader), _) => {
                        format!("{name} is following {count} orders of {leader}'s")
                    }
                    (None, _) => {
                        let (word, all) =
                            (step.node.term.name().unwrap_or_default(), fork.branches.len());
                        let left = fork.branches.iter().filter(|own| own.exit.is_none()).count();
                        let state = if fork.ending.is_some() { "cleaning up" } else { "under way" };
                        format!(
                            "{name} is in {word}(...), with {left} of its {all} branches {state}"
                        )
                    }
                };
                Some(self.cx.authors_line(step.span, text).because(branches))
            }
            _ => None,
        }
    }

    fn branches(&self, npc: &Term, queue: &Queue, fork: &Fork, reach: u32) -> Vec<Explanation> {
        let live = fork.branches.iter().filter(|own| own.exit.is_none()).take(SHOWN);
        live.map(|own| self.chain(npc, queue, &own.strand, reach)).collect()
    }

    /// As in "ann is waiting for bob, who is doing dance(bob), for 2 more turns".
    fn waiting_for(&self, npc: &Term, other: &Term, number: u64, reach: u32) -> Explanation {
        let given = self.cx.s.roster.mind(other).and_then(|mind| mind.given(number));
        let given = given.filter(|(.., branch)| branch.exit.is_none());
        let (npc, name) = (npc.brief(), other.brief());
        match given {
            None => {
                Explanation::new(format!("{npc} will learn on its next turn how {name} has got on"))
            }
            Some(_) if reach == 0 => Explanation::new(format!("{npc} is waiting for {name}")),
            Some((queue, _, branch)) => {
                let mut why = self.chain(other, queue, &branch.strand, reach - 1);
                let doing = why.text.strip_prefix(&name).unwrap_or(&why.text);
                why.text = format!("{npc} is waiting for {name}, who{doing}");
                why
            }
        }
    }
}
