//! What stands in the way of a plan.
//!
//! This works back from the goal. At each point a few short searches tell which of the conditions
//! is the one out of reach, and the actions that could bring it about are looked at in turn.

use rustc_hash::FxHashSet;

use super::{MOST_ALTERNATIVES, branches, is_hidden, kind, line, negated, shown, vetoed};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::analysis::{Stretch, conjuncts};
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::planner::question::{declarations, with_actor};
use crate::planner::rehearsal::{Flaw, first_flaw};
use crate::planner::request::{NoPlan, Plan, Request, Target, as_goal};
use crate::planner::search::Course;
use crate::planner::{Explanation, Kept};
use crate::program::{Action, Effect, Program};
use crate::solver::{Context, Kind, Machine};
use crate::term::{Node, Term};

const DEEPEST: usize = 12;
const MOST_LINES: usize = 24;
/// The work of one short search, and of all together.
const WORK_FOR_A_SEARCH: u64 = 100_000;
const MOST_WORK: u64 = 2_000_000;

/// Why `request` has no plan, as a tree whose leaves name what stood in the way.
pub(crate) fn explain(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    request: &Request,
    failure: NoPlan,
) -> Explanation {
    Prover::new(machine, context, program).searching(&request.actor, |prover| {
        let mut inquest = Inquest {
            request,
            failure,
            kept: Kept::default(),
            course: Course::default(),
            seen: FxHashSet::default(),
            lines: 0,
            deadline: prover.machine.work() + MOST_WORK,
        };
        inquest.kept.review(prover.machine, true);
        let (wanted, mut causes) = match &request.target {
            Target::Goals(goals) => inquest.goals(prover, &as_goal(goals)),
            Target::Action(action) => inquest.order(prover, &with_actor(action, &request.actor)),
        };
        if causes.is_empty() {
            causes.extend(inquest.forbidden(prover, request.target.clone(), true));
        }
        if failure == NoPlan::Limit {
            let limit = Limit::SearchStates;
            let text = format!(
                "the search gave up at {}; {}",
                limit.describe(&prover.machine.limits),
                limit.help()
            );
            causes.insert(0, Explanation::new(text));
        } else if causes.is_empty() {
            causes.push(Explanation::new("no sequence of actions leads to it"));
        }
        line(prover, format!("no plan for {}: {wanted}", request.actor.brief()), request.span)
            .because(causes)
    })
}

struct Inquest<'a> {
    request: &'a Request,
    failure: NoPlan,
    kept: Kept,
    course: Course,
    /// Conditions that have been accounted for.
    seen: FxHashSet<Term>,
    lines: usize,
    deadline: u64,
}

/// Conditions that are out of reach.
struct Obstacle {
    goals: Vec<Term>,
    span: Span,
    /// How to end the line that names them, if there is no more to say.
    remark: String,
    causes: Vec<Explanation>,
}

impl Obstacle {
    fn of(self, prover: &Prover, subject: &str) -> Explanation {
        let text = format!("{subject} needs {}{}", shown(&self.goals), self.remark);
        line(prover, text, self.span).because(self.causes)
    }
}

