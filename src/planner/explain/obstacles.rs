//! What stands in the way of a plan.
//!
//! This works back from the goal. At each point a few short searches tell which of the conditions
//! is the one out of reach, and the actions that could bring it about are looked at in turn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::amounts::{self, Want};
use super::beliefs::mistakes_against;
use super::reasons::{Obstacle, Reason, Weight, lines, most_telling, telling, winnow};
use super::trials::Trials;
use super::{branches, is_hidden, kind, line, negated, shown};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::planner::analysis::{Stretch, conjuncts};
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::planner::question::{declarations, with_actor};
use crate::planner::request::{NoPlan, Request, Target, as_goal};
use crate::program::{Action, Effect, Program, cooldown_fact};
use crate::solver::{Context, Kind, Machine, NoHooks};
use crate::term::{Node, Term};

const DEEPEST: usize = 20;
const MOST_LINES: usize = 30;
const NO_WAY: &str = "no sequence of actions leads to it";

/// Why `request` has no plan, as a tree whose leaves name what stood in the way.
pub(in crate::planner) fn explain(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    request: &Request,
    failure: NoPlan,
    is_quick: bool,
) -> Explanation {
    Prover::new(machine, context, program).searching(&request.actor, |prover| {
        let trials = Trials::new(prover, request, failure);
        let mut inquest = Inquest { trials, failure, seen: FxHashMap::default() };
        let reasons = match &request.target {
            Target::Goals(goals) => inquest.goals(prover, &as_goal(goals)),
            Target::Action(action) => inquest.order(prover, &with_actor(action, &request.actor)),
        };
        let mut causes = lines(reasons, &mut { MOST_LINES });
        if causes.is_empty() {
            causes.extend(inquest.trials.forbidden(prover, request.target.clone(), true));
        }
        if causes.is_empty() {
            causes = inquest.trials.valueless(prover);
        }
        if let NoPlan::Limit(busiest) = failure {
            causes.insert(0, gave_up(prover, busiest, is_quick));
        } else if causes.is_empty() {
            causes.push(Explanation::new(NO_WAY));
        }
        first_line(prover, request).because(causes)
    })
}

/// What [`explain`] can say without searching again.
pub(in crate::planner) fn headline(
    machine: &mut Machine,
    program: &Program,
    request: Request,
    failure: NoPlan,
    is_quick: bool,
) -> Explanation {
    let context = &mut NoHooks;
    let prover = &Prover::new(machine, context, program);
    let cause = match failure {
        NoPlan::Limit(busiest) => gave_up(prover, busiest, is_quick),
        NoPlan::Impossible => Explanation::new(NO_WAY),
    };
    let line = first_line(prover, &request).because([cause]);
    Explanation { unexplained: Some(Box::new((request, failure))), ..line }
}

fn first_line(prover: &Prover, request: &Request) -> Explanation {
    let wanted = match &request.target {
        Target::Goals(goals) => {
            shown(&conjuncts(&as_goal(goals)).into_iter().map(|own| own.term).collect::<Vec<_>>())
        }
        Target::Action(action) => with_actor(action, &request.actor).brief(),
    };
    line(prover, format!("no plan for {}: {wanted}", request.actor.brief()), request.span)
}

/// What to say of a search that reached its limit. `busiest` made most of its states.
fn gave_up(prover: &Prover, busiest: [Option<u32>; 3], is_quick: bool) -> Explanation {
    let limit = Limit::SearchStates.describe(&prover.machine.limits);
    let text = format!("the search gave up at {limit}; {}", Limit::SearchStates.help());
    let culprit = |declaration: u32| {
        let head = &prover.program.actions[declaration as usize].head;
        let name = head.term.functor().map(|(name, arity)| Term::indicator(name, arity).brief());
        line(prover, format!("{} made many of the states", name.unwrap_or_default()), head.span())
    };
    let cure = Explanation::new(match is_quick || prover.program.plans_quickly {
        true => "the goal may be impossible; if it is not, split it into smaller achieve steps",
        false => "if a good plan will do in place of the cheapest, add :- planning(quick).",
    });
    Explanation::new(text).because(busiest.into_iter().flatten().map(culprit).chain([cure]))
}

struct Inquest<'a> {
    trials: Trials<'a>,
    failure: NoPlan,
    /// Conditions that have been accounted for, and the weight of naming them again.
    seen: FxHashMap<Term, Weight>,
}

