//! The actions that could bring a condition about.

use super::amounts::Want;
use super::negated;
use crate::planner::analysis::conjuncts;
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::program::{Action, Effect};
use crate::term::{Node, Term};

/// An action, with the values that give it the wanted effect.
#[derive(Clone)]
pub(super) struct Way<'a> {
    pub action: &'a Action,
    pub known: Bindings,
}

impl Way<'_> {
    pub fn head(&self) -> Term {
        bindings::fill(&self.action.head.term, &self.known)
    }

    pub fn actor(&self) -> Term {
        bindings::fill(&self.action.head.term.args()[0], &self.known)
    }

    /// Whether the actor would do it to itself, as in `take(ann,ann)`.
    pub fn is_reflexive(&self) -> bool {
        self.head().args()[1..].contains(&self.actor())
    }

    /// Its needs as they are written. A free argument has a value by the time that they are proved,
    /// so those that wait for one are left out.
    pub fn needs(&self) -> Vec<Node> {
        let Way { action, known } = self;
        let is_free = |number| action.free.contains(&number) && !known[number as usize].is_ground();
        let mut members = conjuncts(&action.tests);
        members.retain(|member| !member.term.occurrences().any(is_free));
        members
    }

    /// Whether it needs `fact`, and takes it away.
    pub fn uses_up(&self, fact: &Term) -> bool {
        let mut removes = false;
        Effect::each_change(&self.action.effects, &mut |effect, pattern| {
            removes |= matches!(effect, Effect::Remove(_))
                && bindings::matching(&bindings::fill(&pattern.node.term, &self.known), fact)
                    .is_some();
        });
        removes && self.needs().iter().any(|own| bindings::fill(&own.term, &self.known) == *fact)
    }

    /// An action that its own comparisons rule out is no way at all.
    fn is_ruled_out(&self) -> bool {
        conjuncts(&self.action.tests).iter().any(|need| {
            let test = bindings::fill(&need.term, &self.known);
            matches!(test.parts(), Some((r"\==" | r"\=", [a, b])) if a == b)
        })
    }
}

/// The actions that have an effect which matches `goal`, or which one of `wants` asks for. They are
/// those of `actor`, or else anyone's.
pub(super) fn ways_to_cause<'a>(
    prover: &mut Prover<'a>,
    actor: Option<&Term>,
    goal: &Term,
    wants: &[Want],
) -> Vec<Way<'a>> {
    if wants.is_empty() {
        let (fact, adds) = negated(goal).map_or((goal, true), |fact| (fact, false));
        let helps = |effect: &Effect| matches!(effect, Effect::Remove(_)) != adds;
        return ways_to_change(prover, actor, fact, &helps);
    }
    let each = |want: &Want| {
        ways_to_change(prover, actor, &want.fact(), &|effect| want.is_served_by(effect))
    };
    wants.iter().flat_map(each).collect()
}

fn ways_to_change<'a>(
    prover: &mut Prover<'a>,
    actor: Option<&Term>,
    fact: &Term,
    helps: &dyn Fn(&Effect) -> bool,
) -> Vec<Way<'a>> {
    let Some((name, arity)) = fact.functor() else { return Vec::new() };
    let pair = |who: &Term, fact: &Term| Term::compound("-", [who.clone(), fact.clone()]);
    let wanted = pair(actor.unwrap_or(&Term::Var(fact.variable_bound())), fact);
    let (program, mut ways) = (prover.program, Vec::new());
    for &declaration in program.actions_affecting(prover.machine.predicate(name, arity)) {
        let action = &program.actions[declaration as usize];
        let mut found = None;
        Effect::each_change(&action.effects, &mut |effect, pattern| {
            if helps(effect) && found.is_none() {
                let effect = pair(&action.head.term.args()[0], &pattern.node.term);
                found = prover.unify(&effect, action.variables.len(), &wanted).ok().flatten();
            }
        });
        ways.extend(found.map(|known| Way { action, known }).filter(|way| !way.is_ruled_out()));
    }
    ways
}
