//! Values for free arguments.
//!
//! Argument positions that share a variable in an action or a rule hold the same sort of thing.
//! A free argument takes the values that the facts and the goal have at the positions of its sort.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reads::{ANY, Rules, Sense, literals};
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::planner::question::declarations;
use crate::planner::request::{Target, as_goal};
use crate::program::{Action, Effect};
use crate::solver::{Fault, Kind, PredId};
use crate::term::Term;

/// How far inside an argument a position can be.
const DEEPEST: usize = 4;
/// How many arguments of one term have positions.
const WIDEST: usize = 64;

/// A sort of thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::planner) struct Domain(u32);

impl Domain {
    pub fn number(self) -> u32 {
        self.0
    }
}

#[derive(Default)]
pub(in crate::planner) struct Domains {
    is_linked: bool,
    /// A forest in which each tree is a domain.
    parents: Vec<u32>,
    /// The member of the forest for each position, which is a pattern with variable 0 there.
    by_position: FxHashMap<Term, u32>,
    positions: Vec<(Term, PredId, u32)>,
    /// The member for variable 0 of each action. Its other variables follow.
    actions: Vec<u32>,
    sources: FxHashMap<Domain, Vec<Source>>,
}

/// A position, and the values that were last seen there.
struct Source {
    position: Term,
    predicate: PredId,
    stamp: Option<u64>,
    values: Vec<Term>,
}

impl Domains {
    pub fn of(
        &mut self,
        prover: &mut Prover,
        rules: &mut Rules,
        declaration: u32,
        variable: u32,
    ) -> Result<Domain, Fault> {
        if !self.is_linked {
            *self = Domains::default();
            self.link_program(prover, rules)?;
            self.is_linked = true;
        }
        Ok(self.find(self.actions[declaration as usize] + variable))
    }

    /// The values of `domain` now, in an order that depends only on the facts and the target.
    pub fn values(
        &mut self,
        prover: &mut Prover,
        domain: Domain,
        target: &Target,
    ) -> Result<Arc<[Term]>, Fault> {
        let mut values = self.in_facts(prover, domain)?;
        let named = match target {
            Target::Goals(goals) => {
                let goal = as_goal(goals).term;
                values.extend(self.through_goal(prover, &goal, domain)?);
                self.in_goal(prover, &goal, domain)
            }
            Target::Action(action) => self.in_action(prover, action, domain)?,
        };
        prover.machine.charge(values.len() as u64)?;
        let mut seen = FxHashSet::default();
        let all = values.into_iter().chain(named).filter(Term::is_ground);
        Ok(all.filter(|value| seen.insert(value.clone())).collect())
    }

    fn domain_at(&mut self, position: &Term) -> Option<Domain> {
        self.by_position.get(position).copied().map(|member| self.find(member))
    }

    fn in_facts(&mut self, prover: &mut Prover, domain: Domain) -> Result<Vec<Term>, Fault> {
        let mut values = Vec::new();
        for source in self.sources.get_mut(&domain).into_iter().flatten() {
            values.extend_from_slice(source.refresh(prover)?);
        }
        Ok(values)
    }

    /// The values at the other places of the goal's variables that stand at a position of `domain`,
    /// such as the foods in `[food(F), holding(me, F)]`.
    fn through_goal(
        &mut self,
        prover: &mut Prover,
        goal: &Term,
        domain: Domain,
    ) -> Result<Vec<Term>, Fault> {
        let (mut values, mut places) = (Vec::new(), Vec::new());
        if goal.is_ground() {
            return Ok(values);
        }
        let literals = literals(prover.machine, goal, Sense::BOTH).0;
        for literal in &literals {
            for (position, part) in positions(&literal.term, |part| !part.is_ground()) {
                if matches!(part, Term::Var(_)) && *part != ANY {
                    places.push((self.domain_at(&position), position, part, literal));
                }
            }
        }
        let linked = places.iter().filter(|place| place.0 == Some(domain));
        let linked: FxHashSet<&Term> = linked.map(|place| place.2).collect();
        let mut domains = vec![domain];
        for (own, position, _, literal) in
            places.into_iter().filter(|place| linked.contains(place.2))
        {
            match (own, prover.machine.kind(literal.predicate), literal.term.parts()) {
                (Some(own), ..) if domains.contains(&own) => {}
                (Some(own), ..) => {
                    domains.push(own);
                    values.extend(self.in_facts(prover, own)?);
                }
                (_, Kind::Library { .. }, Some(("member", [Term::Var(_), list]))) => {
                    values.extend(list.list_parts().0.into_iter().cloned());
                }
                (_, Kind::Facts | Kind::Rules, _) => {
                    values.extend_from_slice(
                        Source::new(position, literal.predicate).refresh(prover)?,
                    );
                }
                _ => {}
            }
        }
        Ok(values)
    }

    fn in_goal(&mut self, prover: &mut Prover, goal: &Term, domain: Domain) -> Vec<Term> {
        let mut values = Vec::new();
        for literal in literals(prover.machine, goal, Sense::BOTH).0 {
            for (position, value) in positions(&literal.term, |_| true) {
                if self.domain_at(&position) == Some(domain) {
                    values.push(value.clone());
                }
            }
        }
        values
    }

    fn in_action(
        &mut self,
        prover: &mut Prover,
        target: &Term,
        domain: Domain,
    ) -> Result<Vec<Term>, Fault> {
        let (mut values, program) = (Vec::new(), prover.program);
        for &declaration in declarations(prover, target) {
            let action = &program.actions[declaration as usize];
            let head = &action.head.term;
            let Some(known) = prover.unify(head, action.variables.len(), target)? else { continue };
            for variable in head.variables() {
                if self.find(self.actions[declaration as usize] + variable) == domain {
                    values.push(known[variable as usize].clone());
                }
            }
            for goal in parts(action) {
                values.extend(self.in_goal(prover, &bindings::fill(goal, &known), domain));
            }
        }
        Ok(values)
    }