impl Inquest<'_> {
    fn goals(&mut self, prover: &mut Prover, goal: &Node) -> (String, Vec<Explanation>) {
        let members = conjuncts(goal);
        let terms: Vec<_> = members.iter().map(|member| member.term.clone()).collect();
        let causes = match self.obstacle(prover, &members, 0) {
            Some(obstacle) if obstacle.goals == terms && obstacle.remark.is_empty() => {
                obstacle.causes
            }
            obstacle => obstacle.map(|obstacle| obstacle.of(prover, "it")).into_iter().collect(),
        };
        (shown(&terms), causes)
    }

    fn order(&mut self, prover: &mut Prover, wanted: &Term) -> (String, Vec<Explanation>) {
        let (mut causes, mut is_declared) = (Vec::new(), false);
        for &declaration in declarations(prover, wanted) {
            let action = &prover.program.actions[declaration as usize];
            if let Ok(Some(known)) = prover.unify(&action.head.term, action.variables.len(), wanted)
            {
                is_declared = true;
                causes.extend(self.action(prover, action, known, 0));
            }
        }
        if !is_declared {
            causes.push(Explanation::new("no action is declared that matches it"));
        }
        (wanted.brief(), causes)
    }

    /// The answer of a short search, if it gives one.
    fn search(&mut self, prover: &mut Prover, request: &Request) -> Option<Result<Plan, NoPlan>> {
        if prover.machine.work() >= self.deadline {
            return None;
        }
        prover.allow_a_turn();
        let question = self.kept.begin(prover, request, &mut self.course).ok()?;
        let answer = self.kept.advance(
            prover,
            &question,
            request,
            &mut self.course,
            Some(WORK_FOR_A_SEARCH),
        );
        Some(answer.ok()?.unwrap_or(Err(NoPlan::Limit)))
    }

    /// `Impossible` if `goals` are out of reach, and `Limit` if they may be.
    fn reach(&mut self, prover: &mut Prover, goals: &[Node]) -> Option<NoPlan> {
        let target = Target::Goals(Stretch::join(goals).term);
        self.search(prover, &Request { target, ..self.request.clone() })?.err()
    }

    /// The first of `members` that is out of reach by itself, or else the first few that are together.
    fn obstacle(
        &mut self,
        prover: &mut Prover,
        members: &[Node],
        depth: usize,
    ) -> Option<Obstacle> {
        let mut doubtful = None;
        let mut earlier = FxHashSet::default();
        for member in members {
            let variables = member.term.variables();
            let is_test = matches!(kind(prover, &member.term), Some(Kind::Library { .. }) | None);
            if !is_test || !variables.iter().any(|number| earlier.contains(number)) {
                match self.reach(prover, std::slice::from_ref(member)) {
                    Some(NoPlan::Impossible) => return Some(self.account(prover, member, depth)),
                    Some(NoPlan::Limit) => doubtful = doubtful.or(Some(member)),
                    None => {}
                }
            }
            earlier.extend(variables);
        }
        let is_impossible =
            |count: &usize| self.reach(prover, &members[..*count]) == Some(NoPlan::Impossible);
        let Some(count) = (2..=members.len()).find(is_impossible) else {
            let doubtful = doubtful.filter(|_| self.failure == NoPlan::Impossible)?;
            return Some(self.account(prover, doubtful, depth));
        };
        let mut members = members[..count].to_vec();
        // Goals that make no difference are left out.
        for index in (0..count - 1).rev() {
            let fewer = [&members[..index], &members[index + 1..]].concat();
            let variables = members[index].term.variables();
            let is_linked =
                |other: &Node| other.term.occurrences().any(|own| variables.contains(&own));
            if !fewer.iter().any(is_linked)
                && self.reach(prover, &fewer) == Some(NoPlan::Impossible)
            {
                members = fewer;
            }
        }
        let whole = Stretch::join(&members);
        let causes: Vec<_> =
            self.forbidden(prover, Target::Goals(whole.term.clone()), true).into_iter().collect();
        let remark =
            if causes.is_empty() { ", which no plan makes true together" } else { " together" };
        let goals = members.into_iter().map(|member| member.term).collect();
        Some(Obstacle { goals, span: whole.span(), remark: remark.into(), causes })
    }

    /// Says why `member`, which is out of reach, is so.
    fn account(&mut self, prover: &mut Prover, member: &Node, depth: usize) -> Obstacle {
        let (goal, span) = (&member.term, member.span());
        let mut obstacle =
            Obstacle { goals: vec![goal.clone()], span, remark: String::new(), causes: Vec::new() };
        prover.allow_a_turn();
        if negated(goal).is_none() && is_hidden(prover, goal) {
            obstacle.remark = format!(", which is hidden from {}", self.request.actor.brief());
            return obstacle;
        }
        if depth >= DEEPEST || self.lines >= MOST_LINES {
            return obstacle;
        }
        let branches = branches(prover, goal);
        let ways = if branches.is_empty() { self.ways_to_cause(prover, goal) } else { Vec::new() };
        if branches.is_empty() && ways.is_empty() {
            let fact = negated(goal).unwrap_or(goal);
            let is_fact = matches!(kind(prover, fact), Some(Kind::Facts | Kind::Undefined));
            obstacle.remark =
                if is_fact { ", which no action causes" } else { ", which never holds" }.into();
        } else if !self.seen.insert(goal.renumbered()) {
            obstacle.remark = ", as above".into();
            return obstacle;
        }
        for branch in &branches {
            self.lines += 1;
            match self.obstacle(prover, &conjuncts(&Node::at(branch.clone(), span)), depth + 1) {
                Some(inner) if branches.len() == 1 => return inner,
                Some(inner) => obstacle.causes.push(inner.of(prover, "one way")),
                None => {}
            }
        }
        for (action, known) in ways {
            obstacle.causes.extend(self.action(prover, action, known, depth + 1));
        }
        obstacle
    }

    /// The actor's actions that have an effect which matches `goal`.
    fn ways_to_cause<'a>(
        &self,
        prover: &mut Prover<'a>,
        goal: &Term,
    ) -> Vec<(&'a Action, Bindings)> {
        let (fact, adds) = negated(goal).map_or((goal, true), |fact| (fact, false));
        let Some((name, arity)) = fact.functor() else { return Vec::new() };
        let pair = |who: &Term, fact: &Term| Term::compound("-", [who.clone(), fact.clone()]);
        let (program, wanted, mut ways) =
            (prover.program, pair(&self.request.actor, fact), Vec::new());
        for &declaration in program.actions_affecting(prover.machine.predicate(name, arity)) {
            let action = &program.actions[declaration as usize];
            let mut found = None;
            Effect::each_pattern(&action.effects, &mut |pattern, own| {
                if own == adds && found.is_none() {
                    let effect = pair(&action.head.term.args()[0], &pattern.node.term);
                    found = prover.unify(&effect, action.variables.len(), &wanted).ok().flatten();
                }
            });
            ways.extend(found.map(|known| (action, known)));
        }
        ways
    }

    /// Why each instance of `action` cannot be done.
    fn action(
        &mut self,
        prover: &mut Prover,
        action: &Action,
        known: Bindings,
        depth: usize,
    ) -> Vec<Explanation> {
        let members = conjuncts(&action.needs.node);
        let mut reasons = Vec::new();
        for known in instances(prover, &members, known) {
            if self.lines >= MOST_LINES {
                break;
            }
            self.lines += 1;
            let head = bindings::fill(&action.head.term, &known);
            // A free argument has a value by the time that the needs are proved.
            let is_free =
                |number| action.free.contains(&number) && !known[number as usize].is_ground();
            let members = members.iter().filter(|member| !member.term.occurrences().any(is_free));
            let filled =
                members.map(|member| Node::at(bindings::fill(&member.term, &known), member.span()));
            let is_order = depth == 0;
            reasons.extend(match self.obstacle(prover, &filled.collect::<Vec<_>>(), depth) {
                Some(obstacle) => Some(obstacle.of(prover, &head.brief())),
                None => self.forbidden(prover, Target::Action(head), is_order),
            });
        }
        reasons
    }

    /// What is wrong with the plan for `target` that would be made if nothing were forbidden.
    /// Unless `is_order`, vetoes apply to a last action too.
    fn forbidden(
        &mut self,
        prover: &mut Prover,
        target: Target,
        is_order: bool,
    ) -> Option<Explanation> {
        let Request { actor, span, .. } = self.request;
        prover.heeds_vetoes = false;
        let answer = self
            .search(prover, &Request::new(actor.clone(), target.clone(), Term::list([]), *span));
        prover.heeds_vetoes = true;
        let steps = answer?.ok()?.steps;
        let target = if is_order { target } else { Target::Goals(Term::atom("true")) };
        let (index, text) =
            match first_flaw(prover, &Request { target, ..self.request.clone() }, &steps).ok()?? {
                Flaw::Fails => return None,
                Flaw::Vetoed(index, veto) => {
                    return Some(vetoed(prover, &steps[index].action, veto));
                }
                Flaw::Excluded(index) => (index, "has failed before, and is left out".to_owned()),
                Flaw::Breaks(index, condition) => {
                    (index, format!("would break the protected {}", shown(&[condition])))
                }
            };
        let span = prover.program.actions[steps[index].declaration as usize].head.span();
        Some(line(prover, format!("{} {text}", steps[index].action.brief()), span))
    }
}

/// `known`, narrowed by those of `needs` that no action changes and that a known value bears on.
fn instances(prover: &mut Prover, needs: &[Node], known: Bindings) -> Vec<Bindings> {
    prover.allow_a_turn();
    let mut instances = vec![known];
    for need in needs {
        let Some((name, arity)) = need.term.functor() else { continue };
        let predicate = prover.machine.predicate(name, arity);
        let is_fixed = matches!(prover.machine.kind(predicate), Kind::Facts)
            && prover.program.actions_affecting(predicate).is_empty();
        if is_fixed && bindings::fill(&need.term, &instances[0]).args().iter().any(Term::is_ground)
        {
            let narrowed = instances
                .iter()
                .filter_map(|known| prover.extensions(need, known, MOST_ALTERNATIVES).ok());
            let narrowed: Vec<_> = narrowed.flatten().take(MOST_ALTERNATIVES).collect();
            if !narrowed.is_empty() {
                instances = narrowed;
            }
        }
    }
    instances
}