impl Inquest<'_> {
    fn goals(&mut self, prover: &mut Prover, goal: &Node) -> Vec<Reason> {
        let members = conjuncts(goal);
        let terms: Vec<_> = members.iter().map(|member| member.term.clone()).collect();
        match self.obstacle(prover, &members, 1) {
            Some(whole) if whole.goals == terms && whole.remark.is_empty() => whole.causes,
            obstacle => obstacle.map(|obstacle| obstacle.of(prover, "it")).into_iter().collect(),
        }
    }

    fn order(&mut self, prover: &mut Prover, wanted: &Term) -> Vec<Reason> {
        let (mut reasons, mut is_declared) = (Vec::new(), false);
        for &declaration in declarations(prover, wanted) {
            let action = &prover.program.actions[declaration as usize];
            let known = prover.unify(&action.head.term, action.variables.len(), wanted);
            if let Ok(Some(known)) = known {
                is_declared = true;
                reasons.extend(self.action(prover, action, known, 0));
            }
        }
        if !is_declared {
            reasons.push(telling(Explanation::new("no action is declared that matches it")));
        }
        reasons
    }

    /// One of `members` that is out of reach by itself, or else a few that are together.
    fn obstacle(
        &mut self,
        prover: &mut Prover,
        members: &[Node],
        depth: usize,
    ) -> Option<Obstacle> {
        let (mut earlier, mut alone) = (FxHashSet::default(), Vec::new());
        for member in members {
            // A test means something else without the values that earlier goals give it.
            let kind = kind(prover, &member.term);
            let variables = member.term.variables();
            if kind == Some(Kind::Facts)
                || (kind == Some(Kind::Rules) && self.trials.is_fixed(prover, &member.term))
                || !variables.iter().any(|number| earlier.contains(number))
            {
                alone.push(member);
            }
            earlier.extend(variables);
        }
        alone.sort_by_cached_key(|member| !self.trials.is_fixed(prover, &member.term));
        let mut doubtful = None;
        for member in alone {
            match self.trials.reach(prover, std::slice::from_ref(member)) {
                Some(NoPlan::Impossible) => return Some(self.account(prover, member, depth)),
                Some(NoPlan::Limit(_)) => doubtful = doubtful.or(Some(member)),
                None => {}
            }
        }
        let mut prefixes = (2..=members.len()).map(|count| &members[..count]);
        match prefixes.find(|prefix| self.trials.is_impossible(prover, prefix)) {
            Some(prefix) => Some(self.together(prover, prefix, depth)),
            None if self.failure != NoPlan::Impossible => None,
            None => Some(self.account(prover, doubtful?, depth)),
        }
    }

    /// Says why `members` are out of reach together, though all but the last are not.
    fn together(&mut self, prover: &mut Prover, members: &[Node], depth: usize) -> Obstacle {
        let mut members = members.to_vec();
        for index in (0..members.len() - 1).rev() {
            let fewer = [&members[..index], &members[index + 1..]].concat();
            let variables = members[index].term.variables();
            let is_linked =
                |other: &Node| other.term.occurrences().any(|own| variables.contains(&own));
            if !fewer.iter().any(is_linked) && self.trials.is_impossible(prover, &fewer) {
                members = fewer;
            }
        }
        let whole = Stretch::join(&members);
        let cause = self.trials.forbidden(prover, Target::Goals(whole.term.clone()), true);
        // With the values that one of them has now, such as where a thing lies, the rest can be
        // followed further.
        let width = whole.term.variable_bound();
        for member in members.iter().rev().filter(|_| cause.is_none() && depth < DEEPEST) {
            let solutions = prover.solutions(&member.term, Span::NOWHERE, width, 1);
            if let Ok(Some(values)) = solutions.map(|mut all| all.pop())
                && values.iter().any(|(_, value)| value.is_ground())
            {
                let fill = |own: &Node| Node::at(bindings::apply(&own.term, &values), own.span());
                let narrowed: Vec<_> = members.iter().map(fill).collect();
                match self.obstacle(prover, &narrowed, depth + 1) {
                    Some(obstacle) if obstacle.weight != Weight::Fixed => return obstacle,
                    _ => break,
                }
            }
        }
        let remark =
            if cause.is_none() { ", which no plan makes true together" } else { " together" };
        Obstacle {
            goals: members.into_iter().map(|member| member.term).collect(),
            span: whole.span(),
            remark: remark.into(),
            weight: Weight::Telling,
            causes: cause.into_iter().map(telling).collect(),
        }
    }

    /// Says why `member`, which is out of reach, is so.
    fn account(&mut self, prover: &mut Prover, member: &Node, depth: usize) -> Obstacle {
        let (goal, span) = (&member.term, member.span());
        let end = |remark: &str, weight| {
            let (goals, remark) = (vec![goal.clone()], remark.to_owned());
            Obstacle { goals, span, remark, weight, causes: Vec::new() }
        };
        let is_fixed = self.trials.is_fixed(prover, goal);
        let mistakes = mistakes_against(prover, goal);
        if !mistakes.is_empty() {
            let remark = format!(
                ", which holds, but not as far as {} knows",
                self.trials.request.actor.brief()
            );
            return Obstacle {
                causes: mistakes.into_iter().map(telling).collect(),
                ..end(&remark, Weight::Telling)
            };
        } else if cooldown_fact(goal).is_some() {
            return end(", which no plan waits for", Weight::Telling);
        } else if negated(goal).is_none() && is_hidden(prover, goal) {
            let actor = self.trials.request.actor.brief();
            return end(&format!(", which is hidden from {actor}"), Weight::Telling);
        }
        let branches = if is_fixed { Vec::new() } else { branches(prover, goal) };
        let wants = amounts::wants(prover, goal);
        let ways = self.ways_to_cause(prover, goal, &wants);
        if !wants.is_empty() && ways.is_empty() {
            return end(
                &format!(", but {}", amounts::standing(prover, &wants, "no action")),
                Weight::Telling,
            );
        } else if branches.is_empty() && ways.is_empty() {
            let is_fact = kind(prover, negated(goal).unwrap_or(goal)) == Some(Kind::Facts);
            let remark = if is_fact { ", which no action causes" } else { ", which never holds" };
            return end(remark, if is_fixed { Weight::Fixed } else { Weight::Telling });
        } else if let Some(weight) = self.seen.get(&goal.renumbered()) {
            return end(", as above", *weight);
        } else if depth >= DEEPEST || self.trials.is_spent() {
            return end("", Weight::Telling);
        }

        self.seen.insert(goal.renumbered(), Weight::Repeated);
        let mut inner = Vec::new();
        for branch in &branches {
            let members = conjuncts(&Node::at(branch.renumbered(), span));
            let unbound = bindings::unbound(branch.variables().len());
            let known = self.trials.instances(prover, &members, unbound).swap_remove(0);
            inner.extend(self.obstacle(prover, &filled(&members, &known), depth + 1));
        }
        let is_idle = |own: &Obstacle| own.weight == Weight::Fixed && own.causes.is_empty();
        if !inner.iter().all(is_idle) {
            inner.retain(|obstacle| !is_idle(obstacle));
        }
        if inner.len() == 1 && ways.is_empty() {
            return inner.remove(0);
        }
        let mut causes: Vec<_> =
            inner.into_iter().map(|inner| inner.of(prover, "one way")).collect();
        for (action, known) in ways {
            causes.extend(self.action(prover, action, known, depth + 1));
        }
        if !wants.is_empty() {
            let text = amounts::standing(prover, &wants, "no sequence of actions");
            let weight = if causes.is_empty() { Weight::Telling } else { Weight::Fixed };
            causes.insert(0, Reason { weight, ..telling(Explanation::new(text + " far enough")) });
        }
        let weight = winnow(&mut causes);
        if weight <= Weight::Fixed {
            self.seen.insert(goal.renumbered(), Weight::Moot);
        }
        Obstacle { causes, ..end("", weight) }
    }

    /// The actor's actions that have an effect which matches `goal`, or which one of `wants` asks for.
    fn ways_to_cause<'a>(
        &self,
        prover: &mut Prover<'a>,
        goal: &Term,
        wants: &[Want],
    ) -> Vec<(&'a Action, Bindings)> {
        if wants.is_empty() {
            let (fact, adds) = negated(goal).map_or((goal, true), |fact| (fact, false));
            return self.ways_to_change(prover, fact, &|effect| {
                matches!(effect, Effect::Remove(_)) != adds
            });
        }
        let each = |want: &Want| {
            self.ways_to_change(prover, &want.fact(), &|effect| want.is_served_by(effect))
        };
        wants.iter().flat_map(each).collect()
    }

    fn ways_to_change<'a>(
        &self,
        prover: &mut Prover<'a>,
        fact: &Term,
        helps: &dyn Fn(&Effect) -> bool,
    ) -> Vec<(&'a Action, Bindings)> {
        let Some((name, arity)) = fact.functor() else { return Vec::new() };
        let pair = |who: &Term, fact: &Term| Term::compound("-", [who.clone(), fact.clone()]);
        let wanted = pair(&self.trials.request.actor, fact);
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
            // An action that its own comparisons rule out is no way at all.
            let is_ruled_out = |known: &mut Bindings| {
                conjuncts(&action.tests).iter().any(|need| {
                    let test = Node::at(bindings::fill(&need.term, known), need.span());
                    matches!(test.term.parts(), Some((r"\==" | r"\=", [a, b])) if a == b)
                })
            };
            found.take_if(is_ruled_out);
            ways.extend(found.map(|known| (action, known)));
        }
        ways
    }

    /// Why `action` cannot be done. At depth 0 it is an order, which no veto forbids.
    fn action(
        &mut self,
        prover: &mut Prover,
        action: &Action,
        known: Bindings,
        depth: usize,
    ) -> Vec<Reason> {
        let mut members = conjuncts(&action.tests);
        // A free argument has a value by the time that the needs are proved.
        let is_free = |number| action.free.contains(&number) && !known[number as usize].is_ground();
        members.retain(|member| !member.term.occurrences().any(is_free));
        let mut reasons = Vec::new();
        if self.trials.is_spent() {
            return reasons;
        }
        for known in self.trials.instances(prover, &members, known) {
            let head = bindings::fill(&action.head.term, &known);
            let mut needs = filled(&members, &known);
            needs.extend(amounts::room_needed(prover, action, &known));
            reasons.extend(match self.obstacle(prover, &needs, depth) {
                Some(obstacle) => Some(obstacle.of(prover, &head.brief())),
                None => {
                    self.trials.forbidden(prover, Target::Action(head), depth == 0).map(telling)
                }
            });
        }
        most_telling(reasons)
    }
}

fn filled(goals: &[Node], known: &Bindings) -> Vec<Node> {
    goals.iter().map(|goal| Node::at(bindings::fill(&goal.term, known), goal.span())).collect()
}