    fn link_program(&mut self, prover: &mut Prover, rules: &mut Rules) -> Result<(), Fault> {
        for action in &prover.program.actions {
            let first = self.link(prover, action.variables.len() as u32, parts(action));
            self.actions.push(first);
        }
        for predicate in prover.machine.predicates() {
            if let Kind::Rules = prover.machine.kind(predicate) {
                for (head, body) in rules.clauses(prover.machine, predicate)?.iter() {
                    self.link(
                        prover,
                        head.variable_bound().max(body.variable_bound()),
                        [head, body],
                    );
                }
            }
        }
        // Predicates made while running are numbered differently after a save is loaded.
        self.positions.sort_by(|a, b| a.0.cmp(&b.0));
        for (position, predicate, member) in std::mem::take(&mut self.positions) {
            let domain = self.find(member);
            self.sources.entry(domain).or_default().push(Source::new(position, predicate));
        }
        Ok(())
    }

    /// Links the positions in `goals`, which share `count` variables. Gives the first one's member.
    fn link<'t>(
        &mut self,
        prover: &mut Prover,
        count: u32,
        goals: impl IntoIterator<Item = &'t Term>,
    ) -> u32 {
        let first = self.parents.len() as u32;
        self.parents.extend(first..first + count);
        let member = |term: &Term| match term {
            Term::Var(number) if *number < count => Some(first + number),
            _ => None,
        };
        for goal in goals {
            for literal in literals(prover.machine, goal, Sense::BOTH).0 {
                if let Kind::Library { .. } = prover.machine.kind(literal.predicate) {
                    if let Some(("=" | "==", [left, right])) = literal.term.parts()
                        && let (Some(left), Some(right)) = (member(left), member(right))
                    {
                        self.unite(left, right);
                    }
                    continue;
                }
                for (position, part) in positions(&literal.term, |part| !part.is_ground()) {
                    let Some(variable) = member(part) else { continue };
                    let at = *self.by_position.entry(position.clone()).or_insert_with(|| {
                        self.positions.push((position, literal.predicate, variable));
                        variable
                    });
                    self.unite(at, variable);
                }
            }
        }
        first
    }

    fn find(&mut self, mut member: u32) -> Domain {
        while self.parents[member as usize] != member {
            let above = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = above;
            member = above;
        }
        Domain(member)
    }

    fn unite(&mut self, a: u32, b: u32) {
        let (Domain(a), Domain(b)) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}

impl Source {
    fn new(position: Term, predicate: PredId) -> Source {
        Source { position, predicate, stamp: None, values: Vec::new() }
    }

    fn refresh(&mut self, prover: &mut Prover) -> Result<&[Term], Fault> {
        let machine = &mut *prover.machine;
        let stamp =
            machine.stamp_as_read(self.predicate).filter(|_| !machine.is_hidden(self.predicate));
        if machine.believes() != Some(self.predicate) {
            machine.note_predicate(self.predicate);
        }
        if stamp.is_none() || stamp != self.stamp {
            let mut fresh = 0;
            let pattern = self.position.substitute(|number| {
                fresh += 1;
                Term::Var(if number == 0 { 0 } else { fresh })
            });
            let (mut facts, mut asked) = (Vec::new(), pattern.clone());
            // What others believe gives the actor no ideas.
            if let (true, Some(actor), [who, said]) =
                (machine.believes() == Some(self.predicate), machine.viewer(), pattern.args())
                && who != actor
            {
                asked = Term::compound("believes", [actor.clone(), said.clone()]);
            }
            prover.stored(&asked, &mut facts)?;
            let value = |fact| bindings::value_of(&bindings::matching(&pattern, fact)?, 0).cloned();
            let mut seen = FxHashSet::default();
            let values = facts.iter().filter_map(value).filter(|value| seen.insert(value.clone()));
            (self.values, self.stamp) = (values.collect(), stamp);
        }
        Ok(&self.values)
    }
}

/// The conditions and the facts that an action names.
fn parts(action: &Action) -> Vec<&Term> {
    let keeps = action.keeps.iter().map(|condition| &condition.node);
    let mut parts: Vec<_> = [&action.tests].into_iter().chain(keeps).map(|own| &own.term).collect();
    let mut pending: Vec<_> = action.effects.iter().collect();
    while let Some(effect) = pending.pop() {
        match effect {
            Effect::Add(pattern) | Effect::Remove(pattern) | Effect::Update(_, pattern) => {
                parts.push(&pattern.node.term)
            }
            Effect::If(test, inner) | Effect::Each(test, inner) => {
                parts.push(&test.node.term);
                pending.extend(inner);
            }
            Effect::Notify(..) | Effect::Inform(_) => {}
        }
    }
    parts
}

/// Each part of `literal` that `is_wanted`, with its position.
fn positions(literal: &Term, is_wanted: impl Fn(&Term) -> bool) -> Vec<(Term, &Term)> {
    let mut found = vec![(Term::Var(0), literal)];
    let mut level = 0..1;
    for _ in 0..DEEPEST {
        for outer in level.clone() {
            let (position, term) = found[outer].clone();
            let Some((name, arity)) = term.functor() else { continue };
            for (index, arg) in
                term.args().iter().enumerate().filter(|(_, arg)| is_wanted(arg)).take(WIDEST)
            {
                let args = (0..arity).map(|own| if own == index { Term::Var(0) } else { ANY });
                found.push((bindings::fill(&position, &[Term::compound(name, args)]), arg));
            }
        }
        level = level.end..found.len();
    }
    found.split_off(1)
}
